"""Cases that are recorded together each get their own requests, and replay alone."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests

from pytest_verity.cassettes import format
from pytest_verity.errors import TargetError
from pytest_verity.providers import Completion
from tests.cassettes.conftest import case, restart
from tests.loopback import Response

CASES = [case(f"case-{n}", f"Is it {n}?") for n in range(6)]
GET = """
import asyncio, httpx, queue, requests, threading
from concurrent.futures import Future, ThreadPoolExecutor
def get(question):
    return requests.post(URL, data=question).text
"""
TOGETHER = {
    "its own thread": "answer = lambda question: get(question)",
    "a thread that it starts": """
def answer(question):
    result = Future()
    threading.Thread(target=lambda: result.set_result(get(question))).start()
    return result.result()
""",
    "a pool that all share": """
pool = ThreadPoolExecutor(8)
answer = lambda question: pool.submit(get, question).result()
""",
    "tasks on one client": """
client = httpx.AsyncClient()
async def answer(question):
    return (await asyncio.create_task(client.post(URL, content=question))).text
""",
    "a loop of its own": """
answer = lambda question: asyncio.run(asyncio.to_thread(get, question))
""",
    "a loop that all share": """
loop, client = asyncio.new_event_loop(), httpx.AsyncClient()
threading.Thread(target=loop.run_forever, daemon=True).start()
def answer(question):
    return asyncio.run_coroutine_threadsafe(client.post(URL, content=question), loop).result().text
""",
}
QUEUE = """
asked, lock, started = queue.Queue(), threading.Lock(), []
def work():
    while True:
        question, result = asked.get()
        result.set_result(get(question))
def start():
    with lock:
        if not started:
            started.append(threading.Thread(target=work, daemon=True).start())
def answer(question):
    start()
    asked.put((question, result := Future()))
    return result.result()
"""
SHARED_WORKERS = {
    "started at import": QUEUE + "start()",
    "started by a case that ends last": QUEUE
    + """
import time
ask = answer
def answer(question):
    first = not started
    said = ask(question)
    time.sleep(0.6 * first)
    return said
""",
    "a task that hands out tasks": """
client, asked, tasks = httpx.AsyncClient(), asyncio.Queue(), []
async def serve(question, result):
    result.set_result((await client.post(URL, content=question)).text)
async def work():
    while True:
        tasks.append(asyncio.create_task(serve(*await asked.get())))
async def answer(question):
    if not tasks:
        tasks.append(asyncio.create_task(work()))
    await asked.put((question, result := asyncio.Future()))
    return await result
""",
}


@pytest.fixture
def record_together(recorder, server):
    def record(target):
        recording = recorder("record", target=target, mode="mock")
        with ThreadPoolExecutor(len(CASES)) as pool:
            drafts = [run.verdict.draft for run in pool.map(recording.run_case, CASES)]
        assert drafts == [f"Yes. {each.question}" for each in CASES]
        assert len(server.requests) == len(CASES)  # none was paid for twice
        for each in CASES:
            (exchange,) = format.load(recording.path(each.id)).exchanges
            assert exchange.request == each.question

    return record


@pytest.mark.parametrize("source", TOGETHER.values(), ids=TOGETHER)
def test_all_cases_call_the_app_at_once(record_together, recorder, app, server, source):
    everyone = threading.Barrier(len(CASES), timeout=30)
    server.draft = lambda request: (everyone.wait(), Response(b"Yes. " + request.content))[1]
    record_together(target := app(GET + source))
    restart(target)
    replayed = recorder("replay", target=target, mode="mock").run_case(CASES[3])
    assert replayed.verdict.draft == "Yes. Is it 3?"


@pytest.mark.parametrize("source", SHARED_WORKERS.values(), ids=SHARED_WORKERS)
def test_cases_that_share_a_worker_are_run_again_alone(
    record_together, app, server, folder, source
):
    server.draft = lambda request: Response(b"Yes. " + request.content, delay=0.05)
    record_together(app(GET + source))
    assert len(list(folder.rglob("*.yaml"))) == len(CASES)


def test_what_a_shared_worker_fetched_once_still_replays(recorder, app, server):
    server.draft = lambda request: Response(b"Yes. " + request.content, delay=0.05)
    target = app(f"""{GET}{QUEUE}
start()
ask, index, building = answer, [], threading.Lock()
def answer(question):
    with building:
        index[:] = index or [ask("the pages")]
    return ask(question)
""")
    with ThreadPoolExecutor(len(CASES)) as pool:
        list(pool.map(recorder("record", target=target, mode="mock").run_case, CASES))
    for each in CASES:
        restart(target)
        run = recorder("replay", target=target, mode="mock").run_case(each)
        assert run.verdict.draft == f"Yes. {each.question}"


def test_an_async_app_that_exits_does_not_stop_the_others_loop(recorder, app):
    source = "async def answer(question):\n  if '0' in question: raise SystemExit\n  return 'Yes.'"
    running = recorder("live", target=app(source), mode="mock")
    with ThreadPoolExecutor(1) as pool:
        first, second = (pool.submit(running.run_case, each) for each in CASES[:2])
    assert isinstance(first.exception(), TargetError)
    assert second.result().verdict.draft == "Yes."


def test_the_threads_of_a_users_provider_are_not_the_apps(recorder, app, server):
    target = app("def answer(question):\n  if '0' in question: meet(); meet()\n  return 'Yes.'")
    meeting = threading.Barrier(2, timeout=30)
    __import__(target.partition(":")[0]).meet = meeting.wait

    def complete(request):
        with ThreadPoolExecutor(1) as pool:
            return Completion(pool.submit(requests.get, server.url).result().text)

    provider = SimpleNamespace(complete=complete, local=True)
    plugins = [SimpleNamespace(verity_provider=lambda: provider)]
    recording = recorder("record", target=target, mode="own", plugins=plugins)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(recording.run_case, CASES[0])
        meeting.wait()
        recording.run_case(CASES[1])
        meeting.wait()
        waiting.result()
    assert not any(each.is_apps for each in format.load(recording.path("case-0")).exchanges)
