"""What a clause says, as far as rules can tell: its terms, values, names and negation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import pairwise
from typing import Any, TypeVar

from pytest_verity.rules import languages, value_grammar
from pytest_verity.rules.values import CALENDAR, Value
from pytest_verity.rules.words import Word, offsets, split, word
from pytest_verity.text import english, listed

T = TypeVar("T")

_ENDS_NEGATION = listed(", ; : ( ) but if because that which when unless so while although though")
_SEPARATORS = listed(", ; ( / and but while whereas or versus vs against compared y et und")
_ORDINALS = {str(number): name for name, number in english.ORDINALS.items()}
_ORDINAL_SUFFIXES = listed("st nd rd th")
_VALUE = Word("#", "#", "#", "mark")  # stands for each word of a value
_BEFORE_SENTENCE = listed(': " ( . | - — – •')  # any word may have a capital after these
_LONGEST_SUBJECT = 4  # words, before a verb that isn't on our list
_LONGEST_NEGATION = 15  # words that one "not" may govern
NOTHING: frozenset[str] = frozenset()


@dataclass(slots=True)
class Reading:
    """One clause's terms, values, names and negation, as `read` finds them.

    Its terms are the stems of its content words outside any value. "Acme doesn't ship sofas within
    5 days" has the terms "acm", "ship" and "sofa", the subject "acm", and the value "within 5
    days". Its last two terms, and the value, are negated.
    """

    words: list[Word]  # with each word of a value blanked
    values: list[Value]
    terms: frozenset[str]
    spellings: frozenset[str]  # every word, in lower case
    names: list[tuple[Word, ...]]
    name_terms: frozenset[str]
    subject: frozenset[str]  # the terms before the verb
    negated: tuple[str, ...]  # the terms after a "not", in order
    lacking: frozenset[str]  # the terms after "without" or "non-"
    english: bool
    source: Sequence[Word]  # the words as they were
    text: str  # in its normal spelling
    derived: dict[object, Any] = field(default_factory=dict, init=False)  # kept by `once`


def once(derive: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """Work something out once for each reading. The result is shared, so don't change it."""

    @wraps(derive)
    def kept(reading: Reading) -> T:
        if derive not in reading.derived:
            reading.derived[derive] = derive(reading)
        result: T = reading.derived[derive]
        return result

    return kept


def read(text: str, in_english: bool | None = None) -> Reading:
    """Read one clause. Its language is guessed, unless it is given."""
    text, source = split(text)
    values, labels = value_grammar.find(text, source)
    shown = list(source)
    for value in values:
        shown[value.start : value.end] = [_VALUE] * (value.end - value.start)
    for at in labels:
        _make_term(shown, at)
    spellings = frozenset([each.low for each in shown])
    if in_english is None:
        in_english = _is_english(source, spellings)
    if not in_english:
        shown = [_as_foreign(each) for each in shown]
    if "a" in spellings or "i" in spellings:
        _keep_letters(shown)
    names = _names(shown, in_english)
    negated, lacking = ((), NOTHING) if spellings.isdisjoint(english.NEGATORS) else _negation(shown)
    if "free" in spellings and "-" in spellings:
        lacking |= _free_of(shown)
    return Reading(
        words=shown,
        values=values,
        terms=frozenset([each.stem for each in shown if each.sort == "term"]),
        spellings=spellings,
        names=names,
        name_terms=frozenset([each.stem for name in names for each in name]),
        subject=_subject(shown),
        negated=negated,
        lacking=lacking,
        english=in_english,
        source=source,
        text=text,
    )


def segments(reading: Reading) -> list[Reading]:
    """Cut "$10 for adults and $5 for children" in two, so that each value has its own words."""
    cuts = [0]
    seen: dict[str, Value] = {}
    for value in reading.values:
        earlier = seen.get(value.kind)
        count_other_things = earlier and earlier.noun and value.noun not in ("", earlier.noun)
        if earlier and not count_other_things and value.bound != "to":
            gap = range(max(earlier.end, cuts[-1] + 1), value.start)
            if cut := max((at for at in gap if reading.words[at].low in _SEPARATORS), default=0):
                cuts.append(cut)
                seen = {other.kind: other for other in seen.values() if other.start > cut}
        seen[value.kind] = value
    if len(cuts) == 1:
        return [reading]
    starts = offsets(reading.text, reading.source)
    edges = pairwise([*(starts[cut] for cut in cuts), len(reading.text)])
    return [read(reading.text[start:end].rstrip(), reading.english) for start, end in edges]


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
    noun_follows = second.sort == "term" and not second.verb
    return first.low in english.PRONOUNS and not (points and noun_follows)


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
    """Whether a word is the verb of the one before it: "staff leave", but not "annual leave"."""
    if before.low in english.DETERMINERS - {"this", "that"} or before.low in english.PREPOSITIONS:
        return False
    is_past = verb.low in ("cost", "set")  # these never change
    return is_inflected(verb) or is_past or before.sort != "term" or is_plural(before)


def is_inflected(verb: Word) -> bool:
    """Whether a verb has a form that needs a subject: "leaves" or "left", but not "leave"."""
    return verb.low.endswith(("s", "ed")) or verb.low in english.IRREGULAR


def is_plural(noun: Word) -> bool:
    """Whether a word looks like a plural noun."""
    regular = noun.low.endswith("s") and not noun.low.endswith(("ss", "us", "is"))
    return regular or noun.low in ("staff", "people", "children", "men", "women", "police")


def _unlisted_verb(shown: Sequence[Word]) -> int | None:
    """The place of a verb that isn't on our list.

    In "contractors file…" and "the clerk files a…", just one of the two words ends in -s.
    """
    if len(shown) < 4 or shown[1].low in english.DETERMINERS:
        return None  # too short for a sentence, or a command
    for at in range(1, min(_LONGEST_SUBJECT + 1, len(shown) - 2)):
        before, each, after = shown[at - 1 : at + 2]
        if before.sort == each.sort == "term" and not each.capital and after.low != ":":
            takes_object = after.low in english.DETERMINERS or after is _VALUE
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


def _is_english(source: Sequence[Word], spellings: frozenset[str]) -> bool:
    theirs = len(spellings & languages.FUNCTION_WORDS)
    if not theirs and not spellings.isdisjoint(english.FUNCTION_WORDS):
        return True
    ours = len(spellings & english.FUNCTION_WORDS)
    if ours != theirs:
        return ours > theirs
    return all(each.text.isascii() for each in source if each.sort == "term")


def _as_foreign(each: Word) -> Word:
    if each.low in languages.FUNCTION_WORDS:
        return replace(each, sort="function", verb=False)
    return replace(each, verb=False) if each.verb else each


def _make_term(shown: list[Word], at: int) -> None:
    """Make a number that is no value a term: "2nd" becomes "second", and "room 12" a name."""
    number = shown[at].low
    if any(each.low in _ORDINAL_SUFFIXES for each in shown[at + 1 : at + 2]):
        shown[at : at + 2] = _VALUE, word(_ORDINALS.get(number, f"n{number}th"))
    else:
        shown[at] = replace(shown[at], sort="term", capital=True)


def _free_of(shown: list[Word]) -> frozenset[str]:
    """What a clause says that something is without, as in "nut-free"."""
    found = set()
    for at in range(2, len(shown)):
        if (shown[at - 1].low, shown[at].low) == ("-", "free"):
            found.add(shown[at - 2].stem)
            shown[at] = replace(shown[at], sort="function")
    return frozenset(found)


def _keep_letters(shown: list[Word]) -> None:
    """Make "A" and "I" names after a noun, as all other letters are: "plan A" isn't "plan B"."""
    for at in range(1, len(shown)):
        before, letter = shown[at - 1], shown[at].text
        if letter not in ("A", "I"):
            continue
        after_name = before.capital and before.sort == "term"
        verb_follows = any(each.verb for each in shown[at + 1 : at + 2])  # "the plan I chose"
        is_letter = letter == "A" or not verb_follows
        if is_letter and (after_name or before.low in value_grammar.LABEL_NOUNS):
            shown[at] = replace(shown[at], sort="term")


def _is_name(shown: Sequence[Word], at: int, in_english: bool) -> bool:
    """Whether a term is a code such as D20, or has a capital that its place doesn't explain."""
    each = shown[at]
    is_code = each.stem.isascii() and not each.stem.isalpha()
    if is_code and not each.low.endswith("th"):  # an ordinal is no code
        return True
    if not (each.capital and in_english):
        return False
    opens = at == 0 or shown[at - 1].low in _BEFORE_SENTENCE
    if not opens or each.text[1:] != each.text[1:].lower():
        return True
    after = shown[at + 1] if at + 1 < len(shown) else _VALUE
    name_follows = after.capital and after.sort == "term" and not each.verb
    return name_follows or "'" in each.text


def _names(shown: Sequence[Word], in_english: bool) -> list[tuple[Word, ...]]:
    names: list[tuple[Word, ...]] = []
    last = -2
    for at, each in enumerate(shown):
        is_plain = not each.capital and each.stem.isalpha()  # most words are, and this is quick
        if is_plain or each.sort != "term" or not _is_name(shown, at, in_english):
            continue
        if last == at - 1:
            names[-1] = (*names[-1], each)
        else:
            names.append((each,))
        last = at
    return names


def _negation(shown: Sequence[Word]) -> tuple[tuple[str, ...], frozenset[str]]:
    """The terms that a "not" governs, and those that "without" or "non-" does."""
    negated: list[str] = []
    lacking: list[str] = []
    for at, each in enumerate(shown):
        following = shown[at + 1].low if at + 1 < len(shown) else ""
        if each.sort != "negator" or (each.low == "not" and following in ("only", "just")):
            continue
        scope = []
        for later in shown[at + 1 : at + 1 + _LONGEST_NEGATION]:
            if later.low in _ENDS_NEGATION:
                break
            if later.sort == "term" or later is _VALUE:
                scope.append(later.stem)
        if each.low in ("without", "non"):
            lacking += scope[: 1 if each.low == "non" else 2]
        elif scope:
            negated += scope
        elif following not in (",", ";"):  # "Pets: no" denies what stands before it
            negated += [earlier.stem for earlier in shown[:at] if earlier.sort == "term"]
    return tuple(negated), frozenset(lacking)
