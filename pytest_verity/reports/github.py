"""Workflow commands that pin each failing case to its YAML line on GitHub."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pytest_verity.display import printable
from pytest_verity.gate.report import Report, ReportedCase
from pytest_verity.gate.tools import calls_text
from pytest_verity.reports import changes, contents

_MOST_SHOWN = 10  # GitHub shows this many annotations of each level for one step
_MOST_ITEMS = 3  # a case's claims, and a claim's spans or lines of working
_LONGEST_TEXT = 300


def commands(report: Report, root: Path, workspace: Path) -> Iterator[str]:
    """One command for each case that failed or had an error. Paths start at `workspace`."""
    tolerated = set(report["gate"]["tolerated"])
    levels: Counter[str] = Counter()
    for case in report["cases"]:
        if case["outcome"] not in ("failed", "error"):
            continue
        path = root / case["path"]
        place = path.relative_to(workspace) if path.is_relative_to(workspace) else path
        level = "warning" if case["id"] in tolerated else "error"
        levels[level] += 1
        file, title = _property(place.as_posix()), _property(f"verity: {case['id']}")
        message = _data("\n".join(_message(case)))
        yield f"::{level} file={file},line={case['line']},title={title}::{message}"
    if any(count > _MOST_SHOWN for count in levels.values()):
        shown = sum(min(count, _MOST_SHOWN) for count in levels.values())
        yield (
            f"::notice title=verity::GitHub shows only {shown} of these {levels.total():,} "
            "annotations. See the job summary and the log for the rest."
        )


def _message(case: ReportedCase) -> Iterator[str]:
    """What the case missed, and the claims that were not verified, with their evidence."""
    yield from contents.problems(case)
    for claim in contents.unverified(case, limit=_LONGEST_TEXT, most=_MOST_ITEMS)[:_MOST_ITEMS]:
        yield ""
        yield from claim.as_text()
    if case["retrieved"] is not None and not case["error"]:
        yield ""
        yield f"Retrieved: {changes.documents(case['retrieved'])}"
    if case["tools"] is not None:
        yield f"Called: {calls_text(case['tools'])}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
