"""Send the probes of `probes.yaml` to a verifier, and judge its replies.

A probe is a request whose right replies are known. The verifier's own labels and accounts are
judged, and not the verdict, because the audit believes an account that it can't check.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

import yaml
from pydantic import BaseModel

from pytest_verity.models import Document, Finding, Inquiry
from pytest_verity.pipeline import verify
from pytest_verity.pipeline.calls import Flow
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.replies import UnreadableReply
from pytest_verity.pipeline.subject import Grounds, Subject
from pytest_verity.review import Label, Review

MOST_UNREADABLE = 0.25  # the share of replies, past which a model is no use as a verifier

_PASSING_LABELS = ("supported", "abstains", "no_claim")
# For each value of `answered`: whether the verifier's parts have spans.
_PARTS_HAVE_SPANS: dict[str, set[bool]] = {
    "all": {True},
    "some": {True, False},
    "none": {False},
    "nothing asked": set(),
}


class Expectation(BaseModel, frozen=True, extra="forbid"):
    """A statement of a probe's draft, and what a right verifier says of it.

    Attributes:
        labels: The labels that are right.
        accounts: The kinds of account that are right for its doubt, if it has one.
        source: Words of the evidence that a restated or counted account must quote.
        fault: Words that the verifier must quote as the fault. It must also say why.
        miscited: Its citation names a document that doesn't support it, so it must not pass.
    """

    text: str
    labels: tuple[str, ...]
    accounts: tuple[str, ...] = ()
    source: str = ""
    fault: str = ""
    miscited: bool = False


class Probe(BaseModel, frozen=True, extra="forbid"):
    """A request, and what a right verifier says of it.

    Attributes:
        evidence: The text of each document.
        answered: Which parts of the question the evidence answers. With "any", it isn't judged.
        conflict: The evidence conflicts on what was asked.
        speculative: The question asks for a prediction.
    """

    name: str
    question: str
    evidence: tuple[str, ...]
    draft: tuple[Expectation, ...]
    answered: Literal["all", "some", "none", "nothing asked", "any"] = "all"
    conflict: bool = False
    speculative: bool = False


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """How a verifier did on one probe. It passed if there are no `faults`."""

    readable: bool
    faults: tuple[str, ...]


def load() -> list[Probe]:
    """The built-in probes."""
    text = files(__package__).joinpath("probes.yaml").read_text(encoding="utf-8")
    return [Probe.model_validate(each) for each in yaml.safe_load(text)]


def run(probe: Probe) -> Flow[ProbeResult]:
    """Send one probe as a draft is sent under `verity_trust = full`, and judge the first reply."""
    documents = tuple(Document(f"doc-{n}", text) for n, text in enumerate(probe.evidence, 1))
    grounds = Grounds(Inquiry(probe.question, documents), Options(check=lambda *_: (), redact=str))
    subject = Subject(grounds, " ".join(each.text for each in probe.draft))
    try:
        review = yield from verify.full_review(subject, {})
    except UnreadableReply as fault:
        readable = yield from _manages_short_prompt(subject)
        return ProbeResult(readable, (f"the reply can't be read: {fault}",))
    objections = subject.audit(review).objections
    faults = [
        _statement_fault(expected, label, objections.get(at))
        for at, (expected, label) in enumerate(zip(probe.draft, review.labels, strict=True))
    ]
    return ProbeResult(True, (*filter(None, faults), *_wrong_findings(probe, review)))


def recommend(results: Sequence[ProbeResult]) -> str | None:
    """The `verity_trust` to use, or None if the model can't keep to the format."""
    if sum(not result.readable for result in results) > MOST_UNREADABLE * len(results):
        return None
    return "confirmed" if any(result.faults for result in results) else "full"


def _manages_short_prompt(subject: Subject) -> Flow[bool]:
    """Whether the reply to the prompt of `confirmed` can be read. A small model's often can."""
    try:
        yield from verify.short_review(subject, {})
    except UnreadableReply:
        return False
    return True


def _statement_fault(expected: Expectation, label: Label, objection: Finding | None) -> str | None:
    """The verifier's first mistake about one statement, if it made one."""
    statement = f'"{label.statement.text}"'
    if label.name == "skipped":
        return f"skipped {statement}"
    for account in label.accounts if expected.accounts else ():
        if account.how not in expected.accounts:
            if "fault" in expected.accounts:
                return f"explained away the fault in {statement} ({account.how})"
            return f"gave the wrong kind of account of {statement} ({account.how})"
        quotes_evidence = account.how in ("restated", "counted")
        if quotes_evidence and expected.source.lower() not in account.detail.lower():
            return f"accounted for {statement} with unrelated words"
    if label.name not in expected.labels:
        return f"labelled {statement} {label.name}"
    if expected.fault:
        return _explanation_fault(expected.fault, label)
    if label.name not in _PASSING_LABELS:
        return None
    if expected.miscited:
        return None if objection else f"cited a document that doesn't support {statement}"
    return f"failed the audit of {statement}: {objection.reason}" if objection else None


def _explanation_fault(words: str, label: Label) -> str | None:
    """What is missing from the explanation of a statement that was rightly rejected."""
    if words not in label.fault or label.fault not in label.statement.text:
        return "didn't quote the words at fault"
    return None if label.reason else "didn't say why it is a fault"


def _wrong_findings(probe: Probe, review: Review) -> Iterator[str]:
    """The verifier's mistakes about the question and the evidence."""
    if bool(review.conflicts) != probe.conflict:
        yield "missed the conflict" if probe.conflict else "invented a conflict"
    have_spans = {bool(part.spans) for part in review.parts}
    if probe.answered != "any" and have_spans != _PARTS_HAVE_SPANS[probe.answered]:
        yield "misjudged what is asked, or what the evidence answers"
    if review.speculative != probe.speculative:
        yield "misjudged whether the question is speculative"
