import pytest

from pytest_verity.conversation.cutting import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("It's $5.50, snake_case!", "It s 5 50 snake case"),
        ("Größe—“café”\u00a0½ \ud800 Привет", "Größe café ½ Привет"),
        (r"one\ntwo\\tthree &amp;quot;caf\u00e9&#39;", "one two three café"),
        ("退款 in 5 วัน", "退 款 in 5 ว ั น"),
    ],
)
def test_words_in_any_script_lose_their_marks_and_escapes(text, expected):
    assert words(text) == f" {expected} "
