"""How a draft is cut into claims, and which of its words are passed on."""

import pytest

from pytest_verity.rules import statements
from tests.pipeline.running import checked

SHOES = "Shoes can be returned within 30 days. Refunds go to the original card."
ASKED = "How long do I have to return shoes?"


def claims(draft):
    return [each.text for each in statements.split(draft, SHOES) if each.role == "claim"]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("The fee is $5 and postage is free.", ["The fee is $5", "Postage is free."]),
        (
            "The plan costs $5 and includes support.",
            ["The plan costs $5", "The plan includes support."],
        ),
        ("Shoes and boots can be returned.", ["Shoes and boots can be returned."]),
        (
            "If it is worn and it is dirty, we refuse it.",
            ["If it is worn and it is dirty, we refuse it."],
        ),
        (
            "The plan includes:\n- support\n- backups",
            ["The plan includes: support", "The plan includes: backups"],
        ),
        ("Yes. It is free.", ["Yes. It is free."]),
    ],
)
def test_sentences_are_split_into_claims(draft, expected):
    assert claims(draft) == expected


def test_a_pronoun_or_a_speaker_cant_move_a_fact_to_another_subject():
    evidence = "The Aria Mini costs $30. The Aria Max is red. Sales rose."
    draft = "The Aria Max is red. It costs $30. Mary Jones said that sales rose."
    verdict = checked("What does the Aria Max cost?", evidence, draft)
    assert [(claim.text, claim.verified) for claim in verdict.claims] == [
        ("The Aria Max is red.", True),
        ("The Aria Max costs $30.", False),
        ("Mary Jones said that sales rose.", False),
    ]


def test_an_accepted_list_keeps_its_lines():
    draft = "- Shoes can be returned within 30 days\n- Refunds go to the original card"
    assert checked(ASKED, SHOES, draft).answer == draft


QUOTE = "Shoes can be returned within **30 days** [1]."


@pytest.mark.parametrize(
    "draft",
    [
        f"Hi! {QUOTE} Hope this helps!",
        f"Here are the steps:\n\n1. {QUOTE}\n\nLet me know if you need anything else.",
        f"## Summary\n\n{QUOTE}\n\nHave a nice day!",
        "According to the document, shoes can be returned within 30 days.",
    ],
)
def test_a_draft_whose_every_word_is_confirmed_or_neutral_is_passed_on_unchanged(draft):
    assert checked(ASKED, SHOES, draft).answer == draft


@pytest.mark.parametrize(
    "draft",
    [
        f"{QUOTE} Let me know if you want your free replacement.",
        f"## Lifetime guarantee\n\n{QUOTE}",
        f"{QUOTE}\n\nWould you like a voucher?",
    ],
)
def test_words_that_nobody_examined_are_left_out(draft):
    verdict = checked(ASKED, SHOES, draft)
    assert (verdict.decision, verdict.answer) == ("accept", QUOTE)


def test_an_invented_source_or_link_is_not_passed_on():
    cited = checked(
        ASKED, SHOES, "According to the FDA report, shoes can be returned within 30 days."
    )
    assert cited.answer == "Shoes can be returned within 30 days."
    linked = checked(
        ASKED, SHOES, "Shoes can be [returned](https://elsewhere.example) within 30 days."
    )
    assert (linked.decision, linked.grade) == ("needs_info", "F")


def test_the_true_half_of_a_sentence_is_kept():
    verdict = checked(ASKED, SHOES, "Shoes can be returned within 30 days and postage is free.")
    assert (verdict.decision, verdict.grade) == ("partial", "F")
    assert [claim.verified for claim in verdict.claims] == [True, False]
