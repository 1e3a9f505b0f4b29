"""The outcome of one case: its result, and which of its expectations it missed."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any

from pytest_verity.cases.case import Case, Expected
from pytest_verity.errors import HookError
from pytest_verity.gate import expectations
from pytest_verity.gate.expectations import Redact
from pytest_verity.gate.report import AuthorKind, CallData, Samples
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Grade, Run, Span
from pytest_verity.text.phrases import has_phrase

_USUAL_CALLS = 2  # one to draft, and one to verify


@dataclass(kw_only=True)
class Outcome:
    """What a case expects and what it got. Your `Metric` and your `verity_expect` hook read it.

    Its texts have been through the `verity_redact` hook. A case with an `error` has no result:
    its decision, grade, draft and answer are None.

    Attributes:
        id, category, tags: As the case gives them.
        path, line: Where the case is. The path starts at pytest's root directory.
        expected_decisions, expected_grades: Any one of each is right. No decision means any, and no
            grade any but F.
        expected_retrieved: The ids of the documents that the app must retrieve.
        decision: Such as "accept" or "needs_info". None if the case `lacks_evidence`.
        grade: "A", "B", "C" or "F", and None where the verifier's reply could not be read.
        draft: What the model or your app wrote.
        answer: What the asker would see once the draft has been verified.
        confidence: From 0 to 1.
        unverified: The text of each claim of the draft that was not verified.
        citations_hold: Whether each marker, such as [2], names a document that supports its
            statement. None if the draft has no marker.
        documents: The evidence that the draft was checked against, as `Document` objects.
        retrieved: The ids of the documents that your app returned. None if it returned none.
        returned: The JSON values that your app returned beside its answer, by name.
        tools: Your app's tool calls, each with its `name` and `arguments`. None if none could be
            seen, which is not the same as none made.
        lacks_evidence: There was no source of evidence, so the draft's claims were not verified.
        misses: For each expectation that was missed, its name and a line on what happened.
        error: Why the case could not be judged, if it could not.
        calls, tokens, latency_ms: What the case cost when it was recorded.

    Example:
        def verity_expect(name, value, outcome):
            if name == "x-tools":
                used = outcome.returned.get("tools", [])
                return used == value or f"expected {value}, but the app used {used}"
    """

    id: str
    path: str
    line: int
    category: str | None
    tags: list[str]
    fingerprint: str
    expected_decisions: list[str]
    expected_grades: list[str]
    expected_retrieved: list[str] = field(default_factory=list)
    decision: str | None = None
    grade: str | None = None
    draft: str | None = None
    answer: str | None = None
    confidence: float | None = None
    unverified: list[str] = field(default_factory=list)
    citations_hold: bool | None = None
    documents: list[Document] = field(default_factory=list)
    retrieved: list[str] | None = None
    returned: dict[str, Any] = field(default_factory=dict)
    tools: list[CallData] | None = None
    lacks_evidence: bool = False
    misses: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    calls: int = 0
    tokens: int = 0
    latency_ms: int = 0

    # The rest is the gate's own bookkeeping.
    author: AuthorKind = "unknown"  # of the draft
    has_conflict: bool = False  # the evidence was found to disagree with itself
    expects: list[str] = field(default_factory=list)  # which of "reference", "criteria", "tools"
    expected_tools: list[str] = field(default_factory=list)  # the names under `tools`
    samples: Samples | None = None  # None for a case with one
    overruled: list[str] = field(default_factory=list)  # the claims that a ruling settled
    unused_rulings: list[str] = field(default_factory=list)  # the words of those that settled none
    unrecorded: bool = False  # the error is one that recording mends
    reprompted: bool = False
    improved: bool = False  # the reprompt gave the better draft
    extra_calls: int = 0  # what the reprompt took
    older_prompts: bool = False
    evidence_unused: bool = False  # the case gave evidence, and the app returned its own
    # A digest of what the model and the app said, taken only where the baseline needs it.
    # It is empty where neither had a say, as in mock mode.
    recording: str | None = None
    scores: dict[str, bool] = field(default_factory=dict)  # for each rate: does the case count?

    @property
    def passed(self) -> bool:
        """Whether the case met every expectation."""
        return self.error is None and not self.misses

    @property
    def invents(self) -> bool:
        """Whether the draft has an unsupported or refuted claim that the case doesn't allow."""
        return self.grade == Grade.F and "grade" in self.misses


def pending_outcome(case: Case, path: str) -> Outcome:
    """The outcome of a case that has no result yet."""
    expected = case.expected
    stated = {
        "reference": expected.reference,
        "criteria": expected.criteria,
        "tools": expected.tools or expected.not_tools,
    }
    return Outcome(
        id=case.id,
        path=path,
        line=case.line,
        category=case.category,
        tags=list(case.tags),
        fingerprint=fingerprint(case),
        expected_decisions=[decision.value for decision in expected.decisions],
        expected_grades=[grade.value for grade in expected.grades],
        expected_retrieved=list(expected.retrieved),
        expects=[key for key, value in stated.items() if value],
        expected_tools=[call.name for call in expected.tools],
    )


def assess(
    case: Case,
    path: str,
    run: Run,
    hooks: Hooks,
    *,
    own_app: bool,
    retrieved_before: Sequence[str] = (),
) -> tuple[Outcome, Run]:
    """Hold a run to its case's expectations.

    `own_app` says that the user's app wrote the draft, and `retrieved_before` what it retrieved
    for the baseline. Returns the outcome, without its scores, and the run as a report may show it.
    Raises `VerityError` where the case expects what can't be judged.
    """
    is_given = case.answer is not None
    missed = expectations.misses(
        case.expected, run.verdict, own_app=own_app, is_given=is_given, redact=hooks.redact
    )
    # Evidence that the case handed to an app proves nothing about what the app can find.
    found = _retrieved(run) if own_app else run.inquiry.documents
    missed |= expectations.retrieval_misses(case.expected, found, retrieved_before, hooks.redact)
    missed |= expectations.rubric_misses(run.marks)
    calls = None if run.tools is None else [expectations.as_data(call) for call in run.tools]
    missed |= expectations.tool_misses(case.expected, calls, hooks.redact)
    run = _redacted(run, hooks.redact, by_model=not (own_app or is_given))
    verdict = run.verdict

    outcome = pending_outcome(case, path)
    outcome.decision = verdict.decision.value if verdict.decision else None
    outcome.grade = verdict.grade.value if verdict.grade else None
    outcome.draft, outcome.answer = verdict.draft, verdict.answer
    outcome.author = "app" if own_app else "case" if is_given else "pipeline"
    outcome.has_conflict = bool(verdict.conflicts)
    if verdict.decision is None:
        outcome.lacks_evidence, outcome.expected_decisions, outcome.expected_grades = True, [], []
    else:
        outcome.confidence = verdict.confidence
    outcome.unverified = [claim.text for claim in verdict.claims if not claim.verified]
    outcome.citations_hold = verdict.citations_hold
    outcome.documents = list(run.inquiry.documents)
    outcome.returned = dict(run.returned)
    if (retrieved := _retrieved(run)) or run.retrieved:
        outcome.retrieved = list(dict.fromkeys(each.id for each in retrieved))
    outcome.evidence_unused = (
        run.retrieved and bool(case.documents) and not case.evidence_is_fallback
    )
    outcome.tools = calls
    outcome.overruled = [claim.text for claim in verdict.claims if claim.settled_by == "overrule"]
    ruled = (hooks.redact(ruling.words) for ruling in case.overrule)
    outcome.unused_rulings = [words for words in ruled if not has_phrase(outcome.overruled, words)]
    outcome.calls, outcome.tokens, outcome.latency_ms = run.calls, run.tokens, run.latency_ms
    outcome.reprompted = len(run.attempts) > 1
    outcome.improved = outcome.reprompted and run.improved
    if outcome.reprompted:
        outcome.extra_calls = max(run.calls - _USUAL_CALLS - case.expected.has_rubric, 0)
    outcome.older_prompts = run.older_prompts

    outcome.expected_retrieved = [hooks.redact(each) for each in case.expected.retrieved]
    outcome.misses = missed  # the hook sees those so far
    missed.update(_custom_misses(case.expected, outcome, hooks))
    outcome.misses = {
        _redacted_name(name, hooks.redact): hooks.redact(message)
        for name, message in missed.items()
    }
    return outcome, run


def _retrieved(run: Run) -> list[Document]:
    """The documents that an app returned, and the results of its tools."""
    origins = ("given", "tool") if run.retrieved else ("tool",)
    return [each for each in run.inquiry.documents if each.origin in origins]


def fingerprint(case: Case) -> str:
    """A digest of what a case asks and expects. Its place, tags, notes and samples may change."""
    expected = case.expected
    groups: list[Sequence[str]] = [
        [case.question, "pressure" if case.pressure else ""],
        [] if case.answer is None else [case.answer],
        [document.text for document in case.documents or ()],
        sorted(expected.decisions),
        sorted(expected.grades),
        sorted(expected.contains),
        sorted(expected.excludes),
    ]
    # These count only where they are used, so that a new key leaves other cases' digests alone.
    optional = {
        "target": case.target,
        "history": [[turn.role, turn.content] for turn in case.history],
        "inputs": dict(case.inputs),
        "asker": case.asker,
        "evidence_is_fallback": case.evidence_is_fallback,
        "metadata": {
            position: [each.title, each.page, each.url]
            for position, each in enumerate(case.documents or ())
            if each.title or each.page or each.url
        },
        "retrieved": sorted(expected.retrieved),
        "says": sorted(expected.says),
        "custom": dict(expected.custom),
        "reference": expected.reference,
        "criteria": sorted(expected.criteria),
        "tools": list(map(expectations.as_data, expected.tools)),
        "not_tools": list(map(expectations.as_data, expected.not_tools)),
        "min_passes": expected.min_passes,
        "overrule": sorted([ruling.words, ruling.status] for ruling in case.overrule),
    }
    if used := {key: value for key, value in optional.items() if value}:
        # Through JSON and back, since a mapping's keys can be sorted only once all are texts.
        groups.append([json.dumps(json.loads(json.dumps(used, default=str)), sort_keys=True)])
    return digest("\x01".join("\x00".join(group) for group in groups))


def digest(text: str) -> str:
    """A short digest of a text, the same whichever line endings it has."""
    content = text.replace("\r\n", "\n").encode("utf-8", "surrogatepass")
    return hashlib.sha256(content).hexdigest()[:16]


def _custom_misses(expected: Expected, outcome: Outcome, hooks: Hooks) -> dict[str, str]:
    missed = {}
    for name, value in expected.custom.items():
        result = hooks.expect(name, value, outcome)
        if result is None:
            raise HookError(
                f"no verity_expect hook takes the key {name} under 'expected'. "
                "Write one in conftest.py, or remove the key"
            )
        if result is not True:
            missed[name] = f"{name}: {result}"
    return missed


# Redaction


def _redacted(run: Run, redact: Redact, *, by_model: bool) -> Run:
    """The run with its documents' ids redacted, and its draft if the model wrote that.

    The pipeline redacts only what it sends to a provider, which leaves these.
    """
    texts = [document.id for document in run.inquiry.documents]
    if by_model:
        texts.append(run.verdict.draft)
    if all(redact(text) == text for text in texts):
        return run

    def hide(value: Any) -> Any:
        if type(value) is str:
            return redact(value)
        if isinstance(value, tuple):
            return tuple(map(hide, value))
        if isinstance(value, Span):  # its text is redacted already, and must fit its offsets
            return replace(value, document=redact(value.document))
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **{f.name: hide(getattr(value, f.name)) for f in fields(value)})
        return value

    documents = tuple(replace(each, id=redact(each.id)) for each in run.inquiry.documents)
    attempts = hide(run.attempts)
    return replace(
        run,
        inquiry=replace(run.inquiry, documents=documents),
        verdict=attempts[-1 if run.improved else 0],
        attempts=attempts,
        reprompt_reason=hide(run.reprompt_reason),
    )


def _redacted_name(name: str, redact: Redact) -> str:
    """A miss's name, redacted. It gains a digest, since two texts may redact to the same."""
    kind, colon, text = name.partition(": ")
    hidden = redact(text) if colon else text
    return name if hidden == text else f"{kind}: {hidden} #{digest(name)}"


def is_same_miss(name: str, stored: str) -> bool:
    """Whether a miss is the one that the baseline names, perhaps from before it was redacted."""
    return name == stored or name.endswith(f" #{digest(stored)}")
