"""Find the values among a clause's words, with the grammar around them.

`numerals` only finds what a text spells. The checks that compare two clauses need more: what a
number counts ("3 seats"), its bound ("up to"), its rate ("a month"), and whether it measures at all
or is a label ("batch 88").
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pytest_verity.rules.values import TEMPORAL, Value, rank
from pytest_verity.text import listed, ranked
from pytest_verity.text.english import NUMBERS, ORDINAL_SUFFIXES, ORDINALS
from pytest_verity.text.numerals import NAMED_TIMES, NOON, plain_spellings
from pytest_verity.text.patterns import pattern
from pytest_verity.text.units import MAGNITUDES, MONTHS, PERIODS, UNITS, Unit
from pytest_verity.text.words import Word

# After one of these, a bare number names a thing and measures nothing.
LABEL_NOUNS = listed(
    "line batch bay room floor gate version section step form port model order application "
    "invoice ticket flight route platform level tier phase chapter page article clause number # "
    "case unit building terminal zone ward grade class type plan option schedule table figure "
    "item lot site region sprint release build server node project account code error status "
    "stage week part appendix policy rule bus track block suite apartment flat vitamin group team "
    "product store"
)


def _bounds(**phrases: str) -> dict[tuple[str, ...], str]:
    return {
        tuple(phrase.split()): bound
        for bound, several in phrases.items()
        for phrase in several.split(",")
    }


_BEFORE_AMOUNT = _bounds(
    most="up to, at most, no more than, not more than, not exceed, not exceeding, no longer than, "
    "no later than, no greater than, ≤, < =",
    within="within",
    under="under, below, less than, fewer than, lower than, younger than, shorter than, <",
    least="at least, no less than, not less than, no fewer than, ≥, > =",
    over="over, above, more than, greater than, higher than, older than, longer than, exceeding, "
    "exceeds, exceed, in excess of, >",
    about="about, around, approximately, roughly, nearly, almost, circa, ~",
)
_BEFORE_MOMENT = _bounds(under="before", over="after")
_AFTER_AMOUNT = _bounds(
    most="or less, or fewer, or under, or below, or younger, and under, at most",
    least="or more, or over, or above, or older, or higher, and over, and above, at least",
)
_BOUND_ENDS = frozenset(phrase[-1] for phrase in (*_BEFORE_AMOUNT, *_BEFORE_MOMENT))
_BOUND_NOUNS = {"maximum": "most", "max": "most", "minimum": "least", "limit": "most"}
_BEFORE_MEASURES = _BOUND_ENDS | listed(
    "age aged score total population size rate count maximum minimum max all every after before "
    "until last first top least most now still another"
)
_RANGE_LINKS = listed("to - – — through until")

_ARTICLES = ("a", "an")
_TIMES = {"once": 1, "twice": 2}
_BEFORE_ARTICLE = listed(  # "within a week" is a length of time, and "$5 a week" is not
    "for within about than after takes lasts is of to around over under in has have"
)
_BEFORE_YEAR = listed("in since the until during year fiscal fy")
_BEFORE_UNIT = listed("us more additional extra full consecutive")
_PER = listed("per a an each every /")
_DAY_KINDS = {"business": "business", "working": "business", "calendar": "natural"}
_LONGEST_NUMBER = 24  # characters
_LARGEST_SCALE = 1e15
_FIRST_LIKELY_YEAR = 1500  # a lower number is a year only after a word such as "in"
_LARGEST_IN_PASSING = 10  # "three reasons" may count what follows, and quote nothing

_DAY_NUMBERS = ranked("monday tuesday wednesday thursday friday saturday sunday", 0)
_DAYS = {name: frozenset([number]) for name, number in _DAY_NUMBERS.items()}
_SHORT_DAYS = {name[:3].title(): days for name, days in _DAYS.items()}
_DAYS |= {"weekday": frozenset(range(5)), "weekend": frozenset([5, 6])}
_DAYS |= {f"{name}s": days for name, days in _DAYS.items()}
_ALSO_WORDS = listed("may march mar jan august mayo mai")  # verbs, names and adjectives too
_NUMERIC_DATE = pattern(r"(\d{4})-(\d\d)-(\d\d)|(\d\d?)[/.](\d\d?)[/.](\d{4})")
_CLOCK = pattern(r"(\d\d?)(?:([:.])(\d\d)(?::\d\d)?)?")

_OPENS_MOMENT = frozenset([*MONTHS, *_DAYS, *NAMED_TIMES, *ORDINALS, *map(str.lower, _SHORT_DAYS)])
_OPENS_VALUE = _OPENS_MOMENT | {*NUMBERS, *_TIMES, *_ARTICLES, "half", "free"}
_PADDING = [""] * 6  # lets a reader look past either end of the clause


class _Number(NamedTuple):
    figure: float
    step: float  # the worth of its last digit, or 0 if it isn't rounded
    end: int


def find(words: Sequence[Word]) -> tuple[list[Value], list[int]]:
    """The values in order, and the places of the numbers that are labels."""
    starts = [
        at for at, word in enumerate(words) if word.sort == "number" or word.low in _OPENS_VALUE
    ]
    found: list[Value] = []
    labels: list[int] = []
    if not starts:
        return found, labels
    # The readers below take the words, and also their text in lower case, with blanks after it.
    lowered = [word.low for word in words] + _PADDING
    for at in starts:
        if found and at < found[-1].end:
            continue
        if lowered[at] in _ARTICLES and not (
            lowered[at + 1] in UNITS or lowered[at + 1] in MAGNITUDES
        ):
            continue
        value = _moment(words, lowered, at) or _amount(words, lowered, at)
        if value is None or _is_lettered_label(words, at) or _is_label(words, value):
            if words[at].sort == "number":
                labels.append(at)
            continue
        if not (found and _join_range(found[-1], value, lowered)):
            _read_bound(value, lowered, found[-1].end if found else 0)
        found.append(value)
    _carry_over(found, lowered)
    for value in found:
        value.text = _spelling(words[value.start : value.end])
    return found, labels


def _spelling(words: Sequence[Word]) -> str:
    text = ""
    for word in words:
        tight = word.text in "%,-./" or text[-1:] in "$€£¥₹°−-/"
        text += word.text if tight else f" {word.text}"
    return text


# Labels, bounds and ranges


def _is_lettered_label(words: Sequence[Word], at: int) -> bool:
    """Catches "flat 4B", which is no four billion."""
    if not (0 < at < len(words) - 1 and words[at - 1].low in LABEL_NOUNS):
        return False
    letter = words[at + 1].text
    return words[at].low.isdecimal() and len(letter) == 1 and letter.isupper()


def _is_label(words: Sequence[Word], value: Value) -> bool:
    """Catches "room 12" and "shipment 77", but not "order 12 chairs" or "aged 77"."""
    at = value.start
    is_year = value.kind == "date" and bool(value.figure)
    is_one_number = value.end == at + 1 and words[at].sort == "number" and "," not in words[at].text
    has_no_unit = (value.kind == "number" or is_year) and not value.per
    if at == 0 or not (is_one_number and has_no_unit):
        return False
    before = words[at - 1]
    if before.low in LABEL_NOUNS and not (is_year and before.low in ("plan", "policy")):
        return not any(_is_plural_noun(after) for after in words[at + 1 : at + 2])
    if is_year or value.noun or before.sort != "term":
        return False
    measures = before.verb or before.low in _BEFORE_MEASURES or before.low.endswith(("ly", "s"))
    return before.capital or (words[at].low.isdecimal() and before.low.isascii() and not measures)


def _is_plural_noun(word: Word) -> bool:
    return word.sort == "term" and word.low.endswith("s") and not word.verb


def _read_bound(value: Value, lowered: Sequence[str], earliest: int) -> None:
    """Extend a value over the "up to" before it, or the "or more" after it."""
    start = value.start
    if lowered[start - 1] in _BOUND_ENDS:
        phrases = _BEFORE_MOMENT if value.kind in TEMPORAL else _BEFORE_AMOUNT
        for first in range(max(earliest, start - 3), start):
            if bound := phrases.get(tuple(lowered[first:start])):
                value.bound, value.start = bound, first
                return
    number_follows = lowered[value.end + 2][:1].isdigit()  # "5 or over 10"
    if not number_follows and (
        bound := _AFTER_AMOUNT.get((lowered[value.end], lowered[value.end + 1]))
    ):
        value.bound, value.end = bound, value.end + 2


def _join_range(first: Value, second: Value, lowered: Sequence[str]) -> bool:
    """Make "5 to 7 days" the two ends of a range, with one unit. False if they are no range."""
    link = lowered[first.end] if second.start == first.end + 1 else ""
    if not (link in _RANGE_LINKS or (link == "and" and lowered[first.start - 1] == "between")):
        return False
    if first.kind == "number" and not first.noun:
        _borrow_unit(first, second)
    elif second.kind == "number" and first.kind == "money":
        second.kind, second.system = first.kind, first.system
    if first.kind != second.kind or first.interval:
        return False
    if first.kind == "money" and second.slack and second.amount >= 1000 * first.amount > 0:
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
            degree = UNITS["f" if second.system else "c"].size
            first.amount = second.amount + (first.figure - second.figure) * degree
        else:
            first.amount = first.figure * second.amount / second.figure


def _carry_over(found: list[Value], lowered: Sequence[str]) -> None:
    """Give "maximum" and "monthly" to the next amount, as in "the monthly fee is $5"."""
    earliest = 0
    for value in found:
        if value.kind in TEMPORAL:
            continue
        for low in lowered[earliest : value.start]:
            if low in _BOUND_NOUNS and not value.bound:
                value.bound = _BOUND_NOUNS[low]
            elif low in PERIODS and value.kind == "money" and not value.per:
                value.per = PERIODS[low]
        earliest = value.end


# Amounts


def _amount(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    """The amount whose number starts at this word."""
    if lowered[at] == "free":
        return _free(words, lowered, at)
    if lowered[at] in _TIMES:
        value = Value("number", at, at + 1, _TIMES[lowered[at]], _TIMES[lowered[at]], noun="time")
        _read_rate(value, lowered)
        return value if value.per or lowered[at] == "twice" else None
    in_digits = words[at].sort == "number"
    number = _digits(lowered, at) if in_digits else _spelt(lowered, at)
    if number is None:
        return None
    figure, step, end = number
    start, unit = _currency_before(lowered, at)
    if lowered[start - 1] in ("minus", "−"):
        figure, start = -figure, start - 1
    scale = 1.0
    while scale < _LARGEST_SCALE and (size := _magnitude(words, lowered, end, money=bool(unit))):
        scale, end = scale * size, end + 1
    figure *= scale
    slack = step * scale / 2 if scale >= 1000 else 0.0
    named, after = _unit(lowered, end)
    if named and (unit is None or named.kind == "money"):
        unit, end = named, after

    is_one_word = end == at + 1
    if unit:
        amount = figure * unit.size + unit.zero
        value = Value(unit.kind, start, end, amount, figure, slack * unit.size, unit.system)
    elif is_one_word and _is_year(words, lowered, at):
        return Value("date", at, end, figure=int(lowered[at]), date=(int(lowered[at]), 0, 0))
    elif lowered[at] in (*_ARTICLES, "half") and scale == 1:
        return None
    else:
        value = Value("number", start, end, figure, figure, slack, noun=_counted(words, end))
        if lowered[at] == "one" and is_one_word and not value.noun:
            return None  # "one of them"
    value.weak = not in_digits and figure <= (1 if unit else _LARGEST_IN_PASSING)
    _read_rate(value, lowered)
    return value


def _free(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    """A price of nothing, in any currency. "Sugar-free" and "free to go" are none."""
    if at > 0 and words[at].capital and lowered[at - 1] != ":":
        return None  # "the Free plan"
    if lowered[at + 1] == "of" and lowered[at + 2] in ("charge", "cost"):
        return Value("money", at, at + 3, weak=True)
    before, after = lowered[at - 1], lowered[at + 1]
    if before in ("-", "feel", "of") or after in ("to", "from", "of", "-", "space", "time"):
        return None
    return Value("money", at, at + 1, weak=True)


def _currency_before(lowered: Sequence[str], at: int) -> tuple[int, Unit | None]:
    """Where an amount starts, and the "$" or "US $" that it starts with."""
    unit = UNITS.get(lowered[at - 1])
    is_sign = unit and unit.kind == "money" and len(lowered[at - 1]) <= len("usd")
    is_earlier_numbers = (
        lowered[at - 2][:1].isdigit() and lowered[at + 1] == lowered[at - 1]
    )  # "5 € 10 €"
    if not is_sign or is_earlier_numbers:
        return at, None
    return at - 2 if lowered[at - 2] == "us" else at - 1, unit


def _digits(lowered: Sequence[str], at: int) -> _Number | None:
    text, following = lowered[at].replace(" ", ""), lowered[at + 1]
    if len(text) > _LONGEST_NUMBER:
        return None
    try:
        if "/" in text:
            return _Number(_fraction(text), 1.0, at + 1)
        if text.isdecimal() and "/" in following and following[0].isdigit():  # "1 1/2"
            return _Number(int(text) + _fraction(following), 0.0, at + 2)
        plain = plain_spellings(text)[0]
        return _Number(float(plain), 10.0 ** -len(plain.partition(".")[2]), at + 1)
    except (ValueError, IndexError, ZeroDivisionError):
        return None  # "1.4.2", say


def _fraction(text: str) -> float:
    above, below = text.split("/")
    return int(above) / int(below)


def _spelt(lowered: Sequence[str], at: int) -> _Number | None:
    if lowered[at] == "half":
        return _Number(0.5, 0.0, at + 2 if lowered[at + 1] in _ARTICLES else at + 1)
    if lowered[at] in _ARTICLES:
        unit = UNITS.get(lowered[at + 1])
        lasts = (
            unit and unit.kind == "duration" and lowered[at + 1] not in ("second", "day", "night")
        )
        counts = lowered[at + 1] in MAGNITUDES or (lasts and lowered[at - 1] in _BEFORE_ARTICLE)
        return _Number(1.0, 0.0, at + 1) if counts else None
    if lowered[at] not in NUMBERS:
        return None
    total, group, end = 0.0, 0.0, at  # in "two thousand and five", the group is first 2, then 5
    while True:
        low = lowered[end]
        if low in NUMBERS and (group % 100 == 0 or (group % 10 == 0 and 0 < NUMBERS[low] < 10)):
            group += NUMBERS[low]
        elif low == "hundred" and group < 100:
            group *= 100
        elif low in ("thousand", "million", "billion") and group:
            total, group = total + group * MAGNITUDES[low], 0
        else:
            break
        end += 1
        is_link = lowered[end] == "-" or (lowered[end] == "and" and low not in NUMBERS)
        is_round = low not in NUMBERS or NUMBERS[low] >= 20
        if is_link and is_round and lowered[end + 1] in NUMBERS:
            end += 1
    if tuple(lowered[end : end + 3]) == ("and", "a", "half"):
        group, end = group + 0.5, end + 3
    return _Number(total + group, 0.0, end)


def _magnitude(words: Sequence[Word], lowered: Sequence[str], at: int, *, money: bool) -> float:
    if lowered[at] in ("m", "b") and (money or words[at].capital):
        return 1e6 if lowered[at] == "m" else 1e9
    return MAGNITUDES.get(lowered[at], 0)


def _unit(lowered: Sequence[str], at: int) -> tuple[Unit | None, int]:
    """The unit that starts here, if there is one, and where it ends."""
    if lowered[at] == "-" and lowered[at + 1] in UNITS:
        at += 1
    low, following = lowered[at], lowered[at + 1]
    unit = UNITS.get(following)
    kind = unit.kind if unit else ""
    if low == "per" and following == "cent":
        return UNITS["%"], at + 2
    if low == "percentage" and following.startswith("point"):
        return UNITS["pp"], at + 2
    if low in ("°", "degree", "degrees"):
        return (unit, at + 2) if kind == "temperature" else (Unit("number", 1), at + 1)
    if unit and low in ("square", "sq") and kind == "length":
        return Unit("area", unit.size**2, unit.system), at + 2
    if unit and low in _DAY_KINDS and kind == "duration":
        return unit._replace(system=unit.system or _DAY_KINDS[low]), at + 2
    if unit and low in _BEFORE_UNIT:
        return unit, at + 2
    if low in ("c", "f") and "/" in lowered[at - 1]:
        return None, at  # "1/4 c." is a cup
    return UNITS.get(low), at + 1


def _is_year(words: Sequence[Word], lowered: Sequence[str], at: int) -> bool:
    """Tell "in 1200" and "the 2024 budget" from "2024 seats"."""
    year = _year(lowered[at])
    if not year or lowered[at - 1] in _BEFORE_YEAR:
        return bool(year)
    counts = lowered[at + 1].endswith(("s", "people")) and words[at + 1].sort == "term"
    return year >= _FIRST_LIKELY_YEAR and not counts


def _counted(words: Sequence[Word], at: int) -> str:
    """What a number counts: the first plural after it, or else the phrase's last word."""
    run: list[Word] = []
    for following in words[at : at + 3]:
        ends_phrase = run and (following.verb or following.low.endswith("ly"))
        if following.sort != "term" or ends_phrase:
            break
        if following.low.endswith("s"):
            return following.stem
        run.append(following)
    return run[-1].stem if run and not run[-1].verb else ""


def _read_rate(value: Value, lowered: Sequence[str]) -> None:
    """Note the period in "$5 monthly", "$5 a month" and "5 calls per day"."""
    at = value.end
    if lowered[at] in PERIODS and lowered[at] != "annual":
        value.per, value.end = PERIODS[lowered[at]], at + 1
        return
    if value.noun and lowered[at] not in _PER:
        at += 1
    unit = UNITS.get("month" if lowered[at + 1] == "mo" else lowered[at + 1])
    if lowered[at] in _PER and unit and unit.kind == "duration":
        value.per = unit.size
        if at == value.end:
            value.end = at + 2


# Dates, days of the week and times


def _moment(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    if words[at].sort != "number" and lowered[at] not in _OPENS_MOMENT:
        return None
    return (
        _weekdays(words, lowered, at)
        or _time(lowered, at)
        or _numeric_date(lowered, at)
        or _day_of_any_month(lowered, at)
        or _named_date(words, lowered, at)
    )


def _weekdays(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    """Reads "Mondays", "Mon-Fri" and "Monday or Friday"."""

    def days_at(index: int) -> frozenset[int] | None:
        if index >= len(words):
            return None
        return _DAYS.get(lowered[index]) or _SHORT_DAYS.get(words[index].text)

    days, end = days_at(at), at + 1
    if not days:
        return None
    if lowered[end] in _RANGE_LINKS and (last := days_at(end + 1)):
        length = (max(last) - min(days)) % 7 + 1
        through = frozenset((min(days) + later) % 7 for later in range(length))
        return Value("weekday", at, end + 2, days=through)
    if lowered[at] not in _DAYS:
        return None  # "Sun" and "Sat" alone are ordinary words
    while lowered[end] in (",", "and", "or", "&") and (more := days_at(end + 1)):
        days, end = days | more, end + 2
    return Value("weekday", at, end, days=days)


def _time(lowered: Sequence[str], at: int) -> Value | None:
    if lowered[at] in NAMED_TIMES:
        return Value("time", at, at + 1, NAMED_TIMES[lowered[at]])
    clock = _CLOCK.fullmatch(lowered[at])
    if not clock or int(clock[1]) > 24 or int(clock[3] or 0) > 59:
        return None
    hour, minute, after = int(clock[1]), int(clock[3] or 0), lowered[at + 1]
    if after in ("am", "pm") and hour <= 12:
        minutes = hour % 12 * 60 + minute + (NOON if after == "pm" else 0)
        return Value("time", at, at + 2, minutes, figure=hour)
    if after == "noon" and hour == 12:
        return Value("time", at, at + 2, NOON)
    if after == "uhr":
        return Value("time", at, at + 2, hour * 60 + minute, figure=hour)
    oclock = tuple(lowered[at + 1 : at + 4]) == ("o", "'", "clock")
    if clock[2] == ":" or oclock:
        either_half = hour <= 12 and not clock[1].startswith("0")
        end = at + (4 if oclock else 1)
        return Value("time", at, end, hour % 24 * 60 + minute, figure=hour, weak=either_half)
    return None


def _numeric_date(lowered: Sequence[str], at: int) -> Value | None:
    """Reads "2025-03-04" and "4/3/2025", which is weak because it may be the 3rd of April."""
    numeric = _NUMERIC_DATE.fullmatch(lowered[at])
    if not numeric:
        return None
    if numeric[1]:
        return Value("date", at, at + 1, date=(int(numeric[1]), int(numeric[2]), int(numeric[3])))
    day, month = int(numeric[4]), int(numeric[5])
    if month > 12:
        day, month = month, day
    either_way = day <= 12 and day != month and "/" in lowered[at]
    return Value("date", at, at + 1, date=(int(numeric[6]), month, day), weak=either_way)


def _day_of_any_month(lowered: Sequence[str], at: int) -> Value | None:
    """Reads "the first of each month" and "due on the 5th."."""
    day, end = _day(lowered, at)
    if not day or lowered[at - 1] != "the":
        return None
    monthly = lowered[end] == "of" and "month" in lowered[end + 1 : end + 4]
    ends_phrase = lowered[end - 1] in ORDINAL_SUFFIXES and lowered[end] in ("", ".", ",")
    if monthly or (ends_phrase and lowered[at - 2] in ("on", "by")):
        return Value("date", at, end, date=(0, 0, day))
    return None


def _named_date(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    """Reads "4 March", "Mar. 4, 2025" and "March"."""
    day, end = _day(lowered, at)
    if day and lowered[end] in ("of", "de", "."):
        end += 1
    month = MONTHS.get(lowered[end])
    if not month:
        return None
    name, end = words[end], end + 1
    if lowered[end] == "." and len(name.low) <= len("sept") and lowered[end + 1][:1].isdigit():
        end += 1
    if not day and lowered[end] not in ORDINALS:
        day, end = _day(lowered, end)
    year_at = end + 1 if lowered[end] in (",", "of", "de") else end
    if year := _year(lowered[year_at]):
        end = year_at + 1
    elif name.low in _ALSO_WORDS:
        name_follows = end < len(words) and words[end].capital  # "Jan Novak"
        if not (name.capital and (day or (at > 0 and not name_follows))):
            return None
    return Value("date", at, end, date=(year, month, day))


def _day(lowered: Sequence[str], at: int) -> tuple[int, int]:
    """The day of a month that starts here, or 0, and where it ends."""
    if lowered[at] in ORDINALS:
        return ORDINALS[lowered[at]], at + 1
    if lowered[at].isdecimal() and len(lowered[at]) <= 2 and 1 <= int(lowered[at]) <= 31:
        return int(lowered[at]), at + 2 if lowered[at + 1] in ORDINAL_SUFFIXES else at + 1
    return 0, at


def _year(low: str) -> int:
    """The year that a word may be, or 0."""
    return int(low) if len(low) == 4 and low.isdecimal() and 1000 <= int(low) <= 2199 else 0
