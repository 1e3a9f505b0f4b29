"""What the asker sees: a right draft as it is, or else what was verified and what is left open."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pytest_verity.display import escape_markdown, one_line
from pytest_verity.documents import is_default_id
from pytest_verity.models import Claim, Decision, Span, Status, Verdict
from pytest_verity.pipeline.subject import Grounds
from pytest_verity.sources import public_name
from pytest_verity.text.markdown import as_sentence, plain
from pytest_verity.text.outline import is_listed, refers_back

_GUESSES = (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE)
_LONGEST_PART = 300  # characters of the question that are repeated
# What a Markdown renderer would make a link, an image or HTML.
_LIVE = re.compile(r"<[a-z/!?]|\][(\[:]|://|www\.|\w@\w", re.IGNORECASE)

Meaning = Literal["states", "guesses", "withholds", "disputes", "declines", "nothing"]


class Item(NamedTuple):
    """A line under a heading. A quotation has a `source`: where it stands, or "" for nowhere."""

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
        both = () if any(side.is_private for side in sides) else _quotations(sides, grounds)
        shown.append(Section("disputes", say["conflict"], both))

    open_parts = dict.fromkeys(part.text for part in verdict.parts if not part.answered)
    is_only_disputed = verdict.conflicts and len(verdict.parts) == 1
    is_all_open = not shown and len(verdict.parts) == 1  # to list it would only echo the asker
    if open_parts and not (is_only_disputed or is_all_open):
        texts = (one_line(text[:1].upper() + text[1:], _LONGEST_PART) for text in open_parts)
        shown.append(Section("withholds", say["open"], [Item(text) for text in texts]))
    elif not shown:
        shown.append(Section("withholds", say["no_answer"]))
    elif withheld and not (options.show_unverified or is_only_disputed):
        shown.append(Section("withholds", say["left_out"]))
    if found := _quotations(_helpful_spans(verdict, grounds), grounds):
        shown.append(Section("declines", say["found"], found))
    if withheld and options.show_unverified:
        shown.append(Section("withholds", say["unverified"], _statements(withheld)))
    return [each for at, each in enumerate(shown) if each not in shown[:at]]


def _helpful_spans(verdict: Verdict, grounds: Grounds) -> Iterator[Span]:
    """What the evidence says where the draft was wrong or silent, if that may be quoted."""
    refuting = (span for e in verdict.claims if e.status is Status.REFUTED for span in e.spans)
    overlooked = (span for part in verdict.parts for span in part.overlooked)
    disputed = {side for each in verdict.conflicts for side in (each.first, each.second)}
    for span in dict.fromkeys([*refuting, *overlooked]):
        if span.is_private or span in disputed:
            continue
        # An item may be under "Never do these:", and alone would say the opposite.
        text = grounds.evidence.source_of(span).document.text
        needs_context = is_listed(text, span.start) or refers_back(span.text)
        if not needs_context and not span.text.endswith((":", "：")):
            yield span


def _statements(claims: Iterable[Claim]) -> list[Item]:
    return [Item(as_sentence(claim.text)) for claim in claims]


def _quotations(spans: Iterable[Span], grounds: Grounds) -> list[Item]:
    """Each passage with its document's name and its heading, which may say what it is about."""
    items = []
    for span in spans:
        name = "" if is_default_id(span.document) else public_name(span.document)
        heading = plain(grounds.evidence.source_of(span).heading_above(span))
        items.append(Item(" ".join(span.text.split()), ", ".join(filter(None, [name, heading]))))
    return items


def _inert(text: str) -> str:
    """Words that nobody verified, with nothing in them to click or load. Most need no escape."""
    return escape_markdown(text) if _LIVE.search(text) else text
