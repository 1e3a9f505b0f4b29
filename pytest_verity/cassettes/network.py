"""Stands between the user's app and the network, for all the cases of a run."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import TypeVar

from pytest_verity.cassettes import clients, clock, format, ownership
from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.finding import Match
from pytest_verity.cassettes.format import Cassette, Exchange
from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.cassettes.placeholders import Placeholders
from pytest_verity.cassettes.scrubbing import Masks, ProjectPath, Scrubber
from pytest_verity.cassettes.secrets import AppSecrets
from pytest_verity.cassettes.shelf import Shelf
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.traffic import Traffic, hide_in
from pytest_verity.errors import FatalProviderError, SettingsError, VerityError
from pytest_verity.providers import Models

T = TypeVar("T")


class _Disturbed(Exception):
    """A request may have gone to the wrong case, so this call of the app doesn't count."""


class AppNetwork:
    """Replays or records an app's requests. A bad option is a `SettingsError`.

    `models` are stopped when the app's key is refused, and stop the app when theirs is.
    """

    def __init__(
        self,
        shelf: Shelf,
        options: AppOptions,
        redact: Callable[[str], str] = str,
        models: Models | None = None,
    ) -> None:
        self.ledger = shelf.ledger
        self.live_hosts = Hosts("verity_live_hosts", options.live_hosts)
        self.recorded_hosts = Hosts("verity_recorded_hosts", options.recorded_hosts)
        self.path = ProjectPath(options.root)
        self.redact = redact
        self._shelf = shelf
        self._models = models
        self._masks = Masks(options.masks)
        self._placeholders = Placeholders(self.live_hosts)
        self._turns = ownership.TurnTaking()
        self._strays = _Strays(shelf)
        if both := self.live_hosts.shared_with(self.recorded_hosts):
            raise SettingsError(f"{both} is in both verity_live_hosts and verity_recorded_hosts")
        clock.watch_time_zones()

    def call(
        self, app: Callable[[], T], tape: Tape, question: str, case_text: str
    ) -> tuple[T, Traffic]:
        """Call the app for a case, beside other cases if their requests can be told apart."""
        while True:
            traffic = self.traffic(tape, question, case_text)
            with suppress(_Disturbed):
                with self._turns.take(), self.using(traffic, may_repeat=True):
                    result = app()
                if (miss := traffic.borrowed_in_place_of_its_own()) is None:
                    return result, traffic
                if not tape.mode.drafts:
                    raise miss
                tape.may_borrow = False
            self._strays.add(traffic.recorded)
            tape.give_back(traffic.exchanges)
            tape.fault = None

    def traffic(self, tape: Tape, question: str = "", case_text: str = "") -> Traffic:
        """What handles the requests of one call of the app."""
        return Traffic(tape, AppSecrets(self.ledger.startup_secrets, case_text), self, question)

    @contextmanager
    def starting(self, traffic: Traffic, *, placeholders: bool = True) -> Iterator[None]:
        """Like `using`, for an import. Any case may use a credential that the app gets there."""
        with self.using(traffic, placeholders=placeholders):
            yield
        self.ledger.startup_secrets.extend(traffic.secrets.sure)
        of_services = [
            each for each in traffic.recorded if not traffic.exchanges[each].is_model_call
        ]
        self.ledger.startup_replies[traffic.tape.path] = of_services

    @contextmanager
    def using(
        self, traffic: Traffic, *, may_repeat: bool = False, placeholders: bool = True
    ) -> Iterator[None]:
        """Give `traffic` the requests that are made meanwhile, and raise their fault on leaving."""
        mode, failure = traffic.tape.mode, None
        call = ownership.Invocation(traffic, self._for_strays)
        clients.install()
        try:
            keys = self._placeholders.set() if placeholders and not mode.drafts else nullcontext()
            with keys, ownership.running(call):
                yield
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except BaseException as error:
            failure = error
        finally:
            traffic.end()
            self._hide_in_startups(traffic)
        if call.is_disturbed and may_repeat and mode.uses_cassettes:
            self._turns.one_at_a_time = True
            raise _Disturbed
        if fault := traffic.fault(app_failed=failure is not None):
            if isinstance(fault, FatalProviderError) and self._models:
                self._models.stop(fault)
            raise fault
        if isinstance(failure, VerityError):  # a traceback may quote a URL or a header
            failure.args = (traffic.secrets.hide_all(str(failure)),)
        if failure is not None:
            raise failure

    def scrubber(self, secrets: AppSecrets) -> Scrubber:
        """A scrubber with the run's masks and redaction."""
        return Scrubber(secrets, self.path, self._masks, self.redact)

    def raise_if_stopped(self) -> None:
        """Raise the reason why the run makes no more live calls, if there is one."""
        if self._models:
            self._models.raise_if_stopped()

    def claim_stray(self, choose: Callable[[list[Exchange]], Match | None]) -> Match | None:
        """Take the chosen one of the exchanges that were paid for, and are nobody's so far."""
        return self._strays.claim(choose)

    def _for_strays(self) -> Traffic | None:
        if not self._shelf.mode.uses_cassettes:
            return None
        secrets = AppSecrets(self.ledger.startup_secrets)
        tape = self._shelf.new_tape(self._shelf.new_shared_path())
        return Traffic(tape, secrets, self, give_away=self._strays.add)

    def _hide_in_startups(self, traffic: Traffic) -> None:
        """Take a token that was fetched at import out of its cassette, once it has been used."""
        with self.ledger.lock:
            for path, exchanges in list(self.ledger.startup_replies.items()):
                if hide_in(exchanges, traffic.secrets.hide) and (cassette := format.load(path)):
                    hide_in(cassette.exchanges, traffic.secrets.hide)
                    format.save(path, cassette)


class _Strays:
    """Exchanges that are nobody's, until a case that runs alone makes the same request.

    One that no case makes again, such as an index's, stays in a file that lends it in replay.
    """

    def __init__(self, shelf: Shelf) -> None:
        self._path = shelf.new_shared_path()
        self._shelf = shelf
        self._exchanges: list[Exchange] = []
        self._lock = threading.Lock()

    def add(self, exchanges: list[Exchange]) -> None:
        with self._lock:
            self._exchanges += exchanges
            self._save()

    def claim(self, choose: Callable[[list[Exchange]], Match | None]) -> Match | None:
        with self._lock:
            if found := choose(self._exchanges):
                self._exchanges.remove(found.exchange)
                self._save()
            return found

    def _save(self) -> None:
        ledger = self._shelf.ledger
        if self._exchanges:
            ledger.written.add(self._path)
            ledger.unconfirmed.add(self._path)
            format.save(self._path, Cassette(self._exchanges))
        elif self._path in ledger.written:
            ledger.unconfirmed.discard(self._path)
            self._path.unlink(missing_ok=True)
