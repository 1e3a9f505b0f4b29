"""Ten times the input should take about ten times the time, whatever its shape.

Run with `python benchmarks/scaling.py`. Exits 1 if a ratio is past its target.
"""

import json
import random
import sys
import time
from functools import partial
from itertools import count

from tabulate import tabulate

from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

TARGET, JSON_TARGET = 15, 3
ROUNDS = 3
QUESTION = "How much does a locker at the Elm depot cost, and who keeps the keys?"
FACT = "A locker at the Elm depot costs $14 a month."
ANSWER = f"{FACT} The depot has 9 million lockers. Keys are not kept by Mary Jones."
NO_MODEL = Options.of(Settings(), Hooks())
TRUSTED = Options.of(Settings(mode="api", model="scripted"), Hooks())

_THINGS = ["locker", "van", "crane", "pallet", "scanner", "trailer", "office", "ramp", "ladder"]
_PLACES = ["Ash", "Birch", "Cedar", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine", "Rowan", "Yew"]
_seeds = count()  # every run gets a text of its own, since a text is read once in a process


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


def paragraphs(chance, number):
    return varied(chance, number) + (" " if number % 5 else "\n\n")


def one_line(chance, number):
    return varied(chance, number) + " "


def endless(chance, number):
    return varied(chance, number)[:-1] + " "


def alike(chance, number):
    return f"A locker at the Elm depot in row {number} costs ${chance.randint(10, 99)} a month.\n"


def record(chance, number):
    fields = {"id": number, "item": chance.choice(_THINGS), "depot": chance.choice(_PLACES)}
    fields |= {"cost": chance.randint(1, 999), "bought": f"2024-03-{chance.randint(10, 28)}"}
    return json.dumps(fields, separators=(",", ":")) + ","


def table_row(chance, number):
    return f"| Locker {number} | ${chance.randint(10, 99)} | {chance.randint(2, 900)} kg |\n"


def figure(chance, number):
    return f"{chance.randint(100, 99999)}, "


def text(size, piece):
    chance, pieces, length = random.Random(next(_seeds)), [], 0
    while length < size:
        pieces.append(piece(chance, len(pieces)))
        length += len(pieces[-1])
    return "".join(pieces)


def timed(evidence, answer, reply=None):
    """The seconds that one verdict takes, and the verdict."""
    inquiry = Inquiry(QUESTION, tuple(Document(str(n), each) for n, each in enumerate(evidence)))
    steps = flow.answer(inquiry, TRUSTED if reply else NO_MODEL, answer)
    started = time.process_time()
    verdict = drive(steps, lambda call: Reply(reply)).verdict
    return time.process_time() - started, verdict


def long_evidence(piece, size):
    made = text(size, piece)
    seconds, verdict = timed([f"[{made[:-1]}]" if piece is record else made, FACT], ANSWER)
    assert len(verdict.claims) == 3, verdict.claims
    assert not verdict.claims[1].verified
    return seconds


def repeated(opening, piece, size):
    made = opening + text(size, piece)
    seconds, verdict = timed([made], made)
    assert verdict.claims
    return seconds


def broken_reply(size):
    """Quotes that never close, with a comma that might need mending. Too quick to time once."""
    reply = '{"claims": [1,], "x": "' + '\\"a, ' * (size // 5)
    results = [timed([FACT], FACT, reply) for _ in range(50)]
    assert results[0][1].decision == "verifier_error"
    return sum(seconds for seconds, _ in results) / len(results)


HEADER = "| Item | Cost | Weight |\n|---|---|---|\n"
SHAPES = {
    "evidence: paragraphs": (partial(long_evidence, paragraphs), 100_000),
    "evidence: one long line": (partial(long_evidence, one_line), 100_000),
    "evidence: no sentence ends": (partial(long_evidence, endless), 100_000),
    "evidence: near-identical sentences": (partial(long_evidence, alike), 100_000),
    "evidence: minified JSON": (partial(long_evidence, record), 10_000),
    "answer: repeats a list of numbers": (partial(repeated, "Lockers cost ", figure), 2_000),
    "answer: repeats a table": (partial(repeated, HEADER, table_row), 2_000),
    "verifier's reply: broken": (broken_reply, 3_000),
}


def compared(first, second):
    """The least time of each, over interleaved rounds, and their ratio."""
    one, other = map(min, zip(*[(first(), second()) for _ in range(ROUNDS)], strict=True))
    return one, other, other / one


def main():
    rows = [
        (name, f"{size // 1000} kB, ten times that", *times, TARGET)
        for name, (run, size) in SHAPES.items()
        for times in [compared(partial(run, size), partial(run, 10 * size))]
    ]
    prose, records = (partial(long_evidence, piece, 100_000) for piece in (paragraphs, record))
    rows.append(
        ("evidence: 100 kB", "prose, minified JSON", *compared(prose, records), JSON_TARGET)
    )
    rows = [(*row, "met" if row[-2] <= row[-1] else "MISSED") for row in rows]
    headers = ("input", "first, second", "first (s)", "second (s)", "ratio", "at most", "")
    print(tabulate(rows, headers, floatfmt=".3g"))
    return int(any(row[-1] != "met" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
