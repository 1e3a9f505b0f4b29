"""A trusted verifier's doubts and its second review, recorded and replayed."""

import pytest

from pytest_verity.audit.doubts import DoubtFinder
from pytest_verity.cassettes import format
from pytest_verity.models import Document, Inquiry
from tests.loopback import completion
from tests.pipeline.running import accounts, full_review

INQUIRY = Inquiry("What does a year cost?", (Document("prices", "It costs $8, on weekdays."),))
YEAR = "A year costs $96."
BARE = completion(full_review(("supported", [1])))
WORKED = completion(full_review(("supported", [1], accounts(("computed", "8 * 12 = 96")))))


@pytest.fixture
def run(recorder):
    def verified(how, draft=YEAR, **settings):
        with recorder(how, **settings).session("year") as session:
            return session.run(INQUIRY, draft)

    return verified


def exchanges(folder):
    [path] = folder.rglob("*.yaml")
    return path, format.load(path).exchanges


def test_both_reviews_replay_without_looking_for_doubts(run, server, go_offline, monkeypatch):
    server.script(BARE, WORKED)
    recorded = run("record")
    go_offline()
    monkeypatch.delattr(DoubtFinder, "doubts")
    assert (recorded.verdict.decision, recorded.calls) == ("accept", 2)
    assert run("replay").verdict == recorded.verdict


def test_with_no_second_reply_the_first_verdict_stands_until_it_is_recorded(run, server, folder):
    server.script(BARE, WORKED, WORKED)
    run("record")
    path, (first, _) = exchanges(folder)
    format.save(path, format.Cassette([first]))
    assert (run("replay").verdict.grade, len(server.requests)) == ("F", 2)
    assert (run("record").verdict.grade, len(server.requests)) == ("A", 3)


def test_reverifying_replaces_both_reviews(run, server, folder):
    server.script(BARE, WORKED, BARE, BARE, WORKED)
    run("record")
    assert (run("reverify").verdict.grade, len(exchanges(folder)[1])) == ("F", 2)
    assert run("replay").verdict.grade == "F"
    assert (run("reverify").verdict.grade, len(exchanges(folder)[1])) == ("A", 1)


@pytest.mark.parametrize(("draft", "grade"), [("It is $8 on Tuesday.", "A"), (YEAR, "F")])
def test_a_released_cassette_is_held_only_to_what_it_was_asked(run, server, folder, draft, grade):
    server.script(BARE, BARE)
    assert run("record", draft).verdict.grade == "F"
    path, (first, _) = exchanges(folder)
    del first.notes["doubts"]
    first.notes["prompt_version"] = 2
    path.write_text(format.dump(format.Cassette([first])).replace("verity: 3", "verity: 2", 1))
    replayed = run("record", draft)
    assert (replayed.verdict.grade, replayed.older_prompts) == (grade, True)
    assert len(server.requests) == 2


@pytest.mark.parametrize(("settings", "limit"), [({}, 8017), ({"max_tokens": 500}, 500)])
def test_the_verifier_gets_room_unless_a_limit_is_set(run, server, settings, limit):
    server.script(WORKED)
    run("record", **settings)
    assert limit in server.requests[0].body.values()
