"""The outline of a Markdown text: the headings, lead-ins and items that a statement is under."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from pytest_verity.text.english import PRONOUNS
from pytest_verity.text.markdown import TABLE_RULE, Statement, without_bullet
from pytest_verity.text.patterns import pattern

Parents: TypeAlias = dict[Statement, list[Statement]]

# How deep a line lies. A heading has the number of its marks, and an item adds its indent.
_TITLE, _PROSE, _ANNOUNCED, _LISTED = 7, 8, 9, 10
_LONGEST_TITLE = 60  # characters
_BOLD = pattern(r"[^\w*]*+(\*\*|__)[^*_\n]+\1\W*")
_LABELLED = pattern(r"[^:：\n]{1,40}[:：](?!\d|//)|(\*\*|__)[^*_\n]+\1(?:\Z| [-–—] )")
_SENTENCE_END = pattern(r"[.!。！।]\W*\Z")
_FIRST_WORDS = pattern(r"\W*+(if (?:not|so)\b|\w+)")
_POINTING_BACK = PRONOUNS | {"otherwise", "instead", "if not", "if so"}
_BLANK_LINE = pattern(r"\n\s*\n")
_COLONS = tuple(":：")


class _Line(NamedTuple):
    """A line that later ones may be under, as far as it has been read."""

    depth: int
    last: Statement
    label: tuple[Statement, ...]  # its last statement that opens as "Express: ..." does, if any


def parents(text: str, statements: Sequence[Statement]) -> Parents:
    """What each statement is under, the outermost first, in the order of the statements.

    A list, a table or code is under whatever sentence comes before it, since that may negate it.

    Example:
        >>> from pytest_verity.text.markdown import cut, statements
        >>> text = "## Care\\nNever:\\n- Boil them."
        >>> *_, above = parents(text, list(statements(text, cut(text)))).values()
        >>> [each.text for each in above]
        ['Care', 'Never:']
    """
    found: Parents = {}
    stack: list[_Line] = []
    end = 0
    for statement in statements:
        gap, end = text[end : statement.start], statement.end
        label = (statement,) if _LABELLED.match(statement.body) else ()
        if stack and "\n" not in gap:
            found[statement] = [*_governing(stack[:-1]), *stack[-1].label]
            stack[-1] = _Line(stack[-1].depth, statement, label or stack[-1].label)
            continue
        depth = _depth(text, statement)
        if depth == _PROSE and stack and _is_announced(statement, stack[-1], gap):
            depth = _ANNOUNCED
        stack = [each for each in stack if each.depth < depth]
        found[statement] = list(_governing(stack))
        stack.append(_Line(depth, statement, label))
    return found


def is_listed(text: str, place: int) -> bool:
    """Whether this place is in an item of a list or a row of a table."""
    start = text.rfind("\n", 0, place) + 1
    opening = text[start : start + 20].lstrip()
    has_own_bullet = opening and (opening[0] in "|・" or unicodedata.category(opening[0]) == "So")
    return bool(has_own_bullet) or without_bullet(opening) != opening


def refers_back(sentence: str) -> bool:
    """Whether an English sentence opens with a word, such as "It", for something said before."""
    first = _FIRST_WORDS.match(sentence[:100].lower())
    return bool(first and first[1] in _POINTING_BACK)


def _depth(text: str, statement: Statement) -> int:
    start, end = text.rfind("\n", 0, statement.start) + 1, text.find("\n", statement.start)
    line = text[start : end if end >= 0 else None]
    said = line.strip()
    indent = len(line) - len(line.lstrip())
    has_marker = without_bullet(said) != said
    if said.startswith("#") and has_marker:
        return len(said) - len(said.lstrip("#"))
    if statement.is_row:
        return _LISTED + indent + (not TABLE_RULE.match(text, statement.end))
    is_sentence = _SENTENCE_END.search(said[-20:])
    if _BOLD.fullmatch(said) and not (is_sentence or has_marker or indent > 1):
        return _TITLE
    if indent > 1 or said.startswith(("```", "~~~")) or is_listed(text, statement.start):
        return _LISTED + indent
    # Titles come in too many styles to know. All are short, and none is a sentence.
    is_title = len(said) <= _LONGEST_TITLE and not (is_sentence or _LABELLED.match(said))
    return _TITLE if is_title and said == statement.body else _PROSE


def _is_announced(statement: Statement, above: _Line, gap: str) -> bool:
    """Whether prose is in the paragraph that follows a line such as "Express:"."""
    if statement.text.endswith(_COLONS):
        return False
    if above.depth == _ANNOUNCED:
        return not _BLANK_LINE.search(gap)
    return above.depth == _PROSE and above.last.text.endswith(_COLONS)


def _governing(stack: Sequence[_Line]) -> Iterator[Statement]:
    """The statements of these lines on which a deeper line depends."""
    for line in stack:
        yield from dict.fromkeys([*line.label, line.last])
