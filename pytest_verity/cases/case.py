"""A gold case, as the loader hands it on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_verity.models import Decision, Document, Grade, Turn


@dataclass(frozen=True, slots=True)
class Expected:
    """What is right for a case. None of it reaches the pipeline."""

    decisions: tuple[Decision, ...]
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
