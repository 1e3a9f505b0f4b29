"""The cells of an Excel workbook, each as the text that its sheet shows."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from pytest_verity import files, limits
from pytest_verity.cases.number_formats import as_shown
from pytest_verity.files import Unreadable

_UNPACKED_BYTES = 10 * limits.FILE_BYTES


class Faulty(str):
    """Stands for a cell that has no value, and says why."""


class Heading(str):
    """A text that is alone in its row, and merged across columns."""


class Sheet(NamedTuple):
    """A sheet's rows that aren't empty, each with its number."""

    name: str
    is_hidden: bool
    rows: list[tuple[int, list[str]]]


def read_sheets(data: bytes) -> list[Sheet]:
    """The sheets of an .xlsx file. Raises `Unreadable`."""
    from openpyxl import load_workbook

    if data.startswith(files.OLD_OFFICE_MARK):
        raise Unreadable("has a password, or is in the old .xls format; save it as a plain .xlsx")
    if not data:
        raise Unreadable("is empty")
    if not data.startswith(b"PK"):
        raise Unreadable("is no workbook, although its name says so; if it is CSV, name it .csv")
    try:
        with warnings.catch_warnings(action="ignore"):  # of features that openpyxl would not save
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(each.file_size for each in members) > _UNPACKED_BYTES:
                raise Unreadable(f"is too large: the limit is {_UNPACKED_BYTES:,} bytes, unpacked")
            # One reading has the formulas' results, and the other the formulas and merged cells.
            results = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [
                Sheet(
                    each.title,
                    each.sheet_state != "visible",
                    list(_rows(results[each.title], each)),
                )
                for each in load_workbook(io.BytesIO(data), keep_links=False).worksheets
            ]
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise Unreadable(f"is a damaged workbook, or another kind of file ({error})") from None


def _rows(results: Any, written: Any) -> Iterator[tuple[int, list[str]]]:
    results.reset_dimensions()  # some programs state a wrong size
    rows: dict[int, dict[int, str]] = {}
    for cell in (cell for row in results.iter_rows() for cell in row if hasattr(cell, "row")):
        if (text := _text(cell, written)).strip():
            rows.setdefault(cell.row, {})[cell.column] = text
    for merged in written.merged_cells.ranges:
        first, column = rows.get(merged.min_row, {}), merged.min_col
        if first.keys() == {column} and merged.max_col > column:
            first[column] = Heading(first[column])
        elif column in first:  # it holds for each row beside it
            for number in range(merged.min_row, merged.max_row + 1):
                if number in rows:
                    rows[number][column] = first[column]
    for number, cells in sorted(rows.items()):
        yield number, [cells.get(column, "") for column in range(1, max(cells) + 1)]


def _text(cell: Any, written: Any) -> str:
    from openpyxl.utils.escape import unescape

    if cell.data_type == "e":
        return Faulty(f"the cell {cell.coordinate} shows the error {cell.value}")
    if isinstance(cell.value, str):
        return files.with_plain_newlines(unescape(cell.value))
    if cell.value is not None:
        return as_shown(cell.value, cell.number_format or "General")
    if cell.data_type == "n" and written.cell(cell.row, cell.column).data_type == "f":
        return Faulty(
            f"the formula in {cell.coordinate} has no saved result; "
            "open the file in a spreadsheet program, and save it"
        )
    return ""
