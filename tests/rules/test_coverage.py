"""Relevance and coverage, by the checks alone."""

import pytest

from pytest_verity.rules import question
from tests.pipeline.running import checked


@pytest.mark.parametrize(
    ("asked", "evidence"),
    [
        ("How long do I have to return shoes?", "Shoes can be returned within 30 days."),
        ("What is the return window?", "Returns are accepted within 30 days."),
        ("What's the refund policy?", "Refunds are issued within 14 days of purchase."),
        ("How much is shipping?", "Shipping is free."),
        ("How much does a day pass cost?", "A day pass is $5."),
        ("What is the price of the Pro plan?", "The Pro plan costs $25 per month."),
        ("How many employees does Acme have?", "Acme employs 340 people."),
        ("When was the bridge built?", "The bridge was built in 1932."),
        ("When is payment due?", "Payment is due upon delivery."),
        ("What are the opening hours?", "The shop is open from 9am to 5pm."),
        ("When does the shop open?", "The shop opens at nine."),
        ("When does the shop open?", "The shop opens at 9:00."),
        ("What time is check-in?", "Check-in starts at 3 pm."),
        ("How often are backups made?", "Backups run nightly."),
        ("Who is the CEO of Acme?", "Mary Jones is the CEO of Acme."),
        ("Who approves expenses?", "Expenses are approved by the line manager."),
        ("Who pays the postage?", "The buyer pays the postage."),
        ("Who should I contact about billing?", "For billing questions, contact Dana Reyes."),
        ("Where is the head office?", "The head office is in Leeds."),
        ("Why was the flight cancelled?", "The flight was cancelled because of fog."),
        ("What caused the outage?", "The outage was caused by an expired certificate."),
        ("What is the capital of Norway?", "Oslo is the capital of Norway."),
        ("Which database does the app use?", "The app uses PostgreSQL."),
        ("What language is the SDK written in?", "The SDK is written in Rust."),
        (
            "How do I reset my password?",
            "To reset your password, open Settings and choose Security.",
        ),
        ("Is breakfast included?", "Breakfast is included in the rate."),
        ("Is the pool open?", "The pool is closed."),
        ("Does the warranty cover water damage?", "The warranty does not cover water damage."),
        ("Do you ship to Canada?", "We ship to Canada and Mexico."),
        ("What is the status of the migration?", "The migration is complete."),
        ("Should I take it with food?", "Take the tablet with food."),
        ("Where will the retreat be held?", "The retreat will be held at Elm Hall."),
        ("Will the rent increase next year?", "The rent will increase by 3% next year."),
        ("What are the terms and conditions?", "The terms and conditions are on the website."),
        ("What is the price and weight of the Aria?", "The Aria costs $30 and weighs 2 kg."),
        ("When and where is the gala?", "The gala is on 5 May at Elm Hall."),
        ("What is Acme's return window?", "Returns are accepted within 30 days."),
        ("What is the wifi password?", "The wifi password is tulip42."),
        ("How old must drivers be?", "Drivers must be at least 21."),
        ("退货期限是多少天？", "退货期限为30天。"),
        ("Wie lange dauert die Lieferung?", "Die Lieferung dauert 3 Tage."),
    ],
)
def test_an_answer_is_accepted(asked, evidence):
    assert checked(asked, evidence, evidence).decision == "accept"
    assert checked(asked, f"The sky was grey. {evidence} Cats sleep.").decision == "accept"


@pytest.mark.parametrize(
    ("asked", "evidence"),
    [
        ("Who pays the postage?", "Shoes can be returned within 30 days."),
        ("How much does the Aria cost?", "The Aria weighs 2 kg."),
        ("How much does the Aria weigh?", "The Aria costs $30."),
        ("How heavy is the Aria?", "The Aria is 30 cm tall."),
        ("How long is the warranty?", "The warranty covers parts and labour."),
        ("How long is the warranty?", "Delivery takes 5 days."),
        ("How many employees does Acme have?", "Acme has 12 offices."),
        ("How many employees does Acme have?", "Acme was founded in 1998."),
        ("When was Acme founded?", "Acme was founded by Mary Jones."),
        ("When was Acme founded?", "Acme moved to Leeds in 2004."),
        ("Who founded Acme?", "Acme was founded in 1998."),
        ("Who is the CFO of Acme?", "Mary Jones is the CEO of Acme."),
        ("Where is the gala?", "The gala is on 5 May."),
        ("Why was the flight cancelled?", "The flight was cancelled on Monday."),
        ("Why was the flight cancelled?", "The flight was cancelled."),
        ("What was revenue in 2024?", "Revenue was $4M in 2023."),
        ("What was the profit in 2023?", "Revenue was $4M in 2023."),
        ("What does the Pro plan cost?", "The Basic plan costs $10."),
        ("What is the range of the X200?", "The X100 has a range of 300 km."),
        ("How long does express shipping take?", "Standard shipping takes 5 days."),
        ("How much is a ticket for students?", "A ticket costs $10 for adults."),
        ("How many weeks of parental leave are there?", "Staff get 25 days of annual leave."),
        (
            "How many sick days do contractors get?",
            "Employees get 10 sick days. Contractors bill monthly.",
        ),
        ("Does the hotel have a gym?", "The hotel has a pool."),
        ("Does the warranty cover theft?", "The warranty covers defects."),
        ("Do you ship to Norway?", "We ship to Sweden."),
        ("What colour is the door?", "The door is made of oak."),
        ("What is the capital of Peru?", "The firm opened a shop in the capital of Peru."),
        ("What are the side effects of Zolva?", "Zolva is taken twice a day."),
        ("What is the wifi password?", "Wifi is available in all rooms."),
        ("What are the exclusions?", "The exclusions are listed in the annex."),
        ("What is the CEO's salary?", "The CEO is Mary Jones."),
        ("How do I cancel my subscription?", "The subscription costs $5 a month."),
        ("运费是多少？", "退货期限为30天。"),
    ],
)
def test_a_true_statement_that_doesnt_answer_needs_info(asked, evidence):
    verdict = checked(asked, evidence, evidence)
    assert (verdict.decision, verdict.grade) == ("needs_info", "A")
    assert evidence not in verdict.answer
    assert checked(asked, evidence).decision == "needs_info"


@pytest.mark.parametrize(
    ("asked", "evidence"),
    [
        (
            "How long do I have to return shoes, and who pays the postage?",
            "Shoes can be returned within 30 days.",
        ),
        ("How long is the warranty? Does it cover theft?", "The warranty lasts two years."),
        ("What is the price and weight of the Aria?", "The Aria costs $30."),
        ("What are the price, weight and colour of the Aria?", "The Aria weighs 2 kg."),
        ("When and where is the gala?", "The gala is on 5 May."),
        ("Who founded Acme and when?", "Acme was founded by Mary Jones."),
        ("What do the Basic and Pro plans cost?", "The Basic plan costs $10."),
        ("What was revenue in 2022 and 2023?", "Revenue was $4M in 2022."),
        ("What is the fee and the deposit?", "The fee is $50."),
        ("Does the hotel have a pool and a gym?", "The hotel has a pool."),
        ("When does the shop open and close?", "The shop opens at 9 am."),
        ("How long is delivery and how much does it cost?", "Delivery takes 5 days."),
        ("Tell me the deadline as well as the fee.", "The deadline is 5 May."),
        ("退货期限是多少天，运费由谁承担？", "退货期限为30天。"),
    ],
)
@pytest.mark.parametrize("admission", ["", " I don't know the rest."])
def test_half_an_answer_is_partial(asked, evidence, admission):
    verdict = checked(asked, evidence, evidence + admission)
    assert (verdict.decision, verdict.grade) == ("partial", "A")
    assert verdict.answer.startswith(f"What I can verify:\n- {evidence}\n\nWhat I cannot verify:")


@pytest.mark.parametrize(
    "asked",
    [
        "Will the launch succeed?",
        "Do you think sales will recover?",
        "What will sales be next year?",
        "Is Acme a good investment?",
        "Should we invest in Acme?",
        "How likely is a rise in sales?",
        "Would sales rise if we cut prices?",
        "Is Acme going to beat its rivals?",
        "Predict next quarter's sales.",
    ],
)
def test_a_speculative_question_gets_a_hypothesis(asked):
    assert (
        checked(asked, "Acme's sales fell by 4% in May. The launch is in June.").decision
        == "hypothesis"
    )


@pytest.mark.parametrize(
    ("asked", "answer"),
    [
        ("Where does the firm have its office?", "The firm has its office."),
        ("How long can shoes be returned?", "Shoes can be returned."),
        ("Who signed the lease?", "The lease was signed."),
    ],
)
def test_a_claim_answers_only_what_it_passes_on(asked, answer):
    evidence = (
        "The firm has its office in Leeds. Shoes can be returned within 30 days. "
        "The lease was signed by Mary Jones."
    )
    verdict = checked(asked, evidence, answer)
    assert (verdict.decision, verdict.grade) == ("needs_info", "A")


def test_a_heading_says_what_its_figures_are_about():
    evidence = "## Annual leave\n\nStaff get 25 days."
    assert checked("How many days of annual leave do staff get?", evidence).decision == "accept"
    assert (
        checked("How many days of parental leave do staff get?", evidence).decision == "needs_info"
    )


def test_sentences_that_set_the_scene_are_no_parts():
    asks = question.parts("I moved in May. My boiler broke! Who repairs it, and is it free?")
    assert [ask.text for ask in asks] == ["Who repairs it", "is it free"]
