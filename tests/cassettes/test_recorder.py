"""The pipeline's own calls, recorded and replayed."""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_verity.cases.case import Expected
from pytest_verity.cassettes.format import (
    CassetteError,
    DamagedCassetteError,
    MissingCassetteError,
    StaleCassetteError,
)
from pytest_verity.errors import (
    EmptyDraftError,
    FatalProviderError,
    HookError,
    ProviderError,
    VerityError,
)
from pytest_verity.models import Decision, Document, Finding, Inquiry, Turn
from pytest_verity.pipeline.calls import ChatCall, Layout, Prompt, Reply
from pytest_verity.providers import Completion, Models
from pytest_verity.rules import mock
from tests.cassettes.conftest import INQUIRY, case
from tests.loopback import DRAFT, HANG_UP, TOKENS, Response, all_labelled, completion, failure

OBJECTS_TO_ALL = SimpleNamespace(verity_check=lambda: Finding("objects", "a new rule"))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def one_call(prompt, layout=None, kind="verify"):
    messages = [{"role": "user", "content": prompt}]
    return (yield ChatCall(kind, {"question": "?"}, lambda: Prompt(messages), lambda: layout))


def script(server, folder, mode):
    """A command that runs one case in a process of its own, and prints the modules it loaded."""
    source = f"""
import sys
from pathlib import Path
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry
from pytest_verity.settings import Settings
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
settings = Settings("api", "tiny", {server.url!r}, trust="full")
Recorder(settings, Hooks(), Path({str(folder)!r}), MODES[{mode!r}]).run("shoes", {INQUIRY!r})
print(*sys.modules)
"""
    return [sys.executable, "-c", source]


@pytest.mark.parametrize("mode", ["api", "hf_api"])
def test_a_replay_is_the_recorded_run(recorder, server, folder, go_offline, mode):
    recording = recorder("record", mode=mode)
    recorded = recording.run("shoes", INQUIRY)
    assert recording.spent == (2, 2 * TOKENS)
    assert list(files(folder)) == [folder / "tiny" / "shoes.yaml"]
    go_offline()
    replaying = recorder("replay", mode=mode, base_url="http://127.0.0.1:1/elsewhere")
    assert replaying.run("shoes", INQUIRY) == recorded
    assert (recorded.verdict.decision, replaying.spent) == ("accept", (0, 0))


def test_replay_imports_no_sdk(recorder, server, folder):
    recorder("record").run("shoes", INQUIRY)
    loaded = subprocess.check_output(script(server, folder, "replay"), text=True).split()
    assert "pytest_verity.cassettes.format" in loaded
    # With an old typing-extensions, pydantic itself loads asyncio.
    bare = "import sys; from pydantic import ValidationError; print(*sys.modules)"
    unavoidable = subprocess.check_output([sys.executable, "-c", bare], text=True).split()
    ours = set(loaded) - set(unavoidable)
    assert not {"openai", "huggingface_hub", "vcr", "httpx2", "asyncio"} & ours
    assert "pytest_verity.providers" not in loaded


def test_plain_vcrpy_replays_a_cassette(recorder, go_offline):
    import openai
    import vcr

    recording = recorder("record")
    recording.run("shoes", INQUIRY)
    go_offline()
    with (
        vcr.use_cassette(str(recording.path("shoes")), record_mode="none") as cassette,
        openai.OpenAI(base_url="http://model.invalid/v1", api_key="none") as client,
    ):
        reply = client.chat.completions.create(**json.loads(cassette.requests[0].body))
    assert reply.choices[0].message.content == DRAFT


def test_a_missing_cassette(recorder, server):
    with pytest.raises(MissingCassetteError, match=r"(?s)shoes\.yaml is missing.*--verity-record"):
        recorder("replay").run("shoes", INQUIRY)
    assert not server.requests


@pytest.mark.parametrize(
    ("inquiry", "settings", "line"),
    [
        (replace(INQUIRY, question="Who pays?"), {}, "+ question: Who pays?"),
        (replace(INQUIRY, documents=(Document("a", "No returns."),)), {}, "No returns."),
        (replace(INQUIRY, pressure=True), {}, "+ pressure: True"),
        (replace(INQUIRY, history=(Turn("user", "Hello there"),)), {}, "Hello there"),
        (replace(INQUIRY, asker="Is a member."), {}, "+ asker: Is a member."),
        (INQUIRY, {"temperature": 0.7}, "+ temperature: 0.7"),
        (INQUIRY, {"max_tokens": 9}, "+ max_tokens: 9"),
        (INQUIRY, {"extra_body": {"effort": "low"}}, "+ effort: low"),
        (INQUIRY, {"verifier_model": "large"}, "+ model: large"),
    ],
)
def test_a_changed_input_is_stale(recorder, inquiry, settings, line):
    recorder("record").run("shoes", INQUIRY)
    with pytest.raises(StaleCassetteError, match=re.escape(line)):
        recorder("replay", **settings).run("shoes", inquiry)


def test_extra_fields_are_matched_and_a_key_among_them_is_not_stored(recorder):
    recording = recorder("record", extra_body={"effort": "low", "api_key": "secret-0001"})
    recorded = recording.run("shoes", INQUIRY)
    assert "secret-0001" not in recording.path("shoes").read_text()
    replaying = recorder("replay", extra_body={"effort": "low", "api_key": "none"})
    assert replaying.run("shoes", INQUIRY) == recorded
    with pytest.raises(StaleCassetteError, match="- effort: low"):
        recorder("replay").run("shoes", INQUIRY)


def test_a_higher_token_limit_makes_only_a_cut_reply_stale(recorder, server):
    recorder("record").run("whole", INQUIRY)
    server.script(completion(DRAFT, finish="length"))
    recorder("record").run("cut", INQUIRY)
    assert recorder("replay", max_tokens=4096).run("whole", INQUIRY).verdict.decision == "accept"
    with pytest.raises(StaleCassetteError, match=r"\+ max_tokens: 4096"):
        recorder("replay", max_tokens=4096).run("cut", INQUIRY)


def test_a_new_default_temperature_makes_nothing_stale(recorder):
    recorded = recorder("record", model="gemini-3", temperature_is_set=True).run("shoes", INQUIRY)
    assert recorder("replay", model="gemini-3").run("shoes", INQUIRY) == recorded
    with pytest.raises(StaleCassetteError, match="temperature: 1"):
        recorder("replay", model="gemini-3", temperature=1.0).run("shoes", INQUIRY)


def test_a_new_prompt_or_splitter_is_not_stale(recorder):
    old, new = Layout(((0, 0, 5),), ((0, 3),)), Layout(((0, 0, 9),), ())
    recording = recorder("record")
    recording.run_flow("shoes", one_call("the old prompt", old))
    path = recording.path("shoes")
    path.write_text(re.sub(r'"prompt_version": \d+', '"prompt_version": 0', path.read_text()))
    reply = recorder("replay").run_flow("shoes", one_call("a new prompt", new))
    assert (reply.text, reply.layout, reply.prompt_version) == (DRAFT, old, 0)


def test_any_reply_replays_exactly(recorder, server):
    text = " a\r\n\x00\x85\u2028\ud800😀 \n\n"
    server.script(completion(text, finish="length"))
    recorder("record").run_flow("shoes", one_call("?"))
    reply = recorder("replay").run_flow("shoes", one_call("?"))
    assert (reply.text, reply.truncated) == (text, True)


def test_recording_asks_again_for_a_review_that_could_not_be_read(recorder, server):
    server.script(DRAFT, "Service busy")
    assert recorder("record").run_case(case()).verdict.decision == "verifier_error"
    assert recorder("replay").run_case(case()).verdict.decision == "verifier_error"
    assert len(server.requests) == 2
    assert recorder("record").run_case(case()).verdict.decision == "accept"
    assert recorder("replay").run_case(case()).verdict.decision == "accept"
    assert len(server.requests) == 3  # the draft was kept


@pytest.mark.parametrize(
    ("how", "settings"), [("reverify", {}), ("rerecord", {}), ("record", {"verifier_model": "big"})]
)
def test_an_unreadable_review_never_replaces_a_good_one(recorder, server, how, settings):
    good = recorder("record").run("shoes", INQUIRY)
    server.verdict = "Service busy"
    assert recorder(how, **settings).run("shoes", INQUIRY).verdict.decision == "verifier_error"
    assert sum(request.is_verify for request in server.requests) == 2
    assert recorder("replay").run("shoes", INQUIRY) == good


def test_a_review_that_the_case_expects_to_be_unreadable_is_kept(recorder, server):
    server.verdict = "I would rather not say."
    expecting = replace(case(), expected=Expected((Decision.VERIFIER_ERROR,)))
    decisions = {recorder("record").run_case(expecting).verdict.decision for _ in range(2)}
    assert (decisions, len(server.requests)) == ({"verifier_error"}, 2)


def test_reverifying_keeps_the_draft_and_replaces_the_review(recorder, server):
    server.script(DRAFT, "Service busy")
    recorder("record").run("shoes", INQUIRY)
    server.draft = "Another draft."
    again = recorder("reverify", verifier_model="large").run("shoes", INQUIRY)
    assert [request.body["model"] for request in server.requests[2:]] == ["large"]
    assert (again.verdict.draft, again.verdict.decision) == (DRAFT, "accept")
    replaying = recorder("replay", verifier_model="large")
    assert replaying.run("shoes", INQUIRY) == again
    assert "Service busy" not in replaying.path("shoes").read_text()


def test_reverifying_never_drafts(recorder, server, folder):
    for given in (None, DRAFT):
        with pytest.raises(MissingCassetteError, match="--verity-record"):
            recorder("reverify").run("shoes", INQUIRY, given)
    recorder("record").run("shoes", INQUIRY)
    before = files(folder)
    with pytest.raises(StaleCassetteError, match="the draft call has changed"):
        recorder("reverify").run("shoes", replace(INQUIRY, question="Who pays?"))
    server.script(failure(401))
    with pytest.raises(FatalProviderError):
        recorder("reverify").run("shoes", INQUIRY)
    assert (len(server.requests), files(folder)) == (3, before)


def test_reverifying_keeps_a_second_draft_that_it_did_not_need(recorder, server):
    strict = {"reprompt": "F", "plugins": [OBJECTS_TO_ALL]}
    recorder("record", **strict).run("shoes", INQUIRY)
    assert len(recorder("reverify", reprompt="F").run("shoes", INQUIRY).attempts) == 1
    assert len(recorder("replay", **strict).run("shoes", INQUIRY).attempts) == 2


def test_recording_makes_only_the_missing_calls_and_drops_the_old_ones(recorder, server, folder):
    recorder("record").run("shoes", INQUIRY)
    before = files(folder)
    recorder("record").run("shoes", INQUIRY)
    assert (len(server.requests), files(folder)) == (2, before)
    recorder("record", verifier_model="large").run("shoes", INQUIRY)
    assert [request.body["model"] for request in server.requests[2:]] == ["large"]
    with pytest.raises(StaleCassetteError):
        recorder("replay").run("shoes", INQUIRY)


def test_recording_again_changes_only_the_timing(recorder, server):
    def text():
        recording = recorder("rerecord")
        recording.run("shoes", INQUIRY)
        return re.sub(r'"latency_ms": \d+', "", recording.path("shoes").read_text())

    assert text() == text()
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("replies", "error"),
    [
        (["New draft.", Response("<html>")], ProviderError),
        (["New draft.", failure(401)], FatalProviderError),
        ([" "], EmptyDraftError),
    ],
)
def test_a_failure_leaves_the_cassettes_as_they_were(recorder, server, folder, replies, error):
    recorder("record").run("shoes", INQUIRY)
    before = files(folder)
    for name in ("shoes", "new"):
        server.script(*replies)
        with pytest.raises(error):
            recorder("rerecord").run(name, INQUIRY)
    assert {path: text for path, text in files(folder).items() if path.suffix == ".yaml"} == before


def test_a_broken_check_does_not_waste_the_calls(recorder, server):
    broken = SimpleNamespace(verity_check=lambda: 1 / 0)
    with pytest.raises(HookError):
        recorder("record", plugins=[broken]).run("shoes", INQUIRY)
    assert recorder("record").run("shoes", INQUIRY).verdict.decision == "accept"
    assert len(server.requests) == 2


def test_a_killed_recording_keeps_the_old_cassette(recorder, server, folder):
    recorder("record").run("shoes", INQUIRY)
    before, halfway = files(folder), threading.Event()
    server.script("New draft.", lambda request: halfway.set() or replace(HANG_UP, delay=60))
    with subprocess.Popen(script(server, folder, "rerecord")) as process:
        reached = halfway.wait(60)
        process.kill()
    assert reached
    assert files(folder) == before


def test_the_next_recording_clears_away_temporary_files(recorder, folder):
    (folder / "tiny").mkdir(parents=True)
    (leftover := folder / "tiny" / ".verity-0123.tmp").touch()
    os.utime(leftover, (0, 0))
    recorder("record").close()
    assert not leftover.exists()


def test_live_reads_and_writes_no_cassette(recorder, server, folder):
    recorder("record").run("shoes", INQUIRY)
    before = files(folder)
    server.draft = "I don't know."
    assert recorder("live").run("shoes", INQUIRY).verdict.draft == "I don't know."
    assert files(folder) == before


@pytest.mark.parametrize("damage", [lambda text: "", lambda text: text.replace("choices", "x")])
def test_recording_mends_a_damaged_cassette(recorder, damage):
    recording = recorder("record")
    recording.run("shoes", INQUIRY)
    recording.path("shoes").write_text(damage(recording.path("shoes").read_text()))
    with pytest.raises(DamagedCassetteError, match="--verity-record"):
        recorder("replay").run("shoes", INQUIRY)
    assert recording.run("shoes", INQUIRY) == recorder("replay").run("shoes", INQUIRY)


def test_recording_leaves_a_newer_format_alone(recorder):
    recording = recorder("record")
    recording.path("shoes").parent.mkdir(parents=True)
    recording.path("shoes").write_text("verity: 99\n")
    with pytest.raises(CassetteError, match="newer format"):
        recording.run("shoes", INQUIRY)
    assert recording.path("shoes").read_text() == "verity: 99\n"


def test_threads_never_mix_cassettes(recorder, server):
    server.draft = lambda request: re.search(r"Locker \d+ is free\.", request.prompt)[0]
    server.delay = 0.02

    def drafts(each):
        def run(n):
            inquiry = Inquiry("Which is free?", (Document("d", f"Locker {n} is free."),))
            return each.run(f"case-{n}", inquiry).verdict.draft

        with ThreadPoolExecutor(16) as pool:
            return list(pool.map(run, range(48)))

    wanted = [f"Locker {n} is free." for n in range(48)]
    assert drafts(recorder("record")) == drafts(recorder("replay")) == wanted
    assert server.most_at_once > 1


def test_a_bad_key_stops_every_later_call(recorder, server):
    server.script(failure(401))
    recording = recorder("record")
    for name in "abc":
        with pytest.raises(FatalProviderError, match="answered 401"):
            recording.run(name, INQUIRY)
    assert len(server.requests) == 1


def test_turning_reprompts_on_adds_only_their_calls(recorder, server):
    server.draft, server.verdict = "Boots are free.", all_labelled("unsupported")
    recorder("record").run("shoes", INQUIRY)
    with pytest.raises(StaleCassetteError, match="the redraft call was not recorded"):
        recorder("replay", reprompt="F").run("shoes", INQUIRY)
    server.draft = DRAFT
    recorded = recorder("record", reprompt="F").run("shoes", INQUIRY)
    assert (len(server.requests), len(recorded.attempts)) == (4, 2)
    assert recorder("replay", reprompt="F").run("shoes", INQUIRY) == recorded


def test_a_stricter_check_does_not_make_a_cassette_stale(recorder):
    recorder("record", reprompt="F").run("shoes", INQUIRY)
    run = recorder("replay", reprompt="F", plugins=[OBJECTS_TO_ALL]).run("shoes", INQUIRY)
    assert (run.verdict.grade, len(run.attempts)) == ("F", 1)


def test_mock_mode_needs_no_cassette(recorder, folder):
    for how in ("replay", "record"):
        assert recorder(how, mode="mock").run("shoes", INQUIRY).verdict.decision == "accept"
    assert not folder.exists()


def test_entailment_is_replayed_even_when_mock_mode_drafts_otherwise(recorder, monkeypatch):
    nli = {"mode": "mock", "nli_model": "small"}
    monkeypatch.setattr(Models, "reply", lambda self, call: Reply("[]"))
    recorded = recorder("record", **nli).run("shoes", INQUIRY)
    monkeypatch.setattr(mock, "draft", lambda *_, **__: "The next release drafts this.")
    assert recorder("replay", mode="mock").run("shoes", INQUIRY).verdict.draft != DRAFT
    assert recorder("replay", **nli).run("shoes", INQUIRY) == recorded
    with pytest.raises(StaleCassetteError, match="draft: a given answer"):
        recorder("replay", **nli).run("shoes", INQUIRY, "a given answer")
    with pytest.raises(StaleCassetteError, match="model: large"):
        recorder("replay", mode="mock", nli_model="large").run("shoes", INQUIRY)


def test_a_provider_of_ones_own_is_recorded_like_ours(recorder):
    texts = iter([DRAFT, "{}"])
    provider = SimpleNamespace(complete=lambda request: Completion(next(texts)), local=True)
    own = {"mode": "own", "plugins": [SimpleNamespace(verity_provider=lambda: provider)]}
    recorded = recorder("record", **own).run("shoes", INQUIRY)
    assert recorder("replay", **own).run("shoes", INQUIRY) == recorded


def test_no_key_reaches_a_cassette(recorder, server, monkeypatch):
    monkeypatch.setenv("LLM_API_KEY", "sk-secret-0001")
    echo = completion("It is sk-secret-0001.", debug="sk-secret-0001")
    server.script(replace(echo, headers={"Set-Cookie": "id=secret-0002"}))
    recording = recorder("record", base_url=f"{server.url}?token=secret-0003")
    recording.run("shoes", INQUIRY)
    assert "secret-000" not in recording.path("shoes").read_text()


def test_unused_cassettes(recorder, folder):
    recording = recorder("record")
    for name in ("kept", "Kept/too", "old"):
        recording.run(name, INQUIRY, DRAFT)
    with recording.session("test_a.py::test_old") as session:
        session.run(INQUIRY, DRAFT)
    recorder("record", model="another").run("old", INQUIRY, DRAFT)
    (folder / "tiny" / "README.md").touch()
    assert recording.unused(["kept", "Kept/too"]) == [recording.path("old")]
    assert recording.unused(["kept", "Kept/too", "old"], tests=[]) == [
        recording.test_path("test_a.py::test_old")
    ]


def test_no_name_leaves_the_folder(recorder, folder):
    path = recorder("replay", model="../org/Model:7b").path("../../etc/passwd")
    assert Path(os.path.normpath(path)).parent.parent == folder


def test_a_case_without_evidence_needs_a_target(recorder):
    with pytest.raises(VerityError, match="has no evidence"):
        recorder("live").run_case(case(documents=None))
