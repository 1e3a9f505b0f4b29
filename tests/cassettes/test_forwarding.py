"""A target that only forwards the question must not freeze the service under test."""

import json

import pytest

from pytest_verity.cassettes.format import CassetteError
from pytest_verity.models import Turn
from tests.cassettes.conftest import case
from tests.loopback import DRAFT, Response, completion, stream

HISTORY = (Turn("user", "Hi"), Turn("assistant", "Hello there"))
USER = "{'role': 'user', 'content': question}"


def asking(path, body, answer=DRAFT):
    return f"""
import requests
def answer(question, history):
    requests.post(URL + {path!r}, json={body})
    return {answer!r}
"""


@pytest.fixture
def run(recorder, app):
    def run(source, how="record", recorded_hosts=()):
        running = recorder(how, target=app(source), mode="mock", recorded_hosts=recorded_hosts)
        return running.run_case(case(history=HISTORY))

    return run


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/ask", "{'question': question}"),
        ("/chat", f"{{'messages': [{{'role': 'system', 'content': 'Be brief.'}}, {USER}]}}"),
        ("/chat/completions", f"{{'model': 'bot', 'user': 'ci', 'messages': [*history, {USER}]}}"),
        ("/responses", "{'model': 'bot', 'input': question}"),
        ("/m:generateContent", "{'contents': [{'role': 'user', 'parts': [{'text': question}]}]}"),
    ],
)
def test_forwarding_is_an_error_until_the_host_is_listed(run, server, path, body):
    source = asking(path, body)
    with pytest.raises(CassetteError, match=r"(?s)verity_live_hosts.*verity_recorded_hosts"):
        run(source)
    assert run(source, recorded_hosts=["127.0.0.1"]).verdict.draft == DRAFT
    assert len(server.requests) == 1
    with pytest.raises(CassetteError, match="would freeze that service"):
        run(source, "replay")
    assert run(source, "live").verdict.draft == DRAFT


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (stream(DRAFT), DRAFT),
        (Response("".join(f'0:"{word} "\n' for word in DRAFT.split())), DRAFT),
        (Response({"html": DRAFT.replace(" ", ' <i class="word"></i>')}), DRAFT),
        (Response("".join(f"data: {word} \n\n" for word in DRAFT.split())), DRAFT),
        (Response("".join(json.dumps({"t": letter}) + "\n" for letter in DRAFT)), DRAFT),
        (Response({"body": json.dumps({"say": "靴は返品できます。"})}), "靴は返品できます。"),
        (Response({"answer": f"**{DRAFT}** [1]"}), DRAFT),
        (Response({"answer": DRAFT}), f"Thanks for asking! {DRAFT} {'We may err at times. ' * 9}"),
    ],
)
def test_the_answer_is_recognised_in_any_reply(run, server, reply, answer):
    server.script(reply)
    with pytest.raises(CassetteError, match="would freeze"):
        run(asking("/ask", "{'question': question}", answer))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            "/chat/completions",
            "{'messages': [{'role': 'user', 'content': 'Briefly: ' + question}]}",
        ),
        ("/chat/completions", f"{{'messages': [{USER}], 'tools': [{{'name': 'search'}}]}}"),
        ("/responses", "{'instructions': 'Be brief.', 'input': question}"),
        ("/messages", f"{{'system': 'Be brief.', 'max_tokens': 9, 'messages': [{USER}]}}"),
        (
            "/m:streamGenerateContent?alt=sse",
            "{'contents': [question], 'systemInstruction': 'Hi!!x'}",
        ),
        ("/model/m/converse", f"{{'system': [{{'text': 'Be brief.'}}], 'messages': [{USER}]}}"),
    ],
)
def test_a_prompt_to_a_model_is_recorded(run, path, body):
    assert run(asking(path, body)).verdict.draft == DRAFT


@pytest.mark.parametrize(("said", "added"), [(DRAFT, ""), ("30 days.", f" Source: {DRAFT}")])
def test_an_answer_may_repeat_what_a_search_found(run, server, said, added):
    server.script(Response({"hits": [DRAFT]}), completion(said))
    source = f"""
import requests
def answer(question):
    hits = requests.get(URL, params={{"q": question}}).text
    messages = [{{"role": "system", "content": hits}}, {USER}]
    reply = requests.post(URL + "/chat/completions", json={{"messages": messages}}).json()
    return reply["choices"][0]["message"]["content"] + {added!r}
"""
    assert run(source).verdict.draft == said + added


def test_a_mask_that_takes_out_a_field_leaves_a_prompt_a_prompt(recorder, app):
    body = "{'at': 1, 'messages': [{'role': 'user', 'content': 'Briefly: ' + question}]}"
    options = {"target": app(asking("/chat/completions", body)), "masks": [r'"at": \d+']}
    for how in ("record", "replay"):
        assert recorder(how, recorded_hosts=(), **options).run_case(case()).verdict.draft == DRAFT


def test_an_app_may_word_its_own_answer_from_data(run, server):
    server.script(Response({"days": 30, "goods": "Shoes"}))
    assert run(asking("/policy", "{'question': question}")).verdict.draft == DRAFT
