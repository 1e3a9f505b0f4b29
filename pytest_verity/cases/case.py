"""A gold case, as the loader hands it on."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pytest_verity.models import Decision, Document, Grade


@dataclass(frozen=True, slots=True)
class Expected:
    """What is right for a case. None of it reaches the pipeline."""

    decisions: tuple[Decision, ...]
    grades: tuple[Grade, ...] = ()
    contains: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()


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
