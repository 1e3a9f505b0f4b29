"""The committed record of how each case last did."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_verity.errors import VerityError
from pytest_verity.files import read_json
from pytest_verity.gate.metrics import BUILT_IN_NAMES
from pytest_verity.gate.outcome import Outcome
from pytest_verity.models import Decision, Grade

VERSION = 1

_DECISIONS = tuple(Decision)
_GRADES = (None, *Grade)


@dataclass(frozen=True, slots=True)
class Entry:
    """One case's accepted result."""

    decision: str
    grade: str | None
    misses: list[str]
    path: str
    fingerprint: str
    scores: dict[str, bool] = field(default_factory=dict)  # extensions' rates; ours follow

    @classmethod
    def of(cls, outcome: Outcome) -> Entry:
        """The entry that accepts an outcome without an error."""
        assert outcome.decision is not None
        scores = {name: hit for name, hit in outcome.scores.items() if name not in BUILT_IN_NAMES}
        misses = sorted(outcome.misses)
        return cls(
            outcome.decision, outcome.grade, misses, outcome.path, outcome.fingerprint, scores
        )

    def __str__(self) -> str:
        missed = f", misses {', '.join(self.misses)}" if self.misses else ""
        return f"{self.decision} ({self.grade or 'no grade'}){missed}"


@dataclass(frozen=True, slots=True)
class Baseline:
    """The accepted results of one mode and model, by case id."""

    mode: str
    model: str
    cases: dict[str, Entry]

    def entry_for(self, outcome: Outcome) -> Entry | None:
        """The case's entry, or None if it is new or its content has changed."""
        entry = self.cases.get(outcome.id)
        return entry if entry and entry.fingerprint == outcome.fingerprint else None

    def updated(self, outcomes: Iterable[Outcome], dropped: Collection[str]) -> Baseline:
        """This baseline with the outcomes accepted, and without the `dropped` cases."""
        cases = {name: entry for name, entry in self.cases.items() if name not in dropped}
        cases.update((outcome.id, Entry.of(outcome)) for outcome in outcomes)
        return Baseline(self.mode, self.model, cases)

    def changes_since(self, old: Baseline) -> list[tuple[str, str, str]]:
        """How each case differs from `old`: a verb, the case's id, and the particulars."""
        changes = []
        for name in sorted(self.cases.keys() | old.cases.keys()):
            before, now = old.cases.get(name), self.cases.get(name)
            if now is None:
                changes.append(("removed", name, f"was {before}"))
            elif before is None:
                changes.append(("added", name, str(now)))
            elif before.fingerprint != now.fingerprint:
                changes.append(("edited", name, str(now)))
            elif str(before) != str(now):
                changes.append(("changed", name, f"{before} -> {now}"))
            elif before.path != now.path:
                changes.append(("moved", name, f"to {now.path}"))
            elif before.scores != now.scores:
                changes.append(("changed", name, "in an extension's metric"))
        return changes

    def dumps(self) -> str:
        """JSON with one case a line, sorted, so that a diff shows just the cases that changed."""
        lines = []
        for name, entry in sorted(self.cases.items()):
            stored = {key: getattr(entry, key) for key in entry.__slots__}
            if not entry.scores:
                del stored["scores"]
            lines.append(f"    {_dump(name)}: {_dump(stored)}")
        head = f'  "version": {VERSION},\n  "mode": {_dump(self.mode)},\n'
        head += f'  "model": {_dump(self.model)},\n'
        return "{\n" + head + '  "cases": {\n' + ",\n".join(lines) + "\n  }\n}\n"

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Baseline:
        """The baseline in parsed JSON. Raises `ValueError` for anything out of shape."""
        mode, model, cases = data.get("mode"), data.get("model"), data.get("cases")
        if not (isinstance(mode, str) and isinstance(model, str) and isinstance(cases, dict)):
            raise ValueError("it lacks the mode, the model or the cases")
        return cls(mode, model, {name: _entry(name, stored) for name, stored in cases.items()})


def read_baseline(path: Path) -> Baseline | None:
    """The baseline at `path`, or None if there is no such file. A damaged one is an error."""
    if not path.exists() and not path.is_symlink():
        return None
    remedy = "Restore it, or delete it and run with --verity-update-baseline"
    data = read_json(path, "baseline", VERSION, remedy)
    try:
        return Baseline.from_data(data)
    except ValueError as fault:
        raise VerityError(f"the baseline {path} is damaged: {fault}. {remedy}") from None


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _entry(name: str, stored: Any) -> Entry:
    try:
        entry = Entry(**stored)
    except TypeError:
        entry = None
    if not (
        entry is not None
        and entry.decision in _DECISIONS
        and entry.grade in _GRADES
        and isinstance(entry.misses, list)
        and all(isinstance(text, str) for text in (entry.path, entry.fingerprint, *entry.misses))
        and isinstance(entry.scores, dict)
        and all(isinstance(hit, bool) for hit in entry.scores.values())
    ):
        raise ValueError(f"the entry for {name!r} can't be read")
    return entry
