from pytest_verity.cli import main
from pytest_verity.trials.probe import PROBES
from tests.loopback import all_labelled
from tests.pipeline.running import review


def right_reply(probe):
    parts = [("a part", [1] if answered else []) for answered in probe.answered]
    return review((probe.labels[0], [1]), parts=parts, conflicts=[[1, 3]] if probe.conflict else [])


def test_a_right_verifier_is_trusted(api, pytester, capsys):
    api.script(*map(right_reply, PROBES))
    assert main(["doctor"]) == 0
    assert "Recommended: verity_trust = full (as it is now)" in capsys.readouterr().out


def test_a_verifier_that_supports_everything_needs_confirming(api, pytester, capsys):
    api.script(*[all_labelled("supported")] * len(PROBES))
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "MISS  rejects an invention: labelled it supported" in printed
    assert "Recommended: verity_trust = confirmed (it is now full)" in printed


def test_a_model_that_cant_keep_to_the_format_fails(api, pytester, capsys):
    api.script(*["Looks fine to me."] * len(PROBES))
    assert main(["doctor"]) == 1
    printed = capsys.readouterr().out
    assert "Readable: 0 of 8" in printed
    assert "Recommended" not in printed


def test_mock_mode_has_nothing_to_probe(pytester, capsys):
    assert main(["doctor"]) == 4
    assert "mock mode has no model" in capsys.readouterr().err
