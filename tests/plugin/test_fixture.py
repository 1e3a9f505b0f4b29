import pytest

from tests.loopback import failure
from tests.plugin.conftest import EVIDENCE, WRONG, said

TESTS = f"""
import asyncio
from pytest_verity import Result

QUESTION, EVIDENCE = "Within how many days can shoes be returned?", {EVIDENCE!r}

def test_sync(verity):
    result = verity.ask(QUESTION, EVIDENCE)
    assert isinstance(result, Result)
    assert (result.decision, result.grade) == ("accept", "A")
    assert verity.verify(QUESTION, [EVIDENCE], {WRONG!r}).grade == "F"

def test_async(verity):
    async def both():
        return await asyncio.gather(
            verity.ask_async(QUESTION, EVIDENCE),
            verity.verify_async(QUESTION, EVIDENCE, {WRONG!r}),
        )
    assert [result.grade for result in asyncio.run(both())] == ["A", "F"]
"""

OWN_TRAFFIC = f"""
import os, requests

def test_app(verity):
    body = {{"messages": [{{"role": "user", "content": "PROMPT"}}]}}
    try:
        reply = requests.post(os.environ["LLM_BASE_URL"] + "/chat/completions", json=body)
    except Exception:
        return  # as an app with a fallback would
    answer = reply.json()["choices"][0]["message"]["content"]
    assert verity.verify("How long?", {EVIDENCE!r}, answer).grade == "A"
"""


def test_mock_mode_needs_no_flag_and_says_so(project):
    project.write("test_it.py", TESTS)
    result = project.pytest()
    result.assert_outcomes(passed=2)
    assert "Mock mode: no model was called" in said(result)


def test_record_then_replay_without_the_gate(project, api):
    project.write("test_it.py", TESTS)
    project.cases("unselected")
    result = project.pytest("--verity-record", "-k", "test_it")
    assert result.ret == 0
    assert "Spent 8 calls" in said(result)  # each wrong answer is reviewed twice
    assert project.pytest().ret == 0
    assert (len(project.cassettes), len(api.requests)) == (2, 8)


def test_a_missing_cassette_fails_with_no_traceback_of_ours(project, api):
    project.write("test_it.py", TESTS)
    result = project.pytest("-k", "test_sync")
    result.assert_outcomes(failed=1, deselected=1)
    assert "pytest --verity-record" in said(result)
    assert "pytest_verity/" not in said(result)
    assert not api.requests


def test_a_stale_request_fails_the_test_though_the_app_swallows_it(project, api):
    project.write("test_it.py", OWN_TRAFFIC)
    assert project.pytest("--verity-record").ret == 0
    assert project.pytest().ret == 0
    project.write("test_it.py", OWN_TRAFFIC.replace("PROMPT", "A better prompt"))
    result = project.pytest()
    result.assert_outcomes(failed=1)
    assert "A better prompt" in said(result)
    assert len(api.requests) == 2


def test_a_forgotten_mode_is_an_error(project, api, monkeypatch):
    project.write("test_it.py", TESTS)
    project.pytest("--verity-record")
    monkeypatch.delenv("LLM_MODE")
    result = project.pytest()
    result.assert_outcomes(errors=2)
    assert "verity_mode = api" in said(result)


def test_a_bad_key_stops_the_run(project, api):
    project.write("test_it.py", TESTS)
    api.draft = failure(401)
    project.pytest("--verity-record").assert_outcomes(failed=1)


WRAPPED = f"""
import asyncio
from pytest_verity import Verity

def test_wrapped(verity):
    assert isinstance(verity, Verity)

    @verity.wrap(conversation=True)
    async def answer(question, evidence):
        return evidence[0]

    history = [{{"role": "user", "content": "I bought shoes."}}]
    assert asyncio.run(answer("How long can I return them?", {EVIDENCE!r}, history=history)).checked
"""


def test_it_is_a_verity_whose_conversations_are_recorded(project, api):
    project.write("test_it.py", WRAPPED)
    assert project.pytest("--verity-record").ret == 0
    assert (project.pytest().ret, len(api.requests)) == (0, 1)
    # Of another length, or pytest may take the bytecode of the same second as current.
    project.write("test_it.py", WRAPPED.replace("bought shoes", "bought sandals"))
    assert "bought sandals" in said(project.pytest())


def test_fixture_tests_are_no_cases(project):
    project.write("test_it.py", TESTS)
    assert project.gate().ret == pytest.ExitCode.TESTS_FAILED
