"""Compares what an app sends now with what it sent when it was recorded.

The two are alike if they differ only in what changes by itself: the clock, an id that the app
makes up afresh on each run, or a hidden secret. An exchange's notes say what is known of that:

    clock        when it was recorded, if anything in it may be a date or a time
    fresh        its ids that came out otherwise in a fresh process, each with what it was there
    unconfirmed  no fresh process has replayed it yet. It lists the ids that later recording runs
                 had in place of its own: one that comes twice was changed, and isn't made up
"""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from pytest_verity.cassettes import clock
from pytest_verity.cassettes.clock import Period, TokenPair
from pytest_verity.cassettes.modes import Mode
from pytest_verity.providers.credentials import is_plain, is_random
from pytest_verity.providers.keys import HIDDEN, digest_of

NOTES = ("clock", "fresh", "unconfirmed")

_WORD = re.compile(r"[\w-]+", re.ASCII)  # as much as an id may be
# The kinds of token that a date is made of. A token can give way only to one of its kind.
_TOKEN = re.compile(r"(\d+)|([^\W\d_]+)|(\s+)|(.)", re.DOTALL)
_HIDDEN = re.compile(rf"{HIDDEN}(?!-[0-9a-f]{{8}})")
_QUOTES = re.compile(r"""\\*["']""")
_COMPACT_DATE = re.compile(r"20\d\d-?[01]\d-?[0-3]\d")
_PREFIX = re.compile(r"(?:(?:[A-Z]+|[A-Za-z][a-z]+)[-_])+")  # as in call_ and T-
_HEXADECIMAL = re.compile(r"[0-9a-fA-F-]+")
_SHORTEST_DIGESTED = 16
_SLACK = 3  # characters by which a random number may come out shorter or longer
_CONTEXT = 48  # characters around a difference that may belong to the same date

_DATE_OR_TIME = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)?)?"
    r"|\d\d?:\d\d(?::\d\d)?(?:\.\d+)?"
    rf"|(?:(?:\b(?:{clock.NAMES})\b|\d+(?:st|nd|rd|th)?)[,.]? (?:of )?){{0,3}}\b(?:{clock.NAMES})\b"
    r"(?:[,.]? \d+(?:st|nd|rd|th)?){0,2}",
    re.IGNORECASE,
)


def notes_for(text: str) -> dict[str, Any]:
    """The notes of an exchange that is recorded now, whose request is `text`."""
    when = {"clock": Period.so_far().note()} if clock.may_show_in(text) else {}
    return {**when, "unconfirmed": []}


class Learning(Enum):
    """Which words of an unconfirmed exchange may turn out to be fresh ids."""

    NOTHING = auto()
    RANDOM_IDS = auto()  # a recording that resumes may follow an edit, so it asks for more
    ANY_ID = auto()


def learning_in(mode: Mode) -> Learning:
    """What a run in this mode may learn."""
    if mode.learns:
        return Learning.ANY_ID
    return Learning.RANDOM_IDS if mode.resumes else Learning.NOTHING


class Difference(NamedTuple):
    """A place where two lines differ, for a reason that isn't known."""

    name: str = ""  # of the JSON field that has them
    old: str = ""
    new: str = ""
    old_at: int = 0
    new_at: int = 0

    @property
    def is_in_a_digest(self) -> bool:
        """Whether the recorded value was stored as a digest, since it looked like a key."""
        word = _around(_WORD, self.old, self.old_at)
        return bool(word and f"{HIDDEN}-" in word[0])

    def mask(self) -> str | None:
        """A regular expression that would hide this difference, if it looks volatile."""
        for pattern in (_DATE_OR_TIME, _WORD):
            old = _around(pattern, self.old, self.old_at)
            new = _around(pattern, self.new, self.new_at)
            if not (old and new) or (pattern is _WORD and not _are_ids(old[0], new[0], least=8)):
                continue
            shape = r"[\w-]+" if pattern is _WORD else _shape(new[0])
            if new[0] == self.new and self.name:
                return rf'"{_literal(self.name)}": "?{shape}"?'
            # The words before it keep the mask narrow. In a URL, masks see each part alone.
            words = r"(?:[^\W\d]+\W{1,3}){1,2}$" if self.name else r"[^\W\d]\w*\W$"
            if before := re.search(words, self.new[: new.start()][-_CONTEXT:]):
                return _literal(before[0]) + shape
            return None if pattern is _WORD else shape
        return None


@dataclass(slots=True)
class Comparison:
    """One recorded value against today's, under the recorded exchange's `notes`."""

    notes: Mapping[str, Any]
    learning: Learning = Learning.NOTHING
    ignores_quotes: bool = False
    ids: dict[str, str] = field(default_factory=dict)  # each recorded id, and what it is now
    new_ids: dict[str, str] = field(default_factory=dict)  # those not yet known to be fresh
    difference: Difference | None = None

    def alike(self, old: Any, new: Any, name: str = "") -> bool:
        """Whether two JSON values are alike. If not, `difference` says where they first part."""
        if isinstance(old, dict) and isinstance(new, dict):
            if old.keys() == new.keys():  # versions of an SDK put the same keys in different orders
                return all(self.alike(old[key], new[key], key) for key in old)
            return self.alike([*map(list, old.items())], [*map(list, new.items())], name)
        if isinstance(old, list) and isinstance(new, list):
            pairs = zip(old, new, strict=False)
            return len(old) == len(new) and all(self.alike(a, b, name) for a, b in pairs)
        if type(old) is not type(new):
            return HIDDEN in (old, new)
        if old == new:
            return True
        old_lines, new_lines = str(old).split("\n"), str(new).split("\n")
        return len(old_lines) == len(new_lines) and all(
            a == b or self._lines_alike(name, a, b)
            for a, b in zip(old_lines, new_lines, strict=True)
        )

    def _lines_alike(self, name: str, old: str, new: str) -> bool:
        if self.ignores_quotes:
            old, new = _QUOTES.sub("", old), _QUOTES.sub("", new)
        at = (0, 0)
        while (at := _next_difference(old, new, *at)) != (len(old), len(new)):
            past = _past_a_secret(old, new, *at) or self._past_the_clock(old, new, *at)
            if not (past := self._past_an_id(old, new, *at, known=bool(past)) or past):
                self.difference = Difference(name, old, new, *at)
                return False
            at = past
        return True

    def _past_the_clock(self, old: str, new: str, i: int, j: int) -> tuple[int, int] | None:
        word = _around(_WORD, old, i)
        # Trying the clock on every id would take time. A file's name may have a date in it.
        is_an_id = word and is_random(word[0]) and not _COMPACT_DATE.search(word[0])
        if "clock" not in self.notes or is_an_id:
            return None
        start_i, start_j = _token_start(old, new, i, j)
        before = _paired(old[:start_i][-_CONTEXT:][::-1], new[:start_j][-_CONTEXT:][::-1])
        pairs = [(a[::-1], b[::-1]) for a, b in before][::-1]
        at = len(pairs)
        pairs += _paired(old[start_i : i + _CONTEXT], new[start_j : j + _CONTEXT])
        then = Period.from_note(self.notes["clock"])
        if at < len(pairs) and clock.explains(pairs, at, then, Period.so_far()):
            return start_i + len(pairs[at][0]), start_j + len(pairs[at][1])
        return None

    def _past_an_id(
        self, old: str, new: str, i: int, j: int, *, known: bool
    ) -> tuple[int, int] | None:
        """`known` says that the difference has a reason already, so nothing is learned from it."""
        was, now = _around(_WORD, old, i), _around(_WORD, new, j)
        if not (was and now) or was[0] == now[0] or (was.end() <= i and now.end() <= j):
            return None
        sample = self.notes.get("fresh", {}).get(was[0])
        is_fresh = sample is not None and _is_like_both(now[0], was[0], sample)
        # Whether a value is stored as its digest may depend on a variable that only one run has.
        is_same = was[0] == digest_of(now[0]) or now[0] == digest_of(was[0])
        if not (is_fresh or is_same):
            if known or not self._may_be_fresh(was[0], now[0]):
                return None
            self.new_ids[was[0]] = now[0]
        return (was.end(), now.end()) if self.ids.setdefault(was[0], now[0]) == now[0] else None

    def _may_be_fresh(self, old: str, new: str) -> bool:
        seen = self.notes.get("unconfirmed")
        if seen is None or new in seen or not _are_ids(old, new):
            return False
        looks_random = self.learning is Learning.RANDOM_IDS and not is_plain(f"{old} {new}")
        return looks_random or self.learning is Learning.ANY_ID


def _past_a_secret(old: str, new: str, i: int, j: int) -> tuple[int, int] | None:
    """Where one run had a secret, the other may have any stand-in, or nothing at all."""
    if ends := _ends_of_secret(old, new, i, j):
        return ends
    ends = _ends_of_secret(new, old, j, i)
    return ends and (ends[1], ends[0])


def _ends_of_secret(hidden: str, other: str, i: int, j: int) -> tuple[int, int] | None:
    for back in range(min(len(HIDDEN), i + 1, j + 1)):
        if found := _HIDDEN.match(hidden, i - back):
            following = re.escape(hidden[found.end() : found.end() + 1]) or "$"
            stand_in = re.compile(rf"\S*?(?={following})").match(other, j - back)
            return stand_in and (found.end(), stand_in.end())
    return None


def _are_ids(old: str, new: str, least: int = 5) -> bool:
    """Whether two words may be the same id in two runs, which plain words and amounts may not."""
    if min(len(old), len(new)) < least:
        return False
    return any(map(str.isdigit, old + new)) or len(old) == len(new) >= 8


def _is_like_both(word: str, first: str, second: str) -> bool:
    """Whether the word is an id of the same make as two others: its prefix, alphabet and length."""
    # A digest says nothing of its value but the prefix.
    kinds = [each.partition(f"{HIDDEN}-")[0] for each in (word, first, second)]
    found = _PREFIX.match(os.path.commonprefix(kinds[1:]))  # noqa: RUF071
    prefix = found[0] if found else ""
    if not word.startswith(prefix):
        return False
    if kinds != [word, first, second]:  # by chance, an id may not look random enough for one
        return kinds[0] != word or len(word) >= _SHORTEST_DIGESTED
    rest, *others = (each.removeprefix(prefix) for each in kinds)
    if all(map(_HEXADECIMAL.fullmatch, others)) and not _HEXADECIMAL.fullmatch(rest):
        return False
    lengths = sorted(map(len, others))
    return lengths[0] - _SLACK <= len(rest) <= lengths[1] + _SLACK


def _next_difference(old: str, new: str, i: int, j: int) -> tuple[int, int]:
    """Where the two texts next differ, going on from these places. Their ends, if nowhere."""
    step = 1024
    while old[i : i + step] == new[j : j + step] and i + step <= len(old):
        i, j = i + step, j + step
    same = len(os.path.commonprefix([old[i : i + step], new[j : j + step]]))  # noqa: RUF071
    return i + same, j + same


def _token_start(old: str, new: str, i: int, j: int) -> tuple[int, int]:
    """The start of the token in which two texts part at these places."""
    kind = _kind(old[i - 1 : i])
    if kind is not None and kind in (_kind(old[i : i + 1]), _kind(new[j : j + 1])):
        while min(i, j) and _kind(old[i - 1]) == _kind(new[j - 1]) == kind:
            i, j = i - 1, j - 1
    return i, j


def _kind(character: str) -> int | None:
    """Which of the three kinds of run the character belongs to. None for a mark."""
    found = _TOKEN.match(character)
    return found.lastindex if found and not found[4] else None


def _paired(old: str, new: str) -> Iterator[TokenPair]:
    """The tokens of two texts side by side, for as long as they are of the same kinds."""
    for a, b in zip(_TOKEN.finditer(old), _TOKEN.finditer(new), strict=False):
        if a.lastindex != b.lastindex:
            return
        yield a[0], b[0]


def _around(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str] | None:
    """The match that has this place in it, or that ends there."""
    matches = pattern.finditer(text, max(0, at - 512), at + 512)
    return next((found for found in matches if found.start() <= at <= found.end()), None)


def _shape(text: str) -> str:
    """A regular expression for any date or time that is written like this one."""
    shapes = (r"\d+", "[A-Za-z]+", " +")
    return "".join(
        _literal(token[0]) if token[4] else shapes[(token.lastindex or 0) - 1]
        for token in _TOKEN.finditer(text)
    )


def _literal(text: str) -> str:
    return re.escape(text).replace("\\ ", " ").replace("\\-", "-")
