"""Turn what a Python caller passes into an inquiry."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

from pytest_verity import files
from pytest_verity.models import Document, Inquiry

Piece: TypeAlias = str | Document | os.PathLike[str] | Mapping[str, object]
GivenEvidence: TypeAlias = Piece | Iterable[Piece]

_FORMS = 'a text, a Path, a Document, {"id": ..., "text": ...}, or a list of those'


def to_inquiry(question: str, evidence: GivenEvidence, *, pressure: bool = False) -> Inquiry:
    """The inquiry for these arguments. A `TypeError` or `ValueError` names a bad one."""
    if not isinstance(question, str):
        raise TypeError(f"the question must be a text, not {type(question).__name__}")
    if not question.strip():
        raise ValueError("the question is empty")
    if pressure not in (True, False):
        raise TypeError(f"pressure must be True or False, not {type(pressure).__name__}")
    return Inquiry(question, to_documents(evidence), bool(pressure))


def to_documents(evidence: GivenEvidence) -> tuple[Document, ...]:
    """The evidence as documents with distinct ids.

    Only a `Path` is read as a file. A text or a mapping never is, since it may come from a request.
    """
    single = isinstance(evidence, str | bytes | Mapping) or not isinstance(evidence, Iterable)
    pieces = [_read(piece) for piece in ([evidence] if single else evidence)]  # type: ignore[union-attr]
    taken: set[str] = set()
    for chosen, _, _ in pieces:
        if chosen in taken:
            raise ValueError(f"two pieces of evidence have the id {chosen!r}")
        if chosen is not None:
            taken.add(chosen)
    documents = []
    for number, (chosen, file_name, text) in enumerate(pieces, 1):
        if chosen is None:
            chosen = file_name or ("evidence" if len(pieces) == 1 else f"evidence-{number}")
            while chosen in taken:
                chosen += f"-{number}"
            taken.add(chosen)
        documents.append(Document(chosen, text))
    return tuple(documents)


def _read(piece: object) -> tuple[str | None, str | None, str]:
    """The id that the caller chose, the file's name, and the text."""
    if isinstance(piece, str):
        return None, None, piece
    if isinstance(piece, os.PathLike):
        # Ids are shown to askers as sources, so the folders stay out.
        path = Path(piece)
        return None, path.name, read_text(path)
    if isinstance(piece, Document):
        piece = {"id": piece.id, "text": piece.text}
    if not isinstance(piece, Mapping):
        raise TypeError(f"evidence must be {_FORMS}, not {type(piece).__name__}")
    chosen, text = piece.get("id"), piece.get("text")
    if not isinstance(text, str):
        raise TypeError(f'a piece of evidence has no text under "text": give {_FORMS}')
    return None if chosen is None else str(chosen), None, text


def read_text(path: Path) -> str:
    """A file's text, just as a gold case would read it. Raises `ValueError`."""
    try:
        return files.read_text(path)
    except ValueError as error:
        raise ValueError(f"{path} {error}") from None
