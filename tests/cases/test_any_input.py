"""Whatever a file holds, the result is cases or problems with lines, never a crash."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.cases import load_text

KEYS = "id question evidence pressure answer tags expected decision grade contains text file"
WORDS = [*KEYS.split(), "cases", "defaults", "accept", "", "<<"]
MARKS = [": ", ":", "\n", "\n  ", "- ", "[", "]", "{", "}", ", ", " #x", "&a ", "*a", "? ", "'"]

values = st.recursive(
    st.none() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=12,
)
soup = st.lists(st.sampled_from([*WORDS, *MARKS, "\u2028", "---\n", "|\n"])).map("".join)


@pytest.mark.parametrize("texts", [soup, values.map(yaml.safe_dump)], ids=["soup", "shapes"])
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_it_never_crashes(texts, data):
    text = data.draw(st.sampled_from(["", "question: Q\n", "cases:\n- "])) + data.draw(texts)
    loaded = load_text(text, Path("case.yaml"), Path())
    assert not loaded.ignored
    assert all(1 <= each.line <= len(text.splitlines()) + 1 for each in loaded.problems)
