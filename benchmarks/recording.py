"""How much faster recording is with `verity_concurrency`, against a server that takes its time.

    python benchmarks/recording.py

Each figure is the wall time of a whole `pytest --verity-record` process, start-up included.
The exit status is 1 if the speed-up is below the target.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.loopback import DRAFT, Server

TARGET = 8
NOT_INHERITED = ("LLM_", "OPENAI_", "PYTHONDONTWRITEBYTECODE")


def record(cases: int, concurrency: int, delay: float) -> float:
    """The seconds that it takes to record a new suite."""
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
        (folder / "pytest.ini").write_text(f"[pytest]\nverity_concurrency = {concurrency}\n")
        ambient = {k: v for k, v in os.environ.items() if not k.startswith(NOT_INHERITED)}
        command = ["pytest", "-p", "pytest_verity.plugin.entry", "--verity-record", "cases.yaml"]
        command += ["--exitfirst", "--tb=short"]
        started = time.perf_counter()
        run = subprocess.run(
            [sys.executable, "-m", *command],
            cwd=folder,
            env=ambient | server.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - started
        recorded = len(list(folder.glob("cassettes/*/*.yaml")))
        if run.returncode or (recorded, len(server.requests)) != (cases, 2 * cases):
            sys.exit(f"{run.stdout}{run.stderr}{recorded} cassettes, {len(server.requests)} calls")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--delay", type=float, default=0.2, help="seconds that each call takes")
    options = parser.parse_args()
    print(f"{options.cases} cases, 2 calls each, {options.delay:g} s a call")
    record(1, 1, 0)  # so that both runs find their bytecode compiled
    alone, together = (record(options.cases, n, options.delay) for n in (1, options.concurrency))
    print(f"one at a time: {alone:.1f} s; {options.concurrency} at a time: {together:.1f} s")
    print(f"{alone / together:.1f} times faster (target: {TARGET})")
    return int(alone / together < TARGET)


if __name__ == "__main__":
    sys.exit(main())
