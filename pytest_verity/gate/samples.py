"""One outcome for a case that was recorded several times."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pytest_verity.gate import tools
from pytest_verity.gate.expectations import NOT_TOOLS
from pytest_verity.gate.mistakes import mistakes_in
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.report import FailingSample, Samples


def combined(samples: Sequence[Outcome], min_passes: int | None) -> tuple[Outcome, int]:
    """The case's outcome, and the index of the sample whose answer it has.

    If the case passes, that is its first sample that does. Otherwise it is the worst one, and the
    outcome has the misses and the unverified claims of all that failed.
    """
    if len(samples) == 1:
        return samples[0], 0
    failing = [at for at, each in enumerate(samples) if not each.passed]
    failing.sort(key=lambda at: _badness(samples[at]), reverse=True)
    passes, needed = len(samples) - len(failing), min_passes or len(samples)
    has_failed = passes < needed or any(map(_calls_a_forbidden_tool, samples))
    shown = failing[0] if has_failed else next(at for at, e in enumerate(samples) if e.passed)
    counted = failing if has_failed else [shown]

    misses: dict[str, str] = {}
    for at in counted:
        for name, line in samples[at].misses.items():
            misses.setdefault(name, f"sample {at + 1}: {line}")
    seen = [each.tools for each in samples if each.tools is not None]
    example = _failing_sample(samples[failing[0]], failing[0]) if failing else None
    mistakes = sorted({kind for each in samples for kind in mistakes_in(each.grade, each.misses)})
    outcome = replace(
        samples[shown],
        samples=Samples(
            count=len(samples), passes=passes, min_passes=needed, failing=example, mistakes=mistakes
        ),
        misses=misses,
        unverified=list(dict.fromkeys(c for at in counted for c in samples[at].unverified)),
        tools=tools.joined(seen) if seen else None,
        overruled=list(dict.fromkeys(claim for each in samples for claim in each.overruled)),
        unused_rulings=[
            words
            for words in samples[0].unused_rulings
            if all(words in each.unused_rulings for each in samples)
        ],
        calls=sum(each.calls for each in samples),
        extra_calls=sum(each.extra_calls for each in samples),
        tokens=sum(each.tokens for each in samples),
        reprompted=any(each.reprompted for each in samples),
        older_prompts=any(each.older_prompts for each in samples),
    )
    return outcome, shown


def _calls_a_forbidden_tool(sample: Outcome) -> bool:
    return any(name.startswith(NOT_TOOLS) for name in sample.misses)


def _badness(sample: Outcome) -> tuple[bool, str, bool, int, str]:
    """Higher for a worse sample, whatever its place among the others."""
    return (
        sample.decision == "verifier_error",
        sample.grade or "",
        _calls_a_forbidden_tool(sample),
        len(sample.misses),
        sample.decision or "",
    )


def _failing_sample(sample: Outcome, at: int) -> FailingSample:
    return FailingSample(number=at + 1, draft=sample.draft or "", misses=[*sample.misses.values()])
