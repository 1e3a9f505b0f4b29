"""An own app's HTTP traffic, recorded and replayed."""

import gzip
import json
import os
import re
import sys
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests
import zstandard

from pytest_verity.cassettes import format
from pytest_verity.cassettes.bodies import AWS_EVENT_STREAM, AwsEvent, aws_events, tokens_in
from pytest_verity.cassettes.format import CassetteError, MissingCassetteError, StaleCassetteError
from pytest_verity.errors import (
    EmptyDraftError,
    FatalProviderError,
    HookError,
    ProviderError,
    SettingsError,
    TargetError,
)
from tests.cassettes.conftest import INQUIRY, case, module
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
    "aiohttp": """
import aiohttp
async def answer(question):
    async with aiohttp.ClientSession(URL + "/") as session:
        async with session.post("chat/completions", json=body(question)) as reply:
            return text(await reply.json())
""",
    "tornado": """
from tornado.httpclient import AsyncHTTPClient
async def answer(question):
    reply = await AsyncHTTPClient().fetch(CHAT, method="POST", body=json.dumps(body(question)))
    return text(json.loads(reply.body))
""",
    "urllib": """
from urllib.request import urlopen
def answer(question):
    with urlopen(CHAT, json.dumps(body(question)).encode()) as reply:
        return text(json.load(reply))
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


@pytest.mark.parametrize("client", CLIENTS)
def test_a_large_reply_arrives_whole(app, server, record, replay, monkeypatch, client):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0001")
    padded = {"choices": [{"message": {"content": DRAFT}, "delta": {"content": DRAFT}}]}
    body = json.dumps(padded | {"padding": "word " * 400_000})
    server.script(Response(f"data: {body}\n\n" if "streamed" in client else body))
    target = app(PRELUDE + CLIENTS[client])
    record(target)
    assert replay(target).verdict.draft == DRAFT


def test_a_fault_of_ours_is_the_cases_error_although_the_app_swallows_it(app, record, monkeypatch):
    monkeypatch.setattr("pytest_verity.cassettes.clients._on_the_wire", None)
    with pytest.raises(CassetteError, match="could not handle the app's request: TypeError"):
        record(app(FORGIVING.replace("except Exception", "except BaseException")))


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


def raw_deflate(content):
    return zlib.compress(content, wbits=-zlib.MAX_WBITS)


@pytest.mark.parametrize(
    ("client", "encoding", "compress"),
    [
        ("requests", "gzip", gzip.compress),
        ("aiohttp", "gzip", gzip.compress),
        ("tornado", "gzip", gzip.compress),
        ("httpx", "gzip", gzip.compress),
        ("httpx", "deflate", zlib.compress),
        ("requests", "deflate", raw_deflate),
        ("httpx", "zstd", zstandard.compress),
        ("httpx", "deflate, gzip", lambda content: gzip.compress(zlib.compress(content))),
    ],
)
def test_a_compressed_reply_is_scrubbed(app, server, record, replay, client, encoding, compress):
    content = json.dumps(completion(DRAFT, access_token="secret-0001").body).encode()
    server.script(Response(compress(content), headers={"Content-Encoding": encoding}))
    target = app(PRELUDE + CLIENTS[client])
    stored = record(target)
    assert DRAFT in stored
    assert '"access_token": "REDACTED"' in stored
    assert replay(target).verdict.draft == DRAFT


@pytest.mark.parametrize("encoding", ["compress", "gzip"])
def test_a_reply_that_cannot_be_searched_is_not_stored(app, server, record, folder, encoding):
    server.draft = Response(b"\x1f\x9d\x90", headers={"Content-Encoding": encoding})
    with pytest.raises(CassetteError, match=rf"can't be read \({encoding}\)"):
        record(app(FORGIVING))
    assert not folder.exists()


def test_an_app_may_compress_and_decompress_for_itself(app, server, record, replay):
    source = """
import gzip, itertools
from urllib.request import Request, urlopen
clock = itertools.count(1)
def answer(question):
    body = gzip.compress(question.encode(), mtime=next(clock))
    with urlopen(Request(URL, body, {"Content-Encoding": "gzip"})) as reply:
        return gzip.decompress(reply.read()).decode()
"""
    server.script(Response(gzip.compress(DRAFT.encode()), headers={"Content-Encoding": "gzip"}))
    target = app(source)
    assert "return+shoes" in record(target)
    assert replay(target).verdict.draft == DRAFT


@pytest.mark.parametrize(
    ("content_type", "content"),
    [
        ("application/octet-stream", b"\xff secret-0001"),
        ("text/plain; charset=utf-16", "It is secret-0001".encode("utf-16")),
        ("text/xml", b"<Keys><SecretAccessKey>secret-0002</SecretAccessKey></Keys>"),
    ],
)
def test_a_key_is_found_in_any_body(
    app, server, recorder, record, monkeypatch, content_type, content
):
    monkeypatch.setenv("ACME_API_KEY", "secret-0001")
    server.script(Response(content, headers={"Content-Type": content_type}))
    record(app("import httpx\nanswer = lambda question: str(httpx.get(URL).status_code)"))
    stored = format.load(recorder("replay", **MOCK).path("shoes")).exchanges[0].response
    text = stored if isinstance(stored, str) else stored.replace(b"\0", b"").decode("latin-1")
    assert ("REDACTED" in text, "secret-000" in text) == (True, False)


def test_an_aws_stream_is_redacted_as_a_whole(app, server, recorder, record):
    plugins = [SimpleNamespace(verity_redact=lambda text: text.replace("Zoë Quist", "NAME"))]
    events = [AwsEvent(b"", {"delta": {"text": text}}, True) for text in ("Ask Zoë", " Quist.")]
    content = b"".join(event.packed() for event in events)
    server.script(Response(content, headers={"Content-Type": AWS_EVENT_STREAM}))
    record(app("import httpx\nanswer = lambda question: str(httpx.get(URL))"), plugins=plugins)
    stored = format.load(recorder("replay", **MOCK).path("shoes")).exchanges[0].response
    assert [event.value["delta"]["text"] for event in aws_events(stored)] == ["Ask NAME.", ""]


def test_headers_that_clients_need_are_kept_and_no_others(app, server, record, replay, monkeypatch):
    needed = {"X-Elastic-Product": "E", "X-Repo-Commit": "1f", "ETag": "2e", "X-Next-Page": "3"}
    private = ["Set-Cookie", "X-Next-Page-Token", "OpenAI-Organization", "X-Api-Key", "X-Odd"]
    headers = needed | dict.fromkeys(private, "id=secret-0001") | {"Content-Length": 77}
    server.script(Response("", headers=headers))
    names = [*needed, "Content-Length"]
    source = f"answer = lambda question: ' '.join(map(httpx.head(URL).headers.get, {names}))"
    handler = server._http.RequestHandlerClass
    monkeypatch.setattr(handler, "do_HEAD", handler.do_GET, raising=False)
    target = app(f"import httpx\n{source}")
    assert "secret-0001" not in record(target)
    assert replay(target).verdict.draft == "E 1f 2e 3 77"


def test_a_token_in_a_header_is_a_secret_and_a_cache_key_is_not(app, server, record, replay):
    headers = {"X-Auth-Token": "secret-0001", "X-Cache-Key": "returns-policy"}
    server.script(Response("secret-0001 returns-policy", headers=headers))
    target = app("import httpx\nanswer = lambda question: httpx.get(URL).text")
    record(target)
    assert replay(target).verdict.draft == "REDACTED returns-policy"


def test_a_hub_download_replays(app, server, record, replay, monkeypatch, tmp_path):
    source = """
from pathlib import Path
from huggingface_hub import hf_hub_download
def answer(question):
    options = {"endpoint": URL, "cache_dir": CACHE, "token": False}
    return Path(hf_hub_download("shop/pages", "returns.md", **options)).read_text()
"""
    handler = server._http.RequestHandlerClass
    monkeypatch.setattr(handler, "do_HEAD", handler.do_GET, raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    about = {"X-Repo-Commit": "1" * 40, "ETag": '"2e"', "Content-Length": len(DRAFT)}
    server.script(Response("", headers=about), Response(DRAFT))
    target = app(f"CACHE = {str(tmp_path / 'first')!r}{source}")
    record(target)
    module(target).CACHE = tmp_path / "second"
    assert (replay(target).verdict.draft, len(server.requests)) == (DRAFT, 2)


def test_a_form_that_format_1_stored_as_json_replays(recorder, app, server):
    source = """
import aiohttp
async def answer(question):
    async with aiohttp.request("POST", URL, data={"topic": "shoes"}) as reply:
        return await reply.text()
"""
    server.script(Response("Found"))
    target = app(source)
    recording = recorder("record", target=target)
    recording.run_case(case())
    path = recording.path("shoes")
    path.write_text(path.read_text().replace("topic=shoes", '{"topic": "shoes"}'))
    with pytest.raises(StaleCassetteError):
        recorder("replay", target=target).run_case(case())
    path.write_text(path.read_text().replace("verity: 3", "verity: 1", 1))
    assert recorder("replay", target=target).run_case(case()).verdict.draft == "Found"


def test_aiohttp_forms_and_redirects(app, server, record, replay):
    source = """
import aiohttp
SCAN = b"\\xff\\x00"
async def answer(question):
    form = aiohttp.FormData({"question": question})
    form.add_field("scan", SCAN, filename="scan.png")
    async with aiohttp.request("POST", URL, data=form) as reply:
        return f"{await reply.text()} {reply.url.path} {len(reply.history)}"
"""
    moves = Response("", 307, {"Location": "/moved"}), Response("", 303, {"Location": "/done"})
    server.script(*moves, Response("Found"))
    target = app(source)
    record(target)
    assert b"\xff\x00" in server.requests[1].content
    assert replay(target).verdict.draft == "Found /done 2"
    module(target).SCAN = b"\xff\x01"
    with pytest.raises(StaleCassetteError):
        replay(target)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ('{"usage": {"input_tokens": 20, "output_tokens": 10, "total_tokens": 30}}', {}),
        ('{"usage": {"input_tokens": 5, "cache_read_input_tokens": 15, "output_tokens": 10}}', {}),
        ('data: {"input_tokens": 20, "output_tokens": 1}\n\ndata: {"output_tokens": 10}\n\n', {}),
        ('data: {"totalTokenCount": 21}\n\ndata: {"totalTokenCount": 30}\n\n', {}),
        ('{"usage": {"inputTokens": 20, "outputTokens": 10, "totalTokens": 30}}', {}),
        ('{"prompt_eval_count": 20, "eval_count": 10}', {}),
        (AwsEvent(b"", {"inputTokenCount": 20, "outputTokenCount": 10}, True).packed(), {}),
        ("{}", {"x-amzn-bedrock-input-token-count": ["30"]}),
        (json.dumps({"total_tokens": 30, "text": '{"total_tokens": 9}'}), {}),
    ],
)
def test_each_providers_tokens_are_counted(body, headers):
    assert tokens_in(body, headers) == 30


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
    with pytest.raises(ProviderError, match="record again"):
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


def test_a_bad_key_that_is_a_400_is_not_stored(app, server, record, replay, folder):
    refusal = {"error": {"code": 400, "details": [{"reason": "API_KEY_INVALID"}]}}
    server.script(Response(refusal, 400), Response(refusal, 400))
    target = app(FORGIVING)
    with pytest.raises(FatalProviderError, match="the key was refused"):
        record(target)
    assert not folder.exists()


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
    server.script(DRAFT, Response("<html>"))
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
