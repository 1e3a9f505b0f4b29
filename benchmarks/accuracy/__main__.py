"""Print the figures of docs/accuracy.md: `python -m benchmarks.accuracy DATA [--nli FILE]`."""

import argparse
from pathlib import Path

from tabulate import tabulate

from benchmarks.accuracy import audit, calibration, common, gold, public, references, strong
from benchmarks.accuracy.entailer import KeptEntailer

SECTIONS = ("strong", "audit", "gold", "rules", "confidence")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the public .jsonl samples")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="print just this section")
    parser.add_argument(
        "--nli",
        type=Path,
        metavar="FILE",
        help="use the entailment model too, keeping its scores here",
    )
    arguments = parser.parse_args()
    data, sections = arguments.data, arguments.only or SECTIONS

    if "strong" in sections:
        show(strong.table(data), "a strong model's replies", "the pipeline", "its labels alone")
        show(references.table(), "reference answers and criteria", "all rows")
    if "audit" in sections:
        shares = [(name, common.share(f for _, f in pairs)) for name, pairs in audit.measures(data)]
        show(shares, "a verifier that supports everything", "all rows")
    if "gold" in sections:
        halves = ("development", "held-out")
        show(gold.rates(common.ROOT), "smollm2-1.7b", *halves)
        show(gold.rates(common.ROOT, "--verity-mode=mock"), "no model at all", *halves)
        show(gold.scripted(common.ROOT), "a verifier that is always right", "development")
    if "rules" in sections:
        show_halves(public.measures(data), "the rules alone")
    if "confidence" in sections:
        print("confidence on RAGTruth's questions, with a strong model's replies")
        calibration.report_under_full_trust(data)
        print("\nconfidence on RAGTruth, by the rules alone")
        calibration.report(data)
        if arguments.nli:
            print("\nconfidence on RAGTruth's questions, with the entailment model")
            calibration.report(data, ["qa"], KeptEntailer(arguments.nli))


def show(rows, *heading):
    print(tabulate(rows, heading), "\n", flush=True)


def show_halves(measures, title):
    rows = [
        (
            name,
            common.share(flag for _, flag in pairs),
            common.share(flag for row, flag in pairs if common.unseen(row)),
        )
        for name, pairs in measures
    ]
    show(rows, title, "all rows", "the unseen half")


if __name__ == "__main__":
    main()
