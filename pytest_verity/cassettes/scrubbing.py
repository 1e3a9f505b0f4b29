"""Takes keys, private text and volatile text out of an app's requests and responses."""

from __future__ import annotations

import base64
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from pytest_verity.cassettes.bodies import AWS_EVENT_STREAM, aws_events
from pytest_verity.cassettes.format import Exchange, one_line, spread
from pytest_verity.errors import SettingsError
from pytest_verity.providers.keys import HIDDEN, PLACEHOLDER, Secrets, is_secret_name

Body = str | bytes

MASKED = "<masked>"
FORM = "application/x-www-form-urlencoded"

# The response headers that clients act on: what the content is, where more of it is, and which
# product, revision or error it comes from. Others are private (an account's name), differ on every
# call (the date), or stop being true once the body is scrubbed (its length and checksums).
_KEPT_HEADER = re.compile(
    r"content-(?:type|disposition|language|range)|accept-ranges|allow|last-modified"
    r"|(?:.*-)?(?:location|link|etag|product|commit|revision|version|size)"
    r"|(?:.*-)?(?:pages?|pagination|cursor|next|total|count|offset|more|error|errortype)(?:-.*)?"
)
# Not every `-key`: a cache's key is a page's name, which must not be cut out of the page.
_SIGNS_IN = ("token", "authorization", "api-key", "secret")
_GIVES_A_SECRET = ("cookie", *_SIGNS_IN)

# Narrower than for headers and queries: a body's "key" or "token" is usually plain data.
_CREDENTIAL_FIELD = re.compile(
    r"(?:api|private|secret|secret_?access)[-_]?key"
    r"|(?:access|auth|api|bearer|id|refresh|session)[-_]?token"
    r"|(?:client[-_]?)?secret|password|authorization",
    re.IGNORECASE,
)
_JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+")
# A shorter "token" is more likely a word that a tokenizer gave.
_SHORTEST_TOKEN = 24
_XML_ELEMENT = re.compile(r"<(\w+)>([^<]+)(?=</\1>)")
_WIDE_CHARSET = re.compile(r'charset="?(utf-(?:16|32)(?:-?[lb]e)?)', re.IGNORECASE)
_JSON_TEXT = r'"(?:[^"\\]++|\\.)*+"'
_JSON_MEMBER = re.compile(rf"({_JSON_TEXT})(?:(\s*:\s*)({_JSON_TEXT})?)?")
# A line of a streamed reply: a server-sent event, or bare JSON.
_EVENT = re.compile(r"^((?:data: ?)?)(\{.*\})(\r?)$", re.MULTILINE)
_STREAMED_FIELDS = re.compile(r"content|text|delta|response|arguments|json|reasoning|thinking")
_CHAT_COMPLETION = re.compile(r'"object":\s*"chat\.completion')
# These differ on every call, and would make an unchanged recording look changed.
_SERIAL = re.compile(r'("id":\s*"chatcmpl|"obfuscation":\s*")[^"\\]*|("created":\s*)\d+')


class Masks:
    """The regular expressions of `verity_masks`, for text that differs from run to run."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = []
        for pattern in patterns:
            try:
                compiled = re.compile(pattern)
            except re.error as error:
                raise SettingsError(
                    f"verity_masks {pattern!r} is no regular expression: {error}"
                ) from None
            if compiled.fullmatch(""):
                raise SettingsError(f"verity_masks {pattern!r} matches the empty text")
            self._patterns.append(compiled)

    def apply(self, text: str) -> str:
        """The text with each match masked. What is masked already stays as it is."""
        for pattern in self._patterns:
            text = MASKED.join(pattern.sub(MASKED, piece) for piece in text.split(MASKED))
        return text


class Scrubber:
    """Cleans one case's traffic. A key that it has seen in a request is hidden from then on."""

    def __init__(self, masks: Masks, redact: Callable[[str], str]) -> None:
        self._masks = masks
        self._redact = redact
        self._secrets = Secrets.of_environment()
        self._signed_in_with: set[str] = set()

    def learn(self, uri: str, headers: Mapping[str, str]) -> None:
        """Note the secrets in a request's URL and headers."""
        self._secrets.add_url(uri)
        for name, value in headers.items():
            if name.lower().endswith("cookie"):
                self._secrets.add(*(pair.partition("=")[2] for pair in value.split(";")))
            elif is_secret_name(name):
                self._secrets.add(*_credentials_in(value))

    def hide_issued(self, headers: Mapping[str, str], earlier: Sequence[Exchange]) -> None:
        """Take the credentials that a request signs in with out of the `earlier` responses.

        A login may give its token under any name, so only its use shows that it was one.
        """
        used = {value for name, value in headers.items() if name.endswith(_SIGNS_IN)}
        for header in used - self._signed_in_with:
            secrets = Secrets(_credentials_in(header))
            for exchange in earlier:
                if isinstance(exchange.response, str):
                    exchange.response = secrets.hide(exchange.response)
        self._signed_in_with |= used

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
        clean = self._form_body if FORM in content_type else self._request_body
        return self._as_text(body, content_type, clean)

    def response(self, body: bytes, content_type: str) -> Body:
        """A response's body. All that needs no cleaning stays byte for byte, as the app saw it.

        Raises `ValueError` if it isn't in the encoding that `content_type` names.
        """
        if content_type.startswith(AWS_EVENT_STREAM):
            return self._aws_stream(body)
        if wide := _WIDE_CHARSET.search(content_type):
            return self._response_body(body.decode(wide[1])).encode(wide[1])
        return self._as_text(body, content_type, self._response_body)

    def response_headers(self, headers: dict[str, list[str]]) -> dict[str, list[str]]:
        """The headers to store, of those given with names in lower case. It learns the secrets."""
        for name, values in headers.items():
            if name.endswith(_GIVES_A_SECRET):
                for value in values:
                    # A cookie's attributes, after the first semicolon, are no secret.
                    self.learn("", {name: value.partition(";")[0]})
        return {
            name: [self._header(name, value) for value in values]
            for name, values in sorted(headers.items())
            if _KEPT_HEADER.fullmatch(name) and not is_secret_name(name)
        }

    def _header(self, name: str, header: str) -> str:
        if name == "content-type":
            return self.hide(header)
        if not name.endswith(("location", "link")):
            return self._private(header)

        def parameter(found: re.Match[str]) -> str:
            value = unquote(found[2])
            clean = HIDDEN if is_secret_name(found[1]) else self._private(value)
            return found[0] if clean == value else f"{found[1]}={quote(clean)}"

        return self.hide(re.sub(r"(?<=[?&#])([^=&#>]+)=([^&#>]*)", parameter, header))

    def _as_text(self, body: Body, content_type: str, clean: Callable[[str], str]) -> Body:
        """The body, cleaned if it has text in it. It stays bytes unless it is UTF-8."""
        body = _decoded(encoded(body))
        if isinstance(body, bytes):
            if not content_type.startswith(("text/", "multipart/", "application/json")):
                clean = self.hide  # rules for text would damage a picture, but a key must go
            body = body.decode("utf-8", "surrogateescape")
        return _decoded(encoded(clean(body)))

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

    def _form_body(self, text: str) -> str:
        if _parsed(text) is not None:  # urllib calls every body a form, unless it is told otherwise
            text = self._json_texts(text, self._request_text)
        return self._form(text)

    def _request_body(self, text: str) -> str:
        try:
            values = json.loads(self._json_texts(text, self._request_text))
        except ValueError:
            return self._request_text(text)
        # Masked once more, for patterns that name a field or match a number.
        return self._masks.apply(spread(values, depth=16))

    def _response_body(self, text: str) -> str:
        if _CHAT_COMPLETION.search(text):
            text = _SERIAL.sub(lambda found: found[1] or f"{found[2]}0", text)
        if _parsed(text) is not None:
            return self._json_texts(text, self._private)
        events = {found.start(): _parsed(found[2]) for found in _EVENT.finditer(text)}
        if not events or None in events.values():
            return self._private(_XML_ELEMENT.sub(self._xml_element, text))
        changed = self._rejoin(list(events.values()))

        def event(found: re.Match[str]) -> str:
            data = one_line(events[found.start()]) if changed else found[2]
            return found[1] + self._json_texts(data, self._private) + found[3]

        return self.hide(_EVENT.sub(event, text))

    def _xml_element(self, found: re.Match[str]) -> str:
        """AWS hands out temporary keys in XML, such as `<SecretAccessKey>...`."""
        if not _is_credential(found[1], found[2]):
            return found[0]
        self._secrets.add(found[2])
        return f"<{found[1]}>{HIDDEN}"

    def _aws_stream(self, body: bytes) -> bytes:
        events = aws_events(body)
        self._rejoin([event.value for event in events])
        for event in events:
            event.value = json.loads(self._json_texts(json.dumps(event.value), self._private))
        return b"".join(event.packed() for event in events)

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


def _credentials_in(header: str) -> list[str]:
    """The secret in a header's value, without its scheme. Of `Basic`, also the password in it."""
    scheme, _, secret = header.rpartition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(secret).decode().partition(":")
            return [secret, password or user]  # some services take their key as the user
    return [secret]


def _is_credential(name: str, value: str) -> bool:
    if _JSON_WEB_TOKEN.fullmatch(value):
        return True
    if name == "token":
        return len(value) >= _SHORTEST_TOKEN and " " not in value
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
