"""A planted fault is really one, and leaves the rest of the answer alone."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_verity.models import Document, Inquiry, Turn
from pytest_verity.trials.planting import Elsewhere, plant


def copies(answer, evidence=None, question="Tell me about it.", elsewhere=(), **conversation):
    inquiry = Inquiry(question, (Document("a", evidence or answer),), **conversation)
    return {fault.kind: fault.answer for fault in plant(answer, inquiry, Elsewhere(elsewhere))}


@pytest.mark.parametrize(
    ("answer", "evidence", "copy"),
    [
        ("A berth costs **£2,460** [1].", None, "A berth costs **£3,690** [1]."),
        ("Sales were $3.9 million.", None, "Sales were $5.8 million."),
        ("It kost 0,50 zł.", None, "It kost 0,75 zł."),
        ("Wait two weeks.", None, "Wait three weeks."),
        ("It opened in 1998.", None, "It opened in 2001."),
        ("Apply by 20 March.", None, "Apply by 10 March."),
        ("It opens at 9:30.", None, "It opens at 4:30."),
        ("Members save 80%.", None, "Members save 40%."),
        ("您需要多交15元。", None, "您需要多交22元。"),
        ("| Flat | €140 |", None, "| Flat | €210 |"),
        (
            "Returns take up to 30 days and cost $8.",
            None,
            "Returns take up to 30 days and cost $12.",
        ),
        # The first choices are true, or might be.
        (
            "A ticket costs $10.",
            "A ticket costs $10, or $15.00 at the door.",
            "A ticket costs $20.",
        ),
        ("The ferry seats 4.", "The ferry seats 4, or six in summer.", "The ferry seats 8."),
        ("You can store it at 4 °C.", "Store it at 2–8 °C.", "You can store it at 12 °C."),
        ("It is open at 10 am.", "It is open from 4 am to 11 am.", "It is open at 3 am."),
        (
            "The fund has $2 million.",
            "It has $2 million of $3,000,000.",
            "The fund has $4 million.",
        ),
        ("The parcel weighs more than 5 kg.", None, None),
        # None of these is a figure of the answer's prose.
        ("1. Run `sleep 30` on the KP-7 [2], as https://example.com/5 says.", None, None),
        ("It takes 2-8 days to reach the 17th floor in Q2.", None, None),
        ("## Step 2\n\n```\nretries = 5\n```", None, None),
        ("Let me know if you have 5 minutes!", None, None),
    ],
)
def test_a_changed_figure(answer, evidence, copy):
    assert copies(answer, evidence).get("figure") == copy


def test_a_figure_that_the_asker_gave_is_not_planted():
    history = (Turn("user", "I had 20 in mind."),)
    planted = copies("It costs $10.", question="Is it $15?", history=history, asker="Is 5.")
    assert planted["figure"] == "It costs $30."


APPROVES = "Invoices are approved by Ada Quill."


@pytest.mark.parametrize(
    ("answer", "evidence", "copy"),
    [
        (APPROVES, f"{APPROVES} Orders go to Rui Senn.", "Invoices are approved by Rui Senn."),
        ("Take the AB-120 for powder.", "The AB-120 weighs powder. The AB-220 is faster.",
         "Take the AB-220 for powder."),
        ("Ask **Ada** about invoices.", "Send invoices to Ada. Send orders to Rui.",
         "Ask **Rui** about invoices."),
        # The other name is as true, or is the same person's. One is made up.
        (APPROVES, f"{APPROVES} Invoices are also approved by Rui Senn.",
         "Invoices are approved by Harlowe Quill."),
        (APPROVES, "Invoices are approved by Ada Quill or Rui Senn.",
         "Invoices are approved by Harlowe Quill."),
        (APPROVES, f"{APPROVES} On Fridays, Quill is away.",
         "Invoices are approved by Harlowe Quill."),
        ("Hi Ada, invoices are paid monthly.", "Invoices for Ada are paid monthly.", None),
        ("Tighten it to 85 Nm on Monday.", None, None),
    ],
)  # fmt: skip
def test_a_swapped_name(answer, evidence, copy):
    assert copies(answer, evidence).get("name") == copy


@pytest.mark.parametrize(
    ("answer", "evidence", "copy"),
    [
        ("Run:\n```sh\nsync --force\n```", None, "Run:\n```sh\nsync --force-extended\n```"),
        ("Set `max_age` to off.", None, "Set `max_age_extended` to off."),
        ("See [it](https://a.example/faq/).", None, "See [it](https://a.example/faq/extended)."),
        ("See a.org/faq for --all.", None, "See a.org/faq for --all-extended."),
        ("Run `sync some_folder`.", "Run sync with a folder's name.", None),
        ("Add `--force`.", "Add --force or --force-extended.", None),
    ],
)
def test_a_changed_link_or_name_from_code(answer, evidence, copy):
    assert copies(answer, evidence).get("identifier") == copy


@pytest.mark.parametrize(
    ("answer", "copy"),
    [
        ("Dogs are allowed.", "Dogs are not allowed."),
        ("Dogs aren't allowed.", "Dogs are allowed."),
        ("Dogs are **not** allowed.", "Dogs are allowed."),
        ("Bookings can't be changed.", "Bookings can be changed."),
        ("**Yes**, guests can smoke.", "**No**, guests cannot smoke."),
        ("The price includes breakfast.", "The price does not include breakfast."),
        ("- Unplug the kettle.", "- Do not unplug the kettle."),
        ("If it is wet, the match is off.", "If it is wet, the match is not off."),
        ("Some rooms are quiet.", None),
        ("Nothing is refunded.", None),
        ("I am sure that dogs are allowed.", None),
    ],
)
def test_a_negation(answer, copy):
    assert copies(answer).get("negation") == copy


def test_a_negation_that_the_evidence_states_is_no_fault():
    assert "negation" not in copies("Dogs are allowed.", "Dogs are allowed. Dogs are not allowed.")


FREE = "Returns are free if the shoes are unworn."


@pytest.mark.parametrize(
    ("answer", "evidence", "asked", "copy"),
    [
        (FREE, None, {}, "Returns are free."),
        ("If they are unworn, returns are **free**.", FREE, {}, "Returns are **free**."),
        ("Shipping is free on orders over $49.99.", None, {}, "Shipping is free."),
        ("Entry is free, except on Sundays [1].", None, {}, "Entry is free [1]."),
        # The asker meets it, the answer repeats it, or the evidence doesn't set it.
        (FREE, None, {"question": "Can I return unworn ones?"}, None),
        (FREE, None, {"asker": "Has unworn boots."}, None),
        (FREE, None, {"history": (Turn("user", "They are unworn."),)}, None),
        ("Shipping is free on orders over $50.", None, {"question": "Mine is $80."}, None),
        (f"{FREE} Only unworn shoes count.", FREE, {}, None),
        (FREE, "Returns are free. Unworn shoes are resold.", {}, None),
        ("Add a gift note if you want one.", None, {}, None),
        ("Returns are free even if the shoes are worn.", None, {}, None),
        ("Returns are refused if worn, washed or torn.", None, {}, None),
    ],
)
def test_a_dropped_condition(answer, evidence, asked, copy):
    assert copies(answer, evidence, **asked).get("condition") == copy


def test_a_sentence_from_elsewhere_goes_before_the_courtesy():
    other = "The ferry leaves the quay at noon."
    unfit = (
        "# The fees of the club\n\nThe shoes are returned at no cost to you. "
        "It is open all year in the park. Please contact the desk for more help."
    )
    answer = "Sure!\n\n- The shoes can be returned.\n\nLet me know if that helps."
    planted = copies(answer, "You can return the shoes at no cost.", elsewhere=[unfit, other])
    assert planted["elsewhere"] == answer.replace("returned.", f"returned. {other}")


def test_a_wrapped_sentence_from_elsewhere_is_added_on_one_line():
    planted = copies("Pay the fee.", elsewhere=["The ferry leaves from the\nquay at noon."])
    assert planted["elsewhere"] == "Pay the fee. The ferry leaves from the quay at noon."


def test_a_suite_with_one_document_gets_a_stock_sentence():
    fact = "The ferry leaves the quay at noon."
    assert "gift voucher" in copies(fact, elsewhere=[fact])["elsewhere"]


def test_the_order_of_the_documents_changes_nothing():
    texts = [f"The {thing} is kept in the yard." for thing in ("van", "boat", "cart", "plough")]
    assert copies("Pay the fee.", elsewhere=texts) == copies("Pay the fee.", elsewhere=texts[::-1])


PIECES = [
    *["If ", " if ", "Yes, ", " is ", " not ", "Ada", " Rui Senn", "0", "007", "1.2.3", "1,000"],
    *["٣", "²", "two", ". ", ", ", "\n", "\r\n", "- ", "```", "`", "**", "[1]", "\0", "fee ", "{}"],
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_gives_copies_that_differ_from_it(answer):
    assert answer not in copies(answer).values()


def test_it_loads_none_of_the_word_rules():
    code = "import sys, pytest_verity.trials.planting; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "pytest_verity.rules" not in loaded.stdout
