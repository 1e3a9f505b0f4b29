import doctest
import json
from uuid import UUID

import pytest
from fastapi.encoders import jsonable_encoder
from markdown_it import MarkdownIt

from pytest_verity import Claim, Decision, Grade, Result, Span, Trace, User
from pytest_verity.models import Inquiry, Run, Status, Verdict
from tests.runtime.scripted import (
    ADMIN,
    CUSTOMER,
    EVIDENCE,
    INVENTED,
    POLICY,
    QUESTION,
    STAFF,
    STRANGER,
    TRUE,
    Script,
    review,
)

REPROMPTING = {
    **POLICY,
    "verify_response": {**POLICY["verify_response"], "auto_reprompt_threshold": "F"},
}


def reprompted(user):
    script = Script(INVENTED, review("unsupported"), TRUE, review("supported"))
    return script.verity(policy=REPROMPTING).ask(QUESTION, EVIDENCE, user=user)


def result_of(answer, *claims, draft="A draft.", decision=Decision.PARTIAL):
    verdict = Verdict(draft, decision, "a rule", Grade.F, "why", answer, 0.5, claims)
    return Result(Run(Inquiry(QUESTION, ()), verdict, (verdict,)))


def test_the_trace_has_the_badge_both_attempts_and_the_reason():
    result = reprompted(STAFF)
    trace = json.loads(json.dumps(result.to_dict()))["trace"]
    assert (trace["badge"], trace["kept"]) == ("A: Accurate", 1)
    assert [attempt["draft"] for attempt in trace["attempts"]] == [INVENTED, TRUE]
    markdown = MarkdownIt().render(result.trace.to_markdown())
    for told in ("explanation", "reprompt_notice", "reprompt_reason"):
        assert trace[told]
        assert trace[told].replace('"', "&quot;") in markdown
    assert "Attempt 2 (A: Accurate, kept)" in markdown


def test_anyone_else_is_sent_the_answer_and_its_sources_alone():
    result = reprompted(CUSTOMER)
    assert result.trace is None
    assert result.to_dict() == {
        "id": result.id,
        "answer": TRUE,
        "decision": "accept",
        "checked": True,
        "verified": True,
        "claims": [
            {"text": TRUE, "spans": [{"document": "evidence", "start": 0, "end": 37, "text": TRUE}]}
        ],
    }


@pytest.mark.parametrize(
    "verdict",
    [
        f"I can't say: {INVENTED} {EVIDENCE}",
        review("unsupported"),
        review("unsupported").replace(
            '"how many days", "spans": [1]', f'"{EVIDENCE}", "spans": []'
        ),
    ],
    ids=["unreadable", "unsupported", "quoted in a part"],
)
def test_a_withheld_draft_and_uncited_evidence_are_in_no_serialised_form(verdict):
    result = Script(INVENTED, verdict).verity(policy=POLICY).ask(QUESTION, EVIDENCE, user=CUSTOMER)
    assert result.draft == INVENTED
    sent = json.dumps(result.to_dict()) + repr(result) + str(result)
    assert "pineapple" not in sent
    assert "4471" not in sent
    # A framework that is handed the result itself finds nothing to take apart.
    with pytest.raises(ValueError, match="__dict__"):
        jsonable_encoder(result)


def test_claims_and_reasons_are_no_way_round():
    cited, weighed = Span("a", 0, 5, "Cited"), Span("b", 0, 6, "secret")
    result = result_of(
        "Shown. I cannot verify: Doubted.",
        Claim("Shown.", Status.VERIFIED, "checks", "a secret reason", (cited,)),
        Claim("Doubted.", Status.UNSUPPORTED, "checks", "the secret span differs", (weighed,)),
    )
    assert [claim["text"] for claim in result.to_dict()["claims"]] == ["Shown."]
    assert "secret" not in json.dumps(result.to_dict())


def test_verified_claims_are_sent_with_their_spans():
    claim = Claim("The fee is $5.", Status.VERIFIED, "verifier", "", (Span("a", 0, 2, "$5", 1),))
    sent = result_of("The **fee** is $5 [1].", claim).to_dict()["claims"]
    span = {"document": "a", "start": 0, "end": 2, "text": "$5", "chunk": 1}
    assert sent == [{"text": claim.text, "spans": [span]}]


def test_a_trace_marks_the_fault_and_shows_the_working():
    claim = Claim(
        "It is $(74) in all.", Status.REFUTED, "verifier", "", (), "$(74)", ("7 * 9 = 63",)
    )
    trace = result_of("", claim).trace
    html = MarkdownIt().render(trace.to_markdown())
    assert "It is »<strong>$(74)</strong>« in all." in html
    assert "Working: 7 * 9 = 63" in html
    (data,) = trace.to_dict()["attempts"][0]["claims"]
    assert (data["fault"], data["working"]) == ("$(74)", ["7 * 9 = 63"])


def test_escape_characters_are_spelt_out_in_markdown():
    markdown = result_of("", draft="Open \x1b[2J the \u202edoor\x00.").trace.to_markdown()
    assert all(line.isprintable() for line in markdown.split("\n"))
    assert "Open \\x1b[2J the \\u202edoor\\x00." in MarkdownIt().render(markdown)


@pytest.mark.parametrize("documented", [Result, Trace])
def test_the_docstrings_examples_hold(documented):
    (example,) = filter(lambda each: each.examples, doctest.DocTestFinder().find(documented))
    assert doctest.DocTestRunner().run(example).failed == 0


def test_with_no_policy_the_trace_is_for_code_alone():
    result = Script(TRUE, review("supported")).verity().ask(QUESTION, EVIDENCE, user=ADMIN)
    assert result.trace.badge == "A: Accurate"
    assert "trace" not in result.to_dict()
    assert result.trace_for(ADMIN) is None


@pytest.mark.parametrize(
    ("asker", "viewer", "sees"),
    [
        (STAFF, STAFF.model_copy(), True),
        (CUSTOMER, CUSTOMER, False),
        (CUSTOMER, STAFF, False),
        (STAFF, CUSTOMER, False),
        (STAFF, None, False),
        (
            User(id=UUID(int=7), type="internal-user"),
            User(id=str(UUID(int=7)), type="internal-user"),
            True,
        ),
        (CUSTOMER, ADMIN, True),
        (CUSTOMER, User(roles=["content-admin"]), False),
        (User(type="internal-user"), User(type="internal-user"), False),
    ],
)
def test_who_sees_whose_trace(asker, viewer, sees):
    result = reprompted(asker)
    assert (result.trace_for(viewer) is not None) == sees
    assert ("pineapple" in json.dumps(result.to_dict_for(viewer))) == sees


def test_a_trace_says_why_an_answer_was_not_verified():
    result = Script(TRUE).verity(policy=POLICY).ask(QUESTION, EVIDENCE, user=STRANGER)
    assert "user_types" not in json.dumps(result.to_dict())
    trace = result.trace_for(ADMIN)
    assert trace.badge == "Not verified"
    assert "'guest' is not in user_types" in trace.explanation


def test_text_stays_text_in_markdown():
    text = "# <b>x</b> ![a](http://127.0.0.1/a) *b* `c` &amp; \\\n\n- d"
    claim = Claim(text, Status.UNSUPPORTED, "checks", text, (Span(text, 0, 1, text),))
    tokens = MarkdownIt().parse(result_of("", claim, draft=text).trace.to_markdown())
    inline = [child for token in tokens for child in token.children or ()]
    shown = "".join(child.content for child in inline if child.type == "text")
    assert shown.count(" ".join(text.split())) == 5
    assert not {"image", "link_open", "html_inline", "em_open"} & {child.type for child in inline}
