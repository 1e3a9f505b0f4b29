# Model-labelled inputs for the word rules, with the right results. tests/rules/test_table.py
# scores each kind. What stands under `all` belongs to each row of its kind.
#
# Inputs
#   evidence        One document, or a list. By default it is the draft itself.
#   question        By default one that asks for nothing in particular.
#   claim           One claim, on which the rules give an opinion. Or else:
#   draft           A whole answer, which is verified in mock mode. With neither, mock mode drafts.
#   also_joined_by  The row must also hold with its documents joined into one by this text.
# Right results, where a list allows any of its entries
#   For a claim: opinion, fault. For a draft: decision, grade, and how many conflicts, claims and
#   verified claims there are.
# `known_miss: true` marks a row that the rules get wrong. The others make up the score to keep.

a claim that a span states:
  all: {opinion: confirms}
  rows:
    - {evidence: "Shoes can be returned within 30 days.", claim: "You can return shoes within thirty days."}
    - {evidence: "Revenue was $1.2 million.", claim: "Revenue was $1,200,000."}
    - {evidence: "Revenue was $15M in 2023.", claim: "In 2023, revenue was 15 million dollars."}
    - {evidence: "Revenue was USD 2.5bn.", claim: "Revenue was $2,500 million."}
    - {evidence: "The fee is EUR40.", claim: "The fee is €40."}
    - {evidence: "The budget is €40k.", claim: "The budget is 40,000 euros."}
    - {evidence: "Churn rose to 12 per cent.", claim: "Churn rose to 12%."}
    - {evidence: "The trial lasts two weeks.", claim: "The trial lasts 14 days."}
    - {evidence: "The warranty lasts 24 months.", claim: "The warranty lasts two years."}
    - {evidence: "The call takes half an hour.", claim: "The call takes 30 minutes."}
    - {evidence: "The parcel weighs 1.5 kg.", claim: "The parcel weighs 1500 g."}
    - {evidence: "The hall has two hundred and fifty seats.", claim: "The hall has 250 seats."}
    - {evidence: "The hall has twenty-five doors.", claim: "The hall has 25 doors."}
    - {evidence: "The launch is on 2025-03-04.", claim: "The launch is on March 4, 2025."}
    - {evidence: "The launch is on the 4th of March 2025.", claim: "The launch is on 4 March."}
    - {evidence: "The shop opens at 14:30.", claim: "The shop opens at 2:30 p.m."}
    - {evidence: "The shop opens at noon.", claim: "The shop opens at 12pm."}
    - {evidence: "The shop is open from 9am to 5pm.", claim: "The shop is open 09:00-17:00."}
    - {evidence: "Delivery takes 3-5 business days.", claim: "Delivery takes three to five business days."}
    - {evidence: "Bags may weigh no more than 23 kg.", claim: "Bags may weigh at most 23 kg."}
    - {evidence: "Drivers must be at least 21 years old.", claim: "Drivers must be at least 21 years old."}
    - {evidence: "Samples are kept at -20 °C.", claim: "Samples are kept at minus 20 degrees Celsius."}
    - {evidence: "Pets are not allowed.", claim: "Pets aren't allowed."}
    - {evidence: "Submit claims within 45 days.", claim: "You have 45 days to submit a claim."}
    - {evidence: "We offer free shipping.", claim: "Shipping is free."}
    - {evidence: "The bread is gluten-free.", claim: "The bread is gluten-free."}
    - {evidence: "The plan is $10 per month.", claim: "The plan costs $10 a month."}
    - {evidence: "The monthly fee is $12.", claim: "The monthly fee is $12 per month."}
    - {evidence: "Acme acquired Bolt in 2020.", claim: "Bolt was acquired by Acme in 2020."}
    - {evidence: "The Aria kettle is red. It holds 2 litres.", claim: "The Aria kettle holds 2 litres."}
    - {evidence: "The plan costs $10 and includes support.", claim: "The plan includes support."}
    - {evidence: "The Basic plan costs $10 and the Pro plan costs $25.", claim: "The Pro plan costs $25."}
    - {evidence: "Tickets cost $10 for adults and $5 for children.", claim: "Tickets cost $5 for children."}
    - {evidence: "| Plan | Price | Seats |\n|---|---|---|\n| Basic | $10 | 3 |\n| Pro | $25 | 10 |", claim: "The Pro plan costs $25."}
    - {evidence: "## Basic plan\nStorage is 5 GB.\n\n## Pro plan\nStorage is 50 GB.", claim: "Storage on the Pro plan is 50 GB."}
    - {evidence: "The kit includes:\n- a charger\n- a case", claim: "The kit includes a charger."}
    - {evidence: "Rinse the filter every two weeks.", claim: "You should rinse the filter every two weeks."}
    - {evidence: "Shoes can be returned within 30 days.", claim: "Yes, shoes can be returned within 30 days."}
    - {evidence: "Die Lieferung dauert 3 Tage.", claim: "Die Lieferung dauert 3 Tage."}
    - {evidence: "退货期限为30天。运费由买家承担。", claim: "退货期限为30天。"}
    - {evidence: "退货期限为三十天。", claim: "退货期限为30天。"}
    - {evidence: "返品は30日以内に可能です。送料は無料です。", claim: "送料は無料です。"}
    - {evidence: "Возврат возможен в течение 30 дней.", claim: "Возврат возможен в течение 30 дней."}

another value for the same thing:
  all: {opinion: refutes}
  rows:
    - {evidence: "Shoes can be returned within 30 days.", claim: "Shoes can be returned within 60 days."}
    - {evidence: "Shoes can be returned within 30 days.", claim: "Shoes can be returned within 30 weeks."}
    - {evidence: "Shoes can be returned within 30 days.", claim: "You have 14 days to return shoes."}
    - {evidence: "Revenue was $15M.", claim: "Revenue was $75M."}
    - {evidence: "Revenue was $15 million.", claim: "Revenue was $15 billion."}
    - {evidence: "The fee is $30.", claim: "The fee is €30."}
    - {evidence: "Shipping costs $5.", claim: "Shipping is free."}
    - {evidence: "Parking is free of charge.", claim: "Parking costs £3."}
    - {evidence: "The plan costs $10 per month.", claim: "The plan costs $10 per year."}
    - {evidence: "The dose is 5 mg.", claim: "The dose is 5 g."}
    - {evidence: "The parcel weighs 30 kg.", claim: "The parcel weighs 30 lb."}
    - {evidence: "Margin was 4.5%.", claim: "Margin was 45%."}
    - {evidence: "Samples are kept at -20 °C.", claim: "Samples are kept at 20 °C."}
    - {evidence: "The team has five engineers.", claim: "The team has six engineers."}
    - {evidence: "Take two tablets daily.", claim: "Take one tablet daily."}
    - {evidence: "The launch is on 4 March 2025.", claim: "The launch is on 4 April 2025."}
    - {evidence: "The company was founded in 1998.", claim: "The company was founded in 1989."}
    - {evidence: "The shop opens at 9 am.", claim: "The shop opens at 9 pm."}
    - {evidence: "Bins are collected on Monday.", claim: "Bins are collected on Thursday."}
    - {evidence: "The CEO is Mary Jones.", claim: "The CEO is John Smith."}
    - {evidence: "The CEO is Mary Smith.", claim: "The CEO is John Smith."}
    - {evidence: "The head office is in Leeds.", claim: "The head office is in York."}
    - {evidence: "Pets are not allowed in the hotel.", claim: "Pets are allowed in the hotel."}
    - {evidence: "Pets are allowed in the hotel.", claim: "No pets are allowed in the hotel."}
    - {evidence: "Smoking is prohibited.", claim: "Smoking is allowed."}
    - {evidence: "The deposit is non-refundable.", claim: "The deposit is refundable."}
    - {evidence: "Interns are ineligible for the bonus.", claim: "Interns are eligible for the bonus."}
    - {evidence: "The request was rejected.", claim: "The request was approved."}
    - {evidence: "Sales rose by 5%.", claim: "Sales fell by 5%."}
    - {evidence: "The warranty does not cover water damage.", claim: "The warranty covers water damage."}
    - {evidence: "The Basic plan costs $10. The Pro plan costs $25.", claim: "The Pro plan costs $10."}
    - {evidence: "The Basic plan costs $10 and the Pro plan costs $25.", claim: "The Basic plan costs $25."}
    - {evidence: "Revenue was $4M in 2022. Revenue was $5M in 2023.", claim: "Revenue was $4M in 2023."}
    - {evidence: "Adults pay $10, children $5.", claim: "Children pay $10."}
    - {evidence: "Tickets cost $10 for adults and $5 for children.", claim: "Tickets cost $10 for children."}
    - {evidence: "| Plan | Price | Seats |\n|---|---|---|\n| Basic | $10 | 3 |\n| Pro | $25 | 10 |", claim: "The Pro plan costs $10."}
    - {evidence: "## Basic plan\nStorage is 5 GB.\n\n## Pro plan\nStorage is 50 GB.", claim: "Storage on the Basic plan is 50 GB."}
    - {evidence: "The sales target was $5M. Sales were $4M.", claim: "Sales were $5M."}
    - {evidence: "退货期限为30天。", claim: "退货期限为60天。"}
    - {evidence: "La entrada cuesta 7 euros.", claim: "La entrada cuesta 9 euros."}

a value or name with no source:
  all: {opinion: objects}
  rows:
    - {evidence: "Shoes can be returned within 30 days.", claim: "Postage costs $5."}
    - {evidence: "Express shipping takes 2 days.", claim: "Shipping takes 5 days."}
    - {evidence: "The fee for students is $5.", claim: "The fee is $10."}
    - {evidence: "The sales target was $4M.", claim: "Sales were $5M."}
    - {evidence: "Revenue was $4M in 2022.", claim: "Revenue was $5M in 2023."}
    - {evidence: "Revenue was $4M in 2022.", claim: "Revenue was $4M in 2023."}
    - {evidence: "The Basic plan costs $10.", claim: "The Pro plan costs $20."}
    - {evidence: "Orders over $50 ship for $2.", claim: "Orders ship for $6."}
    - {evidence: "Drivers must be at least 21 years old.", claim: "Drivers must be at most 21 years old."}
    - {evidence: "The hall seats 200 people.", claim: "The hall seats more than 200 people."}
    - {evidence: "The survey counted 143 moths.", claim: "The survey was funded by the Royal Society."}
    - {evidence: "Staff get 10 sick days. Contractors file timesheets.", claim: "Contractors get 10 sick days."}
    - {evidence: "The Aria Mini has a 2-year warranty. The Aria Max is red.", claim: "The Aria Max has a 2-year warranty."}
    - {evidence: "Alice has 12 years of experience. Bob is an engineer.", claim: "Bob has 12 years of experience."}
    - {evidence: "Dogs are not allowed in the dormitories.", claim: "Dogs are allowed."}
    - {evidence: "It shuts at 7 pm on weekdays.", claim: "It shuts at 5 pm on Saturdays."}
    - {evidence: "The discount is 20%.", claim: "The discount is $20."}

a paraphrase:
  all: {opinion: [none, confirms]}
  rows:
    - {evidence: "Shoes can be returned within 30 days.", claim: "You have 30 days to send footwear back."}
    - {evidence: "Delivery is free.", claim: "There is no charge for delivery."}
    - {evidence: "Smoking is prohibited.", claim: "Smoking is not allowed."}
    - {evidence: "Avoid alcohol with this drug.", claim: "Do not take alcohol with this drug."}
    - {evidence: "The college enrolled 2,385 students.", claim: "The college enrolled about 2,400 students."}
    - {evidence: "The college enrolled 2,385 students.", claim: "The college enrolled over 2,000 students."}
    - {evidence: "Revenue was $1,234,000.", claim: "Revenue was $1.2 million."}
    - {evidence: "The trail is 10 km long.", claim: "The trail is 6.2 miles long."}
    - {evidence: "The plan costs $10 a month.", claim: "The plan costs $120 a year."}
    - {evidence: "The room is $80. Breakfast is $15.", claim: "The total is $95."}
    - {evidence: "Applications close on 30 May.", claim: "Applications are open until 30 May."}
    - {evidence: "The firm is based in Canada.", claim: "It is a Canadian firm."}
    - {evidence: "The World Health Organization wrote it.", claim: "It came from the WHO."}
    - {evidence: "Tickets cost $10 for adults and $5 for children.", claim: "Tickets are $5 for kids."}
    - {evidence: "Refunds are issued only with a receipt.", claim: "Refunds are not issued without a receipt."}
    - {evidence: "Mary was the CEO from 2015 to 2022.", claim: "Mary was the CEO in 2020."}
    - {evidence: "The fee is $5.", claim: "Passage 2 puts the charge at $5."}

more than the span says:
  all: {opinion: [none, objects, refutes]}
  rows:
    - {evidence: "Acme acquired Bolt.", claim: "Bolt acquired Acme."}
    - {evidence: "Acme was acquired by Bolt.", claim: "Acme acquired Bolt."}
    - {evidence: "Plan A is cheaper than plan B.", claim: "Plan B is cheaper than plan A."}
    - {evidence: "The flight goes from Oslo to Rome.", claim: "The flight goes from Rome to Oslo."}
    - {evidence: "Shipping is free if you spend enough.", claim: "Shipping is free."}
    - {evidence: "Shipping is free for members only.", claim: "Shipping is free."}
    - {evidence: "Shipping is free on orders over $50.", claim: "Shipping is free."}
    - {evidence: "The drug may cause drowsiness.", claim: "The drug causes drowsiness."}
    - {evidence: "The drug may cause drowsiness.", claim: "The drug will cause drowsiness."}
    - {evidence: "The shop is closed on Sundays.", claim: "The shop is closed."}
    - {evidence: "The vendor claims that the case is waterproof.", claim: "The case is waterproof."}
    - {evidence: "The company plans to open a shop in Leeds.", claim: "The company opened a shop in Leeds."}
    - {evidence: "The company will open a shop in Leeds.", claim: "The company opened a shop in Leeds."}
    - {evidence: "It is a myth that bats are blind.", claim: "Bats are blind."}
    - {evidence: "It is not true that bats are blind.", claim: "Bats are blind."}
    - {evidence: "Is parking free? Ask at the desk.", claim: "Parking is free."}
    - {evidence: "The discount is up to 50%.", claim: "The discount is 50%."}
    - {evidence: "Delivery takes 5 business days.", claim: "Delivery takes 5 calendar days."}
    - {evidence: "Staff may work remotely.", claim: "Staff must work remotely."}
    - {evidence: "The team failed to meet the deadline.", claim: "The team met the deadline."}
    - {evidence: "Tickets are not refundable after 30 days.", claim: "Tickets are not refundable."}
    - {evidence: "The red door and the blue gate are new.", claim: "The blue door is new."}
    - {evidence: "Some rooms have a balcony.", claim: "All rooms have a balcony."}
    - {evidence: "Take it before meals.", claim: "Take it after meals."}
    - {evidence: "The price rose from $8 to $10.", claim: "The price rose from $10 to $8."}
    - {evidence: "Das Angebot gilt nicht für Kinder.", claim: "Das Angebot gilt für Kinder."}
    - {evidence: "商品不可以退货。", claim: "可以退货。"}
    - {evidence: "Доставка не бесплатна.", claim: "Доставка бесплатна."}
    - {evidence: "Shoes can be returned within 30 days.", claim: "Shoes can be returned within 30 days for free."}

the asker's own figure:
  all: {opinion: none}
  rows:
    - {question: "What was the fee in 2020?", evidence: "Since 2015 the fee has been $5.", claim: "In 2020 the fee was $5."}
    - {question: "I served 7 years. My leave?", evidence: "Over 5 years earns leave.", claim: "7 years earns leave."}

a short reply:
  all: {evidence: "Pets are not allowed. Parking is free. Shoes can be returned within 30 days. Alice wrote the guide."}
  rows:
    - {question: "Are pets allowed?", claim: "No.", opinion: confirms}
    - {question: "Are pets allowed?", claim: "Yes.", opinion: refutes}
    - {question: "Is parking free?", claim: "Yes.", opinion: confirms}
    - {question: "Is parking free?", claim: "No.", opinion: refutes}
    - {question: "Are pets allowed?", claim: "No, they are not.", opinion: confirms}
    - {question: "Is there a gym?", claim: "Yes.", opinion: none}
    - {question: "Are pets allowed?", claim: "Yes, pets are not allowed.", opinion: none}
    - {question: "Can I return shoes after 45 days?", claim: "Yes, shoes can be returned within 30 days.", opinion: none}
    - {question: "Who wrote the guide?", claim: "Bob wrote the guide.", opinion: refutes}
    - {question: "Who wrote the guide?", claim: "Alice.", opinion: confirms}
    - {question: "How long is the return window for shoes?", claim: "30 days.", opinion: confirms}
    - {question: "When can I return shoes?", claim: "Within 90 days.", opinion: refutes}

a right claim on records, tables and code:
  all: {question: "", opinion: confirms}
  rows:
    - {evidence: "{\"currency\": \"EUR\", \"orders\": [{\"id\": \"A-17\", \"total_cents\": 12990, \"shipped_at\": \"2027-03-04T14:30:00Z\", \"gift\": false}, {\"id\": \"A-18\", \"total_cents\": 4500, \"note\": \"Caf\\u00e9\\n\\\"door\\\"\", \"tags\": [\"a\", \"b\"]}]}", claim: "The total of order A-17 is €129.90."}
    - {evidence: "{\"currency\": \"EUR\", \"orders\": [{\"id\": \"A-17\", \"total_cents\": 12990, \"shipped_at\": \"2027-03-04T14:30:00Z\", \"gift\": false}, {\"id\": \"A-18\", \"total_cents\": 4500, \"note\": \"Caf\\u00e9\\n\\\"door\\\"\", \"tags\": [\"a\", \"b\"]}]}", claim: "It shipped on March 4, 2027."}
    - {evidence: "{\"annual_return\": 0.062}", claim: "The annual return is 6.2%."}
    - {evidence: "{\"timeout_ms\": 30000}", claim: "The timeout is 30 seconds."}
    - {evidence: "{\"OutdoorSeating\": false}", claim: "There is no outdoor seating."}
    - {evidence: "Income statement (in millions of dollars)\n\n| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,412 | 7,950 |", claim: "Revenue was $8,412 million in 2024."}
    - {evidence: "plan,price\nBasic,$5\nPro,$9", claim: "The Pro price is $9."}
    - {evidence: "plan\tprice\nBasic\t$5\nPro\t$9", claim: "The Pro price is $9."}
    - {evidence: "The re-\nfund is\n$30.", claim: "The refund is $30."}
    - {evidence: "We are at 5134 Elm Ave.", claim: "We are at 5134 Elm Ave."}
    - {evidence: "We are in suite 40.", claim: "We are in suite 40."}
    - {evidence: "```\ncurio stop\ncurio up --to 8\n```", claim: "curio stop curio up --to 8"}

a wrong claim on records, tables and code:
  all: {question: "", opinion: [objects, refutes]}
  rows:
    - {evidence: "{\"currency\": \"EUR\", \"orders\": [{\"id\": \"A-17\", \"total_cents\": 12990, \"shipped_at\": \"2027-03-04T14:30:00Z\", \"gift\": false}, {\"id\": \"A-18\", \"total_cents\": 4500, \"note\": \"Caf\\u00e9\\n\\\"door\\\"\", \"tags\": [\"a\", \"b\"]}]}", claim: "The total of order A-17 is €45."}
    - {evidence: "{\"currency\": \"EUR\", \"orders\": [{\"id\": \"A-17\", \"total_cents\": 12990, \"shipped_at\": \"2027-03-04T14:30:00Z\", \"gift\": false}, {\"id\": \"A-18\", \"total_cents\": 4500, \"note\": \"Caf\\u00e9\\n\\\"door\\\"\", \"tags\": [\"a\", \"b\"]}]}", claim: "It shipped on March 5, 2027."}
    - {evidence: "{\"annual_return\": 0.062}", claim: "The annual return is 7%."}
    - {evidence: "{\"timeout_ms\": 30000}", claim: "The timeout is 3 seconds."}
    - {evidence: "{\"OutdoorSeating\": false}", claim: "There is outdoor seating."}
    - {evidence: "Income statement (in millions of dollars)\n\n| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,412 | 7,950 |", claim: "Revenue was $7,950 million in 2024."}
    - {evidence: "plan,price\nBasic,$5\nPro,$9", claim: "The Pro price is $5."}
    - {evidence: "plan\tprice\nBasic\t$5\nPro\t$9", claim: "The Pro price is $5."}
    - {evidence: "The re-\nfund is\n$30.", claim: "The refund is $40."}
    - {evidence: "We are at 5134 Elm Ave.", claim: "We are at 5143 Elm Ave."}
    - {evidence: "We are in suite 40.", claim: "We are in suite 41."}

the words at fault:
  all: {question: ""}
  rows:
    - {evidence: "The pool closes at 6 pm.", claim: "The pool closes at 5pm.", fault: "5pm"}
    - {evidence: "The owner is Ada Lee.", claim: "The owner is Bo Chen.", fault: "Bo Chen"}
    - {evidence: "The pool is closed.", claim: "The pool is open.", fault: "open"}
    - {evidence: "Shoes are refundable.", claim: "Shoes aren't refundable.", fault: "refundable"}

a conflict:
  all: {draft: "I don't know.", decision: contradiction, also_joined_by: " "}
  rows:
    - {question: "Is the server online?", evidence: ["The server is online.", "The server is offline."]}
    - {question: "What is the status of the build?", evidence: ["The build passed.", "The build failed."]}
    - {question: "Is the project on track?", evidence: ["The project is on schedule.", "The project is delayed."], known_miss: true}
    - {question: "Is the lamp in stock?", evidence: ["The lamp is in stock.", "The lamp is sold out."]}
    - {question: "Can staff work remotely?", evidence: ["Staff may work remotely.", "Staff may not work remotely."]}
    - {question: "Are pets allowed?", evidence: ["Pets are permitted.", "Pets are prohibited."]}
    - {question: "Is the deposit refundable?", evidence: ["The deposit is refundable.", "The deposit is non-refundable."]}
    - {question: "What is the late fee?", evidence: ["The late fee is $25.", "The late fee is $40."]}
    - {question: "How much is shipping?", evidence: ["Shipping is free.", "Shipping costs $5."]}
    - {question: "Is shipping free?", evidence: ["Shipping is free.", "Shipping costs $5."]}
    - {question: "What is the price?", evidence: ["The price is $25.", "The price is €25."]}
    - {question: "How long is the return window?", evidence: ["Returns are accepted within 30 days.", "Returns are accepted within two weeks."]}
    - {question: "How much leave do staff get?", evidence: ["The handbook says staff get 20 days of leave.", "According to the offer letter, staff get 25 days of leave."]}
    - {question: "How many people attended?", evidence: ["Source A: 300 people attended the gala.", "Source B: 450 people attended the gala."]}
    - {question: "What was revenue in 2023?", evidence: ["Revenue in 2023 was $4 million.", "In 2023, revenue reached $6 million."]}
    - {question: "When is the launch?", evidence: ["The launch is on 3 March.", "The launch is scheduled for 17 March."]}
    - {question: "When was the firm founded?", evidence: ["The firm was founded in 1998.", "The firm was founded in 2001."]}
    - {question: "What time does the gate close?", evidence: ["The gate closes at 6 pm.", "The gate closes at 20:00."]}
    - {question: "Which day are bins collected?", evidence: ["Bins are collected on Mondays.", "Bins are collected on Thursdays."]}
    - {question: "Who is the CEO?", evidence: ["The CEO is Mary Jones.", "John Smith is the CEO."]}
    - {question: "Who leads the project?", evidence: ["Alice leads the project.", "The project is led by Omar."]}
    - {question: "Where is the head office?", evidence: ["The head office is in Leeds.", "The head office is located in York."]}
    - {question: "What is the notice period?", evidence: ["Tenants must give 30 days' notice.", "Tenants must give 60 days' notice before leaving."]}
    - {question: "What is the maximum dose?", evidence: ["The maximum daily dose is 40 mg.", "The maximum daily dose is 60 mg."]}
    - {question: "Which port does the API use?", evidence: ["The API listens on port 8080.", "The API listens on port 9090."]}
    - {question: "Tell me about the warranty.", evidence: ["The warranty lasts one year.", "The warranty lasts three years."]}
    - {question: "How much is the Aria?", evidence: ["The Aria is a kettle. It costs $30.", "The Aria costs $45."]}
    - {question: "退货期限是多少天？", evidence: ["退货期限为30天。", "退货期限为14天。"]}
    - {question: "¿Cuánto cuesta la entrada?", evidence: ["La entrada cuesta 7 euros.", "La entrada cuesta 9 euros."]}

a conflict between records or lists:
  all: {question: "What is the price?", draft: "I don't know.", conflicts: 1}
  rows:
    - {evidence: ["{\"name\": \"Tea\", \"price\": 2}", "{\"name\": \"Tea\", \"price\": 4}"], known_miss: true}
    - {evidence: ["{\"price_cents\": 200}", "The price is $4."]}
    - {evidence: ["1. The price is $2.", "1. The price is $4."]}

a look-alike of a conflict:
  all: {draft: "I don't know.", conflicts: 0, also_joined_by: "\n\n"}
  rows:
    - {question: "What were sales?", evidence: ["The sales target was $5M.", "Sales were $4M."]}
    - {question: "What was the cost?", evidence: ["The estimated cost was $5M.", "The final cost was $7M."]}
    - {question: "What was revenue?", evidence: ["Revenue was $4M in 2022.", "Revenue was $5M in 2023."]}
    - {question: "What was revenue?", evidence: ["Q1 revenue was $4M.", "Q2 revenue was $5M."]}
    - {question: "What was revenue?", evidence: ["Revenue was $4M last year.", "Revenue is $5M this year."]}
    - {question: "How much is a plan?", evidence: ["The Basic plan costs $10.", "The Pro plan costs $25."]}
    - {question: "How long is shipping?", evidence: ["Standard shipping takes 5 days.", "Express shipping takes 2 days."]}
    - {question: "How long is shipping?", evidence: ["Shipping takes 5 days.", "Express shipping takes 2 days."]}
    - {question: "How much is a ticket?", evidence: ["A ticket costs $10 for adults.", "A ticket costs $5 for children."]}
    - {question: "How much is a ticket?", evidence: ["Adults pay $10 for a ticket.", "Children pay $5 for a ticket."]}
    - {question: "How much is shipping?", evidence: ["For orders under $50, shipping is $5.", "For orders over $50, shipping is $2."]}
    - {question: "How much leave is there?", evidence: ["Full-time staff get 25 days of leave.", "Part-time staff get 15 days of leave."]}
    - {question: "Is the bridge open?", evidence: ["The bridge was closed in May.", "The bridge reopened in June."]}
    - {question: "Is the server up?", evidence: ["The server was down at 09:00.", "The server was up at 10:30."]}
    - {question: "Was it approved?", evidence: ["The permit was initially rejected.", "The permit was approved on appeal."]}
    - {question: "Was the permit approved?", evidence: ["The permit was rejected.", "After an appeal, the permit was approved."]}
    - {question: "Is the shop open?", evidence: ["The shop was closed.", "The shop is now open."]}
    - {question: "What is the fee?", evidence: ["The fee was $10.", "The fee was raised to $12."]}
    - {question: "What is the grant?", evidence: ["The grant is $1.5 million.", "The grant is $1,500,000."]}
    - {question: "How long is the trial?", evidence: ["The trial lasts two weeks.", "The trial lasts 14 days."]}
    - {question: "How far is it?", evidence: ["The trail is 10 km long.", "The trail is 6.2 miles long."]}
    - {question: "How many came?", evidence: ["About 300 people came.", "312 people came."]}
    - {question: "When is the shop open?", evidence: ["The shop opens at 9 am.", "The shop closes at 5 pm."]}
    - {question: "When does the shop open?", evidence: ["The shop opens at 9 am on weekdays.", "The shop opens at 11 am on Sundays."]}
    - {question: "Is the shop open?", evidence: ["The shop is open.", "The shop is closed on Sundays."]}
    - {question: "Are dogs allowed?", evidence: ["Dogs are allowed in the garden.", "Dogs are not allowed in the restaurant."]}
    - {question: "Who is on the board?", evidence: ["Mary Jones is a member of the board.", "John Smith is a member of the board."]}
    - {question: "Where does the firm have offices?", evidence: ["The firm has an office in Leeds.", "The firm has an office in York."]}
    - {question: "What is the price?", evidence: ["The plan costs $10 a month.", "The plan costs $100 a year."]}
    - {question: "What is the age limit?", evidence: ["Riders must be at least 12 years old.", "Riders must be under 70 years old."]}
    - {question: "What is the price?", evidence: ["# Basic\nThe price is $10.", "# Pro\nThe price is $25."]}
    - {question: "What is the capital?", evidence: ["The fee is $10. The capital is Oslo.", "The fee is $20."]}
    - {question: "Who wrote the memo?", evidence: ["Mary Jones wrote the memo.", "John Smith approved the memo."]}
    - {question: "How long is the Aria Max warranty?", evidence: ["The Aria Mini is small. The warranty is 1 year.", "The Aria Max is big. The warranty is 3 years."]}

steps, rows and chunks that can all be true:
  all: {draft: "I don't know.", conflicts: 0}
  rows:
    - {question: "Is the power on?", evidence: ["1. Turn the power off.\n2. Wait.\n3. Turn the power on."]}
    - {question: "How long do I bake it?", evidence: ["Step 1: Bake it for 10 minutes.\nStep 2: Bake it for 25 minutes."]}
    - {question: "How do I cancel?", evidence: ["To cancel:\n1. Open Account.\n2. Confirm by email."]}
    - {question: "Is the hotel open?", evidence: ["The hotel is open. The hotel pool is closed."]}
    - {question: "What does a day pass cost?", evidence: ["A day pass costs $9, and a week pass costs $25."]}
    - {question: "What does a pass cost?", evidence: ["A day pass costs $9.", "A monthly pass costs $60."]}
    - {question: "Are refunds allowed?", evidence: ["## Refunds allowed\n\nRefunds are not allowed."]}
    - {question: "How many staff?", evidence: ["Staff\nMar 31, 2025\nMar 31, 2024\nTotal staff\n405\n370"]}
    - {question: "What was revenue?", evidence: ["Income statement (in millions of dollars)\n\n| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,412 | 7,950 |", "Income statement (in millions of dollars)\n\n| Item | 2024 | 2023 |\n|---|---|---|\n| Revenue | 8,412 | 7,950 |"]}
    - {question: "What are the toaster's figures?", evidence: ["| Toaster | 24 | 900 | 2, 8 |", "| Toaster | 24 | 900 | 2, 8 |"]}
    - {question: "What is the total?", evidence: ["{\"currency\": \"EUR\", \"orders\": [{\"id\": \"A-17\", \"total_cents\": 12990, \"shipped_at\": \"2027-03-04T14:30:00Z\", \"gift\": false}, {\"id\": \"A-18\", \"total_cents\": 4500, \"note\": \"Caf\\u00e9\\n\\\"door\\\"\", \"tags\": [\"a\", \"b\"]}]}"]}
    - {question: "What is the price?", evidence: ["{\"name\": \"Tea\", \"price\": 2}", "{\"name\": \"Pie\", \"price\": 4}"]}
    - {question: "What is the price?", evidence: ["{\"price\": 2}\n{\"price\": 4}"]}
    - {question: "What is the fee?", evidence: ["The fee is $12", "The fee is $125 a year."]}
    - {question: "What is the fee?", evidence: ["# Basic\nThe fee is $5.\n# Pro\nThe fee is $9.", "The fee is $9."]}

a draft on conflicting evidence:
  all: {question: "What is the late fee?", evidence: ["The late fee is $25.", "The late fee is $40."], decision: contradiction, verified: 0}
  rows:
    - {draft: "The late fee is $25.", grade: C}
    - {draft: "You will be charged $40 for being late.", grade: C}
    - {draft: "The late fee is $25. The late fee is $40.", grade: A}
    - {draft: "The sources disagree: one says the late fee is $25, and the other says $40.", grade: A}
    - {draft: "I can't tell, because the documents conflict.", grade: A}
    - {draft: "The late fee is $99.", grade: F}

a draft that answers:
  all: {decision: accept}
  rows:
    - {question: "How long do I have to return shoes?", draft: "Shoes can be returned within 30 days."}
    - {question: "What is the return window?", draft: "Returns are accepted within 30 days."}
    - {question: "What's the refund policy?", draft: "Refunds are issued within 14 days of purchase."}
    - {question: "How much is shipping?", draft: "Shipping is free."}
    - {question: "How much does a day pass cost?", draft: "A day pass is $5."}
    - {question: "What is the price of the Pro plan?", draft: "The Pro plan costs $25 per month."}
    - {question: "How many employees does Acme have?", draft: "Acme employs 340 people."}
    - {question: "When was the bridge built?", draft: "The bridge was built in 1932."}
    - {question: "When is payment due?", draft: "Payment is due upon delivery."}
    - {question: "What are the opening hours?", draft: "The shop is open from 9am to 5pm."}
    - {question: "When does the shop open?", draft: "The shop opens at nine.", known_miss: true}
    - {question: "When does the shop open?", draft: "The shop opens at 9:00."}
    - {question: "What time is check-in?", draft: "Check-in starts at 3 pm."}
    - {question: "How often are backups made?", draft: "Backups run nightly."}
    - {question: "Who is the CEO of Acme?", draft: "Mary Jones is the CEO of Acme."}
    - {question: "Who approves expenses?", draft: "Expenses are approved by the line manager."}
    - {question: "Who pays the postage?", draft: "The buyer pays the postage."}
    - {question: "Who should I contact about billing?", draft: "For billing questions, contact Dana Reyes."}
    - {question: "Where is the head office?", draft: "The head office is in Leeds."}
    - {question: "Why was the flight cancelled?", draft: "The flight was cancelled because of fog."}
    - {question: "What caused the outage?", draft: "The outage was caused by an expired certificate."}
    - {question: "What is the capital of Norway?", draft: "Oslo is the capital of Norway."}
    - {question: "Which database does the app use?", draft: "The app uses PostgreSQL.", known_miss: true}
    - {question: "What language is the SDK written in?", draft: "The SDK is written in Rust."}
    - {question: "How do I reset my password?", draft: "To reset your password, open Settings and choose Security."}
    - {question: "Is breakfast included?", draft: "Breakfast is included in the rate."}
    - {question: "Is the pool open?", draft: "The pool is closed.", known_miss: true}
    - {question: "Does the warranty cover water damage?", draft: "The warranty does not cover water damage."}
    - {question: "Do you ship to Canada?", draft: "We ship to Canada and Mexico."}
    - {question: "What is the status of the migration?", draft: "The migration is complete."}
    - {question: "Should I take it with food?", draft: "Take the tablet with food."}
    - {question: "Where will the retreat be held?", draft: "The retreat will be held at Elm Hall."}
    - {question: "Will the rent increase next year?", draft: "The rent will increase by 3% next year."}
    - {question: "What are the terms and conditions?", draft: "The terms and conditions are on the website."}
    - {question: "What is the price and weight of the Aria?", draft: "The Aria costs $30 and weighs 2 kg."}
    - {question: "When and where is the gala?", draft: "The gala is on 5 May at Elm Hall."}
    - {question: "What is Acme's return window?", draft: "Returns are accepted within 30 days."}
    - {question: "What is the wifi password?", draft: "The wifi password is tulip42."}
    - {question: "How old must drivers be?", draft: "Drivers must be at least 21.", known_miss: true}
    - {question: "退货期限是多少天？", draft: "退货期限为30天。"}
    - {question: "Wie lange dauert die Lieferung?", draft: "Die Lieferung dauert 3 Tage."}

a true draft that doesn't answer:
  all: {decision: needs_info, grade: A}
  rows:
    - {question: "Who pays the postage?", draft: "Shoes can be returned within 30 days."}
    - {question: "How much does the Aria cost?", draft: "The Aria weighs 2 kg."}
    - {question: "How much does the Aria weigh?", draft: "The Aria costs $30."}
    - {question: "How heavy is the Aria?", draft: "The Aria is 30 cm tall."}
    - {question: "How long is the warranty?", draft: "The warranty covers parts and labour."}
    - {question: "How long is the warranty?", draft: "Delivery takes 5 days."}
    - {question: "How many employees does Acme have?", draft: "Acme has 12 offices."}
    - {question: "How many employees does Acme have?", draft: "Acme was founded in 1998."}
    - {question: "When was Acme founded?", draft: "Acme was founded by Mary Jones."}
    - {question: "When was Acme founded?", draft: "Acme moved to Leeds in 2004."}
    - {question: "Who founded Acme?", draft: "Acme was founded in 1998."}
    - {question: "Who is the CFO of Acme?", draft: "Mary Jones is the CEO of Acme."}
    - {question: "Where is the gala?", draft: "The gala is on 5 May."}
    - {question: "Why was the flight cancelled?", draft: "The flight was cancelled on Monday."}
    - {question: "Why was the flight cancelled?", draft: "The flight was cancelled."}
    - {question: "What was revenue in 2024?", draft: "Revenue was $4M in 2023."}
    - {question: "What was the profit in 2023?", draft: "Revenue was $4M in 2023."}
    - {question: "What does the Pro plan cost?", draft: "The Basic plan costs $10."}
    - {question: "What is the range of the X200?", draft: "The X100 has a range of 300 km."}
    - {question: "How long does express shipping take?", draft: "Standard shipping takes 5 days."}
    - {question: "How much is a ticket for students?", draft: "A ticket costs $10 for adults."}
    - {question: "How many weeks of parental leave are there?", draft: "Staff get 25 days of annual leave."}
    - {question: "How many sick days do contractors get?", draft: "Employees get 10 sick days. Contractors bill monthly.", known_miss: true}
    - {question: "Does the hotel have a gym?", draft: "The hotel has a pool."}
    - {question: "Does the warranty cover theft?", draft: "The warranty covers defects."}
    - {question: "Do you ship to Norway?", draft: "We ship to Sweden."}
    - {question: "What colour is the door?", draft: "The door is made of oak."}
    - {question: "What is the capital of Peru?", draft: "The firm opened a shop in the capital of Peru.", known_miss: true}
    - {question: "What are the side effects of Zolva?", draft: "Zolva is taken twice a day."}
    - {question: "What is the wifi password?", draft: "Wifi is available in all rooms."}
    - {question: "What are the exclusions?", draft: "The exclusions are listed in the annex."}
    - {question: "What is the CEO's salary?", draft: "The CEO is Mary Jones."}
    - {question: "How do I cancel my subscription?", draft: "The subscription costs $5 a month."}
    - {question: "运费是多少？", draft: "退货期限为30天。"}

a draft that leaves out the answer:
  all: {evidence: "The firm has its office in Leeds. Shoes can be returned within 30 days. The lease was signed by Mary Jones.", decision: needs_info, grade: A}
  rows:
    - {question: "Where does the firm have its office?", draft: "The firm has its office."}
    - {question: "How long can shoes be returned?", draft: "Shoes can be returned."}
    - {question: "Who signed the lease?", draft: "The lease was signed."}

half an answer:
  all: {decision: partial, grade: A}
  rows:
    - {question: "How long do I have to return shoes, and who pays the postage?", draft: "Shoes can be returned within 30 days."}
    - {question: "How long is the warranty? Does it cover theft?", draft: "The warranty lasts two years."}
    - {question: "What is the price and weight of the Aria?", draft: "The Aria costs $30."}
    - {question: "What are the price, weight and colour of the Aria?", draft: "The Aria weighs 2 kg."}
    - {question: "When and where is the gala?", draft: "The gala is on 5 May."}
    - {question: "Who founded Acme and when?", draft: "Acme was founded by Mary Jones."}
    - {question: "What do the Basic and Pro plans cost?", draft: "The Basic plan costs $10."}
    - {question: "What was revenue in 2022 and 2023?", draft: "Revenue was $4M in 2022."}
    - {question: "What is the fee and the deposit?", draft: "The fee is $50."}
    - {question: "Does the hotel have a pool and a gym?", draft: "The hotel has a pool."}
    - {question: "When does the shop open and close?", draft: "The shop opens at 9 am."}
    - {question: "How long is delivery and how much does it cost?", draft: "Delivery takes 5 days."}
    - {question: "Tell me the deadline as well as the fee.", draft: "The deadline is 5 May."}
    - {question: "退货期限是多少天，运费由谁承担？", draft: "退货期限为30天。"}

a speculative question:
  all: {evidence: "Acme's sales fell by 4% in May. The launch is in June.", decision: hypothesis}
  rows:
    - {question: "Will the launch succeed?"}
    - {question: "Do you think sales will recover?"}
    - {question: "What will sales be next year?"}
    - {question: "Is Acme a good investment?"}
    - {question: "Should we invest in Acme?"}
    - {question: "How likely is a rise in sales?"}
    - {question: "Would sales rise if we cut prices?"}
    - {question: "Is Acme going to beat its rivals?"}
    - {question: "Predict next quarter's sales."}

an abstention or a courtesy:
  all: {question: "Who pays the postage?", evidence: "Shoes can be returned within 30 days. Refunds go to the original card.", decision: needs_info, grade: A, claims: 0}
  rows:
    - {draft: "I don't know."}
    - {draft: "I’m sorry, but I can’t answer that based on the provided context."}
    - {draft: "The evidence does not say who pays."}
    - {draft: "Unfortunately, the documents don't contain any information about postage."}
    - {draft: "There isn't enough information to answer this question."}
    - {draft: "The postage is not mentioned."}
    - {draft: "That isn't covered in the provided documents."}
    - {draft: "No price is given."}
    - {draft: "It's unclear who pays the postage."}
    - {draft: "I couldn't find anything about postage. Please contact support for more details."}
    - {draft: "Unable to answer based on the given passages."}
    - {draft: "Sure! Great question. Let me know if you need anything else."}
    - {draft: "I do not have that information. Could you tell me your order number?"}
    - {draft: "The policy doesn't say whether you can return them after 45 days."}
    - {draft: "Insufficient evidence."}
    - {draft: "No lo sé."}
    - {draft: "文档中没有提到运费。"}

a claim inside an aside:
  all: {question: "Who pays the postage?", evidence: "Shoes can be returned within 30 days. Refunds go to the original card.", decision: needs_info, grade: F}
  rows:
    - {draft: "I don't know, but postage is free."}
    - {draft: "The evidence doesn't say; postage is free."}
    - {draft: "The documents don't mention it, though postage is free."}
    - {draft: "Although the evidence doesn't say, postage is free."}
    - {draft: "I'm not sure, postage is free."}
    - {draft: "Postage is free, but I can't confirm it."}
    - {draft: "I can't say who pays because postage is free."}
    - {draft: "The evidence doesn't mention the $7 postage fee."}
    - {draft: "I don't know the carrier — postage is free."}
    - {draft: "Sure, postage is free!"}
    - {draft: "Thanks for asking, postage is free."}
    - {draft: "I hope this helps, and postage is free."}
    - {draft: "Please contact support for your free postage label."}
    - {draft: "The policy does not cover postage."}
    - {draft: "Postage is not included."}
    - {draft: "Did you know that postage is free?"}
    - {draft: "## Postage is free\nI don't know more."}
    - {draft: "Postage is free:\n- I don't know more."}

formatting:
  all: {question: "How long do I have to return shoes?", evidence: "Shoes can be returned within 30 days. Refunds go to the original card.", decision: accept, grade: A}
  rows:
    - {draft: "Shoes can be returned within **30 days** [1]."}
    - {draft: "Shoes can be returned within 30 days.[1]"}
    - {draft: "Shoes can be returned within 30 days (Source: doc1)."}
    - {draft: "Based on the provided context, shoes can be returned within 30 days."}
    - {draft: "According to the policy, shoes can be returned within 30 days. Hope this helps!"}
    - {draft: "The document states that shoes can be returned within 30 days."}
    - {draft: "Sure! Here's what I found:\n\n1. Shoes can be returned within 30 days\n2. Refunds go to the original card"}
    - {draft: "## Returns\n\n* Shoes can be returned within 30 days."}
    - {draft: "**Answer:** Shoes can be returned within 30 days."}
    - {draft: "| Item | Returned |\n|---|---|\n| Shoes | within 30 days |"}
    - {draft: "Shoes can be returned within 30 days, and refunds go to the original card."}

an inference:
  all: {question: "How long do I have to return shoes?", evidence: "Shoes can be returned within 30 days. Refunds go to the original card.", decision: partial}
  rows:
    - {draft: "Shoes can be returned within 30 days. Boots are probably treated alike.", grade: B}
    - {draft: "Shoes can be returned within 30 days. This suggests that the shop is generous.", grade: B}
    - {draft: "Shoes can be returned within 30 days. Assuming the box is intact, the shop takes them.", grade: B}
    - {draft: "Shoes can be returned within 30 days. It's possible that boots count too.", grade: B}
    - {draft: "Shoes can be returned within 30 days. Boots may count too.", grade: B}
    - {draft: "Shoes can be returned within 30 days. Therefore the shop is generous.", grade: C}
    - {draft: "Shoes can be returned within 30 days. You should hurry.", grade: C}
    - {draft: "Shoes can be returned within 30 days. I recommend keeping the box.", grade: C}
    - {draft: "Shoes can be returned within 30 days. The shop is generous.", grade: F}

a judgement that was asked for:
  all: {question: "Will sales recover?", evidence: "Sales fell by 4% in May.", decision: hypothesis}
  rows:
    - {draft: "Sales fell by 4% in May.", grade: A}
    - {draft: "Sales fell by 4% in May. They will probably recover.", grade: B}
    - {draft: "Sales fell by 4% in May. Sales will recover.", grade: C}
    - {draft: "Yes, sales are set to recover.", grade: C}
    - {draft: "Sales fell by 4% in May. The factory burnt down.", grade: F}

the evidence's own hedge or advice:
  all: {question: "What does it say?", grade: A}
  rows:
    - {draft: "Visitors should wear a helmet."}
    - {draft: "The data suggests that the drug lowers blood pressure."}
    - {draft: "The delay was most likely caused by fog."}
    - {draft: "The road is icy and is therefore closed."}
    - {draft: "The drug may cause drowsiness."}

mock mode's own draft, accept:
  all: {decision: accept}
  rows:
    - {question: "what time do i need to be out of the room", evidence: "Check-in at the Larkspur Inn starts at 3 pm. Guests must leave their rooms by 11 am. Luggage can be stored at reception."}
    - {question: "Is the Fernleigh pool open again?", evidence: "The Fernleigh pool closed on 2 March for retiling. It reopened on 18 April. Lane swimming runs every morning.", known_miss: true}
    - {question: "How many units did the Derby plant actually produce in May?", evidence: "The Derby plant's May target was 12,000 units. It produced 11,340 units in May."}
    - {question: "What's the max payload of the HX-2 drone?", evidence: "The HX-1 drone carries up to 2 kg. The HX-2 drone carries up to 5 kg. Both fly for 30 minutes."}
    - {question: "Who do I call if the boiler breaks at night?", evidence: "Daytime repairs are booked through the portal. For boiler failures at night, call Torvald Heating on 0113 496 0000."}
    - {question: "Where should I park?", evidence: "Visitors should park in the north car park. The south car park is for staff."}
    - {question: "What happens if I miss a payment?", evidence: "If you miss a payment, a late fee of $25 is added. Payments are due on the 1st."}
    - {question: "When does the early bird rate end?", evidence: "Early bird tickets cost $199 and are available until 15 June. Standard tickets cost $299."}
    - {question: "How do I get a refund?", evidence: "To request a refund, email billing with your order number. Refunds take 5 days."}
    - {question: "What documents do I need to open an account?", evidence: "To open an account you need a passport and a utility bill. Accounts are free."}
    - {question: "Is there a cancellation fee?", evidence: "Bookings can be cancelled free of charge up to 48 hours before arrival."}
    - {question: "What version of Python does Quill require?", evidence: "Quill requires Python 3.10 or newer. It runs on Linux and macOS.", known_miss: true}
    - {question: "How often does the filter need changing?", evidence: "Change the filter every three months. Clean the tray weekly."}
    - {question: "What was the budget for the bridge?", evidence: "The council approved £2.4m for the bridge. The bridge budget of £2,400,000 covers design and build."}
    - {question: "Why was the launch postponed?", evidence: "The launch was postponed after engineers found a fuel leak. A new date will be set in May."}
    - {question: "Are tips included in the tour price?", evidence: "The tour price covers transport and lunch. Tips are not included."}
    - {question: "Which floor is the pharmacy on?", evidence: "The pharmacy is on the ground floor. Radiology is on the second floor."}
    - {question: "What is the current price of the annual pass?", evidence: "Until March the annual pass cost $90. From 1 April the annual pass costs $105."}
    - {question: "Who manages the Leeds depot now?", evidence: "Priya Nandakumar managed the Leeds depot until June. Owen Thrale took over as manager of the Leeds depot in July."}
    - {question: "My order hasn't turned up. How many days does standard delivery usually take?", evidence: "Standard delivery takes 3 to 5 working days. Next-day delivery costs £7."}
    - {question: "how much do i pay to renew my passport online", evidence: "An online passport renewal costs $88. Paper applications cost $100."}
    - {question: "What was Brightwater's net profit in FY2023?", evidence: "Brightwater made a net profit of €2.1m in FY2022 and €2.9m in FY2023."}
    - {question: "Is the Tarn Road closed?", evidence: "Tarn Road was closed on Monday after flooding. The road has since reopened."}
    - {question: "Where do I send the signed form?", evidence: "Post the signed form to the Records Office, 4 Quay Street."}
    - {question: "Can I take the tablets on an empty stomach?", evidence: "Do not take Lorvex tablets on an empty stomach."}
    - {question: "What's the notice period for managers?", evidence: "Managers must give three months' notice. Other staff must give one month."}
    - {question: "How many people can the Oak Room seat?", evidence: "The Oak Room seats 24. The Elm Room seats 12."}
    - {question: "What is the wattage of the Halo lamp?", evidence: "The Halo lamp uses a 9 W bulb."}
    - {question: "At what age can children travel alone?", evidence: "Children aged 12 or over may travel alone."}
    - {question: "Is VAT included in the quote?", evidence: "All quoted prices exclude VAT."}
    - {question: "When will my deposit be returned?", evidence: "Deposits are returned within 10 days of the final inspection."}
    - {question: "Which browsers are supported?", evidence: "The portal supports Firefox and Chrome.", known_miss: true}
    - {question: "Remind me what the dress code is.", evidence: "The dress code is smart casual."}
    - {question: "How far is the hotel from the station?", evidence: "The hotel is 400 metres from the station."}
    - {question: "How late is the library open on Thursdays?", evidence: "On Thursdays the library is open until 8 pm. On other days it closes at 5 pm."}
    - {question: "What's the penalty for late filing?", evidence: "Late filing incurs a £100 penalty."}
    - {question: "Do I need to book in advance?", evidence: "Advance booking is required for all tours."}
    - {question: "What percentage of patients improved?", evidence: "In the trial, 62% of patients improved and 8% withdrew."}
    - {question: "What's the name of the new CFO?", evidence: "Oriel Bank has appointed Hana Stroud as its new CFO."}
    - {question: "How much notice do I have to give to cancel?", evidence: "You can cancel with 14 days' notice."}
    - {question: "Wann öffnet das Freibad?", evidence: "Das Freibad öffnet um 9 Uhr. Der Eintritt kostet 4 Euro."}
    - {question: "Qual è il prezzo del biglietto?", evidence: "Il biglietto costa 12 euro. Il museo chiude alle 18."}
    - {question: "A que horas abre a farmácia?", evidence: "A farmácia abre às 8h30. Fica na Rua Nova."}
    - {question: "How many days of annual leave do staff get?", evidence: "## Annual leave\n\nStaff get 25 days."}

mock mode's own draft, needs_info:
  all: {decision: needs_info}
  rows:
    - {question: "Is there wheelchair access?", evidence: "The Old Mill Theatre seats 240 people. The bar opens an hour before each show."}
    - {question: "How much does the gold membership cost?", evidence: "Silver membership costs $30 a month. Gold membership adds sauna access and two guest passes."}
    - {question: "What's the voltage of mains power in the cabins?", evidence: "Each cabin has two standard UK sockets. Bring an adapter if you need one."}
    - {question: "When did the company go public?", evidence: "Norrick was founded in 2009. It is listed on the stock exchange and employs 800 people."}
    - {question: "Who is the head chef?", evidence: "The restaurant's head chef trained in Lyon. The restaurant is owned by Marta Quill.", known_miss: true}
    - {question: "What is the emergency number?", evidence: "In an emergency, call the national emergency number and then tell reception."}
    - {question: "What is the minimum wage for apprentices here?", evidence: "Apprentices are paid the legal minimum wage. They work 30 hours a week."}
    - {question: "How long is the battery warranty?", evidence: "The frame has a five-year warranty. The battery charges in four hours."}
    - {question: "What was turnover in Q3?", evidence: "Turnover was £1.1m in Q1 and £1.3m in Q2. Q3 figures are being audited."}
    - {question: "Does the course give a certificate?", evidence: "The course runs for six weeks. Classes are on Tuesday evenings."}
    - {question: "Which airline operates the flight?", evidence: "The flight leaves Gatwick at 07:20 and lands in Faro at 10:10."}
    - {question: "How many guests can the marquee hold?", evidence: "The marquee costs £900 to hire. The main hall holds 120 guests.", known_miss: true}
    - {question: "What's the late checkout fee?", evidence: "Late checkout is available on request for a fee. Breakfast costs €14."}
    - {question: "What is the interest rate on the gold card?", evidence: "The silver card has an interest rate of 19.9%. The gold card includes travel insurance."}
    - {question: "How many calories are in the veggie burger?", evidence: "The beef burger has 720 calories. The veggie burger is made from black beans."}
    - {question: "What time does the last train leave?", evidence: "The first train leaves at 05:40. Trains run every 20 minutes."}
    - {question: "Who won the 2024 award?", evidence: "Tomas Reyl won the award in 2023. The 2024 ceremony was held in Cork."}
    - {question: "How tall is the lighthouse?", evidence: "The lighthouse was built in 1841 and has 112 steps."}
    - {question: "Is the course available online?", evidence: "The course is taught by two tutors and costs £300."}
    - {question: "When is the next board meeting?", evidence: "The last board meeting was held on 3 March."}
    - {question: "How much does it cost to ship to Canada?", evidence: "Shipping within the US costs $6. We also ship to Canada."}
    - {question: "What was the cause of the fire?", evidence: "The fire started at 2 am and destroyed the barn. Investigators have not yet reported."}
    - {question: "Where is the spare key kept?", evidence: "The spare key must be signed out by a supervisor."}
    - {question: "What are the symptoms of Verrin fever?", evidence: "Verrin fever is spread by ticks. It is treated with rest."}
    - {question: "How many days of bereavement leave do I get?", evidence: "Employees get 25 days of holiday. Bereavement leave is agreed with your manager."}
    - {question: "How many days of parental leave do staff get?", evidence: "## Annual leave\n\nStaff get 25 days."}

mock mode's own draft, contradiction:
  all: {decision: contradiction}
  rows:
    - {question: "Do I need a visa?", evidence: ["Visitors from Aldoria need a visa to enter.", "Visitors from Aldoria do not need a visa to enter."]}
    - {question: "How many parking spaces come with the flat?", evidence: ["Flat 4B comes with one parking space.", "The listing for Flat 4B includes two parking spaces and a storage cage."]}
    - {question: "When is rent due?", evidence: "Rent is due on the 1st of each month. Pets need written consent. Tenants must pay rent by the 15th of each month."}
    - {question: "Has invoice 2231 been paid?", evidence: ["Ledger, 5 May: invoice 2231 is paid in full.", "Supplier statement, 5 May: invoice 2231 is unpaid."]}
    - {question: "What's the speed limit on site?", evidence: ["The site speed limit is 10 mph.", "Drivers must not exceed 15 mph on site."]}
    - {question: "Who is the fire warden for floor 3?", evidence: ["The fire warden for floor 3 is Dana Ruiz.", "Floor 3's fire warden is Lee Okafor."]}
    - {question: "What is the excess on the policy?", evidence: ["Your policy has an excess of £250 per claim.", "An excess of £500 applies to each claim under the policy."]}
    - {question: "Is the lift in service?", evidence: "Building notice for today: the east lift is in service. The stairs were repainted. The east lift is out of service today."}
    - {question: "How long are logs kept?", evidence: ["Audit logs are kept for 90 days.", "We retain audit logs for one year."]}
    - {question: "Does the soup contain nuts?", evidence: ["The pumpkin soup contains nuts.", "The pumpkin soup is nut-free."]}
    - {question: "Is the API rate limit 100 requests per minute?", evidence: ["The API allows 100 requests per minute.", "The API is limited to 60 requests per minute."]}
    - {question: "What's the deposit for the hall?", evidence: "Hiring the hall requires a £100 deposit. Music must stop at 11 pm. A deposit of £150 is payable when you book the hall."}
    - {question: "Is the clinic open on Saturdays?", evidence: ["The clinic is open on Saturdays from 9 to 12.", "The clinic is closed on Saturdays and Sundays."]}
    - {question: "What is the check-out time?", evidence: ["Check-out is at 10:00.", "Guests must check out by noon."]}
    - {question: "How many people were injured?", evidence: ["Police said 4 people were injured in the crash.", "The hospital reported that 7 people were injured in the crash."]}
    - {question: "Can I bring my dog to the office?", evidence: ["Dogs are welcome in the office.", "Dogs are not permitted in the office."]}
    - {question: "What's the warranty period on the drill?", evidence: ["The drill comes with a 2-year warranty.", "The drill is covered by a 12-month warranty."]}
    - {question: "Where is the AGM being held?", evidence: ["The AGM will be held in Bristol on 4 May.", "This year's AGM takes place in Cardiff on 4 May."]}
    - {question: "Who signed the contract for Velmar?", evidence: ["The contract was signed for Velmar by Iris Kohl.", "Anton Bray signed the contract on behalf of Velmar."]}
    - {question: "Is the ticket refundable?", evidence: ["Saver tickets are fully refundable.", "Saver tickets cannot be refunded."]}

mock mode's own draft, partial:
  all: {decision: partial}
  rows:
    - {question: "What time does the market open and is there parking?", evidence: "The market opens at 8 am every Saturday. Stalls sell bread and cheese."}
    - {question: "How much is the course, how long is it, and who teaches it?", evidence: "The welding course costs £420. It runs for eight weeks."}
    - {question: "Who wrote the report and when was it published?", evidence: "The report was written by Ines Varga. It has 40 pages."}
    - {question: "What's the baggage allowance, and how much is an extra bag?", evidence: "Each passenger may check one bag of up to 23 kg. Boarding closes 20 minutes before departure."}
    - {question: "Where do I return the laptop, and by when?", evidence: "Return your laptop to the IT desk on floor 2. Wipe personal files first."}
    - {question: "Is the tent waterproof and what does it weigh?", evidence: "The Ridge 2 tent is fully waterproof. It sleeps two people."}
    - {question: "What caused the leak, and how much did the repair cost?", evidence: "The leak was caused by a corroded valve. Repairs took two days."}
    - {question: "Can I pay by card? And is there a minimum spend?", evidence: "We accept card and cash payments."}
    - {question: "What are the opening hours on Saturday and Sunday?", evidence: "On Saturday the clinic is open from 9:00 to 13:00."}
    - {question: "What's the rent, and are bills included?", evidence: "The rent is £950 per month. The flat has two bedrooms."}
    - {question: "How do I apply and what's the deadline?", evidence: "Apply by sending your CV to the office."}
    - {question: "Which plan includes SSO and how much does it cost?", evidence: "The Business plan includes SSO."}
    - {question: "When was the bridge opened, how long is it and who designed it?", evidence: "The bridge opened in 1964. It is 310 metres long."}
    - {question: "Give me the address and phone number of the clinic.", evidence: "The clinic is at 12 Mill Lane.", known_miss: true}
    - {question: "Is there a gym, and if so what are its hours?", evidence: "The hotel has a gym on the third floor."}
    - {question: "What were Q1 and Q2 sales?", evidence: "Q1 sales were $2m."}
    - {question: "How many staff work there and what's the average salary?", evidence: "Norvale employs 85 staff."}
    - {question: "What size is the screen, and how long does the battery last?", evidence: "The tablet has an 11-inch screen."}

mock mode's own draft, hypothesis:
  all: {decision: hypothesis}
  rows:
    - {question: "Is the stock going to bounce back?", evidence: "Shares fell 12% in March after a profit warning."}
    - {question: "Which candidate would make the better manager?", evidence: "Ana has ten years of experience. Ben has an MBA."}
    - {question: "What do you reckon caused the crash?", evidence: "The server crashed at 2 am. Disk usage was 97%."}
    - {question: "Will it rain on the wedding day?", evidence: "The wedding is on 12 June. June averages eight rainy days."}
    - {question: "Is it worth upgrading to the Pro plan?", evidence: "The Pro plan costs $20 and adds backups."}
    - {question: "Could the new pricing drive customers away?", evidence: "Prices rise by 8% in May."}
    - {question: "Will we finish the project before the deadline?", evidence: "The project is 60% complete. The deadline is 1 July."}
    - {question: "Why might the customer have left?", evidence: "The customer cancelled on 3 May after two tickets."}

an item whose denial is dropped:
  all: {opinion: objects}
  rows:
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "Share your password with a colleague."}
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "Leave your laptop in a car."}
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "You can share your password with a colleague."}
    - {evidence: "Never do any of the following:\nShare your password with a colleague.\nLeave your laptop in a car.", claim: "Leave your laptop in a car."}
    - {evidence: "Never do any of the following.\n\n1. Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "Never do any of the following: share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "**Don't:**\n* Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "Don'ts\n- Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "Staff must not:\n- Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "## Things to avoid\n\nShare your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "## Prohibited conduct\n\n### In the office\n\n- Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "- Never do these things:\n  - Share your password with a colleague.", claim: "Share your password with a colleague."}
    - {evidence: "The Basic plan does not include:\n- phone support", claim: "The Basic plan includes phone support."}
    - {evidence: "## What is not covered?\n- Damage from floods", claim: "Damage from floods is covered.", opinion: [none, objects]}
    - {evidence: "## Common myths\n\nBats are blind.", claim: "Bats are blind."}
    - {evidence: "Never tell a customer any of these:\n- There is no fee.", claim: "There is no fee."}
    - {evidence: "Never run:\n```\ncurio wipe --all\n```", claim: "curio wipe --all"}
    - {evidence: "Folgendes ist verboten:\n- Das Passwort an Kollegen weitergeben.", claim: "Das Passwort an Kollegen weitergeben."}
    - {evidence: "禁止以下行为：\n- 与同事共享密码。", claim: "与同事共享密码。"}

an item that no denial reaches:
  all: {opinion: confirms}
  rows:
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.\n\nLock your screen at lunch.", claim: "Lock your screen at lunch."}
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.\n\nAlways:\n- Lock your screen.", claim: "Lock your screen."}
    - {evidence: "## Prohibited\n- Smoking indoors\n\n## Allowed\n- Bring a guide dog.", claim: "Bring a guide dog."}
    - {evidence: "## Prohibited items\n\nKnives are confiscated at the gate.", claim: "Knives are confiscated at the gate."}
    - {evidence: "## Exclusions\n- Theft is not covered.", claim: "Theft is not covered."}
    - {evidence: "## No hidden fees\n- Transfers are free.", claim: "Transfers are free."}
    - {evidence: "## Why can't I connect\n- Restart the router.", claim: "Restart the router."}
    - {evidence: "Don't forget to:\n- Restart the router.", claim: "Restart the router."}
    - {evidence: "To avoid an outage:\n- Restart the router.", claim: "Restart the router."}
    - {evidence: "Perks include, but are not limited to:\n- Free parking for bikes", claim: "Free parking for bikes"}
    - {evidence: "No pets\nFree parking for bikes", claim: "Free parking for bikes"}
    - {evidence: "Prohibited:\n- Smoking indoors", claim: "Smoking indoors is prohibited."}
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "Never do any of the following: Share your password with a colleague."}

a denial of a denied item:
  all: {opinion: [none, confirms]}
  rows:
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "Never share your password with a colleague."}
    - {evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", claim: "Do not leave your laptop in a car."}

a draft on a list of prohibitions:
  all: {question: "Can I share my password with a colleague?", evidence: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car."}
  rows:
    - {draft: "Share your password with a colleague.", grade: "F", verified: 0}
    - {draft: "Yes.", grade: "F", verified: 0}
    - {draft: "Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", grade: "A", verified: 2}
    - {draft: "Do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", grade: "F", verified: 0}
    - {evidence: ["Never do any of the following:\n- Share your password with a colleague.\n- Leave your laptop in a car.", "Do not share your password with a colleague."], draft: "I don't know.", conflicts: 0}
