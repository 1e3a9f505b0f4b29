"""Finds one text inside another, however it was escaped or wrapped, and cuts it out.

A long text is cut wherever it is. A short one, such as "refund", may be there by chance, so it is
cut only where it stands alone.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Any

from pytest_verity.conversation.shapes import as_json, parsed

PHRASE = 3  # words. Fewer may be a name, an id or an everyday reply
LONG = 6  # words. So many don't come together by chance

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # scripts that put no space between words
# A mark as JSON and HTML templates write one. It is no word.
_ESCAPED_MARK = re.compile(r"\\\\*[nrt]|&(?:amp;)*#?\w+;")
_WORD = re.compile(rf"{_ESCAPED_MARK.pattern}|([{_UNSPACED}]|[^\W_{_UNSPACED}]+)")
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
# For the bytes of UTF-8: a space for each ASCII character that is no letter or digit.
_ASCII_GAPS = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_OTHER_GAP = re.compile(r"[^\x00-\x7f](?<=\W)")
_ESCAPES = re.compile(r"(?:\\+u[0-9a-fA-F]{4})+")
_SENTENCE = re.compile(r"[^\s.!?:](?:[^\n.!?:。！？]|[.!?:](?=\S))*[.!?。！？]*")
_OPENS = re.compile(r"""(?:\A|\n|\\n|[.!?] |[:=>"'“«「(\[{。：！？])[^\w\n]*\Z""")
_CLOSES = re.compile(r"""[ \t*_\\]*(?:\Z|\r?\n|(?<=\\)n|[.!?](?!\w)|[<"”»」)\]}。！？]|'(?!\w))""")
# A page of questions and answers may have the asker's very question, and needs it.
_ANSWERED = re.compile(r"""\W*(?:a|answer)["'*]*:[ "'*]*\w""", re.IGNORECASE)
_HEADING = re.compile(r"(?:\A|\n)#+ \Z")
_TAG = re.compile(r"</?[\w-]+>")
_LABEL = re.compile(r"\W*(?:\d+\W*|[^\n.!?:：\d]{1,80}\d{0,3}[:：]\W*)?")
_GAP = "\0"
_NEAR = 40  # characters that are looked at before a place


@dataclass(frozen=True)
class Cut:
    """A text to take out."""

    text: str
    once: bool = False  # the evidence may well say the same, so only its last place is cut

    @cached_property
    def key(self) -> str:
        """Its words, as they are looked for."""
        return folded(self.text)


def words(text: str) -> str:
    """The text's words alone, each between spaces."""
    text = _unescaped(text)
    if not text.isascii() and _UNSPACED_LETTER.search(text):
        return f" {' '.join(filter(None, _WORD.findall(text)))} "
    return f" {' '.join(without_marks(_ESCAPED_MARK.sub(' ', text)).split())} "


def without_marks(text: str) -> str:
    """The text with a space for each character that is no letter or digit.

    A whole prompt comes through here for each case, and a table is many times faster than a search.
    """
    text = text.encode(errors="replace").translate(_ASCII_GAPS).decode()
    return text if text.isascii() else _OTHER_GAP.sub(" ", text)


@lru_cache(maxsize=64)  # each request of a conversation repeats the one before
def folded(text: str) -> str:
    """The same, without regard to case."""
    return words(text).casefold()


def size(text: str) -> int:
    """About how many words a text has."""
    unspaced = 0 if text.isascii() else len(_UNSPACED_LETTER.findall(text))
    return len(text.split()) + unspaced // 2


def sentences(text: str) -> list[str]:
    """A text's sentences and lines, roughly. A label such as "Draft:" is one of its own."""
    return _SENTENCE.findall(text)


def shared(text: str, other: str) -> list[Cut]:
    """The long runs of `text`'s words that `other` has too."""
    own, others = folded(text).split(), folded(other).split()
    runs = SequenceMatcher(None, others, own, autojunk=False).get_matching_blocks()
    return [Cut(" ".join(own[at : at + n]), once=True) for _, at, n in runs if n >= LONG]


def without(text: str, cuts: Sequence[Cut], *, is_page: bool = False) -> str:
    """The text without these, and without the labels that stood before them. "" if that is all.

    `is_page` says that it is no template, so a question in it may head its answer.
    """
    if not cuts:
        return text
    rest, whole = text, folded(text)
    present = [cut for cut in cuts if cut.key in whole and cut.key.strip()]
    for cut in sorted(present, key=lambda each: -len(each.text)):
        plain = _unescaped(rest)
        places = list(_places(plain, _unescaped(cut.text).strip(), is_page))
        for start, end in reversed(places[-1:] if cut.once else places):
            rest = plain = plain[:start] + _GAP + plain[end:]
    if rest is text:
        return text
    lines = [line for line in rest.split("\n") if not (_GAP in line and _is_a_label(line))]
    if all(map(_is_a_label, lines)):
        return ""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).replace(_GAP, "…").strip()


def in_each_text(text: str, change: Callable[[str], str]) -> str:
    """The text, changed. JSON stays JSON: each text in it is changed, or left out if emptied."""
    if (value := parsed(text)) is None:
        return change(text)
    changed = _changed(value, change)
    return text if changed == value else "" if changed is ... else as_json(changed)


def _changed(value: Any, change: Callable[[str], str]) -> Any:
    """The value with its texts changed, or `...` if nothing is left of it."""
    if not value or not isinstance(value, str | list | dict):
        return value
    if isinstance(value, str):
        return in_each_text(value, change) or ...
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    kept = {key: new for key, old in pairs if (new := _changed(old, change)) is not ...}
    return (kept if isinstance(value, dict) else list(kept.values())) or ...


def _places(text: str, cut: str, is_page: bool) -> Iterator[tuple[int, int]]:
    """Where the text has `cut` as something that was pasted in."""
    own = [each for each in _WORD.finditer(cut) if each[1]]
    before, after, length = cut[: own[0].start()], cut[own[-1].end() :], size(cut)
    whole, wanted = (folded(text), folded(cut)) if length >= LONG else (words(text), words(cut))
    at = whole.find(wanted)
    found = [each for each in _WORD.finditer(text) if each[1]] if at >= 0 else []
    only_asks = cut.endswith(("?", "？")) and len(sentences(cut)) == 1
    while at >= 0:
        first = whole.count(" ", 0, at)
        start, end = found[first].start(), found[first + len(own) - 1].end()
        opens = _OPENS.search(text, max(start - _NEAR, 0), start) or not text[:start].strip()
        # A capital in the middle of a sentence shows where another text begins.
        is_pasted = _CLOSES.match(text, end) if opens else length >= PHRASE and cut[0].isupper()
        is_listed = only_asks and (
            (is_page and first + len(own) < len(found))
            or _ANSWERED.match(text, end)
            or _HEADING.search(text, max(start - _NEAR, 0), start)
        )
        if (length >= LONG or is_pasted) and not is_listed:
            start -= len(before) * text.endswith(before, 0, start)
            yield start, end + len(after) * text.startswith(after, end)
        at = whole.find(wanted, at + len(wanted) - 1)


def _is_a_label(line: str) -> bool:
    """Whether a line has no more than "Question:", a number or a tag."""
    return _LABEL.fullmatch(_TAG.sub("", line)) is not None


def _unescaped(text: str) -> str:
    """The text with JSON's escapes for letters undone."""

    def letters(found: re.Match[str]) -> str:
        return bytes.fromhex(re.sub(r"[\\u]", "", found[0])).decode("utf-16-be", "replace")

    return _ESCAPES.sub(letters, text) if "\\u" in text else text
