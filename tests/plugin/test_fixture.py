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


WITH_FIXTURES = f"""
import os, pytest, requests

def post(path, text):
    body = {{"messages": [{{"role": "user", "content": text}}]}}
    return requests.post(os.environ["LLM_BASE_URL"] + path, json=body).json()

@pytest.fixture(autouse=True)
def store():
    post("/stores", "Make one.")
    yield
    post("/stores/delete", "Drop it.")

@pytest.fixture
def answer():
    return post("/chat/completions", "Be brief.")["choices"][0]["message"]["content"]

@pytest.mark.parametrize("question", ["How long?", "How many days?"])
def test_app(answer, question, verity):
    assert verity.verify(question, {EVIDENCE!r}, answer).grade == "A"
"""


def test_the_requests_of_its_other_fixtures_are_replayed(project, api):
    project.write("test_it.py", WITH_FIXTURES)
    assert project.pytest("--verity-record").ret == 0
    api.requests.clear()
    project.pytest().assert_outcomes(passed=2)
    assert not api.requests


@pytest.mark.parametrize("text", ["Make one.", "Be brief.", "Drop it."])
def test_a_fixtures_stale_request_is_an_error_of_its_own_test_alone(project, api, text):
    project.write("test_it.py", WITH_FIXTURES)
    assert project.pytest("--verity-record").ret == 0
    api.requests.clear()
    project.write("test_it.py", WITH_FIXTURES.replace(text, "Something else."))
    later = (
        "import os, requests\ndef test_later(): requests.post(os.environ['LLM_BASE_URL'], json={})"
    )
    project.write("test_later.py", later)
    result = project.pytest("-rA")
    assert "Something else." in said(result)
    assert all(f"ERROR test_it.py::test_app[How {each}" in said(result) for each in "lm")
    assert "AssertionError" not in said(result)
    assert "PASSED test_later.py" in said(result)
    assert [request.body for request in api.requests] == [{}]


def test_a_forgotten_mode_leaves_other_tests_their_fixtures(project, api, monkeypatch):
    source = "def test_a(tmp_path, verity): verity.ask('How long?', 'A week.')\n"
    project.write("test_it.py", source + "def test_b(tmp_path): assert tmp_path.exists()")
    project.pytest("--verity-record")
    monkeypatch.delenv("LLM_MODE")
    result = project.pytest()
    result.assert_outcomes(errors=1, passed=1)
    assert "verity_mode = api" in said(result)


def test_a_project_may_have_a_verity_fixture_of_its_own(project):
    own = "import pytest\n@pytest.fixture\ndef verity(tmp_path): return 7\n"
    project.write("test_it.py", own + "def test_it(monkeypatch, verity): assert verity == 7")
    result = project.pytest()
    result.assert_outcomes(passed=1)
    assert "Mock mode" not in said(result)


FORWARDING = f"""
import asyncio, os, requests

QUESTION, EVIDENCE = "How long?", {EVIDENCE!r}

def ask(question, evidence=None):
    reply = requests.post(os.environ["LLM_BASE_URL"] + "/ask", json={{"question": question}})
    return reply.json()["choices"][0]["message"]["content"]

def test_given(verity):
    assert verity.verify(QUESTION, EVIDENCE, ask(QUESTION)).grade == "A"

def test_async(verity):
    assert asyncio.run(verity.verify_async(QUESTION, EVIDENCE, ask(QUESTION))).grade == "A"

def test_wrapped(verity):
    assert verity.wrap(ask)(QUESTION, EVIDENCE).grade == "A"
"""


@pytest.mark.parametrize(("listed_in", "asked"), [("live_hosts", 3), ("recorded_hosts", 0)])
def test_the_service_under_test_is_not_frozen(project, api, listed_in, asked):
    project.write("test_it.py", FORWARDING)
    for flags in (["--verity-record"], []):
        result = project.pytest(*flags)
        result.assert_outcomes(failed=3)
        assert "would freeze that service" in said(result)
    project.pytest("--verity-live").assert_outcomes(passed=3)
    project.ini(**{listed_in: "127.0.0.1"})
    assert project.pytest("--verity-record").ret == 0
    api.requests.clear()
    assert (project.pytest().ret, len(api.requests)) == (0, asked)
