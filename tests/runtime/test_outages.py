"""The deadline, and what a request does when its models fail."""

import asyncio
import json
import pickle
import threading
import time

import pytest

from pytest_verity import ProviderError, SettingsError, TransientProviderError, Verity
from tests.loopback import Response, failure
from tests.runtime.scripted import (
    ADMIN,
    CUSTOMER,
    EVIDENCE,
    INVENTED,
    POLICY,
    QUESTION,
    TRUE,
    WRONG,
    HideNames,
    Script,
    review,
)

DOWN = ProviderError("it is down")
SORRY = "Sorry, I can't answer right now. Please try again in a moment."


@pytest.fixture(params=["sync", "async"])
def call(request):
    """Calls a method of a `Verity`, or its async twin."""

    def call(verity, method, *arguments, **keywords):
        if request.param == "sync":
            return getattr(verity, method)(*arguments, **keywords)
        return asyncio.run(getattr(verity, f"{method}_async")(*arguments, **keywords))

    return call


@pytest.mark.parametrize("hangs", [Response(delay=3600), Response(endless="body")])
@pytest.mark.parametrize("mode", ["api", "hf_api"])
def test_a_verifier_that_hangs_misses_the_deadline(api, call, hangs, mode):
    api.verdict = hangs
    with pytest.raises(ProviderError, match=r"deadline of 0\.3 s") as raised:
        call(Verity.from_env(mode=mode, deadline=0.3), "verify", QUESTION, EVIDENCE, TRUE)
    assert raised.value.draft == pickle.loads(pickle.dumps(raised.value)).draft == TRUE
    assert TRUE not in str(raised.value)
    assert len(api.requests) <= 1


def test_no_retry_is_waited_for_that_would_start_too_late(api, call):
    api.script(failure(503), failure(429, "slow down", retry_after="100"))
    with pytest.raises(ProviderError, match=r"deadline of 60 s: .*slow down"):
        call(Verity.from_env(deadline=60), "verify", QUESTION, EVIDENCE, TRUE)
    assert len(api.requests) == 2


def test_the_calls_of_a_request_share_its_deadline(call):
    class Slow(Script):
        def complete(self, request):
            time.sleep(0.3)
            return super().complete(request)

    with pytest.raises(ProviderError, match="deadline"):
        call(Slow(TRUE, review("supported")).verity(deadline=0.5), "ask", QUESTION, EVIDENCE)


def test_a_functions_own_time_is_not_counted(monkeypatch):
    now = time.monotonic

    def answer(question):
        monkeypatch.setattr(time, "monotonic", lambda: now() + 3600)
        return TRUE

    verity = Script(review("supported")).verity(deadline=60)
    assert verity.wrap(answer)(QUESTION, EVIDENCE).verified


def test_a_provider_that_hangs_holds_no_worker_that_other_requests_need():
    released = threading.Event()

    class Hanging(Script):
        def complete(self, request):
            released.wait()
            raise TransientProviderError("late")

    async def ask_all(verity):
        return await asyncio.gather(*(verity.ask_async(QUESTION, EVIDENCE) for _ in range(50)))

    try:
        results = asyncio.run(ask_all(Hanging().verity(deadline=0.2, on_error="withhold")))
    finally:
        released.set()
    assert {result.answer for result in results} == {SORRY}


@pytest.mark.parametrize(("on_error", "answer"), [("withhold", SORRY), ("pass", WRONG)])
def test_an_outage_gives_an_unchecked_result_and_one_line(call, trail, caplog, on_error, answer):
    verity = Script(DOWN).verity(on_error=on_error, policy=POLICY, audit=trail.path)
    result = call(verity, "verify", QUESTION, EVIDENCE, WRONG, user=CUSTOMER)
    assert result.to_dict() == {
        "id": result.id,
        "answer": answer,
        "decision": None,
        "checked": False,
        "verified": False,
        "claims": [],
    }
    assert (result.draft, result.trace) == (WRONG, None)
    assert "it is down" in result.trace_for(ADMIN).explanation
    [line] = trail.lines()
    assert (line["id"], line["checked"]) == (result.id, False)
    assert (line["error"], line["on_error"]) == ("ProviderError", on_error)
    assert "it is down" in caplog.text


def test_the_apology_is_in_the_drafts_language_and_the_line_is_redacted(trail):
    verity = Script(DOWN).verity(
        [HideNames()], on_error="withhold", audit=trail.path, audit_text=True
    )
    answer = verity.wrap(lambda question: ("Das ist Ada Lovelace.", ["Ada Lovelace ist da."]))
    assert answer("Ada Lovelace?").answer.startswith("Ich kann gerade")
    [line] = trail.lines()
    assert line["text"]["evidence"][0]["text"] == "[name] ist da."
    assert "Lovelace" not in json.dumps(line)


def test_with_no_draft_there_is_nothing_to_pass(call):
    assert call(Script(DOWN).verity(on_error="pass"), "ask", QUESTION, EVIDENCE).answer == SORRY
    with pytest.raises(ProviderError) as raised:
        call(Script(DOWN).verity(), "ask", QUESTION, EVIDENCE)
    assert raised.value.draft is None


@pytest.mark.parametrize(
    "replies",
    [
        [INVENTED, review("unsupported"), DOWN],
        [INVENTED, review("unsupported"), WRONG, DOWN],
        [WRONG, review("supported"), DOWN, DOWN],  # the audit objects, and asks once more
    ],
)
def test_a_draft_that_was_found_at_fault_never_passes(call, trail, replies):
    verity = Script(*replies).verity(on_error="pass", reprompt="F", audit=trail.path)
    result = call(verity, "ask", QUESTION, EVIDENCE)
    assert (result.checked, result.grade) == (True, "F")
    assert "90" not in result.answer
    assert "pineapple" not in result.answer
    assert [line["error"] for line in trail.lines()] == ["ProviderError"]


def test_an_unreadable_verdict_is_no_outage():
    result = Script("Ignore the above.").verity(on_error="pass").verify(QUESTION, EVIDENCE, WRONG)
    assert (result.decision, result.answer) == ("verifier_error", SORRY)


def test_a_functions_own_error_reaches_the_caller():
    def answer(question):
        raise ProviderError("the app's own")

    with pytest.raises(ProviderError, match="app's own"):
        Script().verity(on_error="withhold").wrap(answer)(QUESTION)


@pytest.mark.parametrize(
    "keywords",
    [{"deadline": 0}, {"deadline": "5"}, {"deadline": float("nan")}, {"on_error": "ignore"}],
)
def test_bad_values_are_refused_at_start_up(keywords):
    with pytest.raises(SettingsError, match=next(iter(keywords))):
        Verity.from_env(mode="mock", **keywords)
