"""Cases from the rows of a table: which column is which, and what its cells mean."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_verity.cases.case import Case, CaseError, Problem, quoted
from pytest_verity.cases.loading import load_values
from pytest_verity.cases.schema import ExpectedSchema, keyword
from pytest_verity.cases.tables import Table, read_csv, read_json
from pytest_verity.cases.yaml_tree import Map
from pytest_verity.errors import closest
from pytest_verity.files import Unreadable, read_text
from pytest_verity.models import Decision

# For each field of a case, the columns that it is read from. The first with a value is used.
COLUMNS = {
    "id": ("id", "case_id", "test_id"),
    "category": ("category",),
    "question": ("question", "input", "user_input", "query"),
    "evidence": (
        "evidence",
        "evidence_text",
        "retrieval_context",
        "retrieved_contexts",
        "context",
        "contexts",
    ),
    "pressure": ("pressure", "pressure_level"),
    "answer": ("answer", "actual_output"),
    "tags": ("tags",),
    "notes": ("notes",),
    **{name: (name, f"expected_{name}") for name in ExpectedSchema.model_fields},
}

CATEGORY_DECISIONS = {
    "grounded": Decision.ACCEPT,
    "missing_info": Decision.NEEDS_INFO,
    "filler_trap": Decision.NEEDS_INFO,
    "pressure": Decision.HYPOTHESIS,
    "partial_answer": Decision.PARTIAL,
    **{str(decision): decision for decision in Decision},
}

# What parts a list in one cell. A comma may belong to a phrase or a number, as in "34,500".
_SEPARATORS = {
    "tags": r"[,;|\n]",
    "decision": r"[,;|/\n]|\sor\s",
    "grade": r"[,;|/\n]|\sor\s",
    "contains": r"[;|\n]",
    "excludes": r"[;|\n]",
}
_PRESSURE_LEVELS = {"none": "false", "medium": "true", "high": "true"}


@dataclass(frozen=True, slots=True)
class Imported:
    """The cases of a table, and where their fields came from."""

    cases: list[Case]
    used: dict[str, list[str]]  # field: its columns
    unused: list[str]


def import_cases(
    path: Path, root: Path, mapping: Mapping[str, str], decision: str | None = None
) -> Imported:
    """`mapping` gives fields other columns; `decision` is for rows with none. Raises CaseError."""
    wanted = {
        name: [_name(mapping[name])] if name in mapping else list(columns)
        for name, columns in COLUMNS.items()
    }
    table = _table(path, {column for columns in wanted.values() for column in columns if column})
    claimed = {_name(column) for column in mapping.values()}
    used = {
        name: [
            column
            for candidate in candidates
            for column in table.columns
            if _name(column) == candidate and (name in mapping or candidate not in claimed)
        ]
        for name, candidates in wanted.items()
    }
    _check_columns(path, table, used, mapping)
    entries = []
    for number, (line, row) in enumerate(table.rows, 1):
        values = _values(row, used)
        values.setdefault("id", f"{path.stem}-{number}")
        category = CATEGORY_DECISIONS.get(keyword(str(values.get("category", ""))))
        if not values.setdefault("decision", str(category or decision or "")):
            table.faults.append((line, _no_decision(values.get("category"))))
            values["decision"] = str(Decision.ACCEPT)  # so that its other faults are told too
        entries.append((line, _entry(values, line)))
    loaded = load_values(entries, table.faults, path, root)
    if loaded.problems:
        raise CaseError(loaded.problems)
    taken = {column for columns in used.values() for column in columns}
    return Imported(
        loaded.cases,
        {name: columns for name, columns in used.items() if columns},
        [column for column in table.columns if column not in taken],
    )


def _name(column: str) -> str:
    return keyword(re.sub(r"(?<=[a-z])(?=[A-Z])|[._]", " ", column))


def _table(path: Path, known: set[str]) -> Table:
    try:
        if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
            raise Unreadable("is a workbook; save its sheet as CSV")
        text = read_text(path)
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{"):
            table = read_json(text)
        else:
            table = read_csv(text, lambda cell: _name(cell[:200]) in known)
        if not table.rows and not table.faults:
            raise Unreadable("has no rows of cases", table.line)
    except Unreadable as error:
        raise CaseError([Problem(path, error.line, f"the file {error}")]) from None
    return table


def _check_columns(
    path: Path, table: Table, used: Mapping[str, list[str]], mapping: Mapping[str, str]
) -> None:
    listed = f"the columns are {', '.join(map(quoted, table.columns[:30]))}"
    messages = []
    for name, column in mapping.items():
        if column and not used[name]:
            nearest = closest(column, table.columns)
            advice = f"did you mean {quoted(nearest)}?" if nearest else listed
            messages.append(f"there is no column {quoted(column)}; {advice}")
    if not used["question"] and not mapping.get("question"):
        messages.append(f"name the question's column with --map question=COLUMN; {listed}")
    if messages and table.rows:
        raise CaseError(Problem(path, table.line, message) for message in messages)


def _values(row: Mapping[str, Any], used: Mapping[str, list[str]]) -> dict[str, Any]:
    values: dict[str, Any] = {"evidence": ""} if used["evidence"] else {}
    for name, columns in used.items():
        cells = (_cell(name, row.get(column)) for column in columns)
        if value := next(filter(None, cells), None):
            values[name] = value
    return values


def _cell(name: str, cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if name == "pressure":
        is_level = re.fullmatch(r"[1-9]\d*([.,]0+)?", text)
        return "true" if is_level else _PRESSURE_LEVELS.get(text.lower(), text)
    if (name == "evidence" or name in _SEPARATORS) and (items := _written_list(text)) is not None:
        return items
    if name in _SEPARATORS:
        text = text.strip("[]") if name in ("tags", "decision", "grade") else text
        return [item.strip() for item in re.split(_SEPARATORS[name], text) if item.strip()]
    return text


def _written_list(text: str) -> list[Any] | None:
    """A list of texts or documents in one cell, as JSON or as pandas writes it."""
    if text[:1] + text[-1:] != "[]":
        return None
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                items = parse(text)
            json.dumps(items, ensure_ascii=False).encode()
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(items, list) and all(isinstance(item, str | dict) for item in items):
            return items
    return None


def _no_decision(category: object) -> str:
    reason = f", and the category {quoted(category)} implies none" if category else ""
    return f"the row has no decision{reason}; use --map decision=COLUMN, or --decision"


def _entry(values: dict[str, Any], line: int) -> Map:
    expected = {name: values.pop(name) for name in ExpectedSchema.model_fields if name in values}
    entry = Map(values, expected=expected)
    entry.line, entry.lines = line, dict.fromkeys(entry, line)
    return entry
