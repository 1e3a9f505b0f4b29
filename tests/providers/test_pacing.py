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


def waits(pacer, calls):
    return [round(pacer.reserve(), 6) for _ in range(calls)]


def test_the_defaults_are_off_only_for_a_local_model(clock):
    assert waits(Pacer.under(Settings(), local=False), 3) == [0, 2, 4]
    assert waits(Pacer.under(Settings(), local=True), 40) == [0] * 40
    assert waits(Pacer.under(Settings(call_delay=1), local=True), 2) == [0, 1]
    assert waits(Pacer.under(Settings(call_delay=0), local=False), 31) == [0] * 30 + [60]
    off = Settings(call_delay=0, max_calls_per_minute=0)
    assert waits(Pacer.under(off, local=False), 40) == [0] * 40


def test_the_window_slides(clock):
    pacer = Pacer(0, 2)
    assert waits(pacer, 1) == [0]
    clock.now += 50
    assert waits(pacer, 3) == [0, 10, 60]


def test_threads_share_the_limit(clock):
    pacer = Pacer(1, 0)
    with ThreadPoolExecutor(8) as pool:
        booked = pool.map(lambda _: round(pacer.reserve()), range(200))
    assert sorted(booked) == list(range(200))


@pytest.mark.parametrize(("delay", "per_minute", "gap"), [(2, 0, 2), (0, 2, 30), (1, 20, 3)])
def test_xdist_workers_share_the_limit(clock, monkeypatch, delay, per_minute, gap):
    monkeypatch.setenv("PYTEST_XDIST_WORKER_COUNT", "3")
    starts = []
    for worker in range(3):
        monkeypatch.setenv("PYTEST_XDIST_WORKER", f"gw{worker}")
        pacer = Pacer.under(Settings(call_delay=delay, max_calls_per_minute=per_minute), local=True)
        starts += [clock.now + pacer.reserve() for _ in range(5)]
    assert {round(b - a, 6) for a, b in itertools.pairwise(sorted(starts))} == {gap}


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
