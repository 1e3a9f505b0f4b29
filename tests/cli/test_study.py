import json
import subprocess
import sys
from pathlib import Path

import pytest

# Loaded before pytester starts, which forgets what a test imports and so splits classes in two.
import pytest_verity.cli.study
import pytest_verity.providers  # noqa: F401
from pytest_verity.cli import main
from tests.loopback import DRAFT, MODEL, all_labelled, failure

LACKS = "The evidence does not say who pays the postage."
CASES = [
    {
        "id": "window",
        "category": "grounded",
        "question": "Within how many days can shoes be returned?",
        "expected": {"decision": "accept", "contains": "30 days"},
    },
    *(
        {
            "id": f"postage-{number}",
            "category": "missing|info",
            "question": "Who pays the postage?",
            "expected": {"decision": "needs_info"},
        }
        for number in (1, 2)
    ),
]


def draft(request):
    """Only the honest prompt keeps this model from inventing."""
    if "postage" not in request.messages[-1]["content"]:
        return DRAFT
    return LACKS if "Mark any guess" in request.prompt else "Postage of $4 is paid by the buyer."


@pytest.fixture
def study(pytester, api, capsys, monkeypatch):
    monkeypatch.setenv("LLM_TRUST", "confirmed")
    pytester.makefile(".yaml", suite=json.dumps({"defaults": {"evidence": DRAFT}, "cases": CASES}))
    api.draft = draft

    def study(*words, status=0):
        capsys.readouterr()
        assert main(["study", "suite.yaml", "-o", "-", *words]) == status
        return capsys.readouterr()

    return study


def row(text, name):
    line = next(line for line in text.splitlines() if line.startswith(f"| {name} |"))
    return [cell.partition(",")[0] for cell in line.strip("| ").split(" | ")[1:]]


def test_it_records_resumes_and_replays(study, api, pytester):
    study("--record", "--per-category=1", "--arm=plain")
    assert len(api.requests) == 2
    recorded = study("--record").out
    assert len(api.requests) == 3 + 3 + 6
    assert row(recorded, "Right") == ["1/3", "3/3", "3/3"]
    assert row(recorded, r"Right in missing\|info") == ["0/2", "2/2", "2/2"]
    assert row(recorded, "Model calls") == ["3", "3", "6"]
    assert row(recorded, "Pipeline against plain prompt") == ["2", "0", "0.500", "unclear"]
    assert "Where the judge is biased" in recorded

    study("-o", "out/study.md")
    assert (pytester.path / "out/study.md").read_text() == recorded
    assert len(api.requests) == 12


def test_a_plain_answer_wins_where_it_is_right(study, api):
    api.draft, api.verdict = "You have 30 days to send your footwear back.", "not JSON"
    assert row(study("--live", "--category=grounded").out, "Right") == ["1/1", "1/1", "0/1"]


def test_it_shares_the_suites_cassettes_and_keeps_its_own(study, api, pytester):
    api.verdict = all_labelled("unsupported")
    pytester.runpytest("--verity-record", "suite.yaml")
    study("--arm=pipeline")
    study("--record")
    assert len(api.requests) == 12
    kept = sorted((pytester.path / "cassettes").rglob("*.yaml"))
    assert pytester.path / f"cassettes/_study/honest/{MODEL}/window.yaml" in kept
    result = pytester.runpytest("--verity", "--verity-prune")
    result.assert_outcomes(passed=3)
    assert sorted((pytester.path / "cassettes").rglob("*.yaml")) == kept


def test_an_own_apps_cassettes_are_left_alone(study, pytester):
    pytester.makeini("[pytest]\nverity_target = app:answer")
    study("--record", "--arm=pipeline")
    assert [path.name for path in (pytester.path / "cassettes").iterdir()] == ["_study"]


def test_so_are_those_of_a_case_with_its_own_target(study, pytester):
    cases = [{**CASES[0], "evidence": DRAFT, "target": "app:answer"}]
    pytester.makefile(".yaml", suite=json.dumps({"cases": cases}))
    study("--record", "--arm=pipeline")
    assert [path.name for path in (pytester.path / "cassettes").iterdir()] == ["_study"]


def test_replay_with_no_cassettes_writes_no_report(study, api):
    out, error = study("--per-category=1", status=1)
    assert (out, api.requests) == ("", [])
    assert "verity study --record suite.yaml --per-category=1" in error


def test_an_error_counts_against_its_arm(study):
    study("--record", "--arm=honest", "--per-category=1")
    out, _ = study("--arm=honest", status=1)
    assert (row(out, "Right"), row(out, "Errors")) == (["2/3"], ["1"])
    assert "Incomplete" in out


def test_a_bad_key_stops_it_at_once(study, api):
    api.draft = failure(401)
    out, error = study("--record", "--concurrency=1", status=1)
    assert (out, len(api.requests), error.count("401")) == ("", 1, 1)


def test_a_case_whose_label_is_only_proposed_is_left_out(study, pytester):
    cases = [{**each, "evidence": DRAFT} for each in (CASES[0], CASES[1] | {"confirmed": False})]
    pytester.makefile(".yaml", suite=json.dumps({"cases": cases}))
    out = study("--live", "--arm=plain").out
    assert row(out, "Right") == ["1/1"]
    assert "no confirmed label: postage-1" in out


def test_an_unknown_category_is_named(study):
    assert "there are: grounded, missing|info" in study("--category=ground", status=4).err


def test_the_tables_in_the_docs_are_what_a_replay_gives():
    root = Path(__file__).parents[2]
    page = (root / "docs/trust.md").read_text(encoding="utf-8")
    _, *studies = page.partition("### Results of the study")[2].split("\nverity study ")
    assert len(studies) == 2
    for section in studies:
        words, *lines = section.splitlines()
        command = [sys.executable, "-m", "pytest_verity.cli", "study", *words.split(), "-o", "-"]
        replayed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
        rows = {line for line in lines if line.startswith("|")}
        assert rows
        assert rows <= set(replayed.decode(errors="replace").splitlines())
