import pytest

from tests.pipeline.running import checked


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("Is the server online?", "The server is online.", "The server is offline."),
        ("What is the status of the build?", "The build passed.", "The build failed."),
        ("Is the project on track?", "The project is on schedule.", "The project is delayed."),
        ("Is the lamp in stock?", "The lamp is in stock.", "The lamp is sold out."),
        ("Can staff work remotely?", "Staff may work remotely.", "Staff may not work remotely."),
        ("Are pets allowed?", "Pets are permitted.", "Pets are prohibited."),
        (
            "Is the deposit refundable?",
            "The deposit is refundable.",
            "The deposit is non-refundable.",
        ),
        ("What is the late fee?", "The late fee is $25.", "The late fee is $40."),
        ("How much is shipping?", "Shipping is free.", "Shipping costs $5."),
        ("Is shipping free?", "Shipping is free.", "Shipping costs $5."),
        ("What is the price?", "The price is $25.", "The price is €25."),
        (
            "How long is the return window?",
            "Returns are accepted within 30 days.",
            "Returns are accepted within two weeks.",
        ),
        (
            "How much leave do staff get?",
            "The handbook says staff get 20 days of leave.",
            "According to the offer letter, staff get 25 days of leave.",
        ),
        (
            "How many people attended?",
            "Source A: 300 people attended the gala.",
            "Source B: 450 people attended the gala.",
        ),
        (
            "What was revenue in 2023?",
            "Revenue in 2023 was $4 million.",
            "In 2023, revenue reached $6 million.",
        ),
        (
            "When is the launch?",
            "The launch is on 3 March.",
            "The launch is scheduled for 17 March.",
        ),
        (
            "When was the firm founded?",
            "The firm was founded in 1998.",
            "The firm was founded in 2001.",
        ),
        ("What time does the gate close?", "The gate closes at 6 pm.", "The gate closes at 20:00."),
        (
            "Which day are bins collected?",
            "Bins are collected on Mondays.",
            "Bins are collected on Thursdays.",
        ),
        ("Who is the CEO?", "The CEO is Mary Jones.", "John Smith is the CEO."),
        ("Who leads the project?", "Alice leads the project.", "The project is led by Omar."),
        (
            "Where is the head office?",
            "The head office is in Leeds.",
            "The head office is located in York.",
        ),
        (
            "What is the notice period?",
            "Tenants must give 30 days' notice.",
            "Tenants must give 60 days' notice before leaving.",
        ),
        (
            "What is the maximum dose?",
            "The maximum daily dose is 40 mg.",
            "The maximum daily dose is 60 mg.",
        ),
        (
            "Which port does the API use?",
            "The API listens on port 8080.",
            "The API listens on port 9090.",
        ),
        (
            "Tell me about the warranty.",
            "The warranty lasts one year.",
            "The warranty lasts three years.",
        ),
        ("How much is the Aria?", "The Aria is a kettle. It costs $30.", "The Aria costs $45."),
        ("退货期限是多少天？", "退货期限为30天。", "退货期限为14天。"),
        ("¿Cuánto cuesta la entrada?", "La entrada cuesta 7 euros.", "La entrada cuesta 9 euros."),
    ],
)
def test_conflicts_are_found_within_and_across_documents(question, first, second):
    for evidence in ([first, second], f"{first} {second}"):
        verdict = checked(question, evidence, "I don't know.")
        assert verdict.decision == "contradiction"
        conflict = verdict.conflicts[0]
        assert conflict.first.text in first
        assert conflict.second.text in second
        assert conflict.first.text in verdict.answer
        assert f"({conflict.second.document})" in verdict.answer


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("What were sales?", "The sales target was $5M.", "Sales were $4M."),
        ("What was the cost?", "The estimated cost was $5M.", "The final cost was $7M."),
        ("What was revenue?", "Revenue was $4M in 2022.", "Revenue was $5M in 2023."),
        ("What was revenue?", "Q1 revenue was $4M.", "Q2 revenue was $5M."),
        ("What was revenue?", "Revenue was $4M last year.", "Revenue is $5M this year."),
        ("How much is a plan?", "The Basic plan costs $10.", "The Pro plan costs $25."),
        (
            "How long is shipping?",
            "Standard shipping takes 5 days.",
            "Express shipping takes 2 days.",
        ),
        ("How long is shipping?", "Shipping takes 5 days.", "Express shipping takes 2 days."),
        (
            "How much is a ticket?",
            "A ticket costs $10 for adults.",
            "A ticket costs $5 for children.",
        ),
        ("How much is a ticket?", "Adults pay $10 for a ticket.", "Children pay $5 for a ticket."),
        (
            "How much is shipping?",
            "For orders under $50, shipping is $5.",
            "For orders over $50, shipping is $2.",
        ),
        (
            "How much leave is there?",
            "Full-time staff get 25 days of leave.",
            "Part-time staff get 15 days of leave.",
        ),
        ("Is the bridge open?", "The bridge was closed in May.", "The bridge reopened in June."),
        ("Is the server up?", "The server was down at 09:00.", "The server was up at 10:30."),
        (
            "Was it approved?",
            "The permit was initially rejected.",
            "The permit was approved on appeal.",
        ),
        (
            "Was the permit approved?",
            "The permit was rejected.",
            "After an appeal, the permit was approved.",
        ),
        ("Is the shop open?", "The shop was closed.", "The shop is now open."),
        ("What is the fee?", "The fee was $10.", "The fee was raised to $12."),
        ("What is the grant?", "The grant is $1.5 million.", "The grant is $1,500,000."),
        ("How long is the trial?", "The trial lasts two weeks.", "The trial lasts 14 days."),
        ("How far is it?", "The trail is 10 km long.", "The trail is 6.2 miles long."),
        ("How many came?", "About 300 people came.", "312 people came."),
        ("When is the shop open?", "The shop opens at 9 am.", "The shop closes at 5 pm."),
        (
            "When does the shop open?",
            "The shop opens at 9 am on weekdays.",
            "The shop opens at 11 am on Sundays.",
        ),
        ("Is the shop open?", "The shop is open.", "The shop is closed on Sundays."),
        (
            "Are dogs allowed?",
            "Dogs are allowed in the garden.",
            "Dogs are not allowed in the restaurant.",
        ),
        (
            "Who is on the board?",
            "Mary Jones is a member of the board.",
            "John Smith is a member of the board.",
        ),
        (
            "Where does the firm have offices?",
            "The firm has an office in Leeds.",
            "The firm has an office in York.",
        ),
        ("What is the price?", "The plan costs $10 a month.", "The plan costs $100 a year."),
        (
            "What is the age limit?",
            "Riders must be at least 12 years old.",
            "Riders must be under 70 years old.",
        ),
        ("What is the price?", "# Basic\nThe price is $10.", "# Pro\nThe price is $25."),
        ("What is the capital?", "The fee is $10. The capital is Oslo.", "The fee is $20."),
        ("Who wrote the memo?", "Mary Jones wrote the memo.", "John Smith approved the memo."),
        (
            "How long is the Aria Max warranty?",
            "The Aria Mini is small. The warranty is 1 year.",
            "The Aria Max is big. The warranty is 3 years.",
        ),
    ],
)
def test_look_alikes_are_no_conflict(question, first, second):
    for evidence in ([first, second], f"{first}\n\n{second}"):
        assert checked(question, evidence, "I don't know.").conflicts == ()


FEES = ["The late fee is $25.", "The late fee is $40."]


@pytest.mark.parametrize(
    ("answer", "grade"),
    [
        ("The late fee is $25.", "C"),
        ("You will be charged $40 for being late.", "C"),
        ("The late fee is $25. The late fee is $40.", "A"),
        ("The sources disagree: one says the late fee is $25, and the other says $40.", "A"),
        ("I can't tell, because the documents conflict.", "A"),
        ("The late fee is $99.", "F"),
    ],
)
def test_grade_of_a_draft_on_conflicting_evidence(answer, grade):
    verdict = checked("What is the late fee?", FEES, answer)
    assert (verdict.decision, verdict.grade) == ("contradiction", grade)
    assert not any(claim.verified for claim in verdict.claims)


def test_a_conflict_is_found_among_many_similar_sentences():
    filler = " ".join(f"The fee for locker {n} is ${n + 1}." for n in range(300))
    verdict = checked("What is the fee for locker 250?", [filler, "The fee for locker 250 is $9."])
    assert [conflict.second.document for conflict in verdict.conflicts] == ["doc2"]
