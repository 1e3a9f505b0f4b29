"""How fast the gate replays, and what the plugin costs a run that doesn't use it.

    python benchmarks/speed.py [ROW ...] [--rounds 2] [--keep FOLDER] [--data FOLDER]

Cassettes are recorded into a temporary folder from a scripted server on loopback. Each figure is
a whole pytest process's CPU time, the least of several interleaved rounds, with no plugin loaded
but the one that is measured. The exit status is 1 if a target is missed. It needs a Unix.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import speed_projects as projects
from benchmarks.speed_projects import SHARING, Cost

COUNT = 1_000
MOST_MEGABYTES = 400  # for 10,000 cases
MOST_COPIES = 2.5  # of a shared file, in one cassette
MOST_TIMES = 15  # that a command is run in one round
GATE = ("--verity", "cases")


class Run(NamedTuple):
    """A pytest command. Short ones, which noise sways most, are run more `times` in each round."""

    project: str
    plugin: str | None
    arguments: tuple[str, ...]
    says: str
    times: int


class Row(NamedTuple):
    """One run's time against another's, and the most that the ratio may be."""

    label: str
    run: Run
    against: Run
    limit: float


def gate(project: str, *flags: str, count: int = COUNT, times: int = 3) -> Run:
    return Run(project, "verity", (*GATE, *flags), f"{count:,} case", times)


def under_recording(test: str) -> Run:
    return Run("agent/plain", "recording", (f"test_plain.py::{test}",), f"{COUNT} passed", 1)


EMPTY = Run("empty", None, (), f"{COUNT} passed", 3)
AGENT = gate("agent/gate", times=1)
ROWS = {
    "real-size": Row("real-size cases / empty tests", gate("real-size"), EMPTY, 2.5),
    "old": Row("the same, with cassettes of 0.2 / empty tests", gate("old"), EMPTY, 3),
    "real": Row("real answers / empty tests", gate("real"), EMPTY, 5),
    "small": Row("small cases / empty tests", gate("small"), EMPTY, 2.5),
    "gold": Row(
        "gold cases with a JSON report / empty tests",
        gate("gold", "--verity-json=report.json"),
        EMPTY,
        3.5,
    ),
    "agent": Row(
        "an agent's cases / their 4 calls, recorded", AGENT, under_recording("test_whole"), 0.7
    ),
    "agent-own": Row(
        "the same / the agent's own 2 calls, recorded", AGENT, under_recording("test_agent"), 1.2
    ),
    "sharing": Row(
        f"{SHARING} cases that share a file / one of them",
        gate("sharing", count=SHARING),
        gate("sharing-one", count=1),
        5,
    ),
    "large": Row(
        "10,000 small cases / 1,000", gate("large", count=10 * COUNT, times=1), gate("small"), 11
    ),
    "unrelated": Row(
        "an unrelated run, with / without the plugin",
        Run("unrelated", "verity", (), "1 passed", MOST_TIMES),
        Run("unrelated", None, (), "1 passed", MOST_TIMES),
        1.05,
    ),
}


def prepare(root: Path, data: Path | None, name: str) -> None:
    """Write and record a project, unless it is there already."""
    makers: dict[str, Callable[[Path], None]] = {
        "empty": partial(projects.empty, count=COUNT),
        "real-size": partial(projects.real_size, count=COUNT),
        "old": partial(projects.of_release_0_2, count=COUNT),
        "real": partial(projects.real_answers, count=COUNT, data=data),
        "small": partial(projects.small, count=COUNT),
        "gold": partial(projects.gold, count=COUNT),
        "agent": partial(projects.agent, count=COUNT),
        "sharing": partial(projects.sharing, count=SHARING),
        "sharing-one": partial(projects.sharing, count=1),
        "large": partial(projects.small, count=10 * COUNT),
        "unrelated": projects.unrelated,
    }
    folder = root / name
    if not (ready := folder / ".ready").exists():
        print(f"Preparing {name}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        makers[name](folder)
        ready.touch()


def measure(root: Path, runs: list[Run], rounds: int) -> dict[Run, Cost]:
    """The least cost of each run."""
    costs: dict[Run, list[Cost]] = {run: [] for run in runs}
    for turn in range(MOST_TIMES * rounds):
        for run, found in costs.items():
            if turn % (MOST_TIMES // run.times) == 0:
                folder = root / run.project
                found.append(projects.pytest(folder, run.plugin, *run.arguments, says=run.says))
    return {run: min(found) for run, found in costs.items()}


def report(root: Path, rows: dict[str, Row], costs: dict[Run, Cost]) -> bool:
    """Print each figure beside its limit, and return whether all were met."""
    lines = []
    for name, row in rows.items():
        one, other = costs[row.run].seconds, costs[row.against].seconds
        lines.append((name, row.label, f"{one:.2f} s / {other:.2f} s =", one / other, row.limit))
        if name == "sharing":
            size = (root / "sharing/handbook.md").stat().st_size
            stored = max(each.stat().st_size for each in root.glob("sharing/cassettes/*/*"))
            label = f"copies of that {size // 1000} kB file in a cassette"
            lines.append(("", label, "", stored / size, MOST_COPIES))
        if name == "large":
            lines.append(
                ("", "their peak memory, MB", "", costs[row.run].megabytes, MOST_MEGABYTES)
            )
    for name, label, times, figure, limit in lines:
        outcome = "met" if figure <= limit else "MISSED"
        print(f"{name:<10}{label:<46}{times:>20}{figure:7.2f}  <= {limit:<5}{outcome}")
    return all(figure <= limit for *_, figure, limit in lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="record into this folder, or reuse it")
    parser.add_argument("--data", type=Path, help="replay this folder's frontier.jsonl too")
    options = parser.parse_args()
    available = [name for name in ROWS if name != "real" or options.data]
    if unknown := [name for name in options.rows if name not in available]:
        parser.error(f"{unknown[0]} is none of {', '.join(available)}. The row real needs --data")
    rows = {name: ROWS[name] for name in options.rows or available}
    runs = [run for row in rows.values() for run in (row.run, row.against)]
    with tempfile.TemporaryDirectory() as temporary:
        root = (options.keep or Path(temporary)).absolute()
        names = sorted({run.project.partition("/")[0] for run in runs})
        # In other processes, since a child's peak memory starts at that of its parent.
        with ProcessPoolExecutor() as pool:
            list(pool.map(partial(prepare, root, options.data), names))
        return 0 if report(root, rows, measure(root, runs, options.rounds)) else 1


if __name__ == "__main__":
    sys.exit(main())
