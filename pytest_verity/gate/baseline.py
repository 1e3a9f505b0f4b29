"""The baseline: the committed snapshot of how each case last did."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import (
    BeforeValidator,
    ConfigDict,
    StrictBool,
    StrictInt,
    TypeAdapter,
    ValidationError,
)

from pytest_verity import migrate
from pytest_verity.errors import VerityError
from pytest_verity.files import read_json, with_plain_newlines, write_atomically
from pytest_verity.gate.metrics import DERIVED_NAMES
from pytest_verity.gate.outcome import Outcome, digest
from pytest_verity.gate.report import CallData
from pytest_verity.models import Decision, Grade
from pytest_verity.text.phrases import comparable

VERSION = 3

_LOCK_SECONDS = 30


def _joined(draft: object) -> object:
    """A stored draft as one text. The file has a list of lines for a draft with several."""
    if isinstance(draft, list) and all(isinstance(line, str) for line in draft):
        return "\n".join(draft)
    return draft


@dataclass(frozen=True, slots=True)
class Entry:
    """One case's accepted result."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    decision: Decision | None  # None: there was no evidence to verify the draft against
    grade: Grade | None
    misses: list[str]
    path: str
    fingerprint: str
    draft: Annotated[str | None, BeforeValidator(_joined)]  # None: the answer wasn't kept
    unverified: list[str] | None  # likewise
    # For each rate that doesn't follow from the decision, grade and misses: did the case count?
    scores: dict[str, StrictBool] = field(default_factory=dict)
    retrieved: list[str] | None = None
    # Those of all its samples. None: they weren't seen, or weren't kept.
    tools: list[CallData] | None = None
    samples: StrictInt | None = None  # if it has several
    passes: StrictInt | None = None  # how many of those passed
    sample_mistakes: list[str] = field(default_factory=list)  # the kinds that any of them made
    digests: StrictBool = False  # the draft, the claims and the tools' arguments are digests
    recording: str | None = None  # as `Outcome.recording`
    # A known miss of the decision or the grade stays excused when it becomes another wrong one.
    excuses_by_name: StrictBool = False

    def __post_init__(self) -> None:
        if (self.draft is None) != (self.unverified is None):
            raise ValueError("a draft and its unverified claims go together")

    @classmethod
    def of(cls, outcome: Outcome, *, text: bool = True) -> Entry:
        """The entry that accepts an outcome without an error. Without `text`, it holds digests."""
        assert outcome.error is None
        entry = cls(
            decision=Decision(outcome.decision) if outcome.decision else None,
            grade=Grade(outcome.grade) if outcome.grade else None,
            misses=sorted(outcome.misses),
            path=outcome.path,
            fingerprint=outcome.fingerprint,
            scores={name: hit for name, hit in outcome.scores.items() if name not in DERIVED_NAMES},
            draft=_tidy(outcome.draft),
            unverified=list(outcome.unverified),
            retrieved=outcome.retrieved,
            tools=outcome.tools,
            samples=outcome.samples["count"] if outcome.samples else None,
            passes=outcome.samples["passes"] if outcome.samples else None,
            sample_mistakes=outcome.samples["mistakes"] if outcome.samples else [],
            recording=outcome.recording,
        )
        return entry if text else _as_digests(entry)

    @property
    def has_answer(self) -> bool:
        """Whether the entry holds the draft and its unverified claims, as texts or digests."""
        return self.draft is not None

    def draft_differs(self, draft: str | None) -> bool:
        """Whether this draft is not the accepted one. False if the entry holds no answer."""
        now = _tidy(draft)
        return self.has_answer and self.draft != (digest(now) if self.digests else now)

    def tools_differ(self, calls: list[CallData] | None) -> bool:
        """Whether these calls are not the accepted ones. False if the entry holds none."""
        now = _call_digests(calls) if self.digests else calls
        return self.tools is not None and self.tools != now

    def new_calls(self, calls: list[CallData] | None) -> list[CallData]:
        """The calls to tools that the accepted result didn't use. Empty if that wasn't kept."""
        known = {call["name"] for call in self.tools or ()}
        return [] if self.tools is None else [c for c in calls or () if c["name"] not in known]

    def new_claims(self, unverified: Iterable[str]) -> list[str]:
        """The unverified claims that the accepted answer lacked. Empty if that wasn't kept."""
        if self.unverified is None:
            return []
        known = set(self.unverified if self.digests else map(_claim_digest, self.unverified))
        return [claim for claim in unverified if _claim_digest(claim) not in known]

    def __str__(self) -> str:
        missed = f", misses {', '.join(self.misses)}" if self.misses else ""
        passed = f", {self.passes} of {self.samples} samples pass" if self.samples else ""
        return f"{self.decision or 'not verified'} ({self.grade or 'no grade'}){passed}{missed}"


_STORED_ENTRY = TypeAdapter(Entry)


class EntryUpdate(NamedTuple):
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

    def changes_since(self, old: Baseline) -> list[EntryUpdate]:
        """How each case's result differs from the one in `old`."""
        changes = []
        for name in sorted(self.cases.keys() | old.cases.keys()):
            if change := _describe(old.cases.get(name), self.cases.get(name)):
                changes.append(EntryUpdate(change[0], name, change[1]))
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
        return cls(mode, model, {name: _entry(name, stored) for name, stored in cases.items()})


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
        same_model = old if old and old.is_of(mode, model) else None
        new = (same_model or Baseline(mode, model, {})).updated(outcomes, dropped, text=text)
        lost = old.cases.keys() - new.cases.keys() if old else set()
        if lost and not same_model:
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
    """A verb and a phrase for how an entry changed, or None if it didn't."""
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
        if old.tools != new.tools:
            return "changed", "in its tool calls"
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
    calls = _call_digests(entry.tools)
    return replace(entry, draft=digest(entry.draft), unverified=claims, tools=calls, digests=True)


def _call_digests(calls: list[CallData] | None) -> list[CallData] | None:
    return calls and [
        CallData(name=c["name"], arguments={"digest": digest(json.dumps(c, sort_keys=True))})
        for c in calls
    ]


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
    if entry.tools is not None:
        stored["tools"] = entry.tools
    if entry.samples is not None:
        stored["samples"], stored["passes"] = entry.samples, entry.passes
    if entry.sample_mistakes:
        stored["sample_mistakes"] = entry.sample_mistakes
    if entry.scores:
        stored["scores"] = entry.scores
    if entry.digests:
        stored["digests"] = True
    if entry.recording is not None:
        stored["recording"] = entry.recording
    return {**stored, "fingerprint": entry.fingerprint, "path": entry.path}


def first_problem(error: ValidationError) -> str:
    """The first thing that is out of shape in a stored file, such as "path: Field required"."""
    found = error.errors()[0]
    place = ".".join(map(str, found["loc"]))
    return f"{place}: {found['msg']}" if place else found["msg"]


def _entry(name: str, stored: object) -> Entry:
    problem = f"the entry for {name!r} can't be read"
    if not isinstance(stored, dict):
        raise ValueError(problem)
    try:
        return _STORED_ENTRY.validate_python(migrate.baseline_entry(stored))
    except ValidationError as error:
        raise ValueError(f"{problem} ({first_problem(error)})") from None
