"""The flow treats our prompt, a given text and an app alike."""

from dataclasses import replace

from pytest_verity.hooks import Hooks
from pytest_verity.models import Document, Inquiry, Turn
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Draft, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

ASKED = "Within how many days can shoes be returned?"
TRUE, WRONG = "Shoes can be returned within 30 days.", "Shoes can be returned within 90 days."
INQUIRY = Inquiry(ASKED, (Document("a", TRUE),))
OPTIONS = Options.of(Settings(reprompt="F"), Hooks())


class Scripted:
    takes_feedback = True

    def __init__(self, *drafts):
        self.drafts = list(drafts)
        self.asked = []

    def __call__(self, inquiry, feedback):
        self.asked.append(inquiry)
        return self.drafts.pop(0)


def test_the_run_has_the_evidence_and_values_of_the_attempt_that_was_kept():
    app = Scripted(
        Draft(WRONG, returned={"try": 1}, tokens=5),
        Draft(
            TRUE, documents=(Document("b", TRUE),), retrieved=True, returned={"try": 2}, tokens=7
        ),
    )
    run = drive(flow.answer(INQUIRY, OPTIONS, app), None)
    assert (run.improved, run.retrieved, run.returned) == (True, True, {"try": 2})
    assert (run.inquiry.documents[0].id, run.calls, run.tokens) == ("b", 0, 12)


def test_an_empty_second_draft_keeps_the_first():
    run = drive(flow.answer(INQUIRY, OPTIONS, Scripted(Draft(WRONG), Draft("..."))), None)
    assert (run.verdict.draft, len(run.attempts), run.reprompt_reason) == (WRONG, 1, None)


def test_each_text_is_redacted_exactly_once():
    app = Scripted(Draft("d", documents=(Document("b", "r"),), returned={"notes": ["n", 1]}))
    options = replace(OPTIONS, redact=lambda text: f"{text}!", reprompt=None)
    inquiry = Inquiry("q", (Document("a", "e"),), history=(Turn("user", "h"),), asker="a")
    run = drive(flow.answer(inquiry, options, app), None)
    assert app.asked == [Inquiry("q!", (Document("a", "e!"),), False, (Turn("user", "h!"),), "a!")]
    assert run.inquiry == replace(app.asked[0], documents=(Document("b", "r!"),))
    assert (run.verdict.draft, run.returned) == ("d!", {"notes": ["n!", 1]})


def test_an_inquiry_with_no_conversation_is_matched_as_it_always_was():
    assert flow.inputs_of(INQUIRY) == {"question": ASKED, "evidence": [TRUE], "pressure": False}
