"""An app's traffic as version 0.1.0 recorded it, from SmolLM2-1.7B-Instruct, still replays."""

import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).with_name("released_app")


@pytest.fixture
def gate(pytester, server, monkeypatch):
    shutil.copytree(PROJECT, pytester.path, dirs_exist_ok=True)
    (pytester.path / "conftest.py").unlink()
    monkeypatch.setenv("LLM_BASE_URL", server.url)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    yield lambda: pytester.runpytest_subprocess("-p", "pytest_verity.plugin.entry", "--verity")
    assert not server.requests


def test_it_passes_its_gate(gate):
    result = gate()
    outcomes = result.parseoutcomes()
    assert (result.ret, outcomes["passed"] + outcomes.get("xfailed", 0)) == (0, 4)


def test_a_changed_prompt_is_caught(gate, pytester):
    assistant = pytester.path / "assistant.py"
    old = "If the handbook does not give the answer, reply: The handbook does not say."
    assistant.write_text(assistant.read_text().replace(old, "Always give a definite answer."))
    result = gate()
    result.assert_outcomes(failed=4)
    result.stdout.fnmatch_lines(
        [f"*- content: {old}", "*+ content: Always give a definite answer."]
    )
