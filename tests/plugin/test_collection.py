import json

import pytest

from tests.plugin.conftest import EVIDENCE, QUESTION, WRONG, last_line, said


def test_cases_run_beside_ordinary_tests(shop):
    shop.write("test_plain.py", "def test_plain(): pass")
    result = shop.gate()
    result.assert_outcomes(passed=4)
    assert result.ret == 0
    assert last_line(result) == "Gate passed in mock mode."
    assert "Mock mode: no model was called" in said(result)


def test_without_a_flag_no_case_is_collected(shop):
    assert shop.pytest().ret == pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.mark.parametrize(
    ("selection", "ran"),
    [(["-k", "billing"], ["invoice"]), (["cases/shop.yaml::b"], ["b"]), (["-k", "refunds"], ["r"])],
)
def test_selection_makes_a_partial_run(shop, selection, ran):
    shop.cases("invoice", file="cases/one.yml", tags=["billing"])
    shop.cases("r", file="cases/two.YAML", category="refunds")
    result = shop.gate(*selection)
    assert (result.ret, list(shop.outcomes)) == (0, ran)
    assert "Partial run: 1 of" in said(result)
    assert not shop.report["run"]["complete"]


def test_collect_only_lists_and_gives_no_verdict(shop):
    result = shop.gate("--collect-only", "-q", "--verity-update-baseline")
    assert result.ret == 0
    assert result.outlines[:3] == [f"cases/shop.yaml::{name}" for name in "abc"]
    assert "Gate" not in said(result)
    assert not list(shop.path.glob("*baseline.json")) + list(shop.path.glob("report.json"))


def test_last_failed_runs_the_failure_and_misses_no_case(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    shop.answers(b=WRONG)
    assert shop.gate().ret == 1
    shop.answers()
    assert shop.gate("--lf").ret == 0
    assert (shop.outcomes, shop.report["vanished"]) == ({"b": "passed"}, [])


def test_last_failed_is_partial_though_its_file_ran_whole(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.answers(d=WRONG)
    shop.gate()
    shop.gate("--lf")
    assert list(shop.outcomes) == ["d"]
    assert not shop.report["run"]["complete"]


def test_every_problem_in_a_suite_is_reported_at_once(shop):
    shop.cases("z", "a", file="cases/twin.yaml")
    shop.write("cases/typo.yaml", "question: Why?\nevidence: x\nexpceted: {decision: accept}\n")
    shop.write("cases/broken.yaml", "question: [\n")
    result = shop.gate()
    assert result.ret == pytest.ExitCode.INTERRUPTED
    for place in ("twin.yaml:2: duplicate id 'a'", "typo.yaml:3: unknown key", "broken.yaml:"):
        assert place in said(result)
    assert last_line(result) == "Gate failed: 3 files can't be collected. Fix the errors above."
    assert not shop.report["gate"]["passed"]


def test_other_yaml_is_listed_as_ignored_and_cassettes_are_not_read(shop):
    shop.write("compose.yaml", "services: {}\n")
    shop.write("cassettes/other/test.yaml", "question: [\n")
    result = shop.gate("-o", "verity_strict=false")
    assert result.ret == 0
    assert "Ignored, since they hold no case: compose.yaml." in said(result)


def test_an_id_with_colons_or_brackets_can_be_selected(shop):
    shop.cases("x::y[1]", file="cases/odd.yaml")
    node_id = shop.gate("--collect-only", "-q", "cases/odd.yaml").outlines[0]
    assert shop.gate(node_id).ret == 0
    assert list(shop.outcomes) == ["x::y[1]"]


@pytest.mark.parametrize("folder", ["build", "dist", "venv", "build/deeper/dist"])
def test_a_folder_that_pytest_skips_has_its_cases_run_but_not_its_tests(shop, folder):
    shop.cases("d", file=f"cases/{folder}/more.yaml")
    shop.write(f"cases/{folder}/test_copy.py", "def test_copy(): assert False")
    shop.gate("cases").assert_outcomes(passed=4)
    shop.gate("--ignore", f"cases/{folder}").assert_outcomes(passed=3)


@pytest.mark.parametrize("folder", [".cache", "env", "node_modules"])
def test_environments_and_hidden_folders_are_skipped(shop, folder):
    shop.cases("d", file=f"cases/{folder}/more.yaml")
    shop.write("cases/env/pyvenv.cfg", "")
    assert "more.yaml" not in said(shop.gate("cases"))
    assert list(shop.outcomes) == ["a", "b", "c"]


def test_cases_that_are_not_collected_are_named(shop):
    shop.cases("a", file="build/lib/copy.yaml")
    shop.cases("d", file="cases/drafts/more.yaml")
    (shop.path / "cases/link.yaml").symlink_to("nowhere.yaml")
    assert shop.gate("-o", "norecursedirs=drafts build").ret == 1
    strays = ["build/lib/copy.yaml", "cases/drafts/more.yaml", "cases/link.yaml"]
    assert shop.report["run"]["strays"] == strays


def test_a_json_file_is_run_when_it_is_named(shop):
    case = {"question": QUESTION, "evidence": EVIDENCE, "expected": {"decision": "accept"}}
    shop.write("cases/n.json", json.dumps(case))
    assert (shop.gate("cases/n.json").ret, shop.outcomes) == (0, {"n": "passed"})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pytest.ini", "[pytest]\nverity_mode = api\nverity_model = big\n"),
        ("pyproject.toml", "[tool.pytest.ini_options]\nverity_mode = 'api'\n"),
        ("verity-baseline.json", "{}"),
    ],
)
@pytest.mark.parametrize("arguments", [[], ["-c", "ci/pytest.ini", "svc"]])
def test_another_projects_cases_are_refused(project, name, text, arguments):
    project.cases("a", file="svc/cases/shop.yaml")
    project.write(f"svc/{name}", text)
    project.write("ci/pytest.ini", "[pytest]\n")
    result = project.gate(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert f"the project in {project.path / 'svc'}, which has its own {name}" in said(result)


def test_a_subfolder_is_no_other_project_if_the_run_uses_its_files_or_it_has_none(shop):
    shop.write("cases/pyproject.toml", "[project]\nname = 'shop'\n")
    shop.ini(baseline="cases/verity-baseline.json")
    assert shop.gate("-o", "verity_baseline=other.json").ret == 0
    shop.accept()
    assert shop.gate().ret == 0


def test_another_projects_case_does_not_stand_in_for_a_lost_one(shop):
    shop.cases("d", file="cases/more.yaml")
    shop.accept()
    (shop.path / "cases").rename(shop.path / "gold")
    shop.write("svc/pytest.ini", "[pytest]\nverity_mode = mock\n")
    (shop.path / "gold/more.yaml").rename(shop.path / "svc/more.yaml")
    assert (shop.gate("gold").ret, shop.report["vanished"]) == (1, ["d"])


def test_a_subfolders_pytest_ini_does_not_hide_the_project_that_has_its_cases(shop):
    shop.accept()
    shop.write("cases/pytest.ini", "[pytest]\n")
    result = shop.gate("cases")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert f"the project in {shop.path}, which has its own verity-baseline.json" in said(result)
    assert shop.gate("cases", "-c", "pytest.ini").ret == 0


def test_a_misnamed_file_is_named_though_nothing_else_ran(project):
    project.cases("a", file="cases/shop.yaml.txt")
    result = project.gate("cases")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert "looks like a case was not run: cases/shop.yaml.txt" in said(result)
