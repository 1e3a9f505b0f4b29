import asyncio

import pytest

from pytest_verity.hooks import Hooks
from pytest_verity.pipeline.calls import ChatCall, Prompt
from pytest_verity.providers import Models, pacing
from pytest_verity.settings import Settings

SCHEMA = {"type": "object", "properties": {}, "additionalProperties": False}


def chat(text="How long?", kind="draft", schema=None):
    return ChatCall(kind, {}, lambda: Prompt([{"role": "user", "content": text}], schema))


def reply_once(models, call, style="sync"):
    try:
        return models.reply(call) if style == "sync" else asyncio.run(models.reply_async(call))
    finally:
        models.close()


@pytest.fixture(autouse=True)
def _short_backoff(monkeypatch):
    monkeypatch.setattr(pacing, "FIRST_BACKOFF", 0.001)


@pytest.fixture(params=["api", "hf_api"])
def mode(request):
    return request.param


@pytest.fixture
def set_key(monkeypatch):
    return lambda key: monkeypatch.setenv("LLM_API_KEY", key)


@pytest.fixture
def models(mode, server):
    """Makes the `Models` of each SDK in turn, pointed at the loopback server."""

    def make(**settings):
        return Models(Settings(mode, "tiny", **{"base_url": server.url, **settings}), Hooks())

    return make


@pytest.fixture(params=["sync", "async"])
def ask(request, models):
    """Makes one call through each SDK, synchronously and not."""
    return lambda call=None, **settings: reply_once(
        models(**settings), call or chat(), request.param
    )
