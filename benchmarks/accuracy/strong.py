"""A strong model as the trusted verifier: its prompts written out, and its replies read back.

    python -m benchmarks.accuracy.strong prompts DATA FOLDER    # batches for a model to answer
    python -m benchmarks.accuracy.strong keep DATA FOLDER       # store its replies

A batch shows no label and no id, and never two answers to one question. The model writes
`NAME.replies.jsonl` beside each batch, with a line `{"request": 1, "reply": {...}}` for each.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.accuracy import common
from pytest_verity.pipeline.calls import Layout, Reply
from pytest_verity.pipeline.prompts import FULL_VERSION

INPUTS = common.ROOT / "tests" / "data"
# The replies to RAGTruth's rows are kept with no word of those rows, which are not ours to copy.
REPLIES = {"realistic": INPUTS, "reported": INPUTS, "ragtruth": Path(__file__).parent}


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


def judged(name, data=None):
    """Each row with its verdict and the verifier's own reply."""
    kept = {each["id"]: each for each in common.rows(REPLIES[name], f"{name}_replies")}
    for row in rows(name, data):
        stored = kept[row["id"]]
        layout = Layout(*(tuple(map(tuple, stored[key])) for key in ("spans", "statements")))
        reply = Reply(json.dumps(stored["reply"]), layout=layout, prompt_version=FULL_VERSION)
        yield row, common.verdict(row, lambda call, reply=reply: reply), stored["reply"]


def is_right(row, decision, grade):
    if row["label"] == "good":
        return grade == "A" and decision in row["decision"]
    return (decision == "accept") == (row["label"] == "faithful")


def by_labels_alone(reply):
    """The decision and grade that the reply would give with no check at all."""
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
    elif not any(answered):
        decision = "needs_info"
    else:
        decision = "partial" if faults or not all(answered) else "accept"
    return decision, "F" if faults else "A"


def table(data):
    """For each set and label: the share that the pipeline gets right, and the labels alone."""
    for name in REPLIES:
        results = defaultdict(list)
        for row, verdict, reply in judged(name, data):
            piped = is_right(row, verdict.decision, verdict.grade)
            results[row["label"]].append((piped, is_right(row, *by_labels_alone(reply))))
        if name == "ragtruth":  # its two labels are equally frequent
            results["balanced accuracy"] = [pair for each in results.values() for pair in each]
        for label, pairs in results.items():
            yield f"{name}: {label}", *map(common.share, zip(*pairs, strict=True))


def _batches(data):
    """The rows in a shuffled order, split so that two with one question never meet."""
    batches = defaultdict(list)
    for name in REPLIES:
        shuffled, seen = rows(name, data), Counter()
        random.Random(1).shuffle(shuffled)
        for row in shuffled:
            group = "public" if name == "ragtruth" else "written"
            # Which of a pair comes first is chance, so a batch has both labels.
            turn = (seen[row["question"]] + common.fold(row, 2)) % 2
            seen[row["question"]] += 1
            batches[f"{group}-{turn + 1}"].append((name, row))
    for batch in batches.values():
        random.Random(2).shuffle(batch)
    return batches


def _call(row):
    calls = []
    common.verdict(row, lambda call: calls.append(call) or Reply("{}"))
    return calls[0]


def write_prompts(data, folder):
    layouts = {}
    for title, batch in _batches(data).items():
        calls = [_call(row) for _, row in batch]
        prompts = [call.prompt() for call in calls]
        lines = ["# SYSTEM PROMPT, the same for each request", prompts[0].messages[0]["content"]]
        lines += ["# JSON SCHEMA OF EACH REPLY", json.dumps(prompts[0].schema)]
        for number, prompt in enumerate(prompts, 1):
            lines += [f"# REQUEST {number}", prompt.messages[-1]["content"]]
        (folder / f"{title}.txt").write_text("\n\n".join(lines) + "\n", "utf-8")
        layouts[title] = [call.layout for call in calls]
    (folder / "layouts.json").write_text(json.dumps(layouts, default=_offsets), "utf-8")


def _offsets(layout):
    return {"spans": layout.spans, "statements": layout.statements}


def keep_replies(data, folder):
    layouts, kept = json.loads((folder / "layouts.json").read_text("utf-8")), defaultdict(list)
    for title, batch in _batches(data).items():
        replies = {e["request"]: e["reply"] for e in common.rows(folder, f"{title}.replies")}
        for number, ((name, row), layout) in enumerate(zip(batch, layouts[title], strict=True), 1):
            reply = _without_quotations(replies[number]) if name == "ragtruth" else replies[number]
            kept[name].append({"id": row["id"], "reply": reply, **layout})
    for name, entries in kept.items():
        entries.sort(key=lambda entry: entry["id"])
        lines = (json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in entries)
        (REPLIES[name] / f"{name}_replies.jsonl").write_text("\n".join(lines) + "\n", "utf-8")


def _without_quotations(reply):
    """The reply less the words at fault, the parts' names, and any working that quotes."""
    claims = [
        {**claim, "fault": "", "working": [line for line in claim["working"] if "=" in line]}
        for claim in reply["claims"]
    ]
    return {**reply, "claims": claims, "parts": [{**part, "part": ""} for part in reply["parts"]]}


if __name__ == "__main__":
    action, *folders = sys.argv[1:]
    {"prompts": write_prompts, "keep": keep_replies}[action](*map(Path, folders))
