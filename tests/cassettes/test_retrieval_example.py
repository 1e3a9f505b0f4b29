"""examples/retrieval, replayed from its real cassettes."""

import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "retrieval"


@pytest.fixture
def gate(pytester, server, monkeypatch):
    shutil.copytree(EXAMPLE, pytester.path, dirs_exist_ok=True)
    monkeypatch.setenv("LLM_BASE_URL", server.url)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    yield lambda: pytester.runpytest_subprocess("-p", "pytest_verity.plugin.entry", "--verity")
    assert not server.requests


def test_the_example_passes_its_gate(gate):
    result = gate()
    outcomes = result.parseoutcomes()
    assert (result.ret, outcomes["passed"] + outcomes.get("xfailed", 0)) == (0, 4)


def test_the_prompt_change_of_its_readme_is_caught(gate, pytester):
    assistant = pytester.path / "assistant.py"
    old = "If the handbook does not give the answer, reply: The handbook does not say."
    assistant.write_text(assistant.read_text().replace(old, "Always give a definite answer."))
    result = gate()
    result.assert_outcomes(failed=4)
    result.stdout.fnmatch_lines(
        [f"*- content: {old}", "*+ content: Always give a definite answer."]
    )
