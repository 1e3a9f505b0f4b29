"""A change to an application, followed from the run to each report."""

import json

import pytest

from tests.reports.samples import FACT, WRONG

APP = """
import json, pathlib
from pytest_verity import Document

def answer(question):
    said, pages = json.loads(pathlib.Path("replies.json").read_text())[question]
    return said, [Document(name, text) for name, text in pages.items()]
"""
CASES = """
defaults: {expected: {decision: accept}}
cases:
  - {id: window, question: "Within how many days can shoes be returned?"}
  - {id: price, question: "How much does shipping cost?"}
"""
PRICE, CANADA = "Shipping costs $5.", "We ship to Canada."


@pytest.fixture
def gate(pytester):
    """Run the gate on an application that gives these replies, and return what was printed."""
    pytester.makepyfile(app=APP)
    pytester.makefile(".yaml", cases=CASES)
    pytester.makeini("[pytest]\npythonpath = .\nverity_mode = mock\nverity_target = app:answer")

    def gate(*options, window=FACT, price=f"{PRICE}\n", page="returns.md"):
        replies = {
            "Within how many days can shoes be returned?": (window, {page: FACT}),
            "How much does shipping cost?": (price, {"shipping.md": f"{PRICE} {CANADA}"}),
        }
        (pytester.path / "replies.json").write_text(json.dumps(replies))
        result = pytester.runpytest("--verity", "--verity-markdown=summary.md", *options)
        summary = (pytester.path / "summary.md").read_text(encoding="utf-8")
        return " ".join(result.stdout.str().split()), summary

    return gate


def test_a_regression_and_a_changed_answer(gate):
    gate("--verity-update-baseline")
    assert "changed since" not in "".join(gate())

    printed, summary = gate(window=WRONG, price=f"{PRICE} {CANADA}", page="old.md")
    assert f'Baseline accept (A) drafted: "{FACT}" retrieved: returns.md Question' in printed
    assert f'Retrieved old.md: "{FACT}"' in printed
    assert f"Claim 1 {WRONG} {'^' * len('within 60 days')} refuted" in printed
    assert f"1 answer changed since the baseline: - price: {PRICE} {{+{CANADA}+}}" in printed
    for part in ("»**within 60 days**«", "<del>returns.md</del>", f"<ins>{CANADA}</ins>"):
        assert part in summary


def test_a_baseline_of_digests(gate):
    digests = "-overity_baseline_text=false"
    gate(digests, "--verity-update-baseline")
    printed, summary = gate(digests, window=WRONG, price=f"{PRICE} {CANADA}")
    assert "Baseline accept (A) Question" in printed
    assert "only a digest" in printed
    assert "only a digest" in summary


def test_a_fixed_case_shows_its_new_answer(gate):
    gate("--verity-update-baseline", window=WRONG)
    assert "<del>60</del>" in gate()[1].partition("### Fixed cases")[2]


def test_an_edited_case_shows_its_old_result(gate, pytester):
    gate("--verity-update-baseline")
    pytester.makefile(".yaml", cases=CASES.replace("accept}", "accept, contains: [days]}"))
    printed, summary = gate()
    assert "Baseline none, since the case was edited. Before that: accept (A)" in printed
    assert ", an edited case" in summary
