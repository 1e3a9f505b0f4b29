"""Read a text file, however an editor or a spreadsheet saved it."""

from __future__ import annotations

import codecs
import re
import stat
from pathlib import Path

from pytest_verity import limits
from pytest_verity.cases.problems import Unreadable

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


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
    if text.startswith("version https://git-lfs."):
        raise Unreadable("is a Git LFS pointer; run `git lfs pull`")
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
