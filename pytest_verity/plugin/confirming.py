"""Replays what has just been recorded, in a fresh process, before the recording counts.

That shows which ids the app makes up afresh on each run, and that nothing else differs. The
process is pytest again, with the same arguments and `--verity-confirm`, so that the app starts
just as it does in CI.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path

import pytest

from pytest_verity.cassettes import format as cassette_format
from pytest_verity.errors import TargetError, VerityError
from pytest_verity.plugin.collection import CaseFailed, CaseItem, Collection
from pytest_verity.plugin.concurrency import Scheduler
from pytest_verity.plugin.resources import Resources

# The two processes leave these for each other, in the folder that `--verity-handover` names.
_WANTED = "wanted.json"  # the cassettes to replay
_FAILURES = "failures.json"  # why any didn't, by a case's id or a test's name

_LAST_LINES = 30  # of a process that ended with no result
_IF_LOCKED = (
    "If only one process at a time can run your app, as with a locked file, finish this recording "
    "by running pytest --verity-confirm."
)


def confirm_in_fresh_process(
    config: pytest.Config, cassettes: Iterable[str], environment: Mapping[str, str]
) -> dict[str, str]:
    """Have these cassettes replayed and confirmed. Says why any didn't replay."""
    with tempfile.TemporaryDirectory(prefix="verity-") as name:
        folder = Path(name)
        (folder / _WANTED).write_text(json.dumps(list(cassettes)))
        own = ["--verity-confirm", f"--verity-handover={folder}", "--maxfail=0"]
        # It must leave this run's temporary files, cache and coverage alone.
        own += [f"--basetemp={folder / 'tmp'}"] if hasattr(config.option, "basetemp") else []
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
        if (folder / _FAILURES).exists():
            return dict(json.loads((folder / _FAILURES).read_text()))
    output = done.stdout.decode(errors="replace").splitlines()[-_LAST_LINES:]
    return {"the app's start": "\n".join([*output, _IF_LOCKED])}


class Confirmation:
    """The pytest plugin of `--verity-confirm`. It replays, and judges nothing."""

    def __init__(self, resources: Resources) -> None:
        config = resources.config
        self._resources = resources
        self._handover = config.option.verity_handover and Path(config.option.verity_handover)
        self._wanted: set[Path] = set()
        self._items: dict[str, tuple[str, Path]] = {}  # each one's name and cassette, by node id
        self._replayed: set[Path] = set()
        self._failures: dict[str, str] = {}
        self._scheduler: Scheduler | None = None
        if self._handover:
            self._wanted = set(map(Path, json.loads((self._handover / _WANTED).read_text())))
            config.option.usepdb = config.option.trace = False
        collection = Collection(config, resources.files, self._replay)
        config.pluginmanager.register(collection, "verity-collection")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        known = {item: self._name_and_cassette(item) for item in items}
        yield
        self._items = {item.nodeid: each for item, each in known.items()}
        if self._handover:  # whatever other plugins deselect, since they have lost their state
            wanted = [item for item in known if known[item][1] in self._wanted]
        else:
            wanted = [item for item in items if known[item][1].exists()]
        items[:] = reversed(wanted)  # so that what depends on the order shows itself
        if self._resources.settings.concurrency > 1:
            self._scheduler = Scheduler(self._resources)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name, cassette = self._items[report.nodeid]
        if report.failed:
            self._failures.setdefault(name, report.longreprtext)
        if report.when == "call" and report.passed:
            self._replayed.add(cassette)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        codes = pytest.ExitCode
        if exitstatus not in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED):
            return
        # What belongs to no case, such as an index, is confirmed once every case has replayed.
        played = {path for path, _ in self._resources.ledger.fresh}
        of_items = {cassette for _, cassette in self._items.values()}
        shared = set() if self._failures else (self._wanted | played) - of_items
        for path in self._replayed | shared:
            self._confirm(path)
        if self._handover:
            (self._handover / _FAILURES).write_text(json.dumps(self._failures))

    def _name_and_cassette(self, item: pytest.Item) -> tuple[str, Path]:
        if isinstance(item, CaseItem):
            return item.case.id, self._resources.recorder.path(item.case.id)
        return item.nodeid, self._resources.recorder.test_path(item.nodeid)

    def _replay(self, item: CaseItem) -> None:
        try:
            if self._scheduler:
                self._scheduler.run(item)
            else:
                self._resources.recorder.run_case(item.case)
        except VerityError as error:
            why = self._resources.hooks.redact(str(error))
            if self._handover and isinstance(error, TargetError):
                why += f"\n{_IF_LOCKED}"
            raise CaseFailed("it doesn't replay", why) from None

    def _confirm(self, path: Path) -> None:
        """Store a cassette's fresh ids, and that it has been replayed."""
        cassette = cassette_format.load(path)
        exchanges = cassette.exchanges if cassette else []
        waiting = [each for each in exchanges if "unconfirmed" in each.notes]
        for exchange in waiting:
            del exchange.notes["unconfirmed"]
            if ids := exchange.origin and self._resources.ledger.fresh.get(exchange.origin):
                exchange.notes["fresh"] = sorted({*exchange.notes.get("fresh", ()), *ids})
        if cassette and waiting:
            cassette_format.save(path, cassette)
