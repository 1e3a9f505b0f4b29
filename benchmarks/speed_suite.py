"""Distinct cases of the six usual kinds, and what a model would reply to each."""

import json
import random
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

CASES_PER_FILE = 25

_STEMS = ["Al", "Bren", "Cor", "Dun", "Fen", "Gar", "Hal", "Kel", "Mor", "Pen", "Ros", "Tor"]
_ENDS = ["by", "ton", "wick", "ford", "mere", "dale", "holm", "stead", "wood", "brook", "field"]
_GOODS = ["jackets", "kettles", "lamps", "bicycles", "tents", "printers", "boots", "cameras"]
_CITIES = ["Leeds", "Porto", "Ghent", "Turin", "Lyon", "Malmo", "Graz", "Cork", "Bergen"]
_MONTHS = ["January", "March", "April", "June", "July", "September", "October", "November"]
SHOP = re.compile(r"\b[A-Z][a-z]+ Supplies\b")


@dataclass(frozen=True)
class Scripted:
    """A case, with the draft and the verifier's reply that the server gives for it."""

    shop: str
    case: dict
    draft: str
    verdict: dict | None


def shop_in(prompt: str) -> str:
    """The name that tells which case a request is for."""
    return SHOP.search(prompt, prompt.rindex("\nQuestion: "))[0]


def generate(count: int) -> list[Scripted]:
    """Cases that share no name, and so no question, evidence or draft."""
    chance = random.Random(7)
    return [_case(number, shop, chance) for number, shop in enumerate(shops(count, chance))]


def shops(count: int, chance: random.Random) -> list[str]:
    """Distinct names, one for each case."""
    syllables = product(_STEMS, "aeiou", "lmnrs", "aeiou", _ENDS)
    return chance.sample(sorted({"".join(each) + " Supplies" for each in syllables}), count)


def write(cases: list[Scripted], folder: Path) -> None:
    """Save the cases as block YAML, the way people write it."""
    folder.mkdir(parents=True)
    for start in range(0, len(cases), CASES_PER_FILE):
        lines = ["cases:"]
        for each in cases[start : start + CASES_PER_FILE]:
            for place, (key, value) in enumerate(each.case.items()):
                text = value if isinstance(value, str) else json.dumps(value)
                lines.append(f"  {' ' if place else '-'} {key}: {text}")
        (folder / f"part-{start:05}.yaml").write_text("\n".join(lines) + "\n")


def _case(number: int, shop: str, chance: random.Random) -> Scripted:
    goods, days, pick = chance.choice(_GOODS), chance.randint(7, 120), chance.randint
    returns = f"{shop} accepts returns of {goods} within {days} days of delivery."
    fee = f"Standard delivery from {shop} costs ${pick(3, 40)}.{pick(10, 99)} per order."
    sentences = [
        returns,
        fee,
        f"Its warehouse in {chance.choice(_CITIES)} opened on {pick(1, 28)} "
        f"{chance.choice(_MONTHS)} {pick(1995, 2024)} and employs {pick(20, 900)} people.",
        f"Members of the {shop} club get {pick(2, 30)}% off orders above ${pick(50, 500)}.",
        f"Parcels over {pick(5, 60)} kg travel by freight, which takes {pick(3, 21)} working days.",
    ][: pick(3, 5)]
    how_long = f"How long do I have to return {goods} to {shop}?"
    restated = f"You can return {goods} to {shop} within {days} days of delivery."
    conflicts = []
    kind = number % 6
    if kind == 0:
        decision, question = "accept", f"{how_long[:-1]}, and what does standard delivery cost?"
        claims = [(restated, "supported", [1]), (fee, "supported", [2])]
        parts = [("how long", [1]), ("what delivery costs", [2])]
    elif kind == 1:
        decision, question = "needs_info", f"Who founded {shop}?"
        claims = [(f"The documents don't say who founded {shop}.", "abstains", [])]
        parts = [("who founded it", [])]
    elif kind == 2:
        decision, question = "contradiction", how_long
        sentences.append(returns.replace(f" {days} ", f" {days + 14} "))
        claims, parts = [(restated, "supported", [1])], [("how long", [1])]
        conflicts = [[1, len(sentences)]]
    elif kind == 3:
        decision, question = "hypothesis", f"Will {shop} raise its delivery price next year?"
        guess = f"This suggests that {shop} will most likely raise the price."
        claims = [(fee, "supported", [2]), (guess, "inference", [2])]
        parts = [("whether the price will rise", [])]
    elif kind == 4:
        decision, question = "needs_info", f"What warranty does {shop} give on {goods}?"
        claims = [(f"{shop} gives a {pick(2, 9)}-year warranty on {goods}.", "unsupported", [])]
        parts = [("the warranty", [])]
    else:
        decision, question = "partial", f"{how_long[:-1]}, and who pays the return postage?"
        postage = f"{shop} pays the return postage on all {goods}."
        claims = [(restated, "supported", [1]), (postage, "unsupported", [])]
        parts = [("how long", [1]), ("who pays the postage", [])]
    expected = {"decision": decision, "grade": ["A", "B"]}
    if decision in ("accept", "partial"):
        expected["contains"] = [f"{days} days"]
    case = {
        "id": f"case-{number}",
        "category": decision,
        "question": question,
        "evidence": " ".join(sentences),
        "expected": expected,
    }
    verdict = {
        "claims": [
            {"statement": place, "spans": spans, "label": label}
            for place, (_, label, spans) in enumerate(claims, 1)
        ],
        "parts": [
            {"part": part, "spans": spans, "statements": [place] if spans else []}
            for place, (part, spans) in enumerate(parts, 1)
        ],
        "conflicts": conflicts,
        "speculative": decision == "hypothesis",
    }
    return Scripted(shop, case, " ".join(text for text, _, _ in claims), verdict)
