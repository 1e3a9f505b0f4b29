"""With no option set, an invention is never green, and nothing turns the gate off by accident."""

import json

import pytest

from tests.plugin.conftest import EVIDENCE, UNSURE, WRONG, last_line, said

BITCOIN = "The fee is £9,999, payable in Bitcoin."
VOUCHER = "You also get a $10 voucher."
ANY_DECISION = ["accept", "partial", "needs_info", "contradiction"]
SKIP_C = """
import pytest
def pytest_runtest_setup(item):
    if item.name == "c":
        pytest.skip()
"""
DROP_C = """
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.name != "c"]
"""


@pytest.fixture
def unanswerable(project):
    project.cases("a", question="What is the fee?", expected={"decision": "needs_info"})
    project.answers(a=BITCOIN)
    return project


def rewrite_baseline(project, change=lambda entry: entry, **fields):
    cases = {name: change(entry) for name, entry in project.baseline["cases"].items()}
    project.write(
        "verity-baseline.json", json.dumps({**project.baseline, **fields, "cases": cases})
    )


def test_an_invention_in_a_case_that_names_no_grade(unanswerable):
    result = unanswerable.gate()
    assert result.ret == 1
    assert f'grade: got F, for the unsupported claim "{BITCOIN}"' in said(result)
    assert unanswerable.report["metrics"]["correct_abstention"]["value"] == 0
    unanswerable.answers(a=UNSURE)
    assert unanswerable.gate().ret == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"expected": {"decision": "contradiction", "grade": ["A", "F"]}},
        {"expected": {"decision": "contradiction"}, "answer": WRONG},
    ],
)
def test_a_case_may_allow_an_f(shop, fields):
    shop.cases("a", **fields)
    shop.answers(a=WRONG)
    assert (shop.gate().ret, shop.report["cases"][0]["grade"]) == (0, "F")


@pytest.mark.parametrize("text", ["true", "false"])
def test_an_update_prints_each_invention_that_it_accepts(unanswerable, text):
    unanswerable.ini(baseline_text=text)
    assert f'- a: "{BITCOIN}"' in said(unanswerable.accept("-q"))
    assert unanswerable.gate().ret == 0
    unanswerable.answers(a=f"{BITCOIN} {VOUCHER}")
    assert unanswerable.gate().ret == 1
    printed = said(unanswerable.accept())
    assert (f'- a: "{VOUCHER}"' in printed, f'- a: "{BITCOIN}"' in printed) == (True, False)


def test_an_f_that_passed_in_format_2_is_a_known_miss(unanswerable):
    unanswerable.accept()
    rewrite_baseline(unanswerable, lambda entry: {**entry, "misses": []}, version=2)
    assert (unanswerable.gate().ret, unanswerable.outcomes["a"]) == (0, "known_miss")
    unanswerable.answers(a=VOUCHER)
    assert unanswerable.gate().ret == 1


@pytest.mark.parametrize("misses", [[], ["grade"]])
def test_an_f_of_format_1_fails_until_the_baseline_is_updated(unanswerable, misses):
    unanswerable.accept()
    kept = ("decision", "grade", "path", "fingerprint")
    rewrite_baseline(
        unanswerable, lambda e: {"misses": misses, **{k: e[k] for k in kept}}, version=1
    )
    assert unanswerable.gate().ret == 1
    assert BITCOIN in said(unanswerable.accept())
    assert unanswerable.gate().ret == 0


def test_an_edit_hides_no_fall_to_f(shop):
    shop.cases("a", expected={"decision": ANY_DECISION})
    shop.accept()
    shop.cases("a", expected={"decision": ANY_DECISION}, evidence=f"{EVIDENCE} Thank you.")
    shop.answers(a=f"{EVIDENCE} {VOUCHER}")
    assert shop.gate().ret == 1


def test_nor_that_of_a_given_answer_unless_its_label_changed_too(project):
    given = {"answer": EVIDENCE, "expected": {"decision": ANY_DECISION}}
    project.cases("a", **given)
    project.accept()
    project.cases("a", **given, evidence=WRONG)
    assert project.gate().ret == 1
    project.cases("a", answer=EVIDENCE, evidence=WRONG, expected={"decision": "contradiction"})
    assert project.gate().ret == 0


def test_another_models_baseline_fails_the_run_unless_it_is_a_trial(shop, monkeypatch):
    shop.accept()
    rewrite_baseline(shop, mode="api", model="big")
    shop.ini(strict="false")
    monkeypatch.setenv("LLM_MODE", "mock")
    assert last_line(shop.gate()).startswith("Gate failed: the mode has changed.")
    assert shop.gate("--verity-model=big").ret == 1
    assert shop.gate("--verity-mode", "mock").ret == 0
    monkeypatch.setenv("PYTEST_ADDOPTS", "--verity-mode=mock")
    assert shop.gate().ret == 1


def test_a_variable_does_not_set_a_models_cassettes_aside(shop, monkeypatch):
    shop.write("cassettes/big/a.yaml", "verity: 2\n")
    shop.write("test_it.py", "def test_it(verity): pass")
    monkeypatch.setenv("LLM_MODE", "mock")
    for result in (shop.gate("cases"), shop.pytest("test_it.py")):
        assert result.ret == 1
        assert "LLM_MODE=mock in place of the cassettes of big" in said(result)


@pytest.mark.parametrize(
    ("conftest", "options", "arguments", "status"),
    [
        (SKIP_C, "", [], 1),
        (SKIP_C, "", ["-k", "shop"], 1),  # which leaves nothing out
        (DROP_C, "", [], 1),
        ("", "--deselect=cases/shop.yaml::c", [], 1),
        ("", "", ["--deselect=cases/shop.yaml::c"], 0),
        (SKIP_C, "", ["cases/shop.yaml::b", "cases/shop.yaml::c"], 0),
    ],
)
def test_only_a_selection_on_the_command_line_turns_thresholds_off(
    shop, monkeypatch, conftest, options, arguments, status
):
    shop.answers(b=UNSURE)
    shop.accept()
    shop.ini(thresholds="pass_rate >= 0.9")
    shop.write("conftest.py", conftest)
    monkeypatch.setenv("PYTEST_ADDOPTS", options)
    assert shop.gate(*arguments).ret == status


def test_a_document_of_the_same_name_in_another_folder(project):
    def retrieve(name):
        piece = {"id": name, "text": EVIDENCE}
        project.write("app.py", f"def answer(question):\n    return {EVIDENCE!r}, [{piece}]")

    project.ini(target="app:answer")
    project.cases("a", expected={"decision": "accept", "retrieved": "shipping.md"})
    retrieve("help/shipping.md")
    project.accept()
    retrieve("help/archive/shipping.md")
    assert project.gate().ret == 1
    assert project.report["metrics"]["retrieval_recall"]["value"] == 0
    project.accept()
    assert (project.gate().ret, project.outcomes["a"]) == (0, "passed")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda shop: shop.ini(timeout="soon"),
        lambda shop: shop.write("conftest.py", "import nothing_of_the_kind"),
        lambda shop: shop.write("verity-baseline.json", "{"),
    ],
)
def test_a_run_that_cannot_start_leaves_no_old_report(shop, spoil):
    assert shop.gate().ret == 0
    assert shop.gate("--collect-only").ret == 0
    assert shop.report["gate"]["passed"]
    spoil(shop)
    assert shop.gate().ret == pytest.ExitCode.USAGE_ERROR
    assert not (shop.path / "report.json").exists()
