"""Which of a case's expectations a result misses: each one's name, and a line on what happened.

A baseline stores the names, so their spelling is part of its format.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pytest_verity.cases.case import Expected
from pytest_verity.display import listed, one_line
from pytest_verity.errors import VerityError
from pytest_verity.gate.report import CallData
from pytest_verity.gate.tools import call_text, calls_text, fits
from pytest_verity.models import Decision, Document, Grade, Mark, Status, ToolCall, Verdict
from pytest_verity.pipeline.flow import with_texts
from pytest_verity.text.phrases import has_phrase, readings

Redact = Callable[[str], str]
Misses = dict[str, str]

# How the names of these misses begin. The text, id or call that was expected follows.
EXCLUDES = "excludes: "
RETRIEVED = "retrieved: "
REFERENCE = "reference: "
CRITERIA = "criteria: "
TOOLS = "tools: "
NOT_TOOLS = "not_tools: "

LONGEST_CLAIM = 200  # characters of a claim that a miss quotes


def misses(
    expected: Expected,
    verdict: Verdict,
    *,
    own_app: bool = False,
    is_given: bool = False,
    redact: Redact = str,
) -> Misses:
    """The misses of a verdict's decision, grade and words.

    With `own_app`, the draft is what the application's users would see, so an excluded text is
    a miss anywhere in it. A draft that `is_given` by the case, with its decision, may be wrong on
    purpose. `redact` is what was done to the draft, and must hide no such text.
    """
    if verdict.decision is None:
        _require_more_than_a_verdict(expected)
        missed = {}
    else:
        missed = _verdict_misses(expected, verdict, is_given=is_given, redact=redact)
    verified = [claim.text for claim in verdict.claims if claim.verified]
    draft = readings(verdict.draft) if expected.says or own_app else ()
    for text in expected.contains:
        if verdict.decision is None and not has_phrase(draft, text):
            missed[f"contains: {text}"] = f'contains: the draft does not have "{text}"'
        elif verdict.decision and not has_phrase(verified, text):
            missed[f"contains: {text}"] = f'contains: no verified claim has "{text}"'
    for text in expected.says:
        if not has_phrase(draft, text):
            missed[f"says: {text}"] = f'says: the draft does not have "{text}"'
    for text in expected.excludes:
        forms = {text, redact(text).strip() or text}
        if any(has_phrase(verified, form) for form in forms):
            missed[EXCLUDES + text] = f'excludes: a verified claim has "{text}"'
        if own_app and any(has_phrase(draft, form) for form in forms):
            missed[f"answer excludes: {text}"] = f'excludes: the app\'s answer has "{text}"'
    return missed


def retrieval_misses(
    expected: Expected, documents: Sequence[Document], before: Sequence[str], redact: Redact
) -> Misses:
    """The documents that weren't retrieved. `before` has the ids that the baseline holds."""
    missed = {}
    ids = list(dict.fromkeys(document.id for document in documents))
    found = f"got {listed(ids)}" if ids else "but the app returned no document"
    for wanted in expected.retrieved:
        named = [each for each in ids if _is_named(each, wanted)]
        # A name without its folder fits many documents. The baseline says which one was meant.
        meant = [each for each in before if _is_named(each, wanted)]
        if not named:
            missed[RETRIEVED + wanted] = f"retrieved: expected {wanted}, {found}"
        elif meant and wanted not in named and set(meant).isdisjoint(map(redact, named)):
            missed[RETRIEVED + wanted] = (
                f"retrieved: expected {meant[0]}, as in the baseline, {found}"
            )
    return missed


def rubric_misses(marks: Sequence[Mark]) -> Misses:
    """The facts of the reference that the answer lacks or denies, and the criteria it breaks."""
    missed = {}
    for mark in (each for each in marks if not each.met):
        name = (REFERENCE if mark.key == "reference" else CRITERIA) + mark.text
        quoted = f' ("{one_line(mark.quote, LONGEST_CLAIM)}")' if mark.quote else ""
        # To deny a fact is another miss than to leave it out.
        name += " (contradicted)" if mark.key == "reference" and mark.quote else ""
        missed[name] = f'{mark.key}: "{mark.text}": {mark.reason or "it is not met"}{quoted}'
    return missed


def tool_misses(expected: Expected, calls: Sequence[CallData] | None, redact: Redact) -> Misses:
    """The calls that weren't made, and the forbidden ones that were. `calls` are redacted."""
    if not (expected.tools or expected.not_tools):
        return {}
    if calls is None:
        raise VerityError(
            "this case has 'tools' or 'not_tools', but no tool call could be seen. Its target must "
            "call a model on a host that isn't in verity_live_hosts, or return its messages"
        )
    missed = {}
    for wanted in (as_data(each, redact) for each in expected.tools):
        if not any(fits(call, wanted) for call in calls):
            text = _wanted_text(wanted)
            missed[TOOLS + text] = f"tools: expected {text}, but the app called {calls_text(calls)}"
    for forbidden in (as_data(each, redact) for each in expected.not_tools):
        if made := [call for call in calls if fits(call, forbidden)]:
            name = NOT_TOOLS + _wanted_text(forbidden)
            missed[name] = f"not_tools: the app called {calls_text(made)}"
    return missed


def as_data(call: ToolCall, redact: Redact = str) -> CallData:
    """A call as an outcome, a baseline and a report hold it."""
    return CallData(name=call.name, arguments=with_texts(dict(call.arguments), redact))


def _wanted_text(call: CallData) -> str:
    return call_text(call) if call["arguments"] else call["name"]


def _verdict_misses(
    expected: Expected, verdict: Verdict, *, is_given: bool, redact: Redact
) -> Misses:
    missed = {}
    if expected.decisions and verdict.decision not in expected.decisions:
        wanted = " or ".join(expected.decisions)
        missed["decision"] = f"decision: expected {wanted}, got {verdict.decision}"
    elif not expected.decisions and verdict.decision is Decision.VERIFIER_ERROR:
        missed["decision"] = f"decision: got {verdict.decision}, so nothing checked the answer"
    if expected.grades and verdict.grade not in expected.grades:
        wanted = " or ".join(expected.grades)
        missed["grade"] = f"grade: expected {wanted}, got {verdict.grade or 'none'}"
    elif verdict.grade is Grade.F and not expected.grades and not (is_given and expected.decisions):
        claim = next(c for c in verdict.claims if c.status in (Status.UNSUPPORTED, Status.REFUTED))
        quoted = one_line(redact(claim.text), LONGEST_CLAIM)
        missed["grade"] = f'grade: got F, for the {claim.status} claim "{quoted}"'
    return missed


def _require_more_than_a_verdict(expected: Expected) -> None:
    """Raise `VerityError` if the case expects nothing that can be judged without evidence."""
    of_words = expected.has_rubric or expected.says or expected.excludes
    if not (of_words or expected.tools or expected.not_tools or expected.custom):
        raise VerityError(
            "the case has no evidence, the app returned none, and no call to a model was seen, so "
            "nothing can be judged. Give the case its evidence or a reference, or return "
            "(answer, evidence)"
        )


def _is_named(document_id: str, wanted: str) -> bool:
    """Whether the id is `wanted`, or a path that ends in it: docs/shipping.md is shipping.md."""
    path, ending = (each.replace("\\", "/").removeprefix("./") for each in (document_id, wanted))
    return f"/{path}".endswith(f"/{ending}")
