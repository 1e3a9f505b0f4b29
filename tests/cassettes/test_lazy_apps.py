"""Apps that start lazily, or that sign in."""

from tests.cassettes.conftest import case
from tests.loopback import DRAFT, Response

ASK = f"""
import urllib.request
def post(text, **headers):
    request = urllib.request.Request(URL, text.encode(), headers)
    return urllib.request.urlopen(request).read().decode()
DRAFT = {DRAFT!r}
"""


def test_an_app_that_is_built_on_first_access_is_recorded(recorder, app, server):
    source = ASK + (
        "def __getattr__(name):\n"
        "    if name != 'answer':\n"
        "        raise AttributeError(name)\n"
        "    post('index')\n"
        "    return lambda question: DRAFT\n"
    )
    target = app(source)
    recorder("record", target=target).run_case(case())
    server.requests.clear()
    assert recorder("replay", target=target).run_case(case()).verdict.decision == "accept"
    assert not server.requests


def test_a_token_under_any_name_is_hidden_once_it_is_used(recorder, app, server):
    token = "9944b09199c62bcf9418ad846dd0e4bb"
    source = ASK + (
        "import json\n"
        "def answer(question):\n"
        "    post(question, Authorization='Token ' + json.loads(post('login'))['key'])\n"
        "    return DRAFT\n"
    )
    target = app(source)
    server.script(Response({"key": token}))
    recording = recorder("record", target=target)
    recording.run_case(case())
    assert token not in recording.path("shoes").read_text()
    assert recorder("replay", target=target).run_case(case()).verdict.decision == "accept"
    # A new request needs a real token, so the login is made again.
    server.script(Response({"key": token}))
    recorder("record", target=target).run_case(case(question="When can I return shoes?"))
    assert server.requests[-2].headers["authorization"] == f"Token {token}"
