"""Say a Markdown table's row as one sentence for each cell."""

from __future__ import annotations

import re

_BAR = re.compile(r"(?<!\\)\|")


def cells(row: str) -> list[str]:
    """The row's cells, trimmed."""
    return [cell.strip() for cell in _BAR.split(row.strip().removeprefix("|").removesuffix("|"))]


def sentences(row: str, header: str) -> list[str]:
    """ "D20, Weight: 12 kg" and so on: the first cell says what the others describe."""
    label, *rest = cells(row)
    titles = cells(header)[1:] if header else []
    titles += [""] * (len(rest) - len(titles))
    said = [
        f"{label}, {title}: {cell}" if title else f"{label}: {cell}"
        for title, cell in zip(titles, rest, strict=False)
        if cell.strip("-–— ")
    ]
    return said or [label]
