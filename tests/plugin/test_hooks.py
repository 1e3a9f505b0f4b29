from tests.plugin.conftest import EVIDENCE, UNSURE, WRONG, said

METRIC = """
from pytest_verity import Metric

def verity_metrics():
    return [Metric("gives_a_number", lambda case: {})]
"""


def test_a_check_in_a_nested_conftest_is_heard(shop):
    shop.write(
        "cases/conftest.py",
        "from pytest_verity import Finding\n"
        "def verity_check(claim): return Finding('objects', 'legal says no')",
    )
    result = shop.gate()
    assert result.ret == 1
    assert "legal says no" in said(result)


def test_a_hook_that_raises_is_an_error(shop):
    shop.write("conftest.py", "def verity_check(claim): raise KeyError('oops')")
    assert shop.gate().ret == 1
    assert set(shop.outcomes.values()) == {"error"}


def test_an_extensions_metric_has_a_baseline_and_thresholds(shop):
    shop.cases("a", "b", expected={"decision": ["accept", "needs_info"]})
    shop.write("cases/conftest.py", METRIC.format("'30' in case.draft"))
    shop.accept()
    shop.ini(thresholds="gives_a_number >= 0.6")
    shop.answers(b=UNSURE)
    assert shop.gate().ret == 1
    assert shop.report["gate"]["reasons"] == [
        "gives_a_number got worse: 2 -> 1 of 2 (b)",
        "gives_a_number is not >= 0.6: it is 0.500 (1 of 2)",
    ]


def test_a_metric_that_raises_is_an_error(shop):
    shop.write("conftest.py", METRIC.format("1 / 0"))
    assert shop.gate().ret == 1
    assert "gives_a_number raised ZeroDivisionError" in shop.report["cases"][0]["error"]


def test_redacted_text_reaches_no_report(shop):
    shop.write("conftest.py", "def verity_redact(text): return text.replace('Shoes', 'Socks')")
    shop.answers(a=WRONG, b="")
    result = shop.gate()
    assert "Socks" in said(result)
    assert "Shoes" not in said(result) + str(shop.report)


RETRIEVER = f"""
def answer(question):
    pages = [{{"id": "docs/ada/returns.md", "text": {EVIDENCE!r}}}]
    return {{"answer": {EVIDENCE!r}, "context": pages, "tools": ["get_order"]}}
"""
TOOLS = """
def verity_expect(name, value, outcome):
    if name == "x-tools":
        assert [document.id for document in outcome.documents] == ["docs/ada/returns.md"]
        used = outcome.returned["tools"]
        return used == value or f"the app used {used}"
"""


def retrieving(project, **expected):
    project.write("app.py", RETRIEVER)
    project.ini(target="app:answer")
    project.cases("a", expected={"decision": "accept", **expected})
    return project


def test_an_x_key_is_judged_by_its_hook(project):
    project.write("conftest.py", TOOLS)
    assert retrieving(project, **{"x-tools": ["get_order"]}).gate().ret == 0
    assert retrieving(project, **{"x-tools": ["refund"]}).gate().ret == 1
    assert project.report["cases"][0]["misses"] == ["x-tools: the app used ['get_order']"]


def test_an_x_key_that_no_hook_takes_is_an_error(project):
    project.write("conftest.py", TOOLS)
    result = retrieving(project, **{"x-tone": "warm"}).gate("--verity-update-baseline")
    assert (result.ret, project.outcomes) == (1, {"a": "error"})
    assert "no verity_expect hook takes the key x-tone" in said(result)


def test_what_was_retrieved_is_checked_counted_and_kept(project):
    result = retrieving(project, retrieved=["returns.md"]).accept()
    assert "The case's evidence went unused" in said(result)
    assert project.report["metrics"]["retrieval_recall"]["value"] == 1
    assert project.baseline["cases"]["a"]["retrieved"] == ["docs/ada/returns.md"]
    result = retrieving(project, retrieved=["returns.md", "turns.md"]).gate()
    assert (result.ret, project.report["metrics"]["retrieval_recall"]["value"]) == (1, 0)
    assert "retrieved: expected turns.md, got docs/ada/returns.md" in said(result)


def test_evidence_that_the_case_gave_was_not_retrieved(shop):
    evidence = [{"id": "returns.md", "text": EVIDENCE}]
    shop.cases("a", evidence=evidence, expected={"decision": "accept", "retrieved": ["returns.md"]})
    assert "but the app returned no document" in said(shop.gate())
    assert shop.outcomes == {"a": "failed"}


def test_redaction_covers_ids_and_expectations(project):
    project.write("conftest.py", "def verity_redact(text): return text.replace('ada', '[name]')")
    result = retrieving(project, says=["ask ada"], retrieved=["ada/returns.md"]).accept()
    assert "ada" not in f"{said(result)} {project.report} {project.baseline}"
    assert list(project.report["cases"][0]["missed"].values()) == [
        'says: the draft does not have "ask [name]"'
    ]
    assert (project.gate().ret, project.outcomes) == (0, {"a": "known_miss"})


def test_redaction_covers_what_the_model_wrote(project, api):
    project.write("conftest.py", "def verity_redact(text): return text.replace('Ada', '[name]')")
    project.cases("a")
    api.draft = "Ada Smith takes returns within 90 days."
    result = project.accept("--verity-record", "--xfail-tb")
    assert "Ada" not in f"{said(result)} {project.report} {project.baseline}"
    assert project.baseline["cases"]["a"]["draft"].startswith("[name] Smith")
