"""Cut a question into the things that it asks, and say what kind of answer each wants.

"How much is the D20, and who repairs it?" has two parts: one wants money, and one a person.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pytest_verity.rules import languages
from pytest_verity.rules.reading import NOTHING, Reading, is_inflected, is_plural, read
from pytest_verity.rules.words import Word, word
from pytest_verity.text import english, listed, sentences
from pytest_verity.text.patterns import pattern
from pytest_verity.text.words import normalise, stems

Wants = Literal[
    "money", "duration", "frequency", "moment", "percent", "temperature", "quantity",
    "person", "place", "reason", "thing", "truth",
]  # fmt: skip

_REQUEST = r"tell|give|list|explain|state|describe|name|show|summari[sz]e|compare|provide|find"
_PREPOSITION = r"(?:at|in|on|by|for|from|to|up to|until|with|under)"
_WH = rf"(?:{_PREPOSITION} )?(?:what|which|who|whom|whose|when|where|why|how)"
_VERB = "|".join([*sorted(english.AUXILIARIES), _REQUEST])
_ASKS = pattern(rf"(?:please )?(?:{_WH}|{_VERB})\b", re.IGNORECASE)
# Where another question starts within a sentence: "…, and when does it open?"
_NEXT_QUESTION = pattern(
    rf"(?:[,;]? (?:and|or|also|plus)(?: also)?(?:,? if so,?)?|[,;]) "
    rf"(?=(?:{_WH}|whether)\b|(?:{_VERB})\b(?! not\b))"
    rf"|,? (?:{languages.CONJUNCTION}) (?=(?:{languages.OPENERS})(?!\w))"
    r"|[,、](?=[^ -ɏ])"  # in scripts that put no space after a comma
)
_AND = pattern(r",? and |, ")
_ONE_THING = pattern(r"\b(?:between|difference|if|when I|both)\b")
_OPENS_CLAUSE = listed("i we you it they then")
_MOST_PARTS = 12  # the rest count as one
_LONGEST_ITEM = 4  # words, in a list such as "the price, weight and colour"
_LONGEST_NOUN_PHRASE = 3
_SEARCHED_LENGTH = 300  # characters in which a cue is looked for, which bounds the work

_POLITE = pattern(
    r"(?:(?:can|could|would) you (?=please|\w+ (?:me|us)|explain)|please |do you know |"
    r"I (?:would like|want|need) to know )*"
    rf"(?:(?:{_REQUEST})(?: me| us)?(?: about)? )?",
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
_PATTERNS = {wants: pattern(rf"(?:{cue})\b") for wants, cue in _CUES.items()}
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
# Words of a question that say nothing of its topic.
_EMPTY = stems("need want know like able possible kind type sort much many thing way currently now")


@dataclass(slots=True)
class Ask:
    """One thing that a question asks for, with what the rules need to recognise its answer.

    "How many seats does the hall have, and who books it?" makes two of these. The first `wants` a
    quantity, its `counted` noun is "seat", and its `topic` is the stems of "seats" and "hall".
    """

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


class _Subquestion(NamedTuple):
    text: str
    own: frozenset[str] = NOTHING  # the terms that it doesn't share with its neighbours in a list


def parts(question: str) -> list[Ask]:
    """The things that a question asks; at least one. Sentences that set the scene are left out.

    Example:
        >>> [(ask.text, ask.wants) for ask in parts("I moved. When is it open, and where is it?")]
        [('When is it open', 'moment'), ('where is it', 'place')]
    """
    said = [question[piece.start : piece.end] for piece in sentences.split(question)]
    said = [" ".join(normalise(text).split()).replace(" as well as ", " and ") for text in said]
    asking = [text for text in said if text.endswith("?") or _ASKS.match(text)] or said
    found = [each for text in asking for clause in _clauses(text) for each in _conjuncts(clause)]
    if len(found) > _MOST_PARTS:
        found[_MOST_PARTS:] = [_Subquestion(" ".join(each.text for each in found[_MOST_PARTS:]))]
    return [_ask(text, own, question) for text, own in found or [_Subquestion(question)]]


def _clauses(sentence: str) -> list[str]:
    """The questions in a sentence, without a lead-in such as "Sorry to ask again,"."""
    sentence = sentence.rstrip("?.! ")
    found: list[str] = []
    start = 0
    for joint in _NEXT_QUESTION.finditer(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        relative = joint[0] == ", " and right.startswith(("which", "who")) and " and " not in right
        if _ASKS.match(left) or languages.ASKS.search(left):
            if not relative:
                found.append(left)
                start = joint.end()
        elif joint[0] in (", ", "; ") and not _narrows(left):
            start = joint.end()
    return [*found, sentence[start:]]


def _narrows(lead: str) -> bool:
    """Whether the words before a question say what it is about: "For students, …"."""
    reading = read(lead)
    return bool(reading.name_terms or reading.values or lead.lower().startswith("for "))


def _conjuncts(clause: str) -> list[_Subquestion]:
    """One question for each item of a list: "the price and weight of X" asks for two things."""
    whole = [_Subquestion(clause)]
    if " and " not in clause or _ONE_THING.search(clause):
        return whole
    pieces = [piece.split() for piece in _AND.split(clause)]
    if not all(pieces):
        return whole
    first, *middle, last = pieces
    if last[0].lower() in _OPENS_CLAUSE or any(len(item) > _LONGEST_ITEM for item in middle):
        return whole
    start, end = _list_edges(first, last)
    items = [first[start:], *middle, last[:end]]
    readings = [read(" ".join(["the", *item])) for item in items]
    if not all(each.terms or each.values for each in readings):
        return whole
    common = frozenset.intersection(*(each.terms for each in readings))
    return [
        _Subquestion(" ".join(first[:start] + item + last[end:]), reading.terms - common)
        for item, reading in zip(items, readings, strict=True)
    ]


def _list_edges(first: list[str], last: list[str]) -> tuple[int, int]:
    """Where a list starts among the words before its first comma, and ends after its "and"."""
    if last[0].lower() in english.DETERMINERS:
        articles = (at for at, each in enumerate(first) if each.lower() in english.DETERMINERS)
        return next(articles, 1), len(last)
    end = _content_words(last, _LONGEST_NOUN_PHRASE)
    return len(first) - _content_words(first[::-1], end), end


def _is_content(text: str) -> bool:
    return word(text).sort in ("term", "number") or text == "A"


def _content_words(tokens: list[str], most: int) -> int:
    """How many content words these tokens start with, up to a possessive."""
    count = 0
    while count < min(most, len(tokens)) and _is_content(tokens[count]):
        if count and tokens[count].endswith(("'", "'s")):
            break
        count += 1
    return count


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
        return "quantity" if languages.ASKS_FOR_NUMBER.search(text) else "thing", []
    first = reading.words[0].low if reading.words else ""
    if first in english.AUXILIARIES or first in ("if", "whether"):
        return "truth", []
    for wants, cues in _PATTERNS.items():
        if cue := cues.search(text[:_SEARCHED_LENGTH]):
            return wants, [each for each in cue[0].split() if each != cue.groupdict().get("topic")]
    for wants, nouns in _WANTING_NOUNS.items():
        if first != "how" and phrase and phrase[-1].stem in nouns:
            return wants, []
    return "thing", []


def _first_phrase(shown: list[Word]) -> list[Word]:
    """The first noun phrase: "monthly fee" in "what is the monthly fee for…"."""
    run: list[Word] = []
    for each in shown:
        is_the_verb = each.verb and is_inflected(each) and run and run[-1].low != "many"
        if each.sort == "term" and not is_the_verb:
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
