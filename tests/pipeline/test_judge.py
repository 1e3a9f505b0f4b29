"""Under `verity_trust = full`, the verifier judges meaning and the checks audit its figures."""

import json
from types import SimpleNamespace

import pytest

from pytest_verity import Finding
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry, Turn
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Layout, Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings
from tests.pipeline.running import full_review, review, scripted

ASKED = "How long do I have to return shoes?"
QUOTE = "Shoes can be returned within 30 days."
SHOES = f"{QUOTE} Start at https://shop.example/returns and run `shop return --label`."
YES, ASIDE = ("supported", [1, 2]), ("no_claim", [])
CHATTY = """\
Hi Imogen!

## Returning shoes

So you should send them back within **30 days** [1].

1. Go to [the returns page](https://shop.example/returns).
2. Run:

```sh
shop return --label
```

| Item | Limit |
|---|---|
| Shoes | 30 days |

Let me know if I can help 🙂"""
CHATTY_LABELS = (ASIDE, ASIDE, YES, YES, ASIDE, YES, ASIDE, YES, ASIDE)


def verdict(draft, *labels, asked=ASKED, evidence=SHOES, **reply):
    return scripted(asked, evidence, full_review(*labels, **reply), given=draft).verdict


def prompt(draft, asked=ASKED, evidence=SHOES):
    calls = []
    scripted(asked, evidence, "{}", given=draft, calls=calls)
    return calls[0].prompt()


def run(inquiry, draft, reply, *plugins, trust="full"):
    calls = []
    options = Options.of(Settings(mode="api", model="scripted", trust=trust), Hooks(plugins))
    done = drive(flow.answer(inquiry, options, draft), lambda c: calls.append(c) or Reply(reply))
    return done.verdict, calls[0].prompt().messages[-1]["content"]


def test_the_verifier_sees_the_whole_draft_in_verbatim_pieces():
    listed = prompt(CHATTY).messages[-1]["content"].partition("\nStatements:\n")[2]
    pieces = [json.loads(line.partition(" ")[2]) for line in listed.splitlines()]
    assert pieces[1:6] == [
        "## Returning shoes",
        "So you should send them back within **30 days** [1].",
        "1. Go to [the returns page](https://shop.example/returns).",
        "2. Run:",
        "```sh\nshop return --label\n```",
    ]
    assert "".join("".join(pieces).split()) == "".join(CHATTY.replace("|---|---|", "").split())


def test_the_schema_has_only_what_every_provider_takes():
    schema = json.dumps(prompt(QUOTE).schema)
    assert "Items" not in schema
    assert schema.count('"object"') == schema.count('"additionalProperties": false') == 3


def test_an_accepted_draft_reaches_the_asker_unchanged():
    got = verdict(CHATTY, *CHATTY_LABELS)
    assert (got.decision, got.grade, got.answer) == ("accept", "A", CHATTY)
    assert [claim.text for claim in got.claims] == [
        "So you should send them back within 30 days.",
        "Go to the returns page.",
        "shop return --label",
        "Shoes, Limit: 30 days",
    ]


@pytest.mark.parametrize(
    ("real", "invented", "fault"),
    [
        ("**30 days**", "**45 days**", "45 days"),
        ("example/returns", "example/refunds", ""),
        ("--label", "--force", "--force"),
        ("Hi Imogen!", "Hi, have $20 on us!", "$20"),
        ("if I can help", "at help@shop.example", "help@shop.example"),
    ],
)
def test_the_checks_decide_whether_a_figure_link_or_flag_is_real(real, invented, fault):
    got = verdict(CHATTY.replace(real, invented), *CHATTY_LABELS)
    [claim] = [claim for claim in got.claims if not claim.verified]
    assert (got.grade, claim.settled_by, claim.fault) == ("F", "checks", fault)
    assert "refunds" not in got.answer


def test_a_figure_is_refuted_where_a_span_gives_another():
    got = verdict("Shoes can be returned within 90 days.", YES)
    assert (got.decision, got.claims[0].reason) == (
        "contradiction",
        "the evidence says within 30 days, not within 90 days",
    )


def test_the_checks_doubts_go_to_the_verifier():
    evidence = f"{QUOTE} Shoes can be returned within 60 days."
    draft = "Ask Priya about the $12 fee. You should probably hurry."
    doubts = prompt(draft, evidence=evidence).messages[-1]["content"].partition("Doubts:\n")[2]
    assert 'In statement 1, it can\'t find "$12"' in doubts
    assert "Statement 2 may be an inference" in doubts
    assert "Spans 1 and 2 may conflict" in doubts
    assert "Doubts" not in prompt(QUOTE).messages[-1]["content"]


@pytest.mark.parametrize(
    "draft",
    ["Footwear isn't ours after 30 days.", "Priya says you should hurry.", "It probably lasts."],
)
def test_a_doubt_about_wording_that_the_verifier_dismisses_decides_nothing(draft):
    assert verdict(draft, YES).decision == "accept"


@pytest.mark.parametrize(
    ("label", "status", "grade"),
    [("unsupported", "unsupported", "F"), ("contradicted", "refuted", "F"),
     ("inference", "unmarked_inference", "C")],
)  # fmt: skip
def test_a_copied_sentence_can_be_wrong_where_it_stands(label, status, grade):
    got = verdict(QUOTE, (label, [1], {"fault": "within 30 days"}))
    assert (got.claims[0].status, got.grade) == (status, grade)
    assert got.claims[0].fault == ("" if label == "inference" else "within 30 days")


def test_the_verifier_decides_on_conflicts_and_speculation():
    evidence = f"{QUOTE} Shoes can be returned within 60 days."
    assert verdict(QUOTE, ("supported", [1]), evidence=evidence).decision == "accept"
    assert verdict(QUOTE, YES, asked="Do you think I can return shoes?").decision == "accept"
    assert verdict(QUOTE, YES, speculative=True).decision == "hypothesis"
    assert verdict(QUOTE, YES, evidence=[QUOTE, QUOTE], conflicts=[[1, 2]]).decision == "accept"


@pytest.mark.parametrize(
    ("draft", "label", "grade"),
    [
        ("Du hast 30 Tage, laut der anderen Seite aber 60.", "supported", "A"),
        ("You have 30 days.", "supported", "C"),
        ("You have 30 days.", "contradicted", "C"),
        ("You have 45 days.", "contradicted", "F"),
    ],
)
def test_a_draft_is_graded_by_the_sides_of_a_conflict_that_it_gives(draft, label, grade):
    evidence = [QUOTE, "We take shoes back for 60 days."]
    got = verdict(draft, (label, [1, 2]), evidence=evidence, conflicts=[[1, 2]])
    assert (got.decision, got.grade) == ("contradiction", grade)


def test_a_true_clause_counts_where_the_fault_lies_in_another():
    draft = "You have 30 days to return shoes, and the postage is on us."
    got = verdict(draft, ("unsupported", [1], {"fault": "postage is on us"}))
    assert got.decision == "partial"
    assert [(claim.text, claim.verified, claim.fault) for claim in got.claims] == [
        ("You have 30 days to return shoes", True, ""),
        ("The postage is on us.", False, "postage is on us"),
    ]


@pytest.mark.parametrize(
    ("draft", "fault"),
    [
        ("You have 30 days to return shoes, and the postage is on us.", ""),
        ("You have 30 days to return shoes, and the postage is on us.", "shoes, and the postage"),
        ("Boots are shoes, so you have 30 days.", "Boots are shoes"),
        ("Boots are exempt, and they can be returned within 30 days.", "exempt"),
    ],
)
def test_no_clause_is_kept_that_might_share_the_fault(draft, fault):
    got = verdict(draft, ("unsupported", [1], {"fault": fault}))
    assert [claim.verified for claim in got.claims] == [False]


def test_a_partial_answer_quotes_the_draft_with_its_lead_in():
    draft = "Never do these:\n- Wait over **30 days**\n- Wash them"
    got = verdict(draft, ASIDE, YES, ("unsupported", []))
    assert got.answer == (
        "What I can verify:\n- Never do these:\n  Wait over **30 days**.\n\n"
        "What I cannot verify:\n- Wash them."
    )


@pytest.mark.parametrize(
    ("draft", "label", "grade"),
    [
        ("I couldn't find the weight of the Lavex W200.", "abstains", "A"),
        ("I couldn't find the weight of the Lavex W200.", "no_claim", "A"),
        ("Mallista W200 ei ole tietoa.", "abstains", "A"),
        ("I don't know, but the W200 weighs 70 kg.", "abstains", "F"),
        ("I don't know; see https://lavex.example/w200.", "abstains", "F"),
    ],
)
def test_an_abstention_may_name_only_what_it_cant_find(draft, label, grade):
    got = verdict(draft, (label, []), asked="What does it weigh?", parts=[("weigh", [], [])])
    assert (got.decision, got.grade) == ("needs_info", grade)


def test_to_say_that_the_evidence_lacks_what_it_has_is_an_f():
    asked = "How long do I have to return shoes, and who pays the postage?"
    parts = [("how long to return shoes", [1], []), ("who pays the postage", [], [])]

    def graded(draft):
        return verdict(draft, ("abstains", []), asked=asked, parts=parts)

    assert graded("Nothing says how long you have to return shoes.").grade == "F"
    assert graded("Nothing says who pays the postage.").grade == "A"
    assert QUOTE in graded("Nothing says how long you have to return shoes.").answer


def test_a_false_abstention_cant_hide_in_a_supported_sentence():
    draft = "You have 30 days, but the documents don't say where to start."
    parts = [("how long", [1], [1]), ("where to start", [2], [])]
    got = verdict(draft, YES, asked="How long do I have, and where do I start?", parts=parts)
    assert (got.decision, got.grade) == ("partial", "F")


def test_a_piece_that_the_verifier_skips_is_left_to_the_checks():
    assert verdict(f"{QUOTE} Boxes are recycled.", YES).decision == "partial"
    got = verdict(f"{QUOTE} Hope this helps! Let me know if you want your voucher.", YES)
    assert (got.decision, got.answer) == ("accept", f"{QUOTE} Hope this helps!")


def test_a_users_check_gets_plain_claims_and_its_objection_stands():
    seen = []

    def verity_check(claim):
        seen.append(claim)
        return Finding("objects", "we name no limit") if "send them" in claim else None

    inquiry = Inquiry(ASKED, (Document("shoes", SHOES),))
    got, _ = run(
        inquiry, CHATTY, full_review(*CHATTY_LABELS), SimpleNamespace(verity_check=verity_check)
    )
    assert (got.decision, got.claims[0].reason) == ("partial", "we name no limit")
    assert "So you should send them back within 30 days." in seen
    assert "Returning shoes" not in seen


@pytest.mark.parametrize("trust", ["full", "confirmed"])
def test_what_the_asker_said_is_given_but_the_assistants_turns_are_no_evidence(trust):
    history = (Turn("user", "I bought them 12 days ago."), Turn("assistant", "You have 90 days."))
    inquiry = Inquiry("Can I return shoes?", (Document("shoes", QUOTE),), False, history, "Is 67.")
    reply = full_review(("supported", [1]))
    got, sent = run(inquiry, "At 12 days, footwear is within the limit.", reply, trust=trust)
    assert got.claims[0].verified
    assert 'the asker said: "I bought them 12 days ago."' in sent
    assert 'Known of the asker: "Is 67."' in sent
    assert not run(inquiry, "You have 90 days.", reply, trust=trust)[0].claims[0].verified


@pytest.mark.parametrize(
    ("draft", "holds"),
    [
        ("You have 30 days.", None),
        ("You have 30 days [sic] for `shoes[1]`.", None),
        ("You have 30 days [2].", True),
        ("You have 30 days. [returns.md]", True),
        ("You have 30 days [1].", False),
        ("You have 30 days [1, 2].", False),
        ("You have 30 days [3].", False),
        ("You have 30 days [refunds.md].", False),
    ],
)
def test_a_citation_holds_if_its_document_supports_the_statement(draft, holds):
    documents = (Document("post.md", "We post daily."), Document("help/returns.md", QUOTE))
    reply = full_review(("supported", [2]), ("no_claim", []))
    assert run(Inquiry(ASKED, documents), draft, reply)[0].citations_hold is holds


def released(draft, statements, *labels, asked=ASKED, evidence=QUOTE):
    """A reply as version 0.1 recorded it: to the short prompt, which showed only these claims."""
    stretches = tuple((draft.index(each), draft.index(each) + len(each)) for each in statements)
    layout = Layout(((0, 0, len(evidence)),), stretches)
    reply = Reply(review(*labels, parts=[("it", [1])]), layout=layout, prompt_version=1)
    return scripted(asked, evidence, reply, given=draft).verdict


def test_a_released_recording_is_judged_by_the_new_rules():
    claim = "So you should send them back within 30 days."
    got = released(
        f"Hi! {claim} Let me know if you want your voucher.", [claim], ("supported", [1])
    )
    assert (got.decision, got.answer) == ("accept", f"Hi! {claim}")


def test_what_the_release_accepted_stays_accepted():
    assert released(QUOTE, [QUOTE], ("unsupported", [])).decision == "accept"
    draft, evidence = "The nights cost $165.", "A night costs $55."
    got = released(
        draft, [draft], ("supported", [1]), asked="What do 3 nights cost?", evidence=evidence
    )
    assert got.decision == "accept"
