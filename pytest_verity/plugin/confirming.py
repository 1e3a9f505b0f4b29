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
import time
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path

import pytest

from pytest_verity.cassettes import format as cassette_format
from pytest_verity.cassettes.shelf import is_shared
from pytest_verity.errors import SettingsError, TargetError, VerityError
from pytest_verity.files import shown
from pytest_verity.plugin.collection import CaseFailed, CaseItem, Collection
from pytest_verity.plugin.concurrency import Scheduler
from pytest_verity.plugin.resources import Resources

# The two processes leave these for each other, in the folder that `--verity-handover` names.
_WANTED = "wanted.json"  # the cassettes to replay
_FAILURES = "failures.json"  # why any didn't, by a case's id or a test's name

_LAST_LINES = 30  # of a process that ended with no result
PATIENCE_SECONDS = 120.0  # with a process that gets no further, as at a lock that this one holds
_POLL_SECONDS = 0.05
_IF_LOCKED = (
    "If only one process at a time can run your app, as with a locked file, finish this recording "
    "by running pytest --verity-confirm."
)
_IF_HIDDEN = (
    "If it reads a credential that a reply gives, which is REDACTED in replay, add that host to "
    "verity_live_hosts."
)


def confirm_in_fresh_process(
    config: pytest.Config, cassettes: Iterable[str], environment: Mapping[str, str], seconds: float
) -> dict[str, str]:
    """Have these cassettes replayed and confirmed. Says why any didn't replay.

    `seconds` is how long the recording took, which says how slow the app may be.
    """
    patience = PATIENCE_SECONDS + seconds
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
        with (log := folder / "output").open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pytest", *given[:at], *own, *given[at:]],
                cwd=config.invocation_params.dir,
                env={**environment, "COVERAGE_FILE": str(folder / "coverage")},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            has_ended = _wait(process, log, patience)
        if (folder / _FAILURES).exists():
            return dict(json.loads((folder / _FAILURES).read_text()))
        lines = log.read_text(errors="replace").splitlines()[-_LAST_LINES:]
    if not has_ended:
        lines.append(f"It got no further for {patience:.0f} s.")
    return {"the app's start": "\n".join([*lines, _IF_LOCKED])}


def _wait(process: subprocess.Popen[bytes], log: Path, patience: float) -> bool:
    """Wait for as long as the process goes on writing to its log, and say if it has ended."""
    size, polls = 0, 0  # counted, since the tests may have frozen the clock
    try:
        while process.poll() is None and polls * _POLL_SECONDS < patience:
            time.sleep(_POLL_SECONDS)
            size, before = log.stat().st_size, size
            polls = polls + 1 if size == before else 0
        return process.poll() is not None
    finally:
        process.kill()
        process.wait()


class Confirmation:
    """The pytest plugin of `--verity-confirm`. It replays, and judges nothing."""

    def __init__(self, resources: Resources) -> None:
        config = resources.config
        self._resources = resources
        self._handover = config.option.verity_handover and Path(config.option.verity_handover)
        self._wanted: set[Path] = set()
        self._items: dict[str, tuple[str, set[Path]]] = {}  # their names and cassettes, by node id
        self._replayed: set[Path] = set()
        self._failures: dict[str, str] = {}
        self._is_half_done = False
        self._scheduler: Scheduler | None = None
        if self._handover:
            self._wanted = set(map(Path, json.loads((self._handover / _WANTED).read_text())))
            config.option.usepdb = config.option.trace = False
        elif resources.options.needs_cases:  # it would pass for a gate
            raise SettingsError("--verity-confirm judges nothing, so give it no other verity flag")
        elif getattr(config.option, "numprocesses", None):
            raise SettingsError("--verity-confirm needs one process: add -n0")
        collection = Collection(config, resources.files, self._replay)
        config.pluginmanager.register(collection, "verity-collection")

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        known = {item: self._name_and_cassettes(item) for item in items}
        yield
        self._items = {item.nodeid: each for item, each in known.items()}
        if self._handover:  # whatever other plugins deselect, since they have lost their state
            wanted = [item for item in known if known[item][1] & self._wanted]
        else:
            wanted = [item for item in items if any(map(Path.exists, known[item][1]))]
        items[:] = reversed(wanted)  # so that what depends on the order shows itself
        if self._resources.settings.concurrency > 1:
            self._scheduler = Scheduler(self._resources)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name, cassettes = self._items[report.nodeid]
        if report.failed:
            self._failures.setdefault(name, report.longreprtext)
        if report.when == "call" and report.passed:
            self._replayed |= cassettes

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        codes = pytest.ExitCode
        if exitstatus not in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED):
            return
        played = {path for path, _ in self._resources.ledger.fresh}
        shared = set(filter(is_shared, self._wanted | played))
        if not self._failures:
            absent = self._wanted - shared - self._replayed
            self._failures = {shown(path): "Its test didn't run there." for path in sorted(absent)}
        # What belongs to no case, such as an index, is confirmed once every case has replayed.
        for path in self._replayed | (set() if self._failures else shared):
            self._confirm(path)
        if self._handover:
            (self._handover / _FAILURES).write_text(json.dumps(self._failures))
        elif self._is_half_done:
            session.exitstatus = codes.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._is_half_done:
            terminalreporter.write_line(
                "verity: Some ids differ from the recording's. Run pytest --verity-confirm once "
                "more, to show that the app makes them up, and that they weren't edited.",
                yellow=True,
            )

    def _name_and_cassettes(self, item: pytest.Item) -> tuple[str, set[Path]]:
        if isinstance(item, CaseItem):
            return item.case.id, set(self._resources.recorder.sample_paths(item.case))
        return item.nodeid, {self._resources.recorder.test_path(item.nodeid)}

    def _replay(self, item: CaseItem) -> None:
        try:
            if self._scheduler:
                self._scheduler.run(item)
            else:
                self._resources.recorder.run_samples(item.case)
        except VerityError as error:
            why = self._resources.hooks.redact(str(error))
            if self._handover and isinstance(error, TargetError):
                why += f"\n{_IF_LOCKED}\n{_IF_HIDDEN}"
            raise CaseFailed("it doesn't replay", why) from None

    def _confirm(self, path: Path) -> None:
        """Store a cassette's fresh ids, and that it has been replayed."""
        cassette = cassette_format.load(path)
        exchanges = cassette.exchanges if cassette else []
        waiting = [each for each in exchanges if "unconfirmed" in each.notes]
        for exchange in waiting:
            ids = self._resources.ledger.fresh.get(exchange.origin or (path, -1), {})
            # Run by hand, this may follow an edit. Only a second run can tell that from a fresh id.
            if ids and not (self._handover or exchange.notes["unconfirmed"]):
                exchange.notes["unconfirmed"] = list(ids.values())
                self._is_half_done = True
                continue
            del exchange.notes["unconfirmed"]
            if ids:
                exchange.notes["fresh"] = exchange.notes.get("fresh", {}) | ids
        if cassette and waiting:
            cassette_format.save(path, cassette)
