"""The audit of a draft's figures: is each number, link, address and name from code real?

A figure is real if the evidence or the asker gives it, in any spelling. Whether it is used rightly
is a matter of meaning, which the verifier or the other checks judge.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise, product
from typing import TYPE_CHECKING, Literal, NamedTuple

from pytest_verity.text import identifiers, numerals, tables
from pytest_verity.text.identifiers import Identifier
from pytest_verity.text.numerals import NOON, Amount, Date, Numeral, Time
from pytest_verity.text.patterns import pattern
from pytest_verity.text.records import unescape, unit_of
from pytest_verity.text.units import MAGNITUDES, UNITS, Unit

if TYPE_CHECKING:
    from pytest_verity.checks.evidence import Evidence

Kind = Literal["number", "link", "address", "code"]


class Figure(NamedTuple):
    """Something in a draft that can't be paraphrased, only copied or worked out.

    Attributes:
        text: Its words, which are `[start:end]` of the piece.
        kind: "number" for an amount, date or time; "address" for e-mail and telephone.
        number: An amount as shown, without sign, magnitude or conversion. Otherwise None.
        scale: The magnitude: 1e6 for "$2.5 million".
        decimals: How many digits are shown after the point.
    """

    text: str
    start: int
    end: int
    kind: Kind
    number: float | None = None
    scale: float = 1.0
    decimals: int = 0


_KINDS: dict[str, Kind] = {"link": "link", "email": "address", "phone": "address", "code": "code"}

# Numbers that organise an answer, and say nothing about its subject.
_NUMBERING = pattern(
    r"^[ \t>#*_(-]*+\d\d?(?:[.):]\**(?:\s|$))"  # "1. Open the lid"
    r"|^\| *\d\d? *\|(?= *\**[^\W\d])"  # a table's running number
    r"|(?<!\S)\(?\d\)(?= \w)"  # "either (1) call or (2) write"
    r"|[\[【]\^?\d{1,3}(?:[,–-] ?\d{1,3})*[\]】]"  # "[2]"
    r"|\b(?:step|option|method|tip|passage|source|document|doc|excerpt|context|chunk|snippet|span"
    r"|paso|étape|schritt)s?:? ?#?\d\d?\b(?![.,]\d)"
    r"(?:(?:,? and |, | ?[&–-] ?| or )\d\b(?![.,]\d))*",
    re.IGNORECASE | re.MULTILINE,
)
_EVERY_DAY = pattern(r"\b(?:seven|7) days (?:a|per|of the) week|(?<=24/)7", re.IGNORECASE)
_HEDGE = pattern(
    r"(?:(?P<above>over|more than|above|at least|exceed\w*|upwards of)"
    r"|(?P<below>under|less than|fewer than|below|nearly|almost|close to)"
    r"|about|around|approx\w*\.?|roughly|some|circa|[~≈]|etwa|rund|environ|unos|约|約)[ *]*\Z",
    re.IGNORECASE,
)
_ARITHMETIC = pattern(
    r"[+=]|\b(?:total\w*|sum|altogether|combined|together|in all|comes? to|plus|minus|difference"
    r"|(?:more|less|fewer)(?! than \W?\d)|cheaper|longer|shorter|higher|lower|extra|sav(?:e|es|ing)"
    r"|remain\w*|left|(?:up|down|rose|fell|grew|dropped|increased?|decreased?) (?:by|of))\b",
    re.IGNORECASE,
)
_DIGITS = pattern(r"\d+")
_FIELD_NAME = pattern(r"(\w++)[\"']? ?[:=] ?[\"']?-?\Z")
_BEFORE_HOUR = pattern(r"(?:\b(?:at|until|till|by|from|to|between|las|um) |\d ?[-–] ?)\Z")
_AFTER_HOUR = pattern(r"(?: ?[-–] ?| (?:to|and|until|till) )\d")
_RATING_SCALE = pattern(r"\d(?: stars?)?\** ?(?:/|out of) ?\Z")
_JOINED_BEFORE = pattern(r"(?:\w|\d[.,:/-]|[.])\Z")
_JOINED_AFTER = pattern(r"\w|[.,:/-]\d")

# How far a figure may lie from the evidence's, as a share of it.
_ROUNDED = 0.05  # "12 kg" for 12.4, but not "4 stars" for 4.4
_ABOUT = 0.1  # "about 300" for 320
_BOUNDED = 0.25  # "over 200" for 240
_CONVERTED = 0.02  # "180 °C" for 350 °F, and "a month" for 30 days
# Among more amounts than this, two add up to almost any small number by chance.
_FEW_OPERANDS = 6
_TOP_RATING = 5  # "4.5 out of 5" needs no source for its 5
_RATINGS = ("star", "stars", "rated", "rating", "ratings")
_LITERAL_TRIES = 8  # after that many near misses, reading the evidence's numbers is quicker
_NEARBY = 40  # characters, which hold a whole date, or an amount with its field's name
_PHONE_DIGITS = 10  # any more are a country's code, which either side may leave out
_FIRST_YEAR, _LAST_YEAR = 1800, 2100
_UNIX_TIMES = (1e9, 2.2e9)  # the years 2001 to 2039


class Audit:
    """Looks for a draft's figures in the evidence, and in what the asker said.

    Args:
        evidence: Only its documents are used, so it is never split into spans.
        given: The question, and anything else that the asker said.

    Example:
        >>> from pytest_verity.checks.evidence import Document, Evidence
        >>> audit = Audit(Evidence([Document("order", '{"total_cents": 12990}')]), "How much?")
        >>> [figure.text for figure in audit.unfound("It was $129.90, with $5 off.")]
        ['$5']
    """

    def __init__(self, evidence: Evidence, given: str) -> None:
        self._documents = evidence.documents
        self._given = given

    def unfound(self, piece: str) -> list[Figure]:
        """The figures in a piece of Markdown that have no source, in order."""
        names = identifiers.find(piece)
        found = numerals.find(piece, in_passing=False)
        # Most figures are copied to the letter, and then nothing more need be read.
        respelt = [
            each for each in found if not _is_literal(self._text, piece[each.start : each.end])
        ]
        if not (names or respelt):
            return []
        shown = _claimed(piece, found, names)
        starts = {each.start for each in respelt}
        missing = [
            _figure(piece, each)
            for each in shown
            if each.start in starts and not self._has(piece, each, shown)
        ]
        return sorted(missing + self.unfound_identifiers(names), key=lambda figure: figure.start)

    def unfound_identifiers(self, names: Iterable[Identifier]) -> list[Figure]:
        """Those of some links, addresses and names from code that have no source."""
        return [
            Figure(name.text, name.start, name.end, _KINDS[name.kind])
            for name in names
            if not self._has_identifier(name)
        ]

    @cached_property
    def _text(self) -> str:
        texts = [document.text for document in self._documents]
        return unescape("\n\n".join([*texts, self._given]))

    @cached_property
    def _lowered(self) -> str:
        """With the documents' ids, which a draft may cite."""
        return "\n".join([self._text, *(document.id for document in self._documents)]).lower()

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self._lowered))

    @cached_property
    def _in_digits(self) -> _Stated:
        return _Stated(self._text, numerals.in_digits(self._text))

    @cached_property
    def _in_words(self) -> _Stated:
        return _Stated(self._text, numerals.in_words(self._text))

    def _has_identifier(self, name: Identifier) -> bool:
        low = name.text.lower()
        if name.kind == "phone":
            national = re.sub(r"\A\+\d{1,3}\b|\D", "", low)[-_PHONE_DIGITS:]
            digits = national.lstrip("0") or national
            return bool(re.search(r"[ .()-]{0,2}".join(digits) + r"(?!\d)", self._text))
        if name.kind == "link":
            return _has_link(self._lowered, low)
        if name.kind == "email":
            return _stands_alone(self._lowered, low, r"[\w.+-]", r"[\w-]|\.\w")
        if low.startswith("-"):
            return _stands_alone(self._lowered, low, r"[\w-]", r"[\w-]")
        if low in self._words or _stands_alone(self._lowered, low, r"[^\W_]", r"[^\W_]"):
            return True
        if any(map(str.isdigit, low)):  # "W-200" and "W 200" are "W200", and "v1.2.3" is "1.2.3"
            runs = re.findall(r"[a-z]+|[\d.]+", re.sub(r"\Av(?=\d)", "", low))
            loosely = "[ _-]?".join(map(re.escape, runs))
            return bool(re.search(rf"(?<![^\W_v]){loosely}(?![^\W_])", self._lowered))
        # "order.status" names a field of a JSON record.
        return "." in low and all(f'"{key}"' in self._lowered for key in low.split("."))

    def _has(self, piece: str, claimed: Numeral, shown: Sequence[Numeral]) -> bool:
        if any(each.gives(piece, claimed) for each in self._beside_its_digits(piece, claimed)):
            return True
        if self._in_digits.gives(piece, claimed) or self._in_words.gives(piece, claimed):
            return True
        if not isinstance(claimed, Amount):
            return False
        before = piece[max(0, claimed.start - 20) : claimed.start]
        if claimed.value == _TOP_RATING and _RATING_SCALE.search(before):
            return not self._words.isdisjoint(_RATINGS) or "_star" in self._lowered
        for whole in _compounds(shown):
            if whole.start <= claimed.start < whole.end and self._in_digits.gives(piece, whole):
                return True
        asks_for_sum = _ARITHMETIC.search(piece) or _ARITHMETIC.search(self._given)
        return self._is_multiple(claimed) or (
            bool(asks_for_sum) and self._is_sum(piece, claimed, shown)
        )

    def _is_multiple(self, claimed: Amount) -> bool:
        """Catches "$165" where a night costs $55, and the asker wants three."""
        counts = numerals.find(self._given, in_passing=False) if claimed.unit else []
        return any(
            round(claimed.value / count.value, 6) in self._in_digits.operands(claimed.unit)
            for count in counts
            if isinstance(count, Amount) and count.value > 1
        )

    def _beside_its_digits(self, piece: str, claimed: Numeral) -> Iterator[_Stated]:
        """What the text states where it has the figure's digits, which saves reading all of it.

        "March 14, 2024" is found in the few words around "14".
        """
        text, at = self._text, -1
        runs = _DIGITS.findall(piece, claimed.start, claimed.end)
        digits = min(runs, key=text.count, default="")  # the rarest leads there soonest
        for _ in range(_LITERAL_TRIES if digits else 0):
            if (at := text.find(digits, at + 1)) < 0:
                return
            start = max(0, at - _NEARBY)
            nearby = text[start : at + _NEARBY]
            # The numbers at either end may have been cut short, so only this one counts.
            here = [
                each for each in numerals.in_digits(nearby) if each.start <= at - start < each.end
            ]
            yield _Stated(nearby, here)

    def _is_sum(self, piece: str, claimed: Amount, shown: Sequence[Numeral]) -> bool:
        """Whether two stated amounts of the same unit add up to this one, or differ by it."""
        if _is_year(claimed):
            return False
        operands = self._in_digits.operands(claimed.unit)
        is_distinctive = len(f"{claimed.value:.2f}".replace(".", "").strip("0")) >= 3
        if len(operands) > _FEW_OPERANDS and not is_distinctive:
            operands = operands & {each.value for each in shown if isinstance(each, Amount)}
        for first in operands:
            for second in (claimed.value - first, claimed.value + first):
                if second != first and round(second, 6) in operands:
                    return True
        return False


def numbers_in(text: str) -> set[float]:
    """Every number that a text could supply to a calculation, in any spelling.

    Example:
        >>> sorted(numbers_in("Three nights from 4 May at 15%"))
        [0.15, 3.0, 4.0, 5.0, 15.0]
    """
    text = unescape(text)
    found: set[float] = set()
    for each in numerals.find(text):
        if isinstance(each, Date):
            found.update(part for date in each.readings for part in date if part)
        elif isinstance(each, Time):
            for minutes in each.readings:
                hour, minute = divmod(minutes, 60)
                found.update((hour, hour % 12 or 12, minute, minutes / 60))
        else:
            found.update(each.readings, each.parts, [one * each.scale for one in each.readings])
            unit = each.unit or _unit_of_field(text, each)
            if unit and (unit.kind == "percent" or (unit.kind == "money" and unit.size < 1)):
                found.add(round(each.value / 100, 10))
    return set(map(float, found))


def same_value(figure: Figure, spelling: str) -> bool | None:
    """Whether the evidence's own spelling has a figure's value. None if we can't read it.

    Example:
        >>> same_value(Figure("5 PM", 0, 4, "number"), "17:00")
        True
    """
    spelling = unescape(spelling)
    if figure.kind != "number":
        return re.sub(r"\W", "", figure.text.lower()) == re.sub(r"\W", "", spelling.lower())
    stated, claimed = numerals.find(spelling), numerals.find(figure.text)
    if not (stated and claimed):
        return None
    if _Stated(spelling, stated).gives(figure.text, claimed[0]):
        return True
    first = claimed[0]
    if isinstance(first, Date):  # its month may be in a language that we don't know
        _, _, day = first.readings[0]
        unread = not any(isinstance(each, Date) for each in stated)
        return None if unread and day in numbers_in(spelling) else False
    if isinstance(first, Time):
        unread = not any(isinstance(each, Time) for each in stated)
        hours = {first.readings[0] // 60, first.readings[0] // 60 % 12}
        return None if unread and hours & numbers_in(spelling) else False
    # A bare number may have its magnitude in a caption, and a bare figure may be part of a date.
    bare = [each.value for each in stated if isinstance(each, Amount) and _is_bare(each)]
    return first.readings[0] in (numbers_in(spelling) if _is_bare(first) else bare)


def _claimed(piece: str, found: list[Numeral], names: Sequence[Identifier]) -> list[Numeral]:
    """The numerals of a piece, but for its numbering and the digits of its names."""
    if not found:
        return found
    skipped = {at for name in names for at in range(name.start, name.end)}
    skipped.update(each.start() for each in _EVERY_DAY.finditer(piece))
    numbering = {at for each in _NUMBERING.finditer(piece) for at in range(*each.span())}
    return [
        each
        for each in found
        if each.start not in skipped
        and not (each.start in numbering and isinstance(each, Amount) and _is_bare(each))
    ]


def _figure(piece: str, numeral: Numeral) -> Figure:
    figure = Figure(piece[numeral.start : numeral.end], numeral.start, numeral.end, "number")
    if isinstance(numeral, Amount):
        number = float(numeral.readings[0])
        return figure._replace(number=number, scale=numeral.scale, decimals=numeral.decimals)
    return figure


def _is_literal(text: str, spelling: str) -> bool:
    """Whether the text has just these characters, and not as part of a longer number or word."""
    at = -1
    for _ in range(_LITERAL_TRIES):
        at = text.find(spelling, at + 1)
        if at < 0:
            break
        joined = _JOINED_BEFORE.search(text, max(0, at - 2), at)
        if not (joined or _JOINED_AFTER.match(text, at + len(spelling))):
            return True
    return False


def _stands_alone(text: str, name: str, joins_before: str, joins_after: str) -> bool:
    """Whether the text has the name with nothing that would continue it on either side."""
    at = text.find(name)
    while at >= 0:
        end = at + len(name)
        before, after = text[max(0, at - 1) : at], text[end : end + 2]
        if not (re.match(joins_before, before, re.A) or re.match(joins_after, after, re.A)):
            return True
        at = text.find(name, end)
    return False


def _has_link(text: str, link: str) -> bool:
    """A link must be whole, but may lose its "https://www." or be cut down to its site."""
    link = re.sub(r"\A(?:https?://)?(?:www\.)?", "", link).rstrip("/") or link
    site, _, path = link.partition("/")
    if not path:
        return _stands_alone(text, site, r"[\w-]", r"[\w-]|\.\w")
    continues = r"[\w-]|[./=]\w"
    text = text.replace("www.", "")
    if _stands_alone(text, link, r"[\w.-]", continues):
        return True
    # An API's manual gives its base address once, and each path alone.
    return any(
        _stands_alone(text, link[: slash.start()], r"[\w.-]", continues)
        and _stands_alone(text, link[slash.start() :], r"[\w/]", continues)
        for slash in re.finditer("/", link)
        if slash.start()
    )


class _Stated:
    """The amounts, dates and times of a text, arranged so that a figure is quick to look up."""

    def __init__(self, text: str, found: Sequence[Numeral]) -> None:
        self._text = text
        self._amounts = [each for each in found if isinstance(each, Amount)]
        self._dates = {date for each in found if isinstance(each, Date) for date in each.readings}
        self._times = {time for each in found if isinstance(each, Time) for time in each.readings}
        for amount in self._amounts:
            amount.unit = amount.unit or _unit_of_field(text, amount)
            for seconds in (amount.value, amount.value / 1000):
                if _UNIX_TIMES[0] < seconds < _UNIX_TIMES[1] and not amount.unit:
                    moment = datetime.fromtimestamp(seconds, UTC)
                    self._dates.add((moment.year, moment.month, moment.day))
                    self._times.add(moment.hour * 60 + moment.minute)

    def gives(self, piece: str, claimed: Numeral) -> bool:
        """Whether the text states this numeral of a piece, exactly, rounded or converted."""
        if isinstance(claimed, Date):
            return any(map(self._has_date, claimed.readings))
        if isinstance(claimed, Time):
            return any(time in self._times or time in self._hours for time in claimed.readings)
        if _is_bare(claimed) and claimed.value % 10 == 0 and piece.startswith("s", claimed.end):
            decades = {year - year % 10 for year in self._years if year > _FIRST_YEAR}
            if any(claimed.value in (decade, decade % 100) for decade in decades):
                return True  # "the 1990s" or "the '90s"
        if _is_year(claimed) and (claimed.value in self._years or claimed.value % 100):
            return claimed.value in self._years  # "about 2000" may be a rounded count
        if self._is_part_of_moment(piece, claimed):
            return True
        hedge = _HEDGE.search(piece, max(0, claimed.start - 16), claimed.start)
        return self._has_amount(claimed, hedge)

    def operands(self, unit: Unit | None) -> set[float]:
        """The values that are stated in this unit."""
        return {
            round(each.value, 6)
            for each in self._amounts
            if each.unit == unit and each.value and not _is_year(each)
        }

    @cached_property
    def _years(self) -> set[float]:
        """Any number that is written like a year will do: "1,850" for "1850"."""
        stated = {value for each in self._amounts for value in (*each.readings, *each.parts)}
        return stated | {year for year, _, _ in self._dates}

    @cached_property
    def _hours(self) -> set[int]:
        return {time for each in self._amounts for time in _as_time(self._text, each)}

    @cached_property
    def _by_unit(self) -> dict[Unit | None, list[float]]:
        """Every value that an amount may have, in order."""
        scales = [MAGNITUDES[scale] for scale in tables.scales(self._text)]
        values: dict[Unit | None, list[float]] = defaultdict(list)
        for each in (*self._amounts, *_compounds(self._amounts)):
            values[each.unit] += [reading * each.scale for reading in each.readings]
            values[None] += each.parts
            if _is_below_zero(each):
                values[each.unit].append(-each.value)
            if each.scale == 1 and (not each.unit or each.unit.kind == "money"):
                values[each.unit] += [each.value * scale for scale in scales]
        return {unit: sorted(stated) for unit, stated in values.items()}

    def _has_date(self, date: tuple[int, int, int]) -> bool:
        """A date may leave out its day or its year, or take its year from elsewhere in the text."""
        year, month, day = date
        if date in self._dates or ((0, month, day) in self._dates and year in self._years):
            return True
        if year and day:
            return False
        return any(
            month == their_month and day in (0, their_day) and year in (0, their_year)
            for their_year, their_month, their_day in self._dates
        )

    def _is_part_of_moment(self, piece: str, claimed: Amount) -> bool:
        """Catches "on the 4th" for 4 March, and "from 9 to 5" for 9:00-17:00."""
        if claimed.ordinal:
            return any(day == claimed.value for _, _, day in self._dates)
        return not self._times.isdisjoint(_as_time(piece, claimed))

    def _has_amount(self, claimed: Amount, hedge: re.Match[str] | None) -> bool:
        readings = [claimed]
        for other in claimed.readings[1:]:  # "6,314" read as 6.314 shows three decimals
            readings.append(replace(claimed, readings=(other,), decimals=3 if other % 1 else 0))
        if _is_below_zero(claimed):
            readings.append(replace(claimed, readings=(-claimed.value,)))
        for reading, (unit, stated) in product(readings, self._by_unit.items()):
            for factor, offset, is_rough in _conversions(reading, unit):
                below, above = _leeway(reading, hedge, is_rough=is_rough)
                low = (reading.value - below) * factor + offset
                high = (reading.value + above) * factor + offset
                if bisect_left(stated, low) < bisect_right(stated, high):
                    return True
        return False


def _conversions(claimed: Amount, theirs: Unit | None) -> Iterator[tuple[float, float, bool]]:
    """Each way to put an amount in another unit: a factor, an offset, and whether it is rough."""
    ours = claimed.unit
    if ours is None or theirs is None:
        yield 1, 0, False
        kind = ours.kind if ours else None
        if kind == "percent" and claimed.value % 100:  # 6.2% is stored as 0.062
            yield 0.01, 0, False
        if kind == "money" and claimed.decimals == 2:  # $129.90 is stored as 12990
            yield 100, 0, False
        if theirs and theirs.size == 0.01 and theirs.kind == "money":
            yield 100, 0, False
        if theirs and theirs.kind == "percent" and claimed.value < 1:
            yield 100, 0, False
    elif ours.kind != theirs.kind:
        if {ours, theirs} in _SAME_SPELLING:
            yield 1, 0, False
    elif ours.kind == "money":
        are_two_currencies = len({ours.system, theirs.system} & set("$€£¥₹")) == 2
        if not are_two_currencies:
            yield ours.size / theirs.size, 0, False
    else:
        offset = (ours.zero - theirs.zero) / theirs.size
        yield ours.size / theirs.size, offset, ours.system != theirs.system


# Units that are written alike: "5 pounds" may be £5, "5m" five minutes, and "5 points" 5%.
_SAME_SPELLING = [
    {UNITS[first], UNITS[second]} for first, second in (("lb", "£"), ("m", "min"), ("%", "pp"))
]


def _leeway(claimed: Amount, hedge: re.Match[str] | None, *, is_rough: bool) -> tuple[float, float]:
    """How far below and above a figure a value may lie, for the figure to be its rounding."""
    value = abs(claimed.value)
    exact = value * 1e-9
    last_digit = 10.0**-claimed.decimals * claimed.scale
    if hedge and value:
        shown = f"{claimed.readings[0]:.0f}"
        zeros = 0 if claimed.decimals else len(shown) - len(shown.rstrip("0"))
        step = last_digit * 10**zeros
        if hedge["above"] or hedge["below"]:
            reach = min(step, value * _BOUNDED) - exact
            return (exact, reach) if hedge["above"] else (reach, exact)
        reach = min(step / 2, value * _ABOUT)
    elif claimed.decimals or claimed.scale > 1:
        reach = last_digit / 2
    else:
        reach = min(last_digit / 2, value * _ROUNDED)
    if is_rough:
        reach = max(reach, value * _CONVERTED)
    return reach + exact, max(reach - exact, exact)  # a half rounds up


def _compounds(found: Iterable[Numeral]) -> Iterator[Amount]:
    """Each "1 hour 30 minutes" or "5 lb 4 oz" as one amount, in the smaller unit."""
    for first, second in pairwise(found):
        if not (isinstance(first, Amount) and isinstance(second, Amount)):
            continue
        large, small = first.unit, second.unit
        are_neighbours = second.start - first.end <= len(" and ")
        if large and small and are_neighbours and large.kind == small.kind:
            total = first.value * large.size / small.size + second.value
            if large.size > small.size and math.isfinite(total):
                yield replace(second, start=first.start, readings=(total,), scale=1)


def _unit_of_field(text: str, amount: Amount) -> Unit | None:
    """The unit that ends a field's name, as in `"total_cents": 12990` or `timeoutMs=500`."""
    before = text[max(0, amount.start - 40) : amount.start]
    if ":" not in before[-4:] and "=" not in before[-4:]:
        return None
    name = _FIELD_NAME.search(before)
    return unit_of(name[1]) if name else None


def _as_time(text: str, amount: Amount) -> tuple[int, ...]:
    """The times that a bare number may be, as in "at 5" or "9-5". Otherwise nothing."""
    hour, minute = divmod(round(amount.value * 100), 100)
    if text[amount.start : amount.end] == f"{hour}h":  # as in French
        return (hour * 60,)
    if not _is_bare(amount) or hour > 24 or minute > 59 or amount.decimals not in (0, 2):
        return ()
    is_placed = _BEFORE_HOUR.search(text, max(0, amount.start - 9), amount.start)
    if not (is_placed or _AFTER_HOUR.match(text, amount.end)):
        return ()
    minutes = hour % 24 * 60 + minute
    return (minutes,) if hour > 12 else (minutes % NOON, minutes % NOON + NOON)


def _is_bare(amount: Amount) -> bool:
    return amount.unit is None and amount.scale == 1


def _is_below_zero(amount: Amount) -> bool:
    """A temperature needs its sign to be converted."""
    return amount.negative and amount.unit is not None and amount.unit.kind == "temperature"


def _is_year(amount: Amount) -> bool:
    has_four_digits = amount.end - amount.start == 4
    return has_four_digits and _is_bare(amount) and _FIRST_YEAR <= amount.value <= _LAST_YEAR
