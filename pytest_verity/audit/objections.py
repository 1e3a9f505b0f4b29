"""Audit a review: the statements that fail, and the working that stands."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from pytest_verity.audit import citations, lookup
from pytest_verity.audit.accounts import Checker, Words
from pytest_verity.audit.doubts import DoubtFinder
from pytest_verity.audit.working import Unsound, Wrong
from pytest_verity.models import Finding
from pytest_verity.review import Account, Doubt, Label, Review
from pytest_verity.text import markdown
from pytest_verity.text.evidence import Evidence
from pytest_verity.text.patterns import pattern

# An unsupported statement is audited too, since a hook may yet confirm it.
_AUDITED = ("supported", "no_claim", "abstains", "unsupported")
_PASSES = 4  # an answer may give its total before its sums, so working is read more than once
_CONTRAST = pattern(r" but |; ")
_DENIAL = pattern(r"n['’]t\b|\b(?:not?|nothing|never|unable|cannot)\b")
_NOT_FOUND = {
    "sign": "the evidence has {} only with another sign",
    "currency": "the evidence has {} only in another currency",
    "wrong weekday": "that date is no {}",
    "quotation": 'the quotation "{}" is not in the evidence',
}


@dataclass(slots=True)
class Audit:
    """The result of an audit. Each key is a label's place in the review."""

    objections: dict[int, Finding] = field(default_factory=dict)
    working: dict[int, tuple[str, ...]] = field(default_factory=dict)  # the accounts that stand
    citations_hold: bool | None = None  # None: the draft has no marker that can be checked


def audit(review: Review, draft: str, evidence: Evidence, finder: DoubtFinder) -> Audit:
    """Check each statement that the review lets pass."""
    result = Audit()
    for at, label in enumerate(review.labels):
        if label.name == "skipped":
            result.objections[at] = Finding("objects", "the verifier gave it no label")
        elif label.name == "supported" and not label.spans:
            result.objections[at] = Finding("objects", "the verifier cites no span that exists")
    doubts = _doubts(review, draft, finder)
    if doubts or any(label.accounts for label in review.labels):
        _Accounts(review, draft, doubts, result).check(finder)
    _check_citations(review, citations.find(draft, review.labels, evidence), result)
    return result


class _Open(NamedTuple):
    """A doubt that needs an account, and the place of its label."""

    label: int
    doubt: Doubt
    words: Words


def _doubts(review: Review, draft: str, finder: DoubtFinder) -> list[_Open]:
    found = review.doubts
    if found is None:
        audited = (each.statement for each in review.labels if each.name in _AUDITED)
        found = tuple(finder.doubts(draft, dict.fromkeys((e.start, e.end) for e in audited)))
    held = [each for each in found if each.kind not in review.not_asked]
    held = sorted((each for each in held if not finder.is_in_metadata(each, draft)), key=_start)
    opened = []
    for at, label in enumerate(review.labels) if held else ():
        start, end = label.statement.start, label.statement.end
        first, last = (bisect_left(held, edge, key=_start) for edge in (start, end))
        for doubt in held[first:last]:
            words = Words(doubt, draft, (start, end))
            if _belongs(words, label, is_row=draft.startswith("|", start)):
                opened.append(_Open(at, doubt, words))
    return opened


def _start(doubt: Doubt) -> int:
    return doubt.start


def _belongs(words: Words, label: Label, *, is_row: bool) -> bool:
    """Whether a label answers for these words of its stretch."""
    if label.name == "abstains":
        return not _names_what_is_missing(words)
    # The rules give each cell of a table's row a label of its own.
    is_cell = is_row and not label.statement.is_row
    return not is_cell or words.kind == "link" or words.text in label.statement.text


def _names_what_is_missing(words: Words) -> bool:
    """Tell "I can't find the W200" from "I don't know, but it weighs 70 kg"."""
    if words.kind in ("link", "address"):
        return False
    if words.kind == "code" or not _CONTRAST.search(words.statement):
        return True
    return bool(_DENIAL.search(_CONTRAST.split(words.statement[: words.start])[-1]))


class _Accounts:
    """Matches a review's accounts to its doubts, and adds what it finds to an audit."""

    def __init__(self, review: Review, draft: str, doubts: list[_Open], result: Audit) -> None:
        self._labels, self._not_asked = review.labels, review.not_asked
        self._draft, self._doubts, self._result = draft, doubts, result
        self._by_doubt: dict[Doubt | None, list[tuple[int, Account]]] = {}
        for at, label in enumerate(review.labels):
            for account in label.accounts:
                self._by_doubt.setdefault(account.doubt, []).append((at, account))
        self._sound: set[tuple[int, Account]] = set()
        self._faults: dict[tuple[int, Doubt], str] = {}

    def check(self, finder: DoubtFinder) -> None:
        unexplained = self._doubts
        if any(label.accounts for label in self._labels):
            spans = dict.fromkeys(span.text for label in self._labels for span in label.spans)
            cited = "\n".join([finder.given, finder.metadata, *spans])
            checker = Checker(cited, finder.lowered, strict="working" not in self._not_asked)
            checker.known.learn(self._real_figures())
            for _ in range(_PASSES):
                sound = len(self._sound)
                self._recompute(checker)
                unexplained = [each for each in unexplained if not self._explain(each, checker)]
                if len(self._sound) == sound:
                    break
        for at, own in groupby(unexplained, key=lambda each: each.label):
            if self._labels[at].name in _AUDITED:
                self._object(at, list(own))
        for at, label in enumerate(self._labels):
            lines = [_line(each) for each in label.accounts if (at, each) in self._sound]
            self._result.working[at] = tuple(dict.fromkeys(lines))

    def _real_figures(self) -> str:
        """The supported statements without their doubts. What is left is in the evidence."""
        letters = list(self._draft)
        for each in self._doubts:
            letters[each.doubt.start : each.doubt.end] = "\n" * len(each.words.text)
        rest = markdown.MARKER.sub(markdown.blank, "".join(letters))
        supported = [each.statement for each in self._labels if each.name == "supported"]
        return "\n".join(markdown.without_bullet(rest[each.start : each.end]) for each in supported)

    def _recompute(self, checker: Checker) -> None:
        """Go through all the working. A wrong line fails its statement, whatever it was for."""
        for at, label in enumerate(self._labels):
            for account in label.accounts:
                if account.how != "computed":
                    continue
                steps, faults = checker.steps(account.detail)
                if steps and not faults:
                    self._sound.add((at, account))
                wrong = next((each for each in faults if isinstance(each, Wrong)), None)
                if wrong and "working" not in self._not_asked and label.name in _AUDITED:
                    reason = f"the verifier's working is wrong: {account.detail} ({wrong})"
                    self._result.objections[at] = Finding("objects", reason, label.spans)

    def _explain(self, doubt: _Open, checker: Checker) -> bool:
        for at, account in self._candidates(doubt):
            try:
                checker.check(doubt.words, account)
            except Unsound as fault:
                said = f"the verifier's account doesn't hold: {_line(account)} ({fault})"
                said = str(fault) if account.how == "fault" else said
                self._faults.setdefault((doubt.label, doubt.doubt), said)
            else:
                self._sound.add((at, account))
                return True
        return False

    def _candidates(self, doubt: _Open) -> list[tuple[int, Account]]:
        """The accounts that name a doubt, and its statement's bare lines of working."""
        is_tied = "working" not in self._not_asked
        bare = [
            (at, line)
            for at, line in self._by_doubt.get(None, [])
            if (at == doubt.label or not is_tied) and self._may_serve(at, line, doubt.words)
        ]
        return [
            each for each in self._by_doubt.get(doubt.doubt, []) if each[0] == doubt.label
        ] + bare

    def _may_serve(self, at: int, line: Account, words: Words) -> bool:
        """Whether a line that names no doubt can be meant for these words."""
        if not words.is_figure:
            return lookup.Wording(line.detail).has(words.text)
        # A quotation that we can't read would otherwise explain any number of figures.
        is_spent = line.how == "restated" and (at, line) in self._sound
        return not is_spent or any(map(str.isdigit, line.detail))

    def _object(self, at: int, doubts: Sequence[_Open]) -> None:
        reasons = []
        for each in doubts:
            reason = _NOT_FOUND.get(each.doubt.kind, "{} is not in the evidence")
            fault = self._faults.get((at, each.doubt))
            reasons.append(reason.format(each.words.text) + (f", and {fault}" if fault else ""))
        label = self._labels[at]
        words = markdown.stretch_over([each.words.text for each in doubts], label.statement.text)
        reason = "; ".join(dict.fromkeys(reasons))
        self._result.objections[at] = Finding("objects", reason, label.spans, words)


def _line(account: Account) -> str:
    """An account as reports show it."""
    if account.how == "computed":
        return account.detail
    return f"{account.how}: {account.detail}" if account.detail else account.how


def _check_citations(review: Review, found: Sequence[citations.Citation], result: Audit) -> None:
    if found:
        result.citations_hold = all(each.exists and each.supports for each in found)
    if "citation" in review.not_asked:
        return
    # A reviewer that wasn't asked about citations may have cited only one of several sources.
    is_asked = review.doubts is not None
    borne_out = set() if is_asked else {each.label for each in found if each.supports}
    for each in found:
        is_wrong = not (each.supports or each.label in borne_out)
        if each.label is not None and (is_wrong or not each.exists):
            fault = "a document that doesn't support it" if each.exists else "no document"
            objection = Finding("objects", f"its citation {each.marker} names {fault}")
            result.objections.setdefault(each.label, objection)
