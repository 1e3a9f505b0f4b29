"""Real agent frameworks, recorded several cases at a time and replayed by a fresh pytest."""

import json
from pathlib import Path

import pytest

from tests.loopback import DRAFT, Response, completion

APP = Path(__file__).with_name("apps") / "with_agents.py"
KEYS = ("OPENAI_API_KEY", "GOOGLE_API_KEY")
CONFTEST = """
import socket
look_up = socket.getaddrinfo
def only_loopback(host, *arguments, **options):
    assert host == "127.0.0.1", host
    return look_up(host, *arguments, **options)
socket.getaddrinfo = only_loopback
"""


def gemini(request, has_result):
    part = {"text": DRAFT} if has_result else {"functionCall": {"name": "policy", "args": {}}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    reply = {"candidates": [candidate], "modelVersion": "theirs"}
    if "alt=sse" not in request.path:
        return Response(reply)
    return Response(f"data: {json.dumps(reply)}\n\n", headers={"Content-Type": "text/event-stream"})


def responses(has_result):
    text = {"type": "output_text", "text": DRAFT, "annotations": []}
    message = {"type": "message", "role": "assistant", "status": "completed", "content": [text]}
    call = {"type": "function_call", "call_id": "c1", "name": "policy", "arguments": "{}"}
    output = [{"id": "item_1", **(message if has_result else call)}]
    return Response({"id": "resp_1", "object": "response", "output": output})


def chat(has_result):
    call = {"id": "c1", "type": "function", "function": {"name": "policy", "arguments": "{}"}}
    choice = {"index": 0, "finish_reason": "tool_calls"}
    choice["message"] = {"role": "assistant", "tool_calls": [call]}
    return completion(DRAFT) if has_result else completion(None, choices=[choice])


def model(request):
    """Calls the tool, and then answers, in the format that it is asked in."""
    has_result = DRAFT.encode() in request.content
    if "contents" in request.body:
        return gemini(request, has_result)
    return responses(has_result) if "input" in request.body else chat(has_result)


@pytest.mark.parametrize(
    ("function", "makes_up_ids"),
    [
        ("openai_agents", True),
        ("pydantic_ai_openai", False),
        ("pydantic_ai_gemini", True),
        ("google_genai", False),
        ("google_genai_stream", False),
        ("langchain_documents", True),
    ],
)
def test_it_records_together_and_replays_with_no_key(
    pytester, api, monkeypatch, function, makes_up_ids
):
    api.draft = model
    monkeypatch.setenv("APP_URL", api.url)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    (app := pytester.path / "shop.py").write_text(APP.read_text())
    pytester.makeconftest(CONFTEST)
    pytester.makeini(f"[pytest]\nverity_target = shop:{function}")
    usual = {"evidence": DRAFT, "expected": {"decision": "accept", "grade": "A"}}
    cases = [{"id": name, "question": f"When can {name} go back?", **usual} for name in "xyz"]
    pytester.makefile(".yaml", cases=json.dumps(cases))

    def run(*flags):
        return pytester.runpytest_subprocess("-ppytest_verity.plugin.entry", *flags)

    with monkeypatch.context() as keys:
        for name in KEYS:
            keys.setenv(name, "sk-secret-0001")
        assert run("--verity-record").ret == 0
    assert len(api.requests) == 3 * len(cases)
    for path in pytester.path.glob("cassettes/*/*.yaml"):
        text = path.read_text()
        assert [each["id"] for each in cases if each["question"] in text] == [path.stem]
        assert ('"fresh"' in text, "sk-secret" in text) == (makes_up_ids, False)

    api.requests.clear()
    assert run("--verity").ret == 0
    app.write_text(app.read_text().replace("Be brief.", "Be bold."))
    run("--verity", "cases.yaml::y").stdout.fnmatch_lines(["+ *: Be bold."])
    assert not api.requests
