"""How much input is taken. Each limit is far above real use, and is checked before any work."""

from pytest_verity.errors import VerityError

# Files of cases, and the files that they cite.
FILE_BYTES = 32_000_000
EVIDENCE_CHARACTERS = 10_000_000  # of one case
SAMPLES = 100  # of one case
NESTING = 64
ALIASED_VALUES = 2_000_000  # the values that a file's aliases stand for, in all

# One reply from a model, as it comes over HTTP.
REPLY_BYTES = 2_000_000

# What one request may hold, in characters. A million tokens are about four million characters.
REQUEST_CHARACTERS = {
    "question": 500_000,
    "asker": 500_000,
    "answer": 500_000,
    "history": 2_000_000,
    "evidence": 5_000_000,
}


class TooLargeError(VerityError, ValueError):
    """A part of a request is longer than its limit, so no model was asked about it."""


def check(part: str, characters: int) -> None:
    """Raise `TooLargeError` if a request's `part`, such as "answer", is past its limit."""
    limit = REQUEST_CHARACTERS[part]
    if characters > limit:
        raise TooLargeError(f"the {part} is too large: the limit is {limit:,} characters")
