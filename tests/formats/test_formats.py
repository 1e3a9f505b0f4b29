"""What an earlier release stored still opens.

Never edit or regenerate a sample: a new version of a format gets a folder of its own.
Each cassette is a copy of one that was recorded from smollm2-1.7b.
"""

import json
import shutil
from pathlib import Path

import pytest

from pytest_verity import User, Verity
from pytest_verity.cases import load_paths
from pytest_verity.cassettes import format as cassette_format
from pytest_verity.cli import main
from pytest_verity.reports import html
from pytest_verity.reports import json as json_report

V1 = Path(__file__).parent / "v1"
V2 = V1.with_name("v2")
CASE = "building-permit-status"


def shape(value, path=""):
    """Each key's path in JSON data, with the type of its value."""
    if isinstance(value, dict):
        return {each for key, inner in value.items() for each in shape(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {each for inner in value for each in shape(inner, f"{path}[]")}
    return {(path, type(value).__name__)}


def replay(pytester, samples, case):
    """Today's report of the sample case, from the sample cassette, against the sample baseline."""
    cassettes = pytester.mkdir("cassettes") / "smollm2-1.7b"
    cassettes.mkdir()
    shutil.copy(samples / "cassette.yaml", cassettes / f"{case}.yaml")
    shutil.copy(samples / "case.yaml", pytester.path)
    shutil.copy(samples / "baseline.json", pytester.path / "verity-baseline.json")
    pytester.makeini("[pytest]\nverity_mode=api\nverity_model=smollm2-1.7b\nverity_trust=confirmed")
    assert pytester.runpytest("--verity", "--verity-json=today.json").ret == 0
    return json_report.read(pytester.path / "today.json")


@pytest.fixture
def replayed(pytester):
    return replay(pytester, V1, CASE)


def test_a_case_loads():
    [case] = load_paths([V1 / "case.yaml"], V1)
    assert (case.id, case.category, case.tags) == (CASE, "contradiction", ("planning",))
    assert [document.id for document in case.documents] == ["council-minutes", "online-register"]
    assert (case.expected.decisions, case.expected.grades) == (("contradiction",), ("A",))


def test_a_cassette_replays_and_a_baseline_still_knows_its_case(replayed):
    [case] = replayed["cases"]
    assert (case["draft"], case["calls"]) == ("Planning application 5521 was approved.", 2)
    assert (case["outcome"], case["baseline"]["decision"]) == ("known_miss", "contradiction")


def test_a_report_opens_and_todays_has_all_its_keys(replayed, capsys):
    assert CASE in html.render(json_report.read(V1 / "report.json"))
    assert shape(json.loads((V1 / "report.json").read_text())) <= shape(replayed)
    capsys.readouterr()
    assert main(["compare", str(V1 / "report.json"), "today.json"]) == 0
    assert "pass_rate" in capsys.readouterr().out


def test_the_files_of_version_0_2_replay_to_the_same_report(pytester):
    today, stored = (
        replay(pytester, V2, "second-quarter-sales"),
        json_report.read(V2 / "report.json"),
    )
    [case], [before] = today["cases"], stored["cases"]
    assert (case["draft"], case["calls"]) == (before["draft"], 1)
    assert case["baseline"] == before["baseline"]
    assert shape(stored) <= shape(today)
    assert "second-quarter-sales" in html.render(stored)


def test_an_apps_case_and_cassette_of_version_0_2_open():
    [case] = load_paths([V2 / "app-case.yaml"], V2)
    assert (case.target, case.inputs) == ("assistant:answer", {"rider": 4417})
    assert (len(case.history), case.expected.retrieved) == (2, ("prices.md",))
    app, review = cassette_format.load(V2 / "app-cassette.yaml").exchanges
    assert (app.notes["kind"], review.notes["kind"]) == ("app", "verify")
    assert "A week pass costs $25." in app.response


def test_an_audit_line_has_the_keys_that_its_readers_know(tmp_path):
    policy = {"verify_response": {"enabled": True, "user_roles": ["support"]}}
    verity = Verity.from_env(mode="mock", policy=policy, audit=tmp_path / "audit", audit_text=True)
    stored = json.loads((V1 / "audit.jsonl").read_text())
    text, user = stored["text"], User(**stored["user"])
    verity.verify(text["question"], text["evidence"], text["draft"], user=user, app=stored["app"])
    today = json.loads((tmp_path / "audit").read_text())
    assert (today["version"], today["decision"]) == (stored["version"], stored["decision"])
    assert shape(stored) <= shape(today)
