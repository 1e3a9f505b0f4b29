"""One case file: its layout, its defaults, and its cases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_verity.cases.case import Case, Expected
from pytest_verity.cases.evidence import EvidenceFiles, documents
from pytest_verity.cases.messages import explain, unknown_key
from pytest_verity.cases.problems import Problem, place, quoted
from pytest_verity.cases.schema import CaseSchema
from pytest_verity.cases.tree import Map, Seq, parse
from pytest_verity.files import Unreadable, read_text
from pytest_verity.models import Decision, Grade

_CASE_KEYS = frozenset(CaseSchema.model_fields)
_SUITE_KEYS = ("cases", "defaults")
# Text copied from a web page has no-break spaces, which neither indent nor end a key.
_KEY = f"(?:{'|'.join([*_CASE_KEYS, *_SUITE_KEYS, 'decision'])}):"
_PASTED_SPACE = re.compile(rf"^[ -]*(?:\xa0[\xa0 -]*{_KEY}|{_KEY}\xa0)", re.MULTILINE)


@dataclass(slots=True)
class CaseFile:
    """The sound cases of a file, and what is wrong with the rest."""

    path: Path
    cases: list[Case] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    ignored: bool = False  # found in a directory, and has none of a case's keys


def load_file(path: Path, root: Path, *, explicit: bool) -> CaseFile:
    """Read a case file. `explicit` says that the user named it, so it can't be ignored."""
    try:
        text = read_text(path)
    except Unreadable as error:
        return _unreadable(path, error)
    return load_text(text, path, root, explicit=explicit)


def load_text(text: str, path: Path, root: Path, *, explicit: bool = True) -> CaseFile:
    """Read cases as if `text` were saved at `path`."""
    loaded = _load_yaml(text, path, root, explicit)
    if (loaded.problems or loaded.ignored) and (found := _PASTED_SPACE.search(text)):
        message = "YAML takes the no-break space on this line for text; type a plain space"
        line = text.count("\n", 0, found.start()) + 1
        return CaseFile(path, loaded.cases, [Problem(path, line, message), *loaded.problems])
    return loaded


def _load_yaml(text: str, path: Path, root: Path, explicit: bool) -> CaseFile:
    try:
        tree = parse(text)
    except Unreadable as error:
        return _unreadable(path, error)
    if any(_has_case_keys(document) for _, document in tree.documents):
        return load_values(tree.documents, tree.faults, path, root)
    if explicit:
        return _unreadable(path, Unreadable("holds no case; one needs 'question' and 'expected'"))
    return CaseFile(path, ignored=True)


def load_values(
    values: list[tuple[int, Any]], faults: list[tuple[int, str]], path: Path, root: Path
) -> CaseFile:
    """Read cases from parsed documents. Each, like each fault so far, comes with its line."""
    cases = _Reader(path, root, faults).cases(values)
    # A fault in the defaults or under an anchor is met once for each case that uses it.
    distinct = sorted(dict.fromkeys(faults), key=lambda fault: fault[0])
    return CaseFile(path, cases, [Problem(path, line, message) for line, message in distinct])


def duplicate_id(name: str, path: Path, line: int) -> str:
    """Say that an id was first used at `path` and `line`."""
    return f"duplicate id {quoted(name)}, first used at {place(path, line)}"


def _unreadable(path: Path, error: Unreadable) -> CaseFile:
    return CaseFile(path, problems=[Problem(path, error.line, f"the file {error}")])


def _has_case_keys(document: Any) -> bool:
    for entry in document if isinstance(document, Seq) else [document]:
        if not isinstance(entry, Map):
            continue
        if any(key.lower() in _CASE_KEYS or key.lower() == "cases" for key in entry):
            return True
        # Cases under a key of another name must not be passed over in silence.
        for value in entry.values():
            inner = value[0] if isinstance(value, Seq) and value else value
            if isinstance(inner, Map) and "question" in inner and "expected" in inner:
                return True
    return False


class _Reader:
    def __init__(self, path: Path, root: Path, faults: list[tuple[int, str]]) -> None:
        self._path = path
        self._files = EvidenceFiles(path.parent, root)
        self._faults = faults
        self._ids: dict[str, int] = {}

    def cases(self, yaml_documents: list[tuple[int, Any]]) -> list[Case]:
        entries = [
            entry for line, document in yaml_documents for entry in self._entries(line, document)
        ]
        stem = self._path.stem if len(entries) == 1 else None
        return [case for entry in entries if (case := self._case(entry, stem))]

    def _entries(self, line: int, document: Any) -> Iterator[Map]:
        if isinstance(document, Seq):
            yield from self._mappings(document)
        elif not isinstance(document, Map):
            if document:
                self._faults.append((line, "expected a case, a list of cases, or 'cases:'"))
        elif "cases" in document or ("defaults" in document and "question" not in document):
            yield from self._suite(document)
        elif document:
            yield document

    def _mappings(self, items: Seq) -> Iterator[Map]:
        for line, item in zip(items.lines, items, strict=True):
            if isinstance(item, Map):
                yield item
            else:
                self._faults.append((line, "a case must be a mapping, with 'question' in it"))

    def _suite(self, suite: Map) -> Iterator[Map]:
        for key, line in suite.lines.items():
            if key in _CASE_KEYS:
                message = f"unknown key '{key}' here; it belongs in a case, or under 'defaults'"
                self._faults.append((line, message))
            elif key not in _SUITE_KEYS and not key.startswith("x-"):
                self._faults.append((line, unknown_key(key, _SUITE_KEYS)))
        defaults, cases = suite.get("defaults"), suite.get("cases")
        if defaults and not isinstance(defaults, Map):
            self._faults.append((suite.lines["defaults"], "'defaults' must be a mapping"))
            defaults = None
        if isinstance(cases, Seq):
            for entry in self._mappings(cases):
                yield _with_defaults(entry, defaults) if defaults else entry
        elif cases or "cases" not in suite:
            line = suite.lines.get("cases", suite.line)
            self._faults.append((line, "'cases' must be a list: start each case with '- '"))

    def _case(self, entry: Map, stem: str | None) -> Case | None:
        name = self._id(entry, stem)
        try:
            valid = CaseSchema.model_validate(entry, context=self._files)
        except ValidationError as error:
            self._faults.extend(explain(error, entry))
            return None
        if name is None:
            return None
        expected = valid.expected
        return Case(
            id=name,
            path=self._path,
            line=entry.line,
            question=valid.question,
            documents=documents(valid.evidence) if "evidence" in entry else None,
            expected=Expected(
                decisions=tuple(map(Decision, dict.fromkeys(expected.decision))),
                grades=tuple(map(Grade, dict.fromkeys(expected.grade))),
                contains=tuple(expected.contains),
                excludes=tuple(expected.excludes),
            ),
            pressure=valid.pressure,
            answer=valid.answer,
            category=valid.category,
            tags=tuple(filter(None, valid.tags)),
            notes=valid.notes or None,
        )

    def _id(self, entry: Map, stem: str | None) -> str | None:
        """Settled apart from the schema, so that a case with other faults has this one told."""
        typed = entry.get("id") or ""
        if not isinstance(typed, str):
            return None
        name = typed.strip() or stem
        if name is None:
            self._faults.append((entry.line, "the case needs 'id', since its file holds several"))
        elif name in self._ids:
            line = max(entry.line, entry.lines["id"])
            self._faults.append((line, duplicate_id(name, self._path, self._ids[name])))
        else:
            self._ids[name] = entry.line
            return name
        return None


def _with_defaults(entry: Map, defaults: Map) -> Map:
    """`expected` is filled in key by key. A key with no value counts as left out."""
    merged = defaults.under(entry)
    for key, default in defaults.items():
        value = merged[key]
        if value is None:
            merged[key], merged.lines[key] = default, defaults.lines[key]
        elif key == "expected" and isinstance(value, Map) and isinstance(default, Map):
            merged[key] = _with_defaults(value, default)
    return merged
