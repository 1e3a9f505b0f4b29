import os
import sys
import sysconfig
from types import ModuleType

import pytest
from _pytest.pytester import SysModulesSnapshot

import pytest_verity
from tests.loopback import Server

pytest_plugins = ["pytester"]

# Python's own modules, installed ones and ours. The rest belong to some test's project.
SHARED_CODE = (*sysconfig.get_paths().values(), *pytest_verity.__path__)

AMBIENT = (
    "LLM_",
    "MODEL_NAME",
    "OPENAI_",
    "AZURE_OPENAI_",
    "HF_API_KEY",
    "HF_TOKEN",
    "GITHUB_",
    "PYTEST_XDIST_",
)


@pytest.fixture(autouse=True)
def _no_ambient_settings(monkeypatch):
    """A developer's own model, keys and CI must not reach a test."""
    for name in list(os.environ):
        if name.startswith(AMBIENT):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True, scope="session")
def _libraries_stay_imported():
    """pytester forgets each module that a run imported, which makes tests depend on their order.

    A library that is imported twice has two of each class, and no longer knows its own exceptions.
    """
    restore = SysModulesSnapshot.restore

    def restore_but_for_libraries(snapshot):
        shared = {name: each for name, each in sys.modules.copy().items() if is_shared(name)}
        restore(snapshot)
        sys.modules.update(shared)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SysModulesSnapshot, "restore", restore_but_for_libraries)
        yield


def is_shared(name):
    package = sys.modules.get(name.partition(".")[0])
    file = vars(package).get("__file__") if isinstance(package, ModuleType) else None
    return name in sys.builtin_module_names or (file or "").startswith(SHARED_CODE)


@pytest.fixture
def server():
    """A chat server on loopback."""
    with Server() as running:
        yield running


@pytest.fixture
def api(server, monkeypatch):
    """The same server, with the variables set that use it and trust it."""
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server
