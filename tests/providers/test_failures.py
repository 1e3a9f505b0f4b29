"""Each provider's failures, in the shapes that its docs or its users' reports give."""

import json
import logging

import pytest

from pytest_verity.errors import FatalProviderError, ProviderError
from pytest_verity.providers import chat_server, dispatch
from pytest_verity.providers.failures import fatal_reason, is_temporary
from pytest_verity.providers.replies import HttpReply
from tests.loopback import DRAFT, Response, completion, failure
from tests.providers.conftest import chat, reply_once

SPANS = {"type": "array", "items": {"type": "integer"}}
PLAIN = {"type": "object", "properties": {"spans": SPANS}, "additionalProperties": False}
LIMITED = PLAIN | {"properties": {"spans": SPANS | {"minItems": 2, "maxItems": 3}}}


def error(status, message, **fields):
    return Response({"error": {"message": message, **fields}}, status)


def anthropic(status, kind, message):
    return Response({"type": "error", "error": {"type": kind, "message": message}}, status)


def gemini(status, message, *details):
    return Response([{"error": {"code": status, "message": message, "details": details}}], status)


def gemini_quota(period):
    quota = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    message = "You exceeded your current quota, please check your plan and billing details."
    return gemini(429, message, {"violations": [quota]}, {"retryDelay": "17s"})


def openrouter(status, code, message, **metadata):
    return error(status, message, code=code, metadata=metadata)


def vllm(status, message):
    return Response({"object": "error", "message": message, "code": status}, status)


def choice(**fields):
    return Response({"choices": [{"index": 0, **fields}]})


def rows(table):
    return pytest.mark.parametrize(("response", "expected"), table.values(), ids=table)


def schema_in(request):
    sent = request.body["response_format"]  # Hugging Face's SDK rewrites it for TGI
    return sent["value"] if "value" in sent else sent["json_schema"]["schema"]


BAD_GEMINI_KEY = gemini(400, "API key not valid.", {"reason": "API_KEY_INVALID"})
FLAGGED = openrouter(
    403, 403, "tiny requires moderation on OpenAI.", reasons=["violence"], flagged_input="..."
)
UPSTREAM_LIMIT = openrouter(200, 429, "Provider returned error", raw="tiny is rate-limited")
VIOLENCE = {"hate": {"filtered": False}, "violence": {"filtered": True}}

STOP = {
    "OpenAI key": (error(401, "Incorrect API key", code="invalid_api_key"), "a key is needed"),
    "OpenAI quota": (error(429, "Quota", code="insufficient_quota"), "the quota is spent"),
    "Azure deployment": (error(404, "Not here.", code="DeploymentNotFound"), "here. Check the"),
    "Anthropic credit": (
        anthropic(400, "invalid_request_error", "Your credit balance is too low to access the API"),
        "the quota is spent",
    ),
    "Anthropic spend limit": (
        anthropic(400, "invalid_request_error", "You have reached your specified API usage limits"),
        "the quota is spent: .* 400: You have reached",
    ),
    "Gemini key": (BAD_GEMINI_KEY, "a key is needed: .* answered 400. Set "),
    "Gemini key, short form": (gemini(400, "Please pass a valid API key"), "a key is needed"),
    "Gemini daily quota": (gemini_quota("Day"), "daily quota is spent: .* 429: You exceeded"),
    "Groq daily quota": (error(429, "Rate limit reached on tokens per day (TPD)"), "daily quota"),
    "OpenRouter credit": (openrouter(402, 402, "Insufficient credits"), "the quota is spent"),
    "OpenRouter credit in a 200": (openrouter(200, 402, "Insufficient credits"), "quota is spent"),
    "Hugging Face model": (
        error(400, "'tiny' is not supported by any provider", code="model_not_supported"),
        "any provider. Check the base URL, and the model name tiny",
    ),
    "Hugging Face credit": (Response({"error": "Monthly credits used"}, 402), "402: Monthly"),
    "Ollama model": (error(404, "model 'tiny' not found", type="api_error"), "model name tiny"),
    "vLLM model": (vllm(404, "The model `tiny` does not exist."), "404: The model `tiny`"),
    "Kimi balance": (
        error(429, "Suspended", type="exceeded_current_quota_error"),
        "quota is spent",
    ),
}

FAIL = {
    "OpenAI request over the rate limit": (
        error(429, "Request too large for tiny on tokens per min", code="rate_limit_exceeded"),
        "larger than your rate limit .* 429: Request too large",
    ),
    "OpenAI refusal": (
        choice(message={"content": None, "refusal": "I can't help."}, finish_reason="stop"),
        "tiny declined to answer: I can't help.$",
    ),
    "OpenAI filter": (completion("Half an", finish="content_filter"), "a content filter stopped"),
    "Azure prompt filter": (
        error(
            400, "Filtered", code="content_filter", innererror={"content_filter_result": VIOLENCE}
        ),
        r"a content filter refused .* Filtered \(violence\)$",
    ),
    "Azure reply filter": (
        choice(message={}, finish_reason="content_filter", content_filter_results=VIOLENCE),
        r"a content filter stopped .* \(violence\)$",
    ),
    "Anthropic length": (
        anthropic(400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000"),
        "evidence is too long",
    ),
    "Gemini length": (gemini(400, "The input token count (9) exceeds the max"), "is too long"),
    "Groq request over the rate limit": (
        error(413, "Request too large for model `tiny` on tokens per minute (TPM)"),
        "larger than your rate limit",
    ),
    "OpenRouter moderation": (FLAGGED, r"403: tiny requires moderation on OpenAI. \(violence\)$"),
    "vLLM length": (
        vllm(400, "'max_completion_tokens' is too large. The maximum context length is 4096"),
        "evidence is too long",
    ),
    "OpenAI thought too long": (
        error(400, "Could not finish the message because max_tokens or model output limit was"),
        "used up its tokens.*Raise verity_max_tokens",
    ),
    "Kimi length": (error(400, "Your request exceeded model token limit: 8192"), "is too long"),
}

# The wait that each asks for, and what is shown if it never passes.
RETRY = {
    "OpenAI rate": (error(429, "Rate limit. Please try again in 250ms."), (0.25, "Rate limit")),
    "Azure rate": (error(429, "Please retry after 6 seconds.", code="429"), (6, "Please retry")),
    "Anthropic overload": (anthropic(529, "overloaded_error", "Overloaded"), (None, "Overloaded")),
    "Gemini rate": (gemini_quota("Minute"), (17, "You exceeded your current quota")),
    "Groq bad generation": (
        error(
            400,
            "Generated JSON does not match the json_schema",
            code="json_validate_failed",
            failed_generation="Your credit balance is too low",
        ),
        (None, "Generated JSON"),
    ),
    "OpenRouter 429 in a 200": (UPSTREAM_LIMIT, (None, "Provider returned error: tiny is rate-")),
    "OpenRouter error in a choice": (
        choice(message={"content": "Half"}, error={"code": 502, "message": "Provider is down"}),
        (None, "Provider is down"),
    ),
    "Hugging Face loading": (Response({"error": "Model is loading"}, 503), (None, "Model is")),
    "Ollama queue": (error(503, "server busy, please try again"), (None, "server busy")),
    "Kimi overload": (error(429, "Overloaded", type="engine_overloaded_error"), (None, "Overl")),
}

# What must be gone from the request before the server takes it.
CHANGE = {
    "OpenAI max_tokens": (
        error(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        "max_tokens",
    ),
    "OpenAI temperature": (error(400, "'temperature' does not support 0.0"), "temperature"),
    "Kimi temperature": (
        error(400, "invalid temperature: only 1 is allowed for this model"),
        "temperature",
    ),
    "Azure array limits": (
        error(400, "Invalid schema for response_format 'reply': 'minItems' is not permitted."),
        "minItems",
    ),
    "Anthropic array limits": (
        anthropic(400, "invalid_request_error", "property 'maxItems' is not supported"),
        "maxItems",
    ),
    "vLLM array limits": (
        vllm(400, "The provided JSON schema contains features not supported by xgrammar."),
        "maxItems",
    ),
    "array limits, for no stated reason": (error(400, "Invalid argument"), "maxItems"),
}


@rows(STOP)
def test_what_stops_the_run(models, server, response, expected):
    server.draft = response
    with pytest.raises(FatalProviderError, match=expected):
        reply_once(models(), chat(schema=LIMITED))
    assert len(server.requests) == 1


@rows(FAIL)
def test_what_fails_one_case(models, server, response, expected):
    server.draft = response
    with pytest.raises(ProviderError, match=expected) as raised:
        reply_once(models(), chat(schema=LIMITED))
    assert type(raised.value) is ProviderError
    assert len(server.requests) == 1


@rows(RETRY)
def test_what_is_retried_unchanged(models, server, monkeypatch, response, expected):
    failures = []
    monkeypatch.setattr(dispatch, "backoff", lambda failure, _: failures.append(failure) or 0)
    server.script(response)
    shared = models()
    assert reply_once(shared, chat(schema=LIMITED)).text == DRAFT
    wait, shown = expected
    assert [failure.retry_after for failure in failures] == [wait]
    assert str(failures[0]).partition(": ")[2].startswith(shown)
    assert server.requests[0].body == server.requests[1].body
    assert shared.changes == ()


@rows(CHANGE)
def test_a_change_is_learned_once_and_told(models, server, caplog, response, expected):
    server.draft = lambda request: response if expected.encode() in request.content else "{}"
    shared = models()
    assert [reply_once(shared, chat(schema=LIMITED)).text for _ in range(2)] == ["{}"] * 2
    assert len(server.requests) == 3
    assert schema_in(server.requests[-1]) == (PLAIN if "Items" in expected else LIMITED)
    [sentence] = shared.changes
    assert sentence.startswith("tiny refused")
    assert expected in sentence
    assert caplog.record_tuples == [("pytest_verity", logging.WARNING, sentence)]


def test_a_reasoning_model_needs_two_changes(ask, server):
    server.script(CHANGE["OpenAI max_tokens"][0], CHANGE["OpenAI temperature"][0])
    ask(max_tokens=99)
    assert server.requests[-1].body["max_completion_tokens"] == 99
    assert not server.requests[-1].body.keys() & {"max_tokens", "temperature"}


def test_a_hosted_server_is_never_sent_array_limits(models, server, monkeypatch):
    monkeypatch.setattr(chat_server, "is_loopback", lambda url: False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    shared = models()
    reply_once(shared, chat(schema=LIMITED))
    assert [schema_in(request) for request in server.requests] == [PLAIN]
    assert shared.changes == ()


@pytest.mark.parametrize("refusal", [failure(400, "response_format is unknown"), failure(422, "?")])
def test_the_schema_goes_last_and_never_silently(models, server, refusal):
    server.draft = lambda request: refusal if "response_format" in request.body else "{}"
    shared = models()
    assert [reply_once(shared, chat(schema=LIMITED)).text for _ in range(2)] == ["{}"] * 2
    assert ["response_format" in each.body for each in server.requests] == [1, 1, 0, 0]
    [sentence] = shared.changes
    assert "tiny refused the reply's schema" in sentence


def test_a_change_that_did_not_help_is_forgotten(models, server):
    server.script(failure(400, "odd"), failure(400, "odd"))
    shared = models()
    with pytest.raises(ProviderError, match="odd"):
        reply_once(shared, chat(schema=PLAIN))
    reply_once(shared, chat(schema=PLAIN))
    assert "response_format" in server.requests[-1].body
    assert shared.changes == ()


def test_a_schema_that_was_taken_is_not_blamed_for_a_later_refusal(models, server):
    server.script("{}", failure(400, "odd"))
    shared = models()
    reply_once(shared, chat(schema=PLAIN))
    with pytest.raises(ProviderError, match="odd"):
        reply_once(shared, chat(schema=PLAIN))
    assert shared.changes == ()


@pytest.mark.parametrize(
    ("response", "temporary", "fatal"),
    [
        (BAD_GEMINI_KEY, True, "the key was refused"),
        (gemini_quota("Day"), True, "the daily quota is spent"),
        (gemini_quota("Minute"), True, None),
        (UPSTREAM_LIMIT, True, None),
        (error(403, "No access to this page"), True, None),
        (FLAGGED, False, None),
        (error(404, "No such page"), False, None),
        (error(400, "No such order"), False, None),
        (completion('{"error": "insufficient_quota"}'), False, None),
    ],
)
def test_the_same_table_judges_an_apps_own_requests(response, temporary, fatal):
    reply = HttpReply(response.status, {}, json.dumps(response.body))
    assert (is_temporary(reply), fatal_reason(reply)) == (temporary, fatal)
