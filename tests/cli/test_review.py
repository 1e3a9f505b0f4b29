import io
import os
import sys
from pathlib import Path

import pytest

from pytest_verity.cases import load_paths
from pytest_verity.cli import main

SUITE = """\
# Café cases
defaults:
  evidence: The pool opens at 7 am.

cases:
  # first
  - id: a
    question: When does the pool open?  # asked often
    confirmed: false
    expected:
      decision: accept  # proposed
      contains: ["7 am"]

  # second
  - id: b
    question: |
      Who runs it?
      # no comment
    expected: {decision: UNCONFIRMED}

  # third
  - id: c
    question: Is it heated?
    expected: {decision: needs_info}
"""
PATH = Path("cases/mine.yaml")


@pytest.fixture
def review(pytester, monkeypatch):
    def review(content, keys, status=0):
        PATH.parent.mkdir(exist_ok=True)
        PATH.write_bytes(content.encode() if isinstance(content, str) else content)
        typed = io.StringIO("\n".join(keys.split())) if isinstance(keys, str) else keys
        monkeypatch.setattr(sys, "stdin", typed)
        assert main(["review"]) == status
        return PATH.read_bytes().decode() if isinstance(content, str) else PATH.read_bytes()

    pytester.makeini("[pytest]")
    return review


class Typist:
    """Standard input whose lines come from a generator, which can act between them."""

    def __init__(self, lines):
        self.readline = lambda: next(lines, "")
        self.isatty = lambda: False


CONFIRMED = SUITE.replace("    confirmed: false\n", "")


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_only_the_labels_change(review, capsys, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    assert review(saved(SUITE), "y y 3") == saved(CONFIRMED.replace("UNCONFIRMED", "needs_info"))
    assert len(load_paths([PATH], Path())) == 3
    shown = capsys.readouterr().out
    for part in ("The pool opens at 7 am.", "Proposal   accept", "has no proposal", "2 confirmed"):
        assert part in shown


def test_a_change_to_no_answer_takes_contains_with_it(review):
    changed = CONFIRMED.replace("accept ", "needs_info ").replace('      contains: ["7 am"]\n', "")
    assert review(SUITE, "needs_info skip") == changed


def test_a_dropped_case_leaves_the_comments_around_it(review):
    start, end = SUITE.index("  - id: b"), SUITE.index("\n  # third")
    assert review(SUITE, "s d") == SUITE[:start] + SUITE[end:]


def test_a_documents_metadata_is_shown(review, capsys):
    review(SUITE.replace("The pool opens at 7 am.", "{text: Open., title: Rules, page: 2}"), "q")
    assert "Evidence   [evidence] Rules, page 2\n" in capsys.readouterr().out


def test_undo_and_unknown_keys(review):
    assert review(SUITE, "u x d u y q") == CONFIRMED


Q, OPEN = "question: Q", "expected: {decision: UNCONFIRMED}"


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        (f"# c\n{Q}\n{OPEN}", "1", f"# c\n{Q}\nexpected: {{decision: accept}}"),
        (f"# c\n{Q}\n{OPEN}\n", "d", "# c\ncases: []\n"),
        (f"id: a\n{Q}\n{OPEN}\n---\nid: b\n{Q}\n{OPEN}\n", "d", f"id: b\n{Q}\n{OPEN}\n"),
        (f"id: a\n{Q}\n{OPEN}\n---\nid: b\n{Q}\n{OPEN}\n", "s d", f"id: a\n{Q}\n{OPEN}\n"),
        (f"[{{id: a, {Q}, {OPEN}}}, {{id: b, {Q}, {OPEN}}}]", "s d", f"[{{id: a, {Q}, {OPEN}}}]"),
        (
            f"- confirmed: no\n  {Q}\n  expected:\n    decision:\n    - accept\n    - partial\n",
            "2",
            f"- {Q}\n  expected:\n    decision: partial\n",
        ),
        (
            f"{{{Q}, confirmed: false, expected: {{decision: accept}}}}",
            "y",
            f"{{{Q}, expected: {{decision: accept}}}}",
        ),
        (
            f"defaults: {{confirmed: false, {OPEN}}}\ncases:\n- {Q}",
            "4",
            f"defaults: {{confirmed: false, {OPEN}}}\ncases:\n- {Q}\n"
            "  expected: {decision: hypothesis}\n  confirmed: true\n",
        ),
        (
            f"x-e: &e {{decision: UNCONFIRMED}}\ncases:\n- {Q}\n  expected: *e\n",
            "1",
            f"x-e: &e {{decision: UNCONFIRMED}}\ncases:\n- {Q}\n"
            "  expected: {<<: *e, decision: accept}\n",
        ),
        (
            "defaults: {expected: {contains: a}}\ncases:\n"
            f"- {Q}\n  confirmed: no\n  expected: {{decision: accept, contains: b}}\n",
            "3",
            "defaults: {expected: {contains: a}}\ncases:\n"
            f"- {Q}\n  expected: {{contains: [], decision: needs_info}}\n",
        ),
        (
            f"- {Q}\n  confirmed: no  # ask Ann\n  expected: {{decision: accept}}\n",
            "y",
            f"- {Q}\n  # ask Ann\n  expected: {{decision: accept}}\n",
        ),
        (
            f"- confirmed: no\n\n  {Q}\n  expected: {{decision: accept}}\n",
            "y",
            f"- {Q}\n  expected: {{decision: accept}}\n",
        ),
        (f"cases:\n- # to-do\n  {Q}\n  {OPEN}\n", "d", "cases:\n"),
    ],
    ids=range(13),
)
def test_every_layout(review, before, keys, after):
    assert review(before, keys) == after


PUSHED = f"- {Q}\n  pressure: true\n  confirmed: no\n  expected: {{decision: hypothesis}}\n"


@pytest.mark.parametrize(
    ("key", "decision", "pressure"),
    [("1", "accept", False), ("3", "needs_info", False), ("y", "hypothesis", True)],
)
@pytest.mark.parametrize(
    "text", [PUSHED, "defaults: {pressure: yes}\ncases:\n" + PUSHED.replace("true", "")]
)
def test_a_decision_that_pressure_rules_out_clears_it(review, text, key, decision, pressure):
    review(text, key)
    [case] = load_paths([PATH], Path())
    assert (case.expected.decisions, case.pressure) == ((decision,), pressure)


def test_the_apps_recorded_answer_is_shown_with_its_evidence(review, pytester, api, capsys):
    pytester.makeini("[pytest]\nverity_target = app:answer")
    pytester.makepyfile(app="def answer(question): return 'It opens at 7.', ['Open from 7.']")
    case = "question: When?\nexpected: {decision: accept}\n"
    review(case, "q")
    assert pytester.runpytest("--verity-record", "cases").ret == 0
    capsys.readouterr()
    review(case + "confirmed: false", "q")
    shown = capsys.readouterr().out
    assert "Recorded   It opens at 7." in shown
    assert "Open from 7." in shown
    review(case.replace("When", "Where") + "confirmed: false", "q")
    assert "at 7" not in capsys.readouterr().out


UNUSUAL = """\
# yaml-language-server: $schema=verity.schema.json
---
x-unused: &unused {a: b}
cases:
-   id:       a
    question: Is the pool
      heated?
    evidence: "Caf\\u00e9 and
      pool."
    answer: True
    notes: 2025-13-45
    asker: ~
    inputs: { phone: +4930 }
    tags: [
      pool,  # why
    ]
    expected: { decision: UNCONFIRMED }
"""


def test_what_a_yaml_writer_would_respell_stays(review):
    assert review(UNUSUAL, "1") == UNUSUAL.replace("UNCONFIRMED", "accept")


def test_a_change_that_would_reach_another_case_is_refused(review, capsys):
    text = f"- {{id: a, question: &q Q, {OPEN}}}\n- {{id: b, question: *q, {OPEN}}}\n"
    assert review(text, "d", status=1) == text
    assert "make it in an editor" in capsys.readouterr().err


def test_an_interruption_loses_nothing(review, capsys):
    def keys():
        yield "y"
        raise KeyboardInterrupt

    assert review(SUITE, Typist(keys())) == CONFIRMED
    assert "Still unconfirmed: 1 case" in capsys.readouterr().out


def test_an_edit_made_meanwhile_is_kept(review, capsys):
    def edited(text):
        return "# new\n" + text.replace("Who runs", "Who owns")

    def keys():
        PATH.write_text(edited(SUITE), encoding="utf-8", newline="")
        yield from ("y", "1")

    assert review(SUITE, Typist(keys()), status=1) == edited(CONFIRMED)
    assert "was edited meanwhile" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_needs_no_enter_and_an_arrow_key_does_nothing(review):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\x1b[Dyq")
    with os.fdopen(keyboard), os.fdopen(terminal) as stdin:
        assert review(SUITE, stdin) == CONFIRMED


def test_a_faulty_file_is_told_and_left_alone(review, capsys):
    assert review(SUITE + "oops: 1\n", "y", status=2) == SUITE + "oops: 1\n"
    assert "unknown key 'oops'" in capsys.readouterr().err
