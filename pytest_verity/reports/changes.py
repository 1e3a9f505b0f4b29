"""How an answer changed: its words, and the documents and tool calls behind it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pytest_verity.display import listed, one_line
from pytest_verity.gate.report import CallData, ReportedCase
from pytest_verity.gate.tools import calls_text
from pytest_verity.text.patterns import pattern

# Chinese and Japanese have no spaces, so each of their characters is compared as a word.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_PUNCTUATION = re.escape("!\"'()*,.:;?[]_`{|}“”‘’«»…—–")
_LETTERS = rf"[^\s{_UNSPACED}{_PUNCTUATION}]+"
# A word such as "$14.95" or "don't", or else one character, with the spaces that follow it.
_WORD = pattern(rf"(?:{_LETTERS}(?:[.,:'’]{_LETTERS})*|\S)\s*")

# Aligning two texts takes one bit for each pair of their words. Past this, which is 25 MB, all
# that lies between their common start and their common end is shown as one change.
_MOST_PAIRS = 200_000_000
_CONTEXT = 60  # characters that an abridged text keeps on each side of a change
MOST_DOCUMENTS = 12  # that are named in one list


class WordRun(NamedTuple):
    """A run of words as it is in the old text and in the new. One side of a change may be empty."""

    old: str
    new: str
    changed: bool


@dataclass(frozen=True, slots=True)
class AnswerChange:
    """One case's draft, before and after.

    Attributes:
        before: None where only a digest of it was kept.
        retrieved_before, retrieved_after: The documents' ids. None where the case gave its own
            evidence, or where they were not kept.
        tools_before, tools_after: The tool calls. None where they were not seen, or not kept.
    """

    id: str
    before: str | None
    after: str
    retrieved_before: Sequence[str] | None = None
    retrieved_after: Sequence[str] | None = None
    tools_before: Sequence[CallData] | None = None
    tools_after: Sequence[CallData] | None = None

    @property
    def tools_changed(self) -> bool:
        """Whether other tool calls are known to have been made."""
        are_known = self.tools_before is not None and self.tools_after is not None
        return are_known and self.tools_before != self.tools_after

    @property
    def retrieval_changed(self) -> bool:
        """Whether other documents are known to have been retrieved."""
        if self.retrieved_before is None or self.retrieved_after is None:
            return False
        return list(self.retrieved_before) != list(self.retrieved_after)

    def stretches(self) -> list[WordRun]:
        """The word diff of the two drafts. Without the old one, nothing is marked."""
        if self.before is None:
            return [WordRun("", self.after, changed=False)]
        return word_diff(self.before, self.after)

    def remark(self, stretches: Sequence[WordRun]) -> str | None:
        """A sentence that explains a diff with nothing marked. None if something is."""
        if self.before is None:
            return "The baseline keeps only a digest of the old answer, so it can't be shown."
        if any(stretch.changed for stretch in stretches):
            return None
        if self.before.strip() == self.after.strip():
            return "The answer is the same."
        return "Only spaces or line breaks changed."


def since_baseline(case: ReportedCase) -> AnswerChange | None:
    """How a report's case differs from its entry in the baseline, if that can be seen."""
    entry = case["baseline"]
    if not entry or case["draft"] is None:
        return None
    before = entry["draft"]  # None where the baseline has no answer, or only its digest
    change = AnswerChange(
        case["id"],
        before,
        case["draft"],
        entry["retrieved"],
        case["retrieved"],
        entry["tools"],
        case["tools"],
    )
    # The baseline tidies the spacing of a draft, so only the words can be compared.
    reworded = before is not None and before.split() != case["draft"].split()
    differs = case["changed"] or reworded or change.retrieval_changed or change.tools_changed
    return change if differs else None


def among(cases: Iterable[ReportedCase]) -> list[AnswerChange]:
    """The changes since the baseline in these cases."""
    return [change for case in cases if (change := since_baseline(case))]


def between_runs(first: ReportedCase, second: ReportedCase) -> AnswerChange | None:
    """How a case differs between two reports, if it does and both have its draft."""
    if first["draft"] is None or second["draft"] is None:
        return None
    retrieved = [first["retrieved"], second["retrieved"]]
    if None in retrieved:  # then compare the documents that each draft was checked against
        ids = [[document["id"] for document in case["documents"]] for case in (first, second)]
        retrieved = [*ids] if ids[0] != ids[1] else [None, None]
    before, after = retrieved
    change = AnswerChange(
        first["id"], first["draft"], second["draft"], before, after, first["tools"], second["tools"]
    )
    differs = change.before != change.after or change.retrieval_changed or change.tools_changed
    return change if differs else None


def word_diff(old: str, new: str) -> list[WordRun]:
    """Two texts as stretches that stayed and stretches that changed. Spacing is not compared."""
    old_words, new_words = _WORD.findall(old), _WORD.findall(new)
    stretches: list[WordRun] = []
    pending: list[WordRun] = []  # changes with nothing but punctuation between them
    for changed, old_part, new_part in _aligned(old_words, new_words):
        stretch = WordRun("".join(old_words[old_part]), "".join(new_words[new_part]), changed)
        between_changes = bool(pending) and old_part.stop < len(old_words)
        if changed or (between_changes and not any(map(str.isalnum, stretch.new))):
            pending.append(stretch)
        else:
            stretches += [*_joined(pending), stretch]
            pending = []
    return stretches + _joined(pending)


def abridged(stretches: Sequence[WordRun], limit: int) -> list[WordRun]:
    """The changes with a little of what surrounds them, in about `limit` characters a side."""
    if sum(max(len(each.old), len(each.new)) for each in stretches) <= limit:
        return list(stretches)
    kept = []
    room = limit
    for number, stretch in enumerate(stretches):
        if room <= 0:
            kept.append(WordRun(" ...", " ...", changed=False))
            break
        if stretch.changed or len(stretches) == 1:
            old, new = (_start_of(text, max(room, _CONTEXT)) for text in stretch[:2])
        else:
            first, last = number == 0, number == len(stretches) - 1
            old, new = (_ends_of(text, start=not first, end=not last) for text in stretch[:2])
        kept.append(WordRun(old, new, stretch.changed))
        room -= max(len(old), len(new))
    return kept


def marked(text: str, form: str = "{}", escape: Callable[[str], str] = one_line) -> str:
    """A stretch's text put into a form such as "[-{}-]". The spaces at its ends stay outside."""
    if not text.strip():
        return " " if text else ""
    before = " " if text[0].isspace() else ""
    after = " " if text[-1].isspace() else ""
    return before + form.format(escape(text)) + after


def as_text(change: AnswerChange, limit: int) -> list[str]:
    """A change for a terminal, marked as by `git diff --word-diff`: `costs [-$5-]{+$7+} a day`."""
    stretches = change.stretches()
    words = []
    for old, new, changed in abridged(stretches, limit):
        if not changed:
            words.append(marked(old if old[-1:].isspace() else new))  # either's space will do
        elif new:
            words.append(marked(old, "[-{}-]").rstrip() + marked(new, "{{+{}+}}"))
        else:
            words.append(marked(old, "[-{}-]"))
    lines = ["".join(words).strip()]
    if remark := change.remark(stretches):
        lines.append(f"({remark})")
    if change.retrieval_changed:
        lines.append(f"Retrieved before: {documents(change.retrieved_before)}")
        lines.append(f"Retrieved after: {documents(change.retrieved_after)}")
    if change.tools_changed:
        lines.append(f"Called before: {calls_text(change.tools_before or ())}")
        lines.append(f"Called after: {calls_text(change.tools_after or ())}")
    return lines


def documents(ids: Sequence[str] | None) -> str:
    """The ids of retrieved documents, as a phrase."""
    return listed(list(dict.fromkeys(ids)), MOST_DOCUMENTS) if ids else "nothing"


def _aligned(old: list[str], new: list[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Whether each run of words changed, and where it lies in each list."""
    from rapidfuzz.distance import Indel  # most runs have no changed answer

    old, new = [word.rstrip() for word in old], [word.rstrip() for word in new]
    start = _common_length(old, new)
    tail = _common_length(old[start:][::-1], new[start:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    if (old_end - start) * (new_end - start) <= _MOST_PAIRS:
        for step in Indel.opcodes(old, new):
            places = slice(step.src_start, step.src_end), slice(step.dest_start, step.dest_end)
            yield step.tag != "equal", *places
        return
    if start:
        yield False, slice(0, start), slice(0, start)
    yield True, slice(start, old_end), slice(start, new_end)
    if tail:
        yield False, slice(old_end, len(old)), slice(new_end, len(new))


def _common_length(one: list[str], other: list[str]) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _joined(changes: list[WordRun]) -> list[WordRun]:
    if not changes:
        return []
    old, new = "".join(each.old for each in changes), "".join(each.new for each in changes)
    return [WordRun(old, new, changed=True)]


def _start_of(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit].rstrip() + "... "


def _ends_of(text: str, *, start: bool, end: bool) -> str:
    """An unchanged text without its middle: only the ends that touch a change are kept."""
    if len(text) <= _CONTEXT * (start + end) + len(" ... "):
        return text
    # Cut at a space, where there is one.
    head = text[:_CONTEXT].rsplit(" ", 1)[0] + " " if start else ""
    tail = " " + text[-_CONTEXT:].split(" ", 1)[-1] if end else ""
    return f"{head}...{tail}"
