"""What a faulty file is told."""

import pytest

from pytest_verity import limits
from pytest_verity.cases import CaseError, load_paths

SOUND = "question: Why?\nexpected: {decision: accept}\n"
TAIL = "expected: {decision: accept}\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("questoin: Why?\n" + TAIL, 1, "unknown key 'questoin'; did you mean 'question'?"),
        ("Question: Why?\n" + TAIL, 1, "did you mean 'question'?"),
        (SOUND + "evidnce:\n", 3, "did you mean 'evidence'?"),
        (SOUND + "zzz: 1\n", 3, "the keys here are id, question"),
        (SOUND + "path: a\n", 3, "unknown key 'path'"),
        (SOUND + "documents: a\n", 3, "unknown key 'documents'"),
        ("question: Q\nexpected: {decision: accept, custom: {}}\n", 2, "unknown key 'custom'"),
        (SOUND + "grade: A\n", 3, "it belongs under 'expected'"),
        ("question: Q\nexpected:\n  decision: accept\n  tags: [a]\n", 4, "belongs beside it"),
        ("question: Q\nexpected:\n  decison: accept\n", 3, "did you mean 'decision'?"),
        ("question: Q\nexpected:\n  decision:\n  - accept\n  - partal\n", 5, "mean 'partial'?"),
        ("question: Q\nexpected:\n  decision: accept\n  grade: D\n", 4, "unknown grade 'D'"),
        ("question: Q\nexpected:\n  decision: []\n", 2, "'expected' needs 'decision', 'reference'"),
        ("question: Q\nexpected:\n  min_passes: 2\n", 2, "'expected' needs 'decision'"),
        ("question: Q\nexpected:\n  reference: ' '\n", 3, "an empty text"),
        ("question: Q\nexpected:\n  reference: Quote order #12\n", 3, "as a comment"),
        ("question: Q\nexpected:\n  criteria:\n  - Tone: warm\n", 4, "put quotes around"),
        ("question: Q\nexpected:\n  not_tools: pay, mail\n", 3, "is no tool's name"),
        ("question: Q\nexpected:\n  tools: [{name: a, args: {}}]\n", 3, "unknown key 'args'"),
        ("question: Q\nexpected:\n  tools: [{name: a, arguments: b}]\n", 3, "must be a mapping"),
        (SOUND + "samples: 0\n", 3, "'samples' must be a whole number from 1"),
        (SOUND + "overrule: [{claim: a, as: supported}]\n", 3, "'overrule' needs 'reason'"),
        (SOUND + "overrule: [{claim: a, as: fine, reason: b}]\n", 3, "supported or unsupported"),
        (SOUND + "overrule: a\n", 3, "must be a list of {claim, as, reason}"),
        ("question: Q\nexpected: accept\n", 2, "'expected' must be a mapping"),
        ("question: Q\nexpected: {decision: accept, contains: [' ']}\n", 2, "an empty text"),
        ("\nquestion: Q\n", 2, "the case needs 'expected'"),
        ("question:\n" + TAIL, 1, "'question' can't be empty"),
        ("question: [a]\n" + TAIL, 1, "'question' must be text"),
        (SOUND + "pressure: maybe\n", 3, "must be true or false, not 'maybe'"),
        (SOUND + 'id: "a\\nb"\n', 3, "'id' must be one line"),
        (SOUND + "id: []\n", 3, "'id' must be text"),
        (SOUND + "question: Again?\n", 3, "duplicate key 'question', first on line 1"),
        (SOUND + "evidence: Order #123 has shipped.\n", 3, "cuts the text short"),
        (SOUND + "evidence: !include notes.md\n", 3, "tag '!include' is not supported"),
        (SOUND + "evidence: Note: it is late\n", 3, "put quotes around text"),
        (SOUND + "evidence:\n- Warning: it is late\n", 4, "holds ': ' needs quotes"),
        (SOUND + "evidence: 'open\n\n", 3, "is not valid YAML"),
        (SOUND + "evidence: *bold*\n", 3, "is not valid YAML"),
        (SOUND + "evidence: *gone\n", 3, "no finished anchor"),
        (SOUND + "tags: &loop [*loop]\n", 3, "no finished anchor"),
        (SOUND + "<<: text\n", 3, "merges a mapping"),
        (SOUND + "notes: a\x07b\n", 3, "control character U+0007"),
        (SOUND + "<<<<<<< HEAD\nid: a\n=======\n", 4, "merge conflict markers"),
        (SOUND.encode() + "notes: 返品は三十日".encode("shift-jis"), 3, "save it as UTF-8"),
        ("version https://git-lfs.github.com/spec/v1\n", 1, "Git LFS pointer"),
        ("cases: {id: a}\n", 1, "'cases' must be a list"),
        ("cases:\n- text\n", 2, "a case must be a mapping"),
        ("cases: []\ndefault: {}\n", 2, "did you mean 'defaults'?"),
        ("cases: []\ntags: [a]\n", 2, "or under 'defaults'"),
        (f"id: a\n{SOUND}---\n{SOUND}", 5, "the case needs 'id'"),
        (f"id: a\n{SOUND}---\nid: a\n{SOUND}", 5, "duplicate id 'a', first used at case.yaml:1"),
        (SOUND + "target: shop/app.py\n", 3, "must be module:function"),
        (SOUND + "history: Hello\n", 3, "'history' must be a list of turns"),
        (SOUND + "history:\n- {role: system, content: Hi}\n", 4, "unknown role 'system'"),
        (SOUND + "history:\n- {role: user}\n", 4, "'history' needs 'content'"),
        (SOUND + "inputs: [a]\n", 3, "'inputs' must be a mapping"),
        (SOUND + "x-tools: [a]\n", 3, "it belongs under 'expected'"),
        ("question: Q\nexpected: {decision: accept, mood: a}\n", 2, "which start with x-"),
        (SOUND + "confirmed: false\n", 1, "Run `verity review case.yaml`"),
        ("question: Q\nexpected: {decision: UNCONFIRMED}\n", 1, "Run `verity review case.yaml`"),
        ("other: [unclosed\n", 1, "is not valid YAML"),
    ],
)
def test_one_fault(problems, text, line, message):
    (problem,) = problems(text)
    assert problem.startswith(f"case.yaml:{line}: ")
    assert message in problem


@pytest.mark.parametrize(
    "text",
    [
        "tests:\n- {question: Q, expected: {decision: accept}}\n",
        "defaults: {category: a}\ncase:\n- {question: Q, expected: {decision: accept}}\n",
        "Question: Q\nExpected: {decision: accept}\n",
    ],
)
def test_cases_in_the_wrong_shape_are_not_ignored(problems, text):
    assert any("unknown key" in problem for problem in problems(text))


@pytest.mark.parametrize(
    "text",
    [
        "suite:\n  billing:\n  - title\n  - {question: Q, expected: {decision: accept}}\n",
        "suite:\n  refund: {question: Q, expected: {decision: accept}}\n",
        "suite:\n  defaults: {expected: {decision: accept}}\n  cases: [{question: Q}]\n",
        "suite: [{question: Q, expected: {decision: accept}}]\ncases: []\n",
    ],
)
def test_cases_under_an_unknown_key_are_told_where_to_go(problems, text):
    (problem,) = problems(text)
    assert problem.startswith("case.yaml:1: unknown key 'suite', with cases under it")
    assert "under 'cases:'" in problem


def test_a_fault_in_the_defaults_is_told_once(problems):
    text = "defaults:\n  question: Q\n  expected: {decision: acept}\ncases: [{id: a}, {id: b}]\n"
    assert problems(text) == ["case.yaml:3: unknown decision 'acept'; did you mean 'accept'?"]


def test_every_fault_of_a_suite_in_one_run(load, root):
    load("id: a\n" + SOUND, "cases/1.yaml")
    load("id: a\n" + SOUND, "cases/2.YML")
    load("question: Q\nevidence: {file: gone.md}\ntag: a\nexpected: {decision: x}", "cases/3.yaml")
    load("question: [", "cases/deeper/4.yaml")
    load("question: [", "cases/.hidden/5.yaml")
    with pytest.raises(CaseError) as raised:
        load_paths(["cases", "absent.yaml"], root)
    assert [line.split(": ")[0] for line in str(raised.value).splitlines()] == [
        "cases/3.yaml:2",
        "cases/3.yaml:3",
        "cases/3.yaml:4",
        "cases/deeper/4.yaml:1",
        "absent.yaml:1",
        "cases/2.YML:1",
    ]


def test_a_file_reached_twice_is_loaded_once(load, root):
    load(SOUND, "cases/one.yaml")
    (root / "cases/loop").symlink_to(root / "cases")
    assert [case.id for case in load_paths(["cases", "cases/../cases/one.yaml"], root)] == ["one"]


def test_nesting_is_limited(problems):
    (problem,) = problems("question: " + "[" * 100_000)
    assert "nested too deeply: the limit is 64" in problem


@pytest.mark.parametrize("use", ["[{0}]", "{{<<: [{0}]}}"])
def test_alias_growth_is_limited(problems, use):
    levels = [f"l{n}: &l{n} " + use.format(", ".join([f"*l{n - 1}"] * 9)) for n in range(1, 30)]
    (problem,) = problems("\n".join(["l0: &l0 {a: b}", *levels]))
    assert "aliases that expand past the limit" in problem


def test_file_size_is_limited(root):
    with (root / "big.yaml").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(CaseError, match="too large: 32,000,001 bytes"):
        load_paths([root], root)


def test_evidence_size_is_limited_through_aliases_too(problems):
    (problem,) = problems(f"{SOUND}evidence: [&a {'x' * 100_000}{', *a' * 100}]")
    assert "case.yaml:3: the evidence is too large: 10,100,000 characters" in problem


@pytest.mark.parametrize("text", ["question:\xa0Why?", "expected:\n\xa0\xa0decision: accept"])
def test_a_no_break_space_is_named(problems, text):
    assert "no-break space" in problems(text)[0]
