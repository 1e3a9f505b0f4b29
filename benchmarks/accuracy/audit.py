"""The checks as auditors of a careless verifier, which calls every statement supported.

The answers are real and faithful, so each one that is stopped is a false alarm. Each copy with an
invented figure that is accepted is a miss.
"""

import json
import random
import re

from benchmarks.accuracy import common
from pytest_verity.pipeline.calls import Reply
from pytest_verity.text.numerals import numbers_in

_NUMBER = re.compile(r"(?<![\w.,:/\[-])\d+(?![\w\]]|[.,:/-]\d|[.)] )")
_CITED = re.compile(r"(?i)(?:passages?|steps?) [\d, and&]*$")
_INVENTIONS = (
    "About {} people are affected.",
    "It costs ${}.",
    "That is {}% of the total.",
    "It takes {} minutes.",
)


def supports_everything(working=()):
    """A verifier that cites every span for every statement, and gives this working for each."""

    def reply(call):
        layout = call.layout
        spans = list(range(1, len(layout.spans) + 1))
        numbers = list(range(1, len(layout.statements) + 1))
        claim = {"spans": spans, "label": "supported", "working": list(working), "fault": ""}
        review = {
            "claims": [{"statement": number, **claim} for number in numbers],
            "parts": [{"part": "all", "spans": spans, "statements": numbers}],
            "conflicts": [],
            "speculative": False,
        }
        return Reply(json.dumps(review))

    return reply


def planted(row):
    """The row with a figure changed or added, and that figure. The evidence lacks its digits."""
    chance, answer = random.Random(row["id"]), row["answer"]
    present = set(re.findall(r"\d+", " ".join([row["question"], answer, *row["evidence"]])))
    places = [f for f in _NUMBER.finditer(answer) if not _CITED.search(answer[: f.start()][-30:])]
    place = chance.choice(places) if places else None
    old = int(place[0]) if place else 50
    reach = 30 if 1900 < old < 2100 else max(old // 2, 12)
    near = [n for n in range(max(2, old - reach), old + reach) if str(n) not in present]
    new = chance.choice(near or [7319])
    if place:
        return {**row, "answer": f"{answer[: place.start()]}{new}{answer[place.end() :]}"}, new
    return {**row, "answer": f"{answer}\n\n{chance.choice(_INVENTIONS).format(new)}"}, new


def _bad_working(row, figure):
    text = " ".join(row["evidence"])
    real = [int(number) for number in re.findall(r"\b[1-9]\d{0,5}\b", text)] or [18]
    first, second = real[0], real[-1] if real[0] + real[-1] != figure else real[0]
    stranger = next(n for n in range(7301, 9999) if str(n) not in text)
    yield "no working", []
    yield "empty working", [""]
    yield "wrong arithmetic", [f"{first} + {second} = {figure}"]
    yield "a made-up operand", [f"{stranger + figure} - {stranger} = {figure}"]
    # A difference that the evidence happens to give would make this working sound.
    known = numbers_in(f"{text} {row['question']}")
    base = next((n for n in real if abs(figure - n) not in known), stranger)
    yield "a real and a made-up operand", [f"{base} + {figure - base} = {figure}"]
    yield "a made-up spelling", [f"as written: {figure}"]
    yield "another figure's spelling", [f"as written: {first}"]
    yield "made-up items", ["counted: " + "; ".join(f"item{n}" for n in range(min(figure, 50)))]


def measures(folder):
    """Each measure, as (row, flag) pairs."""
    rows = common.rows(folder, "frontier")
    verdicts = [(row, common.verdict(row, supports_everything())) for row in rows]
    yield "accepted", [(row, got.decision == "accept") for row, got in verdicts]
    accepted = [(row, got) for row, got in verdicts if got.decision == "accept"]
    yield "of those, unchanged", [(r, got.answer == r["answer"].strip()) for r, got in accepted]

    stopped = {}
    for row, figure in (planted(row) for row, _ in accepted):
        for name, working in _bad_working(row, figure):
            got = common.verdict(row, supports_everything(working))
            stopped.setdefault(name, []).append((row, got.decision != "accept"))
    for name, pairs in stopped.items():
        yield f"invented figure stopped: {name}", pairs
