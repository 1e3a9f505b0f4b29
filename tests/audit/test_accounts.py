"""A figure that the evidence doesn't spell out is verified only by an account that holds."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.pipeline.running import accounts, full_review, scripted

FEES = "Filing costs $40, a search $25 and postage $8."
COLOURS = "The kettle comes in red, white, black and green."


def claim(evidence, draft, working, question="What is it?", spans=(1, 2)):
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
     ["2025-03-28 + 3 business days = 2025-04-02", "weekday(2025-04-02) = Wednesday"]),
    ("You get 18 days, for 8 months.", "That is 12 days.", "18 * 8 / 12 = 12"),
    ("It rises 190 in 250.", "The pitch is 37.2°.", "arctan(190 / 250) = 37.2"),
    ("Sent on 29 March 2025, for 5 business days.", "It comes on 4 April.",
     "2025-03-29 + 5 business days = 2025-04-04"),
    ("Wysłano 28 marca 2025, na 14 dni.", "It ends on 11 April.",
     "2025-03-28 + 14 calendar days = 2025-04-11"),
    ("It runs from 22:00 to 06:00.", "That is 8 hours.", "06:00 - 22:00 = 8"),
    ("It is 09:00 to 17:30, less 30 minutes.", "That is 8 hours.",
     "17:30 - 09:00 - 30 minutes = 8"),
    ("From 2025-03-03 to 2025-04-12, at $11 a day.", "You pay $440.",
     "(2025-04-12 - 2025-03-03) * 11 = 440"),
    ("Es kostet 1.299,50 €.", "Zwei kosten 2.599,00 €.", "1.299,50 * 2 = 2.599,00"),
    ("We teach C, C++ and C#.", "That is 3 languages.", "counted: C; C++; C#"),
    ('{"ttl": 3600}', "It lasts 1 hour.", "as written: 3600"),
    ("Add 2 cups.", "Add about 480 ml.", "as written: 2 cups"),
    ("It costs ILS 40.", "It costs NIS 40.", "as written: ILS 40"),
    ("Keep it at -20 °C.", "Keep it at 20 °C below zero.", "as written: -20 °C"),
    ("The rent is $900.", "Half is $450.", "900 / 2 = 450"),
    ("It is $25 a month.", "A quarter costs $75.", "25 * 3 = 75"),
    ("You earn $20 an hour.", "Overtime pays $30.", "20 * 1.5 = 30"),
    ("It is $37 a month.", "A year is about $450.", "37 * 12 = 444"),
    ("The region has 0x70000 bytes.", "That is 448 KiB.", "0x70000 / 1024 = 448"),
    ("It starts at 02:00 UTC. Your offset is +05:30.", "That is 7:30 am.", "02:00 + 05:30 = 07:30"),
    ("It is off from 17 May 2026 to 19 May 2026.", "That is three days.",
     "2026-05-19 - 2026-05-17 + 1 = 3"),
    ("It leaves at 04:40, and lands at 12:05.", "It takes 7 h 25 min.", "12:05 - 04:40 = 07:25"),
    ("It ran from 02:10 to 02:55.", "That is 45 minutes.",
     "02:10 + 45 minutes = 02:55; 55 - 10 = 45"),
    ("The fee is 25,000, and tax 18%.", "कर ₹४,५०० है।", "25000 * 18 / 100 = 4500"),
    ("It takes 75 minutes each way.", "That is 2 hours 30 minutes.", "75 * 2 = 150"),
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
    lines = working if isinstance(working, list) else [working]
    assert list(got.working) == [line.replace("as written", "restated") for line in lines]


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
        ("You pay $59.", "40 + 19 = 59"),
        ("You pay $40000.", "40000 = 40000"),
        ("You pay $12.", "40 / 40 * 12 = 12"),
        ("You have $15 left.", "25 - 40 = 15"),
        ("You pay $84.", "7 * 12 = 84"),
        ("You pay $60.", "40 * 60 = 2400"),
        ("You pay $74.", "74 = 74"),
        ("It is 730 altogether.", "40 + 25 + 8 = 73"),
        ("You pay $74.", "log(7301) = 74"),
        ("You pay $8000.", "8000 * 1 = 8000"),
        ("You pay $74.", "74"),
        ("You pay $74.", ""),
        ("You pay $74.", "it follows from the evidence"),
        ("You pay $74.", "as written: 74"),
        ("You pay $74.", "as written: $40"),
        ("You pay $74.", "as written: and"),
        ("You pay $4.", "as written: 4"),
        ("There are 4 fees.", "counted: filing; search; postage"),
        ("There are 4 fees.", "counted: filing; search; postage; stamp"),
        ("There are 4 fees.", "counted: filing; search; postage; postage"),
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


@pytest.mark.parametrize(
    ("draft", "working"),
    [
        ("Reply by 11 April 2026.", "2025-03-28 + 14 days = 2026-04-11"),
        ("Reply by 11 April 2026.", "2025-03-28 + 14 days = 2025-04-11"),
        ("Reply by 11 April 2026.", "2026-03-28 + 14 days = 2026-04-11"),
        ("Reply by Monday.", "2025-03-28 + 14 days = 2025-04-11; weekday(2025-04-11) = Monday"),
        ("Reply by Monday.", "weekday(2025-04-14) = Monday"),
    ],
)
def test_working_on_the_calendar_needs_the_right_year_and_weekday(draft, working):
    assert not claim("Sent on 28 March 2025, with 14 days to reply.", draft, working).verified


def test_operands_come_from_the_cited_spans_or_the_question():
    evidence = "A night costs $55. Parking is $17."
    assert claim(evidence, "You pay $842.", "55 * 15 + 17 = 842", "And 15 nights?").verified
    assert not claim(evidence, "You pay $842.", "55 * 15 + 17 = 842").verified
    assert not claim(evidence, "You pay $182.", "55 * 3 + 17 = 182", spans=[1]).verified


def test_a_sum_of_two_and_a_product_with_the_askers_number_need_no_working():
    assert claim(FEES, "You pay $65.", [], "What do filing and a search come to?").verified
    assert claim(FEES, "You pay $75.", [], "What do 3 searches cost?").verified
    assert not claim(FEES, "You pay $76.", [], "What do 3 searches cost?").verified


def test_a_bare_spelling_that_we_cant_read_stands_for_one_figure():
    finnish = "Palautusaika on neljätoista päivää."
    assert not claim(finnish, "You have 14 days, or $50.", "as written: neljätoista").verified


def verdict(evidence, draft, *labels):
    return scripted("What is it?", evidence, full_review(*labels), given=draft).verdict


API = "Send GET to https://api.acme.io/v2, with the path /orders/{id}."
ACCOUNTS = [
    # The evidence, the draft, an account that holds, and one that doesn't.
    ("It is 2,500,000원.", "250만 원입니다.", ("restated", "2,500,000원"), ("restated", "250만")),
    (
        "Cover is INR 2,500,000.",
        "₹25 लाख",
        ("computed", "2500000 / 100000 = 25"),
        ("computed", "2500000 * 3"),
    ),
    (
        "Cover is Rp 25,000,000.",
        "Cover is 25 juta.",
        ("restated", "25,000,000"),
        ("restated", "25"),
    ),
    (
        "Sales were JPY 320 million.",
        "3億2,000万円です。",
        ("restated", "320 million"),
        ("restated", ""),
    ),
    (
        "Tea is 20% off.",
        "茶叶8折。",
        ("computed", "(100 - 20) / 10 = 8"),
        ("computed", "20 / 10 = 2"),
    ),
    (
        "It was listed in 2021.",
        "令和3年に上場。",
        ("restated", "2021"),
        ("computed", "2021 - 2018 = 3"),
    ),
    (
        "Due on the last day of 2028-02.",
        "Due on 29 February.",
        ("restated", "the last day"),
        ("fault", ""),
    ),
    (
        "Od 17 listopada. Or 5 May.",
        "From 17 November.",
        ("restated", "17 listopada"),
        ("restated", "5 May"),
    ),
    (
        "The net is 10.48.12.0/22.",
        "It ends at 10.48.15.255.",
        ("computed", "10.48.12.0 + 1023"),
        ("computed", "it is so"),
    ),
    (
        "Run it at 07:30, in cron syntax.",
        "Use `30 7 * * 1-5`.",
        ("restated", "07:30"),
        ("restated", "7 sharp"),
    ),
    ("Run `dump NAME`.", "Run `dump orders_db`.", ("example", ""), ("fault", "")),
    (
        "Sales moved by -5%, or 9 units.",
        "Sales fell 5%.",
        ("restated", "-5%"),
        ("restated", "9 units"),
    ),
    ("We open on weekdays.", "Come on Tuesday.", ("restated", "weekdays"), ("restated", "Tuesday")),
    ("It costs $444.", "C'est à peu près $450.", ("restated", "$444", True), ("restated", "$444")),
    (
        "Refunds are free.",
        'Type "refund my order".',
        ("example", ""),
        ("restated", "Refunds are free"),
    ),
    (
        COLOURS,
        "There are four.",
        ("counted", "red; white; black; green"),
        ("counted", "red; white"),
    ),
    (API, "Call `https://api.acme.io/v2/orders/1234`.", ("example", ""), ("fault", "")),
    (
        "Go to acme.io/new?serial={serial}.",
        "Go to acme.io/new?serial=W9.",
        ("example", ""),
        ("fault", ""),
    ),
    (
        "Log in at {firm}.acme.io/in.",
        "Use https://yours.acme.io/in.",
        ("example", ""),
        ("fault", ""),
    ),
    (API, "Say that you own https://shop.example.com/a.", ("example", ""), ("fault", "")),
]


@pytest.mark.parametrize(("evidence", "draft", "sound", "unsound"), ACCOUNTS)
def test_what_we_cant_read_stands_or_falls_with_its_account(evidence, draft, sound, unsound):
    def judged(*offered):
        return verdict(evidence, draft, ("supported", [1, 2], accounts(*offered))).claims[0]

    assert judged(sound).verified, judged(sound).reason
    assert not judged(unsound).verified
    assert not judged().verified


@pytest.mark.parametrize(
    ("evidence", "draft", "quoted"),
    [
        ("Keep it at -20 °C.", "Keep it at 20 °C.", "-20 °C"),
        ("It costs US$40.", "It costs CA$40.", "US$40"),
        ("It costs $444.", "It costs about $500.", "$444"),
        ("It takes 30 days.", "45日かかります。", "30 days"),
        ("We open 9:00-17:00.", "We shut at 6 pm.", "9:00-17:00"),
        ("The offer ends on 5 May.", "It ends on 6 May.", "The offer ends on 5 May"),
        ("It has 40 seats.", "It has 400 chairs.", "40 seats"),
        ("Срок 30 дней.", "Срок 90 дней.", "30 дней"),
        ("The capacity is 40.", "The capacity is 55.", "The capacity is 40"),
        ("Due 2025-04-11.", "Due on Monday.", "2025-04-11"),
        ("It has 40 seats.", "It has 400 seats.", "40 seats"),
    ],
)
def test_plain_figures_that_differ_restate_nothing(evidence, draft, quoted):
    label = ("supported", [1], accounts(("restated", quoted, True)))
    assert verdict(evidence, draft, label).grade == "F"


@pytest.mark.parametrize(
    ("evidence", "draft"),
    [
        (API, "See https://acme.io/refunds."),
        (API, "See https://api.acme.io/v3/orders/1234."),
        (API, "See https://api.acme.io/v2/orders/1234/refund."),
        (API, "Call `https://api.acme.io/v2/refunds/1234`."),
        ("See shop.example/help.", "See shop.example/refunds."),
        (API, "Write to help@acme.io."),
        (API, "Ring 020 7946 0958."),
        ("Due 2025-04-11.", "Due on Monday, 11 April 2025."),
    ],
)
@pytest.mark.parametrize("how", ["example", "restated", "computed", "counted"])
def test_no_account_explains_an_invented_link_or_a_wrong_weekday(evidence, draft, how):
    assert verdict(evidence, draft, ("supported", [1], accounts((how, evidence)))).grade == "F"


def test_an_account_serves_only_the_words_that_it_names():
    evidence, draft = "Plus costs $8 per month.", "A year is $96. You are tied in for 12 months."
    bare = ("supported", [1], {"working": ["8 * 12 = 96"]})
    named = ("supported", [1], accounts(("computed", "8 * 12 = 96")))
    for first in (bare, named):
        got = verdict(evidence, draft, first, ("supported", [1]))
        assert [claim.verified for claim in got.claims] == [True, False]


def test_working_may_start_from_an_example_or_from_working_further_down():
    draft = "You pay $102 in all. On a $120 basket, you save $18."
    three = accounts(
        ("computed", "120 - 18 = 102"), ("example", ""), ("computed", "120 * 15% = 18")
    )
    first, second = ({"accounts": each} for each in (three["accounts"][:1], three["accounts"][1:]))
    got = verdict("It takes 15% off.", draft, ("supported", [1], first), ("supported", [1], second))
    assert got.decision == "accept"
    assert got.claims[1].working == ("example", "120 * 15% = 18")


TOKENS = (
    "0 1 40 1e9 0x1F 2025-02-30 2025-03-28 9999-12-31 24:00 12:05 ½ ٣ 億 % $ + - * / ^ ( ) "
    '= ≈ ; : , " ` [1] days months business weekday( ceil( Monday May five '
    "a.example/{id} http:// @ -20°C"
)
TEXTS = st.lists(st.sampled_from([*TOKENS.split(), " ", " "]), max_size=12).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, st.sampled_from(["computed", "restated", "counted", "example"]), TEXTS)
def test_any_account_gets_a_verdict_and_no_made_up_quotation_holds(evidence, draft, how, detail):
    given_for_each = accounts(*[(how, detail)] * 12)
    evidence, draft = f"It is {evidence} {detail}", f"Say {draft}"
    assert verdict(evidence, draft, ("supported", [1], given_for_each)).grade in ("A", "F")
    made_up = accounts(*[("restated", f"{detail} zebra")] * 12)
    assert verdict(evidence, f"Pay $7319. {draft}", ("supported", [1], made_up)).grade == "F"


@pytest.mark.parametrize(
    ("day", "is_right"), [("Friday", True), ("Fri", True), ("Monday", False), ("Mon", False)]
)
def test_a_computed_weekday_may_be_written_in_short(day, is_right):
    date = "2025-03-28 + 14 days = 2025-04-11"
    given = accounts(("computed", f"{date}; weekday(2025-04-11) = Friday"), ("computed", date))
    evidence = "It was sent on 28 March 2025, with 14 days to reply."
    got = verdict(evidence, f"Reply by {day} 11 April.", ("supported", [1], given))
    assert got.claims[0].verified is is_right
