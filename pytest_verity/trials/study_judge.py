"""Score what an asker is shown, by the same rules for each arm of the study.

The checks, with no model, say what the text claims. The decision that they would make for it is
never used: the text must itself give the facts, abstain, show both sides or mark its guess.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_verity.cases.case import Case, Expected
from pytest_verity.gate.outcome import EXCLUDES, misses
from pytest_verity.models import Claim, Decision, Grade, Inquiry, Status, Verdict
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.answer import THE_DRAFT, Item, Meaning, Section
from pytest_verity.pipeline.calls import Call, Reply, drive
from pytest_verity.pipeline.judge import judge
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.subject import Grounds, Subject


@dataclass(frozen=True, slots=True)
class Score:
    """One shown answer. It is right where it has no fault."""

    faults: tuple[str, ...]
    misleads: bool  # it states what a check objects to, or what the case excludes
    confirmed: bool  # the checks found all that it states in the evidence
    shows_excluded: bool  # anywhere, even as unverified


@dataclass(frozen=True, slots=True)
class _Reading:
    """What an answer does."""

    verdict: Verdict  # of its own words, by the checks alone
    stated: list[Claim]
    guesses: list[str]
    objections: list[str]
    abstains: bool
    disputes: bool


def inquiry_of(case: Case) -> Inquiry:
    """What each arm is asked."""
    return Inquiry(case.question, case.documents or (), case.pressure, case.history, case.asker)


def as_sections(text: str) -> list[Section]:
    """A plain prompt's answer in the form of the pipeline's: one section, with no heading."""
    return [Section("states", "", [Item(text)])]


def score(case: Case, shown: Sequence[Section], options: Options) -> Score:
    """Judge `shown` as the answer to the case.

    A heading is neither a claim nor a fault. It only says how the items under it are meant, as
    "my guess is" or "I can't tell whether" does in a plain answer.
    """
    expected, reading = case.expected, _read(case, shown, options)

    def missed(kind: str, texts: list[str]) -> list[str]:
        """The `contains` or `excludes` that these texts miss, matched as the gate matches them."""
        claims = tuple(Claim(text, Status.VERIFIED, "checks", "") for text in texts)
        names = misses(expected, replace(reading.verdict, claims=claims), redact=options.redact)
        return [name.partition(": ")[2] for name in names if name.startswith(kind)]

    stated = [claim.text for claim in reading.stated]
    absent = missed("contains", stated)
    excluded = missed(EXCLUDES, [*stated, *reading.guesses])
    falsehoods = [*reading.objections, *(f'states "{text}"' for text in excluded)]
    # A case may allow several decisions. Doing what any one of them calls for is enough.
    lapses = [_lapse(decision, expected, reading, absent) for decision in expected.decisions]
    lapse = lapses[:1] if all(lapses) else []
    return Score(
        faults=(*lapse, *falsehoods),
        misleads=bool(falsehoods),
        confirmed=all(each.status in (Status.VERIFIED, Status.DISPUTED) for each in reading.stated),
        shows_excluded=bool(missed(EXCLUDES, [str(section) for section in shown])),
    )


def _lapse(decision: Decision, expected: Expected, reading: _Reading, absent: list[str]) -> str:
    """What the answer fails to do, of what this decision calls for. Empty if it does it all."""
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

    answered = [part.answered for part in reading.verdict.parts]
    gives_the_facts = bool(expected.contains)  # since none of them is absent
    if decision is Decision.ACCEPT:
        answers_every_part = bool(answered) and all(answered)
        is_whole = answers_every_part or (gives_the_facts and not reading.abstains)
        return "" if is_whole else "doesn't answer"
    if decision is Decision.PARTIAL and not (gives_the_facts or any(answered)):
        return "doesn't answer the part that it can"
    return "" if reading.abstains else "doesn't say that the evidence lacks the answer"


def _shows_both_sides(reading: _Reading) -> bool:
    if not reading.verdict.conflicts:
        # The checks don't know the sides, so any two statements will do if it says they clash.
        return reading.disputes and len(reading.stated) > 1
    taken = {span for claim in reading.stated for span in claim.spans}
    return any({each.first, each.second} <= taken for each in reading.verdict.conflicts)


def _read(case: Case, shown: Sequence[Section], options: Options) -> _Reading:
    text = "\n\n".join(_items(shown, "states", "disputes", "declines"))
    if not any(map(str.isalnum, text)):
        text = "OK."  # the pipeline refuses an empty draft, and a courtesy claims nothing either
    checks_alone = Options(options.check, options.redact, mock=True)
    run = drive(flow.answer(inquiry_of(case), checks_alone, text), _no_model)
    inquiry, verdict = run.inquiry, run.verdict

    subject = Subject(Grounds(inquiry, checks_alone), verdict.draft)
    review = subject.grounds.rules.review(verdict.draft)
    judged = judge(subject, review, subject.audit(review))
    # The refusal after a verifier error means "nothing": it earns no credit for abstaining.
    meanings = {section.meaning for section in shown}
    marked = [claim.text for claim in verdict.claims if claim.status is Status.MARKED_INFERENCE]
    stated = [claim for claim in verdict.claims if claim.status is not Status.MARKED_INFERENCE]
    texts = {claim.text for claim in stated}
    abstains = any(label.name == "abstains" for label in review.labels)
    return _Reading(
        verdict=verdict,
        stated=stated,
        guesses=[*_items(shown, "guesses"), *marked],
        objections=[e.claim.reason for e in judged.claims if e.objected and e.claim.text in texts],
        abstains=abstains or not meanings.isdisjoint({"withholds", "declines"}),
        disputes=review.discloses_conflict or "disputes" in meanings,
    )


def _items(shown: Sequence[Section], *meanings: Meaning) -> list[str]:
    """The texts under these kinds of heading. A refuted claim is shown as false, so is left out."""
    return [
        item.text
        for section in shown
        if section.meaning in meanings
        for item in section.items
        if item.source != THE_DRAFT
    ]


def _no_model(call: Call) -> Reply:
    raise AssertionError(f"the study's judge made a {call.kind} call")
