"""Spans and checks on 1 MB of evidence against 100 kB: time should grow in step with the text.

Run with `python benchmarks/scaling.py`. Exits 1 if a ratio is past the target.
"""

import random
import sys
import time

from tabulate import tabulate

from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

TARGET = 12
QUESTION = "How much does a locker at the Elm depot cost, and who keeps the keys?"
FACT = "A locker at the Elm depot costs $14 a month."
ANSWER = f"{FACT} The depot has 9 million lockers. Keys are not kept by Mary Jones."

_THINGS = [
    "locker",
    "van",
    "crane",
    "pallet",
    "scanner",
    "trailer",
    "office",
    "ramp",
    "ladder",
    "printer",
]
_PLACES = [
    "Ash",
    "Birch",
    "Cedar",
    "Fir",
    "Hazel",
    "Larch",
    "Maple",
    "Oak",
    "Pine",
    "Rowan",
    "Willow",
    "Yew",
]


def varied(chance, number):
    thing, place, pick = chance.choice(_THINGS), chance.choice(_PLACES), chance.randint
    return chance.choice(
        [
            f"The {thing} at the {place} depot weighs {pick(2, 900)} kg and was bought in "
            f"{pick(1990, 2024)}.",
            f"Dr. {place} inspected {thing} {number} on {pick(1, 28)} March, but it did not pass.",
            f"Staff in {place} may book a {thing} for {pick(2, 60)} days at ${pick(1, 99)} a day.",
        ]
    )


def alike(chance, number):
    return f"A locker at the Elm depot in row {number} costs ${chance.randint(10, 99)} a month."


SHAPES = {
    "paragraphs": (varied, lambda number: " " if number % 5 else "\n\n"),
    "one long line": (varied, lambda number: " "),
    "one line, no sentence ends": (lambda *given: varied(*given)[:-1], lambda number: " "),
    "near-identical sentences": (alike, lambda number: "\n"),
}


def evidence(size, sentence, gap):
    chance, pieces, length = random.Random(3), [], 0
    while length < size:
        pieces.append(sentence(chance, len(pieces)) + gap(len(pieces) + 1))
        length += len(pieces[-1])
    return "".join(pieces) + FACT


def seconds(text, options):
    inquiry = Inquiry(QUESTION, (Document("evidence", text),))
    started = time.process_time()
    verdict = drive(flow.answer(inquiry, options, ANSWER), None).verdict
    elapsed = time.process_time() - started
    assert len(verdict.claims) == 3, verdict.claims
    assert not verdict.claims[1].verified
    return elapsed


def main():
    options = Options.of(Settings(), Hooks())
    rows = []
    for name, shape in SHAPES.items():
        texts = [evidence(size, *shape) for size in (100_000, 1_000_000)]
        rounds = [[seconds(text, options) for text in texts] for _ in range(3)]
        small, large = map(min, zip(*rounds, strict=True))
        rows.append(
            (name, small, large, large / small, "met" if large <= TARGET * small else "MISSED")
        )
    headers = ("evidence", "100 kB (s)", "1 MB (s)", "ratio", f"at most {TARGET}")
    print(tabulate(rows, headers, floatfmt=".2f"))
    return int(any(row[-1] != "met" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
