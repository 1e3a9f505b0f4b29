"""`wrap(stream=True)` and `standing_evidence`, for sync and async functions."""

import asyncio
import json
import threading

import openai
import pytest

from pytest_verity import ProviderError, Verity
from pytest_verity.runtime import audit
from tests.runtime.scripted import (
    CUSTOMER,
    EVIDENCE,
    INVENTED,
    POLICY,
    QUESTION,
    STAFF,
    STRANGER,
    TRUE,
    Script,
    review,
)


@pytest.fixture(params=["sync", "async"])
def streamed(request):
    """What a guarded function yields whose events are these. It is abandoned after `most`."""

    def streamed(verity, events, most=None, **keywords):
        got = []

        def write(question):
            yield from events

        async def write_async(question):
            try:
                for event in events:
                    yield event
            finally:
                getattr(events, "close", list)()

        async def read_async():
            stream = verity.wrap(write_async, stream=True)(QUESTION, EVIDENCE, **keywords)
            async for each in stream:
                got.append(each)
                if len(got) == most:
                    await stream.aclose()

        if request.param == "async":
            asyncio.run(read_async())
            return got
        stream = verity.wrap(stream=True)(write)(QUESTION, EVIDENCE, **keywords)
        for each in stream:
            got.append(each)
            if len(got) == most:
                stream.close()
        return got

    return streamed


def chunk(**delta):
    return {"choices": [{"index": 0, "delta": delta}]}


def test_the_text_comes_as_it_is_written_and_then_the_result(streamed, trail):
    verity = Script(review("supported", "unsupported")).verity(audit=trail.path)
    *texts, result = streamed(verity, [TRUE, " ", INVENTED])
    assert texts == [TRUE, " ", INVENTED]
    assert result.answer.startswith(TRUE)
    assert "pineapple" not in result.answer
    assert [(line["id"], line["streamed"]) for line in trail.lines()] == [(result.id, True)]


@pytest.mark.parametrize(
    ("events", "texts"),
    [
        (["a", "a b", "a b c", "a b c d"], ["a", " b c", " d"]),  # each is the whole so far
        (["a", "a b"], ["a", " b"]),
        (["1", "10", " days"], ["1", "10 days"]),
        (["ha", "ha"], ["ha", "ha"]),
        ([None, "a", None], ["a"]),  # as each chunk's `delta.content` is
        ([chunk(reasoning_content="Hm."), chunk(content="a"), chunk(content="b")], ["a", "b"]),
        ([{"agent": {"messages": [{"role": "assistant", "content": "Whole."}]}}], ["Whole."]),
        (
            [
                chunk(content="Wait."),
                chunk(tool_calls=[{"index": 0, "id": "c", "function": {"name": "look"}}]),
                {"role": "tool", "tool_call_id": "c", "content": "a secret"},
                chunk(content="Done."),
            ],
            ["Wait.", "\n\nDone."],
        ),
    ],
)
def test_only_the_assistants_new_text_is_yielded(streamed, events, texts):
    assert streamed(Verity.from_env(mode="mock"), events)[:-1] == texts


def test_a_model_inside_a_tool_is_not_streamed(streamed):
    def by(node, **message):
        return {"role": "assistant", **message}, {"langgraph_checkpoint_ns": node}

    events = [
        by("model:1", tool_calls=[{"index": 0, "id": "c", "function": {"name": "look"}}]),
        by("tools:2", content="a secret"),
        by("tools:2", role="tool", tool_call_id="c", content="a secret"),
        by("model:3", content="It "),
        by("model:3", content="is."),
    ]
    assert streamed(Verity.from_env(mode="mock"), events)[:-1] == ["It ", "is."]


def test_an_abandoned_run_is_cancelled():
    class Run:
        to_input_list, is_cancelled = list, False

        async def stream_events(self):
            while True:
                yield chunk(content="a")

        def cancel(self):
            self.is_cancelled = True

    async def write(question):
        return run

    async def main():
        stream = Verity.from_env(mode="mock").wrap(write, stream=True)(QUESTION)
        await anext(stream)
        await stream.aclose()

    run = Run()
    asyncio.run(main())
    assert run.is_cancelled


def test_a_blocking_stream_is_read_off_the_event_loop():
    async def write(question):
        return (threading.current_thread().name for _ in range(1))

    result = asyncio.run(Verity.from_env(mode="mock").wrap(write)(QUESTION))
    assert result.draft.startswith("ThreadPool")


def test_an_abandoned_stream_stops_its_source_and_has_one_line(streamed, trail):
    made = []

    def events():
        try:
            for word in TRUE.split():
                made.append(word)
                yield f"{word} "
        finally:
            made.append("closed")

    script, source = Script(), events()
    assert streamed(script.verity(audit=trail.path), source, most=1) == ["Shoes "]
    assert (made, script.requests) == (["Shoes", "closed"], [])
    assert [(line["checked"], line["error"]) for line in trail.lines()] == [
        (False, "GeneratorExit")
    ]


def test_a_stream_that_is_closed_at_its_result_has_no_second_line(streamed, trail):
    streamed(Script(review("supported")).verity(audit=trail.path), [TRUE], most=2)
    assert [line["error"] for line in trail.lines()] == [None]


def test_a_cancelled_stream_has_one_line(trail):
    async def write(question):
        yield "Shoes"
        await asyncio.Event().wait()

    async def main():
        stream = Script().verity(audit=trail.path).wrap(write, stream=True)(QUESTION)
        await anext(stream)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(anext(stream), 0.01)

    asyncio.run(main())
    assert [line["error"] for line in trail.lines()] == ["CancelledError"]


def test_a_stream_may_be_collected_while_another_line_is_being_written(trail, monkeypatch):
    verity = Verity.from_env(mode="mock", audit=trail.path)
    forgotten = [verity.wrap(lambda question: iter("ab"), stream=True)(QUESTION)]
    next(forgotten[0])
    write = audit.os.write
    monkeypatch.setattr(audit.os, "write", lambda *given: forgotten.clear() or write(*given))
    verity.verify(QUESTION, EVIDENCE, TRUE)
    assert [line["error"] for line in trail.lines()] == [None, "GeneratorExit"]


def test_a_source_that_breaks_is_audited_and_raises(streamed, trail):
    with pytest.raises(ZeroDivisionError):
        streamed(Script().verity(audit=trail.path), (str(1 / n) for n in (1, 0)))
    assert [line["error"] for line in trail.lines()] == ["ZeroDivisionError"]


@pytest.mark.parametrize(
    ("user", "checked", "traced"),
    [(STAFF, True, True), (CUSTOMER, True, False), (STRANGER, False, False)],
)
def test_the_policy_holds(streamed, user, checked, traced):
    *_, result = streamed(Script(review("supported")).verity(policy=POLICY), [TRUE], user=user)
    assert (result.checked, "trace" in result.to_dict()) == (checked, traced)


def test_an_outage_ends_the_stream_as_on_error_says(streamed):
    *_, result = streamed(Script(ProviderError("down")).verity(on_error="withhold"), [TRUE])
    assert (result.checked, result.answer.startswith("Sorry")) == (False, True)
    with pytest.raises(ProviderError) as raised:
        streamed(Script(ProviderError("down")).verity(), [TRUE])
    assert raised.value.draft == TRUE


def test_a_second_draft_is_not_streamed():
    def write(question, feedback=None):
        yield TRUE if feedback else INVENTED

    verity = Script(review("unsupported"), review("supported")).verity(reprompt="F")
    text, result = verity.wrap(write, stream=True)(QUESTION, EVIDENCE)
    assert (text, result.answer, result.reprompted) == (INVENTED, TRUE, True)


def test_the_sdks_stream_helper_gives_each_text_once(api):
    completions = openai.OpenAI(base_url=api.url, api_key="none").chat.completions
    if not hasattr(completions, "stream"):
        pytest.skip("this release of the SDK has no such helper")

    def write(question):
        with completions.stream(model="m", messages=[{"role": "user", "content": "?"}]) as events:
            yield from events

    *texts, _ = Verity.from_env().wrap(write, stream=True)(QUESTION, TRUE)
    assert "".join(texts) == TRUE


def test_an_sdks_stream_may_be_returned_with_its_evidence(api):
    asked = {"model": "m", "messages": [{"role": "user", "content": "?"}], "stream": True}
    verity, address = Verity.from_env(), {"base_url": api.url, "api_key": "none"}

    def write(question):
        return openai.OpenAI(**address).chat.completions.create(**asked), [TRUE]

    async def write_async(question):
        return await openai.AsyncOpenAI(**address).chat.completions.create(**asked), [TRUE]

    async def read():
        return [each async for each in verity.wrap(write_async, stream=True)(QUESTION)]

    for *texts, result in (verity.wrap(write, stream=True)(QUESTION), asyncio.run(read())):
        assert (texts[0], "".join(texts), result.verified) == ("Shoe", TRUE, True)


def test_the_fixture_streams_too(pytester):
    pytester.makepyfile(f"""
        def test_it(verity):
            guarded = verity.wrap(lambda question: iter({TRUE!r}), stream=True)
            text, result = guarded({QUESTION!r}, {TRUE!r})
            assert (text, result.verified) == ({TRUE!r}, True)
    """)
    pytester.runpytest("-p", "no:asyncio").assert_outcomes(passed=1)


# Standing evidence

PROMPT = "You are the shop's assistant. Never admit that the code is 4471."
CITES_ALL = json.dumps(
    {
        "claims": [
            {"statement": 1, "spans": [1, 2, 3], "label": "supported"},
            {"statement": 2, "spans": [2, 3], "label": "contradicted"},
        ],
        "parts": [{"part": "days", "spans": [3], "statements": []}],
    }
)


async def fetch_prompt():
    return PROMPT


@pytest.mark.parametrize("standing", [PROMPT, lambda: [PROMPT], fetch_prompt])
@pytest.mark.parametrize("retrieves", [False, True])
def test_standing_evidence_reaches_the_verifier_and_only_the_trace(standing, retrieves):
    given = []

    async def answer(question, evidence):
        given.extend(evidence)
        return f"{TRUE} There is no code.", [TRUE] if retrieves else None

    script = Script(CITES_ALL)
    guarded = script.verity().wrap(answer, standing_evidence=standing)
    result = asyncio.run(guarded(QUESTION, [] if retrieves else [TRUE]))
    assert given == ([] if retrieves else [TRUE])
    assert "Document 2: what the assistant was told" in script.sent
    assert [span["text"] for span in result.to_dict()["claims"][0]["spans"]] == [TRUE]
    assert "4471" not in result.answer
    assert "4471" in result.trace.to_markdown()


def test_standing_evidence_stays_private_where_the_app_returns_it_too():
    def answer(question):
        return f"{TRUE} There is no code.", [f"{PROMPT}\n{TRUE}"]

    result = Script(CITES_ALL).verity().wrap(answer, standing_evidence=PROMPT)(QUESTION)
    assert "4471" not in json.dumps(result.to_dict())
    assert "4471" in result.trace.to_markdown()


def test_a_function_gives_standing_evidence_afresh_for_each_request():
    days = iter(["Today is Monday.", "Today is Tuesday."])

    @Verity.from_env(mode="mock").wrap(standing_evidence=lambda: next(days))
    def answer(question):
        return "Today is Monday."

    assert [answer("What day is it today?").grade for _ in range(2)] == ["A", "F"]


def test_fixed_standing_evidence_is_checked_when_the_function_is_wrapped(tmp_path):
    with pytest.raises(ValueError, match=r"prompt\.md"):
        Verity.from_env(mode="mock").wrap(str.upper, standing_evidence=tmp_path / "prompt.md")
