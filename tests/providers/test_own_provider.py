"""A provider that comes through the `verity_provider` hook."""

import asyncio
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from pytest_verity.errors import HookError, ProviderError, SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.providers import Completion, Models, TransientProviderError
from pytest_verity.settings import Settings
from tests.providers.conftest import chat, reply_once

OWN = Settings("own", "tiny", call_delay=0)


def hooks_with(provider):
    return Hooks(
        [SimpleNamespace(verity_provider=lambda mode: provider if mode == "own" else None)]
    )


def models_with(complete):
    return Models(OWN, hooks_with(SimpleNamespace(complete=complete)))


@pytest.mark.parametrize("style", ["sync", "async"])
def test_one_method_is_enough_and_it_is_retried(style):
    asked = []

    def complete(request):
        asked.append(request)
        if len(asked) == 1:
            raise TransientProviderError("busy")
        return Completion(f"{request.model}: {request.messages[0]['content']}", tokens=5)

    reply = reply_once(models_with(complete), chat("Hi"), style)
    assert (reply.text, reply.tokens, len(asked)) == ("tiny: Hi", 5, 2)


def test_its_exception_is_a_provider_error_without_the_key(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "acme-1234-5678")

    def complete(request):
        raise RuntimeError("acme-1234-5678 is wrong")

    with pytest.raises(ProviderError, match="own provider raised RuntimeError: REDACTED is wrong"):
        models_with(complete).reply(chat())


@pytest.mark.parametrize("returned", [None, "text", Completion(None)])
def test_it_must_return_a_completion(returned):
    with pytest.raises(ProviderError, match="not a Completion with a text"):
        models_with(lambda request: returned).reply(chat())


def test_the_hook_must_return_a_provider():
    with pytest.raises(HookError, match=r"test_own_provider.py:\d+\) returned a str.* no complete"):
        Models(OWN, hooks_with("provider"))


def test_an_unknown_mode():
    with pytest.raises(SettingsError, match="unknown mode 'own'"):
        Models(OWN, Hooks())


def test_it_is_asked_before_the_built_in_one(server):
    mine = SimpleNamespace(complete=lambda request: Completion("mine"))
    hooks = Hooks([SimpleNamespace(verity_provider=lambda: mine)])
    assert reply_once(Models(Settings("api", "tiny", server.url), hooks), chat()).text == "mine"


def test_it_may_enforce_the_time_out_itself_and_report_changed_requests():
    def complete(request):
        time.sleep(0.05)
        return Completion("late")

    provider = SimpleNamespace(complete=complete, enforces_timeout=True, request_changes=["Cut."])
    models = Models(replace(OWN, timeout=0.001), hooks_with(provider))
    assert (reply_once(models, chat()).text, models.changes) == ("late", ("Cut.",))


def test_its_empty_or_huge_reply_is_an_error_too():
    with pytest.raises(ProviderError, match="Raise verity_max_tokens"):
        models_with(lambda request: Completion("", truncated=True)).reply(chat())
    with pytest.raises(ProviderError, match="too large"):
        models_with(lambda request: Completion("x" * 5_000_000)).reply(chat())


@pytest.mark.parametrize("style", ["sync", "async", "native async"])
def test_it_is_held_to_the_time_out(style):
    released = threading.Event()
    provider = SimpleNamespace(complete=lambda request: released.wait(30))
    if style == "native async":
        provider.complete_async = lambda request: asyncio.sleep(30)
    models = Models(replace(OWN, timeout=0.05), hooks_with(provider))
    with pytest.raises(ProviderError, match=r"own provider timed out after 0\.05 s"):
        reply_once(models, chat(), style.removeprefix("native "))
    released.set()


def test_a_key_is_hidden_in_its_reply_and_in_an_error_of_our_own_kind(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "acme-1234-5678")

    def busy(request):
        raise TransientProviderError("acme-1234-5678 is busy", retry_after=0)

    with pytest.raises(ProviderError, match=r"^REDACTED is busy"):
        models_with(busy).reply(chat())
    assert models_with(lambda _: Completion("acme-1234-5678")).reply(chat()).text == "REDACTED"
