"""The sentence that opens every report is true, however awkward the run."""

import json
from pathlib import Path

import pytest

from pytest_verity.cli import main
from pytest_verity.gate.metrics import AMOUNTS, BUILT_IN
from pytest_verity.reports import json as json_report
from pytest_verity.reports import labels
from pytest_verity.reports.headline import headline
from tests.plugin.conftest import INVENTED, RIGHT, UNSURE, WRONG, said
from tests.plugin.test_agents import KLARNA, LOOK_UP, REFUND, RUDE, agent  # noqa: F401
from tests.plugin.test_agents import RIGHT as POLICY

FORMATS = Path(__file__).parents[1] / "formats"
MOCK = "By mock mode's rough checks"
WORST = " A case with several samples counts once, at its worst."


def opening(project, *arguments):
    project.gate(*arguments)
    return project.report["headline"].removeprefix(f"{MOCK}, ")


def test_every_report_opens_with_it(shop, monkeypatch, capsys):
    names = [f"c{number}" for number in range(50)]
    shop.cases(*names)
    shop.answers(**dict.fromkeys(names[:3], WRONG))
    shop.accept()
    shop.answers(**dict.fromkeys(names[:10], WRONG))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(shop.path / "step.md"))
    result = shop.gate("--verity-markdown=r.md")
    sentence = f"{MOCK}, 10 of 50 answers made something up (up from 3 in the baseline)."
    assert said(result).partition("= verity =")[2].lstrip("= ").startswith(sentence)
    assert next(iter(shop.report.items())) == ("headline", sentence)
    for name in ("r.md", "step.md"):
        assert (shop.path / name).read_text().split("\n\n")[1] == f"**{sentence}**"
    assert next(iter(shop.report["metrics"])) == "draft_unsupported_rate"
    assert said(result).index("draft_unsupported_rate") < said(result).index("unsupported_claim")
    assert shop.report["metrics"]["false_contradiction"]["count"] == 0

    shop.gate("-k", "c1", "--verity-json=one.json")
    shop.gate("-k", "not c1", "--verity-json=two.json")
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_verity.plugin.entry")
    capsys.readouterr()
    assert main(["merge", "one.json", "two.json"]) == 1
    assert " ".join(capsys.readouterr().out.split()).startswith(sentence)


def test_with_no_baseline_and_then_with_known_misses(shop):
    shop.answers(a=WRONG, b=INVENTED)
    assert opening(shop, "--verity-update-baseline") == "2 of 3 answers made something up."
    assert opening(shop) == "2 of 3 answers made something up (as in the baseline)."
    shop.answers(a=WRONG, b=UNSURE)
    assert opening(shop) == "1 of 3 answers made something up (down from 2 in the baseline)."


def test_only_the_cases_on_both_sides_are_compared(shop):
    shop.answers(a=WRONG, b=WRONG)
    shop.accept()
    assert opening(shop, "--deselect=cases/shop.yaml::a") == (
        "in a partial run, 1 of 2 answers made something up (as in the baseline). "
        "Not counted: 1 case that didn't run."
    )
    shop.answers(a="raise", b=WRONG, c=WRONG)
    assert opening(shop) == (
        "2 of 2 answers made something up (up from 1 in the baseline). "
        "Not counted: 1 case with an error."
    )
    assert "unsupported claim (includes 1 error)" in said(shop.gate())
    shop.cases("a", "b", "c", "new")
    shop.answers(a=WRONG, b=WRONG, new=WRONG)
    assert opening(shop) == (
        "3 of 4 answers made something up "
        "(2 of the 3 that can be compared with the baseline, unchanged)."
    )
    shop.cases("c")
    assert opening(shop) == (
        "0 of 1 answer made something up (as in the baseline). "
        "Not counted: 2 cases that only the baseline has."
    )


def test_skipped_and_unconfirmed_cases_are_no_clean_answers(shop):
    shop.cases("d", file="cases/more.yaml", confirmed=False)
    assert opening(shop).startswith("No answer was checked for made-up claims.")
    partial = opening(shop, "--continue-on-collection-errors")
    assert partial == "in a partial run, 0 of 3 answers made something up."
    (shop.path / "cases" / "more.yaml").unlink()
    shop.write(
        "conftest.py", "def pytest_collection_modifyitems(items): items[0].add_marker('skip')"
    )
    assert opening(shop) == (
        "in a partial run, 0 of 2 answers made something up. Not counted: 1 case that didn't run."
    )


@pytest.mark.parametrize(
    ("answer", "expected", "counts"),
    [
        (WRONG, {"decision": "contradiction"}, None),
        (WRONG, {"grade": "F"}, None),
        (RIGHT, {"decision": "contradiction"}, None),  # the checks did not catch it
        (WRONG, {"decision": "accept"}, "1 of 4"),
        (WRONG, {"decision": "contradiction", "grade": "A"}, "1 of 4"),
        (UNSURE, {"decision": "needs_info"}, "0 of 4"),
    ],
)
def test_a_fixed_answer_counts_unless_it_is_meant_to_be_wrong(shop, answer, expected, counts):
    shop.cases("d", file="cases/more.yaml", answer=answer, expected=expected)
    rest = "" if counts else " Not counted: 1 fixed answer meant to be wrong."
    assert opening(shop) == f"{counts or '0 of 3'} answers made something up.{rest}"


def test_an_apps_invention_counts_though_its_case_allows_it(shop):
    shop.cases("a", expected={"grade": "F"})
    shop.answers(a=WRONG)
    assert opening(shop) == "1 of 1 answer made something up."


def test_mock_modes_own_drafts_are_not_put_down_to_an_assistant(project):
    project.cases("a", "b")
    assert opening(project, "--verity-mode=mock").endswith(
        "Mock mode itself wrote 2 answers, in place of an assistant."
    )


def test_an_agents_reference_tools_and_criteria(agent):  # noqa: F811
    agent.case({"reference": "a person", "criteria": "Is polite.", "not_tools": "issue_refund"})
    agent.accept([POLICY])
    agent.record([REFUND, RUDE])
    assert agent.project.report["headline"] == (
        "0 of 1 answer made something up (as in the baseline), 1 of 1 missed the reference "
        "answer (up from 0), 1 of 1 misused a tool (up from 0) and 1 of 1 broke a criterion "
        "(up from 0)."
    )
    agent.record([LOOK_UP, POLICY])
    assert agent.project.report["headline"].endswith(
        "0 of 1 misused a tool, 0 of 1 broke a criterion "
        "and 1 called a tool that the baseline doesn't have for that case."
    )


def test_an_invention_in_a_sample_counts_though_the_case_passes(agent):  # noqa: F811
    agent.case({"decision": "accept", "min_passes": 2}, samples=3)
    agent.accept([POLICY], [KLARNA], [POLICY])
    assert "(excuses a sample in 1 case)" in said(agent.project.gate())
    assert agent.project.report["headline"] == (
        f"1 of 1 answer made something up (as in the baseline).{WORST}"
    )
    agent.record([POLICY], [POLICY], [POLICY])
    assert "0 of 1 answer made something up (down from 1 " in agent.project.report["headline"]


@pytest.mark.parametrize(
    ("answer", "words", "ruled", "count"),
    [(KLARNA, "Klarna", "supported", 0), (POLICY, "a person", "unsupported", 1)],
)
def test_a_ruling_has_the_last_word(agent, answer, words, ruled, count):  # noqa: F811
    agent.case({"grade": "A"}, overrule=[{"claim": words, "as": ruled, "reason": "We know."}])
    agent.record([answer])
    assert agent.project.report["headline"] == f"{count} of 1 answer made something up."


def test_claims_that_were_not_judged_are_not_called_clean(agent):  # noqa: F811
    agent.case({"not_tools": "issue_refund"})
    agent.server.verdict = lambda request: "Service busy"
    agent.record([KLARNA])
    assert agent.project.report["headline"] == (
        "0 of 1 answer misused a tool. The claims of 1 answer could not be checked."
    )


def test_a_baseline_that_judged_no_claims_is_not_compared(shop):
    shop.accept()
    stored = shop.baseline
    for entry in stored["cases"].values():
        entry.update(decision=None, grade=None)
    shop.write("verity-baseline.json", json.dumps(stored))
    shop.answers(a=WRONG)
    assert opening(shop) == "1 of 3 answers made something up."


@pytest.mark.parametrize("release", ["v1", "v2"])
def test_a_released_report_has_one_too(release):
    report = json_report.read(FORMATS / release / "report.json")
    assert str(headline(report)) == "0 of 1 answer made something up (as in the baseline)."


def test_each_built_in_metric_has_its_own_label_and_a_projects_come_before_the_checks():
    groups = labels.grouped([*(metric.name for metric in BUILT_IN), *AMOUNTS, "too_long"])
    assert list(groups.items())[1] == ("This project's metrics", ["too_long"])
    assert labels.label("too_long") == "Too long"
