import json

import pytest

from pytest_verity.cli import main
from tests.plugin.conftest import EVIDENCE, INVENTED, UNSURE, WRONG
from tests.reports.samples import RELEASED

BY_FILE = [["cases/shop.yaml"], ["cases/more.yaml"]]
BY_DESELECTION = [["--deselect", "cases/more.yaml"], ["--deselect", "cases/shop.yaml"]]


@pytest.fixture
def suite(shop, monkeypatch):
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_verity.plugin.entry")
    shop.cases("d", "e", file="cases/more.yaml")
    return shop


@pytest.fixture
def merge(suite, capsys):
    def run(selections, *arguments, between=lambda: None):
        names = [f"shard-{number}.json" for number in range(len(selections))]
        for name, selection in zip(names, selections, strict=True):
            suite.pytest(f"--verity-json={name}", *selection, no_reraise_ctrlc=True)
        between()
        capsys.readouterr()
        status = main(["merge", *names, "--json=report.json", *arguments])
        return status, " ".join(" ".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize("selections", [BY_FILE, BY_DESELECTION, [*BY_FILE, []]])
def test_shards_give_the_reports_and_the_status_of_one_run(suite, merge, selections):
    suite.cases("lost", file="cases/lost.yaml")
    suite.answers(a=WRONG, b=UNSURE, d=WRONG)
    suite.accept()
    (suite.path / "cases/lost.yaml").unlink()
    suite.answers(a=WRONG, c=EVIDENCE.lower(), d=INVENTED, e="")
    suite.ini(thresholds="pass_rate >= 0.9")
    whole = suite.gate("--verity-markdown=whole.md", "--verity-html=whole.html").ret, suite.report
    status, output = merge(selections, "--markdown=merged.md", "--verity-html=merged.html")
    assert (status, suite.report) == whole
    for suffix in ("md", "html"):
        merged, alone = (suite.path / f"{name}.{suffix}" for name in ("merged", "whole"))
        assert merged.read_text() == alone.read_text()
    assert [suite.report[key] for key in ("fixed", "changed", "regressed", "vanished")] == [
        ["b"],
        ["c"],
        ["d"],
        ["lost"],
    ]
    assert "d (cases/more.yaml:1): " in output


@pytest.mark.parametrize(("bound", "status"), [(0.8, 0), (0.9, 1)])
def test_thresholds_apply_to_the_whole(suite, merge, bound, status):
    suite.answers(d=WRONG)
    suite.accept()
    suite.ini(thresholds=f"pass_rate >= {bound}")
    assert merge(BY_FILE)[0] == status


@pytest.mark.parametrize("selections", [BY_FILE[:1], BY_DESELECTION[:1], BY_FILE[:1] * 2])
@pytest.mark.parametrize("has_baseline", [False, True])
def test_a_missing_shard_fails(suite, merge, selections, has_baseline):
    if has_baseline:
        suite.accept()
    status, output = merge(selections)
    assert (status, "2 cases ran in no shard: d, e" in output) == (1, True)


@pytest.mark.parametrize("how", [["--cases", "cases"], ["-o", "testpaths=cases"]])
def test_cases_outside_the_suite_need_no_shard(suite, merge, how):
    suite.cases("draft", file="drafts/new.yaml")
    assert merge(BY_FILE)[0] == 1
    assert merge(BY_FILE, *how)[0] == 0


def test_a_missing_shard_fails_though_testpaths_leaves_its_cases_out(suite, merge):
    suite.accept()
    status, output = merge(BY_FILE[:1], "-o", "testpaths=cases/shop.yaml")
    assert (status, "2 cases ran in no shard" in output) == (1, True)


@pytest.mark.parametrize(
    "option", ["addopts = --ignore=cases/drafts", "norecursedirs = drafts\nverity_strict = false"]
)
def test_cases_that_the_configuration_leaves_out_need_no_shard(suite, merge, option):
    suite.cases("draft", file="cases/drafts/new.yaml")
    suite.write("pytest.ini", f"{(suite.path / 'pytest.ini').read_text()}\n{option}")
    assert merge(BY_DESELECTION)[0] == 0


def test_a_shard_that_was_interrupted_fails_though_others_cover_for_it(suite, merge):
    suite.write("test_quit.py", "import pytest\ndef test_quit(): pytest.exit('bye', returncode=0)")
    status, output = merge([["cases"], ["cases/shop.yaml::a", "test_quit.py"]])
    assert (status, "the run was interrupted" in output) == (1, True)


def test_a_pass_in_one_shard_does_not_make_up_for_a_miss_in_another(suite, merge):
    suite.write("wrong.py", f"def answer(question): return {WRONG!r}")
    assert merge([[], ["-o", "verity_target=wrong:answer", "cases/shop.yaml::a"], []])[0] == 1
    assert suite.outcomes["a"] == "failed"


def test_shards_of_another_commit_fail(suite, merge):
    def edit():
        suite.cases("d", "e", file="cases/more.yaml", question="How long?")

    status, output = merge(BY_FILE, between=edit)
    assert (status, "2 cases changed since the shard ran" in output) == (1, True)


def test_strict_holds_for_what_a_shard_noted(suite, merge):
    suite.write("cases/notes.yaml", "todo: more\n")
    assert merge([["cases"]])[0] == 1
    assert merge([["cases"]], "-o", "verity_strict=false")[0] == 0


def test_a_shard_that_a_variable_put_in_mock_mode(suite, merge, monkeypatch):
    suite.accept()
    suite.write("verity-baseline.json", json.dumps({**suite.baseline, "mode": "api", "model": "m"}))
    monkeypatch.setenv("LLM_MODE", "mock")
    status, output = merge([["cases"]])
    assert (status, "the mode has changed" in output) == (1, True)
    assert merge([["cases", "--verity-mode=mock"]])[0] == 0


def test_a_merge_that_cannot_start_leaves_no_old_report(suite, merge):
    assert merge([["cases"]])[0] == 0
    assert merge([["cases"]], between=(suite.path / "shard-0.json").unlink)[0] != 0
    assert not (suite.path / "report.json").exists()


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (lambda report: {**report, "model": "other"}, 4, "different models"),
        (lambda report: json.loads(RELEASED.read_text()), 1, "too little to be merged"),
        (lambda report: {**report, "run": {**report["run"], "mishaps": [{}]}}, 1, "was edited"),
        (lambda report: {**report, "cases": [{"id": "d", "tools": None}]}, 1, "edited (cases.0."),
        (lambda report: {"version": 1}, 1, "is not a report"),
    ],
)
def test_reports_that_cannot_be_merged(suite, merge, change, status, message):
    def spoil():
        path = suite.path / "shard-1.json"
        path.write_text(json.dumps(change(json.loads(path.read_text()))))

    got, output = merge(BY_FILE, between=spoil)
    assert (got, message in output) == (status, True)
