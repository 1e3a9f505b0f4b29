"""What the guard costs a service: a burst of requests, a stream's first text, and memory.

    python benchmarks/guard.py

The verifier is a scripted server on loopback, in a process of its own. Each figure is a ratio
within this run, and the median of its rounds. The exit status is 1 if one is past its limit.
"""

import asyncio
import gc
import json
import logging
import multiprocessing
import re
import socket
import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pytest_verity import Verity

BURST = 200
VERIFIER_SECONDS = 1.0
FIRST_TEXT_SECONDS = 0.2  # a fast hosted model's
REQUESTS = 5_000
ROUNDS = 5

POLICIES = " ".join(
    f"Orders of kind {n} can be returned within {n + 10} days, if they are unused and boxed."
    for n in range(1, 40)
)


def request(number: int) -> tuple[str, str, str]:
    """A question, 3 kB of evidence and an answer of six sentences, none like another request's."""
    fact = f"Order {number} can be returned within 30 days."
    others = (f"For kind {n} you have {n + 10} days, if it is unused." for n in range(1, 6))
    answer = " ".join([fact, *others])
    return f"When can I return order {number}?", f"{fact} {POLICIES}", answer


def short_request(number: int) -> tuple[str, str, str]:
    """The same with four sentences of evidence, and an answer of one."""
    question, evidence, answer = request(number)
    return question, ".".join(evidence.split(".")[:4]) + ".", answer.split(".")[0] + "."


def serve(listener: socket.socket, delay: float) -> None:
    """Call every statement supported, after `delay` seconds."""

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while length := re.search(rb"(?i)content-length: (\d+)", await head_of(reader)):
            prompt = json.loads(await reader.readexactly(int(length[1])))["messages"][-1]["content"]
            numbers = range(1, prompt.rpartition("\nStatements:\n")[2].count("\n") + 2)
            verdict = {
                "claims": [{"statement": n, "spans": [n], "label": "supported"} for n in numbers],
                "parts": [{"part": "when", "spans": [1], "statements": [1]}],
            }
            body = json.dumps({"choices": [{"message": {"content": json.dumps(verdict)}}]})
            await asyncio.sleep(delay)
            writer.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        writer.close()

    async def head_of(reader: asyncio.StreamReader) -> bytes:
        try:
            return await reader.readuntil(b"\r\n\r\n")
        except (asyncio.IncompleteReadError, ConnectionError):
            return b""

    async def main() -> None:
        await (await asyncio.start_server(talk, sock=listener, backlog=4 * BURST)).serve_forever()

    asyncio.run(main())


@contextmanager
def guard(delay: float) -> Iterator[Verity]:
    """A guard whose verifier takes this long."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.Process(target=serve, args=[listener, delay], daemon=True)
        server.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        try:
            with Verity.from_env(mode="api", model="m", base_url=url, trust="full") as verity:
                yield verity
        finally:
            server.terminate()


async def timed_burst(verity: Verity, requests: list[tuple[str, str, str]]) -> tuple[float, float]:
    """The seconds that these requests take at once, and the event loop's longest stall."""
    stalls = [0.0]

    async def watch() -> None:
        while True:
            before = time.perf_counter()
            await asyncio.sleep(0.001)
            stalls.append(time.perf_counter() - before - 0.001)

    watcher = asyncio.create_task(watch())
    await asyncio.sleep(0)
    started = time.perf_counter()
    results = await asyncio.gather(*(verity.verify_async(*each) for each in requests))
    seconds = time.perf_counter() - started
    watcher.cancel()
    assert all(result.verified for result in results)
    return seconds, max(stalls)


async def burst(verity: Verity, make: Callable[[int], tuple[str, str, str]]) -> tuple[float, float]:
    """On a new loop, with no open connection: a burst against one call, and its longest stall."""
    await timed_burst(verity, [make(0)])  # which imports the SDK
    one, _ = await timed_burst(verity, [make(1)])
    many, stall = await timed_burst(verity, [make(2 + number) for number in range(BURST)])
    return many / one, stall / VERIFIER_SECONDS


def first_text(verity: Verity) -> float:
    """The time to a guarded stream's first text, against the function's own."""
    question, evidence, answer = request(0)

    def write(question: str, evidence: object) -> Iterator[str]:
        time.sleep(FIRST_TEXT_SECONDS)
        yield from answer.partition(" ")

    def seconds(function) -> float:
        started = time.perf_counter()
        stream = function(question, evidence)
        next(stream)
        taken = time.perf_counter() - started
        list(stream)
        return taken

    return seconds(verity.wrap(write, stream=True)) / seconds(write)


async def first_text_async(verity: Verity) -> float:
    """Like `first_text`, for an async function."""
    question, evidence, answer = request(0)

    async def write(question: str, evidence: object):
        await asyncio.sleep(FIRST_TEXT_SECONDS)
        for piece in answer.partition(" "):
            yield piece

    async def seconds(function) -> float:
        started = time.perf_counter()
        stream = function(question, evidence)
        await anext(stream)
        taken = time.perf_counter() - started
        async for _ in stream:
            pass
        return taken

    return await seconds(verity.wrap(write, stream=True)) / await seconds(write)


async def memory_growth(verity: Verity) -> float:
    """The memory in use after all the requests, against that after the first fifth of them."""

    def write(question: str, evidence: object, text: str) -> Iterator[str]:
        yield from text.partition(" ")

    streamed, in_use = verity.wrap(write, stream=True), []
    tracemalloc.start()
    for number in range(1, REQUESTS + 1):
        question, evidence, answer = request(number)
        if number % 4 == 0:
            assert (await verity.verify_async(question, evidence, answer)).verified
        elif number % 4 == 1:
            assert verity.verify(question, evidence, answer).verified
        elif number % 4 == 2:
            assert list(streamed(question, evidence, text=answer))[-1].verified
        else:
            next(streamed(question, evidence, text=answer))  # and abandon it
        if number in (REQUESTS // 5, REQUESTS):
            gc.collect()
            in_use.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    return in_use[1] / in_use[0]


def main() -> int:
    logging.getLogger("pytest_verity.audit").setLevel(logging.INFO)
    with guard(VERIFIER_SECONDS) as verity:
        short, real = (
            [asyncio.run(burst(verity, make)) for _ in range(ROUNDS)]
            for make in (short_request, request)
        )
    with guard(0) as verity:
        streams = [first_text(verity) for _ in range(ROUNDS)]
        async_streams = [asyncio.run(first_text_async(verity)) for _ in range(ROUNDS)]
        growth = asyncio.run(memory_growth(verity))
    rows = [
        (f"{BURST} verify_async calls at once, against one", [time for time, _ in short], 2),
        (
            "The event loop's longest stall then, against the verifier's time",
            [s for _, s in short],
            0.1,
        ),
        ("The same burst with real-size requests", [time for time, _ in real], 2.5),
        ("Its longest stall", [stall for _, stall in real], 0.15),
        ("Time to a stream's first text, against the unguarded function's", streams, 1.05),
        ("The same, async", async_streams, 1.05),
        (f"Memory after {REQUESTS:,} requests, against {REQUESTS // 5:,}", [growth], 1.05),
    ]
    for name, ratios, limit in rows:
        median = statistics.median(ratios)
        verdict = "ok" if median <= limit else "MISSED"
        print(f"{name}: {median:.3f} (worst {max(ratios):.3f}, limit {limit}) {verdict}")
    return int(any(statistics.median(ratios) > limit for _, ratios, limit in rows))


if __name__ == "__main__":
    sys.exit(main())
