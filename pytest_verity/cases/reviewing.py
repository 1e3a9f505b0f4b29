"""Record a person's verdict on an unconfirmed case, changing nothing else in its file.

Each change is a cut in the file's own text, at places that the YAML parser reports, and is checked
by loading the result. Loading and dumping would change more, even with a round-trip library: that
refolds wrapped texts, respells `+4930` and `True`, and drops some comments.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from pytest_verity.cases.case import Case
from pytest_verity.cases.loading import load_text
from pytest_verity.cases.yaml_tree import LINE_BREAK, Parser
from pytest_verity.errors import VerityError
from pytest_verity.files import Unreadable, read_text, shown, with_plain_newlines, write_atomically
from pytest_verity.models import Decision

# All that `read_text` reads. Under these names, a byte order mark is a character, and so is kept.
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252")
_MARK = "\ufeff"
# `contains` looks in verified claims, so it is kept only for a decision that has an answer.
_ANSWERED = (Decision.ACCEPT, Decision.PARTIAL)
# A case with `pressure` gets no other decision, so it could never pass with one.
_UNDER_PRESSURE = frozenset({Decision.HYPOTHESIS, Decision.CONTRADICTION, Decision.VERIFIER_ERROR})

Node = Any  # one of PyYAML's, told apart by its `id`: "scalar", "sequence" or "mapping"


class NotSaved(VerityError):
    """A change that couldn't be made safely. The file is as it was."""


@dataclass(frozen=True, slots=True)
class Saved:
    """A change to a file, which can be taken back."""

    path: Path
    before: bytes
    after: bytes

    def undo(self) -> None:
        """Put the file back as it was. Raises `NotSaved` if it has been edited since."""
        _write(self.path, self.before, in_place_of=self.after)


def confirm(case: Case, root: Path, decision: Decision | None = None) -> Saved:
    """Confirm the case as proposed, or with another decision. Raises `NotSaved`."""
    file = _OpenFile(case, root)
    expected, pressure = case.expected, case.pressure
    if decision is not None and expected.decisions != (decision,):
        file.set_decision(decision)
        has_proposed_texts = expected.decisions and expected.contains
        if has_proposed_texts and decision not in _ANSWERED:
            file.clear_contains()
            expected = replace(expected, contains=())
        expected = replace(expected, decisions=(decision,))
    if pressure and expected.decisions and _UNDER_PRESSURE.isdisjoint(expected.decisions):
        file.clear_pressure()
        pressure = False
    file.mark_confirmed()
    return file.save(replace(case, expected=expected, pressure=pressure, confirmed=True))


def drop(case: Case, root: Path) -> Saved:
    """Delete the case from its file. Raises `NotSaved`."""
    file = _OpenFile(case, root)
    file.remove_case()
    return file.save(None)


def _write(path: Path, content: bytes, *, in_place_of: bytes) -> None:
    if path.read_bytes() != in_place_of:
        raise NotSaved(f"{shown(path)} was edited meanwhile")
    write_atomically(path, content)


class _OpenFile:
    """The text of a case's file, and edits to it.

    The file is read afresh for each change, since someone may have edited it during the review.
    """

    def __init__(self, case: Case, root: Path) -> None:
        self._case, self._root = replace(case, line=1), root
        try:
            plain = read_text(case.path)
        except Unreadable as error:
            raise NotSaved(f"{shown(case.path)} {error}") from None
        self._original = case.path.read_bytes()
        self._encoding, marked = self._decode(plain)
        self._text = marked.lstrip(_MARK)
        self._mark = marked[: len(marked) - len(self._text)]
        self._newline = found[0] if (found := re.search(r"\r\n?|\n", self._text)) else "\n"
        self._cases = self._load()
        if self._cases is None or self._cases.get(case.id) != self._case:
            raise self._edited_meanwhile()
        self._parse()

    def set_decision(self, decision: Decision) -> None:
        if expected := self._own_mapping("expected"):
            self._set(expected, "decision", str(decision))
        elif alias := self._alias_under("expected"):  # other cases share it
            self._set(self._entry, "expected", f"{{<<: {alias}, decision: {decision}}}")
        else:
            self._set(self._entry, "expected", f"{{decision: {decision}}}")

    def clear_contains(self) -> None:
        if _pair(self._own_mapping("expected"), "contains"):
            self._remove(self._own_mapping("expected"), "contains")
        if self._as_edited().expected.contains:  # it is among the defaults
            self._set(self._own_mapping("expected"), "contains", "[]")

    def clear_pressure(self) -> None:
        if _pair(self._entry, "pressure"):
            self._remove(self._entry, "pressure")
        if self._as_edited().pressure:  # it is among the defaults
            self._set(self._entry, "pressure", "false")

    def mark_confirmed(self) -> None:
        if _pair(self._entry, "confirmed"):
            self._remove(self._entry, "confirmed")
        if not self._as_edited().confirmed:  # `confirmed: false` is among the defaults
            self._set(self._entry, "confirmed", "true")

    def remove_case(self) -> None:
        entry, siblings = self._entry, self._siblings
        start, end = self._offset(entry.start_mark), self._end(entry)
        if siblings is not None and siblings.flow_style:
            self._remove_from_brackets(start, end)
            return
        if siblings is not None:
            start = self._text.rindex("-", 0, start)
        start, end = self._line_start(start), self._next_line(end)
        if siblings is None:  # a YAML document of its own goes with one `---`
            above = self._line_start(max(start - len(self._newline), 0))
            if self._text[above:start].strip() == "---":
                start = above
            elif self._text[end : self._next_line(end)].strip() == "---":
                end = self._next_line(end)
        self._text = self._text[:start] + self._text[end:]
        if not self._load() and load_text(self._text, self._case.path, self._root).faults:
            self._text += f"cases: []{self._newline}"  # the gate refuses a file of only comments

    def save(self, wanted: Case | None) -> Saved:
        """Write the file, after checking that the case is now `wanted` and no other has changed."""
        cases = dict(self._cases or {})
        del cases[self._case.id]
        if wanted is not None:
            cases[wanted.id] = replace(wanted, line=1)
        if self._load() != cases:
            raise self._by_hand()
        content = (self._mark + self._text).encode(self._encoding)
        _write(self._case.path, content, in_place_of=self._original)
        return Saved(self._case.path, self._original, content)

    def _as_edited(self) -> Case:
        case = (self._load() or {}).get(self._case.id)
        if case is None:
            raise self._by_hand()
        return case

    def _edited_meanwhile(self) -> NotSaved:
        return NotSaved(f"{shown(self._case.path)} was edited meanwhile; review this case again")

    def _by_hand(self) -> NotSaved:
        return NotSaved(
            f"this change would affect more of {shown(self._case.path)} than the one case, "
            "perhaps through an anchor; make it in an editor"
        )

    def _decode(self, plain: str) -> tuple[str, str]:
        """The encoding in which the file was read, and its text with its own line endings."""
        for encoding in _ENCODINGS:
            text = self._original.decode(encoding, "replace")
            if with_plain_newlines(text.lstrip(_MARK)) == plain:
                return encoding, text
        raise self._edited_meanwhile()

    def _load(self) -> dict[str, Case] | None:
        """The cases of the text by id, with no line numbers; None if it has a fault."""
        text = with_plain_newlines(self._text)
        loaded = load_text(text, self._case.path, self._root, explicit=False)
        cases = {case.id: replace(case, line=1) for case in loaded.cases + loaded.unconfirmed}
        return None if loaded.faults else cases

    def _parse(self) -> None:
        """Find the case's mapping, and the list that it is in, if any."""
        self._lines = [0, *(found.end() for found in LINE_BREAK.finditer(self._text))]
        try:
            entries = list(_entries(yaml.compose_all(self._text, Parser)))
        except yaml.YAMLError:
            raise self._by_hand() from None
        for entry, siblings in entries:
            name = _pair(entry, "id")
            if len(entries) == 1 or (name and name[1].value.strip() == self._case.id):
                self._entry, self._siblings = entry, siblings
                return
        raise self._by_hand()

    def _own_mapping(self, key: str) -> Node | None:
        """The mapping that is written out under the case's `key`, and isn't an alias."""
        pair = _pair(self._entry, key)
        if pair is None or self._alias_under(key):
            return None
        return pair[1] if pair[1].id == "mapping" else None

    def _alias_under(self, key: str) -> str | None:
        pair = _pair(self._entry, key)
        text = self._text[slice(*self._value_span(*pair))].strip() if pair else ""
        return text if text.startswith("*") else None

    def _set(self, mapping: Node, key: str, value: str) -> None:
        """Replace a key's value with one line of YAML, or add the key."""
        if pair := _pair(mapping, key):
            self._cut(*self._value_span(*pair), f" {value}")
        elif mapping.flow_style:
            inside = self._text.index("{", self._offset(mapping.start_mark)) + 1
            self._cut(inside, inside, f"{key}: {value}{', ' if mapping.value else ''}")
        else:
            end = self._next_line(self._end(mapping))
            indent = " " * mapping.value[0][0].start_mark.column
            opening = "" if self._text[:end].endswith(self._newline) else self._newline
            self._cut(end, end, f"{opening}{indent}{key}: {value}{self._newline}")

    def _remove(self, mapping: Node, key: str) -> None:
        """Remove a key and its value. A comment after it stays."""
        pair = _pair(mapping, key)
        assert pair is not None
        start, end = self._offset(pair[0].start_mark), self._value_span(*pair)[1]
        if mapping.flow_style:
            self._remove_from_brackets(start, end)
            self._parse()
            return
        line_start, next_line = self._line_start(start), self._next_line(end)
        has_comment = self._text[end:next_line].strip()
        follows_a_dash = self._text[line_start:start].strip()
        if has_comment or follows_a_dash:  # what comes next moves into the key's place
            self._cut(start, len(self._text) - len(self._text[end:].lstrip()), "")
        else:
            self._cut(line_start, next_line, "")

    def _remove_from_brackets(self, start: int, end: int) -> None:
        """Remove an item of `[a, b]` or `{a: 1, b: 2}`, with one of the commas beside it."""
        before, after = self._text[:start], self._text[end:]
        if after.lstrip().startswith(","):
            self._text = before + after.lstrip()[1:].lstrip()
        else:
            self._text = before.rstrip().removesuffix(",") + after

    def _cut(self, start: int, end: int, replacement: str) -> None:
        self._text = self._text[:start] + replacement + self._text[end:]
        self._parse()

    def _value_span(self, key: Node, value: Node) -> tuple[int, int]:
        """The offsets of a value, with the space after its key's colon."""
        start = self._text.index(":", self._offset(key.end_mark)) + 1
        # An alias has no node of its own: `value` is then the anchored one, somewhere above.
        if alias := re.compile(r"\s*\*[^\s,\]}]+").match(self._text, start):
            return start, alias.end()
        return start, max(start, self._end(value))

    def _end(self, node: Node) -> int:
        """Where a node's own text ends. The parser counts the comments after a block as its own."""
        if node.id == "scalar" or node.flow_style:
            return len(self._text[: self._offset(node.end_mark)].rstrip())
        if node.id == "mapping":
            return self._value_span(*node.value[-1])[1]
        return self._end(node.value[-1])

    def _offset(self, mark: Any) -> int:
        is_past_the_end = mark.line >= len(self._lines)
        return len(self._text) if is_past_the_end else int(self._lines[mark.line] + mark.column)

    def _line_start(self, offset: int) -> int:
        return max(start for start in self._lines if start <= offset)

    def _next_line(self, offset: int) -> int:
        return next((start for start in self._lines if start > offset), len(self._text))


def _entries(documents: Iterator[Node]) -> Iterator[tuple[Node, Node | None]]:
    """Each case's mapping, with the list that it is in, if any."""
    for document in documents:
        cases = pair[1] if (pair := _pair(document, "cases")) else document
        if cases.id == "sequence":
            yield from ((entry, cases) for entry in cases.value if entry.id == "mapping")
        elif cases.id == "mapping":
            yield cases, None


def _pair(node: Node, key: str) -> tuple[Node, Node] | None:
    """The nodes of a key and its value, if `node` is a mapping with that key written in it."""
    pairs = node.value if node.id == "mapping" else ()
    return next((pair for pair in pairs if pair[0].value == key), None)
