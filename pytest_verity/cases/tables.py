"""The rows of a CSV or JSON Lines file, each with its line."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from pytest_verity import limits
from pytest_verity.cases.case import quoted
from pytest_verity.files import Unreadable

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\n', re.I)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Table:
    """Rows keyed by column name, and the faults of those that couldn't be read."""

    columns: list[str] = field(default_factory=list)
    line: int = 1  # of the header
    rows: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)


def read_csv(text: str, is_known: Callable[[str], bool]) -> Table:
    """The header is the early row, under any usual delimiter, that names most known columns."""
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
        elif any(cell.strip() for cell in cells[len(header) :]) and header:
            message = (
                f"the row has {len(cells)} cells, and the header {len(header)}; "
                f'put "quotes" around a cell that holds {delimiter!r}'
            )
            table.faults.append((line, message))
        elif header and [cell.strip() for cell in cells] != header:
            table.rows.append((line, dict(zip(header, cells, strict=False))))
    return table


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


def read_json(text: str) -> Table:
    """One object a line, or one array of objects. Numbers stay as they were typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
    between = re.compile(r"[\s,\[\]]*" if text.lstrip().startswith("[") else r"\s*")
    table = Table()
    line, counted, position = 1, 0, 0
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            row, position = decoder.raw_decode(text, position)
            table.rows.append((line, _flat(row)))
        except (ValueError, RecursionError) as error:
            table.faults.append((line, _json_fault(error)))
            position = text.find("\n", counted) + 1 or len(text)
    table.columns = list(dict.fromkeys(key for _, row in table.rows for key in row))
    return table


def _flat(row: object) -> dict[str, Any]:
    if not isinstance(row, dict):
        raise ValueError("a row must be a JSON object")
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict) and not value.keys() & {"text", "file"}:
            flat.update({f"{key}.{inner}": item for inner, item in value.items()})
        else:
            flat[key] = value
    if _SURROGATE.search(json.dumps(flat, ensure_ascii=False)):
        raise ValueError("the row holds half of a surrogate pair, which is no character")
    return flat


def _json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the row is not valid JSON: {error.msg}"
    return "the row is nested too deeply" if isinstance(error, RecursionError) else str(error)
