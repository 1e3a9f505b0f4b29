"""An app's HTTP requests against one tape. They match on method, path, query and whole body."""

from __future__ import annotations

import json
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn
from urllib.parse import unquote, urlsplit

from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.masks import Masks
from pytest_verity.cassettes.matching import lines_of
from pytest_verity.cassettes.scrubbing import Body, Scrubber, encoded
from pytest_verity.cassettes.tape import Tape
from pytest_verity.errors import FatalProviderError, ProviderError, VerityError
from pytest_verity.providers import Models
from pytest_verity.providers.keys import HIDDEN
from pytest_verity.providers.replies import HttpReply

_KEPT_HEADERS = ("content-type", "content-encoding", "location", "link")
_GAVE_A_CREDENTIAL = re.compile(rf'[tT]oken"\s*:\s*"{HIDDEN}"'.encode())


class Unplayable(BaseException):
    """Stops an app at a request that can't be replayed. It gets past `except Exception`."""


class AppNetwork:
    """Stands between the user's app and the network."""

    def __init__(
        self,
        models: Models,
        redact: Callable[[str], str],
        count: Callable[[int], None],
        *,
        masks: Sequence[str] = (),
        live_hosts: Sequence[str] = (),
    ) -> None:
        self._models = models
        self._redact = redact
        self._count = count
        self._masks = Masks(masks)
        self._live_hosts = live_hosts

    @contextmanager
    def using(self, tape: Tape) -> Iterator[Traffic]:
        """Replay or record the app's requests on `tape`, and raise their fault on leaving."""
        from pytest_verity.cassettes.interception import intercept

        scrubber = Scrubber(self._masks, self._redact)
        traffic = Traffic(tape, scrubber, self._count, self._models.raise_if_stopped)
        with intercept(traffic):
            try:
                with traffic.judged():
                    yield traffic
            except FatalProviderError as error:
                self._models.stop(error)
                raise


class _Request(NamedTuple):
    method: str
    uri: str
    body: Body

    @property
    def matched(self) -> tuple[str, str, str, Body]:
        parts = urlsplit(self.uri)
        try:  # versions of an SDK put the same keys in different orders
            body: Body = json.dumps(json.loads(self.body), sort_keys=True)
        except (ValueError, RecursionError):
            body = self.body
        return self.method, parts.path, parts.query, body

    @property
    def title(self) -> str:
        return f"the app's request {self.method} {urlsplit(self.uri).path}"

    def lines(self) -> list[str]:
        method, path, query, _ = self.matched
        try:
            content = json.loads(self.body)
        except ValueError:
            content = self.body
        start = f"{method} {path}?{unquote(query)}".removesuffix("?")
        return [start, *lines_of(content)]


@dataclass(slots=True)
class _Sent:
    """A live request that has had no reply worth storing."""

    request: _Request
    started: float
    reply: HttpReply | None = None


class Traffic:
    """Takes vcrpy's requests and responses from any of the app's threads."""

    def __init__(
        self,
        tape: Tape,
        scrubber: Scrubber,
        count: Callable[[int], None],
        raise_if_stopped: Callable[[], None],
    ) -> None:
        self.hide = scrubber.hide
        self.replaying = tape.mode == "replay"
        self.tokens = 0
        self.latency_ms = 0
        self._tape = tape
        self._scrubber = scrubber
        self._count = count
        self._raise_if_stopped = raise_if_stopped
        self._claimed: dict[object, Exchange] = {}
        self._sent: dict[object, _Sent] = {}
        self._lock = threading.Lock()

    def has(self, raw: Any) -> bool:
        """Whether there is a response to `play`. If not, the request is refused or goes live."""
        with self._lock, self._faults():
            if raw in self._claimed:
                return True
            request = self._clean(raw)
            # A token that was taken out of its response would be no use to a live request.
            exchange = self._tape.play(
                lambda old: self._fits(old, request) and (self.replaying or not _gave_token(old))
            )
            if exchange is not None:
                self._claimed[raw] = exchange
            elif not self.replaying:
                self._raise_if_stopped()
                self._sent[raw] = _Sent(request, time.perf_counter())
            return exchange is not None

    def play(self, raw: Any) -> dict[str, Any]:
        """The recorded response, in vcrpy's shape."""
        with self._lock:
            exchange = self._claimed.pop(raw)
            self._tally(exchange)
        body = encoded(exchange.response)
        return {
            "status": {"code": exchange.status, "message": exchange.reason},
            "headers": {**exchange.headers, "content-length": [str(len(body))]},
            "body": {"string": body},
        }

    def refuse(self, raw: Any) -> NoReturn:
        """Stop the app, with the diff from the nearest recorded request."""
        with self._lock, self._faults():
            request = self._clean(raw)
            others = [self._stored(old) for old in self._tape.unplayed() if _is_apps(old)]
            now, candidates = request.lines(), [other.lines() for other in others]
            if now in candidates:  # such as 1 against "1"
                now = str(request.body).splitlines()
                candidates = [str(other.body).splitlines() for other in others]
            raise self._tape.miss(request.title, now, candidates)

    def record(self, raw: Any, response: dict[str, Any]) -> None:
        """Keep a live response, unless it tells of a passing fault or a bad key."""
        from vcr.filters import decode_response

        with self._lock, self._faults():
            if (sent := self._sent.get(raw)) is None:
                return  # a straggler of an earlier case
            latency_ms = round((time.perf_counter() - sent.started) * 1000)
            exchange = self._exchange(sent.request, decode_response(response))
            reply = HttpReply(exchange.status, {}, str(exchange.response))
            if reply.may_pass or reply.quota_is_spent or reply.status in (401, 403):
                sent.reply = reply
                return
            del self._sent[raw]
            # A retry that got through settles the attempts before it.
            for earlier in [key for key, old in self._sent.items() if old.request == sent.request]:
                self._sent[earlier].reply = HttpReply(200, {}, "")
            tokens = re.findall(r'"total_tokens":\s*(\d+)', reply.text)
            exchange.notes |= {"tokens": int(tokens[-1]) if tokens else 0, "latency_ms": latency_ms}
            self._count(exchange.notes["tokens"])
            same = self._tape.play(
                lambda old: self._fits(old, sent.request) and old.response == exchange.response
            )
            if same is None:
                self._tape.add(exchange)
            self._tally(same or exchange)

    @contextmanager
    def judged(self) -> Iterator[None]:
        """On leaving, raise what was wrong with the traffic, whatever the app made of it."""
        try:
            yield
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            if fault := self._fault(app_failed=True):
                raise fault from None
            if isinstance(error, VerityError):
                error.args = (self.hide(str(error)),)  # a traceback may quote a URL or a header
            raise
        if fault := self._fault(app_failed=False):
            raise fault

    def _fault(self, *, app_failed: bool) -> VerityError | None:
        if self._tape.fault is not None:
            return self._tape.fault
        if self._tape.mode == "live" and not app_failed:
            return None
        failures = [s for s in self._sent.values() if s.reply is None or s.reply.status != 200]
        for sent in failures:
            if sent.reply and sent.reply.quota_is_spent:
                problem = f"the quota is spent: {sent.request.title} got {sent.reply.status}"
                return FatalProviderError(f"{problem}: {sent.reply.explanation}")
            if sent.reply and sent.reply.status == 401:
                return FatalProviderError(f"the key was refused: {sent.request.title} got 401")
        if app_failed or not failures:
            return None
        request, reply = failures[0].request, failures[0].reply
        return ProviderError(
            f"{request.title} got {f'a {reply.status}' if reply else 'no reply'}, and the app "
            "carried on without it. Failures aren't recorded, so nothing was saved: record again"
        )

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except VerityError as fault:
            self._tape.fault = self._tape.fault or fault
            raise Unplayable(str(fault)) from None

    def _clean(self, raw: Any) -> _Request:
        headers = {str(name).lower(): _header(value) for name, value in raw.headers.items()}
        self._scrubber.learn(raw.uri, headers)
        body = raw.body_bytes or b""
        if not isinstance(body, bytes | bytearray | memoryview):  # aiohttp hands over its json=
            body = json.dumps(body, default=str).encode()
        content = self._scrubber.request(bytes(body), headers.get("content-type", ""))
        return _Request(raw.method.upper(), self._scrubber.uri(raw.uri), content)

    def _stored(self, old: Exchange) -> _Request:
        """A recorded request under today's masks, so that a new mask needs no new recording."""
        return _Request(
            old.method, self._scrubber.uri(old.uri), self._scrubber.request(old.request)
        )

    def _fits(self, old: Exchange, request: _Request) -> bool:
        if not _is_apps(old):
            return False
        as_recorded = _Request(old.method, old.uri, old.request)
        return (
            as_recorded.matched == request.matched or self._stored(old).matched == request.matched
        )

    def _exchange(self, request: _Request, response: dict[str, Any]) -> Exchange:
        received = {name.lower(): values for name, values in response["headers"].items()}
        for cookie in received.get("set-cookie", ()):
            self._scrubber.learn("", {"cookie": cookie.partition(";")[0]})
        headers = {
            name: [self._scrubber.link(value) for value in received[name]]
            for name in _KEPT_HEADERS
            if name in received
        }
        content_type = "".join(received.get("content-type", ()))
        body = self._scrubber.response(response["body"]["string"] or b"", content_type)
        status = response["status"]["code"], response["status"]["message"] or ""
        return Exchange({"kind": "app"}, *request, body, *status, headers)

    def _tally(self, exchange: Exchange) -> None:
        self.tokens += exchange.notes.get("tokens", 0)
        self.latency_ms += exchange.notes.get("latency_ms", 0)


def _is_apps(exchange: Exchange) -> bool:
    return bool(exchange.notes["kind"] == "app")


def _gave_token(exchange: Exchange) -> bool:
    return _GAVE_A_CREDENTIAL.search(encoded(exchange.response)) is not None


def _header(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(_header, value))
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
