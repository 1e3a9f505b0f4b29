"""The rules take their values from `text.numerals`, and add what the words around them say."""

import pytest

from pytest_verity.rules.reading import read, segments


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bags of up to **23** kg fly", [("mass", "up to 23 kg")]),
        ("It takes 30\n  days.", [("duration", "30 days")]),
        ("It made $4M in 2022 and $5M.", [("money", "$4M"), ("date", "2022"), ("money", "$5M")]),
        ("Pay CNY 199 or US$30 a month.", [("money", "CNY 199"), ("money", "US$30 a month")]),
        ("Closed Mon-Fri in March.", [("weekday", "Mon-Fri"), ("date", "March")]),
        ("It is due on the fourth of May.", [("date", "fourth of May")]),
        ("We win two $500 prizes.", [("number", "two"), ("money", "$500")]),
        ("We meet on 8 April, 7pm.", [("date", "8 April"), ("time", "7pm")]),
        ("March 2025: it opens.", [("date", "March 2025")]),
        ("It covers 95 km2.", [("number", "95")]),
        ("期限为三十天内，送2GB流量。", [("duration", "三十天"), ("data", "2GB")]),
        ("请联系help@shop.example 30天内退货", [("duration", "30天")]),
        ("Both of the D20s run 1.4.2 in flat 4B, on the 2nd floor.", []),
    ],
)
def test_a_value_has_its_kind_and_its_words(text, expected):
    assert [(value.kind, value.text) for value in read(text).values] == expected


def test_the_ends_of_a_range_share_a_unit_and_a_magnitude():
    low, high = read("It holds 2 to 3 million litres.").values
    assert low.kind == high.kind == "volume"
    assert low.interval == high.interval == (2e6, 3e6)


def test_each_segment_keeps_its_own_value():
    parts = segments(read("Tickets cost $10 for adults and $5 for children."))
    assert [(part.text, part.values[0].amount) for part in parts] == [
        ("Tickets cost $10 for adults", 10),
        ("and $5 for children.", 5),
    ]
