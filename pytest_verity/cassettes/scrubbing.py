"""Takes keys, private text and volatile text out of an app's requests and responses."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from pytest_verity.cassettes.bodies import (
    AWS_EVENT_STREAM,
    EVENT,
    FORM,
    JSON_TEXT,
    Body,
    aws_events,
    encoded,
    parsed,
    pieces_by_field,
)
from pytest_verity.cassettes.format import one_line, spread
from pytest_verity.cassettes.secrets import AppSecrets
from pytest_verity.errors import SettingsError
from pytest_verity.providers.credentials import is_secret_name, is_vague_name
from pytest_verity.providers.keys import HIDDEN

MASKED = "<masked>"
ROOT = "<verity-root>"

# Cleans a value, given the name that it has.
Clean = Callable[[str, str], str]

# The response headers that clients act on: what the content is, where more of it is, and which
# product, revision or error it comes from. Others are private (an account's name), differ on every
# call (the date), or stop being true once the body is scrubbed (its length and checksums).
_KEPT_HEADER = re.compile(
    r"content-(?:type|disposition|language|range)|accept-ranges|allow|last-modified"
    r"|(?:.*-)?(?:location|link|etag|product|commit|revision|version|size)"
    r"|(?:.*-)?(?:pages?|pagination|cursor|next|total|count|offset|more|error|errortype)(?:-.*)?"
)
# The content types that are text, in whichever encoding.
_HAS_TEXT = re.compile(
    r"^(?:text|multipart)/|[/+-](?:(?:nd)?json|xml|yaml|urlencoded)\b", re.IGNORECASE
)
_XML_ELEMENT = re.compile(r"<(\w+)>([^<]+)(?=</\1>)")
_WIDE_CHARSET = re.compile(r'charset="?(utf-(?:16|32)(?:-?[lb]e)?)', re.IGNORECASE)
_WHOLE_NUMBER = r"(?<![\w.-])\d{4,}+(?![.eE])"
_JSON_VALUE = re.compile(rf'(?=["\d])(?:({JSON_TEXT})\s*+:\s*+)?+({JSON_TEXT}|{_WHOLE_NUMBER})?')
# An SDK insists that these are numbers, and they say nothing of anybody.
_BOOKKEEPING = re.compile(r"(?i)tokens?|count$|^(?:created|completed|index|sequence)|duration|ms$")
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


class ProjectPath:
    """The project's own folder, which is another on each machine. A cassette has `ROOT` for it."""

    def __init__(self, root: Path | None) -> None:
        self.root = root if root and root.parent != root else None
        self._name = self.root.name if self.root else ""
        folders = {self.root, self.root.resolve()} if self.root else set()
        forms = {form for each in folders for form in (str(each), each.as_posix())}
        forms |= {json.dumps(form)[1:-1] for form in forms}
        either = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
        # It may follow an escaped line break, but it isn't the end of another path.
        self._pattern = re.compile(
            rf"(?:(?<![\w.-])|(?<=\\n))(?:{either})(?![\w-]|\.\w)(/[\w.-]+)?"
        )

    def mark(self, text: str) -> str:
        """The text with `ROOT` for the folder."""
        if self.root is None or self._name not in text:
            return text
        return self._pattern.sub(self._marked, text)

    def _marked(self, found: re.Match[str]) -> str:
        assert self.root is not None
        # A container's folder, such as /app, is how many a page's address begins too.
        is_short = len(self.root.parts) < 3
        if is_short and found[1] and not (self.root / found[1][1:].rstrip(".")).exists():
            return found[0]
        return ROOT + (found[1] or "")


class Scrubber:
    """Cleans one case's traffic, with what its `secrets` have learned so far."""

    def __init__(
        self, secrets: AppSecrets, path: ProjectPath, masks: Masks, redact: Callable[[str], str]
    ) -> None:
        self.retyped = False  # a JSON number has become a text, since `redact` changed it
        self._secrets = secrets
        self._path = path
        self._masks = masks
        self._redact = redact

    def redacting(self, redact: Callable[[str], str]) -> Scrubber:
        """The same scrubber with another redaction."""
        return Scrubber(self._secrets, self._path, self._masks, redact)

    def uri(self, uri: str) -> str:
        """A request's URL as it is stored and matched."""
        parts = urlsplit(uri)
        path = self._secrets.in_path(self._request_text(unquote(parts.path)))
        host = self._masks.apply(parts.netloc.rpartition("@")[2])
        return parts._replace(
            netloc=host, path=quote(path, safe="/:@,=<>"), query=self._form(parts.query)
        ).geturl()

    def request(self, body: Body, content_type: str = "") -> Body:
        """A request's body as it is stored and matched. JSON gets a line for each value."""
        if boundary := re.search(r'boundary="?([^";]+)', content_type):
            body = encoded(body).replace(boundary[1].encode(), b"boundary")
        clean = self._form_body if FORM in content_type else self._request_body
        return self._as_text(body, content_type, clean)

    def response(self, body: bytes, content_type: str, *, of_a_model: bool = False) -> Body:
        """A response's body. All that needs no cleaning stays byte for byte, as the app saw it.

        Raises `ValueError` if it isn't in the encoding that `content_type` names.
        """

        def clean(name: str, value: str) -> str:
            return self._private(self._secrets.in_reply(name, value, of_a_model=of_a_model))

        if content_type.startswith(AWS_EVENT_STREAM):
            return self._aws_stream(body, clean)
        if wide := _WIDE_CHARSET.search(content_type):
            return self._response_body(body.decode(wide[1]), clean).encode(wide[1])
        return self._as_text(body, content_type, lambda text: self._response_body(text, clean))

    def response_headers(self, headers: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """The headers to store, of those given with names in lower case."""
        return {
            name: [self._header(name, value) for value in values]
            for name, values in sorted(headers.items())
            if _KEPT_HEADER.fullmatch(name) and not (is_secret_name(name) or is_vague_name(name))
        }

    def _header(self, name: str, header: str) -> str:
        hide = self._secrets.hide
        if name == "content-type":
            return hide(header)
        if not name.endswith(("location", "link")):
            return self._private(hide(header))

        def parameter(found: re.Match[str]) -> str:
            value = unquote(found[2])
            clean = self._private(self._secrets.in_link(found[1], value))
            return found[0] if clean == value else f"{found[1]}={quote(clean)}"

        return hide(re.sub(r"(?<=[?&#])([^=&#>]+)=([^&#>]*)", parameter, header))

    def _as_text(self, body: Body, content_type: str, clean: Callable[[str], str]) -> Body:
        """The body, cleaned if it has text in it. It stays bytes unless it is UTF-8."""
        body = _decoded(encoded(body))
        if isinstance(body, bytes):
            if not _HAS_TEXT.search(content_type):
                clean = self._secrets.hide  # rules for text would damage a picture
            body = body.decode("utf-8", "surrogateescape")
        return _decoded(encoded(clean(body)))

    def _private(self, text: str) -> str:
        return self._redact(self._path.mark(text))

    def _request_text(self, text: str) -> str:
        return self._masks.apply(self._private(self._secrets.in_request(text)))

    def _field(self, name: str, value: str, *, in_json: bool = True) -> str:
        hidden = self._secrets.in_field(name, value, in_json=in_json)
        # A mask works on a value that would otherwise become a digest.
        is_masked = hidden not in (value, HIDDEN) and self._masks.apply(value) != value
        return self._request_text(value if is_masked else hidden)

    def _form(self, query: str) -> str:
        pairs = sorted(parse_qsl(query, keep_blank_values=True), key=lambda pair: pair[0])
        clean = [
            (self._secrets.hide(name), self._field(name, value, in_json=False))
            for name, value in pairs
        ]
        return self._masks.apply(urlencode(clean, safe="<>", errors="replace"))

    def _form_body(self, text: str) -> str:
        if parsed(text) is not None:  # urllib calls every body a form, unless it is told otherwise
            text = self._json_values(text, self._field)
        return self._form(text)

    def _request_body(self, text: str) -> str:
        if (value := parsed(text)) is None:
            return self._request_text(text)
        if (cleaned := self._json_values(text, self._field)) != text:
            value = json.loads(cleaned)
        # Masked once more, for patterns that name a field or match a number.
        return self._masks.apply(spread(value, depth=16))

    def _response_body(self, text: str, clean: Clean) -> str:
        if _CHAT_COMPLETION.search(text):
            text = _SERIAL.sub(lambda found: found[1] or f"{found[2]}0", text)
        if parsed(text) is not None:
            return self._json_values(text, clean)
        events = {found.start(): parsed(found[2]) for found in EVENT.finditer(text)}
        if not events or None in events.values():
            # AWS hands out temporary keys in XML, such as `<SecretAccessKey>...`.
            in_reply = self._secrets.in_reply
            return clean("", _XML_ELEMENT.sub(lambda e: f"<{e[1]}>{in_reply(e[1], e[2])}", text))
        changed = _rejoin(list(events.values()), clean)

        def event(found: re.Match[str]) -> str:
            data = one_line(events[found.start()]) if changed else found[2]
            return found[1] + self._json_values(data, clean) + found[3]

        return self._secrets.hide(EVENT.sub(event, text))

    def _aws_stream(self, body: bytes, clean: Clean) -> bytes:
        events = aws_events(body)
        _rejoin([event.value for event in events], clean)
        for event in events:
            event.value = json.loads(self._json_values(json.dumps(event.value), clean))
        return b"".join(event.packed() for event in events)

    def _json_values(self, text: str, clean: Clean) -> str:
        """JSON with its texts and whole numbers cleaned, and its layout and names left alone."""

        label = ""  # the last "name", which a list of settings gives before each "value"

        def member(found: re.Match[str]) -> str:
            nonlocal label
            name, literal = (found[1] or "")[1:-1], found[2]
            if name.lower() in ("name", "key"):
                label = (literal or "")[1:-1]
            elif name.lower() == "value" and is_secret_name(label):
                name, label = label, ""
            is_number = bool(literal) and literal[0] != '"'
            if not literal or (is_number and _BOOKKEEPING.search(name)):
                return found[0]
            value = json.loads(literal) if "\\" in literal else literal.strip('"')
            if (cleaned := self._redact(value) if is_number else clean(name, value)) == value:
                return found[0]
            self.retyped |= is_number
            return found[0].removesuffix(literal) + one_line(cleaned)

        return _JSON_VALUE.sub(member, text)


def _rejoin(events: list[Any], clean: Clean) -> bool:
    """Clean a streamed text as a whole, since a name may be split over several events."""
    changed = False
    for (*_, name), holders in pieces_by_field(events).items():
        whole = "".join(holder[name] for holder in holders)
        if _STREAMED_FIELDS.search(name) and (cleaned := clean("", whole)) != whole:
            changed = True
            for index, holder in enumerate(holders):
                holder[name] = "" if index else cleaned
    return changed


def _decoded(body: bytes) -> Body:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body
