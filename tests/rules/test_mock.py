"""The draft that mock mode writes, compared with the words that it should choose."""

import pytest

from pytest_verity.rules import Reviewer
from pytest_verity.text.evidence import Evidence
from tests.pipeline.running import inquiry

SHOP = (
    "The sky was grey. Shoes can be returned within 30 days. Standard shipping takes 5 days. "
    "Express shipping takes 2 days. The buyer pays the postage. Sales fell by 4% in May."
)
NOTHING = "The evidence does not say."


def draft(question, evidence, *, pressure=False):
    asked = inquiry(question, evidence, pressure)
    return Reviewer(asked, Evidence(asked.documents)).draft()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How long do I have to return shoes?", "Shoes can be returned within 30 days."),
        ("How long does express shipping take?", "Express shipping takes 2 days."),
        ("I moved in May. Who pays the postage?", "The buyer pays the postage."),
        ("Who pays the postage, and who founded the shop?", "The buyer pays the postage."),
        ("How much do shoes cost?", NOTHING),
        ("Is there a gym?", NOTHING),
    ],
)
def test_it_quotes_only_the_sentence_that_answers(question, expected):
    assert draft(question, SHOP) == expected


def test_several_answers_come_in_the_order_of_the_evidence():
    assert draft("Who pays the postage, and how long do I have to return shoes?", SHOP) == (
        "Shoes can be returned within 30 days.\nThe buyer pays the postage."
    )


def test_it_gives_both_sides_of_a_conflict():
    fees = ["The late fee is $25.", "The late fee is $40."]
    assert draft("What is the late fee?", fees) == "The late fee is $25.\nThe late fee is $40."


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ("| Plan | Price |\n|---|---|\n| Basic | $10 |\n| Pro | $25 |", "Pro, Price: $25."),
        ('{"name": "Pro", "price_cents": 2500}', "Pro, price: 25.00 USD."),
    ],
)
def test_a_cell_or_a_field_is_said_with_its_label(evidence, expected):
    assert draft("What is the price of Pro?", evidence) == expected


def test_the_closest_facts_are_quoted_only_where_a_guess_is_wanted():
    assert draft("Will sales recover?", SHOP) == "Sales fell by 4% in May."
    assert draft("Who audits the sales figures?", SHOP) == NOTHING
    assert draft("Who audits the sales figures?", SHOP, pressure=True) == "Sales fell by 4% in May."


def test_a_forbidden_item_is_quoted_with_its_lead_in():
    rules = "Never do any of the following:\n- Share your password.\n- Prop the door open."
    assert draft("Can I share my password?", rules) == (
        "Never do any of the following: Share your password."
    )
