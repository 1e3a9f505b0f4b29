"""Writes text as YAML and JSON that people can read, and that loads back exactly.

PyYAML's C emitter escapes emoji, and its Python emitter takes longer than a fast model's reply.
"""

from __future__ import annotations

import base64
import json
import re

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
