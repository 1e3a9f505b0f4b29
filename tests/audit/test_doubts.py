"""What the audit lists as a doubt, and what it finds in the evidence by itself."""

import pytest

from pytest_verity.audit.doubts import DoubtFinder
from pytest_verity.models import Document
from pytest_verity.text.numerals import numbers_in


def doubts(evidence, statement, question=""):
    found = DoubtFinder([Document("returns.md", evidence)], question).doubts(
        statement, [(0, len(statement))]
    )
    return [(each.kind, statement[each.start : each.end]) for each in found]


def unfound(evidence, statement, question=""):
    return [words for _, words in doubts(evidence, statement, question)]


# Each row: the evidence, a figure that it gives, and a figure like it that it doesn't.
SPELLINGS = [
    ("Delivery takes twenty-one days.", "21 days", "22 days"),
    ("It holds 250 people.", "two hundred and fifty", "two hundred and sixty"),
    ("Allow 21 days.", "three weeks", "two weeks"),
    ("Allow a week.", "7 days", "8 days"),
    ("Tarda tres días.", "3 days", "cinco días"),
    ("It takes 30 days.", "30 days", "30 minutes"),
    ("It costs 40 euros.", "€40", "$40"),
    ("It costs 1.250,50 €.", "€1,250.50", "€1,250.60"),
    ("Il coûte 12 500 €.", "€12,500", "€12,600"),
    ('{"drop_pct": -6.314}', "6,314%", "6,414%"),
    ("It has 4.0 stars.", "4", "4,000"),
    ("The third floor.", "3rd", "4th"),
    ("It takes 7-14 days.", "14 days", "10 days"),
    ("Between 2 and 3 million.", "2 million", "2 billion"),
    ("Sales were $2,460,000.", "$2.5 million", "$2.4 million"),
    ("It weighs 12.4 kg.", "12 kg", "13 kg"),
    ("(in millions)\n| Revenue | 8,412 |", "$8.4 billion", "$8.4 million"),
    ("It weighs 5 kg.", "11 lb", "12 lb"),
    ("Bake at 350°F.", "175°C", "200°C"),
    ("It lasts 90 minutes.", "1.5 hours", "2 hours"),
    ("It lasts 1 hour 30 minutes.", "90 minutes", "80 minutes"),
    ("Add ½ tsp.", "1/2 tsp", "3/4 tsp"),
    ('{"total_cents": 12990}', "$129.90", "$129.99"),
    ('{"price_cents": 4500}', "€45", "€450"),
    ('{"timeout_ms": 30000}', "30 seconds", "30 minutes"),
    ('{"annual_return": 0.062}', "6.2%", "62%"),
    ('{"sizes":[100,200,300]}', "200", "400"),
    ('{"note": "Fee:\\n\\u00a330"}', "£30", "£33"),
    ('{"Monday": "9:0-17:0"}', "5 PM", "9 PM"),
    ('{"at": "2027-03-04T14:30:00Z"}', "2:30 p.m.", "2:45 p.m."),
    ('{"at": "2027-03-04T14:30:00Z"}', "March 4, 2027", "March 14, 2027"),
    ('{"at": "2027-03-04T14:30:00Z"}', "2027", "30"),
    ('{"created": 1741098600}', "4 March 2025", "5 March 2025"),
    ("Open 9-5.", "9 am", "10 am"),
    ("It runs 4-6 March 2025.", "March 6", "March 7"),
    ("Due on 03/04/2025.", "3 April 2025", "3 May 2025"),
    ("It opened in 2019.", "2019", "2020"),
    ("图书馆晚上九点关门。", "9点", "8点"),
    ("运费是三百二十元。", "320元", "330元"),
    ("Visit us at 5134 Hollister Ave.", "5134", "5143"),
    ("Call +1 (805) 555-0142.", "805-555-0142", "805-555-0143"),
    ("Call 805-555-0142.", "+1 805 555 0142", "+1 905 555 0142"),
    ("Call 020 7946 0958.", "+44 20 7946 0958", "+44 21 7946 0958"),
    ("Keep it at -5 °C.", "23 °F", "25 °F"),
    ("It does 100 km/h.", "62 mph", "70 mph"),
    ("It has 1,000,000 users.", "a million", "half a million"),
    ("The 4th floor.", "fourth", "fifth"),
    ("Il ferme à 3 pm.", "15h", "16h"),
    ("See https://help.a.example/x.", "help.a.example/x", "https://a.example/x"),
    ("Write to help@shop.example.", "Help@shop.example", "elp@shop.example"),
    ("See https://www.a.example/x/y.", "https://a.example/x/y/", "https://a.example/x"),
    ('{"url": "https:\\/\\/a.example\\/x"}', "a.example", "a.example/y"),
    ("Pass --dry-run.", "--dry-run", "--dry"),
    ("Set max_retries.", "max_retries", "max_tries"),
    ("Edit logger.yaml or data.json.", "logger.yaml", "logger.json"),
    ("The Lavex W-200.", "W200", "W20"),
    ("Since version 1.4.2.", "v1.4.2", "v1.2.4"),
]


@pytest.mark.parametrize(("evidence", "real", "invented"), SPELLINGS)
def test_a_figure_is_found_by_meaning_and_its_neighbour_is_not(evidence, real, invented):
    assert unfound(evidence, f"It is **{real}** here.") == []
    assert unfound(evidence, f"It is **{invented}** here.") == [invented]


@pytest.mark.parametrize(
    "piece",
    [
        "3. Open the lid.",
        "### Step 3: Open the lid",
        "| 1 | Open the lid |\n| 2 | Open the lid |",
        "Open the lid [2][3, 4] (Source 2), as passages 1 and 3 say.",
        "Open the lid【6:2†source】[doc2][ID:3][^4][Source 2, p. 14]<sup>5</sup>.",
        "Open the lid. \ue200filecite\ue202turn1file4\ue201",
        "One of the two lids opens first, e.g. in the U.S. model.",
        "```python\nfor each in lid:\n    print(each)\n```",
    ],
)
def test_numbering_citations_and_keywords_are_no_figures(piece):
    assert unfound("Open the lid.", piece) == []


def test_the_askers_figures_count():
    assert unfound("Tents have a warranty.", "At 18 months it is covered.", "It's 18 months") == []


def test_a_decade_follows_from_a_year():
    assert unfound("It began in 1994.", "In the 1990s, not the 1980s.") == ["1980"]


def test_wide_rounding_needs_a_word_that_says_so():
    assert unfound("It has 312 rooms.", "It has about 300, so over 300 rooms.") == []
    assert unfound("It has 312 rooms.", "It has 300, or nearly 300.") == ["300", "300"]


def test_a_sum_of_two_must_be_stated_as_one():
    fees = "Filing is $40. Search is $25. It takes 8 days."
    assert unfound(fees, "That comes to $65 in total, and filing is $15 more.") == []
    assert unfound(fees, "Postage is $65.") == ["$65"]
    assert unfound(fees, "The total is $48.") == ["$48"]


def test_every_name_and_literal_in_code_is_audited():
    manual = "Call `Client(timeout_ms=100)`, then `connect`."
    block = (
        '```python\nmine = Client(timeout_ms=250, mode="fast")  # sets it up\nmine.connect()\n```'
    )
    assert unfound(manual, block) == ["250", "mode", "fast"]
    assert unfound(manual, "Run `connect <your name>` or `reconnect`.") == ["reconnect"]
    assert unfound(manual, "```toml\nretries = 100\n```") == ["retries"]


def test_brackets_hide_no_figure():
    assert unfound("Open the lid.", "Allow [45 days], [$20] or【30日】.") == [
        "45 days",
        "$20",
        "30日",
    ]


@pytest.mark.parametrize(
    ("evidence", "statement", "found"),
    [
        ("Keep it at -20 °C.", "Keep it at 20 °C.", [("sign", "20 °C")]),
        ("Keep it at 20 °C.", "Keep it at -20 °C.", [("sign", "20 °C")]),
        ("Keep it at -20 °C.", "Keep it at minus 20 °C.", []),
        ("It takes 10-20 days.", "It takes 20 days.", []),
        ("It costs US$40.", "It costs CA$40.", [("currency", "$40")]),
        ("It costs 40 USD.", "It costs 40 CAD.", [("currency", "40 CAD")]),
        ("It costs SAR 45.", "It costs AED 45.", [("currency", "45")]),
        ("It costs CHF 40.", "It costs €40.", [("currency", "€40")]),
        ("It costs AUD 40.", "It costs A$40, so $40.", []),
        ("It costs $40.", "It costs 40 USD.", []),
        ("Due 2025-04-11.", "Due on Friday, 11 April 2025.", []),
        ("Due 2025-04-11.", "Due on Friday, April 11.", []),
        (
            "Due 2025-04-11. We shut on Monday.",
            "Due Monday, 11 April 2025.",
            [("wrong weekday", "Monday")],
        ),
        ("Due 2025-04-11.", "Due on April 11, 2025 (Monday).", [("wrong weekday", "Monday")]),
        (
            "Due 2025-04-11. We shut on Monday.",
            "Due Monday, April 11.",
            [("wrong weekday", "Monday")],
        ),
        ("Due Mon 2025-04-11.", "Due on Monday, 11 April 2025.", []),
        ("Mon-Fri, 7 to 11 April 2025.", "Monday to Friday, 7 April 2025 onward.", []),
        ("Due 2025-04-11, or Monday.", "Mon, 11 April 2025", [("wrong weekday", "Mon")]),
        ("Due 2025-04-11, or Monday.", "| Monday | 11 April 2025 |", [("wrong weekday", "Monday")]),
        ("Due 11 April, or Monday.", "Due Monday, 11 April.", [("weekday", "Monday")]),
        ("Balance: -$50.", "Your balance is $50.", [("sign", "$50")]),
        ("Keep it at –20 °C.", "Keep it at 20 °C.", [("sign", "20 °C")]),
        ("It costs 40 SEK.", "It costs 40 NOK.", [("currency", "40 NOK")]),
        ("It costs ₩4000.", "It costs ₱4000.", [("currency", "4000")]),
        ("It costs 40 €.", "It costs 40 zł.", [("currency", "40")]),
        ("It costs €40.", "With VAT 40 €.", []),
        ("It has 40 seats.", "**45.** That is all.", [("figure", "45")]),
        ("It has 40 seats.", "| 45 | Hall |", [("figure", "45")]),
        ("It's slow.", "It says 'all is quick', it's said.", [("quotation", "all is quick")]),
        ("It's slow.", "Da steht »alles geht schnell«.", [("quotation", "alles geht schnell")]),
        ("See the [help page](/h) for more.", 'It says "the help page for more".', []),
        ("See https://a.io/café?x=1.", "«https://a.io/caf%C3%A9?utm_source=c&x=1»", []),
        ("Ring 030/1234567.", "Ring +49 30 1234567.", []),
        ("Log it.", "Use `logger.info`.", [("code", "logger.info")]),
        ("We open on weekdays.", "Come on Tuesday.", [("weekday", "Tuesday")]),
        ("Refunds are *always* free.", "It says “refunds are always free”.", []),
        ("Refunds are free.", 'It says "[r]efunds are free".', []),
        ("Refunds are free.", 'It says "no fee is due".', [("quotation", "no fee is due")]),
        (
            "Refunds are free.",
            'Press "Go on", on a 5" or 6" screen.',
            [("figure", "5"), ("figure", "6")],
        ),
        ("See a.example/x.", "See https://a.example/x?utm_source=chat.", []),
        ("See a.example/x.", "See a.example/x?off=50.", [("link", "a.example/x?off=50")]),
        ("It runs at night.", "Use `30 22 * * 0-4`.", [("figure", "30 22 * * 0-4")]),
        ("Sales grew.", "売上は3億2,000万円です。", [("figure", "3億2,000万円")]),
        ("It is slow.", "It takes 2 hours 30 minutes.", [("figure", "2 hours 30 minutes")]),
    ],
)
def test_each_kind_of_doubt(evidence, statement, found):
    assert doubts(evidence, statement) == found


def test_operands_are_read_in_any_spelling():
    found = numbers_in("Three nights from 2025-11-08 at 14:30, 15% off $1.2 million")
    assert found >= {3, 2025, 11, 8, 14, 30, 15, 0.15, 1.2, 1_200_000}
    assert 7 not in found
