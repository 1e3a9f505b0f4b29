"""Each way in which a run could end without having checked what it seems to."""

import json

import pytest

from tests.plugin.conftest import UNSURE, WRONG, last_line, said

MARK_ALL = """
import pytest
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.{})
"""


def test_a_wrong_decision(shop):
    shop.answers(b=UNSURE)
    result = shop.gate()
    assert (result.ret, shop.outcomes["b"]) == (1, "failed")
    assert "decision: expected accept, got needs_info" in said(result)
    assert last_line(result).startswith("Gate failed: 1 case missed.")


def test_a_wrong_grade(shop):
    shop.cases("a", expected={"decision": "accept", "grade": ["B", "C"]})
    result = shop.gate()
    assert result.ret == 1
    assert "grade: expected B or C, got A" in said(result)


def test_an_excluded_text_in_the_apps_answer(shop):
    anything = ["accept", "partial", "needs_info", "contradiction"]
    shop.cases("a", expected={"decision": anything, "grade": "F", "excludes": ["90 days"]})
    shop.answers(a=WRONG)
    assert shop.gate().ret == 1
    assert shop.report["cases"][0]["misses"] == ['excludes: the app\'s answer has "90 days"']


def test_no_cases(project):
    result = project.gate()
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert last_line(result).startswith("Gate failed: no case ran.")


@pytest.mark.parametrize(
    "arguments",
    [
        ["test_plain.py"],
        ["-k", "test_plain"],
        ["--deselect", "cases/shop.yaml"],
        ["--ignore", "cases"],
        ["--setup-only"],
        ["--verity-update-baseline", "test_plain.py"],
    ],
)
def test_only_ordinary_tests_ran(shop, arguments):
    shop.write("test_plain.py", "def test_plain(): pass")
    assert shop.gate(*arguments).ret == pytest.ExitCode.TESTS_FAILED
    assert shop.report["gate"]["reasons"] == ["no case ran"]


def test_a_listing_with_only_ordinary_tests(shop):
    shop.write("test_plain.py", "def test_plain(): pass")
    assert shop.gate("--collect-only", "test_plain.py").ret == pytest.ExitCode.NO_TESTS_COLLECTED


@pytest.mark.parametrize("mark", ["skip", "xfail(run=False)"])
def test_every_case_skipped(shop, mark):
    shop.write("conftest.py", MARK_ALL.format(mark))
    assert shop.gate().ret == 1
    assert shop.report["gate"]["reasons"] == ["no case ran"]


def test_an_xfail_mark_excuses_no_miss(shop):
    shop.write("conftest.py", MARK_ALL.format("xfail"))
    shop.answers(b=WRONG)
    assert shop.gate().ret == 1


def test_an_exit_with_status_zero_halfway(shop):
    shop.write("test_quit.py", "import pytest\ndef test_quit(): pytest.exit('bye', returncode=0)")
    result = shop.gate("cases/shop.yaml::a", "test_quit.py", "cases/shop.yaml::b")
    assert result.ret == 1
    assert "the run was interrupted" in last_line(result)


def test_an_interrupt_keeps_its_status(shop):
    shop.answers(b="interrupt")
    assert shop.gate(no_reraise_ctrlc=True).ret == pytest.ExitCode.INTERRUPTED
    assert not shop.report["gate"]["passed"]


def test_an_ordinary_failure_that_stops_the_run(shop):
    shop.write("test_bad.py", "def test_bad(): assert False")
    shop.gate("-x", "cases/shop.yaml::a", "test_bad.py", "cases/shop.yaml::b")
    assert shop.report["gate"]["reasons"] == ["the run stopped early"]


@pytest.mark.parametrize("phase", ["setup", "call", "teardown"])
def test_a_plugins_failure_around_a_case_is_its_error(shop, phase):
    hook = f"def pytest_runtest_{phase}(item):\n    assert item.name != 'c', 'no'"
    shop.write("conftest.py", hook)
    assert shop.gate("--verity-update-baseline").ret == 1
    assert shop.outcomes == {"a": "passed", "b": "passed", "c": "error"}


def test_an_error_is_never_a_known_miss(shop):
    shop.answers(b=WRONG)
    shop.accept()
    shop.answers(b="")
    assert (shop.gate().ret, shop.outcomes["b"]) == (1, "error")
    assert shop.report["metrics"]["pass_rate"]["n"] == 3


def test_a_report_that_cannot_be_written(shop):
    result = shop.gate("--verity-markdown=app.py/summary.md")
    assert result.ret == 1
    assert "a file can't be written" in last_line(result)
    assert not shop.report["gate"]["passed"]


def test_the_gate_needs_no_terminal(shop):
    shop.ini(thresholds="partial_coverage >= 0.5")
    shop.answers(b=WRONG)
    assert shop.gate("-p", "no:terminal", "-p", "no:cacheprovider").ret == 1
    assert shop.outcomes["b"] == "failed"
    assert "nothing to count" in shop.report["gate"]["reasons"][1]


def fails_unless_strict_is_off(project, note, *arguments):
    result = project.gate("-o", "verity_strict=false", *arguments)
    assert (result.ret, note in said(result)) == (0, True)
    assert project.gate(*arguments).ret == 1
    assert len(project.report["gate"]["reasons"]) == 1
    assert "verity_strict = false" in project.report["gate"]["advice"]


def test_strict_passes_a_clean_run(shop, monkeypatch):
    monkeypatch.setenv("LLM_MODE", "MOCK")
    shop.ini(mode="mock")
    assert shop.gate().ret == 0


def test_ignored_yaml(shop):
    shop.write("cases/notes.yaml", "todo: more cases\n")
    fails_unless_strict_is_off(shop, "Ignored, since they hold no case: cases/notes.yaml")


@pytest.mark.parametrize("name", ["n.json", "n.yaml.txt", "n.yml.bak"])
def test_a_misnamed_case_file(shop, name):
    case = {"question": "Why?", "evidence": "Because.", "expected": {"decision": "accept"}}
    shop.write(f"cases/{name}", json.dumps([case]))
    fails_unless_strict_is_off(shop, f"they look like cases: cases/{name}.")


def test_new_cases_outside_the_paths_are_named_but_fail_nothing(shop):
    shop.cases("d", file="more/new.yaml")
    shop.write("compose.yaml", "services: {}\n")
    result = shop.gate("cases")
    assert result.ret == 0
    assert "they lie outside this run's paths: more/new.yaml." in said(result)


def test_a_mode_from_the_environment(shop, monkeypatch):
    shop.ini(mode="api", model="big")
    monkeypatch.setenv("LLM_MODE", "mock")
    fails_unless_strict_is_off(shop, "LLM_MODE=mock in place of verity_mode = api")
    assert shop.gate("--verity-mode=mock").ret == 0


def test_a_pass_on_a_rerun(shop):
    shop.write(
        "app.py",
        "tries = []\n"
        "def answer(question, evidence):\n"
        "    tries.append(question)\n"
        f"    return {WRONG!r} if len(tries) == 1 else evidence[0]\n",
    )
    reruns = ["-p", "pytest_rerunfailures", "--reruns=1"]
    fails_unless_strict_is_off(shop, "1 case passed only on a rerun: a.", *reruns)


def test_a_trust_from_the_environment(shop, monkeypatch):
    shop.ini(trust="confirmed")
    monkeypatch.setenv("LLM_TRUST", "full")
    fails_unless_strict_is_off(shop, "LLM_TRUST=full in place of verity_trust = confirmed")
