"""The keys of a case for a real application: conversations, inputs and custom expectations."""

import pytest

from pytest_verity.models import Turn


def test_every_key_may_come_from_the_defaults(cases):
    first, second = cases("""
        defaults:
          target: shop.assistant:answer
          history: [{role: User, content: Hi}, {role: assistant, content: 14.95}]
          inputs: {tier: plus, account: 4417}
          asker: Is on the Plus plan.
          expected: {decision: accept, retrieved: shipping.md, says: [12], x-tools: [get_order]}
        cases:
          - {id: a, question: Q}
          - {id: b, question: Q, history: [], inputs: {tier: free}, expected: {x-calls: 2}}
    """)
    assert (first.target, first.asker) == ("shop.assistant:answer", "Is on the Plus plan.")
    assert first.history == (Turn("user", "Hi"), Turn("assistant", "14.95"))
    assert first.inputs == {"tier": "plus", "account": 4417}
    assert (first.expected.retrieved, first.expected.says) == (("shipping.md",), ("12",))
    assert type(first.expected.says[0]) is str
    assert (second.history, second.inputs) == ((), {"tier": "free"})
    assert second.expected.custom == {"x-tools": ["get_order"], "x-calls": 2}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("4417", 4417),
        ("-1.5", -1.5),
        ("1e-3", 0.001),
        ("True", True),
        ("false", False),
        ("null", None),
        ("[1, null, '1', {a: 2}]", [1, None, "1", {"a": 2}]),
        ("'4417'", "4417"),
        ('"true"', "true"),
        ("!!str 12", "12"),
        ("!!int '12'", 12),
        *[(text, text) for text in ("NO", "on", "012", "12:30", "2025-01-31", "+4930", "9e999")],
    ],
)
def test_inputs_and_custom_values_have_types(cases, written, value):
    (case,) = cases(f"""
        x-shared: &shared {{value: {written}}}
        cases:
          - question: Q
            inputs: *shared
            expected: {{decision: accept, x-value: {written}}}
    """)
    for found in (case.inputs["value"], case.expected.custom["x-value"]):
        assert (found, type(found)) == (value, type(value))
