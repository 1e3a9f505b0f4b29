"""The kinds of mistake that an assistant can make, which a report's first sentence counts."""

from __future__ import annotations

from collections.abc import Iterable

from pytest_verity.gate.expectations import CRITERIA, NOT_TOOLS, REFERENCE, TOOLS

INVENTION = "invention"
# The other kinds, and how the names of their misses begin.
_MISSES = {"reference": (REFERENCE,), "criteria": (CRITERIA,), "tools": (TOOLS, NOT_TOOLS)}


def mistakes_in(grade: str | None, misses: Iterable[str]) -> set[str]:
    """The kinds of mistake in an answer with this grade, and with misses of these names."""
    kinds = {kind for name in misses for kind, start in _MISSES.items() if name.startswith(start)}
    return kinds | {INVENTION} if grade == "F" else kinds
