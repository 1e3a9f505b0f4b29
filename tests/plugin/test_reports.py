from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.display import printable
from pytest_verity.errors import VerityError
from pytest_verity.models import Decision
from pytest_verity.reports import json
from tests.plugin.conftest import EVIDENCE, QUESTION, WRONG, said

HOSTILE = "<b>x</b> | [a](http://b) \x1b[31m\n::error::boo ##[error]boo \ud83d"


def test_a_long_draft_is_cut_unless_verbose(shop):
    shop.answers(b=" ".join(f"Hats of size {n} are sold in blue." for n in range(40)))
    assert "-v shows all of it" in said(shop.gate())
    assert "Claim 40" in said(shop.gate("-v"))


def test_an_apps_error_has_its_own_traceback_and_none_of_ours(shop):
    shop.answers(b="raise")
    text = said(shop.gate())
    assert "return 1 / 0" in text
    assert "pytest_verity/" not in text


def test_the_summary_fits_eighty_columns(shop):
    shop.cases(
        "d", file="cases/more.yaml", expected={"decision": list(Decision)}, category="x" * 90
    )
    shop.answers(c=WRONG)
    shop.accept()
    shop.answers(a=WRONG, b="")
    lines = shop.gate().outlines
    summary = lines[next(n for n, line in enumerate(lines) if "= verity =" in line) :]
    assert max(map(len, summary)) <= 80
    for start in ("The assistant ", "category ", "expected \\ got", "Regressed:", "Fixed:"):
        assert any(line.startswith(start) for line in summary)


def test_the_json_report(shop):
    shop.gate()
    report = json.read(shop.path / "report.json")
    assert (report["version"], report["mode"], report["gate"]["passed"]) == (1, "mock", True)
    (claim,) = report["cases"][0]["claims"]
    assert claim["verified"]
    assert claim["spans"] == [{"document": "evidence", "start": 0, "end": 37, "text": EVIDENCE}]
    assert report["confusion"] == {"accept": {"accept": 3}}
    assert report["metrics"]["pass_rate"]["low"] == pytest.approx(0.4385, abs=1e-4)
    shop.accept()
    with pytest.raises(VerityError, match="not a report"):
        json.read(shop.path / "verity-baseline.json")


def test_junit_has_the_decision_and_the_grade_where_its_format_allows(shop):
    shop.answers(b=WRONG)
    shop.gate("--junitxml=junit.xml")
    assert ElementTree.parse(shop.path / "junit.xml").find(".//testcase/properties") is None
    shop.gate("--junitxml=junit.xml", "-o", "junit_family=xunit1")
    passed, failed, _ = ElementTree.parse(shop.path / "junit.xml").iter("testcase")
    properties = {each.get("name"): each.get("value") for each in passed.iter("property")}
    assert properties == {"decision": "accept", "grade": "A"}
    assert failed.find("failure").get("message").startswith("decision: expected accept")


def test_github_gets_annotations_and_a_summary(shop, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(shop.path.parent))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(shop.path / "step.md"))
    shop.write("step.md", "earlier\n")
    shop.answers(b=WRONG)
    result = shop.gate("--verity-markdown=summary.md")
    (command,) = [line for line in result.outlines if line.startswith("::")]
    assert command.startswith(
        f"::error file={shop.path.name}/cases/shop.yaml,line=2,title=verity%3A b::decision: "
    )
    summary = (shop.path / "summary.md").read_text()
    assert summary.startswith("## Verity gate failed")
    assert (shop.path / "step.md").read_text() == "earlier\n" + summary


def test_text_stays_text_everywhere(shop, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    typed = HOSTILE[:-1]
    shop.cases(
        "a", category="::warning::<b>x</b>", expected={"decision": "accept", "contains": [typed]}
    )
    shop.answers(a=HOSTILE)
    result = shop.gate("--verity-markdown=r.md", "--verity-html=r.html", "--junitxml=r.xml", "-v")
    assert result.ret == 1
    assert sum(line.lstrip().startswith("::") for line in result.outlines) == 1
    assert "\x1b" not in said(result)
    assert "##[" not in said(result)
    markdown = (shop.path / "r.md").read_text()
    assert "&lt;b&gt;x&lt;/b&gt; \\| \\[a\\](http\\://b)" in markdown
    assert "<b>x" not in markdown + (shop.path / "r.html").read_text()
    assert ElementTree.parse(shop.path / "r.xml").find(".//failure") is not None
    assert typed.strip() in shop.report["cases"][0]["draft"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(alphabet=":#[ a\n\r\t\x1b\x85\xa0\u2028\u202e"))
def test_printed_text_is_never_a_command(text):
    for line in printable(text).split("\n"):
        assert line.isprintable()
        assert not line.lstrip().startswith("::")
        assert "##[" not in line


def test_reasons_and_rates_name_their_cases_and_an_error_keeps_its_text(shop):
    shop.accept()
    shop.answers(b="raise")
    shop.gate()
    report = shop.report
    assert [cause["cases"] for cause in report["gate"]["causes"]] == [["b"]]
    row = report["metrics"]["pass_rate"]
    assert (row["against"], row["worse"], row["errors"]) == (["b"], ["b"], ["b"])
    assert row["moved_by_errors"]
    case = report["cases"][1]
    assert (case["question"], case["documents"][0]["text"]) == (QUESTION, EVIDENCE)


def test_the_summary_names_the_live_hosts(shop):
    shop.ini(live_hosts="127.0.0.1:9")
    assert "never recorded: 127.0.0.1:9." in said(shop.gate())
