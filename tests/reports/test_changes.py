import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.reports.changes import AnswerChange, abridged, as_text, word_diff


def shown(before, after, limit=1000):
    return as_text(AnswerChange("case", before, after), limit)[0]


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        (
            "It costs $14.95 a day.",
            "It costs $14.50 a day.",
            "It costs [-$14.95-]{+$14.50+} a day.",
        ),
        ("It is open.", "It is open. Now go away!", "It is open. {+Now go away!+}"),
        ("It is open. Thanks!", "It is open.", "It is open. [-Thanks!-]"),
        ("You can't park.", "You can park.", "You [-can't-]{+can+} park."),
        ("Red, blue or green", "Pink, grey or green", "[-Red, blue-]{+Pink, grey+} or green"),
        ("It is 5.", "It is **5**.", "It is {+**+}5{+**+}."),
        ("退货期限是30天。", "退货期限是60天以内。", "退货期限是[-30-]{+60+}天{+以内+}。"),
        ("返品できます。", "返品できません。", "返品できま[-す-]{+せん+}。"),
        ("किताब यहाँ है", "किताबें यहाँ है", "[-किताब-]{+किताबें+} यहाँ है"),
        ("", "Hello {0}", "{+Hello {0}+}"),
    ],
)
def test_only_the_words_that_changed_are_marked(before, after, marked):
    assert shown(before, after) == marked


@settings(derandomize=True, max_examples=200, deadline=None)
@given(*[st.text(alphabet="ab1 .,'\n退货*").map(str.strip)] * 2)
def test_the_stretches_are_the_two_texts(old, new):
    stretches = word_diff(old, new)
    assert "".join(each.old for each in stretches) == old
    assert "".join(each.new for each in stretches) == new
    for each in stretches:
        assert each.changed or "".join(each.old.split()) == "".join(each.new.split())


def test_a_change_deep_in_a_long_answer_stays_in_view():
    filler = " ".join(f"word{number}" for number in range(50_000))
    text = shown(f"{filler} fee $5 {filler}", f"{filler} fee $7 {filler}", 200)
    assert text.startswith("... word")
    assert "word49999 fee [-$5-]{+$7+} word0 " in text
    assert len(text) < 200


def test_texts_too_long_to_align_keep_their_common_ends():
    old, new = ("Hello " + f"{letter} and " * 20_000 + "goodbye" for letter in "ab")
    assert [each.changed for each in word_diff(old, new)] == [False, True, False]


def test_many_changes_are_cut_to_the_limit():
    stretches = abridged(word_diff("a and " * 2000, "b and " * 2000), 300)
    assert sum(len(each.new) for each in stretches) < 400
    assert stretches[-1].new.endswith("...")


@pytest.mark.parametrize(
    ("before", "remark"),
    [(None, "only a digest"), ("It is\nopen.", "Only spaces"), ("It is open.", "is the same")],
)
def test_a_change_with_no_word_to_mark_says_why(before, remark):
    words, said, *retrieved = as_text(AnswerChange("case", before, "It is open.", ["a"], []), 100)
    assert (words, retrieved) == (
        "It is open.",
        ["Retrieved before: a", "Retrieved after: nothing"],
    )
    assert remark in said
