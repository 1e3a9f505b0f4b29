"""What a clause says, as far as rules can tell: its terms, values, names and negation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import pairwise
from typing import Any, TypeVar

from pytest_verity.text import english, foreign, listed, scan
from pytest_verity.text.values import CALENDAR, Value
from pytest_verity.text.words import Word, word, words

T = TypeVar("T")

_ENDS_NEGATION = listed(", ; : ( ) but if because that which when unless so while although though")
_SEPARATORS = listed(", ; ( / and but while whereas or versus vs against compared y et und")
_ORDINALS = {number: name for name, number in english.ORDINALS.items()}
_VALUE = Word("#", "#", "#", "mark")
NOTHING: frozenset[str] = frozenset()


@dataclass(slots=True)
class Reading:
    """Terms are the stems of content words outside any value."""

    words: list[Word]  # with each word of a value blanked
    values: list[Value]
    terms: frozenset[str]
    lows: frozenset[str]  # every word, in lower case
    names: list[tuple[Word, ...]]
    name_terms: frozenset[str]
    subject: frozenset[str]  # the terms before the verb
    negated: tuple[str, ...]  # the terms after a "not", in order
    lacking: frozenset[str]  # the terms after "without" or "non-"
    english: bool
    source: Sequence[Word]  # the words as they were
    derived: dict[object, Any] = field(default_factory=dict, init=False)


def once(derive: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """Work something out once for each reading. The result is shared, so don't change it."""

    @wraps(derive)
    def kept(reading: Reading) -> T:
        if derive not in reading.derived:
            reading.derived[derive] = derive(reading)
        result: T = reading.derived[derive]
        return result

    return kept


def read(text: str) -> Reading:
    """Read one clause."""
    return read_words(words(text))


def read_words(source: Sequence[Word], in_english: bool | None = None) -> Reading:
    """Read one clause that has been split into words."""
    values, labels = scan.values(source)
    shown = list(source)
    for value in values:
        shown[value.start : value.end] = [_VALUE] * (value.end - value.start)
    for at in labels:
        shown[at] = replace(shown[at], sort="term", capital=True)
    lows = frozenset([each.low for each in shown])
    if in_english is None:
        in_english = _is_english(source, lows)
    if not in_english:
        shown = [_as_foreign(each) for each in shown]
    if values and not lows.isdisjoint(english.ORDINAL_SUFFIXES):
        values = _without_ordinals(values, shown)
    if "a" in lows or "i" in lows:
        _keep_letters(shown)
    names = _names(shown, in_english)
    negated, lacking = ((), NOTHING) if lows.isdisjoint(english.NEGATORS) else _negation(shown)
    if "free" in lows and "-" in lows:
        lacking |= _free_of(shown)
    return Reading(
        words=shown,
        values=values,
        terms=frozenset([each.stem for each in shown if each.sort == "term"]),
        lows=lows,
        names=names,
        name_terms=frozenset([each.stem for name in names for each in name]),
        subject=_subject(shown),
        negated=negated,
        lacking=lacking,
        english=in_english,
        source=source,
    )


def segments(reading: Reading) -> list[Reading]:
    """Cut "$10 for adults and $5 for children" in two, so that each value has its own words."""
    cuts = [0]
    seen: dict[str, Value] = {}
    for value in reading.values:
        earlier = seen.get(value.kind)
        rivals = earlier and not (earlier.noun and value.noun and earlier.noun != value.noun)
        if earlier and rivals and value.bound != "to":
            gap = range(max(earlier.end, cuts[-1] + 1), value.start)
            if cut := max((at for at in gap if reading.words[at].low in _SEPARATORS), default=0):
                cuts.append(cut)
                seen = {other.kind: other for other in seen.values() if other.start > cut}
        seen[value.kind] = value
    if len(cuts) == 1:
        return [reading]
    edges = pairwise([*cuts, len(reading.source)])
    return [read_words(reading.source[start:end], reading.english) for start, end in edges]


def left_out(first: Reading, later: Reading) -> frozenset[str]:
    """The terms of a sentence's first segment that a later one shares without repeating them."""

    def before_value(reading: Reading) -> list[str]:
        end = max(
            (value.start for value in reading.values if value.kind not in CALENDAR), default=None
        )
        end = reading.values[0].start if end is None and reading.values else end
        return [word.stem for word in reading.words[:end] if word.sort == "term"]

    lead, own = before_value(first), frozenset(before_value(later))
    if not own:
        return frozenset(lead)  # "Tickets cost $10 for adults and $5 for children"
    if first.subject and not later.subject and set(lead) - first.subject <= _verbs(first):
        return frozenset(lead) - first.subject  # "Adults pay $10, children $5"
    return first.subject if not later.subject else NOTHING  # "Acme made $10 and a profit of $5"


def _verbs(reading: Reading) -> set[str]:
    return {word.stem for word in reading.words if word.verb}


def opens_with_pronoun(reading: Reading) -> bool:
    """Whether a clause starts with "it" or "their". "This lease" names its own subject."""
    first, second = [*reading.words[:2], _VALUE, _VALUE][:2]
    points = first.low in ("this", "these", "those", "both")
    return first.low in english.PRONOUNS and not (
        points and second.sort == "term" and not second.verb
    )


def verb_at(shown: Sequence[Word]) -> int | None:
    """Where the main verb seems to be."""
    guess = None
    for at, each in enumerate(shown):
        if not each.verb or (each.capital and at > 0):
            continue
        if each.low in english.AUXILIARIES:
            return at if guess is None or at - guess <= 2 else guess
        if guess is None and at and _agrees(shown[at - 1], each):
            guess = at
    return guess if guess is not None else _unlisted_verb(shown)


def _agrees(before: Word, verb: Word) -> bool:
    """Tell "staff leave" and "it leaves" from "annual leave" and "the leaves"."""
    if before.low in english.DETERMINERS - {"this", "that"} or before.low in english.PREPOSITIONS:
        return False
    inflected = verb.low.endswith(("s", "ed")) or verb.low in english.IRREGULAR
    return inflected or before.sort != "term" or is_plural(before) or verb.low in ("cost", "set")


def is_plural(noun: Word) -> bool:
    """Whether a word looks like a plural noun."""
    regular = noun.low.endswith("s") and not noun.low.endswith(("ss", "us", "is"))
    return regular or noun.low in ("staff", "people", "children", "men", "women", "police")


def _unlisted_verb(shown: Sequence[Word]) -> int | None:
    """ "Contractors file…" and "the clerk files…": one of the two words has the -s."""
    if len(shown) < 4 or shown[1].low in english.DETERMINERS:
        return None  # too short for a sentence, or a command
    for at in range(1, min(5, len(shown) - 2)):
        before, each, after = shown[at - 1 : at + 2]
        if before.sort == each.sort == "term" and not each.capital and after.low != ":":
            takes_object = (
                after.low in english.DETERMINERS or after.sort == "number" or after.low == "#"
            )
            if is_plural(before) != is_plural(each) and (is_plural(before) or takes_object):
                return at
        elif each.sort != "term" and at > 1:
            break
    return None


def _subject(shown: Sequence[Word]) -> frozenset[str]:
    verb = verb_at(shown)
    if not verb:
        return NOTHING
    start = max((at for at in range(verb - 1) if shown[at].low in (",", ":")), default=0)
    return frozenset([each.stem for each in shown[start:verb] if each.sort == "term"])


def _is_english(source: Sequence[Word], lows: frozenset[str]) -> bool:
    theirs = len(lows & foreign.FUNCTION_WORDS)
    if not theirs and not lows.isdisjoint(english.FUNCTION_WORDS):
        return True
    ours = len(lows & english.FUNCTION_WORDS)
    if ours != theirs:
        return ours > theirs
    return all(each.text.isascii() for each in source if each.sort == "term")


def _as_foreign(each: Word) -> Word:
    if each.low in foreign.FUNCTION_WORDS:
        return replace(each, sort="function", verb=False)
    return replace(each, verb=False) if each.verb else each


def _without_ordinals(values: list[Value], shown: list[Word]) -> list[Value]:
    """Make "2nd" the term "second"."""
    kept = []
    for value in values:
        if value.noun in english.ORDINAL_SUFFIXES or (
            value.end < len(shown) and shown[value.end].low in english.ORDINAL_SUFFIXES
        ):
            rank = int(value.figure)
            shown[value.end] = word(_ORDINALS.get(rank, f"n{rank}th"))
        else:
            kept.append(value)
    return kept


def _free_of(shown: list[Word]) -> frozenset[str]:
    """ "Nut-free" is "without nuts"."""
    found = set()
    for at in range(2, len(shown)):
        if (shown[at - 1].low, shown[at].low) == ("-", "free"):
            found.add(shown[at - 2].stem)
            shown[at] = replace(shown[at], sort="function")
    return frozenset(found)


def _keep_letters(shown: list[Word]) -> None:
    """In "line A" and "phase I" the letter is a name."""
    for at in range(1, len(shown)):
        before = shown[at - 1]
        named = before.low in scan.LABEL_NOUNS or (before.capital and before.sort == "term")
        if (shown[at].text == "A" and named) or (shown[at].text == "I" and before.low == "phase"):
            shown[at] = replace(shown[at], sort="term")


def _names(shown: Sequence[Word], in_english: bool) -> list[tuple[Word, ...]]:
    names: list[tuple[Word, ...]] = []
    last = -2
    for at, each in enumerate(shown):
        if each.sort != "term":
            continue
        coded = not each.stem.isalpha() and each.stem.isascii() and not each.low.endswith("th")
        if not (coded or (each.capital and in_english)):
            continue
        opens = at == 0 or shown[at - 1].low in (":", '"', "(", ".", "|", "-", "—", "–", "•")
        if opens and not coded and each.text[1:] == each.text[1:].lower():
            after = shown[at + 1] if at + 1 < len(shown) else _VALUE
            # Any word has a capital here. It's a name if another follows, or it owns something.
            if not ((after.capital and after.sort == "term" and not each.verb) or "'" in each.text):
                continue
        if last == at - 1:
            names[-1] = (*names[-1], each)
        else:
            names.append((each,))
        last = at
    return names


def _negation(shown: Sequence[Word]) -> tuple[tuple[str, ...], frozenset[str]]:
    negated: list[str] = []
    lacking: list[str] = []
    for at, each in enumerate(shown):
        following = shown[at + 1].low if at + 1 < len(shown) else ""
        if each.sort != "negator" or (each.low == "not" and following in ("only", "just")):
            continue
        scope = []
        for later in shown[at + 1 : at + 16]:
            if later.low in _ENDS_NEGATION:
                break
            if later.sort == "term" or later is _VALUE:
                scope.append(later.stem)
        if each.low in ("without", "non"):
            lacking += scope[: 1 if each.low == "non" else 2]
        elif scope or (at and following not in (",", ";")):
            negated += scope or [earlier.stem for earlier in shown[:at] if earlier.sort == "term"]
    return tuple(negated), frozenset(lacking)
