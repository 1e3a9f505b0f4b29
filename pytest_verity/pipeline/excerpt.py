"""What may be shown of a draft that has a fault: its verified statements, in its own layout.

A statement takes its meaning from the lines that it is under, such as "Not returnable:". So those
are shown with it, and where one of them is withheld, it is withheld too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pytest_verity.models import Claim
from pytest_verity.pipeline.judge import LabelledClaim
from pytest_verity.review import Review
from pytest_verity.text import outline
from pytest_verity.text.markdown import TABLE_RULE, Statement, as_sentence, without_bullet
from pytest_verity.text.words import content_stems


class Excerpt(NamedTuple):
    """A text, and the verified claims that it lacks because they depend on a withheld one."""

    text: str
    stranded: tuple[Claim, ...] = ()


def excerpt(draft: str, question: str, review: Review, claims: Sequence[LabelledClaim]) -> Excerpt:
    """The draft's excerpt. A closing offer or question goes, as it may speak of a fault."""
    verified = [each for each in claims if each.claim.verified]
    if review.examined or not verified:  # the rules cut clauses, which can't be put back
        sentences = (as_sentence(each.label.statement.text) for each in verified)
        return Excerpt(" ".join(dict.fromkeys(sentences)))
    statements = list(dict.fromkeys(label.statement for label in review.labels))
    parents = outline.parents(draft, statements)
    barred = set(_barred(question, parents, claims))
    kept = {each.label.statement for each in verified} - barred
    # What claims nothing may still say what the next statement is about.
    claiming = {each.label.statement for each in claims}
    for later, statement in pairwise(reversed(statements)):
        if later in kept and statement not in claiming and statement not in barred:
            kept.add(statement)
    leading = {parent for statement in kept for parent in parents[statement]}

    text, end = "", 0
    for statement in (each for each in statements if each in kept or each in leading):
        said = _closed(draft[statement.start : statement.end], statement in leading)
        text += _gap(draft, end, statement.start) + said
        end = statement.end
        if rule := TABLE_RULE.match(draft, end):  # a table's header needs the line under it
            text, end = text + rule[0], rule.end()
    return Excerpt(text.strip(), tuple(e.claim for e in verified if e.label.statement in barred))


def _barred(
    question: str, parents: outline.Parents, claims: Sequence[LabelledClaim]
) -> Iterator[Statement]:
    """The statements that failed, and those that speak of one or depend on one."""
    claim_of = {each.label.statement: each.claim for each in claims}
    verified = [claim for claim in claim_of.values() if claim.verified]
    sound = [question, *(claim.text for claim in verified)]
    sound += (span.text for claim in verified for span in claim.spans)
    known = cache(lambda: {stem for text in sound for stem in content_stems(text)})
    barred: set[Statement] = set()
    failed = (claim.text for claim in claim_of.values() if not claim.verified)
    failed_stems = {stem for text in failed for stem in content_stems(text)}
    is_subject_barred = False  # that of the last statement which names its own
    for statement, above in parents.items():
        if claim := claim_of.get(statement):
            fails = not claim.verified
        else:  # a heading may repeat an invention, as in "How to claim your voucher"
            echoed = failed_stems & content_stems(statement.text)
            fails = bool(echoed and echoed - known())
        fails |= not barred.isdisjoint(above)
        if outline.refers_back(statement.text):
            fails |= is_subject_barred
        else:
            is_subject_barred = fails
        if fails:
            barred.add(statement)
            yield statement


def _closed(verbatim: str, leads_in: bool) -> str:
    """A statement without the marks that only a neighbour would have completed."""
    if verbatim.count("**") % 2 and "`" not in verbatim:
        verbatim = "".join(verbatim.rsplit("**", 1))
    return verbatim if leads_in else re.sub(r":$", ".", verbatim)


def _gap(draft: str, end: int, start: int) -> str:
    """What goes between two statements, given that all that lay between them is left out."""
    between = draft[end:start]
    if "\n" not in between and end:
        return " " if between else ""
    before, _, line = between.rpartition("\n")
    bullet = line.removesuffix(without_bullet(line.lstrip()))  # its first sentence may be gone
    return ("\n\n" if re.search(r"\n\s*\n", f"{before}\n") else "\n") + bullet
