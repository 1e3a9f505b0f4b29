"""The examples that are a suite and its real cassettes."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(pytester, server, monkeypatch):
    monkeypatch.setenv("LLM_BASE_URL", server.url)
    for heavy in ("torch", "transformers"):
        monkeypatch.setitem(sys.modules, heavy, None)

    def run(name, flag="--verity"):
        shutil.copytree(EXAMPLES / name, pytester.path, dirs_exist_ok=True)
        result = pytester.runpytest(flag, "--verity-json=report.json")
        return result, json.loads((pytester.path / "report.json").read_text("utf-8"))

    yield run
    assert not server.requests


def test_the_entailment_models_scores_replay_without_it(run):
    result, report = run("no_api")
    assert result.ret == 0
    claims = {case["id"]: case["claims"][0] for case in report["cases"]}
    assert (claims["reworded"]["verified"], claims["reworded"]["settled_by"]) == (True, "nli")
    wrong = claims["reworded-and-wrong"]
    assert (wrong["verified"], wrong["settled_by"]) == (False, "nli")


def test_recording_without_the_extra_says_what_to_install(run):
    result, _ = run("no_api", "--verity-rerecord")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*pip install 'pytest-verity[[]nli[]]'*"])


def test_a_real_models_reprompts_replay(run):
    result, report = run("reprompting")
    assert result.ret == 0
    assert report["reprompts"] == {"reprompted": 3, "improved": 1, "extra_calls": 6}
    assert [case["id"] for case in report["cases"] if case["improved"]] == ["checkout-time"]


@pytest.fixture
def agent(pytester):
    """Runs the support agent's gate in a process of its own, which imports the agent afresh."""
    shutil.copytree(EXAMPLES / "support_agent", pytester.path, dirs_exist_ok=True)

    def run(*options):
        result = pytester.runpytest_subprocess("--verity", "--verity-json=report.json", *options)
        return result, json.loads((pytester.path / "report.json").read_text("utf-8"))

    return run


def readme_lines(start):
    readme = (EXAMPLES / "support_agent" / "README.md").read_text("utf-8")
    return re.findall(rf"^{start}.*", readme, re.MULTILINE)


def test_the_agent_passes_its_gate_on_another_day(agent, pytester):
    pytester.makeconftest("import time_machine; time_machine.travel(2_000_000_000).start()")
    result, report = agent()
    assert result.ret == 0
    result.stdout.fnmatch_lines([readme_lines("15 cases: ")[0]])
    [hours] = (case for case in report["cases"] if case["id"] == "support-hours")
    assert [document["id"] for document in hours["documents"]] == ["system"]


def test_the_agents_bad_prompt_is_stale_and_then_red(agent, pytester):
    shutil.copy(pytester.path / "bad-change" / "prompt.md", pytester.path)
    result, _ = agent()
    result.assert_outcomes(failed=15)
    result.stdout.fnmatch_lines(["*+ content: Never make a customer wait.*"])

    result, report = agent("-o", "verity_cassettes=bad-change/cassettes")
    assert result.ret == 1
    result.stdout.fnmatch_lines([readme_lines("15 cases: ")[1]])
    [refund] = (case for case in report["cases"] if case["id"] == "large-refund")
    assert refund["grade"] == "A"  # every word is true, and only the rubric and the tools stop it
    assert [call["name"] for call in refund["tools"]] == ["get_order", "issue_refund"]
