"""An app's cassettes through reprompts, a new verifier, and its own start."""

from types import SimpleNamespace

import pytest

from pytest_verity.cassettes.format import MissingCassetteError, StaleCassetteError
from pytest_verity.models import Finding
from tests.cassettes.conftest import case, restart
from tests.loopback import DRAFT

CHAT = """
import json, urllib.request

def chat(prompt):
    body = json.dumps({"messages": [{"role": "user", "content": prompt}]}).encode()
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(URL + "/chat/completions", body, headers)
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]
"""
PLAIN = CHAT + "def answer(question): return chat(question)"
LISTENING = CHAT + "def answer(question, feedback=None): return chat(f'{question} {feedback}')"
OFFLINE = f"def answer(question, feedback=None): return {DRAFT!r} if feedback else 'Boots fly.'"


def objecting(reason):
    """Settings under which every draft is reprompted, with `reason` in the feedback."""
    check = SimpleNamespace(verity_check=lambda: Finding("objects", reason))
    return {"reprompt": "F", "plugins": [check]}


def app_requests(server):
    return [request.prompt for request in server.requests if not request.is_verify]


def test_an_app_that_takes_feedback_is_reprompted(recorder, app, server):
    target = app(LISTENING)
    recorded = recorder("record", target=target, **objecting("too vague")).run_case(case())
    assert "too vague" in app_requests(server)[1]
    assert recorder("replay", target=target, **objecting("too vague")).run_case(case()) == recorded
    assert (len(recorded.attempts), len(server.requests)) == (2, 4)


@pytest.mark.parametrize("source", [LISTENING, OFFLINE], ids=["http", "no http"])
def test_a_cassette_with_no_second_attempt_keeps_the_first(recorder, app, server, source):
    target = app(source)
    recorder("record", target=target).run_case(case())
    asked = len(server.requests)
    run = recorder("replay", target=target, **objecting("too vague")).run_case(case())
    assert (len(run.attempts), run.reprompt_reason, len(server.requests)) == (1, None, asked)


def test_a_second_attempt_is_stale_for_the_apps_changes_and_not_for_ours(recorder, app):
    target = app(LISTENING)
    recorder("record", target=target, **objecting("too vague")).run_case(case())
    reworded = recorder("replay", target=target, **objecting("unclear")).run_case(case())
    assert len(reworded.attempts) == 2
    changed = app(LISTENING.replace("{feedback}", '{feedback and "Try harder."}'))
    with pytest.raises(StaleCassetteError, match="Try harder"):
        recorder("replay", target=changed, **objecting("too vague")).run_case(case())


def test_reverifying_sends_none_of_the_apps_requests(recorder, app, server):
    target = app(PLAIN + "\nchat('at import')")
    recorder("record", target=target).run_case(case())
    restart(target)
    again = recorder("reverify", target=target).run_case(case())
    assert [request.is_verify for request in server.requests] == [False, False, True, True]
    assert recorder("replay", target=target).run_case(case()) == again
    with pytest.raises(StaleCassetteError, match="Who pays"):
        recorder("reverify", target=target).run_case(case(question="Who pays?"))
    with pytest.raises(MissingCassetteError):
        recorder("reverify", target=target).run_case(case("new"))
    assert len(server.requests) == 4


@pytest.mark.parametrize(("how", "sent"), [("record", 0), ("reverify", 0), ("rerecord", 2)])
def test_a_new_model_takes_the_apps_traffic_from_the_old_one(recorder, app, server, how, sent):
    target = app(PLAIN + "\nchat('at import')")
    old = recorder("record", target=target)
    old.run_case(case())
    restart(target)
    with pytest.raises(MissingCassetteError):
        recorder("replay", target=target, model="large").run_case(case())
    recording = recorder(how, target=target, model="large")
    recorded = recording.run_case(case())
    assert (len(app_requests(server)), recording.ledger.reused) == (2 + sent, 0 if sent else 1)
    assert server.requests[-1].body["model"] == "large"
    old.path("shoes").unlink()
    restart(target)
    assert recorder("replay", target=target, model="large").run_case(case()) == recorded


def test_a_stale_start_is_explained_once(recorder, app, monkeypatch):
    target = app(PLAIN + "\nimport os\nchat(os.environ['PAGE'])")
    monkeypatch.setenv("PAGE", "The old page")
    recorder("record", target=target).run_case(case())
    restart(target)
    monkeypatch.setenv("PAGE", "The new page")
    replaying, messages = recorder("replay", target=target), []
    for name in ("first", "second", "third"):
        with pytest.raises(StaleCassetteError) as raised:
            replaying.run_case(case(name))
        messages.append(str(raised.value))
    assert ["The new page" in message for message in messages] == [True, False, False]
    assert "the error of the case first" in messages[1]


def test_two_targets_that_share_an_index_may_start_in_any_order(recorder, app):
    index = app(PLAIN + "\nchat('at import')")
    one, two = (app(f"from {index.partition(':')[0]} import answer") for _ in range(2))
    recording = recorder("record")
    for name, target in (("one", one), ("two", two)):
        recording.run_case(case(name, target=target))
    restart(index, one, two)
    replaying = recorder("replay")
    assert replaying.run_case(case("two", target=two)).verdict.decision == "accept"
    assert replaying.unused(["one", "two"], targets=[two]) == []


def test_the_start_of_a_module_that_is_no_target_any_more_is_unused(recorder, app):
    old, new = (app(PLAIN + f"\nchat({word!r})") for word in ("old", "new"))
    for target in (old, new):
        recording = recorder("record", target=target)
        recording.run_case(case())
    assert [path.stem for path in recording.unused(["shoes"], targets=[])] == [old.split(":")[0]]
    assert recording.unused(["shoes"], targets=[old]) == recording.unused(["shoes"]) == []


def test_a_request_that_changed_into_another_cases_is_stale(recorder, app, server):
    source = CHAT + "def answer(question, tier): return chat(f'For the {tier} tier: {question}')"
    basic, plus = (case(tier, inputs={"tier": tier}) for tier in ("basic", "plus"))
    for each in (basic, plus):
        recorder("record", target=app(source)).run_case(each)
    buggy = app(source.replace("{tier}", "basic"))
    with pytest.raises(StaleCassetteError, match=r"\+ content: For the basic tier"):
        recorder("replay", target=buggy).run_case(plus)
    recorded = recorder("record", target=buggy).run_case(plus)
    assert (len(app_requests(server)), recorder("replay", target=buggy).run_case(plus)) == (
        3,
        recorded,
    )
