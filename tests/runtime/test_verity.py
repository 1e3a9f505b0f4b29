import asyncio
import threading

import pytest

from pytest_verity import (
    EmptyDraftError,
    Finding,
    HookError,
    ProviderError,
    SettingsError,
    User,
    Verity,
)
from pytest_verity.limits import TooLargeError
from tests.runtime.scripted import (
    EVIDENCE,
    POLICY,
    QUESTION,
    STRANGER,
    TRUE,
    WRONG,
    HideNames,
    Script,
    review,
)


@pytest.fixture(params=["sync", "async"])
def call(request):
    def call(verity, method, *arguments, **keywords):
        if request.param == "sync":
            return getattr(verity, method)(*arguments, **keywords)
        return asyncio.run(getattr(verity, f"{method}_async")(*arguments, **keywords))

    return call


def test_ask_drafts_and_verifies(call):
    script = Script(TRUE, review("supported"))
    result = call(script.verity(verifier_model="judge"), "ask", QUESTION, EVIDENCE)
    assert (result.decision, result.grade, result.answer) == ("accept", "A", TRUE)
    assert (result.checked, result.verified) == (True, True)
    assert [span.text for span in result.claims[0].spans] == [TRUE]
    assert [request.model for request in script.requests] == ["m", "judge"]


def test_a_given_answer_takes_one_call_and_is_never_reprompted(call):
    script = Script(review("contradicted"))
    result = call(script.verity(reprompt="B"), "verify", QUESTION, EVIDENCE, WRONG)
    assert (result.decision, result.grade, result.draft) == ("contradiction", "F", WRONG)
    assert (result.checked, result.verified, len(script.requests)) == (True, False, 1)


def test_an_unreadable_verifier_withholds_the_draft(call):
    result = call(Script(WRONG, "Looks fine!").verity(), "ask", QUESTION, EVIDENCE)
    assert (result.decision, result.grade, result.checked) == ("verifier_error", None, False)
    assert not result.verified
    assert "90" not in result.answer


@pytest.mark.parametrize(
    ("replies", "error"),
    [
        ([OSError("down")], ProviderError),
        ([TRUE, ProviderError("down")], ProviderError),
        ([" "], EmptyDraftError),
    ],
)
def test_a_failure_raises_and_the_next_request_works(call, replies, error):
    verity = Script(*replies, TRUE, review("supported")).verity()
    with pytest.raises(error):
        call(verity, "ask", QUESTION, EVIDENCE)
    assert call(verity, "ask", QUESTION, EVIDENCE).verified


def test_a_user_who_is_not_admitted_gets_the_plain_draft_with_no_verifier_call(call):
    script = Script(WRONG)
    verity = script.verity(policy=POLICY)
    for result in (
        call(verity, "ask", QUESTION, EVIDENCE, user=STRANGER),
        call(verity, "verify", QUESTION, EVIDENCE, WRONG, user=STRANGER),
    ):
        assert (result.answer, result.checked, result.verified) == (WRONG, False, False)
        assert (result.decision, result.grade, result.claims) == (None, None, ())
        assert "'guest' is not in user_types" in result.reason
    assert len(script.requests) == 1
    with pytest.raises(EmptyDraftError):
        call(verity, "verify", QUESTION, EVIDENCE, "", user=STRANGER)


def test_each_app_reprompts_at_its_own_threshold(call):
    def rule(threshold):
        site = POLICY["verify_response"]
        return {"verify_response": {**site, "auto_reprompt_threshold": threshold}}

    policy = {**rule("off"), "apps": {"billing": rule("F")}}
    script = Script(*[WRONG, review("contradicted")] * 2, TRUE, review("supported"))
    verity = script.verity(policy=policy)
    assert not call(verity, "ask", QUESTION, EVIDENCE).reprompted
    result = call(verity, "ask", QUESTION, EVIDENCE, app="billing")
    assert (result.reprompted, result.grade, result.answer) == (True, "A", TRUE)


@pytest.mark.parametrize("kind", ["internal-user", "guest"])
def test_no_identity_and_no_redacted_text_reaches_the_provider(call, kind):
    script = Script(TRUE, review("supported"))
    verity = script.verity([HideNames()], policy=POLICY)
    user = User(id="user-8812", type=kind, roles=["night-shift"])
    evidence = {
        "id": "Ada Lovelace.md",
        "text": f"{TRUE} Ada Lovelace signs them.",
        "title": "By Ada Lovelace",
    }
    call(verity, "ask", f"I am Ada Lovelace. {QUESTION}", evidence, user=user, app="shoe-app")
    assert "[name] signs them" in script.sent
    for private in ("Lovelace", "user-8812", kind, "night-shift", "shoe-app"):
        assert private not in script.sent


def test_a_broken_redaction_sends_nothing(call):
    class Forgetful:
        def verity_redact(self, text):
            text.replace("a", "b")

    script = Script(TRUE)
    with pytest.raises(HookError):
        call(script.verity([Forgetful()]), "ask", QUESTION, EVIDENCE)
    assert script.requests == []


def test_hooks_do_not_run_on_the_event_loop():
    threads = set()

    class Spy:
        def verity_check(self):
            threads.add(threading.current_thread())

    asyncio.run(Script(TRUE, review("supported")).verity([Spy()]).ask_async(QUESTION, EVIDENCE))
    assert threads
    assert threading.current_thread() not in threads


def test_from_env_says_when_there_is_no_model(caplog):
    verity = Verity.from_env(mode="mock")
    assert verity.model is None
    assert "No model was used" in verity.ask(QUESTION, EVIDENCE).trace.to_markdown()
    assert "no model (the mode is mock)" in caplog.text


@pytest.mark.parametrize(("label", "verified"), [("unsupported", True), ("contradicted", False)])
def test_a_hook_that_confirms_gives_way_only_to_a_contradiction(label, verified):
    class Confirms:
        def verity_check(self, evidence):
            return Finding("confirms", "we know it", (evidence[0],))

    result = Script(review(label)).verity([Confirms()]).verify(QUESTION, EVIDENCE, TRUE)
    assert result.claims[0].verified is verified


def test_a_keyword_beats_the_environment(monkeypatch, caplog):
    monkeypatch.setenv("LLM_MODE", "api")
    monkeypatch.setenv("LLM_TRUST", "full")
    monkeypatch.setenv("MODEL_NAME", "from-environment")
    monkeypatch.setenv("LLM_BASE_URL", "http://127.0.0.1:9/v1")
    assert Verity.from_env().model == "from-environment"
    assert Verity.from_env(model="from-keyword").model == "from-keyword"
    assert "no model" not in caplog.text


def test_settings_arrive_and_a_service_is_not_paced_unless_it_asks():
    seen = []

    class Spy:
        def verity_provider(self, settings):
            seen.append(settings)

    Script().verity([Spy()], trust="confirmed", nli_model="nli", reprompt="c")
    Script().verity([Spy()], call_delay=1.5)
    assert (seen[0].trust, seen[0].nli_model, seen[0].reprompt) == ("confirmed", "nli", "C")
    assert (seen[0].call_delay, seen[0].max_calls_per_minute, seen[1].call_delay) == (0, 0, 1.5)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"reprompt": "A"}, SettingsError, "reprompt must be one of"),
        ({"mode": "apy"}, SettingsError, "unknown mode"),
        ({"api_key": "x"}, TypeError, "no setting 'api_key'"),
        ({"policy": {}, "reprompt": "C"}, SettingsError, "auto_reprompt_threshold"),
        ({"policy": {"trace": {}}}, ValueError, "did you mean 'traces'"),
        ({"plugins": [HideNames().verity_redact]}, HookError, "has no hook"),
    ],
)
def test_a_bad_setting_is_refused_at_once(keywords, error, message):
    with pytest.raises(error, match=message):
        Verity.from_env(**{"mode": "mock", **keywords})


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((" ", EVIDENCE, TRUE), ValueError, "question is empty"),
        ((None, EVIDENCE, TRUE), TypeError, "question must be a text"),
        ((QUESTION, EVIDENCE, None), TypeError, "answer must be a text"),
        ((QUESTION, None, TRUE), TypeError, "not NoneType"),
        ((QUESTION, b"bytes", TRUE), TypeError, "the type bytes"),
        ((QUESTION, {"file": "notes.txt"}, TRUE), TypeError, 'no text under "text"'),
        ((QUESTION, [object()], TRUE), TypeError, "the type object"),
    ],
)
def test_a_bad_argument_is_named(call, arguments, error, message):
    with pytest.raises(error, match=message):
        call(Script().verity(), "verify", *arguments)


def test_the_models_see_the_conversation_redacted(call):
    script = Script(TRUE, review("supported"))
    history = [{"role": "user", "content": "Ada Lovelace bought shoes."}]
    asker = "Ada Lovelace is a member."
    call(script.verity([HideNames()]), "ask", QUESTION, EVIDENCE, history=history, asker=asker)
    for request in script.requests:
        assert "[name] bought shoes." in request.messages[-1]["content"]
        assert "[name] is a member." in request.messages[-1]["content"]
    assert "Lovelace" not in script.sent


@pytest.mark.parametrize("part", ["question", "evidence", "answer", "history", "asker"])
def test_a_huge_text_is_refused_before_any_hook_or_model_reads_it(call, part):
    class Spy:
        def verity_redact(self, text):
            assert len(text) < 1000
            return text

    huge = "Shoes fit. " * 900_000
    arguments = {"question": QUESTION, "evidence": EVIDENCE, "answer": TRUE}
    arguments[part] = [{"role": "user", "content": huge}] if part == "history" else huge
    with pytest.raises(TooLargeError, match=f"the {part} is too large: the limit is"):
        call(Script().verity([Spy()]), "verify", **arguments)
