"""The HTML report, in a real browser."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from pytest_verity.models import Decision, Grade, Status
from pytest_verity.reports.html import render
from tests.reports.samples import FACT, WRONG, baseline, passing, regressed, released, report_of

HOSTILE = "</script><img src=x onerror=alert(1)><!-- $style ${data} &amp;"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE, LAPTOP = {"width": 390, "height": 700}, {"width": 1280, "height": 800}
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
        browser = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page, and fail on a script error, a dialog or any request but the page's own."""
    page = browser.new_page(viewport=LAPTOP)
    page.set_default_timeout(10_000)
    path = tmp_path / "page.html"
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda each: each.url == path.as_uri() or faults.append(each.url))

    def visit(html, fragment="", screen=LAPTOP):
        page.set_viewport_size(screen)
        path.write_text(html, encoding="utf-8")
        page.goto("about:blank")  # so that the page is loaded afresh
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


def fragment(page):
    return page.evaluate("location.hash")


def is_on_screen(locator):
    """Whether all of the element can be seen, with nothing cutting it off."""
    return locator.evaluate(
        """element => new Promise((resolve) => new IntersectionObserver(
            ([entry]) => resolve(entry.intersectionRatio > 0.99)).observe(element))"""
    )


def test_the_verdict_the_metrics_and_the_worst_case_come_first(report, visit, project):
    page = visit((project / "report.html").read_text(encoding="utf-8"))
    assert page.inner_text("h1") == "Gate failed"
    reasons = page.locator("#reasons li").all_text_contents()
    assert [reason.partition(" Show the")[0] for reason in reasons] == report["gate"]["reasons"]
    assert listed(page)[:3] == ["empty", "regresses", "known"]
    assert page.inner_text("#case pre") == next(c["error"] for c in report["cases"] if c["error"])

    metric = report["metrics"]["pass_rate"]
    plot = page.locator("#metrics tr", has_text="pass_rate").locator(".plot")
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
    page.click("#clear")
    page.get_by_role("link", name="Cases that met every expectation").click()
    assert listed(page) == ["empty", "regresses", "known"]
    page.get_by_title("Expected contradiction, got contradiction").click()
    assert listed(page) == ["conflict"]
    assert page.locator("#case .cited").all_text_contents() == [FEE, "The fee is $8."]


def test_highlights_are_right_after_astral_characters_and_in_long_evidence(report, visit):
    page = visit(render(report), "#case=passes")
    assert page.locator("#case .cited").all_text_contents() == [FEE]
    assert page.text_content(".document .prose") == CASES[0]["evidence"]
    page.hover(".finding")
    assert page.locator("mark.lit").count() == 1

    page.locator(".row", has_text="long").click()
    assert page.locator("#case .cited").all_text_contents() == [FEE]
    assert len(page.text_content(".document .prose")) < 600
    for _ in range(2):
        page.locator(".fold").first.click()
    assert page.text_content(".document .prose") == CASES[3]["evidence"]


def test_text_stays_text(report, visit):
    report["model"] = report["gate"]["reasons"][0] = HOSTILE
    report["notes"].append("half a pair: \ud83d")
    page = visit(render(report))
    page.select_option("#filter-category", HOSTILE)
    assert page.text_content("#case h3") == HOSTILE
    assert page.text_content(".question").endswith(HOSTILE)
    assert page.text_content("#reasons li").startswith(HOSTILE)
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
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_run_with_no_cases(pytester, visit):
    pytester.runpytest("--verity", "--verity-html=report.html")
    page = visit((pytester.path / "report.html").read_text(encoding="utf-8"))
    assert (page.inner_text("h1"), page.inner_text("#case")) == ("Gate failed", "No case ran.")


def test_back_returns_to_the_case_and_the_filter_before(report, visit):
    page = visit(render(report))
    page.locator(".row", has_text="known").click()
    page.locator(".row", has_text="conflict").click()
    page.locator("#search").press_sequentially("zebras")
    assert listed(page) == ["long"]
    for name in ("conflict", "known", "empty"):
        page.go_back()
        page.locator("#case h3", has_text=name).wait_for()
        assert len(listed(page)) == len(report["cases"])
    page.go_forward()
    page.locator("#case h3", has_text="known").wait_for()


def test_the_address_reopens_what_is_on_screen(report, visit):
    page = visit(render(report), "#case=known")
    page.select_option("#filter-category", "fees")
    page.fill("#search", "café & #")
    assert listed(page) == []
    page.fill("#search", "café")
    page = visit(render(report), fragment(page))
    assert (listed(page), page.inner_text("#case h3")) == (["passes"], "passes")
    assert (page.input_value("#search"), page.input_value("#filter-category")) == ("café", "fees")


def test_a_link_to_something_that_is_gone_says_so(report, visit):
    page = visit(render(report), "#case=renamed")
    assert "This report has no case “renamed”" in page.inner_text("#case")
    assert is_on_screen(page.locator("#case p"))
    page.locator(".row", has_text="long").click()
    assert page.inner_text("#case h3") == "long"
    page = visit(render(report), "#category=lost&metric=constructor&reason=9&outcome=x")
    assert (listed(page), page.input_value("#filter-category")) == ([], "lost")


def test_a_green_report_explains_itself_and_its_terms(visit):
    page = visit(render(released()))
    assert page.inner_text("h1") == "Gate passed"
    assert "not because every answer is right: 1 of 1 case is a" in page.inner_text("#meaning")
    text = page.inner_text("body")
    for explained in (
        "known miss\nwrong, and accepted for now",
        "Cases that met every expectation\npass_rate",
        "contradiction\nThe evidence contradicts the answer, or itself.",
        "it states something false or unsupported",
        "The baseline is the set of results",
    ):
        assert explained in text
    terms = page.evaluate("[DECISIONS, GRADES, STATUSES].map(Object.keys)")
    ours = [Decision, Grade, Status]
    for explained, names in zip(terms, ours, strict=True):
        assert set(names) <= set(explained)


def test_a_regression_shows_its_fault_its_chunk_and_its_old_answer(visit):
    page = visit(render(report_of(regressed("shoes"))))
    assert page.text_content(".finding .prose") == WRONG
    assert page.text_content(".fault") == "60 days"
    assert page.text_content(".working") == "Working: 30 + 30 = 60"
    assert page.locator(".document:has(.cited) h5").all_text_contents() == ["returns.md (chunk 2)"]
    assert page.locator(".box .prose").all_text_contents() == [FACT, WRONG]
    assert page.locator("#case del").all_inner_texts() == ["30"]
    assert page.locator("#case ins").all_inner_texts() == ["60", "blog.md"]
    assert "Is on the Plus plan." in page.inner_text(".conversation")
    assert "I bought shoes." in page.inner_text(".conversation")


def test_changed_answers_are_counted_and_listed(visit):
    cases = [
        passing("same"),
        passing("rude", f"{FACT} {HOSTILE}"),
        passing("digest", "New words.", baseline=baseline(draft=None)),
    ]
    page = visit(render(report_of(*cases, changed=["rude", "digest"])))
    page.click("#changes .changed")
    assert (listed(page), page.text_content("#case ins")) == (["rude", "digest"], HOSTILE)
    page.keyboard.press("ArrowDown")
    assert "only a digest" in page.inner_text(".answers")


def test_a_reason_leads_to_its_cases_and_focus_follows(visit):
    edited = regressed("edited-one", change="new", baseline=None, edited=baseline(grade="B"))
    page = visit(render(report_of(passing("fine"), regressed("shoes"), edited)))
    page.get_by_role("link", name="Show the 2 cases").press("Enter")
    assert listed(page) == ["shoes", "edited-one"]
    assert is_on_screen(page.locator(".row:focus"))
    page.keyboard.press("ArrowDown")
    assert page.locator("#case .title .pill").all_text_contents() == ["failed", "edited"]
    assert "Before the edit\naccept · grade B" in page.inner_text(".facts")
    page.locator(".finding").press("Enter")
    assert page.text_content(":focus") == FACT


def test_an_error_keeps_its_text_and_is_named_in_the_rates_that_it_moved(visit):
    unjudged = dict.fromkeys(("decision", "grade", "draft", "answer", "confidence"))
    report = report_of(passing("lost", outcome="error", error="no cassette", **unjudged))
    report["metrics"]["pass_rate"].update(verdict="worse", errors=["lost"], moved_by_errors=True)
    page = visit(render(report))
    assert "How long do I have" in page.inner_text("#case")
    assert page.inner_text(".document .prose") == FACT
    row = page.locator("#metrics tr", has_text="pass_rate").inner_text()
    assert "includes 1 error" in row
    assert "by error" in row
    assert "worse" not in row


def test_hits_are_marked_even_in_folded_evidence(report, visit):
    page = visit(render(report), "#search=CAFE+x")
    assert page.locator(".document .hit").all_text_contents() == ["𝒳", "café"]
    assert page.text_content(".document .prose") == CASES[0]["evidence"]
    page.fill("#search", "zebras")
    assert page.locator(".document .hit").all_text_contents() == ["Zebras"]
    assert page.locator(".fold").count() == 2


def test_a_claims_status_is_found(report, visit):
    page = visit(render(report))
    page.fill("#search", "refuted")
    assert listed(page) == ["known"]
    page.click("#clear")
    page.select_option("#filter-claim", "refuted")
    assert listed(page) == ["known"]


def test_on_a_phone_nothing_is_hidden_and_a_tapped_case_comes_into_view(report, visit):
    report["gate"]["reasons"] = [
        reason + ", and so on" * 20 for reason in report["gate"]["reasons"]
    ]
    page = visit(render(report))
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert is_on_screen(page.locator("#headline"))
    page.locator("#reasons li").last.scroll_into_view_if_needed()
    assert is_on_screen(page.locator("#reasons li").last)
    for verdict in page.locator("#metrics .verdict .pill").all():
        box = verdict.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
    page.locator(".row", has_text="known").click()
    assert is_on_screen(page.locator("#case:focus h3"))
    page.get_by_role("button", name="Back to the list").click()
    assert is_on_screen(page.locator(".row:focus", has_text="known"))


def test_an_agents_case_shows_its_calls_its_marks_and_a_failing_sample(visit):
    def call(amount):
        return {"name": "refund", "arguments": {"amount": amount, "note": HOSTILE}}

    failing = {"number": 3, "draft": "Go away.", "misses": ["criteria: it is rude"]}
    case = passing(
        "agent",
        tools=[call(429)],
        baseline=baseline(tools=[call(40)]),
        samples={"count": 5, "passes": 4, "min_passes": 4, "failing": failing, "mistakes": []},
        marks=[{"key": "reference", "text": HOSTILE, "met": True, "reason": "r", "quote": "30"}],
        missed={},
    )
    page = visit(render(report_of(case, changed=["agent"])))
    assert page.inner_text("#case ins").startswith("refund(amount=429, ")
    assert page.inner_text("#case del").startswith("refund(amount=40, ")
    shown = page.text_content("#case")
    assert all(text in shown for text in ("4 of 5 passed", "Sample 3", "Go away.", HOSTILE))


def unsupported(name, text="Returns are free for members.", **keys):
    """A case whose last claim cites nothing, after a long conversation and a long answer."""
    case = regressed(name)
    right = {**case["claims"][0], "text": FACT, "verified": True, "status": "verified", "fault": ""}
    wrong = {
        **case["claims"][0],
        "text": text,
        "status": "unsupported",
        "spans": [],
        "fault": "free",
    }
    long = {
        "history": [{"role": "user", "content": "I bought shoes. " * 40}] * 6,
        "draft": f"{FACT}\n" * 12 + text,
        "misses": [f"contains: no verified claim has {n}" for n in range(20)],
    }
    return {**case, **long, "claims": [*[right] * 12, wrong], **keys}


def test_the_headline_leads_and_the_tiles_add_up(report, visit):
    page = visit(render(report))
    assert page.inner_text("header").split("\n\n")[:2] == [
        "Gate failed",
        "By mock mode's rough checks, 2 of 6 answers made something up "
        "(up from 1 in the baseline).",
    ]
    assert page.inner_text("#totals h2") == "7 cases"
    assert page.locator(".total b").all_text_contents() == ["4", "1", "1", "1"]
    assert page.locator("#changes a").all_text_contents() == ["1 regressed"]
    assert page.locator("#metrics h2").all_text_contents() == ["The assistant", "The checks"]
    assert "draft_unsupported_rate" in page.locator("#metrics td").first.inner_text()
    assert "pass_rate · must be at least 90%" in page.inner_text("#metrics")
    page.get_by_role("link", name="See the 2 that made something up").click()
    assert listed(page) == ["regresses", "known"]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_words_at_fault_are_on_the_first_screen_of_a_case(visit, screen):
    mark = {"key": "reference", "text": "30 days", "met": False, "reason": "no", "quote": HOSTILE}
    cases = {
        "free": unsupported("claim"),
        HOSTILE: passing("reference", outcome="failed", marks=[mark]),
        "gratis": unsupported("long", "So, " * 300 + "gratis", question="Well? " * 400),
    }
    cases["gratis"]["claims"][-1]["fault"] = "gratis"
    html = render(report_of(*cases.values()))
    for words, case in cases.items():
        page = visit(html, screen=screen)
        page.locator(".row b").get_by_text(case["id"], exact=True).click()
        assert page.text_content("#case mark") == words
        assert is_on_screen(page.locator("#case mark").first)
        page = visit(html, f"#case={case['id']}", screen)
        assert is_on_screen(page.locator("#case mark").first)


@pytest.mark.parametrize("by_link", [True, False])
def test_on_a_phone_back_leads_from_a_case_to_the_list(visit, by_link):
    cases = [regressed(f"case-{number}") for number in range(7)]
    page = visit(render(report_of(passing("fine"), *cases)), screen=PHONE)
    if by_link:
        page.get_by_role("link", name="Show the 7 cases").click()
        assert is_on_screen(page.locator(".row").first)
    page.locator(".row", has_text="case-4").click()
    assert is_on_screen(page.locator("#case h3", has_text="case-4"))
    page.go_back()
    page.locator("#case").wait_for(state="hidden")
    assert len(listed(page)) == (7 if by_link else 8)
    assert is_on_screen(page.locator(".row:focus", has_text="case-4"))
    page.go_forward()
    page.locator("#case h3", has_text="case-4").wait_for()
    assert is_on_screen(page.locator("#case h3"))


def test_a_metric_leads_to_its_own_cases_whatever_was_chosen_before(report, visit):
    page = visit(render(report))
    page.click(".total.passed")
    page.fill("#search", "zebras")
    page.get_by_role("link", name="Answers with a false or unsupported claim").click()
    assert listed(page) == ["empty", "regresses", "known"]
    page.get_by_role("link", name="Expected contradictions that were reported").click()
    assert listed(page) == ["conflict"]  # none counts against it
    assert listed(visit(render(report), fragment(page))) == ["conflict"]


def test_tab_reaches_every_claim_and_arrows_add_no_history(visit):
    page = visit(render(report_of(*(unsupported(f"case-{number}") for number in range(5)))))
    page.get_by_role("link", name="Show the 5 cases").press("Enter")
    steps = page.evaluate("history.length")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    assert (page.inner_text("#case h3"), page.evaluate("history.length")) == ("case-2", steps)
    assert "case=case-2" in fragment(page)
    for _ in range(13):
        page.keyboard.press("Tab")
    assert "Returns are free" in page.inner_text(".finding:focus")
    assert is_on_screen(page.locator(".finding:focus .fault"))


def test_arrows_in_a_filter_are_one_step_for_back(report, visit):
    page = visit(render(report))
    steps = page.evaluate("history.length")
    for _ in range(3):
        page.press("#filter-outcome", "ArrowDown")
    assert (listed(page), page.evaluate("history.length")) == (["known"], steps + 1)


def test_a_phrase_is_searched_for_as_a_whole(visit):
    drafts = {
        "phrase": "Take 10 ml (or less).",
        "wrapped": "Take 10\n  ML.",
        "apart": "Take 10 drops in 5 ml.",
        "more": "Take 110 ml or 0.10 ml.",
    }
    page = visit(render(report_of(*(passing(*each, baseline=None) for each in drafts.items()))))
    for typed in ('"10 ml"', "“10 ml”", 'take "10 ml'):
        page.fill("#search", typed)
        assert listed(page) == ["phrase", "wrapped"]
    page.fill("#search", '"10 ml (or"')
    assert page.locator(".answers .hit").all_text_contents() == ["10 ml (or"]
    for typed in ("10 ml", '""'):
        page.fill("#search", typed)
        assert listed(page) == list(drafts)
