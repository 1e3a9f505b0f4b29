"""The cassettes that no case of the project uses any more."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.errors import VerityError
from pytest_verity.gate.roster import ProjectFiles


@dataclass(frozen=True, slots=True)
class Unused:
    """Cassettes for the summary to list under a title, and why any were left alone."""

    title: str = ""
    paths: list[str] = field(default_factory=list)
    note: str = ""


def may_prune(project: ProjectFiles) -> bool:
    """Whether the cassettes lie inside the project. Others may be another project's too."""
    return project.cassettes.resolve().is_relative_to(project.root.resolve())


def find_unused(
    project: ProjectFiles, recorder: Recorder, ids: Iterable[str], targets: Iterable[str]
) -> list[Path]:
    """The model's cassettes that serve neither these cases and apps nor any in the project.

    A run may cover one folder, while the cassettes serve them all. So before one is called
    unused, every case file is read. Raises `VerityError` if one of those can't be.
    """
    names, apps = set(ids), set(targets)
    if not recorder.unused(names, targets=apps):
        return []
    for file in project.all_case_files():
        cases = [*file.cases, *file.unconfirmed]
        if file.faults:
            raise VerityError(f"{file.faults[0]}, so its cassettes can't be told from the rest.")
        names.update(case.id for case in cases)
        apps.update(case.target for case in cases if case.target)
    return sorted(recorder.unused(names, targets=apps))


def prune(project: ProjectFiles, unused: list[Path]) -> Unused:
    """Delete the cassettes, and return those that were deleted, for the summary."""
    deleted, note = [], "" if unused else "No cassette is unused."
    for path in unused:
        try:
            path.unlink()
            deleted.append(project.shown(path))
        except OSError as error:
            note = f"{project.shown(path)} can't be deleted: {error.strerror}."
    return Unused("Deleted unused cassettes:", deleted, note)
