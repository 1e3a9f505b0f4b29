"""The verifier's reply, and what is made of it."""

import json

import pytest

from pytest_verity.pipeline.calls import Layout, Reply
from tests.pipeline.running import review, scripted

ASKED = "How long do I have to return shoes?"
SHOES = "Postage is paid by the buyer. Shoes can be returned within 30 days."
QUOTE = "Shoes can be returned within 30 days."
PARAPHRASE = "You have 30 days to send shoes back."
WRONG = "Shoes can be sent back for $9."
GOOD = review(("supported", [2]))


def verdict(draft, reply, asked=ASKED, evidence=SHOES, **settings):
    return scripted(asked, evidence, draft, reply, **settings).verdict


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "   ",
        "All claims are supported.",
        "{}",
        "[]",
        "null",
        '{"claims": null}',
        '{"claims": "supported"}',
        '{"claims": [{"statement": 1, "spans": [2], "label": "fine"}]}',
        '{"claims": [1]}',
        '{"claims": [], "conflicts": "1 and 2"}',
        '{"error": "overloaded"}',
        GOOD[:-2],
        GOOD[: GOOD.index(', "parts"')],
        GOOD[: GOOD.index("]", GOOD.index("supported")) + 1],
        f"<think>Maybe {GOOD} But wait",
        f"<think>Maybe {GOOD}</think>",
        f"<think>Maybe {GOOD}</think>{GOOD[:30]}",
        f"{GOOD} No, rather: {GOOD[:30]}",
        f"{GOOD} No, rather: {review(('unsupported', []))}",
        "[" * 50_000 + "{",
        '{"claims":' * 5_000,
    ],
    ids=lambda reply: reply[:30],
)
def test_an_unreadable_reply_is_a_verifier_error(reply):
    got = verdict(QUOTE, reply, reprompt="B")
    assert (got.decision, got.grade, got.claims, got.confidence) == ("verifier_error", None, (), 0)
    assert "30" not in got.answer


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f'<think>Is it {{"claims": []}}? No.</think>\n{GOOD}',
        f"<think>It is plain.\n{GOOD}",
        f'[THINK]I start with {{"statement": 1, "spans": [{{"a": 1}}], ...}}[/THINK]{GOOD}',
        f'<|channel|>analysis<|message|>{{"claims": []}}<|channel|>final<|message|>{GOOD}',
        f'analysisTry {{"claims": [...]}}.assistantfinal{GOOD}',
        GOOD.replace('"label"', '"why": "<think> and </think>", "label"'),
        f"Here is my {{careful}} review:\n{GOOD}\nI hope it helps [1].",
        '{"claims": [{"statement": 1, "spans": [2,], "label": "supported",},],}',
        '{"Claims": [{"Statement": "1", "Spans": ["[2]"], "Label": " Supported"}]}',
        '[{"statement": 1, "spans": 2, "label": "SUPPORTED"}]',
        json.dumps({"claims": [{"claim": PARAPHRASE, "spans": [2], "verdict": "supported"}]}),
        GOOD.replace('"label"', r'"note": "it\'s \\\'", "label"'),
        '{"claims": [{"piece": 1, "spans": [2], "label": "supported"}], "speculative": "false"}',
        Reply(GOOD + "\nThe rea", truncated=True),
    ],
)
def test_a_reply_with_a_plain_meaning_is_read(reply):
    got = verdict(PARAPHRASE, reply)
    assert got.decision == "accept"
    assert [(span.start, span.end, span.text) for span in got.claims[0].spans] == [(30, 67, QUOTE)]


@pytest.mark.parametrize(
    ("trust", "label", "verified_by"),
    [
        ("confirmed", ("supported", [2]), ["checks", "verifier", None]),
        ("confirmed", ("unsupported", [2]), ["checks", None, None]),
        ("confirmed", ("inference", [2]), ["checks", None, None]),
        ("confirmed", ("contradicted", []), ["checks", None, None]),
        ("confirmed", ("supported", []), ["checks", None, None]),
        ("confirmed", None, ["checks", None, None]),
        ("full", ("supported", [2]), ["verifier", "verifier", None]),
        ("full", ("unsupported", [2]), [None, None, None]),
        ("full", ("inference", [2]), [None, None, None]),
        ("full", ("contradicted", []), [None, None, None]),
        ("full", ("supported", []), [None, None, None]),
        ("full", ("supported", [0, 3, -1]), [None, None, None]),
        ("full", None, [None, None, None]),
    ],
)
def test_who_verifies_a_quotation_a_paraphrase_and_a_wrong_figure(trust, label, verified_by):
    reply = review(label) if label else review()
    got = [verdict(draft, reply, trust=trust).claims[0] for draft in (QUOTE, PARAPHRASE, WRONG)]
    assert [claim.settled_by if claim.verified else None for claim in got] == verified_by


def test_a_whole_reply_that_lacks_its_last_brace_is_read_unless_it_was_cut_off():
    assert verdict(PARAPHRASE, GOOD[:-1]).decision == "accept"
    assert verdict(PARAPHRASE, Reply(GOOD[:-1], truncated=True)).decision == "verifier_error"


def test_a_verdict_in_thoughts_that_were_cut_off_is_not_read():
    assert verdict(PARAPHRASE, Reply(f"<think>{GOOD}", truncated=True)).decision == "verifier_error"


def test_an_untrusted_verifiers_citation_is_moved_to_the_span_with_the_figure():
    evidence = f"Shoes come in a box. {QUOTE}"
    got = verdict(PARAPHRASE, review(("supported", [1])), evidence=evidence, trust="confirmed")
    assert [span.text for span in got.claims[0].spans] == [QUOTE]


def test_a_skipped_statement_fails_and_an_invented_one_is_dropped():
    reply = review(("supported", [2]), ("supported", [1]), ("supported", [1]))
    assert len(verdict(PARAPHRASE, reply).claims) == 1
    got = verdict(f"{PARAPHRASE} Boxes are recycled.", GOOD)
    assert (got.decision, [claim.verified for claim in got.claims]) == ("partial", [True, False])


def test_no_claim_cant_hide_a_figure_or_be_said_by_an_untrusted_verifier():
    reply = review(("no_claim", []))
    assert verdict("Tästä ei ole tietoa.", reply).grade == "A"
    assert verdict("Tästä ei ole tietoa.", reply, trust="confirmed").grade == "F"
    assert verdict("Footwear has 45 days of grace.", reply).grade == "F"


def test_an_untrusted_verifier_must_cite_something_related():
    reply = review(("supported", [1]))
    assert not verdict("Laces are extra.", reply, trust="confirmed").claims[0].verified
    assert verdict("Laces are extra.", reply, trust="full").claims[0].verified


@pytest.mark.parametrize(
    ("reply", "full"),
    [
        (review(("supported", [2]), conflicts=[[1, 2]]), "contradiction"),
        (review(("supported", [2]), conflicts=[[2, 2], [2, 9]]), "accept"),
        (review(("contradicted", [1])), "contradiction"),
        (review(("supported", [2]), parts=[("how long", [])]), "needs_info"),
        (review(("supported", [2]), parts=[("how long", [2]), ("shoes", [])]), "partial"),
    ],
)
def test_findings_stand_alone_only_under_full_trust(reply, full):
    assert verdict(QUOTE, reply, trust="full").decision == full
    assert verdict(QUOTE, reply, trust="confirmed").decision == "accept"


def test_a_trusted_verifier_decides_what_is_answered():
    reply = review(("supported", [2]), parts=[("it", [2])])
    asked = "How long is the grace for footwear?"
    assert verdict(QUOTE, reply, asked).decision == "accept"
    assert verdict(QUOTE, reply, "How much do shoes cost?").decision == "accept"
    assert verdict(QUOTE, reply, asked, trust="confirmed").decision == "needs_info"


def test_the_asker_is_shown_no_words_of_the_verifiers():
    reply = review(("supported", [2]), parts=[("how long", [2]), ("call 555 0199 now", [])])
    assert verdict(f"{QUOTE} It is free.", reply).answer.endswith(f":\n- {ASKED}")


def test_parts_in_the_verifiers_own_words_are_taken_in_order():
    reply = review(("supported", [2]), ("supported", [1]), parts=[("period", [2]), ("payer", [1])])
    asked = "How long do I have to return shoes, and who covers the shipping?"
    assert verdict(f"{QUOTE} Postage is paid by the buyer.", reply, asked).decision == "accept"


def test_an_answer_that_the_draft_overlooked_is_not_called_missing():
    got = verdict("I don't know.", review(("abstains", []), parts=[("how long", [2])]))
    assert (got.decision, got.grade) == ("needs_info", "F")
    assert "doesn't say" not in got.answer
    assert QUOTE in got.answer


def test_a_reply_is_read_by_the_numbers_it_was_recorded_with():
    layout = Layout(spans=((0, 30, 67), (0, 0, 29)), statements=((0, 9), (9, len(PARAPHRASE))))
    recorded = {"layout": layout, "prompt_version": 1}
    got = verdict(PARAPHRASE, Reply(review(("supported", [1]), ("supported", [1])), **recorded))
    assert (got.decision, got.claims[0].spans[0].text) == ("accept", QUOTE)
    half = Reply(review(("supported", [1])), **recorded)
    assert verdict(PARAPHRASE, half).decision == "partial"
