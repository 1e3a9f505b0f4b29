"""Find the amounts, dates and times in a text, however they are spelt, and where each stands.

This reader looks at characters only and knows no grammar, so it is fast and works on JSON, code
and any language that uses digits. Where a spelling is ambiguous, it keeps every reading.
"""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pytest_verity.text import english, foreign
from pytest_verity.text.patterns import pattern
from pytest_verity.text.records import unescape, unit_of
from pytest_verity.text.units import MAGNITUDES, MONTHS, PERIODS, UNITS, Unit

NOON = 12 * 60


@dataclass(slots=True)
class Amount:
    """A number with its magnitude and unit, as in "$2.5 million"."""

    start: int
    end: int
    readings: tuple[float, ...]  # the likeliest first: "6,314" is 6314 or 6.314
    decimals: int = 0
    scale: float = 1.0
    unit: Unit | None = None
    parts: tuple[float, ...] = ()  # if it may be several numbers, as in "[100,200]" or "3/4"
    negative: bool = False  # the readings have no sign, since "fell 5%" is "-5%"
    ordinal: bool = False
    passing: bool = False  # a word that is seldom meant as a figure: "one", "both", "first"

    @property
    def value(self) -> float:
        """The likeliest reading, with its magnitude."""
        return self.readings[0] * self.scale

    @property
    def is_bare(self) -> bool:
        """Whether it has neither a unit nor a magnitude."""
        return self.unit is None and self.scale == 1


@dataclass(slots=True)
class Date:
    """Each reading is a year, a month and a day, with 0 for a part that isn't given."""

    start: int
    end: int
    readings: tuple[tuple[int, int, int], ...]


@dataclass(slots=True)
class Time:
    """Each reading is in minutes after midnight. "9:30" has two, and "9:30 pm" has one."""

    start: int
    end: int
    readings: tuple[int, ...]

    @property
    def likeliest(self) -> int:
        """The earlier of two readings, except that "12:30" is more often just after noon."""
        return self.readings[-1 if self.readings[0] < 60 else 0]


Numeral = Amount | Date | Time

_SPACE = "[ \u00a0\u202f\u2009]"
_TO = r"(?: ?[-–—~] ?| (?:to|and|or|through|until|till|bis|al?|au|à) )"
_MERIDIEM = rf"{_SPACE}?(?P<half>[ap])(?:\. ?m\b\.?|m\b)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d)"
_ORDINAL = r"(?:st|nd|rd|th|er|º|ª)"
_YEAR = r"(?:1\d|2[01])\d\d(?!\d|[.,:]\d)"

_DIGIT = pattern(r"[\d½¼¾⅓⅔⅛]")
_NUMBER = pattern(
    r"(?:(?P<whole>\d{1,3})[ -]?)??(?P<fraction>[½¼¾⅓⅔⅛]|(?<!\d)[1-7][/⁄](?:[2348]|16)(?![\d/]))"
    rf"|(?P<spaced>\d{{1,3}}(?:(?:{_SPACE}|['’])\d{{3}}){{1,5}}(?!\d))(?P<rest>[.,]\d{{1,2}}(?!\d))?"
    r"|\d{1,40}(?:[.,]\d{1,40}){0,12}(?P<power>[eE][-+]?\d\d?\b)?"
)
_COMMA_GROUPS = pattern(r"(?!0)\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_DOT_GROUPS = pattern(r"(?!0)\d{1,3}(?:\.\d{3})+(?:,\d+)?")
_CURRENCY_BEFORE = pattern(r"(?:[$€£¥₹]|\b(?:USD|EUR|GBP|JPY|INR|CHF|CAD|AUD)) ?[-−]?\Z")
_NEXT_WORD = pattern(
    rf"(?:{_SPACE}|-)?(?:(?:°|º|degrees? ) ?|(?:business|working|calendar|more|full) )?"
    r"(per cent|km/h|[%¢万亿億]|[€£$](?!\d)|[^\W\d_]{1,14}(?![A-Za-z]*\d))"
)
_MINUS = pattern(r"(?<![\w%])(?:[-−‑]|(?<!\d )–|minus )[$€£¥₹]?\Z")
_FIELD_NAME = pattern(r"(\w++)[\"']? ?[:=] ?[\"']?-?\Z")
_ORDINAL_SUFFIX = pattern(rf"{_ORDINAL}(?![a-z])")
_RANGE_LINK = pattern(_TO)

_OPENS_DATE_IN_DIGITS = pattern(r"\d++(?:[-/.]\d| ?[年년月월])")
_ISO_DATE = pattern(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)|(\d{4})-(0[1-9]|1[0-2])(?![\d-])")
_SHORT_DATE = pattern(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=/)\d\d)(?!\d)")
_CJK_DATE = pattern(r"(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월](?: ?(\d\d?) ?[日号일])?")
_DAY_THEN_MONTH = pattern(
    rf"(?P<day>{_DAY})(?:{_ORDINAL}|\.)?(?P<other>{_TO}{_DAY}(?:{_ORDINAL}|\.)?)?"
    r"(?:\s|-)?(?:of |de )?"
    rf"(?P<month>[^\W\d_]{{3,10}})\b(?:\.?,?(?:\s|-)(?:de |of )?(?P<year>{_YEAR}))?"
)
_MONTH_BEFORE = pattern(r"\b([^\W\d_]{3,10})\.?,?\s(?:the |of |de )?\Z")
_AFTER_MONTH = pattern(
    rf"(?P<alone>{_YEAR})|(?P<day>{_DAY}){_ORDINAL}?(?![:%]|[.,]\d{{1,3}}\b| ?[ap]\.?m\b)"
    rf"(?:{_TO}(?P<last>{_DAY}){_ORDINAL}?(?![:%]|[.,]\d| ?[ap]\.?m))?(?: ?,?\s(?P<year>{_YEAR}))?"
)
_CLOCK = pattern(
    r"(?P<hour>2[0-4]|[01]?\d)(?:(?P<mark>[:.h：])(?P<minute>[0-5]\d|(?<=:)0)(?!\d)"
    r"(?P<seconds>:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d(?!:))?)?)?"
    rf"(?:{_MERIDIEM}|(?P<word> ?(?:o['’]clock|uhr\b|noon\b))"
    r"|(?P<cjk> ?[点點時时시](?![間间간])(?:(?P<past>\d\d?)[分분]|半)?))?",
    re.IGNORECASE,
)
NAMED_TIMES = {"noon": NOON, "midday": NOON, "midnight": 0}

_WORD = pattern(r"[^\W\d_]+")
_NEXT_NUMBER_WORD = pattern(r"(?: and |[ -])([A-Za-z]+)")
_IN_PASSING = {
    "once": 1, "single": 1, "twice": 2, "both": 2, "double": 2, "couple": 2, "pair": 2,
    "triple": 3, "half": 0.5, "quarter": 0.25, "dozen": 12, "hundred": 100, "thousand": 1000,
    "million": 1e6, "a": 1, "an": 1, "free": 0,
}  # fmt: skip
_NUMBER_WORDS = foreign.NUMBERS | _IN_PASSING | english.ORDINALS | english.NUMBERS
_OPENING_WORDS = frozenset([*_NUMBER_WORDS, *NAMED_TIMES, *PERIODS, "fortnight"])
# A quick test passes over most sentences. "A" is a number only before a unit or a number word.
_TELLING_WORDS = _OPENING_WORDS.union(UNITS, MAGNITUDES) - {"a", "an"}
_FIGURE_WORDS = frozenset(
    [*foreign.NUMBERS, *english.ORDINALS, *english.NUMBERS, *NAMED_TIMES, *MAGNITUDES]
)
_ONLY_LETTERS = bytes(
    byte if byte in string.ascii_lowercase.encode() else 32 for byte in range(256)
)
_LARGEST_IN_PASSING = 2  # "one of them" and "two things" count; "three" and up are figures
_LAST_ORDINAL_IN_PASSING = 3  # "a third party"
_NUMERATORS = ("a", "one", "two", "three")
_DENOMINATOR = pattern(r"[ -](third|quarter|fourth|fifth|tenth)s?\b(?![ -]part)", re.IGNORECASE)


def find(text: str, *, in_passing: bool = True) -> list[Numeral]:
    """Every amount, date and time in the text: first those in digits, then those in words.

    Without `in_passing`, words that are seldom meant as figures, such as "both", are left out.

    Example:
        >>> [each.readings for each in find("Pay $1,250 by 5 pm, or in three parts.")]
        [(1250.0,), (1020,), (3.0,)]
    """
    in_figures, spelt = in_digits(text), in_words(text, in_passing=in_passing)
    if not spelt:
        return in_figures
    taken = {at for each in in_figures for at in range(each.start, each.end)}
    return in_figures + [each for each in spelt if each.start not in taken]


def numbers_in(text: str) -> set[float]:
    """Every number that a text could supply to a calculation, in any spelling.

    Example:
        >>> sorted(numbers_in("Three nights from 4 May at 15%"))
        [0.15, 3.0, 4.0, 5.0, 15.0]
    """
    text = unescape(text)
    found: set[float] = set()
    for each in find(text):
        if isinstance(each, Date):
            found.update(part for date in each.readings for part in date if part)
        elif isinstance(each, Time):
            for minutes in each.readings:
                hour, minute = divmod(minutes, 60)
                found.update((hour, hour % 12 or 12, minute, minutes / 60))
        else:
            found.update(each.readings, each.parts, [one * each.scale for one in each.readings])
            unit = each.unit or unit_of_field(text, each)
            if unit and (unit.kind == "percent" or (unit.kind == "money" and unit.size < 1)):
                found.add(round(each.value / 100, 10))
    return set(map(float, found))


def unit_of_field(text: str, amount: Amount) -> Unit | None:
    """The unit that ends a field's name, as in `"total_cents": 12990` or `timeoutMs=500`."""
    before = text[max(0, amount.start - 40) : amount.start]
    if ":" not in before[-4:] and "=" not in before[-4:]:
        return None
    name = _FIELD_NAME.search(before)
    return unit_of(name[1]) if name else None


def in_digits(text: str) -> list[Numeral]:
    """The amounts, dates and times that are written with digits, in order."""
    found: list[Numeral] = []
    at = 0
    while digit := _DIGIT.search(text, at):
        start = digit.start()
        here = _dates(text, start) or _time(text, start) or _amounts(text, start)
        found += here
        at = here[-1].end if here else start + 1
    for first, second in pairwise(found):
        if isinstance(first, Amount) and _RANGE_LINK.fullmatch(text, first.end, second.start):
            _share_unit(first, second)
    return found


def _share_unit(first: Amount, second: Numeral) -> None:
    """In "2 to 3 million" and "10-15 cm", the last words belong to both numbers."""
    if not isinstance(second, Amount):
        return
    if first.scale == 1 and first.readings[0] < second.readings[0]:
        first.scale = second.scale
    first.unit, second.unit = first.unit or second.unit, second.unit or first.unit
    is_year_range = 1000 < first.value < 2200 and first.value % 100 < second.value < 100
    if is_year_range:  # "2023-24"
        second.readings += (first.value - first.value % 100 + second.value,)


def _date_in_digits(text: str, at: int) -> list[Numeral] | None:
    """The date here whose month is a number. None if nothing here is written like one."""
    if iso := _ISO_DATE.match(text, at):
        year, month, day = int(iso[1] or iso[5]), int(iso[3] or iso[6]), int(iso[4] or 0)
        return _valid(at, iso.end(), (year, month, day))
    if short := _SHORT_DATE.match(text, at):
        first, second, year = int(short[1]), int(short[3]), int(short[4])
        year += 2000 if year < 100 else 0
        return _valid(at, short.end(), (year, second, first), (year, first, second))
    if cjk := _CJK_DATE.match(text, at):
        return _valid(at, cjk.end(), (int(cjk[1] or 0), int(cjk[2]), int(cjk[3] or 0)))
    return None


def _dates(text: str, at: int) -> list[Numeral]:
    """The date whose first digit is here, or both ends of "4-6 March"."""
    if _OPENS_DATE_IN_DIGITS.match(text, at) and (found := _date_in_digits(text, at)) is not None:
        return found
    if (named := _DAY_THEN_MONTH.match(text, at)) and (month := _month(named["month"])):
        end = named.end("day") if named["other"] else named.end()
        return _valid(at, end, (int(named["year"] or 0), month, int(named["day"])))
    before = _MONTH_BEFORE.search(text, max(0, at - 16), at) if text[at - 1].isspace() else None
    if before and (month := _month(before[1])) and (after := _AFTER_MONTH.match(text, at)):
        year, day = int(after["alone"] or after["year"] or 0), int(after["day"] or 0)
        if not after["last"]:
            return _valid(before.start(), after.end(), (year, month, day))
        opening = _valid(before.start(), after.end("day"), (year, month, day))
        return opening + _valid(after.start("last"), after.end(), (year, month, int(after["last"])))
    return []


def _month(name: str) -> int:
    is_verb = name in ("may", "march")
    return 0 if is_verb else MONTHS.get(name.lower(), 0)


def _valid(start: int, end: int, *readings: tuple[int, int, int]) -> list[Numeral]:
    possible = tuple(each for each in readings if 1 <= each[1] <= 12 and each[2] <= 31)
    return [Date(start, end, possible)] if possible else []


def _time(text: str, at: int) -> list[Numeral]:
    clock = _CLOCK.match(text, at)
    if not clock or not (clock["half"] or clock["word"] or clock["cjk"] or clock["mark"]):
        return []
    if clock["mark"] == "." and not (clock["half"] or clock["word"]):
        return []  # "9.30" alone is a decimal
    hour = int(clock["hour"])
    minute = 30 if clock[0].endswith("半") else int(clock["minute"] or clock["past"] or 0)
    minutes = hour % 24 * 60 + minute
    if clock["half"]:
        afternoon = NOON if clock["half"] in "pP" else 0
        return [Time(at, clock.end(), (minutes % NOON + afternoon,))]
    by_machine = clock["seconds"] or clock["minute"] == "0" or clock["hour"][0] == "0"
    if hour > 12 or by_machine:
        return [Time(at, clock.end(), (minutes,))]
    return [Time(at, clock.end(), (minutes % NOON, minutes % NOON + NOON))]


def _amounts(text: str, at: int) -> list[Numeral]:
    """The amount whose first digit is here, or each number of "7,8,12" and "1.4.2"."""
    number = _NUMBER.match(text, at)
    if not number:
        return []
    amount = _number(text, number)
    if amount is None:
        one_number = r"\d+(?:\.\d+)?" if "," in number[0] else r"\d+"
        each_one = re.compile(one_number).finditer(text, at, number.end())
        return [Amount(*each.span(), (float(each[0]),)) for each in each_one]
    if currency := _CURRENCY_BEFORE.search(text, max(0, at - 5), at):
        amount.start, amount.unit = currency.start(), UNITS[currency[0].strip(" -−").lower()]
    amount.negative = bool(_MINUS.search(text, max(0, at - len("minus $")), at))
    if suffix := _ORDINAL_SUFFIX.match(text, amount.end):
        amount.end, amount.ordinal = suffix.end(), True
    else:
        _read_unit(text, amount)
    return [amount]


def _number(text: str, number: re.Match[str]) -> Amount | None:
    """What the digits and their separators mean. None if they can't be one number."""
    digits, (start, end) = number[0], number.span()
    if fraction := number["fraction"]:
        above, below = map(float, re.findall(r"\d+", unicodedata.normalize("NFKC", fraction)))
        value = int(number["whole"] or 0) + above / below
        return Amount(start, end, (value,), decimals=2, parts=(above, below))
    if number["spaced"]:
        groups, rest = re.findall(r"\d+", number["spaced"]), (number["rest"] or "")[1:]
        value = float(f"{''.join(groups)}.{rest}")
        return Amount(start, end, (value,), len(rest), parts=tuple(map(float, groups)))
    if digits.isdecimal():
        if text[start - 1 : start] == "." and text[max(0, start - 2) : start - 1] in " ($":
            return Amount(start - 1, end, (float(f".{digits}"),), len(digits))
        return Amount(start, end, (float(digits),))
    spellings = plain_spellings(digits)
    if not spellings:
        return None
    amount = Amount(start, end, tuple(map(float, spellings)), len(spellings[0].partition(".")[2]))
    in_a_list = text[start - 1 : start] in ("[", ",") or re.match(r"\]|,\S", text[end : end + 2])
    if "," in digits and in_a_list:
        amount.parts = tuple(map(float, re.findall(r"\d+(?:\.\d+)?", digits)))
    return amount


def plain_spellings(digits: str) -> list[str]:
    """A number with separators as Python would spell it. "6.314" may also be 6314."""
    separators = digits.count(",") + digits.count(".")
    as_decimal = [digits.replace(",", ".")] if separators <= 1 else []
    if _COMMA_GROUPS.fullmatch(digits):
        # Nobody writes 4 as "4,000", so a final zero settles it.
        return [digits.replace(",", ""), *([] if digits.endswith("0") else as_decimal)]
    if _DOT_GROUPS.fullmatch(digits):
        return [*as_decimal, digits.replace(".", "").replace(",", ".")]
    return as_decimal


def _read_unit(text: str, amount: Amount) -> None:
    """Extend an amount over the magnitude and the unit that follow it."""
    while following := _NEXT_WORD.match(text, amount.end):
        word = following[1].lower().replace(" ", "").replace("/", "")
        is_money = amount.unit is not None
        if word in ("m", "b") and (is_money or following[0] in ("M", "B")):
            word = "million" if word == "m" else "billion"
        if word in MAGNITUDES and amount.scale < MAGNITUDES[word]:
            amount.scale, amount.end = amount.scale * MAGNITUDES[word], following.end()
            continue
        unit = UNITS["pence"] if following[0] == "p" else UNITS.get(word)
        if unit and not is_money:
            amount.unit, amount.end = unit, following.end()
        elif not word.isascii() and (cjk := foreign.UNIT.match(text, following.start(1))):
            amount.unit, amount.end = UNITS[foreign.UNITS[cjk[0]].lower()], cjk.end()
        return


def in_words(text: str, *, in_passing: bool = True) -> list[Numeral]:
    """The amounts and times that are written in words or in Chinese numerals."""
    found: list[Numeral] = []
    telling = _TELLING_WORDS if in_passing else _FIGURE_WORDS
    has_any = not telling.isdisjoint(lower_words(text))
    for word in _WORD.finditer(text) if has_any else ():
        low = word[0].lower()
        if low not in _OPENING_WORDS or (found and word.start() < found[-1].end):
            continue
        if low in NAMED_TIMES:
            found.append(Time(*word.span(), (NAMED_TIMES[low],)))
        elif low not in _NUMBER_WORDS:  # "weekly" is once in one week
            period = Unit("duration", PERIODS[low], "calendar") if low in PERIODS else UNITS[low]
            found.append(Amount(*word.span(), (1,), unit=period, passing=True))
        elif numeral := _spelt(text, word, low):
            found.append(numeral)
    if not text.isascii():
        found += _in_chinese(text)
    return found if in_passing else [each for each in found if not getattr(each, "passing", False)]


def lower_words(text: str) -> list[str]:
    """The text's runs of letters, in lower case. Plain ASCII, the usual case, is split fastest."""
    return ascii_words(text) if text.isascii() else _WORD.findall(text.lower())


def ascii_words(text: str) -> list[str]:
    """The text's runs of the letters A to Z, in lower case."""
    return text.lower().encode(errors="replace").translate(_ONLY_LETTERS).decode().split()


def _spelt(text: str, word: re.Match[str], low: str) -> Numeral | None:
    amount = Amount(*word.span(), (_NUMBER_WORDS[low],), ordinal=low in english.ORDINALS)
    if low in english.NUMBERS:
        _read_further_words(text, amount)
        if clock := re.match(rf"{_MERIDIEM}| o['’]clock", text[amount.end : amount.end + 9]):
            minutes = int(amount.value) * 60 % NOON
            readings = {"a": (minutes,), "p": (minutes + NOON,), None: (minutes, minutes + NOON)}
            return Time(amount.start, amount.end + clock.end(), readings[clock["half"]])
    elif low == "half" and (article := re.match(r" an?\b", text[amount.end : amount.end + 4])):
        amount.end += article.end()
    if low in _NUMERATORS and (below := _DENOMINATOR.match(text, word.end())):
        parts = english.ORDINALS.get(below[1].lower(), 4)  # or else it is "quarter"
        share = _NUMBER_WORDS[low] / parts
        either = (share, parts)  # "a third" may go on with "floor"
        return Amount(word.start(), below.end(), either, decimals=2, passing=True)
    if not amount.ordinal:
        _read_unit(text, amount)
    if low in ("a", "an") and amount.end == word.end():
        return None
    amount.passing = _is_passing(text, low, amount)
    return amount


def _is_passing(text: str, low: str, amount: Amount) -> bool:
    """Tell "one of them", "a week" and "Fourth, …" from "one week" and "the fourth floor"."""
    if low in english.ORDINALS:
        return amount.value <= _LAST_ORDINAL_IN_PASSING or text.startswith(",", amount.end)
    if low in english.NUMBERS:
        return amount.value <= _LARGEST_IN_PASSING and not amount.unit
    if low in foreign.NUMBERS:
        return not amount.unit  # it may be a name, or a word of another language
    return amount.scale == 1  # "a dozen" and "half a million" are figures


def _read_further_words(text: str, amount: Amount) -> None:
    """Extend "two" over "hundred and fifty", and "twenty" over "-first"."""
    total, group = 0.0, amount.readings[0]
    while following := _NEXT_NUMBER_WORD.match(text, amount.end):
        low = following[1].lower()
        small = english.NUMBERS.get(low) or english.ORDINALS.get(low, 0)
        after_hundreds = group % 100 == 0 and total + group > 0
        after_tens = group % 100 >= 20 and group % 10 == 0 and " and " not in following[0]
        if small and low != "second" and (after_hundreds or (after_tens and small < 10)):
            group, amount.ordinal = group + small, low in english.ORDINALS
        elif low == "hundred" and 0 < group < 100:
            group *= 100
        elif low == "thousand" and group:
            total, group = total + group * 1000, 0
        else:
            break
        amount.end = following.end()
    if text.startswith(" and a half", amount.end):
        group, amount.end, amount.decimals = group + 0.5, amount.end + len(" and a half"), 1
    amount.readings = (total + group,)


def _in_chinese(text: str) -> Iterator[Numeral]:
    """These characters are parts of ordinary words too, so only one with a unit is a figure."""
    for run in foreign.NUMERAL.finditer(text):
        value = foreign.numeral_value(run[0])
        if value <= 24 and text[run.end() : run.end() + 1] in ("点", "點", "時") and value != 1:
            minutes = value * 60 % NOON + (30 if text.startswith("半", run.end() + 1) else 0)
            yield Time(run.start(), run.end() + 1, (minutes, minutes + NOON))
            continue
        amount = Amount(*run.span(), (value,))
        _read_unit(text, amount)
        amount.passing = not amount.unit or value == 1
        if text[max(0, run.start() - 3) : run.start()] == "百分之":
            amount.unit = UNITS["%"]
        yield amount
