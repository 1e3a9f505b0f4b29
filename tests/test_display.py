import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pytest_verity.display import (
    columns,
    escape_markdown,
    markdown_with_fault,
    one_line,
    split_at_fault,
    wrapped,
)

MARKUP = st.text(alphabet="a1 .)-+=#>*_`~[]()!<&;|\\:$\n\x1b字")


def inline(markdown):
    """The inline tokens of Markdown that must be one paragraph."""
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    return tokens[1].children


@settings(derandomize=True, max_examples=400, deadline=None)
@given(MARKUP.filter(lambda text: len(text.strip()) > 1))
@example("1. Open it")
@example("- a")
@example("---")
def test_escaped_text_shows_as_itself_even_at_the_start_of_a_line(text):
    assert [(each.type, each.content) for each in inline(escape_markdown(text))] == [
        ("text", one_line(text))
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(MARKUP, MARKUP.filter(str.strip), MARKUP)
def test_the_fault_is_bold_whatever_surrounds_it(before, fault, after):
    tokens = inline("Claim " + markdown_with_fault(*split_at_fault(before + fault + after, fault)))
    assert [each.type for each in tokens] == ["text", "strong_open", "text", "strong_close", "text"]
    assert tokens[2].content == one_line(fault)


@pytest.mark.parametrize(
    ("text", "fault", "parts"),
    [
        ("15 items in 5 days", "5", ("15 items in ", "5", " days")),
        ("期限是60天。", "60", ("期限是", "60", "天。")),
        ("in\n60   days", "60 days", ("in ", "60 days", "")),
        ("in 60 days", "30", ("in 60 days", "", "")),
        ("in 60 days", "", ("in 60 days", "", "")),
    ],
)
def test_finding_the_fault(text, fault, parts):
    assert split_at_fault(text, fault) == parts


def test_a_long_claim_is_cut_around_its_fault():
    before, fault, after = split_at_fault("a " * 500 + "wrong" + " b" * 500, "wrong", 100)
    assert (before[:3], fault, after[-3:]) == ("...", "wrong", "...")
    assert len(before + fault + after) <= 100


def test_wide_characters_are_wrapped_by_their_columns():
    text = "退货期限是30天。" * 20
    lines = wrapped("Draft ", text, 40)
    assert 38 <= max(map(columns, lines)) <= 40
    assert "".join(line[6:] for line in lines) == text
