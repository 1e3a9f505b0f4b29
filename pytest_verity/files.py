"""Reading users' files and our own, and writing files that are whole if the process dies."""

from __future__ import annotations

import codecs
import hashlib
import json
import os
import re
import stat
from pathlib import Path
from typing import Any

from pytest_verity import limits
from pytest_verity.errors import VerityError

TEMPORARY_FILES = ".verity-*.tmp"

LFS_POINTER = "is a Git LFS pointer; run `git lfs pull`"
MERGE_MARKERS = "has merge conflict markers"

_PLAIN = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,78}[a-z0-9_])?")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


def safe_name(name: str) -> str:
    """A file name that no other `name` gets, even on a disk that ignores letter case.

    A short name in lower-case ASCII is kept. Any other is simplified, and gets a digest.
    """
    if _PLAIN.fullmatch(name) and not _WINDOWS_DEVICE.match(name):
        return name
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[:12]
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", name)[-60:].strip("-")
    return f"{slug or 'x'}~{digest}"


def shown(path: Path) -> str:
    """The path as a message gives it: from the working directory, if it lies under that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def write_atomically(path: Path, text: str) -> None:
    """Write UTF-8 text, making the folder if need be. Readers see the old file or the new one."""
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced by a file.
        path.write_bytes(text.encode("utf-8", "backslashreplace"))
        return
    path = path.resolve()  # a symbolic link stays one
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY_FILES.replace("*", os.urandom(8).hex()))
    try:
        with temporary.open("xb") as file:
            file.write(text.encode("utf-8", "backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


class Unreadable(ValueError):
    """A fault past which a file can't be read."""

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def git_fault(content: bytes | str) -> str | None:
    """What Git left in place of a file's real content: `LFS_POINTER`, `MERGE_MARKERS` or None.

    Both are worded to follow the file's name in a message.
    """
    text = content.decode("latin-1") if isinstance(content, bytes) else content
    if text.startswith("version https://git-lfs"):
        return LFS_POINTER
    if text.startswith("<<<<<<<") or "\n<<<<<<<" in text:
        return MERGE_MARKERS
    return None


def read_text(path: Path) -> str:
    """The file's text, with `\\n` for every line ending. Raises `Unreadable`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("is not a regular file")
        if status.st_size > limits.FILE_BYTES:
            raise Unreadable(
                f"is too large: {status.st_size:,} bytes, and the limit is {limits.FILE_BYTES:,}"
            )
        data = path.read_bytes()
    except FileNotFoundError:
        raise Unreadable("does not exist") from None
    except OSError as error:
        raise Unreadable(f"can't be read: {error.strerror}") from None
    text = _decode(data).lstrip("\ufeff")
    if "\0" in text or text.startswith("%PDF-"):
        raise Unreadable("is not a text file; save its text as UTF-8")
    if git_fault(text[:100]) == LFS_POINTER:  # merge markers may be a document's own text
        raise Unreadable(LFS_POINTER)
    return with_plain_newlines(text)


def with_plain_newlines(text: str) -> str:
    """The same text on every checkout, so that one cassette matches on all of them."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str:
    declared = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    declared = declared or _unmarked_utf16(data[:200])
    try:
        return data.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        if declared is None and _is_western(data):
            return data.decode("cp1252")
        raise Unreadable(
            f"is not valid {(declared or 'utf-8').upper()} text; save it as UTF-8",
            data.count(b"\n", 0, error.start) + 1,
        ) from None


def _unmarked_utf16(start: bytes) -> str | None:
    even, odd = start[::2].count(0), start[1::2].count(0)
    if min(even, odd) or max(even, odd) * 4 <= len(start):
        return None
    return "utf-16-be" if even else "utf-16-le"


def _is_western(data: bytes) -> bool:
    """Whether it reads as Windows-1252: accents stand among ASCII, and none is UTF-8.

    Other legacy encodings put high bytes in runs, and would silently turn into nonsense.
    """
    return data.decode("utf-8", "ignore").isascii() and not re.search(
        rb"[\x81\x8d\x8f\x90\x9d]|[\x80-\xff]{4}", data
    )


def read_json(path: Path, kind: str, version: int, remedy: str) -> dict[str, Any]:
    """The object in the file, whose format is at most `version`. `kind` names it in errors."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise VerityError(f"the {kind} {path} can't be read: {error.strerror}") from None
    try:
        data = json.loads(content, object_pairs_hook=_unique)
        if not isinstance(data, dict) or type(data.get("version")) is not int:
            raise ValueError("it has no format version")
    except (ValueError, RecursionError) as error:
        fault = _diagnose(content, error)
        raise VerityError(f"the {kind} {path} is damaged: {fault}. {remedy}") from None
    if data["version"] > version:
        raise VerityError(
            f"the {kind} {path} has a newer format (version {data['version']}) than this "
            "release reads. Upgrade pytest-verity"
        )
    return data


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"it has {key!r} twice")
            seen.add(key)
    return data


def _diagnose(content: bytes, error: Exception) -> str:
    if not content.strip():
        return "it is empty"
    if fault := git_fault(content):
        return f"it {fault}"
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno} is not JSON"
    return str(error)
