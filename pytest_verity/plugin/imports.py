"""Watches for the user's app being imported by `conftest.py` or a test module.

It starts before any `conftest.py` is loaded, when pytest has only just read its flags.
"""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from fnmatch import fnmatch
from importlib.machinery import ModuleSpec
from pathlib import Path

import pytest

import pytest_verity
from pytest_verity.cassettes.imports import Imports
from pytest_verity.cassettes.ledger import Ledger
from pytest_verity.cassettes.patching import ImportWatcher
from pytest_verity.cassettes.shelf import Shelf
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.plugin import options as read

LEDGER = pytest.StashKey[Ledger]()
# What a fresh process needs to start as this one did, before conftest.py or the app changed it.
ENVIRONMENT = pytest.StashKey[dict[str, str]]()

_LIBRARIES = tuple(
    f"{folder}{os.sep}"
    for folder in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
)


def watch(config: pytest.Config, *, only_recorded: bool) -> None:
    """Take the requests of the project's own modules, or only of those with a cassette."""
    flags = config.known_args_namespace
    config.stash[ENVIRONMENT] = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    ledger = config.stash[LEDGER] = Ledger()
    try:
        mode, app = read.chosen_mode(flags), read.app_options(config)
        folder = read.cassettes_folder(config)
    except SettingsError:
        return  # the run ends with this error once it has started
    try:
        model = read.model_settings(
            config, {"mode": flags.verity_mode, "model": flags.verity_model}
        ).model
    except SettingsError:  # conftest.py may yet set a variable
        model = "mock"
    imports = Imports(Shelf(folder, model, mode, "pytest --verity-record", ledger), app)
    tests = ["conftest.py", *(Path(each).name for each in config.getini("python_files"))]
    target_package = (app.target or "").partition(":")[0].partition(".")[0]

    def is_the_apps(spec: ModuleSpec) -> bool:
        package, file = spec.name.partition(".")[0], spec.origin or ""
        if not file.endswith(".py") or package == pytest_verity.__name__:
            return False
        if file.startswith(_LIBRARIES) or "site-packages" in file:
            is_wanted = package == target_package
        else:
            is_wanted = not any(fnmatch(Path(file).name, pattern) for pattern in tests)
        return is_wanted and (not only_recorded or imports.is_recorded(spec.name))

    watcher = ImportWatcher(is_the_apps, imports.importing)
    watcher.start()
    config.add_cleanup(watcher.stop)
    if mode.writes:
        config.pluginmanager.register(_Saver(imports), "verity-imports")


class _Saver:
    """Saves the imports' cassettes once every `conftest.py` has been loaded, with its hooks."""

    def __init__(self, imports: Imports) -> None:
        self._imports = imports

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        try:
            self._imports.save(read.project_hooks(session.config).redact)
        except VerityError as error:
            raise pytest.UsageError(str(error)) from None
