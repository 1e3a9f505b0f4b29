import itertools
import socket
import sys
import textwrap
from pathlib import Path

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.hooks import Hooks
from pytest_verity.models import Decision, Document, Inquiry
from pytest_verity.settings import Settings
from tests.loopback import DRAFT

QUESTION = "How long do I have to return shoes?"
DOCUMENTS = (Document("policy", DRAFT),)
INQUIRY = Inquiry(QUESTION, DOCUMENTS)

HERE = ("127.0.0.1",)  # most tests' apps just return what the loopback server says

_numbers = itertools.count()


def case(id="shoes", question=QUESTION, documents=DOCUMENTS, **fields):
    expected = Expected((Decision.ACCEPT,))
    return Case(id, Path("cases.yaml"), 1, question, documents, expected, **fields)


def module(target):
    return sys.modules[target.partition(":")[0]]


def restart(*targets):
    for target in targets:
        sys.modules.pop(target.partition(":")[0], None)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "cassettes"


@pytest.fixture
def recorder(server, folder, tmp_path):
    """Makes recorders for the loopback server. Other arguments are settings."""
    made = []

    def make(how, *, target=None, masks=(), plugins=(), recorded_hosts=HERE, **settings):
        usual = {"mode": "api", "model": "tiny", "base_url": server.url, "trust": "full"}
        chosen = Settings(**usual | settings)
        hooks = Hooks(plugins)
        app = AppOptions(tmp_path, target, masks, recorded_hosts=recorded_hosts)
        made.append(Recorder(chosen, hooks, folder, MODES[how], app))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def app(server, tmp_path, monkeypatch):
    """Writes a module, with the server's address as URL, and returns its `answer` as a target."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write(source):
        names.append(name := f"own_app_{next(_numbers)}")
        (tmp_path / f"{name}.py").write_text(f"URL = {server.url!r}\n{textwrap.dedent(source)}")
        sys.path_importer_cache.pop(str(tmp_path), None)
        return f"{name}:answer"

    yield write
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def go_offline(monkeypatch):
    """Once it is called, any connection fails the test."""
    attempts = []

    def refuse(self, address):
        attempts.append(address)
        raise OSError("offline")

    yield lambda: monkeypatch.setattr(socket.socket, "connect", refuse)
    assert not attempts
