"""Each check's opinion: evidence, then the claim."""

import pytest

from pytest_verity.rules.builtin import verity_check
from pytest_verity.rules.index import Evidence
from tests.pipeline.running import inquiry

TABLE = "| Plan | Price | Seats |\n|---|---|---|\n| Basic | $10 | 3 |\n| Pro | $25 | 10 |"
HEADINGS = "## Basic plan\nStorage is 5 GB.\n\n## Pro plan\nStorage is 50 GB."
TICKETS = "Tickets cost $10 for adults and $5 for children."


def opinion(evidence, claim, question="What do you know?"):
    finding = verity_check(claim, Evidence(inquiry(question, evidence).documents), question)
    return finding.opinion if finding else None


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Shoes can be returned within 30 days.", "You can return shoes within thirty days."),
        ("Revenue was $1.2 million.", "Revenue was $1,200,000."),
        ("Revenue was $15M in 2023.", "In 2023, revenue was 15 million dollars."),
        ("Revenue was USD 2.5bn.", "Revenue was $2,500 million."),
        ("The fee is EUR40.", "The fee is €40."),
        ("The budget is €40k.", "The budget is 40,000 euros."),
        ("Churn rose to 12 per cent.", "Churn rose to 12%."),
        ("The trial lasts two weeks.", "The trial lasts 14 days."),
        ("The warranty lasts 24 months.", "The warranty lasts two years."),
        ("The call takes half an hour.", "The call takes 30 minutes."),
        ("The parcel weighs 1.5 kg.", "The parcel weighs 1500 g."),
        ("The hall has two hundred and fifty seats.", "The hall has 250 seats."),
        ("The hall has twenty-five doors.", "The hall has 25 doors."),
        ("The launch is on 2025-03-04.", "The launch is on March 4, 2025."),
        ("The launch is on the 4th of March 2025.", "The launch is on 4 March."),
        ("The shop opens at 14:30.", "The shop opens at 2:30 p.m."),
        ("The shop opens at noon.", "The shop opens at 12pm."),
        ("The shop is open from 9am to 5pm.", "The shop is open 09:00-17:00."),
        ("Delivery takes 3-5 business days.", "Delivery takes three to five business days."),
        ("Bags may weigh no more than 23 kg.", "Bags may weigh at most 23 kg."),
        ("Drivers must be at least 21 years old.", "Drivers must be at least 21 years old."),
        ("Samples are kept at -20 °C.", "Samples are kept at minus 20 degrees Celsius."),
        ("Pets are not allowed.", "Pets aren't allowed."),
        ("Submit claims within 45 days.", "You have 45 days to submit a claim."),
        ("We offer free shipping.", "Shipping is free."),
        ("The bread is gluten-free.", "The bread is gluten-free."),
        ("The plan is $10 per month.", "The plan costs $10 a month."),
        ("The monthly fee is $12.", "The monthly fee is $12 per month."),
        ("Acme acquired Bolt in 2020.", "Bolt was acquired by Acme in 2020."),
        ("The Aria kettle is red. It holds 2 litres.", "The Aria kettle holds 2 litres."),
        ("The plan costs $10 and includes support.", "The plan includes support."),
        ("The Basic plan costs $10 and the Pro plan costs $25.", "The Pro plan costs $25."),
        (TICKETS, "Tickets cost $5 for children."),
        (TABLE, "The Pro plan costs $25."),
        (HEADINGS, "Storage on the Pro plan is 50 GB."),
        ("The kit includes:\n- a charger\n- a case", "The kit includes a charger."),
        ("Rinse the filter every two weeks.", "You should rinse the filter every two weeks."),
        ("Shoes can be returned within 30 days.", "Yes, shoes can be returned within 30 days."),
        ("Die Lieferung dauert 3 Tage.", "Die Lieferung dauert 3 Tage."),
        ("退货期限为30天。运费由买家承担。", "退货期限为30天。"),
        ("退货期限为三十天。", "退货期限为30天。"),
        ("返品は30日以内に可能です。送料は無料です。", "送料は無料です。"),
        ("Возврат возможен в течение 30 дней.", "Возврат возможен в течение 30 дней."),
    ],
)
def test_confirms_what_a_span_states(evidence, claim):
    assert opinion(evidence, claim) == "confirms"


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Shoes can be returned within 30 days.", "Shoes can be returned within 60 days."),
        ("Shoes can be returned within 30 days.", "Shoes can be returned within 30 weeks."),
        ("Shoes can be returned within 30 days.", "You have 14 days to return shoes."),
        ("Revenue was $15M.", "Revenue was $75M."),
        ("Revenue was $15 million.", "Revenue was $15 billion."),
        ("The fee is $30.", "The fee is €30."),
        ("Shipping costs $5.", "Shipping is free."),
        ("Parking is free of charge.", "Parking costs £3."),
        ("The plan costs $10 per month.", "The plan costs $10 per year."),
        ("The dose is 5 mg.", "The dose is 5 g."),
        ("The parcel weighs 30 kg.", "The parcel weighs 30 lb."),
        ("Margin was 4.5%.", "Margin was 45%."),
        ("Samples are kept at -20 °C.", "Samples are kept at 20 °C."),
        ("The team has five engineers.", "The team has six engineers."),
        ("Take two tablets daily.", "Take one tablet daily."),
        ("The launch is on 4 March 2025.", "The launch is on 4 April 2025."),
        ("The company was founded in 1998.", "The company was founded in 1989."),
        ("The shop opens at 9 am.", "The shop opens at 9 pm."),
        ("Bins are collected on Monday.", "Bins are collected on Thursday."),
        ("The CEO is Mary Jones.", "The CEO is John Smith."),
        ("The CEO is Mary Smith.", "The CEO is John Smith."),
        ("The head office is in Leeds.", "The head office is in York."),
        ("Pets are not allowed in the hotel.", "Pets are allowed in the hotel."),
        ("Pets are allowed in the hotel.", "No pets are allowed in the hotel."),
        ("Smoking is prohibited.", "Smoking is allowed."),
        ("The deposit is non-refundable.", "The deposit is refundable."),
        ("Interns are ineligible for the bonus.", "Interns are eligible for the bonus."),
        ("The request was rejected.", "The request was approved."),
        ("Sales rose by 5%.", "Sales fell by 5%."),
        ("The warranty does not cover water damage.", "The warranty covers water damage."),
        ("The Basic plan costs $10. The Pro plan costs $25.", "The Pro plan costs $10."),
        ("The Basic plan costs $10 and the Pro plan costs $25.", "The Basic plan costs $25."),
        ("Revenue was $4M in 2022. Revenue was $5M in 2023.", "Revenue was $4M in 2023."),
        ("Adults pay $10, children $5.", "Children pay $10."),
        (TICKETS, "Tickets cost $10 for children."),
        (TABLE, "The Pro plan costs $10."),
        (HEADINGS, "Storage on the Basic plan is 50 GB."),
        ("The sales target was $5M. Sales were $4M.", "Sales were $5M."),
        ("退货期限为30天。", "退货期限为60天。"),
        ("La entrada cuesta 7 euros.", "La entrada cuesta 9 euros."),
    ],
)
def test_refutes_another_value_for_the_same_thing(evidence, claim):
    assert opinion(evidence, claim) == "refutes"


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Shoes can be returned within 30 days.", "Postage costs $5."),
        ("Express shipping takes 2 days.", "Shipping takes 5 days."),
        ("The fee for students is $5.", "The fee is $10."),
        ("The sales target was $4M.", "Sales were $5M."),
        ("Revenue was $4M in 2022.", "Revenue was $5M in 2023."),
        ("Revenue was $4M in 2022.", "Revenue was $4M in 2023."),
        ("The Basic plan costs $10.", "The Pro plan costs $20."),
        ("Orders over $50 ship for $2.", "Orders ship for $6."),
        ("Drivers must be at least 21 years old.", "Drivers must be at most 21 years old."),
        ("The hall seats 200 people.", "The hall seats more than 200 people."),
        ("The survey counted 143 moths.", "The survey was funded by the Royal Society."),
        ("Staff get 10 sick days. Contractors file timesheets.", "Contractors get 10 sick days."),
        (
            "The Aria Mini has a 2-year warranty. The Aria Max is red.",
            "The Aria Max has a 2-year warranty.",
        ),
        (
            "Alice has 12 years of experience. Bob is an engineer.",
            "Bob has 12 years of experience.",
        ),
        ("Dogs are not allowed in the dormitories.", "Dogs are allowed."),
        ("It shuts at 7 pm on weekdays.", "It shuts at 5 pm on Saturdays."),
        ("The discount is 20%.", "The discount is $20."),
    ],
)
def test_objects_without_refuting(evidence, claim):
    assert opinion(evidence, claim) == "objects"


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Shoes can be returned within 30 days.", "You have 30 days to send footwear back."),
        ("Delivery is free.", "There is no charge for delivery."),
        ("Smoking is prohibited.", "Smoking is not allowed."),
        ("Avoid alcohol with this drug.", "Do not take alcohol with this drug."),
        ("The college enrolled 2,385 students.", "The college enrolled about 2,400 students."),
        ("The college enrolled 2,385 students.", "The college enrolled over 2,000 students."),
        ("Revenue was $1,234,000.", "Revenue was $1.2 million."),
        ("The trail is 10 km long.", "The trail is 6.2 miles long."),
        ("The plan costs $10 a month.", "The plan costs $120 a year."),
        ("The room is $80. Breakfast is $15.", "The total is $95."),
        ("Applications close on 30 May.", "Applications are open until 30 May."),
        ("The firm is based in Canada.", "It is a Canadian firm."),
        ("The World Health Organization wrote it.", "It came from the WHO."),
        (TICKETS, "Tickets are $5 for kids."),
        ("Refunds are issued only with a receipt.", "Refunds are not issued without a receipt."),
        ("Mary was the CEO from 2015 to 2022.", "Mary was the CEO in 2020."),
        ("The fee is $5.", "Passage 2 puts the charge at $5."),
    ],
)
def test_leaves_paraphrase_to_the_verifier(evidence, claim):
    assert opinion(evidence, claim) in (None, "confirms")


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Acme acquired Bolt.", "Bolt acquired Acme."),
        ("Acme was acquired by Bolt.", "Acme acquired Bolt."),
        ("Plan A is cheaper than plan B.", "Plan B is cheaper than plan A."),
        ("The flight goes from Oslo to Rome.", "The flight goes from Rome to Oslo."),
        ("Shipping is free if you spend enough.", "Shipping is free."),
        ("Shipping is free for members only.", "Shipping is free."),
        ("Shipping is free on orders over $50.", "Shipping is free."),
        ("The drug may cause drowsiness.", "The drug causes drowsiness."),
        ("The drug may cause drowsiness.", "The drug will cause drowsiness."),
        ("The shop is closed on Sundays.", "The shop is closed."),
        ("The vendor claims that the case is waterproof.", "The case is waterproof."),
        ("The company plans to open a shop in Leeds.", "The company opened a shop in Leeds."),
        ("The company will open a shop in Leeds.", "The company opened a shop in Leeds."),
        ("It is a myth that bats are blind.", "Bats are blind."),
        ("It is not true that bats are blind.", "Bats are blind."),
        ("Is parking free? Ask at the desk.", "Parking is free."),
        ("The discount is up to 50%.", "The discount is 50%."),
        ("Delivery takes 5 business days.", "Delivery takes 5 calendar days."),
        ("Staff may work remotely.", "Staff must work remotely."),
        ("The team failed to meet the deadline.", "The team met the deadline."),
        ("Tickets are not refundable after 30 days.", "Tickets are not refundable."),
        ("The red door and the blue gate are new.", "The blue door is new."),
        ("Some rooms have a balcony.", "All rooms have a balcony."),
        ("Take it before meals.", "Take it after meals."),
        ("The price rose from $8 to $10.", "The price rose from $10 to $8."),
        ("Das Angebot gilt nicht für Kinder.", "Das Angebot gilt für Kinder."),
        ("商品不可以退货。", "可以退货。"),
        ("Доставка не бесплатна.", "Доставка бесплатна."),
        ("Shoes can be returned within 30 days.", "Shoes can be returned within 30 days for free."),
    ],
)
def test_never_confirms_more_than_the_span_says(evidence, claim):
    assert opinion(evidence, claim) != "confirms"


@pytest.mark.parametrize(
    ("question", "evidence", "claim"),
    [
        ("What was the fee in 2020?", "Since 2015 the fee has been $5.", "In 2020 the fee was $5."),
        ("I served 7 years. My leave?", "Over 5 years earns leave.", "7 years earns leave."),
    ],
)
def test_the_askers_own_figure_may_fall_within_a_stated_one(question, evidence, claim):
    assert opinion(evidence, claim, question) is None


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Are pets allowed?", "No.", "confirms"),
        ("Are pets allowed?", "Yes.", "refutes"),
        ("Is parking free?", "Yes.", "confirms"),
        ("Is parking free?", "No.", "refutes"),
        ("Are pets allowed?", "No, they are not.", "confirms"),
        ("Is there a gym?", "Yes.", None),
        ("Are pets allowed?", "Yes, pets are not allowed.", None),
        ("Can I return shoes after 45 days?", "Yes, shoes can be returned within 30 days.", None),
        ("Who wrote the guide?", "Bob wrote the guide.", "refutes"),
        ("Who wrote the guide?", "Alice.", "confirms"),
        ("How long is the return window for shoes?", "30 days.", "confirms"),
        ("When can I return shoes?", "Within 90 days.", "refutes"),
    ],
)
def test_short_replies_are_read_with_their_question(question, answer, expected):
    evidence = (
        "Pets are not allowed. Parking is free. Shoes can be returned within 30 days. "
        "Alice wrote the guide."
    )
    assert opinion(evidence, answer, question) == expected
