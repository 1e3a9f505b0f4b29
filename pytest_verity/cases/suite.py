"""The cases under several paths, as one suite."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pytest_verity.cases.case import Case
from pytest_verity.cases.files import duplicate_id, load_file
from pytest_verity.cases.problems import CaseError, Problem

SUFFIXES = (".yaml", ".yml")

# As pytest's default for `norecursedirs`, beside hidden folders and virtual environments.
_SKIPPED = frozenset({"build", "dist", "node_modules", "venv", "__pycache__"})


def duplicate_ids(cases: Iterable[Case]) -> list[Problem]:
    """A problem for each case whose id an earlier one has."""
    seen: dict[str, Case] = {}
    problems = []
    for case in cases:
        first = seen.setdefault(case.id, case)
        if (first.path, first.line) != (case.path, case.line):
            message = duplicate_id(case.id, first.path, first.line)
            problems.append(Problem(case.path, case.line, message))
    return problems


def load_paths(paths: Iterable[Path | str], root: Path, *, skip: Iterable[Path] = ()) -> list[Case]:
    """Every case in these files and folders, but those in `skip`. Raises `CaseError`."""
    skipped = {folder.resolve() for folder in skip}
    files: dict[Path, bool] = {}
    for given in paths:
        path = Path(os.path.normpath(Path(given).absolute()))
        if path.is_dir():
            for file in _yaml_files(path, skipped):
                files.setdefault(file, False)
        else:
            files[path] = True
    loaded = [load_file(path, root, explicit=explicit) for path, explicit in files.items()]
    cases = [case for file in loaded for case in file.cases]
    if problems := [problem for file in loaded for problem in file.problems] + duplicate_ids(cases):
        raise CaseError(problems)
    return cases


def _yaml_files(folder: Path, skipped: set[Path]) -> Iterator[Path]:
    skipped.add(folder.resolve())  # a link may lead back here
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            if path.suffix.lower() in SUFFIXES:
                yield path
        elif not (
            path.name.startswith(".")
            or path.name in _SKIPPED
            or (path / "pyvenv.cfg").exists()
            or path.resolve() in skipped
        ):
            yield from _yaml_files(path, skipped)
