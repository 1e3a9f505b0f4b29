"""The rows of a workbook, or of a CSV, JSON, JSON Lines or YAML file, each with its line."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from pytest_verity import files, limits
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.rows import rows_in
from pytest_verity.cases.workbooks import Heading, read_sheets
from pytest_verity.cases.yaml_tree import Map, Typable, parse
from pytest_verity.files import Unreadable

Record = tuple[int, list[str]]  # a row's line, and its cells
IsKnown = Callable[[str], bool]  # recognises a column's name

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_EXCEL_DELIMITER_LINE = re.compile(r'"?sep=(.)"?\n', re.I)
# A table copied from a chat assistant's reply. Line numbers stay as they are without it.
_CODE_FENCE = re.compile(r"```\w*(\n.*\n)```", re.DOTALL)
# A cell of TSV: one in well-formed quotes, or else all up to the next tab.
_TSV_CELL = re.compile(r'"(?P<quoted>(?:[^"]|"")*+)"(?=[\t\n]|\Z)|[^\t\n]+')
# Numbers stay as they were typed, and pandas' NaN is an empty cell.
_DECODER = json.JSONDecoder(parse_int=Typable, parse_float=Typable, parse_constant=lambda _: None)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(slots=True)
class Table:
    """Rows keyed by column name, and the faults of those that couldn't be read."""

    columns: list[str] = field(default_factory=list)
    line: int = 1  # of the header
    rows: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    sheet: str = ""
    is_hidden: bool = False

    def add(self, line: int, row: object) -> None:
        """Add a row of JSON or YAML, or its fault."""
        if isinstance(row, str) and row.startswith("file://"):
            name = quoted(row.removeprefix("file://"))
            self.faults.append((line, f"the tests are in {name}; import that file"))
        elif not isinstance(row, dict):
            self.faults.append((line, "a row must be an object, with a key for each column"))
        elif _SURROGATE.search(json.dumps(row, ensure_ascii=False)):
            message = "the row holds half of a surrogate pair, which is no character"
            self.faults.append((line, message))
        else:
            self.rows.append((line, row))
            self.columns += [key for key in row if key not in self.columns]


def read_tables(path: Path, is_known: IsKnown) -> list[Table]:
    """The file's table, or one for each sheet of a workbook. Raises `Unreadable`."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_WORKBOOKS:
        raise Unreadable(f"is a workbook in the {suffix} format; save it as .xlsx")
    if suffix in _WORKBOOKS:
        return list(_read_workbook(files.read_bytes(path), is_known))
    text = files.read_text(path)
    if fenced := _CODE_FENCE.fullmatch(text.rstrip()):
        text = fenced[1]
    if suffix in (".yaml", ".yml"):
        return [_read_yaml(text)]
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r"\s*\[?\s*\{", text):
        return [_read_json(text)]
    return [_read_csv(text, is_known)]


def _read_workbook(data: bytes, is_known: IsKnown) -> Iterator[Table]:
    for sheet in read_sheets(data):
        header = _header(sheet.rows, is_known)[1]
        records = [
            (line, cells)
            for line, cells in sheet.rows
            if line == header or not isinstance(cells[-1], Heading)
        ]
        table = _under_header(records, header, is_known)
        table.sheet, table.is_hidden = sheet.name, sheet.is_hidden
        yield table


def _header(records: Iterable[Record], is_known: IsKnown) -> tuple[tuple[int, int], int]:
    """How much an early row looks like the header, and its line, for the one that does most.

    That is the one which names the most known columns, and then the widest, since a title is not.
    """

    def likeness(cells: list[str]) -> tuple[int, int]:
        names = [cell for cell in cells if cell.strip()]
        known = len(set(filter(is_known, names)))
        return known, len(names) if known else min(len(names), 2)

    early = [(likeness(cells), line) for line, cells in islice(records, _ROWS_ABOVE_HEADER)]
    return max(early, key=lambda each: each[0], default=((0, 0), 1))


def _under_header(records: Iterable[Record], header_line: int, is_known: IsKnown) -> Table:
    table = Table(line=header_line)
    header: list[str] = []
    for line, cells in records:
        names = [" ".join(cell.split()) for cell in cells]
        if line == header_line:
            header = names
            table.columns = list(dict.fromkeys(filter(None, header)))
            table.faults += [
                (line, f"two columns are named {quoted(name)}")
                for name in table.columns
                if is_known(name) and header.count(name) > 1
            ]
        elif header and names != header:
            row = {name: cell for name, cell in zip(header, cells, strict=False) if name}
            table.rows.append((line, row))
    return table


def _read_csv(text: str, is_known: IsKnown) -> Table:
    """The rows of a CSV text. Its delimiter is the one that gives the likeliest header."""
    csv.field_size_limit(limits.FILE_BYTES)
    if declared := _EXCEL_DELIMITER_LINE.match(text):
        text = text[declared.end() - 1 :]
    headers = {
        delimiter: _header(_records(text, delimiter, strict=False), is_known)
        for delimiter in (declared[1] if declared else _DELIMITERS)
    }
    # Where there is only one column, the last and rarest delimiter leaves its commas alone.
    delimiter = max(reversed(headers), key=lambda each: (headers[each][0], -headers[each][1]))
    header_line = headers[delimiter][1]
    if delimiter == "\t":
        text = _with_own_quotes(text, header_line)
    records = list(_records(text, delimiter, strict=True))
    width = len(dict(records).get(header_line, ()))
    too_wide = {
        line: len(cells)
        for line, cells in records
        if line > header_line and "".join(cells[width:]).strip()
    }
    table = _under_header((r for r in records if r[0] not in too_wide), header_line, is_known)
    advice = f'put "quotes" around a cell that holds {delimiter!r}'
    table.faults += [
        (line, f"the row has {count} cells, and the header {width}; {advice}")
        for line, count in too_wide.items()
    ]
    return table


def _with_own_quotes(text: str, header_line: int) -> str:
    """TSV in which the quotes that belong to a cell's text are escaped.

    A spreadsheet puts quotes around a cell only where it must. Other programs never add any.
    """
    if text.split("\n", header_line)[header_line - 1].startswith('"'):  # it quotes every cell
        return text
    bare = (cell[0] for cell in _TSV_CELL.finditer(text) if cell["quoted"] is None)
    needs_quotes = '\n"' if any("," in cell for cell in bare) else '\n",'

    def escaped(cell: re.Match[str]) -> str:
        inner = cell["quoted"] or ""
        if "\t" in inner and '"' not in inner:
            raise Unreadable(
                "has a cell that opens with a quote, which closes only after a tab, so its end is "
                "unclear; save the table as .xlsx or CSV",
                text.count("\n", 0, cell.start()) + 1,
            )
        is_packed = any(character in inner for character in needs_quotes)
        return cell[0] if is_packed else '"{}"'.format(cell[0].replace('"', '""'))

    return _TSV_CELL.sub(escaped, text)


def _records(text: str, delimiter: str, *, strict: bool) -> Iterator[Record]:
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
    """Objects one after another, or one array of them."""
    between = re.compile(r"[\s,\[\]]*" if text.lstrip().startswith("[") else r"\s*")
    table = Table()
    line, counted, position = 1, 0, 0
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = _DECODER.raw_decode(text, position)
            for row in rows_in(value):
                table.add(line, row)
        except (json.JSONDecodeError, RecursionError) as error:
            table.faults.append(_json_fault(error, line))
            # The next row starts at a line's start. What is indented is more of this one.
            following = re.compile(r"\n(?=[^\s\]}])").search(text, counted)
            position = following.end() if following else len(text)
    return table


def _json_fault(error: Exception, line: int) -> tuple[int, str]:
    if not isinstance(error, json.JSONDecodeError):
        return line, "the row is nested too deeply"
    where = f" (line {error.lineno})" if error.lineno != line else ""
    return line, f"the row is not valid JSON: {error.msg.removesuffix(' at')}{where}"


def _read_yaml(text: str) -> Table:
    """A list of rows, or a tool's file that has one."""
    tree = parse(text)
    table = Table(faults=tree.faults)
    for line, document in tree.documents:
        for row in document if isinstance(document, list) else rows_in(document):
            table.add(row.line if isinstance(row, Map) else line, row)
    return table
