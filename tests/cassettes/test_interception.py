"""What an app reaches for real: its live hosts, and in replay nothing else, from any thread."""

import http.client
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import vcr

from pytest_verity.cassettes.app_options import AppOptions
from pytest_verity.cassettes.format import CassetteError, StaleCassetteError
from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.errors import SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.settings import Settings
from tests.cassettes.conftest import HERE, case, module
from tests.loopback import DRAFT, Response, Server

GETTERS = {
    "requests": "import requests\nget = lambda url: requests.get(url).text",
    "a session": "import requests\ns = requests.Session()\nget = lambda url: s.get(url).text",
    "urllib": "from urllib.request import urlopen\nget = lambda url: urlopen(url).read().decode()",
    "urllib3": """
import urllib3
manager = urllib3.PoolManager(maxsize=2, block=True)
get = lambda url: manager.request("GET", url).data.decode()
""",
    "httpx": "import httpx\nc = httpx.Client()\nget = lambda url: c.get(url).text",
    "aiohttp": """
import aiohttp, asyncio
async def fetch(url):
    async with aiohttp.request("GET", url) as reply:
        return await reply.text()
get = lambda url: asyncio.run(fetch(url))
""",
}
each_client = pytest.mark.parametrize("getter", GETTERS.values(), ids=GETTERS)


@pytest.fixture
def run(folder, tmp_path):
    """Runs a case in mock mode, so that every request that a server gets is the app's."""

    def run(how, target, name="shoes", live_hosts=()):
        settings = Settings(mode="mock", model="mock")
        app = AppOptions(tmp_path, target, live_hosts=live_hosts, recorded_hosts=HERE)
        recorder = Recorder(settings, Hooks(), folder, MODES[how], app)
        try:
            return recorder.run_case(case(name)).verdict.draft
        finally:
            recorder.close()

    return run


@pytest.fixture
def service():
    """A second server, for the team's own service."""
    with Server() as running:
        running.draft = Response(DRAFT)
        running.host = running.url.split("/")[2]
        yield running


@each_client
def test_threads_are_all_recorded_and_replay_sends_nothing(run, app, server, getter):
    server.draft = lambda request: Response(request.path.rpartition("/")[2])
    target = app(f"""{getter}
from concurrent.futures import ThreadPoolExecutor
pool = ThreadPoolExecutor(8)
def answer(question):
    return " ".join(pool.map(get, [f"{{URL}}/{{n}}" for n in range(24)]))
""")
    expected = " ".join(map(str, range(24)))
    assert [run("record", target, name) for name in "ab"] == [expected] * 2
    assert [run("replay", target, name) for name in "ab"] == [expected] * 2
    assert len(server.requests) == 48


def test_a_connection_that_was_open_before_the_case_is_not_used(run, app, server):
    server.draft = Response(DRAFT)
    target = app("""
def answer(question):
    connection.request("POST", "/", iter([b"in ", b"chunks"]))
    return connection.getresponse().read().decode()
""")
    connection = http.client.HTTPConnection(server.url.split("/")[2])
    __import__(target.partition(":")[0]).connection = connection
    connection.request("GET", "/")
    connection.getresponse().read()
    with pytest.raises(CassetteError):
        run("replay", target)
    connection.close()
    assert len(server.requests) == 1


def test_https_does_not_connect_in_replay(run, app, go_offline):
    go_offline()
    source = "answer = lambda question: get(URL.replace('http:', 'https:'))"
    with pytest.raises(CassetteError):
        run("replay", app(f"{GETTERS['requests']}\n{source}"))


OUTLIVING = """
import threading
go, errors = threading.Event(), []
def later():
    go.wait(30)
    try:
        get(URL + "/analytics")
    except Exception as error:
        errors.append(error)
def start():
    global thread
    thread = threading.Thread(target=later)
    thread.start()
def finish():
    go.set()
    thread.join()
"""


@each_client
def test_a_thread_that_outlives_its_case_reaches_nothing(run, app, server, getter):
    target = app(f"{getter}{OUTLIVING}\nanswer = lambda question: start() or {DRAFT!r}")
    run("replay", target)
    module(target).finish()
    assert (len(module(target).errors), server.requests) == (1, [])


def test_an_earlier_cases_thread_does_not_fail_the_next(run, app, server):
    server.draft = Response(DRAFT)
    source = "step = lambda: None\nanswer = lambda question: step() or get(URL)"
    target = app(f"{GETTERS['requests']}{OUTLIVING}{source}")
    run("record", target)
    for step in (module(target).start, module(target).finish):
        module(target).step = step
        assert run("replay", target) == DRAFT
    assert (len(module(target).errors), len(server.requests)) == (1, 1)


def test_a_worker_that_was_started_at_import_serves_each_case(run, app, server):
    server.draft = Response(DRAFT)
    target = app(f"""{GETTERS["requests"]}
import queue, threading
asked, answered = queue.Queue(), queue.Queue()
def work():
    while url := asked.get():
        try:
            answered.put(get(url))
        except OSError:
            answered.put("I don't know.")
threading.Thread(target=work, daemon=True).start()
def answer(question):
    asked.put(URL)
    return answered.get(timeout=30)
""")
    assert run("record", target) == run("replay", target) == DRAFT
    module(target).URL += "?changed"
    with pytest.raises(StaleCassetteError, match="changed"):
        run("replay", target)
    module(target).asked.put(None)
    assert len(server.requests) == 1


def test_other_tests_may_use_threads_and_the_apps_pool(run, app, server):
    source = "answer = lambda question, evidence: pool.submit(min, evidence).result()"
    target = app(source)
    with ThreadPoolExecutor(1) as pool:
        __import__(target.partition(":")[0]).pool = pool
        run("replay", target)
        pool.submit(requests.get, server.url).result()
    thread = threading.Thread(target=requests.get, args=[server.url])
    thread.start()
    thread.join()
    assert len(server.requests) == 2


def test_another_tests_vcrpy_does_not_undo_the_patches(run, app, server, tmp_path):
    target = app(f"{GETTERS['httpx']}\nanswer = lambda question: get(URL)")
    run("record", target)
    with vcr.use_cassette(str(tmp_path / "theirs.yaml")):
        run("replay", target)
        requests.get(server.url)
    run("replay", target)
    assert len(server.requests) == 2


@each_client
def test_a_live_host_is_reached_in_replay_and_never_recorded(
    run, app, server, service, folder, getter
):
    source = f"answer = lambda question: get(URL) and get('{service.url}/ask')"
    target = app(f"{getter}\n{source}")
    assert run("record", target, live_hosts=[service.host]) == DRAFT
    assert "/ask" not in (folder / "mock" / "shoes.yaml").read_text()
    service.draft = Response("It has changed.")
    assert run("replay", target, live_hosts=[service.host]) == "It has changed."
    assert (len(server.requests), len(service.requests)) == (1, 2)


@pytest.mark.parametrize("client", ["requests", "urllib", "aiohttp"])
def test_a_live_host_cannot_redirect_to_another(run, app, server, service, client):
    service.draft = Response("", 302, {"Location": server.url})
    target = app(f"{GETTERS[client]}\nanswer = lambda question: get('{service.url}')")
    with pytest.raises(CassetteError, match=server.url.split("/")[2]):
        run("replay", target, live_hosts=[service.host])
    assert not server.requests


def test_an_unrecorded_host_is_named_with_no_diff(run, app, service):
    source = f"""
cached = True
def answer(question):
    if not cached:
        get("http://{service.host}/encodings/base.tiktoken")
    return get(URL)
"""
    target = app(GETTERS["requests"] + source)
    run("record", target)
    module(target).cached = False
    with pytest.raises(StaleCassetteError, match=rf"{service.host} .*verity_live_hosts") as raised:
        run("replay", target)
    assert "--- recorded" not in str(raised.value)
    assert not service.requests


@pytest.mark.parametrize(
    ("entry", "url", "live"),
    [
        ("Shop.example", "https://user@shop.EXAMPLE:8443/a", True),
        ("shop.example:443", "https://shop.example/", True),
        ("shop.example:443", "http://shop.example/", False),
        ("shop.example", "http://api.shop.example/", False),
        ("shop.example", "http://other.example/shop.example", False),
        ("[::1]:8000", "http://[::1]:8000/", True),
        ("search_db", "http://search_db:9200/", True),
    ],
)
def test_what_an_entry_covers(entry, url, live):
    assert (url in Hosts("verity_live_hosts", [entry])) == live


@pytest.mark.parametrize(
    "entry", ["http://a.example", "a.example/v1", "*.example", "a b", "a:0", "a:70000", "a:", ":80"]
)
def test_a_bad_entry(entry):
    with pytest.raises(SettingsError, match=r"verity_live_hosts .* is not a host or host:port"):
        Hosts("verity_live_hosts", [entry])


def test_placeholder_keys_are_set_unless_their_host_is_live(run, app, monkeypatch):
    names = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_EC2_METADATA_DISABLED", "HF_TOKEN"]
    for name in names:
        monkeypatch.delenv(name, raising=False)
    source = f"answer = lambda question: json.dumps([name in os.environ for name in {names}])"
    draft = run("replay", app(f"import json, os\n{source}"), live_hosts=["huggingface.co"])
    assert json.loads(draft) == [True, True, True, False]
    assert not set(names) & set(os.environ)


def test_an_app_that_verifies_for_itself_is_recorded_too(run, app, server):
    target = app("""
from pytest_verity import Verity
def answer(question, evidence):
    with Verity.from_env(mode="api", model="theirs", base_url=URL, trust="full") as verity:
        return verity.ask(question, evidence).answer
""")
    assert run("record", target) == run("replay", target) == DRAFT
    assert len(server.requests) == 2
