"""With no trust set, an unproven verifier costs nothing, and a replay is judged as recorded."""

import json

import pytest

from pytest_verity.cli import main
from tests.loopback import DRAFT

# The word rules alone find this conflict, so it tells `confirmed` from `full`.
EVIDENCE = [DRAFT, DRAFT.replace("30", "60")]
APP = """
import json, os, urllib.request

def answer(question, evidence):
    body = {"model": "m", "messages": [{"role": "user", "content": PROMPT + evidence[0]}]}
    url = os.environ["LLM_BASE_URL"] + "/chat/completions"
    try:
        with urllib.request.urlopen(url, json.dumps(body).encode()) as reply:
            return json.load(reply)["choices"][0]["message"]["content"]
    except Exception:
        return "Sorry."
"""


@pytest.fixture
def project(pytester, api, monkeypatch):
    monkeypatch.delenv("LLM_TRUST")
    pytester.makeini("[pytest]\npythonpath = .")
    write_case(pytester)
    return pytester


def write_case(project, name="shoes", decision="accept", **fields):
    question = "Within how many days can shoes be returned?"
    case = {"id": name, "question": question, "evidence": DRAFT, "expected": {"decision": decision}}
    case["expected"]["grade"] = ["A", "B", "C", "F"]
    project.makefile(".yaml", **{f"cases/{name}": json.dumps(case | fields)})


def gate(project, *flags):
    return project.runpytest_subprocess("-pno:asyncio", "-pno:cov", *flags)


def is_refused(result):
    return result.ret == 4 and "verity doctor" in result.stdout.str()


@pytest.mark.parametrize("flag", ["record", "rerecord", "reverify", "live"])
def test_no_draft_is_paid_for(project, api, flag):
    assert is_refused(gate(project, f"--verity-{flag}"))
    assert api.requests == []


def test_a_recording_goes_on_only_while_it_has_nothing_to_pay_for(project, api):
    project.makepyfile(app=f"PROMPT = 'Answer from: '\n{APP}")
    record = ["--verity-record", "-overity_target=app:answer"]
    assert is_refused(gate(project, *record))
    assert api.requests == []
    assert gate(project, *record, "-overity_trust=full").ret == 0
    api.requests.clear()
    assert gate(project, *record).ret == 0
    project.makepyfile(app=f"PROMPT = 'Answer briefly from: '\n{APP}")
    assert is_refused(gate(project, *record))
    assert api.requests == []


def test_each_cassette_replays_with_its_own_trust(project):
    for trust, decision in (("full", "accept"), ("confirmed", "contradiction")):
        write_case(project, trust, decision, evidence=EVIDENCE, answer=DRAFT)
        flags = ["--verity-record", f"-overity_trust={trust}", f"cases/{trust}.yaml"]
        assert gate(project, *flags).ret == 0
    both = ["--verity", "cases/full.yaml", "cases/confirmed.yaml"]
    gate(project, *both).assert_outcomes(passed=2)
    gate(project, *both, "-overity_trust=full").assert_outcomes(passed=1, failed=1)


def test_the_commands_that_verify_are_refused(project, api, capsys):
    project.makefile(".md", returns=DRAFT)
    for command in (["ask", "How long?", "returns.md"], ["study", "cases", "--record"]):
        assert main(command) == 4
        assert "verity doctor" in capsys.readouterr().err
    assert api.requests == []
    assert main(["study", "cases", "--record", "--arm=plain"]) == 0


@pytest.mark.parametrize("words", [[], ["cases", "--live"]])
def test_the_doctor_needs_none(project, capsys, words):
    assert main(["doctor", *words]) == 0
    assert "verity_trust = confirmed (it is now unset)" in capsys.readouterr().out
