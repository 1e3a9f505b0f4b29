"""What the asker sees of a draft."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from pytest_verity import SettingsError, Verity
from pytest_verity.pipeline import messages
from tests.runtime.scripted import Script

SENTENCES = tomllib.loads(Path(messages.__file__).with_suffix(".toml").read_text("utf-8"))
EN = SENTENCES["en"]
FACT = "Shoes can be returned within 30 days."
VOUCHER = "You also get a $20 voucher."
QUESTION = "When can I return shoes, and who pays the postage?"
WHEN = {"part": "when can I return shoes", "spans": [1], "statements": [1]}
POSTAGE = {"part": "who pays the postage", "spans": [], "statements": []}


def verified(draft, *labels, parts=(), evidence=FACT, question=QUESTION, more=None, **keywords):
    """The result where the verifier gives these labels, and cites span 1 wherever it can."""
    cited = ("supported", "contradicted")
    claims = [
        {"statement": number, "spans": [1] if label in cited else [], "label": label}
        for number, label in enumerate(labels, 1)
    ]
    reply = json.dumps({"claims": claims, "parts": parts, "conflicts": [], **(more or {})})
    return Script(reply, reply).verity(**keywords).verify(question, evidence, draft)


@pytest.mark.parametrize(
    ("draft", "labels", "parts", "decision"),
    [
        ("Hi there! How can I help?", ["no_claim"] * 2, [], "accept"),
        ("What's your order number?", ["no_claim"], [POSTAGE], "needs_info"),
        ("👍", ["no_claim"], [], "accept"),
        ("I can't help with that.", ["no_claim"], [POSTAGE], "needs_info"),
        ("I couldn't find that. 😕", ["abstains"], [POSTAGE], "needs_info"),
        (
            f"**{FACT}**\n\nI don't know who pays.",
            ["supported", "abstains"],
            [WHEN, POSTAGE],
            "partial",
        ),
    ],
)
def test_a_draft_with_an_a_is_unchanged_whatever_the_decision(draft, labels, parts, decision):
    result = verified(draft, *labels, parts=parts)
    assert (result.decision, result.grade, result.answer) == (decision, "A", draft)


@pytest.mark.parametrize(
    ("question", "draft"),
    [
        ("Hi there!", "Hi! How can I help you today?"),
        ("I want a refund.", "What's your order number?"),
        ("I want a refund.", "Could you give me your order number, please?"),
        ("Who pays the postage?", "I couldn't find that."),
        ("Who pays the postage?", "Sorry, I don't know who pays the postage."),
        ("When does it close?", "Do you mean the pool or the gym?"),
    ],
)
def test_without_a_model_too_where_no_promise_could_hide(question, draft):
    evidence = "The pool closes at 9 pm. The gym closes at 11 pm."
    result = Verity.from_env(mode="mock").verify(question, evidence, draft)
    assert (result.grade, result.answer) == ("A", draft)


@pytest.mark.parametrize(
    "draft",
    [
        "Where should we send your free replacement?",
        "I don't know when your free replacement ships.",
        "Do you mean the free replacement?",
        "[Do you mean this?](https://evil.test/replacement)",
    ],
)
def test_without_a_model_words_that_nothing_examined_are_not_shown(draft):
    result = Verity.from_env(mode="mock").verify("Can I return shoes?", FACT, draft)
    assert "replacement" not in result.answer


def test_mock_modes_own_abstention_is_put_in_a_customers_words():
    verity = Verity.from_env(mode="mock")
    assert verity.ask("Hi there!", FACT).decision == "accept"
    answer = verity.ask("Wer bezahlt das Porto?", FACT).answer
    assert answer == SENTENCES["de"]["no_answer"]


def test_the_asker_gets_what_was_verified_and_then_what_is_open():
    labels = "supported", "unsupported", "no_claim"
    result = verified(f"{FACT} {VOUCHER} Shall I send the voucher?", *labels, parts=[WHEN, POSTAGE])
    assert result.answer == f"{FACT}\n\n{EN['open']}\n- Who pays the postage"
    assert "voucher" not in json.dumps(result.to_dict())
    assert "voucher" in result.trace.to_markdown()


@pytest.mark.parametrize("label", ["unsupported", "contradicted", "marked_guess", "unmarked_guess"])
@pytest.mark.parametrize("parts", [[], [WHEN], [POSTAGE]])
def test_no_claim_that_failed_is_shown(label, parts):
    for result in (
        verified(f"{FACT} {VOUCHER}", "supported", label, parts=parts),
        verified(VOUCHER, label, parts=parts),
    ):
        assert result.answer
        assert not re.search("voucher|20", json.dumps(result.to_dict() | {"id": ""}))


def test_an_answer_with_a_gap_says_so():
    result = verified(f"{FACT} {VOUCHER}", "supported", "unsupported", parts=[WHEN])
    assert result.answer == f"{FACT}\n\n{EN['left_out']}"


def test_a_guess_is_marked_and_an_invention_beside_it_is_withheld():
    draft = f"{FACT} They will take yours. {VOUCHER}"
    labels = "supported", "unmarked_guess", "unsupported"
    result = verified(draft, *labels, parts=[WHEN], more={"speculative": True})
    assert result.answer == f"{FACT}\n\n{EN['guess']}\n- They will take yours.\n\n{EN['left_out']}"


@pytest.mark.parametrize(
    ("draft", "labels", "kept"),
    [
        (
            "Never:\n- Wash them.\n- Dye them.\n- Dry them.",
            "nuss",
            "Never:\n- Dye them.\n- Dry them.",
        ),
        ("Your gifts:\n- A hat.\n\nShoes go back.", "nus", "Shoes go back."),
        ("## Gifts\nA hat.\n\n## Returns\nShoes go back.", "nuns", "## Returns\nShoes go back."),
        ("- Box them.\n- A hat comes. Post them.", "sus", "- Box them.\n- Post them."),
        ("Box them. A hat comes. Post them.\n\nWait.", "suss", "Box them. Post them.\n\nWait."),
        ("| No |\n|---|\n| Hats |\n| Shoes |", "nus", "| No |\n|---|\n| Shoes |"),
        ("Hat | Is\n--|--\nCap | red\nFez | tan", "sus", "Hat | Is\n--|--\nFez | tan"),
        ("Socks\n|---|A hat comes.", "su", "Socks\n|---|"),
        ("A hat comes.\n\nSome are barred.\n- Socks.", "uns", "Some are barred.\n- Socks."),
        ("A hat comes.\n\nNow what is barred.\n\nSocks.", "uns", "Now what is barred.\n\nSocks."),
        ("Box them.\n\nThe law bars these.\n- Socks.", "sus", "Box them."),
        ("Box them.\n\nThe law bars these.\n・Socks", "sus", "Box them."),
        ("Box them.\n\nNever run this.\n```\npurge\n```", "sus", "Box them."),
        ("**What is barred?**\nHats. Socks.", "nus", "**What is barred?**\nSocks."),
        ("❌ **Barred**\n\nHats. Socks.", "nus", "❌ **Barred**\n\nSocks."),
        ("【Barred】\n❌ Hats\n❌ Socks", "nus", "【Barred】\n❌ Socks"),
        ("**Post:** Slow.\n\n**Air:** Free. Fast.", "sus", "**Post:** Slow."),
        ("- Post: slow.\n- Air: free. Fast.", "sus", "- Post: slow."),
        ("- Box them. But by law not these.\n  - Socks", "sus", "- Box them."),
        ("Box them. In Ohio it is free. Otherwise pay.", "sus", "Box them."),
        ("Box them.\n\n## Your hat\nLog in. A hat comes.", "snsu", "Box them."),
        (
            "## Yes\n- Shoes\n\n**Not these**\n- Sandals\n- Hats",
            "nsnsu",
            "## Yes\n- Shoes\n\n**Not these**\n- Sandals",
        ),
        ("Not these\n- Sandals\n- Hats", "nsu", "Not these\n- Sandals"),
        ("Yes:\n- Shoes\n\nNo, by law:\n- Sandals", "nsus", "Yes:\n- Shoes"),
        ("Yes:\n- Shoes\n\nThe law bars some.\n- Sandals", "nsus", "Yes:\n- Shoes"),
        ("Post:\nSlow.\nAir, free:\nFast. Dear.\n\nAsk us.", "nsusss", "Post:\nSlow.\n\nAsk us."),
        ("## Post\nSlow.\n\n## Air (free)\nFast.", "nsus", "## Post\nSlow."),
        ("## Air\n### Price\nDear. A hat comes.", "nnsu", "## Air\n### Price\nDear."),
        (
            "- **Post**\n  - Slow\n- **Air**\n  - Free\n  - Fast",
            "nsnus",
            "- **Post**\n  - Slow\n- **Air**\n  - Fast",
        ),
        ("Post is slow. Air is free. It is fast.", "sus", "Post is slow."),
        ("Post is slow. It is free. It is safe.", "sus", "Post is slow. It is safe."),
        ("Box them. A hat comes.\n\n## Your hat\nLog in.", "suns", "Box them."),
        ("**Box them. A hat comes.**", "su", "Box them."),
        ("Box them first:\n- A hat comes.", "su", "Box them first."),
    ],
)
def test_what_is_kept_has_the_drafts_layout_and_its_own_lead_in(draft, labels, kept):
    names = {"n": "no_claim", "s": "supported", "u": "unsupported"}
    answer = verified(draft, *map(names.get, labels)).answer
    assert answer == f"{kept}\n\n{EN['left_out']}"


def test_a_row_is_withheld_with_a_header_that_failed():
    result = verified(
        "| Item | Back, as a voucher |\n|---|---|\n| Shoes | yes |", "unsupported", "supported"
    )
    assert "voucher" not in json.dumps(result.to_dict())


def test_an_emoji_is_verified_like_a_word():
    assert verified("👍", "unsupported").answer == EN["no_answer"]
    mock = Verity.from_env(mode="mock")
    assert "👍" not in mock.verify("Is the postage free?", FACT, "👍").answer


def test_a_passage_is_not_quoted_without_what_it_refers_to():
    reply = {"claims": [{"statement": 1, "spans": [2], "label": "contradicted"}], "parts": []}
    evidence = "Sale items differ. They can be returned within 7 days."
    result = Script(json.dumps(reply)).verity().verify("When?", evidence, "Whenever you like.")
    assert result.answer == EN["no_answer"]


def test_a_refuted_claim_gives_way_to_the_evidence():
    evidence = {"id": "/srv/help/returns.md", "text": FACT}
    result = verified("You have 90 days.", "contradicted", parts=[WHEN], evidence=evidence)
    assert result.answer == f'{EN["no_answer"]}\n\n{EN["found"]}\n- "{FACT}" (returns.md)'


def test_a_passage_is_quoted_with_its_heading():
    reply = {"claims": [{"statement": 1, "spans": [2], "label": "contradicted"}], "parts": []}
    evidence = {"id": "returns.md", "text": "## Sale items\n\nReturns are not accepted."}
    result = Script(json.dumps(reply)).verity().verify("When?", evidence, "Whenever you like.")
    assert result.answer.endswith('"Returns are not accepted." (returns.md, Sale items)')


def test_an_item_of_a_list_is_not_quoted_without_the_line_that_forbids_it():
    reply = {"claims": [{"statement": 1, "spans": [2], "label": "contradicted"}], "parts": []}
    verity = Script(json.dumps(reply)).verity()
    result = verity.verify("Tips?", "Never do these:\n- Boil the shoes.", "Put them in hot water.")
    assert result.answer == EN["no_answer"]


RECORD = {"order": "A1", "status": "held", "note": "suspected fraud"}


@pytest.mark.parametrize(
    "given", [RECORD, json.dumps(RECORD), f"get_order: {RECORD}", [tuple(RECORD.values())]]
)
def test_a_tools_result_is_quoted_only_in_the_trace(given):
    claims = [
        {"statement": number, "spans": [1, 2, 3, 4], "label": label}
        for number, label in enumerate(["supported", "contradicted"], 1)
    ]
    reply = json.dumps({"claims": claims, "parts": [{"part": "where", "spans": [1, 2, 3, 4]}]})
    result = Script(reply).verity().verify("Where is it?", [given], "It is held. It has shipped.")
    assert "It is held." in result.answer
    assert "fraud" not in json.dumps(result.to_dict())
    assert "fraud" in result.trace.to_markdown()


@pytest.mark.parametrize(
    ("second", "items"),
    [("You have 14 days.", f'\n- "{FACT}"\n- "You have 14 days."'), ({"days": 14}, "")],
)
def test_a_conflict_shows_both_sides_or_neither(second, items):
    more = {"conflicts": [[1, 2]]}
    result = verified(FACT, "supported", parts=[WHEN], evidence=[FACT, second], more=more)
    assert result.answer == f"{EN['conflict']}{items}"


@pytest.mark.parametrize(
    "invention",
    [
        "Claim it at https://evil.test/a.",
        "Claim it at www.evil.test now.",
        "Write to ada@evil.test now.",
        "See ![this](//evil.test/a.png) and [2](//evil.test).",
        'See <img src="//evil.test/a.png"> now.',
    ],
)
def test_show_unverified_lists_what_was_withheld_as_inert_text(invention):
    draft = f"{FACT}\n\n{VOUCHER}\n\n{invention}"
    labels = "supported", "unsupported", "unsupported"
    answer = verified(draft, *labels, parts=[WHEN], show_unverified=True).answer
    assert answer.startswith(f"{FACT}\n\nWhat I cannot verify:\n- {VOUCHER}\n- ")
    assert not re.search("<a|<img", MarkdownIt().render(answer))
    assert not re.search(r"https://|www\.|\w@", answer)


# Model-written: an invention, and a short question.
SAMPLES = {
    "en": ("You also get a voucher from Müller.", "Do I get a voucher?"),
    "de": ("Außerdem bekommen Sie einen Gutschein.", "Gibt es einen Gutschein?"),
    "fr": ("Vous recevez aussi un bon d'achat.", "Y a-t-il un bon d'achat ?"),
    "es": ("También recibe un vale de regalo.", "¿Hay un vale?"),
    "pt": ("Você também ganha um vale de presente.", "Tem um vale?"),
    "it": ("Riceve anche un buono regalo.", "C'è un buono?"),
    "nl": ("U ontvangt ook een tegoedbon.", "Is er een tegoedbon?"),
    "ja": ("クーポンも差し上げます。", "クーポンはありますか？"),
    "zh": ("您还可以获得 Acme Plus 优惠券。", "有优惠券吗？"),
    "ko": ("쿠폰도 드립니다.", "쿠폰이 있나요?"),
}


@pytest.mark.parametrize("code", SAMPLES)
def test_our_words_are_in_the_drafts_language(code):
    draft, question = SAMPLES[code]
    assert verified(draft, "unsupported").answer == SENTENCES[code]["no_answer"]
    assert messages.language_of("A1004: 20", question) == code  # where the draft doesn't tell
    assert SENTENCES[code].keys() >= EN.keys() - {"words", "letters"}


@pytest.mark.parametrize(
    "draft",
    [
        "Buty można zwrócić do 30 dni, a przesyłka jest na nasz koszt.",
        "Skor kan returneras inom 30 dagar, och frakten är gratis för dig.",
        "Обувь можно вернуть в течение 30 дней.",
        "The restaurant is called 北京烤鸭店, and it is open on Sundays.",
        "",
    ],
)
def test_any_other_draft_gets_english(draft):
    assert messages.language_of(draft) == "en"


def test_code_has_no_language():
    code = "```sql\nselect a from b as t where a is not null and a in (all) or any\n```"
    assert messages.language_of(f"Das geht so:\n{code}") == "de"


def test_messages_replaces_a_sentence_in_all_languages_or_in_one():
    own = {"no_answer": "Call us!", "left_out": "", "de": {"no_answer": "Rufen Sie an!"}}
    assert verified(VOUCHER, "unsupported", messages=own).answer == "Call us!"
    assert verified(SAMPLES["de"][0], "unsupported", messages=own).answer == "Rufen Sie an!"
    assert verified(f"{FACT} {VOUCHER}", "supported", "unsupported", messages=own).answer == FACT


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"messages": {"noanswer": "x"}}, "did you mean 'no_answer'"),
        ({"messages": {"de": {"open": None}}}, "open must be a text"),
        ({"messages": {"pl": {"open": "x"}}}, "under no language"),
        ({"messages": "de"}, "must be a dict"),
        ({"show_unverified": "false"}, "True or False"),
    ],
)
def test_bad_wording_is_refused_at_start_up(keywords, message):
    with pytest.raises(SettingsError, match=message):
        Verity.from_env(mode="mock", **keywords)
