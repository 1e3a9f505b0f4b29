"""Find every value in a run of words, with its bounds and ranges."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_verity.text import amounts, dates, listed
from pytest_verity.text.units import MAGNITUDES, PERIODS, UNITS
from pytest_verity.text.values import TEMPORAL, Value, rank
from pytest_verity.text.words import Word

_PADDING = [""] * 6  # lets a reader look past either end


def _phrases(**table: str) -> dict[tuple[str, ...], str]:
    return {
        tuple(phrase.split()): bound
        for bound, listed in table.items()
        for phrase in listed.split(",")
    }


_BEFORE_AMOUNT = _phrases(
    most="up to, at most, no more than, not more than, not exceed, not exceeding, no longer than, "
    "no later than, no greater than, ≤, < =",
    within="within",
    under="under, below, less than, fewer than, lower than, younger than, shorter than, <",
    least="at least, no less than, not less than, no fewer than, ≥, > =",
    over="over, above, more than, greater than, higher than, older than, longer than, exceeding, "
    "exceeds, exceed, in excess of, >",
    about="about, around, approximately, roughly, nearly, almost, circa, ~",
)
_BEFORE_MOMENT = _phrases(under="before", over="after")
_AFTER_AMOUNT = _phrases(
    most="or less, or fewer, or under, or below, or younger, and under, at most",
    least="or more, or over, or above, or older, or higher, and over, and above, at least",
)
_BOUND_ENDS = frozenset(phrase[-1] for phrase in (*_BEFORE_AMOUNT, *_BEFORE_MOMENT))
_BOUND_NOUNS = {"maximum": "most", "max": "most", "minimum": "least", "limit": "most"}
_BEFORE_MEASURES = _BOUND_ENDS | listed(
    "age aged score total population size rate count maximum minimum max all every after before "
    "until last first top least most now still another"
)
_AFTER_ARTICLE = UNITS.keys() | MAGNITUDES.keys()  # "a week", "a million"
_OPENERS = amounts.OPENERS | dates.OPENERS

# After one of these, a bare number names a thing and measures nothing.
LABEL_NOUNS = listed(
    "line batch bay room floor gate version section step form port model order application "
    "invoice ticket flight route platform level tier phase chapter page article clause number # "
    "case unit building terminal zone ward grade class type plan option schedule table figure "
    "item lot site region sprint release build server node project account code error status "
    "stage week part appendix policy rule bus track block suite apartment flat vitamin group team "
    "product store"
)


def values(words: Sequence[Word]) -> tuple[list[Value], list[int]]:
    """The values in order, and the places of numbers that are labels, as in "batch 88"."""
    starts = [at for at, word in enumerate(words) if word.sort == "number" or word.low in _OPENERS]
    found: list[Value] = []
    labels: list[int] = []
    if not starts:
        return found, labels
    lows = [word.low for word in words] + _PADDING
    for at in starts:
        if found and at < found[-1].end:
            continue
        if lows[at] in ("a", "an") and lows[at + 1] not in _AFTER_ARTICLE:
            continue
        if _is_lettered_label(words, at):
            labels.append(at)
            continue
        value = dates.read(words, lows, at) or amounts.read(words, lows, at)
        if value is None or _is_label(words, value):
            if words[at].sort == "number":
                labels.append(at)
            continue
        if not (found and _join_range(found[-1], value, lows)):
            _bound(value, lows, found[-1].end if found else 0)
        found.append(value)
    _spread(found, lows)
    for value in found:
        value.text = _spelling(words[value.start : value.end])
    return found, labels


def _is_lettered_label(words: Sequence[Word], at: int) -> bool:
    """ "Flat 4B" is no four billion."""
    letter = words[at + 1].text if 0 < at < len(words) - 1 else ""
    return (
        len(letter) == 1
        and letter.isupper()
        and words[at - 1].low in LABEL_NOUNS
        and words[at].low.isdecimal()
    )


def _is_label(words: Sequence[Word], value: Value) -> bool:
    at = value.start
    plain = value.kind == "number" or (value.kind == "date" and value.figure)
    if not plain or at == 0 or value.end != at + 1 or words[at].sort != "number":
        return False
    before, after = words[at - 1], words[at + 1 : at + 2]
    if "," in words[at].text or value.per:
        return False
    if before.low in LABEL_NOUNS and not (
        value.kind == "date" and before.low in ("plan", "policy")
    ):
        return not (
            after and after[0].low.endswith("s") and after[0].sort == "term" and not after[0].verb
        )
    if value.kind != "number" or value.noun or before.sort != "term":
        return False
    # A whole number right after any other singular noun, as in "shipment 77", is a label too.
    measures = before.verb or before.low in _BEFORE_MEASURES or before.low.endswith(("ly", "s"))
    return before.capital or (words[at].low.isdecimal() and before.low.isascii() and not measures)


def _bound(value: Value, lows: Sequence[str], floor: int) -> None:
    start = value.start
    if lows[start - 1] in _BOUND_ENDS:
        table = _BEFORE_MOMENT if value.kind in TEMPORAL else _BEFORE_AMOUNT
        for length in (3, 2, 1):
            if start - length >= floor and (
                bound := table.get(tuple(lows[start - length : start]))
            ):
                value.bound, value.start = bound, start - length
                return
    ends_phrase = not lows[value.end + 2][:1].isdigit()
    if ends_phrase and (bound := _AFTER_AMOUNT.get((lows[value.end], lows[value.end + 1]))):
        value.bound, value.end = bound, value.end + 2


def _join_range(first: Value, second: Value, lows: Sequence[str]) -> bool:
    """Make "5 to 7 days" the two ends of a range, with one unit."""
    link = lows[first.end] if second.start == first.end + 1 else ""
    between = link == "and" and lows[first.start - 1] == "between"
    if not (between or link in ("to", "-", "–", "—", "through", "until")):
        return False
    if first.kind == "number" and not first.noun:
        _borrow_unit(first, second)
    elif second.kind == "number" and first.kind == "money":
        second.kind, second.system = first.kind, first.system
    if first.kind != second.kind or first.interval:
        return False
    if first.kind == "money" and second.amount >= 1000 * first.amount > 0 and second.slack:
        first.amount *= 1000 ** ((len(str(int(second.amount))) - 1) // 3)  # "$2 to $3 million"
    if first.kind == "date":
        first.amount, second.amount = rank(first.date, second.date), rank(second.date, first.date)
    first.bound, second.bound = "from", "to"
    first.interval = second.interval = (first.amount, second.amount)
    first.per, first.weak = second.per, first.weak and first.kind == "time"
    return True


def _borrow_unit(first: Value, second: Value) -> None:
    if second.kind == "date":
        if second.date[2] and 1 <= first.figure <= 31:
            first.kind, first.date = "date", (*second.date[:2], int(first.figure))
    elif second.kind == "time":
        first.kind, first.amount, first.weak = "time", first.figure * 60, True
    elif second.figure and second.kind != "weekday":
        first.kind, first.system, first.noun = second.kind, second.system, second.noun
        if second.kind == "temperature":
            size = 5 / 9 if second.system else 1
            first.amount = second.amount + (first.figure - second.figure) * size
        else:
            first.amount = first.figure * second.amount / second.figure


def _spread(found: list[Value], lows: Sequence[str]) -> None:
    """Carry "maximum" and "monthly" over to the next amount."""
    floor = 0
    for value in found:
        if value.kind in TEMPORAL:
            continue
        for low in lows[floor : value.start]:
            if low in _BOUND_NOUNS and not value.bound:
                value.bound = _BOUND_NOUNS[low]
            elif low in PERIODS and value.kind == "money" and not value.per:
                value.per = PERIODS[low]
        floor = value.end


def _spelling(words: Sequence[Word]) -> str:
    text = ""
    for word in words:
        tight = word.text in "%,-./" or text[-1:] in "$€£¥₹°−-/"
        text += word.text if tight else f" {word.text}"
    return text
