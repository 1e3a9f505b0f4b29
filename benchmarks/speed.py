"""How fast the gate replays, and what the plugin costs a run that doesn't use it.

    python benchmarks/speed.py [--rounds 3] [--keep FOLDER] [--data FOLDER]

Cassettes are recorded into a temporary folder from a scripted server on loopback. Each figure is
a whole pytest process's CPU time, the least of several interleaved rounds, with no plugin loaded
but the one that is measured. The exit status is 1 if a target is missed. It needs a Unix.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import real_size_suite, speed_suite
from tests.loopback import MODEL, Server

SMALL, LARGE, SHARING = 1_000, 10_000, 30
HEAVY = ("pydantic", "yaml", "openai", "huggingface_hub", "vcr")

PLAIN_SUITE = """
import json, pathlib, openai, pytest

CALLS = json.loads(pathlib.Path(__file__).with_name("calls.json").read_text())
client = openai.OpenAI(base_url={url!r}, api_key="none")

@pytest.mark.vcr(match_on=["method", "path", "body"])
@pytest.mark.parametrize("number", range(len(CALLS)))
def test_case(number):
    draft, verdict = (client.chat.completions.create(**call) for call in CALLS[number])
    assert draft.choices[0].message.content
    assert json.loads(verdict.choices[0].message.content)["claims"]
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


def project(root: Path, name: str, ini: str = "") -> Path:
    folder = root / name
    folder.mkdir()
    (folder / "pytest.ini").write_text(f"[pytest]\n{ini}")
    return folder


def record_real_size(root: Path, name: str, cases: list, handbook: str = "") -> None:
    by_shop = {each.shop: each for each in cases}
    with Server() as server:
        server.draft = lambda request: by_shop[speed_suite.shop_in(request.prompt)].draft
        server.verdict = real_size_suite.review
        ini = f"verity_mode = api\nverity_model = {MODEL}\nverity_base_url = {server.url}\n"
        ini += "verity_trust = full\n"
        folder = project(root, name, ini)
        speed_suite.write(cases, folder / "cases")
        if handbook:
            (folder / "cases" / "handbook.md").write_text(handbook)
        flags = ("--verity-record", "--verity-update-baseline", "cases")
        pytest(folder, "verity", *flags, says=f"Spent {2 * len(cases):,} calls")


def prepare(root: Path, data: Path | None) -> None:
    """Write the suites, and record those that call a model."""
    record_real_size(root, "real-size", real_size_suite.generate(SMALL))
    sharing, handbook = real_size_suite.sharing(SHARING, "handbook.md")
    record_real_size(root, "sharing", sharing, handbook)
    record_real_size(root, "sharing-one", sharing[:1], handbook)
    if data:
        rows = map(json.loads, (data / "frontier.jsonl").read_text("utf-8").splitlines())
        record_real_size(root, "real", real_size_suite.from_rows(list(rows), SMALL))

    cases = speed_suite.generate(LARGE)
    by_shop = {each.shop: each for each in cases}
    with Server() as server:
        server.draft = lambda request: by_shop[speed_suite.shop_in(request.prompt)].draft
        server.verdict = lambda request: by_shop[speed_suite.shop_in(request.prompt)].verdict
        ini = f"verity_mode = api\nverity_model = {MODEL}\nverity_base_url = {server.url}\n"
        ini += "verity_trust = full\n"
        record = ("--verity-record", "--verity-update-baseline", "cases")

        small = project(root, "small", ini)
        speed_suite.write(cases[:SMALL], small / "cases")
        pytest(small, "verity", *record, says=f"Spent {2 * SMALL:,} calls")

        calls: dict[str, list[dict]] = {}
        for request in server.requests:
            calls.setdefault(speed_suite.shop_in(request.prompt), []).append(request.body)
        plain = project(root, "plain")
        (plain / "calls.json").write_text(json.dumps(list(calls.values())))
        (plain / "test_plain.py").write_text(PLAIN_SUITE.format(url=server.url))
        pytest(plain, "recording", "--record-mode=once", says=f"{SMALL} passed")

        large = project(root, "large", ini)
        speed_suite.write(cases, large / "cases")
        shutil.copytree(small / "cassettes", large / "cassettes")
        pytest(large, "verity", *record, says=f"Spent {2 * (LARGE - SMALL):,} calls")

    empty = project(root, "empty")
    for start in range(0, SMALL, speed_suite.CASES_PER_FILE):
        tests = (f"def test_{n}():\n    pass\n" for n in range(speed_suite.CASES_PER_FILE))
        (empty / f"test_{start}.py").write_text("".join(tests))
    (project(root, "unrelated") / "test_one.py").write_text(
        f"import sys\n\ndef test_one():\n    assert not sys.modules.keys() & {HEAVY}\n"
    )


def measure(root: Path, rounds: int) -> dict[str, Cost]:
    """The least cost of each run. The short runs, which noise sways most, get more rounds."""
    gate = ("verity", "--verity", "cases")
    runs = {
        "empty": (("empty", None), f"{SMALL} passed", 2),
        "small": (("small", *gate), f"{SMALL:,} cases:", 2),
        "real-size": (("real-size", *gate), f"{SMALL:,} cases:", 2),
        "real": (("real", *gate), f"{SMALL:,} cases:", 2),
        "sharing": (("sharing", *gate), f"{SHARING} cases:", 2),
        "sharing-one": (("sharing-one", *gate), "1 case:", 2),
        "plain": (("plain", "recording"), f"{SMALL} passed", 1),
        "large": (("large", *gate), f"{LARGE:,} cases:", 1),
        "without": (("unrelated", None), "1 passed", 10),
        "with": (("unrelated", "verity"), "1 passed", 10),
    }
    runs = {name: run for name, run in runs.items() if (root / run[0][0]).exists()}
    costs: dict[str, list[Cost]] = {name: [] for name in runs}
    for turn in range(10 * rounds):
        for name, ((folder, *arguments), says, times) in runs.items():
            if turn % (10 // times) == 0:
                costs[name].append(pytest(root / folder, *arguments, says=says))
    return {name: min(found) for name, found in costs.items()}


def report(root: Path, costs: dict[str, Cost]) -> bool:
    """Print each figure beside its target, and return whether all were met."""
    sizes = [path.stat().st_size for path in (root / "small/cassettes").rglob("*.yaml")]
    print(f"The small cases' cassettes hold {sum(sizes) / len(sizes) / 1000:.1f} kB on average.")
    ratios = [
        ("1,000 real-size cases / 1,000 empty tests", "real-size", "empty", "<=", 5),
        ("1,000 real answers / 1,000 empty tests", "real", "empty", "<=", 5),
        ("1,000 small cases / 1,000 empty tests", "small", "empty", "<=", 3),
        ("30 cases that share a file / one of them", "sharing", "sharing-one", "<=", 5),
        ("openai + pytest-recording / 1,000 cases", "plain", "small", ">=", 3),
        ("10,000 cases / 1,000 cases", "large", "small", "<=", 11),
        ("unrelated run, with / without the plugin", "with", "without", "<=", 1.05),
    ]
    rows = []
    for label, first, second, sign, target in ratios:
        if first not in costs:
            continue
        one, other = costs[first].seconds, costs[second].seconds
        met = one / other <= target if sign == "<=" else one / other >= target
        rows.append((label, f"{one:.3f} s / {other:.3f} s = {one / other:.2f}", sign, target, met))
    shared = (root / "sharing/cases/handbook.md").stat().st_size
    stored = max(path.stat().st_size for path in (root / "sharing/cassettes").rglob("*.yaml"))
    label = f"copies of the {shared // 1000} kB file in a cassette"
    rows.append((label, f"{stored / shared:.2f}", "<=", 2.5, stored <= 2.5 * shared))
    peak = costs["large"].megabytes
    rows.append(("peak memory of 10,000 cases, MB", f"{peak:.0f}", "<", 400, peak < 400))
    for label, figure, sign, target, met in rows:
        print(f"{label:<43}{figure:>28}  {sign:>2} {target:<5}{'met' if met else 'MISSED'}")
    print(f"The unrelated run imported none of {', '.join(HEAVY)}.")
    return all(met for *_, met in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="record into this folder, or reuse it")
    parser.add_argument("--data", type=Path, help="replay this folder's frontier.jsonl too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        root = (arguments.keep or Path(temporary)).absolute()
        if not (root / "unrelated").exists():
            print("Recording some 12,000 cassettes; this takes a few minutes.", flush=True)
            root.mkdir(parents=True, exist_ok=True)
            prepare(root, arguments.data)
        return 0 if report(root, measure(root, arguments.rounds)) else 1


if __name__ == "__main__":
    sys.exit(main())
