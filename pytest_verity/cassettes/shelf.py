"""One model's folder of cassettes: where each is kept, and what they lend one another."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path

from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.ledger import Ledger
from pytest_verity.cassettes.modes import Mode
from pytest_verity.cassettes.tape import UNFINISHED, Lenders, Tape, exchanges_in
from pytest_verity.files import TEMPORARY_FILES, safe_name

# Folders of their own, so that a run of the cases alone never calls these cassettes unused.
TESTS = "tests"  # of Python tests that use the fixture
STARTUP = "startup"  # of what an app requests while the gate imports it
IMPORTS = "imports"  # the same, where conftest.py or a test module imports it
SAMPLES = "samples"  # of each case's second sample and later ones, in a folder for each number
SHARED = "shared"  # of requests that can't be told to be any one case's


def is_shared(path: Path) -> bool:
    """Whether the cassette belongs to no one case or test."""
    return path.parent.name in (STARTUP, IMPORTS, SHARED)


class Shelf:
    """The cassettes of `model` under `directory`. Errors name `command` as the fix."""

    def __init__(
        self, directory: Path, model: str, mode: Mode, command: str, ledger: Ledger
    ) -> None:
        self.mode = mode
        self.ledger = ledger
        self._folder = directory / safe_name(model)
        self._command = command
        self._started = time.time()
        self._open: set[Tape] = set()
        self._traffic: dict[bool, list[Exchange]] = {}  # by whether it is only that of start-ups
        self._lock = threading.Lock()

    def path(self, name: str, folder: str = "") -> Path:
        """Where a case's cassette is kept, or another one in its `folder`."""
        return self._folder.joinpath(folder, f"{safe_name(name)}.yaml")

    def sample_path(self, name: str, number: int) -> Path:
        """Where a case's sample is kept. The first is the case's own cassette."""
        return self.path(name, f"{SAMPLES}/{number}" if number > 1 else "")

    def new_shared_path(self) -> Path:
        """A place for requests that are nobody's, which no other process will choose."""
        return self.path(os.urandom(6).hex(), SHARED)

    def new_tape(self, path: Path) -> Tape:
        """The cassette at `path`, which its user has to save."""
        lenders = Lenders(
            other_models=partial(self._of_other_models, path),
            siblings=partial(self._siblings, path),
            is_shared=is_shared(path),
        )
        return Tape(path, self.mode, self._command, self.ledger, lenders)

    @contextmanager
    def tape(self, path: Path, reprompt: str | None = None) -> Iterator[Tape]:
        """The cassette at `path`, saved on leaving. After an error it keeps what was paid for."""
        self._open.add(tape := self.new_tape(path))
        try:
            yield tape
        except BaseException:
            tape.salvage()
            raise
        finally:
            self._open.discard(tape)
        tape.save(reprompt)
        if tape.runs_an_app and tape.has_reused and path.parent == self._folder:
            with self.ledger.lock:
                self.ledger.reused += 1

    def unused(self, names: Iterable[str], folder: str = "") -> list[Path]:
        """The files in `folder` that are for none of these names, and have lent nothing."""
        used = {safe_name(name).lower() for name in names}
        lent = {path for path, _ in self.ledger.lent}
        return sorted(
            path
            for path in _files(self._folder / folder, "*/*" if folder == SAMPLES else "*")
            if path.stem.lower() not in used and path not in lent
        )

    def close(self) -> None:
        """Keep what interrupted cases have paid for, and clear away a killed run's leftovers."""
        for tape in list(self._open):
            tape.salvage()
        for leftover in self._folder.rglob(TEMPORARY_FILES) if self.mode.writes else ():
            with suppress(OSError):
                if leftover.stat().st_mtime < self._started:
                    leftover.unlink()

    def _of_other_models(self, path: Path) -> list[Exchange]:
        name = path.relative_to(self._folder)
        found = [folder / name for folder in self._other_folders if (folder / name).is_file()]
        found.sort(key=lambda each: each.stat().st_mtime, reverse=True)
        return [each for other in found for each in exchanges_in(other) if each.is_apps]

    @cached_property
    def _other_folders(self) -> list[Path]:
        return sorted(set(self._folder.parent.glob("*/")) - {self._folder})

    def _siblings(self, path: Path, is_prompt: bool) -> list[Exchange]:
        # Each sample needs a reply of its own from the model, or two would be the same.
        if is_prompt and self._is_sample(path):
            return []
        # What two modules both import was recorded with whichever of them started first.
        at_start = path.parent.name in (STARTUP, IMPORTS)
        with self._lock:
            if at_start not in self._traffic:
                folders = [self._folder / STARTUP, self._folder / IMPORTS]
                files = [f for each in folders for f in _files(each, "*")]
                files = files if at_start else _files(self._folder, "**/*")
                # Or what a case borrows would depend on which others had finished by then.
                before = [each for each in files if each not in self.ledger.written]
                self._traffic[at_start] = [e for f in before for e in exchanges_in(f) if e.is_apps]
        own = (path, path.with_suffix(UNFINISHED))
        return [
            each
            for each in self._traffic[at_start]
            if each.origin and each.origin[0] not in own
            if not (is_prompt and self._is_sample(each.origin[0]))
        ]

    def _is_sample(self, path: Path) -> bool:
        return path.parent.parent == self._folder / SAMPLES


def _files(folder: Path, pattern: str) -> list[Path]:
    kinds = (sorted(folder.glob(pattern + end), key=str) for end in (".yaml", UNFINISHED))
    return [path for found in kinds for path in found if path.is_file()]
