"""The projects that `speed.py` times. Each function writes one into a folder, and records it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from benchmarks import agent_suite, real_size_suite, speed_suite
from benchmarks.speed_suite import CASES_PER_FILE, Scripted, shop_in
from pytest_verity.cassettes import format
from tests.loopback import MODEL, Server

REPOSITORY = Path(__file__).parents[1]
SHARING = 30
HEAVY = ("pydantic", "yaml", "openai", "huggingface_hub", "vcr")

# The agent's test under pytest-recording. `test_whole` also makes the gate's two calls.
_AGENT_TESTS = """
import json, pathlib, pytest
from agent_app import answer, client

CASES = json.loads(pathlib.Path(__file__).with_name("calls.json").read_text())
pytestmark = [
    pytest.mark.vcr(match_on=["method", "path", "body"]),
    pytest.mark.parametrize("number", range(len(CASES))),
]

def test_agent(number):
    case = CASES[number]
    assert case["reference"] in answer(case["question"], case["customer"])

def test_whole(number):
    test_agent(number)
    verdict, marks = (client.chat.completions.create(**call) for call in CASES[number]["calls"])
    assert json.loads(verdict.choices[0].message.content)["claims"]
    assert json.loads(marks.choices[0].message.content)["facts"]
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def pytest(folder: Path, plugin: str | None, *arguments: str, says: str) -> Cost:
    """Run pytest with one plugin at most. It must pass, and its output must hold `says`."""
    others = [f"-pno:{each.name}" for each in entry_points(group="pytest11") if each.name != plugin]
    ambient = ("LLM_", "MODEL_NAME", "OPENAI_", "GITHUB_", "PYTEST_", "PYTHONDONTWRITEBYTECODE")
    environment = {name: text for name, text in os.environ.items() if not name.startswith(ambient)}
    command = [sys.executable, "-m", "pytest", *others, *arguments]
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if child.returncode or says not in output:
        raise SystemExit(f"pytest failed in {folder}:\n{output[-3000:]}")
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def empty(folder: Path, count: int) -> None:
    """Tests that do nothing."""
    _configure(folder)
    for start in range(0, count, CASES_PER_FILE):
        numbers = range(start, min(start + CASES_PER_FILE, count))
        tests = (f"def test_{number}():\n    pass\n" for number in numbers)
        (folder / f"test_{start}.py").write_text("".join(tests))


def unrelated(folder: Path) -> None:
    """One test, which fails if a heavy library was imported."""
    _configure(folder)
    (folder / "test_one.py").write_text(
        f"import sys\n\ndef test_one():\n    assert not sys.modules.keys() & {HEAVY}\n"
    )


def small(folder: Path, count: int) -> None:
    """Cases with a few sentences of evidence."""
    _record_drafts(folder, speed_suite.generate(count))


def real_size(folder: Path, count: int) -> None:
    """Cases with 3 kB of evidence."""
    _record_drafts(folder, real_size_suite.generate(count))


def real_answers(folder: Path, count: int, data: Path) -> None:
    """The answers in the public data's frontier.jsonl."""
    rows = map(json.loads, (data / "frontier.jsonl").read_text("utf-8").splitlines())
    _record_drafts(folder, real_size_suite.from_rows(list(rows), count))


def sharing(folder: Path, count: int) -> None:
    """The first of some cases that all have one long file as their evidence."""
    cases, handbook = real_size_suite.sharing(SHARING, "../handbook.md")
    (folder / "handbook.md").write_text(handbook)
    _record_drafts(folder, cases[:count])


def of_release_0_2(folder: Path, count: int) -> None:
    """Real-size cases, with their cassettes as release 0.2 wrote them.

    They list no doubts, so a replay has to find those. Only the prompts, which no replay reads,
    stay today's.
    """
    real_size(folder, count)
    for path in folder.glob("cassettes/*/*.yaml"):
        cassette = format.load(path)
        _, review = cassette.exchanges
        del review.notes["trust"], review.notes["doubts"]
        review.notes["prompt_version"] = 2
        review.response = re.sub(r'accounts\\": \[.*?\]', r'working\\": []', review.response)
        path.write_text("verity: 2\n" + format.dump(cassette).partition("\n")[2], "utf-8")
    pytest(folder, "verity", "--verity", "--verity-update-baseline", "cases", says="cases:")


def gold(folder: Path, count: int) -> None:
    """Copies of this repository's own cases and their cassettes, under new ids."""
    model = "smollm2-1.7b"
    _configure(folder, mode="api", model=model, trust="confirmed")
    shutil.copytree(REPOSITORY / "fixtures", folder / "fixtures")
    (cassettes := folder / "cassettes" / model).mkdir(parents=True)
    made, copy = 0, 0
    while made < count:
        copy += 1
        for source in sorted(REPOSITORY.glob("cases/*/*.yaml")):
            head, *cases = re.split(r"(?m)^(?=  - id: )", source.read_text("utf-8"))
            if not (cases := cases[: count - made]):
                break
            for case in cases:
                name = case.split()[2]
                recorded = REPOSITORY / "cassettes" / model / f"{name}.yaml"
                shutil.copy(recorded, cassettes / f"{name}-{copy}.yaml")
                head += case.replace(name, f"{name}-{copy}", 1)
            target = folder / "cases" / f"{source.parent.name}-{copy}" / source.name
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(head, "utf-8")
            made += len(cases)
    pytest(folder, "verity", "--verity", "--verity-update-baseline", "cases", says="cases:")


def agent(folder: Path, count: int) -> None:
    """The agent's cases in the folder `gate`, and its tests under pytest-recording in `plain`."""
    gate, plain = folder / "gate", folder / "plain"
    cases = agent_suite.generate(count)
    by_shop = {each.shop: each for each in cases}
    with Server() as server:
        server.draft = lambda request: agent_suite.reply(request, by_shop)
        server.verdict = real_size_suite.review
        for each in (gate, plain):
            agent_suite.write_app(each, count, server.url)
        _record(gate, cases, server, 4 * count, target="agent_app:answer")

        calls: dict[str, list[dict]] = {}
        for request in server.requests:
            if "tools" not in request.body:
                calls.setdefault(shop_in(request.prompt), []).append(request.body)
        tests = [
            {
                "question": json.loads(each.case["question"]),
                "customer": each.case["inputs"]["customer"],
                "reference": each.case["expected"]["reference"],
                "calls": calls[each.shop],
            }
            for each in cases
        ]
        _configure(plain)
        (plain / "calls.json").write_text(json.dumps(tests))
        (plain / "test_plain.py").write_text(_AGENT_TESTS)
        pytest(plain, "recording", "--record-mode=once", says=f"{2 * count} passed")


def _record_drafts(folder: Path, cases: list[Scripted]) -> None:
    """Record cases that our own prompt answers."""
    by_shop = {each.shop: each for each in cases}
    with Server() as server:
        server.draft = lambda request: by_shop[shop_in(request.prompt)].draft
        server.verdict = lambda request: (
            by_shop[shop_in(request.prompt)].verdict or real_size_suite.review(request)
        )
        _record(folder, cases, server, 2 * len(cases))


def _record(folder: Path, cases: list[Scripted], server: Server, calls: int, **more: str) -> None:
    _configure(folder, mode="api", model=MODEL, base_url=server.url, trust="full", **more)
    speed_suite.write(cases, folder / "cases")
    flags = ("--verity-record", "--verity-update-baseline", "cases")
    pytest(folder, "verity", *flags, says=f"Spent {calls:,} calls")


def _configure(folder: Path, **options: str) -> None:
    lines = (f"verity_{name} = {value}\n" for name, value in options.items())
    (folder / "pytest.ini").write_text("[pytest]\n" + "".join(lines))
