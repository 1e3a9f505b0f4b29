"""Read a document's spans as facts: clauses, each with its subject, headings and date.

"It costs $5" means little alone. Its fact also carries the subject that "it" stands for, the
headings above it, and the date that it stands under.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from pytest_verity.models import Span
from pytest_verity.rules import attribution, clauses, denials
from pytest_verity.rules.reading import NOTHING, Reading, left_out, opens_with_pronoun, segments
from pytest_verity.rules.values import CALENDAR, Value
from pytest_verity.text import markdown, records, tables
from pytest_verity.text.patterns import pattern
from pytest_verity.text.sentences import Kind, Piece

_LONGEST_TITLE = 6  # words, in a line that opens a list without a colon
_TELLING_TEXTS = 6  # how many of its text fields tell one JSON object from another
_STEP = pattern(r"\W*step \d", re.IGNORECASE)
_BROKEN_WORD = pattern(r"(?<=[a-z])-\r?\n[ \t]*(?=[a-z])")
# A JSON object is about whatever the first of its fields with such a key names.
_NAMING_KEY = pattern(r"(?i:name|title|label|sku|(?<![a-z])id)\Z|[a-z]Id\Z")
_TIMESTAMP = pattern(r"(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|[-+]\d\d:?\d\d)?")
_SHORT_MINUTES = pattern(r"\b(\d\d?):0\b")
_CURRENCY = pattern(r"[$€£]|\b(?:dollars|euros|usd|eur|gbp)\b")
_PLAIN_NUMBER = pattern(r"[$€£]?-?[\d,.]*\d")
_NUMBER = pattern(r"-?\d{1,18}(?:\.\d+)?")


@dataclass(slots=True)
class Fact:
    """One clause of a span, holding one value of each kind. Facts are shared: don't change one.

    Its `keys` are the terms by which it is looked up: its own, those of the subject that it
    borrows, and those of its headings. Under the heading "Shipping", "It costs $5" has the keys
    "cost" and "ship".
    """

    span: Span
    place: int  # of the span, in the evidence
    text: str  # the clause, put so that it can stand alone
    reading: Reading
    whole: Reading  # the clause before it was cut at its values
    sentence_words: frozenset[str]  # in lower case; an "if" anywhere among them binds this clause
    borrowed: frozenset[str]  # terms of the subject that a pronoun or an ellipsis stands for
    names: frozenset[str]  # its own and those borrowed
    title: Reading | None  # the nearest heading, or the line that opens its list
    topic: frozenset[str]  # the last names that its paragraph spoke of
    keys: frozenset[str]  # every term that it may be about
    times: list[Value]  # its own dates, or else those that it stands under; and its row's values
    kind: Kind = "sentence"  # of its span
    is_step: bool = False  # it is in a numbered list, or under "Step 2"
    row: str = ""  # the first cell of its table row, or what tells its JSON field from all others
    denied_by: str = ""  # the lead-in or heading that denies or forbids it, with a colon
    untold: frozenset[str] = NOTHING  # its terms that a claim which rests on it leaves out

    @property
    def with_denial(self) -> str:
        """Its span on one line, after the lead-in that denies it."""
        text = markdown.plain(self.span.text)
        return text if text.startswith(self.denied_by) else f"{self.denied_by} {text}"

    @property
    def heading(self) -> frozenset[str]:
        """The terms of its title."""
        return self.title.terms if self.title else NOTHING


def of_document(
    pieces: Sequence[Piece], spans: Sequence[Span], read: Callable[[str], Reading], first: int = 0
) -> list[Fact]:
    """The facts of one document, with places from `first` on. `read` may remember its readings."""
    found = list(_Reader(pieces, spans, read).facts())
    for fact in found:
        fact.place += first
    return found


@dataclass(slots=True)
class _Setting:
    """What the text so far says about the next sentence."""

    headings: list[tuple[int, Reading]] = field(default_factory=list)  # each with its level
    opener: Reading | None = None  # the line that introduces a list
    antecedent: frozenset[str] = NOTHING  # what "it" would stand for
    antecedent_names: frozenset[str] = NOTHING
    topic: frozenset[str] = NOTHING

    def frames(self) -> list[Reading]:
        return [reading for _, reading in self.headings] + ([self.opener] if self.opener else [])

    def follow(self, clause: Reading) -> tuple[frozenset[str], frozenset[str]]:
        """Note what a clause is about. Returns the terms and the names that its pronoun means."""
        subject, names = clause.subject, clause.name_terms
        if names and (not subject or names & subject):
            self.topic = names & (subject or names)
        if opens_with_pronoun(clause):
            return self.antecedent, self.antecedent_names
        if subject or names:
            self.antecedent = subject or names
            self.antecedent_names = names & self.antecedent
        return NOTHING, NOTHING


class _Reader:
    """Goes through one document's spans in order."""

    def __init__(
        self, pieces: Sequence[Piece], spans: Sequence[Span], read: Callable[[str], Reading]
    ) -> None:
        self._pieces, self._spans, self._read = pieces, spans, read
        self._setting = _Setting()
        self._header = ""  # the first row of the present table
        self._caption = ""  # the last line that gave a scale, such as "(in millions)"
        self._under_step = False
        self._labels: dict[int, str] = {}  # what each JSON object is called
        self._texts: dict[int, list[str]] = {}  # its first few values that aren't numbers
        self._currency = "USD"
        for piece, span in zip(pieces, spans, strict=True):
            if piece.path:
                self._note_field(piece, span.text)

    def _note_field(self, piece: Piece, text: str) -> None:
        value, texts = records.value_of(text), self._texts.setdefault(piece.block, [])
        if _NAMING_KEY.search(piece.path):
            self._labels.setdefault(piece.block, value)
        if piece.path.lower().endswith("currency"):
            self._currency = value
        if text.endswith(("'", '"')) and len(texts) < _TELLING_TEXTS:
            texts.append(value)

    def facts(self) -> Iterator[Fact]:
        readers = {"row": self._cells, "field": self._field, "code": self._lines}
        scope = denials.Scope()
        for place, (piece, span) in enumerate(zip(self._pieces, self._spans, strict=True)):
            if piece.kind == "heading":
                self._under_step = bool(_STEP.match(span.text))
            is_step = piece.numbered or self._under_step or bool(_STEP.match(span.text))
            facts = list(readers.get(piece.kind, self._clauses)(place))
            denied_by = scope.denial_of(
                piece,
                span.text,
                has_subject=any(fact.whole.subject for fact in facts),
                before_item=any(
                    each.kind == "item" for each in self._pieces[place + 1 : place + 2]
                ),
            )
            for fact in facts:
                fact.kind, fact.is_step, fact.denied_by = piece.kind, is_step, denied_by
            yield from facts

    def _clauses(self, place: int) -> list[Fact]:
        piece, text, setting = self._pieces[place], self._spans[place].text, self._setting
        self._enter(piece, text)
        cited, rest = attribution.split(_BROKEN_WORD.sub("", text) if "\n" in text else text)
        said = [f"{subject} {rest[a:b]}".lstrip() for a, b, subject in clauses.split(rest)]
        readings = [self._read(clause) for clause in said]
        frames = setting.frames() + ([self._read(cited)] if cited else [])
        sentence_words = readings[0].spellings.union(
            *[each.spellings for each in (*readings[1:], *frames[-1:])]
        )
        facts: list[Fact] = []
        for clause, whole in zip(said, readings, strict=True):
            facts += self._facts(place, clause, whole, sentence_words, frames, setting)
            frames = frames + self._opening_time(whole)
        if piece.kind == "heading":
            setting.headings.append((piece.level, readings[0]))
        elif piece.kind == "sentence" and _opens_list(text, readings[-1]):
            setting.opener = readings[-1]
        return facts

    def _enter(self, piece: Piece, text: str) -> None:
        """Close the table, list or section that this piece comes after."""
        setting = self._setting
        if piece.kind in ("sentence", "heading"):
            self._header = ""
            if setting.opener and setting.opener.source[-1].low == ":" and ":" not in text:
                setting.opener = None
        if piece.kind == "heading":
            setting.headings = [entry for entry in setting.headings if entry[0] < piece.level]
            setting.opener, setting.topic, self._caption = None, NOTHING, ""
        if piece.kind == "header":
            self._header = text
        if tables.scales(text):
            self._caption = tables.cells(text)[0] if piece.kind == "header" else text

    def _cells(self, place: int) -> Iterator[Fact]:
        """The facts of a table's row. Its first cell is the subject of each of the others."""
        row = self._spans[place].text
        first = tables.cells(row)[0]
        frames = [*self._setting.frames(), self._read(tables.cells(self._header)[0])]
        for text, cell in tables.sentences(row, self._header):
            scaled = _scaled(cell, f"{first} {self._caption}")
            for said in (scaled, cell) if scaled else (cell,):
                whole = text + said.removeprefix(cell)
                yield from self._labelled(place, whole, said, first, frames, first.casefold())

    def _field(self, place: int) -> Iterator[Fact]:
        """The facts of a JSON field. Its object's name is their subject, and its path a heading."""
        piece, value = self._pieces[place], records.value_of(self._spans[place].text)
        parents, _, key = piece.path.rpartition(".")
        # The key is also there as written, since "WiFi" is one word.
        above = " ".join([*records.name_words(parents), key.partition("[")[0]])
        frames = [*self._setting.frames(), self._read(above)]
        label = self._labels.get(piece.block, "")
        # Two records are about one thing only if they agree on their other texts.
        others = [text for text in self._texts.get(piece.block, []) if text != value]
        row = " ".join([piece.path, *others]).casefold()
        for said in _field_in_words(key, value, self._currency):
            text = f"{label}, {said}" if label and label != value else said
            yield from self._labelled(place, text, said, label, frames, row)

    def _lines(self, place: int) -> Iterator[Fact]:
        """A fact for each line of a code block, but for its fences."""
        for line in map(str.strip, self._spans[place].text.splitlines()):
            if any(map(str.isalnum, line)) and not line.startswith(("```", "~~~")):
                reading, frames = self._read(line), self._setting.frames()
                yield from self._facts(place, line, reading, reading.spellings, frames, _Setting())

    def _labelled(
        self, place: int, text: str, said: str, label: str, frames: list[Reading], row: str
    ) -> Iterator[Fact]:
        """The facts of a cell or a field. `text` is what is `said`, with its `label` in front."""
        own, subject = self._read(said), self._read(label)
        is_field = self._pieces[place].kind == "field"
        # There are many fields, and reading each again with its label would double the work.
        whole = own if is_field else self._read(text)
        for fact in self._facts(place, text, own, whole.spellings, frames, _Setting()):
            fact.whole, fact.row = whole, row
            fact.borrowed |= subject.terms
            fact.names |= subject.name_terms
            fact.keys |= subject.terms
            fact.times = subject.values + fact.times
            yield fact

    def _facts(
        self,
        place: int,
        text: str,
        whole: Reading,
        sentence_words: frozenset[str],
        frames: list[Reading],
        setting: _Setting,
    ) -> Iterator[Fact]:
        """One clause's facts. `frames` are the headings and other words that it stands under."""
        borrowed, names = setting.follow(whole)
        framed = NOTHING.union(*[frame.terms for frame in frames])
        nearest = setting.opener or (setting.headings[-1][1] if setting.headings else None)
        outer = [time for frame in frames + self._opening_time(whole) for time in _dates(frame)]
        parts = segments(whole)
        for number, reading in enumerate(parts):
            shared = borrowed | left_out(parts[0], reading) if number else borrowed
            yield Fact(
                span=self._spans[place],
                place=place,
                text=text,
                reading=reading,
                whole=whole,
                sentence_words=sentence_words,
                borrowed=shared,
                names=reading.name_terms | names | (whole.name_terms & shared),
                title=nearest,
                topic=setting.topic,
                keys=reading.terms | shared | framed,
                times=_dates(reading) or outer,
            )

    def _opening_time(self, reading: Reading) -> list[Reading]:
        """The date in "In 2023, …", which dates the later clauses of its sentence too."""
        first = reading.values[0] if reading.values else None
        if first and first.kind in CALENDAR and first.start <= 1:
            return [self._read(first.text)]
        return []


def _dates(reading: Reading) -> list[Value]:
    return [value for value in reading.values if value.kind in CALENDAR]


def _opens_list(text: str, reading: Reading) -> bool:
    """Whether a line opens a list: it ends in a colon, or is a short title with no verb."""
    end = text.rstrip("*_")[-1:]
    if end in (":", "："):
        return bool(reading.source)
    is_short = end.isalnum() and 0 < len(reading.words) <= _LONGEST_TITLE and ":" not in text
    return is_short and not reading.subject and _dates(reading) == reading.values


def _scaled(cell: str, caption: str) -> str | None:
    """What a cell means under a caption that gives a scale. None if it only means what it says.

    Example:
        >>> _scaled("Revenue: 8,412", "In millions of dollars")
        'Revenue: 8,412 million dollars'
    """
    title, _, number = cell.rpartition(": ")
    magnitudes = _PLAIN_NUMBER.fullmatch(number) and (
        tables.scales(title) or tables.scales(caption)
    )
    if not magnitudes:
        return None
    currency = _CURRENCY.search(f"{title} {caption}".lower())
    is_bare = currency and not _CURRENCY.match(number)
    return f"{cell} {magnitudes[0]} {currency[0] if currency and is_bare else ''}".rstrip()


def _field_in_words(key: str, value: str, currency: str) -> list[str]:
    """Say a field as a person would. A number that may be meant in two ways is said in both.

    Example:
        >>> _field_in_words("total_cents", "12990", "USD")
        ['total: 129.90 USD', 'total cents: 12990']
    """
    words = records.name_words(key)
    label = " ".join(words)
    if value in ("null", "None", ""):
        return []
    if value.lower() in ("true", "false"):
        return [label if value.lower() == "true" else f"not {label}"]
    if not _NUMBER.fullmatch(value):
        value = _SHORT_MINUTES.sub(r"\1:00", _TIMESTAMP.sub(r"\1 \2", value))
        return [f"{label}: {value}" if label else value]
    unit, measured = records.unit_of(key), " ".join(words[:-1])
    if unit and unit.kind == "money" and unit.size < 1:
        return [f"{measured}: {float(value) / 100:.2f} {currency}", f"{label}: {value}"]
    if unit:
        return [f"{measured}: {value} {words[-1]}"]
    if 0 < abs(float(value)) < 1:
        return [f"{label}: {value}", f"{label}: {float(value) * 100:g}%"]
    return [f"{label}: {value}"]
