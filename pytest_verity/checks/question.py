"""What each part of a question is about, and what kind of answer it wants."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from pytest_verity.checks import subquestions
from pytest_verity.text import english, foreign
from pytest_verity.text.reading import NOTHING, Reading, is_plural, read
from pytest_verity.text.words import Word, stems, word

Wants = Literal[
    "money", "duration", "frequency", "moment", "percent", "temperature", "quantity",
    "person", "place", "reason", "thing", "truth",
]  # fmt: skip

_POLITE = re.compile(
    r"(?:(?:can|could|would) you (?=please|\w+ (?:me|us)|explain)|please |do you know |"
    r"I (?:would like|want|need) to know )*"
    rf"(?:(?:{subquestions.REQUEST})(?: me| us)?(?: about)? )?",
    re.IGNORECASE,
)
# The first cue that fits says what is wanted. Its words are no topic, but for any in `topic`.
_CUES: dict[Wants, str] = {
    "frequency": r"how (?:often|frequently)",
    "duration": r"how (?:long|soon|quickly|old)|how (?:many|much) (?:business |working )?"
    r"(?:seconds|minutes|hours|days|weeks|months|years|time)",
    "percent": r"what (?:(?P<topic>\w+) )?(?:percent(?:age)?|proportion|share)",
    "temperature": r"(?:what|the) (?:(?P<topic>\w+) )?temperature|how (?:hot|cold|warm)",
    "money": r"how much(?= (?:is|are|was|were|do|does|did|will|would) .*\b"
    r"(?:costs?|pay|charge|worth)\b)|^what(?= (?:do|does|did|will) .*\b(?:cost|pay|charge)$)",
    "quantity": r"how (?:many|much|far|big|large|small|heavy|tall|high|wide|deep|fast|loud)"
    r"|what (?:amount|size|age|number)",
    "moment": r"^(?:by |until |since )?when|(?:what|which) (?:time|date|day|year|month)s?(?! zone)",
    "person": r"^(?:\w+ )?who(?:m|se)?",
    "place": r"^where",
    "reason": r"^why|how come",
}
_PATTERNS = {wants: re.compile(rf"(?:{cue})\b") for wants, cue in _CUES.items()}
# "What is the fee?" wants money. These words stay in the topic: a fee is no deposit.
_WANTING_NOUNS: dict[Wants, frozenset[str]] = {
    "money": stems("price cost fee fare salary rent revenue profit budget deposit tuition wage"),
    "moment": stems("deadline date hours time"),
    "duration": stems("duration period lifespan window"),
    "quantity": stems(
        "rate limit size age weight height length capacity maximum minimum max population number "
        "amount dose dosage speed distance percentage volume"
    ),
}
_EMPTY = stems("need want know like able possible kind type sort much many thing way currently now")


@dataclass(slots=True)
class Ask:
    """One part of a question."""

    text: str
    reading: Reading
    wants: Wants
    explicit: bool  # `wants` comes from words such as "how many", not from a noun
    topic: frozenset[str]  # what it is about
    own: frozenset[str]  # of "price and weight", the one that this part stands for
    focus: frozenset[str]  # the noun in "which port" or "what is the capital"
    classifies: bool  # the focus names a class, of which the answer is one: "which port"
    possessed: bool  # the focus is a property of something: "the symptoms of"
    counted: str  # the noun in "how many seats"
    subject: frozenset[str]  # "contractors" in "how much do contractors get"
    question: str  # the whole of it

    @property
    def wants_value(self) -> bool:
        """Whether only an amount or a date can answer it."""
        return self.wants not in ("person", "place", "reason", "thing", "truth")


def parts(question: str) -> list[Ask]:
    """The things that a question asks; at least one."""
    return [_ask(text, own, question) for text, own in subquestions.split(question)]


def _ask(text: str, own: frozenset[str], question: str) -> Ask:
    plain = _POLITE.sub("", text, count=1) or text
    reading = read(plain)
    phrase = _first_phrase(reading.words)
    wants, cue = _wants(plain.lower(), reading, phrase)
    plurals = [each.stem for each in phrase if is_plural(each)] if cue == ["how", "many"] else []
    return Ask(
        text=text,
        reading=reading,
        wants=wants,
        explicit=bool(cue),
        topic=reading.terms - _EMPTY - {word(each).stem for each in cue},
        own=own - _EMPTY,
        focus=frozenset([phrase[-1].stem]) - _EMPTY if phrase else NOTHING,
        classifies=len(reading.words) > 1 and reading.words[1].sort == "term",
        possessed=bool(phrase) and f"the {phrase[-1].low} of " in plain.lower(),
        counted=plurals[0] if plurals else "",
        subject=_subject(reading),
        question=question,
    )


def _wants(text: str, reading: Reading, phrase: list[Word]) -> tuple[Wants, list[str]]:
    """The kind of answer, and the words that ask for it."""
    if not reading.english:
        return "quantity" if foreign.ASKS_FOR_NUMBER.search(text) else "thing", []
    first = reading.words[0].low if reading.words else ""
    if first in english.AUXILIARIES or first in ("if", "whether"):
        return "truth", []
    for wants, pattern in _PATTERNS.items():
        if cue := pattern.search(text[:300]):
            return wants, [each for each in cue[0].split() if each != cue.groupdict().get("topic")]
    for wants, nouns in _WANTING_NOUNS.items():
        if first != "how" and phrase and phrase[-1].stem in nouns:
            return wants, []
    return "thing", []


def _first_phrase(shown: list[Word]) -> list[Word]:
    """The first noun phrase: "monthly fee" in "what is the monthly fee for…"."""
    run: list[Word] = []
    for each in shown:
        inflected = each.verb and (each.low.endswith(("s", "ed")) or each.low in english.IRREGULAR)
        if each.sort == "term" and not (inflected and run and run[-1].low != "many"):
            run.append(each)
        elif each.low in ("do", "does", "did") or (run and each.low not in ("'", "-", "#")):
            break
    return run


def _subject(reading: Reading) -> frozenset[str]:
    """The terms between "do" or "can" and the verb."""
    found: list[str] = []
    started = False
    for each in reading.words:
        if not started:
            started = each.low in english.AUXILIARIES
        elif each.sort == "term" and not (found and each.verb):
            found.append(each.stem)
        elif each.low not in english.DETERMINERS:
            break
    return frozenset(found)
