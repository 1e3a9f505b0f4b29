"""Which folders are searched, and which files are taken for cases."""

import json

import pytest

from pytest_verity.cases import looks_like_cases, walk

CASE = {"question": "Why?", "expected": {"decision": "accept"}}
YAML = "question: Why?\nexpected: {decision: accept}\n"


def test_only_environments_and_hidden_folders_are_skipped(tmp_path):
    kept = ["build/a.yaml", "dist/a.json", "venv/a.yaml"]
    skipped = [".git/a", "env/pyvenv.cfg", "conda/conda-meta/a", "node_modules/a", "tapes/a"]
    for name in kept + skipped:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    assert list(walk(tmp_path, [tmp_path / "tapes"])) == [tmp_path / name for name in kept]


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [
        ("n.json", json.dumps([CASE], indent=2), True),
        ("n.jsonl", f"{json.dumps(CASE)}\n" * 2, True),
        ("n.yaml.txt", YAML, True),
        ("n", YAML, True),
        ("broken.yaml", YAML + "tags: [", True),
        ("report.json", json.dumps({"version": 1, "cases": [CASE]}), False),
        ("notes.txt", "The question was expected.", False),
        ("README.md", YAML, False),
    ],
)
def test_a_misnamed_file_is_recognised(tmp_path, name, text, verdict):
    (tmp_path / name).write_text(text)
    assert looks_like_cases(tmp_path / name) is verdict


@pytest.mark.parametrize(
    "text", ["inputs: {token: {}}\ntarget: x\n", "tests:\n- vars: {question: Q, expected: A}\n"]
)
def test_other_tools_files_are_ignored(load, text):
    assert load(text).ignored
