"""A forgotten variable must not turn the gate off."""

from __future__ import annotations

import re
from pathlib import Path

from pytest_verity.display import one_line
from pytest_verity.errors import SettingsError
from pytest_verity.gate.baseline import Baseline
from pytest_verity.settings import Settings

MOCK_NOTICE = "Mock mode: no model was called, and the checks alone judged each answer."


def require_mode(settings: Settings, cassettes: Path, baseline: Baseline | None) -> None:
    """Refuse to fall back on mock mode in a project that has a model's recordings."""
    if settings.mode_is_set:
        return
    if baseline is not None and baseline.mode != "mock":
        found, mode, model = "a baseline", baseline.mode, baseline.model
    elif recorded := _recorded_model(cassettes):
        found, mode, model = "cassettes", "api", recorded
    else:
        return
    raise SettingsError(
        f"no mode is set, yet this project has {found} of a model.\n"
        "Add these lines to pytest's ini options (in a TOML file, quote the values):\n\n"
        f"    verity_mode = {one_line(mode)}\n    verity_model = {one_line(model)}\n\n"
        "To run with no model on purpose, pass --verity-mode=mock."
    )


def _recorded_model(cassettes: Path) -> str | None:
    """The model of the first of our cassettes. Other tools keep theirs in `cassettes` too."""
    for folder in sorted(cassettes.glob("*/")):
        if folder.name == "mock":
            continue
        for path in folder.rglob("*.yaml"):
            try:
                content = path.read_bytes().decode("utf-8-sig", "replace")
            except OSError:
                continue
            if content.startswith(("verity:", "version https://git-lfs")):
                named = re.search(r'"model": *"([^"\\]+)"', content)
                return named[1] if named else folder.name
    return None
