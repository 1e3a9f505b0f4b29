"""Files that are whole whenever the process dies, under names that every system accepts."""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path

TEMPORARY_FILES = ".verity-*.tmp"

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
