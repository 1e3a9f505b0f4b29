"""One `Verity` under many callers at once, through the real SDKs."""

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_verity import ProviderError, Verity
from tests.loopback import Response, failure


def inquiry(number):
    return f"What does parcel P{number} weigh?", f"Parcel P{number} weighs {number + 1} kg."


def own_evidence(request):
    return re.search(r"Parcel P\d+ weighs \d+ kg\.", request.messages[-1]["content"])[0]


def together(count, reply):
    """A reply that no request gets until `count` of them are waiting for it."""
    barrier = threading.Barrier(count, timeout=30)

    def respond(request):
        barrier.wait()
        return reply(request)

    return respond


@pytest.fixture(params=["api", "hf_api"])
def verity(request, api):
    with Verity.from_env(mode=request.param) as verity:
        yield verity


def test_threads_get_their_own_answers(verity, api):
    api.draft = together(8, own_evidence)
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda number: verity.ask(*inquiry(number)), range(16)))
    assert [result.answer for result in results] == [inquiry(number)[1] for number in range(16)]


def test_tasks_wait_for_the_model_without_a_thread_each(verity, api):
    api.draft = together(20, own_evidence)

    async def ask_all():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        async with verity:
            return await asyncio.gather(*(verity.ask_async(*inquiry(n)) for n in range(20)))

    for _ in range(2):  # it outlives an event loop
        answers = [result.answer for result in asyncio.run(ask_all())]
        assert answers == [inquiry(number)[1] for number in range(20)]


@pytest.mark.parametrize("reply", [failure(401), Response("<html>")], ids=["401", "html"])
def test_one_failed_call_raises_and_does_not_stop_the_service(verity, api, reply):
    api.draft = own_evidence
    api.script(own_evidence, reply)
    with pytest.raises(ProviderError):
        verity.ask(*inquiry(1))
    assert verity.ask(*inquiry(2)).verified
