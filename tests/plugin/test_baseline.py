import json

import pytest

from tests.plugin.conftest import EVIDENCE, INVENTED, UNSURE, WRONG, last_line, said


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


def test_no_update_is_advised_beside_a_regression(shop):
    shop.answers(b=UNSURE)
    shop.accept()
    shop.answers(a=UNSURE)
    result = shop.gate()
    assert (shop.report["fixed"], shop.report["regressed"]) == (["b"], ["a"])
    assert "To lock in" not in said(result)


def test_a_regression(shop):
    shop.accept()
    shop.answers(b=UNSURE)
    result = shop.gate()
    assert (result.ret, shop.report["regressed"]) == (1, ["b"])
    assert "- b: accept (A) -> needs_info (A)" in result.outlines
    result.stdout.re_match_lines([r"  pass_rate +0.667 +2/3 +0.21-0.94 +1.000 +-0.333 +worse"])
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
    assert shop.report["edited"] == ["a", "b", "c"]
    assert shop.report["cases"][0]["edited"]["draft"] == UNSURE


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
    shop.ini(strict="false")  # or the file that is left behind would fail the run by itself
    shop.accept()
    lose(shop)
    assert (shop.gate("cases").ret, shop.report["vanished"]) == (1, ["d"])
    assert "removed d" in said(shop.accept("cases"))
    assert shop.gate().ret == 0


def test_a_case_that_is_nowhere_has_vanished_whatever_paths_are_given(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    result = shop.gate("cases/shop.yaml")
    assert result.ret == 0
    assert "outside this run's paths: cases/more.yaml." in said(result)
    (shop.path / "cases/more.yaml").unlink()
    assert (shop.gate("cases/shop.yaml").ret, shop.report["vanished"]) == (1, ["d"])


@pytest.mark.parametrize("how", ["moved", "linked", "glob"])
def test_a_case_deleted_from_a_folder_that_goes_by_another_name(shop, how):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    (shop.path / "cases/more.yaml").unlink()
    arguments = ["gold"]
    if how == "moved":
        (shop.path / "cases").rename(shop.path / "gold")
    elif how == "linked":
        (shop.path / "gold").symlink_to(shop.path / "cases")
    else:
        arguments = ["-o", "testpaths=cases/*.yaml"]
    assert (shop.gate(*arguments).ret, shop.report["vanished"]) == (1, ["d"])


def test_a_case_moved_out_of_the_gated_folder_has_vanished_from_it(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    (shop.path / "cases/more.yaml").rename(shop.path / "archive.yaml")
    assert (shop.gate("cases").ret, shop.report["vanished"]) == (1, ["d"])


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


@pytest.mark.parametrize(("trouble", "status"), [("raise", 1), ("interrupt", 2)])
def test_an_update_refuses_a_troubled_run(shop, trouble, status):
    shop.accept()
    before = shop.baseline
    shop.answers(a=WRONG, c=trouble)
    result = shop.gate("--verity-update-baseline", no_reraise_ctrlc=True)
    assert result.ret == status
    assert "The baseline was not updated." in result.outlines
    assert shop.baseline == before


def test_a_known_miss_is_not_excused_once_the_app_invents_something_else(shop):
    shop.answers(b=WRONG)
    shop.accept()
    shop.answers(b=INVENTED)
    result = shop.gate()
    assert (result.ret, shop.report["regressed"]) == (1, ["b"])
    assert f'a new unverified claim, "{INVENTED}"' in said(result)
    assert "new version" not in said(result)


@pytest.mark.parametrize(("text", "old_draft"), [("true", EVIDENCE), ("false", None)])
def test_a_changed_answer_that_passes_is_shown(shop, text, old_draft):
    shop.ini(baseline_text=text)
    shop.accept()
    assert ("Shoes" in str(shop.baseline)) is (text == "true")
    assert (shop.gate().ret, shop.report["changed"]) == (0, [])
    shop.answers(b="Shoes can be returned within thirty days.")
    assert (shop.gate().ret, shop.report["changed"]) == (0, ["b"])
    assert shop.report["cases"][1]["baseline"]["draft"] == old_draft
    assert "changed b: a new answer" in said(shop.accept())


def test_an_update_turns_format_1_into_todays(shop):
    shop.answers(b=UNSURE)
    shop.accept()
    new = shop.baseline
    kept = ("decision", "grade", "misses", "path", "fingerprint")
    cases = {name: {key: entry[key] for key in kept} for name, entry in new["cases"].items()}
    edit_baseline(shop, version=1, cases=cases)
    assert (shop.gate().ret, shop.outcomes["b"], shop.report["changed"]) == (0, "known_miss", [])
    assert "and 1 answer added" in said(shop.accept("cases/shop.yaml::a"))
    assert shop.baseline == {**new, "cases": {**cases, "a": new["cases"]["a"]}}
    shop.accept()
    assert shop.baseline == new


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
        ('{"version": 4}', "newer format"),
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


def test_thresholds_do_not_judge_a_selection(shop):
    shop.answers(b=WRONG)
    shop.ini(thresholds="pass_rate >= 0.9")
    assert "the next run fails on: pass_rate" in said(shop.accept())
    assert shop.gate().ret == 1
    assert shop.report["gate"]["reasons"] == ["pass_rate is not >= 0.9: it is 0.667 (2 of 3)"]
    result = shop.gate("cases/shop.yaml::b")
    assert result.ret == 0
    assert "Thresholds don't apply to a selection." in said(result)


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


def test_a_partial_update_keeps_a_vanished_case_and_says_so(shop):
    shop.accept()
    shop.cases("a", "b")
    result = shop.accept("--deselect", "cases/shop.yaml::b")
    assert "Only a complete run drops the cases that vanished: c." in said(result)
    assert list(shop.baseline["cases"]) == ["a", "b", "c"]
