"""Markdown as a draft has it: its statements, their plain text, its code and its citations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pytest_verity.text import sentences, tables
from pytest_verity.text.patterns import pattern

Stretch = tuple[int, int]  # a start and an end in the draft

NUMBERED_MARKER = r"\[\^?(?:(?:source|doc|document|passage)[ _:])?(\d{1,3}(?:[,–-] ?\d{1,3})*)\]"
FILE_NAME = r"[\w./-]{1,100}\.[a-z]\w{0,4}"
# A marker in any style: brackets or a tag around an id that ends in a digit, or around anything
# with a dagger, or text between private-use characters. "[45 days]" and "[$20]" are none.
_MARKER = (
    rf"{NUMBERED_MARKER}|[\[【]\^?[a-z\d][a-z\d_:#,.–-]{{0,30}}+"
    r"(?: (?:p\. )?[a-z\d_:#,–-]{1,12}+){0,3}(?<=\d)[\]】](?!\()"
    r"|[\[【][^\[\]【】†]{0,40}†[^\[\]【】]{0,100}[\]】]"
    r"|[\ue000-\uf8ff](?:[\w-]{1,40}+[\ue000-\uf8ff])+|<sup>[^<]{1,20}</sup>|</?cite\b[^<>]{0,80}>"
)
MARKER = pattern(_MARKER, re.IGNORECASE, hint=r"[\[【<\ue000-\uf8ff]")
CITATION = pattern(
    rf" ?(?:(?:{_MARKER})(?:(?<=\])\([^)\s]*\))?|\[(?:source: ?)?{FILE_NAME}\](?!\()"
    r"|\( ?(?:see |from |per |as (?:stated|mentioned) in )?"
    r"(?:sources?|doc|documents?|passages?|spans?|ref)\b:? ?[^()]{0,40}\))",
    re.IGNORECASE,
    hint=r"[\[(【<\ue000-\uf8ff]",
)
CODE = pattern(
    r"(?<![`~])(?P<fence>`{3,}+|~{3,}+)(?P<language>[\w+#-]*+)[^\n`]*+\n(?P<block>.*?)(?:(?P=fence)|\Z)"
    r"|(?P<ticks>`{1,3})(?P<inline>[^`\n]++)(?P=ticks)",
    re.DOTALL,
    hint="[`~]",
)
_MARKUP = pattern(r"[\[(【<*_`\ue000-\uf8ff]")
LINK = pattern(r"!?\[([^\[\]]{1,200})\]\([^)\s]{1,500}\)", hint=r"\]\(")
_EMPHASIS = pattern(r"\*\**(?=\S)|\*(?<=\S.)\**|_(?<!\w.)_*(?=\w)|_(?<=[^\W_].)_*(?!\w)")
_INLINE_CODE = pattern(r"``*([^`]*)`+")
_FENCE = pattern(r"^[ \t]*(?:```|~~~).*\n?", re.MULTILINE)
_LINE_START = pattern(r"(?:> ?)*(?:(?:#{1,6}|[-*+•·–]|\d{1,2}[.)]|\(?[a-z]\))\s+)?")
TABLE_RULE = pattern(r"\s*\n[ \t]*\|?[ :]*-[-|: ]*\|(?:[ :]*-[-:]*)?")
_WORD_CHARACTER = pattern(r"[^\W_]")


class Statement(NamedTuple):
    """A sentence, list item, heading, table row or code block of the draft."""

    start: int
    end: int
    body: str  # verbatim, less its bullet or heading marks
    text: str  # as plain text; a row's cells are named after their columns
    is_row: bool = False

    def leads_in(self, draft: str) -> bool:
        """Whether it is a heading or ends in a colon, so that what follows depends on it."""
        return draft.startswith("#", self.start) or self.text.endswith((":", "："))


def cut(draft: str) -> list[Stretch]:
    """Where each statement lies, with its bullet or number. Between them lies no word."""
    stretches: list[Stretch] = []
    done = 0
    for found in sentences.split(draft):
        start = max(done, draft.rfind("\n", done, found.start) + 1)
        if skipped := _WORD_CHARACTER.search(draft, done, start):
            start = skipped.start()
        start = found.start - len(draft[start : found.start].lstrip())
        stretches.append((start, done := found.end))
    if rest := _WORD_CHARACTER.search(draft, done):
        stretches.append((rest.start(), len(draft.rstrip())))
    return stretches or ([(0, len(draft))] if draft.strip() else [])  # an emoji may say "yes"


def statements(draft: str, stretches: Iterable[Stretch]) -> Iterator[Statement]:
    """The statements that lie at these stretches."""
    header = ""
    for start, end in stretches:
        body = without_bullet(draft[start:end])
        text = plain(body)
        if TABLE_RULE.match(draft, end):
            header = text
            yield Statement(start, end, body, ", ".join(tables.cells(text)), is_row=True)
        elif body.startswith("|") or (header and "|" in body):
            cells = "; ".join(said for said, _ in tables.sentences(text, header))
            yield Statement(start, end, body, cells, is_row=True)
        else:
            header = ""
            yield Statement(start, end, body, text)


def without_bullet(verbatim: str) -> str:
    """A statement less the "-", "2." or "##" that opens its line."""
    opening = None if verbatim[:1].isupper() else _LINE_START.match(verbatim)
    return verbatim[opening.end() :] if opening else verbatim


def plain(markdown: str) -> str:
    """Markdown as plain text on one line, with no citation. Code keeps its stars and brackets."""
    if markdown.startswith(("```", "~~~")):
        markdown = _FENCE.sub("", markdown)
    elif _MARKUP.search(markdown):
        # Prose and code alternate in what `split` gives.
        stretches = _INLINE_CODE.split(LINK.sub(_link_text, markdown))
        for at in range(0, len(stretches), 2):
            prose = CITATION.sub("", stretches[at])
            stretches[at] = _EMPHASIS.sub("", prose).replace("**", "").replace("`", "")
        markdown = "".join(stretches)
    return " ".join(markdown.split())


def _link_text(link: re.Match[str]) -> str:
    return link[0] if link[1].isdecimal() else link[1]  # [2](url) is a citation


def without_code(markdown: str) -> str:
    """The text with spaces in the place of its code, so that all else stays where it is."""
    return CODE.sub(blank, markdown)


def blank(found: re.Match[str]) -> str:
    """As many spaces as a match has characters."""
    return " " * len(found[0])


def as_sentence(text: str) -> str:
    """A clause with a full stop at its end, unless it has one or ends a block of code."""
    text = text.rstrip(",;，； ")
    complete = text.rstrip("\"'”’)」*_").endswith((*".!?…。！？:", "```", "~~~"))
    return text if complete else f"{text}."


def stretch_over(faults: Iterable[str], text: str) -> str:
    """The shortest stretch of the text that holds each of the faults that it has."""
    low = text.lower() if len(text.lower()) == len(text) else text
    wanted = [each.lower().rstrip(".") for each in faults]
    places = [(at, at + len(each)) for each in wanted if each and (at := low.find(each)) >= 0]
    return text[min(places)[0] : max(end for _, end in places)] if places else ""
