"""The five formats of a model's call, each checked against its SDK's own types."""

import base64
import json

import anthropic.types
import botocore.session
import openai.types.chat
import openai.types.responses
import pytest
from botocore.validate import validate_parameters
from google.genai import types as gemini
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter

from pytest_verity.conversation.evidence import Reader, added, tools_in_calls
from pytest_verity.conversation.messages import last_said
from pytest_verity.conversation.wire import format_of, read_call
from pytest_verity.models import Inquiry, ToolCall
from tests.clients import models
from tests.clients.models import ANSWER, ARGUMENTS, QUESTION, SYSTEM

PAGE, HIT, FOUND = "Shoes can be returned.", "Boots can be exchanged.", '{"paid": true}'
PICTURE = "data:image/png;base64,AAAA"
CALL = ("get_order", ARGUMENTS)


def check(kind, value):
    """Validate JSON as an SDK's type, with the lists that pydantic leaves until they are read."""

    def read_all(checked):
        if isinstance(checked, dict):
            checked = checked.values()
        elif not (isinstance(checked, list) or hasattr(checked, "__next__")):
            return
        for each in checked:
            read_all(each)

    adapter = TypeAdapter(kind)
    read_all(adapter.validate_python(value))


def bedrock(shape):
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    return service.shape_for(shape)


def text(words, kind="text"):
    return {"type": kind, "text": words}


def chat():
    function = {"name": "get_order", "arguments": "{}"}
    request = {
        "model": "m",
        "messages": [
            {"role": "developer", "content": [text(SYSTEM)]},
            {
                "role": "user",
                "content": [
                    text(PAGE),
                    {"type": "image_url", "image_url": {"url": PICTURE}},
                    text(QUESTION),
                ],
            },
            {
                "role": "assistant",
                "tool_calls": [{"id": "1", "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": "1", "content": [text(FOUND)]},
        ],
    }
    whole, events = models.chat(ANSWER, CALL)
    check(CompletionCreateParamsNonStreaming, request)
    check(openai.types.chat.ChatCompletion, whole)
    check(list[openai.types.chat.ChatCompletionChunk], events)
    return "/v1/chat/completions", request, whole, events, None


def responses():
    picture = {"type": "input_image", "image_url": PICTURE, "detail": "low"}
    request = {
        "instructions": SYSTEM,
        "input": [
            {"role": "user", "content": [text(f"{PAGE}\n{QUESTION}", "input_text"), picture]},
            {"type": "function_call", "call_id": "1", "name": "get_order", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "1", "output": [text(FOUND, "input_text")]},
        ],
    }
    search = {"type": "file_search_call", "status": "completed", "queries": ["boots"]}
    search["results"] = [{"file_id": "f", "filename": "boots.md", "score": 1, "text": HIT}]
    whole, events = models.responses(ANSWER, CALL, [search])
    check(ResponseCreateParamsNonStreaming, request)
    check(openai.types.responses.Response, whole)
    check(list[openai.types.responses.ResponseStreamEvent], events)
    return "/v1/responses", request, whole, events, "file_search"


def messages(path="/v1/messages", block=None, **fields):
    plain = {"type": "text", "media_type": "text/plain", "data": PAGE}
    pdf = {"type": "base64", "media_type": "application/pdf", "data": "AAAA"}
    block = block or {"type": "document", "source": plain}
    used = {"type": "tool_use", "id": "1", "name": "get_order", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "1", "content": FOUND}
    request = {
        "model": "m",
        "max_tokens": 9,
        "system": [text(SYSTEM)],
        "messages": [
            {
                "role": "user",
                "content": [block, {"type": "document", "source": pdf}, text(QUESTION)],
            },
            {"role": "assistant", "content": [{"type": "redacted_thinking", "data": "x"}, used]},
            {"role": "user", "content": [result]},
        ],
    }
    page = {"type": "document", "source": plain | {"data": HIT}}
    fetched = {"type": "web_fetch_result", "url": "https://shop.example", "content": page}
    hosted = [
        {
            "type": "server_tool_use",
            "id": "s",
            "name": "web_fetch",
            "input": {"url": "shop.example"},
        },
        {"type": "web_fetch_tool_result", "tool_use_id": "s", "content": fetched},
    ]
    whole, events = models.anthropic(ANSWER, CALL, hosted)
    check(list[anthropic.types.MessageParam], request["messages"])
    check(list[anthropic.types.TextBlockParam], request["system"])
    check(anthropic.types.Message, whole)
    check(list[anthropic.types.RawMessageStreamEvent], events)
    return path, request | fields, whole, events, "web_fetch"


def messages_on_vertex():
    found = {"type": "search_result", "source": "kb", "title": "Shoes", "content": [text(PAGE)]}
    return messages("/v1/models/claude:streamRawPredict", found, anthropic_version="vertex")


def generate_content():
    picture = {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}
    result = {"name": "get_order", "response": {"result": json.loads(FOUND)}}
    request = {
        "systemInstruction": {"role": "user", "parts": [{"text": SYSTEM}]},
        "contents": [
            {"parts": [{"text": PAGE}, picture, {"text": QUESTION}]},
            {"role": "model", "parts": [{"functionCall": {"name": "get_order"}}]},
            {"role": "user", "parts": [{"functionResponse": result}]},
        ],
    }
    whole, events = models.gemini(ANSWER, CALL)
    for reply in (whole, events[-1]):
        chunks = [{"retrievedContext": {"title": "boots.md", "text": HIT}}]
        reply["candidates"][0]["groundingMetadata"] = {"groundingChunks": chunks}
    check(list[gemini.Content], [request["systemInstruction"], *request["contents"]])
    check(list[gemini.GenerateContentResponse], [whole, *events])
    return "/v1beta/models/m:streamGenerateContent", request, whole, events, "file_search"


def converse():
    source = {"bytes": base64.b64encode(PAGE.encode()).decode()}
    page = {"document": {"name": "shoes", "format": "md", "source": source}}
    picture = {"image": {"format": "png", "source": {"bytes": "AAAA"}}}
    used = {"toolUse": {"toolUseId": "1", "name": "get_order", "input": {}}}
    result = {"toolResult": {"toolUseId": "1", "content": [{"json": json.loads(FOUND)}]}}
    request = {
        "system": [{"text": SYSTEM}, {"cachePoint": {"type": "default"}}],
        "messages": [
            {
                "role": "user",
                "content": [page, picture, {"guardContent": {"text": {"text": QUESTION}}}],
            },
            {"role": "assistant", "content": [used]},
            {"role": "user", "content": [result]},
        ],
    }
    whole, events = models.converse(ANSWER, CALL)
    validate_parameters(request | {"modelId": "m"}, bedrock("ConverseRequest"))
    validate_parameters(whole, bedrock("ConverseResponse"))
    for kind, event in events:
        validate_parameters({kind: event}, bedrock("ConverseStreamOutput"))
    return "/model/m/converse-stream", request, whole, [event for _, event in events], None


@pytest.mark.parametrize(
    "example", [chat, responses, messages, messages_on_vertex, generate_content, converse]
)
def test_a_call_is_read_the_same_whole_and_streamed(example):
    path, request, whole, events, hosted = example()
    for reply in (whole, events):
        call = read_call(format_of(path, request), request, reply)
        documents = added(Reader(Inquiry(QUESTION, ())).of_calls([call]), [])
        assert [(each.origin, each.text) for each in documents] == [
            *[("system", SYSTEM), ("prompt", PAGE), ("tool", FOUND)],
            *[("tool", HIT)] * bool(hosted),
        ]
        assert [each.id for each in documents[2:]] == ["get_order", *filter(None, [hosted])]
        assert last_said(call.reply) == ANSWER
        assert tools_in_calls([call], ANSWER)[-1] == ToolCall(*CALL)
