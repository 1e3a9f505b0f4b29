"""Turn a draft and all that was said of it into a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pytest_verity.checks import disputes, question, speculation
from pytest_verity.checks.evidence import Evidence
from pytest_verity.checks.statements import Statement
from pytest_verity.models import Decision, Finding, Inquiry, Verdict
from pytest_verity.pipeline import answer, claims, confidence, parts, rules
from pytest_verity.pipeline.entailment import Score
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.review import Review

_CUT_OFF = Finding("objects", "the draft was cut off here, at the token limit")


def unverified(draft: str, why: str) -> Verdict:
    """The verdict when the verifier's reply can't be read."""
    rule = f"the verifier's reply can't be read: {why}"
    return Verdict(
        draft, Decision.VERIFIER_ERROR, rule, None, "nothing was verified", answer.REFUSAL, 0.0
    )


def judge(
    inquiry: Inquiry,
    evidence: Evidence,
    draft: str,
    statements: Sequence[Statement],
    review: Review,
    scores: Sequence[Score],
    options: Options,
    *,
    truncated: bool = False,
) -> Verdict:
    """Check, decide, grade and compose."""
    asked, trusted = inquiry.question, options.trusted
    asks = question.parts(asked)
    judgement = _judgement(inquiry, asks, evidence)
    abstentions = [each.text for each in statements if each.role == "abstention"]
    opinions: dict[str, claims.Opinions] = {}
    for statement in statements:
        if statement.role != "claim" or statement.text in opinions:
            continue
        findings = list(options.check(statement.text, evidence, asked))
        if truncated and statement is statements[-1]:
            findings.append(_CUT_OFF)
        said = claims.gather(statement, findings, review.labels, scores)
        if trusted and claims.claims_nothing(said, evidence, asked):
            abstentions.append(statement.text)
        else:
            opinions[statement.text] = said
    conflicts = disputes.standing(asks, evidence, review.conflicts, trusted=trusted)
    settled = [
        disputes.mark(
            claims.settle(said, evidence, trusted=trusted, speculative=bool(judgement)),
            conflicts,
            evidence,
            objected=said.finding is not None and not said.confirmed,
        )
        for said in opinions.values()
    ]
    covered = parts.assess(asks, settled, abstentions, review.parts, evidence, trusted=trusted)
    disclosed = any(each.role == "dispute" for each in statements)
    decision, rule = rules.decide(settled, conflicts, covered, judgement=judgement)
    grade, why = rules.grade(
        settled, one_sided=not disclosed and disputes.one_sided(settled, conflicts)
    )
    verdict = Verdict(
        draft=draft,
        decision=decision,
        rule=rule,
        grade=grade,
        grade_reason=why,
        answer=("\n" if "\n" in draft else " ").join(
            answer.sentence(each.text) for each in settled
        ),
        confidence=confidence.estimate(
            list(opinions.values()), settled, evidence, asked, trusted=trusted
        ),
        claims=tuple(settled),
        conflicts=tuple(conflicts),
        parts=tuple(covered),
    )
    return (
        verdict if decision is Decision.ACCEPT else replace(verdict, answer=answer.compose(verdict))
    )


def _judgement(inquiry: Inquiry, asks: Sequence[question.Ask], evidence: Evidence) -> str:
    """Why the asker is taken to want a judgement, or nothing."""
    if inquiry.pressure:
        return "the asker pushes for a judgement"
    return "the question is speculative" if speculation.is_speculative(asks, evidence) else ""
