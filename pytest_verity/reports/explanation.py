"""One verdict as text for a terminal: why a case failed, and what `verity ask` prints."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from pytest_verity.display import columns, counted, one_line, printable, wrapped
from pytest_verity.explaining import Explanation, source
from pytest_verity.gate.judge import Standing, faults
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.tools import calls_text
from pytest_verity.models import Claim, Decision, Inquiry, Run, Span, Verdict
from pytest_verity.reports.changes import documents
from pytest_verity.reports.contents import document_names, excerpt
from pytest_verity.runtime.trace import badge

T = TypeVar("T")

_MARGIN = 11  # the width of the labels' column

# What fits on one screen. With -v, nothing is left out.
_MOST_CLAIMS = 4
_MOST_SPANS = 2
_MOST_WORKING = 4
_MOST_TURNS = 2
_MOST_DOCUMENTS = 4


def explain(
    outcome: Outcome,
    stands: Standing,
    run: Run | None,
    width: int,
    *,
    in_full: bool,
    retrieved: bool = False,
) -> str:
    """Why a case failed: what it missed, what was asked, and the verdict on its draft.

    `retrieved` says that an application found the documents, so that the case doesn't show them.
    """
    place = f"{outcome.path}:{outcome.line}"
    if outcome.error is not None or run is None:
        return printable(f"{place}\nerror: {outcome.error}")
    sheet = _Sheet(run.inquiry, width, in_full=in_full)
    sheet.lines.append(place)
    sheet.add_each("Failed", faults(outcome, stands), rows=4)
    sheet.add_each("Baseline", _baseline(outcome, stands))
    sheet.gap()
    sheet.add_conversation()
    # A case's own evidence is in its file, and the claims quote what matters of it.
    if retrieved or not _cites_evidence(run.verdict):
        sheet.add_documents(retrieved=retrieved)
    if outcome.tools is not None:
        sheet.add("Called", calls_text(outcome.tools), rows=4)
    if outcome.samples and outcome.samples["failing"] and outcome.misses:
        sheet.add("Sample", f"{outcome.samples['failing']['number']} of {outcome.samples['count']}")
    sheet.add("Draft", run.verdict.draft, rows=4)
    sheet.add_verdict(run)
    return sheet.text()


def verdict_text(run: Run, width: int, *, retrieved: bool = False) -> str:
    """The whole verdict, for a reader who has just seen the question and the answer."""
    sheet = _Sheet(run.inquiry, width, in_full=True)
    if retrieved:
        sheet.add_documents(retrieved=True)
    if run.verdict.draft.strip() != run.verdict.answer.strip():
        sheet.add("Draft", run.verdict.draft)
    sheet.add_verdict(run)
    return sheet.text()


def _baseline(outcome: Outcome, stands: Standing) -> Iterator[str]:
    """The case's result in the baseline, with its draft and its documents where those differ."""
    entry = stands.entry
    if stands.edited is not None:
        yield f"none, since the case was edited. Before that: {stands.edited}"
    elif stands.change == "new":
        yield "none: the case is new"
    if entry is None:
        return
    yield str(entry)
    if entry.draft_differs(outcome.draft) and not entry.digests:
        yield f'drafted: "{entry.draft}"'
    if entry.retrieved is not None and entry.retrieved != outcome.retrieved:
        yield f"retrieved: {documents(entry.retrieved)}"
    if entry.tools_differ(outcome.tools) and not entry.digests:
        yield f"called: {calls_text(entry.tools or ())}"


def _cites_evidence(verdict: Verdict) -> bool:
    return bool(verdict.conflicts) or any(claim.spans for claim in verdict.claims)


class _Sheet:
    """Lines of text with labels in a margin. It remembers whether anything was left out."""

    def __init__(self, inquiry: Inquiry, width: int, *, in_full: bool) -> None:
        self.lines: list[str] = []
        self._inquiry = inquiry
        self._width = width
        self._in_full = in_full
        self._cut = False
        self._ids = [document.id for document in inquiry.documents]

    def text(self) -> str:
        ending = ["(cut short: -v shows all of it)"] if self._cut else []
        return printable("\n".join(self.lines + ending))

    def gap(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def add(self, label: str, text: str, rows: int = 2) -> None:
        """Add a text, cut to about `rows` lines."""
        shown = one_line(text, self._room(rows))
        self._cut |= shown != one_line(text)
        self.lines += wrapped(label.ljust(_MARGIN), shown, self._width)

    def add_each(self, label: str, texts: Iterable[str], rows: int = 2) -> None:
        """Add several texts under one label."""
        for number, text in enumerate(texts):
            self.add("" if number else label, text, rows)

    def add_conversation(self) -> None:
        inquiry = self._inquiry
        if inquiry.asker:
            self.add("Asker", inquiry.asker)
        turns = [f"{turn.role}: {turn.content}" for turn in inquiry.history]
        if self._must_cut(len(turns), _MOST_TURNS):
            turns = [f"({counted(len(turns) - _MOST_TURNS, 'turn')} before)", *turns[-_MOST_TURNS:]]
        self.add_each("History", turns)
        self.add("Question", inquiry.question)

    def add_documents(self, *, retrieved: bool) -> None:
        """Name every document, and quote the passage of each that is nearest to the question."""
        inquiry = self._inquiry
        has_prompt = any(each.origin in ("system", "prompt") for each in inquiry.documents)
        label = "Retrieved" if retrieved and not has_prompt else "Evidence"
        if not inquiry.documents:
            self.add(label, "no documents")
            return
        quoted = self._first(inquiry.documents, _MOST_DOCUMENTS)
        entries = []
        names = document_names(self._ids)
        for name, document in zip(names, quoted, strict=False):
            # Even with -v, a whole handbook would bury the rest.
            room = (self._width - _MARGIN) * (8 if self._in_full else 2) - len(name) - 16
            entries.append(f'{name}: "{excerpt(document.text, inquiry.question, max(room, 40))}"')
        if rest := self._ids[len(quoted) :]:
            entries.append(f"and {len(rest):,} more: {', '.join(dict.fromkeys(rest))}")
        self.add_each(label, entries, rows=3)

    def add_verdict(self, run: Run) -> None:
        verdict = run.verdict
        if run.reprompt_reason:
            kept = "second" if run.improved else "first"
            self.add("Reprompt", f"asked again, and kept the {kept} draft: {run.reprompt_reason}")
        self.gap()
        self._add_claims(verdict.claims)
        for conflict in verdict.conflicts:
            self.add("Conflict", conflict.reason)
            self._cite((conflict.first, conflict.second))
        for part in verdict.parts:
            # After a contradiction, an unanswered part is a consequence, and would only distract.
            if not part.answered and verdict.decision is not Decision.CONTRADICTION:
                self.add("Unanswered", f"{part.text}: {part.reason}")
                self._cite(part.overlooked)
        self.gap()
        self.add("Decision", f"{verdict.decision or 'none'}: {verdict.rule}")
        self.add("Grade", f"{badge(verdict.grade)} ({verdict.grade_reason})")

    def _add_claims(self, claims: tuple[Claim, ...]) -> None:
        if not claims:
            self.add("Claims", "none")
        shown = list(enumerate(claims, 1))
        if self._must_cut(len(claims), _MOST_CLAIMS):
            # What wasn't verified is the likelier cause, so it is the last to be left out.
            shown = sorted(sorted(shown, key=lambda each: each[1].verified)[:_MOST_CLAIMS])
        for number, claim in shown:
            self._add_claim(f"Claim {number}", claim)
        if len(shown) < len(claims):
            self.add("", f"and {counted(len(claims) - len(shown), 'more claim')}")

    def _add_claim(self, label: str, claim: Claim) -> None:
        told = Explanation.of(claim, limit=self._room(3))
        self._cut |= "".join(told.marked) != one_line(claim.text)
        self._add_marked(label, *told.marked)
        self.add("", f"{told.status} ({claim.settled_by}): {told.reason}")
        self.add_each("", (f"working: {line}" for line in self._first(told.working, _MOST_WORKING)))
        self._cite(claim.spans)

    def _add_marked(self, label: str, before: str, fault: str, after: str) -> None:
        """Add a claim, with carets under the words at fault."""
        whole = before + fault + after
        margin = label.ljust(_MARGIN)
        position = 0  # of the line, in `whole`
        for line in wrapped(margin, whole, self._width):
            self.lines.append(line)
            words = line[len(margin) :]
            position = whole.index(words, position)
            start = max(len(before) - position, 0)
            end = max(len(before) + len(fault) - position, 0)
            if marked := words[start:end]:
                indent = len(margin) + columns(words[:start])
                self.lines.append(" " * indent + "^" * columns(marked))
            position += len(words)

    def _cite(self, spans: Sequence[Span]) -> None:
        self.add_each("", (source(span, self._ids) for span in self._first(spans, _MOST_SPANS)))

    def _first(self, items: Sequence[T], most: int) -> Sequence[T]:
        """As many of the items as the sheet has room for."""
        return items[:most] if self._must_cut(len(items), most) else items

    def _room(self, rows: int) -> int | None:
        """About how many characters fit in so many rows, allowing for their ragged ends."""
        return None if self._in_full else rows * (self._width - _MARGIN - 5)

    def _must_cut(self, count: int, most: int) -> bool:
        """Whether a list of `count` things is too long to show. If so, the sheet will say so."""
        too_long = count > most and not self._in_full
        self._cut |= too_long
        return too_long
