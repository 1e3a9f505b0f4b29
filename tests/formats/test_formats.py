"""What an earlier release stored still opens.

Never edit or regenerate a sample: a new version of a format gets a folder of its own.
Each cassette is a copy of a real recording: of smollm2-1.7b, or in v3 of the example agent.
"""

import json
import shutil
from pathlib import Path

import pytest

from pytest_verity import ProviderError, User, Verity
from pytest_verity.cases import load_paths
from pytest_verity.cassettes import format as cassette_format
from pytest_verity.cli import main
from pytest_verity.reports import html
from pytest_verity.reports import json as json_report
from tests.runtime.scripted import EVIDENCE, QUESTION, TRUE, Script, review

V1 = Path(__file__).parent / "v1"
V2, V3 = V1.with_name("v2"), V1.with_name("v3")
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


def test_an_agents_project_of_version_0_3_replays_to_the_same_results(pytester):
    shutil.copytree(V3 / "project", pytester.path, dirs_exist_ok=True)
    assert pytester.runpytest_subprocess("--verity", "--verity-json=today.json").ret == 0
    today, stored = map(json_report.read, (pytester.path / "today.json", V3 / "report.json"))
    for case, before in zip(today["cases"], stored["cases"], strict=True):
        for key in ("draft", "outcome", "baseline", "tools", "samples", "marks", "overruled"):
            assert case[key] == before[key]
    assert shape(stored) <= shape(today)
    assert "large-refund" in html.render(stored)


def write_audit_lines(path):
    """One line for a streamed answer, and one for an outage."""
    script = Script(review("supported"), ProviderError("down"))
    verity = script.verity(audit=path, audit_text=True, on_error="withhold")
    history = [{"role": "user", "content": "I bought shoes."}]
    stream = verity.wrap(lambda question, evidence: iter([TRUE]), stream=True)
    list(stream(QUESTION, EVIDENCE, history=history, asker="Is on the Plus plan."))
    verity.verify("And boots?", EVIDENCE, TRUE)


def test_the_audit_lines_of_version_0_3_keep_their_keys_and_import(pytester):
    write_audit_lines(today := pytester.path / "today.jsonl")
    lines = (path.read_text().splitlines() for path in (V3 / "audit.jsonl", today))
    for stored, now in zip(*lines, strict=True):
        assert shape(json.loads(stored)) <= shape(json.loads(now))
    assert main(["import", str(V3 / "audit.jsonl"), "-o", "cases.yaml"]) == 0
    first, _ = load_paths([pytester.path / "cases.yaml"], pytester.path, unconfirmed=True)
    assert (first.history[0].content, first.evidence_is_fallback) == ("I bought shoes.", True)
