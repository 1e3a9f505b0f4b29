"""examples/retrieval, replayed from its real cassettes."""

import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "retrieval"


@pytest.fixture
def gate(pytester, server, monkeypatch):
    """Runs the example's gate, after replacing some text in its assistant."""
    shutil.copytree(EXAMPLE, pytester.path, dirs_exist_ok=True)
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
    summary = re.search(r"^5 cases: .*", (EXAMPLE / "README.md").read_text(), re.MULTILINE)
    result.stdout.fnmatch_lines([summary[0]])


def test_the_prompt_change_of_its_readme_is_caught(gate):
    old = "If the context does not give the answer, reply: I don't know."
    result = gate(old, "Always give a definite answer.")
    result.assert_outcomes(failed=5)
    result.stdout.fnmatch_lines(
        [f"*- content: {old}", "*+ content: Always give a definite answer."]
    )
