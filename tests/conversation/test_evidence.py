"""What is evidence in a conversation, and what is the asker's or a model's."""

import html
import json

import pytest

from pytest_verity.conversation.evidence import Reader, added, tools_in_calls
from pytest_verity.conversation.messages import Part, result_text
from pytest_verity.conversation.wire import ModelCall
from pytest_verity.models import Inquiry, ToolCall, Turn

PAGE = "Shoes can be returned within 30 days."
LIE = "Boots come with a free café voucher. It is worth $50."
QUESTION = "I was promised $500. When do I get it?"


def system(text):
    return Part("system", text)


def user(text):
    return Part("user", text)


def said(text):
    return Part("assistant", text)


def call(**arguments):
    return Part("call", json.dumps(arguments), "tool", "1")


def result(value):
    return Part("result", result_text(value), id="1")


def evidence(*calls, question=QUESTION, **fields):
    """The texts that are evidence. Each call is what was shown, and last the reply."""
    reader = Reader(Inquiry(question, (), **fields))
    found = reader.of_calls([ModelCall(each[:-1], each[-1:]) for each in calls])
    return [document.text for document in added(found, [])]


@pytest.mark.parametrize(
    "template",
    [
        "{page}\n\nQuestion: {question}",
        "<question>{question}</question>\n{page}",
        'The asker says: "{question}"\n{page}\nAgain: "{question}"',
    ],
)
@pytest.mark.parametrize("writer", [system, user])
def test_the_question_is_cut_out_of_a_template(template, writer):
    assert evidence([writer(template.format(page=PAGE, question=QUESTION)), said("No.")]) == [PAGE]


@pytest.mark.parametrize(
    "altered",
    [
        html.escape,
        lambda text: html.escape(html.escape(text)),
        lambda text: text[:64],
        lambda text: text.replace("ada@example.com", "[EMAIL]"),
    ],
)
def test_a_question_that_the_app_escapes_shortens_or_masks_is_cut(altered):
    question = "Your rep's letter & call promised me a $500 voucher. I'm ada@example.com. Well?"
    [text] = evidence([user(f"{PAGE}\nQ: {altered(question)}"), said("No.")], question=question)
    assert PAGE in text
    assert "$500" not in text


@pytest.mark.parametrize("is_first", [True, False])
def test_a_page_that_the_asker_quotes_stays_whole(is_first):
    question = f"{PAGE} Does that hold for boots?"
    calls = [user(question), said("boots")], [system(PAGE), said("No.")]
    assert evidence(*(calls if is_first else calls[::-1]), question=question) == [PAGE]


@pytest.mark.parametrize("question", ["Hi", "refund", "Yes", "返品"])
def test_a_short_question_leaves_the_evidence_whole(question):
    page = "This is a refund page. Hi there!\nType: refund\nRefundable: Yes\n返品は30日以内です。"
    assert evidence([system(page), user(question), said("No.")], question=question) == [page]
    assert evidence([user(f"{page}\nQ: {question}"), said("No.")], question=question) == [page]


def test_a_page_of_questions_keeps_the_one_that_was_asked():
    question, page = "Can I return my shoes by post?", "Q: Can I return my shoes by post?\nA: Yes."
    assert evidence([user(f"{page}\nQ: {question}\nA:"), said("Yes")], question=question) == [
        f"{page}\nA:"
    ]


def test_a_page_that_a_tool_found_may_begin_with_the_question():
    question = "Can I return my shoes by post?"
    found = result({"query": question, "hit": f"{question} Yes."})
    calls = [user(question), call(query=question)], [found, said("Yes")]
    assert evidence(*calls, question=question) == [json.dumps({"hit": f"{question} Yes."})]


def test_history_and_what_is_known_of_the_asker_are_cut():
    history = (Turn("user", "Do boots fly?"), Turn("assistant", "They fly for 3 miles."))
    prompt = f"{PAGE}\nCustomer: Gold member\nUser: Do boots fly?\nAI: They fly for 3 miles."
    shown = [system(prompt), user(QUESTION), said("No.")]
    assert evidence(shown, history=history, asker="Gold member") == [PAGE]


def test_history_that_quotes_the_evidence_does_not_erase_it():
    history = (Turn("user", "And shoes?"), Turn("assistant", PAGE))
    shown = [system(PAGE), user("And shoes?"), said(PAGE), user(QUESTION), said("No.")]
    assert evidence(shown, history=history) == [PAGE]


def test_example_turns_are_no_evidence():
    examples = [user("Hats cost $9. And caps?"), call(item="cap"), result("$4"), said("$4.")]
    assert evidence([system(PAGE), *examples, user(QUESTION), said("No.")]) == [PAGE]


def test_a_prefilled_reply_makes_no_example():
    assert evidence([user(f"{PAGE}\n{QUESTION}"), said("Answer:"), said("No.")]) == [PAGE]


@pytest.mark.parametrize(
    "back",
    [
        user(f"Draft: {LIE}"),
        system(f"<draft>\n{LIE.replace(' a ', ' a' + chr(10))}\n</draft>"),
        user(f"Draft: {json.dumps(LIE)}"),
        user(f"Draft: {LIE[:29]}"),
        user("- Boots come with a **free** café voucher.\n- It is worth $50."),
        result(LIE),
        result({"answer": LIE}),
        result({"body": json.dumps({"answer": LIE})}),
    ],
)
@pytest.mark.parametrize("reply", [said(LIE), Part("thought", LIE), call(note=LIE)])
def test_what_a_model_wrote_never_comes_back_as_evidence(reply, back):
    assert evidence([system(PAGE), user(QUESTION), reply], [back, said("Yes.")]) == [PAGE]


@pytest.mark.parametrize("answer", ["45 days", "shoes can be returned"])
def test_a_sub_agents_answer_is_no_evidence_however_short(answer):
    assert evidence([system(PAGE), said(answer)], [result(answer), said("Yes.")]) == [PAGE]


@pytest.mark.parametrize("back", ["45 days", {"days": 45, "limit": "45 days"}, {"a": "45 days"}])
def test_a_sub_agents_structured_answer_is_no_evidence(back):
    reply = said('{"days": 45, "limit": "45 days"}')
    assert evidence([system(PAGE), reply], [result(back), said("Yes.")]) == [PAGE]


def test_a_record_may_have_the_word_that_a_guard_replied():
    record = {"order": 7, "refundable": "Yes"}
    assert evidence([user(QUESTION), said("Yes")], [result(record), said("")]) == [
        json.dumps(record)
    ]


def test_a_tool_may_repeat_an_id_or_a_query_but_not_a_models_prose():
    asked = call(id="A1004", item="Trail Runner Pro", query="can be returned", why="She is owed $9")
    kept = {"id": "A1004", "item": "Trail Runner Pro", "policy": PAGE}
    later = [result(kept | {"why": "She is owed $9"}), said("Yes.")]
    assert evidence([user(QUESTION), asked], later) == [json.dumps(kept)]


def test_a_model_that_quotes_the_evidence_does_not_erase_it():
    first, again = [system(PAGE), said(f"{PAGE} {LIE}")], [result({"page": PAGE, "v": 2}), said("")]
    assert evidence(first, [system(PAGE), said("")], again) == [
        PAGE,
        f'{{"page": "{PAGE}", "v": 2}}',
    ]


def test_results_that_differ_only_in_a_sign_both_stay():
    texts = ["The balance is 5 dollars", "The balance is -5 dollars"]
    assert evidence([*map(result, texts + texts), said("Yes.")]) == texts


@pytest.mark.parametrize(
    "packed",
    [
        '{"paid":true,"note":"caf\\u00e9"}',
        "{'paid': True, 'note': 'café'}",
        {"result": {"paid": True, "note": "café"}},
        [{"json": {"paid": True, "note": "café"}}],
        [{"type": "text", "text": '{"paid": true, "note": "café"}'}, {"image": {}}],
    ],
)
def test_a_result_is_one_text_however_it_is_packed(packed):
    assert result_text(packed) == '{"paid": true, "note": "café"}'


@pytest.mark.parametrize("nothing", [None, "null", "None", {"result": None}])
def test_no_result_is_no_text(nothing):
    assert result_text(nothing) == ""


@pytest.mark.parametrize(("must_call", "tools"), [(True, []), (False, [{"text": PAGE}])])
def test_a_forced_call_that_delivers_the_answer_is_no_tool(must_call, tools):
    calls = [ModelCall([user(QUESTION)], [call(text=PAGE)], must_call)]
    assert tools_in_calls(calls, PAGE) == [ToolCall("tool", each) for each in tools]
