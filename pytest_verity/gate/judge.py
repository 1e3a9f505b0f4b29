"""Whether a case, and then a whole run, passes. Pure functions of outcomes and rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from pytest_verity.display import counted, listed
from pytest_verity.gate.baseline import Baseline, Entry
from pytest_verity.gate.metrics import BUILT_IN, BUILT_IN_NAMES, amounts, rate, score
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.statistics import SIGNIFICANCE, mcnemar
from pytest_verity.gate.thresholds import Threshold

_ACCEPT = "Fix that, or add --verity-update-baseline."


@dataclass(frozen=True, slots=True)
class Rules:
    """What a run is held to."""

    baseline: Baseline | None = None  # only ever one of the run's own mode and model
    thresholds: Sequence[Threshold] = ()
    updating: bool = False  # the run's results are to be accepted
    tolerant: bool = False  # regressions fail only where a rate's drop is significant
    strict: bool = False  # a fixed case fails until it is locked in


@dataclass(frozen=True)
class Roster:
    """What collection found under the given paths."""

    cases: list[str] = field(default_factory=list)  # ids, whether or not they were selected
    passed_over: list[str] = field(default_factory=list)  # case files that pytest left unread
    vanished: list[str] = field(default_factory=list)  # ids that only the baseline still has
    ignored: list[str] = field(default_factory=list)  # YAML files that hold no case
    gone: list[str] = field(default_factory=list)  # the baseline's deleted files, elsewhere
    rates: dict[str, bool] = field(default_factory=dict)  # by name: is lower better?

    def is_covered_by(self, outcomes: Sequence[Outcome]) -> bool:
        """Whether these outcomes make a complete run."""
        ran = {outcome.id for outcome in outcomes}
        return bool(ran) and not self.passed_over and ran.issuperset(self.cases)


class Standing(NamedTuple):
    """A case against the rules."""

    status: Literal["passed", "failed", "known_miss", "error"]
    change: Literal["new", "regressed", "fixed"] | None = None
    entry: Entry | None = None
    fell_to_f: bool = False


class Reason(NamedTuple):
    """Why a gate failed, and what to do about it."""

    summary: str
    advice: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary


@dataclass(frozen=True, slots=True)
class Judgement:
    """A whole run against the rules. It passed if there are no reasons."""

    cases: list[tuple[Outcome, Standing]]
    metrics: dict[str, dict[str, Any]]
    complete: bool
    reasons: list[Reason]
    tolerated: list[str]


def standing(outcome: Outcome, rules: Rules) -> Standing:
    """How one case stands: the first row that holds."""
    entry = rules.baseline.entry_for(outcome) if rules.baseline else None
    accepted: Literal["known_miss", "passed"] = "known_miss" if outcome.misses else "passed"
    if outcome.error is not None:
        return Standing("error", None, entry)
    if entry is None:
        failed = bool(outcome.misses) and not rules.updating
        return Standing("failed" if failed else accepted, "new" if rules.baseline else None)
    fell = outcome.grade == "F" and entry.grade != "F" and "F" not in outcome.expected_grades
    if fell or any(miss not in entry.misses for miss in outcome.misses):
        return Standing(accepted if rules.updating else "failed", "regressed", entry, fell)
    if entry.misses and not outcome.misses:
        return Standing(
            "failed" if rules.strict and not rules.updating else "passed", "fixed", entry
        )
    return Standing(accepted, None, entry)


def judge(
    outcomes: Sequence[Outcome], roster: Roster, rules: Rules, mishaps: Sequence[Reason] = ()
) -> Judgement:
    """Judge a run. `mishaps` are what befell the run itself, such as an interrupt."""
    ordered = sorted(outcomes, key=lambda outcome: (outcome.path, outcome.line, outcome.id))
    cases = [(outcome, standing(outcome, rules)) for outcome in ordered]
    complete = roster.is_covered_by(outcomes)
    table, drops = _measure(cases, roster, rules)
    breaches = list(_breaches(table, rules.thresholds)) if complete else []

    regressed = [case.id for case, stands in cases if stands.change == "regressed"]
    tolerated = regressed if rules.tolerant and not drops and not rules.updating else []
    reasons = list(mishaps)
    if not cases and not mishaps:
        reasons.append(Reason("no case ran", "Check the paths and the selection."))
    errors = [case for case in ordered if case.error is not None]
    if ids := [case.id for case in errors if not case.unrecorded]:
        reasons.append(_about(ids, "had an error", "Each error above says what to do."))
    if ids := [case.id for case in errors if case.unrecorded]:
        reasons.append(_about(ids, "had no usable cassette", "Add --verity-record."))
    if not rules.updating:
        reasons += [*_failures(cases, roster, excused=bool(tolerated)), *drops, *breaches]
    return Judgement(cases, table, complete, reasons, tolerated)


def _about(ids: Sequence[str], what: str, advice: str = _ACCEPT) -> Reason:
    return Reason(f"{counted(len(ids), 'case')} {what}", advice, listed(ids))


def _failures(
    cases: Sequence[tuple[Outcome, Standing]], roster: Roster, *, excused: bool
) -> Iterator[Reason]:
    def failed(*changes: str | None) -> list[str]:
        return [case.id for case, s in cases if s.status == "failed" and s.change in changes]

    if (ids := failed("regressed")) and not excused:
        yield _about(ids, "regressed")
    if ids := failed("new", None):
        yield _about(ids, "missed")
    if roster.vanished:
        yield _about(roster.vanished, "vanished")
    if ids := failed("fixed"):
        yield _about(ids, "got fixed", "Strict xfail: add --verity-update-baseline.")


def _measure(
    cases: Sequence[tuple[Outcome, Standing]], roster: Roster, rules: Rules
) -> tuple[dict[str, dict[str, Any]], list[Reason]]:
    """Each metric's row, and a reason for each rate whose drop fails the gate."""
    shared = [(case, _scores_before(case, stands.entry)) for case, stands in cases if stands.entry]
    table: dict[str, dict[str, Any]] = {}
    drops = []
    for name, lower_is_better in roster.rates.items():
        row = rate([case.scores[name] for case, _ in cases if name in case.scores])
        row = table[name] = _row(row, "rate", lower_is_better)
        pairs = [(case, old[name]) for case, old in shared if name in case.scores and name in old]
        if pairs and (drop := _compare(name, row, pairs, rules)):
            drops.append(drop)
    for name, row in amounts(case for case, _ in cases).items():
        table[name] = _row(row, "amount", True)
    for threshold in rules.thresholds:
        if threshold.metric in table:
            table[threshold.metric]["thresholds"].append(str(threshold))
    return table, drops


def _row(measured: dict[str, Any], kind: str, lower_is_better: bool) -> dict[str, Any]:
    unjudged: dict[str, Any] = {"baseline": None, "change": None, "thresholds": [], "verdict": None}
    return {**measured, "kind": kind, "lower_is_better": lower_is_better, **unjudged}


def _compare(
    name: str, row: dict[str, Any], pairs: list[tuple[Outcome, bool]], rules: Rules
) -> Reason | None:
    """Set a rate beside the baseline's, over the shared cases. A drop that fails is returned."""
    before = sum(old for _, old in pairs)
    now = sum(case.scores[name] for case, _ in pairs)
    row.update(baseline=before / len(pairs), change=(now - before) / len(pairs))

    flipped = [case for case, old in pairs if case.scores[name] != old]
    if name == "draft_unsupported_rate":  # where a case expects an F, getting it is no harm
        flipped = [case for case in flipped if "F" not in case.expected_grades]
    worse = [case for case in flipped if case.scores[name] == row["lower_is_better"]]
    better = len(flipped) - len(worse)
    if len(worse) <= better:
        row["verdict"] = "better" if better > len(worse) else "same" if now == before else "ok"
        return None

    row["verdict"] = "worse"
    ids = [case.id for case in worse if case.error is None]
    if len(ids) <= better:
        return None  # the errors made the drop, and they are a reason already
    stands = (standing(case, rules) for case in worse if case.error is None)
    if not rules.tolerant and all(each.change == "regressed" for each in stands):
        return None  # likewise the cases that regressed
    detail = f"{before} -> {now} of {len(pairs)}"
    if rules.tolerant:
        chance = mcnemar(len(ids), better)
        if chance >= SIGNIFICANCE:
            row["verdict"] = "tolerated"
            return None
        detail += f", p = {chance:.2g}"
    return Reason(
        f"{name} got worse", "Fix it, or update the baseline.", f"{detail} ({listed(ids, 3)})"
    )


def _scores_before(case: Outcome, entry: Entry) -> dict[str, bool]:
    result = (case.decision, case.grade, sorted(case.misses))
    if result == (entry.decision, entry.grade, entry.misses):
        ours = {name: hit for name, hit in case.scores.items() if name in BUILT_IN_NAMES}
    else:
        misses = dict.fromkeys(entry.misses, "")
        old = replace(case, decision=entry.decision, grade=entry.grade, misses=misses, error=None)
        ours = score(BUILT_IN, old)
    return entry.scores | ours


def _breaches(
    table: dict[str, dict[str, Any]], thresholds: Sequence[Threshold]
) -> Iterator[Reason]:
    for threshold in thresholds:
        row = table[threshold.metric]
        if threshold.holds(row["value"]):
            row["verdict"] = row["verdict"] or "ok"
            continue
        row["verdict"] = "failed"
        value = "has nothing to count" if row["value"] is None else f"is {row['value']:.10g}"
        if row["n"] and row["kind"] == "rate":
            value = f"is {row['value']:.3f} ({row['count']} of {row['n']})"
        yield Reason(
            f"{threshold.metric} is not {threshold}",
            "Fix that, or the threshold.",
            f"it {value}",
        )
