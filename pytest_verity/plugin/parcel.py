"""What travels on pytest's reports, from the process that ran a test to the one that judges."""

from __future__ import annotations

import json
from typing import Any, Literal, TypedDict

import pytest


class Parcel(TypedDict, total=False):
    """Plain data only, since other plugins serialise reports too."""

    roster: dict[str, Any]  # on each process's first report
    outcome: dict[str, Any]
    if_crashed: dict[str, Any]  # the outcome to use if the worker dies during the case
    detail: dict[str, Any]
    fatal: Literal["provider", "setting"]  # what stopped the run


def attach(report: pytest.TestReport, parcel: Parcel, *, travels: bool) -> None:
    """Put a parcel on a report. As ASCII JSON it survives any text that a model may send."""
    report.__dict__["verity"] = json.dumps(parcel) if travels else parcel


def detach(report: pytest.TestReport) -> Parcel | None:
    """Remove a report's parcel, since pytest keeps every report to the end of the run."""
    found = report.__dict__.pop("verity", None)
    parcel: Parcel | None = json.loads(found) if isinstance(found, str) else found
    return parcel
