"""Cases of the size that teams really have, and what a strong model would reply to each.

Each has about 3 kB of retrieved text or JSON, and an answer of about 150 words in Markdown. One in
ten answers has a fault. `from_rows` makes the same kind of suite from real answers, as a check.
"""

import json
import random
import re
from itertools import product

from benchmarks.speed_suite import Scripted, shops

_SYLLABLES = ["ba", "cor", "den", "fi", "gal", "hin", "lo", "mer", "nu", "pra", "sel", "tor", "vi"]
# Real text has a few common words and many rare ones, and reading a new word costs the most.
_NOUNS = ["".join(each) + end for each in product(_SYLLABLES, repeat=3) for end in ("t", "ment")]
_RARITY = [1 / rank for rank in range(1, len(_NOUNS) + 1)]
_MONTHS = ["January", "March", "April", "June", "July", "September", "October", "November"]

# A sentence of the evidence, and how an answer puts it.
_FACTS = [
    ("Orders of {a} above ${n}.50 qualify for the {b} plan, which includes priority {c} handling.",
     "If your {a} order comes to more than **${n}.50**, you get the {b} plan with faster {c}."),
    ("Customers may return any unused {a} within {n} days, provided its {b} and {c} are intact.",
     "You have **{n} days** to send an unused {a} back, so long as the {b} and {c} are undamaged."),
    ("The {a} service was moved to the {b} depot on {day} {month} 2024 after a review of the {c}.",
     "After a look at the {c}, the {b} depot took over the {a} service on {month} {day}, 2024."),
    ("Staff inspect each {a} before it leaves, and record the state of its {b} in the {c} log.",
     "Every {a} is checked before dispatch, and its {b} is written up in the {c} log."),
    ("A discount of {day}% applies to {a} and {b}, but it does not cover the cost of the {c}.",
     "There's {day}% off both {a} and {b}, although the {c} itself isn't included."),
    ("Reviewers praised the {a} and the friendly {b}, though several found the {c} disappointing.",
     "People like the {a} and the {b}, but a few were let down by the {c}."),
]  # fmt: skip
_FACTS_OF_EVIDENCE, _FACTS_OF_ANSWER, _FACTS_OF_CHUNK = 32, 8, 8


def generate(count):
    """Cases that share no evidence. Every third has JSON, and the others four chunks of prose."""
    chance = random.Random(11)
    return [_case(number, shop, chance) for number, shop in enumerate(shops(count, chance))]


def from_rows(rows, count):
    """The same, from rows with a `question`, `evidence` and `answer`, repeated as needed."""
    cases = []
    for number, shop in enumerate(shops(count, random.Random(11))):
        copy, at = divmod(number, len(rows))
        # Spaces at its end make each copy of the evidence a text of its own, which is read afresh.
        evidence = [text + " " * copy for text in rows[at]["evidence"]]
        cases.append(_scripted(number, shop, rows[at]["question"], evidence, rows[at]["answer"]))
    return cases


def sharing(count, file):
    """Cases that all have one file as their evidence, and that file's text."""
    chance = random.Random(13)
    facts = [fact(chance) for _ in range(1000)]
    text = "\n\n".join(
        " ".join(stated for stated, _ in facts[at : at + 5]) for at in range(0, 1000, 5)
    )
    cases = [
        _scripted(
            number,
            shop,
            "What are the terms?",
            {"file": file},
            _answer(chance.sample(facts, _FACTS_OF_ANSWER)),
        )
        for number, shop in enumerate(shops(count, chance))
    ]
    return cases, text


def review(request):
    """A trusted verifier's reply. It cites two spans a statement, and objects to "free".

    It calls each doubt an example, so that no case needs a second call.
    """
    asked, _, listed = request.messages[-1]["content"].rpartition("\nStatements:\n")
    spans = len(re.findall(r"^\[\d+\] ", asked, re.MULTILINE))
    doubts = re.findall(r"^D(\d+): statement (\d+)", asked, re.MULTILINE)
    claims = []
    for number, line in enumerate(listed.splitlines(), 1):
        label = "no_claim" if line.endswith((':"', '!"')) else "supported"
        fault = "free upgrade" if "free upgrade" in line else ""
        cited = [1 + (3 * number + step) % spans for step in range(2)]
        label = "unsupported" if fault else label
        accounts = [{"doubt": int(d), "how": "example"} for d, at in doubts if int(at) == number]
        claims.append(
            {
                "statement": number,
                "spans": cited,
                "accounts": accounts,
                "label": label,
                "fault": fault,
            }
        )
    parts = [{"part": "the terms", "spans": [1], "statements": list(range(1, len(claims) + 1))}]
    return {"claims": claims, "parts": parts, "conflicts": [], "speculative": False}


def fact(chance):
    """A sentence of the evidence, and how an answer puts it."""
    a, b, c = chance.choices(_NOUNS, _RARITY, k=3)
    numbers = {"n": chance.randint(10, 400), "day": chance.randint(2, 28)}
    month = chance.choice(_MONTHS)
    return [form.format(a=a, b=b, c=c, month=month, **numbers) for form in chance.choice(_FACTS)]


def _answer(facts):
    said = [answer for _, answer in facts]
    bullets = "\n".join(f"- {each}" for each in said[2:-1])
    opening = f"Thanks for asking! {said[0]} {said[1]}"
    return f"{opening}\n\nHere are the details:\n\n{bullets}\n\n{said[-1]}"


def _case(number, shop, chance):
    facts = [fact(chance) for _ in range(_FACTS_OF_EVIDENCE)]
    stated = [each for each, _ in facts]
    chunks = [
        " ".join(stated[at : at + _FACTS_OF_CHUNK]) for at in range(0, len(stated), _FACTS_OF_CHUNK)
    ]
    answer = _answer(chance.sample(facts, _FACTS_OF_ANSWER))
    if number % 3 == 0:
        cents, hour = chance.randint(1000, 99999), chance.randint(13, 22)
        order = {"total_cents": cents, "shipped_at": f"2025-03-04T{hour}:30:00Z", "gift": False}
        notes = [{"stars": chance.randint(1, 5), "text": chunk} for chunk in chunks]
        chunks = [json.dumps({"shop": shop, "order": order, "notes": notes})]
        answer += f" Your order of ${cents / 100:.2f} left on 4 March at {hour - 12}:30 pm."
    if number % 10 == 5:
        answer += " You also get a free upgrade."
    return _scripted(number, shop, "What are the terms?", chunks, answer)


def _scripted(number, shop, question, evidence, answer):
    case = {
        "id": f"case-{number}",
        "question": json.dumps(f"{question} I'm asking about {shop}."),
        "evidence": evidence,
        "expected": {"decision": "accept", "grade": "A"},
    }
    return Scripted(shop, case, answer, None)
