"""Which cases a project has, and where each case of the baseline is now.

A green run can be trusted only if nothing slipped past it. So every run keeps this invariant:

- Every case in the project is judged, or the summary says what was left out.
- Every baseline entry is accounted for. Its case was collected, or is in a file that the summary
  names, or has vanished, which fails the gate.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from pytest_verity.cases import SUFFIXES, CaseFile, load_file, looks_like_cases, walk
from pytest_verity.gate.baseline import Baseline

DEFAULT_BASELINE = "verity-baseline.json"
DEFAULT_CASSETTES = "cassettes"

_CONFIG_FILES = (
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)
_VERITY_OPTION = re.compile(rb"^[ \t]*verity_\w+[ \t]*[=:]", re.MULTILINE)
# At the top of a project, these hold what a package build copied there.
_BUILD_OUTPUT = ("build", "dist")
# A run of one folder must stay quick in a huge repository, so it looks at no more of the rest.
_MOST_FILES_OUTSIDE = 2_000


@dataclass(frozen=True)
class Roster:
    """What collection found. Paths start at the root directory."""

    cases: list[str] = field(default_factory=list)  # ids, whether or not they were selected
    passed_over: list[str] = field(default_factory=list)  # case files left unread, as by --lf
    vanished: list[str] = field(default_factory=list)  # ids that only the baseline still has
    ignored: list[str] = field(default_factory=list)  # YAML files that hold no case
    strays: list[str] = field(default_factory=list)  # files that look like cases, but can't run
    elsewhere: list[str] = field(default_factory=list)  # the baseline's files outside the paths
    ungated: list[str] = field(default_factory=list)  # case files in neither paths nor baseline
    targets: list[str] = field(default_factory=list)  # the apps that cases name for themselves
    rates: dict[str, bool] = field(default_factory=dict)  # by name: is lower better?

    def is_covered_by(self, ran: Collection[str]) -> bool:
        """Whether the cases with these ids make a complete run."""
        return bool(ran) and not self.passed_over and all(name in ran for name in self.cases)


@dataclass
class Absences:
    """What became of the baseline's cases that a run didn't collect."""

    vanished: list[str] = field(default_factory=list)  # ids that are gone, or left the run's paths
    passed_over: set[Path] = field(default_factory=set)  # files in its paths that it left unread
    elsewhere: set[Path] = field(default_factory=set)  # files outside its paths
    files: set[Path] = field(default_factory=set)  # every file that holds such a case


class ProjectFiles:
    """The files of one project: where its root, its baseline and its cassettes are."""

    def __init__(self, root: Path, baseline: Path, cassettes: Path, ini: Path | None) -> None:
        self.root = root
        self.baseline = baseline
        self.cassettes = cassettes
        self.build_output = [root / name for name in _BUILD_OUTPUT]
        self._ini = ini
        self._other_projects: dict[Path, Path | None] = {}

    def shown(self, path: Path) -> str:
        """The path as reports and the baseline give it, the same in every checkout."""
        return from_root(path, self.root)

    def absolute(self, shown: str) -> Path:
        """The full path for one that `shown` gave."""
        return Path(os.path.normpath(self.root / shown))

    def files_under(self, folder: Path, skip: Iterable[Path] = ()) -> Iterator[Path]:
        """Every file under a folder that might hold cases: no cassette, and nothing installed."""
        return (path for path in walk(folder, [self.cassettes, *skip]) if path != self.baseline)

    def case_files(
        self, paths: Iterable[Path] = (), *, but: Collection[Path] = ()
    ) -> Iterator[CaseFile]:
        """Read this project's case files under `paths`, or else all, but for those in `but`."""
        for given in paths or [self.root]:
            found = self.files_under(given, self.build_output) if given.is_dir() else [given]
            yaml_files = (path for path in found if is_yaml(path) and path not in but)
            yield from self._read(path for path in yaml_files if not self.other_project(path))

    def case_files_outside(self, paths: Collection[Path], known: Collection[Path]) -> list[Path]:
        """This project's files that look like cases, but for the `known` and those in `paths`."""
        if any(self.root.is_relative_to(path) for path in paths):
            return []
        files = self.files_under(self.root, [*paths, *self.build_output])
        found = [
            path
            for path in islice(files, _MOST_FILES_OUTSIDE)
            if is_yaml(path) and path not in known and path not in paths
            if not self.other_project(path) and looks_like_cases(path)
        ]
        # A link may be another name for a known file.
        real = {path.resolve() for path in known} if found else ()
        return [path for path in found if path.resolve() not in real]

    def all_case_files(self) -> Iterator[CaseFile]:
        """Read every file under the root that some run could take cases from.

        Unlike `case_files`, that includes JSON, build output and other projects in subfolders.
        """
        return self._read(
            path
            for path in self.files_under(self.root)
            if is_yaml(path) or (path.suffix.lower() == ".json" and looks_like_cases(path))
        )

    def _read(self, paths: Iterable[Path]) -> Iterator[CaseFile]:
        for path in paths:
            file = load_file(path, self.root, explicit=False)
            # A file that doesn't load may be some other tool's template.
            if file.cases or (file.problems and looks_like_cases(path)):
                yield file

    def account_for(
        self,
        baseline: Baseline | None,
        collected: Collection[str],
        paths: Collection[Path],
        read: Mapping[Path, CaseFile] = {},
        is_passed_over: Callable[[Path], bool] = lambda path: False,
    ) -> Absences:
        """Find each case of the baseline that a run of `paths` didn't collect.

        `read` has the files that the run loaded, and `is_passed_over` says whether it chose to
        leave a file unread. A file with problems fails the run by itself, so its cases are skipped.
        """
        faulty = {self.shown(path) for path, file in read.items() if file.problems}
        last_seen = {
            name: entry.path
            for name, entry in sorted(baseline.cases.items() if baseline else ())
            if name not in collected and entry.path not in faulty
        }
        homes = self._locate(last_seen, read)
        in_run = cache(lambda path: is_within(path, paths))  # many cases share a file
        found = Absences(files=set(homes.values()))
        for name, was in last_seen.items():
            home = homes.get(name)
            if home is None:
                found.vanished.append(name)
            elif in_run(home) and is_passed_over(home):
                found.passed_over.add(home)
            elif in_run(home) or in_run(self.absolute(was)):
                found.vanished.append(name)  # it still exists, but this command doesn't run it
            else:
                found.elsewhere.add(home)
        return found

    def _locate(self, last_seen: Mapping[str, str], read: Collection[Path]) -> dict[str, Path]:
        """The file that holds each of these cases now, given the one where it was last seen.

        A case that is nowhere in the project is left out. The files in `read` hold none of them.
        """
        homes: dict[str, Path] = {}

        def search(file: CaseFile) -> None:
            for case in file.cases:
                if case.id in last_seen:
                    homes.setdefault(case.id, file.path)

        likely = {self.absolute(shown) for shown in set(last_seen.values())} - {*read}
        for path in sorted(path for path in likely if path.is_file()):
            file = load_file(path, self.root, explicit=False)
            search(file)
            if file.problems:  # its own run reports that, and its cases may well be in it still
                shown = self.shown(path)
                homes.update((name, path) for name, was in last_seen.items() if was == shown)
        if len(homes) < len(last_seen):
            for file in self.case_files(but={*read, *likely}):
                search(file)
        return homes

    def other_project(self, path: Path) -> Path | None:
        """The file or folder that marks `path` as another project's: svc/verity-baseline.json, say.

        That project's settings, baseline and cassettes would not be used by this run.
        """
        for folder in path.parents:
            if folder == self.root:
                break
            if folder not in self._other_projects:
                self._other_projects[folder] = self._sign_of_project(folder)
            if sign := self._other_projects[folder]:
                return sign
            if self.root.is_relative_to(folder):  # the file lies outside the root, as with -c
                break
        return None

    def enclosing_project(self, path: Path) -> Path | None:
        """The baseline above the root that has this file's cases, if the run has none of its own.

        pytest takes a subfolder for the root as soon as that has a pytest.ini, say for unit tests.
        """
        for baseline, content in self._baselines_above.items():
            if os.fsencode(f'"path": "{from_root(path, baseline.parent)}"') in content:
                return baseline
        return None

    @cached_property
    def _baselines_above(self) -> dict[Path, bytes]:
        if self.baseline.exists():
            return {}
        paths = (folder / DEFAULT_BASELINE for folder in self.root.parents)
        return {path: content for path in paths if (content := _content(path))}

    def _sign_of_project(self, folder: Path) -> Path | None:
        if folder in (self.baseline.parent, self.cassettes.parent):
            return None  # this run was pointed at it
        for path in (folder / name for name in _CONFIG_FILES):
            if path != self._ini and _VERITY_OPTION.search(_content(path)):
                return path
        if (folder / DEFAULT_BASELINE).is_file():
            return folder / DEFAULT_BASELINE
        if recorded_model(folder / DEFAULT_CASSETTES):
            return folder / DEFAULT_CASSETTES
        return None


def is_yaml(path: Path) -> bool:
    """Whether the file has a name under which a folder's cases are run."""
    return path.suffix.lower() in SUFFIXES


def is_within(path: Path, paths: Collection[Path]) -> bool:
    """Whether the path is one of `paths`, or lies in a folder that is."""
    return any(place in paths for place in (path, *path.parents))


def from_root(path: Path, root: Path) -> str:
    """`path` relative to `root`, with forward slashes."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def recorded_model(cassettes: Path) -> str | None:
    """The model that the folder's cassettes are of, or None if it has only another tool's."""
    for folder in sorted(cassettes.glob("*/")):
        if folder.name == "mock":
            continue
        for path in folder.rglob("*.yaml"):
            content = _content(path).decode("utf-8-sig", "replace")
            if content.startswith(("verity:", "version https://git-lfs")):
                named = re.search(r'"model": *"([^"\\]+)"', content)
                return named[1] if named else folder.name
    return None


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
