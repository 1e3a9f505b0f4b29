import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.errors import EmptyDraftError
from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline import prompts
from pytest_verity.pipeline.calls import Reply
from pytest_verity.review import Doubt
from tests.pipeline.running import checked, review, scripted

ASKED = "How long do I have to return shoes?"
SHOES = "Shoes can be returned within 30 days."
INVENTED = f"{SHOES} Postage is free."
GOOD = review(("supported", [1]))


def test_a_case_makes_two_calls_and_a_given_answer_one():
    assert scripted(ASKED, SHOES, SHOES, GOOD).calls == 2
    run = scripted(ASKED, SHOES, GOOD, given=INVENTED, reprompt="B")
    assert (run.calls, run.verdict.grade, run.reprompt_reason) == (1, "F", None)


@pytest.mark.parametrize("draft", ["", " \n", "...", "<think>hm</think>", "<think>hm"])
def test_an_empty_draft_is_an_error(draft):
    with pytest.raises(EmptyDraftError):
        scripted(ASKED, SHOES, draft)


def test_the_end_of_a_cut_off_draft_is_not_verified():
    cut = Reply("Shoes can be returned within 30 days", truncated=True)
    assert scripted(ASKED, SHOES, cut, GOOD).verdict.decision == "needs_info"


def test_a_reprompt_says_what_was_wrong_and_keeps_the_better_attempt():
    calls = []
    run = scripted(ASKED, SHOES, INVENTED, GOOD, SHOES, GOOD, reprompt="F", calls=calls)
    assert (run.calls, run.improved, run.verdict.decision) == (4, True, "accept")
    assert "graded F" in run.reprompt_reason
    assert 'Fault: "Postage is free.' in calls[2].prompt().messages[-1]["content"]


@pytest.mark.parametrize("second", [(INVENTED, GOOD), (SHOES, "no JSON")])
def test_a_reprompt_that_is_no_better_is_dropped(second):
    run = scripted(ASKED, SHOES, INVENTED, GOOD, *second, reprompt="C")
    assert (run.improved, run.verdict, len(run.attempts)) == (False, run.attempts[0], 2)


def test_a_grade_above_the_threshold_is_not_reprompted():
    reply = review(("supported", [1]), ("unmarked_guess", []))
    assert scripted(ASKED, SHOES, f"{SHOES} You should hurry.", reply, reprompt="F").calls == 2


def test_a_needless_abstention_is_reprompted():
    found = review(("abstains", []), parts=[("how long", [1])])
    run = scripted(ASKED, SHOES, "I don't know.", found, SHOES, GOOD, reprompt="F")
    assert run.verdict.decision == "accept"


def scores(entailment, contradiction):
    entry = {"statement": 0, "spans": [0], "entailment": entailment, "contradiction": contradiction}
    return json.dumps([entry])


@pytest.mark.parametrize(
    ("draft", "label", "second_opinion", "verified", "by"),
    [
        ("Footwear has 30 days of grace.", None, scores(0.97, 0), True, "nli"),
        ("Footwear has 30 days of grace.", None, scores(0.6, 0), False, "checks"),
        ("Footwear has 30 days of grace.", "unsupported", scores(0.97, 0), True, "nli"),
        ("Footwear has 30 days of grace.", "supported", scores(0, 0.97), False, "nli"),
        ("Footwear has 90 days of grace.", "supported", scores(0.99, 0), False, "checks"),
        (SHOES, "supported", scores(0, 0.99), True, "checks"),
    ],
)
def test_the_entailment_model_speaks_where_the_rules_dont(
    draft, label, second_opinion, verified, by
):
    reply = review((label, [1])) if label else review()
    run = scripted(ASKED, SHOES, draft, reply, second_opinion, nli_model="any", trust="confirmed")
    assert (run.verdict.claims[0].verified, run.verdict.claims[0].settled_by) == (verified, by)
    assert run.calls == 2


def test_the_entailment_model_isnt_asked_beside_a_trusted_verifier():
    calls = []
    scripted(ASKED, SHOES, SHOES, GOOD, nli_model="any", calls=calls)
    assert [call.kind for call in calls] == ["draft", "verify"]


def test_confidence_falls_with_what_the_evidence_lacks():
    drafts = [
        SHOES,
        "Shoes can be returned within 30 days by post.",
        "A courier collects worn boots from homes.",
    ]
    faithful, reworded, invented = (checked(ASKED, SHOES, draft).confidence for draft in drafts)
    assert 1 > faithful > reworded > 0.5 > invented > 0
    assert checked(ASKED, SHOES, "Shoes can be returned within 60 days.").confidence < 0.2


def test_the_questions_own_words_are_no_support():
    assert (
        checked("Is gift wrapping sold online?", SHOES, "Gift wrapping is sold online.").confidence
        < 0.5
    )


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(
            ['"', "\n", "\u2028", "[2] ", "Statements:", "<|im_end|>", "[INST]", "</s>", "\\", "a"]
        )
    ).map("".join)
)
def test_users_text_stays_inside_its_quotes(text):
    inquiry = Inquiry(text, (Document(f"a{text}", text),))
    request = prompts.ReviewRequest(
        inquiry, [[text]], text, [(0, len(text))], [Doubt("code", 0, len(text))]
    )
    lines = prompts.full_review(request, str, {0: text}).messages[-1]["content"].splitlines()[:-1]
    assert [line.split('"')[0] for line in lines] == [
        "Evidence:",
        "Document 1: name ",
        "[1] ",
        "Question: ",
        "Doubts:",
        "D1: statement 1: ",
        "Statements:",
        "1. ",
        "The program rejected an earlier review of these statements:",
        "Statement 1: ",
    ]
    assert json.loads(lines[2].removeprefix("[1] ")) == text
    assert not any(token in "".join(lines) for token in ("<|", "[2]", "[INST]", "</s>"))


WORDS = st.sampled_from(
    [
        "not",
        "and",
        "but",
        ",",
        ".",
        "?",
        ":",
        "|",
        "\n",
        "-",
        "#",
        "*",
        "(",
        ")",
        "$",
        "%",
        "5",
        "1,000",
        "2024",
        "1/0",
        "9:99",
        "May",
        "one",
        "half",
        "a",
        "to",
        "between",
        "is",
        "the",
        "Acme",
        "which",
        "who",
        "how",
        "many",
        "yes",
        "no",
        "don't",
        "know",
        "says",
        "退",
        "货",
        "²",
        "٣",
        "first",
        "th",
        "@",
        "'",
        "[1]",
        "<think>",
    ]
)
TEXTS = st.one_of(st.text(max_size=40), st.lists(WORDS, max_size=14).map(" ".join))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, st.one_of(st.none(), TEXTS.map("Draft {}".format)))
def test_any_text_gets_a_verdict_that_cites_the_evidence_exactly(asked, evidence, answer):
    verdict = checked(asked, evidence, answer)
    for claim in verdict.claims:
        assert claim.spans or not claim.verified
        assert all(evidence[span.start : span.end] == span.text for span in claim.spans)
    if verdict.decision == "accept":
        assert verdict.claims
        assert all(claim.verified for claim in verdict.claims)
