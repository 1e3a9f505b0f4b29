"""The baseline: the committed snapshot of how each case last did."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pytest_verity.errors import VerityError
from pytest_verity.files import read_json, with_plain_newlines, write_atomically
from pytest_verity.gate.metrics import DERIVED_NAMES
from pytest_verity.gate.outcome import Outcome, digest
from pytest_verity.gate.phrases import comparable
from pytest_verity.models import Decision, Grade

VERSION = 2

_DECISIONS = tuple(Decision)
_GRADES = (None, *Grade)
_LOCK_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Entry:
    """One case's accepted result. One from format 1 has no draft, and no unverified claims."""

    decision: str
    grade: str | None
    misses: list[str]
    path: str
    fingerprint: str
    scores: dict[str, bool] = field(default_factory=dict)  # of rates that the above don't settle
    draft: str | None = None
    unverified: list[str] | None = None
    retrieved: list[str] | None = None
    digests: bool = False  # the draft and the claims are digests, not texts
    recording: str | None = None  # as `Outcome.recording`

    @classmethod
    def of(cls, outcome: Outcome, *, text: bool = True) -> Entry:
        """The entry that accepts an outcome without an error. Without `text`, it holds digests."""
        assert outcome.decision is not None
        draft, claims = _tidy(outcome.draft), outcome.unverified
        return cls(
            decision=outcome.decision,
            grade=outcome.grade,
            misses=sorted(outcome.misses),
            path=outcome.path,
            fingerprint=outcome.fingerprint,
            scores={name: hit for name, hit in outcome.scores.items() if name not in DERIVED_NAMES},
            draft=draft if text else digest(draft),
            unverified=list(claims) if text else [_claim_digest(claim) for claim in claims],
            retrieved=outcome.retrieved,
            digests=not text,
            recording=outcome.recording,
        )

    @property
    def has_answer(self) -> bool:
        """Whether the entry knows the draft and its unverified claims, as format 1 did not."""
        return self.draft is not None

    def draft_differs(self, draft: str | None) -> bool:
        """Whether the entry is known to be of another draft."""
        now = _tidy(draft)
        return self.has_answer and self.draft != (digest(now) if self.digests else now)

    def new_claims(self, unverified: Iterable[str]) -> list[str]:
        """Those of the unverified claims that the entry is known not to have had."""
        if self.unverified is None:
            return []
        known = set(self.unverified if self.digests else map(_claim_digest, self.unverified))
        return [claim for claim in unverified if _claim_digest(claim) not in known]

    def __str__(self) -> str:
        missed = f", misses {', '.join(self.misses)}" if self.misses else ""
        return f"{self.decision} ({self.grade or 'no grade'}){missed}"


class Change(NamedTuple):
    """How an update changed one case's entry, such as ("moved", "refund", "to cases/b.yaml")."""

    verb: str
    id: str
    how: str


@dataclass(frozen=True, slots=True)
class Baseline:
    """The accepted results of one mode and model, by case id."""

    mode: str
    model: str
    cases: dict[str, Entry]
    version: int = VERSION  # of the file that it was read from

    def is_of(self, mode: str, model: str) -> bool:
        """Whether a run of this mode and model can be compared with it."""
        return (self.mode, self.model) == (mode, model)

    def updated(
        self, outcomes: Iterable[Outcome], dropped: Collection[str], *, text: bool = True
    ) -> Baseline:
        """This baseline with the outcomes accepted, and without the `dropped` cases."""
        cases = {name: entry for name, entry in self.cases.items() if name not in dropped}
        cases.update((outcome.id, Entry.of(outcome, text=text)) for outcome in outcomes)
        if not text:  # the cases outside the run must not keep their texts either
            cases = {name: _as_digests(entry) for name, entry in cases.items()}
        return Baseline(self.mode, self.model, cases)

    def changes_since(self, old: Baseline) -> list[Change]:
        """How each case's result differs from the one in `old`."""
        changes = []
        for name in sorted(self.cases.keys() | old.cases.keys()):
            if change := _describe(old.cases.get(name), self.cases.get(name)):
                changes.append(Change(change[0], name, change[1]))
        return changes

    def dumps(self) -> str:
        """The text of the file: JSON, sorted by id, with a line for each thing that can change.

        A diff then shows just what changed. Each case starts and ends on lines that stay as
        they are, so Git merges changes to neighbouring cases without a conflict.
        """
        cases = {name: _stored(entry) for name, entry in sorted(self.cases.items())}
        data = {"version": VERSION, "mode": self.mode, "model": self.model, "cases": cases}
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Baseline:
        """The baseline in parsed JSON. Raises `ValueError` for anything out of shape."""
        mode, model, cases = data.get("mode"), data.get("model"), data.get("cases")
        if not (isinstance(mode, str) and isinstance(model, str) and isinstance(cases, dict)):
            raise ValueError("it lacks the mode, the model or the cases")
        entries = {name: _entry(name, stored) for name, stored in cases.items()}
        return cls(mode, model, entries, data["version"])


class OtherModelError(VerityError):
    """An update would replace another model's baseline, and lose cases that didn't run."""

    def __init__(self, lost: list[str]) -> None:
        super().__init__("the baseline is another model's")
        self.lost = lost


def read_baseline(path: Path) -> Baseline | None:
    """The baseline at `path`, or None if there is no such file. A damaged one is an error."""
    if not path.exists() and not path.is_symlink():
        return None
    remedy = (
        "Restore it (after a merge, either side will do) or delete it, "
        "then run with --verity-update-baseline"
    )
    data = read_json(path, "baseline", VERSION, remedy)
    try:
        return Baseline.from_data(data)
    except ValueError as fault:
        raise VerityError(f"the baseline {path} is damaged: {fault}. {remedy}") from None


def update_baseline(
    path: Path,
    mode: str,
    model: str,
    outcomes: Iterable[Outcome],
    dropped: Collection[str],
    *,
    text: bool,
) -> tuple[Baseline | None, Baseline]:
    """Accept the outcomes into the file at `path`. Returns what it held before, and holds now.

    The file is read again under a lock, since a run of another folder may have updated it
    while this one was under way. Raises `OSError` or `VerityError`, and then changes nothing.
    """
    with _locked(path):
        old = read_baseline(path)
        start = old if old and old.is_of(mode, model) else Baseline(mode, model, {})
        new = start.updated(outcomes, dropped, text=text)
        if old and old is not start and (lost := old.cases.keys() - new.cases.keys()):
            raise OtherModelError(sorted(lost))
        if new != old:
            write_atomically(path, new.dumps())
    return old, new


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    # The soft lock is a file that exists only while it is held, so none is left to commit.
    from filelock import SoftFileLock, Timeout

    lock = path.resolve().with_name(f".{path.name}.lock")
    try:
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise VerityError(f"another run holds {lock}; if none is running, delete it") from None


def _describe(before: Entry | None, now: Entry | None) -> tuple[str, str] | None:
    if now is None:
        return "removed", f"was {before}"
    if before is None:
        return "added", str(now)
    if before.fingerprint != now.fingerprint:
        return "edited", str(now)
    if str(before) != str(now):
        return "changed", f"{before} -> {now}"
    if before.has_answer:
        old, new = _as_digests(before), _as_digests(now)
        if old.draft != new.draft:
            return "changed", f"a new answer, still {now}"
        if old.unverified != new.unverified:
            return "changed", "in its unverified claims"
        if old.retrieved != new.retrieved:
            return "changed", "in what it retrieved"
    if before.path != now.path:
        return "moved", f"to {now.path}"
    if before.scores != now.scores:
        return "changed", "in what a metric counts"
    return None


def _tidy(draft: str | None) -> str:
    return with_plain_newlines(draft or "").strip()


def _claim_digest(claim: str) -> str:
    return digest(comparable(claim))


def _as_digests(entry: Entry) -> Entry:
    if entry.digests or entry.draft is None:
        return entry
    claims = [_claim_digest(claim) for claim in entry.unverified or ()]
    return replace(entry, draft=digest(entry.draft), unverified=claims, digests=True)


def _stored(entry: Entry) -> dict[str, Any]:
    stored: dict[str, Any] = {
        "decision": entry.decision,
        "grade": entry.grade,
        "misses": entry.misses,
    }
    if entry.draft is not None:
        lines = entry.draft.split("\n")
        stored["draft"] = lines if len(lines) > 1 else entry.draft
        stored["unverified"] = entry.unverified
    if entry.retrieved is not None:
        stored["retrieved"] = entry.retrieved
    if entry.scores:
        stored["scores"] = entry.scores
    if entry.digests:
        stored["digests"] = True
    if entry.recording is not None:
        stored["recording"] = entry.recording
    return {**stored, "fingerprint": entry.fingerprint, "path": entry.path}


def _entry(name: str, stored: Any) -> Entry:
    try:
        if isinstance(stored, dict) and isinstance(stored.get("draft"), list):
            stored = {**stored, "draft": "\n".join(stored["draft"])}
        entry = Entry(**stored)
        if _is_sound(entry):
            return entry
    except TypeError:
        pass
    raise ValueError(f"the entry for {name!r} can't be read")


def _is_sound(entry: Entry) -> bool:
    lists = [entry.misses]
    texts = [entry.path, entry.fingerprint, entry.recording or ""]
    if entry.draft is not None or entry.unverified is not None:
        lists.append(entry.unverified)  # type: ignore[arg-type]
        texts.append(entry.draft)  # type: ignore[arg-type]
    if entry.retrieved is not None:
        lists.append(entry.retrieved)
    return (
        entry.decision in _DECISIONS
        and entry.grade in _GRADES
        and all(isinstance(each, list) for each in lists)
        and all(isinstance(text, str) for each in (texts, *lists) for text in each)
        and isinstance(entry.scores, dict)
        and all(isinstance(flag, bool) for flag in (entry.digests, *entry.scores.values()))
    )
