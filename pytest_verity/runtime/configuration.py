"""A service's settings: its keywords and variables, and what it takes from the gate."""

from __future__ import annotations

import configparser
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_verity.errors import SettingsError
from pytest_verity.files import read_text
from pytest_verity.settings import HF_DEFAULT_MODEL, SOURCES, Settings

_SERVER = ("mode", "model", "base_url")

# pytest's files in its own order, each with the section that holds its options.
_FILES = {
    "pytest.toml": "pytest",
    ".pytest.toml": "pytest",
    "pytest.ini": "pytest",
    ".pytest.ini": "pytest",
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}


def service_settings(
    keywords: Mapping[str, object], environment: Mapping[str, str], folder: Path
) -> Settings:
    """The settings of `Verity.from_env`. Raises `SettingsError` if nothing names a mode."""
    own: dict[str, str] = {}
    for name in (*_SERVER, "verifier_model"):
        given = _text(keywords.get(name)) or _text(environment.get(SOURCES[name].variable or ""))
        own |= {name: given} if given else {}
    is_mock = own.get("mode", "").lower() == "mock"
    taken = {} if is_mock else _taken_from_gate(own, ini_options(folder))
    chosen = taken | own
    if "mode" not in chosen:
        raise SettingsError(
            "no mode is set, so no model would verify answers. Set LLM_MODE (api or hf_api) and "
            "MODEL_NAME, or pass mode= and model=. The working folder's verity_mode counts only "
            "where it isn't mock, and no variable or keyword names a model or an address. "
            'To run with no model on purpose, pass mode="mock" or set LLM_MODE=mock'
        )
    if chosen["mode"].lower() == "api" and "model" not in chosen:
        raise SettingsError("api mode has no default model: set MODEL_NAME, or pass model=")
    return Settings.resolve(keywords, environment, taken)


def _taken_from_gate(own: Mapping[str, str], gate: Mapping[str, str]) -> dict[str, str]:
    """The gate's options that hold for a service with these settings of its `own`."""
    is_mock = gate.get("mode", "").lower() == "mock"
    names = [] if is_mock or own.keys() & _SERVER else [*_SERVER]
    service = {name: gate[name] for name in names if name in gate} | dict(own)
    if _model(gate) in (_model(service), None):
        names.append("verifier_model")
        service.setdefault("verifier_model", gate.get("verifier_model", ""))
    # Trust is earned by one verifier. Distrust that names no model is meant for any.
    distrusts_any = not _verifier(gate) and gate.get("trust", "").lower() == "confirmed"
    if _verifier(service) == _verifier(gate) or distrusts_any:
        names += ["trust", "nli_model"]
    # These fields may set how hard the verifier thinks, but may also hold a key for that server.
    if all(service.get(name) == gate.get(name) for name in _SERVER):
        names.append("extra_body")
    return {name: gate[name] for name in names if name in gate}


def _model(options: Mapping[str, str]) -> str | None:
    return options.get("model", HF_DEFAULT_MODEL if options.get("mode") == "hf_api" else None)


def _verifier(options: Mapping[str, str]) -> str | None:
    return options.get("verifier_model") or _model(options)


def ini_options(folder: Path) -> dict[str, str]:
    """The `verity_` options in the file that pytest would read in this folder, by setting."""
    for name, section in _FILES.items():
        path = folder / name
        try:
            options = _section(path, section) if path.is_file() else None
        except (OSError, ValueError, AttributeError, configparser.Error) as error:
            # The parser's own message would quote a line, which may hold a key.
            raise SettingsError(
                f"{path} can't be read ({type(error).__name__}), and may say how the gate "
                "verifies. Mend it, or start from another folder"
            ) from None
        if options is not None:
            values = {setting: _text(options.get(f"verity_{setting}")) for setting in SOURCES}
            return {setting: value for setting, value in values.items() if value}
    return {}


def _section(path: Path, section: str) -> Mapping[str, Any] | None:
    """pytest's options in the file. None if it has none, and belongs to other tools too."""
    text = read_text(path)
    absent: Mapping[str, Any] | None = {} if "pytest" in path.name else None
    if "pytest" not in text:
        return absent
    if path.suffix == ".toml":
        table = tomllib.loads(text)
        for key in section.split("."):
            table = table.get(key, {})
        return dict(table.get("ini_options", table)) if table else absent
    # Like pytest's parser, this one has no `%` and no section of defaults.
    parser = configparser.ConfigParser(interpolation=None, default_section="")
    parser.read_string(text)
    return parser[section] if parser.has_section(section) else absent


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()
