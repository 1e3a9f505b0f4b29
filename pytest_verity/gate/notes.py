"""The notes in a run's summary: what a reader must know before trusting its figures."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from pytest_verity.display import counted, listed
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import JudgedRun, Reason, Rules
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.roster import Roster
from pytest_verity.gate.statistics import SIGNIFICANCE

MOCK_NOTICE = "Mock mode: no model was called, and the checks alone judged each answer."
_MOCK_WITH_NLI = "Mock mode: no chat model; the checks and the entailment model judged each answer."


@dataclass
class RunFacts:
    """How a run was made, and what befell it. The JSON report keeps it all, for `verity merge`."""

    mode: str
    model: str
    source: str  # replay, record, rerecord, reverify or live
    reprompt: str | None = None  # the grade at which a draft is asked for again
    nli_model: str | None = None
    live_hosts: list[str] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)  # how the environment overruled the ini
    chosen: list[str] = field(default_factory=list)  # "mode" and "model", if a flag was typed
    is_selection: bool = False  # the command line left cases out, or stopped at a failure
    request_changes: list[str] = field(default_factory=list)  # what a provider made us change
    reused: int = 0  # cases whose app's traffic was taken from another model's cassettes
    rerun: list[str] = field(default_factory=list)  # ids of cases that passed only on a rerun
    mishaps: list[Reason] = field(default_factory=list)  # such as an interrupt; each one fails


def uncompared(stored: Baseline | None, rules: Rules, facts: RunFacts) -> Reason | None:
    """The reason to fail a run of another model than the baseline's, unless it is a trial."""
    if stored is None or rules.baseline is not None or rules.updating:
        return None
    setting = "mode" if stored.mode != facts.mode else "model"
    if setting in facts.chosen:
        return None
    advice = f"Undo that, add --verity-update-baseline, or try it with --verity-{setting}."
    detail = (
        f"the baseline is of {stored.model} ({stored.mode} mode), "
        f"and this run of {facts.model} ({facts.mode} mode)"
    )
    return Reason(f"the {setting} has changed", advice, detail)


def warnings(roster: Roster, facts: RunFacts) -> Iterator[tuple[str, Reason]]:
    """What may hide a failure. Each is a reason to fail, or a note if `verity_strict` is off."""

    def strictly(summary: str, advice: str, names: list[str]) -> Reason:
        return Reason(summary, f"{advice} Or set verity_strict = false.", listed(names))

    if files := roster.ignored:
        yield (
            f"Ignored, since they hold no case: {listed(files)}.",
            strictly("YAML was ignored", "Pass just the cases' folder, or --ignore it.", files),
        )
    if files := roster.strays:
        advice = "A case file ends in .yaml or .yml, in a folder that pytest collects."
        yield (
            f"Not run, though they look like cases: {listed(files)}. {advice}",
            strictly("what looks like a case was not run", advice, files),
        )
    if ids := facts.rerun:
        what = "passed only on a rerun"
        yield (
            f"{counted(len(ids), 'case')} {what}: {listed(ids)}.",
            strictly(f"{counted(len(ids), 'case')} {what}", "Find out why.", ids)._replace(
                cases=ids
            ),
        )
    if overrides := facts.overrides:
        yield (
            f"The environment overrules pytest's configuration: {listed(overrides)}.",
            strictly(
                "the environment overrules the configuration", "Unset it, or use a flag.", overrides
            ),
        )


def notes(
    judgement: JudgedRun, roster: Roster, rules: Rules, facts: RunFacts, stored: Baseline | None
) -> Iterator[str]:
    """Each note that applies, as a sentence or two. `stored` is the baseline, of any model."""
    if not rules.strict:
        yield from (note for note, _ in warnings(roster, facts))
    if roster.elsewhere:
        yield f"The baseline also has cases outside this run's paths: {listed(roster.elsewhere)}."
    if roster.ungated:
        yield f"Not run, since they lie outside this run's paths: {listed(roster.ungated)}."
    if not judgement.cases:
        return
    if facts.mode == "mock":
        yield _MOCK_WITH_NLI if facts.nli_model else MOCK_NOTICE
    yield from _about_the_baseline(judgement, rules, stored)
    if not judgement.complete:
        yield _about_a_partial_run(judgement, roster, rules, facts)
        if rules.updating and roster.vanished:
            yield f"Only a complete run drops the cases that vanished: {listed(roster.vanished)}."
    if judgement.tolerated:
        yield (
            f"Tolerated {counted(len(judgement.tolerated), 'regression')}, since no rate fell "
            f"significantly (p < {SIGNIFICANCE}): {listed(judgement.tolerated)}."
        )
    yield from _about_what_was_judged([outcome for outcome, _ in judgement.cases])
    yield from _about_the_calls(judgement, facts)


def _about_the_baseline(
    judgement: JudgedRun, rules: Rules, stored: Baseline | None
) -> Iterator[str]:
    cases = judgement.cases
    if rules.updating:
        if past := [name for name, row in judgement.metrics.items() if row["verdict"] == "failed"]:
            yield f"An update accepts no threshold, so the next run fails on: {listed(past)}."
    elif stored is None:
        yield "No baseline, so every case must meet its expectation."
    elif rules.baseline is None:
        yield (
            f"The baseline is of {stored.model} ({stored.mode} mode), so this run isn't compared "
            "with it, and every case must meet its expectation."
        )
    else:
        if new := sum(stands.entry is None for _, stands in cases):
            yield (
                f"{counted(new, 'case')} new or edited since the baseline, so each rate's "
                f"baseline and change count only the other {len(cases) - new:,}."
            )
        if old := sum(not stands.entry.has_answer for _, stands in cases if stands.entry):
            yield (
                f"The baseline has no answers for {counted(old, 'case')}, so it can't "
                "tell when one changes. --verity-update-baseline adds them."
            )


def _about_a_partial_run(
    judgement: JudgedRun, roster: Roster, rules: Rules, facts: RunFacts
) -> str:
    note = f"Partial run: {len(judgement.cases):,} of {counted(len(roster.cases), 'case')} ran"
    if roster.passed_over:
        files = roster.passed_over
        note += f", and {counted(len(files), 'file')} went unread ({listed(files, 3)})"
    if rules.thresholds and facts.is_selection:
        note += ". Thresholds don't apply to a selection. `verity merge` joins shards into one run"
    return note + "."


def _about_what_was_judged(outcomes: list[Outcome]) -> Iterator[str]:
    if ids := [case.id for case in outcomes if case.lacks_evidence]:
        yield (
            f"No claim was verified in {counted(len(ids), 'case')} with no source of evidence, so "
            f"only the other expectations were judged: {listed(ids)}."
        )
    if ruled := [case for case in outcomes if case.overruled]:
        claims = counted(sum(len(case.overruled) for case in ruled), "claim")
        yield f"Rulings under 'overrule' settled {claims}, in: {listed([c.id for c in ruled])}."
    if idle := [f'"{words}" in {case.id}' for case in outcomes for words in case.unused_rulings]:
        yield f"Rulings that no longer match any claim: {listed(idle, len(idle))}."


def _about_the_calls(judgement: JudgedRun, facts: RunFacts) -> Iterator[str]:
    outcomes = [outcome for outcome, _ in judgement.cases]
    if ids := [outcome.id for outcome in outcomes if outcome.evidence_unused]:
        yield (
            f"The case's evidence went unused, since the app returned its own, in "
            f"{counted(len(ids), 'case')}: {listed(ids)}."
        )
    if facts.live_hosts:
        hosts = listed(facts.live_hosts, len(facts.live_hosts))
        yield f"Live hosts, which the app reaches for real and which are never recorded: {hosts}."
    yield from facts.request_changes
    if facts.reused:
        yield (
            f"The app's traffic for {counted(facts.reused, 'case')} was taken from another "
            "model's cassettes; --verity-rerecord calls it afresh."
        )
    if facts.reprompt:
        again = [outcome for outcome in outcomes if outcome.reprompted]
        yield (
            f"Reprompted {counted(len(again), 'case')} at grade {facts.reprompt} or "
            f"below: {sum(outcome.improved for outcome in again):,} improved, for "
            f"{counted(sum(outcome.extra_calls for outcome in again), 'extra call')}."
        )
    if older := sum(outcome.older_prompts for outcome in outcomes):
        yield (
            f"{counted(older, 'cassette')} recorded with older prompts, which is no fault; "
            "--verity-reverify would judge them better."
        )
