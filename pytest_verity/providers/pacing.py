"""When the next live call may start."""

from __future__ import annotations

import math
import os
import random
import threading
import time
from collections import deque

from pytest_verity.errors import ProviderError
from pytest_verity.providers.protocol import TransientProviderError
from pytest_verity.settings import Settings

DEFAULT_DELAY = 2.0
DEFAULT_CALLS_PER_MINUTE = 30

ATTEMPTS = 4
FIRST_BACKOFF = 0.5
LONGEST_RETRY_AFTER = 120.0


class Pacer:
    """Hands out start times that keep to a delay between calls, and to a limit per minute.

    xdist workers share no memory, and perhaps no machine. So they cut the clock into slots, one
    call long, and take them in turn: the limit holds without their exchanging a word.
    """

    def __init__(self, delay: float, per_minute: int, worker: int = 0, workers: int = 1) -> None:
        self._delay = delay
        self._per_minute = per_minute
        self._worker = worker
        self._workers = workers
        self._starts: deque[float] = deque(maxlen=per_minute or 1)
        self._slot = -1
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

    def reserve(self) -> float:
        """Book the next start, and return the seconds until it."""
        with self._lock:
            if self._workers > 1:
                return self._wait_for_slot(time.time())
            return self._wait_alone(time.monotonic())

    def _wait_alone(self, now: float) -> float:
        start = max(now, self._starts[-1] + self._delay) if self._starts else now
        if self._per_minute and len(self._starts) == self._per_minute:
            start = max(start, self._starts[0] + 60)
        self._starts.append(start)
        return start - now

    def _wait_for_slot(self, now: float) -> float:
        length = max(self._delay, 60 / self._per_minute if self._per_minute else 0)
        if not length:
            return 0
        earliest = max(math.ceil(now / length), self._slot + 1)
        self._slot = earliest + (self._worker - earliest) % self._workers
        return self._slot * length - now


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
