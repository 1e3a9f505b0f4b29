"""Replays what a run has just recorded, in a fresh process, before the recording counts.

That shows which ids the app makes up afresh on each run, and that nothing else differs. The
process is pytest again, with the same arguments, so that the app starts just as it does in CI.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from pytest_verity.cassettes import format as cassette_format
from pytest_verity.errors import VerityError
from pytest_verity.plugin.collection import CaseItem, Collection
from pytest_verity.plugin.concurrency import Scheduler
from pytest_verity.plugin.resources import Resources

_LAST_LINES = 30  # of a process that ended with no result


@dataclass
class Findings:
    """What the fresh process found. Each cassette is given by its path."""

    replayed: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # why, by a case's id or a test's name
    fresh: list[tuple[str, int, list[str]]] = field(default_factory=list)  # cassette, place, ids


def rehearse(
    config: pytest.Config, cassettes: Iterable[str], environment: Mapping[str, str]
) -> dict[str, str]:
    """Replay these cassettes, and note their fresh ids in them. Says why any didn't replay."""
    cassettes = sorted(cassettes)
    with tempfile.TemporaryDirectory(prefix="verity-") as name:
        folder = Path(name)
        (folder / "wanted.json").write_text(json.dumps(cassettes))
        # It must leave this run's cache, temporary files and coverage alone.
        own = [f"--verity-rehearse={folder}", f"--basetemp={folder / 'tmp'}", "--maxfail=0"]
        if config.pluginmanager.has_plugin("cacheprovider"):
            own += ["-o", f"cache_dir={folder / 'cache'}"]
        if hasattr(config.option, "numprocesses"):
            own += ["--numprocesses=0"]
        given = list(config.invocation_params.args)
        at = given.index("--") if "--" in given else len(given)
        done = subprocess.run(
            [sys.executable, "-P", "-m", "pytest", *given[:at], *own, *given[at:]],
            cwd=config.invocation_params.dir,
            env={**environment, "COVERAGE_FILE": str(folder / "coverage")},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            findings = Findings(**json.loads((folder / "findings.json").read_text()))
        except FileNotFoundError:
            output = done.stdout.decode(errors="replace").splitlines()[-_LAST_LINES:]
            return {"the app's start": "\n".join(output) or f"pytest ended with {done.returncode}"}
    try:
        _confirm(findings.replayed if findings.failed else cassettes, findings)
    except VerityError as error:
        return findings.failed | {"a cassette": str(error)}
    return findings.failed


def _confirm(cassettes: list[str], findings: Findings) -> None:
    """Store the fresh ids of these cassettes, and that they have been replayed."""
    fresh = {(path, place): ids for path, place, ids in findings.fresh}
    for path in cassettes:
        cassette = cassette_format.load(Path(path))
        exchanges = cassette.exchanges if cassette else []
        waiting = [(i, each) for i, each in enumerate(exchanges) if "unconfirmed" in each.notes]
        for place, exchange in waiting:
            del exchange.notes["unconfirmed"]
            if ids := fresh.get((path, place)):
                exchange.notes["fresh"] = sorted({*exchange.notes.get("fresh", ()), *ids})
        if cassette and waiting:
            cassette_format.save(Path(path), cassette)


class Rehearsal:
    """The pytest plugin of the fresh process. It judges nothing, and writes only its findings."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._folder = Path(resources.config.option.verity_rehearse)
        self._findings = Findings()
        self._names: dict[str, tuple[str, str]] = {}  # each item's name and cassette, by node id
        self._scheduler: Scheduler | None = None
        config = resources.config
        config.option.usepdb = config.option.trace = False
        collection = Collection(config, resources.files, self._replay)
        config.pluginmanager.register(collection, "verity-collection")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        # Chosen before other plugins deselect any, since this process has none of their state.
        wanted = set(json.loads((self._folder / "wanted.json").read_text()))
        recorder = self._resources.recorder
        for item in items:
            if isinstance(item, CaseItem):
                self._names[item.nodeid] = item.case.id, str(recorder.path(item.case.id))
            else:
                self._names[item.nodeid] = item.nodeid, str(recorder.test_path(item.nodeid))
        chosen = [item for item in items if self._names[item.nodeid][1] in wanted]
        yield
        items[:] = reversed(chosen)  # so that what depends on the order shows itself
        if self._resources.settings.concurrency > 1:
            self._scheduler = Scheduler(self._resources)

    def _replay(self, item: CaseItem) -> None:
        try:
            if self._scheduler:
                self._scheduler.run(item)
            else:
                self._resources.recorder.run_case(item.case)
        except VerityError as error:
            self._findings.failed[item.case.id] = self._resources.hooks.redact(str(error))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name, cassette = self._names[report.nodeid]
        if report.failed:
            self._findings.failed.setdefault(name, report.longreprtext)
        if report.when == "teardown" and name not in self._findings.failed:
            self._findings.replayed.append(cassette)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        codes = pytest.ExitCode
        if exitstatus in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED):
            fresh = self._resources.ledger.fresh.items()
            self._findings.fresh = [(str(path), at, sorted(ids)) for (path, at), ids in fresh]
            (self._folder / "findings.json").write_text(json.dumps(vars(self._findings)))
