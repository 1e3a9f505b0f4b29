import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_verity.errors import VerityError
from pytest_verity.gate import baseline as baselines
from pytest_verity.gate.baseline import Baseline, read_baseline, update_baseline
from pytest_verity.gate.outcome import digest
from tests.gate.test_gate import baseline, case, format_1, judged

OLD = baseline(*(case(name, draft=f"Answer {name}.", recording=name) for name in "bdf"))


def answers(name):
    new = case(name, got="partial", draft="Two\nlines.", unverified=["Two"], recording="new")
    return lambda old: old.updated([new], ())


def edits(name):
    return lambda old: old.updated([case(name, draft="Edited.", fingerprint="edited")], ())


def drops(name):
    return lambda old: old.updated([], [name])


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        pytest.param(answers("b"), answers("d"), id="neighbours change"),
        pytest.param(edits("d"), edits("f"), id="neighbours are edited"),
        pytest.param(answers("a"), answers("b"), id="one is added before the first"),
        pytest.param(edits("f"), answers("g"), id="one is added after the last"),
        pytest.param(answers("c"), answers("e"), id="two are added"),
        pytest.param(edits("b"), drops("d"), id="the next is dropped"),
        pytest.param(edits("d"), drops("f"), id="the last is dropped"),
        pytest.param(drops("b"), answers("d"), id="the first is dropped"),
    ],
)
def test_branches_that_touch_different_cases_merge_cleanly(tmp_path, ours, theirs):
    path = tmp_path / "baseline.json"

    def git(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *who, *words], cwd=tmp_path, check=True, capture_output=True)

    def commit(content):
        path.write_text(content.dumps())
        git("add", path.name)
        git("commit", "--no-gpg-sign", "--message=Update")

    git("init", "--initial-branch=ours")
    commit(OLD)
    git("branch", "theirs")
    commit(ours(OLD))
    git("switch", "theirs")
    commit(theirs(OLD))
    git("merge", "--no-gpg-sign", "--no-edit", "ours")
    assert read_baseline(path) == theirs(ours(OLD))


def test_a_new_answer_changes_just_its_own_lines():
    old, new = (baseline(case("a", draft=f"Hello.\nIt takes {n} days.")).dumps() for n in (3, 5))
    changed = set(old.splitlines()) ^ set(new.splitlines())
    assert {line.strip() for line in changed} == {'"It takes 3 days."', '"It takes 5 days."'}


@pytest.mark.parametrize("draft", ["One line.", "Two\r\n\r\nlines.\n", "<<<<<<< 日本語 \ud83d"])
@pytest.mark.parametrize("text", [True, False])
def test_what_is_written_reads_back(tmp_path, draft, text):
    outcome = case("a", draft=draft, unverified=[draft], retrieved=["x.md"], citations_hold=True)
    _, written = update_baseline(tmp_path / "b.json", "api", "m", [outcome], (), text=text)
    assert read_baseline(tmp_path / "b.json") == written
    assert not written.cases["a"].draft_differs(draft)
    assert not written.cases["a"].new_claims([draft])


def test_turning_texts_off_leaves_none_in_the_cases_that_did_not_run():
    hidden = OLD.updated([], (), text=False)
    assert "Answer" not in hidden.dumps()
    assert hidden.changes_since(OLD) == []


def test_a_miss_that_format_1_stored_unredacted_is_still_known():
    name = "says: ada@example.org"
    now = case("a", also=[f"says: [email] #{digest(name)}"])
    assert not judged([now], format_1(case("a", also=[name]))).reasons


def test_updates_at_the_same_time_are_all_kept(tmp_path):
    def update(name):
        update_baseline(tmp_path / "b.json", "api", "m", [case(name)], (), text=True)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(update, "abcdef"))
    assert list(read_baseline(tmp_path / "b.json").cases) == list("abcdef")
    assert [path.name for path in tmp_path.iterdir()] == ["b.json"]


def test_a_lock_that_is_never_released_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(baselines, "_LOCK_SECONDS", 0)
    (tmp_path / ".b.json.lock").touch()
    with pytest.raises(VerityError, match=r"\.b\.json\.lock"):
        update_baseline(tmp_path / "b.json", "api", "m", [], (), text=True)


@pytest.mark.parametrize(
    "damage", [{"draft": 3}, {"draft": [3]}, {"unverified": None}, {"retrieved": "x"}, {"new": 1}]
)
def test_an_entry_out_of_shape_is_refused(damage):
    data = json.loads(OLD.dumps())
    data["cases"]["b"].update(damage)
    with pytest.raises(ValueError, match="entry for 'b'"):
        Baseline.from_data(data)
