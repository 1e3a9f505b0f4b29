"""Real frameworks and SDKs, recorded against a loopback server and replayed without it."""

import base64
import json
import struct
import sys
import zlib
from pathlib import Path

import brotli
import pytest

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.format import StaleCassetteError
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.hooks import Hooks
from pytest_verity.settings import Settings
from tests.cassettes.conftest import HERE, case
from tests.loopback import DRAFT, Response, completion

APPS = Path(__file__).with_name("apps")
KEYS = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
USAGE = {"input_tokens": 20, "output_tokens": 10}


def events(*values):
    text = "".join(f"event: {value['type']}\ndata: {json.dumps(value)}\n\n" for value in values)
    return Response(text, headers={"Content-Type": "text/event-stream"})


def aws_chunks(*values):
    """An event stream, built here so that the product's own packing is not taken on trust."""
    headers = b"".join(
        bytes([len(name)]) + name + b"\7" + struct.pack(">H", len(value)) + value
        for name, value in [(b":event-type", b"chunk"), (b":message-type", b"event")]
    )
    body = b""
    for value in values:
        payload = b'{"bytes":"%s","p":"abc"}' % base64.b64encode(json.dumps(value).encode())
        message = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        message += struct.pack(">I", zlib.crc32(message)) + headers + payload
        body += message + struct.pack(">I", zlib.crc32(message))
    return Response(body, headers={"Content-Type": "application/vnd.amazon.eventstream"})


EMBEDDING = Response({"data": [{"index": 0, "embedding": [0.6, 0.8]}]})
TOOL_CALL = {"id": "c1", "type": "function", "function": {"name": "policy", "arguments": "{}"}}
CALLS_A_TOOL = completion(
    None, choices=[{"index": 0, "message": {"role": "assistant", "tool_calls": [TOOL_CALL]}}]
)
MESSAGE = {"id": "m1", "type": "message", "role": "assistant", "content": [], "usage": USAGE}
TOOL_USE = {"type": "tool_use", "id": "t1", "name": "policy", "input": {}}
MESSAGE_STREAM = events(
    {"type": "message_start", "message": MESSAGE | {"usage": USAGE | {"output_tokens": 1}}},
    {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": DRAFT}},
    {"type": "content_block_stop", "index": 0},
    {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 10}},
    {"type": "message_stop"},
)
RESPONSE = {
    "object": "response",
    "output": [{"type": "message", "content": [{"type": "output_text", "text": DRAFT}]}],
    "usage": USAGE | {"total_tokens": 30},
}
RESPONSE_STREAM = events(
    {"type": "response.output_text.delta", "delta": DRAFT},
    {"type": "response.completed", "response": RESPONSE},
)
CONVERSATION = {
    "output": {"message": {"role": "assistant", "content": [{"text": DRAFT}]}},
    "usage": {"inputTokens": 20, "outputTokens": 10, "totalTokens": 30},
}
METRICS = {"amazon-bedrock-invocationMetrics": {"inputTokenCount": 20, "outputTokenCount": 10}}
HITS = {"hits": {"hits": [{"_source": {"text": DRAFT}}]}}
BROTLI = Response(brotli.compress(DRAFT.encode()), headers={"Content-Encoding": "br"})

# Each target, with the server's replies to it and the tokens that they come to.
TARGETS = {
    "with_langchain:chain": ([EMBEDDING, EMBEDDING, DRAFT], 30),
    "with_langchain:agent": ([EMBEDDING, CALLS_A_TOOL, DRAFT], 60),
    "with_llama_index:answer": ([DRAFT], 30),
    "with_sdks:anthropic_tools": (
        [Response(MESSAGE | {"content": [TOOL_USE]}), MESSAGE_STREAM],
        60,
    ),
    "with_sdks:responses": ([Response(RESPONSE)], 30),
    "with_sdks:responses_stream": ([RESPONSE_STREAM], 30),
    "with_sdks:converse": ([Response(CONVERSATION)], 30),
    "with_sdks:bedrock_stream": (
        [aws_chunks({"outputText": DRAFT[:9]}, {"outputText": DRAFT[9:]} | METRICS)],
        30,
    ),
    "with_sdks:s3_objects": ([Response(), Response(DRAFT)], 0),
    "with_sdks:aiohttp_form": ([Response("", 307, {"Location": "/moved"}), BROTLI], 0),
    "with_sdks:elasticsearch": ([Response(HITS, 200, {"X-Elastic-Product": "Elasticsearch"})], 0),
    "with_sdks:threads": ([BROTLI] * 32, 0),
}


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    """Imports the app afresh and runs one case. In mock mode, every request is the app's."""
    monkeypatch.setenv("APP_URL", server.url)
    monkeypatch.syspath_prepend(APPS)
    handler = server._http.RequestHandlerClass
    monkeypatch.setattr(handler, "do_PUT", handler.do_POST, raising=False)

    def run(how, target, **fields):
        sys.modules.pop(target.partition(":")[0], None)
        settings = Settings(mode="mock", model="mock")
        app = AppOptions(target=target, recorded_hosts=HERE)
        recorder = Recorder(settings, Hooks(), tmp_path, MODES[how], app)
        try:
            return recorder.run_case(case(**fields))
        finally:
            recorder.close()

    return run


@pytest.mark.parametrize("target", TARGETS)
def test_it_replays_with_no_key_and_no_request(run, server, tmp_path, monkeypatch, target):
    replies, tokens = TARGETS[target]
    server.script(*replies)
    with monkeypatch.context() as keys:
        for name in KEYS:
            keys.setenv(name, "sk-secret-0001")
        recorded = run("record", target)
    assert (recorded.verdict.draft, recorded.tokens) == (DRAFT, tokens)
    assert len(server.requests) == len(replies)
    assert not any("sk-secret" in path.read_text() for path in tmp_path.rglob("*.yaml"))

    server.requests.clear()
    assert run("replay", target) == recorded
    with pytest.raises(StaleCassetteError, match="boots"):
        run("replay", target, question="How long do I have to return boots?")
    assert not server.requests
