"""Workflow commands that pin each failing case to its YAML line on GitHub."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from pytest_verity.display import printable
from pytest_verity.reports import tables
from pytest_verity.reports.tables import Report


def commands(report: Report, root: Path, workspace: Path) -> Iterator[str]:
    """One command for each case that failed or had an error. Paths start at `workspace`."""
    tolerated = set(report["gate"]["tolerated"])
    for case in report["cases"]:
        if case["outcome"] not in ("failed", "error"):
            continue
        path = root / case["path"]
        place = path.relative_to(workspace) if path.is_relative_to(workspace) else path
        level = "warning" if case["id"] in tolerated else "error"
        message = case["error"] or "\n".join(case["misses"]) or tables.change(case)
        file, title = _property(place.as_posix()), _property(f"verity: {case['id']}")
        yield f"::{level} file={file},line={case['line']},title={title}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
