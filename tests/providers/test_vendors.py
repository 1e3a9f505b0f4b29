"""Which keys and what trust an address gets. No test here connects to a vendor's host."""

import pytest

from pytest_verity.errors import FatalProviderError, SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.providers import Models, vendors
from pytest_verity.settings import Settings
from tests.loopback import DRAFT, Response, Server, failure

AZURE = ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"]
HF = ["HF_API_KEY", "HF_TOKEN"]
BEDROCK = ["AWS_BEARER_TOKEN_BEDROCK"]
AMBIENT = [*AZURE, *HF, "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]


@pytest.mark.parametrize(
    ("url", "variables", "is_trusted"),
    [
        ("https://api.openai.com/v1", ["OPENAI_API_KEY"], True),
        ("https://EU.api.openai.com:443/v1", ["OPENAI_API_KEY"], True),
        ("https://shop.services.ai.azure.com", AZURE, True),
        ("https://shop.openai.azure.com/openai/v1/", AZURE, True),
        ("https://westeurope.api.cognitive.microsoft.com", AZURE, True),
        ("https://api.anthropic.com/v1", ["ANTHROPIC_API_KEY"], True),
        ("https://generativelanguage.googleapis.com/v1beta/openai", ["GEMINI_API_KEY"], True),
        ("https://bedrock-runtime.eu-west-1.amazonaws.com/openai/v1", BEDROCK, True),
        ("https://bedrock-mantle.us-east-2.api.aws/openai/v1", BEDROCK, True),
        ("https://api.groq.com/openai/v1", ["GROQ_API_KEY"], False),
        ("https://openrouter.ai/api/v1", ["OPENROUTER_API_KEY"], False),
        ("https://router.huggingface.co/v1", HF, False),
        ("https://abc.us-east-1.aws.endpoints.huggingface.cloud", HF, False),
        ("http://api.openai.com/v1", [], False),
        ("https://api.openai.com.evil.test/v1", [], False),
        ("https://api.openai.com@evil.test/v1", [], False),
        ("https://evil.test/api.openai.com", [], False),
        ("https://evil.test\\.openai.azure.com", [], False),
        ("https://evil.test/openai/deployments/a?api-version=1", [], False),
        ("https://bedrock-runtime.s3.amazonaws.com", [], False),
        ("http://127.0.0.1:11434/v1", [], False),
    ],
)
def test_keys_and_trust_go_by_the_whole_host(url, variables, is_trusted):
    assert vendors.key_variables(url) == [*variables, "LLM_API_KEY"]
    assert vendors.is_trusted(url) is is_trusted


def test_openais_own_variable_names_one_server_for_its_key_but_gives_no_trust(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.test/v1")
    assert vendors.key_variables("https://gateway.test/other")[0] == "OPENAI_API_KEY"
    assert not vendors.is_trusted("https://gateway.test/v1")
    for other in ("http://gateway.test/v1", "https://gateway.test:8443/v1"):
        assert vendors.key_variables(other) == ["LLM_API_KEY"]


@pytest.mark.parametrize("query", ["", "?api-version=1"])
@pytest.mark.parametrize("own_key", ["", "eyJ0eXAi.eyJhdWQi.c2ln"])
def test_no_ambient_credential_reaches_another_server(
    ask, server, monkeypatch, tmp_path, query, own_key
):
    from huggingface_hub import constants

    (login := tmp_path / "token").write_text("hf_ambient-login")
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(login))
    for name in AMBIENT:
        monkeypatch.setenv(name, f"hf_ambient-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: ambient-1\nauthorization: Bearer ambient-2")
    monkeypatch.setenv("LLM_API_KEY", own_key)
    ask(base_url=server.url + query)
    [request] = server.requests
    assert "ambient" not in str(request.headers)
    assert request.headers["content-type"] == "application/json"
    assert not own_key or request.headers["authorization"] == f"Bearer {own_key}"


@pytest.mark.parametrize("mode", ["api"])
def test_the_host_in_openais_variable_gets_its_key_and_project(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-key")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj_1")
    ask()
    headers = server.requests[0].headers
    assert (headers["authorization"], headers["openai-project"]) == ("Bearer sk-the-key", "proj_1")


def test_a_401_for_no_key_names_the_variable(ask, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai")
    server.script(failure(401))
    with pytest.raises(FatalProviderError, match=r"a key is needed: .* Set LLM_API_KEY to"):
        ask()


def test_a_redirect_is_followed_only_on_the_same_server(ask, server):
    server.script(Response(status=307, headers={"Location": "/v2/chat/completions"}))
    assert ask().text == DRAFT
    with Server() as other:
        server.script(Response(status=307, headers={"Location": f"{other.url}?key=private"}))
        with pytest.raises(FatalProviderError, match=r"redirects to .*LLM_BASE_URL") as refused:
            ask(headers={"X-Key": "gateway-key"})
        assert other.requests == []
    assert "private" not in str(refused.value)


def test_plain_http_to_a_vendor_is_refused():
    with pytest.raises(SettingsError, match="start the base URL with https://"):
        vendors.require_https("http://api.openai.com/v1")


def test_only_api_mode_is_trusted_unasked_at_a_trusted_address(models, mode, monkeypatch):
    monkeypatch.setattr(vendors, "is_trusted", lambda url: True)
    assert (models().trust_refusal() is None) is (mode == "api")


def test_a_models_name_is_no_way_to_send_the_routers_token_elsewhere(server):
    with pytest.raises(SettingsError, match="set verity_base_url"):
        Models(Settings("hf_api", server.url), Hooks())
