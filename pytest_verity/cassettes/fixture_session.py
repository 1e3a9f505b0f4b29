"""The pipeline for one Python test, with the HTTP traffic of the test and its fixtures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pytest_verity.cassettes.forwarding import refuse_frozen_service
from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.cassettes.session import Session
from pytest_verity.cassettes.traffic import Traffic, Unplayable
from pytest_verity.errors import VerityError
from pytest_verity.models import Inquiry, Run
from pytest_verity.pipeline.flow import Author


@dataclass(frozen=True, slots=True)
class FixtureSession:
    """A `Session` whose answers may have come from the test's own `traffic`."""

    session: Session
    traffic: Traffic
    recorded_hosts: Hosts

    def __post_init__(self) -> None:
        # After a fixture raises anything but an `Exception`, pytest tears down no others.
        self.traffic.stops_with = VerityError

    def run(self, inquiry: Inquiry, author: Author = None) -> Run:
        """Get the author's draft, and verify it."""
        return self._checked(self.session.run(inquiry, author), inquiry, author)

    async def run_async(self, inquiry: Inquiry, author: Author = None) -> Run:
        """Like `run`, without blocking the event loop."""
        return self._checked(await self.session.run_async(inquiry, author), inquiry, author)

    def cut_short(self) -> None:
        """Say that the test failed, so that calls which it didn't get to aren't dropped."""
        self.session.cut_short()

    @contextmanager
    def in_the_test(self) -> Iterator[None]:
        """Around the test's own function, where a request that can't be replayed stops the app."""
        self.traffic.stops_with = Unplayable
        try:
            yield
        finally:
            self.traffic.stops_with = VerityError

    def fault(self) -> VerityError | None:
        """The error that its requests so far give the test, even if the app caught the failure."""
        return self.traffic.fault(app_failed=False)

    def _checked(self, run: Run, given: Inquiry, author: Author) -> Run:
        """The run, unless replaying its answer would freeze the service that gave it."""
        if author is not None and self.traffic.tape.mode.uses_cassettes:
            # Only a wrapped function is asked the redacted question.
            asked = given if isinstance(author, str) else run.inquiry
            requests = dict(self.traffic.exchanges)  # other threads may be adding to them
            for attempt in run.attempts if requests else ():
                refuse_frozen_service(attempt.draft, asked, requests, self.recorded_hosts)
        return run
