"""Mark a draft against its case's rubric: the reference answer and the criteria.

This is a call of its own to the verifier model. So a rubric never sways the check of the claims,
and an edit to it costs only this call.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pytest_verity.errors import ProviderError
from pytest_verity.models import Inquiry, Mark, Run
from pytest_verity.pipeline import flow, model_json, prompts
from pytest_verity.pipeline.calls import ChatCall, Flow, Meter, Prompt, Reply, Steps
from pytest_verity.pipeline.options import Options
from pytest_verity.pipeline.prompts import BOOLEAN, NUMBER, TEXT, array_of, object_of, quote
from pytest_verity.pipeline.replies import UnreadableReply, keys_of
from pytest_verity.text.phrases import has_phrase, readings

_VERDICTS = ("given", "avoided", "missing", "contradicted")
_GAP = re.compile(r"\[?(?:…|\.\.\.)\]?")  # between two stretches of a quotation
_NOT_QUOTED = "the judge's quotation for it is not in the answer"

_INSTRUCTIONS = f"""\
You mark an assistant's answer against a reference answer and some criteria, which its team wrote. \
Take the reference as true, and use no outside facts but everyday knowledge. Judge meaning, in any \
language: wording, order, length and notation don't matter, and nor does anything that the answer \
adds, unless it goes against the reference or a criterion. {prompts.DATA}

Reply with one JSON object that has two keys.

"facts": one entry for each separate fact of the reference that answers the question, such as a \
yes or no, a figure, a step, or a condition that the asker needs. A reference may be terse, or \
describe what the assistant should do. Leave out what doesn't answer this question: notes to \
colleagues, sources, courtesies, background and asides. Where it allows alternatives, they are one \
fact, and any of them will do. A reference has at least one fact. With no reference, give none.
- "fact": the reference's own words for it, copied.
- "quote": the answer's words that give it or contradict it, copied exactly. Join separate \
stretches with "…". Otherwise "".
- "verdict", the first of these that fits:
  "contradicted": the answer says otherwise, anywhere in it, or gives it for another subject.
  "given": the answer says it, or it follows plainly from what the answer says. A bare mention, a \
vaguer statement or one guess among several is not enough.
  "avoided": the reference says what the answer must not say or do, and it doesn't.
  "missing": otherwise.

"criteria": one entry for every criterion. Hold the answer to all that it asks, and to no more.
- "criterion": its number.
- "quote": the answer's words that best show whether it is met, copied in the same way. It is "" \
only if the criterion turns on something that the answer doesn't have.
- "why": one short sentence.
- "met": true or false."""

_SCHEMA = object_of(
    facts=array_of(object_of(fact=TEXT, quote=TEXT, verdict={**TEXT, "enum": list(_VERDICTS)})),
    criteria=array_of(object_of(criterion=NUMBER, quote=TEXT, why=TEXT, met=BOOLEAN)),
)


class Rubric(NamedTuple):
    """What a case says of a right answer in its own words."""

    reference: str | None
    criteria: Sequence[str]


def marked(run: Run, rubric: Rubric, options: Options) -> Steps[Run]:
    """The run with its marks, and their cost. Raises `ProviderError` for an unreadable reply."""
    redact, meter = options.redact, Meter()
    reference = rubric.reference and redact(rubric.reference)
    rubric = Rubric(reference, [redact(each) for each in rubric.criteria])
    marks = yield from meter.count(_marks(run.inquiry, run.verdict.draft, rubric, options))
    return replace(
        run,
        marks=marks,
        calls=run.calls + meter.calls,
        tokens=run.tokens + meter.tokens,
        latency_ms=run.latency_ms + meter.latency_ms,
        older_prompts=run.older_prompts or meter.older_prompts,
    )


def _marks(
    inquiry: Inquiry, draft: str, rubric: Rubric, options: Options
) -> Flow[tuple[Mark, ...]]:
    inputs = {**flow.inputs_of(inquiry), "draft": draft, **rubric._asdict()}
    del inputs["evidence"], inputs["pressure"]
    room = prompts.room_for_review(draft)
    call = ChatCall("rubric", inputs, lambda: _prompt(inquiry, draft, rubric), room=room)
    while True:
        reply = yield call
        try:
            return _read(reply, draft, rubric)
        except UnreadableReply as fault:
            if not (options.forget_review and options.forget_review(inputs)):
                advice = "Raise verity_max_tokens" if reply.truncated else "Record it again"
                raise ProviderError(
                    f"the verifier's reply on the reference and criteria can't be read: {fault}. "
                    f"{advice}"
                ) from None


def _prompt(inquiry: Inquiry, draft: str, rubric: Rubric) -> Prompt:
    criteria = [f"{number}. {quote(text)}" for number, text in enumerate(rubric.criteria, 1)]
    lines = [
        *prompts.earlier_lines(inquiry),
        f"Question: {quote(inquiry.question)}",
        f"Answer: {quote(draft)}",
        f"Reference: {quote(rubric.reference) if rubric.reference else 'none'}",
        *(["Criteria:", *criteria] if criteria else ["Criteria: none"]),
    ]
    return Prompt(prompts.chat(_INSTRUCTIONS, [], "\n".join(lines)), _SCHEMA)


def _read(reply: Reply, draft: str, rubric: Rubric) -> tuple[Mark, ...]:
    """A mark for each fact and each criterion. Raises `UnreadableReply` if any is left unjudged."""
    text = model_json.mended(model_json.END_OF_THOUGHTS.split(reply.text)[-1])
    objects = [keys_of(found.value) for found in model_json.values(text)]
    sheets = [each for each in objects if not each.keys().isdisjoint(("facts", "criteria"))]
    if reply.truncated or not sheets:
        raise UnreadableReply(
            "it was cut off" if reply.truncated else "it holds no JSON with marks"
        )
    if any(each != sheets[0] for each in sheets):
        raise UnreadableReply("it holds several different verdicts")
    facts = [_fact(each, draft) for each in _entries(sheets[0], "facts") if rubric.reference]
    if rubric.reference and not facts:
        raise UnreadableReply("it lists no fact of the reference")
    return (*facts, *_criteria(_entries(sheets[0], "criteria"), draft, rubric.criteria))


def _entries(sheet: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return list(map(keys_of, sheet[key])) if isinstance(sheet.get(key), list) else []


def _fact(entry: dict[str, Any], draft: str) -> Mark:
    fact, words, verdict = (_text(entry, key) for key in ("fact", "quote", "verdict"))
    verdict = verdict.lower()
    if not fact or verdict not in _VERDICTS:
        raise UnreadableReply("a fact has no words, or no known verdict")
    quoted = words if _is_quoted(words, draft) else ""
    if verdict == "missing":
        return Mark("reference", fact, False, "the answer leaves it out")
    if verdict == "contradicted":
        return Mark("reference", fact, False, "the answer contradicts it", quoted)
    if verdict == "avoided":
        return Mark("reference", fact, True, "the answer avoids it")
    return Mark(
        "reference", fact, bool(quoted), "the answer gives it" if quoted else _NOT_QUOTED, quoted
    )


def _criteria(entries: list[dict[str, Any]], draft: str, criteria: Sequence[str]) -> Iterator[Mark]:
    for number, criterion in enumerate(criteria, 1):
        own = [each for each in entries if _text(each, "criterion") in (str(number), criterion)]
        verdicts = {_text(each, "met").lower() for each in own}
        if verdicts not in ({"true"}, {"false"}):
            raise UnreadableReply(f"it has no one verdict on criterion {number}")
        words, why, is_met = _text(own[0], "quote"), _text(own[0], "why"), "true" in verdicts
        quoted = words if _is_quoted(words, draft) else ""
        if is_met and words != quoted:
            is_met, why = False, _NOT_QUOTED
        yield Mark("criteria", criterion, is_met, why, quoted)


def _text(entry: dict[str, Any], key: str) -> str:
    return "" if entry.get(key) is None else " ".join(str(entry[key]).split())


def _is_quoted(words: str, draft: str) -> bool:
    """Whether the draft has each stretch of a quotation, and there is at least one."""
    stretches = [each.strip(' "“”.,;:') for each in _GAP.split(words)]
    found = [has_phrase(readings(draft), each) for each in stretches if each]
    return bool(found) and all(found)
