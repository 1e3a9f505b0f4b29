import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.audit import doubts, weekdays
from pytest_verity.text import identifiers, markdown
from pytest_verity.text.patterns import _Hinted

HINTED = {
    name: value
    for module in (doubts, weekdays, markdown)
    for name, value in vars(module).items()
    if isinstance(value, _Hinted)
}
SEEDED = settings(derandomize=True, max_examples=60, deadline=None, database=None)
PIECES = [
    *"[]()`'\"“”«»「」‘’|.:1 a\n",
    *["[1]", "](a)", "(see doc 1)", "<sup>1</sup>", "【1†a】", "\ue000a\ue000", "~~~\n", "Monday"],
]


@pytest.mark.parametrize("name", HINTED)
@SEEDED
@given(st.lists(st.sampled_from(PIECES), min_size=4).map("".join))
def test_a_hint_loses_no_match(name, text):
    hinted = HINTED[name]
    plain = re.compile(hinted.pattern, hinted.flags)
    assert [e.span() for e in hinted.finditer(text)] == [e.span() for e in plain.finditer(text)]
    assert bool(hinted.search(text)) == bool(plain.search(text))
    assert hinted.sub("#", text) == plain.sub("#", text)


@pytest.mark.parametrize(
    "name",
    [
        "W200",
        "INV-20871",
        "1.2.3",
        "555-123-4567",
        "+4420794600",
        "www.9a",
        "a.io",
        "--all",
        "to_do",
    ],
)
def test_the_quick_look_for_identifiers_passes_over_none(name):
    assert [each.text for each in identifiers.find(f"Use {name} now")] == [name]
