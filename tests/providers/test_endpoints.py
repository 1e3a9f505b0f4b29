"""Where requests go, and with which key."""

import pytest

from pytest_verity.errors import FatalProviderError, SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.providers import Models
from pytest_verity.providers.chat_server import is_loopback
from pytest_verity.providers.hf_api import HuggingFaceProvider
from pytest_verity.providers.openai_api import OpenAIProvider
from pytest_verity.settings import Settings
from tests.providers.conftest import SCHEMA, chat, reply_once


def call(base_url, **arguments):
    return reply_once(Models(Settings("api", "tiny", base_url), Hooks()), chat(**arguments))


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions", "/responses"])
def test_the_spellings_of_a_base_url(server, ending):
    call(server.url + ending)
    assert server.requests[0].path == "/v1/chat/completions"
    assert "authorization" not in server.requests[0].headers


def test_the_sdks_own_variable_counts_only_without_a_base_url(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    call(server.url + "/ours")
    assert server.requests[0].path == "/v1/ours/chat/completions"
    assert OpenAIProvider(Settings("api", "tiny")).local


def test_the_schema_is_sent(server):
    call(server.url, schema=SCHEMA)
    assert server.requests[0].body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": SCHEMA},
    }


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("/openai/deployments/prod?api-version=1", "/deployments/prod/chat/completions"),
        ("/?api-version=1", "/deployments/tiny/chat/completions"),
        ("/openai/responses?api-version=1", "/deployments/tiny/chat/completions"),
        ("/openai/v1/?api-version=1", "/v1/chat/completions"),
    ],
)
def test_azure_has_its_own_url_and_header(server, monkeypatch, given, sent):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "azure-key-1234")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "another-key-1234")
    call(server.url.removesuffix("/v1") + given)
    (request,) = server.requests
    assert request.path == f"/openai{sent}?api-version=1"
    assert request.headers["api-key"] == "azure-key-1234"
    assert "authorization" not in request.headers


@pytest.mark.parametrize("variable", ["AZURE_OPENAI_AD_TOKEN", "AZURE_OPENAI_API_KEY"])
def test_an_entra_token_is_a_bearer_token(server, monkeypatch, variable):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url)
    monkeypatch.setenv(variable, "eyJ0eXAi.eyJhdWQi.c2ln")
    call(f"{server.url}?api-version=1")
    assert server.requests[0].headers["authorization"] == "Bearer eyJ0eXAi.eyJhdWQi.c2ln"
    assert "api-key" not in server.requests[0].headers


def test_a_renewed_entra_token_is_sent_and_hidden(server, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url)
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "first-token-1")
    shared = Models(Settings("api", "tiny", f"{server.url}?api-version=1"), Hooks())
    monkeypatch.setenv("AZURE_OPENAI_AD_TOKEN", "second-token-2")
    server.draft = lambda request: request.headers["authorization"]
    assert reply_once(shared, chat()).text == "Bearer REDACTED"
    assert server.requests[0].headers["authorization"] == "Bearer second-token-2"


# These stop at the check itself, so that no mistake could send a request to a hosted service.
@pytest.mark.parametrize(
    ("provider", "key", "message"),
    [
        (OpenAIProvider, "", "set OPENAI_API_KEY"),
        (HuggingFaceProvider, "", "set HF_API_KEY or HF_TOKEN"),
        (HuggingFaceProvider, "sk-1234", "start with hf_"),
    ],
)
def test_a_hosted_service_needs_its_key(monkeypatch, provider, key, message):
    monkeypatch.setenv("HF_TOKEN", key)
    with pytest.raises(FatalProviderError, match=message):
        provider(Settings())._check_key()


@pytest.mark.parametrize("url", ["http://", "http://127.0.0.1:port/v1", "http://[::1/v1"])
def test_a_url_without_a_usable_host(mode, url):
    with pytest.raises(SettingsError, match="base URL"):
        Models(Settings(mode, "tiny", url), Hooks())


def test_which_hosts_are_loopback():
    assert all(map(is_loopback, ["http://localhost:1", "http://127.0.0.2", "http://[::1]:1/v1"]))
    assert not any(map(is_loopback, [None, "http://localhost.example", "http://127.0.0.1.example"]))


def test_extra_fields_and_headers_are_sent_and_the_headers_are_secrets(ask, server, set_key):
    set_key("hf_the-usual-key")
    server.draft = lambda request: f"{request.headers['x-gateway']} gateway-key-2"
    headers = {"x-gateway": "gateway-key-1", "AUTHORIZATION": "Bearer gateway-key-2"}
    reply = ask(extra_body={"enable_thinking": False}, headers=headers)
    (request,) = server.requests
    assert request.body["enable_thinking"] is False
    assert request.headers["authorization"] == "Bearer gateway-key-2"
    assert reply.text == "REDACTED REDACTED"


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ({"model": "gemini-3.8-flash"}, 1),
        ({"model": "google/gemini-flash-latest"}, 1),
        ({"model": "gemini-3.8-flash", "temperature": 0}, 0),
        ({"model": "gemini-2.5-flash"}, 0),
        ({"model": "tiny"}, 0),
    ],
)
def test_an_unset_temperature_is_what_the_vendor_advises(server, given, sent):
    settings = Settings.resolve(given, server.environment, {})
    reply_once(Models(settings, Hooks()), chat())
    assert server.requests[0].body["temperature"] == sent
