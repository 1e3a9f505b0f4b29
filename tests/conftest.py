import os
from contextlib import suppress
from importlib import import_module

import pytest

from tests.loopback import Server

pytest_plugins = ["pytester"]

# An in-process pytester run forgets the modules that it imported first. An HTTP library that
# outlives its transport's module no longer knows that module's exceptions, so load them now.
for _name in ("httpx", "httpcore", "httpx2", "httpcore2", "openai", "huggingface_hub", "yaml"):
    with suppress(ImportError):
        import_module(_name)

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


@pytest.fixture
def server():
    """A chat server on loopback."""
    with Server() as running:
        yield running


@pytest.fixture
def api(server, monkeypatch):
    """The same server, with LLM_MODE, MODEL_NAME and LLM_BASE_URL set to use it."""
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    return server
