"""Carry out a request's steps, in the caller's thread or on an event loop."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Generator
from typing import Any, TypeAlias

from pytest_verity.pipeline.calls import Call
from pytest_verity.providers import Models
from pytest_verity.runtime.result import Result

# A step is a model call, or a call of the application's own function. A failed step is thrown
# back into the generator, so that it is audited like any other end.
Step: TypeAlias = Call | Callable[[], object]
Steps: TypeAlias = Generator[Step, Any, Result]


def run_sync(steps: Steps, models: Models) -> Result:
    """The result of the steps."""
    step = _advance(steps.send, None)
    while not isinstance(step, Result):
        try:
            outcome = step() if callable(step) else models.reply(step)
        except BaseException as error:
            step = _advance(steps.throw, error)
        else:
            step = _advance(steps.send, outcome)
    return step


async def run_async(steps: Steps, models: Models) -> Result:
    """Like `run_sync`. No thread waits for a model, and the loop runs no check, hook or write."""
    from asyncio import CancelledError, to_thread

    step = await to_thread(_advance, steps.send, None)
    while not isinstance(step, Result):
        try:
            pending = step() if callable(step) else models.reply_async(step)
            outcome = await pending if inspect.isawaitable(pending) else pending
        except CancelledError as cancelled:
            steps.throw(cancelled)
            raise
        except Exception as error:
            step = await to_thread(_advance, steps.throw, error)
        else:
            step = await to_thread(_advance, steps.send, outcome)
    return step


def _advance(resume: Callable[[Any], Step], value: object) -> Step | Result:
    try:
        return resume(value)
    except StopIteration as stop:
        result: Result = stop.value
        return result
