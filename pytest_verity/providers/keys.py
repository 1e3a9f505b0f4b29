"""Reads keys, and keeps them out of everything that is shown or stored."""

from __future__ import annotations

import hashlib
import html
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from pytest_verity.providers import credentials

HIDDEN = "REDACTED"

# Stands in where an SDK insists on a key that no server will check. Hugging Face wants the prefix.
PLACEHOLDER = "hf_placeholder"

# Stand-ins such as "ollama" and "anything" occur in prose too, and must not be cut out of it.
_WORD = re.compile(r".{0,7}|[A-Za-z][a-z]{0,14}")

_SCHEME = re.compile(r"\w+ \S+$")

# One character, as JSON (nested to any usual depth), a URL or HTML may escape it. Each choice opens
# with one fixed character, which lets a search skip all others.
_ESCAPE = re.compile(
    r"\\\\{0,7}(?:u[0-9a-fA-F]{4}|/)|%[0-9a-fA-F]{2}|&#\d{2,3};|&#[xX][0-9a-fA-F]{2};|&amp;"
)
_CHARACTER = re.compile(f"{_ESCAPE.pattern}|.", re.DOTALL)


def digest_of(value: str) -> str:
    """A placeholder for a value that may be a secret. It holds a digest, so a change shows.

    An id keeps the prefix that says what kind it is, such as `vs_`.
    """
    kind = re.match(r"[a-z]{2,8}_(?=[\w-]{16,}$)", value)
    digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()[:8]
    return f"{kind[0] if kind else ''}{HIDDEN}-{digest}"


def read_key(*variables: str) -> str | None:
    """The first of these variables that is set, without the line break that pasting leaves."""
    for variable in variables:
        if (key := os.environ.get(variable, "").strip()) and key != PLACEHOLDER:
            return key
    return None


class Secrets:
    """Values that must never be shown."""

    def __init__(self, values: Iterable[str | None] = ()) -> None:
        self._values: frozenset[str] = frozenset()
        self.add(*values)

    @classmethod
    def of_environment(cls) -> Secrets:
        """The credentials in the environment's variables."""
        return cls(credentials.in_environment().secrets)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def add(self, *values: str | None) -> None:
        """Hide these values too."""
        for given in values:
            value = (given or "").strip()
            is_stand_in = _WORD.fullmatch(value) or value == PLACEHOLDER or HIDDEN in value
            if not is_stand_in:
                plain = value.encode(errors="replace")
                # `hide` decodes escapes itself, but not these of spaces, quotes and accents.
                in_json = json.dumps(value)[1:-1]
                self._values |= {value, in_json, quote(plain, safe=""), quote_plus(plain)}

    def add_url(self, url: str) -> None:
        """Hide the credentials in a provider's base URL, even those that read as plain words."""
        parts = urlsplit(url)
        self.add(unquote(parts.password or parts.username or ""))
        self.add(*(v for name, v in parse_qsl(parts.query) if credentials.is_vague_name(name)))
        self.add(*credentials.in_url(url, configured=True))

    def add_headers(self, headers: Mapping[str, str]) -> None:
        """Hide these headers' values, also without a scheme such as "Bearer"."""
        for value in headers.values():
            self.add(*credentials.without_scheme(value) if _SCHEME.match(value) else [value])

    def hide(self, text: str, *, but_for: str = "") -> str:
        """The text without any of the values, even where some of their characters are escaped.

        The key `ab/cd+ef` is also found as `ab\\/cd\\u002bef` and `ab%2fcd&#43;ef`. The rest of
        the text keeps its escapes, so JSON stays JSON.

        A value that is also in `but_for`, such as the evidence, stays: a right answer may need it.
        """
        if not self._values:
            return text
        decoded = _ESCAPE.sub(lambda escape: _unescaped(escape[0]), text)
        for value in sorted(self._values, key=len, reverse=True):
            is_present = value in text or value in decoded
            if not is_present or value in but_for:
                continue
            text = text.replace(value, HIDDEN)
            if value in decoded:
                text = _hide_escaped(value, text)
        return text


def _hide_escaped(value: str, text: str) -> str:
    characters = _CHARACTER.findall(text)
    decoded = "".join(map(_unescaped, characters))  # one for one, so their places agree
    for match in re.finditer(re.escape(value), decoded):
        characters[match.start() : match.end()] = [HIDDEN] + [""] * (len(value) - 1)
    return "".join(characters)


def _unescaped(escape: str) -> str:
    """The one character that a match of `_CHARACTER` stands for."""
    if len(escape) == 1 or escape.endswith("/"):
        return escape[-1]
    if escape.startswith("&"):
        return html.unescape(escape) or "?"  # nothing, for a control character
    return chr(int(escape.lstrip("\\u%"), 16))
