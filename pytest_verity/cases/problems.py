"""Faults in files of cases, each with its path and line."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pytest_verity.errors import VerityError
from pytest_verity.files import shown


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
