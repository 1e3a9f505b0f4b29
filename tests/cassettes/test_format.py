import json
from dataclasses import asdict

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pytest_verity.cassettes import format
from pytest_verity.cassettes.format import (
    Cassette,
    CassetteError,
    DamagedCassetteError,
    Exchange,
    StaleCassetteError,
    spread,
)
from pytest_verity.cassettes.matching import lines_of, nearest_diff
from pytest_verity.models import Document, Inquiry
from tests.cassettes.conftest import QUESTION
from tests.loopback import DRAFT

AWKWARD = " \n\t\r\x00\x1b\x7f\x85\xa0\u2028\ufeff\uffff#:-|'\"\\é😀a"
TEXTS = st.text(AWKWARD) | st.text(" \na") | st.text()
SEEDED = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def cassette(body="{}", note=""):
    exchange = Exchange({"kind": "app", "note": note}, "POST", "http://x.invalid/", body, body)
    return Cassette([exchange, exchange], "C")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("format") / "case.yaml"


@SEEDED
@given(TEXTS | st.binary(), TEXTS)
@example("data: 1\n\n", "\ud800 and \udfff")
@example("a\n\tb\n---\n...\n<<<<<<< ours", "")
def test_any_text_loads_back_exactly(path, body, note):
    text = format.dump(cassette(body, note))
    path.write_bytes(text.encode())
    loaded = format.load(path)
    exchange = loaded.exchanges[1]
    assert (exchange.request, exchange.response, exchange.notes["note"]) == (body, body, note)
    assert loaded.reprompt == "C"
    assert yaml.safe_load(text)["interactions"][0]["request"]["body"] == body
    assert not any(line.endswith((" ", "\t")) for line in text.split("\n"))


@SEEDED
@given(TEXTS)
def test_spread_json_is_json(text):
    value = {text: [text, {"a": [{text: [text]}, 1], "b": {}}, []], "numbers": [[1, 2.5], None]}
    assert json.loads(spread(value, 3)) == value


@SEEDED
@given(TEXTS)
def test_the_quick_reader_agrees_with_yaml(text):
    body = spread({"messages": [{"content": text}]}, 2)
    headers = {"content-type": ["application/json"]}
    notes = {"kind": "draft", "inputs": {"question": text, "evidence": [text]}}
    exchange = Exchange(notes, "POST", "http://model.invalid/v1", body, body, headers=headers)
    content = format.dump(Cassette([exchange, exchange], "B")).encode()
    (version, quick), (same, full) = format._as_dumped(content), format._as_yaml(content)
    assert (version, asdict(quick)) == (same, asdict(full))
    for damaged in (content[:-12], content.replace(b"\n      }", b"\n=======\n      }")):
        assert format._as_dumped(damaged) is None


@SEEDED
@given(st.from_regex(r"(a[ \n#|]*a\n{0,3})?", fullmatch=True))
@example("")
@example("data: 1\n\ndata: [DONE]\n\n")
@example('{\n  "a": 1\n}\n')
def test_the_quick_reader_reads_an_apps_traffic_as_yaml_does(body):
    headers = {"etag": ['W/"1"'], "link": ["<a>", "<b>"]}
    uri = "http://x.invalid/?a=<masked>&b=1"
    exchange = Exchange({"kind": "app"}, "GET", uri, body, body, 404, "Not Found", headers)
    content = format.dump(Cassette([exchange, exchange])).encode()
    if " \n" in body:  # no block keeps a space at the end of a line
        assert format._as_dumped(content) is None
    else:
        assert asdict(format._as_dumped(content)[1]) == asdict(format._as_yaml(content)[1])


def test_bodies_are_readable():
    assert "|-\n      Größe 退款 😀\n      next\n" in format.dump(cassette("Größe 退款 😀\nnext"))


@pytest.mark.parametrize("saved", ["crlf", "utf-8-sig", "utf-16"])
def test_a_checkout_may_change_line_ends_and_encoding(path, saved):
    text = format.dump(cassette("é\nb\n"))
    path.write_bytes(text.replace("\n", "\r\n").encode() if saved == "crlf" else text.encode(saved))
    assert format.load(path).exchanges[0].response == "é\nb\n"


WHOLE = format.dump(cassette())


@pytest.mark.parametrize(
    ("content", "message", "worthless"),
    [
        ("", "it is empty", True),
        (" \n", "it is empty", True),
        (f"<<<<<<< HEAD\n{WHOLE}=======\n{WHOLE}>>>>>>> main\n", "merge conflict markers", True),
        (WHOLE.replace("  request:", "<<<<<<< HEAD\n  request:", 1), "merge conflict", True),
        (WHOLE[: WHOLE.rindex("- verity")], "cut short", True),
        (WHOLE.replace('"kind"', '"sort"'), "was edited", True),
        ("interactions: []\nversion: 1\n", "not written by pytest-verity", True),
        ("\x00\x01", "not written by pytest-verity", True),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:1\n", "git lfs pull", False),
        ("verity: 4\nanything: else\n", r"newer format \(4\).*Upgrade", False),
    ],
)
def test_damage_is_named(path, content, message, worthless):
    path.write_text(content)
    with pytest.raises(CassetteError, match=message) as raised:
        format.load(path)
    assert isinstance(raised.value, DamagedCassetteError) == worthless


def test_a_diff_finds_one_word_in_a_long_text():
    before = "Filler sentence. " * 50_000 + "x" * 500 + " within 30 days\x1b[0m"
    lines = [list(lines_of({"evidence": text})) for text in (before, before.replace("30", "60"))]
    diff = nearest_diff([["question: another"] * 3 + lines[0], lines[0]], lines[1])
    assert diff.splitlines()[-2:] == [
        f"- …{'x' * 32} within 30 days\\x1b[0m",
        f"+ …{'x' * 32} within 60 days\\x1b[0m",
    ]
    assert len(diff) < 300


def test_long_evidence_is_stored_once_and_still_gives_a_diff(recorder, server):
    lines = [f"Rule {n} of the handbook applies to every order in region {n}." for n in range(300)]
    text = "\n".join([DRAFT, *lines])
    recording = recorder("record")
    recorded = recording.run("shoes", Inquiry(QUESTION, (Document("policy", text),)))
    assert all(lines[150] in request.prompt for request in server.requests)
    stored = recording.path("shoes").read_text()
    assert stored.count(lines[150]) == 1
    assert len(stored) < 2.5 * len(text)

    replaying = recorder("replay")
    assert replaying.run("shoes", Inquiry(QUESTION, (Document("policy", text),))) == recorded
    changed = Document("policy", text.replace("Rule 150 ", "Law 150 "))
    with pytest.raises(StaleCassetteError, match=r"- evidence: Rule 150 .*\n\+ evidence: Law 150 "):
        replaying.run("shoes", Inquiry(QUESTION, (changed,)))


def test_each_call_gets_its_own_evidence_back(path):
    given = [["a"], ["b"], ["a"], [], ["b"]]
    notes = [{"kind": "draft", "inputs": {"evidence": evidence}} for evidence in given]
    path.write_text(format.dump(Cassette([Exchange(n, "POST", "/", "", "") for n in notes])))
    assert path.read_text().count("same_as_interaction") == 2
    assert [exchange.notes for exchange in format.load(path).exchanges] == notes
