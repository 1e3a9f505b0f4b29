"""The shape of the JSON report, which every other report and `verity compare` work from.

`reports/json.py` builds one, and checks a stored one against these types.
"""

from typing import Any, Literal, NotRequired

# Before Python 3.12, pydantic can't read the standard library's.
from typing_extensions import TypedDict

CaseStatus = Literal["passed", "failed", "known_miss", "error"]
StatusChange = Literal["new", "regressed", "fixed"]
# Who wrote a draft: a target, the case's fixed `answer`, or our own prompt.
AuthorKind = Literal["app", "case", "pipeline", "unknown"]


class CallData(TypedDict):
    """A call to a tool."""

    name: str
    arguments: dict[str, Any]


class FailingSample(TypedDict):
    """The worst sample of a case. Its `number` counts from 1."""

    number: int
    draft: str
    misses: list[str]


class Samples(TypedDict):
    """How a case did that was recorded several times."""

    count: int
    passes: int
    min_passes: int
    failing: FailingSample | None
    mistakes: list[str]  # the kinds that any sample made, even if enough others passed


class Graded(TypedDict):
    """A decision and a grade. A case with an error, or with no evidence, has neither."""

    decision: str | None
    grade: str | None


class OldResult(Graded):
    """A case's result in the baseline. Its texts are None where the baseline doesn't hold them."""

    misses: list[str]
    draft: str | None
    unverified: list[str] | None
    retrieved: list[str] | None
    tools: list[CallData] | None
    passes: int | None  # of its samples, if it had several
    sample_mistakes: list[str]  # as `Samples` has them


class OutcomeFields(Graded):
    """The fields of an `Outcome` that a report has under their own names."""

    id: str
    path: str
    line: int
    category: str | None
    tags: list[str]
    fingerprint: str
    error: str | None
    author: AuthorKind
    draft: str | None
    answer: str | None
    confidence: float | None
    unverified: list[str]
    retrieved: list[str] | None
    tools: list[CallData] | None
    samples: Samples | None
    overruled: list[str]
    unused_rulings: list[str]
    lacks_evidence: bool
    has_conflict: bool
    citations_hold: bool | None
    calls: int
    tokens: int
    latency_ms: int
    reprompted: bool
    improved: bool
    extra_calls: int
    scores: dict[str, bool]
    unrecorded: bool
    older_prompts: bool
    evidence_unused: bool
    recording: str | None


class ReportedDocument(TypedDict):
    """A document that a draft was checked against."""

    id: str
    text: str


class Expectations(TypedDict):
    """What a case has under `expected`."""

    decision: list[str]
    grade: list[str]
    retrieved: list[str]
    contains: list[str]
    excludes: list[str]
    says: list[str]
    reference: str | None
    criteria: list[str]
    tools: list[CallData]
    not_tools: list[CallData]
    custom: dict[str, Any]


class ReportedCase(OutcomeFields):
    """One case of a report. Its claims, conflicts and parts are as a trace has them."""

    outcome: CaseStatus
    change: StatusChange | None
    changed: bool  # its answer is a new one, and no better or worse
    misses: list[str]  # a line for each miss, and for each other way in which it got worse
    missed: dict[str, str]  # the misses alone, by name
    baseline: OldResult | None
    edited: OldResult | None  # its result in the baseline before the case was edited
    question: str
    pressure: bool
    history: list[dict[str, str]]
    asker: str | None
    rule: str | None
    grade_reason: str | None
    reprompt_reason: str | None
    claims: list[dict[str, Any]]
    conflicts: list[dict[str, Any]]
    parts: list[dict[str, Any]]
    marks: list[dict[str, Any]]  # for each fact of the reference, and each criterion
    documents: list[ReportedDocument]
    expected: Expectations


class MetricRow(TypedDict):
    """One metric: its value with an interval, and how it compares with the baseline's."""

    value: float | None
    n: int
    low: float | None
    high: float | None
    count: int | None
    kind: Literal["rate", "amount"]
    lower_is_better: bool
    baseline: float | None
    change: float | None
    thresholds: list[str]
    verdict: str | None
    # Ids of cases: those that count against a rate, had an error, got worse and got better.
    against: list[str]
    errors: list[str]
    worse: list[str]
    better: list[str]
    moved_by_errors: bool  # it would be no worse without the cases that had an error


class RunSummary(TypedDict):
    """How the run was made, as `RunFacts` has it, and how much of the project it covered."""

    source: str
    reprompt: str | None
    nli_model: str | None
    live_hosts: list[str]
    overrides: list[str]
    chosen: list[str]
    is_selection: bool
    request_changes: list[str]
    reused: int
    rerun: list[str]
    mishaps: list[dict[str, Any]]
    complete: bool
    collected: int
    ran: int
    compared: bool  # with a baseline
    not_run: list[str]
    ignored: list[str]
    strays: list[str]
    mergeable: NotRequired[bool]  # False: the report holds too little to judge its cases again


class Cause(TypedDict):
    """A reason why the gate failed, with the cases or the metric behind it."""

    text: str
    cases: list[str]
    metric: str | None


class GateSummary(TypedDict):
    """Whether the gate passed, and if not, why and what to do."""

    passed: bool
    reasons: list[str]
    causes: list[Cause]
    advice: str | None
    tolerated: list[str]


class Report(TypedDict):
    """A whole run. The lists from `regressed` to `vanished` hold ids of cases."""

    version: int
    mode: str
    model: str
    run: RunSummary
    gate: GateSummary
    notes: list[str]
    metrics: dict[str, MetricRow]
    categories: dict[str, dict[str, int]]
    confusion: dict[str, dict[str, int]]
    regressed: list[str]
    fixed: list[str]
    changed: list[str]
    edited: list[str]
    vanished: list[str]
    reprompts: dict[str, int]
    cases: list[ReportedCase]
