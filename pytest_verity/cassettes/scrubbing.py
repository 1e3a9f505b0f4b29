"""Takes keys, private text and volatile text out of an app's requests and responses."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from pytest_verity.cassettes.masks import Masks
from pytest_verity.cassettes.text import one_line, spread
from pytest_verity.providers.keys import HIDDEN, PLACEHOLDER, Secrets, is_secret_name

Body = str | bytes

# Narrower than for headers and queries: a body's "key" or "token" is usually plain data.
_CREDENTIAL_FIELD = re.compile(
    r"(?:api|secret|secret_?access)[-_]?key|(?:access|auth|api|id|refresh|session)[-_]?token"
    r"|(?:client[-_]?)?secret|password|authorization",
    re.IGNORECASE,
)
_JSON_TEXT = r'"(?:[^"\\]++|\\.)*+"'
_JSON_MEMBER = re.compile(rf"({_JSON_TEXT})(?:(\s*:\s*)({_JSON_TEXT})?)?")
_EVENT = re.compile(r"^((?:data: ?)?)(\{.*\})(\r?)$", re.MULTILINE)
_STREAMED_FIELDS = re.compile(r"content|text|delta|response|arguments|json|reasoning|thinking")
_CHAT_COMPLETION = re.compile(r'"object":\s*"chat\.completion')
_SERIAL = re.compile(r'("id":\s*"chatcmpl|"obfuscation":\s*")[^"\\]*|("created":\s*)\d+')


class Scrubber:
    """Cleans one case's traffic. A key that it has seen in a request is hidden from then on."""

    def __init__(self, masks: Masks, redact: Callable[[str], str]) -> None:
        self._masks = masks
        self._redact = redact
        self._secrets = Secrets.of_environment()

    def learn(self, uri: str, headers: Mapping[str, str]) -> None:
        """Note the secrets in a request's URL and headers."""
        self._secrets.add_url(uri)
        for name, value in headers.items():
            if name.lower().endswith("cookie"):
                self._secrets.add(*(pair.partition("=")[2] for pair in value.split(";")))
            elif is_secret_name(name):
                self._secrets.add(value.rpartition(" ")[2])

    def hide(self, text: str) -> str:
        """The text without the secrets seen so far."""
        return self._secrets.hide(text).replace(PLACEHOLDER, HIDDEN)

    def uri(self, uri: str) -> str:
        """A request's URL as it is stored and matched."""
        parts = urlsplit(uri)
        path = quote(self._request_text(unquote(parts.path)), safe="/:@,=<>")
        host = parts.netloc.rpartition("@")[2]
        return parts._replace(netloc=host, path=path, query=self._form(parts.query)).geturl()

    def request(self, body: Body, content_type: str = "") -> Body:
        """A request's body as it is stored and matched. JSON gets a line for each value."""
        if boundary := re.search(r'boundary="?([^";]+)', content_type):
            body = encoded(body).replace(boundary[1].encode(), b"boundary")
        if "x-www-form-urlencoded" in content_type:
            return _as_text(body, content_type, self._form)
        return _as_text(body, content_type, self._request_body)

    def response(self, body: Body, content_type: str) -> Body:
        """A response's body. All that needs no cleaning stays byte for byte, as the app saw it."""
        return _as_text(body, content_type, self._response_body)

    def link(self, header: str) -> str:
        """A header that holds URLs, such as `Location`."""

        def parameter(found: re.Match[str]) -> str:
            value = unquote(found[2])
            clean = HIDDEN if is_secret_name(found[1]) else self._private(value)
            return found[0] if clean == value else f"{found[1]}={quote(clean)}"

        return self.hide(re.sub(r"(?<=[?&#])([^=&#>]+)=([^&#>]*)", parameter, header))

    def _private(self, text: str) -> str:
        return self._redact(self.hide(text))

    def _request_text(self, text: str) -> str:
        return self._masks.apply(self._private(text))

    def _form(self, query: str) -> str:
        pairs = sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
        clean = [
            (self.hide(name), HIDDEN if is_secret_name(name) else self._request_text(value))
            for name, value in pairs
        ]
        return self._masks.apply(urlencode(clean, safe="<>", errors="replace"))

    def _request_body(self, text: str) -> str:
        try:
            values = json.loads(self._json_texts(text, self._request_text))
        except ValueError:
            return self._request_text(text)
        # Masked once more, for patterns that name a field or match a number.
        return self._masks.apply(spread(values, depth=16))

    def _response_body(self, text: str) -> str:
        if _CHAT_COMPLETION.search(text):
            # These differ on every call, and would make an unchanged recording look changed.
            text = _SERIAL.sub(lambda found: found[1] or f"{found[2]}0", text)
        if _parsed(text) is not None:
            return self._json_texts(text, self._private)
        events = {found.start(): _parsed(found[2]) for found in _EVENT.finditer(text)}
        if not events or None in events.values():
            return self._private(text)
        changed = self._rejoin(list(events.values()))

        def event(found: re.Match[str]) -> str:
            data = one_line(events[found.start()]) if changed else found[2]
            return found[1] + self._json_texts(data, self._private) + found[3]

        return self.hide(_EVENT.sub(event, text))

    def _rejoin(self, events: list[Any]) -> bool:
        """Clean a streamed text as a whole, since a name may be split over several events."""
        streams = defaultdict(list)
        for event in events:
            for path, holder in _streamed(event):
                streams[path].append(holder)
        changed = False
        for path, holders in streams.items():
            whole = "".join(holder[path[-1]] for holder in holders)
            if (clean := self._private(whole)) != whole:
                changed = True
                for index, holder in enumerate(holders):
                    holder[path[-1]] = "" if index else clean
        return changed

    def _json_texts(self, text: str, clean: Callable[[str], str]) -> str:
        """JSON with each text in it cleaned, and its layout and field names left alone."""

        def member(found: re.Match[str]) -> str:
            name, literal = (found[1][1:-1], found[3]) if found[2] else ("", found[1])
            if literal is None:
                return found[0]
            value = json.loads(literal)
            if _is_credential(name, value):
                self._secrets.add(value)
                cleaned = HIDDEN
            else:
                cleaned = clean(value)
            if cleaned == value:
                return found[0]
            return found[0].removesuffix(literal) + one_line(cleaned)

        json.loads(text)  # the pattern finds texts only in what is JSON
        return _JSON_MEMBER.sub(member, text)


def encoded(body: Body) -> bytes:
    """A body as it goes over the wire."""
    return body.encode("utf-8", "surrogateescape") if isinstance(body, str) else body


def _as_text(body: Body, content_type: str, clean: Callable[[str], str]) -> Body:
    """The body, cleaned if it has text in it. It stays bytes unless it is UTF-8."""
    body = _decoded(encoded(body))
    if isinstance(body, bytes):
        if not content_type.startswith(("text/", "multipart/", "application/json")):
            return body
        body = body.decode("utf-8", "surrogateescape")
    return _decoded(encoded(clean(body)))


def _decoded(body: bytes) -> Body:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return None


def _is_credential(name: str, value: str) -> bool:
    if name == "token":
        return len(value) >= 24 and " " not in value
    return bool(value) and _CREDENTIAL_FIELD.fullmatch(name) is not None


def _streamed(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each piece of streamed text in an event: its path, and the object that holds it."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            place = item.get("index", index) if isinstance(item, dict) else index
            yield from _streamed(item, (*path, str(place)))
    elif isinstance(value, dict):
        for name, item in value.items():
            if isinstance(item, str) and _STREAMED_FIELDS.search(name):
                yield (*path, name), value
            else:
                yield from _streamed(item, (*path, name))
