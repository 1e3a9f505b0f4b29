"""Settle what a gated run is held to, and register the parts that this process needs."""

from __future__ import annotations

import json
from dataclasses import asdict, astuple
from typing import Any

import pytest

from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.gate.baseline import Baseline, read_baseline
from pytest_verity.gate.judge import Rules
from pytest_verity.gate.thresholds import Threshold, parse_thresholds
from pytest_verity.plugin.collection import Collection
from pytest_verity.plugin.guard import require_mode
from pytest_verity.plugin.options import RunOptions, ini, is_worker, model_settings, run_options
from pytest_verity.plugin.resources import Resources
from pytest_verity.plugin.runner import Runner
from pytest_verity.plugin.session import GateSession
from pytest_verity.plugin.spending import Spending
from pytest_verity.settings import Settings


def start(config: pytest.Config) -> None:
    """Turn the plugin on. A bad setting ends the run with pytest's status for one."""
    register = config.pluginmanager.register
    try:
        options = run_options(config)
        if is_worker(config):
            settings, rules = _unpack(config.workerinput["verity"])  # type: ignore[attr-defined]
            resources = Resources(config, options, settings)
        else:
            settings, stored = model_settings(config), read_baseline(options.baseline)
            require_mode(settings, options.cassettes, stored)
            rules = _rules(config, options, settings, stored)
            resources = Resources(config, options, settings)
            spending = Spending(resources)
            register(spending, "verity-spending")
            register(GateSession(resources, rules, stored, spending), "verity-session")
            register(_Briefing(settings, rules), "verity-briefing")
    except VerityError as error:
        raise pytest.UsageError(str(error)) from None
    runner = Runner(resources, rules)
    register(runner, "verity-runner")
    register(Collection(resources, rules, runner), "verity-collection")


def _rules(
    config: pytest.Config, options: RunOptions, settings: Settings, stored: Baseline | None
) -> Rules:
    comparable = stored and (stored.mode, stored.model) == (settings.mode, settings.model)
    if options.updating and stored and settings.mode == "mock" and stored.mode != "mock":
        raise SettingsError(
            f"a mock run can't replace the baseline of {stored.model}. Give it its own: "
            "-o verity_baseline=mock-baseline.json"
        )
    tolerance = ini(config, "tolerance").strip().lower() or "none"
    if tolerance not in ("none", "significant"):
        raise SettingsError(f"verity_tolerance must be none or significant, not {tolerance!r}")
    strict = config.getini("xfail_strict")
    return Rules(
        baseline=stored if comparable else None,
        thresholds=parse_thresholds(ini(config, "thresholds")),
        updating=options.updating,
        tolerant=tolerance == "significant" and options.source == "live",
        strict=bool(config.getini("strict") if strict is None else strict),
    )


class _Briefing:
    """Gives each xdist worker the controller's settings and rules, whatever its own machine has."""

    def __init__(self, settings: Settings, rules: Rules) -> None:
        self._settings = settings
        self._rules = rules

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        rules = self._rules
        node.workerinput["verity"] = {
            "settings": asdict(self._settings),
            "baseline": rules.baseline and rules.baseline.dumps(),
            "thresholds": [astuple(threshold) for threshold in rules.thresholds],
            "switches": (rules.updating, rules.tolerant, rules.strict),
        }


def _unpack(briefing: dict[str, Any]) -> tuple[Settings, Rules]:
    stored = briefing["baseline"] and Baseline.from_data(json.loads(briefing["baseline"]))
    bounds = [Threshold(*each) for each in briefing["thresholds"]]
    return Settings(**briefing["settings"]), Rules(stored, bounds, *briefing["switches"])
