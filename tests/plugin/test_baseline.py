import json

import pytest

from tests.plugin.conftest import EVIDENCE, UNSURE, WRONG, last_line, said


def edit_baseline(project, **fields):
    project.write("verity-baseline.json", json.dumps({**project.baseline, **fields}))


def test_a_miss_is_accepted_then_known_then_fixed(shop):
    shop.answers(b=UNSURE)
    assert "added b: needs_info (A), misses decision" in said(shop.accept())

    result = shop.gate()
    result.assert_outcomes(passed=2, xfailed=1)
    assert (result.ret, shop.outcomes["b"]) == (0, "known_miss")
    assert shop.report["metrics"]["pass_rate"]["count"] == 2

    shop.answers()
    result = shop.gate("cases")
    assert (result.ret, shop.report["fixed"]) == (0, ["b"])
    assert "To lock in the fixes: pytest --verity --verity-update-baseline cases" in result.outlines
    assert shop.gate("-o", "xfail_strict=true").ret == 1
    assert "changed b: needs_info (A), misses decision -> accept (A)" in said(shop.accept())
    assert "Baseline unchanged" in last_line(shop.accept())


def test_a_regression(shop):
    shop.accept()
    shop.answers(b=UNSURE)
    result = shop.gate()
    assert (result.ret, shop.report["regressed"]) == (1, ["b"])
    assert "- b: accept (A) -> needs_info (A)" in result.outlines
    result.stdout.re_match_lines([r"pass_rate +0.667 +2/3 +0.21-0.94 +1.000 +-0.333 +worse"])
    assert last_line(result) == (
        "Gate failed: 1 case regressed. Fix that, or add --verity-update-baseline."
    )


def test_a_known_miss_can_be_explained(shop):
    shop.answers(b=WRONG)
    shop.accept()
    assert WRONG in said(shop.gate("--xfail-tb"))


def test_an_edited_case_counts_as_new(shop):
    shop.answers(a=UNSURE)
    shop.accept()
    shop.cases("a", "b", "c", evidence=EVIDENCE + " Hats can't.")
    assert (shop.gate().ret, shop.outcomes["a"]) == (1, "failed")
    assert shop.report["cases"][0]["change"] == "new"


@pytest.mark.parametrize(
    "lose",
    [
        lambda shop: (shop.path / "cases/more.yaml").unlink(),
        lambda shop: shop.write("cases/more.yaml", "# nothing now\n"),
        lambda shop: shop.cases("e", file="cases/more.yaml"),
        lambda shop: shop.write("conftest.py", "collect_ignore = ['cases/more.yaml']"),
    ],
)
def test_a_vanished_case_fails_until_the_baseline_is_updated(shop, lose):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    lose(shop)
    assert (shop.gate("cases").ret, shop.report["vanished"]) == (1, ["d"])
    assert shop.gate("cases/shop.yaml").ret == 0
    assert "removed d" in said(shop.accept("cases"))
    assert shop.gate().ret == 0


def test_a_deleted_file_outside_the_given_paths_is_noted(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    (shop.path / "cases/more.yaml").unlink()
    assert "outside this run's paths: cases/more.yaml." in said(shop.gate("cases/shop.yaml"))


def test_a_moved_case_is_the_same_case(shop):
    shop.answers(b=WRONG)
    shop.accept()
    (shop.path / "cases/shop.yaml").rename(shop.path / "cases/store.yaml")
    assert shop.gate().ret == 0


@pytest.mark.parametrize(
    "selection", [["cases/shop.yaml"], ["-k", "shop"], ["--ignore-glob", "*more.yaml"]]
)
def test_an_update_keeps_the_cases_outside_its_run(shop, selection):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    shop.answers(a=WRONG, d=WRONG)
    shop.accept(*selection)
    missing = {name: bool(case["misses"]) for name, case in shop.baseline["cases"].items()}
    assert missing == {"a": True, "b": False, "c": False, "d": False}


@pytest.mark.parametrize("trouble", ["raise", "interrupt"])
def test_an_update_refuses_a_troubled_run(shop, trouble):
    shop.accept()
    before = shop.baseline
    shop.answers(a=WRONG, c=trouble)
    result = shop.gate("--verity-update-baseline", no_reraise_ctrlc=True)
    assert result.ret != 0
    assert "The baseline was not updated." in result.outlines
    assert shop.baseline == before


def test_the_file_has_one_sorted_line_for_each_case(shop):
    shop.cases("c", "a", "b")
    shop.accept()
    lines = (shop.path / "verity-baseline.json").read_text().splitlines()
    assert [line.split('"')[1] for line in lines if "decision" in line] == ["a", "b", "c"]


def test_a_models_baseline_excuses_no_mock_run_and_survives_it(shop):
    shop.answers(b=WRONG)
    shop.accept()
    edit_baseline(shop, mode="api", model="big")
    result = shop.gate("--verity-mode=mock")
    assert (result.ret, shop.outcomes["b"]) == (1, "failed")
    assert "The baseline is of big (api mode), so this run isn't compared" in said(result)
    assert shop.gate("--verity-mode=mock", "--verity-update-baseline").ret == 4
    assert shop.baseline["model"] == "big"


def test_a_forgotten_mode_with_a_models_baseline(shop):
    shop.accept()
    edit_baseline(shop, mode="hf_api", model="org/big")
    result = shop.gate()
    assert result.ret == 4
    assert "verity_mode = hf_api verity_model = org/big" in said(result)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "it is empty"),
        ("{\n<<<<<<< HEAD\n", "merge conflict markers"),
        ("version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        ('{"version": 1, "mode": ', "line 1 is not JSON"),
        ("[]", "no format version"),
        ('{"version": 2}', "newer format"),
        ('{"version": 1, "version": 1}', "twice"),
        ('{"version": 1}', "lacks the mode"),
        ('{"version": 1, "mode": "mock", "model": "mock", "cases": {"a": {}}}', "entry for 'a'"),
    ],
)
def test_a_damaged_baseline_is_an_error_and_is_left_alone(shop, text, fault):
    shop.write("verity-baseline.json", text)
    result = shop.gate("--verity-update-baseline")
    assert result.ret == 4
    assert fault in said(result)
    assert (shop.path / "verity-baseline.json").read_text() == text


def test_thresholds_judge_complete_runs_only(shop):
    shop.answers(b=WRONG)
    shop.ini(thresholds="pass_rate >= 0.9")
    assert "the next run fails on: pass_rate" in said(shop.accept())
    assert shop.gate().ret == 1
    assert shop.report["gate"]["reasons"] == ["pass_rate is not >= 0.9: it is 0.667 (2 of 3)"]
    result = shop.gate("cases/shop.yaml::b")
    assert result.ret == 0
    assert "Thresholds apply to complete runs only." in said(result)


def test_tolerance_is_for_live_runs_only(shop):
    shop.cases(*"abcdef")
    shop.ini(tolerance="significant", concurrency=1)
    shop.accept()
    shop.answers(b=UNSURE)
    assert shop.gate().ret == 1
    result = shop.gate("--verity-live")
    assert (result.ret, shop.report["gate"]["tolerated"]) == (0, ["b"])
    assert "Tolerated 1 regression" in said(result)
    shop.answers(**dict.fromkeys("abcde", UNSURE))
    assert shop.gate("--verity-live").ret == 1
    assert "p = 0.031" in shop.report["gate"]["reasons"][1]
