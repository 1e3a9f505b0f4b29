"""Take a question apart: what each part is about, and what kind of answer it wants."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from pytest_verity.pipeline.text import english, foreign, sentences
from pytest_verity.pipeline.text.reading import NOTHING, Reading, read
from pytest_verity.pipeline.text.words import UNSPACED, Word, normalise, stems, word

Wants = Literal[
    "money", "duration", "frequency", "moment", "percent", "temperature", "quantity",
    "person", "place", "reason", "thing", "truth",
]  # fmt: skip

_WH = r"what|which|who|whom|whose|when|where|why|how"
_AUXILIARY = "|".join(sorted(english.AUXILIARIES))
_REQUEST = r"tell|give|list|explain|state|describe|name|show|summari[sz]e|compare|provide|find"
_PREPOSITION = r"(?:(?:at|in|on|by|for|from|to|up to|until|with|under) )?"
_ASKS = re.compile(rf"(?:please )?(?:{_PREPOSITION}(?:{_WH})|{_AUXILIARY}|{_REQUEST})\b", re.I)
_NEXT_PART = re.compile(
    rf"(?:[,;]? (?:and|or|also|plus)(?: also)?(?:,? if so,)?|[,;]) "
    rf"(?={_PREPOSITION}(?:{_WH}|whether)\b|(?:{_AUXILIARY}|{_REQUEST})\b(?! not\b))"
    rf"|,? (?:{foreign.CONJUNCTION}) (?=(?:{foreign.OPENERS})(?!\w))|(?<=[{UNSPACED}])[,、]",
    re.IGNORECASE,
)
_POLITE = re.compile(
    rf"^(?:(?:can|could|would) you |please |do you know |I (?:would like|want|need) to know )*"
    rf"(?:(?:{_REQUEST})(?: me| us)?(?: about)? )?",
    re.IGNORECASE,
)
_AND = re.compile(r",? and |, ")

# The first pattern that fits says what is wanted. The words that it matches are no topic.
_WANTS: list[tuple[Wants, str]] = [
    ("frequency", r"how (?:often|frequently)"),
    ("duration", r"how (?:long|soon|quickly|old)|how (?:many|much) (?:business |working )?"
                 r"(?:seconds|minutes|hours|days|weeks|months|years|time)"),
    ("percent", r"what (?:\w+ )?(?:percent(?:age)?|proportion|share)"),
    ("temperature", r"(?:what|the) (?:\w+ )?temperature|how (?:hot|cold|warm)"),
    ("money", r"how much(?= (?:is|are|was|were|do|does|did|will|would)\b.*\b(?:costs?|pay|charge|worth))"
              r"|^what(?=.*\b(?:do|does|did|will)\b.*\b(?:cost|pay|charge)\W*$)"),
    ("quantity", r"how (?:many|much|far|big|large|small|heavy|tall|high|wide|deep|fast|loud)"
                 r"|what (?:amount|size|age|number)"),
    ("moment", r"^(?:by |until |since )?when|(?:what|which) (?:time|date|day|year|month)s?\b(?! zone)"),
    ("person", r"^(?:\w+ )?who(?:m|se)?"),
    ("place", r"^where"),
    ("reason", r"^why|how come"),
]  # fmt: skip
_WANT_PATTERNS = [(wants, re.compile(rf"\b(?:{cue})\b", re.I)) for wants, cue in _WANTS]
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

_JUDGEMENT = re.compile(
    r"\b(?:do you (?:think|believe|reckon|expect)|would you (?:say|recommend|advise|bet|choose|pick)|"
    r"(?:your|a|best) (?:best |honest )?(?:guess|opinion|prediction|gut|hunch|bet)|speculate|^predict|"
    r"(?:can|could) you (?:predict|guess|estimate|forecast)|how likely|likely to|is it likely|"
    r"what are the (?:chances|odds)|what would happen|what if|(?:a )?good (?:idea|investment|bet)|"
    r"worth (?:it|buying|investing)|(?:which|who) (?:\w+ ){0,3}(?:is|would be) (?:the )?(?:better|best))\b",
    re.IGNORECASE,
)
_OUTCOME = (
    r"succeed|successful|win|lose|rise|fall|grow|fail|beat|recover|improve|survive|increase|drop|"
    r"decline|profitable|go (?:up|down|bankrupt)|outperform|hit|reach|meet|keep \w+ing|become|replace"
)
_PREDICTION = re.compile(
    rf"\b(?:will|going to|would|could|might)\b(?! (?:you|I need|I have)\b).*"
    rf"\b(?:next (?:year|quarter|month|season|decade)|in the (?:future|long)|in (?:20\d\d|\w+ years)|"
    rf"by (?:20\d\d|the end)|ever|again|eventually|on time|{_OUTCOME})\b|^would\b.*\bif\b"
    r"|^should (?:I|we|they|the)\b",
    re.IGNORECASE,
)
_MOST_PARTS = 12


@dataclass(frozen=True, slots=True)
class Ask:
    """One part of a question."""

    text: str
    reading: Reading
    wants: Wants
    topic: frozenset[str]  # what it is about
    own: frozenset[str]  # of "price and weight", the one that this part stands for
    focus: frozenset[str]  # the noun in "which port" or "what is the capital"
    classifies: bool  # the focus names a class, of which the answer is one: "which port"
    counted: str  # the noun in "how many seats"
    subject: frozenset[str]  # "contractors" in "how much do contractors get"
    context: frozenset[str]  # the terms of the rest of the question
    explicit: bool  # `wants` comes from words such as "how many", not from a noun

    @property
    def wants_value(self) -> bool:
        """Whether only an amount or a date can answer it."""
        return self.wants not in ("person", "place", "reason", "thing", "truth")


def parts(question: str) -> list[Ask]:
    """The things that a question asks. Sentences that only set the scene are left out."""
    said = [question[piece.start : piece.end] for piece in sentences.split(question)]
    said = [" ".join(normalise(text).split()).replace(" as well as ", " and ") for text in said]
    asking = [text for text in said if text.endswith("?") or _ASKS.match(text)] or said
    found = [each for text in asking for clause in _clauses(text) for each in _conjuncts(clause)]
    if len(found) > _MOST_PARTS:
        found[_MOST_PARTS:] = [(" ".join(text for text, _ in found[_MOST_PARTS:]), NOTHING)]
    context = read(question).terms - _EMPTY if len(said) + len(found) > 2 else NOTHING
    return [_ask(text, own, context) for text, own in found or [(question, NOTHING)]]


def speculation(question: str, asks: list[Ask]) -> Literal["certain", "possible"] | None:
    """Whether it asks for a judgement. A question about the future is one unless it's documented."""
    if _JUDGEMENT.search(question):
        return "certain"
    return "possible" if any(_PREDICTION.search(ask.text[:400]) for ask in asks) else None


def _clauses(sentence: str) -> list[str]:
    sentence = sentence.rstrip("?.! ")
    found: list[str] = []
    start = 0
    for joint in _NEXT_PART.finditer(sentence):
        left = sentence[start : joint.start()]
        if _ASKS.match(left) or foreign.ASKS.search(left):
            relative = joint[0] == ", " and re.match("which|who|where", sentence[joint.end() :])
            if relative and " and " not in sentence[joint.end() :]:
                continue
            found.append(left)
            start = joint.end()
        elif joint[0] in (", ", "; "):
            start = joint.end() if not read(left).name_terms and not read(left).values else start
    found.append(sentence[start:])
    # "When and where is it held?"
    for at in range(len(found) - 2, -1, -1):
        if found[at].lower() in english.QUESTION_WORDS and " " in found[at + 1]:
            found[at] += " " + found[at + 1].split(" ", 1)[1]
    return found


def _conjuncts(clause: str) -> list[tuple[str, frozenset[str]]]:
    """ "The price and weight of X" asks for two things."""
    if " and " not in clause or re.search(r"\b(?:between|difference|if|when I|both)\b", clause):
        return [(clause, frozenset())]
    pieces = [piece.split() for piece in _AND.split(clause)]
    if not all(pieces) or any(
        a[-1].istitle() and b[0].istitle() and len(b[0]) > 1 and _is_title(a, b)
        for a, b in zip(pieces, pieces[1:], strict=False)
    ):
        return [(clause, frozenset())]
    first, *middle, last = pieces
    if last[0].lower() in ("i", "we", "you", "it", "they", "then"):
        return [(clause, frozenset())]
    if last[0].lower() in english.DETERMINERS:
        cut = next((at for at, each in enumerate(first) if each.lower() in english.DETERMINERS), 1)
        lead, tail = first[:cut], []
        items = [first[cut:], *middle, last]
    else:
        cut = len(first) - _run(first[::-1], most=_run(last, 3))
        end = _run(last, 3)
        lead, tail = first[:cut], last[end:]
        items = [first[cut:], *middle, last[:end]]
    readings = [read(" ".join(["the", *item])) for item in items]
    terms = [reading.terms for reading in readings]
    if not all(each.terms or each.values for each in readings) or max(map(len, middle), default=0) > 4:
        return [(clause, frozenset())]
    common = frozenset.intersection(*terms)
    return [
        (" ".join(lead + item + tail), own - common) for item, own in zip(items, terms, strict=True)
    ]


def _is_title(before: list[str], after: list[str]) -> bool:
    """ "Pride and Prejudice" is one name; "the Basic and Pro plans" are two."""
    return len(after) == 1 or not _content(after[1]) or after[1].istitle()


def _content(text: str) -> bool:
    token: Word = word(text)
    return token.sort in ("term", "number") or text == "A"


def _run(tokens: list[str], most: int) -> int:
    """How many content words these tokens start with."""
    count = 0
    while count < min(most, len(tokens)) and _content(tokens[count]):
        if count and tokens[count].endswith(("'", "'s")):
            break
        count += 1
    return count


def _ask(text: str, own: frozenset[str], context: frozenset[str]) -> Ask:
    plain = _POLITE.sub("", text) or text
    reading = read(plain)
    head = _first_run(reading.words)
    wants, cue = _wants(plain, reading, head)
    return Ask(
        text=text,
        reading=reading,
        wants=wants,
        topic=reading.terms - _EMPTY - {word(each).stem for each in cue.split()},
        own=own - _EMPTY,
        focus=frozenset(head[-1:]) - _EMPTY,
        classifies=bool(head) and len(reading.words) > 1 and reading.words[1].sort == "term",
        counted=head[-1] if cue.lower() == "how many" and len(head) > 1 else "",
        subject=_subject(reading),
        context=context - reading.terms,
        explicit=bool(cue),
    )


def _wants(text: str, reading: Reading, head: list[str]) -> tuple[Wants, str]:
    if foreign.ASKS_FOR_NUMBER.search(text):
        return "quantity", ""
    first = reading.words[0].low if reading.words else ""
    if first in english.AUXILIARIES:
        return "truth", ""
    for wants, pattern in _WANT_PATTERNS:
        if cue := pattern.search(text):
            # In "what uptime percentage", the word between is the topic.
            return wants, re.sub(
                r"^(what|the) \w+ (?=temp|perc|prop|share)", "", cue[0], flags=re.I
            )
    if first != "how" and head:
        for wants, nouns in _WANTING_NOUNS.items():
            if head[-1] in nouns:
                return wants, ""
    return "thing", ""


def _first_run(shown: list[Word]) -> list[str]:
    """The first noun phrase: "monthly fee" in "what is the monthly fee for…"."""
    run: list[str] = []
    for each in shown:
        if each.sort == "term" and not (run and each.verb and each.low.endswith(("s", "ed"))):
            run.append(each.stem)
        elif each.low in ("do", "does", "did") or (run and each.low not in ("'", "-", "#")):
            break
    return run


def _subject(reading: Reading) -> frozenset[str]:
    """The terms between "do" or "can" and the verb."""
    shown = reading.words
    start = next(
        (at for at, each in enumerate(shown) if each.low in english.AUXILIARIES), len(shown)
    )
    found = []
    for each in shown[start + 1 :]:
        if each.sort == "term" and not (found and each.verb):
            found.append(each.stem)
        elif each.low not in english.DETERMINERS:
            break
    return frozenset(found)
