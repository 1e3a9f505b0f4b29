"""Whether a case, and then a whole run, passes. Pure functions of outcomes and rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pytest_verity.display import counted, listed, one_line
from pytest_verity.gate.baseline import Baseline, Entry
from pytest_verity.gate.expectations import LONGEST_CLAIM
from pytest_verity.gate.metrics import DERIVED, DERIVED_NAMES, amount_rows, rate_row, score
from pytest_verity.gate.outcome import Outcome, is_same_miss
from pytest_verity.gate.report import CaseStatus, MetricRow, StatusChange
from pytest_verity.gate.roster import Roster
from pytest_verity.gate.statistics import SIGNIFICANCE, mcnemar
from pytest_verity.gate.thresholds import Threshold
from pytest_verity.gate.tools import calls_text
from pytest_verity.models import Decision

_FIX_OR_ACCEPT = "Fix that, or add --verity-update-baseline."
NEW_TOOL = "a tool that the baseline doesn't have for this case: "


@dataclass(frozen=True, slots=True)
class Rules:
    """What a run is held to."""

    baseline: Baseline | None = None  # only ever one of the run's own mode and model
    thresholds: Sequence[Threshold] = ()
    updating: bool = False  # the run's results are to be accepted
    tolerant: bool = False  # regressions fail only where a rate's drop is significant
    xfail_strict: bool = False  # a fixed case fails until it is locked in
    strict: bool = True  # `verity_strict`: what may hide a failure fails the run

    def entry(self, name: str, fingerprint: str) -> Entry | None:
        """A case's result in the baseline, unless the case has been edited since."""
        entry = self.baseline.cases.get(name) if self.baseline else None
        return entry if entry and entry.fingerprint == fingerprint else None


class Standing(NamedTuple):
    """How one case stands against the rules."""

    status: CaseStatus
    change: StatusChange | None = None
    entry: Entry | None = None  # its result in the baseline
    worse: tuple[str, ...] = ()  # what, beside its misses, makes it a regression
    edited: Entry | None = None  # its result in the baseline before its content was edited
    changed: bool = False  # its answer or its tool calls are new, and no better or worse


class Reason(NamedTuple):
    """Why a gate failed, and what to do about it."""

    summary: str
    advice: str
    detail: str = ""
    cases: Sequence[str] = ()  # the ids of the cases behind it
    metric: str | None = None

    @classmethod
    def about(cls, ids: Sequence[str], what: str, advice: str = _FIX_OR_ACCEPT) -> Reason:
        """A reason that names some cases, such as "2 cases regressed: a, b"."""
        return cls(f"{counted(len(ids), 'case')} {what}", advice, listed(ids), list(ids))

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary


Judged = Sequence[tuple[Outcome, Standing]]


@dataclass(frozen=True, slots=True)
class JudgedRun:
    """A whole run against the rules. It passed if there are no reasons."""

    cases: Judged
    metrics: dict[str, MetricRow]
    complete: bool
    reasons: list[Reason]
    tolerated: list[str]


# One case


def standing(outcome: Outcome, rules: Rules) -> Standing:
    """A case's status, and how it differs from its entry in the baseline."""
    entry = rules.entry(outcome.id, outcome.fingerprint)
    edited = rules.baseline.cases.get(outcome.id) if rules.baseline and not entry else None
    if outcome.error is not None:
        return Standing("error", None, entry, edited=edited)

    # An update accepts any result but a verifier's failure, which says nothing of the answer.
    acceptable = rules.updating and not is_unjudged(outcome)
    accepted: Literal["known_miss", "passed"] = "known_miss" if outcome.misses else "passed"
    if entry is None:
        worse = tuple(_worsenings_despite_edit(outcome, edited)) if edited else ()
        status = accepted if acceptable or (outcome.passed and not worse) else "failed"
        return Standing(status, "new" if rules.baseline else None, worse=worse, edited=edited)

    if outcome.invents and entry.grade == "F":  # a known miss, whether or not the entry names it
        entry = replace(entry, misses=sorted({*entry.misses, "grade"}))
    worse = tuple(_worsenings(outcome, entry))
    if worse or _has_new_miss(outcome, entry):
        worse += tuple(_blame(outcome, entry))
        return Standing(accepted if acceptable else "failed", "regressed", entry, worse)
    if is_unjudged(outcome):  # even if the baseline holds it
        return Standing("failed", None, entry, ("nothing checked the answer",))
    if entry.misses and not outcome.misses:
        must_lock_in = rules.xfail_strict and not rules.updating
        return Standing("failed" if must_lock_in else "passed", "fixed", entry)
    changed = entry.draft_differs(outcome.draft) or entry.tools_differ(outcome.tools)
    return Standing(accepted, None, entry, changed=changed)


def is_unjudged(outcome: Outcome) -> bool:
    """Whether the verifier's reply could not be read, in a case that doesn't expect that."""
    return outcome.decision == Decision.VERIFIER_ERROR and "decision" in outcome.misses


def faults(outcome: Outcome, stands: Standing) -> list[str]:
    """What is wrong with a case that didn't pass, a line for each thing."""
    if outcome.error is not None:
        return ["error: " + outcome.error.strip().partition("\n")[0]]
    if stands.change == "fixed":
        return ["a known miss now passes (strict xfail): add --verity-update-baseline"]
    return problems(outcome, stands)


def problems(outcome: Outcome, stands: Standing) -> list[str]:
    """A line for each miss, and for each other way in which the case got worse."""
    lines = [*outcome.misses.values(), *stands.worse]
    if (samples := outcome.samples) and samples["passes"] < samples["min_passes"]:
        tally = f"{samples['passes']} of {samples['count']} samples passed"
        lines.insert(0, f"{tally}, and {samples['min_passes']} must")
    return lines


def is_worse(later: Outcome, earlier: Outcome, rules: Rules) -> bool:
    """Whether the later of two results of one case has the worse status."""
    best_first = ("passed", "known_miss", "failed", "error")
    ranks = [best_first.index(standing(each, rules).status) for each in (later, earlier)]
    return ranks[0] > ranks[1]


def accepted_inventions(outcome: Outcome, stands: Standing) -> list[str]:
    """The unverified claims of an F that an update would excuse, and the baseline doesn't yet."""
    if outcome.grade != "F" or "F" in outcome.expected_grades:
        return []
    entry = stands.entry
    if entry and entry.grade == "F" and entry.has_answer:
        return entry.new_claims(outcome.unverified)
    return outcome.unverified if outcome.invents or stands.worse else []


def _has_new_miss(outcome: Outcome, entry: Entry) -> bool:
    return not all(any(is_same_miss(now, old) for old in entry.misses) for now in outcome.misses)


def _worsenings_despite_edit(outcome: Outcome, edited: Entry) -> Iterator[str]:
    """How a case got worse than before it was edited, in ways that the edit doesn't allow."""
    is_same_answer = edited.has_answer and not edited.draft_differs(outcome.draft)
    fell = outcome.grade == "F" and "F" not in (edited.grade, *outcome.expected_grades)
    if fell and is_same_answer and edited.decision in outcome.expected_decisions:
        yield "the grade fell to F"
    calls = [c for c in edited.new_calls(outcome.tools) if c["name"] not in outcome.expected_tools]
    if calls:
        yield NEW_TOOL + calls_text(calls)


def _worsenings(outcome: Outcome, entry: Entry) -> Iterator[str]:
    """How a case got worse than its entry, other than by missing one more expectation."""
    unexpected_f = outcome.grade == "F" and "F" not in outcome.expected_grades
    if unexpected_f and entry.grade != "F":
        yield "the grade fell to F"
    if calls := entry.new_calls(outcome.tools):
        yield NEW_TOOL + calls_text(calls)
    if outcome.lacks_evidence and entry.decision is not None:
        yield "the answer was verified in the baseline, and now there is no evidence to be seen"

    # A known miss is excused only while it is the same miss.
    still_missed = outcome.misses.keys() & entry.misses
    other_decision = "decision" in still_missed and outcome.decision != entry.decision
    # These two make a rate worse, so no entry excuses a change to one of them.
    harmful = outcome.decision in (Decision.ACCEPT, Decision.VERIFIER_ERROR)
    if other_decision and (harmful or not entry.excuses_by_name):
        yield f"not the known miss: the decision was {entry.decision}"
    if outcome.misses and outcome.grade == entry.grade == "F" and not entry.has_answer:
        yield "the baseline doesn't hold this F's claims, so it can't excuse them: update it"
    passes = outcome.samples["passes"] if outcome.samples else 0
    if entry.misses and outcome.misses and passes < (entry.passes or 0):
        yield f"not the known miss: {entry.passes} of {entry.samples} samples passed"
    lower_grade = "grade" in still_missed and (outcome.grade or "") > (entry.grade or "F")
    if lower_grade and not (entry.excuses_by_name or unexpected_f):
        yield f"not the known miss: the grade was {entry.grade}"
    # An F that the baseline holds is excused like a miss, so it covers no new invention either.
    was_excused = bool(entry.misses) or entry.grade == "F"
    if was_excused and (outcome.misses or unexpected_f):
        for claim in entry.new_claims(outcome.unverified):
            yield f'not the known miss: a new unverified claim, "{one_line(claim, LONGEST_CLAIM)}"'


def _blame(outcome: Outcome, entry: Entry) -> Iterator[str]:
    """A line that puts a regression down to the judging, if the recorded replies are the same."""
    cause = "a new version of pytest-verity judged it differently (or a hook or setting changed)"
    if outcome.recording is None:
        return
    # Without a digest to compare, a cassette is probably unchanged if it is old or not needed.
    probably_unchanged = outcome.older_prompts or not outcome.recording
    if outcome.recording == entry.recording:
        yield f"the case and its cassette are unchanged, so {cause}"
    elif probably_unchanged and not entry.has_answer:
        yield f"the case is unchanged; if its cassette is too, {cause}"


# A whole run


def judge(
    outcomes: Sequence[Outcome],
    roster: Roster,
    rules: Rules,
    mishaps: Sequence[Reason] = (),
    *,
    is_selection: bool = False,
) -> JudgedRun:
    """Judge a run.

    `mishaps` are what befell the run itself, such as an interrupt. Thresholds are about a whole
    suite, so they don't apply to a run that `is_selection`: one of some cases that were asked for.
    """
    ordered = sorted(outcomes, key=lambda outcome: (outcome.path, outcome.line, outcome.id))
    cases = [(outcome, standing(outcome, rules)) for outcome in ordered]
    complete = roster.is_covered_by({outcome.id for outcome in outcomes})
    table, drops = _measure(cases, roster, rules)
    has_thresholds = complete or (cases and not (is_selection or mishaps))
    breaches = list(_breaches(table, rules.thresholds)) if has_thresholds else []

    regressed = [case.id for case, stands in cases if stands.change == "regressed"]
    is_noise = rules.tolerant and not drops
    tolerated = regressed if is_noise and not rules.updating else []
    reasons = list(mishaps)
    if not cases and not mishaps:
        reasons.append(Reason("no case ran", "Check the paths and the selection."))
    reasons += _errors(ordered)
    if unjudged := [case.id for case in ordered if is_unjudged(case)]:
        advice = "A baseline can't hold a verifier_error: add --verity-record to ask again."
        reasons.append(Reason.about(unjudged, "got no readable verdict", advice))
    if not rules.updating:
        reasons += [*_failures(cases, roster, excused=bool(tolerated)), *drops, *breaches]
    return JudgedRun(cases, table, complete, reasons, tolerated)


def _errors(outcomes: Sequence[Outcome]) -> Iterator[Reason]:
    errors = [case for case in outcomes if case.error is not None]
    if ids := [case.id for case in errors if not case.unrecorded]:
        yield Reason.about(ids, "had an error", "Each error says what to do.")
    if ids := [case.id for case in errors if case.unrecorded]:
        yield Reason.about(ids, "had no usable cassette", "Add --verity-record.")


def _failures(cases: Judged, roster: Roster, *, excused: bool) -> Iterator[Reason]:
    def failed(*changes: str | None) -> list[str]:
        failing = ((case, s) for case, s in cases if s.status == "failed" and not is_unjudged(case))
        return [case.id for case, stands in failing if stands.change in changes]

    if (ids := failed("regressed")) and not excused:
        yield Reason.about(ids, "regressed")
    if ids := failed("new", None):
        yield Reason.about(ids, "missed")
    if roster.vanished:
        yield Reason.about(roster.vanished, "vanished")
    if ids := failed("fixed"):
        yield Reason.about(ids, "got fixed", "Strict xfail: add --verity-update-baseline.")


def _measure(
    cases: Judged, roster: Roster, rules: Rules
) -> tuple[dict[str, MetricRow], list[Reason]]:
    """Each metric's row, and a reason for each rate whose drop fails the gate."""
    shared = [(case, _scores_before(case, stands.entry)) for case, stands in cases if stands.entry]
    regressed = {case.id for case, stands in cases if stands.change == "regressed"}
    outcomes = [case for case, _ in cases]
    table: dict[str, MetricRow] = {}
    drops = []
    for name, lower_is_better in roster.rates.items():
        row = table[name] = rate_row(name, outcomes, lower_is_better=lower_is_better)
        pairs = [(case, old[name]) for case, old in shared if name in case.scores and name in old]
        if pairs:
            counts = _compare(name, row, pairs)
            if drop := _drop(name, row, counts, regressed, tolerant=rules.tolerant):
                drops.append(drop)
    table |= amount_rows(outcomes)
    for threshold in rules.thresholds:
        if threshold.metric in table:
            table[threshold.metric]["thresholds"].append(str(threshold))
    return table, drops


def _scores_before(case: Outcome, entry: Entry) -> dict[str, bool]:
    """What each rate made of the case when the baseline was written."""
    result = (case.decision, case.grade, sorted(case.misses))
    if result == (entry.decision, entry.grade, entry.misses):
        derived = {name: hit for name, hit in case.scores.items() if name in DERIVED_NAMES}
    else:
        misses = dict.fromkeys(entry.misses, "")
        old = replace(case, decision=entry.decision, grade=entry.grade, misses=misses, error=None)
        # Only an F leaves open whether a contradiction was a conflict or a refuted claim.
        old.has_conflict = entry.grade != "F" or case.has_conflict
        derived = score(DERIVED, old)
    return entry.scores | derived


def _compare(name: str, row: MetricRow, pairs: list[tuple[Outcome, bool]]) -> str:
    """Fill in how a rate differs from the baseline's, and give the counts: "9 -> 7 of 10".

    `pairs` has each case that the run shares with the baseline, and its score there.
    """
    before = sum(old for _, old in pairs)
    now = sum(case.scores[name] for case, _ in pairs)
    row["baseline"], row["change"] = before / len(pairs), (now - before) / len(pairs)

    flipped = [case for case, old in pairs if case.scores[name] != old]
    if name == "draft_unsupported_rate":  # where a case expects an F, getting it is no harm
        flipped = [case for case in flipped if "F" not in case.expected_grades]
    for case in flipped:
        got_worse = case.scores[name] == row["lower_is_better"]
        (row["worse"] if got_worse else row["better"]).append(case.id)
    worse, better = len(row["worse"]), len(row["better"])
    if worse > better:
        errors = sum(case.error is not None for case in flipped)
        row["verdict"], row["moved_by_errors"] = "worse", worse - errors <= better
    elif better > worse:
        row["verdict"] = "better"
    else:
        row["verdict"] = "same" if now == before else "ok"
    return f"{before} -> {now} of {len(pairs)}"


def _drop(
    name: str, row: MetricRow, counts: str, regressed: set[str], *, tolerant: bool
) -> Reason | None:
    """The reason to fail the gate for a rate that got worse, unless another reason covers it."""
    if row["verdict"] != "worse" or row["moved_by_errors"]:
        return None
    errors = set(row["errors"])
    ids = [each for each in row["worse"] if each not in errors]
    if tolerant:
        chance = mcnemar(len(ids), len(row["better"]))
        if chance >= SIGNIFICANCE:
            row["verdict"] = "tolerated"
            return None
        counts += f", p = {chance:.2g}"
    elif regressed.issuperset(ids):
        return None
    advice = "Fix it, or update the baseline."
    return Reason(f"{name} got worse", advice, f"{counts} ({listed(ids, 3)})", ids, name)


def _breaches(table: dict[str, MetricRow], thresholds: Sequence[Threshold]) -> Iterator[Reason]:
    """A reason for each threshold that is broken. It also sets each such metric's verdict."""
    for threshold in thresholds:
        row = table[threshold.metric]
        if threshold.holds(row["value"]):
            row["verdict"] = row["verdict"] or "ok"
            continue
        row["verdict"] = "failed"
        if row["value"] is None:
            detail = "it has nothing to count"
        elif row["kind"] == "rate":
            detail = f"it is {row['value']:.3f} ({row['count']} of {row['n']})"
        else:
            detail = f"it is {row['value']:.10g}"
        summary, advice = f"{threshold.metric} is not {threshold}", "Fix that, or the threshold."
        yield Reason(summary, advice, detail, row["against"], threshold.metric)
