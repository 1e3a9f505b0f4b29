"""Choose the cases, and answer them in each of the three ways."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pytest_verity.cases.case import Case
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.errors import FatalProviderError, SettingsError, VerityError
from pytest_verity.models import Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Flow, Reply
from pytest_verity.pipeline.options import Options
from pytest_verity.trials.study.judge import Score, score

Arm = Literal["plain", "honest", "pipeline"]
ARMS: tuple[Arm, ...] = ("plain", "honest", "pipeline")


@dataclass(frozen=True, slots=True)
class Trial:
    """One case in one arm. With an `error`, nothing was shown and there is no score."""

    case: Case
    shown: str = ""
    score: Score | None = None
    error: str | None = None
    calls: int = 0
    tokens: int = 0
    latency_ms: int = 0

    @property
    def right(self) -> bool:
        """Whether the asker was shown what the case calls for."""
        return self.score is not None and not self.score.faults


def can_be_drafted(case: Case) -> bool:
    """Whether the case has evidence to prompt with, and no answer of its own."""
    return case.answer is None and case.documents is not None


def first_of_each_category(cases: Iterable[Case], count: int) -> list[Case]:
    """The first `count` cases of each category, in the order of their files."""
    seen: Counter[str | None] = Counter()
    chosen = []
    for case in cases:
        seen[case.category] += 1
        if seen[case.category] <= count:
            chosen.append(case)
    return chosen


def folder(cassettes: Path, arm: Arm, *, own_app: bool) -> Path:
    """Where an arm keeps its models' cassettes. The gate never lists or prunes `_study`.

    The pipeline shares the suite's own, unless those hold an own app's answers.
    """
    return cassettes if arm == "pipeline" and not own_app else cassettes / "_study" / arm


def run_arm(
    arm: Arm,
    cases: Sequence[Case],
    recorder: Recorder,
    options: Options,
    *,
    concurrency: int,
    done: Callable[[Trial], None],
) -> list[Trial]:
    """Answer and score each case. Only a failure that every case would share is raised."""
    trials = []
    with ThreadPoolExecutor(concurrency) as pool:
        try:
            for trial in pool.map(lambda case: _trial(arm, case, recorder, options), cases):
                trials.append(trial)
                done(trial)
        except BaseException:
            recorder.stop()
            pool.shutdown(cancel_futures=True)
            raise
    return trials


def _trial(arm: Arm, case: Case, recorder: Recorder, options: Options) -> Trial:
    inquiry = Inquiry(case.question, case.documents or (), case.pressure)
    try:
        if arm == "pipeline":
            run = recorder.run(case.id, inquiry)
            shown, cost = run.verdict.answer, (run.calls, run.tokens, run.latency_ms)
        else:
            replies: list[Reply] = []
            shown = recorder.run_flow(
                case.id, _noting(replies, flow.draft_only(inquiry, options, arm))
            )
            tokens = sum(reply.tokens for reply in replies)
            cost = (len(replies), tokens, sum(reply.latency_ms for reply in replies))
        return Trial(case, shown, score(case, shown, options), None, *cost)
    except (FatalProviderError, SettingsError):
        raise
    except VerityError as error:
        return Trial(case, error=str(error))


def _noting(replies: list[Reply], steps: Flow[str]) -> Flow[str]:
    try:
        call = next(steps)
        while True:
            replies.append((yield call))
            call = steps.send(replies[-1])
    except StopIteration as stop:
        return str(stop.value)
