"""One agent in every framework and SDK: what is read from its traffic, and from its result."""

import asyncio
import importlib
import inspect
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry, ToolCall
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.settings import Settings
from tests.cassettes.conftest import case
from tests.clients import models
from tests.clients.models import ANSWER, ARGUMENTS, ORDER, QUESTION, SYSTEM
from tests.loopback import Response

KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
PROMPT = Document("system", SYSTEM, origin="system")
RESULT = Document("get_order", json.dumps(ORDER, ensure_ascii=False), origin="tool")
CALLS = (ToolCall("get_order", ARGUMENTS),)
STRUCTURED = json.dumps({"text": ANSWER})


@pytest.fixture(autouse=True)
def _app(server, monkeypatch):
    server.draft = models.model
    monkeypatch.setenv("APP_URL", server.url)
    monkeypatch.syspath_prepend(Path(__file__).with_name("apps"))
    sys.modules.pop("order_agents", None)
    for name in KEYS:
        monkeypatch.setenv(name, "sk-secret-0001")


@pytest.fixture
def gate(server, tmp_path):
    """Records a function of the app, and returns the run once a replay has given the same."""

    def run(how, function, inputs):
        settings = Settings(mode="api", model="tiny", base_url=server.url, trust="full")
        app = AppOptions(target=f"order_agents:{function}", recorded_hosts=("127.0.0.1",))
        recorder = Recorder(settings, Hooks(), tmp_path, MODES[how], app)
        try:
            return recorder.run_case(case(question=QUESTION, documents=None, inputs=inputs))
        finally:
            recorder.close()

    def gate(function, **inputs):
        recorded = run("record", function, inputs)
        server.requests.clear()
        replayed = run("replay", function, inputs)
        assert replace(replayed, returned={}) == replace(recorded, returned={})
        assert not server.requests
        return recorded

    return gate


def wrapped(name, **inputs):
    """The function's draft as `wrap` reads it, with no traffic to go by."""
    function = getattr(importlib.import_module("order_agents"), name)

    async def answer(question):
        return function(question, **inputs)

    app = OwnApp(answer, inspect.signature(answer))
    return asyncio.run(asyncio.wait_for(app(Inquiry(QUESTION, ()), None), 60))


@pytest.mark.parametrize(
    "library",
    [
        *("langgraph", "pydantic_ai", "agents", "llama_index", "haystack"),
        *("openai", "responses", "anthropic", "google_genai", "boto3"),
    ],
)
def test_each_gives_the_same_evidence_and_calls_from_its_text_alone(gate, library):
    run = gate(f"{library}_text")
    assert (run.verdict.draft, run.inquiry.documents, run.tools) == (
        ANSWER,
        (PROMPT, RESULT),
        CALLS,
    )


# Each function, its inputs, its answer, and the evidence that its result has without the traffic.
RESULTS = [
    ("pydantic_ai_validated", {}, f"{ANSWER} Have $20 on us!", (PROMPT, RESULT)),
    ("pydantic_ai_structured", {}, STRUCTURED, (PROMPT, RESULT)),
    ("pydantic_ai_events", {}, ANSWER, (PROMPT, RESULT)),
    ("agents_result", {}, ANSWER, (PROMPT, RESULT)),
    ("agents_streamed", {}, ANSWER, (PROMPT, RESULT)),
    ("agents_events", {}, ANSWER, (RESULT,)),
    ("langgraph_v2", {}, ANSWER, (RESULT,)),
    ("langgraph_tool_strategy", {}, STRUCTURED, (RESULT,)),
    ("langgraph_return_direct", {}, RESULT.text, (RESULT,)),
    ("langgraph_state", {}, ANSWER, (RESULT,)),
    ("langgraph_pair", {}, ANSWER, (RESULT,)),
    ("langgraph_events", {}, ANSWER, (RESULT,)),
    ("langgraph_stream", {"mode": "messages"}, ANSWER, (RESULT,)),
    ("langgraph_stream", {"mode": "updates"}, ANSWER, (RESULT,)),
    ("langgraph_stream", {"mode": "values"}, ANSWER, (RESULT,)),
    ("langgraph_stream", {"mode": ["messages", "updates"]}, ANSWER, (RESULT,)),
    ("langgraph_stream", {"mode": ["messages", "updates"], "version": "v2"}, ANSWER, (RESULT,)),
    ("llama_index_handler", {}, ANSWER, (RESULT,)),
    ("llama_index_events", {}, ANSWER, (RESULT,)),
    ("haystack_result", {}, ANSWER, (PROMPT, RESULT)),
    ("haystack_pipeline", {}, ANSWER, (PROMPT, RESULT)),
    ("haystack_chunks", {}, ANSWER, (RESULT,)),
    ("sdk_result", {"loop": "openai_chat"}, ANSWER, (PROMPT, RESULT)),
    ("sdk_result", {"loop": "anthropic_loop"}, ANSWER, (RESULT,)),
    ("sdk_result", {"loop": "boto3_converse"}, ANSWER, (RESULT,)),
    ("sdk_result", {"loop": "google_genai"}, ANSWER, (RESULT,)),
    ("openai_chat", {"stream": True}, ANSWER, None),
    ("openai_responses", {"stream": True}, ANSWER, None),
    ("anthropic_loop", {"stream": True}, ANSWER, None),
    ("google_genai", {"stream": True}, ANSWER, None),
    ("boto3_converse", {"stream": True}, ANSWER, None),
]


@pytest.mark.parametrize(
    ("function", "inputs", "answer", "documents"),
    RESULTS,
    ids=["-".join([each[0], *map(str, each[1].values())]) for each in RESULTS],
)
def test_a_result_is_read_with_its_traffic_and_without(gate, function, inputs, answer, documents):
    draft = wrapped(function, **inputs)
    assert (draft.text, draft.documents, draft.tools) == (answer, documents, CALLS)
    run = gate(function, **inputs)
    assert (run.verdict.draft, run.tools) == (answer, CALLS)
    assert sorted(run.inquiry.documents, key=lambda each: each.id) == [RESULT, PROMPT]


@pytest.mark.parametrize(
    "function",
    [
        *("pydantic_ai_stream_text", "llama_index_stream_complete", "llama_index_stream_texts"),
        "llama_index_simple_chat",
    ],
)
def test_a_stream_is_the_answer_once(function):
    assert wrapped(function).text == ANSWER


def test_a_nodes_metadata_is_evidence_as_far_as_the_model_saw_it(gate):
    run = gate("llama_index_astream_chat")
    node, *others = run.inquiry.documents
    assert (run.verdict.draft, node.id) == (ANSWER, "tern.md")
    assert node.text == "The Tern is a trail shoe.\n\nMetadata:\nprice: $89"
    assert [each.text for each in others if "Tern is" in each.text or "$31" in each.text] == []


def test_a_file_search_is_a_call_with_its_results(gate, server):
    hit = {"file_id": "f1", "filename": "orders.md", "text": "A1004 left on Monday."}
    search = {"type": "file_search_call", "status": "completed", "queries": ["A1004"]}
    server.draft = Response(models.responses(ANSWER, None, [search | {"results": [hit]}])[0])
    found = (Document("file_search", hit["text"], "orders.md", origin="tool"),)
    calls = (ToolCall("file_search", {"queries": ["A1004"]}),)
    draft, run = wrapped("file_search"), gate("file_search")
    assert (draft.text, draft.documents, draft.tools) == (ANSWER, found, calls)
    assert (run.inquiry.documents, run.tools) == (found, calls)
