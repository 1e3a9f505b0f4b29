"""An app's tool calls as the gate holds them: matching, showing and joining them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pytest_verity.display import one_line
from pytest_verity.gate.report import CallData

_LONGEST_CALL = 300  # characters


def fits(call: CallData, wanted: CallData) -> bool:
    """Whether the call is to that tool, with the arguments that `wanted` gives and any others."""
    return call["name"] == wanted["name"] and _has(call["arguments"], wanted["arguments"])


def call_text(call: CallData) -> str:
    """A call on one line, such as `issue_refund(amount=429, order_id="A1004")`."""
    pairs = (f"{name}={_json(value)}" for name, value in sorted(call["arguments"].items()))
    return one_line(f"{call['name']}({', '.join(pairs)})", _LONGEST_CALL)


def calls_text(calls: Sequence[CallData]) -> str:
    """Several calls as a phrase."""
    return ", ".join(map(call_text, calls)) or "no tool"


def joined(samples: Iterable[Sequence[CallData]]) -> list[CallData]:
    """All samples' calls in the order first made, each as often as any one sample made it."""
    most: Counter[str] = Counter()
    for calls in samples:
        most |= Counter(map(_json, calls))
    return [json.loads(text) for text in most.elements()]


def _has(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(_has(value.get(k), v) for k, v in wanted.items())
    if isinstance(wanted, list):
        is_as_long = isinstance(value, list) and len(value) == len(wanted)
        return is_as_long and all(map(_has, value, wanted))
    if isinstance(value, str) != isinstance(wanted, str):
        # Neither YAML nor a model is careful about the quotes around 1004 or true.
        with suppress(ValueError):
            value, wanted = (json.loads(e) if isinstance(e, str) else e for e in (value, wanted))
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
