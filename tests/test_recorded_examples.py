"""The examples that are a suite and its real cassettes."""

import json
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
