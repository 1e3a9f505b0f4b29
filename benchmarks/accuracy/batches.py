"""Write the real prompts into files for a strong model to answer, and store its replies.

    python -m benchmarks.accuracy.batches first DATA FOLDER [SET ...]     # write the prompts
    python -m benchmarks.accuracy.batches second DATA FOLDER [SET ...]    # those that ask once more
    python -m benchmarks.accuracy.batches marks DATA FOLDER               # those of the references
    python -m benchmarks.accuracy.batches keep DATA FOLDER                # store a folder's replies

After a change to the prompt, empty the files of stored replies first.

A batch shows no label and no id, and never two answers to one question. The model writes
`NAME.replies.jsonl` beside each batch, with a line `{"request": 1, "reply": {...}}` for each.
"""

import json
import random
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.accuracy import common, references, strong
from pytest_verity.pipeline.calls import Reply

BATCH = 40  # requests, at most
LAYOUT = ("spans", "statements", "doubts")


def first_calls(data, names):
    """The first call for each row that has no stored reply to today's layout."""
    for name in names:
        kept = strong.stored(name)
        for row in strong.rows(name, data):
            calls = []
            common.verdict(row, lambda call, calls=calls: calls.append(call) or Reply("{}"))
            if row["id"] not in kept or calls[0].layout != strong.layout_of(kept[row["id"]]):
                yield name, row, calls[0]


def second_calls(data, names):
    for name in names:
        kept = strong.stored(name)
        for row in strong.rows(name, data):
            _, calls = strong.replay(row, kept[row["id"]])
            if len(calls) > 1 and "second" not in kept[row["id"]]:
                # Both replies are read by one layout, so it must not have changed in between.
                assert calls[1].layout == strong.layout_of(kept[row["id"]]), row["id"]
                yield name, row, calls[1]


def marking_calls(data, names):
    kept = strong.stored(references.NAME)
    for row in strong.rows(references.NAME):
        if "marks" not in kept.get(row["id"], {}):
            yield references.NAME, row, next(references.marking(row, common.verdict(row)))


def write(requests, folder, key):
    """Deal the requests out at random, each to the emptiest batch that lacks its question."""
    requests = list(requests)
    random.Random(1).shuffle(requests)
    batches = [{} for _ in range(-(-len(requests) // BATCH))]
    for request in requests:
        question = request[1]["question"]
        if all(question in each for each in batches):
            batches.append({})
        min((each for each in batches if question not in each), key=len)[question] = request
    index = {}
    for number, batch in enumerate(batches, 1):
        prompts = [call.prompt() for _, _, call in batch.values()]
        lines = ["# SYSTEM PROMPT, the same for each request", prompts[0].messages[0]["content"]]
        lines += ["# JSON SCHEMA OF EACH REPLY", json.dumps(prompts[0].schema)]
        for at, prompt in enumerate(prompts, 1):
            lines += [f"# REQUEST {at}", prompt.messages[-1]["content"]]
        (folder / f"batch-{number}.txt").write_text("\n\n".join(lines) + "\n", "utf-8")
        index[f"batch-{number}"] = [
            [name, row["id"], key, *(getattr(call.layout, part, None) for part in LAYOUT)]
            for name, row, call in batch.values()
        ]
    (folder / "index.json").write_text(json.dumps(index), "utf-8")


def keep(data, folder):
    answered = defaultdict(dict)
    for title, batch in json.loads((folder / "index.json").read_text("utf-8")).items():
        replies = {e["request"]: e["reply"] for e in common.rows(folder, f"{title}.replies")}
        for at, (name, row_id, *rest) in enumerate(batch, 1):
            answered[name][row_id] = replies[at], *rest
    for name, entries in answered.items():
        rows, kept = {row["id"]: row for row in strong.rows(name, data)}, strong.stored(name)
        for row_id, (reply, key, spans, statements, doubts) in entries.items():
            if key == "reply":
                kept[row_id] = {
                    "id": row_id,
                    "spans": spans,
                    "statements": statements,
                    "doubts": doubts,
                }
            kept[row_id][key] = _without_words(reply, rows[row_id]) if name == "ragtruth" else reply
        lines = [
            json.dumps(kept[e], ensure_ascii=False, separators=(",", ":")) for e in sorted(kept)
        ]
        path = strong.STORED[name] / f"{name}_replies.jsonl"
        path.write_text("\n".join(lines) + "\n", "utf-8")


def _without_words(reply, row):
    """The reply less the words at fault, its reasons and the parts' names."""
    reply = strong.with_details(reply, _as_offsets, row)
    claims = [{**claim, "fault": "", "why": ""} for claim in reply["claims"]]
    parts = {"parts": [{**part, "part": ""} for part in reply["parts"]]} if "parts" in reply else {}
    return {**reply, "claims": claims, **parts}


def _as_offsets(detail, row):
    text = strong.quotable(row)
    items = [(item, text.find(item)) for item in map(str.strip, detail.split(";")) if item]
    return [[at, at + len(item)] if at >= 0 else item for item, at in items]


if __name__ == "__main__":
    action, data, folder, *names = sys.argv[1:]
    if action == "keep":
        keep(Path(data), Path(folder))
    else:
        calls, key = {
            "first": (first_calls, "reply"),
            "second": (second_calls, "second"),
            "marks": (marking_calls, "marks"),
        }[action]
        write(calls(Path(data), names or strong.STORED), Path(folder), key)
