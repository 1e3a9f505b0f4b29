"""Read JSON, JSON lines and Python's printed dicts as fields, each with its path."""

from __future__ import annotations

import re

_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[nrt\"'/\\]")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


def unescape(text: str) -> str:
    r"""The text with JSON's escapes decoded: `caf\u00e9` becomes `café`."""
    return _ESCAPE.sub(_unescaped, text) if "\\" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0][1] == "u":  # an emoji takes two of these, so a run is decoded together
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    return _ESCAPED.get(escape[0][1], escape[0][1])
