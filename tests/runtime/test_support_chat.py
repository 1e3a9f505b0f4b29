import asyncio
import json
import re
import runpy
import socket
import threading
from pathlib import Path

import httpx
import pytest
import uvicorn

from tests.loopback import DRAFT, failure
from tests.runtime.scripted import QUESTION
from tests.runtime.test_sharing import together

EXAMPLE = Path(__file__).parents[2] / "examples" / "support_chat"


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.setenv("CHAT_AUDIT_FILE", str(tmp_path / "audit.jsonl"))
    return tmp_path / "audit.jsonl"


@pytest.fixture
def chat(api, audit, monkeypatch):
    """The example, served by uvicorn on loopback."""
    monkeypatch.syspath_prepend(EXAMPLE)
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

    async def ask_all():
        async with httpx.AsyncClient(base_url=chat.base_url, timeout=60, trust_env=False) as client:
            asks = (
                ask(client, token, f"{QUESTION} (ticket 7000{n})") for n, token in tokens.items()
            )
            return await asyncio.gather(*asks)

    replies = [reply.raise_for_status().json() for reply in asyncio.run(ask_all())]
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
    assert sum(line["calls"] for line in lines.values()) == len(api.requests)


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
    assert reply.status_code == 503
    assert DRAFT not in reply.text
    assert json.loads(audit.read_text())["error"] == "ProviderError"
