"""The cassettes that no case of the project uses any more."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pytest_verity.cases import SUFFIXES, load_file
from pytest_verity.errors import VerityError
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Judgement, Roster
from pytest_verity.plugin.options import from_root
from pytest_verity.plugin.resources import Resources

_NEVER_OURS = frozenset({"node_modules", "__pycache__"})


@dataclass(frozen=True, slots=True)
class Unused:
    """Cassettes to list under a title, and why any were left alone."""

    title: str = ""
    paths: list[str] = field(default_factory=list)
    note: str = ""


def settle_unused(
    resources: Resources, judgement: Judgement, roster: Roster, stored: Baseline | None
) -> Unused:
    """After a complete run, find the unused cassettes, and delete them if that was asked for."""
    pruning, root = resources.options.pruning, resources.config.rootpath
    if resources.options.source == "live":
        return Unused()
    if not judgement.complete or any(case.error is not None for case, _ in judgement.cases):
        return Unused(note="Nothing was pruned: that takes a complete run with no error." * pruning)
    try:
        found = _unused(resources, judgement, roster, stored)
    except VerityError as error:
        return Unused(note=f"Nothing was pruned: {error}" * pruning)
    if not pruning:
        title = "Unused cassettes (--verity-prune deletes them):"
        return Unused(title, [from_root(path, root) for path in found])
    deleted, note = [], "" if found else "No cassette is unused."
    for path in found:
        try:
            path.unlink()
            deleted.append(from_root(path, root))
        except OSError as error:
            note = f"{from_root(path, root)} can't be deleted: {error.strerror}."
    return Unused("Deleted unused cassettes:", deleted, note)


def _unused(
    resources: Resources, judgement: Judgement, roster: Roster, stored: Baseline | None
) -> list[Path]:
    """A run may cover one folder of a project, and the cassettes serve all of its cases."""
    names = set(roster.cases)
    if stored:  # it vouches for other folders' cases, which mostly saves reading them
        vanished = set(roster.vanished)
        names.update(name for name in stored.cases if name not in vanished)
    if not resources.recorder.unused(names):
        return []
    root = resources.config.rootpath
    read = {case.path for case, _ in judgement.cases}
    for path in _yaml_files(root, resources.options.cassettes):
        if from_root(path, root) in read:
            continue
        file = load_file(path, root, explicit=False)
        if file.problems and _may_hold_cases(path):
            raise VerityError(f"{file.problems[0]}, so its cassettes can't be told from the rest.")
        names.update(case.id for case in file.cases)
    return sorted(resources.recorder.unused(names))


def _yaml_files(root: Path, cassettes: Path) -> Iterator[Path]:
    seen = {cassettes.resolve()}
    for folder, folders, files in os.walk(root, followlinks=True):
        here = Path(folder)
        if here.resolve() in seen or (here != root and "pyvenv.cfg" in files):
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = [name for name in folders if name[0] != "." and name not in _NEVER_OURS]
        yield from (here / name for name in files if name.lower().endswith(SUFFIXES))


def _may_hold_cases(path: Path) -> bool:
    """Whether a file that doesn't load might be ours, and not some other tool's template."""
    try:
        content = path.read_bytes().replace(b"\0", b"")  # UTF-16 too
    except OSError:
        return True
    return b"question" in content and b"expected" in content
