"""The HTML report, in a real browser."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from pytest_verity.reports.html import render

HOSTILE = "</script><img src=x onerror=alert(1)><!-- $style ${data} &amp;"
FEE = "The fee is $5."
STRICTER_CHECK = """
from pytest_verity import Finding

def verity_check(claim, evidence):
    if len(evidence) == 1 and "$5" in claim:
        return Finding("objects", "a stricter check")
"""
CASES = [
    {"id": "passes", "category": "fees", "evidence": f"😀😀 Welcome to 𝒳 café.\n\n{FEE} Come in."},
    {"id": "regresses", "category": "fees"},
    {"id": "known", "answer": "The fee is $7."},
    {"id": "long", "evidence": "Rain fell. " * 300 + FEE + " Snow fell." * 300 + " Zebras left."},
    {
        "id": HOSTILE,
        "category": HOSTILE,
        "tags": [HOSTILE],
        "question": f"What is the fee? {HOSTILE}",
        "evidence": [{"id": HOSTILE, "text": f"{FEE} {HOSTILE}"}],
        "answer": f"{FEE} {HOSTILE}",
        "expected": {"decision": ["accept", "partial"], "excludes": [HOSTILE + "!"]},
    },
    {
        "id": "conflict",
        "evidence": [FEE, "The fee is $8."],
        "expected": {"decision": "contradiction"},
    },
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    path = path or shutil.which("google-chrome")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page, and fail on a script error, a dialog or any request but the page's own."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(10_000)
    path = tmp_path / "page.html"
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda each: each.url == path.as_uri() or faults.append(each.url))

    def visit(html, fragment=""):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri() + fragment)
        return page

    yield visit
    page.close()
    assert [str(fault) for fault in faults] == []


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The folder of a run with a baseline, a known miss, a regression and an error."""
    folder = tmp_path_factory.mktemp("project")
    defaults = {
        "question": "What is the fee?",
        "evidence": FEE,
        "answer": FEE,
        "expected": {"decision": "accept"},
    }

    def run(cases, *options):
        (folder / "suite.yaml").write_text(json.dumps({"defaults": defaults, "cases": cases}))
        command = [sys.executable, "-m", "pytest", "--verity", "--verity-mode=mock", *options]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment.pop("GITHUB_STEP_SUMMARY", None)
        return subprocess.run([*command, "-pverity"], cwd=folder, env=environment).returncode

    assert run(CASES, "--verity-update-baseline") == 0
    (folder / "conftest.py").write_text(STRICTER_CHECK)
    reports = ("--verity-json=report.json", "--verity-html=report.html")
    threshold = "-overity_thresholds=pass_rate >= 0.9"
    assert run([*CASES, {"id": "empty", "answer": " "}], *reports, threshold) == 1
    return folder


@pytest.fixture
def report(project):
    return json.loads((project / "report.json").read_text(encoding="utf-8"))


def listed(page):
    return page.locator("#list .row b").all_text_contents()


def test_the_verdict_the_metrics_and_the_worst_case_come_first(report, visit, project):
    page = visit((project / "report.html").read_text(encoding="utf-8"))
    assert page.inner_text("h1") == "Gate failed"
    assert page.locator("#reasons li").all_text_contents() == report["gate"]["reasons"]
    assert listed(page)[:3] == ["empty", "regresses", "known"]
    assert page.inner_text("#case pre") == next(c["error"] for c in report["cases"] if c["error"])

    metric = report["metrics"]["pass_rate"]
    plot = page.locator("#metrics .plot").first
    frame = plot.bounding_box()

    def drawn(name, along):
        box = plot.locator(f".{name}").bounding_box()
        return (box["x"] + box["width"] * along - frame["x"]) / frame["width"]

    marks = [
        ("value", 0.5),
        ("interval", 0),
        ("interval", 1),
        ("baseline", 0.5),
        ("threshold", 0.5),
    ]
    assert [drawn(*mark) for mark in marks] == pytest.approx(
        [metric["value"], metric["low"], metric["high"], metric["baseline"], 0.9], abs=0.02
    )


def test_filters_and_search(report, visit):
    page = visit(render(report))
    page.select_option("#filter-category", "fees")
    assert listed(page) == ["regresses", "passes"]
    page.fill("#search", "CAFÉ welcome")
    assert listed(page) == ["passes"]
    page.fill("#search", "zebras")
    assert (listed(page), page.inner_text("#case")) == ([], "No case matches.")
    page.click("#clear")
    assert len(listed(page)) == len(report["cases"])
    page.click(".total.known_miss")
    assert listed(page) == ["known"]
    assert page.inner_text("#case .grade") == "F"
    page.get_by_role("button", name="pass_rate").click()
    assert listed(page) == ["empty", "regresses", "known"]
    page.get_by_title("Expected contradiction, got contradiction").click()
    assert listed(page) == ["conflict"]
    assert page.locator("#case mark").all_text_contents() == [FEE, "The fee is $8."]


def test_highlights_are_right_after_astral_characters_and_in_long_evidence(report, visit):
    page = visit(render(report), "#case=passes")
    assert page.locator("#case mark").all_text_contents() == [FEE]
    assert page.text_content(".document .prose") == CASES[0]["evidence"]
    page.hover(".finding")
    assert page.locator("mark.lit").count() == 1

    page.locator(".row", has_text="long").click()
    assert page.locator("#case mark").all_text_contents() == [FEE]
    assert len(page.text_content(".document .prose")) < 600
    for _ in range(2):
        page.locator(".fold").first.click()
    assert page.text_content(".document .prose") == CASES[3]["evidence"]


def test_text_stays_text(report, visit):
    report["model"] = report["gate"]["reasons"][0] = HOSTILE
    report["notes"].append("half a pair: \ud83d")
    page = visit(render(report))
    page.select_option("#filter-category", HOSTILE)
    assert page.text_content("#case h3") == page.text_content("#reasons li") == HOSTILE
    assert page.text_content(".document .prose") == f"{FEE} {HOSTILE}"
    assert HOSTILE in page.title()
    assert page.locator("img").count() == 0


def test_a_thousand_cases(report, visit):
    model = next(case for case in report["cases"] if case["id"] == "long")
    report["cases"] = [{**model, "id": f"case-{number:04}"} for number in range(1000)]
    html = render(report)
    assert html.count("Zebras left.") == 1
    page = visit(html)
    assert page.inner_text("#count") == "1,000 cases"
    assert page.locator("*").count() < 2000
    page.locator("#list .row").last.scroll_into_view_if_needed()
    page.get_by_text("case-0150").click()
    page.keyboard.press("End")
    page.keyboard.press("ArrowUp")
    assert page.inner_text("#case h3") == "case-0998"
    page.fill("#search", "case-0777")
    assert listed(page) == ["case-0777"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_run_with_no_cases(pytester, visit):
    pytester.runpytest("--verity", "--verity-html=report.html")
    page = visit((pytester.path / "report.html").read_text(encoding="utf-8"))
    assert (page.inner_text("h1"), page.inner_text("#case")) == ("Gate failed", "No case ran.")
