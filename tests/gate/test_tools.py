import pytest

from pytest_verity.gate.tools import call_text, fits, joined


def call(name="refund", **arguments):
    return {"name": name, "arguments": arguments}


@pytest.mark.parametrize(
    ("made", "wanted", "found"),
    [
        (call(id="A1", amount=40), call(), True),
        (call(id="A1", amount=40), call(id="A1"), True),
        (call(id="A1"), call("search"), False),
        (call(id="A1"), call(id="A12"), False),
        (call(id="A1"), call(id="A1", amount=40), False),
        (call(id="1004"), call(id=1004), True),
        (call(amount=40.0), call(amount="40"), True),
        (call(id="1.10"), call(id="1.1"), False),
        (call(count=1), call(count=True), False),
        (call(to={"city": "Oslo", "zip": "0150"}), call(to={"city": "Oslo"}), True),
        (call(lines=[1, 2]), call(lines=[1]), False),
    ],
)
def test_the_given_arguments_must_match(made, wanted, found):
    assert fits(made, wanted) is found


def test_a_call_is_one_line_of_text():
    assert call_text(call(note="a\nb", amount=429)) == 'refund(amount=429, note="a\\nb")'


def test_the_calls_of_samples_keep_their_order_and_a_repeat_stays():
    samples = [[call("search"), call()], [call(), call()]]
    assert joined(samples) == [call("search"), call(), call()]
