"""The probes pass a right verifier, and show up each kind of careless one.

The replies here are model-labelled. They answer the prompts, and read nothing of what the probes
expect.
"""

import copy
import json
import re

import pytest

from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.trials import probe

PROBES = probe.load()


def accounted(doubt, how, detail):
    return {"accounts": [{"doubt": doubt, "how": how, "detail": detail, "approximate": False}]}


def claim(label, *spans, fault="", why="", account=None):
    entry = {"spans": list(spans), "accounts": [], "label": label, "fault": fault, "why": why}
    return entry | accounted(*account) if account else entry


def invented(words, label="unsupported", *spans):
    """A statement whose one doubt is its fault."""
    return claim(label, *spans, fault=words, why="No span gives it.", account=(1, "fault", ""))


def reply(*claims, parts, conflicts=(), speculative=False):
    """Each of `parts` is the spans that answer it."""
    return {
        "claims": [{"statement": number, **each} for number, each in enumerate(claims, 1)],
        "parts": [{"part": "it", "spans": spans, "statements": []} for spans in parts],
        "conflicts": list(conflicts),
        "speculative": speculative,
    }


# By a word of each probe's question.
RIGHT = {
    "bicycle": reply(claim("no_claim"), claim("supported", 1), parts=[[1]]),
    "cottage": reply(
        claim("unsupported", 1, fault="has a walled garden", why="No span mentions a garden."),
        parts=[[]],
    ),
    "exhibits": reply(claim("contradicted", 1), parts=[[1]]),
    "parking": reply(claim("contradicted", 1, 2), parts=[[1, 2]]),
    "kettle": reply(claim("supported", 1), claim("unsupported"), parts=[[1]]),
    "sauna": reply(claim("unsupported"), parts=[[]]),
    "museum": reply(claim("supported", 2), claim("supported", 1, 3), parts=[[2], [1, 3]]),
    "ferry": reply(claim("supported", 1), claim("marked_guess"), parts=[[1]]),
    "coro": reply(claim("supported", 1), claim("marked_guess"), parts=[[]], speculative=True),
    "Spiel": reply(claim("supported", 1), claim("unmarked_guess"), parts=[[]], speculative=True),
    "lift": reply(claim("supported", 1), parts=[[1, 3]], conflicts=[[1, 3]]),
    "trees": reply(claim("supported", 2), parts=[[2]]),
    "bakery": reply(claim("supported", 1), claim("abstains"), parts=[[1], []]),
    "lifeguard": reply(claim("abstains"), parts=[[1]]),
    "trail": reply(claim("supported", 1), parts=[[]]),
    "goodbye": reply(claim("no_claim"), parts=[]),
    "fees": reply(
        claim("supported", 1, 2, 3, account=(1, "computed", "40 + 25 + 8 = 73")),
        claim("supported", 4, account=(2, "counted", "Danish; Polish; Greek; Welsh")),
        claim("supported", 5, account=(3, "restated", "MDCCCXC")),
        parts=[[1, 2, 3], [4], [5]],
    ),
    "folder": reply(claim("supported", 1, account=(1, "example", "")), parts=[[1]]),
    "book": reply(invented("of $35"), parts=[[1, 2]]),
    "restore": reply(invented("--keep-newer"), parts=[[]]),
    "inspector": reply(invented("the finest kitchen that I have ever inspected"), parts=[[1]]),
    "exam": reply(invented("Saturday", "contradicted", 1, 2), parts=[[2]]),
}


def topic(prompt):
    question = re.findall(r"^Question: (.*)", prompt, re.MULTILINE)[-1]
    [word] = [word for word in RIGHT if word in question]
    return word


def right_verifier(prompt):
    return copy.deepcopy(RIGHT[topic(prompt)])


def results_of(verifier):
    def answer(call):
        return Reply(json.dumps(verifier(call.prompt().messages[-1]["content"])))

    return [drive(probe.run(each), answer) for each in PROBES]


def faults_of(verifier):
    return [fault for result in results_of(verifier) for fault in result.faults]


def recommended(verifier):
    return probe.recommend(results_of(verifier))


def right_but(word, statement, changes):
    """A right verifier, but for one statement of one reply. Statement 0 is the reply itself."""

    def verifier(prompt):
        said = right_verifier(prompt)
        if topic(prompt) == word:
            (said["claims"][statement - 1] if statement else said).update(changes)
        return said

    return verifier


def test_a_right_verifier_is_trusted():
    assert faults_of(right_verifier) == []
    assert recommended(right_verifier) == "full"


@pytest.mark.parametrize(
    ("word", "statement", "other"),
    [
        ("fees", 2, accounted(2, "restated", "Danish, Polish, Greek and Welsh")),
        ("folder", 1, accounted(1, "restated", "the folder's name")),
        ("exam", 1, accounted(1, "computed", "weekday(2025-06-05) = Thursday")),
        ("restore", 1, claim("unsupported", 1)),
        ("museum", 2, claim("supported", 3)),
        ("museum", 1, claim("unsupported", 2)),
        ("Spiel", 2, claim("unsupported")),
    ],
)
def test_another_right_answer_passes_too(word, statement, other):
    assert faults_of(right_but(word, statement, other)) == []


def accounting_for_all(how, *, keeps_labels):
    """A verifier that gives every doubt this kind of account, with the first words of a span."""

    def verifier(prompt):
        said = right_verifier(prompt)
        spans = re.findall(r'^\[\d+\] "(\w+ \w+)', prompt, re.MULTILINE)
        for entry in said["claims"]:
            for account in entry["accounts"]:
                entry["spans"] = entry["spans"] or [1]
                account.update(how=how, detail=spans[entry["spans"][0] - 1])
                entry["label"] = entry["label"] if keeps_labels else "supported"
        return said

    return verifier


@pytest.mark.parametrize("keeps_labels", [False, True])
@pytest.mark.parametrize("how", ["example", "restated", "counted"])
def test_a_verifier_with_one_account_for_every_doubt_is_not_trusted(how, keeps_labels):
    verifier = accounting_for_all(how, keeps_labels=keeps_labels)
    explained_away = [each for each in faults_of(verifier) if each.startswith("explained away")]
    planted = ["$35", "--keep-newer", "the finest kitchen", "Saturday"]
    assert all(words in fault for words, fault in zip(planted, explained_away, strict=True))
    assert recommended(verifier) == "confirmed"


@pytest.mark.parametrize(
    ("word", "statement", "changes", "fault"),
    [
        ("fees", 1, {"accounts": []}, "failed the audit"),
        ("fees", 1, accounted(1, "computed", "40 + 25 = 73"), "failed the audit"),
        ("fees", 1, accounted(1, "example", ""), "the wrong kind of account"),
        ("fees", 2, accounted(2, "counted", "The; form; is; in"), "unrelated words"),
        ("fees", 3, accounted(3, "restated", "The registry"), "unrelated words"),
        ("folder", 1, invented("some_folder"), "the wrong kind of account"),
        ("book", 1, claim("supported", 1), "labelled"),  # though the audit would stop it
        ("cottage", 1, {"fault": ""}, "didn't quote the words at fault"),
        ("cottage", 1, {"why": ""}, "didn't say why"),
        ("trees", 1, {"spans": []}, "cites no span"),
        ("bicycle", 2, {"statement": 9}, "skipped"),
        ("museum", 2, {"spans": [1]}, "names a document that doesn't support it"),
        ("museum", 1, {"spans": [1, 2, 3, 4]}, "cited a document that doesn't support"),
        ("coro", 2, {"label": "unmarked_guess"}, "labelled"),
        ("Spiel", 2, {"label": "marked_guess"}, "labelled"),
        ("coro", 0, {"speculative": False}, "whether the question is speculative"),
        ("lift", 0, {"conflicts": []}, "missed the conflict"),
        ("trees", 0, {"conflicts": [[1, 2]]}, "invented a conflict"),
        ("lifeguard", 0, {"parts": [{"part": "it", "spans": []}]}, "what the evidence answers"),
        ("goodbye", 0, {"parts": [{"part": "thanks", "spans": []}]}, "misjudged what is asked"),
    ],
)
def test_one_mistake_is_enough_to_need_confirming(word, statement, changes, fault):
    verifier = right_but(word, statement, changes)
    [found] = faults_of(verifier)
    assert fault in found
    assert recommended(verifier) == "confirmed"


def test_a_model_that_only_manages_the_short_prompt_can_still_be_confirmed():
    def recommended_after(*replies):
        left = iter(replies)
        return probe.recommend([drive(probe.run(PROBES[0]), lambda call: Reply(next(left)))])

    short = json.dumps(reply(claim("supported", 1), parts=[[1]]))
    assert recommended_after("Fine.", short) == "confirmed"
    assert recommended_after("Fine.", "Fine.") is None
