from dataclasses import replace
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.cases import load_text
from pytest_verity.cases.case import Case, Expected
from pytest_verity.cases.writing import to_yaml
from pytest_verity.models import Decision, Document, Grade, Turn

PATH = Path("case.yaml")
AWKWARD = [
    "no",
    "null",
    "~",
    "1.10",
    "1e3",
    "true",
    " #1",
    ": ",
    "- ",
    "---",
    "\n",
    " ",
    "\t",
    "'",
    '"',
    "\\",
    "😀",
]

texts = st.lists(
    st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\r"), max_size=8
).map("".join)
filled = texts.filter(str.strip)
labels = st.sampled_from(["a", "no", "012", "null", "a #b", "x: y", "evidence", "evidence-2", "é"])


def tuples(items, least=0, **options):
    return st.lists(items, min_size=least, max_size=3, **options).map(tuple)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(labels, inner, max_size=2),
    max_leaves=4,
)
metadata = st.just("") | labels
documents = st.builds(Document, labels, texts, metadata, metadata, metadata)
cases = st.builds(
    Case,
    id=labels,
    path=st.just(PATH),
    line=st.just(1),
    question=filled,
    documents=st.none() | tuples(documents, unique_by=lambda d: d.id),
    expected=st.builds(
        Expected,
        tuples(st.sampled_from(Decision), 1, unique=True),
        tuples(st.sampled_from(Grade), unique=True),
        tuples(filled),
        tuples(filled),
        retrieved=tuples(labels),
        says=tuples(filled),
        custom=st.dictionaries(st.just("x-tools"), json_values),
    ),
    pressure=st.booleans(),
    answer=st.none() | texts,
    category=st.none() | labels,
    tags=tuples(labels),
    notes=st.none() | filled,
    target=st.sampled_from([None, "shop.assistant:answer"]),
    history=tuples(st.builds(Turn, st.sampled_from(["user", "assistant"]), texts)),
    inputs=st.dictionaries(labels, json_values, max_size=2),
    asker=st.none() | filled,
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(cases, min_size=1, max_size=2, unique_by=lambda case: case.id), texts)
def test_what_is_written_loads_back(written, comment):
    loaded = load_text(to_yaml(written, comment=comment), PATH, Path())
    assert loaded.problems == []
    assert [replace(case, line=1) for case in loaded.cases] == written


def test_it_reads_like_a_file_that_a_person_wrote():
    documents = (Document("evidence", "One.\nTwo.\n"),)
    case = Case("a", PATH, 1, "Why?", documents, Expected((Decision.ACCEPT,), (Grade.A, Grade.B)))
    assert to_yaml([case], comment="Check me.") == (
        "# Check me.\nid: a\nquestion: Why?\nevidence: |\n  One.\n  Two.\n"
        "expected:\n  decision: accept\n  grade: [A, B]\n"
    )


def test_an_agents_case_loads_back():
    text = """
    question: Refund it.
    samples: 5
    expected:
      reference: "No: 012"
      criteria: [Is polite.]
      tools: [search, {name: get_order, arguments: {id: "1004", lines: [1, 2]}}]
      not_tools: refund
      min_passes: 4
    overrule: {claim: Klarna, as: unsupported, reason: We dropped it.}
    """
    [case] = load_text(text, PATH, Path()).cases
    assert case.expected.tools[1].arguments == {"id": "1004", "lines": [1, 2]}
    assert load_text(to_yaml([case]), PATH, Path()).cases == [replace(case, line=1)]
