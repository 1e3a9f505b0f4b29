"""A case's evidence as documents: files read, and each one named."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Protocol

from pytest_verity import limits
from pytest_verity.cases.problems import quoted
from pytest_verity.files import Unreadable, read_text, with_plain_newlines
from pytest_verity.models import Document


class Piece(Protocol):
    """One entry under `evidence`."""

    id: str | None
    text: str | None
    file: str | None


class EvidenceFiles:
    """The files that the cases of one folder refer to."""

    def __init__(self, folder: Path, root: Path) -> None:
        self._folder = folder
        self._root = root
        self._texts: dict[str, str] = {}

    def read(self, name: str) -> str:
        """The text of the file that a case calls `name`. Raises `ValueError`."""
        if name not in self._texts:
            try:
                self._texts[name] = self._read(name)
            except ValueError as error:
                raise ValueError(f"the evidence file {quoted(name)} {error}") from None
        return self._texts[name]

    def _read(self, name: str) -> str:
        if "\0" in name:
            raise Unreadable("has a name that no file can have")
        path = Path(os.path.realpath(self._folder / name))
        if not path.is_relative_to(os.path.realpath(self._root)):
            raise Unreadable(
                f"lies outside the root directory {self._root}; "
                "its text goes to a provider and into a cassette, so copy it into the project"
            )
        try:
            status = path.stat()
        except FileNotFoundError:
            raise Unreadable("does not exist; its path is relative to the case file") from None
        except OSError as error:
            raise Unreadable(f"can't be read: {error.strerror}") from None
        return _shared_text(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=128)
def _shared_text(path: Path, modified: int, size: int) -> str:
    # A thousand case files that cite one handbook hold one copy of it.
    return read_text(path)


def default_id(position: int, count: int) -> str:
    """The id of a text that was given none. `position` counts from 1."""
    return "evidence" if count == 1 else f"evidence-{position}"


def check(pieces: Sequence[Piece]) -> None:
    """Raise `ValueError` if the pieces are too large together, or two have one id."""
    size = sum(len(piece.text or "") for piece in pieces)
    if size > limits.EVIDENCE_CHARACTERS:
        raise ValueError(
            f"the evidence is too large: {size:,} characters, "
            f"and the limit for a case is {limits.EVIDENCE_CHARACTERS:,}"
        )
    taken: set[str] = set()
    for piece in pieces:
        if piece.id in taken:
            raise ValueError(f"duplicate document id {quoted(piece.id)}")
        if piece.id:
            taken.add(piece.id)


def documents(pieces: Sequence[Piece]) -> tuple[Document, ...]:
    """The documents, with distinct ids that are the same on every machine."""
    taken = {piece.id for piece in pieces}
    found = []
    for piece, name in zip(pieces, _default_ids(pieces), strict=True):
        text = with_plain_newlines(piece.text or "")
        if piece.id:
            found.append(Document(piece.id, text))
        elif piece.file or text.strip():
            unique, number = name, 1
            while unique in taken:
                number += 1
                unique = f"{name} ({number})"
            taken.add(unique)
            found.append(Document(unique, text))
    return tuple(found)


def _default_ids(pieces: Sequence[Piece]) -> list[str]:
    names = [
        PurePosixPath(piece.file).name if piece.file else default_id(position, len(pieces))
        for position, piece in enumerate(pieces, 1)
    ]
    if len(set(names)) == len(names):
        return names
    # Files of one name are told apart by the path as typed, unless that is this machine's.
    uses = Counter(names)
    return [
        piece.file if uses[name] > 1 and piece.file and not Path(piece.file).is_absolute() else name
        for piece, name in zip(pieces, names, strict=True)
    ]
