"""Reads text and JSON files, and writes files atomically."""

from __future__ import annotations

import codecs
import hashlib
import json
import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_verity import limits
from pytest_verity.errors import VerityError

TEMPORARY_FILES = ".verity-*.tmp"

LFS_POINTER = "is a Git LFS pointer; run `git lfs pull`"
MERGE_MARKERS = "has merge conflict markers"
_NOT_TEXT = "is not a text file; save its text as UTF-8"
_NOT_UTF8 = "is not valid UTF-8 text; save it as UTF-8"

# How other kinds of file begin.
PDF_MARK = b"%PDF-"
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"  # a new one that has a password begins so too
_OTHER_KINDS = {
    PDF_MARK: "a PDF; one serves as evidence if its name ends in .pdf",
    **dict.fromkeys(
        (b"PK\x03\x04", OLD_OFFICE_MARK),
        "an Office file or an archive; name a workbook of questions .xlsx, "
        "and save a document as PDF, HTML or text",
    ),
}

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # first, since it starts with UTF-16's mark
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}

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
    """The path for a message: relative to the working directory, if it lies under that."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, making the folder. Readers see the old file or the new one."""
    data = content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace")
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced by a file.
        path.write_bytes(data)
        return
    path = path.resolve()  # a symbolic link stays one
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY_FILES.replace("*", os.urandom(8).hex()))
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(path.stat().st_mode)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


class Unreadable(ValueError):
    """A file that can't be read. The message is worded to follow the file's name."""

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
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """The file's content. Raises `Unreadable`."""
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
    if git_fault(data[:100]) == LFS_POINTER:  # merge markers may be a document's own text
        raise Unreadable(LFS_POINTER)
    return data


def decode(data: bytes) -> str:
    """A file's content as text, with `\\n` for every line ending. Raises `Unreadable`."""
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise Unreadable(f"is not a text file, but {kind}")
    text = _decode(data).lstrip("\ufeff")
    if "\0" in text:
        raise Unreadable(_NOT_TEXT)
    return with_plain_newlines(text)


def with_plain_newlines(text: str) -> str:
    """The text with `\\n` for every line ending, so that a cassette matches on every checkout."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str:
    """The text in UTF-8, in Windows-1252, or in the encoding that a byte order mark names.

    No library's detector is used: on short texts they misread even UTF-8, as "Â£30" for "£30".
    """
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    encoding = next(marked, "utf-8")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = 1 + data[: error.start].decode(encoding).count("\n")
    if encoding == "utf-8" and _looks_like_windows_1252(data):
        with suppress(UnicodeDecodeError):
            return data.decode("cp1252")
    raise Unreadable(_NOT_TEXT if b"\0" in data else _NOT_UTF8, line)


def _looks_like_windows_1252(data: bytes) -> bool:
    """Whether to try that encoding, in which almost any bytes are valid."""
    # Accents stand singly among ASCII. Cyrillic or Japanese in a legacy encoding comes in runs.
    has_runs = re.search(rb"[\x80-\xff]{4}", data)
    is_partly_utf8 = not data.decode("utf-8", "ignore").isascii()
    return not (has_runs or is_partly_utf8)


def read_json(path: Path, kind: str, version: int, remedy: str) -> dict[str, Any]:
    """The object in the file, whose format is at most `version`. `kind` names it in errors."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise VerityError(f"the {kind} {path} can't be read: {error.strerror}") from None
    try:
        data = json.loads(content, object_pairs_hook=unique_keys)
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


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The pairs as a dict. Raises `ValueError` for a repeated key, which parsers let pass."""
    data = dict(pairs)
    if len(data) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is given twice")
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
