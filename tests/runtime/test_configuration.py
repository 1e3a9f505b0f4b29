"""What `Verity.from_env` takes from the gate's configuration, and what it refuses to guess."""

import pytest

from pytest_verity import Verity
from pytest_verity.errors import SettingsError
from pytest_verity.runtime.configuration import service_settings
from tests.runtime.scripted import EVIDENCE, QUESTION, TRUE

URL = "http://127.0.0.1:9/v1"
GATE = {"mode": "api", "model": "small", "base_url": URL, "trust": "confirmed"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(folder, name="pytest.ini", section="pytest", **options):
    quote = "'" if name.endswith(".toml") else ""
    lines = [f"verity_{key} = {quote}{value}{quote}" for key, value in options.items()]
    (folder / name).write_text("\n".join([f"[{section}]", "log_format = '%(message)s'", *lines]))


@pytest.mark.parametrize(
    ("options", "keywords"),
    [({}, {}), ({"mode": "Mock"}, {}), (GATE, {"model": "other"}), (GATE, {"base_url": URL})],
)
def test_no_mode_is_an_error(tmp_path, options, keywords):
    configure(tmp_path, **options)
    with pytest.raises(SettingsError, match=r'Set LLM_MODE .* mode="mock"'):
        Verity.from_env(**keywords)


def test_mock_can_be_asked_for(tmp_path, monkeypatch):
    configure(tmp_path, **GATE)
    assert Verity.from_env(mode="mock").model is None
    monkeypatch.setenv("LLM_MODE", "mock")
    assert Verity.from_env().model is None


def test_the_file_is_the_one_that_pytest_reads(pytester):
    worst_first = [
        ("setup.cfg", "tool:pytest"),
        ("tox.ini", "pytest"),
        ("pyproject.toml", "tool.pytest.ini_options"),
        ("pyproject.toml", "tool.pytest"),
        (".pytest.ini", "pytest"),
        ("pytest.ini", "pytest"),
        (".pytest.toml", "pytest"),
        ("pytest.toml", "pytest"),
    ]
    pytester.makepyprojecttoml("[project]\ndependencies = ['pytest']")
    for name, section in worst_first:
        configure(pytester.path, name, section, **GATE | {"model": name + section})
        assert Verity.from_env().model == name + section
    if pytest.version_tuple >= (9,):
        assert pytester.parseconfig().getini("verity_model") == Verity.from_env().model


def test_the_gates_verifier_is_called_as_the_gate_calls_it(tmp_path, server):
    more = {"base_url": server.url, "verifier_model": "big", "extra_body": '{"effort": "high"}'}
    configure(tmp_path, **GATE | more)
    with Verity.from_env() as verity:
        assert verity.verify(QUESTION, EVIDENCE, TRUE).verified
    [request] = server.requests
    assert (request.body["model"], request.body["effort"]) == ("big", "high")
    assert "accounts" not in request.prompt  # the prompt of `confirmed`


@pytest.mark.parametrize(
    ("gate", "own", "verifier", "trust"),
    [
        (GATE, {"model": "small"}, "small", "confirmed"),
        (GATE, {"model": "small", "trust": "full"}, "small", "full"),
        (GATE, {"model": "other"}, "other", None),
        (GATE, {"model": "other", "verifier_model": "small"}, "small", "confirmed"),
        (GATE, {"model": "small", "verifier_model": "other"}, "other", None),
        (GATE | {"verifier_model": "big"}, {"model": "small"}, "big", "confirmed"),
        (GATE | {"verifier_model": "big"}, {"model": "big"}, "big", "confirmed"),
        ({"verifier_model": "big", "trust": "full"}, {"model": "any"}, "big", "full"),
        ({"trust": "confirmed"}, {"model": "any"}, "any", "confirmed"),
        ({"trust": "full"}, {"model": "any"}, "any", None),
    ],
)
def test_trust_goes_with_the_verifier_that_earned_it(tmp_path, gate, own, verifier, trust):
    configure(tmp_path, **gate, extra_body='{"key": "for the gate"}')
    settings = service_settings(own, {"LLM_MODE": "api"}, tmp_path)
    assert (settings.model_for("verify"), settings.trust) == (verifier, trust)
    assert (settings.base_url, settings.extra_body) == (None, None)


def test_a_broken_file_is_an_error_that_quotes_none_of_it(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\nthe-private-line")
    with pytest.raises(SettingsError, match=r"pytest\.ini can't be read") as refused:
        Verity.from_env()
    assert "private" not in str(refused.value)


@pytest.mark.parametrize("mode", ["api", "hf_api"])
@pytest.mark.parametrize("variable", ["LLM_BASE_URL", "OPENAI_BASE_URL"])
def test_a_service_with_an_unproven_verifier_does_not_start(monkeypatch, mode, variable):
    monkeypatch.setenv(variable, URL)
    with pytest.raises(SettingsError, match=r"`verity doctor`.*LLM_TRUST"):
        Verity.from_env(mode=mode, model="small")
    monkeypatch.setenv("LLM_TRUST", "confirmed")
    assert Verity.from_env(mode=mode, model="small").model == "small"
