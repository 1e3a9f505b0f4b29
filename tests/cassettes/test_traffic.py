"""An own app's HTTP traffic, recorded and replayed."""

import gzip
import json
import os
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests

from pytest_verity.cassettes.errors import MissingCassetteError, StaleCassetteError
from pytest_verity.cassettes.target import TargetError
from pytest_verity.errors import (
    EmptyDraftError,
    FatalProviderError,
    HookError,
    ProviderError,
    SettingsError,
)
from tests.cassettes.conftest import INQUIRY, case
from tests.loopback import DRAFT, HANG_UP, TOKENS, Response, completion, failure

PRELUDE = """
import json, os
PROMPT = "Be brief."
CHAT = URL + "/chat/completions"
def body(question):
    return {"model": "theirs", "messages": [{"role": "user", "content": f"{PROMPT}\\n{question}"}]}
def text(reply):
    return reply["choices"][0]["message"]["content"]
"""

CLIENTS = {
    "openai": """
import openai
client = openai.OpenAI(base_url=URL)
def answer(question):
    return client.chat.completions.create(**body(question)).choices[0].message.content
""",
    "openai, async and streamed": """
import openai
client = openai.AsyncOpenAI(base_url=URL)
async def answer(question):
    async for chunk in await client.chat.completions.create(**body(question), stream=True):
        yield chunk.choices[0].delta.content
""",
    "httpx": """
import httpx
def answer(question):
    return text(httpx.post(CHAT, json=body(question)).json())
""",
    "requests": """
import requests
session = requests.Session()
def answer(question):
    return text(session.post(CHAT, json=body(question)).json())
""",
    "requests, streamed": """
import requests
def answer(question):
    reply = requests.post(CHAT, json=body(question) | {"stream": True}, stream=True)
    for line in reply.iter_lines():
        if line.startswith(b"data: {"):
            yield json.loads(line[6:])["choices"][0]["delta"]["content"]
""",
    "http.client, in a thread": """
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
def post(question):
    connection = HTTPConnection(URL.split("/")[2])
    connection.request("POST", "/v1/chat/completions", json.dumps(body(question)))
    reply = json.load(connection.getresponse())
    connection.close()
    return text(reply)
def answer(question):
    with ThreadPoolExecutor() as pool:
        return pool.submit(post, question).result()
""",
}
REQUESTS = PRELUDE + CLIENTS["requests"]
FORGIVING = f"""{REQUESTS}
ask = answer
def answer(question):
    for attempt in range(2):
        try:
            return ask(question)
        except Exception:
            pass
    return "I don't know."
"""
MOCK = {"mode": "mock", "model": "mock"}


def module(target):
    return sys.modules[target.partition(":")[0]]


@pytest.fixture
def record(recorder):
    """Records a case in mock mode, and returns the cassette's text."""

    def run(target, how="record", **settings):
        recording = recorder(how, target=target, **MOCK, **settings)
        recording.run_case(case())
        return recording.path("shoes").read_text()

    return run


@pytest.fixture
def replay(recorder):
    return lambda target, **settings: recorder(
        "replay", target=target, **MOCK, **settings
    ).run_case(case())


@pytest.mark.parametrize("client", CLIENTS)
def test_each_client_is_recorded_and_replayed(recorder, app, monkeypatch, go_offline, client):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0001")
    recording = recorder("record", target=app(PRELUDE + CLIENTS[client]))
    recorded = [recording.run_case(case(name)) for name in "ab"]
    assert (recorded[0].verdict.draft, recording.spent.calls) == (DRAFT, 4)
    assert "sk-secret" not in recording.path("a").read_text()

    monkeypatch.delenv("OPENAI_API_KEY")
    go_offline()
    target = app("URL = 'http://127.0.0.1:1/v1'" + PRELUDE + CLIENTS[client])
    replaying = recorder("replay", target=target)
    assert [replaying.run_case(case(name)) for name in "ab"] == recorded
    assert "OPENAI_API_KEY" not in os.environ

    module(target).PROMPT = "Be bold."
    with pytest.raises(StaleCassetteError, match=r"- content: Be brief.\n\+ content: Be bold."):
        replaying.run_case(case("a"))
    with pytest.raises(MissingCassetteError):
        replaying.run_case(case("c"))


@pytest.mark.parametrize("caught", ["Exception", "BaseException"])
def test_a_stale_request_surfaces_although_the_app_swallows_it(app, record, replay, caught):
    target = app(FORGIVING.replace("except Exception", f"except {caught}"))
    record(target)
    module(target).PROMPT = "Be bold."
    with pytest.raises(StaleCassetteError, match="Be bold"):
        replay(target)


@pytest.mark.parametrize(
    ("ending", "stale"),
    [("?b=2&a=1", False), ("?a=1&b=3", True), ("/v2?a=1&b=2", True), ("?a=1&b=2&c=", True)],
)
def test_path_and_query_are_matched(app, record, replay, ending, stale):
    target = app(f"{REQUESTS}\nCHAT += '?a=1&b=2'")
    record(target)
    module(target).CHAT = module(target).CHAT.replace("?a=1&b=2", ending)
    if stale:
        with pytest.raises(StaleCassetteError, match=re.escape(ending)):
            replay(target)
    else:
        assert replay(target).verdict.draft == DRAFT


@pytest.mark.parametrize("recorded_with_it", [True, False])
def test_a_mask_hides_volatile_text_and_no_more(app, record, replay, recorded_with_it):
    masks = [r"\b\d{4}-\d\d-\d\d\b"]
    target = app(f"{REQUESTS}\nPROMPT = 'Today:\\n2026-01-01'")
    record(target, masks=masks if recorded_with_it else [])
    module(target).PROMPT = "Today:\n2027-02-02"
    assert replay(target, masks=masks).verdict.draft == DRAFT
    module(target).PROMPT = "Yesterday:\n2027-02-02"
    with pytest.raises(StaleCassetteError):
        replay(target, masks=masks)


def test_the_order_of_json_keys_doesnt_matter(app, record, replay):
    target = app(f"{REQUESTS}\nbody = lambda question: {{'a': 1, 'b': [1, 2]}}")
    record(target)
    module(target).body = lambda question: {"b": [1, 2], "a": 1}
    assert replay(target).verdict.draft == DRAFT
    module(target).body = lambda question: {"a": 1, "b": [2, 1]}
    with pytest.raises(StaleCassetteError):
        replay(target)


def test_a_mask_may_name_a_field(app, record, replay):
    target = app(f"{REQUESTS}\nimport time\nbody = lambda question: {{'at': time.time_ns()}}")
    record(target, masks=[r'"at": \d+'])
    assert replay(target, masks=[r'"at": \d+']).verdict.draft == DRAFT


@pytest.mark.parametrize("mask", ["(", "a*"])
def test_a_bad_mask(recorder, mask):
    with pytest.raises(SettingsError, match="verity_masks"):
        recorder("replay", masks=[mask])


def test_no_secret_reaches_the_cassette(app, server, record, replay):
    source = """
import requests
KEY = "secret-000"
def answer(question):
    login = requests.post(URL.replace("//", f"//me:{KEY}1@"), data={"client_secret": KEY + "2"})
    return requests.post(
        f"{URL}/chat?api_key={KEY}3",
        headers={"Authorization": "Bearer " + login.json()["access_token"], "X-Odd": KEY + "4"},
        cookies={"id": KEY + "5"},
        json={"api_key": KEY + "6"},
    ).text
"""
    headers = {"Set-Cookie": "id=secret-0008", "Link": "</next?sig=secret-0009>"}
    replies = Response({"access_token": "secret-0007"}), Response("secret-0003 ok", 200, headers)
    server.script(*replies)
    target = app(source)
    text = record(target)
    assert "secret-000" not in text
    assert server.requests[1].headers["authorization"] == "Bearer secret-0007"

    # A later recording fetches a token that works, and nothing else.
    server.script(replies[0])
    assert (record(target), len(server.requests)) == (text, 3)
    module(target).KEY = "another-000"
    assert replay(target).verdict.draft == "REDACTED ok"


@pytest.mark.parametrize("how", ["record", "live"])
def test_no_secret_reaches_a_traceback(recorder, app, server, how):
    server.draft = failure(400)
    source = "import requests\nKEY = 'secret-0001'\ndef answer(question):\n"
    target = app(f"{source}  requests.get(URL, params={{'key': KEY}}).raise_for_status()")
    with pytest.raises(TargetError, match="key=REDACTED") as raised:
        recorder(how, target=target).run_case(case())
    assert "secret-0001" not in str(raised.value)


@pytest.mark.parametrize("client", ["requests", "requests, streamed"])
def test_the_redaction_hook_covers_an_apps_traffic(app, server, record, replay, client):
    plugins = [SimpleNamespace(verity_redact=lambda text: text.replace("Zoë Quist", "NAME"))]
    server.draft = "Ask Zoë Quist."
    target = app(f"{PRELUDE}{CLIENTS[client]}\nPROMPT = 'Zoë Quist'\nCHAT += '?who=Zoë Quist'")
    text = record(target, plugins=plugins)
    assert not re.search('Zo|ui[s"]', text)
    assert replay(target, plugins=plugins).verdict.draft == "Ask NAME."


def test_the_app_is_given_redacted_text(app, server, record):
    plugins = [SimpleNamespace(verity_redact=lambda text: re.sub("(?i)shoes", "GOODS", text))]
    source = (
        f"{REQUESTS}\nask = answer\nanswer = lambda question, evidence: ask([question, evidence])"
    )
    record(app(source), plugins=plugins)
    assert server.requests[0].prompt.count("GOODS") == 2


def test_a_redaction_hook_that_raises_stops_the_request(app, server, record):
    plugin = SimpleNamespace(verity_redact=lambda text: 1 / 0 if "Be brief" in text else text)
    with pytest.raises(HookError):
        record(app(FORGIVING), plugins=[plugin])
    assert not server.requests


@pytest.mark.parametrize("client", ["requests", "httpx"])
def test_a_compressed_reply_is_stored_readably(app, server, record, replay, client):
    packed = gzip.compress(json.dumps(completion(DRAFT).body).encode())
    server.script(Response(packed, headers={"Content-Encoding": "gzip"}))
    target = app(PRELUDE + CLIENTS[client])
    assert DRAFT in record(target)
    assert replay(target).verdict.draft == DRAFT


def test_uploads_downloads_and_redirects(app, server, record, replay):
    source = """
import requests
def answer(question):
    return requests.post(URL, files={"scan": b"\\xff\\x00"}).content.hex()
"""
    server.script(Response("", 307, {"Location": "/moved?a=1"}), Response(b"\xfe\x01"))
    target = app(source)
    record(target)
    assert replay(target).verdict.draft == "fe01"


def test_recording_an_app_again_changes_only_the_timing(app, record):
    target = app(REQUESTS)
    first, second = (re.sub(r'"latency_ms": \d+', "", record(target, "rerecord")) for _ in "12")
    assert first == second


def test_recording_reuses_what_still_matches(recorder, app, server):
    target = app(REQUESTS)
    recorder("record", target=target).run_case(case())
    module(target).PROMPT = "Be bold."
    recording = recorder("record", target=target)
    run = recording.run_case(case())
    assert (len(server.requests), run.tokens) == (3, 2 * TOKENS)
    assert "Be brief" not in recording.path("shoes").read_text()


@pytest.mark.parametrize("fault", [failure(429), failure(500), HANG_UP])
def test_a_failure_is_never_stored(app, server, record, replay, folder, fault):
    target = app(FORGIVING)
    server.script(fault, fault)
    with pytest.raises(ProviderError, match="nothing was saved"):
        record(target)
    assert not folder.exists()
    server.script(fault)
    assert record(target).count("status:") == 1
    assert replay(target).verdict.draft == DRAFT


@pytest.mark.parametrize("fault", [failure(401), failure(429, code="insufficient_quota")])
def test_the_apps_bad_key_stops_the_run(recorder, app, server, fault):
    server.draft = fault
    recording = recorder("record", target=app(REQUESTS))
    for name in "ab":
        with pytest.raises(FatalProviderError):
            recording.run_case(case(name))
    assert len(server.requests) == 1


def test_requests_at_import_have_a_cassette_of_their_own(app, record, replay, go_offline):
    target = app(f"{REQUESTS}\nINDEX = answer('the corpus')")
    assert "the corpus" not in record(target)
    del sys.modules[module(target).__name__]
    go_offline()
    replay(target)
    assert module(target).INDEX == DRAFT


def test_an_app_in_this_process_really_runs(app, replay):
    source = """
import httpx
def answer(question, evidence):
    transport = httpx.MockTransport(lambda request: httpx.Response(200, text=evidence[0]))
    return httpx.Client(transport=transport).get(URL).text
"""
    assert replay(app(source)).verdict.draft == DRAFT


def test_our_own_calls_in_other_threads_are_not_the_apps(recorder, app, server):
    server.draft = lambda request: request.prompt.split("\n")[1]
    server.delay = 0.02
    target = app(REQUESTS)
    cases = [case(f"case-{n}", f"Is it {n}?") for n in range(12)]
    recording = recorder("record", target=target)
    with ThreadPoolExecutor(6) as pool:
        recorded = list(pool.map(recording.run_case, cases))
    assert server.most_at_once > 1
    for each, run in zip(cases, recorded, strict=True):
        assert run.verdict.draft == each.question
        assert re.findall('"kind": "(.*)"', recording.path(each.id).read_text()) == [
            "app",
            "verify",
        ]
        assert recorder("replay", target=target).run_case(each) == run


def test_a_test_on_the_main_thread_is_not_the_app(recorder, app, server):
    target = app("def answer(question, evidence):\n  meet()\n  meet()\n  return evidence[0]")
    meeting = threading.Barrier(2, timeout=30)
    __import__(target.partition(":")[0]).meet = meeting.wait
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(recorder("replay", target=target, **MOCK).run_case, case())
        meeting.wait()
        status = requests.get(server.url).status_code
        meeting.wait()
    assert (status, run.result().verdict.draft) == (200, DRAFT)


def a_test(each, server, path="/search"):
    with each.session("test_app.py::test_it") as session:
        found = requests.get(server.url + path).json()["choices"][0]["message"]["content"]
        return session.run(INQUIRY), session.run(INQUIRY, found)


def test_a_session_holds_a_whole_test(recorder, server, go_offline):
    recorded = a_test(recorder("record"), server)
    go_offline()
    assert a_test(recorder("replay"), server) == recorded
    with pytest.raises(StaleCassetteError, match=r"\+ GET /v1/other"):
        a_test(recorder("replay"), server, "/other")


def test_a_session_that_went_wrong_keeps_its_cassette(recorder, server):
    recording = recorder("record")
    a_test(recording, server)
    before = (path := recording.test_path("test_app.py::test_it")).read_text()
    with recording.session("test_app.py::test_it") as session:
        session.run(INQUIRY)
        session.cut_short()
    server.script(DRAFT, failure(400), failure(400))
    with recorder("rerecord").session("test_app.py::test_it") as session:  # noqa: SIM117
        with pytest.raises(ProviderError):
            session.run(INQUIRY)
    assert path.read_text() == before


def test_a_test_that_fails_halfway_keeps_the_calls_it_did_not_get_to(recorder, server):
    a_test(recorder("record"), server)
    with recorder("rerecord").session("test_app.py::test_it") as session:
        session.run(INQUIRY)
        session.cut_short()
    assert a_test(recorder("replay"), server)[1].verdict.draft == DRAFT


def test_an_error_that_a_test_expects_does_not_cost_it_its_cassette(recorder):
    for how in ("record", "replay"):
        with recorder(how).session("test_it") as session:
            with pytest.raises(EmptyDraftError):
                session.run(INQUIRY, "")
            assert session.run(INQUIRY).verdict.draft == DRAFT
