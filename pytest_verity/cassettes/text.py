"""YAML and JSON that people can read, and that load back exactly.

PyYAML's C emitter escapes emoji, and its Python emitter takes longer than a fast model's reply.
"""

from __future__ import annotations

import base64
import json
import re
from typing import Any

# What YAML forbids in a file, or reads as a line break.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# What a block would lose, or an editor would trim.
_UNFIT_FOR_A_BLOCK = re.compile(r"[\x00-\x08\x0b-\x1f]|\A\s|[ \t](?:\n|\Z)|\A\Z")


def one_line(value: object) -> str:
    """JSON on one line, which is YAML as well."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def spread(value: object, depth: int, indent: str = "") -> str:
    """JSON with a line for each item, `depth` levels down. Lists of numbers keep to one line."""
    inner = indent + "  "
    if depth and value and isinstance(value, dict):
        lines = [
            f"{one_line(key)}: {spread(item, depth - 1, inner)}" for key, item in value.items()
        ]
        opening, closing = "{}"
    elif depth and isinstance(value, list) and any(isinstance(i, str | dict) for i in value):
        lines = [spread(item, depth - 1, inner) for item in value]
        opening, closing = "[]"
    else:
        return one_line(value)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def scalar(value: str | bytes, indent: str) -> str:
    """A YAML scalar: a literal block wherever one keeps the text."""
    if isinstance(value, bytes):
        return "!!binary " + scalar(base64.encodebytes(value).decode(), indent)
    if _UNFIT_FOR_A_BLOCK.search(value) or _UNPRINTABLE.search(value):
        return one_line(value)
    chomping = "+" if value.endswith("\n\n") else "" if value.endswith("\n") else "-"
    lines = value.removesuffix("\n").split("\n")
    return f"|{chomping}\n" + "\n".join(line and indent + line for line in lines)


def parse(content: bytes) -> Any:
    """One YAML document as texts, bytes, lists and dicts. Raises `ValueError`."""
    import yaml

    stack: list[list[Any]] = []
    items: list[Any] = []
    event: Any
    # pytester imports yaml afresh for each run, while the C parser keeps the first one's classes.
    first: Any = getattr(getattr(yaml, "_yaml", None), "yaml", yaml)
    try:
        for event in yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            kind = type(event).__name__
            if kind == "ScalarEvent":
                binary = event.tag == "tag:yaml.org,2002:binary"
                items.append(base64.b64decode(event.value) if binary else event.value)
            elif kind in ("MappingStartEvent", "SequenceStartEvent"):
                stack.append(items)
                items = []
            elif kind == "MappingEndEvent":
                stack[-1].append(dict(zip(items[::2], items[1::2], strict=True)))
                items = stack.pop()
            elif kind == "SequenceEndEvent":
                stack[-1].append(items)
                items = stack.pop()
    except (yaml.YAMLError, first.YAMLError) as error:
        raise ValueError from error
    (document,) = items
    return document
