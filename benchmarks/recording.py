"""How much faster recording is with `verity_concurrency`, against a server that takes its time.

    python benchmarks/recording.py

Each figure is the wall time of a whole `pytest --verity-record` process, start-up included,
and for an app the fresh process that replays it. The exit status is 1 if a speed-up is too low.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.loopback import DRAFT, Server, completion

TARGET = 8
NOT_INHERITED = ("LLM_", "OPENAI_", "PYTHONDONTWRITEBYTECODE")


# An app on the openai SDK, with a date and an id in its request that differ from run to run.
APP = """
import datetime, os, uuid
import openai

client = openai.OpenAI(base_url=os.environ["LLM_BASE_URL"], api_key="none")

def answer(question, evidence):
    system = {"role": "system", "content": f"Today is {datetime.date.today()}. {evidence}"}
    messages = [system, {"role": "user", "content": question}]
    reply = client.chat.completions.create(model="app", messages=messages, user=uuid.uuid4().hex)
    return reply.choices[0].message.content
"""


def run_pytest(folder: Path, server: Server, *arguments: str) -> None:
    """Run pytest in a process of its own. A failure ends the benchmark."""
    ambient = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-ppytest_verity.plugin.entry", "--tb=short", *arguments],
        cwd=folder,
        env=ambient | server.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    if run.returncode:
        sys.exit(run.stdout + run.stderr)


def record(cases: int, concurrency: int, delay: float, app_delay: float | None) -> float:
    """The seconds that it takes to record a new suite, with an app if it has a delay."""
    suite = [
        {
            "id": f"case-{number}",
            "question": "How long do I have to return shoes?",
            "evidence": f"{DRAFT} Shop {number} opens at nine.",
            "expected": {"decision": "accept"},
        }
        for number in range(cases)
    ]
    with tempfile.TemporaryDirectory() as name, Server(delay) as server:
        folder = Path(name)
        (folder / "cases.yaml").write_text(json.dumps(suite))
        options = f"[pytest]\nverity_concurrency = {concurrency}\n"
        if app_delay is not None:
            server.draft = lambda request: replace(completion(DRAFT), delay=app_delay - delay)
            (folder / "app.py").write_text(APP)
            options += "verity_target = app:answer\n"
        (folder / "pytest.ini").write_text(options)
        started = time.perf_counter()
        run_pytest(folder, server, "--verity-record", "--exitfirst", "cases.yaml")
        seconds = time.perf_counter() - started
        if app_delay is not None and concurrency > 1:
            replay_each_alone(folder, server)
        recorded = len(list(folder.glob("cassettes/*/*.yaml")))
        if (recorded, len(server.requests)) != (cases, 2 * cases):
            sys.exit(f"{recorded} cassettes, {len(server.requests)} calls")
    return seconds


def replay_each_alone(folder: Path, server: Server) -> None:
    """Replay each case in a fresh process that has no other cassette to borrow from."""

    def replay(cassette: Path) -> None:
        alone = folder / "alone" / cassette.stem
        (alone / cassette.parent.name).mkdir(parents=True)
        shutil.copy(cassette, alone / cassette.parent.name)
        case = f"cases.yaml::{cassette.stem}"
        run_pytest(folder, server, "--verity", "-o", f"verity_cassettes={alone}", case)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(replay, folder.glob("cassettes/*/*.yaml")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--delay", type=float, default=0.2, help="seconds for each call of ours")
    parser.add_argument("--app-delay", type=float, default=1, help="seconds for the app's call")
    options = parser.parse_args()
    record(1, 1, 0, 0)  # so that every run finds its bytecode compiled
    ratios = []
    for author, app_delay in (("our own prompt", None), ("an app", options.app_delay)):
        seconds = f"{app_delay or options.delay:g} s a draft, {options.delay:g} s a verification"
        print(f"{options.cases} cases answered by {author}: {seconds}")
        alone, together = (
            record(options.cases, n, options.delay, app_delay) for n in (1, options.concurrency)
        )
        ratios.append(alone / together)
        print(f"  one at a time: {alone:.1f} s; {options.concurrency} at a time: {together:.1f} s")
        print(f"  {ratios[-1]:.1f} times faster (target: {TARGET})")
    print("Each of the app's cases replayed alone.")
    return int(min(ratios) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
