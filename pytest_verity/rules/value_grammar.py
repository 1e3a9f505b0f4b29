"""Make values of a clause's numerals, by the words around them.

`text.numerals` reads the numbers, magnitudes, units, dates and times. To compare two clauses, the
rules also need what a number counts ("3 seats"), its bound ("up to"), its rate ("a month"), the
range that it ends, and whether it is only a label ("batch 88"). Weekdays, and months with no
number beside them, are values too.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from pytest_verity.rules.values import TEMPORAL, Value, rank
from pytest_verity.rules.words import Word, offsets
from pytest_verity.text import foreign, listed, numerals, ranked
from pytest_verity.text.english import NUMBERS, ORDINALS
from pytest_verity.text.numerals import Amount, Date, Numeral, Time
from pytest_verity.text.units import MAGNITUDES, MONTHS, PERIODS, UNITS, Unit
from pytest_verity.text.words import is_unspaced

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

_BEFORE_ARTICLE = listed(  # "within a week" is a length of time, and "$5 a week" is not
    "for within about than after takes lasts is of to around over under in has have"
)
_BEFORE_YEAR = listed("in since the until during year fiscal fy")
_BEFORE_UNIT = listed("us additional extra consecutive")
_PER = listed("per a an each every /")
_DAY_KINDS = {"business": "business", "working": "business", "calendar": "natural"}
_YEARS = range(1000, 2200)
_FIRST_LIKELY_YEAR = 1500  # a lower number is a year only after a word such as "in"
_LARGEST_IN_PASSING = 10  # "three reasons" may count what follows, and quote nothing

_DAY_NUMBERS = ranked("monday tuesday wednesday thursday friday saturday sunday", 0)
_DAYS = {name: frozenset([number]) for name, number in _DAY_NUMBERS.items()}
_SHORT_DAYS = {name[:3].title(): days for name, days in _DAYS.items()}
_DAYS |= {"weekday": frozenset(range(5)), "weekend": frozenset([5, 6])}
_DAYS |= {f"{name}s": days for name, days in _DAYS.items()}
_ALSO_WORDS = listed("may march mar jan august mayo mai")  # verbs, names and adjectives too

# Reading numbers in words is slow, and one that makes a value has one of these.
_NUMBER_WORDS = listed("free once twice half minute hour week fortnight month year decade").union(
    NUMBERS, ORDINALS, foreign.NUMBERS, MAGNITUDES, numerals.NAMED_TIMES
)
_CALENDAR_WORDS = frozenset([*MONTHS, *_DAYS, *map(str.lower, _SHORT_DAYS)])
_PADDING = [""] * 6  # lets the grammar look past either end of the clause


def find(text: str, words: Sequence[Word]) -> tuple[list[Value], list[int]]:
    """The values among a normalised text's words, and the places of the numbers that are labels."""
    # The functions below take the words, and also their text in lower case, with blanks after it.
    lowered = [word.low for word in words] + _PADDING
    may_be_spelt = not _NUMBER_WORDS.isdisjoint(lowered) or is_unspaced(text)
    figures = numerals.find(text) if may_be_spelt else numerals.in_digits(text)
    has_calendar_word = not _CALENDAR_WORDS.isdisjoint(lowered)
    if not (figures or has_calendar_word):
        return [], []
    starts = offsets(text, words)
    meant = [
        _value(numeral, words, lowered, at, end)
        for numeral, at, end in _placed(figures, words, starts)
    ]
    if has_calendar_word:
        named = (at for at, low in enumerate(lowered) if low in _CALENDAR_WORDS)
        meant += [_weekdays(words, lowered, at) or _month(words, at) for at in named]
    found: list[Value] = []
    for value in sorted(filter(None, meant), key=lambda each: each.start):
        if (found and value.start < found[-1].end) or _is_label(words, value):
            continue
        if not (found and _join_range(found[-1], value, lowered)):
            _read_bound(value, lowered, found[-1].end if found else 0)
        found.append(value)
    _carry_over(found, lowered)
    for value in found:
        last = value.end - 1
        value.text = text[starts[value.start] : starts[last] + len(words[last].text)]
    taken = {at for value in found for at in range(value.start, value.end)}
    return found, [at for at, word in enumerate(words) if word.sort == "number" and at not in taken]


def _placed(
    figures: Sequence[Numeral], words: Sequence[Word], starts: Sequence[int]
) -> Iterator[tuple[Numeral, int, int]]:
    """Each numeral with the range of its words, unless it is part of a word: "D20" or "1.4.2"."""
    for numeral in figures:
        at, end = bisect_left(starts, numeral.start), bisect_left(starts, numeral.end)
        if at == end or starts[at] != numeral.start:
            continue
        last = words[end - 1]
        if last.sort != "number" or starts[end - 1] + len(last.text) == numeral.end:
            yield numeral, at, end


def _value(
    numeral: Numeral, words: Sequence[Word], lowered: Sequence[str], at: int, end: int
) -> Value | None:
    """The value that a numeral gives, if it is meant as one."""
    is_ambiguous = len(set(numeral.readings)) > 1
    if isinstance(numeral, Date):
        return Value("date", at, end, date=numeral.readings[0], weak=is_ambiguous)
    if isinstance(numeral, Time):
        minutes = numeral.likeliest
        return Value("time", at, end, minutes, figure=minutes // 60 % 12 or 12, weak=is_ambiguous)
    if numeral.ordinal:
        return _day_of_month(int(numeral.value), lowered, at, end)
    if lowered[at] == "free":
        return _free(words, lowered, at)
    if lowered[at] in ("once", "twice"):
        value = Value("number", at, at + 1, numeral.value, numeral.value, noun="time")
        _read_rate(value, lowered)
        return value if value.per or lowered[at] == "twice" else None
    if numeral.passing and not _counts(numeral, words, lowered, at):
        return None
    if _is_year(numeral, words, lowered, at, end):
        year = int(lowered[at])
        return Value("date", at, end, figure=year, date=(year, 0, 0))
    return _amount(numeral, words, lowered, at, end)


# Labels, bounds and ranges


def _is_label(words: Sequence[Word], value: Value) -> bool:
    """Whether a number names a thing: "room 12" does, but not "order 12 chairs" or "aged 77"."""
    at = value.start
    if _is_lettered_label(words, at):
        return True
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


def _is_lettered_label(words: Sequence[Word], at: int) -> bool:
    """Whether a number and a letter name a thing: "flat 4B" is no four billion."""
    if not (0 < at < len(words) - 1 and words[at - 1].low in LABEL_NOUNS):
        return False
    letter = words[at + 1].text
    return words[at].low.isdecimal() and len(letter) == 1 and letter.isupper()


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


def _counts(amount: Amount, words: Sequence[Word], lowered: Sequence[str], at: int) -> bool:
    """Whether a word that is seldom a figure is one here: "one tablet", "within a week"."""
    low = lowered[at]
    if low in ("a", "an"):
        is_duration = amount.unit is not None and amount.unit.kind == "duration"
        is_idiom = lowered[at + 1] in ("second", "day", "night")
        return is_duration and not is_idiom and lowered[at - 1] in _BEFORE_ARTICLE
    if low in NUMBERS:
        is_fraction = len(amount.readings) > 1  # "two thirds"
        return not is_fraction and (low != "one" or bool(_counted(words, at + 1)))
    return amount.unit is not None and (low == "half" or not low.isascii())


def _is_year(
    amount: Amount, words: Sequence[Word], lowered: Sequence[str], at: int, end: int
) -> bool:
    """Whether a number is a year: "in 1200", "the 2024 budget", "2024年", but not "2024 seats"."""
    stands_alone = end == at + 1 or lowered[at + 1 : end] == ["年"]
    if not (stands_alone and lowered[at].isdecimal() and int(amount.readings[0]) in _YEARS):
        return False
    if lowered[at - 1] in _BEFORE_YEAR:
        return True
    counts = lowered[at + 1].endswith(("s", "people")) and words[at + 1].sort == "term"
    return amount.readings[0] >= _FIRST_LIKELY_YEAR and not counts


def _amount(
    amount: Amount, words: Sequence[Word], lowered: Sequence[str], at: int, end: int
) -> Value:
    """An amount with its sign, what it counts and its rate."""
    in_digits = any(word.sort == "number" for word in words[at:end])
    # `numerals` lends a unit across any "and". Here only the ends of a range share one.
    is_lent = in_digits and end == at + 1
    is_cup = bool(amount.parts) and lowered[end - 1] == "c"  # "1/4 c. sugar"
    unit, end = _qualified(None if is_lent or is_cup else amount.unit, lowered, at, end)
    figure, start = amount.value, at
    code = UNITS.get(lowered[at - 1]) if words[at - 1].text.isupper() else None
    if unit is None and code and code.kind == "money":  # "CNY 199"
        unit, start = code, at - 1
    elif lowered[at - 1 : at + 1] == ["us", "$"]:
        start = at - 1
    if lowered[start - 1] in ("minus", "−"):
        figure, start = -figure, start - 1
    is_rounded = in_digits and amount.scale >= 1000
    slack = amount.scale / 10**amount.decimals / 2 if is_rounded else 0.0
    if unit:
        size = figure * unit.size + unit.zero
        value = Value(unit.kind, start, end, size, figure, slack * unit.size, unit.system)
    else:
        value = Value("number", start, end, figure, figure, slack, noun=_counted(words, end))
    value.weak = not in_digits and figure <= (1 if unit else _LARGEST_IN_PASSING)
    _read_rate(value, lowered)
    return value


def _qualified(
    unit: Unit | None, lowered: Sequence[str], at: int, end: int
) -> tuple[Unit | None, int]:
    """The unit as the words beside it change it ("square", "business"), and where it ends."""
    following = UNITS.get(lowered[end])
    if unit is None:
        after = UNITS.get(lowered[end + 1])
        if after and after.kind == "length" and lowered[end] in ("square", "sq"):
            return Unit("area", after.size**2, after.system), end + 2
        if after and lowered[end] in _BEFORE_UNIT:
            return after, end + 2
        return None, end + 1 if lowered[end] in ("°", "degree", "degrees") else end
    if unit.kind == "money" and following and following.kind == "money":  # "$5 CAD"
        opens_next_amount = lowered[end + 1][:1].isdigit()
        return (unit, end) if opens_next_amount else (following, end + 1)
    if lowered[end - 1] == "percentage" and lowered[end].startswith("point"):
        return UNITS["pp"], end + 1
    if unit.kind == "duration" and end - at > 2 and lowered[end - 2] in _DAY_KINDS:
        return unit._replace(system=unit.system or _DAY_KINDS[lowered[end - 2]]), end
    return unit, end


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


# Days and months


def _weekdays(words: Sequence[Word], lowered: Sequence[str], at: int) -> Value | None:
    """The days of the week that start here: "Mondays", "Mon-Fri", "Monday or Friday"."""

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


def _month(words: Sequence[Word], at: int) -> Value | None:
    """A month that is named here with no number. "You may" and "Jan Novak" name none."""
    name = words[at]
    if name.low in _ALSO_WORDS:
        name_follows = any(each.capital for each in words[at + 1 : at + 2])
        if not name.capital or at == 0 or name_follows:
            return None
    return Value("date", at, at + 1, date=(0, MONTHS[name.low], 0)) if name.low in MONTHS else None


def _day_of_month(day: int, lowered: Sequence[str], at: int, end: int) -> Value | None:
    """An ordinal that is a date: "the first of each month", "due on the 5th."."""
    if day > 31 or lowered[at - 1] != "the":
        return None
    if lowered[end] == "of" and lowered[end + 1] in MONTHS:
        return Value("date", at, end + 2, date=(0, MONTHS[lowered[end + 1]], day))
    monthly = lowered[end] == "of" and "month" in lowered[end + 1 : end + 4]
    ends_phrase = lowered[at].isdecimal() and lowered[end] in ("", ".", ",")
    if monthly or (ends_phrase and lowered[at - 2] in ("on", "by")):
        return Value("date", at, end, date=(0, 0, day))
    return None
