"""The settings, and where each comes from: a flag, then the environment, then an ini option."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pytest_verity.errors import SettingsError

HF_DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"


def _number(kind: type[int] | type[float], least: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        wanted = f"a {'whole ' if kind is int else ''}number, {least:g} or more"
        try:
            value = kind(text)
        except ValueError:
            raise ValueError(wanted) from None
        if not math.isfinite(value) or value < least:
            raise ValueError(wanted)
        return value

    return parse


def _choice(*choices: str) -> Callable[[str], str | None]:
    def parse(text: str) -> str | None:
        for choice in choices:
            if choice.lower() == text.lower():
                return None if choice == "off" else choice
        raise ValueError("one of " + ", ".join(choices))

    return parse


def _url(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise ValueError("a URL that starts with http:// or https://")
    return text


class Source(NamedTuple):
    """Where a setting is read from. Its ini option is `verity_` and its name."""

    variable: str | None
    parse: Callable[[str], Any]


SOURCES = {
    "mode": Source("LLM_MODE", str.lower),
    "model": Source("MODEL_NAME", str),
    "base_url": Source("LLM_BASE_URL", _url),
    "temperature": Source("LLM_TEMPERATURE", _number(float, 0)),
    "max_tokens": Source("LLM_MAX_TOKENS", _number(int, 1)),
    "call_delay": Source("LLM_CALL_DELAY", _number(float, 0)),
    "max_calls_per_minute": Source("LLM_MAX_CALLS_PER_MINUTE", _number(int, 0)),
    "timeout": Source("LLM_TIMEOUT", _number(float, 0.001)),
    "concurrency": Source(None, _number(int, 1)),
    "verifier_model": Source(None, str),
    "trust": Source(None, _choice("full", "confirmed")),
    "nli_model": Source(None, str),
    "reprompt": Source(None, _choice("off", "B", "C", "F")),
}


@dataclass(frozen=True, slots=True)
class Settings:
    """How models are called and trusted. Keys are read from the environment, never kept here."""

    mode: str = "mock"
    model: str = "mock"
    base_url: str | None = None
    temperature: float = 0.0
    max_tokens: int = 2048
    call_delay: float | None = None  # None: the default, which depends on the host
    max_calls_per_minute: int | None = None  # likewise
    timeout: float = 120.0
    concurrency: int = 4
    verifier_model: str | None = None  # None: the drafting model
    trust: str = "full"
    nli_model: str | None = None
    reprompt: str | None = None
    mode_is_set: bool = False

    @classmethod
    def resolve(
        cls,
        flags: Mapping[str, object],
        environment: Mapping[str, str],
        ini: Mapping[str, object],
    ) -> Settings:
        """Read each setting from the first place that has it. A blank value counts as unset.

        `flags` and `ini` are keyed by the setting's name, such as `base_url`.
        """
        values: dict[str, Any] = {}
        for name, (variable, parse) in SOURCES.items():
            places = (
                (name, flags.get(name)),
                (variable, environment.get(variable) if variable else None),
                (f"verity_{name}", ini.get(name)),
            )
            for place, value in places:
                if value is None or not (text := str(value).strip()):
                    continue
                try:
                    values[name] = parse(text)
                except ValueError as wanted:
                    # A URL may hold a password or a key.
                    shown = "" if name == "base_url" else f", not {text!r}"
                    raise SettingsError(f"{place} must be {wanted}{shown}") from None
                break
        mode = values.get("mode", "mock")
        if mode == "mock":
            values.update(model="mock", verifier_model=None)
        elif mode == "api" and "model" not in values:
            raise SettingsError(
                "api mode has no default model: set verity_model, MODEL_NAME or --verity-model"
            )
        values.setdefault("model", HF_DEFAULT_MODEL)
        return cls(**values, mode_is_set="mode" in values)
