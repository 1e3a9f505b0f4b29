"""How the user's own function is called, and what it may return."""

import pytest

from pytest_verity.errors import EmptyDraftError, SettingsError, TargetError, VerityError
from pytest_verity.models import Turn
from tests.cassettes.conftest import case
from tests.loopback import DRAFT


@pytest.fixture
def run(recorder, app):
    return lambda source, **fields: recorder("replay", mode="mock", target=app(source)).run_case(
        case(**fields)
    )


@pytest.mark.parametrize(
    "source",
    [
        "def answer(question, evidence): return evidence[0]",
        "def answer(*, evidence, question): return evidence[0]",
        "def answer(query, texts): return texts[0]",
        "def answer(query, texts=()): return texts[0]",
        "def answer(question, texts): return texts[0]",
        f"def answer(question, top=3): return {DRAFT!r} * (top == 3)",
        "async def answer(question, evidence): return evidence[0]",
        "def answer(question, evidence): yield from evidence[0]",
        "async def answer(question, evidence): yield evidence[0]",
    ],
)
def test_a_function_that_is_given_its_evidence(run, folder, source):
    assert run(source).verdict.draft == DRAFT
    assert not folder.exists()


@pytest.mark.parametrize(
    ("returned", "ids"),
    [
        ("TEXT, [TEXT, 'More.']", ["evidence-1", "evidence-2"]),
        ("TEXT, TEXT", ["evidence"]),
        ("iter(TEXT), iter([TEXT])", ["evidence"]),
        ("{'answer': TEXT, 'evidence': [{'id': 'faq', 'text': TEXT}]}", ["faq"]),
        ("SimpleNamespace(answer=TEXT, evidence=[TEXT])", ["evidence"]),
    ],
)
def test_a_function_that_retrieves_its_evidence(run, returned, ids):
    source = f"from types import *\nTEXT = {DRAFT!r}\ndef answer(question): return {returned}"
    result = run(source, documents=None)
    assert [document.id for document in result.inquiry.documents] == ids
    assert result.verdict.decision == "accept"


def test_retrieving_nothing_is_not_made_up_for_by_the_case(run):
    result = run("def answer(question, evidence): return evidence[0], []")
    assert result.verdict.decision == "needs_info"


def test_a_cases_own_answer_needs_no_app(run):
    assert run("raise SystemExit", answer=DRAFT).verdict.decision == "accept"


@pytest.mark.parametrize("kind", ["def", "async def"])
def test_an_exception_has_the_apps_traceback_and_none_of_ours(run, kind):
    with pytest.raises(TargetError, match="KeyError: 'index'") as raised:
        run(f"def search():\n  return {{}}['index']\n{kind} answer(question):\n  return search()")
    message = str(raised.value)
    assert "line 5, in answer" in message
    assert "line 3, in search" in message
    assert message.count('File "') == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def answer(question): return 3.5", "its answer is a float"),
        ("def answer(question): return {'reply': 'Yes'}", r"with the keys \['reply'\]"),
        ("def answer(question): return 'Yes', [object()]", "evidence must be"),
        ("def answer(a, b, c): pass", "TypeError"),
        ("def answer(question): raise SystemExit(0)", "SystemExit"),
        ("import pytest\ndef answer(question): pytest.skip('no')", "Skipped"),
        ("import absent_dependency", "could not be imported"),
    ],
)
def test_what_is_no_answer_is_an_error(run, source, message):
    with pytest.raises(TargetError, match=message):
        run(source, documents=None)


@pytest.mark.parametrize("nothing", ["str()", "None", "{'answer': None}", "'...'"])
def test_an_empty_answer_is_an_error(run, nothing):
    with pytest.raises(EmptyDraftError):
        run(f"def answer(question): return {nothing}")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("app.answer", "must be package.module:function"),
        ("absent.app:answer", "there is no module absent"),
        ("json:answer", "json has no function answer"),
    ],
)
def test_a_bad_target_is_a_bad_setting(recorder, app, target, message):
    with pytest.raises(SettingsError, match=message):
        recorder("replay", target=target).run_case(case())


def given(run, parameters, **fields):
    """The arguments that a function with these parameters gets, its question aside."""
    source = f"def answer(query, {parameters}): return dict(locals(), answer='A', evidence='B')"
    returned = dict(run(source, **fields).returned)
    del returned["query"]
    return returned


TURNS = (Turn("user", "Hi"), Turn("assistant", "Hello"))
MESSAGES = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]


@pytest.mark.parametrize(
    ("parameters", "fields", "wanted"),
    [
        ("history", {"history": TURNS}, {"history": MESSAGES}),
        ("history", {}, {"history": []}),
        ("history=None", {}, {"history": None}),
        ("texts, pressure, feedback", {}, {"texts": [DRAFT], "pressure": False, "feedback": None}),
        ("*, pressure='low', feedback=''", {}, {"pressure": "low", "feedback": ""}),
        ("*, pressure='low'", {"pressure": True}, {"pressure": True}),
        ("*, user, asker", {"asker": "A member."}, {"user": None, "asker": "A member."}),
        ("tier, *, top=3", {"inputs": {"tier": [1.5]}}, {"tier": [1.5], "top": 3}),
        ("tier='basic'", {"documents": None}, {"tier": "basic"}),
        (
            "**more",
            {"inputs": {"account": 4417}, "history": TURNS},
            {"more": {"evidence": [DRAFT], "account": 4417}},
        ),
    ],
)
def test_what_the_function_is_given(run, parameters, fields, wanted):
    assert given(run, parameters, **fields) == wanted


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"teir": "plus"}, "can't take the input 'teir': did you mean"),
        ({"question": "?"}, "'question' can't be an input"),
    ],
)
def test_an_input_that_the_function_cannot_take(run, inputs, message):
    with pytest.raises(TargetError, match=message):
        run("def answer(question, tier=None): return 'Yes'", inputs=inputs)


def test_inputs_need_a_target(recorder):
    with pytest.raises(VerityError, match="no app to give them to"):
        recorder("live").run_case(case(inputs={"tier": "plus"}))


def test_the_function_cannot_change_the_cases_inputs(run):
    inputs = {"cart": ["shoes"]}
    run("def answer(question, cart): return cart.pop()", inputs=inputs)
    assert inputs == {"cart": ["shoes"]}


def test_a_cases_own_target_beats_the_default_and_fails_alone(recorder, app):
    one, two = (app(f"async def answer(question): return {text!r}") for text in ("One", "Two"))
    replaying = recorder("replay", mode="mock", target=one)
    for bad in ("absent:answer", "no colon", "json:answer"):
        with pytest.raises(TargetError, match="the case's target"):
            replaying.run_case(case(target=bad))
    drafts = [replaying.run_case(case(target=each)).verdict.draft for each in (None, two)]
    assert drafts == ["One", "Two"]


def test_a_full_path_in_the_project_is_the_same_id_on_every_machine(run, tmp_path):
    page = {"page_content": DRAFT, "metadata": {"source": str(tmp_path / "pages" / "returns.md")}}
    result = run(f"def answer(question): return {DRAFT!r}, [{page!r}]")
    assert (result.inquiry.documents[0].id, result.retrieved) == ("pages/returns.md", True)
