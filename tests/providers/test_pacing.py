import asyncio
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from pytest_verity.errors import ProviderError
from pytest_verity.providers import pacing
from pytest_verity.providers.pacing import Pacer
from pytest_verity.providers.protocol import TransientProviderError
from pytest_verity.settings import Settings
from tests.providers.conftest import chat


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.3)
    frozen = SimpleNamespace(time=lambda: clock.now, monotonic=lambda: clock.now)
    monkeypatch.setattr(pacing, "time", frozen)
    return clock


def starts(pacer, clock, calls):
    """When calls start that each ask for a turn as soon as the one before has had its own."""
    began, times = clock.now, []
    for _ in range(calls):
        for seconds in pacer.waits():
            clock.now += seconds + 1e-9
        times.append(round(clock.now - began, 4))
    return times


def test_the_defaults_are_off_only_for_a_local_model(clock):
    def under(calls, local, **settings):
        return starts(Pacer.under(Settings(**settings), local=local), clock, calls)

    assert under(3, local=False) == [0, 2, 4]
    assert under(40, local=True) == [0] * 40
    assert under(2, local=True, call_delay=1) == [0, 1]
    assert under(31, local=False, call_delay=0) == [0] * 30 + [60]
    assert under(40, local=False, call_delay=0, max_calls_per_minute=0) == [0] * 40


def test_the_window_slides(clock):
    pacer = Pacer(0, 2)
    assert starts(pacer, clock, 1) == [0]
    clock.now += 50
    assert starts(pacer, clock, 3) == [0, 10, 60]


def test_threads_share_the_limit(clock):
    pacer = Pacer(0, 7)
    with ThreadPoolExecutor(8) as pool:
        first_waits = list(pool.map(lambda _: next(pacer.waits(), 0), range(200)))
    assert first_waits.count(0) == 7


@pytest.mark.parametrize("workers", [1, 3])
def test_those_behind_a_call_that_gives_up_move_up(clock, workers):
    pacer = Pacer(1, 0, workers=workers)
    starts(pacer, clock, 1)
    queue = [pacer.waits() for _ in range(41)]
    first_waits = [next(waits) for waits in queue]
    assert first_waits == sorted(set(first_waits))  # they wake in the order in which they came
    for waits in queue[:-1]:
        waits.close()
    clock.now += first_waits[-1]
    assert first_waits[-1] < workers + 0.1
    assert list(queue[-1]) == []


def test_a_call_that_cannot_run_does_not_hold_up_the_next(clock):
    pacer = Pacer(1, 0)
    starts(pacer, clock, 1)
    stuck = pacer.waits()
    next(stuck)
    assert starts(pacer, clock, 1) == [pytest.approx(1, abs=0.01)]
    assert next(stuck) == pytest.approx(1)


def test_a_cancelled_request_frees_its_turn(models, server, clock):
    shared = models(call_delay=600)

    async def cancel_many_and_ask():
        await shared.reply_async(chat())
        waiting = [asyncio.create_task(shared.reply_async(chat())) for _ in range(40)]
        await asyncio.sleep(0)
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)
        clock.now += 600.001
        await asyncio.wait_for(shared.reply_async(chat()), 20)

    asyncio.run(cancel_many_and_ask())
    assert len(server.requests) == 2


@pytest.mark.parametrize(("delay", "per_minute", "gap"), [(2, 0, 2), (0, 2, 30), (1, 20, 3)])
def test_xdist_workers_share_the_limit(clock, monkeypatch, delay, per_minute, gap):
    monkeypatch.setenv("PYTEST_XDIST_WORKER_COUNT", "3")
    times = []
    for worker in range(3):
        monkeypatch.setenv("PYTEST_XDIST_WORKER", f"gw{worker}")
        clock.now = 1000.3
        pacer = Pacer.under(Settings(call_delay=delay, max_calls_per_minute=per_minute), local=True)
        times += starts(pacer, clock, 5)
    assert {round(b - a, 3) for a, b in itertools.pairwise(sorted(times))} == {gap}


def test_backoff_grows():
    first, second, third = (pacing.backoff(TransientProviderError("x"), n) for n in (1, 2, 3))
    assert 0 < first < second < third


def test_stop_wakes_a_call_that_waits_for_its_turn(models, server):
    shared = models(call_delay=600)
    shared.reply(chat())
    threading.Timer(0.05, shared.stop, [ProviderError("enough")]).start()
    with pytest.raises(ProviderError, match="enough"):
        shared.reply(chat())
    shared.close()
    assert len(server.requests) == 1
