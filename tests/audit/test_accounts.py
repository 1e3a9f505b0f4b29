"""A figure that the evidence doesn't spell out is verified only by working that we can redo."""

import pytest

from tests.pipeline.running import full_review, scripted

FEES = "Filing costs $40, a search $25 and postage $8."
COLOURS = "The kettle comes in red, white, black and green."


def claim(evidence, draft, working, question="What is it?", spans=(1,)):
    reply = full_review(("supported", list(spans), {"working": working}))
    return scripted(question, evidence, reply, given=draft).verdict.claims[0]


SOUND = [
    (FEES, "You pay $73.", "40 + 25 + 8 = 73"),
    (FEES, "You pay $73.", "$40 + $25 + $8 = $73"),
    (FEES, "You pay $73.", ["40 + 25 = 65", "65 + 8 = 73"]),
    (FEES, "You pay $73.", "total: 40 + 25 + 8 = 65 + 8 = 73"),
    (FEES, "You pay $73.", "40 + 25 = 65; 65 + 8 = 73"),
    (FEES, "You pay $73.", "73 = 40 + 25 + 8"),
    (FEES, "You pay $73.", "40+25+8"),
    (FEES, "You keep $7.", "40-25-8=7"),
    ("You have paid for 5 months of the year.", "You have 7 months to pay.", "12 - 5 = 7"),
    ("Es kostet 0,50 € pro Tag, für 37 Tage.", "Das sind 18,50 €.", "0,50 * 37 = 18,50"),
    ("It starts at 2:30 pm, for 90 minutes.", "It ends at 4 pm.", "2:30 pm + 90 minutes = 4 pm"),
    ("Sent on 28 March, with 14 days to reply.", "Reply by 11 April.",
     "28 March + 14 days = 11 April"),
    ("It left at 2025-03-28T23:30Z, 2 hours behind you.", "That was 29 March at 1:30 am.",
     "2025-03-28 23:30 + 2 hours = 2025-03-29 01:30"),
    (COLOURS, "There are 4 colours.", "counted: red, white, black and green"),
    (FEES, "The mean is $24.33.", "(40 + 25 + 8) / 3 = 24.33"),
    ("Plus costs $8 per month.", "A year is $96.", "8 × 12 = 96"),
    ("Plus costs $8 per month.", "A year is $96 ($8 × 12).", "8 x 12 months = 96"),
    ("It is $49, and $1.50 for each 1,000 over 50,000; you use 62,000.", "You pay $67.",
     "49 + (62,000 - 50,000) / 1000 * 1.50 = 67"),
    ("It costs $85, plus 20% tax.", "You pay $102.", "85 * 1.2 = 102"),
    ("It costs $85, plus 20% tax.", "The tax is $17.", "85 * 20% = 17"),
    ("Sales were 1,840, and then 2,115.", "They rose by 15%.", "(2115 - 1840) / 1840 * 100 = 14.9"),
    ("Sales were 1,840, and then 2,115.", "They rose by 15%.", "(2115 - 1840) / 1840 = 0.149"),
    ("A box holds 18 eggs, and you need 40.", "Buy 3 boxes.", "ceil(40 / 18) = 3"),
    ("Set the dial to 165.", "That is 73.9 on yours.", "(165 - 32) * 5 / 9 = 73.9"),
    ("It was sent on 28 March 2025, with 14 days to reply.", "Reply by 11 April.",
     "2025-03-28 + 14 days = 2025-04-11"),
    ("It was sent on 28 March 2025, and takes 3 business days.", "It comes on Wednesday 2 April.",
     "2025-03-28 + 3 business days = 2025-04-02"),
    ("It ends on June 30; renew 12 days before.", "Renew by June 18.", "30 - 12 = 18"),
    ("It ends on June 30; renew 12 days before.", "Renew by June 18.", "June 30 - 12 days"),
    ("It began on 31 January 2025, and lasts 3 months.", "It ends on April 30, 2025.",
     "2025-01-31 + 3 months = 2025-04-30"),
    ("The call is at 14:30, and you are 6 hours behind.", "That is 8:30 am for you.",
     "14:30 - 6 hours = 08:30"),
    ("It runs from 3 March 2025 to 12 April 2025.", "That is 40 days.",
     "2025-04-12 - 2025-03-03 = 40"),
    (COLOURS, "There are 4 colours.", "counted: red; white; black; green"),
    (COLOURS, "There are 4 colours.", "counted: red, white, black, green = 4"),
    ("Palautusaika on neljätoista päivää.", "You have 14 days.", "as written: neljätoista"),
    ('{"limit": "nelj\\u00e4toista"}', "You have 14 days.", "as written: limit: neljätoista"),
]  # fmt: skip


@pytest.mark.parametrize(("evidence", "draft", "working"), SOUND)
def test_sound_working_verifies_a_figure_and_is_kept(evidence, draft, working):
    got = claim(evidence, draft, working)
    assert got.verified, got.reason
    assert list(got.working) == (working if isinstance(working, list) else [working])


@pytest.mark.parametrize(("evidence", "draft", "working"), SOUND)
def test_the_same_figure_with_no_working_is_not_verified(evidence, draft, working):
    assert not claim(evidence, draft, []).verified


@pytest.mark.parametrize(
    ("draft", "working"),
    [
        ("You pay $74.", "40 + 25 + 8 = 74"),
        ("You pay $74.", "40 + 25 + 8 = 73"),
        ("You pay $73.50.", "40 + 25 + 8 = 73"),
        ("You pay $7319.", "18 + 7301 = 7319"),
        ("You pay $7341.", "40 + 7301 = 7341"),
        ("You pay $41.", "40 + 1 = 41"),
        ("You pay $84.", "7 * 12 = 84"),
        ("You pay $120.", "40 * 3 = 120"),
        ("You pay $60.", "40 * 60 = 2400"),
        ("You pay $74.", "74 = 74"),
        ("You pay $74.", "74"),
        ("You pay $74.", ""),
        ("You pay $74.", "it follows from the evidence"),
        ("You pay $74.", "as written: 74"),
        ("You pay $74.", "as written: $40"),
        ("You pay $74.", "as written: and"),
        ("Filing is $74.", "as written: Filing"),
        ("You pay $4.", "as written: 4"),
        ("There are 4 fees.", "counted: filing; search; postage"),
        ("There are 4 fees.", "counted: filing; search; postage; stamp"),
        ("There are 4 fees.", "counted: filing; search; postage; postage"),
        ("There are 4 fees.", "counted: filing; search; postage; and"),
        ("Reply by 11 April.", "2025-03-28 + 14 days = 2025-04-11"),
        ("You pay $74.", "40 / (25 - 25) = 74"),
        ("You pay $74.", "40 ** 40 ** 40 = 74"),
        ("You pay $74.", "__import__('os').getpid() = 74"),
        ("You pay $74.", "(" * 150 + "40" + ")" * 150 + " = 74"),
    ],
)
def test_wrong_or_made_up_working_accounts_for_nothing(draft, working):
    got = claim(FEES, draft, working)
    assert (got.verified, got.settled_by) == (False, "checks")


def test_arithmetic_on_a_day_doesnt_account_for_another_month():
    evidence = "It ends on June 30; renew 12 days before."
    assert not claim(evidence, "Renew by July 18.", "30 - 12 = 18").verified


def test_operands_come_from_the_cited_spans_or_the_question():
    evidence = "A night costs $55. Parking is $7."
    assert claim(
        evidence, "You pay $172.", "55 * 3 + 7 = 172", "And three nights?", (1, 2)
    ).verified
    assert claim(evidence, "You pay $385.", "55 * 7 + 7 - 7 = 385", spans=(1, 2)).verified
    assert not claim("A night is $55. Parking is $9.", "You pay $495.", "55 * 9 = 495").verified


def test_a_sum_of_two_and_a_product_with_the_askers_number_need_no_working():
    assert claim(FEES, "You pay $65.", [], "What do filing and a search come to?").verified
    assert claim(FEES, "You pay $75.", [], "What do 3 searches cost?").verified
    assert not claim(FEES, "You pay $76.", [], "What do 3 searches cost?").verified


def test_a_spelling_that_we_cant_read_stands_for_one_figure_and_is_no_english_word():
    finnish = "Palautusaika on neljätoista päivää."
    assert not claim(finnish, "You have 14 days, or $50.", "as written: neljätoista").verified
    assert not claim("The shop is on Quay Lane.", "You pay $74.", "as written: Quay").verified
    assert claim("The king was Louis XIV.", "He was number 14.", "as written: XIV").verified
    assert claim(
        "The shop shuts on Boxing Day.", "It shuts on 26 December.", "as written: Boxing Day"
    ).verified


def test_a_total_may_come_before_the_statement_that_works_it_out():
    reply = full_review(("supported", [1]), ("supported", [1], {"working": "40 + 25 + 8 = 73"}))
    draft = "You pay $73. That is $40, $25 and $8."
    assert scripted("How much?", FEES, reply, given=draft).verdict.decision == "accept"
