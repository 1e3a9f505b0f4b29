"""What an answer function may return. The objects here have the shapes of each framework's own."""

import inspect
from enum import Enum
from types import SimpleNamespace as Object
from typing import NamedTuple

import pytest

from pytest_verity.models import Document, Inquiry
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
