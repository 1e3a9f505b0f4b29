"""A recording that fails loses no paid call, and hides no failure."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_verity.cassettes.format import MissingCassetteError, StaleCassetteError
from pytest_verity.errors import ProviderError, TargetError
from tests.cassettes.conftest import INQUIRY, case, module
from tests.loopback import DRAFT, Response, failure

APP = """
import requests
PROMPT, MODELS, FIELD = "Be brief.", ["theirs"], "content"
def answer(question):
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": question}]
    for model in MODELS:
        body = {"model": model, "messages": messages}
        reply = requests.post(URL + "/chat/completions", json=body)
        if reply.ok:
            return reply.json()["choices"][0]["message"][FIELD]
    return "Sorry, I don't know."
"""


def drafts_asked(server):
    return sum(not request.is_verify for request in server.requests)


@pytest.mark.parametrize("has_an_app", [True, False])
@pytest.mark.parametrize("then", ["record", "reverify"])
def test_a_verifiers_failure_costs_no_draft(recorder, app, server, folder, has_an_app, then):
    target = app(APP) if has_an_app else None
    usual, server.verdict = server.verdict, failure(400)
    with pytest.raises(ProviderError):
        recorder("record", target=target).run_case(case())
    with pytest.raises(MissingCassetteError):
        recorder("replay", target=target).run_case(case())
    server.verdict = usual
    recorded = recorder(then, target=target).run_case(case())
    assert (drafts_asked(server), [path.name for path in folder.glob("*/*")]) == (1, ["shoes.yaml"])
    assert recorder("replay", target=target).run_case(case()) == recorded


@pytest.mark.parametrize("verdict", [failure(400), "Service busy"])
def test_a_failed_rerecording_keeps_the_old_and_the_new(recorder, app, server, verdict):
    target = app(APP)
    old = recorder("record", target=target).run_case(case())
    usual, server.verdict, server.draft = server.verdict, verdict, "You have 30 days."
    try:
        assert recorder("rerecord", target=target).run_case(case()).verdict.grade is None
    except ProviderError:
        assert isinstance(verdict, Response)
    assert recorder("replay", target=target).run_case(case()) == old
    server.verdict = usual
    new = recorder("record", target=target).run_case(case())
    assert (new.verdict.draft, drafts_asked(server)) == ("You have 30 days.", 2)


def test_a_bug_in_the_app_costs_no_call(recorder, app, server):
    target = app(APP.replace('"content"\n', '"contnet"\n'))
    with pytest.raises(TargetError):
        recorder("record", target=target).run_case(case())
    module(target).FIELD = "content"
    assert recorder("record", target=target).run_case(case()).verdict.draft == DRAFT
    assert drafts_asked(server) == 1


def test_a_reply_that_broke_the_app_is_not_kept_for_ever(recorder, app, server):
    server.script(Response("<html>"))
    target = app(APP)
    with pytest.raises(TargetError):
        recorder("record", target=target).run_case(case())
    assert recorder("record", target=target).run_case(case()).verdict.draft == DRAFT


def test_an_interrupt_costs_no_draft(recorder, server):
    recording, asked, release = recorder("record", timeout=4), threading.Event(), threading.Event()
    server.script(DRAFT, lambda request: (asked.set(), release.wait(30), failure(401))[-1])
    with ThreadPoolExecutor(1) as pool:
        pool.submit(recording.run, "shoes", INQUIRY)
        assert asked.wait(30)
        recording.stop()
        recording.close()
        recorder("record").run("shoes", INQUIRY)
        release.set()
    assert drafts_asked(server) == 1


@pytest.mark.parametrize("how", ["record", "live"])
@pytest.mark.parametrize("status", [400, 404, 422])
def test_a_models_4xx_is_an_error_though_the_app_apologises(recorder, app, server, how, status):
    server.script(failure(status, "no such parameter"))
    target = app(APP)
    with pytest.raises(ProviderError, match=f"got {status} from its model.*no such parameter"):
        recorder(how, target=target).run_case(case())
    assert recorder(how, target=target).run_case(case()).verdict.draft == DRAFT


def test_a_4xx_is_no_error_if_a_later_call_succeeds(recorder, app, server):
    server.script(failure(404))
    target = app(APP.replace('["theirs"]', '["retired", "theirs"]'))
    recorded = recorder("record", target=target).run_case(case())
    assert recorder("replay", target=target).run_case(case()) == recorded
    module(target).MODELS = ["retired"]
    with pytest.raises(ProviderError, match="got 404"):
        recorder("replay", target=target).run_case(case())


def test_an_embedding_does_not_make_up_for_a_prompts_4xx(recorder, app, server):
    server.script(failure(400))
    remembering = 'requests.post(URL + "/embeddings", json={})\n    return "Sorry'
    with pytest.raises(ProviderError, match="got 400"):
        recorder("record", target=app(APP.replace('return "Sorry', remembering))).run_case(case())


def test_a_tools_404_is_an_answer(recorder, app, server):
    server.script(failure(404))
    source = "import requests\nanswer = lambda question: f'It is {requests.get(URL).status_code}.'"
    assert recorder("record", target=app(source)).run_case(case()).verdict.draft == "It is 404."


def test_a_retry_may_have_a_new_id(recorder, app, server):
    server.script(failure(429))
    source = APP.replace('["theirs"]', '["theirs"] * 2').replace(
        "model,", "model, 'n': uuid4().hex,"
    )
    target = app("from uuid import uuid4" + source)
    assert recorder("record", target=target).run_case(case()).verdict.draft == DRAFT


@pytest.mark.parametrize(("version", "is_stale"), [(3, True), (2, False)])
def test_another_host_is_stale_in_a_new_cassette(recorder, app, go_offline, version, is_stale):
    target = app(APP)
    recording = recorder("record", target=target)
    recorded, path = recording.run_case(case()), recording.path("shoes")
    path.write_text(path.read_text().replace("verity: 3", f"verity: {version}"))
    go_offline()
    module(target).URL = "http://localhost:1/v1"
    assert recorder("replay", target=target).run_case(case()) == recorded
    path.write_text(path.read_text().replace("127.0.0.1", "models.invalid"))
    if is_stale:
        with pytest.raises(StaleCassetteError, match=r"- host: models\.invalid"):
            recorder("replay", target=target).run_case(case())
    else:
        assert recorder("replay", target=target).run_case(case()) == recorded
