import json
import re
import signal
import subprocess
import sys
import threading

import pytest

from pytest_verity.plugin import summary
from tests.loopback import DRAFT, MODEL, Response, completion, failure
from tests.plugin.conftest import EVIDENCE, WRONG, last_line, said

MANY = [f"c{letter}" for letter in "abcdefghijkl"]


@pytest.fixture
def recorded(project, api):
    project.cases("a", "b")
    assert project.gate("--verity-record").ret == 0
    api.requests.clear()
    return project


def test_record_once_then_replay(project, api):
    project.cases("a", "b")
    assert "Spent 4 calls and 120 tokens in" in said(project.gate("--verity-record"))
    assert "Spent 0 calls" in said(project.gate("--verity-record"))
    result = project.gate()
    assert (result.ret, last_line(result), len(api.requests)) == (0, "Gate passed.", 4)
    assert "Spent" not in said(result)
    assert project.report["metrics"]["tokens"]["value"] == 120
    assert "Spent 2 calls" in said(project.pytest("--verity-rerecord", "cases/shop.yaml::a"))


def test_live_touches_no_cassette(project, api):
    project.cases("a")
    assert (project.gate("--verity-live").ret, project.cassettes) == (0, [])


def test_a_missing_cassette(project, api):
    project.cases("a")
    result = project.gate("cases")
    assert (result.ret, project.outcomes, api.requests) == (1, {"a": "error"}, [])
    assert "is missing" in said(result)
    assert "pytest --verity-record cases" in said(result)
    assert last_line(result) == "Gate failed: 1 case had no usable cassette. Add --verity-record."


def test_a_stale_cassette(recorded, api):
    recorded.cases("a", "b", evidence=EVIDENCE + " Hats can't.")
    result = recorded.gate()
    assert (result.ret, api.requests) == (1, [])
    assert "is stale" in said(result)
    result.stdout.re_match_lines([r"\s*\+.*Hats can't"])


@pytest.mark.parametrize("reply", ["Looks fine!", "", "{}", completion('{"cla', finish="length")])
def test_an_unreadable_verifier_reply_is_never_accepted(project, api, reply):
    project.cases("a")
    api.verdict = reply
    for flags in (["--verity-record"], []):
        assert project.gate(*flags).ret == 1
        assert project.report["cases"][0]["decision"] == "verifier_error"


def test_a_forgotten_mode_with_a_models_cassettes(recorded, monkeypatch):
    monkeypatch.delenv("LLM_MODE")
    result = recorded.gate()
    assert result.ret == 4
    assert f"verity_mode = api verity_model = {MODEL}" in said(result)
    assert recorded.gate("--verity-mode=mock").ret == 0


def test_another_tools_cassettes_need_no_mode(shop):
    shop.write("cassettes/test_http/test_get.yaml", "interactions: []\nversion: 1\n")
    assert shop.gate().ret == 0


def test_another_models_baseline_is_replaced_only_whole(recorded):
    recorded.accept()
    other = ["--verity-model=other", "--verity-record", "--verity-update-baseline"]
    assert recorded.gate(*other, "cases/shop.yaml::a").ret == 1
    assert recorded.baseline["model"] == MODEL
    assert recorded.gate(*other).ret == 0
    assert recorded.baseline["model"] == "other"


def test_cassettes_with_older_prompts_are_counted(recorded):
    for path in recorded.path.glob("cassettes/*/*.yaml"):
        path.write_text(re.sub(r'"prompt_version": \d+', '"prompt_version": 0', path.read_text()))
    result = recorded.gate()
    assert result.ret == 0
    assert "2 cassettes recorded with older prompts" in said(result)


def test_the_reprompt_summary(project, api):
    project.cases("a", "b")
    project.ini(reprompt="F", concurrency=1)
    api.script(WRONG)
    result = project.gate("--verity-record")
    assert "Reprompted 1 case at grade F or below: 1 improved, for 3 extra calls." in said(result)
    assert project.report["reprompts"] == {"reprompted": 1, "improved": 1, "extra_calls": 3}


def test_cases_overlap_up_to_the_concurrency_and_keep_their_own_results(project, api):
    project.cases(*MANY[:-1])
    project.cases("cl", file="cases/store.yaml", question="Can hats be returned?")
    together = threading.Barrier(3, timeout=20)

    def draft(request):
        together.wait()
        return WRONG if "hats" in request.prompt else DRAFT

    api.draft = draft
    project.gate("--verity-record", "-o", "verity_concurrency=3")
    assert api.most_at_once == 3
    assert project.outcomes == {name: "failed" if name == "cl" else "passed" for name in MANY}


def test_no_call_is_made_for_a_case_that_will_not_run(project, api):
    project.cases(*MANY)
    project.write(
        "conftest.py",
        "import pytest\ndef pytest_collection_modifyitems(items):\n"
        "    items[2].add_marker(pytest.mark.skip)",
    )
    project.gate("--verity-record", "-k", "cb or cc or cd")
    assert project.cassettes == ["cb", "cd"]


def test_a_run_that_stops_at_a_failure_pays_for_one_batch(project, api):
    project.cases(*MANY)
    api.draft = WRONG
    result = project.gate("--verity-record", "-x")
    result.assert_outcomes(failed=1)
    assert project.cassettes == MANY[:4]
    assert "Spent 12 calls" in said(result)


def test_progress(project, api, monkeypatch):
    monkeypatch.setattr(summary, "PROGRESS_SECONDS", 0)
    project.cases("a", "b")
    result = project.gate("--verity-record", "-o", "verity_concurrency=1")
    result.stdout.fnmatch_lines(["verity: 1 of 2 done; 2 calls and 60 tokens in *"])


def test_a_bad_key_stops_the_run_at_once(project, api):
    project.cases(*MANY)
    api.draft = failure(401, "wrong key")
    result = project.gate("--verity-record", "--verity-update-baseline")
    result.assert_outcomes(failed=1)
    assert result.ret == 1
    assert len(api.requests) <= 4
    assert last_line(result).startswith("Gate failed: the provider stopped the run.")


def test_a_target_that_does_not_exist_stops_the_run_as_a_bad_setting(shop):
    result = shop.gate("-o", "verity_target=app:missing")
    result.assert_outcomes(failed=1)
    assert result.ret == 4


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_does_not_wait_for_the_model(project, api):
    project.cases(*MANY)
    asked = threading.Event()
    api.draft = lambda request: asked.set() or Response(delay=600)
    command = [sys.executable, "-m", "pytest", "-ppytest_verity.plugin.entry", "--verity-record"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            assert asked.wait(60)
            child.send_signal(signal.SIGINT)
            output, _ = child.communicate(timeout=60)
        finally:
            child.kill()
    assert child.returncode == pytest.ExitCode.INTERRUPTED
    assert "Gate failed: the run was interrupted." in output


def test_unused_cassettes_are_listed_and_deleted_only_on_request(recorded):
    recorded.cases("a")
    assert f"- cassettes/{MODEL}/b.yaml" in recorded.gate().outlines
    assert recorded.cassettes == ["a", "b"]
    assert "Deleted unused cassettes:" in recorded.gate("--verity-prune").outlines
    assert recorded.cassettes == ["a"]


def test_a_partial_run_prunes_nothing(recorded):
    recorded.cases("a", "c")
    result = recorded.gate("--verity-prune", "cases/shop.yaml::a")
    assert "Nothing was pruned" in said(result)
    assert recorded.cassettes == ["a", "b"]


def test_pruning_spares_other_folders_and_tests_that_did_not_run(recorded):
    recorded.write("test_it.py", f"def test_it(verity): verity.ask('How long?', {EVIDENCE!r})")
    assert recorded.pytest("--verity-record", "test_it.py").ret == 0
    before = recorded.cassettes
    recorded.cases("a")
    recorded.cases("b", file="elsewhere/more.yaml")
    assert "No cassette is unused." in said(recorded.gate("--verity-prune", "cases"))
    recorded.write("elsewhere/more.yaml", "id: b\nquestion: [\nexpected:")
    assert "Nothing was pruned" in said(recorded.gate("--verity-prune", "cases"))
    assert recorded.cassettes == before
    assert len(before) == 3


def test_a_failed_gate_prunes_nothing(recorded):
    recorded.accept()
    recorded.cases("a")
    result = recorded.gate("--verity-prune")
    assert (result.ret, recorded.cassettes) == (1, ["a", "b"])
    assert "Nothing was pruned" in said(result)
    recorded.accept("--verity-prune")
    assert recorded.cassettes == ["a"]


def test_a_baseline_that_cannot_be_written_prunes_nothing(recorded):
    recorded.cases("a")
    recorded.ini(baseline="pytest.ini/baseline.json")
    result = recorded.gate("--verity-update-baseline", "--verity-prune")
    assert (result.ret, recorded.cassettes) == (1, ["a", "b"])
    assert "a file can't be written" in said(result)


@pytest.mark.parametrize("linked", [False, True])
def test_cassettes_outside_the_project_are_never_pruned(recorded, tmp_path_factory, linked):
    shared = (recorded.path / "cassettes").rename(tmp_path_factory.mktemp("shared") / "cassettes")
    if linked:
        (recorded.path / "cassettes").symlink_to(shared)
    else:
        recorded.ini(cassettes=shared)
    recorded.cases("a")
    result = recorded.gate("--verity-prune")
    assert result.ret == 4
    assert "outside the root directory" in said(result)
    assert len(list(shared.rglob("*.yaml"))) == 2
    assert "Unused" not in said(recorded.gate())


def test_the_startup_cassette_of_a_module_that_is_no_target_is_pruned(project, api):
    app = (
        "import os, requests\n"
        "requests.post(os.environ['LLM_BASE_URL'] + '/chat/completions', json={})\n"
        "def answer(question, evidence): return evidence[0]\n"
    )
    project.cases("a")
    for module in ("old_app", "new_app"):
        project.write(f"{module}.py", app)
        assert project.gate("--verity-record", "-o", f"verity_target={module}:answer").ret == 0
    assert project.gate("--verity-prune", "-o", "verity_target=new_app:answer").ret == 0
    assert project.cassettes == ["a", "new_app"]


def test_a_verifier_error_cannot_enter_the_baseline_and_is_asked_again(project, api):
    project.cases("a")
    usual, api.verdict = api.verdict, "Service busy"
    result = project.gate("--verity-record", "--verity-update-baseline")
    assert result.ret == 1
    assert "A baseline can't hold a verifier_error" in said(result)
    assert not (project.path / "verity-baseline.json").exists()
    api.verdict = usual
    project.accept("--verity-record")
    assert project.baseline["cases"]["a"]["decision"] == "accept"


def test_a_result_that_changed_on_the_same_cassette_is_put_down_to_the_package(recorded, api):
    recorded.accept()
    recorded.write(
        "conftest.py",
        "from pytest_verity import Finding\n"
        "def verity_check(claim): return Finding('objects', 'a stricter rule')",
    )
    assert "a new version of pytest-verity judged it" in said(recorded.gate())
    api.draft = WRONG
    result = recorded.gate("--verity-rerecord")
    assert (result.ret, "new version" in said(result)) == (1, False)


def test_recording_the_same_replies_again_leaves_the_baseline_alone(recorded):
    recorded.accept()
    assert "Baseline unchanged" in said(recorded.accept("--verity-rerecord"))


def test_reverifying_asks_only_the_verifier(recorded, api):
    assert recorded.gate("--verity-reverify").ret == 0
    assert (len(api.requests), recorded.report["run"]["source"]) == (2, "reverify")


@pytest.mark.parametrize("file", ["build/more.yaml", "svc/more.yaml", "elsewhere/b.json"])
def test_pruning_spares_a_case_that_only_some_other_command_would_run(recorded, file):
    recorded.cases("a")
    recorded.write("svc/pytest.ini", "[pytest]\nverity_cassettes = ../cassettes\n")
    case = {"id": "b", "question": "Why?", "evidence": "So.", "expected": {"decision": "accept"}}
    recorded.write(file, json.dumps(case))
    assert "No cassette is unused." in said(recorded.gate("--verity-prune", "cases"))
