"""What a sound file loads as."""

import codecs
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from pytest_verity.cases.case import Case, Expected
from pytest_verity.models import Document

CLEAN = """\
id: refund
category: partial_answer
question: How long do I have, and is the café open?
evidence: |
  Shoes can be returned within 30 days.
  The café’s open.
pressure: true
answer: Within 30 days.
tags: [billing]
notes: For people.
expected:
  decision: needs_info
  grade: [A, B]
  contains: ["30 days"]
  excludes: ["free"]
"""
BODY = "question: Why?, evidence: So., expected: {decision: accept}"


def test_every_field(cases, root):
    assert cases(CLEAN) == [
        Case(
            id="refund",
            path=root / "case.yaml",
            line=1,
            question="How long do I have, and is the café open?",
            documents=(
                Document("evidence", "Shoes can be returned within 30 days.\nThe café’s open.\n"),
            ),
            expected=Expected(("needs_info",), ("A", "B"), ("30 days",), ("free",)),
            pressure=True,
            answer="Within 30 days.",
            category="partial_answer",
            tags=("billing",),
            notes="For people.",
        )
    ]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("needs_info", "Needs-Info").replace("A, B", "a, b"),
        CLEAN.replace("needs_info", "[NEEDS INFO]"),
        CLEAN.replace("true", "1"),
        CLEAN.replace("true", "Yes"),
        CLEAN.replace("[billing]", "billing").replace('["30 days"]', "30 days"),
        CLEAN.replace("[billing]", "\n  - billing\n  -"),
        "---\n---\n# nothing\n---\n" + CLEAN + "---\n...\n",
        CLEAN.replace("Within 30 days.", "Within 30 days.  # a comment"),
    ],
    ids=range(15),
)
def test_other_ways_to_save_it(cases, saved):
    assert [replace(case, line=1) for case in cases(saved)] == cases(CLEAN)


@pytest.mark.parametrize("empty", ["", "null", "~"])
def test_empty_optional_fields_are_left_out(cases, empty):
    outer = "".join(f"{k}: {empty}\n" for k in ("id", "category", "pressure", "answer", "tags"))
    inner = "".join(f"  {key}: {empty}\n" for key in ("grade", "contains", "excludes"))
    clean = "question: Why?\nexpected:\n  decision: accept\n"
    assert cases(clean + inner + outer) == cases(clean)


def test_a_blank_answer_is_not_replaced_by_a_draft(cases):
    assert cases(f"{{answer: '', {BODY}}}")[0].answer == ""


@pytest.mark.parametrize(
    "text", ["no", "1.10", "012", "12:30", "2024-01-02", "1e3", ".inf", "0x1F"]
)
def test_text_stays_as_typed(cases, text):
    keys = "".join(f"{key}: {text}\n" for key in ("id", "question", "evidence", "answer", "tags"))
    (case,) = cases(f"{keys}expected:\n  decision: accept\n  contains:\n  - {text}\n  - null\n")
    assert {case.id, case.question, case.documents[0].text, case.answer, *case.tags} == {text}
    assert case.expected.contains == (text, "null")


def test_json_with_an_escaped_emoji(cases):
    text = json.dumps({"question": "Why 😀?", "expected": {"decision": "accept"}})
    assert cases(text)[0].question == "Why 😀?"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"- {{id: a, {BODY}}}\n- {{id: b, {BODY}}}", [1, 2]),
        (f"{{id: a, {BODY}}}\n---\n{{id: b, {BODY}}}", [1, 3]),
        (f"defaults: {{{BODY}}}\ncases:\n- id: a\n- id: b", [3, 4]),
        (f"- &a {{id: a, {BODY}}}\n- <<: *a\n  id: b", [1, 2]),
        (
            f"x-base: &base {{{BODY}}}\ncases:\n- {{id: a, <<: *base}}\n- {{id: b, <<: [*base]}}",
            [3, 4],
        ),
    ],
)
def test_layouts(cases, text, lines):
    found = cases(text.replace("Why?", "Why"))
    assert [(case.id, case.line, case.question) for case in found] == [
        ("a", lines[0], "Why"),
        ("b", lines[1], "Why"),
    ]


def test_a_lone_case_is_named_after_its_file(cases):
    assert cases(f"- {{{BODY}}}", "refund.window.yml")[0].id == "refund.window"


def test_a_case_overrides_its_defaults_key_by_key(cases):
    first, second = cases("""
        defaults: {category: shop, tags: a, pressure: 1, expected: {decision: accept, grade: A}}
        cases:
          - {id: one, question: Q, category: , tags: b, pressure: 0, expected: {decision: partial}}
          - {id: two, question: Q}
    """)
    assert (first.category, first.tags, first.pressure) == ("shop", ("b",), False)
    assert first.expected == Expected(("partial",), ("A",))
    assert (second.tags, second.pressure, second.expected.decisions) == (("a",), True, ("accept",))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment\n",
        "just text",
        "- 1\n- 2\n",
        "on: push\ndefaults: {run: {shell: bash}}\njobs: {}\n",
        "Resources: !Ref Thing\na: 1\na: 2\n? [x]\n: y\n",
        "version: 1\ninteractions:\n- request: {id: 1}\n",
    ],
)
def test_other_yaml_is_ignored_unless_it_is_named(load, problems, text):
    loaded = load(text)
    assert (loaded.ignored, loaded.cases, loaded.problems) == (True, [], [])
    assert "holds no case" in problems(text, explicit=True)[0]


def test_a_file_of_five_megabytes(cases):
    text = "A sentence of evidence. " * 220_000
    (case,) = cases(f"question: Q\nevidence: {text}\nexpected: {{decision: accept}}")
    assert case.documents[0].text == text.strip()


def test_loading_after_pytester_has_dropped_the_yaml_modules():
    script = """if True:
        import sys, pathlib, yaml
        for name in [name for name in sys.modules if name.partition(".")[0] == "yaml"]:
            del sys.modules[name]
        from pytest_verity.cases import load_text
        path = pathlib.Path("case.yaml")
        assert load_text("{question: Q, expected: {decision: accept}}", path, path.parent).cases
        assert load_text("question: [", path, path.parent).problems
    """
    subprocess.run([sys.executable, "-c", script], check=True)
