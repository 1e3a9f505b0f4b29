import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.text import sentences


def texts(text):
    return [text[piece.start : piece.end] for piece in sentences.split(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee met Mr. J. Smith at 5 p.m. on Jan. 4.", "They spoke."],
        ["It costs $3.50, e.g. at Acme Inc. in the U.S. market.", "See No. 5 or Fig. 2."],
        ["She works at Acme Inc.", "The firm is small."],
        ["It closes at 5 p.m.", "Doors lock."],
        ["Keep it at 4 °C.", "Label it."],
        ['He said "Stop."', "Then he left!", "Why?"],
        ["Visit example.com/a.b for v2.1.", "It is free.[1]", "Really."],
        ["Wait... what now?"],
        ["退货期限为30天。", "运费由买家承担！", "好吗？"],
    ],
)
def test_sentences(expected):
    assert texts(" ".join(expected)) == expected


def test_a_citation_stays_with_its_sentence():
    assert texts("九点关门。[1]停车免费。[2]") == ["九点关门。[1]", "停车免费。[2]"]
    assert texts("Call `a.b` or quill.Client(). It ends.") == [
        "Call `a.b` or quill.Client().",
        "It ends.",
    ]


def test_markdown():
    text = "# Fees\r\n\r\n- One fee\r\n1. Two fees. Both due\n\n"
    text += "| A | B |\n|---|--:|\n| x. Y | 2 |\n---\n"
    assert [(text[p.start : p.end], p.kind) for p in sentences.split(text)] == [
        ("Fees", "heading"),
        ("One fee", "item"),
        ("Two fees.", "item"),
        ("Both due", "item"),
        ("| A | B |", "header"),
        ("| x. Y | 2 |", "row"),
    ]


def test_wrapped_lines_are_joined_and_short_ones_are_not():
    assert texts("Shoes can be returned within\n30 days of delivery.") == [
        "Shoes can be returned within\n30 days of delivery."
    ]
    assert texts("Price: $5\nWeight: 2 kg\nMade in Peru") == [
        "Price: $5",
        "Weight: 2 kg",
        "Made in Peru",
    ]


@pytest.mark.parametrize("unit", ["1", "1.", "a ", "退"])
def test_a_run_without_an_end_is_cut(unit):
    found = texts(unit * 20_000)
    assert max(map(len, found)) <= sentences.LONGEST
    assert "".join(found).replace(" ", "") == unit.strip() * 20_000


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text(alphabet='XY .!?。\n\r|-#*:"', max_size=60))
def test_pieces_are_in_order_and_lose_no_letter(text):
    pieces = sentences.split(text)
    edges = [edge for piece in pieces for edge in (piece.start, piece.end)]
    assert edges == sorted(edges)
    assert all(piece == piece.strip() for piece in texts(text))
    assert [c for c in "".join(texts(text)) if c.isalpha()] == [c for c in text if c.isalpha()]


@pytest.mark.parametrize(
    "expected",
    [
        ["Run `git add . && Make. Now` first.", "Then stop."],
        ["See [Terms v2. Draft](https://a.example/x).", "It is short."],
        ["**Step 1. Open it** now.", "**2. Close it.**"],
        ['Click "Forgot it?" on the page.', "Wait."],
        [">5 items cost more.[1](https://a.example)", "Pay."],
    ],
)
def test_markdown_is_not_cut_inside(expected):
    assert texts(" ".join(expected)) == expected


def test_a_code_block_is_one_piece_with_its_fences():
    block = "```sh\n# Stop. Then go\n\n- a | b\n" + "x " * sentences.LONGEST + "\n  ```"
    assert texts(f"1. Run:\n  {block}\nDone.") == ["Run:", block, "Done."]
    assert [piece.kind for piece in sentences.split("```py\nx = 1. Y")] == ["code"]
    assert texts("x = 1\n```\nIt ends. So it is.") == ["x = 1", "It ends.", "So it is."]
