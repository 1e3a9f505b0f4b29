from tests.plugin.conftest import UNSURE, WRONG, said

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
