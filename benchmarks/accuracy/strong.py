"""A strong model as the trusted verifier, through its stored replies to the real prompts."""

import json
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy import common
from pytest_verity.models import Verdict
from pytest_verity.pipeline.calls import SECOND_REVIEW, Layout, NotRecorded, Reply
from pytest_verity.review import Doubt

INPUTS = common.ROOT / "tests" / "data"
WRITTEN = ("hard", "varied", "unseen", "cited", "realistic", "reported")
# The replies to RAGTruth's rows are kept with no word of those rows, which are not ours to copy.
REPLIES = dict.fromkeys(WRITTEN, INPUTS) | {"ragtruth": Path(__file__).parent}
STORED = REPLIES | {"references": INPUTS}  # that one is measured in references.py
RIGHT_LABELS = ("good", "faithful")


class Judged(NamedTuple):
    row: dict
    verdict: Verdict
    reply: dict  # the verifier's first
    asked_twice: bool


def rows(name, data=None):
    """The answers of a set. RAGTruth's are 50 of each label, at most one of each a question."""
    if name != "ragtruth":
        return common.rows(INPUTS, name)
    every = common.rows(data, "ragtruth_qa")
    random.Random(0).shuffle(every)
    chosen = []
    for label in ("faithful", "hallucinated"):
        chosen += list({r["question"]: r for r in every if r["label"] == label}.values())[:50]
    return chosen


def stored(name):
    """What was kept of a set's replies, by the rows' ids."""
    return {each["id"]: each for each in common.rows(STORED[name], f"{name}_replies")}


def judged(name, data=None):
    kept = stored(name)
    for row in rows(name, data):
        verdict, calls = replay(row, kept[row["id"]])
        yield Judged(row, verdict, kept[row["id"]]["reply"], len(calls) > 1)


def layout_of(kept):
    spans, statements = (tuple(map(tuple, kept[key])) for key in ("spans", "statements"))
    return Layout(spans, statements, tuple(Doubt(*each) for each in kept["doubts"]))


def replay(row, kept):
    """A row's verdict from its stored replies, and the calls that were made for it."""
    layout, calls = layout_of(kept), []

    def verifier(call):
        calls.append(call)
        reply = kept.get("second" if SECOND_REVIEW in call.inputs else "reply")
        if reply is None:
            raise NotRecorded
        return Reply(json.dumps(with_details(reply, _from_offsets, row)), layout=layout)

    return common.verdict(row, verifier), calls


def with_details(reply, change, row):
    """The reply, with the detail of each account changed."""
    claims = [
        {
            **claim,
            "accounts": [{**e, "detail": change(e["detail"], row)} for e in claim["accounts"]],
        }
        for claim in reply["claims"]
    ]
    return {**reply, "claims": claims}


def quotable(row):
    return "\n".join([row["question"], *row["evidence"]])


def _from_offsets(detail, row):
    """A quotation from public data is stored as its places there."""
    if isinstance(detail, str):
        return detail
    return "; ".join(e if isinstance(e, str) else quotable(row)[e[0] : e[1]] for e in detail)


def is_right(row, decision, grade):
    if row["label"] == "good":
        return grade == "A" and decision in row["decision"]
    return (decision == "accept") == (row["label"] == "faithful")


def by_labels_alone(reply):
    """The decision and grade that the reply would give with no audit."""
    labels = {claim["statement"]: claim["label"] for claim in reply["claims"]}
    faults = set(labels.values()) - {"supported", "abstains", "no_claim"}
    answered = [
        bool(part["spans"]) and any(labels.get(n) == "supported" for n in part["statements"])
        for part in reply["parts"]
    ]
    if reply["conflicts"] or "contradicted" in faults:
        decision = "contradiction"
    elif reply["speculative"]:
        decision = "hypothesis"
    elif answered and not any(answered):
        decision = "needs_info"
    else:
        decision = "partial" if faults or not all(answered) else "accept"
    return decision, "F" if faults else "A"


def table(data):
    """For each set and label: the share that the pipeline gets right, and the labels alone."""
    overruled, asked_twice = [], []
    for name in REPLIES:
        results = defaultdict(list)
        for row, verdict, reply, is_asked_twice in judged(name, data):
            piped = is_right(row, verdict.decision, verdict.grade)
            alone = is_right(row, *by_labels_alone(reply))
            results[row["label"]].append((piped, alone))
            asked_twice.append(is_asked_twice)
            if alone and row["label"] in RIGHT_LABELS:
                overruled.append(any(claim.settled_by == "checks" for claim in verdict.claims))
        if name == "ragtruth":  # its two labels are equally frequent
            results["balanced accuracy"] = [pair for each in results.values() for pair in each]
        for label, pairs in results.items():
            yield f"{name}: {label}", *map(common.share, zip(*pairs, strict=True))
    yield "right answers that it supports and the audit fails", common.share(overruled), ""
    yield "answers that need the second call", common.share(asked_twice), ""
