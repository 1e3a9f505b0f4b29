"""What the flags, the environment and the ini options ask for."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.modes import CONFIRM, MODES, REPLAY, Mode
from pytest_verity.display import one_line
from pytest_verity.errors import SettingsError
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Rules
from pytest_verity.gate.roster import (
    DEFAULT_BASELINE,
    DEFAULT_CASSETTES,
    ProjectFiles,
    recorded_model,
)
from pytest_verity.gate.thresholds import parse_thresholds
from pytest_verity.hooks import Hooks
from pytest_verity.settings import INI_SOURCES, SOURCES, Settings

REPORT_FORMATS = ("json", "html", "markdown")

_MAY_HOLD_A_KEY = ("verity_base_url", "verity_extra_body")
# pytest's own ways to leave tests out, and the flags of plugins that deal them out over jobs.
_SELECTS = re.compile(
    r"-[qvxsl]*[km]|--(?:deselect|ignore|lf|last-failed|sw|stepwise|[\w-]*(?:split|shard|group))"
)
_SWITCH_VALUES = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


@dataclass(frozen=True, slots=True)
class RunOptions:
    """The plugin's own options. Those of the model are in `Settings`."""

    source: Mode  # where replies come from
    cassettes: Path
    baseline: Path
    app: AppOptions
    reports: dict[str, Path]  # by format
    updating: bool
    pruning: bool
    needs_cases: bool  # false for a recording flag alone, which fixture tests may be all that use


def run_options(config: pytest.Config) -> RunOptions:
    """Read the options. Raises `SettingsError` where they can't be followed."""
    source = chosen_mode(config.option)
    baseline = _path(config, "baseline", DEFAULT_BASELINE)
    given = {kind: config.getoption(f"verity_{kind}") for kind in REPORT_FORMATS}
    reports = report_paths(given, config.invocation_params.dir, baseline)
    updating, pruning = config.option.verity_update_baseline, config.option.verity_prune
    if pruning and not source.uses_cassettes:
        raise SettingsError("--verity-live touches no cassette, so it can't go with --verity-prune")
    return RunOptions(
        source=source,
        cassettes=cassettes_folder(config),
        baseline=baseline,
        app=app_options(config),
        reports=reports,
        updating=updating,
        pruning=pruning,
        needs_cases=bool(config.option.verity or updating or pruning or reports),
    )


def chosen_mode(flags: argparse.Namespace) -> Mode:
    """The way to run that the flags ask for. Raises `SettingsError` if they ask for two."""
    if flags.verity_confirm:  # a recording adds it to its own flags
        return CONFIRM
    chosen = [mode for name, mode in MODES.items() if getattr(flags, f"verity_{name}", False)]
    if len(chosen) > 1:
        raise SettingsError(f"choose one of {' and '.join(f'--verity-{m.name}' for m in chosen)}")
    return chosen[0] if chosen else REPLAY


def cassettes_folder(config: pytest.Config) -> Path:
    """Where the project keeps its cassettes."""
    return _path(config, "cassettes", DEFAULT_CASSETTES)


def app_options(config: pytest.Config) -> AppOptions:
    """What the ini options say of the project's own app."""

    def lines(name: str) -> list[str]:
        return [line for line in ini(config, name) if line.strip()]

    return AppOptions(
        root=config.rootpath,
        target=ini(config, "target").strip() or None,
        masks=ini(config, "masks"),
        live_hosts=lines("live_hosts"),
        recorded_hosts=lines("recorded_hosts"),
    )


def model_settings(config: pytest.Config, overrides: Mapping[str, object] = {}) -> Settings:
    """The model's settings: `overrides`, then flags, the environment and the ini options."""
    flags = {
        name: overrides.get(name) or config.getoption(f"verity_{name}", None)
        for name in ("mode", "model", "base_url")
    }
    return Settings.resolve(flags, os.environ, {name: ini(config, name) for name in INI_SOURCES})


def require_mode(settings: Settings, cassettes: Path, baseline: Baseline | None) -> None:
    """Refuse to fall back on mock mode in a project that has a model's recordings.

    Otherwise a forgotten variable would turn the gate off.
    """
    if settings.mode_is_set:
        return
    if baseline is not None and baseline.mode != "mock":
        found, mode, model = "a baseline", baseline.mode, baseline.model
    elif recorded := recorded_model(cassettes):
        found, mode, model = "cassettes", "api", recorded
    else:
        return
    raise SettingsError(
        f"no mode is set, yet this project has {found} of a model.\n"
        "Add these lines to pytest's ini options (in a TOML file, quote the values):\n\n"
        f"    verity_mode = {one_line(mode)}\n    verity_model = {one_line(model)}\n\n"
        "To run with no model on purpose, pass --verity-mode=mock."
    )


def typed_settings(config: pytest.Config) -> list[str]:
    """Which of "mode" and "model" the command line itself sets, and not `addopts`."""
    flags = {str(word).partition("=")[0] for word in config.invocation_params.args}
    return [name for name in ("mode", "model") if f"--verity-{name}" in flags]


def selects_cases(config: pytest.Config) -> bool:
    """Whether the command line itself may leave cases out, and not `addopts` or a conftest.py."""
    words = map(str, config.invocation_params.args)
    return any("::" in word or _SELECTS.match(word) for word in words)


def environment_overrides(config: pytest.Config, settings: Settings) -> list[str]:
    """Where the environment, and no flag, chose another mode, model or trust than the project."""
    overrides = []
    is_mock_by_variable = settings.mode == "mock" and settings.mode_is_set
    if is_mock_by_variable and not (config.option.verity_mode or str(ini(config, "mode")).strip()):
        recorded = recorded_model(cassettes_folder(config))
        overrides += [f"LLM_MODE=mock in place of the cassettes of {recorded}"] if recorded else []
    for name in ("mode", "model", "trust"):
        variable = str(SOURCES[name].variable)
        chosen, configured = os.environ.get(variable, "").strip(), str(ini(config, name)).strip()
        if name != "model":
            chosen, configured = chosen.lower(), configured.lower()
        in_use = chosen == getattr(settings, name) and not config.getoption(f"verity_{name}", None)
        if in_use and configured and chosen != configured:
            overrides.append(f"{variable}={chosen} in place of verity_{name} = {configured}")
    return overrides


def gate_rules(
    config: pytest.Config, stored: Baseline | None, *, mode: str, model: str, source: Mode
) -> Rules:
    """What a run of this mode, model and source is held to. `stored` may be of any model."""
    updating = config.option.verity_update_baseline
    if updating and stored and mode == "mock" and stored.mode != "mock":
        raise SettingsError(
            f"a mock run can't replace the baseline of {stored.model}. Give it its own: "
            "-o verity_baseline=mock-baseline.json"
        )
    tolerance = ini(config, "tolerance").strip().lower() or "none"
    if tolerance not in ("none", "significant"):
        raise SettingsError(f"verity_tolerance must be none or significant, not {tolerance!r}")
    xfail_strict = config.getini("xfail_strict")
    return Rules(
        baseline=stored if stored and stored.is_of(mode, model) else None,
        thresholds=parse_thresholds(ini(config, "thresholds")),
        updating=updating,
        tolerant=tolerance == "significant" and not source.uses_cassettes,
        xfail_strict=bool(config.getini("strict") if xfail_strict is None else xfail_strict),
        strict=switch(config, "strict", default=True),
    )


def project_files(config: pytest.Config, options: RunOptions) -> ProjectFiles:
    """Where the project's files are."""
    return ProjectFiles(config.rootpath, options.baseline, options.cassettes, config.inipath)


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


def switch(config: pytest.Config, name: str, *, default: bool) -> bool:
    """The ini option `verity_NAME`, which is true or false."""
    text = str(ini(config, name)).strip()
    if text and text.lower() not in _SWITCH_VALUES:
        raise SettingsError(f"verity_{name} must be true or false, not {text!r}")
    return _SWITCH_VALUES.get(text.lower(), default)


def command(config: pytest.Config, *flags: str) -> str:
    """The command that runs with these flags on the same paths, model and settings."""
    words = ["pytest", *flags]
    for name in ("mode", "model"):
        if value := config.getoption(f"verity_{name}"):
            words.append(f"--verity-{name}={value}")
    for override in config.option.override_ini or ():
        if override.startswith("verity_") and not override.startswith(_MAY_HOLD_A_KEY):
            words += ["-o", override]
    if config.args_source is pytest.Config.ArgsSource.ARGS:
        words += config.args
    return shlex.join(words)


def is_worker(config: pytest.Config) -> bool:
    """Whether this process runs tests for an xdist controller."""
    return hasattr(config, "workerinput")


def report_paths(given: Mapping[str, str | None], here: Path, baseline: Path) -> dict[str, Path]:
    """Where to write each report that was asked for, by format."""
    reports: dict[str, Path] = {}
    for kind, text in given.items():
        if text is None:
            continue
        path = Path(os.path.normpath(here / Path(text).expanduser()))
        # With its value forgotten, the flag takes the path of the cases for its own.
        if path.is_dir() or path.suffix.lower() in (".yaml", ".yml", ".py"):
            raise SettingsError(f"--verity-{kind} needs a file for the report, not {text!r}")
        if path in (baseline, *reports.values()):
            raise SettingsError(f"--verity-{kind} would overwrite the baseline or another report")
        reports[kind] = path
    return reports


def remove_old_reports(config: pytest.Config) -> None:
    """Delete the reports that this run is to write, so that none outlives a run that can't."""
    flags = config.known_args_namespace
    if flags.collectonly or flags.help:
        return
    try:
        baseline = _path(config, "baseline", DEFAULT_BASELINE)
    except SettingsError:
        baseline = config.rootpath / DEFAULT_BASELINE
    given = {kind: getattr(flags, f"verity_{kind}") for kind in REPORT_FORMATS}
    remove_reports(given, config.invocation_params.dir, baseline)


def remove_reports(given: Mapping[str, str | None], here: Path, baseline: Path) -> None:
    """Delete the file at each path that is fit for a report. The others are an error later."""
    for kind, text in given.items():
        with suppress(SettingsError, OSError):
            for path in report_paths({kind: text}, here, baseline).values():
                if path.is_file():  # and no pipe or device
                    path.resolve().unlink()


def _path(config: pytest.Config, name: str, default: str) -> Path:
    given = Path(ini(config, name).strip() or default).expanduser()
    return Path(os.path.normpath(config.rootpath / given))
