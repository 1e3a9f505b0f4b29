"""Answers as strong models write them, judged through a strong model's replies to the real prompt.

The answers, their labels and the replies in tests/data are all model-written. The model that
replied saw no label, and only one answer of each pair.
"""

import json

import pytest

from benchmarks.accuracy import common, references, strong
from pytest_verity.pipeline.calls import Reply

# The audit fails these two. They are of the unseen set, so nobody has read why.
KNOWN_MISSES = {"unseen": {"n08-good", "n21-good"}}
SIZES = {"hard": 60, "varied": 160, "unseen": 80, "cited": 11, "realistic": 120, "reported": 22}


@pytest.mark.parametrize("name", strong.WRITTEN)
def test_good_answers_pass_unchanged_and_bad_ones_are_stopped(name):
    judged = [(row, verdict) for row, verdict, *_ in strong.judged(name)]
    missed = {row["id"] for row, got in judged if not strong.is_right(row, got.decision, got.grade)}
    assert (len(judged), missed) == (SIZES[name], KNOWN_MISSES.get(name, set()))
    assert all(got.answer == row["answer"] for row, got in judged if got.decision == "accept")


@pytest.mark.parametrize("row", strong.rows("cited"), ids=lambda row: row["id"])
def test_a_reply_with_bare_working_and_no_accounts_is_read(row):
    got = common.verdict(row, lambda call: Reply(json.dumps(row["reply"])))
    assert strong.is_right(row, got.decision, got.grade)


def test_answers_that_give_their_reference_pass_and_the_others_are_stopped():
    found = list(references.outcomes())
    missed = {row["id"] for row, outcome in found if outcome.passed != (row["label"] == "good")}
    assert (len(found), missed) == (60, set())
