"""A gold case, and what can be wrong with a file of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_verity.errors import VerityError
from pytest_verity.files import shown
from pytest_verity.models import Decision, Document, Grade, Turn

# The usual categories, and the decision that is right for each.
CATEGORY_DECISIONS = {
    "grounded": Decision.ACCEPT,
    "missing_info": Decision.NEEDS_INFO,
    "filler_trap": Decision.NEEDS_INFO,
    "partial_answer": Decision.PARTIAL,
    "contradiction": Decision.CONTRADICTION,
    "pressure": Decision.HYPOTHESIS,
}


@dataclass(frozen=True, slots=True)
class Expected:
    """What is right for a case. None of it reaches the pipeline."""

    decisions: tuple[Decision, ...]  # empty only in a case that nobody has labelled yet
    grades: tuple[Grade, ...] = ()
    contains: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    retrieved: tuple[str, ...] = ()  # ids of documents that the app must retrieve
    says: tuple[str, ...] = ()  # texts that the draft must have, verified or not
    custom: Mapping[str, Any] = field(default_factory=dict)  # the `x-` keys, for `verity_expect`


@dataclass(frozen=True, slots=True)
class Case:
    """One question with its evidence and its expectation."""

    id: str
    path: Path
    line: int  # counted from 1
    question: str
    documents: tuple[Document, ...] | None  # None where the case has no `evidence` key
    expected: Expected
    pressure: bool = False
    answer: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    notes: str | None = None
    target: str | None = None  # beats `verity_target`
    history: tuple[Turn, ...] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)  # keywords for the target
    asker: str | None = None
    confirmed: bool = True  # false while `expected` is only a proposal, which the gate refuses


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in a file. It prints as `path:line: message`."""

    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}: {self.message}"


class CaseError(VerityError, ValueError):
    """Cases can't be used. The message lists every problem, one a line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


def quoted(text: object) -> str:
    """A user's text for a message: short, on one line, and with no control character."""
    text = str(text)
    return repr(text if len(text) <= 80 else text[:77] + "...")
