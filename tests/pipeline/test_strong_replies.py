"""Answers as strong models write them, judged through a strong model's replies to the real prompt.

The answers, their labels and the replies in tests/data are all model-written. The model that
replied saw no label, and only one answer of each pair.
"""

import pytest

from benchmarks.accuracy import strong

# The verifier gave no working for "03", which stands for the asker's "march" in a command.
KNOWN_MISSES = {"realistic": ["03-good"], "reported": []}


@pytest.mark.parametrize(("name", "count"), [("realistic", 120), ("reported", 22)])
def test_good_answers_pass_unchanged_and_bad_ones_are_stopped(name, count):
    judged = [(row, verdict) for row, verdict, _ in strong.judged(name)]
    missed = [row["id"] for row, got in judged if not strong.is_right(row, got.decision, got.grade)]
    assert (len(judged), missed) == (count, KNOWN_MISSES[name])
    assert all(got.answer == row["answer"] for row, got in judged if got.decision == "accept")
