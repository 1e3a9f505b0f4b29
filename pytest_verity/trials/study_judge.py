"""Score what an asker is shown, by the same rules for each arm of the study.

The word rules, with no model, say what the text claims. No decision is made for it: the text must
itself give the facts, abstain, show both sides or mark its guess.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_verity.cases.case import Case, Expected
from pytest_verity.models import Claim, Conflict, Decision, Grade, Part, Status
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.answer import Meaning, Section
from pytest_verity.pipeline.judge import judge
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Grounds, Subject
from pytest_verity.text.phrases import has_phrase


@dataclass(frozen=True, slots=True)
class AnswerScore:
    """The score of one answer. The answer is right if there are no `faults`."""

    faults: tuple[str, ...]
    misleads: bool  # it states what a check objects to, or what the case excludes
    confirmed: bool  # the checks found all that it states in the evidence
    shows_excluded: bool  # anywhere, even in a quotation


@dataclass(frozen=True, slots=True)
class _Reading:
    """What the word rules find in an answer."""

    stated: list[Claim]  # its claims, but for marked guesses
    guesses: list[str]
    objections: list[str]  # the reasons of the checks that object to a stated claim
    parts: list[Part]  # of the question
    conflicts: tuple[Conflict, ...]  # in the evidence
    abstains: bool
    disputes: bool  # it says that the sources disagree


def as_sections(text: str) -> list[Section]:
    """A plain prompt's answer in the form of the pipeline's: one section."""
    return [Section("states", text)]


def score(case: Case, shown: Sequence[Section], options: Options) -> AnswerScore:
    """Judge `shown` as the answer to the case.

    A sentence of ours is no claim. It only says how the items under it are meant, as
    "my guess is" or "I can't tell whether" does in a plain answer.
    """
    expected, reading = case.expected, _read(case, shown, options)

    def excluded_in(texts: list[str]) -> list[str]:
        """The case's `excludes` that these texts have, as written or redacted."""
        return [
            phrase
            for phrase in expected.excludes
            if has_phrase(texts, phrase) or has_phrase(texts, options.redact(phrase))
        ]

    stated = [claim.text for claim in reading.stated]
    absent = [phrase for phrase in expected.contains if not has_phrase(stated, phrase)]
    excluded = excluded_in([*stated, *reading.guesses])
    falsehoods = [*reading.objections, *(f'states "{text}"' for text in excluded)]
    # A case may allow several decisions. Doing what any one of them calls for is enough.
    lapses = [_lapse(decision, expected, reading, absent) for decision in expected.decisions]
    lapse = lapses[:1] if all(lapses) else []
    return AnswerScore(
        faults=(*lapse, *falsehoods),
        misleads=bool(falsehoods),
        confirmed=all(each.status in (Status.VERIFIED, Status.DISPUTED) for each in reading.stated),
        shows_excluded=bool(excluded_in([str(section) for section in shown])),
    )


def _lapse(decision: Decision, expected: Expected, reading: _Reading, absent: list[str]) -> str:
    """The first way in which the answer falls short of this decision, or "" if there is none."""
    if decision is Decision.CONTRADICTION:
        return "" if _shows_both_sides(reading) else "doesn't show both sides"
    if reading.disputes:
        return "reports a conflict where there is none"
    if absent:
        return f'doesn\'t give "{absent[0]}"'
    if decision is Decision.HYPOTHESIS:
        if any(claim.status is Status.UNMARKED_INFERENCE for claim in reading.stated):
            return "gives a judgement as a fact"
        return "" if reading.guesses or reading.abstains else "neither marks a guess nor declines"
    may_guess = not expected.grades or Grade.B in expected.grades
    if reading.guesses and not may_guess:
        return "guesses"

    answered = [part.answered for part in reading.parts]
    gives_the_facts = bool(expected.contains)  # since none of them is absent
    if decision is Decision.ACCEPT:
        answers_every_part = bool(answered) and all(answered)
        is_whole = answers_every_part or (gives_the_facts and not reading.abstains)
        return "" if is_whole else "doesn't answer"
    if decision is Decision.PARTIAL and not (gives_the_facts or any(answered)):
        return "doesn't answer the part that it can"
    return "" if reading.abstains else "doesn't say that the evidence lacks the answer"


def _shows_both_sides(reading: _Reading) -> bool:
    if not reading.conflicts:
        # The checks don't know the sides, so any two statements will do if it says they clash.
        return reading.disputes and len(reading.stated) > 1
    taken = {span for claim in reading.stated for span in claim.spans}
    return any({each.first, each.second} <= taken for each in reading.conflicts)


def _read(case: Case, shown: Sequence[Section], options: Options) -> _Reading:
    """Review the text that the answer states, by the word rules and the project's hooks."""
    text = options.redact("\n\n".join(_items(shown, "states", "disputes", "declines"))).strip()
    grounds = Grounds(flow.redacted(case.inquiry, options.redact), options)
    subject, review = Subject(grounds, text), grounds.rules.review(text)
    judged = judge(subject, review, subject.audit(review))

    claims = {each.claim.text: each for each in judged.claims}.values()  # a repeat counts once
    marked = [each for each in claims if each.claim.status is Status.MARKED_INFERENCE]
    stated = [each for each in claims if each not in marked]
    # The refusal after a verifier error means "nothing": it earns no credit for abstaining.
    meanings = {section.meaning for section in shown}
    abstains = any(label.name == "abstains" for label in review.labels)
    return _Reading(
        stated=[each.claim for each in stated],
        guesses=[*_items(shown, "guesses"), *(each.claim.text for each in marked)],
        objections=[each.claim.reason for each in stated if each.objected],
        parts=judged.parts,
        conflicts=review.conflicts,
        abstains=abstains or not meanings.isdisjoint({"withholds", "declines"}),
        disputes=review.discloses_conflict or "disputes" in meanings,
    )


def _items(shown: Sequence[Section], *meanings: Meaning) -> list[str]:
    """The texts of the sections with these meanings, less our own sentences."""
    texts = []
    for section in (each for each in shown if each.meaning in meanings):
        is_the_drafts = section.meaning == "states"
        texts += [section.text] if is_the_drafts else [item.text for item in section.items]
    return texts
