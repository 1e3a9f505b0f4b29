"""However an async request is cancelled, it leaves exactly one audit line."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runtime.scripted import EVIDENCE, QUESTION, TRUE, Script, review


def errors(path):
    return [json.loads(line)["error"] for line in path.read_text().splitlines()]


@pytest.mark.parametrize("hook", ["verity_redact", "verity_check"])
def test_requests_that_are_inside_a_step_or_waiting_for_a_thread(tmp_path, hook):
    inside, go_on = threading.Event(), threading.Event()

    def hold(self, **_):
        inside.set()
        go_on.wait(30)

    hooks = {
        "verity_redact": lambda self, text: hold(self) or text,
        "verity_check": lambda self: hold(self),
    }
    plugin = type("Holding", (), {hook: hooks[hook]})()
    path = tmp_path / "audit.jsonl"
    verity = Script(*[review("supported")] * 100).verity([plugin], audit=path)

    async def cancel_all():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2))
        tasks = [
            asyncio.create_task(verity.verify_async(QUESTION, EVIDENCE, TRUE)) for _ in range(100)
        ]
        while not inside.is_set():
            await asyncio.sleep(0.001)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        written = errors(path)
        go_on.set()
        return written

    assert asyncio.run(cancel_all()) == errors(path) == ["CancelledError"] * 100


def test_requests_that_are_cancelled_at_any_moment(tmp_path):
    path = tmp_path / "audit.jsonl"
    verity = Script(*[review("supported")] * 60).verity(audit=path)

    async def cancel_each_later_than_the_last():
        for number in range(60):
            task = asyncio.create_task(verity.verify_async(QUESTION, EVIDENCE, TRUE))
            await asyncio.sleep(number / 10_000)
            task.cancel()
            await asyncio.wait([task])
            assert len(errors(path)) == number + 1

    asyncio.run(cancel_each_later_than_the_last())
    assert len(errors(path)) == 60
