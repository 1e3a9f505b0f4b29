"""Turn case files into pytest items, and account for every case that is not among them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from pytest_verity import cases
from pytest_verity.cases.case import Case
from pytest_verity.display import one_line, printable
from pytest_verity.errors import SettingsError
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.roster import ProjectFiles, Roster, from_root, is_within, is_yaml

# pytest passes over these by default, though "build" is as good a topic for cases as any.
_SKIPPED_BY_PYTEST = ("build", "dist", "venv", "CVS", "_darcs", "{arch}")


class CaseFailed(Exception):
    """A case failed, or had an error. Its text is the whole explanation."""

    def __init__(self, headline: str, explanation: str) -> None:
        super().__init__(explanation)
        self.headline = headline


class CaseItem(pytest.Item):
    """One case, placed at its YAML file and line."""

    def __init__(
        self, *, case: Case, shown_path: str, check: Callable[[CaseItem], None], **node: Any
    ) -> None:
        super().__init__(**node)
        self.case = case
        self.shown_path = shown_path
        self._check = check
        self.extra_keyword_matches.update(case.tags)
        if case.category:
            self.extra_keyword_matches.add(case.category)

    def runtest(self) -> None:
        self._check(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.line - 1, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, CaseFailed):
            return super().repr_failure(excinfo, style)
        failure = excinfo.getrepr(style="value", chain=False)
        if crash := failure.reprcrash:  # what the short summary, `--tb=line` and JUnit show
            crash.path, crash.lineno = self.shown_path, self.case.line
            crash.message = excinfo.value.headline
        return failure


class CaseCollector(pytest.File):
    """A file of cases."""

    def __init__(self, *, collection: Collection, **node: Any) -> None:
        super().__init__(**node)
        self._collection = collection

    def collect(self) -> Iterator[CaseItem]:
        file = self._collection.load(self.path, explicit=self.session.isinitpath(self.path))
        if file.problems:
            raise self.CollectError(printable("\n".join(map(str, file.problems))))
        shown = from_root(self.path, self.config.rootpath)
        for case in file.cases:
            # pytest splits a node id at "::".
            name = printable(one_line(case.id)).replace("::", ":_")
            yield CaseItem.from_parent(
                self, name=name, case=case, shown_path=shown, check=self._collection.check
            )


class Collection:
    """The pytest plugin that collects cases. Each item is run by `check`."""

    def __init__(
        self, config: pytest.Config, project: ProjectFiles, check: Callable[[CaseItem], None]
    ) -> None:
        self.check = check
        self.cases: dict[str, Case] = {}  # by id, whether or not they were selected
        self._config = config
        self._project = project
        self._offered: set[Path] = set()
        self._loaded: dict[Path, cases.CaseFile] = {}
        self._entered: set[Path] = set()  # folders that pytest enters only for our sake

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        path = collection_path
        if path == self._project.cassettes:
            return True
        for_our_sake = path.parent in self._entered
        pytest_would_skip = for_our_sake or path.name in _SKIPPED_BY_PYTEST
        if not pytest_would_skip or self._ignored_by_flag(path):
            return None
        if path.is_dir() and self._holds_cases(path):
            self._entered.add(path)
            return False
        # Python tests in such a folder stay as uncollected as they would be without us.
        return True if for_our_sake and not is_yaml(path) else None

    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> CaseCollector | None:
        named_json = file_path.suffix.lower() == ".json" and parent.session.isinitpath(file_path)
        if not (is_yaml(file_path) or named_json):
            return None
        self._offered.add(file_path)
        return CaseCollector.from_parent(parent, path=file_path, collection=self)

    def load(self, path: Path, *, explicit: bool) -> cases.CaseFile:
        """A file's cases and problems. An id that an earlier file has is one such problem."""
        if path not in self._loaded:
            file = self._loaded[path] = cases.load_file(path, self._project.root, explicit=explicit)
            for case in file.cases:
                if (first := self.cases.setdefault(case.id, case)) is not case:
                    file.faults += cases.duplicate_ids([first, case])
        return self._loaded[path]

    def refuse_other_projects(self) -> None:
        """Raise `SettingsError` for cases that would run without their own project's settings."""
        project, here = self._project, self._config.invocation_params.dir
        for path in (path for path, file in self._loaded.items() if file.cases):
            sign = project.other_project(path) or project.enclosing_project(path)
            if sign is None:
                continue
            folder = sign.parent
            if project.root.is_relative_to(folder):
                advice = "Pass that project's own configuration file with -c"
            else:
                advice = f"Run pytest from there, or pass --ignore={from_root(folder, here)}"
            raise SettingsError(
                f"{from_root(path, here)} belongs to the project in {folder}, which has its own "
                f"{sign.name}. This run's root directory is {project.root}, so it would miss "
                f"that project's settings, baseline and cassettes.\n{advice}. To use its files "
                "with this configuration, point verity_baseline and verity_cassettes at them."
            )

    def roster(self, baseline: Baseline | None, rates: dict[str, bool]) -> Roster:
        """The roster: the cases that were collected, and the cases and files that were not."""
        project, given = self._project, self._given_paths()
        # `--lf` takes a file and never reads it, and `--ignore` keeps it from being offered.
        unread = {path for path in self._offered - self._loaded.keys() if is_within(path, given)}
        absent = project.account_for(
            baseline if given else None,  # a node id is about one case only
            self.cases,
            given,
            self._loaded,
            lambda path: path in unread or self._ignored_by_flag(path),
        )
        outside = given and project.case_files_outside(given, self._offered | absent.files)
        return Roster(
            cases=sorted(self.cases),
            passed_over=sorted(map(project.shown, unread | absent.passed_over)),
            vanished=absent.vanished,
            ignored=sorted(project.shown(p) for p, file in self._loaded.items() if file.ignored),
            strays=sorted({project.shown(path) for path in self._strays(given)}),
            elsewhere=sorted(map(project.shown, absent.elsewhere)),
            ungated=sorted(project.shown(p) for p in outside if not self._ignored_by_flag(p)),
            targets=sorted({case.target for case in self.cases.values() if case.target}),
            rates=rates,
        )

    def _strays(self, given: set[Path]) -> Iterator[Path]:
        """The files under the given paths that look like cases, and that pytest didn't offer."""
        offered: set[Path] = set()
        for folder in filter(Path.is_dir, given):
            for path in self._project.files_under(folder, _flagged_paths(self._config, "ignore")):
                if path in self._offered:
                    continue
                is_broken_link = is_yaml(path) and not path.exists()
                if is_broken_link or cases.looks_like_cases(path):
                    # A link may be another name for a file that did run.
                    offered = offered or {each.resolve() for each in self._offered}
                    if path.resolve() not in offered and not self._ignored_by_flag(path):
                        yield path

    def _holds_cases(self, folder: Path) -> bool:
        if cases.is_skipped_folder(folder) or folder in self._project.build_output:
            return False
        files = self._project.files_under(folder)
        return any(is_yaml(path) and cases.looks_like_cases(path) for path in files)

    def _given_paths(self) -> set[Path]:
        """The files and folders that the run is about."""
        here = self._config.invocation_params.dir
        whole = [argument for argument in self._config.args if "::" not in argument]
        return {Path(os.path.normpath(here / argument)) for argument in whole}

    def _ignored_by_flag(self, path: Path) -> bool:
        return is_ignored_by_flag(self._config, path)


def is_ignored_by_flag(config: pytest.Config, path: Path) -> bool:
    """Whether `--ignore` or `--ignore-glob` leaves out the path, or a folder above it."""
    paths, globs = _flagged_paths(config, "ignore"), _flagged_paths(config, "ignore_glob")
    return any(
        place in paths or any(fnmatch(str(place), str(glob)) for glob in globs)
        for place in (path, *path.parents)
    )


def _flagged_paths(config: pytest.Config, option: str) -> list[Path]:
    here = config.invocation_params.dir
    return [Path(os.path.normpath(here / each)) for each in config.getoption(option) or ()]
