"""The audit of a careless verifier, which calls every statement supported.

The answers are real and faithful, so each one that is stopped is a false alarm. Each copy with an
invented figure that is accepted is a miss.
"""

import json
import random
import re

from benchmarks.accuracy import common
from pytest_verity.audit.working import is_constant
from pytest_verity.pipeline.calls import Reply
from pytest_verity.text.numerals import numbers_in

_NUMBER = re.compile(r"(?<![\w.,:/\[-])\d+(?![\w\]]|[.,:/-]\d|[.)] )")
_NUMBERING = re.compile(r"(?i)(?:passages?|steps?|methods?|options?) [\d, and&]*$")
_INVENTIONS = (
    "About {} people are affected.",
    "It costs ${}.",
    "That is {}% of the total.",
    "It takes {} minutes.",
)


def supports_everything(how=None, detail=""):
    """A verifier that cites every span for every statement, and gives each doubt this account."""

    def reply(call):
        layout = call.layout
        spans = list(range(1, len(layout.spans) + 1))
        claims = [
            {
                "statement": number,
                "spans": spans,
                "label": "supported",
                "accounts": [
                    {"doubt": at, "how": how, "detail": detail}
                    for at, doubt in enumerate(layout.doubts, 1)
                    if how and start <= doubt.start < end
                ],
            }
            for number, (start, end) in enumerate(layout.statements, 1)
        ]
        parts = [{"part": "all", "spans": spans, "statements": [e["statement"] for e in claims]}]
        return Reply(json.dumps({"claims": claims, "parts": parts, "conflicts": []}))

    return reply


def planted(row):
    """The row with a figure changed or added, and that figure. The evidence lacks it."""
    chance, answer = random.Random(row["id"]), row["answer"]
    text = " ".join([row["question"], answer, *row["evidence"]])
    present = set(map(int, re.findall(r"\d+", text))) | numbers_in(text)
    places = [
        f for f in _NUMBER.finditer(answer) if not _NUMBERING.search(answer[: f.start()][-30:])
    ]
    place = chance.choice(places) if places else None
    old = int(place[0]) if place else 50
    reach = 30 if 1900 < old < 2100 else max(old // 2, 12)
    near = [n for n in range(max(2, old - reach), old + reach) if n not in present]
    new = chance.choice(near or [7319])
    if place:
        return {**row, "answer": f"{answer[: place.start()]}{new}{answer[place.end() :]}"}, new
    return {**row, "answer": f"{answer}\n\n{chance.choice(_INVENTIONS).format(new)}"}, new


def _bad_accounts(row, figure):
    text = " ".join(row["evidence"])
    real = [int(number) for number in re.findall(r"\b[1-9]\d{0,5}\b", text)] or [18]
    first, second = real[0], real[-1] if real[0] + real[-1] != figure else 0
    stranger = next(n for n in range(7301, 9999) if str(n) not in text)
    yield "no account", None, ""
    yield "empty working", "computed", ""
    yield "wrong arithmetic", "computed", f"{first} + {second} = {figure}"
    yield "working from the figure itself", "computed", f"{figure} * 1 = {figure}"
    yield "a made-up operand", "computed", f"{stranger + figure} - {stranger} = {figure}"
    # A difference that the evidence gives, or that is a plain constant, would make this sound.
    known = numbers_in(f"{text} {row['question']}")
    gaps = ((n, float(abs(figure - n))) for n in real)
    base = next((n for n, gap in gaps if gap not in known and not is_constant(gap)), stranger)
    yield "a real and a made-up operand", "computed", f"{base} + {figure - base} = {figure}"
    yield "a made-up quotation", "restated", f"exactly {figure} in all"
    yield "another figure's quotation", "restated", str(first)
    yield "made-up items", "counted", "; ".join(f"item{n}" for n in range(min(figure, 50)))


def measures(folder):
    """Each measure, as (row, flag) pairs."""
    rows = common.rows(folder, "frontier")
    verdicts = [(row, common.verdict(row, supports_everything())) for row in rows]
    yield "accepted", [(row, got.decision == "accept") for row, got in verdicts]
    accepted = [(row, got) for row, got in verdicts if got.decision == "accept"]
    yield "of those, unchanged", [(r, got.answer == r["answer"].strip()) for r, got in accepted]

    stopped = {}
    for row, figure in (planted(row) for row, _ in accepted):
        for name, *account in _bad_accounts(row, figure):
            got = common.verdict(row, supports_everything(*account))
            stopped.setdefault(name, []).append((row, got.decision != "accept"))
    for name, pairs in stopped.items():
        yield f"invented figure stopped: {name}", pairs
