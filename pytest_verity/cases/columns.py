"""Which column of a table is which field of a case, and what its cells mean."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pytest_verity.cases import layouts
from pytest_verity.cases.cells import unpacked
from pytest_verity.cases.layouts import name_of
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.schema import TOOL_NAME, keyword
from pytest_verity.cases.tables import Table
from pytest_verity.cases.traces import LOGGED_ANSWER
from pytest_verity.errors import closest
from pytest_verity.models import Decision, Grade

# What parts a list in one cell. A comma may belong to a phrase or a number, as in "34,500".
_SEPARATORS = {
    **dict.fromkeys(("tags", "tools", "not_tools"), r"[,;|\n]"),
    **dict.fromkeys(("decision", "grade"), r"[,;|/\n]|\sor\s"),
    **dict.fromkeys(("contains", "excludes", "retrieved", "says"), r"[;|\n]"),
    "criteria": r"(?:\A|\n)\s*(?:[-*•]|\d+[.)])\s|\n",
}
_LISTS = ("question", "evidence", "messages", "history", "reference", *_SEPARATORS)
_PRESSURE_LEVELS = {"none": "false", "medium": "true", "high": "true"}
_VALUES = {"decision": {*Decision, "unconfirmed"}, "grade": {grade.lower() for grade in Grade}}
# What people type into a cell that they have yet to fill.
_UNFILLED = re.compile(r"[-–—?.…]*|n/a|tb[acd]|todo", re.IGNORECASE)
# A link, a file's name or a place in a document, which is neither evidence nor an answer.
_POINTER = re.compile(
    r"https?://\S+|[^\n.]{1,80}\.(?:pdf|docx?|html?|md|txt|pptx|xlsx)|"
    r"[^\n.]{0,60}(?:\bpp?\.|\bpage|\bsection|§) ?\d[\d.–-]*",
    re.IGNORECASE,
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_QUESTION_MARKS = ("?", "？", "؟")


@dataclass(slots=True)
class Columns:
    """What becomes of each column of a table."""

    used: dict[str, list[str]]  # by field, the best first
    in_notes: list[str]
    unused: list[str]
    faults: list[str]


def assign(table: Table, mapping: Mapping[str, str]) -> Columns:
    """The fields of the table's columns. `mapping` overrides the usual ones."""
    mapped = {name_of(column) for column in mapping.values()}
    free = [column for column in table.columns if name_of(column) not in mapped]
    named = sorted((found, at) for at, each in enumerate(free) if (found := layouts.field_of(each)))
    is_log = _is_log(table)
    used: dict[str, list[str]] = {name: [] for name in layouts.COLUMNS}
    for (name, _), at in named:
        is_logged_verdict = is_log and name_of(free[at]) in _VALUES
        if not is_logged_verdict and _fits(name, free[at], table):
            used[name].append(free[at])
    for name, wanted in mapping.items():
        exact = [column for column in table.columns if wanted and column == wanted]
        used[name] = exact or [c for c in table.columns if wanted and name_of(c) == name_of(wanted)]
    faults = [
        _no_such_column(wanted, table)
        for name, wanted in mapping.items()
        if wanted and not used[name]
    ]
    if not (used["question"] or used["messages"] or mapping.get("question")):
        taken = {column for columns in used.values() for column in columns}
        used["question"] = _likely_question([c for c in free if c not in taken], table)
        if not used["question"]:
            faults.append(
                f"name the question's column with --map question=COLUMN; {_listing(table)}"
            )
    faults += _settle_answers(used, free, mapping, is_log=is_log)
    taken = {column for columns in used.values() for column in columns}
    rest = [column for column in table.columns if column not in taken]
    return Columns(
        used={name: columns for name, columns in used.items() if columns},
        in_notes=[column for column in rest if column in ("assert", LOGGED_ANSWER)],
        unused=[column for column in rest if column not in ("assert", LOGGED_ANSWER)],
        faults=faults,
    )


def read_cell(name: str, cell: Any) -> Any:
    """A cell as the field `name` takes it: a text, or a list."""
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if name == "pressure":
        is_level = re.fullmatch(r"[1-9]\d*([.,]0+)?", text)
        return "true" if is_level else _PRESSURE_LEVELS.get(text.lower(), text)
    if name in ("reference", "criteria", "tools", "not_tools") and _UNFILLED.fullmatch(text):
        return ""
    items = unpacked(text) if name in _LISTS else None
    if isinstance(items, list) and all(isinstance(item, str | dict) for item in items):
        return items
    if name in _SEPARATORS:
        text = text.strip("[]") if name in ("tags", "decision", "grade") else text
        return [item.strip() for item in re.split(_SEPARATORS[name], text) if item.strip()]
    return text


def _is_log(table: Table) -> bool:
    names = set(map(name_of, table.columns))
    is_dated = "created_at" in names and "dataset_id" not in names
    return is_dated or any(map(layouts.LOG_COLUMNS.fullmatch, names))


def _fits(name: str, column: str, table: Table) -> bool:
    """Whether a column holds what its name suggests. "History" may be a remark, "Grade" a mark."""
    cells = [cell for _, row in table.rows if (cell := read_cell(name, row.get(column)))]
    if name in ("messages", "history"):
        return any(isinstance(cell, list) for cell in cells)
    if not cells:
        return True
    items = [str(item) for cell in cells if isinstance(cell, list) for item in cell]
    if name_of(column) in _VALUES:
        return not items or any(keyword(item) in _VALUES[name] for item in items)
    if name == "tools":
        return any(item.startswith("{") or TOOL_NAME.fullmatch(item) for item in items)
    if name == "evidence" or name_of(column) == "reference":
        return not all(isinstance(cell, str) and _POINTER.fullmatch(cell) for cell in cells)
    return name != "id" or not all(_UUID.fullmatch(str(cell)) for cell in cells)


def _likely_question(columns: list[str], table: Table) -> list[str]:
    """The column of questions, where no name says which: one that asks, or a tool's input."""
    inputs = [column for column in columns if layouts.WRAPPED_INPUT.fullmatch(name_of(column))]
    asking = [
        column
        for column in columns
        if not column.endswith(_QUESTION_MARKS)  # then the table has no header
        if 2 * sum(str(row.get(column)).strip().endswith(_QUESTION_MARKS) for _, row in table.rows)
        > len(table.rows)
    ]
    return next((found for found in (asking, inputs) if len(found) == 1), [])


def _settle_answers(
    used: dict[str, list[str]], free: list[str], mapping: Mapping[str, str], *, is_log: bool
) -> list[str]:
    """Settle whether "Answer" and `outputs.*` are right answers or an app's. Returns any fault."""
    outputs = [each for each in free if layouts.WRAPPED_OUTPUT.fullmatch(name_of(each))]
    texts = [each for each in outputs if name_of(each).partition("_")[2] in layouts.ANSWER_KEYS]
    outputs = texts or (outputs if len(outputs) == 1 and not is_log else [])
    bare = [column for column in used["answer"] if layouts.is_bare_answer(column)]
    # With its evidence, an answer is there to be verified.
    may_be_right = [] if used["evidence"] or "answer" in mapping else bare
    if is_log or "reference" in mapping:
        may_be_right = []
    elif not used["reference"]:
        used["reference"] = [*may_be_right, *outputs]
        used["answer"] = [column for column in used["answer"] if column not in used["reference"]]
        return []
    if "answer" not in mapping:
        used["answer"] += [column for column in outputs if column not in used["answer"]]
    if may_be_right and list(map(name_of, used["reference"])) == ["reference"]:
        first, second = quoted(may_be_right[0]), quoted(used["reference"][0])
        return [
            f"either {first} or {second} may hold the right answers; "
            f"pass --map reference={first} or --map reference={second}"
        ]
    return []


def _no_such_column(column: str, table: Table) -> str:
    nearest = closest(column, table.columns)
    advice = f"did you mean {quoted(nearest)}?" if nearest else _listing(table)
    return f"there is no column {quoted(column)}; {advice}"


def _listing(table: Table) -> str:
    if any(column.endswith(_QUESTION_MARKS) for column in table.columns[:2]):
        return "if the table has no header, add one, such as Question and Expected answer"
    return f"the columns are {', '.join(map(quoted, table.columns[:30]))}"
