"""What the doctor and the study share: running jobs with cassettes, and stating a share."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pytest_verity.cassettes.modes import REPLAY, Mode
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.display import counted, one_line
from pytest_verity.errors import FatalProviderError, SettingsError, VerityError
from pytest_verity.gate.statistics import wilson
from pytest_verity.hooks import Hooks
from pytest_verity.settings import Settings

T = TypeVar("T")


class Share(NamedTuple):
    """A count out of a total. It prints with its 95% interval: "9/10, 90% (60% to 98%)"."""

    part: int
    whole: int

    @classmethod
    def of(cls, values: Sequence[bool]) -> Share:
        """The share of the values that are true."""
        return cls(sum(values), len(values))

    def __str__(self) -> str:
        if self.whole == 0:
            return "there were none"
        low, high = wilson(self.part, self.whole)
        return f"{self.part}/{self.whole}, {self.part / self.whole:.0%} ({low:.0%} to {high:.0%})"


@dataclass(frozen=True, slots=True)
class Job(Generic[T]):
    """Work that needs one cassette. Progress is shown under its name."""

    name: str
    work: Callable[[Recorder], T]


@dataclass(frozen=True, slots=True)
class Runner:
    """Runs jobs with a project's settings. `source` says whether replies are live or replayed."""

    settings: Settings
    hooks: Hooks
    cassettes: Path  # the gate's folder
    source: Mode
    # Takes the settings, the hooks, a folder and the source. It knows the project's own app.
    open_recorder: Callable[[Settings, Hooks, Path, Mode], Recorder]
    target: str | None  # `verity_target`
    say: Callable[[str], None]  # shows a line of progress

    @property
    def calls_a_model(self) -> bool:
        """Whether a job may reach a model, and so take long."""
        return self.source.is_live and self.settings.mode != "mock"

    def with_settings(self, **changes: Any) -> Runner:
        """The same runner with some settings changed."""
        return replace(self, settings=replace(self.settings, **changes))

    def replay(self, folder: Path, jobs: Sequence[Job[T]]) -> list[T | VerityError]:
        """Run the jobs from the cassettes in `folder` alone, even in a live run."""
        return replace(self, source=REPLAY).run("", folder, jobs)

    def run(self, label: str, folder: Path, jobs: Sequence[Job[T]]) -> list[T | VerityError]:
        """Each job's result or error, in order. A fatal error, such as a bad key, is raised."""
        results: list[T | VerityError] = []
        recorder = self.open_recorder(self.settings, self.hooks, folder, self.source)
        with closing(recorder), closing(self._results(recorder, jobs)) as finished:
            for job, result in zip(jobs, finished, strict=True):
                results.append(result)
                if self.calls_a_model:
                    ending = " (error)" if isinstance(result, VerityError) else ""
                    self.say(f"{label} {len(results)}/{len(jobs)} {one_line(job.name)}{ending}")
        if self.calls_a_model and jobs:
            calls, tokens = recorder.spent
            self.say(f"{label}: {counted(calls, 'live call')}, {counted(tokens, 'token')}")
        return results

    def _results(
        self, recorder: Recorder, jobs: Sequence[Job[T]]
    ) -> Generator[T | VerityError, None, None]:
        attempt = partial(_attempt, recorder)
        if not self.calls_a_model or self.settings.concurrency == 1:
            yield from map(attempt, jobs)
            return
        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                yield from pool.map(attempt, jobs)
            except BaseException:
                recorder.stop()
                pool.shutdown(cancel_futures=True)
                raise


def _attempt(recorder: Recorder, job: Job[T]) -> T | VerityError:
    try:
        return job.work(recorder)
    except (FatalProviderError, SettingsError):
        raise
    except VerityError as error:
        return error
