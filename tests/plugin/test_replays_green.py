"""What recorded green replays green: tomorrow, elsewhere, alone, and in a process of its own."""

import re
import shutil
import uuid

import pytest

from tests.loopback import DRAFT, Response
from tests.plugin.conftest import last_line, said

HEAD = """
import datetime, json, os, pathlib, random, threading, urllib.request, uuid

def post(path, **body):
    url, headers = os.environ["LLM_BASE_URL"] + path, {"Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    return json.load(urllib.request.urlopen(request))

def chat(prompt, question, **more):
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    return post("/chat/completions", messages=messages, **more)["choices"][0]["message"]["content"]
"""
LATER = """
import datetime, os, time_machine
days = datetime.timedelta(days=int(os.environ.get("DAYS_LATER", 0)))
time_machine.travel(datetime.datetime.now(datetime.UTC) + days).start()
"""
INDEXED = """
post("/embeddings", input="The pages of Zoë Quist")
answer = lambda question: chat("Be brief.", question)
"""


@pytest.fixture
def shop(project, api):
    """Three cases with questions of their own. `run` starts pytest in a fresh process."""
    for name in "abc":
        project.cases(name, file=f"cases/{name}.yaml", question=f"How long for shoes {name}?")
    project.ini(target="app:answer")
    project.app = lambda source: project.write("app.py", HEAD + source)
    project.run = lambda *flags: project.pytester.runpytest_subprocess(
        "-ppytest_verity.plugin.entry", "-pxdist", *flags
    )
    return project


def record(shop, api, *flags):
    result = shop.run("--verity-record", *flags)
    assert result.ret == 0, said(result)
    api.requests.clear()


def assert_replays(shop, api, *flags):
    result = shop.run("--verity", *flags)
    assert (result.ret, api.requests) == (0, []), said(result)


def stored(shop):
    return {path: path.read_text() for path in shop.path.glob("cassettes/**/*.*")}


@pytest.mark.parametrize("flags", [[], ["-n2"]])
def test_ids_that_the_app_makes_up_may_differ_and_no_others(shop, api, flags):
    source = """
SESSION, STORE = uuid.uuid4().hex, "vs_68a1f0c2d4e5f6a7b8c9"
def answer(question, evidence):
    page = f"Document(id='{uuid.uuid4()}', page_content={evidence[0]!r})"
    return chat(page, question, prompt_cache_key=SESSION, store_id=STORE), [evidence[0], page]
"""
    shop.app(source)
    record(shop, api, *flags)
    assert_replays(shop, api)
    before = stored(shop)
    assert "Spent 0 calls" in said(shop.run("--verity-record"))
    assert stored(shop) == before
    shop.app(source.replace("vs_68", "vs_99") + "\n")  # or Python may take its bytecode as current
    assert "+ store_id: vs_99a1f0c2" in said(shop.run("--verity"))


def test_a_reply_that_gives_a_fresh_id_back_has_todays(shop, api):
    api.draft = lambda request: Response(request.body) if "id" in request.body else DRAFT
    shop.app("""
def answer(question):
    pages = {(name := str(uuid.uuid4())): "A page."}
    return chat(pages[post("/rpc", id=name)["id"]], question)
""")
    record(shop, api)
    assert_replays(shop, api)


def test_a_recording_that_does_not_replay_fails_until_it_is_masked(shop, api):
    shop.app("""
PROMPT = "Greet like this: " + " ".join(random.sample(["hi", "ho", "yo", "hey"] * 9, 20))
answer = lambda question: chat(PROMPT, question, key=uuid.uuid4().hex)
""")
    result = shop.run("--verity-record", "--verity-update-baseline")
    assert (result.ret, (shop.path / "verity-baseline.json").exists()) == (1, False)
    assert last_line(result).startswith("Gate failed: 3 recordings won't replay")
    assert "+ content: Greet like this" in said(result)
    shop.ini(masks="like this: [a-z ]+")
    assert "Spent 0 calls" in said(shop.run("--verity-record"))
    api.requests.clear()
    assert_replays(shop, api)


def test_a_recording_that_was_cut_off_resumes_with_its_fresh_ids(shop, api):
    shop.app("answer = lambda question: chat('Be brief.', question, trace=str(uuid.uuid4()))")
    usual, api.verdict = api.verdict, Response("<html>")
    assert shop.run("--verity-record").ret == 1
    api.verdict = usual
    api.requests.clear()
    assert shop.run("--verity-record").ret == 0
    assert [request.is_verify for request in api.requests] == [True] * 3
    api.requests.clear()
    assert_replays(shop, api)


def test_an_id_that_was_edited_before_resuming_is_not_taken_for_fresh(shop, api):
    source = "answer = lambda question: chat('Be brief.', question, store_id='{}')"
    shop.app(source.format(uuid.uuid4()))
    usual, api.verdict = api.verdict, Response("<html>")
    shop.run("--verity-record")
    api.verdict = usual
    shop.app(source.format(edited := uuid.uuid4()))
    assert shop.run("--verity-record").ret == 1
    record(shop, api)
    assert all(str(edited) in text and "fresh" not in text for text in stored(shop).values())


def test_tomorrow_and_in_another_folder(shop, api, monkeypatch, tmp_path_factory):
    api.draft = lambda request: f"{DRAFT} See {re.search(r'file_path: (.*)', request.prompt)[1]}"
    shop.write("conftest.py", LATER)
    shop.cases("a", file="cases/a.yaml", expected={"decision": "accept"})
    shop.app("""
def answer(question, evidence):
    page = f"file_path: {pathlib.Path(__file__)}\\nAs of {datetime.datetime.now()}"
    said = chat(f"Today is {datetime.date.today():%A, %d %B %Y}.\\n{page}", question)
    assert pathlib.Path(said.partition(" See ")[2]).exists()
    return said.partition(" See")[0], [*evidence, page]
""")
    record(shop, api)
    assert not any(str(shop.path) in text for text in stored(shop).values())
    elsewhere = shutil.copytree(shop.path, tmp_path_factory.mktemp("a b") / "shop")
    (shop.path / "app.py").unlink()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("DAYS_LATER", "40")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert_replays(shop, api)
    assert shop.run("--verity-reverify").ret == 0
    api.requests.clear()
    monkeypatch.setenv("DAYS_LATER", "400")
    assert_replays(shop, api)


def test_another_date_is_stale_and_the_error_proposes_a_mask(shop, api, monkeypatch):
    shop.write("conftest.py", LATER)
    shop.app("""
today = datetime.date.today()
PROMPT = f"Today is {today}. Parcels arrive by {today + datetime.timedelta(3)}."
answer = lambda question: chat(PROMPT, question)
""")
    record(shop, api)
    monkeypatch.setenv("DAYS_LATER", "1")
    result = shop.run("--verity", "--verity-json=report.json")
    assert result.ret == 1
    shop.ini(masks=re.search(r"verity_masks: (.*)", shop.report["cases"][0]["error"])[1])
    assert_replays(shop, api)


def test_an_index_that_is_built_at_first_use(shop, api):
    shop.app("""
index, building = [], threading.Lock()
def answer(question):
    with building:
        index[:] = index or [post("/embeddings", input="pages", batch=str(uuid.uuid4()))]
    return chat("Be brief.", question)
""")
    record(shop, api)
    before = stored(shop)
    for flags in (["cases/a.yaml"], ["cases/b.yaml"], ["cases/c.yaml"], ["-n2"]):
        assert_replays(shop, api, *flags)
    for order in ("cba", "bac"):
        files = [f"cases/{name}.yaml" for name in order]
        assert "Spent 0 calls" in said(
            shop.run("--verity-record", "-overity_concurrency=1", *files)
        )
    assert stored(shop) == before


@pytest.mark.parametrize("importer", ["conftest.py", "cases/conftest.py", "a_test.py"])
def test_what_the_app_requests_where_pytest_imports_it(shop, api, importer):
    shop.app(INDEXED)
    shop.write(importer, "import app\ndef test_it(): assert app.answer")
    record(shop, api)
    assert_replays(shop, api)
    assert_replays(shop, api, "-n2", "cases")
    shop.app(INDEXED.replace("The pages", "New pages"))
    result = shop.run("--verity")
    assert (result.ret != 0, api.requests) == (True, [])
    assert "+ input: New pages" in said(result)


def test_an_import_is_redacted_by_a_hook_that_is_loaded_after_it(shop, api):
    shop.app(INDEXED)
    hook = "def verity_redact(text): return text.replace('Zoë Quist', 'NAME')"
    shop.write("conftest.py", f"import app\n{hook}")
    api.script(Response({"data": "Zoë Quist"}))
    record(shop, api)
    assert not any("Quist" in text for text in stored(shop).values())
    assert_replays(shop, api)
    assert "Spent 0 calls" in said(shop.run("--verity-record"))


def test_a_conftests_own_request_is_not_the_apps(shop, api):
    shop.app("answer = lambda question, evidence: evidence[0]")
    shop.write("conftest.py", "import app\napp.post('/health')")
    record(shop, api)
    assert (shop.run("--verity").ret, len(api.requests)) == (0, 1)


def test_a_fixtures_test_replays_its_apps_import_and_ids_with_no_flag(shop, api):
    shop.app(INDEXED.replace("question)", "question, key=uuid.uuid4().hex)"))
    test = f"def test_it(verity): assert verity.verify('How?', {DRAFT!r}, answer('How?')).verified"
    shop.write("test_it.py", f"from app import answer\n{test}")
    record(shop, api, "test_it.py")
    assert (shop.run("test_it.py").ret, api.requests) == (0, [])
    shop.app(INDEXED.replace('"Be brief."', "str(random.sample(range(99), 9))"))
    result = shop.run("--verity-record", "test_it.py")
    assert (result.ret, "won't replay" in said(result)) == (1, True)


@pytest.mark.parametrize("patience", [0, 600])
def test_an_app_that_only_one_process_can_run_is_confirmed_afterwards(shop, api, patience):
    shop.write(
        "conftest.py",
        "from pytest_verity.plugin import confirming\nconfirming.PATIENCE_SECONDS = 3",
    )
    shop.app(f"""
import filelock
(lock := filelock.FileLock("index.lock", thread_local=False)).acquire(timeout={patience})
answer = lambda question: chat("Be brief.", question, key=uuid.uuid4().hex)
""")
    result = shop.run("--verity-record")
    assert (result.ret, "running pytest --verity-confirm" in said(result)) == (1, True)
    api.requests.clear()
    assert [shop.run("--verity-confirm").ret for _ in range(2)] == [1, 0]
    assert_replays(shop, api)


def test_confirming_by_hand_takes_no_edit_for_a_fresh_id(shop, api):
    source = "answer = lambda question: chat('Refund up to {} dollars.', question)"
    shop.app(source.format(10000))
    record(shop, api)
    for path, text in stored(shop).items():  # as a recording that was cut off leaves them
        path.write_text(text.replace('"kind": "app",', '"kind": "app", "unconfirmed": [],'))
    shop.app(source.format(200000))
    assert [shop.run(flag).ret for flag in ("--verity-confirm",) * 2 + ("--verity",)] == [1, 1, 1]


def test_what_was_recorded_before_a_stop_at_a_failure_replays(shop, api):
    shop.cases("b", file="cases/b.yaml", expected={"decision": "needs_info"})
    shop.app("answer = lambda question: chat('Be brief.', question, key=uuid.uuid4().hex)")
    assert shop.run("--verity-record", "-x").ret == 1
    api.requests.clear()
    assert_replays(shop, api, "cases/a.yaml", "cases/c.yaml")


def test_a_key_in_a_captured_log_is_hidden(shop, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "secret-0001")
    shop.app("""
import logging
def answer(question):
    logging.warning("GET /?api_key=%s", os.environ["ACME_API_KEY"])
    raise LookupError
""")
    assert "api_key=REDACTED" in (output := said(shop.run("--verity")))
    assert "secret-0001" not in output


def test_confirming_cannot_pass_for_the_gate(shop):
    assert shop.run("--verity", "--verity-confirm").ret == pytest.ExitCode.USAGE_ERROR


def test_a_recording_whose_case_the_fresh_process_skips_fails(shop):
    shop.app("answer = lambda question: chat('Be brief.', question)")
    shop.write(
        "conftest.py",
        "import pytest\ndef pytest_runtest_setup(item):\n"
        "    if item.config.option.verity_confirm: pytest.skip()",
    )
    assert "didn't run there" in said(shop.run("--verity-record"))


def test_a_date_in_the_fixtures_standing_evidence_replays_on_another_day(shop, api, monkeypatch):
    source = """
import datetime

def test_it(verity):
    @verity.wrap(standing_evidence=lambda: f"You sell shoes. Today is {datetime.date.today()}.")
    def answer(question, evidence):
        return evidence[0]

    assert answer("How long?", "Shoes can be returned within 30 days.").grade == "A"
"""
    shop.write("conftest.py", LATER)
    shop.write("test_it.py", source)
    assert shop.run("--verity-record", "-k", "test_it").ret == 0
    api.requests.clear()
    monkeypatch.setenv("DAYS_LATER", "3")
    shop.run("test_it.py").assert_outcomes(passed=1)
    shop.write("test_it.py", source.replace("sell shoes", "sell fine hats"))
    shop.run("test_it.py").assert_outcomes(failed=1)
    assert not api.requests
