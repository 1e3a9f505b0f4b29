import json
import re
import runpy
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import uvicorn

from tests.loopback import DRAFT, Response, all_labelled, failure
from tests.reports.test_html import browser  # noqa: F401 (a fixture)
from tests.runtime.scripted import QUESTION
from tests.runtime.test_sharing import together

EXAMPLE = Path(__file__).parents[2] / "examples" / "support_chat"


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.setenv("CHAT_AUDIT_FILE", str(tmp_path / "audit.jsonl"))
    return tmp_path / "audit.jsonl"


@pytest.fixture
def chat(api, service):
    """The example with a model."""
    return service


@pytest.fixture
def service(audit, monkeypatch):
    """The example, served by uvicorn on loopback."""
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.delitem(sys.modules, "assistant", raising=False)  # it keeps its client
    service = runpy.run_path(str(EXAMPLE / "chat.py"))["create_app"]()
    server = uvicorn.Server(uvicorn.Config(service, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join(30)


def signed(token):
    return {"Authorization": f"Bearer {token}"}


def ask(client, token, question=QUESTION, app="help"):
    return client.post("/chat", json={"question": question, "app": app}, headers=signed(token))


def test_fifty_requests_at_once_are_neither_mixed_up_nor_lost(chat, api, audit):
    def draft(request):
        # Each draft carries its asker's number. All but the right one fail the audit.
        days = re.search(r"ticket 7000(\d+)", request.messages[-1]["content"])[1]
        return f"Shoes can be returned within {days} days."

    api.script(*[together(50, draft)] * 50)
    api.draft = draft
    tokens = {number: ["agent", "customer"][number % 2] for number in range(10, 60)}

    # On threads, since an earlier test's browser may have an event loop running on this one.
    questions = (f"{QUESTION} (ticket 7000{number})" for number in tokens)
    with ThreadPoolExecutor(len(tokens)) as pool:
        asked = pool.map(ask, [chat] * len(tokens), tokens.values(), questions)
        replies = [reply.raise_for_status().json() for reply in asked]
    written = audit.read_text().splitlines()
    lines = {line["id"]: line for line in map(json.loads, written)}
    assert (api.most_at_once, len(written), len(lines)) == (50, 50, 50)
    for (number, token), reply in zip(tokens.items(), replies, strict=True):
        assert reply["decision"] == ("accept" if number == 30 else "needs_info")
        assert ("trace" in reply) == (token == "agent")
        line = lines[reply["id"]]
        assert (line["user"]["id"], line["decision"]) == (f"{token}-1", reply["decision"])
        trace = chat.get(f"/traces/{reply['id']}", headers=signed("admin")).text
        assert set(re.findall(r"within (\d+) days", trace)) | {"30"} == {str(number), "30"}
    assert sum(line["calls"] for line in lines.values()) == sum(r.is_verify for r in api.requests)


def test_only_staff_get_badges_and_only_the_admin_sees_others(chat):
    assert ask(chat, "agent").json()["trace"]["badge"] == "A: Accurate"
    path = f"/traces/{ask(chat, 'customer').json()['id']}"
    statuses = [
        chat.get(path, headers=signed(token)).status_code for token in ("customer", "agent")
    ]
    assert statuses == [404, 404]
    assert chat.get(path, headers=signed("admin")).text.startswith("**A: Accurate**")
    assert ask(chat, "nobody").status_code == 401


def test_the_playground_is_not_verified_but_still_redacted(chat, api):
    reply = ask(chat, "customer", f"I am pat@example.com. {QUESTION}", app="playground").json()
    assert (reply["answer"], reply["checked"], reply["verified"]) == (DRAFT, False, False)
    [request] = api.requests
    assert "pat@" not in request.prompt
    assert "[email]" in request.prompt


def test_a_failed_verification_hands_out_no_draft(chat, api, audit):
    api.verdict = failure(400)
    reply = ask(chat, "customer")
    assert reply.json()["checked"] is False
    assert DRAFT not in reply.text
    assert json.loads(audit.read_text())["error"] == "ProviderError"


# The page, in Chromium

HOSTILE = "<img src=x onerror=alert(1)></p><script>alert(2)</script> &amp;"


@pytest.fixture(params=[390, 1280])
def page(request, browser):  # noqa: F811
    """A tab of this width, which fails on a script error, a dialog or sideways scrolling."""
    page, faults = browser.new_page(viewport={"width": request.param, "height": 700}), []
    page.set_default_timeout(30_000)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    assert page.evaluate(
        "[...document.querySelectorAll('html, main')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    page.close()
    assert faults == []


def say(page, text):
    """Send a message, and give the bubble of its answer once that is whole."""
    page.fill("#question", text)
    page.press("#question", "Enter")
    page.wait_for_selector("#send:enabled")
    return page.locator(".answer").last


def test_a_customer_with_no_key_gets_right_drafts_and_no_invention(service, page):
    page.goto(str(service.base_url))
    assert say(page, "Hi there!").inner_text() == "Hi! How can I help you today?"
    assert say(page, "I want a refund.").inner_text() == "What's your order number?"
    answer = say(page, "Is delivery free for orders over $60?")
    assert answer.inner_text().startswith("Delivery is free for orders over $60.")
    assert page.locator("#no-model").is_visible()
    assert "voucher" not in page.content()
    assert page.locator(".badge, details").count() == 0


def test_an_agent_sees_the_badge_the_reprompt_and_the_trace(service, page):
    page.goto(str(service.base_url))
    page.select_option("#user", "agent")
    answer = say(page, "How much does a late payment cost?")
    assert answer.locator(".badge").inner_text() == "A: Accurate"
    assert "asked for again" in answer.inner_text()
    assert "$5" not in answer.inner_text()
    answer.locator("summary").press("Enter")
    assert "the evidence says $15, not $5" in answer.inner_text()
    page.select_option("#user", "customer")
    assert "$5" not in page.content()


@pytest.mark.parametrize("ending", [all_labelled("unsupported"), failure(400)])
def test_a_streamed_draft_is_shown_and_then_replaced(chat, api, page, ending):
    seen = threading.Event()

    def verdict(request):
        seen.wait(60)
        return ending if isinstance(ending, Response) else ending(request)

    api.draft, api.verdict = "You get a voucher.", verdict
    page.goto(str(chat.base_url))
    page.check("#stream")
    page.get_by_role("button", name="When can shoes be returned?").click()
    page.get_by_text("You get a voucher.").wait_for()
    assert "not checked yet" in page.locator(".answer").inner_text()
    seen.set()
    page.get_by_text("This replaces the draft").wait_for()
    assert "voucher" not in page.content()


def test_a_draft_whose_stream_breaks_is_taken_back(chat, api, page):
    piece = json.dumps({"choices": [{"index": 0, "delta": {"content": "You get a voucher."}}]})
    events = f'data: {piece}\n\ndata: {{"error": {{"message": "it broke"}}}}\n\n'
    api.draft = Response(events, headers={"Content-Type": "text/event-stream"})
    page.goto(str(chat.base_url))
    page.check("#stream")
    assert say(page, QUESTION).inner_text().startswith("Sorry, something went wrong.")


def test_text_stays_text(chat, api, page):
    api.draft, api.verdict = f"Hello {HOSTILE} {'x' * 300}", all_labelled("no_claim")
    page.goto(str(chat.base_url))
    page.select_option("#user", "agent")
    page.check("#stream")
    answer = say(page, HOSTILE)
    answer.locator("summary").click()
    assert page.locator(".question").inner_text() == HOSTILE
    assert api.draft in answer.inner_text()
    assert page.locator("main img, main script").count() == 0
