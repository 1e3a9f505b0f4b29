"""Find case files and read them: their layouts, their defaults and their evidence files."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_verity.cases.case import CASE_KEYS, Case
from pytest_verity.cases.problems import CaseError, Problem, quoted
from pytest_verity.cases.schema import UNCONFIRMED
from pytest_verity.cases.validating import explain, to_case, unknown_key
from pytest_verity.cases.yaml_tree import Map, Seq, parse
from pytest_verity.extracting import read_document
from pytest_verity.files import Unreadable, read_text, shown

SUFFIXES = (".yaml", ".yml")

_SUITE_KEYS = ("cases", "defaults")
_ANCHORS_PREFIX = "x-"
# One of these at the top marks a file as ours. Other tools use keys like `inputs` too.
_COMMON_KEYS = {"target", "history", "inputs", "asker", "samples", "confirmed"}
_TELLING_KEYS = {*CASE_KEYS, "cases"} - _COMMON_KEYS
# Text copied from a web page has no-break spaces, which neither indent nor end a key.
_KEY = f"(?:{'|'.join([*CASE_KEYS, *_SUITE_KEYS, 'decision'])}):"
_PASTED_SPACE = re.compile(rf"^[ -]*(?:\xa0[\xa0 -]*{_KEY}|{_KEY}\xa0)", re.MULTILINE)

_INSTALLED_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__"})
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
# The names that a case file gets by mistake: n.json, n.yaml.txt, n.yam, or no suffix at all.
_MISTAKEN_NAME = re.compile(r"\.ya?m|\.(?:jsonl?|ndjson|txt)$|^[^.]+$", re.IGNORECASE)


@dataclass(slots=True)
class CaseFile:
    """The sound cases of a file, and what is wrong with the rest."""

    path: Path
    cases: list[Case] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    unconfirmed: list[Case] = field(default_factory=list)  # sound, but nobody has confirmed them
    ignored: bool = False  # found in a folder, and has none of a case's keys

    @property
    def problems(self) -> list[Problem]:
        """Every reason why the gate refuses the file."""
        if not self.unconfirmed:
            return self.faults
        first, others = self.unconfirmed[0], len(self.unconfirmed) - 1
        subject = f"and {others} more are" if others else "is"
        message = (
            f"the case {quoted(first.id)} {subject} unconfirmed (`confirmed: false`, or the "
            f"decision {UNCONFIRMED}). Run `verity review {shown(self.path)}` to say what is right"
        )
        return [*self.faults, Problem(self.path, first.line, message)]


def load_paths(
    paths: Iterable[Path | str], root: Path, *, skip: Iterable[Path] = (), unconfirmed: bool = False
) -> list[Case]:
    """Every case in these files and folders.

    Args:
        paths: Case files, and folders to search for them.
        root: The project's folder. Evidence files must lie under it.
        skip: Folders to leave out, such as that of the cassettes.
        unconfirmed: Return unconfirmed cases too. Otherwise they are a problem.

    Raises:
        CaseError: With every problem of every file.
    """
    loaded = load_files(paths, root, skip=skip)
    cases = [case for file in loaded for case in (*file.cases, *file.unconfirmed)]
    problems = [each for file in loaded for each in (file.faults if unconfirmed else file.problems)]
    if problems := problems + duplicate_ids(cases):
        raise CaseError(problems)
    return cases


def load_files(
    paths: Iterable[Path | str], root: Path, *, skip: Iterable[Path] = ()
) -> list[CaseFile]:
    """As `load_paths`, but file by file, each with its own problems."""
    skip = list(skip)
    is_explicit: dict[Path, bool] = {}
    for given in paths:
        path = Path(os.path.normpath(Path(given).absolute()))
        if not path.is_dir():
            is_explicit[path] = True
            continue
        for file in walk(path, skip):
            if file.suffix.lower() in SUFFIXES:
                is_explicit.setdefault(file, False)
    return [load_file(path, root, explicit=explicit) for path, explicit in is_explicit.items()]


def walk(folder: Path, skip: Iterable[Path] = ()) -> Iterator[Path]:
    """Every file under `folder`, by name, outside `skip` and hidden or installed folders."""
    seen = {each.resolve() for each in skip}

    def files_under(here: Path) -> Iterator[Path]:
        seen.add(here.resolve())  # a link may lead back here
        try:
            entries = [(path, path.is_dir()) for path in sorted(here.iterdir())]
        except PermissionError:
            if here == folder:
                raise
            return  # such as a database's Docker volume inside the project
        for path, is_folder in entries:
            if not is_folder:
                yield path
            elif not is_skipped_folder(path) and path.resolve() not in seen:
                yield from files_under(path)

    return files_under(folder)


def is_skipped_folder(folder: Path) -> bool:
    """Whether a search leaves the folder out: it is hidden, or holds installed packages."""
    if folder.name.startswith(".") or folder.name in _INSTALLED_FOLDERS:
        return True
    return any(os.access(folder / sign, os.F_OK) for sign in _SIGNS_OF_AN_ENVIRONMENT)


def looks_like_cases(path: Path) -> bool:
    """Whether a file seems to hold cases, although it may be misnamed or broken. Never raises."""
    if not _MISTAKEN_NAME.search(path.name):
        return False
    try:
        text = read_text(path)
    except Unreadable:
        return False
    if "question" not in text or "expected" not in text:
        return False
    for whole_or_first_row in (text, text.lstrip().partition("\n")[0]):
        try:
            value = json.loads(whole_or_first_row)
        except (ValueError, RecursionError):
            continue
        is_our_report = isinstance(value, dict) and type(value.get("version")) is int
        return not is_our_report and _holds_cases(value)
    try:
        return any(_holds_cases(document) for _, document in parse(text).documents)
    except Unreadable:
        keys = re.findall(r"""(?:^|[{,])[\s"'-]*?(question|expected)["']?:""", text, re.MULTILINE)
        return len(set(keys)) == 2


def duplicate_ids(cases: Iterable[Case]) -> list[Problem]:
    """A problem for each case whose id an earlier one has."""
    seen: dict[str, Case] = {}
    problems = []
    for case in cases:
        first = seen.setdefault(case.id, case)
        if (first.path, first.line) != (case.path, case.line):
            message = _duplicate_id(case.id, first.path, first.line)
            problems.append(Problem(case.path, case.line, message))
    return problems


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
    has_failed = loaded.faults or loaded.ignored
    if has_failed and (found := _PASTED_SPACE.search(text)):
        message = "YAML takes the no-break space on this line for text; type a plain space"
        loaded.faults.insert(0, Problem(path, text.count("\n", 0, found.start()) + 1, message))
        loaded.ignored = False
    return loaded


def _load_yaml(text: str, path: Path, root: Path, explicit: bool) -> CaseFile:
    try:
        tree = parse(text)
    except Unreadable as error:
        return _unreadable(path, error)
    if any(_is_ours(document) for _, document in tree.documents):
        return load_values(tree.documents, tree.faults, path, root)
    if explicit:
        return _unreadable(path, Unreadable("holds no case; one needs 'question' and 'expected'"))
    return CaseFile(path, ignored=True)


def load_values(
    values: list[tuple[int, Any]], faults: list[tuple[int, str]], path: Path, root: Path
) -> CaseFile:
    """Read cases from parsed YAML documents, or from the rows of a table.

    `values` are (line, document) pairs, and `faults` the (line, message) pairs found in parsing.
    """
    cases = _Reader(path, root, faults).cases(values)
    # A fault in the defaults or under an anchor is met once for each case that uses it.
    distinct = sorted(dict.fromkeys(faults), key=lambda fault: fault[0])
    return CaseFile(
        path,
        cases=[case for case in cases if case.confirmed],
        faults=[Problem(path, line, message) for line, message in distinct],
        unconfirmed=[case for case in cases if not case.confirmed],
    )


def _duplicate_id(name: str, path: Path, line: int) -> str:
    return f"duplicate id {quoted(name)}, first used at {shown(path)}:{line}"


def _unreadable(path: Path, error: Unreadable) -> CaseFile:
    return CaseFile(path, faults=[Problem(path, error.line, f"the file {error}")])


def _is_ours(document: Any) -> bool:
    """Whether a YAML document is meant to hold cases, even if in the wrong shape."""
    for entry in document if isinstance(document, Seq) else [document]:
        if isinstance(entry, Map) and any(key.lower() in _TELLING_KEYS for key in entry):
            return True
    return _holds_cases(document)


def _holds_cases(value: Any) -> bool:
    """Whether `value`, at any depth, has a question with what is expected or with its evidence."""
    has_question = has_default_expectation = False
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            if "question" in value and ("expected" in value or "evidence" in value):
                return True
            defaults = value.get("defaults")
            has_question |= "question" in value
            has_default_expectation |= isinstance(defaults, dict) and "expected" in defaults
            # promptfoo keeps its questions under `vars`, and its files may lie beside ours.
            waiting += (item for key, item in value.items() if key != "vars")
    return has_question and has_default_expectation


def _is_suite(document: Map) -> bool:
    """Whether a YAML document is meant to have its cases under `cases:`."""
    return "cases" in document or ("defaults" in document and "question" not in document)


def _key_over_cases(document: Map) -> str | None:
    """The first key that has cases somewhere under it."""
    return next((key for key, value in document.items() if _holds_cases(value)), None)


def _misplaced_cases(key: str) -> str:
    return (
        f"unknown key {quoted(key)}, with cases under it; they belong in a list under 'cases:', "
        "which goes at the top level of the file, not indented"
    )


class _Reader:
    """Turns the YAML documents of one file into cases, and adds what is wrong to `faults`."""

    def __init__(self, path: Path, root: Path, faults: list[tuple[int, str]]) -> None:
        self._path = path
        self._files = _EvidenceFiles(path.parent, root)
        self._faults = faults
        self._ids: dict[str, int] = {}

    def cases(self, yaml_documents: list[tuple[int, Any]]) -> list[Case]:
        entries = [
            entry for line, document in yaml_documents for entry in self._entries(line, document)
        ]
        stem = self._path.stem if len(entries) == 1 else None
        return [case for entry in entries if (case := self._case(entry, stem))]

    def _entries(self, line: int, document: Any) -> Iterator[Map]:
        """The mapping of each case in one YAML document, whichever layout it has."""
        if isinstance(document, Seq):
            yield from self._mappings(document)
        elif not isinstance(document, Map):
            if document:
                self._faults.append((line, "expected a case, a list of cases, or 'cases:'"))
        elif _is_suite(document):
            yield from self._suite(document)
        elif "question" not in document and (key := _key_over_cases(document)):
            self._faults.append((document.lines[key], _misplaced_cases(key)))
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
            if key in _SUITE_KEYS or key.startswith(_ANCHORS_PREFIX):
                continue
            if _holds_cases(suite[key]):
                self._faults.append((line, _misplaced_cases(key)))
            elif key in CASE_KEYS:
                message = f"unknown key '{key}' here; it belongs in a case, or under 'defaults'"
                self._faults.append((line, message))
            else:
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
            case = to_case(entry, name, self._path, self._files.read)
        except ValidationError as error:
            self._faults.extend(explain(error, entry))
            return None
        return None if name is None else case

    def _id(self, entry: Map, stem: str | None) -> str | None:
        """The case's id, or None if it has no usable one.

        This is checked before validation, so that a case with other faults has this one told too.
        """
        given = entry.get("id")
        if not isinstance(given, str | None):
            return None
        name = (given or "").strip() or stem
        if name is None:
            self._faults.append((entry.line, "the case needs 'id', since its file holds several"))
        elif name in self._ids:
            line = max(entry.line, entry.lines["id"])
            self._faults.append((line, _duplicate_id(name, self._path, self._ids[name])))
        else:
            self._ids[name] = entry.line
            return name
        return None


def _with_defaults(entry: Map, defaults: Map) -> Map:
    """A case's mapping, with a default for each key that is missing or has no value.

    `expected` is filled in key by key.
    """
    merged = defaults.under(entry)
    for key, default in defaults.items():
        value = merged[key]
        if value is None:
            merged[key], merged.lines[key] = default, defaults.lines[key]
        elif key == "expected" and isinstance(value, Map) and isinstance(default, Map):
            merged[key] = _with_defaults(value, default)
    return merged


class _EvidenceFiles:
    """The files that the cases of one folder refer to."""

    def __init__(self, folder: Path, root: Path) -> None:
        self._folder = folder
        self._root = root
        self._texts: dict[str, str] = {}

    def read(self, name: str) -> str:
        """The text of the file that a case calls `name`. Raises `ValueError`."""
        if name not in self._texts:
            try:
                self._texts[name] = self._read(name)
            except ValueError as error:
                raise ValueError(f"the evidence file {quoted(name)} {error}") from None
        return self._texts[name]

    def _read(self, name: str) -> str:
        if "\0" in name:
            raise Unreadable("has a name that no file can have")
        path = Path(os.path.realpath(self._folder / name))
        if not path.is_relative_to(os.path.realpath(self._root)):
            raise Unreadable(
                f"lies outside the root directory {self._root}; "
                "its text goes to a provider and into a cassette, so copy it into the project"
            )
        try:
            status = path.stat()
        except FileNotFoundError:
            raise Unreadable("does not exist; its path is relative to the case file") from None
        except OSError as error:
            raise Unreadable(f"can't be read: {error.strerror}") from None
        return _shared_text(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=128)
def _shared_text(path: Path, modified: int, size: int) -> str:
    # A thousand case files that cite one handbook hold one copy of it.
    return read_document(path)
