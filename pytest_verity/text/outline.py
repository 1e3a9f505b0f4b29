"""The outline of a Markdown text: the headings, lead-ins and items that a statement is under."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pytest_verity.text.english import PRONOUNS
from pytest_verity.text.markdown import TABLE_RULE, Statement, without_bullet
from pytest_verity.text.patterns import pattern

Parents: TypeAlias = dict[Statement, list[Statement]]

# How deep a statement lies. A heading has the number of its marks, and an item adds its indent.
_BOLD, _PROSE, _ANNOUNCED, _LISTED = 7, 8, 9, 10
_BOLD_LINE = pattern(r"(\*\*|__)[^*_\n]+\1[:：]?")
_FIRST_WORD = pattern(r"\w+")
_BLANK_LINE = pattern(r"\n\s*\n")
_ENDS = tuple(".!?。！？")
_COLONS = tuple(":：")


class _Open(NamedTuple):
    statement: Statement
    depth: int


def parents(text: str, statements: Sequence[Statement]) -> Parents:
    """What each statement is under, the outermost first, in the order of the statements.

    Example:
        >>> from pytest_verity.text.markdown import cut, statements
        >>> text = "## Care\\nNever:\\n- Boil them."
        >>> *_, above = parents(text, list(statements(text, cut(text)))).values()
        >>> [each.text for each in above]
        ['Care', 'Never:']
    """
    found: Parents = {}
    stack: list[_Open] = []
    end = 0
    for statement in statements:
        gap, end = text[end : statement.start], statement.end
        depth = _depth(text, statement)
        if depth == _PROSE and stack and _is_announced(statement, stack[-1], gap):
            depth = _ANNOUNCED
        if depth >= _LISTED and stack and "\n" not in gap:  # an item goes on
            *outer, first = stack
            is_label = _BOLD_LINE.fullmatch(first.statement.body)
            found[statement] = _governing(stack if is_label else outer, statement)
            continue
        stack = [each for each in stack if each.depth < depth]
        found[statement] = _governing(stack, statement)
        stack.append(_Open(statement, depth))
    return found


def is_header(text: str, statement: Statement) -> bool:
    """Whether the statement is the row that names a table's columns."""
    return bool(TABLE_RULE.match(text, statement.end))


def is_listed(text: str, place: int) -> bool:
    """Whether this place is in an item of a list or a row of a table."""
    start = text.rfind("\n", 0, place) + 1
    opening = text[start : start + 20].lstrip()
    return opening.startswith("|") or without_bullet(opening) != opening


def refers_back(sentence: str) -> bool:
    """Whether an English sentence opens with a word, such as "It", for something said before."""
    first = _FIRST_WORD.search(sentence)
    return bool(first and first[0].lower() in PRONOUNS)


def _depth(text: str, statement: Statement) -> int:
    start, end = text.rfind("\n", 0, statement.start) + 1, text.find("\n", statement.start)
    line = text[start : end if end >= 0 else None]
    said = line.strip()
    indent = len(line) - len(line.lstrip())
    if said.startswith("#") and without_bullet(said) != said:
        return len(said) - len(said.lstrip("#"))
    if statement.is_row:
        return _LISTED + indent + (not is_header(text, statement))
    if indent > 1 or is_listed(text, statement.start):
        return _LISTED + indent
    return _BOLD if _BOLD_LINE.fullmatch(said) and not statement.text.endswith(_ENDS) else _PROSE


def _is_announced(statement: Statement, last: _Open, gap: str) -> bool:
    """Whether prose is in the paragraph that follows a line such as "Express:"."""
    if statement.text.endswith(_COLONS):
        return False
    if last.depth == _ANNOUNCED:
        return not _BLANK_LINE.search(gap)
    return last.depth == _PROSE and last.statement.text.endswith(_COLONS)


def _governing(stack: Sequence[_Open], statement: Statement) -> list[Statement]:
    """Those that it depends on. A whole sentence before a list leads in only to bare items."""
    is_whole = statement.is_row or statement.text.endswith(_ENDS)
    return [
        above
        for above, depth in stack
        if not (is_whole and depth in (_PROSE, _ANNOUNCED) and above.text.endswith(_ENDS))
    ]
