"""Read tables: their cells, and the scale that a caption gives to their numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from pytest_verity.text.patterns import pattern

_BAR = pattern(r"(?<!\\)\|")
_COMMA = pattern(r',(?=(?:[^"]*+"[^"]*+")*+[^"]*+\Z)')  # outside quotes
_QUOTED = pattern(r'"[^"]*+"')
_FEWEST_LINES = 3  # fewer may have as many commas by chance
_SCALE = pattern(
    r"(?:\bin |[_(]|[$€£] ?)(thousand|million|billion)s?\b|[$€£(]['’]?(000)s?\b|[$€£](k|m|bn)\b"
)
_HINT_OF_SCALE = pattern(r"illion|thousand|000|\$[kmb]|€[kmb]|£[kmb]")  # a quicker search
_SCALE_WORDS = {"000": "thousand", "k": "thousand", "m": "million", "bn": "billion"}


def cells(row: str) -> list[str]:
    """The cells of a row that has bars, tabs or commas between them, trimmed."""
    if "|" in row:
        found = _BAR.split(row.strip().removeprefix("|").removesuffix("|"))
    elif "\t" in row:
        found = row.split("\t")
    else:
        found = [cell.strip('"') for cell in _COMMA.split(row)]
    return [cell.strip() for cell in found]


def delimited(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that make up a tab- or comma-separated table."""
    if len(lines) < _FEWEST_LINES:
        return set()
    found: set[int] = set()
    at = 0
    for separators, group in groupby(map(_separators, lines)):
        count = len(list(group))
        if separators and count >= _FEWEST_LINES:
            found.update(range(at, at + count))
        at += count
    return found


def _separators(line: str) -> int:
    line = _QUOTED.sub("x", line.strip())
    if "\t" in line:
        return line.count("\t")
    is_prose = ", " in line or line.endswith((",", ".")) or re.search(r"[ $€£]\d+,\d{3}\b", line)
    return 0 if is_prose else line.count(",")


def sentences(row: str, header: str) -> list[tuple[str, str]]:
    """Say each cell with its row's label, and without.

    Example:
        >>> sentences("| D20 | 12 kg |", "| Model | Weight |")
        [('D20, Weight: 12 kg', 'Weight: 12 kg')]
    """
    label, *rest = cells(row)
    titles = cells(header)[1:] + [""] * len(rest)
    said = [
        (f"{label}, {title}: {cell}", f"{title}: {cell}") if title else (f"{label}: {cell}", cell)
        for title, cell in zip(titles, rest, strict=False)
        if cell.strip("-–— ")
    ]
    return said or [(label, label)]


def scales(text: str) -> list[str]:
    """The magnitudes that captions give: "million" for "(in millions)" and for "£m"."""
    if not _HINT_OF_SCALE.search(low := text.lower()):
        return []
    found = ("".join(groups) for groups in _SCALE.findall(low))
    return list(dict.fromkeys(_SCALE_WORDS.get(each, each) for each in found))
