"""YAML as plain values that know their lines, with every scalar left as it was typed.

The tree is built from the parser's events, because PyYAML's own composer retypes text (`no` becomes
false), lets a duplicate key win, and overflows the C stack on deep nesting. The few keys whose
values should have types ask for them with `typed`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import yaml

from pytest_verity import limits
from pytest_verity.cases.problems import quoted
from pytest_verity.files import Unreadable, git_fault

# The C parser is loaded once a process, and keeps the classes of the `yaml` that it first saw.
# After an in-process pytester run has dropped that one, a fresh import has other classes.
_yaml: Any = getattr(getattr(yaml, "_yaml", None), "yaml", yaml)
Parser = getattr(_yaml, "CBaseLoader", _yaml.BaseLoader)

LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")  # all that the parser counts as one

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
# The plain scalars that have a type, as in YAML 1.2. YAML 1.1 would also retype the country `NO`,
# the time `12:30` and dates. A leading zero or plus sign marks a code or a phone number: text.
TYPED_SCALAR = re.compile(
    r"(?:true|True|TRUE|false|False|FALSE|~|null|Null|NULL"
    r"|-?(?:(?:0|[1-9][0-9]{0,99})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?)\Z"
)
_TYPE_TAGS = (":int", ":float", ":bool", ":null")

# Under these keys, "Order #123" is far more likely to be one text than a text and a comment.
_PROSE_KEYS = frozenset(
    {
        "reference",
        "criteria",
        "claim",
        "reason",
        "question",
        "evidence",
        "answer",
        "text",
        "content",
        "asker",
        "contains",
        "excludes",
        "says",
    }
)
_TIGHT_COMMENT = re.compile(r"[ \t]#[^\s#]")
_SURROGATE_PAIR = re.compile(r"(?<!\\)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.I)
_STANDARD_TAG = re.compile(r"!|tag:yaml.org,2002:(str|int|float|bool|null|timestamp|seq|map|merge)")

_TOO_DEEP = f"is nested too deeply: the limit is {limits.NESTING} levels"
_HINTS = {
    "mapping values are not allowed": "put quotes around text that holds ': '",
    "cannot start any token": "indent with spaces, and quote text that starts with @, ` or %",
    "tab character": "indent with spaces",
    "unknown escape": "put single quotes around text that holds a backslash",
    "did not find expected": "check the indentation, and that quotes and brackets are closed",
}


class Map(dict[str, Any]):
    """A mapping, with its own line and that of each key."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]

    def under(self, other: Map) -> Map:
        """These entries, overridden by those of `other`."""
        merged = Map({**self, **other})
        merged.line, merged.lines = other.line, {**self.lines, **other.lines}
        return merged


class Seq(list[Any]):
    """A list, with the line of each item."""

    __slots__ = ("lines",)
    lines: list[int]


class Typable(str):
    """A scalar that YAML gives a type, such as `12` or `true` with no quotes around it."""

    __slots__ = ()


def typed(value: Any) -> Any:
    """A part of a tree as JSON values: `12` becomes a number, and `"12"` stays a text."""
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if not isinstance(value, Typable):
        return value
    if value in _NULLS:
        return None
    if value.isalpha():
        return value.lower() == "true"
    if value.lstrip("-").isdigit():
        return int(value)
    number = float(value)
    return number if math.isfinite(number) else str(value)


def line_of(value: Any, location: Iterable[int | str], line: int) -> int:
    """The line of what lies at `location` in `value`, or of the nearest thing around it."""
    for step in location:
        # A step is missing where one value stood for a list, or a text for {text: ...}.
        with suppress(AttributeError, LookupError, TypeError):
            line, value = value.lines[step], value[step]
    return line


class Tree:
    """The documents of a YAML text, and its faults, each with a line. Raises `Unreadable`."""

    def __init__(self, text: str) -> None:
        self.documents: list[tuple[int, Any]] = []
        self.faults: list[tuple[int, str]] = []
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = self._aliased = 0
        suspect = "#" in text and _TIGHT_COMMENT.search(text)
        self._lines = LINE_BREAK.split(text) if suspect else None
        try:
            self._next = Parser(text).get_event
            while event := self._next():
                if type(event) is _yaml.DocumentStartEvent:
                    first = self._next()
                    self.documents.append((first.start_mark.line + 1, self._value(first, "", 0)))
        except _yaml.YAMLError as error:
            raise _syntax_error(error, text) from None

    def _value(self, event: Any, key: str, depth: int) -> Any:
        kind = type(event)
        if kind is _yaml.AliasEvent:
            return self._alias(event)
        before = self._values
        self._values += 1
        if event.tag and not _STANDARD_TAG.fullmatch(event.tag):
            self._fault(event, f"the YAML tag {quoted(event.tag)} is not supported; quote the text")
        value: str | Map | Seq | None
        if kind is _yaml.ScalarEvent:
            value = self._scalar(event, key)
        elif depth >= limits.NESTING:
            raise Unreadable(_TOO_DEEP, event.start_mark.line + 1)
        elif kind is _yaml.MappingStartEvent:
            value = self._mapping(event, depth + 1)
        else:
            value = self._sequence(key, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._values - before)
        return value

    def _scalar(self, event: Any, key: str) -> str | None:
        text: str = event.value
        is_unquoted_prose = not event.style and key in _PROSE_KEYS
        if self._lines and is_unquoted_prose:
            self._check_comment(event, self._lines)
        has_type = event.tag.endswith(_TYPE_TAGS) if event.tag else not event.style
        if not has_type:
            return text
        if text in _NULLS:
            return None
        return Typable(text) if TYPED_SCALAR.match(text) else text

    def _mapping(self, start: Any, depth: int) -> Map:
        mapping = Map()
        mapping.line = start.start_mark.line + 1
        lines: dict[str, int] = {}
        mapping.lines = lines
        merged: list[Any] = []
        while type(event := self._next()) is not _yaml.MappingEndEvent:
            plain = type(event) is _yaml.ScalarEvent and not event.anchor
            key = event.value if plain else self._value(event, "", depth)
            if not isinstance(key, str):
                self._fault(event, "a key must be text; quote text that starts with { or [")
                self._value(self._next(), "", depth)
                continue
            value = self._value(self._next(), key, depth)
            if key == "<<":
                sources = value if isinstance(value, Seq) else [value]
                if all(isinstance(source, Map) for source in sources):
                    merged += sources
                else:
                    self._fault(event, "`<<` merges a mapping, or a list of mappings")
            elif key in mapping:
                self._fault(event, f"duplicate key {quoted(key)}, first on line {lines[key]}")
            else:
                mapping[key] = value
                lines[key] = event.start_mark.line + 1
        for source in merged:
            for key in source:
                if key not in mapping:
                    mapping[key], lines[key] = source[key], source.lines[key]
        return mapping

    def _sequence(self, key: str, depth: int) -> Seq:
        items = Seq()
        items.lines = []
        while type(event := self._next()) is not _yaml.SequenceEndEvent:
            item = self._value(event, key, depth)
            if item is None and type(event) is _yaml.ScalarEvent:
                # In a list, `null` is a word like any other. Only a bare dash is nothing.
                item = Typable(event.value) if event.value else None
            if item is not None:
                items.append(item)
                items.lines.append(event.start_mark.line + 1)
        return items

    def _alias(self, event: Any) -> Any:
        line = event.start_mark.line + 1
        if event.anchor not in self._anchors:
            raise Unreadable(
                f"has an alias *{event.anchor} with no finished anchor before it; "
                "quote text that starts with *",
                line,
            )
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased += size
        if self._aliased > limits.ALIASED_VALUES:
            raise Unreadable(
                f"has aliases that expand past the limit of {limits.ALIASED_VALUES:,} values", line
            )
        return value

    def _check_comment(self, event: Any, lines: list[str]) -> None:
        """Report a text such as `Order #123`, of which YAML keeps only `Order`."""
        rest = lines[event.end_mark.line][event.end_mark.column :]
        if _TIGHT_COMMENT.match(rest):
            message = (
                f"YAML reads {quoted(rest.strip())} as a comment, which cuts the text short; "
                "quote the text, or put a space after the # of a comment"
            )
            self.faults.append((event.end_mark.line + 1, message))

    def _fault(self, event: Any, message: str) -> None:
        self.faults.append((event.start_mark.line + 1, message))


def parse(text: str) -> Tree:
    """The tree of a YAML or JSON text. Raises `Unreadable`.

    JSON writes an emoji as two escapes, which libyaml refuses, so those are joined.
    """
    try:
        return Tree(text)
    except Unreadable as error:
        if "Unicode character escape" not in str(error):
            raise
    return Tree(_SURROGATE_PAIR.sub(lambda m: bytes.fromhex(m[1] + m[2]).decode("utf-16-be"), text))


def _syntax_error(error: Any, text: str) -> Unreadable:
    if getattr(error, "problem_mark", None) is None:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        if found is None:
            return Unreadable(f"is not valid YAML: {error}")
        return Unreadable(
            f"holds the control character U+{ord(found[0]):04X}, which YAML doesn't allow",
            text.count("\n", 0, found.start()) + 1,
        )
    line = min(error.problem_mark.line, text.rstrip().count("\n")) + 1
    if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may get there first
        return Unreadable(_TOO_DEEP, line)
    if fault := git_fault(text):
        return Unreadable(fault, line)
    message = f"is not valid YAML: {error.problem}"
    if error.context_mark and error.context_mark.line + 1 < line:
        message += f" ({error.context}, from line {error.context_mark.line + 1})"
    hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in message), "")
    return Unreadable(message + hint, line)
