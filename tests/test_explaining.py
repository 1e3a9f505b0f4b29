from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from pytest_verity.explaining import LONGEST_REASON, Explanation
from pytest_verity.models import Claim, Span, Status

CLAIM = Claim(
    "It costs 250만 원.",
    Status.UNMARKED_INFERENCE,
    "verifier",
    "The price list gives another amount.",
    (Span("prices.md", 0, 9, "It is\nfree.", chunk=1),),
    fault="250만",
    working=("restated: 2,500,000원", "counted: red; white", "example: my_database"),
)


def test_a_claim_as_text_and_as_markdown():
    told = Explanation.of(CLAIM, ["prices.md", "prices.md"])
    details = [
        "Why: The price list gives another amount.",
        "Working: restated: 2,500,000원",
        "Working: counted: red; white",
        "Working: example: my_database",
        'From prices.md (chunk 2): "It is free."',
    ]
    assert told.as_text() == ["Unmarked inference: It costs »250만« 원.", *details]
    assert told.as_markdown() == [
        "- **Unmarked inference:** It costs »**250만**« 원.",
        *(f"  - {line}" for line in details),
    ]


def test_an_empty_reason_is_left_out_and_lists_can_be_cut():
    lines = Explanation.of(replace(CLAIM, reason=" "), most=1).as_text()
    assert lines[1:] == ["Working: restated: 2,500,000원", 'From prices.md: "It is free."']


@pytest.mark.parametrize(("limit", "longest"), [(None, LONGEST_REASON), (80, 80)])
def test_what_the_verifier_wrote_is_one_bounded_line_of_text(limit, longest):
    written = "<b>a</b> [b](http://127.0.0.1/)\n\n# c \x1b[2J\u2028" * 500
    told = Explanation.of(replace(CLAIM, reason=written, working=(written,)), limit=limit)
    assert [len(told.reason), *map(len, told.working)] == [longest, longest]
    assert all(line.isprintable() for line in told.as_text() + told.as_markdown())
    html = MarkdownIt().render("\n".join(told.as_markdown()))
    assert not any(tag in html for tag in ("<b>", "<a ", "<h1>"))
