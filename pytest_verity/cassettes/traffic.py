"""An app's HTTP requests against one cassette: which are replayed, recorded, refused or let by.

A request matches a recorded one on its method, path, query and whole body, after scrubbing.
"""

from __future__ import annotations

import gzip
import json
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn
from urllib.parse import unquote, unquote_plus, urlencode, urlsplit

from pytest_verity.cassettes.bodies import decompress, tokens_in
from pytest_verity.cassettes.format import CassetteError, Exchange
from pytest_verity.cassettes.interception import Refused, Request, Response
from pytest_verity.cassettes.matching import lines_of
from pytest_verity.cassettes.scrubbing import FORM, Body, Masks, Scrubber, encoded
from pytest_verity.cassettes.tape import Tape
from pytest_verity.errors import FatalProviderError, ProviderError, SettingsError, VerityError
from pytest_verity.providers import Models
from pytest_verity.providers.failures import fatal_reason, is_temporary
from pytest_verity.providers.keys import HIDDEN, PLACEHOLDER
from pytest_verity.providers.replies import HttpReply

# SDKs refuse to start without a key, although replay sends it nowhere. Each group is given with
# the domain that would get it, if that domain were live.
_KEY_VARIABLES = {
    "amazonaws.com": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    "anthropic.com": ("ANTHROPIC_API_KEY",),
    "azure.com": ("AZURE_OPENAI_API_KEY",),
    "cohere.com": ("CO_API_KEY", "COHERE_API_KEY"),
    "deepseek.com": ("DEEPSEEK_API_KEY",),
    "generativelanguage.googleapis.com": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "groq.com": ("GROQ_API_KEY",),
    "huggingface.co": ("HF_API_KEY", "HF_TOKEN"),
    "mistral.ai": ("MISTRAL_API_KEY",),
    "openai.com": ("OPENAI_API_KEY",),
    "openrouter.ai": ("OPENROUTER_API_KEY",),
    "pinecone.io": ("PINECONE_API_KEY",),
    "together.xyz": ("TOGETHER_API_KEY",),
    "voyageai.com": ("VOYAGE_API_KEY",),
}
_HOST_AND_PORT = re.compile(
    r"(?:(?P<name>\w[\w.-]*)|\[(?P<ipv6>[0-9a-f:.]+)\])(?::(?P<port>\d{1,5}))?", re.ASCII
)
# A whole value was hidden: a JSON field's, an XML element's, a form's, or the body itself.
_GAVE_A_CREDENTIAL = re.compile(rf'(?:"\s*:\s*"|[>=]|\A"?){HIDDEN}(?:["<&]|\s*\Z)'.encode())


class Unplayable(BaseException):
    """Stops an app at a request that can't be replayed. It gets past `except Exception`."""


class LiveHosts:
    """The entries of `verity_live_hosts`. A host with no port is live on every port."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._addresses: set[tuple[str, int | None]] = set()
        for entry in entries:
            found = _HOST_AND_PORT.fullmatch(entry.strip().lower())
            port = int(found["port"]) if found and found["port"] else None
            if found is None or not (port is None or 0 < port < 2**16):
                raise SettingsError(
                    f"verity_live_hosts {entry!r} is not a host or host:port. Give one on each "
                    "line, such as search.example.com or localhost:8000, with no scheme, path "
                    "or wildcard"
                )
            self._addresses.add((found["name"] or found["ipv6"], port))

    def __contains__(self, url: str) -> bool:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
        return not self._addresses.isdisjoint([(parts.hostname, port), (parts.hostname, None)])

    def any_under(self, domain: str) -> bool:
        """Whether the domain, or one of its subdomains, is live."""
        return any(f".{host}".endswith(f".{domain}") for host, _ in self._addresses)


class AppNetwork:
    """Stands between the user's app and the network, for all the cases of a run.

    `count` is told the tokens of each live request. `masks` and `live_hosts` are the values of
    `verity_masks` and `verity_live_hosts`; a bad one is a `SettingsError`.
    """

    def __init__(
        self,
        models: Models,
        redact: Callable[[str], str],
        count: Callable[[int], None],
        *,
        masks: Sequence[str] = (),
        live_hosts: Sequence[str] = (),
    ) -> None:
        self.models = models
        self.count = count
        self.live_hosts = LiveHosts(live_hosts)
        self._redact = redact
        self._masks = Masks(masks)

    @contextmanager
    def using(self, tape: Tape) -> Iterator[Traffic]:
        """Replay or record the app's requests on `tape`, and raise their fault on leaving."""
        # These import every installed HTTP client, which a suite without an app doesn't need.
        from pytest_verity.cassettes import clients, interception

        traffic = Traffic(tape, Scrubber(self._masks, self._redact), self)
        with (
            interception.intercept(traffic, clients.patches()),
            _environment(self._placeholders() if tape.replaying else {}),
        ):
            try:
                with traffic.raising_faults():
                    yield traffic
            except FatalProviderError as error:
                self.models.stop(error)
                raise

    def _placeholders(self) -> dict[str, str]:
        """The variables that let an app's SDKs start without keys."""
        # A live host would refuse a placeholder, even where it asks for no key.
        names = [
            name
            for domain, group in _KEY_VARIABLES.items()
            if not self.live_hosts.any_under(domain)
            for name in group
        ]
        # CI gives a fork's pull request its secrets as empty variables.
        keys = {name: PLACEHOLDER for name in names if not os.environ.get(name)}
        return keys | {"AWS_EC2_METADATA_DISABLED": "true"}


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """Set these variables for a while. One that the app sets meanwhile keeps the app's value."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if os.environ.get(name) != variables[name]:
                continue
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@dataclass(frozen=True)
class _Request:
    """A request as it is stored and matched."""

    method: str
    uri: str
    body: Body
    content_type: str = ""

    @cached_property
    def host(self) -> str:
        return urlsplit(self.uri).netloc

    @cached_property
    def path(self) -> str:
        return urlsplit(self.uri).path

    @cached_property
    def target(self) -> tuple[str, str, str]:
        return self.method, self.path, urlsplit(self.uri).query

    @cached_property
    def content(self) -> Any:
        """The body's JSON, or else the body."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return self.body

    @property
    def title(self) -> str:
        return f"the app's request {self.method} {self.path}"

    def matches(self, other: _Request) -> bool:
        if self.target != other.target:
            return False
        # Versions of an SDK put the same keys in different orders.
        return self.body == other.body or self._sorted_json() == other._sorted_json()

    def resembles(self, other: _Request) -> bool:
        """Whether one may be a changed form of the other, so that a diff of the two would help."""
        if self.path == other.path:
            return True
        same_api = self.path.split("/")[:2] == other.path.split("/")[:2]
        return same_api and (self.host, self.method) == (other.host, other.method)

    def lines(self) -> list[str]:
        """The request as lines to compare, with a form's escapes undone."""
        if FORM in self.content_type and isinstance(self.body, str):
            plain = unquote_plus(self.body.replace("&", "\n")).removesuffix("=")
            return _Request(self.method, self.uri, plain).lines()
        method, path, query = self.target
        return [f"{method} {path}?{unquote(query)}".removesuffix("?"), *lines_of(self.content)]

    def _sorted_json(self) -> Body:
        return self.body if self.content is self.body else json.dumps(self.content, sort_keys=True)


@dataclass(slots=True, eq=False)
class Sent:
    """A request that goes to the network, and the failure that it got, if it has had one."""

    request: _Request
    background: bool
    started: float
    failure: HttpReply | None = None


class Traffic:
    """One case's requests, from any of the app's threads, and what they cost."""

    def __init__(self, tape: Tape, scrubber: Scrubber, network: AppNetwork) -> None:
        self.hide = scrubber.hide
        self.tokens = 0
        self.latency_ms = 0
        self._tape = tape
        self._scrubber = scrubber
        self._network = network
        self._ended = False
        self._unanswered: list[Sent] = []
        self._recorded: list[Exchange] = []  # in this run
        self._background_miss: CassetteError | None = None
        self._lock = threading.Lock()

    def covers(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether a request to `url` is this traffic's business. If not, it is simply sent."""
        if url in self._network.live_hosts:
            self._scrubber.learn(url, headers)  # a traceback may quote it
            return False
        return self._tape.replaying or not self._ended

    def look_up(self, raw: Request, *, background: bool) -> Response | Sent:
        """The recorded response to a request, or else a `Sent` to pass to `record`.

        In replay, a request that wasn't recorded raises. `background` says that its thread was
        started before this case: that may be a worker, or the leftover of an earlier case.
        """
        with self._lock:
            if self._ended and self._tape.replaying:
                raise Refused(
                    f"pytest-verity is replaying, and this thread's case has ended. To reach "
                    f"{urlsplit(raw.url).hostname} for real, add it to verity_live_hosts"
                )
            request = self._scrubbed(raw)
            if exchange := self._tape.play(lambda old: self._answers(old, request)):
                self._tally(exchange)
                return _response(exchange)
            if self._tape.replaying:
                self._refuse(request, background)
            self._network.models.raise_if_stopped()
            self._unanswered.append(sent := Sent(request, background, time.perf_counter()))
            return sent

    def record(self, sent: Sent, response: Response) -> None:
        """Keep a live response, unless it tells of a passing fault or a bad key."""
        latency_ms = round((time.perf_counter() - sent.started) * 1000)
        with self._lock:
            if self._ended:
                return
            exchange = self._exchange(sent.request, response)
            reply = HttpReply(exchange.status, {}, str(exchange.response))
            if is_temporary(reply):
                sent.failure = reply
                if sent not in self._unanswered:  # a twin in another thread got through first
                    self._unanswered.append(sent)
                return
            # A retry that got through settles the attempts before it.
            self._unanswered = [old for old in self._unanswered if old.request != sent.request]
            tokens = tokens_in(exchange.response, exchange.headers)
            exchange.notes |= {"tokens": tokens, "latency_ms": latency_ms}
            self._network.count(tokens)
            # Fetching a token again must not make an unchanged cassette look changed.
            same = self._tape.play(
                lambda old: old.response == exchange.response and self._fits(old, sent.request)
            )
            if same is None:
                self._tape.add(exchange)
            self._recorded.append(same or exchange)
            self._tally(same or exchange)

    def fail(self, error: BaseException | None) -> NoReturn:
        """Keep an error as the case's fault, and raise it in a form that SDKs don't retry."""
        if not isinstance(error, VerityError):
            problem = self.hide(f"{type(error).__name__}: {error}")
            error = CassetteError(f"pytest-verity could not handle the app's request: {problem}")
        self._tape.fault = self._tape.fault or error
        raise Unplayable(str(error)) from None

    @contextmanager
    def raising_faults(self) -> Iterator[None]:
        """On leaving, raise what was wrong with the traffic, whatever the app made of it."""
        try:
            yield
        except (KeyboardInterrupt, GeneratorExit):
            self._ended = True
            raise
        except BaseException as error:
            if fault := self._end(app_failed=True):
                raise fault from None
            if isinstance(error, VerityError):
                error.args = (self.hide(str(error)),)  # a traceback may quote a URL or a header
            raise
        if fault := self._end(app_failed=False):
            raise fault

    def _end(self, *, app_failed: bool) -> VerityError | None:
        """Take no more requests, and give the fault in those that were made, if there is one."""
        with self._lock:
            self._ended = True
        if self._tape.fault is not None:
            return self._tape.fault
        # A background thread's request is this case's only if the case went without something.
        if self._background_miss and (app_failed or not self._tape.recorded or self._unplayed()):
            return self._background_miss
        if self._tape.mode == "live" and not app_failed:
            return None
        for sent in self._unanswered:
            if sent.failure and (reason := fatal_reason(sent.failure)):
                got = f"{sent.failure.status}: {sent.failure.explanation}"
                return FatalProviderError(f"{reason}: {sent.request.title} got {got}")
        lost = next((s for s in self._unanswered if s.failure or not s.background), None)
        if app_failed or lost is None:
            return None
        got = f"a {lost.failure.status}" if lost.failure else "no reply"
        return ProviderError(
            f"{lost.request.title} to {lost.request.host} got {got}, and the app carried on "
            "without it. Failures aren't recorded, so nothing was saved: record again"
        )

    def _refuse(self, request: _Request, background: bool) -> NoReturn:
        miss = self._miss(request)
        if not background:
            raise miss
        # A worker must live to serve the next case, so it gets an error that it can expect.
        self._background_miss = self._background_miss or miss
        raise Refused(str(miss))

    def _miss(self, request: _Request) -> CassetteError:
        """The error for a request that wasn't recorded, with a diff if one resembles it."""
        recorded = [self._stored(old, request) for old in self._unplayed()]
        if others := [other for other in recorded if other.resembles(request)]:
            now, candidates = request.lines(), [other.lines() for other in others]
            if now in candidates:  # such as 1 against "1"
                now = str(request.body).splitlines()
                candidates = [str(other.body).splitlines() for other in others]
            return self._tape.miss(request.title, now, candidates)
        miss = self._tape.miss(f"{request.title} to {request.host}", [], [])
        miss.args = (
            f"{miss}\nIf the app should reach {request.host} for real in replay too, as for your "
            "own service or a download that it caches, add that to verity_live_hosts.",
        )
        return miss

    def _unplayed(self) -> list[Exchange]:
        return [old for old in self._tape.unplayed() if old.notes["kind"] == "app"]

    def _answers(self, old: Exchange, request: _Request) -> bool:
        # A token that was taken out of its response would be no use to a live request.
        return self._fits(old, request) and (
            self._tape.replaying or not _GAVE_A_CREDENTIAL.search(encoded(old.response))
        )

    def _fits(self, old: Exchange, request: _Request) -> bool:
        if old.notes["kind"] != "app" or old.method != request.method:
            return False
        as_recorded = _Request(old.method, old.uri, old.request)
        return as_recorded.matches(request) or self._stored(old, request).matches(request)

    def _stored(self, old: Exchange, like: _Request) -> _Request:
        """A recorded request under today's masks, so that a new mask needs no new recording."""
        body, content_type = old.request, FORM if FORM in like.content_type else ""
        if content_type:
            with suppress(ValueError, TypeError):  # format 1 has aiohttp's forms as JSON
                body = urlencode(json.loads(body), doseq=True)
        uri = self._scrubber.uri(old.uri)
        return _Request(old.method, uri, self._scrubber.request(body, content_type), content_type)

    def _scrubbed(self, raw: Request) -> _Request:
        headers, body = raw.headers, raw.body
        self._scrubber.learn(raw.url, headers)
        self._scrubber.hide_issued(headers, self._recorded)
        method, uri = raw.method, self._scrubber.uri(raw.url)
        content_type = headers.get("content-type", "")
        with self._readable(_Request(method, uri, b"").title):
            body = decompress(body, headers.get("content-encoding", ""))
        return _Request(method, uri, self._scrubber.request(body, content_type), content_type)

    def _exchange(self, request: _Request, response: Response) -> Exchange:
        received = response.headers
        headers = self._scrubber.response_headers(received)
        if request.method == "HEAD" and "content-length" in received:  # it is what was asked
            headers["content-length"] = received["content-length"]
        encoding = ", ".join(received.get("content-encoding", ()))
        body: Body = b""
        with self._readable(f"the reply to {request.title}"):
            content = decompress(response.body, encoding)
            body = self._scrubber.response(content, ", ".join(received.get("content-type", ())))
        # urllib and S3 leave decompressing to the app, which may do so without looking.
        notes = {"kind": "app"} | ({"gzipped": True} if encoding == "gzip" and body else {})
        status = response.status, response.reason
        return Exchange(notes, request.method, request.uri, request.body, body, *status, headers)

    @contextmanager
    def _readable(self, what: str) -> Iterator[None]:
        """Refuse a body that can't be decoded, unless this run stores nothing."""
        try:
            yield
        except ValueError as error:
            if self._tape.mode != "live":
                raise CassetteError(
                    f"{what} has an encoding that can't be read ({error}), so it can't be "
                    "searched for secrets, and nothing was saved. Have the app use gzip or no "
                    "compression, or add the host to verity_live_hosts"
                ) from None

    def _tally(self, exchange: Exchange) -> None:
        self.tokens += exchange.notes.get("tokens", 0)
        self.latency_ms += exchange.notes.get("latency_ms", 0)


def _response(exchange: Exchange) -> Response:
    body, headers = encoded(exchange.response), dict(exchange.headers)
    if exchange.notes.get("gzipped"):
        body, headers["content-encoding"] = gzip.compress(body, 1, mtime=0), ["gzip"]
    elif isinstance(exchange.response, str):  # format 1 may name an encoding that was undone
        headers.pop("content-encoding", None)
    headers = {"content-length": [str(len(body))]} | headers
    return Response(exchange.status, exchange.reason, headers, body)
