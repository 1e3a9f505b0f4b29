from pathlib import Path

from benchmarks.accuracy import right_verifier


def test_our_rules_dont_spoil_a_model_that_is_always_right():
    results = list(right_verifier.verdicts(Path(__file__).parents[2]))
    assert len(results) == 100
    assert [case.id for case, got in results if got.decision not in case.expected.decisions] == []
