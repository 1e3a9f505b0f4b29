"""What is wrong with a file, and where."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pytest_verity.errors import VerityError


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in a file. It prints as `path:line: message`."""

    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.message}"


class CaseError(VerityError, ValueError):
    """Cases can't be used. The message lists every problem, one a line."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))


def place(path: Path, line: int) -> str:
    """`path:line`, from the working directory where the file lies under it."""
    here = Path.cwd()
    return f"{path.relative_to(here) if path.is_relative_to(here) else path}:{line}"


def quoted(text: object) -> str:
    """A user's text for a message: short, on one line, and with no control character."""
    text = str(text)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def suggestion(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` was probably meant to be."""
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:80].strip().lower(), list(choices), 1)), None)
