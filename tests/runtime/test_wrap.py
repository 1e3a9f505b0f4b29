import asyncio
import inspect
import itertools
from types import SimpleNamespace

import pytest

from pytest_verity import EmptyDraftError
from pytest_verity.limits import TooLargeError
from tests.runtime.scripted import (
    EVIDENCE,
    POLICY,
    QUESTION,
    STAFF,
    STRANGER,
    TRUE,
    WRONG,
    HideNames,
    Script,
    review,
)


def test_the_function_gets_redacted_texts_and_what_else_it_names():
    seen = []

    @Script(review("supported")).verity([HideNames()]).wrap
    def answer(question, evidence, user, topic):
        """Our assistant."""
        seen.append((question, evidence, user, topic))
        return TRUE

    result = answer(f"Ada Lovelace: {QUESTION}", [TRUE, "Ada Lovelace"], user=STAFF, topic=[1])
    assert result.verified
    assert seen == [(f"[name]: {QUESTION}", [TRUE, "[name]"], STAFF, [1])]
    assert (answer.__name__, answer.__doc__) == ("answer", "Our assistant.")


@pytest.mark.parametrize(
    "returned",
    [
        (TRUE, [EVIDENCE]),
        {"answer": TRUE, "evidence": EVIDENCE},
        SimpleNamespace(answer=TRUE, evidence=[{"id": "faq", "text": EVIDENCE}]),
    ],
)
def test_an_async_function_may_retrieve_its_own_evidence(returned):
    @Script(review("supported")).verity().wrap
    async def answer(question):
        await asyncio.sleep(0)
        return returned

    assert inspect.iscoroutinefunction(answer)
    result = asyncio.run(answer(QUESTION))
    assert (result.decision, result.claims[0].spans[0].text) == ("accept", TRUE)


@pytest.mark.parametrize(
    ("second", "label", "grade", "kept"),
    [(TRUE, "supported", "A", 1), (WRONG, "contradicted", "F", 0)],
)
def test_a_function_that_takes_feedback_is_reprompted(second, label, grade, kept):
    told = []

    @Script(review("contradicted"), review(label)).verity(reprompt="F").wrap
    def answer(question, evidence, feedback):
        told.append(feedback)
        return second if feedback else WRONG

    result = answer(QUESTION, EVIDENCE)
    assert (result.grade, result.trace.kept) == (grade, kept)
    assert [attempt.draft for attempt in result.trace.attempts] == [WRONG, second]
    assert told[0] is None
    assert "90 days" in told[1]


def test_a_streamed_answer_is_joined_before_it_is_verified():
    verity = Script(review("supported"), review("supported")).verity()

    def stream(query, passages):
        yield from (passages[0][:9], passages[0][9:])

    async def stream_later(question, evidence):
        for piece in stream(question, evidence):
            yield piece

    assert verity.wrap(stream)(QUESTION, TRUE).answer == TRUE
    assert asyncio.run(verity.wrap(stream_later)(QUESTION, TRUE)).answer == TRUE


def test_one_that_takes_none_is_asked_once():
    answer = Script(review("contradicted")).verity(reprompt="F").wrap(lambda question: WRONG)
    assert not answer(QUESTION, EVIDENCE).reprompted


def test_a_user_who_is_not_admitted_gets_the_functions_answer():
    answer = Script().verity(policy=POLICY).wrap(lambda question: WRONG)
    result = answer(QUESTION, EVIDENCE, user=STRANGER)
    assert (result.answer, result.checked) == (WRONG, False)


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda question: {}["key"], KeyError, "key"),
        (lambda question: None, EmptyDraftError, "no text"),
        (lambda question: 30, TypeError, "must return a text"),
        (lambda question: asyncio.sleep(0), TypeError, "async def"),
        (lambda: TRUE, TypeError, "question"),
    ],
)
def test_a_function_that_gives_no_answer_raises(function, error, message):
    with pytest.raises(error, match=message):
        Script().verity().wrap(function)(QUESTION, EVIDENCE)


HISTORY = [{"role": "user", "content": "I am Ada Lovelace."}]


def test_the_verifier_sees_no_history_where_conversation_is_off():
    seen, script = [], Script(review("supported"))
    answer = script.verity([HideNames()]).wrap(
        lambda question, **more: seen.append(more) or TRUE, conversation=False
    )
    answer(QUESTION, TRUE, history=HISTORY, asker=17)
    assert seen == [{"evidence": [TRUE], "history": HISTORY, "asker": 17}]
    assert "I am" not in script.sent


def test_a_conversation_reaches_the_verifier_and_the_function_redacted():
    seen, script = [], Script(*[review("supported")] * 4)
    verity = script.verity([HideNames()])

    @verity.wrap
    def names_it(question, history="the default"):
        seen.append(history)
        return TRUE

    def takes_anything(question, **more):
        seen.append(more["history"])
        return TRUE

    names_it(QUESTION, TRUE, history=HISTORY, asker="Is a member.")
    names_it(QUESTION, TRUE)
    for function in (takes_anything, lambda question: TRUE):
        verity.wrap(function)(QUESTION, TRUE, history=HISTORY)
    redacted = [{"role": "user", "content": "I am [name]."}]
    assert seen == [redacted, "the default", redacted]
    assert "I am [name]." in script.sent
    assert "Is a member." in script.sent
    assert "history" in inspect.signature(names_it).parameters


def test_a_history_of_another_shape_is_told_what_to_set():
    answer = Script().verity().wrap(lambda question, history: TRUE)
    with pytest.raises(TypeError, match=r"message 1 of history .* conversation=False"):
        answer(QUESTION, EVIDENCE, history=[("Hi", "Hello")])


def test_a_stream_that_never_ends_is_refused():
    answer = Script().verity().wrap(lambda question: itertools.repeat("and so on " * 100))
    with pytest.raises(TooLargeError, match="the answer is too large"):
        answer(QUESTION, EVIDENCE)


@pytest.mark.parametrize(
    ("draft", "label"), [(TRUE, "supported"), (WRONG, "contradicted"), ("I can't say.", "abstains")]
)
@pytest.mark.parametrize("role", ["system", "tool"])
def test_only_a_trace_quotes_a_system_prompt_or_a_tools_result(draft, label, role):
    private = "Shoes go back within 30 days, says the internal memo."

    @Script(review(label)).verity().wrap
    def answer(question):
        said = [(role, private), ("user", question), ("assistant", draft)]
        return [{"role": who, "content": text} for who, text in said]

    result = answer(QUESTION)
    assert (result.verified, "memo" in str(result.to_dict())) == (label == "supported", False)
    assert "memo" in result.trace.to_markdown()
