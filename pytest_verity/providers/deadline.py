"""The time that one request may wait for models, over all its calls and their retries."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_verity.errors import ProviderError


class Deadline:
    """A number of seconds, which run down only during calls: an app's own time is not ours."""

    def __init__(self, seconds: float) -> None:
        self._seconds = self._unspent = seconds
        self._end = 0.0
        self.last_failure: ProviderError | None = None  # of an attempt, for the message

    @contextmanager
    def running(self) -> Iterator[float]:
        """Around a call, which is given the seconds that are left and raises `TimeoutError`."""
        self._end = time.monotonic() + self._unspent
        try:
            self.allow(0)
            yield self._unspent
        except TimeoutError:
            raise self._missed() from None
        finally:
            self._unspent = self._end - time.monotonic()

    def allow(self, wait: float) -> None:
        """Raise `ProviderError` if no time would be left after this wait."""
        if time.monotonic() + wait >= self._end:
            raise self._missed()

    def _missed(self) -> ProviderError:
        cause = f": {self.last_failure}" if self.last_failure else ""
        return ProviderError(f"no reply came within the deadline of {self._seconds:g} s{cause}")
