"""An app's HTTP requests against one cassette: which are replayed, recorded, refused or let by."""

from __future__ import annotations

import gzip
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NoReturn, Protocol
from urllib.parse import urlsplit

from pytest_verity.cassettes import volatile
from pytest_verity.cassettes.app_request import AppRequest
from pytest_verity.cassettes.bodies import Body, decompress, encoded, tokens_in, with_replacements
from pytest_verity.cassettes.finding import ExchangeFinder, Match
from pytest_verity.cassettes.format import CassetteError, Exchange
from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.cassettes.http import Refused, Request, Response
from pytest_verity.cassettes.ledger import Ledger
from pytest_verity.cassettes.scrubbing import ROOT, ProjectPath, Scrubber
from pytest_verity.cassettes.secrets import AppSecrets
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.volatile import Comparison, Learning
from pytest_verity.errors import FatalProviderError, ProviderError, VerityError
from pytest_verity.providers.failures import fatal_reason, is_temporary
from pytest_verity.providers.keys import HIDDEN, digest_of
from pytest_verity.providers.replies import HttpReply

# A whole value was hidden: a JSON field's, an XML element's, a form's, a URL's or the body itself.
_GAVE_A_CREDENTIAL = re.compile(rf'(?:"\s*:\s*"|[>=:]|\A"?){HIDDEN}(?:["<&@;]|\s*\Z)'.encode())


class Unplayable(BaseException):
    """Stops an app at a request that can't be replayed. It gets past `except Exception`."""


class Surroundings(Protocol):
    """What the traffic of all of a run's cases has in common."""

    ledger: Ledger
    live_hosts: Hosts
    path: ProjectPath

    def scrubber(self, secrets: AppSecrets) -> Scrubber:
        """A scrubber with the run's masks and redaction."""

    def raise_if_stopped(self) -> None:
        """Raise the reason why the run makes no more live calls, if there is one."""

    def claim_stray(self, choose: Callable[[list[Exchange]], Match | None]) -> Match | None:
        """Take one of the recorded exchanges that belong to no case yet, as `choose` picks it."""


@dataclass(slots=True, eq=False)
class _Sent:
    """A request that was sent to the network, with its failure if it had one."""

    request: AppRequest
    suspects: list[str]
    background: bool
    follows: _Refusal | None
    notes: dict[str, object]
    started: float
    failure: HttpReply | None = None


@dataclass(slots=True, eq=False)
class _Refusal:
    """A request that a model answered with a 4xx status, and that reply."""

    request: AppRequest
    reply: HttpReply


class Traffic:
    """The requests of one call of the app, from any of its threads, and what they cost.

    With `give_away`, the requests belong to no case, and it is given what they record.
    """

    def __init__(
        self,
        tape: Tape,
        secrets: AppSecrets,
        surroundings: Surroundings,
        question: str = "",
        give_away: Callable[[list[Exchange]], None] | None = None,
    ) -> None:
        self._give_away = give_away
        self.secrets = secrets
        self.exchanges: dict[Exchange, AppRequest] = {}  # played or recorded, with their requests
        self.recorded: list[Exchange] = []  # those of them that no file has yet
        self.tokens = 0
        self.latency_ms = 0
        self.tape = tape
        self.stops_with: type[BaseException] = Unplayable  # what `fail` raises in the app
        self._surroundings = surroundings
        self._scrubber = surroundings.scrubber(secrets)
        self._finder = ExchangeFinder(self._scrubber, question)
        self._ended = False
        self.ids: dict[str, str] = {}  # each recorded id that is another in this run
        self._borrowed: list[AppRequest] = []
        self._unanswered: list[_Sent] = []
        self._refusal: _Refusal | None = None  # unless a later call of a model has succeeded
        self._background_miss: CassetteError | None = None
        self._lock = threading.Lock()

    @property
    def ignores_quotes(self) -> bool:
        """Whether to ignore quotation marks in matching, since redaction made a number a text."""
        return any(exchange.notes.get("retyped") for exchange in self.exchanges)

    def covers(self, url: str, headers: Mapping[str, str]) -> bool:
        """Whether a request to `url` is replayed or recorded. If not, it is simply sent."""
        if url in self._surroundings.live_hosts:
            with self._lock:  # a traceback or a later request may have its keys
                self.secrets.learn_from_request(url, headers)
                self._scrubber.uri(url)
            return False
        return not (self._ended and self.tape.mode.drafts)

    def look_up(self, raw: Request, *, background: bool) -> Response | Callable[[Response], None]:
        """The recorded response to a request, or else a function that records the live one.

        In replay, a request that wasn't recorded raises. `background` says that its thread was
        started before this case: that may be a worker, or the leftover of an earlier case.
        """
        with self._lock:
            if self._ended and not self.tape.mode.drafts:
                raise Refused(
                    f"pytest-verity is replaying, and this thread's case has ended. To reach "
                    f"{urlsplit(raw.url).hostname} for real, add it to verity_live_hosts"
                )
            request = self._scrubbed(raw)
            suspects = self.secrets.suspects_in(request.text, raw.headers)
            if exchange := self._play(request):
                self._take(request, exchange, self._refusal)
                return self._response(exchange)
            if not self.tape.mode.drafts:
                self._refuse(request, background)
            self._surroundings.raise_if_stopped()
            notes = volatile.notes_for(request.text)
            sent = _Sent(request, suspects, background, self._refusal, notes, time.perf_counter())
            self._unanswered.append(sent)
            return partial(self._record, sent)

    def fail(self, error: Exception) -> NoReturn:
        """Keep an error as the case's fault, and raise it in a form that SDKs don't retry."""
        if not isinstance(error, VerityError):
            problem = self.secrets.hide_all(f"{type(error).__name__}: {error}")
            error = CassetteError(f"pytest-verity could not handle the app's request: {problem}")
        self.tape.fault = self.tape.fault or error
        raise self.stops_with(str(error)) from None

    def end(self) -> None:
        """Take no more requests, and hide every credential now known in what was recorded."""
        with self._lock:
            self._ended = True
            self.secrets.learn_from_environment()
            hide_in(self.recorded, self.secrets.hide)

    def redact_late(self, redact: Callable[[str], str]) -> None:
        """Redact what was recorded before the hook was loaded."""
        scrubber = self._scrubber.redacting(redact)
        for exchange in self.recorded:
            made = self.exchanges[exchange]
            asked = AppRequest.of(exchange, made.content_type)
            exchange.uri = scrubber.uri(asked.uri)
            exchange.request = scrubber.request(asked.body, asked.content_type)
            if AppRequest.of(exchange).text != asked.text:
                exchange.notes["unredacted"] = digest_of(asked.text)
            content_type = ", ".join(exchange.headers.get("content-type", ()))
            exchange.response = scrubber.response(
                encoded(exchange.response), content_type, of_a_model=made.asks_a_model
            )
            exchange.headers |= scrubber.response_headers(exchange.headers)

    def fault(self, *, app_failed: bool) -> VerityError | None:
        """The error that the app's requests give its case, even if the app caught the failure."""
        if self.tape.fault is not None:
            return self.tape.fault
        # A background thread's request is this case's only if the case went without something.
        went_without = app_failed or not self.tape.recorded or self.tape.unplayed_traffic()
        if self._background_miss and went_without:
            return self._background_miss
        if not (self.tape.mode.uses_cassettes or app_failed):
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
            "without it. Failures aren't recorded, so record again. If the case is meant to get "
            "this one, add the host to verity_live_hosts"
        )

    def borrowed_in_place_of_its_own(self) -> CassetteError | None:
        """The stale error for a changed request that another case's cassette happened to answer."""
        unmade = {AppRequest.of(each).path for each in self.tape.passed_over()}
        changed = next((request for request in self._borrowed if request.path in unmade), None)
        return self._finder.miss(changed, self.tape) if changed else None

    def raise_refusal(self) -> None:
        """Raise `ProviderError` if a model gave the app a 4xx, and no later call succeeded."""
        if refusal := self._refusal:
            raise ProviderError(
                f"{refusal.request.title} got {refusal.reply.status} from its model, and the app "
                f"carried on without a reply: {refusal.reply.explanation}"
            )

    def _play(self, request: AppRequest) -> Exchange | None:
        """The exchange that answers the request: the case's own, or else one that is lent."""
        tape, learning = self.tape, volatile.learning_in(self.tape.mode)

        def best(exchanges: Iterable[Exchange], learning: Learning) -> Match | None:
            found = self._finder.matches(
                request, exchanges, learning, ignores_quotes=self.ignores_quotes, ids=self.ids
            )
            return next((each for each in found if self._may_play(each.exchange, request)), None)

        def unclaimed(exchanges: list[Exchange]) -> Match | None:
            return None if self._give_away else best(exchanges, Learning.NOTHING)

        # Another case's request may differ from this one in just an order's number.
        of_others = learning if tape.mode.learns else Learning.NOTHING
        lendable = tape.lendable(is_prompt=request.asks_a_model)
        if found := best(tape.unplayed_traffic(), learning):
            tape.add(exchange := found.exchange)
        elif found := self._surroundings.claim_stray(unclaimed):
            tape.add(exchange := found.exchange)
            self.recorded.append(exchange)
        elif found := best(self._finder.shareable(request, lendable), of_others):
            exchange = tape.borrow(found.exchange)
            self._borrowed.append(request)
        else:
            return None
        tape.note_ids(exchange, found.comparison.new_ids)
        self.ids |= found.comparison.ids
        return exchange

    def _may_play(self, old: Exchange, request: AppRequest) -> bool:
        if not self.tape.mode.drafts:
            return True
        # A token that was taken out of its response would be no use to a live request. And what a
        # model refused, it may take by now.
        if request.is_model_call:
            return old.status < 400
        return not _GAVE_A_CREDENTIAL.search(encoded(old.response))

    def _record(self, sent: _Sent, response: Response) -> None:
        """Record a live response, unless it is a temporary failure or a refused key."""
        latency_ms = round((time.perf_counter() - sent.started) * 1000)
        with self._lock:
            if self._ended:
                return
            exchange = self._exchange(sent, response)
            reply = HttpReply(exchange.status, {}, str(exchange.response))
            if is_temporary(reply):
                sent.failure = reply
                self._note_status(sent.request, exchange, sent.follows)
                if sent not in self._unanswered:  # a twin in another thread got through first
                    self._unanswered.append(sent)
                return
            # A retry that got through settles the attempts before it.
            self._unanswered = [old for old in self._unanswered if not _is_retry(sent, old)]
            tokens = tokens_in(exchange.response, exchange.headers)
            exchange.notes |= {"tokens": tokens, "latency_ms": latency_ms, **sent.notes}
            self._surroundings.ledger.count(tokens)
            # Fetching a token again must not make an unchanged cassette look changed.
            same = (
                old for old in self.tape.unplayed_traffic() if old.response == exchange.response
            )
            if found := next(self._finder.matches(sent.request, same), None):
                exchange = found.exchange
            else:
                self.recorded.append(exchange)
            self.tape.add(exchange)
            self._take(sent.request, exchange, sent.follows)
        if self._give_away:
            self._give_away(self.recorded)

    def _take(self, request: AppRequest, exchange: Exchange, follows: _Refusal | None) -> None:
        self.exchanges[exchange] = request
        self.tokens += exchange.notes.get("tokens", 0)
        self.latency_ms += exchange.notes.get("latency_ms", 0)
        self._note_status(request, exchange, follows)
        if request.asks_a_model:
            self.secrets.learn_from_model(str(exchange.response))

    def _note_status(self, request: AppRequest, reply: Exchange, follows: _Refusal | None) -> None:
        if not request.is_model_call:
            return
        if 400 <= reply.status < 500:
            self._refusal = _Refusal(request, HttpReply(reply.status, {}, str(reply.response)))
        elif reply.status < 300 and follows and follows is self._refusal:
            # An embedding is no reply to a prompt.
            is_made_good = request.asks_a_model or not follows.request.asks_a_model
            self._refusal = None if is_made_good else follows

    def _refuse(self, request: AppRequest, background: bool) -> NoReturn:
        miss = self._finder.miss(request, self.tape)
        if not background:
            raise miss
        # A worker must live to serve the next case, so it gets an error that it can expect.
        self._background_miss = self._background_miss or miss
        raise Refused(str(miss))

    def _scrubbed(self, raw: Request) -> AppRequest:
        self.secrets.learn_from_request(raw.url, raw.headers)
        uri, content_type = self._scrubber.uri(raw.url), raw.headers.get("content-type", "")
        body = raw.body
        with self._readable(AppRequest(raw.method, uri, b"").title):
            body = decompress(body, raw.headers.get("content-encoding", ""))
        sent = AppRequest(raw.method, raw.url, body.decode(errors="replace"))
        stored = self._scrubber.request(body, content_type)
        return AppRequest(raw.method, uri, stored, content_type, sent)

    def _exchange(self, sent: _Sent, response: Response) -> Exchange:
        request, received, scrubber = sent.request, response.headers, self._scrubber
        self.secrets.learn_from_reply(received, sent.suspects)
        headers = scrubber.response_headers(received)
        if request.method == "HEAD" and "content-length" in received:  # it is what was asked
            headers["content-length"] = received["content-length"]
        encoding = ", ".join(received.get("content-encoding", ()))
        content_type = ", ".join(received.get("content-type", ()))
        body: Body = b""
        scrubber.retyped = False
        with self._readable(f"the reply to {request.title}"):
            content = decompress(response.body, encoding)
            body = scrubber.response(content, content_type, of_a_model=request.asks_a_model)
        # urllib and S3 leave decompressing to the app, which may do so without looking.
        marks = {"gzipped": encoding == "gzip" and bool(body), "retyped": scrubber.retyped}
        notes = {"kind": "app"} | {name: True for name, holds in marks.items() if holds}
        status = response.status, response.reason
        return Exchange(notes, request.method, request.uri, request.body, body, *status, headers)

    def _response(self, exchange: Exchange) -> Response:
        """The recorded response, with this run's ids, project path and hidden values put back."""
        suspects = self.secrets.suspects
        back = suspects | {old: suspects.get(new, new) for old, new in self.ids.items()}
        if root := self._surroundings.path.root:
            back[ROOT] = root.as_posix()
        body, headers = encoded(with_replacements(exchange.response, back)), dict(exchange.headers)
        if exchange.notes.get("gzipped"):
            body, headers["content-encoding"] = gzip.compress(body, 1, mtime=0), ["gzip"]
        headers = {"content-length": [str(len(body))]} | headers
        return Response(exchange.status, exchange.reason, headers, body)

    @contextmanager
    def _readable(self, what: str) -> Iterator[None]:
        """Refuse a body that can't be decoded, unless this run stores nothing."""
        try:
            yield
        except ValueError as error:
            if self.tape.mode.uses_cassettes:
                raise CassetteError(
                    f"{what} has an encoding that can't be read ({error}), so it can't be "
                    "searched for secrets, and wasn't saved. Have the app use gzip or no "
                    "compression, or add the host to verity_live_hosts"
                ) from None


def hide_in(exchanges: Iterable[Exchange], hide: Callable[[str], str]) -> bool:
    """Take secrets out of exchanges that were recorded before they were known.

    A login may give its token under any name, so only its use shows that it was one. Returns
    whether anything was hidden.
    """
    changed = False
    for exchange in exchanges:
        for part in ("uri", "request", "response"):
            if isinstance(text := getattr(exchange, part), str) and (hidden := hide(text)) != text:
                setattr(exchange, part, hidden)
                changed = True
    return changed


def _is_retry(sent: _Sent, earlier: _Sent) -> bool:
    """Whether the request repeats an earlier one. After a failure, it may have a new id or time."""
    if earlier.request == sent.request:
        return True
    comparison = Comparison(earlier.notes, Learning.RANDOM_IDS)
    return earlier.failure is not None and comparison.alike(
        earlier.request.parts, sent.request.parts
    )
