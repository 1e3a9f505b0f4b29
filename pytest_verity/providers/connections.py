"""A deadline, limits on a reply and on redirects, and a client for each event loop, for the SDKs.

An SDK's own time-out starts again at every byte, so a server that trickles never meets it.
"""

from __future__ import annotations

import contextvars
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import Future
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from pytest_verity import limits
from pytest_verity.errors import FatalProviderError, ProviderError
from pytest_verity.providers.vendors import origin_of

T = TypeVar("T")


@dataclass
class _Attempt:
    is_given_up: bool = False
    response: Any = None  # the latest, as httpx gave it to the SDK


_attempt: contextvars.ContextVar[_Attempt | None] = contextvars.ContextVar("attempt", default=None)


def in_own_thread(work: Callable[[], T]) -> Future[T]:
    """Start the work on a new thread. In a pool, calls that hang would hold up all others."""
    result: Future[T] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:
            result.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=[run], name="verity-request", daemon=True).start()
    return result


def run_within(seconds: float, attempt: Callable[[], T]) -> T:
    """The result of `attempt()`, or `TimeoutError` after `seconds`.

    A blocked read can't be interrupted, so the attempt runs on a thread. If it is given up, that
    thread hangs up at the reply's next byte, or at the SDK's own time-out.
    """
    state = _Attempt()

    def run() -> T:
        _attempt.set(state)
        return attempt()

    result = in_own_thread(run)
    try:
        return result.result(min(seconds, threading.TIMEOUT_MAX))
    finally:
        state.is_given_up = True  # a flag and no deadline, since tests may freeze the clock


@asynccontextmanager
async def within(seconds: float) -> AsyncGenerator[None, None]:
    """Cancel the block after `seconds`, and raise `TimeoutError`."""
    import asyncio

    token = _attempt.set(_Attempt())
    try:
        async with asyncio.timeout(seconds):
            yield
    finally:
        _attempt.reset(token)


def check_size(size: int) -> None:
    """Raise `ProviderError` if a reply of this many bytes is too large."""
    if size > limits.REPLY_BYTES:
        raise ProviderError(f"the reply is too large: the limit is {limits.REPLY_BYTES:,} bytes")


def limit_replies(client: Any) -> Any:
    """Make an httpx client stop reading a reply to one of our attempts, once it is late or large.

    Nor does it follow a redirect to another server.
    Other requests are left alone, since Hugging Face's client is shared with the user's app.
    """
    hook = _limit_async if hasattr(client, "aclose") else _limit
    if hook not in client.event_hooks["response"]:
        client.event_hooks["response"].insert(0, hook)
    return client


def take_response() -> Any:
    """The response that the running attempt has just had through `limit_replies`, or None."""
    if (attempt := _attempt.get()) is None:
        return None
    response, attempt.response = attempt.response, None
    return response


def _refuse_another_server(response: Any) -> None:
    """httpx would send it the prompt, and every key that isn't in `Authorization`."""
    if not response.has_redirect_location:
        return
    target = response.url.join(response.headers["location"])
    if origin_of(str(target)) != origin_of(str(response.url)):
        raise FatalProviderError(
            f"the server redirects to {target.scheme}://{target.netloc.decode()}, which was sent "
            "nothing. If that is the model's server, set verity_base_url or LLM_BASE_URL to it"
        )


# These two count the bytes after decompression, which is what would fill the memory.
def _limit(response: Any) -> None:
    if (attempt := _attempt.get()) is None:
        return
    _refuse_another_server(response)
    attempt.response, chunks = response, response.iter_bytes

    def limited(*arguments: Any) -> Iterator[bytes]:
        size = 0
        for chunk in chunks(*arguments):
            check_size(size := size + len(chunk))
            if attempt.is_given_up:
                raise TimeoutError
            yield chunk

    response.iter_bytes = limited


async def _limit_async(response: Any) -> None:
    if (attempt := _attempt.get()) is None:
        return
    _refuse_another_server(response)
    attempt.response, chunks = response, response.aiter_bytes

    async def limited(*arguments: Any) -> AsyncGenerator[bytes, None]:
        size = 0
        async with aclosing(chunks(*arguments)) as stream:
            async for chunk in stream:
                check_size(size := size + len(chunk))
                yield chunk

    response.aiter_bytes = limited


class LoopClients:
    """One async client for each event loop, since a connection belongs to the loop that opened it.

    A client is made when its loop first needs one, and closed when that loop shuts down.
    """

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._lives: dict[object, tuple[Any, AsyncGenerator[None, None]]] = {}
        self._making = threading.Lock()

    async def get(self) -> Any:
        """The running loop's client."""
        import asyncio

        loop = asyncio.get_running_loop()
        if loop not in self._lives:
            # Importing an SDK and loading certificates would stall the loop for a second.
            client, life = await asyncio.to_thread(self._enter, loop)
            if life is not None:
                await anext(life)
            return client
        return self._lives[loop][0]

    async def aclose(self) -> None:
        """Close the running loop's client."""
        import asyncio

        if held := self._lives.get(asyncio.get_running_loop()):
            await held[1].aclose()

    def _enter(self, loop: object) -> tuple[Any, AsyncGenerator[None, None] | None]:
        with self._making:
            if loop in self._lives:
                return self._lives[loop][0], None
            client = self._make()
            self._lives[loop] = client, self._life(loop, client)
            return self._lives[loop]

    async def _life(self, loop: object, client: Any) -> AsyncGenerator[None, None]:
        # A loop closes its unfinished async generators as it shuts down.
        try:
            yield
        finally:
            del self._lives[loop]
            await (client.aclose() if hasattr(client, "aclose") else client.close())
