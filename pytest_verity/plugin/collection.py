"""Find the case files, and account for every case under the given paths."""

from __future__ import annotations

import gc
import os
from collections.abc import Generator, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from pytest_verity.cases import SUFFIXES, Problem, duplicate_ids, load_file
from pytest_verity.cases.case import Case
from pytest_verity.display import one_line, printable
from pytest_verity.errors import VerityError
from pytest_verity.gate.judge import Roster, Rules
from pytest_verity.gate.thresholds import check_names
from pytest_verity.plugin.item import CaseItem
from pytest_verity.plugin.options import from_root, is_worker
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.runner import Runner

_MANY = 500  # cases, from which the garbage collector is a share of the run worth saving


class CaseFile(pytest.File):
    """A YAML file of cases."""

    def __init__(self, *, collection: Collection, **node: Any) -> None:
        super().__init__(**node)
        self._collection = collection

    def collect(self) -> Iterator[CaseItem]:
        collection = self._collection
        cases, problems = collection.load(self.path, explicit=self.session.isinitpath(self.path))
        if problems:
            raise self.CollectError(printable("\n".join(map(str, problems))))
        shown = from_root(self.path, self.config.rootpath)
        for case in cases:
            name = printable(one_line(case.id)).replace(
                "::", ":_"
            )  # pytest splits a node id at "::"
            yield CaseItem.from_parent(
                self, name=name, case=case, shown_path=shown, check=collection.runner.check
            )


class Collection:
    """Collects cases, and gives the runner its roster."""

    def __init__(self, resources: Resources, rules: Rules, runner: Runner) -> None:
        self.runner = runner
        self._resources = resources
        self._rules = rules
        self._config = resources.config
        self._offered: set[Path] = set()
        self._loaded: dict[Path, tuple[list[Case], list[Problem]]] = {}
        self._ignored: list[Path] = []
        self._by_id: dict[str, Case] = {}

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if collection_path == self._resources.options.cassettes else None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> CaseFile | None:
        if file_path.suffix.lower() not in SUFFIXES:
            return None
        self._offered.add(file_path)
        return CaseFile.from_parent(parent, path=file_path, collection=self)

    def load(self, path: Path, *, explicit: bool) -> tuple[list[Case], list[Problem]]:
        """A file's cases and problems, among them the ids that an earlier file took."""
        if path not in self._loaded:
            file = load_file(path, self._config.rootpath, explicit=explicit)
            problems = list(file.problems)
            for case in file.cases:
                if (first := self._by_id.setdefault(case.id, case)) is not case:
                    problems += duplicate_ids([first, case])
            self._loaded[path] = file.cases, problems
            if file.ignored:
                self._ignored.append(path)
        return self._loaded[path]

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> Generator[None]:
        yield
        try:
            rates = self.runner.prepare(needs_recorder=bool(self._by_id))
            check_names(self._rules.thresholds, rates)
        except VerityError as error:
            raise pytest.UsageError(str(error)) from None
        self.runner.roster = self._roster(rates)
        carry_on = self._config.option.continue_on_collection_errors
        if is_worker(self._config) and session.testsfailed and not carry_on:
            items.clear()  # one process runs nothing after a bad file, but xdist would
        if len(items) >= _MANY and all(isinstance(item, CaseItem) for item in items):
            gc.freeze()  # all this lives to the end, and each full collection would walk it again

    def _roster(self, rates: dict[str, bool]) -> Roster:
        root = self._config.rootpath
        given = self._given_paths()

        def lies_within(path: Path) -> bool:
            return path in given or not given.isdisjoint(path.parents)

        # `--lf` takes a file and never reads it, and `--ignore` keeps it from being offered.
        passed_over = {path for path in self._offered - self._loaded.keys() if lies_within(path)}
        vanished, gone = [], []
        absent: dict[str, list[str]] = {}
        for name, entry in self._rules.baseline.cases.items() if self._rules.baseline else ():
            if name not in self._by_id:
                absent.setdefault(entry.path, []).append(name)
        for shown, names in absent.items():
            path = Path(os.path.normpath(root / shown))
            broken = path in self._loaded and self._loaded[path][1]
            if path in passed_over or broken:
                continue
            if not lies_within(path):
                gone += [] if path.exists() else [shown]
            elif path.exists() and path not in self._loaded and self._ignored_by_flag(path):
                passed_over.add(path)
            else:
                vanished += names
        return Roster(
            cases=sorted(self._by_id),
            passed_over=sorted(from_root(path, root) for path in passed_over),
            vanished=sorted(vanished),
            ignored=sorted(from_root(path, root) for path in self._ignored),
            gone=sorted(gone),
            rates=rates,
        )

    def _given_paths(self) -> set[Path]:
        """The files and folders that the run is about. A node id is about one case only."""
        here = self._config.invocation_params.dir
        whole = [argument for argument in self._config.args if "::" not in argument]
        return {Path(os.path.normpath(here / argument)) for argument in whole}

    def _ignored_by_flag(self, path: Path) -> bool:
        here, option = self._config.invocation_params.dir, self._config.option
        paths = {Path(os.path.normpath(here / each)) for each in option.ignore or ()}
        globs = [os.path.normpath(here / each) for each in option.ignore_glob or ()]
        return any(
            place in paths or any(fnmatch(str(place), glob) for glob in globs)
            for place in (path, *path.parents)
        )
