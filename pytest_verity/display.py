"""Makes text from users and models safe to show. Also has the phrases that reports share."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Sequence

_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in several scripts
_WORKFLOW_COMMAND = re.compile(r"^( *:)(?=:)|(##)(?=\[)", re.MULTILINE)
_MARKUP = re.compile(
    r"""
    [\\`*\[\]<>|&~\#!@$]                   # markup, and GitHub's mentions and formulas
    | (?<![^\W_])_ | _(?![^\W_])           # an underscore, unless it is inside a word
    | :(?=//) | (?<=www)\. | :(?=[\w+-]+:) # what would become a link or an emoji
    | ^[-+](?=\ ) | ^[-=](?=[-=\ ]+$)      # a bullet or a rule, where the text starts a line
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_SECOND_COLUMN = "\0"  # stands for the right half of a wide character while a text is wrapped


def one_line(text: str, limit: int | None = None) -> str:
    """The text on one line, with control characters spelt out, and cut to `limit` characters."""
    text = _spell_out(" ".join(text.split()))
    return text if limit is None or len(text) <= limit else text[: limit - 3] + "..."


def printable(text: str) -> str:
    """The text with control characters spelt out, and with CI workflow commands disarmed."""
    lines = (_spell_out(line.expandtabs()) for line in text.splitlines())
    return _WORKFLOW_COMMAND.sub(r"\1\2 ", "\n".join(lines))


def escape_markdown(text: str, limit: int | None = None) -> str:
    """Markdown that shows the text as it is, on one line or in one table cell.

    Control characters are spelt out, and the text is first cut to `limit` characters.
    """
    escaped = _MARKUP.sub(
        lambda found: _ENTITIES.get(found[0], "\\" + found[0]), one_line(text, limit)
    )
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)


def markdown_with_fault(before: str, words: str, after: str) -> str:
    """The parts of `split_at_fault` as escaped Markdown, with the `words` at fault in bold.

    They also stand between » and «, which show where bold doesn't.
    """
    if not words:
        return escape_markdown(before)
    # Bold must open after a space or a sign, so it goes inside the marks.
    lead = escape_markdown(before) + (" " if before.endswith(" ") else "")
    rest = (" " if after.startswith(" ") else "") + escape_markdown(after)
    return f"{lead}»**{escape_markdown(words)}**«{rest}"


def split_at_fault(text: str, fault: str, limit: int | None = None) -> tuple[str, str, str]:
    """A claim on one line, in three parts: before the words at fault, those words, and after.

    Where the claim doesn't have the words, it is all in the first part. A claim that is longer
    than `limit` is cut at either end, so that the fault stays in view.
    """
    text, fault = one_line(text), one_line(fault)
    if not fault or fault not in text:
        return one_line(text, limit), "", ""
    # The fault "5" in "15 items in 5 days" is the one that stands alone.
    alone = re.search(rf"(?<!\w){re.escape(fault)}(?!\w)", text)
    start = alone.start() if alone else text.index(fault)
    before, after = text[:start], text[start + len(fault) :]
    if limit is None or len(text) <= limit:
        return before, fault, after
    fault = one_line(fault, limit)
    context = max((limit - len(fault)) // 2, 20)
    if len(before) > context:
        before = "..." + before[3 - context :]
    if len(after) > context:
        after = after[: context - 3] + "..."
    return before, fault, after


def columns(text: str) -> int:
    """How wide the text is in a terminal, where a Chinese character takes two columns."""
    return len(text) if text.isascii() else sum(map(_columns_of, text))


def wrapped(label: str, text: str, width: int) -> list[str]:
    """The text after its label, with further lines indented to match."""
    padded = text
    if not text.isascii():
        padded = "".join(char + _SECOND_COLUMN if _columns_of(char) == 2 else char for char in text)
    lines = textwrap.wrap(
        padded,
        # A line may break between the halves of a wide character, which then sticks out.
        width if padded == text else width - 1,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )
    return [line.replace(_SECOND_COLUMN, "") for line in lines] or [label.rstrip()]


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 case" or "2,000 cases"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(one_line(name) for name in names[:most]) + more


def _columns_of(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # accents and joiners
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def _spell_out(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in _JOINERS else ascii(char)[1:-1] for char in text
    )
