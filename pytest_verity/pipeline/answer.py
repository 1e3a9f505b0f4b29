"""What the asker sees: a right draft as it is, or else what was verified and what is left open."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pytest_verity.display import escape_markdown, one_line
from pytest_verity.documents import is_default_id
from pytest_verity.models import Claim, Decision, Document, Span, Status, Verdict
from pytest_verity.pipeline.judge import LabelledClaim
from pytest_verity.pipeline.subject import Grounds
from pytest_verity.review import Review
from pytest_verity.sources import public_name
from pytest_verity.text.markdown import Statement, as_sentence, without_bullet

_GUESSES = (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE)
_LONGEST_PART = 300  # characters of the question that are repeated
# What a Markdown renderer would make a link, an image or HTML.
_LIVE = re.compile(r"<[a-z/!?]|\][(\[:]|://|www\.|\w@\w", re.IGNORECASE)

Meaning = Literal["states", "guesses", "withholds", "disputes", "declines", "nothing"]


class Item(NamedTuple):
    """A line under a heading. A quotation has a `source`: its document's name, or "" for none."""

    text: str
    source: str | None = None

    def __str__(self) -> str:
        if self.source is None:
            return _inert(self.text)
        return f'"{self.text}" ({self.source})' if self.source else f'"{self.text}"'


class Section(NamedTuple):
    """A text and the items under it. `meaning` says how the asker is to take them.

    The text of a section that "states" is the draft's. Any other is a sentence of ours.
    """

    meaning: Meaning
    text: str
    items: Sequence[Item] = ()

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"- {item}" for item in self.items)]).strip()


def compose(verdict: Verdict, grounds: Grounds) -> str:
    """The verdict's answer, as Markdown that reads well as plain text too."""
    return "\n\n".join(filter(None, map(str, sections(verdict, grounds))))


def sections(verdict: Verdict, grounds: Grounds) -> list[Section]:
    """The parts of the verdict's answer."""
    shown = [Section("states", verdict.excerpt)] if verdict.excerpt else []
    if verdict.stands_alone:
        return shown
    options, claims = grounds.options, verdict.claims
    # A draft that has an A and no claim, but isn't shown, may be mock mode's English stand-in.
    draft = "" if verdict.grade and not claims else verdict.draft
    say = options.messages.for_draft(draft, grounds.inquiry.question)
    if verdict.decision is Decision.VERIFIER_ERROR:
        return [Section("nothing", say["unavailable"])]

    may_guess = verdict.decision is Decision.HYPOTHESIS
    guesses = [each for each in claims if may_guess and each.status in _GUESSES]
    withheld = [each for each in claims if not each.verified and each not in guesses]
    if guesses:
        shown.append(Section("guesses", say["guess"], _statements(guesses)))
    for conflict in verdict.conflicts:
        sides = (conflict.first, conflict.second)
        # One side alone would read as the answer.
        both = () if any(side.is_private for side in sides) else _quotations(sides)
        shown.append(Section("disputes", say["conflict"], both))

    open_parts = dict.fromkeys(part.text for part in verdict.parts if not part.answered)
    is_only_disputed = verdict.conflicts and len(verdict.parts) == 1
    if open_parts and not is_only_disputed:
        texts = (one_line(text[:1].upper() + text[1:], _LONGEST_PART) for text in open_parts)
        shown.append(Section("withholds", say["open"], [Item(text) for text in texts]))
    elif not shown:
        shown.append(Section("withholds", say["no_answer"]))
    elif withheld and not (options.show_unverified or is_only_disputed):
        shown.append(Section("withholds", say["left_out"]))
    if found := _quotations(_helpful_spans(verdict, grounds.inquiry.documents)):
        shown.append(Section("declines", say["found"], found))
    if withheld and options.show_unverified:
        shown.append(Section("withholds", say["unverified"], _statements(withheld)))
    return [each for at, each in enumerate(shown) if each not in shown[:at]]


def excerpt(draft: str, review: Review, claims: Sequence[LabelledClaim]) -> str:
    """The draft's verified statements, in its own layout, with the lines that lead in to them.

    Greetings, offers and questions go too, since they may speak of what is withheld.
    """
    verified = [each.label.statement for each in claims if each.claim.verified]
    if review.examined:  # the rules cut sentences into clauses, which can't be put back
        return " ".join(dict.fromkeys(as_sentence(each.text) for each in verified))
    text, end = "", 0
    for statement in _with_lead_ins(draft, review, claims):
        if statement.is_row:  # half a table is no table
            text += f"\n- {statement.text}"
        else:
            text += _gap(draft, end, statement.start) + draft[statement.start : statement.end]
        end = statement.end
    return text.strip()


def _with_lead_ins(
    draft: str, review: Review, claims: Sequence[LabelledClaim]
) -> Iterator[Statement]:
    """Each verified statement, after any heading, or line such as "Never:", that it is under."""
    claim_at = {each.label.statement.start: each.claim for each in claims}
    heading = opener = previous = None
    for statement in (label.statement for label in review.labels):
        if previous is not opener and not _is_listed(draft, statement.start):
            opener = None
        claim, previous = claim_at.get(statement.start), statement
        if draft.startswith("#", statement.start):
            heading, opener = None if claim else statement, None
        elif statement.leads_in(draft) and not claim:
            opener = statement
        if claim and claim.verified:
            yield from filter(None, (heading, opener, statement))
            heading = opener = None


def _gap(draft: str, end: int, start: int) -> str:
    """What goes between two statements, given that all that lay between them is left out."""
    between = draft[end:start]
    if "\n" not in between and end:
        return " " if between else ""
    before, _, line = between.rpartition("\n")
    bullet = line.removesuffix(without_bullet(line.lstrip()))  # its first sentence may be gone
    return ("\n\n" if re.search(r"\n\s*\n", f"{before}\n") else "\n") + bullet


def _is_listed(text: str, place: int) -> bool:
    """Whether this place is in an item of a list or a row of a table."""
    start = text.rfind("\n", 0, place) + 1
    opening = text[start : start + 20].lstrip()
    return opening.startswith("|") or without_bullet(opening) != opening


def _helpful_spans(verdict: Verdict, documents: Sequence[Document]) -> Iterator[Span]:
    """What the evidence says where the draft was wrong or silent, if that may be quoted."""
    refuting = (span for e in verdict.claims if e.status is Status.REFUTED for span in e.spans)
    overlooked = (span for part in verdict.parts for span in part.overlooked)
    disputed = {side for each in verdict.conflicts for side in (each.first, each.second)}
    for span in dict.fromkeys([*refuting, *overlooked]):
        if span.is_private or span in disputed:
            continue
        source = [each for each in documents if each.id == span.document][span.chunk]
        # An item may be under "Never do these:", and alone would say the opposite.
        if not _is_listed(source.text, span.start) and not span.text.endswith((":", "：")):
            yield span


def _statements(claims: Iterable[Claim]) -> list[Item]:
    return [Item(as_sentence(claim.text)) for claim in claims]


def _quotations(spans: Iterable[Span]) -> list[Item]:
    return [
        Item(" ".join(e.text.split()), "" if is_default_id(e.document) else public_name(e.document))
        for e in spans
    ]


def _inert(text: str) -> str:
    """Words that nobody verified, with nothing in them to click or load. Most need no escape."""
    return escape_markdown(text) if _LIVE.search(text) else text
