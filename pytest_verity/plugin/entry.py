"""The module that pytest loads in every run. It declares the options, and loads little more.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_verity.settings import INI_SOURCES, SOURCES

if TYPE_CHECKING:
    from pytest_verity.runtime.verity import Verity

_SWITCHES = {
    "--verity": "collect cases and gate the run, replaying cassettes",
    "--verity-record": "call the model for missing and stale cassettes only",
    "--verity-rerecord": "record the selected cases afresh",
    "--verity-reverify": "ask only the verifier again, keeping the drafts and your app's traffic",
    "--verity-confirm": "replay new cassettes to find an app's fresh ids, as recording does",
    "--verity-live": "call the model; read and write no cassette",
    "--verity-update-baseline": "accept this run's results as the baseline",
    "--verity-prune": "after a complete run, delete the cassettes that no case uses",
}
_REPORTS = {
    "--verity-json": "write the full report as JSON",
    "--verity-html": "write the report as one HTML file",
    "--verity-markdown": "write the summary as Markdown",
}
_SETTING_FLAGS = {"mode": "MODE", "model": "NAME", "base_url": "URL"}
# The fixture behind `verity`, which is a name that a project may give to one of its own.
_RECORDED = "_verity_recorded"

# Before 9.2 an option has one type, and only text can be left blank.
_TYPED_OPTIONS = tuple(pytest.version_tuple[:2]) >= (9, 2)
_NUMBER: Any = str | int | float if _TYPED_OPTIONS else "string"
_FLAG: Any = str | bool if _TYPED_OPTIONS else "string"

# The gate's own options. Those that the library has too are in `Settings`.
_INI: dict[str, tuple[Any, str]] = {
    "verity_cassettes": ("string", "the cassettes' folder (cassettes)"),
    "verity_baseline": ("string", "the baseline's file (verity-baseline.json)"),
    "verity_baseline_text": (_FLAG, "true (the default), or false to keep digests of answers"),
    "verity_strict": (_FLAG, "false makes a note of what may hide a failure (true)"),
    "verity_thresholds": ("linelist", "lines such as: grounded_accept >= 0.9"),
    "verity_tolerance": ("string", "none (the default), or significant for --verity-live"),
    "verity_target": ("string", "your own app, as package.module:function"),
    "verity_live_hosts": ("linelist", "hosts that your app reaches for real, in replay too"),
    "verity_recorded_hosts": ("linelist", "hosts that may give the answer, and are recorded"),
    "verity_masks": ("linelist", "regular expressions for volatile text in your app's requests"),
}


class _PlainImports:
    """Imports our modules from their installed bytecode.

    pytest would parse and rewrite each module of a plugin's package, in every fresh CI job.
    That adds nearly half to the time of a small run.
    """

    @classmethod
    def install(cls, config: pytest.Config) -> None:
        if cls not in sys.meta_path:
            sys.meta_path.insert(0, cls)
            config.add_cleanup(lambda: sys.meta_path.remove(cls) if cls in sys.meta_path else None)

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_verity.") else None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verity", "gating answers from documents")
    for flag, text in _SWITCHES.items():
        group.addoption(flag, action="store_true", help=text)
    for flag, text in _REPORTS.items():
        group.addoption(flag, metavar="PATH", help=text)
    for name, metavar in _SETTING_FLAGS.items():
        flag = f"--verity-{name.replace('_', '-')}"
        group.addoption(flag, metavar=metavar, help=SOURCES[name].help)
    # A recording starts pytest again to confirm its cassettes, and they talk through this folder.
    parser.addoption("--verity-handover", help=argparse.SUPPRESS)
    for name, source in INI_SOURCES.items():
        kind: Any = _NUMBER if source.is_number else "string"
        parser.addini(f"verity_{name}", source.help, kind, default="")
    for name, (kind, text) in _INI.items():
        parser.addini(name, text, kind, default=[] if kind == "linelist" else "")


def _is_on(flags: argparse.Namespace) -> bool:
    given = (getattr(flags, flag[2:].replace("-", "_")) for flag in (*_SWITCHES, *_REPORTS))
    return any(value not in (None, False) for value in given)


def _has_fixture_tests_of_an_app(config: pytest.Config) -> bool:
    """Whether tests that need no flag may import an app whose start was recorded."""
    try:
        folder = Path(config.getini("verity_cassettes") or "cassettes").expanduser()
    except (TypeError, ValueError):  # a run that needs the option says what is wrong with it
        return False
    imports = (config.rootpath / folder).glob("*/imports")
    return any(each.with_name("tests").is_dir() for each in imports)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    is_on = _is_on(early_config.known_args_namespace)
    if is_on or _has_fixture_tests_of_an_app(early_config):
        _PlainImports.install(early_config)
        if is_on:
            from pytest_verity.plugin.garbage import LazyCollector

            early_config.pluginmanager.register(LazyCollector(early_config), "verity-garbage")
        from pytest_verity.plugin.imports import watch
        from pytest_verity.plugin.options import remove_old_reports

        remove_old_reports(early_config)
        watch(early_config, only_recorded=not is_on)


def pytest_configure(config: pytest.Config) -> None:
    if _is_on(config.option):
        _PlainImports.install(config)
        from pytest_verity.plugin.controller import start

        start(config)


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(request: pytest.FixtureRequest) -> None:
    """Open a test's cassette before its other fixtures are set up, so that it closes after them."""
    is_another = request.scope == "function" and request.fixturename != _RECORDED
    if is_another and _RECORDED in request.fixturenames:
        # An error here would break the other fixture for later tests. `verity` raises it again.
        with suppress(Exception):
            request.getfixturevalue(_RECORDED)


@pytest.fixture(name=_RECORDED)
def _recorded(request: pytest.FixtureRequest) -> Iterator[Verity]:
    _PlainImports.install(request.config)
    from pytest_verity.plugin.fixture import for_test

    yield from for_test(request)


@pytest.fixture
def verity(_verity_recorded: Verity) -> Verity:
    """Ask and verify as `Verity` does, with the test's model traffic in a cassette of its own."""
    return _verity_recorded
