"""Split a document that may hold records: JSON, JSON lines or Python's printed dicts.

We read these ourselves because a span needs its offsets, and because a retriever may cut a record
short or put prose around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pytest_verity.text import sentences
from pytest_verity.text.patterns import pattern
from pytest_verity.text.sentences import LONGEST, Piece
from pytest_verity.text.units import UNITS, Unit

_STRING = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_BARE = r"(?:[-+]?\d[\w.+-]*+|true|false|null|True|False|None|NaN|[\w.]++\([^()\n]*+\))"
_SCALAR = rf"(?:{_STRING}|{_BARE})"
_KEY = pattern(rf"({_STRING}|\d++)\s*+:\s*+")
_MEMBER = pattern(
    rf"[\s,]*+(?P<member>(?:(?P<key>{_STRING}|\d++)\s*+:\s*+)?"
    rf"(?:(?P<value>{_SCALAR}|\{{\s*+\}}|\[(?:[\s,]*+{_SCALAR}){{0,40}}+\s*+\])"
    r"|(?P<open>[{\[(])|(?P<close>[}\])])))"
)
# A record starts a line, or follows a label or another record. One inside a sentence stays there.
_RECORD = pattern(
    rf"(?:^|[:=>]|\}},?)[ \t\ufeff]*+(?P<record>(?:\[\s*+){{0,3}}\{{\s*+{_STRING}\s*+:|\[\s*+\")",
    re.MULTILINE,
)
_ROWS = pattern(r"\s*+\[\s*+(?:[\[(]|[-\d.]++,\s*+[\"'])")  # as a database gives them
_ESCAPE = pattern(r"\\(?:u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*|[nrt\"'/\\])")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_NAME_WORD = pattern(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])|\d+")

_LONG_TEXT = 300  # a longer value, such as a review, is split into its sentences
_OPENING = 100  # characters
_DEEPEST = 32  # nothing real is nested further, and paths would grow without bound


def split(text: str) -> list[Piece]:
    """A document's pieces: one for each field of its records, and the sentences of the rest.

    Example:
        >>> text = '{"orders": [{"total_cents": 12990}]}'
        >>> [(text[piece.start : piece.end], piece.path) for piece in split(text)]
        [('"total_cents": 12990', 'orders[0].total_cents')]
    """
    pieces: list[Piece] = []
    at = 0
    records = list(_records(text))
    for number, (start, end, fields) in enumerate(records):
        pieces += _prose(text, at, start)
        if len(records) > 1:  # JSON lines are numbered like a list
            fields = [each._replace(path=_joined(f"[{number}]", each.path)) for each in fields]
        pieces += fields
        at = end
    return pieces + list(_prose(text, at, len(text)))


def opens_with_record(text: str) -> bool:
    """Whether the text is a record, such as a tool's JSON result, perhaps after a short label."""
    return bool(_RECORD.search(text, 0, _OPENING) or _ROWS.match(text))


def _prose(text: str, start: int, end: int) -> Iterator[Piece]:
    for piece in sentences.split(text[start:end]):
        if not start and piece.kind != "code":
            yield piece
            continue
        for left, right in sentences.bounded(text, start + piece.start, start + piece.end):
            yield piece._replace(start=left, end=right, block=start + piece.block)


def _records(text: str) -> Iterator[tuple[int, int, list[Piece]]]:
    """Each record's start, end and fields. One in a code block of ordinary size is an example."""
    if "{" not in text and "[" not in text:
        return
    examples = [(a, b) for a, b in sentences.code_blocks(text) if b - a <= LONGEST]
    examples.reverse()
    at = 0
    while found := _RECORD.search(text, at):
        start = found.start("record")
        while examples and examples[-1][1] <= start:
            examples.pop()
        if examples and examples[-1][0] < start:
            at = examples[-1][1]
            continue
        fields, end = _fields(text, start)
        if fields:
            yield start, end, fields
        at = max(end - 1, start + 1) if fields else found.end()


@dataclass(slots=True)
class _Container:
    """An object or a list that has been opened and not yet closed."""

    path: str
    start: int
    is_object: bool
    length: int = 0


def _fields(text: str, at: int) -> tuple[list[Piece], int]:
    """The fields of the record that starts here, and where it ends or stops making sense."""
    fields: list[Piece] = []
    stack: list[_Container] = []
    while (member := _MEMBER.match(text, at)) and len(stack) < _DEEPEST:
        if member["close"]:
            stack.pop()
        else:
            path = _path(stack[-1], member["key"]) if stack else ""
            if path is None:
                break
            if member["open"]:
                stack.append(_Container(path, member.start("open"), member["open"] == "{"))
            else:
                block = stack[-1].start if stack else at
                fields += [Piece(a, b, "field", block, path=path) for a, b in _parts(text, member)]
        at = member.end()
        if not stack:
            break
    return fields, at


def _path(parent: _Container, key: str | None) -> str | None:
    if parent.is_object:
        return _joined(parent.path, _unquoted(key)) if key else None
    parent.length += 1
    return f"{parent.path}[{parent.length - 1}]"


def _joined(path: str, rest: str) -> str:
    return f"{path}.{rest}" if path and rest and rest[0] != "[" else path + rest


def _parts(text: str, member: re.Match[str]) -> list[tuple[int, int]]:
    """A field is one stretch with its key, unless it holds a long text."""
    start, end = member.span("value")
    if end - start <= _LONG_TEXT:
        return [member.span("member")]
    # Line breaks keep the length of their escapes, so that the offsets stay right.
    unfolded = re.sub(r"\\.", _unfolded, text[start + 1 : end - 1])
    return [
        stretch
        for piece in sentences.split(unfolded)
        for stretch in sentences.bounded(text, start + 1 + piece.start, start + 1 + piece.end)
    ]


def _unfolded(escape: re.Match[str]) -> str:
    return {r"\n": " \n", r"\r": "  "}.get(escape[0], escape[0])


def value_of(field: str) -> str:
    r"""What a field's span says, without its key, quotes and escapes.

    Example:
        >>> value_of('"name": "Caf\\u00e9"')
        'Café'
    """
    key = _KEY.match(field)
    if key and re.fullmatch(rf"{_SCALAR}|[\[{{].*", field[key.end() :], re.DOTALL):
        field = field[key.end() :]
    return _unquoted(field)


def _unquoted(text: str) -> str:
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return unescape(text[1:-1] if is_quoted else text)


def unescape(text: str) -> str:
    r"""The text with JSON's escapes decoded: `caf\u00e9` becomes `café`."""
    return _ESCAPE.sub(_unescaped, text) if "\\" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    if escape[0][1] == "u":  # an emoji takes two of these, so a run is decoded together
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")
    return _ESCAPED.get(escape[0][1], escape[0][1])


def name_words(name: str) -> list[str]:
    """The words of a key or a path, in lower case: "total" and "cents" for `totalCents`."""
    return [word.lower() for word in _NAME_WORD.findall(re.sub(r"\[\d+\]", " ", name))]


def unit_of(key: str) -> Unit | None:
    """The unit that ends a key, as in `timeout_ms`. Cents are of no particular currency."""
    *lead, last = name_words(key) or [""]
    unit = UNITS.get(last) if lead and lead[-1] != "per" else None
    is_cents = unit and unit.kind == "money" and unit.size < 1
    return unit._replace(system="") if unit and is_cents else unit
