"""When the next live call may start: the rate limits, and the wait before a retry."""

from __future__ import annotations

import math
import os
import random
import threading
import time
from collections import deque
from collections.abc import Generator

from pytest_verity.errors import ProviderError
from pytest_verity.providers.protocol import TransientProviderError
from pytest_verity.settings import Settings

DEFAULT_DELAY = 2.0
DEFAULT_CALLS_PER_MINUTE = 30

ATTEMPTS = 4
FIRST_BACKOFF = 0.5
LONGEST_RETRY_AFTER = 120.0

# Each waiting call wakes this many seconds after the one before it, so they go in order. Yet one
# that can't run, because its event loop is blocked, doesn't hold up the rest.
_HEAD_START = 0.002


class Pacer:
    """Makes calls keep to a delay between them, and to a limit per minute.

    xdist workers share no memory, and perhaps no machine. So they cut the clock into slots, one
    call long, and take them in turn: the limit holds with no messages between them.
    """

    def __init__(self, delay: float, per_minute: int, worker: int = 0, workers: int = 1) -> None:
        self._delay = delay
        self._per_minute = per_minute
        self._worker = worker
        self._workers = workers
        self._starts: deque[float] = deque(maxlen=per_minute or 1)
        self._waiting: list[object] = []
        self._slot = -1  # the last one taken
        self._waiting_since = 0.0
        self._lock = threading.Lock()

    @classmethod
    def under(cls, settings: Settings, *, local: bool) -> Pacer:
        """This process's pacer. A limit that isn't set is off for a `local` model."""
        delay, per_minute = settings.call_delay, settings.max_calls_per_minute
        if delay is None:
            delay = 0 if local else DEFAULT_DELAY
        if per_minute is None:
            per_minute = 0 if local else DEFAULT_CALLS_PER_MINUTE
        worker = os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix("gw")
        workers = os.environ.get("PYTEST_XDIST_WORKER_COUNT", "")
        if worker.isdecimal() and workers.isdecimal():
            return cls(delay, per_minute, int(worker), int(workers))
        return cls(delay, per_minute)

    def waits(self) -> Generator[float, None, None]:
        """The seconds to sleep, one after another, until it is the caller's turn.

        No turn is booked ahead. A caller that gives up closes the generator, and the next moves up.
        """
        if not self._delay and not self._per_minute:
            return
        caller = object()
        with self._lock:
            if not self._waiting:
                self._waiting_since = time.time()
            self._waiting.append(caller)
        try:
            while wait := self._take_turn(caller):
                yield wait
        finally:
            with self._lock:
                self._waiting.remove(caller)

    def _take_turn(self, caller: object) -> float:
        """Take the next turn and return 0, or else return the seconds until it."""
        with self._lock:
            behind = self._waiting.index(caller) * _HEAD_START
            return self._take_slot(behind) if self._workers > 1 else self._take_alone(behind)

    def _take_alone(self, behind: float) -> float:
        now = time.monotonic()
        due = self._starts[-1] + self._delay if self._starts and self._delay else -math.inf
        if self._per_minute and len(self._starts) == self._per_minute:
            due = max(due, self._starts[0] + 60)
        if now < due + behind:
            return due + behind - now
        self._starts.append(now)
        return 0

    def _take_slot(self, behind: float) -> float:
        now = time.time()
        length = max(self._delay, 60 / self._per_minute if self._per_minute else 0)
        earliest = max(math.ceil(self._waiting_since / length), self._slot + 1)
        slot = earliest + (self._worker - earliest) % self._workers
        if now < slot * length + behind:
            return slot * length + behind - now
        # After a stall, the slots that went by are lost, not made up for in a burst.
        self._slot, self._waiting_since = slot, now
        return 0


def backoff(failure: TransientProviderError, attempt: int) -> float:
    """The seconds to wait after an attempt (counted from 1) failed. Raises once it is the last."""
    if attempt >= ATTEMPTS:
        raise ProviderError(f"{failure} (tried {attempt} times)") from None
    if failure.retry_after is None:
        # The system's generator, since tests seed the shared one and retries would fall in step.
        return FIRST_BACKOFF * 2.0 ** (attempt - 1) * random.SystemRandom().uniform(0.75, 1)
    if failure.retry_after > LONGEST_RETRY_AFTER:
        raise ProviderError(
            f"{failure} (it asks for a wait of {failure.retry_after:.0f} s: try again later)"
        ) from None
    return failure.retry_after
