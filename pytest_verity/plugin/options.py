"""What the flags, the environment and the ini options ask for."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pytest

from pytest_verity.errors import SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.settings import SOURCES, Settings

Source = Literal["replay", "record", "rerecord", "live"]

_LIVE_SOURCES: tuple[Source, ...] = ("record", "rerecord", "live")


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The plugin's own options. Those of the model are in `Settings`."""

    source: Source
    cassettes: Path
    baseline: Path
    target: str | None
    masks: list[str]
    reports: dict[str, Path]  # by format
    updating: bool
    pruning: bool
    needs_cases: bool  # false for a recording flag alone, which fixture tests may be all that use


def run_options(config: pytest.Config) -> RunOptions:
    """Read the options. Raises `SettingsError` where they can't be followed."""
    sources = [source for source in _LIVE_SOURCES if config.getoption(f"verity_{source}")]
    if len(sources) > 1:
        raise SettingsError(f"choose one of {' and '.join(f'--verity-{s}' for s in sources)}")
    baseline = _path(config, "baseline", "verity-baseline.json")
    reports = _reports(config, baseline)
    updating, pruning = config.option.verity_update_baseline, config.option.verity_prune
    if pruning and sources == ["live"]:
        raise SettingsError("--verity-live touches no cassette, so it can't go with --verity-prune")
    return RunOptions(
        source=sources[0] if sources else "replay",
        cassettes=_path(config, "cassettes", "cassettes"),
        baseline=baseline,
        target=ini(config, "target").strip() or None,
        masks=ini(config, "masks"),
        reports=reports,
        updating=updating,
        pruning=pruning,
        needs_cases=bool(config.option.verity or updating or pruning or reports),
    )


def model_settings(config: pytest.Config, overrides: Mapping[str, object] = {}) -> Settings:
    """The model's settings: `overrides`, then flags, the environment and the ini options."""
    flags = {
        name: overrides.get(name) or config.getoption(f"verity_{name}")
        for name in ("mode", "model", "base_url")
    }
    return Settings.resolve(flags, os.environ, {name: ini(config, name) for name in SOURCES})


def project_hooks(config: pytest.Config) -> Hooks:
    """The hooks of every conftest.py and plugin that pytest has loaded so far."""
    plugins = config.pluginmanager.list_name_plugin()
    return Hooks(plugin for _, plugin in plugins if plugin is not None)


def ini(config: pytest.Config, name: str) -> Any:
    """The ini option `verity_NAME`."""
    try:
        return config.getini(f"verity_{name}")
    except (TypeError, ValueError) as error:  # pytest's own TOML tables are typed
        raise SettingsError(str(error)) from None


def command(config: pytest.Config, *flags: str) -> str:
    """The command that runs with these flags on the same paths, model and settings."""
    words = ["pytest", *flags]
    for name in ("mode", "model"):
        if value := config.getoption(f"verity_{name}"):
            words.append(f"--verity-{name}={value}")
    for override in config.option.override_ini or ():
        if override.startswith("verity_") and not override.startswith("verity_base_url"):
            words += ["-o", override]  # all but the URL, which may hold a password
    if config.args_source is pytest.Config.ArgsSource.ARGS:
        words += config.args
    return shlex.join(words)


def is_worker(config: pytest.Config) -> bool:
    """Whether this process runs tests for an xdist controller."""
    return hasattr(config, "workerinput")


def from_root(path: Path, root: Path) -> str:
    """The path as reports and the baseline give it, the same in every checkout."""
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _path(config: pytest.Config, name: str, default: str) -> Path:
    given = Path(ini(config, name).strip() or default).expanduser()
    return Path(os.path.normpath(config.rootpath / given))


def _reports(config: pytest.Config, baseline: Path) -> dict[str, Path]:
    reports: dict[str, Path] = {}
    for kind in ("json", "html", "markdown"):
        if (given := config.getoption(f"verity_{kind}")) is None:
            continue
        path = Path(os.path.normpath(config.invocation_params.dir / Path(given).expanduser()))
        # With its value forgotten, the flag takes the path of the cases for its own.
        if path.is_dir() or path.suffix.lower() in (".yaml", ".yml", ".py"):
            raise SettingsError(f"--verity-{kind} needs a file for the report, not {given!r}")
        if path in (baseline, *reports.values()):
            raise SettingsError(f"--verity-{kind} would overwrite the baseline or another report")
        reports[kind] = path
    return reports
