"""The rows of a CSV, JSON, JSON Lines or YAML file, each with its line."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from pytest_verity import limits
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.yaml_tree import Map, Typable, parse
from pytest_verity.files import Unreadable, read_text

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\n', re.I)
# A table copied from a chat assistant's reply. Line numbers stay as they are without it.
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)
# Numbers stay as they were typed, and pandas' NaN is an empty cell.
_DECODER = json.JSONDecoder(parse_int=Typable, parse_float=Typable, parse_constant=lambda _: None)
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
# The keys under which tools put their list of rows. `tests` is promptfoo's.
_ROW_LISTS = ("tests", "goldens", "test_cases", "examples", "samples", "rows", "data")
_QUESTION_KEYS = frozenset({"question", "input", "user_input", "query"})
# LangSmith's columns that hold a row's cells. In CSV, each is written as JSON.
_WRAPPERS = ("inputs", "outputs")
# Any other object with one of these keys is a document, and stays in one cell.
_DOCUMENT_KEYS = frozenset({"text", "file", "page_content", "content", "node"})
# promptfoo's assertions that we can make too, and the field for each.
_ASSERTIONS = {
    **dict.fromkeys(("contains", "icontains", "contains-all", "icontains-all"), "says"),
    **dict.fromkeys(("not-contains", "not-icontains"), "excludes"),
}
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Table:
    """Rows keyed by column name, and the faults of those that couldn't be read."""

    columns: list[str] = field(default_factory=list)
    line: int = 1  # of the header
    rows: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)


def read_table(path: Path, is_known: Callable[[str], bool]) -> Table:
    """The file's rows. `is_known` recognises a column's name. Raises `Unreadable`."""
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        raise Unreadable("is a workbook; save its sheet as CSV")
    text = read_text(path)
    if fenced := _CODE_FENCE.fullmatch(text.rstrip()):
        text = fenced[1]
    if suffix in (".yaml", ".yml"):
        table = _read_yaml(text)
    elif suffix in (".jsonl", ".ndjson", ".json") or text.lstrip().startswith("{"):
        table = _read_json(text)
    else:
        table = _read_csv(text, is_known)
    if not table.rows and not table.faults:
        raise Unreadable("has no rows of cases", table.line)
    return table


def _read_csv(text: str, is_known: Callable[[str], bool]) -> Table:
    """The rows of a CSV text.

    Its header and delimiter are guessed: the early row, split at any usual delimiter, that names
    the most known columns.
    """
    csv.field_size_limit(limits.FILE_BYTES)
    if declared := _EXCEL_DELIMITER_LINE.match(text):
        text = text[declared.end() - 1 :]
    candidates = [
        (len(set(filter(is_known, cells))), -line, len(cells), delimiter)
        for delimiter in (declared[1] if declared else _DELIMITERS)
        for line, cells in islice(_records(text, delimiter, strict=False), _ROWS_ABOVE_HEADER)
    ]
    if not candidates:
        return Table()
    _, header_line, _, delimiter = max(candidates)
    table = Table(line=-header_line)
    header: list[str] = []
    for line, cells in _records(text, delimiter, strict=True):
        if line == table.line:
            header = [cell.strip() for cell in cells]
            table.columns = list(dict.fromkeys(filter(None, header)))
            table.faults += [
                (line, f"two columns are named {quoted(name)}")
                for name in table.columns
                if is_known(name) and header.count(name) > 1
            ]
        elif header and any(cell.strip() for cell in cells[len(header) :]):
            message = (
                f"the row has {len(cells)} cells, and the header {len(header)}; "
                f'put "quotes" around a cell that holds {delimiter!r}'
            )
            table.faults.append((line, message))
        elif header and [cell.strip() for cell in cells] != header:
            table.rows.append((line, _unwrapped(dict(zip(header, cells, strict=False)))))
    for wrapper in _WRAPPERS:
        if inner := [key for _, row in table.rows for key in row if key.startswith(f"{wrapper}.")]:
            others = [name for name in table.columns if name != wrapper]
            table.columns = list(dict.fromkeys(others + inner))
    return table


def _unwrapped(row: dict[str, Any]) -> dict[str, Any]:
    """A CSV row, with the cells that LangSmith packs into one as JSON."""
    for wrapper in _WRAPPERS:
        if row.get(wrapper, "").startswith("{"):
            with suppress(ValueError, RecursionError):  # then it is a text like any other
                row |= _flat({wrapper: _DECODER.decode(row[wrapper])})
    return row


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"is not valid CSV ({error}); check this row's quotes", line) from None


def _read_json(text: str) -> Table:
    """One object a line, or one array of objects."""
    between = re.compile(r"[\s,\[\]]*" if text.lstrip().startswith("[") else r"\s*")
    table = Table()
    line, counted, position = 1, 0, 0
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = _DECODER.raw_decode(text, position)
            table.rows += [(line, _flat(row)) for row in _rows_in(value)]
        except (ValueError, RecursionError) as error:
            table.faults.append((line, _json_fault(error)))
            position = text.find("\n", counted) + 1 or len(text)
    table.columns = list(dict.fromkeys(key for _, row in table.rows for key in row))
    return table


def _read_yaml(text: str) -> Table:
    """A list of rows, or a promptfoo configuration."""
    tree = parse(text)
    table = Table(faults=tree.faults)
    for line, document in tree.documents:
        for row in document if isinstance(document, list) else _rows_in(document):
            row_line = row.line if isinstance(row, Map) else line
            try:
                table.rows.append((row_line, _flat(row)))
            except ValueError as error:
                table.faults.append((row_line, str(error)))
    table.columns = list(dict.fromkeys(key for _, row in table.rows for key in row))
    return table


def _rows_in(value: Any) -> list[Any]:
    """The rows under a key such as `tests`, or else the value itself as one row."""
    if not isinstance(value, dict):
        return [] if value is None else [value]
    if isinstance(value.get("tests"), str):
        return [value["tests"]]
    if rows := _rows_of_columns(value):
        return rows
    # A row can have a list too, such as `examples`, but it has its question beside it.
    is_a_row = "tests" not in value and value.keys() & _QUESTION_KEYS
    key = next((key for key in _ROW_LISTS if isinstance(value.get(key), list)), None)
    if key is None or is_a_row:
        return [value]
    return [_with_default_test(row, value.get("defaultTest")) for row in value[key]]


def _rows_of_columns(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that is saved column by column, or none if it isn't one.

    Ragas has `{"question": ["A?", "B?"]}`, and pandas `{"question": {"0": "A?", "1": "B?"}}`.
    """
    columns = {}
    for name, cells in table.items():
        if isinstance(cells, list):
            columns[name] = {str(number): cell for number, cell in enumerate(cells)}
        elif isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            columns[name] = cells
        else:
            return []
    questions = next((cells for name, cells in columns.items() if name in _QUESTION_KEYS), {})
    is_a_chat = any(isinstance(cell, dict) for cell in questions.values())
    if is_a_chat or any(cells.keys() != questions.keys() for cells in columns.values()):
        return []
    return [{name: cells[number] for name, cells in columns.items()} for number in questions]


def _with_default_test(row: Any, defaults: Any) -> Any:
    """A promptfoo test, with the variables and assertions that all tests share."""
    if isinstance(defaults, dict) and isinstance(row, dict):
        row["vars"] = _or_empty(dict, defaults.get("vars")) | _or_empty(dict, row.get("vars"))
        row["assert"] = _or_empty(list, defaults.get("assert")) + _or_empty(list, row.get("assert"))
    return row


def _flat(row: object) -> dict[str, Any]:
    """The row's cells. Those of an inner object get names such as `expected.decision`."""
    if isinstance(row, str) and row.startswith("file://"):
        raise ValueError(
            f"the tests are in {quoted(row.removeprefix('file://'))}; import that file"
        )
    if not isinstance(row, dict):
        raise ValueError("a row must be an object, with a key for each column")
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if key == "vars" and isinstance(value, dict):
            flat.update(_promptfoo_cells(value, _or_empty(list, row.get("assert"))))
        elif isinstance(value, dict) and (key in _WRAPPERS or _DOCUMENT_KEYS.isdisjoint(value)):
            flat.update({f"{key}.{inner}": item for inner, item in value.items()})
        else:
            flat[key] = value
    if _SURROGATE.search(json.dumps(flat, ensure_ascii=False)):
        raise ValueError("the row holds half of a surrogate pair, which is no character")
    return flat


def _promptfoo_cells(variables: dict[str, Any], assertions: list[Any]) -> dict[str, Any]:
    cells = dict(variables)
    for name, value in variables.items():
        if isinstance(value, str) and value.startswith("file://"):
            cells[name] = {"file": value.removeprefix("file://")}
    for assertion in assertions:
        if column := _ASSERTIONS.get(str(_or_empty(dict, assertion).get("type"))):
            texts = _asserted_texts(assertion, variables)
            cells[column] = [*_or_empty(list, cells.get(column)), *texts]
    return cells


def _asserted_texts(assertion: dict[str, Any], variables: dict[str, Any]) -> list[str]:
    """Its texts, with each `{{variable}}` filled in. What only promptfoo can fill is left out."""
    value = assertion.get("value")
    if isinstance(value, str) and assertion["type"].endswith("-all"):
        value = [text.strip() for text in value.split(",")]
    texts = [
        _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), text)
        for text in (value if isinstance(value, list) else [value])
        if isinstance(text, str)
    ]
    return [text for text in texts if "{{" not in text and not text.startswith("file://")]


def _or_empty(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()


def _json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the row is not valid JSON: {error.msg}"
    return "the row is nested too deeply" if isinstance(error, RecursionError) else str(error)
