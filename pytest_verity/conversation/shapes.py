"""Reads values by their shape, whether they are JSON or a library's objects."""

from __future__ import annotations

import dataclasses
import datetime
import json
from collections.abc import Iterator, Mapping
from enum import Enum
from numbers import Number
from typing import Any


class UnreadableError(TypeError):
    """A message, a reply or a stream's event is in no shape that is known."""

    @classmethod
    def of(cls, what: str, value: object) -> UnreadableError:
        """The error for a value, which names its type and keys but shows none of its text."""
        keys = f" with the keys {list(value)[:12]}" if isinstance(value, Mapping) else ""
        return cls(f"{what} has the type {type(value).__name__}{keys}, which can't be read")


def field(value: object, *names: str) -> Any:
    """The first of these keys or attributes that `value` has and that isn't None."""
    is_mapping = isinstance(value, dict | Mapping)
    for name in names:
        found = value.get(name) if is_mapping else getattr(value, name, None)  # type: ignore[attr-defined]
        if found is not None:
            return found
    return None


def has(value: object, name: str) -> bool:
    """Whether `value` has this key or attribute, even as None."""
    return name in value if isinstance(value, Mapping) else hasattr(value, name)


def at(value: object, paths: str) -> Any:
    """What lies at the first of these paths that leads anywhere.

    Example:
        >>> at({"choices": [{"text": "Hi"}]}, "message.text choices.0.text.lower()")
        'hi'
    """
    for path in paths.split():
        found: Any = value
        for step in path.split("."):
            if step.isdecimal():
                found = found[int(step)] if len(listed(found)) > int(step) else None
            elif step.endswith("()"):
                method = field(found, step[:-2])
                found = method() if callable(method) else None
            else:
                found = field(found, step)
        if found is not None:
            return found
    return None


def word(value: object, *names: str) -> str:
    """The first of these fields as a text, which some libraries keep in an enum. Else ""."""
    found = field(value, *names)
    found = found.value if isinstance(found, Enum) else found
    return found if isinstance(found, str) else ""


def listed(value: object) -> list[Any]:
    """The items of a list, one item as a list, and none for None."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def parsed(text: str) -> Any:
    """The object or array that a text holds as JSON, or None."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def texts_in(value: object) -> Iterator[str]:
    """Each text in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(inner)


def as_json(value: object) -> str:
    """A tool's result as JSON. Raises `UnreadableError` for a value that has no such form."""
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> object:
    """The JSON form of the values that tools commonly return and `json` doesn't know."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)  # the same order in every run
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Number) or type(value).__name__ == "UUID":
        return str(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json")
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    raise UnreadableError.of("a value", value)
