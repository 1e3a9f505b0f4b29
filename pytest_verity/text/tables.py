"""Say a Markdown table's row as one sentence for each cell."""

from __future__ import annotations

import re

_BAR = re.compile(r"(?<!\\)\|")


def cells(row: str) -> list[str]:
    """The row's cells, trimmed."""
    return [cell.strip() for cell in _BAR.split(row.strip().removeprefix("|").removesuffix("|"))]


def sentences(row: str, header: str) -> list[tuple[str, str]]:
    """Each cell with its row's label ("D20, Weight: 12 kg"), and without ("Weight: 12 kg")."""
    label, *rest = cells(row)
    titles = cells(header)[1:] + [""] * len(rest)
    said = [
        (f"{label}, {title}: {cell}", f"{title}: {cell}") if title else (f"{label}: {cell}", cell)
        for title, cell in zip(titles, rest, strict=False)
        if cell.strip("-–— ")
    ]
    return said or [(label, label)]
