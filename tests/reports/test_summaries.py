"""The summaries of a run: in Markdown, in the terminal, and as GitHub's annotations."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from pytest_verity.reports import contents, github, markdown, terminal
from tests.reports.samples import FACT, baseline, passing, regressed, released, report_of

HOSTILE = "<img src=x> | [a](http://127.0.0.1/) **b** ~~c~~ `d`\n\n# e \x1b[31m </del>"


def page(report):
    return MarkdownIt().enable(["table", "strikethrough"]).render(markdown.render(report))


def screen(report, everything=False):
    return "\n".join(text for text, _ in terminal.summary(report, 80, everything=everything))


def annotations(report):
    return list(github.commands(report, Path.cwd(), Path.cwd()))


def test_markdown_gives_what_got_worse_then_what_changed_then_the_tables():
    html = page(
        report_of(passing("rude", f"{FACT} Go away."), regressed("shoes"), changed=["rude"])
    )
    in_order = [
        "What got worse",
        "shoes: accept (A) → contradiction (F)",
        "Is on the Plus plan.",
        "I bought shoes.",
        "returned within »<strong>60 days</strong>«.",
        "Working: 30 + 30 = 60",
        f"From returns.md (chunk 2): &quot;{FACT}&quot;",
        "blog.md: &quot;We once took shoes back for 60 days.&quot;",
        "within <del>30</del> days.<br><em>Retrieved:</em> returns.md</td>",
        "within <ins>60</ins> days.<br><em>Retrieved:</em> returns.md, <ins>blog.md</ins>",
        "What changed",
        "1 answer changed",
        "<ins>Go away.</ins>",
        "The assistant",
        "The checks",
    ]
    places = [html.index(text) for text in in_order]
    assert places == sorted(places)


def test_a_baseline_of_digests_or_of_the_first_format_has_no_old_answer_to_show():
    digests = passing("a", "New words.", baseline=baseline(draft=None))
    report = report_of(digests, changed=["a"])
    for text in (page(report), screen(report)):
        assert "only a digest" in text
        assert "New words." in text
    first_format = regressed("b", baseline=baseline(draft=None, unverified=None, retrieved=None))
    html = page(report_of(first_format))
    assert "<strong>Draft:</strong> Shoes" in html
    assert "<ins>" not in html


def test_a_long_traceback_keeps_its_cause():
    error = "app:answer raised an exception:\n" + "  File x.py\n" * 99 + "KeyError: 'tier'"
    html = page(report_of(passing("broken", outcome="error", error=error)))
    assert "app:answer raised" in html
    assert "KeyError: 'tier'</td>" in html


def test_text_stays_text_in_markdown():
    case = regressed(HOSTILE, question=HOSTILE, asker=HOSTILE, draft=HOSTILE, retrieved=[HOSTILE])
    case["claims"][0].update(text=HOSTILE, fault="**b**", reason=HOSTILE, working=[HOSTILE])
    html = page(report_of(case, passing("other", HOSTILE), changed=["other"]))
    for markup in ("<img", "<a ", "<s>", "<code>", "<h1>", "<strong>b<", "\x1b"):
        assert markup not in html
    assert html.count("<del>") == html.count("</del>")


def test_markdown_stays_under_githubs_limit():
    long = "&😀" * 600
    worse = regressed("x", question=long, draft=long, misses=[long] * 9)
    worse["claims"] = [{**worse["claims"][0], "text": long, "working": [long] * 9}] * 9
    kinds = {
        "worse": worse,
        "changed": passing("x", long),
        "error": passing("x", outcome="error", error=long, baseline=None),
        "fixed": passing("x", change="fixed", baseline=baseline(misses=[long])),
    }
    cases = [{**case, "id": f"{kind}-{n}"} for kind, case in kinds.items() for n in range(300)]
    report = report_of(*cases, changed=[case["id"] for case in cases if "changed" in case["id"]])
    report["notes"] = report["gate"]["reasons"] = [long] * 300
    text = markdown.render(report)
    assert len(text.encode()) < 1_000_000
    for part in ("#### worse-0", "worse-150, ", "300 answers changed", "### The checks"):
        assert part in text


def test_the_terminal_counts_changed_answers_and_shows_the_first():
    cases = [passing(f"case-{n}", f"{FACT} Go away.") for n in range(20)]
    report = report_of(*cases, passing("same"), changed=[case["id"] for case in cases])
    text = screen(report)
    assert f"20 answers changed since the baseline:\n- case-0: {FACT} {{+Go away.+}}" in text
    assert "and 17 more" in text
    assert "case-19: " in screen(report, everything=True)
    assert "changed" not in screen(report_of(passing("same")))


def test_a_rate_that_only_an_error_moved_says_so():
    report = report_of(passing("lost", outcome="error", error="no cassette"), regressed("shoes"))
    report["metrics"]["pass_rate"].update(verdict="worse", moved_by_errors=False)
    report["metrics"]["grade_accuracy"].update(verdict="worse", moved_by_errors=True)
    rows = {line.split()[0]: line for line in screen(report).splitlines() if line}
    assert rows["pass_rate"].endswith(" worse")
    assert rows["grade_accuracy"].endswith(" by error")


def test_an_annotation_has_the_fault_and_its_evidence():
    (command,) = annotations(report_of(regressed("shoes")))
    for part in ("within »60 days«.", "Working: 30 + 30", FACT, "Retrieved: returns.md, blog.md"):
        assert part in command


@pytest.mark.parametrize(("failures", "notices"), [(10, 0), (11, 1)])
def test_more_annotations_than_github_shows(failures, notices):
    lines = annotations(report_of(*(regressed(f"case-{n}") for n in range(failures))))
    assert sum(line.startswith("::error ") for line in lines) == failures
    assert sum("only 10 of these 11" in line for line in lines) == notices


@pytest.mark.parametrize(
    ("case", "said"),
    [
        (passing("a"), "Every case that ran got the result that it expects."),
        (passing("a", outcome="known_miss"), "no case did worse than in the baseline"),
        (passing("a", outcome="known_miss", change="regressed"), "accepted as the baseline"),
        (passing("a", outcome="known_miss", baseline=None), "accepted as the baseline"),
    ],
)
def test_what_passed_means(case, said):
    assert said in contents.meaning(report_of(case))


def test_a_report_of_the_first_release_is_still_summarised():
    report = released()
    assert "1 case: 0 passed, 1 known miss" in page(report)
    assert "1 case: 0 passed, 1 known miss" in screen(report)
    report["cases"][0]["outcome"] = "failed"
    assert "Conflict" in page(report)
    assert report["cases"][0]["misses"][0] in annotations(report)[0]
