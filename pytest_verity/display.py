"""Users' and models' text, made safe to print, and the small phrases that reports share."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence

_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in several scripts
_WORKFLOW_COMMAND = re.compile(r"^( *:)(?=:)|(##)(?=\[)", re.MULTILINE)


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, with control characters spelt out, and cut to `limit` characters."""
    text = _spell_out(" ".join(text.split()))
    return text if limit is None or len(text) <= limit else text[: limit - 3] + "..."


def printable(text: str) -> str:
    """Lines that can neither drive a terminal nor pose as a CI runner's commands."""
    lines = (_spell_out(line.expandtabs()) for line in text.splitlines())
    return _WORKFLOW_COMMAND.sub(r"\1\2 ", "\n".join(lines))


def wrapped(label: str, text: str, width: int) -> list[str]:
    """The text after its label, with further lines indented to match."""
    lines = textwrap.wrap(
        text,
        width,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )
    return lines or [label.rstrip()]


def counted(number: int, noun: str) -> str:
    """Such as "1 case" or "2,000 cases"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name) for name in names[:most]) + more


def _spell_out(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in _JOINERS else ascii(char)[1:-1] for char in text
    )
