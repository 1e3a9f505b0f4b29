"""Runs a request's own work, such as checks and hooks, without stalling the event loop."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Callable, Generator
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_LONGEST_TURN = 0.02  # seconds. Work that takes longer is probably waiting, as a hook may

# Each event loop's lock, for as long as one of its tasks holds it or waits for it.
_turns: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()


async def off_loop(work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """The result of `work(*arguments)`, from a worker thread.

    A loop's tasks take turns at this. Python runs one thread at a time, so several busy workers
    would end no sooner, and the loop would have to wait for each of them at every step.
    """
    import asyncio
    import contextvars

    loop = asyncio.get_running_loop()
    turn = _turns.setdefault(loop, asyncio.Lock())
    async with turn:
        result = loop.run_in_executor(None, contextvars.copy_context().run, work, *arguments)
        try:
            await asyncio.wait([result], timeout=_LONGEST_TURN)
        except asyncio.CancelledError:
            result.cancel()
            raise
    return await result


async def each_off_loop(items: Generator[object, None, None]) -> AsyncGenerator[object, None]:
    """The items of a generator that may block, from a thread of its own, which closes it too."""
    import asyncio
    import contextvars
    from concurrent.futures import ThreadPoolExecutor

    run, context = asyncio.get_running_loop().run_in_executor, contextvars.copy_context()
    worker, end = ThreadPoolExecutor(1), object()
    try:
        while (item := await run(worker, lambda: context.run(next, items, end))) is not end:
            yield item
    finally:
        closed = run(worker, context.run, items.close)
        worker.shutdown(wait=False)
        await closed
