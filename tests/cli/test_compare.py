import json
from pathlib import Path

import pytest

from pytest_verity.cli import main
from pytest_verity.gate.compare import PairedRate, compare
from pytest_verity.reports.json import read

RIGHT, WRONG = "The fee is $5.", "The fee is $9."


@pytest.fixture
def report(pytester):
    """Run cases with these given answers, and return the path of the report."""

    def report(name, answers, *options, evidence=RIGHT):
        cases = [{"id": key, "answer": answer} for key, answer in answers.items()]
        defaults = {
            "question": "What is the fee?",
            "evidence": evidence,
            "expected": {"decision": "accept"},
        }
        pytester.makefile(".yaml", suite=json.dumps({"defaults": defaults, "cases": cases}))
        pytester.runpytest("--verity", "suite.yaml", f"--verity-json={name}.json", *options)
        return pytester.path / f"{name}.json"

    return report


def printed(capsys, *words, status=0):
    capsys.readouterr()
    assert main(["compare", *map(str, words)]) == status
    out, error = capsys.readouterr()
    return out + error


def test_a_drop_and_the_cases_that_flipped(report, capsys):
    lost = [f"lost-{number}" for number in range(8)]
    a = report("a", {**dict.fromkeys(lost, RIGHT), "1.10": WRONG, "same": RIGHT, "old": RIGHT})
    b = report("b", {**dict.fromkeys(lost, WRONG), "1.10": RIGHT, "same": RIGHT, "new": RIGHT})
    text = printed(capsys, a.name, b.name)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "pass_rate 10 0.900 0.200 -0.700 1 8 0.039 worse" in lines
    assert "draft_unsupported_rate* 10 0.100 0.800 +0.700 1 8 0.039 worse" in lines
    assert "lost-0 accept (A) contradiction (F)" in lines
    assert lines[lines.index("Passed in b.json only") + 3] == "1.10 contradiction (F) accept (A)"
    assert {"Left out, only in a.json (1): old", "Left out, only in b.json (1): new"} < set(lines)
    assert "b.json is significantly worse" in text
    assert max(map(len, text.splitlines())) <= 80
    assert "a.json is significantly better" in printed(capsys, b, a)


def test_it_opens_with_how_the_second_run_compares(report, capsys):
    a = report("a", {"one": RIGHT, "two": RIGHT, "three": WRONG})
    b = report("b", {"one": WRONG, "two": RIGHT, "three": WRONG})
    for options in ((), ("--markdown",)):
        assert " ".join(printed(capsys, a, b, *options).split()).startswith(
            "b.json: By mock mode's rough checks, 2 of 3 answers made something up "
            "(up from 1 in a.json)."
        )


def test_what_a_release_scored_otherwise_is_no_change(report):
    """Version 0.2 let an F pass beside the right decision, and took a refutation for a conflict."""
    path = report("a", {"one": WRONG})
    today = read(path)
    [case] = today["cases"]
    case["missed"] = {"grade": ""}
    case["scores"]["correct_abstention"] = False
    stored = json.loads(json.dumps(today))
    [old] = stored["cases"]
    del old["tools"], old["has_conflict"], old["author"]
    old["missed"] = {}
    old["scores"] |= {"pass_rate": True, "correct_abstention": True, "false_contradiction": True}
    path.write_text(json.dumps(stored))
    assert {rate.verdict for rate in compare(read(path), today).rates.values()} == {"same"}


def test_runs_are_named_by_what_tells_them_apart(report, capsys, pytester):
    a, b = report("a", {"one": RIGHT}), report("b", {"one": WRONG})
    twin = pytester.mkdir("main") / "b.json"
    twin.write_bytes(a.read_bytes())
    assert f"Passed in {Path('main/b.json')} only" in printed(capsys, "main/b.json", "b.json")
    a.write_text(json.dumps({**json.loads(a.read_text()), "model": "large"}))
    assert "Passed in large only" in printed(capsys, a, b)


def test_a_changed_answer_is_shown_though_it_passes_in_both(report, capsys):
    evidence = f"{RIGHT} The fee is paid at the door."
    a = report("a", {"one": RIGHT, "two": RIGHT}, evidence=evidence)
    b = report("b", {"one": evidence, "two": RIGHT}, evidence=evidence)
    text = printed(capsys, a, b)
    assert "one\n  The fee is $5. {+The fee is paid at the door.+}\n\nRates" in text
    assert text.endswith("both runs pass 2 of 2 shared cases. 1 answer changed.\n")
    markdown = printed(capsys, a, b, "--markdown")
    assert "| case | a.json | b.json |" in markdown
    assert r"| The fee is \$5. <ins>The fee is paid at the door.</ins> |" in markdown


def test_the_documents_retrieved_in_each_run_are_named(report, capsys):
    a, b = report("a", {"one": RIGHT}), report("b", {"one": RIGHT})
    for path, ids in ((a, ["fees.md"]), (b, ["fees.md", "old.md"])):
        data = json.loads(path.read_text())
        data["cases"][0]["retrieved"] = ids
        path.write_text(json.dumps(data))
    text = printed(capsys, a, b)
    assert "Retrieved before: fees.md\n  Retrieved after: fees.md, old.md\n" in text


def test_one_flip_is_noise_and_ids_stay_text(report, capsys):
    name = "<b>|*x*"
    text = printed(capsys, report("a", {name: RIGHT}), report("b", {name: WRONG}), "--markdown")
    assert "The difference is not significant" in text
    assert r"| &lt;b&gt;\|\*x\* | accept (A) |" in text


def test_a_known_miss_and_an_error_are_misses(report):
    a = report("a", {"one": RIGHT, "two": RIGHT})
    report("b", {"one": WRONG, "two": RIGHT}, "--verity-update-baseline")
    b = report("b", {"one": WRONG, "two": " "})
    first, second = (json.loads(path.read_text()) for path in (a, b))
    assert [case["outcome"] for case in second["cases"]] == ["known_miss", "error"]
    assert compare(first, second).rates["pass_rate"] == PairedRate(2, 2, 0, 2, 0, False)


def test_an_edited_case_is_no_pair(report, capsys):
    a, b = report("a", {"one": RIGHT}), report("b", {"one": RIGHT}, evidence=WRONG)
    assert "share no case, once those that were edited" in printed(capsys, a, b, status=1)
    assert "No case flipped" in printed(capsys, a, a)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"version": 99}',
        '{"version": 1, "metrics": {}, "gate": {}, "cases": [{"id": [], "outcome": 1}]}',
    ],
)
def test_a_file_that_is_no_report(tmp_path, capsys, text):
    (tmp_path / "other.json").write_text(text)
    assert "other.json" in printed(capsys, *[tmp_path / "other.json"] * 2, status=1)
