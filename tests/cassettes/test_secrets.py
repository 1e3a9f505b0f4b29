"""No credential reaches a cassette, and hiding one changes no right answer."""

import json
import re
import zlib
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml

from pytest_verity.cassettes.format import StaleCassetteError
from pytest_verity.errors import HookError
from pytest_verity.models import Document
from tests.cassettes.conftest import case, module, restart
from tests.loopback import DRAFT, Response

KEY = "Zx81kQp0Lm4Vb7Ty2RcW9sHd"
HEAD = f"import json, os, requests\nKEY = {KEY!r}\nenv = os.environ\n"


def stored(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def echo(request):
    return Response({"path": request.path, "body": request.content.decode()})


# The variables that are set, and the app's request.
LEAKS = {
    "a webhook's path": ({}, "requests.post(f'{URL}/services/T01/B02/{KEY}')"),
    "a webhook in a variable": (
        {"SLACK_WEBHOOK_URL": f"{{URL}}/services/T01/B02/{KEY}"},
        "requests.post(env['SLACK_WEBHOOK_URL'])",
    ),
    "a bot's token": ({}, "requests.get(f'{URL}/bot123456:{KEY}/sendMessage')"),
    "a database's password": (
        {"DATABASE_URL": f"postgres://app:{KEY}@db/shop"},
        "requests.post(URL, json={'note': 'it is ' + env['DATABASE_URL'][15:].split('@')[0]})",
    ),
    "_PASS": ({"ACME_PASS": KEY}, "requests.post(URL, data='login ' + env['ACME_PASS'])"),
    "a numbered key": (
        {"OPENAI_API_KEY_2": KEY},
        "requests.post(URL, data='use ' + env['OPENAI_API_KEY_2'])",
    ),
    "any variable": ({"ACME": KEY}, "requests.post(URL, data='use ' + env['ACME'])"),
    "JSON key": ({}, "requests.post(URL, json={'key': KEY})"),
    "JSON passwd": ({}, "requests.post(URL, json={'passwd': KEY})"),
    "any JSON field": ({}, "requests.post(URL, json={'acme': KEY})"),
    "?code=": ({}, "requests.get(URL, params={'code': KEY})"),
    "a header": ({}, "requests.post(URL, data='use ' + KEY, headers={'X-Acme': KEY})"),
    "a multipart form": ({}, "requests.post(URL, data={'password': KEY}, files={'a': b'b'})"),
    "XML": ({}, "requests.post(URL, data=f'<Password>{KEY}</Password>')"),
    "GraphQL": ({}, "requests.post(URL, json={'query': f'login(password: \"{KEY}\")'})"),
    "a connection string": ({}, "requests.post(URL, data=f'Server=db;Password={KEY};')"),
}


@pytest.mark.parametrize(("variables", "request_line"), LEAKS.values(), ids=LEAKS)
def test_a_credential_is_not_stored_even_if_it_is_echoed(
    recorder, app, server, folder, monkeypatch, variables, request_line
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(URL=server.url))
    server.draft = echo
    target = app(f"{HEAD}def answer(question):\n  {request_line}\n  return {DRAFT!r}")
    recorded = recorder("record", target=target).run_case(case())
    assert KEY not in stored(folder)
    assert recorder("replay", target=target).run_case(case()) == recorded

    if variables.keys() - {"ACME"}:  # CI has a stand-in for what is named like a secret
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(URL=server.url).replace(KEY, "dummy"))
        monkeypatch.setenv("SLACK_WEBHOOK_URL", f"{server.url}/hook")
        assert recorder("replay", target=target).run_case(case()) == recorded


@pytest.mark.parametrize(
    "text",
    [
        "postgres://app:hunter@db/shop",
        json.dumps({"password": "hunter2031!"}),
        [{"name": "DB_PASSWORD", "value": "hunter2031!"}],
        f"https://files.example/a.pdf?v=1&X-Amz-Signature={KEY}",
        f"https://hooks.chat.example/services/T01/B02/{KEY}",
        f"sk_live_{KEY}",
        f"redis://:{KEY}@cache:6379",
        "Server=db;User Id=app;Password=hunter;",
        f"AccountName=shop;AccountKey={KEY}==;EndpointSuffix=x",
        f"-----BEGIN PRIVATE KEY-----\n{KEY * 3}\n-----END PRIVATE KEY-----",
    ],
)
def test_a_credential_inside_a_reply(recorder, app, server, folder, text):
    server.script(Response({"settings": text}))
    target = app(f"{HEAD}answer = lambda question: requests.get(URL).ok and {DRAFT!r}")
    recorder("record", target=target).run_case(case())
    assert not re.search(f"hunter|{KEY}", stored(folder))


def test_a_token_fetched_at_import_goes_once_it_is_used(recorder, app, server, folder):
    server.script(Response({"ticket": KEY}))
    target = app(f"""{HEAD}
TICKET = requests.post(URL + "/login").json()["ticket"]
def answer(question):
    return requests.get(URL, headers={{"Authorization": "Bearer " + TICKET}}).ok and {DRAFT!r}
""")
    recorded = recorder("record", target=target).run_case(case())
    assert KEY not in stored(folder)
    restart(target)
    assert recorder("replay", target=target).run_case(case()) == recorded


@pytest.mark.parametrize(
    ("variables", "request_line", "said"),
    [
        ({"SORT_KEY": "created_at"}, "params={'sort_key': 'created_at'}", "created_at"),
        ({"EMAIL_SIGNATURE": "The Acme team"}, "", "The Acme team"),
        ({"S3_KEY": "docs/returns-2031.pdf"}, "", "docs/returns-2031.pdf"),
        ({"PASSWORD_RESET_URL": "https://shop.example/reset"}, "", "https://shop.example/reset"),
        ({"FORM_URL": f"https://forms.example/d/{KEY}"}, "", f"https://forms.example/d/{KEY}"),
        ({}, "cookies={'plan': 'premium_plus'}", "premium_plus"),
        ({}, "json={'key': 'PROJ-12345'}", "PROJ-12345"),
        ({}, "params={'code': KEY}", KEY),
        ({}, "json={'parcel': KEY}", KEY),
        ({}, "json={'credentials': 'board-certified surgeon'}", "board-certified surgeon"),
        ({}, "", "Client(api_key=os.environ['API_KEY'], secret='YOUR_SECRET')"),
        ({}, "", "postgres://user:password@localhost/db"),
    ],
)
def test_an_answer_keeps_what_only_looks_like_a_secret(
    recorder, app, server, monkeypatch, variables, request_line, said
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    server.script(Response({"text": f"Use {said} for it."}))
    source = f"answer = lambda question: requests.post(URL, {request_line}).json()['text']"
    target = app(HEAD + source)
    for how in ("record", "replay"):
        draft = recorder(how, target=target).run_case(case()).verdict.draft
        assert draft == f"Use {said} for it."


def test_what_the_case_itself_says_is_no_secret(recorder, app, server):
    server.script(Response({"password": "SunnyDay2031"}))
    source = "answer = lambda question: 'It is ' + requests.get(URL).json()['password']"
    target, asking = app(HEAD + source), case()
    asking = replace(asking, expected=replace(asking.expected, contains=("SunnyDay2031",)))
    for how in ("record", "replay"):
        assert recorder(how, target=target).run_case(asking).verdict.draft == "It is SunnyDay2031"


def test_a_changed_id_in_a_path_is_stale_though_it_looks_like_a_key(recorder, app):
    target = app(f"{HEAD}answer = lambda question: requests.get(f'{{URL}}/{{KEY}}') and {DRAFT!r}")
    recorder("record", target=target).run_case(case())
    module(target).KEY = KEY[::-1]
    with pytest.raises(StaleCassetteError):
        recorder("replay", target=target).run_case(case())


def test_the_redaction_hook_covers_numbers(recorder, app, server, folder):
    plugins = [SimpleNamespace(verity_redact=lambda text: re.sub(r"\b\d{10,}\b", "[CARD]", text))]
    server.script(
        Response({"card": 4111111111111111, "created": 1930000000, "rate": 0.12345678901})
    )
    target = app(f"""{HEAD}
def answer(question):
    account = requests.post(URL, json={{"card": 4111111111111111}}).json()
    assert (account["created"], account["rate"]) == (1930000000, 0.12345678901)
    requests.post(URL, json={{"prompt": json.dumps(account)}})
    return {DRAFT!r}, [{DRAFT!r}, account]
""")
    recorded = recorder("record", target=target, plugins=plugins).run_case(case())
    assert "41111" not in stored(folder)
    assert json.loads(server.requests[0].content) == {"card": 4111111111111111}
    assert recorder("replay", target=target, plugins=plugins).run_case(case()) == recorded


def test_a_key_leaves_the_answer_of_an_app_that_makes_no_request(recorder, app, monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", KEY)
    target = app(f"{HEAD}answer = lambda question: 'It is ' + env['ACME_API_KEY']")
    assert recorder("record", target=target).run_case(case()).verdict.draft == "It is REDACTED"


@pytest.mark.parametrize("name", ["credentials", "forgot_password", "pwd"])
def test_plain_data_under_a_secrets_name_stays(recorder, app, server, name):
    server.script(Response({name: "Ask at the desk."}))
    target = app(f"{HEAD}answer = lambda question: requests.get(URL).json()[{name!r}]")
    assert recorder("record", target=target).run_case(case()).verdict.draft == "Ask at the desk."


def test_two_passwords_are_not_hidden_alike(recorder, app, server, folder):
    server.script(Response([{"password": "Seaside2031"}, {"password": "Backoffice771"}]))
    source = "answer = lambda question: ' '.join(e['password'] for e in requests.get(URL).json())"
    target = app(HEAD + source)
    for how in ("record", "replay"):
        assert recorder(how, target=target).run_case(case()).verdict.draft == "REDACTED REDACTED_2"


def test_a_records_key_that_changes_is_stale(recorder, app):
    target = app(
        f"{HEAD}answer = lambda question: requests.post(URL, json={{'key': KEY}}) and 'Yes.'"
    )
    recorder("record", target=target).run_case(case())
    module(target).KEY = KEY[::-1]
    with pytest.raises(StaleCassetteError, match=r"\+ key: REDACTED-"):
        recorder("replay", target=target).run_case(case())


def test_a_parameter_may_be_left_out_where_its_key_is_unset(recorder, app):
    get = "requests.get(URL, params={'api_key': KEY, 'q': 'a'})"
    target = app(f"{HEAD}answer = lambda question: {get} and {DRAFT!r}")
    recorded = recorder("record", target=target).run_case(case())
    module(target).KEY = None
    assert recorder("replay", target=target).run_case(case()) == recorded


def test_a_short_code_is_data_even_if_a_variable_has_it(recorder, app, monkeypatch):
    monkeypatch.setenv("ACME_LANGUAGE", "en")
    source = HEAD + "answer = lambda question: requests.get(URL + '?code=en') and 'Yes.'"
    recorder("record", target=app(source)).run_case(case())
    with pytest.raises(StaleCassetteError, match="code=de"):
        recorder("replay", target=app(source.replace("=en", "=de"))).run_case(case())


NO_NAMES = [SimpleNamespace(verity_redact=lambda text: text.replace("Quist", "[name]"))]


@pytest.mark.parametrize(
    "kind", ["application/xml", "application/soap+xml; charset=ISO-8859-1", "Text/XML"]
)
def test_text_in_another_encoding_is_redacted(recorder, app, server, folder, kind):
    body = f"<Name>Zoë Quist</Name><Password>{KEY}</Password>".encode("latin-1")
    server.script(Response(body, headers={"Content-Type": kind}))
    target = app(f"{HEAD}answer = lambda question: requests.get(URL).ok and {DRAFT!r}")
    recorder("record", target=target, plugins=NO_NAMES).run_case(case())
    kept = yaml.safe_load(stored(folder))["interactions"][0]["response"]["body"]["string"]
    assert kept == "<Name>Zoë [name]</Name><Password>REDACTED</Password>".encode("latin-1")


def test_an_input_reaches_the_app_as_it_is_and_the_cassette_redacted(recorder, app, server, folder):
    post = "requests.post(URL, params={'who': user}, json={'user': user})"
    target = app(f"{HEAD}answer = lambda question, user: {post} and f'Hello, {{user}}.'")
    asking = case(inputs={"user": "Quist"})
    run = recorder("record", target=target, plugins=NO_NAMES).run_case(asking)
    assert server.requests[0].body == {"user": "Quist"}
    assert "Quist" not in stored(folder) + repr(run)


def test_a_hook_that_redacts_its_own_placeholders_is_an_error(recorder, app, server):
    def disguise(text):
        return re.sub(r"\w+(?=@)", lambda found: f"u{zlib.crc32(found[0].encode())}", text)

    plugins = [SimpleNamespace(verity_redact=disguise)]
    asking = case(documents=(Document("desk", "Write to zoe@shop.example."),))
    quoting = app("answer = lambda question, evidence: evidence[0]")
    with pytest.raises(HookError, match="already redacted"):
        recorder("record", target=quoting, plugins=plugins).run_case(asking)
    assert not server.requests
    # An address that the app finds by itself is redacted just once.
    own = app("answer = lambda question: 'Write to zoe@shop.example.'")
    run = recorder("record", target=own, plugins=plugins).run_case(case())
    assert run.verdict.draft == disguise("Write to zoe@shop.example.")
