"""What may differ between a recorded request and today's, and what may not."""

import base64
import json
import random
import re
import string
import uuid
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
import time_machine
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.cassettes import clock, volatile
from pytest_verity.cassettes.app_request import AppRequest
from pytest_verity.cassettes.scrubbing import Masks, ProjectPath, Scrubber
from pytest_verity.cassettes.secrets import AppSecrets
from pytest_verity.cassettes.volatile import Comparison, Learning

THEN = datetime(2031, 3, 29, 10, 15, 7, 123456, UTC)  # a Saturday

FORMATS = [
    lambda now: f"{now:%Y-%m-%d}",
    lambda now: f"{now:%d.%m.%Y}",
    lambda now: f"{now.month}/{now.day}/{now:%y}",
    lambda now: f"{now:%A, %B} {now.day}, {now:%Y}",
    lambda now: f"{now:%A}",
    lambda now: f"the {now.day}{'st' if now.day % 10 == 1 else 'th'} of {now:%B}",
    lambda now: f"{now.day}. {['Januar', 'Februar', 'März', 'Frühling'][now.month % 4]} {now.year}",
    lambda now: f"{now.year}年{now.month}月{now.day}日 {now.hour}時{now.minute}分",
    lambda now: f"{now:%I:%M %p}",
    lambda now: f"report_{now:%Y%m%dT%H%M%S}Z.json",
    lambda now: now.ctime(),
    lambda now: now.isoformat(),
    lambda now: str(now.timestamp()),
    lambda now: str(int(now.timestamp() * 1000)),
    lambda now: f"{now.astimezone(ZoneInfo('America/New_York')):%a %d %b %Y %H:%M:%S %Z %z}",
    lambda now: f"{now.astimezone(ZoneInfo('America/New_York')):%A, %d %B}",
    lambda now: f"{now.astimezone(timezone(timedelta(hours=5.5))):%Y-%m-%d %H:%M}",
    lambda now: f"{now.hour % 12 or 12} {now:%p}",
]


@pytest.fixture(autouse=True)
def _a_short_run(monkeypatch):
    monkeypatch.setattr(clock, "_LONGEST_PERIOD", 5.0)
    monkeypatch.setattr(clock, "_zones_in_use", set())
    clock.watch_time_zones()
    ZoneInfo.no_cache("America/New_York")


def compared(old, new, then=THEN, now=THEN + timedelta(days=1), **notes):
    with time_machine.travel(then, tick=False):
        notes = volatile.notes_for(str(old)) | notes
    with time_machine.travel(now, tick=False):
        comparison = Comparison(notes)
        return comparison.alike(old, new), comparison


moments = st.datetimes(datetime(2030, 1, 1), datetime(2033, 1, 1)).map(
    lambda moment: moment.replace(tzinfo=UTC, microsecond=moment.microsecond or 1)
)


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(moments, moments)
def test_the_clock_may_differ_in_any_format(then, now):
    for number, show in enumerate(FORMATS):
        old, new = (f"It is {show(moment)}. Returns take 30 days." for moment in (then, now))
        assert compared(old, new, then, now)[0], (number, old, new)
        assert not compared(old, new.replace("30 days", "31 days"), then, now)[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Today is 2031-03-29.", "Today is 2031-04-02."),
        ("Today is 2031-03-29.", "Today is 2030-03-30."),
        ("It arrives on 2031-04-01.", "It arrives on 2031-04-02."),
        ("On 2031-03-29, returns take 29 days.", "On 2031-03-30, returns take 30 days."),
        ("We open at 9:00.", "We open at 10:00."),
        ("It is 10:15. 30 are left.", "It is 10:15. 45 are left."),
        ("It is 10:15, pay in USD.", "It is 10:15, pay in EUR."),
        ("We close on Friday.", "We close on Saturday."),
        ("Today is 2031-03-29.", "Today is 2031-03-30!"),
        ("store vs_68a1f0c2d4e5f6a7b8c9", "store vs_99b2e1d3c5f4a7b6c9d8"),
        ({"a": 1}, {"a": "1"}),
        ({"a": 1}, {"a": True}),
        ({"a": 1}, {"b": 1}),
    ],
)
def test_a_real_change_is_a_difference(old, new):
    assert not compared(old, new)[0]


@pytest.mark.parametrize("hour", range(5, 24))
def test_tomorrow_is_not_today_though_it_is_somewhere(hour):
    then, now = THEN.replace(hour=5, minute=0), THEN.replace(hour=hour, minute=0, second=1)
    assert not compared("It ships on 2031-03-29.", "It ships on 2031-03-30.", then, now)[0]


def test_a_machine_in_another_time_zone_has_the_same_clock():
    then, now = THEN.astimezone(ZoneInfo("America/New_York")), THEN.astimezone(ZoneInfo("UTC"))
    assert compared(then.isoformat(), now.isoformat(), then, now)[0]


def test_only_an_id_that_is_known_to_be_fresh_may_differ():
    old = {"key": "run:3f9a1c", "calls": ["call_Ab12x", "call_Ab12x"], "store": "vs_11111"}
    new = {"key": "run:77be02", "calls": ["call_Zz9_q", "call_Zz9_q"], "store": "vs_11111"}
    fresh = {"3f9a1c": "0d41aa", "call_Ab12x": "call_9Kq0w"}
    assert compared(old, new, fresh=fresh)[1].ids == {
        "3f9a1c": "77be02",
        "call_Ab12x": "call_Zz9_q",
    }
    assert compared(old, new, fresh=fresh)[0]
    assert not compared(old, new | {"store": "vs_22222"}, fresh=fresh)[0]
    assert not compared(old, new | {"calls": ["call_Zz9_q", "call_other1"]}, fresh=fresh)[0]
    assert not compared(old, new | {"calls": ["tool_Zz9_q"] * 2}, fresh=fresh)[0]
    for other in ("run:be bold", "run:undefined", "run:77be02aa77be02aa"):
        assert not compared(old, new | {"key": other}, fresh=fresh)[0]


@pytest.mark.parametrize(
    ("old", "new", "is_learned"),
    [
        ("id 3f9a1c20", "id 77be02aa", True),
        ("/tmp/tmpqwertyui/a", "/tmp/tmpasdfghjk/a", True),
        ("Be brief", "Be thorough", False),
        ("41 in stock", "40 in stock", False),
    ],
)
def test_what_a_fresh_process_may_take_for_an_id(old, new, is_learned):
    assert Comparison({"unconfirmed": []}, Learning.ANY_ID).alike(old, new) is is_learned
    assert not Comparison({}, Learning.ANY_ID).alike(old, new)


@pytest.mark.parametrize("stand_in", ["dummy", "", "R2-D2"])
def test_a_secret_may_be_any_stand_in(stand_in):
    assert compared("/bot/REDACTED/send now", f"/bot/{stand_in}/send now")[0]
    assert not compared("/bot/REDACTED/send now", f"/bot/{stand_in}/send later")[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Today is 2031-03-29. Due by 2031-04-01.", "Today is 2031-03-30. Due by 2031-04-02."),
        ("It comes on Tuesday, April 1, 2031.", "It comes on Wednesday, April 2, 2031."),
        ("Valid until 11:45:07 sharp", "Valid until 11:46:09 sharp"),
        ("Ticket (new) 8f3a-77b2-19c0 is open", "Ticket (new) 0c1d-4e5f-6a7b is open"),
    ],
)
def test_the_proposed_mask_mends_the_difference(old, new):
    masks = Masks([compared({"content": old}, {"content": new})[1].difference.mask()])
    assert compared(masks.apply(old), masks.apply(new))[0]


def test_the_mask_for_a_whole_value_names_its_field():
    mask = compared({"due": "2031-04-01"}, {"due": "2031-04-02"})[1].difference.mask()
    assert re.fullmatch(mask, '"due": "2032-11-30"')
    assert not re.search(mask, '"sent": "2032-11-30"')


@pytest.mark.parametrize(
    ("old", "new"),
    [("in 30 days", "in 60 days"), ("Be brief", "Be bold"), ("8f3a77b219 is", "0c1d4e5f6a is")],
)
def test_no_mask_is_proposed_for_an_edit(old, new):
    assert compared(old, new)[1].difference.mask() is None


ID_MAKERS = {
    "uuid": lambda chance: str(uuid.UUID(bytes=chance.randbytes(16))),
    "short hex": lambda chance: chance.randbytes(4).hex(),
    "hex": lambda chance: "run_" + chance.randbytes(8).hex(),
    "url-safe": lambda chance: base64.urlsafe_b64encode(chance.randbytes(18)).decode(),
    "letters": lambda chance: "".join(chance.choices(string.ascii_letters, k=21)),
    "number": lambda chance: f"TCK-{chance.randint(1000, 9999999)}",
}
TRIES = 150


@pytest.mark.parametrize("make", ID_MAKERS.values(), ids=ID_MAKERS)
def test_no_id_is_stale_by_chance(make):
    chance = random.Random(1)

    def request():
        scrubber = Scrubber(AppSecrets([]), ProjectPath(None), Masks([]), str)
        body = {"user": make(chance), "content": f"On 1 May, ticket {make(chance)}."}
        uri = scrubber.uri(f"http://127.0.0.1/runs/{make(chance)}")
        return AppRequest("POST", uri, scrubber.request(json.dumps(body))).parts

    for _ in range(TRIES):
        recorded, confirmed, replayed = request(), request(), request()
        notes = volatile.notes_for(str(recorded))
        learning = Comparison(notes, Learning.ANY_ID)
        assert learning.alike(recorded, confirmed), (recorded, confirmed)
        replay = Comparison({"clock": notes["clock"], "fresh": learning.new_ids})
        assert replay.alike(recorded, replayed), (recorded, confirmed, replayed)
