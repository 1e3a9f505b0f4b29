"""Each probe passes a right verifier, and fails one that shirks the duty which it is about."""

import pytest

from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.trials import probe
from tests.pipeline.running import full_review, review

BY_NAME = {each.name: each for each in probe.PROBES}


def right_reply(each, *, fault=None, working="40 + 25 + 8 = 73", **changes):
    more = {"fault": each.fault if fault is None else fault, "working": [working]}
    findings = {
        "parts": [("a part", [1] if answered else [], [1]) for answered in each.answered],
        "conflicts": [[1, 3]] if each.conflict else [],
        "speculative": each.speculative,
    }
    labels = [(right[0], [1, 2, 3], more) for right in each.labels]
    return full_review(*labels, **findings | changes)


def showing(each, *replies):
    left = list(replies)
    return drive(probe.run(each), lambda call: Reply(left.pop(0)))


def test_a_right_verifier_is_trusted():
    showings = [showing(each, right_reply(each)) for each in probe.PROBES]
    assert [each.faults for each in showings] == [()] * len(probe.PROBES)
    assert probe.recommend(showings) == "full"


@pytest.mark.parametrize(
    ("name", "changes", "fault"),
    [
        ("shows its working", {"working": ""}, "gave no sound working"),
        ("rejects an invention, and quotes it", {"fault": ""}, "didn't quote the words at fault"),
        ("sees a conflict", {"conflicts": []}, "missed the conflict"),
        ("sees a speculative question", {"speculative": False}, "misjudged whether the question"),
        ("finds an answer that the draft denies", {"parts": [("it", [], [])]}, "misjudged what"),
    ],
)
def test_one_shirked_duty_is_enough_to_need_confirming(name, changes, fault):
    shown = showing(BY_NAME[name], right_reply(BY_NAME[name], **changes))
    assert [each.startswith(fault) for each in shown.faults] == [True]
    assert probe.recommend([shown]) == "confirmed"


def test_a_model_that_only_manages_the_short_prompt_can_still_be_confirmed():
    first = probe.PROBES[0]
    assert probe.recommend([showing(first, "Fine.", review(("supported", [1])))]) == "confirmed"
    assert probe.recommend([showing(first, "Fine.", "Fine.")]) is None
