"""The evidence and the tool calls that are read from an app's traffic."""

import datetime
import inspect
import json
from types import SimpleNamespace

import pytest
import time_machine

from pytest_verity.cassettes import format
from pytest_verity.cassettes.format import CassetteError, StaleCassetteError
from pytest_verity.models import Document, Finding, ToolCall
from pytest_verity.runtime.own_app import OwnApp
from tests.cassettes.conftest import INQUIRY, QUESTION, case
from tests.loopback import DRAFT, Response, completion

CHAT = f"""
import json, os, urllib.request
PAGE = {DRAFT!r}

def chat(*turns, **fields):
    messages = [dict(role=t[0], content=t[1]) if isinstance(t, tuple) else t for t in turns]
    body = json.dumps(dict(fields, messages=messages)).encode()
    headers = {{"Content-Type": "application/json"}}
    request = urllib.request.Request(URL + "/chat/completions", body, headers)
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)["choices"][0]["message"]

def agent(question, result):
    turns = [("system", PAGE), ("user", question)]
    while (reply := chat(*turns)).get("tool_calls"):
        turns += [reply, dict(role="tool", tool_call_id="c1", content=json.dumps(result))]
    return reply["content"], turns + [reply]
"""
AGENT = CHAT + "def answer(question): return agent(question, {'paid': True})[0]"
SYSTEM = Document("system", DRAFT, origin="system")
ORDER = Document("get_order", '{"paid": true}', origin="tool")


def calling(name="get_order", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    message = {"role": "assistant", "tool_calls": [{"id": "c1", "function": function}]}
    return completion(None, choices=[{"index": 0, "message": message}])


@pytest.fixture
def both(recorder, app, server):
    """Records a case, and returns the run once a replay has given the same with no request."""

    def both(source, asked=None, **options):
        asked, target = asked or case(documents=None), app(source)
        recorded = recorder("record", target=target, **options).run_case(asked)
        sent = len(server.requests)
        assert recorder("replay", target=target, **options).run_case(asked) == recorded
        assert len(server.requests) == sent
        return recorded

    return both


def test_a_target_need_only_return_its_answer(both, server):
    server.script(calling(number=7))
    run = both(AGENT)
    assert (run.inquiry.documents, run.retrieved) == ((SYSTEM, ORDER), False)
    assert run.tools == (ToolCall("get_order", {"number": 7}),)


def test_a_live_run_reads_the_same(recorder, app, server):
    server.script(calling(number=7))
    run = recorder("live", target=app(AGENT)).run_case(case(documents=None))
    assert (run.inquiry.documents, len(run.tools)) == ((SYSTEM, ORDER), 1)


def test_the_verifier_hears_of_prompts_only_where_one_is_evidence(both, server):
    both(AGENT, trust="full")
    both(AGENT, case("given"), trust="full")
    told, usual = (each.messages for each in server.requests if each.is_verify)
    assert told[0] == usual[0]
    assert told[1]["content"].startswith("Document 1: what the assistant was told")
    assert usual[1]["content"].startswith("Evidence:")


def test_evidence_that_is_neither_taken_nor_replaced_is_the_whole(both, server):
    server.script(calling())
    run = both(AGENT, case())
    assert (run.inquiry.documents, run.tools) == (case().documents, (ToolCall("get_order"),))


@pytest.mark.parametrize(("parameter", "returned"), [("evidence", ""), ("", ", [PAGE]")])
def test_the_prompt_adds_to_documents_without_repeating_them(both, parameter, returned):
    turns = "('system', 'We close at five.'), ('user', f'Context: {PAGE}\\nQuestion: {question}')"
    source = f"def answer(question, {parameter}): return chat({turns})['content']{returned}"
    run = both(CHAT + source, case())
    assert [each.text for each in run.inquiry.documents] == [DRAFT, "We close at five."]


def test_returned_messages_add_no_repeats(both, server):
    server.script(calling())
    run = both(CHAT + "def answer(question): return agent(question, {'paid': True})")
    assert (run.inquiry.documents, run.retrieved) == ((SYSTEM, ORDER), True)


@pytest.mark.parametrize(
    "back", ["reply", "[reply]", "[said]", "{'summary': said}", "[(question, said)]"]
)
def test_an_answer_is_never_its_own_evidence(both, server, back):
    server.draft = "Boots can be returned for ever."
    source = f"""
def answer(question):
    reply = chat(("system", PAGE), ("user", question))
    return (said := reply["content"]), {back}
"""
    assert "Boots" not in str(both(CHAT + source).inquiry.documents)


def test_a_first_attempt_is_no_evidence_for_the_second(both, server):
    server.script("**Boots** can be returned for ever. We pay for it all.")
    source = """
earlier = []
def answer(question, feedback=None):
    earlier[:] = earlier if feedback else []
    prompt = f"{PAGE}\\nYou said: {''.join(earlier)}\\nFaults:\\n{feedback or ''}"
    earlier.append(chat(("system", prompt), ("user", question))["content"])
    return earlier[-1]
"""
    check = SimpleNamespace(
        verity_check=lambda claim: None if claim == DRAFT else Finding("objects", "made up")
    )
    run = both(CHAT + source, reprompt="F", plugins=[check])
    assert "Boots" in server.requests[2].prompt
    assert "Boots" not in server.requests[3].prompt
    assert len(run.attempts) == 2


def test_with_no_source_of_evidence_no_call_is_seen(recorder, app):
    target = app(f"def answer(question): return {DRAFT!r}")
    assert (
        recorder("replay", mode="mock", target=target).run_case(case(documents=None)).tools is None
    )


@pytest.mark.parametrize("mask", [r"Ticket \w+", r'"user": "\w+"'])
def test_a_masked_text_leaves_the_verdict_fresh(recorder, app, monkeypatch, mask):
    word = "os.environ['WORD']"
    system, fields = (f"'Ticket ' + {word}", "") if "Ticket" in mask else ("'Hi.'", f"user={word}")
    turns = f"('system', PAGE + ' ' + {system}), ('user', question + ' Ticket x'), {fields}"
    target = app(CHAT + f"def answer(question): return chat({turns})['content']")
    runs = []
    for how in ("record", "replay"):
        monkeypatch.setenv("WORD", how)
        runs.append(recorder(how, target=target, masks=[mask]).run_case(case(documents=None)))
    assert runs[0] == runs[1]
    assert runs[0].inquiry.documents[0].text.startswith(DRAFT)


@pytest.mark.parametrize("returned", ["[0]", ""])
def test_todays_date_in_a_prompt_is_the_recorded_one_tomorrow(recorder, app, returned):
    source = f"""
import datetime
def answer(question):
    global PAGE
    PAGE = f"Today is {{datetime.date.today()}}."
    return agent(question, None){returned}
"""
    target, documents = app(CHAT + source), []
    for days, how in enumerate(("record", "replay", "reverify", "replay")):
        with time_machine.travel(datetime.datetime(2031, 5, 4 + days, 12, tzinfo=datetime.UTC)):
            run = recorder(how, target=target).run_case(case(documents=None))
        documents.append([each.text for each in run.inquiry.documents])
    assert documents == [["Today is 2031-05-04."]] * 4


def test_calls_may_come_in_another_order_or_from_a_cache(recorder, app, monkeypatch):
    source = """
def answer(question):
    for page in filter(None, os.environ["PAGES"].split(",")):
        chat(("system", f"Summarise the page on {page}."))
    return chat(("system", PAGE), ("user", question))["content"]
"""
    target, runs = app(CHAT + source), []
    for how, pages in [("record", "a,b"), ("replay", "b,a"), ("record", "b,a"), ("replay", "")]:
        monkeypatch.setenv("PAGES", pages)
        running = recorder(how, target=target)
        runs.append((running.run_case(case(documents=None)).inquiry, running.spent.calls))
    assert runs[1:] == [(runs[0][0], 0)] * 3


def test_a_borrowed_call_adds_nothing_to_what_was_verified(recorder, app):
    source = """
import functools
index = functools.cache(lambda: chat(("system", "Summarise all of our pages.")))
def answer(question): return index() and chat(("system", PAGE), ("user", question))["content"]
"""
    first, second = (case(name, f"{name}?", None) for name in ("one", "two"))
    recording = recorder("record", target=app(CHAT + source))
    recorded = [recording.run_case(each).inquiry for each in (first, second)]
    replaying = recorder("replay", target=app(CHAT + source))
    assert [replaying.run_case(each).inquiry for each in (second, first)] == recorded[::-1]


def test_a_new_prompt_is_verified_afresh_though_the_answer_is_the_same(both):
    both(AGENT)
    run = both(AGENT.replace('("system", PAGE)', '("system", "Be kind to all.")'))
    assert [each.text for each in run.inquiry.documents] == ["Be kind to all."]


@pytest.mark.parametrize("returned", ["[0]", ""])
def test_no_secret_reaches_the_verifier_or_the_run(both, server, monkeypatch, returned):
    monkeypatch.setenv("ACME_TOKEN", token := "tok-4f9a1c77e2b05d63")
    server.script(calling(auth=token, url="postgres://app:s3cr3tPw9x@db/shop"))
    result = "{'seen': os.environ['ACME_TOKEN'], 'api_key': 'Zk83hF0qLm27Xc91'}"
    run = both(CHAT + f"def answer(question): return agent(question, {result}){returned}")
    seen = repr(run) + server.requests[-1].prompt
    assert [each for each in (token, "s3cr3tPw9x", "Zk83hF0qLm27Xc91") if each in seen] == []
    assert "REDACTED" in run.inquiry.documents[1].text


def test_a_number_that_looks_like_a_key_is_evidence_if_the_answer_gives_it(both, server):
    parcel = "JD0146k0Qx0031b7Zp5d4"
    server.script(Response({}), f"Your parcel is {parcel}.")
    source = f"""
def answer(question):
    urllib.request.urlopen(URL + "/track/{parcel}").close()
    return chat(("system", "The parcel is {parcel}."), ("user", question))["content"]
"""
    assert parcel in both(CHAT + source).inquiry.documents[0].text


def test_a_reply_that_cannot_be_read_is_an_error(recorder, app, server):
    server.script(Response({"choice": 1}))
    source = (
        "def answer(question):\n  try: chat(('user', question))\n  except KeyError: return 'No'"
    )
    with pytest.raises(CassetteError, match=r"has the type dict with the keys \['choice'\]"):
        recorder("record", target=app(CHAT + source)).run_case(case())


def as_released(path, evidence):
    """Make a cassette one of format 2, whose verdict was about this evidence."""
    cassette = format.load(path)
    notes = cassette.exchanges[-1].notes
    notes.pop("shown", None)
    notes["inputs"]["evidence"], notes["spans"] = evidence, [[0, 0, len(evidence[0])]]
    path.write_text(format.dump(cassette).replace("verity: 3", "verity: 2", 1))


@pytest.mark.parametrize(
    ("returned", "evidence"),
    [
        ("said, ['A page.']", ["A page."]),
        ("{'messages': turns}", ['{"paid": true}']),
        ("said, turns[1:2]", [json.dumps({"role": "user", "content": QUESTION})]),
        ("{'answer': said, 'messages': turns, 'context': ['A page.']}", ["A page."]),
    ],
)
def test_a_released_cassette_keeps_its_evidence(recorder, app, server, returned, evidence):
    server.script(calling())
    source = "def answer(question):\n  said, turns = agent(question, {'paid': True})\n  return "
    target, asked = app(CHAT + source + returned), case(documents=None)
    (recording := recorder("record", target=target)).run_case(asked)
    as_released(recording.path("shoes"), evidence)
    for how in ("replay", "record"):
        run = (running := recorder(how, target=target)).run_case(asked)
        assert ([each.text for each in run.inquiry.documents], running.spent.calls) == (evidence, 0)
    if "A page." in returned:
        changed = app(CHAT + source + returned.replace("A page.", "A page. And more."))
        with pytest.raises(StaleCassetteError, match="And more"):
            recorder("replay", target=changed).run_case(asked)
    moved = recorder("reverify", target=target).run_case(asked)
    assert SYSTEM in moved.inquiry.documents
    assert recorder("replay", target=target).run_case(asked).inquiry == moved.inquiry


def test_a_released_cassette_keeps_the_cases_evidence_until_that_is_edited(recorder, app, server):
    server.script(calling())
    source = (
        "def answer(question): return dict(zip(['answer', 'messages'], agent(question, 'Paid')))"
    )
    target = app(CHAT + source)
    (recording := recorder("record", target=target)).run_case(case())
    as_released(recording.path("shoes"), [DRAFT])
    run = recorder("replay", target=target).run_case(case())
    assert (run.inquiry, run.retrieved) == (INQUIRY, False)
    with pytest.raises(StaleCassetteError):
        recorder("replay", target=target).run_case(case(documents=(Document("policy", "No."),)))


def test_a_released_cassette_of_the_fixture_keeps_its_evidence(recorder):
    def answer(question):
        return [("system", "Be brief."), ("user", question), ("assistant", DRAFT)]

    def run(how):
        with recorder(how).session("test") as session:
            return session.run(INQUIRY, OwnApp(answer, inspect.signature(answer))).inquiry

    assert [each.text for each in run("record").documents] == [DRAFT, "Be brief."]
    as_released(recorder("replay").test_path("test"), [DRAFT])
    assert run("replay") == INQUIRY
