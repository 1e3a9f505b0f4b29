"""Apps that were recorded by version 0.1.0, that start lazily, or that sign in."""

import pytest

from pytest_verity.cassettes.format import StaleCassetteError
from tests.cassettes.conftest import case
from tests.loopback import DRAFT, Response

ASK = f"""
import urllib.request
def post(text, **headers):
    request = urllib.request.Request(URL, text.encode(), headers)
    return urllib.request.urlopen(request).read().decode()
DRAFT = {DRAFT!r}
"""


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("return DRAFT", "return {'answer': DRAFT, 'context': ['a tag']}"),
        ("return DRAFT, [DRAFT]", "return DRAFT, [{'text': DRAFT, 'language': 'en'}]"),
        ("post('False'); return DRAFT", "post(str(pressure)); return DRAFT"),
    ],
)
def test_what_0_1_did_not_pass_or_read_does_not_make_its_cassette_stale(recorder, app, then, now):
    """`then` does what version 0.1.0 made of `now`."""
    source, pushy = ASK + "def answer(question, pressure=False):\n    ", case(pressure=True)
    recorder("record", target=app(source + then)).run_case(pushy)
    replay = recorder("replay", target=app(source + now))
    with pytest.raises(StaleCassetteError):
        replay.run_case(pushy)
    path = replay.path("shoes")
    path.write_text(path.read_text().replace("verity: 3\n", "verity: 1\n", 1))
    assert replay.run_case(pushy).verdict.grade == "A"
    changed = recorder("replay", target=app(source + now.replace("DRAFT", "'No.'")))
    with pytest.raises(StaleCassetteError):
        changed.run_case(pushy)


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
