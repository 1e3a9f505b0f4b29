"""Run the pipeline on scripted replies."""

import json

from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import SECOND_REVIEW, NotRecorded, Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

HOOKS = Hooks()


def inquiry(question, evidence, pressure=False):
    texts = [evidence] if isinstance(evidence, str) else evidence
    documents = tuple(Document(f"doc{n}", text) for n, text in enumerate(texts, 1))
    return Inquiry(question, documents, pressure)


def checked(question, evidence, answer=None, *, pressure=False):
    """The verdict of the rules alone."""
    steps = flow.answer(
        inquiry(question, evidence, pressure), Options.of(Settings(), HOOKS), answer
    )
    return drive(steps, None).verdict


def review(*labels, parts=(), conflicts=()):
    """A verifier's reply. Each label is `("supported", [1])`."""
    claims = [
        {"statement": number, "spans": spans, "label": label}
        for number, (label, spans) in enumerate(labels, 1)
    ]
    parts = [{"part": part, "spans": spans} for part, spans in parts]
    return json.dumps({"claims": claims, "parts": parts, "conflicts": list(conflicts)})


def scripted(
    question, evidence, *replies, given=None, pressure=False, calls=None, second=None, **settings
):
    """The run in which the model gives these replies, in order. It must use them all.

    If the verifier is asked once more, its reply is `second`, or else there is none.
    """
    left = [reply if isinstance(reply, Reply) else Reply(reply) for reply in replies]

    def reply(call):
        if SECOND_REVIEW in call.inputs and second is None:
            raise NotRecorded
        if calls is not None:
            calls.append(call)
        return Reply(second) if SECOND_REVIEW in call.inputs else left.pop(0)

    options = Options.of(Settings(mode="api", model="scripted", **settings), HOOKS)
    run = drive(flow.answer(inquiry(question, evidence, pressure), options, given), reply)
    assert not left
    return run


def full_review(*labels, parts=None, conflicts=(), speculative=False):
    """A reply to the full prompt. Each label is `(label, spans)`, and then any further keys.

    A part is `(words, spans, statements)`. By default, span 1 and every statement answer the one.
    """
    claims = [
        {"statement": number, "spans": spans, "label": label, **(more[0] if more else {})}
        for number, (label, spans, *more) in enumerate(labels, 1)
    ]
    parts = parts or [("it", [1], list(range(1, len(labels) + 1)))]
    parts = [dict(zip(("part", "spans", "statements"), part, strict=True)) for part in parts]
    return json.dumps(
        {"claims": claims, "parts": parts, "conflicts": conflicts, "speculative": speculative}
    )


def accounts(*given):
    """The further keys of a label that accounts for doubts 1, 2 and so on, as `(how, detail)`."""
    keys = ("how", "detail", "approximate")
    listed = [dict(zip(keys, each, strict=False), doubt=n) for n, each in enumerate(given, 1)]
    return {"accounts": listed}
