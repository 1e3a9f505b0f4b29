"""What a reader must know about a run before trusting its figures."""

from __future__ import annotations

from collections.abc import Iterator

from pytest_verity.display import counted, listed
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Judgement, Roster, Rules
from pytest_verity.gate.statistics import SIGNIFICANCE
from pytest_verity.plugin.guard import MOCK_NOTICE
from pytest_verity.plugin.resources import Resources


def notes(
    resources: Resources,
    rules: Rules,
    stored: Baseline | None,
    judgement: Judgement,
    roster: Roster,
) -> Iterator[str]:
    """Each note that applies, as a sentence or two."""
    if roster.ignored:
        yield f"Ignored, since they hold no case: {listed(roster.ignored)}."
    if roster.gone:  # as when a shell pattern gave the paths
        yield f"Deleted, but in the baseline and outside this run's paths: {listed(roster.gone)}."
    if not judgement.cases:
        return
    outcomes = [outcome for outcome, _ in judgement.cases]
    if resources.settings.mode == "mock":
        yield _mock_notice(resources)
    if any(outcome.error is not None for outcome in outcomes):
        yield "A case with an error counts against every rate that it is in."
    yield from _about_the_baseline(rules, stored, judgement)
    if not judgement.complete:
        unread = f", and {counted(len(roster.passed_over), 'file')} went unread"
        yield (
            f"Partial run: {len(outcomes):,} of {counted(len(roster.cases), 'case')} ran"
            f"{unread if roster.passed_over else ''}."
            + " Thresholds apply to complete runs only."
            * bool(rules.thresholds)
        )
    if judgement.tolerated:
        yield (
            f"Tolerated {counted(len(judgement.tolerated), 'regression')}, since no rate fell "
            f"significantly (p < {SIGNIFICANCE}): {listed(judgement.tolerated)}."
        )
    if resources.settings.reprompt:
        again = [outcome for outcome in outcomes if outcome.reprompted]
        yield (
            f"Reprompted {counted(len(again), 'case')} at grade {resources.settings.reprompt} or "
            f"below: {sum(outcome.improved for outcome in again):,} improved, for "
            f"{counted(sum(outcome.extra_calls for outcome in again), 'extra call')}."
        )
    if older := sum(outcome.older_prompts for outcome in outcomes):
        yield (
            f"{counted(older, 'cassette')} recorded with older prompts, which is no fault; "
            "--verity-rerecord uses the current ones."
        )


def _mock_notice(resources: Resources) -> str:
    if resources.settings.nli_model:
        return "Mock mode: no chat model; the checks and the entailment model judged each answer."
    return MOCK_NOTICE


def _about_the_baseline(
    rules: Rules, stored: Baseline | None, judgement: Judgement
) -> Iterator[str]:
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
    elif new := sum(stands.entry is None for _, stands in judgement.cases):
        yield (
            f"{counted(new, 'case')} new or edited since the baseline; its values and the changes "
            f"are over the other {len(judgement.cases) - new:,}."
        )
