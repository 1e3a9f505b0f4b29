"""The parts of long texts that a reader needs."""

from __future__ import annotations

from pytest_verity.display import one_line
from pytest_verity.text import sentences, words


def excerpt(document: str, question: str, limit: int) -> str:
    """At most `limit` characters of a document, from the sentence nearest to the question."""
    whole = one_line(document)
    if len(whole) <= limit:
        return whole
    asked = words.stems(question)
    nearest = max(
        sentences.split(document),
        key=lambda piece: len(asked & words.stems(document[piece.start : piece.end])),
        default=None,
    )
    if nearest is None or nearest.end <= limit - len("..."):
        return one_line(whole, limit)
    return one_line("..." + document[nearest.start :], limit)
