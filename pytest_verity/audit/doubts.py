"""Find the doubts: what a draft has and the evidence plainly doesn't.

A figure is no doubt if the evidence or the asker gives it in a spelling that we read. Whether it is
used rightly is a matter of meaning. What we can't read is a doubt, and the verifier explains it,
so this module needs no more notations.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter

from pytest_verity.audit import currencies, lookup, weekdays
from pytest_verity.audit.figures import NEXT_WORD, Stated, compounds, is_year, unread_word_after
from pytest_verity.models import Document
from pytest_verity.review import Doubt
from pytest_verity.text import identifiers, markdown, numerals
from pytest_verity.text.english import FUNCTION_WORDS
from pytest_verity.text.markdown import Stretch
from pytest_verity.text.numerals import Amount, Numeral
from pytest_verity.text.patterns import pattern
from pytest_verity.text.records import unescape

_KINDS = {"link": "link", "email": "address", "phone": "address", "code": "code"}

# Numbers that organise an answer, and say nothing about its subject.
_NUMBERING = pattern(
    r"(?<!\S)\(?\d\)(?= \w)"  # "either (1) call or (2) write"
    r"|\b(?:step|option|method|tip|passage|source|document|doc|excerpt|context|chunk|snippet|span"
    r"|paso|étape|schritt)s?:? ?#?\d\d?\b(?![.,]\d)"
    r"(?:(?:,? and |, | ?[&–-] ?| or )\d\b(?![.,]\d))*",
    re.IGNORECASE | re.MULTILINE,
)
# "**2.** Open the lid", or a table's first cell. It is numbering only if it counts on from 1.
_RUNNING_NUMBER = pattern(
    r"^[ \t>#*_(-]*+(\d\d?)[.):]\**\s+\S|^\| *(\d\d?) *\|(?= *\**[^\W\d])",
    re.MULTILINE,
    hint=r"[.):|](?:(?<=\d.)|(?<=\|))",
)
_EVERY_DAY = pattern(r"\b(?:seven|7) days (?:a|per|of the) week|(?<=24/)7", re.IGNORECASE)
_ARITHMETIC = pattern(
    r"[+=]|\b(?:total\w*|sum|altogether|combined|together|in all|comes? to|plus|minus|difference"
    r"|(?:more|less|fewer)(?! than \W?\d)|cheaper|longer|shorter|higher|lower|extra|sav(?:e|es|ing)"
    r"|remain\w*|left|(?:up|down|rose|fell|grew|dropped|increased?|decreased?) (?:by|of))\b",
    re.IGNORECASE,
)
_DIGITS = pattern(r"\d+")
_RATING_SCALE = pattern(r"\d(?: stars?)?\** ?(?:/|out of) ?\Z")
_RATING = pattern(r"(?:\b|_)(?:stars?|rated|ratings?)\b")
_QUOTATION = pattern(
    r"""(?<![\w"])"(?=\S)[^"]{1,900}+"|(?<![\w'])'(?=\w)[^\n]{1,300}?(?<=\S)'(?!\w)"""
    r"|[“„”][^“”„]{1,900}+[”“]|[«»][^«»]{1,900}+[»«]|[「『][^「」『』]{1,900}+[」』]"
    r"|‘[^‘\n]{1,300}?’(?!\w)",
    hint=r"""["'“„”«»「『‘](?<!\w')""",
)
_SEPARATORS = ("", ".", "_", "\u066b", "\u066c")  # inside one number. The last two are Arabic
_SYMBOLS = pattern(r"[\W_]{0,8}")  # between the numbers of a cron line, or of a subnet
_MAGNITUDE_SIGN = pattern(r"[^\W\d\x00-\u024f] ?")  # between those of "2억 5천만"
_NEGATIVE = pattern(r"(?:-|−|‑|–|minus )(?<![\w%][-−‑–])(?<![\w%]minus )[$€£¥₹]?\d")

# Among more amounts than this, two add up to almost any small number by chance.
_FEW_OPERANDS = 6
_TOP_RATING = 5  # "4.5 out of 5" needs no source for its 5
_TRIES = 8  # after that many near misses, reading all of the evidence's numbers is quicker
_NEARBY = 40  # characters, which hold a whole date, or an amount with its field's name
_SHORTEST_QUOTATION = 3  # words. Fewer are a term, or the name of a button


class DoubtFinder:
    """Looks for a draft's figures, quotations, links and code in the evidence.

    Args:
        documents: The evidence. It is never cut into spans.
        given: The question, and anything else that the asker said.

    Example:
        >>> finder = DoubtFinder([Document("order", '{"total_cents": 12990}')], "How much?")
        >>> finder.doubts("It was $129.90, with $5 off.", [(0, 28)])
        [Doubt(kind='figure', start=21, end=23)]
    """

    def __init__(self, documents: Sequence[Document], given: str) -> None:
        self._documents = documents
        self.given = given

    def doubts(self, draft: str, stretches: Iterable[Stretch]) -> list[Doubt]:
        """The doubts in these statements of the draft, in order."""
        found, counted_to = [], 0
        for start, end in stretches:
            statement = markdown.without_bullet(draft[start:end])
            offset = end - len(statement)
            for running in _RUNNING_NUMBER.finditer(draft[start:end]):
                group = running.lastindex or 0
                if int(running[group]) <= counted_to + 1:
                    counted_to = max(counted_to, int(running[group]))
                    first, last = (at + start - offset for at in running.span(group))
                    statement = _blanked(statement, first, last)
            for kind, first, last in sorted(self._doubts_in(statement), key=attrgetter("start")):
                found.append(Doubt(kind, offset + first, offset + last))
        return found

    def is_in_metadata(self, doubt: Doubt, draft: str) -> bool:
        """Whether a doubt's words are in a document's id, title, page or link.

        This is a step of its own because a cassette doesn't match on those, so they may change.
        """
        words = draft[doubt.start : doubt.end]
        if doubt.kind == "quotation":
            return lookup.Wording(self.metadata).has(words)
        if doubt.kind not in _KINDS.values():
            counted = NEXT_WORD.match(draft, doubt.end)
            if counted and counted[1].isascii() and counted[1].lower() not in FUNCTION_WORDS:
                words += counted[0]  # page 27 is no source for "27 people"
            return lookup.has_literal(self.metadata, words)
        known = "\n".join([self.metadata, *(each.id for each in self._documents)]).lower()
        return lookup.has_identifier(known, doubt.kind, words)

    @cached_property
    def metadata(self) -> str:
        """The documents' titles, pages and links."""
        return "\n".join(f"{each.title}\n{each.page}\n{each.url}" for each in self._documents)

    @cached_property
    def lowered(self) -> str:
        """The evidence and the asker's words, in lower case."""
        return self._text.lower()

    @cached_property
    def _text(self) -> str:
        texts = [document.text for document in self._documents]
        return unescape("\n\n".join([*texts, self.given]))

    @cached_property
    def _has_negatives(self) -> bool:
        has_a_sign = any(sign in self._text for sign in (*"-−‑–", "minus "))
        return has_a_sign and bool(_NEGATIVE.search(self._text))

    @cached_property
    def _wording(self) -> lookup.Wording:
        return lookup.Wording(self._text)

    @cached_property
    def _weekdays(self) -> weekdays.Weekdays:
        return weekdays.Weekdays(self._text)

    @cached_property
    def _in_digits(self) -> Stated:
        return Stated(self._text, numerals.in_digits(self._text))

    @cached_property
    def _in_words(self) -> Stated:
        return Stated(self._text, numerals.in_words(self._text))

    def _doubts_in(self, statement: str) -> Iterator[Doubt]:
        prose = markdown.without_code(statement)
        for marker in markdown.MARKER.finditer(prose):
            statement = _blanked(statement, *marker.span())
        names = identifiers.find(statement)
        for name in names:
            if not lookup.has_identifier(self.lowered, _KINDS[name.kind], name.text):
                yield Doubt(_KINDS[name.kind], name.start, name.end)
        yield from self._figures(statement, prose, names)
        if weekdays.NAME.search(prose):
            yield from self._weekdays.doubts(prose)
        for quoted in _QUOTATION.finditer(prose):
            words = statement[quoted.start() + 1 : quoted.end() - 1]
            is_one_name = words.isascii() and " " not in words
            is_long = not is_one_name and len(lookup.tokens(words)) >= _SHORTEST_QUOTATION
            if is_long and not self._wording.has(words):
                yield Doubt("quotation", quoted.start() + 1, quoted.end() - 1)

    def _figures(
        self, statement: str, prose: str, names: Sequence[identifiers.Identifier]
    ) -> Iterator[Doubt]:
        shown = _claimed(statement, names)
        for group in _groups(statement, prose, shown):
            if not all(self._has(statement, each, shown) for each in group):
                yield Doubt("figure", group[0].start, group[-1].end)
            elif kind := self._difference(statement, group[0]):
                yield Doubt(kind, group[0].start, group[-1].end)

    def _difference(self, statement: str, claimed: Numeral) -> str | None:
        """Whether the evidence has a figure only with another "sign" or "currency"."""
        if not isinstance(claimed, Amount):
            return None
        # Reading all the evidence's numbers is slow, so it is done only where it may matter.
        if claimed.negative or self._has_negatives:
            signs = {each.negative for each in self._in_digits.like(claimed)}
            if signs == {not claimed.negative}:
                return "sign"
        ours = currencies.mark_of(statement, claimed)
        if claimed.is_bare:
            ours = ours or unread_word_after(statement, claimed, self.lowered)
        if ours and (ours != "$" or "$" not in self._text):
            theirs = {currencies.mark_of(self._text, e) for e in self._in_digits.like(claimed)}
            if theirs and not any(currencies.may_be_one(ours, each) for each in theirs):
                return "currency"
        return None

    def _has(self, statement: str, claimed: Numeral, shown: Sequence[Numeral]) -> bool:
        # Most figures are copied to the letter, and then nothing more need be read.
        if lookup.has_literal(self._text, statement[claimed.start : claimed.end]):
            return True
        if any(
            each.gives(statement, claimed) for each in self._beside_its_digits(statement, claimed)
        ):
            return True
        if self._in_digits.gives(statement, claimed) or self._in_words.gives(statement, claimed):
            return True
        if not isinstance(claimed, Amount):
            return False
        before = statement[max(0, claimed.start - 20) : claimed.start]
        if claimed.value == _TOP_RATING and _RATING_SCALE.search(before):
            return bool(_RATING.search(self.lowered))
        at = bisect_left(shown, claimed.start, key=lambda each: each.start)
        for whole in compounds(shown[max(0, at - 1) : at + 2]):
            if whole.start <= claimed.start < whole.end and self._in_digits.gives(statement, whole):
                return True
        asks_for_sum = _speaks_of_a_sum(statement) or _speaks_of_a_sum(self.given)
        return self._is_multiple(claimed) or (
            asks_for_sum and self._is_sum(statement, claimed, shown)
        )

    def _is_multiple(self, claimed: Amount) -> bool:
        """Catches "$165" where a night costs $55, and the asker wants three."""
        counts = numerals.find(self.given, in_passing=False) if claimed.unit else []
        return any(
            round(claimed.value / count.value, 6) in self._in_digits.operands(claimed.unit)
            for count in counts
            if isinstance(count, Amount) and count.value > 1
        )

    def _beside_its_digits(self, statement: str, claimed: Numeral) -> Iterator[Stated]:
        """What the text states where it has the figure's digits, which saves reading all of it.

        "March 14, 2024" is found in the few words around "14".
        """
        text, at = self._text, -1
        runs = _DIGITS.findall(statement, claimed.start, claimed.end)
        digits = min(runs, key=text.count, default="")  # the rarest leads there soonest
        for _ in range(_TRIES if digits else 0):
            if (at := text.find(digits, at + 1)) < 0:
                return
            start = max(0, at - _NEARBY)
            nearby = text[start : at + _NEARBY]
            # The numbers at either end may have been cut short, so only this one counts.
            here = [
                each for each in numerals.in_digits(nearby) if each.start <= at - start < each.end
            ]
            yield Stated(nearby, here)

    def _is_sum(self, statement: str, claimed: Amount, shown: Sequence[Numeral]) -> bool:
        """Whether two stated amounts of the same unit add up to this one, or differ by it."""
        if is_year(claimed):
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


@lru_cache(maxsize=2)  # it is asked for each figure of a statement
def _speaks_of_a_sum(text: str) -> bool:
    return bool(_ARITHMETIC.search(text))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:] if start >= 0 else text


def _claimed(statement: str, names: Sequence[identifiers.Identifier]) -> list[Numeral]:
    """A statement's numerals in order, but for its numbering and the digits of its names."""
    found = numerals.find(statement, in_passing=False)
    if not found:
        return found
    skipped = {at for name in names for at in range(name.start, name.end)}
    if bare := {each.start for each in found if isinstance(each, Amount) and each.is_bare}:
        skipped |= bare & {at for e in _NUMBERING.finditer(statement) for at in range(*e.span())}
    claimed = [
        each
        for each in found
        if each.start not in skipped and not _EVERY_DAY.match(statement, each.start)
    ]
    return sorted(claimed, key=lambda each: each.start)


def _groups(statement: str, prose: str, shown: Sequence[Numeral]) -> list[list[Numeral]]:
    """The numerals, with those together that spell one thing: "5 lb 4 oz", or a cron line."""

    def are_one(first: Numeral, second: Numeral) -> bool:
        gap = statement[first.end : second.start]
        is_code = prose[first.start] == " " and statement[second.start].isdigit()
        if gap in _SEPARATORS or (is_code and "\n" not in gap and _SYMBOLS.fullmatch(gap)):
            return True
        if gap in (" ", " and "):
            return any(compounds([first, second]))
        is_bare = isinstance(first, Amount) and first.is_bare and isinstance(second, Amount)
        return is_bare and bool(_MAGNITUDE_SIGN.fullmatch(gap))

    groups: list[list[Numeral]] = []
    for numeral in shown:
        if groups and are_one(groups[-1][-1], numeral):
            groups[-1].append(numeral)
        else:
            groups.append([numeral])
    return groups
