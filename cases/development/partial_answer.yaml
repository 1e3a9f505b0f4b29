defaults:
  category: partial_answer
  tags: [development]

cases:
  - id: dehumidifier-tank-and-warranty
    question: How much water does the D20's tank hold, and how long is the warranty?
    evidence: {file: ../../fixtures/dehumidifier-manual.md}
    expected: {decision: partial, grade: A, contains: ["3.5"]}

  - id: expense-deadline-and-mileage
    question: I drove to a client last week. How long do I have to submit my expense claim, and what's the mileage rate?
    evidence: {file: ../../fixtures/staff-handbook.md}
    expected: {decision: partial, grade: A, contains: ["45 days"], excludes: ["45p"]}

  - id: sofa-delivery-and-removal
    question: How much is delivery for a sofa, and will you take my old one away?
    evidence: Oakhollow Furniture charges £39 to deliver a sofa. Deliveries are made from Monday to Saturday. The driver phones an hour before arriving.
    expected: {decision: partial, grade: A, contains: ["£39"]}

  - id: gift-card-expiry-and-use
    question: When do gift cards expire? Can I use them online?
    evidence: Marigold Lane gift cards expire 24 months after purchase. They are sold in values from $10 to $200.
    expected: {decision: partial, grade: A, contains: ["24 months"]}

  - id: vacancy-salary-and-deadline
    question: What does the archivist job pay, when do applications close, and can it be done remotely?
    evidence:
      - {id: advert, text: "The Quenby Institute is hiring an archivist at a salary of £34,500."}
      - {id: careers-page, text: "Applications for the archivist post close on 30 May. Send a CV and a cover letter."}
    expected: {decision: partial, grade: A, contains: ["34,500", "30 May"]}

  - id: pension-match-and-vesting
    question: Explain how much the company matches on pension contributions and when the match vests.
    evidence: Stellwater Foods matches employee pension contributions up to 6% of salary. Employees enrol through the benefits portal.
    expected: {decision: partial, grade: A, contains: ["6%"]}

  - id: antibiotic-dose-and-alcohol
    question: How often do I take Torvacil, and is it safe to drink alcohol with it?
    evidence: Take one Torvacil capsule every 8 hours. Finish the whole course. Keep the capsules in a dry place, away from children.
    expected: {decision: partial, grade: A, contains: ["8 hours"]}

  - id: ward-visiting-and-parking
    question: My dad is on Juniper Ward. What does parking cost, and what are the visiting hours?
    evidence: Visiting hours on Juniper Ward are 14:00 to 19:00. Each patient may have two visitors at a time. The car park is behind the main building.
    expected: {decision: partial, grade: A, contains: ["14:00"]}

  - id: car-loan-rate-and-fees
    question: What's the interest rate on the car loan and is there an arrangement fee?
    evidence: The Fallowmere Credit Union car loan has a fixed interest rate of 7.4%. Members can borrow for up to five years.
    expected: {decision: partial, grade: A, contains: ["7.4%"]}

  - id: annual-revenue-and-profit
    question: Give me Tessaly Robotics' revenue and net profit for 2024.
    evidence:
      - {id: results-2024, text: "Tessaly Robotics reported revenue of €58 million for 2024."}
      - {id: results-2023, text: "Tessaly Robotics reported a net profit of €4 million for 2023."}
    notes: The profit figure is for the wrong year.
    expected: {decision: partial, grade: A, contains: ["58 million"]}

  - id: maintenance-start-and-length
    question: When does the database maintenance start, how long will it last, and who approved it?
    evidence: Database maintenance starts at 23:00 on Saturday. The reporting dashboard will be read-only during the work.
    expected: {decision: partial, grade: A, contains: ["23:00"]}

  - id: api-rate-and-upload-limits
    question: what's the rate limit on the API and the max upload size
    evidence: The Parcelwing API allows 600 requests per minute for each key. Requests over the limit receive status 429. Uploads use the files endpoint.
    expected: {decision: partial, grade: A, contains: ["600"]}

  - id: lease-deposit-and-return
    question: How much is the deposit, and how soon do I get it back after moving out?
    evidence: {file: ../../fixtures/lease-summary.md}
    expected: {decision: partial, grade: A, contains: ["1,325"]}

  - id: confidentiality-term-and-penalty
    question: How long does the confidentiality duty last, and what damages are due for a breach?
    evidence: The agreement binds Ashcombe Optics and Verrin Labs. The duty of confidentiality lasts for five years from signature. Documents must be returned on request.
    expected: {decision: partial, grade: A, contains: ["five years"]}

  - id: ferry-crossing-and-fare
    question: How long is the crossing to Skerrow, and how much is an adult ticket?
    evidence: {file: ../../fixtures/ferry-notice.md}
    expected: {decision: partial, grade: A, contains: ["50 minutes"]}

  - id: glacier-tour-details
    question: Where does the glacier tour meet, is lunch included, and what's the minimum age?
    evidence:
      - The Frostholm glacier tour meets at the Old Sawmill at 08:00. Crampons are provided.
      - Participants in the glacier tour must be at least 12 years old.
    expected: {decision: partial, grade: A, contains: ["Old Sawmill", "12"]}

  - id: memory-study-size-and-age
    question: How many people took part in the memory study, and what was their average age?
    evidence: The Larchmont-Vey memory study enrolled 312 adults. Participants were followed for 18 months. Recall was tested with word lists.
    expected: {decision: partial, grade: A, contains: ["312"]}

  - id: comet-discoverer-and-period
    question: Who discovered the comet and how long does it take to orbit the Sun?
    evidence: Comet Brisca was discovered by Noor Halvestad at the Pinecrag Observatory. Its tail is faintly green. It is visible through binoculars.
    expected: {decision: partial, grade: A, contains: ["Halvestad"]}

  - id: garden-waste-day-and-bin
    question: Which day is garden waste collected, and how do I replace a broken bin?
    evidence: Garden waste in Upper Maddock is collected on Wednesdays. Put the brown bin out by 07:00. Soil and rubble are not accepted.
    expected: {decision: partial, grade: A, contains: ["Wednesday"]}

  - id: stall-licence-fee-and-wait
    question: I'd like to sell jam at the market. Tell me the licence fee and the processing time.
    evidence:
      - {id: fees, text: "A market stall licence in Dovermere costs £85 a year."}
      - {id: guidance, text: "Applications go to the licensing office. Food sellers must attach a hygiene certificate."}
    expected: {decision: partial, grade: A, contains: ["£85"]}

  - id: two-lines-defect-rates
    question: What were the defect rates on line A and line B in March?
    evidence: In March, line A had a defect rate of 1.6%. Line B produced 48,000 units in March. Both lines run two shifts.
    notes: Line B has a figure, but not the one asked for.
    expected: {decision: partial, grade: A, contains: ["1.6%"]}

  - id: coating-cure-time-and-heat
    question: How long does the powder coating need to cure, and at what temperature?
    evidence: Cure the Duravel powder coating in the oven for 20 minutes. Let the parts cool on the rack before handling them.
    expected: {decision: partial, grade: A, contains: ["20 minutes"], excludes: ["180", "200"]}

  - id: scholarship-value-and-eligibility
    question: Are international students eligible for the Penhallow scholarship, and how much is it worth?
    evidence: The Penhallow scholarship is worth $5,000 a year. Winners are announced in July. Applicants submit one essay and a transcript.
    expected: {decision: partial, grade: A, contains: ["5,000"]}

  - id: velo-tarif-et-caution
    question: Combien coûte la location d'un vélo à la journée, et faut-il laisser une caution ?
    evidence: Chez Cyclobrume, la location d'un vélo coûte 14 euros par jour. Le casque est fourni. La boutique ouvre à 9 heures.
    expected: {decision: partial, grade: A, contains: ["14 euros"]}
