"""Both SDKs, sync and async, against a loopback server."""

import asyncio
import gzip
import json
import time
import traceback
from email.utils import formatdate

import huggingface_hub
import pytest

from pytest_verity.errors import FatalProviderError, ProviderError
from pytest_verity.hooks import Hooks
from pytest_verity.limits import REPLY_BYTES
from pytest_verity.providers import Models, pacing
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings
from tests.loopback import DRAFT, HANG_UP, TOKENS, Response, completion, failure
from tests.providers.conftest import SCHEMA, chat, reply_once

KEY = "sk-test-4f9a8b7c6d5e"


def test_a_completion(ask, server):
    reply = ask(temperature=0.5, max_tokens=77)
    assert (reply.text, reply.tokens, reply.truncated) == (DRAFT, TOKENS, False)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert {name: value for name, value in request.body.items() if name != "stream"} == {
        "model": "tiny",
        "messages": [{"role": "user", "content": "How long?"}],
        "temperature": 0.5,
        "max_tokens": 77,
    }


def test_only_verification_goes_to_the_verifier_model(ask, server):
    for kind in ("draft", "redraft", "verify"):
        ask(chat(kind=kind), verifier_model="large")
    assert [request.body["model"] for request in server.requests] == ["tiny", "tiny", "large"]


def test_a_reply_cut_at_the_token_limit_says_so(ask, server):
    server.script(completion("Shoes can", finish="length"))
    assert ask().truncated


def test_a_lone_surrogate_can_be_sent(ask, server):
    ask(chat("a\ud800b"))
    assert server.requests[0].prompt == "a\ufffdb"


def test_content_may_come_in_parts(ask, server):
    server.script(completion([{"type": "thinking"}, {"type": "text", "text": "Yes."}]))
    assert ask().text == "Yes."


@pytest.mark.parametrize(
    "response",
    [
        Response("<html>Sign in</html>", headers={"Content-Type": "text/html"}),
        Response('{"choices": [{"mess'),
        Response(""),
        Response(b"\xff\xfe\x00\x80"),
        Response("[]"),
        Response("null"),
        Response({"error": {"message": "overloaded"}}),
        Response({"choices": []}),
        Response({"choices": ["text"]}),
        completion(None),
        completion(7),
        completion([{"type": "text", "text": 7}]),
        completion("Half an ans", finish="error"),
        pytest.param(Response("[" * 100_000), id="deep"),
    ],
)
def test_a_200_that_is_no_completion_is_an_error(models, server, response):
    server.script(response)
    with pytest.raises(ProviderError, match="is no completion"):
        reply_once(models(), chat())
    assert len(server.requests) == 1


@pytest.mark.parametrize("content", [None, "", "\n"])
def test_a_model_that_thinks_its_tokens_away_is_explained(ask, server, content):
    server.script(completion(content, finish="length"))
    with pytest.raises(ProviderError, match="Raise verity_max_tokens"):
        ask()


def test_passing_faults_are_retried(ask, server):
    server.script(failure(429), HANG_UP, failure(503, retry_after=None))
    assert ask().text == DRAFT
    assert len(server.requests) == 4


def test_retries_end(ask, server):
    server.draft = failure(500, "out of memory")
    with pytest.raises(ProviderError, match=r"answered 500: out of memory \(tried 4 times\)"):
        ask()
    assert len(server.requests) == 4


def test_retry_after_is_honoured(ask, server):
    server.script(failure(429, retry_after="0.1"))
    ask()
    assert server.requests[1].time - server.requests[0].time >= 0.1


def test_an_hour_is_not_waited_for(ask, server):
    server.script(failure(429, retry_after="3600"))
    with pytest.raises(ProviderError, match="a wait of 3600 s"):
        ask()


def test_the_forms_of_retry_after():
    def wait(**headers):
        return HttpReply(429, {k.replace("_", "-"): v for k, v in headers.items()}, "").retry_after

    assert wait(retry_after_ms="250", retry_after="1") == 0.25
    assert wait(retry_after=formatdate(time.time() + 60, usegmt=True)) == pytest.approx(60, abs=5)
    assert wait(retry_after="-3") == 0
    assert wait(retry_after="nan") is wait(retry_after="soon") is wait() is None


def test_a_time_out(ask, server):
    server.delay = 5
    with pytest.raises(ProviderError, match=r"timed out after 0\.02 s"):
        ask(timeout=0.02)


@pytest.mark.parametrize("part", ["headers", "body"])
def test_the_time_out_ends_a_reply_that_trickles(ask, server, monkeypatch, part):
    monkeypatch.setattr(pacing, "ATTEMPTS", 1)
    server.draft = Response(endless=part)
    with pytest.raises(ProviderError, match=r"timed out after 0\.3 s"):
        ask(timeout=0.3)


def test_a_reply_that_was_given_up_is_not_read_on(server, monkeypatch):
    monkeypatch.setattr(pacing, "ATTEMPTS", 1)
    server.draft = Response(endless="body")
    shared = Models(Settings("api", "tiny", server.url, timeout=0.5), Hooks())
    with pytest.raises(ProviderError, match="timed out"):
        shared.reply(chat())
    assert server.client_hung_up.wait(10)
    shared.close()


@pytest.mark.parametrize(
    "response",
    [
        Response(endless="flood"),
        Response(status=500, endless="flood"),
        Response(gzip.compress(b" " * 5_000_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "an endless error", "compressed"],
)
def test_a_huge_reply_is_refused_at_the_limit(ask, server, response):
    server.draft = response
    with pytest.raises(ProviderError, match=f"too large: the limit is {REPLY_BYTES:,} bytes"):
        ask(timeout=20)
    assert len(server.requests) == 1


def test_the_limit_leaves_an_apps_own_downloads_alone(server):
    reply_once(Models(Settings("hf_api", "tiny", server.url), Hooks()), chat())
    server.script(Response(b" " * (REPLY_BYTES + 1)))
    assert len(huggingface_hub.get_session().get(server.url).content) > REPLY_BYTES


def test_a_server_that_is_down(ask, server):
    server.close()
    with pytest.raises(ProviderError, match=r"the connection to 127\.0\.0\.1:\d+ failed"):
        ask()


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401), "a key is needed"),
        (failure(403), "a key is needed"),
        (failure(402), "the quota is spent"),
        (failure(429, code="insufficient_quota"), "the quota is spent"),
        (failure(404, "no such model"), "no such model. Check the base URL"),
    ],
)
def test_what_cannot_succeed_is_fatal_at_once(ask, server, response, message):
    server.draft = response
    with pytest.raises(FatalProviderError, match=message):
        ask(chat(schema=SCHEMA))
    assert len(server.requests) == 1


def test_a_pasted_key_is_trimmed(ask, server, set_key):
    set_key(f" {KEY}\n")
    ask()
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_an_echoed_key_is_never_shown(ask, server, set_key, status):
    set_key(KEY)
    server.draft = failure(status, f"what is {KEY}?")
    with pytest.raises(ProviderError) as raised:
        ask()
    assert KEY not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("status", [200, 400])
def test_a_key_echoed_with_escapes_is_never_shown(ask, server, set_key, status):
    set_key("ab12/cd34+ef56")
    body = completion("It is KEY.").body if status == 200 else failure(400, "It is KEY.").body
    server.draft = Response(json.dumps(body).replace("KEY", r"ab12\/cd34\u002Bef56"), status)
    try:
        shown = ask().text
    except ProviderError as error:
        shown = str(error)
    assert shown.endswith("It is REDACTED.")


def test_a_key_in_the_base_url_is_sent_but_never_shown(ask, server):
    server.draft = lambda request: failure(400, f"bad request to {request.path}")
    with pytest.raises(ProviderError, match="key=REDACTED"):
        ask(base_url=f"{server.url}?key={KEY}")
    assert server.requests[0].path == f"/v1/chat/completions?key={KEY}"


def test_a_key_that_no_header_can_hold(ask, server, set_key):
    set_key(f"{KEY}\nsecond line")
    with pytest.raises(FatalProviderError, match="line break") as raised:
        ask()
    assert KEY not in str(raised.value)
    assert not server.requests


def test_a_word_that_stands_in_for_a_key_stays_in_answers(ask, server, set_key):
    set_key("anything")
    server.draft = "Return anything."
    assert ask().text == "Return anything."


@pytest.mark.parametrize(
    "response",
    [
        failure(400, "Please reduce the length", code="context_length_exceeded"),
        failure(400, "This model's maximum context length is 4096 tokens"),
        failure(500, "the request exceeds the available context size"),
        failure(422, "`inputs` tokens + `max_new_tokens` must be <= 4096"),
        failure(413),
    ],
)
def test_evidence_that_is_refused_for_its_length(ask, server, response):
    server.draft = response
    with pytest.raises(ProviderError, match="the evidence is too long for tiny"):
        ask(chat(schema=SCHEMA))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("text", "usage", "cut"),
    [
        ("word " * 9000, {"prompt_tokens": 4000}, True),
        ("字" * 30000, {"prompt_tokens": 4000}, True),
        ("word " * 3500, {"prompt_tokens": 4096, "system_fingerprint": "fp_ollama"}, True),
        ("word " * 3500, {"prompt_tokens": 4096}, False),
        ("word " * 3500, {"prompt_tokens": 3600, "system_fingerprint": "fp_ollama"}, False),
        ("word " * 9000, {"prompt_tokens": 12}, False),  # the rest was cached
        ("word " * 1500, {"prompt_tokens": 2050, "system_fingerprint": "fp_ollama"}, True),
        ("word " * 1500, {"prompt_tokens": 2052, "system_fingerprint": "fp_ollama"}, False),
        (
            '{"id":12,"n":3},' * 2000,
            {"prompt_tokens": 3002, "system_fingerprint": "fp_ollama"},
            True,
        ),
    ],
    ids=["words", "cjk", "full", "chance", "fits", "cached", "half", "near half", "odd window"],
)
def test_a_prompt_that_the_server_cut_silently(models, server, text, usage, cut):
    server.script(completion("Fine.", **usage))
    if cut:
        with pytest.raises(ProviderError, match=r"too long for tiny \(the server read only \d+"):
            reply_once(models(), chat(text))
    else:
        assert reply_once(models(), chat(text)).text == "Fine."


@pytest.mark.parametrize(
    "cached",
    [{"cache_read_input_tokens": 8500}, {"prompt_tokens_details": {"cached_tokens": 8500}}],
)
def test_cached_tokens_were_read_too(models, server, cached):
    server.script(completion("Fine.", usage={"prompt_tokens": 900, **cached}))
    assert reply_once(models(), chat("word " * 9000)).text == "Fine."


def test_async_calls_overlap_and_survive_a_new_event_loop(models, server):
    server.draft = lambda request: request.prompt
    server.delay = 0.1
    shared = models()

    async def many():
        replies = await asyncio.gather(*(shared.reply_async(chat(str(n))) for n in range(12)))
        return [reply.text for reply in replies]

    assert asyncio.run(many()) == asyncio.run(many()) == [str(n) for n in range(12)]
    assert server.most_at_once > 1
