"""A LangChain project as version 0.2 stored it, replayed from a real model's cassettes."""

import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1] / "formats" / "v2" / "project"


@pytest.fixture
def gate(pytester, server, monkeypatch):
    """Runs the project's gate, after replacing some text in its assistant."""
    shutil.copytree(PROJECT, pytester.path, dirs_exist_ok=True)
    monkeypatch.setenv("LLM_BASE_URL", server.url)

    def run(old="", new=""):
        assistant = pytester.path / "assistant.py"
        assistant.write_text(assistant.read_text().replace(old, new))
        return pytester.runpytest_subprocess("--verity")

    yield run
    assert not server.requests


def test_it_passes_its_gate(gate):
    result = gate()
    assert result.ret == 0
    result.stdout.fnmatch_lines(["5 cases: 3 passed, 2 known misses"])


def test_a_changed_prompt_is_caught(gate):
    old = "If the context does not give the answer, reply: I don't know."
    result = gate(old, "Always give a definite answer.")
    result.assert_outcomes(failed=5)
    result.stdout.fnmatch_lines(
        [f"*- content: {old}", "*+ content: Always give a definite answer."]
    )
