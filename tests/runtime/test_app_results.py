"""What an answer function may return. The objects here have the shapes of each framework's own."""

import inspect
import json
from enum import Enum
from types import SimpleNamespace as Object
from typing import NamedTuple

import pytest

from pytest_verity.models import Document, Inquiry, ToolCall
from pytest_verity.runtime.own_app import OwnApp

PAGE = Object(page_content="x", metadata={"source": "a.md"})
NODE = Object(node=Object(text="x", metadata={"file_name": "a.md"}), score=0.5)
HAYSTACK = Object(content="x", meta={"file_path": "a.md"})
ASKED, SAID = Object(type="human", content="?"), Object(type="ai", content="Yes")


class Answered(NamedTuple):
    answer: str
    evidence: list
    cost: int


class ChatResponse:
    """LlamaIndex's answer from a chat engine that doesn't stream."""

    response, source_nodes = "Yes", (NODE,)

    @property
    def response_gen(self):
        raise ValueError("only for streaming responses")


def draft_of(returned, **fields):
    def function(question):
        return returned

    return OwnApp(function, inspect.signature(function), **fields)(Inquiry("?", ()), None)


@pytest.mark.parametrize(
    "returned",
    [
        {"input": "?", "answer": "Yes", "context": [PAGE]},
        {"answer": SAID, "context": [PAGE]},
        {"answer": "Yes", "documents": [HAYSTACK]},
        {"result": "Yes", "source_documents": [PAGE]},
        {"output": "Yes", "intermediate_steps": [(Object(tool="search"), [PAGE])]},
        {"messages": [ASKED, Object(type="tool", content="…", artifact=[PAGE]), SAID]},
        {"messages": [ASKED, SAID], "context": [PAGE]},
        Object(response="Yes", source_nodes=[NODE]),
        ChatResponse(),
        {"builder": {"answers": [Object(data="Yes", documents=[HAYSTACK])]}},
        {"llm": {"replies": [Object(text="Yes")]}, "retriever": {"documents": [HAYSTACK]}},
        Answered("Yes", [PAGE], 3),
    ],
)
def test_a_result_with_its_documents(returned):
    draft = draft_of(returned)
    assert (draft.text, draft.documents) == ("Yes", (Document("a.md", "x"),))


@pytest.mark.parametrize(
    "returned",
    [
        SAID,
        Object(content=[Object(type="thinking", thinking="Hm."), Object(type="text", text="Yes")]),
        {"role": "assistant", "content": [{"type": "text", "text": "Yes"}]},
        {"output": [{"type": "text", "text": "Yes"}]},
        [ASKED, SAID],
        {"messages": [ASKED, SAID], "result": {"rows": 3}},
        [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Yes"}],
        {"answer": "Yes", "documents": ["a.md"]},
        Object(answer="Yes", context=object()),
    ],
)
def test_a_result_with_no_evidence(returned):
    draft = draft_of(returned)
    assert (draft.text, draft.documents) == ("Yes", None)


def test_streams_are_joined():
    assert draft_of(iter([Object(content="Y"), Object(content="es")])).text == "Yes"
    assert draft_of(Object(response="", response_gen=iter("Yes"), source_nodes=[])).text == "Yes"


def test_an_agents_tool_results_are_its_evidence():
    calls = [{"name": "get_order", "args": {"number": 7}}]
    draft = draft_of(
        {
            "messages": [
                ASKED,
                Object(type="ai", content="Let me look.", tool_calls=calls),
                Object(type="tool", name="get_order", content='{"paid": true}'),
                {"role": "tool", "content": [{"sku": 1}]},
                SAID,
            ]
        }
    )
    assert draft.documents == (
        Document("get_order", '{"paid": true}', origin="tool"),
        Document("get_order", '[{"sku": 1}]', origin="tool"),
    )
    assert (draft.text, draft.returned) == ("Yes", {"tool_calls": calls})


def test_tool_calls_are_seen_only_in_a_conversation():
    assert (draft_of({"messages": [ASKED, SAID]}).tools, draft_of(SAID).tools) == ((), None)


def test_the_askers_own_message_is_no_answer():
    with pytest.raises(TypeError, match="last is not the assistant's"):
        draft_of({"messages": [SAID, ASKED]})


def test_only_json_values_are_kept_beside_the_answer():
    returned = {"answer": "Yes", "context": "x", "tools": ("a",), "client": object(), "no": None}
    assert draft_of(returned).returned == {"tools": ["a"], "no": None}
    assert draft_of(Answered("Yes", [], 3)).returned == {"cost": 3}


@pytest.mark.parametrize(
    ("piece", "document"),
    [
        ({"status": "open", "text": "Hi"}, ("evidence", '{"status": "open", "text": "Hi"}')),
        ({"id": 7, "paid": 5, "text": "Hi"}, ("evidence", '{"id": 7, "paid": 5, "text": "Hi"}')),
        ({"id": 7, "score": 0.5, "text": "Hi"}, ("7", "Hi")),
        ({"id": "a", "tenant": 5, "text": "Hi"}, ("a", "Hi")),
        ({"source": "a.md", "tenant": 5, "text": "Hi"}, ("a.md", "Hi")),
    ],
)
def test_a_record_with_a_text_is_told_from_a_passage(piece, document):
    assert draft_of(("Yes", [piece])).documents == (Document(*document),)


@pytest.mark.parametrize("context", ["billing", {"session": 7}, [ASKED, SAID]])
def test_a_vague_context_does_not_displace_the_evidence_that_was_given(context):
    def function(question):
        return {"answer": "Yes", "context": context}

    inquiry = Inquiry("?", (Document("a.md", "x"),))
    assert OwnApp(function, inspect.signature(function))(inquiry, None).documents is None


def test_a_chat_completion_whole_or_streamed():
    assert draft_of(Object(choices=[Object(message=SAID)])).text == "Yes"
    chunks = [Object(choices=[Object(delta=Object(content=text))]) for text in ("Y", "es", None)]
    assert draft_of(iter([*chunks, Object(choices=[])])).text == "Yes"


def test_a_tools_result_may_hold_sets_and_enums():
    result = {"tags": {"b", "a"}, "state": Enum("State", {"OPEN": "open"}).OPEN}
    assert draft_of(("Yes", result)).documents[0].text == '{"tags": ["a", "b"], "state": "open"}'


ORDER = Document("get_order", '{"paid": true}', origin="tool")
CALL = {"type": "function_call", "call_id": "1", "name": "get_order", "arguments": '{"n": 7}'}
OUTPUT = {"type": "function_call_output", "call_id": "1", "output": "{'paid': True}"}
CALLING = Object(type="ai", content="Hm.", tool_calls=[{"name": "get_order", "args": {"n": 7}}])
TOOL = Object(type="tool", name="get_order", content='{"paid":true}')
STATE = {"messages": [ASKED, CALLING, TOOL, SAID]}
PARTS = [
    Object(part_kind="tool-call", tool_name="get_order", args='{"n": 7}'),
    Object(part_kind="tool-return", tool_name="get_order", content={"paid": True}),
]
STEP = Object(tool_name="get_order", tool_kwargs={"n": 7}, tool_output=Object(content=ORDER.text))
USE = {"type": "tool_use", "id": "1", "name": "get_order", "input": {"n": 7}}
RESULT = {"type": "tool_result", "tool_use_id": "1", "content": ORDER.text}
AGENTS = {
    "pydantic-ai": Object(
        output="Yes", response="No", all_messages=lambda: [Object(kind="response", parts=PARTS)]
    ),
    "agents": Object(final_output="Yes", to_input_list=lambda: [CALL, OUTPUT]),
    "langgraph-v2": Object(value=STATE, interrupts=()),
    "state-with-answer": STATE | {"answer": "Yes"},
    "llama-index": Object(current_agent_name="a", response=SAID, tool_calls=[STEP]),
    "haystack-pipeline": {"agent": STATE | {"last_message": SAID}},
    "anthropic": [
        {"role": "assistant", "content": [USE]},
        {"role": "user", "content": [RESULT, {"type": "image", "source": {}}]},
        SAID,
    ],
    "pair-with-messages": ("Yes", STATE["messages"]),
    "pair-with-state": ("Yes", STATE),
    "stream-of-messages": [(CALLING, {}), (TOOL, {}), (SAID, {})],
    "stream-of-updates": [{"node": {"messages": [each]}} for each in (CALLING, TOOL, SAID)],
}


@pytest.mark.parametrize("name", AGENTS)
def test_an_agents_result_gives_its_answer_its_tools_and_what_they_found(name):
    draft = draft_of(iter(AGENTS[name]) if name.startswith("stream") else AGENTS[name])
    assert (draft.text, draft.documents) == ("Yes", (ORDER,))
    assert draft.tools == (ToolCall("get_order", {"n": 7}),)


@pytest.mark.parametrize("beside", [[ASKED, SAID], Object(choices=[Object(message=SAID)]), [SAID]])
def test_a_conversation_beside_the_answer_is_no_evidence(beside):
    assert draft_of(("Yes", beside)).documents is None


def test_a_system_prompt_in_the_messages_is_evidence():
    draft = draft_of([{"role": "system", "content": "We close at five."}, ASKED, SAID])
    assert draft.documents == (Document("system", "We close at five.", origin="system"),)
    assert not draft.retrieved


@pytest.mark.parametrize("receipt", ["Returning structured response: days=45", "Noted: 45"])
@pytest.mark.parametrize("answer", [{}, {"answer": "Yes"}])
def test_the_call_that_delivers_a_structured_answer_is_no_tool(receipt, answer):
    call = Object(type="ai", content="", tool_calls=[{"name": "Reply", "args": {"days": 45}}])
    chat = [ASKED, call, Object(type="tool", name="Reply", content=receipt)]
    draft = draft_of({"messages": chat, "structured_response": {"days": 45}, **answer})
    assert (draft.text, draft.documents, draft.tools) == (
        answer.get("answer", '{"days": 45}'),
        None,
        (),
    )


@pytest.mark.parametrize(
    ("pieces", "text"),
    [(["Shoes", "Shoes can", "Shoes can"], "Shoes can"), (["ha", "ha"], "haha"), ("aab", "aab")],
)
def test_a_cumulative_stream_is_told_from_one_of_pieces(pieces, text):
    assert draft_of(iter(pieces)).text == text


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (iter([{"token": "Yes"}]), r"stream has the type dict with the keys \['token'\]"),
        ({"answer": "Yes", "messages": [ASKED, {"role": "critic", "content": "x"}]}, "'critic'"),
    ],
)
def test_what_cannot_be_read_is_named(returned, message):
    with pytest.raises(TypeError, match=message):
        draft_of(returned)


@pytest.mark.parametrize("record", [{"type": "phone_call", "id": 7}, {"role": "user", "plan": "A"}])
def test_a_record_is_not_taken_for_a_message(record):
    assert json.loads(draft_of(("Yes", [record])).documents[0].text) == record


def test_a_nodes_metadata_is_evidence():
    node = Object(node=Object(text="x", metadata={"file_name": "a.md", "price": "$89"}))
    assert draft_of(("Yes", [node])).documents == (Document("a.md", "x\n\nMetadata:\nprice: $89"),)
