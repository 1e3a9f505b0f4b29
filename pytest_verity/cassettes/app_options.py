"""What a project's configuration says of its own app."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class AppOptions:
    """The ini options of these names, and the project's folder."""

    root: Path | None = None
    target: str | None = None
    masks: Sequence[str] = ()
    live_hosts: Sequence[str] = ()
    recorded_hosts: Sequence[str] = ()
