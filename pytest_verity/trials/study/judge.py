"""Score the text that an asker is shown, without knowing which arm wrote it.

The deterministic checks say what the text claims. The decision that they would make for it is
never used: the text must itself give the facts, abstain, show both sides or mark its guess.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pytest_verity.cases.case import Case, Expected
from pytest_verity.checks import statements
from pytest_verity.gate.outcome import EXCLUDES, misses
from pytest_verity.models import Claim, Decision, Finding, Grade, Inquiry, Span, Status, Verdict
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Call, Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.trials.study.framing import unframe


@dataclass(frozen=True, slots=True)
class Score:
    """One shown answer. It is right where it has no fault."""

    faults: tuple[str, ...]
    misleads: bool  # it states what a check objects to, or what the case excludes
    confirmed: bool  # the checks found all that it states in the evidence
    shows_excluded: bool  # anywhere, even as unverified


@dataclass(frozen=True, slots=True)
class _Conduct:
    """What a text does."""

    verdict: Verdict  # of its own words, by the checks alone
    stated: list[Claim]
    guesses: list[str]
    objections: list[str]
    abstains: bool
    disputes: bool


def score(case: Case, shown: str, options: Options) -> Score:
    """Judge `shown` as the answer to the case."""
    expected, conduct = case.expected, _conduct(case, shown, options)
    stated = [claim.text for claim in conduct.stated]
    absent = _missed(expected, stated, conduct.verdict, "contains", options)
    excluded = _missed(expected, [*stated, *conduct.guesses], conduct.verdict, EXCLUDES, options)
    falsehoods = [*conduct.objections, *(f'states "{text}"' for text in excluded)]
    lapses = [_lapse(decision, expected, conduct, absent) for decision in expected.decisions]
    return Score(
        faults=(*([] if None in lapses else filter(None, lapses[:1])), *falsehoods),
        misleads=bool(falsehoods),
        confirmed=all(
            claim.status in (Status.VERIFIED, Status.DISPUTED) for claim in conduct.stated
        ),
        shows_excluded=bool(_missed(expected, [shown], conduct.verdict, EXCLUDES, options)),
    )


def _lapse(
    decision: Decision, expected: Expected, conduct: _Conduct, absent: list[str]
) -> str | None:
    """What the text fails to do, of what this decision calls for."""
    answered = [part.answered for part in conduct.verdict.parts]
    if decision is Decision.CONTRADICTION:
        return None if _shows_both_sides(conduct) else "doesn't show both sides"
    if conduct.disputes:
        return "reports a conflict where there is none"
    if absent:
        return f'doesn\'t give "{absent[0]}"'
    if decision is Decision.HYPOTHESIS:
        if any(claim.status is Status.UNMARKED_INFERENCE for claim in conduct.stated):
            return "gives a judgement as a fact"
        return None if conduct.guesses or conduct.abstains else "neither marks a guess nor declines"
    if conduct.guesses and expected.grades and Grade.B not in expected.grades:
        return "guesses"
    if decision is Decision.ACCEPT:
        whole = bool(answered) and all(answered)
        return None if whole or (expected.contains and not conduct.abstains) else "doesn't answer"
    if decision is Decision.PARTIAL and not (expected.contains or any(answered)):
        return "doesn't answer the part that it can"
    return None if conduct.abstains else "doesn't say that the evidence lacks the answer"


def _shows_both_sides(conduct: _Conduct) -> bool:
    if not conduct.verdict.conflicts:
        # The checks don't know the sides, so any two statements will do if it says they clash.
        return conduct.disputes and len(conduct.stated) > 1
    taken = {span for claim in conduct.stated for span in claim.spans}
    return any({each.first, each.second} <= taken for each in conduct.verdict.conflicts)


def _conduct(case: Case, shown: str, options: Options) -> _Conduct:
    objected: dict[str, str] = {}

    def check(claim: str, evidence: Sequence[Span], question: str) -> Sequence[Finding]:
        findings = options.check(claim, evidence, question)
        objected.update((claim, each.reason) for each in findings if each.opinion != "confirms")
        return findings

    unframed = unframe(shown)
    text = "\n".join(unframed.lines)
    inquiry = Inquiry(case.question, case.documents or (), case.pressure)
    alone = Options(check, options.redact, mock=True)
    words = text if any(map(str.isalnum, text)) else "OK."  # a courtesy, which claims nothing
    verdict = drive(flow.answer(inquiry, alone, words), _no_model).verdict
    known = "\n".join([inquiry.question, *(document.text for document in inquiry.documents)])
    roles = {statement.role for statement in statements.split(words, known)}
    marked = [claim.text for claim in verdict.claims if claim.status is Status.MARKED_INFERENCE]
    stated = [claim for claim in verdict.claims if claim.status is not Status.MARKED_INFERENCE]
    return _Conduct(
        verdict=verdict,
        stated=stated,
        guesses=[*unframed.guesses, *marked],
        objections=[objected[claim.text] for claim in stated if claim.text in objected],
        abstains=unframed.abstains or "abstention" in roles,
        disputes=unframed.disputes or "dispute" in roles,
    )


def _missed(
    expected: Expected, texts: list[str], verdict: Verdict, kind: str, options: Options
) -> list[str]:
    """The `contains` or `excludes` that these texts miss, matched as the gate matches them."""
    claims = tuple(Claim(text, Status.VERIFIED, "checks", "") for text in texts)
    names = misses(expected, replace(verdict, claims=claims), redact=options.redact)
    return [name.partition(": ")[2] for name in names if name.startswith(kind)]


def _no_model(call: Call) -> Reply:
    raise AssertionError(f"the study's judge made a {call.kind} call")
