import json
from uuid import UUID

import pytest
from fastapi.encoders import jsonable_encoder
from markdown_it import MarkdownIt

from pytest_verity import Claim, Decision, Grade, Result, Span, User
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


def result_of(answer, *claims, draft="A draft."):
    verdict = Verdict(draft, Decision.PARTIAL, "a rule", Grade.F, "why", answer, 0.5, claims)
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
        Claim("A secret, true but left out.", Status.VERIFIED, "checks", "", (weighed,)),
        Claim("Doubted.", Status.UNSUPPORTED, "checks", "the secret span differs", (weighed,)),
    )
    assert [claim["text"] for claim in result.to_dict()["claims"]] == ["Shown."]
    assert "secret" not in json.dumps(result.to_dict())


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
