"""Under `verity_trust = full`, the verifier judges meaning and the audit checks its accounts."""

import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_verity import Finding
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry, Turn
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Layout, Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings
from tests.pipeline.running import accounts, full_review, review, scripted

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
    assert schema.count('"object"') == schema.count('"additionalProperties": false') == 4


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
def test_the_audit_decides_whether_a_figure_link_or_flag_is_real(real, invented, fault):
    got = verdict(CHATTY.replace(real, invented), *CHATTY_LABELS)
    [claim] = [claim for claim in got.claims if not claim.verified]
    assert (got.grade, claim.settled_by, claim.fault) == ("F", "checks", fault)
    assert "refunds" not in got.answer


def test_the_doubts_go_to_the_verifier_by_number():
    sent = prompt("Ask Priya. The fee is $12, at `desk_b`.").messages[-1]["content"]
    assert 'Doubts:\nD1: statement 2: "$12"\nD2: statement 2: "desk_b"\nStatements:' in sent
    assert "Doubts" not in prompt(QUOTE).messages[-1]["content"]


def test_the_verifier_sees_each_documents_name_and_metadata_but_no_folder_or_key():
    document = Document(
        "file:///srv/kb/shoes.pdf", QUOTE, "Returns", "27", "https://u:p@a.example/r#key=1"
    )
    got, sent = run(Inquiry(ASKED, (document,)), "30 days (shoes.pdf, p. 27).", full_review(YES))
    heading = 'Document 1: name "shoes.pdf", title "Returns", page "27", link "https://a.example/r"'
    assert heading in sent.splitlines()
    assert "Doubts" not in sent
    assert got.decision == "accept"


def test_a_recorded_doubt_is_weighed_against_todays_metadata():
    draft, calls = "You have 30 days (p. 27).", []
    options = Options.of(Settings(mode="api", model="scripted"), Hooks())

    def decision(page):
        def reply(call):
            calls.append(call)
            return Reply(full_review(YES), layout=calls[0].layout)

        inquiry = Inquiry(ASKED, (Document("shoes", QUOTE, page=page),))
        return drive(flow.answer(inquiry, options, draft), reply).verdict.decision

    assert (decision("27"), decision("28")) == ("accept", "needs_info")


def test_the_verifier_is_asked_once_more_about_what_the_audit_rejects():
    draft, calls = "That is 720 hours. Boots are free.", []
    first = full_review(YES, ("unsupported", [], {"why": "Nothing is said\nof boots."}))
    second = full_review(("supported", [1], accounts(("computed", "30 * 24 = 720"))), YES)
    evidence = "Shoes have a limit of 30."
    got = scripted(ASKED, evidence, first, given=draft, calls=calls, second=second)
    assert [(claim.verified, claim.working) for claim in got.verdict.claims] == [
        (True, ("30 * 24 = 720",)),
        (False, ()),
    ]
    assert (got.calls, got.verdict.claims[1].reason) == (2, "Nothing is said of boots.")
    asked = calls[1].prompt().messages[-1]["content"]
    assert 'Statement 1: "720 hours is not in the evidence"' in asked
    assert "Statement 2:" not in asked


@pytest.mark.parametrize("second", [None, "no JSON", full_review(YES), review()])
def test_without_a_better_second_reply_the_first_verdict_stands(second):
    got = scripted(ASKED, SHOES, full_review(YES), given="You have 45 days.", second=second)
    assert (got.verdict.grade, got.calls) == ("F", 1 if second is None else 2)


def test_a_review_that_passes_the_audit_takes_one_call():
    first = full_review(YES, ("unsupported", []), ("contradicted", [1]))
    got = scripted(ASKED, SHOES, first, given=f"{QUOTE} It is $5. It is 45 days.", second="{}")
    assert got.calls == 1


def test_a_trusted_verifier_never_loads_the_rules():
    program = """
import sys
import pytest_verity.plugin.controller, pytest_verity.plugin.worker, pytest_verity.runtime.verity
from tests.pipeline.running import full_review, scripted
for label in ("supported", "unsupported", "inference", "abstains"):
    reply = full_review((label, [1]), parts=[("how long", [1], []), ("who", [], [])])
    scripted("How long, and who?", "It takes 5 days.", "It takes 6 days.", reply, nli_model="m")
sys.exit(any(name.startswith("pytest_verity.rules") for name in sys.modules))
"""
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


@pytest.mark.parametrize(("label", "grade"), [("marked_guess", "B"), ("unmarked_guess", "C")])
def test_the_verifier_says_whether_a_guess_is_marked_in_any_language(label, grade):
    assert verdict("Vermutlich gilt das auch für Stiefel.", (label, [])).grade == grade


@pytest.mark.parametrize(
    ("draft", "label", "parts", "decision", "grade"),
    [
        ("You're welcome!", ASIDE, [], "accept", "A"),
        ("Remember the 30 days!", YES, [], "accept", "A"),
        ("Have $20 on us!", ASIDE, [], "needs_info", "F"),
        ("I don't know.", ("abstains", []), [], "needs_info", "A"),
        (
            "Which shoes do you mean?",
            ASIDE,
            [{"part": "it", "spans": [1], "statements": []}],
            "needs_info",
            "A",
        ),
    ],
)
def test_small_talk(draft, label, parts, decision, grade):
    reply = json.dumps({**json.loads(full_review(label)), "parts": parts})
    got = scripted("Thanks!", SHOES, reply, given=draft).verdict
    assert (got.decision, got.grade) == (decision, grade)


def test_confidence_follows_the_verifier_and_not_the_wording():
    assert verdict("Du hast einen Monat.", YES).confidence == verdict(QUOTE, YES).confidence > 0.8
    assert verdict(QUOTE, ("unsupported", [])).confidence < 0.5


@pytest.mark.parametrize(
    "draft", [f"Boots are free.</reasoning> {QUOTE}", f"{QUOTE} <think>Boots are free."]
)
def test_all_of_a_given_answer_is_judged(draft):
    assert "Boots are free" in prompt(draft).messages[-1]["content"]
    assert verdict(draft, YES).draft == draft


@pytest.mark.parametrize(
    "draft",
    ["Footwear isn't ours after 30 days.", "Priya says you should hurry.", "It probably lasts."],
)
def test_wording_is_the_verifiers_business(draft):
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


@pytest.mark.parametrize(
    ("draft", "label", "grade"),
    [
        ("I couldn't find the weight of the Lavex W200.", "abstains", "A"),
        ("It weighs 70 kg, but I don't know the price.", "abstains", "F"),
        ("For the W100, W200 or 2019 model, I found nothing.", "abstains", "A"),
        ("I don't know, but it is $70 and not refundable.", "abstains", "F"),
        ("Sorry, I couldn't find the 2019 model.", "abstains", "A"),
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


@pytest.mark.parametrize("second", [(), (("supported", [9]),)])
def test_a_statement_that_is_skipped_or_has_no_real_span_fails(second):
    got = verdict(f"You have 30 days. {QUOTE}", YES, *second)
    assert (got.decision, got.grade) == ("partial", "F")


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
        ("You have 30 days [^1].", False),
        ("You have 30 days (see post.md).", False),
        ("You have 30 days [`post.md`].", False),
        ("You have 30 days [post.md](post.md).", False),
        ("You have 30 days [1].\n\n1. returns.md", None),
        ("The range is [1, 30].", None),
        ("You have 30 days (post.md, p. 1).", False),
        ("You have 30 days [doc1]【1:2†source】.", None),
        ("You have 30 days [^1].\n\n[^1]: returns.md", None),
    ],
)
def test_a_citation_holds_if_its_document_supports_the_statement(draft, holds):
    documents = (Document("post.md", "We post daily."), Document("help/returns.md", QUOTE))
    reply = full_review(("supported", [2]), ("no_claim", []))
    got, _ = run(Inquiry(ASKED, documents), draft, reply)
    assert (got.citations_hold, got.decision == "accept") == (holds, holds is not False)


def test_a_citation_covers_the_unmarked_statements_before_it():
    evidence, labels = ["We post daily.", QUOTE], [("supported", [1]), ("supported", [2])]
    assert (
        verdict("We post daily. You have 30 days [1][2].", *labels, evidence=evidence).grade == "A"
    )
    assert (
        verdict("We post daily [1]. You have 30 days [1].", *labels, evidence=evidence).grade == "F"
    )


def test_numbers_dont_count_documents_where_the_evidence_has_its_own():
    assert verdict("You have 30 days [7].", YES, evidence=f"[7] {QUOTE}").decision == "accept"


def test_a_reply_to_the_short_prompt_is_judged_like_any_other():
    def judged(draft, claim, label):
        layout = Layout(
            ((0, 0, len(QUOTE)),), ((draft.index(claim), draft.index(claim) + len(claim)),)
        )
        reply = Reply(review(label, parts=[("it", [1])]), layout=layout, prompt_version=1)
        return scripted(ASKED, QUOTE, reply, given=draft, second="{}")

    got = judged(f"Hi! {QUOTE} Bye!", QUOTE, ("supported", [1]))
    assert (got.verdict.decision, got.older_prompts) == ("accept", True)
    assert judged(QUOTE, QUOTE, ("unsupported", [])).verdict.grade == "F"
    got = judged(f"{QUOTE} See a.example/x.", QUOTE, ("supported", [1]))
    assert (got.verdict.grade, got.calls) == ("F", 1)
