"""Check one account: whether it explains the words of its doubt."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from pytest_verity.audit import currencies, figures, lookup, weekdays, working
from pytest_verity.audit.figures import Stated
from pytest_verity.audit.lookup import Wording
from pytest_verity.audit.working import Known, Step, UnknownNotation, Unsound
from pytest_verity.review import Account, Doubt
from pytest_verity.text import identifiers, markdown, numerals
from pytest_verity.text.english import FUNCTION_WORDS
from pytest_verity.text.markdown import Stretch
from pytest_verity.text.numerals import Amount, Date, Numeral, Time
from pytest_verity.text.patterns import pattern
from pytest_verity.text.records import unescape
from pytest_verity.text.units import UNITS

_FIELD_PATH = pattern(r"\A\s*[\w.\[\]]+: ")  # the verifier is shown a JSON field as "path: value"
_OTHER_SCRIPT = pattern(r"[^\W\d\x00-\u024f]")
_RESERVED_SITE = pattern(
    r"(?:.*[.@])?(?:example\.(?:com|org|net)|example|test|invalid|localhost|127\.[\d.]+)"
    r"(?::\d+)?"
)
_PLACEHOLDER = pattern(r"[^a-z/.-]|^(?:your|my)-")  # in a step of a link's path
_CONTEXT = 160  # characters on each side of a doubt
_NEARBY = 3  # characters
_MOST_WORDS_BESIDE = 2  # with more, a quotation is no plain number


class Words:
    """A doubt's words, at `[start:end]` of `statement`. Of a long one, that has what is near."""

    def __init__(self, doubt: Doubt, draft: str, stretch: Stretch) -> None:
        first, last = max(stretch[0], doubt.start - _CONTEXT), min(stretch[1], doubt.end + _CONTEXT)
        self.kind, self.text = doubt.kind, draft[doubt.start : doubt.end]
        self.statement = draft[first:last]
        self.start, self.end = doubt.start - first, doubt.end - first
        self._draft, self._stretch, self._offset = draft, stretch, doubt.start - stretch[0]

    @property
    def is_figure(self) -> bool:
        """Whether the words are digits or number words, whatever they come to."""
        return self.kind in ("figure", "sign", "currency")

    @property
    def is_code(self) -> bool:
        """Whether they stand between backticks or fences."""
        return markdown.without_code(self._draft[slice(*self._stretch)])[self._offset] == " "

    @cached_property
    def numeral(self) -> Numeral | None:
        """The amount, date or time that the words spell. None if they spell no single one."""
        found = numerals.find(self.statement, in_passing=False) if self.is_figure else []
        own = [each for each in found if self.start <= each.start < self.end]
        for whole in figures.compounds(own) if len(own) == 2 else ():
            # Working for "2 hours 24 minutes" may end in 144, or in the 24 that remain.
            return replace(whole, readings=(*whole.readings, *own[1].readings))
        return own[0] if len(own) == 1 else None


class Checker:
    """Checks the accounts of one review. Each sound one adds to what later working may use.

    Args:
        cited: The spans that the review cites, the documents' metadata, and what the asker said.
        evidence: All of the evidence, in lower case.
        strict: See `working.recompute`.
    """

    def __init__(self, cited: str, evidence: str, *, strict: bool) -> None:
        self._cited, self._evidence, self._strict = unescape(cited), evidence, strict
        self._steps: dict[str, Step] = {}

    @cached_property
    def known(self) -> Known:
        """What working may start from."""
        known = Known()
        known.learn(self._cited)
        return known

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._cited)

    def steps(self, detail: str) -> tuple[list[Step], list[Unsound]]:
        """The sound steps of some working, and what is wrong with the others."""
        lines, faults = working.lines_of(detail), []
        for line in lines:
            try:
                if line not in self._steps:
                    self._steps[line] = working.recompute(line, self.known, strict=self._strict)
            except Unsound as fault:
                faults.append(fault)
        return [self._steps[line] for line in lines if line in self._steps], faults

    def check(self, words: Words, account: Account) -> None:
        """Raise `Unsound` unless the account explains the words."""
        if account.how == "fault":
            raise Unsound("the verifier takes it for a fault")
        if words.kind == "wrong weekday":
            raise Unsound("the date beside it falls on another day")
        if words.kind in ("link", "address"):
            self._check_link(words, account)
        elif account.how == "example":
            pass
        elif words.kind == "quotation":
            raise Unsound(
                "only a translation, or other words not given as exact, may be an example"
            )
        elif account.how == "computed":
            self._check_computed(words, account)
        elif account.how == "counted":
            self._check_counted(words, account)
        else:
            self._check_restated(words, account)
        self.known.learn(words.text)

    def _check_link(self, words: Words, account: Account) -> None:
        """A link may fill in a template of the evidence, or be an example on a reserved site."""
        if words.kind == "link" and lookup.fills_a_template(self._evidence, words.text):
            return
        address = re.split(r"[?#]", re.sub(r"\A\w+://", "", words.text))[0]
        site, *path = address.rstrip("/").split("/")
        if lookup.has_identifier(self._evidence, "link", site.partition(":")[0]):
            # A request to a real site may have placeholders in its path.
            named = [step.lower() for step in path if not _PLACEHOLDER.search(step)]
            holds = words.is_code and all(f"/{step}" in self._evidence for step in named)
        else:
            is_blank = words.text.endswith("://")  # as before "<your-host>"
            is_reserved = bool(_RESERVED_SITE.fullmatch(site.lower()))
            holds = account.how == "example" and (is_blank or is_reserved)
        if not holds:
            raise Unsound("no document has it")

    def _check_computed(self, words: Words, account: Account) -> None:
        steps, faults = self.steps(account.detail)
        if words.kind == "weekday":
            is_given = any(step.words.startswith(words.text) for step in steps)
        else:
            is_given = any(self._gives(step, words, account) for step in steps)
        if is_given or _shows_a_constant(words, steps, strict=self._strict):
            return
        is_unreadable = faults and all(isinstance(each, UnknownNotation) for each in faults)
        if is_unreadable and words.numeral is None:
            # A subnet, say. We can't redo it, but it must start from something that was cited.
            start = set(lookup.tokens(account.detail.partition("=")[0])) - FUNCTION_WORDS
            if any(map(self._wording.has, start)):
                return
        raise faults[0] if faults else Unsound("it doesn't come to that")

    def _gives(self, step: Step, words: Words, account: Account) -> bool:
        claimed, statement = words.numeral, words.statement
        if claimed is None:
            return True
        if not isinstance(claimed, Amount):
            if Stated(step.words, numerals.in_digits(step.words)).gives(statement, claimed):
                return True
            # A day or an hour can come of plain arithmetic: "June 15" of "June 30" less 15.
            parts = numerals.numbers_in(words.text) - {0}
            return not parts.isdisjoint(step.numbers) and parts <= self.known.numbers
        slack = figures.allowance(statement, claimed, approximate=account.approximate)
        stated = numerals.in_digits(step.words)
        has_unit = any(isinstance(each, Amount) and each.unit for each in stated)
        if has_unit and Stated(step.words, stated).gives(statement, claimed, slack):
            return True
        is_moment = any(not isinstance(each, Amount) for each in stated)
        results = {*step.numbers, *(numerals.numbers_in(step.words) if is_moment else ())}
        scales = [*_scales(claimed), *_unread_scales(statement, claimed, self._evidence)]
        return _is_near(claimed, results, slack, scales)

    def _check_counted(self, words: Words, account: Account) -> None:
        listed = account.detail.partition("=")[0]
        items = [
            each for each in re.split(";" if ";" in listed else ",| and ", listed) if each.strip()
        ]
        for item in items:
            self._check_quoted(item)
        count, claimed = len({item.strip().casefold() for item in items}), words.numeral
        if not items or (isinstance(claimed, Amount) and count != claimed.value):
            raise Unsound(f"it lists {count} different items")

    def _check_restated(self, words: Words, account: Account) -> None:
        quoted, claimed = self._check_quoted(account.detail), words.numeral
        if FUNCTION_WORDS.issuperset(lookup.tokens(quoted)) and quoted.islower():
            raise Unsound("those words say nothing")
        if words.kind == "weekday" and not weekdays.may_fall_on(quoted, words.text):
            raise Unsound("that date falls on another day")
        if claimed is None:
            return
        names = identifiers.find(quoted)
        stated = [
            each
            for each in numerals.find(quoted, in_passing=False)
            if type(each) is type(claimed) and not any(n.start <= each.start < n.end for n in names)
        ]
        if stated and not self._may_be_same(words, claimed, quoted, stated, account):
            raise Unsound("that is another figure")

    def _may_be_same(
        self, words: Words, claimed: Numeral, quoted: str, stated: list[Numeral], account: Account
    ) -> bool:
        """False only where the draft's figure and the quoted ones are plain, and differ."""
        statement, source = words.statement, Stated(quoted, stated)
        is_rule = len(stated) > 1 and len(_beside(quoted, stated)) > _MOST_WORDS_BESIDE
        if isinstance(claimed, Time):
            return is_rule or source.gives(statement, claimed)
        if isinstance(claimed, Date):  # a rule such as "the year runs from 1 May to 30 April"
            dates = [date for each in stated if isinstance(each, Date) for date in each.readings]
            return is_rule or any(_agree(a, b) for a in claimed.readings for b in dates)

        amounts = [each for each in stated if isinstance(each, Amount)]
        ours = currencies.mark_of(statement, claimed)
        if all(currencies.are_two(ours, currencies.mark_of(quoted, each)) for each in amounts):
            return False
        if words.kind == "sign" and self._has_lost_its_sign(statement, claimed, amounts):
            return False
        slack = figures.allowance(statement, claimed, approximate=account.approximate)
        if source.gives(statement, claimed, slack):
            return True
        for theirs in (rivals := _rivals(statement, claimed, quoted, amounts)):
            scales = [
                *_unread_scales(statement, claimed, self._evidence),
                *_unread_scales(quoted, theirs, statement.lower()),
                *([*_scales(claimed), *_unit_scales(claimed)] if theirs.unit is None else ()),
            ]
            if _is_near(claimed, [theirs.value], slack, scales):
                return True
        return not rivals

    def _has_lost_its_sign(self, statement: str, claimed: Amount, quoted: list[Amount]) -> bool:
        """Whether a temperature has. "Fell 5%" restates "-5%", and "20 °C below zero" may too."""
        if "temperature" not in map(_kind_of, [claimed, *quoted]):
            return False
        around = [
            *lookup.tokens(statement[: claimed.start])[-1:],
            *lookup.tokens(statement[claimed.end :])[:1],
        ]
        return all(
            word in FUNCTION_WORDS or word in self._evidence or word.startswith("degree")
            for word in around
        )

    def _check_quoted(self, detail: str) -> str:
        """The words of an account that are the evidence's own. They must be in a cited span."""
        for quoted in (detail, _FIELD_PATH.sub("", detail)):
            parts = [_FIELD_PATH.sub("", each) for each in quoted.split(";") if each.strip()]
            if self._wording.has(quoted) or (len(parts) > 1 and all(map(self._wording.has, parts))):
                return quoted
        raise Unsound(f"no cited span has the words {detail.strip()!r}")


def _rivals(statement: str, claimed: Amount, quoted: str, amounts: list[Amount]) -> list[Amount]:
    """The quoted amounts that are plainly about the same thing as the draft's.

    Those measure or count the same, or are all that was quoted. Any other may be a rule, another
    calendar, or in a unit that we don't know.
    """
    ours = _measure(statement, claimed)
    same = [each for each in amounts if _measure(quoted, each) == ours]
    if ours and same:
        return same
    if _is_foreign(statement, claimed) or _is_foreign(quoted, amounts[0]):
        return []
    beside, noun = _beside(quoted, amounts[:1]), _measure(quoted, amounts[0])
    is_in_a_sentence = same and len(beside) > 1 and all(map(str.isalpha, beside))
    # "40 seats" is plain. "2 cups" isn't, where the draft has a unit that it may convert to.
    is_a_count = (
        beside == [noun] and noun in quoted and _kind_of(claimed) in (None, "money", "percent")
    )
    return amounts if not beside or is_in_a_sentence or is_a_count else []


def _unit_scales(claimed: Amount) -> list[float]:
    """What turns a number in any other unit into this amount's: 3600 may be "1 hour"."""
    if claimed.unit is None or claimed.unit.kind == "money":
        return []
    sizes = [1.0, *(unit.size for unit in UNITS.values() if unit.kind == claimed.unit.kind)]
    return [size / claimed.unit.size for size in sizes] + [1024.0**-power for power in range(1, 5)]


def _beside(text: str, found: Sequence[Numeral]) -> list[str]:
    """The words of a text that are in none of these numerals."""
    taken = {at for each in found for at in range(each.start, each.end)}
    return lookup.tokens("".join(" " if at in taken else each for at, each in enumerate(text)))


def _kind_of(amount: Amount) -> str | None:
    return amount.unit.kind if amount.unit else None


def _measure(text: str, amount: Amount) -> str:
    """What an amount measures or counts: "money" for "$40", and "seats" for "40 seats"."""
    following = figures.NEXT_WORD.match(text, amount.end)
    noun = following[1].lower() if following else ""
    return _kind_of(amount) or ("" if noun in FUNCTION_WORDS else noun)


def _scales(claimed: Amount) -> Iterator[float]:
    """What a bare number may be multiplied by, to give the draft's figure."""
    yield from (1, claimed.scale)
    if claimed.scale > 1:  # as from a table in thousands
        yield from (1e3, 1e6)
    is_cents = claimed.unit is not None and claimed.unit.kind == "money" and claimed.unit.size < 1
    if is_cents or _kind_of(claimed) == "percent":
        yield 100
    if _kind_of(claimed) == "money" and claimed.decimals == 2:
        yield 0.01


def _is_near(
    claimed: Amount, results: Collection[float], slack: float, scales: list[float]
) -> bool:
    values = [reading * claimed.scale for reading in claimed.readings]
    return any(
        math.isclose(abs(result) * scale, value, abs_tol=slack)
        for scale in scales
        for result in results
        for value in values
    )


def _unread_scales(text: str, amount: Amount, other_text: str) -> list[float]:
    """Powers of ten, if a word that may be a magnitude follows: "25 juta", "250만" or "8折"."""
    following = figures.NEXT_WORD.match(text, amount.end)
    if following is None or not text[amount.end - 1].isdigit():
        return []
    # In a script with no gaps, the other text may have the same letters as part of any word.
    is_attached = not following[0].startswith(" ") and not following[1].isascii()
    if not (is_attached or figures.unread_word_after(text, amount, other_text)):
        return []
    least = 3 if following[1].isascii() else 1  # a word in Latin letters stands for 1,000 or more
    return [10.0**power for power in range(-12, 13) if abs(power) >= least]


def _is_foreign(text: str, amount: Amount) -> bool:
    """Whether an amount may be part of a notation that we don't read, as in "5xx" or "令和8年"."""
    near = text[max(0, amount.start - _NEARBY) : amount.end + _NEARBY - 1]
    return text[amount.end : amount.end + 1].isalpha() or bool(_OTHER_SCRIPT.search(near))


def _agree(ours: tuple[int, int, int], theirs: tuple[int, int, int]) -> bool:
    """Whether two dates agree on each part that both give."""
    return all(one == other for one, other in zip(ours, theirs, strict=True) if one and other)


def _shows_a_constant(words: Words, steps: Sequence[Step], *, strict: bool) -> bool:
    """Catches the 12 of "$96 ($8 × 12)", where a statement shows its own sum. No price is one."""
    claimed = words.numeral
    if not isinstance(claimed, Amount) or (claimed.unit and claimed.unit.kind == "money"):
        return False
    using = [step for step in steps if claimed.value in step.brought_in]
    shown = numerals.numbers_in(words.statement) - {claimed.value} if using else set()
    return any(shown & set(step.numbers) or not strict for step in using)
