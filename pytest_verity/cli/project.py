"""The user's project as pytest sees it: its root directory, ini options and conftest hooks."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.errors import SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.plugin.options import RunOptions, model_settings, project_hooks, run_options
from pytest_verity.settings import Settings


@dataclass(frozen=True, slots=True)
class Project:
    """What `pytest --verity` would run with, from here."""

    root: Path
    settings: Settings
    hooks: Hooks
    cassettes: Path
    app: AppOptions


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that choose a model. They beat the environment and the ini options."""
    parser.add_argument("--mode", help="mock, api or hf_api (default: LLM_MODE, verity_mode)")
    parser.add_argument("--model", help="the model (default: MODEL_NAME, verity_model)")
    parser.add_argument("--base-url", help="its server (default: LLM_BASE_URL, verity_base_url)")


def load(
    arguments: argparse.Namespace,
    paths: Sequence[Path] = (),
    *,
    replay: bool = False,
    output: Path | None = None,
) -> Project:
    """Let pytest find the project of `paths`, or of the working directory. It runs no test.

    With `replay`, an app that `conftest.py` imports starts from its cassette. With the `output`
    where cases are to be written, the hooks are those that the gate will load for them.
    """
    words = [str(path.absolute()) for path in paths]
    config = pytest_config(["--verity", *words] if replay else words)
    config = _down_to(output, config) if output else config
    options = run_options(config)
    return Project(
        root=config.rootpath,
        settings=model_settings(config, vars(arguments)),
        hooks=project_hooks(config),
        cassettes=options.cassettes,
        app=options.app,
    )


def hooks_and_options(output: Path) -> tuple[Hooks, RunOptions]:
    """The hooks that the gate loads on its way down to `output`, and the project's options."""
    with redirect_stdout(sys.stderr):  # the cases may be going there
        config = _down_to(output, pytest_config([]))
        return project_hooks(config), run_options(config)


def _down_to(output: Path, config: pytest.Config) -> pytest.Config:
    """The configuration once each `conftest.py` above `output` has been loaded too."""
    place = output.resolve()
    for folder in (place, *place.parents):
        if config.rootpath in folder.parents and (folder / "conftest.py").is_file():
            return pytest_config([*config.args, str(folder)])
    return config


def pytest_config(words: Sequence[str]) -> pytest.Config:
    """The configuration that pytest would have with these arguments."""
    reader = _ConfigReader()
    # As a listing, it leaves any report that `addopts` names where it is.
    pytest.main(["--capture=no", "--collect-only", *words], plugins=[reader])
    if reader.config is None:
        raise SettingsError("pytest could not load this project's configuration; see above")
    if not hasattr(reader.config.option, "verity"):
        raise SettingsError("pytest did not load the verity plugin, so its options are unknown")
    # pytest takes back its `pythonpath` as it ends, and hooks or the user's app may yet need it.
    sys.path[:] = reader.import_path
    return reader.config


class _ConfigReader:
    """A pytest plugin that keeps the configuration, and ends the run before it starts."""

    def __init__(self) -> None:
        self.config: pytest.Config | None = None
        self.import_path: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> int:
        self.config, self.import_path = config, list(sys.path)
        return 0
