"""The settings, and where each comes from: a flag, then the environment, then an ini option.

Every pytest run imports this module for the ini options, so it must import next to nothing.
PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypedDict, TypeVar

from pytest_verity.errors import SettingsError

HF_DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
BUILT_IN_MODES = ("mock", "api", "hf_api")
VERIFIER_KINDS = ("verify", "rubric")  # the calls that go to the verifier model

T = TypeVar("T")

# Google advises temperature 1 from Gemini 3 on: below that, these models may loop.
_ADVISES_TEMPERATURE_1 = r"(?i)gemini-(?![12][.-]|exp)"
_OUR_OWN_FIELDS = ("model", "messages", "stream")
_USUAL_MAX_TOKENS = 2048


class _Number:
    """Parses a number that may not be below `least`."""

    def __init__(self, kind: type[int] | type[float], least: float) -> None:
        self.kind, self.least = kind, least

    def __call__(self, text: str) -> float:
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        if not self.least <= value < math.inf:
            noun = "a whole number" if self.kind is int else "a number"
            raise ValueError(f"{noun}, {self.least:g} or more")
        return value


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


def _json_object(text: str) -> dict[str, Any] | None:
    import json

    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _extra_body(text: str) -> dict[str, Any]:
    if (body := _json_object(text)) is None:
        raise ValueError('a JSON object, such as {"reasoning_effort": "low"}')
    if not body.keys().isdisjoint(_OUR_OWN_FIELDS):
        raise ValueError(f"a JSON object that sets none of {', '.join(_OUR_OWN_FIELDS)}")
    return body


def _headers(text: str) -> dict[str, str]:
    headers = _json_object(text)
    if headers is None:
        lines = [line.partition(":") for line in text.splitlines() if line.strip()]
        headers = {name.strip(): value.strip() for name, _, value in lines}
    for name, value in headers.items():
        is_sendable = isinstance(value, str) and re.fullmatch(r"[!-~](?:[ -~]*[!-~])?", value)
        if not (is_sendable and re.fullmatch(r"[\w.-]+", name, re.ASCII)):
            raise ValueError('a JSON object of ASCII texts, or a "Name: value" on each line')
    return headers


def _as_text(value: object) -> str:
    """A setting as a user would type it, whichever type a keyword gave it."""
    if not isinstance(value, Mapping):
        return str(value).strip()
    import json

    return json.dumps(dict(value), default=str)


class SettingSource(NamedTuple):
    """How a setting is read. Its ini option is `verity_` and its name, unless it is a secret."""

    help: str
    parse: Callable[[str], Any]
    variable: str | None
    is_secret: bool = False

    @property
    def is_number(self) -> bool:
        """Whether a TOML file may give it without quotes."""
        return isinstance(self.parse, _Number)


def _setting(
    default: T, help: str, parse: Callable[[str], Any] = str, variable: str | None = None
) -> T:
    return field(default=default, metadata={"source": SettingSource(help, parse, variable)})


@dataclass(frozen=True, slots=True)
class Settings:
    """How models are called and trusted. Keys are read from the environment as needed.

    These fields are the one list of settings: the ini options and variables are made from it.
    """

    mode: str = _setting("mock", "mock (the default), api or hf_api", str.lower, "LLM_MODE")
    model: str = _setting("mock", "the model that drafts and verifies", str, "MODEL_NAME")
    base_url: str | None = _setting(None, "the model's server", _url, "LLM_BASE_URL")
    temperature: float = _setting(
        0.0, "the sampling temperature (0; 1 for Gemini)", _Number(float, 0), "LLM_TEMPERATURE"
    )
    max_tokens: int = _setting(
        _USUAL_MAX_TOKENS,
        "the most tokens in a reply (2048; more for a trusted verifier)",
        _Number(int, 1),
        "LLM_MAX_TOKENS",
    )
    call_delay: float | None = _setting(
        None, "seconds between calls (2; 0 on loopback)", _Number(float, 0), "LLM_CALL_DELAY"
    )
    max_calls_per_minute: int | None = _setting(
        None, "the rate limit (30; none on loopback)", _Number(int, 0), "LLM_MAX_CALLS_PER_MINUTE"
    )
    timeout: float = _setting(
        120.0, "seconds that one attempt may take (120)", _Number(float, 0.001), "LLM_TIMEOUT"
    )
    concurrency: int = _setting(4, "cases at a time, when calling a model (4)", _Number(int, 1))
    samples: int = _setting(1, "how many times to record each case (1)", _Number(int, 1))
    verifier_model: str | None = _setting(None, "another model to verify with")
    trust: str | None = _setting(
        None,
        "full or confirmed; `verity doctor` says which",
        _choice("full", "confirmed"),
        "LLM_TRUST",
    )
    nli_model: str | None = _setting(None, "a local entailment model, as a second opinion")
    reprompt: str | None = _setting(
        None, "ask again at or below this grade: B, C, F or off", _choice("off", "B", "C", "F")
    )
    extra_body: Mapping[str, Any] | None = _setting(
        None, "JSON fields to add to each request", _extra_body
    )
    headers: Mapping[str, str] | None = field(
        default=None,
        repr=False,
        metadata={
            "source": SettingSource("headers to add", _headers, "LLM_HEADERS", is_secret=True)
        },
    )
    mode_is_set: bool = False
    temperature_is_set: bool = False
    max_tokens_is_set: bool = False

    def model_for(self, kind: str) -> str:
        """The name of the model that answers calls of this kind, such as "verify"."""
        if kind == "entail":
            return self.nli_model or ""
        if kind in VERIFIER_KINDS:
            return self.verifier_model or self.model
        return self.model

    def max_tokens_for(self, room: int | None) -> int:
        """The limit that was set, or else the `room` that a call asks for."""
        is_set = self.max_tokens_is_set or self.max_tokens != _USUAL_MAX_TOKENS
        return self.max_tokens if is_set or room is None else room

    def temperature_for(self, model: str) -> float:
        """The temperature that was set, or else the one that suits this model."""
        if self.temperature or self.temperature_is_set:
            return self.temperature
        return 1.0 if re.search(_ADVISES_TEMPERATURE_1, model) else 0.0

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
        for name, (_, parse, variable, _) in SOURCES.items():
            places = (
                (name, flags.get(name)),
                (variable, environment.get(variable) if variable else None),
                (f"verity_{name}", ini.get(name)),
            )
            for place, value in places:
                if value is None or not (text := _as_text(value)):
                    continue
                try:
                    values[name] = parse(text)
                except ValueError as wanted:
                    may_hold_a_key = name in ("base_url", "extra_body", "headers")
                    shown = "" if may_hold_a_key else f", not {text!r}"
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
        return cls(
            **values,
            mode_is_set="mode" in values,
            temperature_is_set="temperature" in values,
            max_tokens_is_set="max_tokens" in values,
        )


SOURCES: dict[str, SettingSource] = {
    each.name: each.metadata["source"] for each in fields(Settings) if each.metadata
}
# A file of ini options gets committed, so a secret has no place in one.
INI_SOURCES = {name: source for name, source in SOURCES.items() if not source.is_secret}


class Keywords(TypedDict, total=False):
    """The settings as keywords of `Verity.from_env`, spelled out since type checkers need it.

    `concurrency` and `samples` are not among them, since they are about running cases.
    """

    mode: str | None
    model: str | None
    base_url: str | None
    temperature: float | None
    max_tokens: int | None
    call_delay: float | None
    max_calls_per_minute: int | None
    timeout: float | None
    verifier_model: str | None
    trust: str | None
    nli_model: str | None
    reprompt: str | None
    extra_body: Mapping[str, Any] | None
    headers: Mapping[str, str] | None
