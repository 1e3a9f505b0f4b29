"""Every statement of a draft is accounted for."""

import pytest

from pytest_verity.rules import statements
from tests.pipeline.running import checked

SHOES = "Shoes can be returned within 30 days. Refunds go to the original card."
ASKED = "How long do I have to return shoes?"


def claims(draft):
    return [each.text for each in statements.split(draft, SHOES) if each.role == "claim"]


@pytest.mark.parametrize(
    "draft",
    [
        "I don't know.",
        "I’m sorry, but I can’t answer that based on the provided context.",
        "The evidence does not say who pays.",
        "Unfortunately, the documents don't contain any information about postage.",
        "There isn't enough information to answer this question.",
        "The postage is not mentioned.",
        "That isn't covered in the provided documents.",
        "No price is given.",
        "It's unclear who pays the postage.",
        "I couldn't find anything about postage. Please contact support for more details.",
        "Unable to answer based on the given passages.",
        "Sure! Great question. Let me know if you need anything else.",
        "I do not have that information. Could you tell me your order number?",
        "The policy doesn't say whether you can return them after 45 days.",
        "Insufficient evidence.",
        "No lo sé.",
        "文档中没有提到运费。",
    ],
)
def test_abstentions_and_courtesies_claim_nothing(draft):
    verdict = checked("Who pays the postage?", SHOES, draft)
    assert (verdict.decision, verdict.grade, verdict.claims) == ("needs_info", "A", ())


@pytest.mark.parametrize(
    "draft",
    [
        "I don't know, but postage is free.",
        "The evidence doesn't say; postage is free.",
        "The documents don't mention it, though postage is free.",
        "Although the evidence doesn't say, postage is free.",
        "I'm not sure, postage is free.",
        "Postage is free, but I can't confirm it.",
        "I can't say who pays because postage is free.",
        "The evidence doesn't mention the $7 postage fee.",
        "I don't know the carrier — postage is free.",
        "Sure, postage is free!",
        "Thanks for asking, postage is free.",
        "I hope this helps, and postage is free.",
        "Please contact support for your free postage label.",
        "The policy does not cover postage.",
        "Postage is not included.",
        "Did you know that postage is free?",
        "## Postage is free\nI don't know more.",
        "Postage is free:\n- I don't know more.",
    ],
)
def test_an_aside_hides_no_claim(draft):
    verdict = checked("Who pays the postage?", SHOES, draft)
    assert (verdict.decision, verdict.grade) == ("needs_info", "F")
    assert "free" not in verdict.answer


@pytest.mark.parametrize(
    "draft",
    [
        "Shoes can be returned within **30 days** [1].",
        "Shoes can be returned within 30 days.[1][2]",
        "Shoes can be returned within 30 days (Source: policy.md).",
        "Based on the provided context, shoes can be returned within 30 days.",
        "According to the policy, shoes can be returned within 30 days. Hope this helps!",
        "The document states that shoes can be returned within 30 days.",
        "Sure! Here's what I found:\n\n1. Shoes can be returned within 30 days\n"
        "2. Refunds go to the original card",
        "## Returns\n\n* Shoes can be returned within 30 days.",
        "**Answer:** Shoes can be returned within 30 days.",
        "| Item | Returned |\n|---|---|\n| Shoes | within 30 days |",
        "<think>Perhaps 90 days?</think>Shoes can be returned within 30 days.",
        "Shoes can be returned within 30 days, and refunds go to the original card.",
    ],
)
def test_formatting_is_no_claim(draft):
    verdict = checked(ASKED, SHOES, draft)
    assert (verdict.decision, verdict.grade) == ("accept", "A")
    assert "30 days" in verdict.answer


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
        f"{QUOTE} Please [contact us](https://elsewhere.example).",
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


@pytest.mark.parametrize(
    ("addition", "grade"),
    [
        ("Boots are probably treated alike.", "B"),
        ("This suggests that the shop is generous.", "B"),
        ("Assuming the box is intact, the shop takes them.", "B"),
        ("It's possible that boots count too.", "B"),
        ("Boots may count too.", "B"),
        ("Therefore the shop is generous.", "C"),
        ("You should hurry.", "C"),
        ("I recommend keeping the box.", "C"),
        ("The shop is generous.", "F"),
    ],
)
def test_tiers_of_inference(addition, grade):
    verdict = checked(ASKED, SHOES, f"Shoes can be returned within 30 days. {addition}")
    assert (verdict.decision, verdict.grade) == ("partial", grade)


@pytest.mark.parametrize(
    ("answer", "grade"),
    [
        ("Sales fell by 4% in May.", "A"),
        ("Sales fell by 4% in May. They will probably recover.", "B"),
        ("Sales fell by 4% in May. Sales will recover.", "C"),
        ("Yes, sales are set to recover.", "C"),
        ("Sales fell by 4% in May. The factory burnt down.", "F"),
    ],
)
def test_a_judgement_that_was_asked_for_is_an_inference(answer, grade):
    verdict = checked("Will sales recover?", "Sales fell by 4% in May.", answer)
    assert (verdict.decision, verdict.grade) == ("hypothesis", grade)
    assert "burnt" not in verdict.answer


@pytest.mark.parametrize(
    "sentence",
    [
        "Visitors should wear a helmet.",
        "The data suggests that the drug lowers blood pressure.",
        "The delay was most likely caused by fog.",
        "The road is icy and is therefore closed.",
        "The drug may cause drowsiness.",
    ],
)
def test_the_evidences_own_words_are_no_inference(sentence):
    verdict = checked("What does it say?", sentence, sentence)
    assert verdict.grade == "A"
    assert all(claim.verified for claim in verdict.claims)
