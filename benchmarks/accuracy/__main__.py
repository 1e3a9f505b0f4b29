"""Print the figures of docs/accuracy.md: `python -m benchmarks.accuracy DATA [--nli FILE]`."""

import argparse
from pathlib import Path

from tabulate import tabulate

from benchmarks.accuracy import calibration, figures, gold, public
from benchmarks.accuracy.entailer import KeptEntailer

ROOT = Path(__file__).parents[2]


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the four .jsonl samples")
    parser.add_argument(
        "--nli",
        type=Path,
        metavar="FILE",
        help="use the entailment model too, keeping its scores here",
    )
    arguments = parser.parse_args()

    print(tabulate(gold.recorded(ROOT), ("smollm2-1.7b", "development", "held-out")), "\n")
    print(tabulate(gold.scripted(ROOT), ("a verifier that is always right", "development")), "\n")
    table = [
        (
            name,
            figures.share(flag for _, flag in pairs),
            figures.share(flag for row, flag in pairs if figures.unseen(row)),
        )
        for name, pairs in public.measures(arguments.data)
    ]
    print(tabulate(table, ("the checks alone", "all rows", "the unseen half")))

    rows = figures.rows(arguments.data, "ragtruth_qa")
    print("\nconfidence on RAGTruth, checks alone")
    calibration.report(rows)
    if arguments.nli:
        print("\nconfidence on RAGTruth, with the entailment model")
        calibration.report(rows, KeptEntailer(arguments.nli))


if __name__ == "__main__":
    main()
