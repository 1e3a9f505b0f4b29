# Held-out cases, model-labelled: the evidence answers only a part of the question.
defaults:
  category: partial_answer
  tags: [held-out]
cases:
  - id: ho-maker-plan-fee-and-discount
    question: How much is the Maker plan per month, and is there a student discount?
    evidence: {file: ../../fixtures/held-out/makerspace-handbook.md}
    expected: {decision: partial, grade: A, contains: ["£46"]}

  - id: ho-ferry-dog-fare-and-duration
    question: Taking my dog over on the ferry. What does she cost, and how long is the crossing?
    evidence:
      - {file: ../../fixtures/held-out/ferry-pets.md}
      - id: boarding-guide
        text: Foot passengers board from Pier B. Tickets are checked at the gangway.
    expected: {decision: partial, grade: A, contains: ["£6"]}

  - id: ho-outage-duration-and-cause
    question: How long was checkout down on Tuesday and what caused it?
    evidence: The Pockleby checkout service was unavailable for 47 minutes on Tuesday. Customers saw an error page when they tried to pay. Product search was unaffected.
    expected: {decision: partial, grade: A, contains: ["47 minutes"]}

  - id: ho-new-cfo-name-and-start
    question: Who's the new CFO? When do they start?
    evidence: Greywhistle Instruments has appointed Marisol Teverin as its chief financial officer. She previously led the finance team at a maker of laboratory scales.
    expected: {decision: partial, grade: A, contains: ["Marisol Teverin"]}

  - id: ho-tent-weight-and-packed-size
    question: weight and packed dimensions of the Fellwisp 2 pls
    evidence: The Fellwisp 2 is a two-person tent that weighs 1.8 kg. It has aluminium poles and two doors, and comes in moss green or slate.
    expected: {decision: partial, grade: A, contains: ["1.8"]}

  - id: ho-parental-leave-length-and-pay
    question: Could you tell me how many weeks of parental leave I get and what percentage of my salary is paid during it?
    evidence: Employees of Ombersley Tack Software are entitled to 18 weeks of parental leave. Requests go to the people team through the staff portal.
    expected: {decision: partial, grade: A, contains: ["18 weeks"], excludes: ["100%", "full pay"]}

  - id: ho-two-branches-saturday-closing
    question: What time do the Eastwold and Cindergate branches close on Saturdays?
    evidence:
      - id: eastwold-branch
        text: The Eastwold branch of Pennyroyal Books closes at 17:30 on Saturdays.
      - id: cindergate-branch
        text: The Cindergate branch of Pennyroyal Books has a cafe and a large children's section.
    expected: {decision: partial, grade: A, contains: ["17:30"]}

  - id: ho-trial-enrolment-and-dropouts
    question: How many people enrolled in the sleep study, how many dropped out, and who funded it?
    evidence: The Lullmere sleep study enrolled 264 adults at two clinics. It was funded by the Arkwell Dunmore Foundation. Participants wore a wrist monitor every night.
    expected: {decision: partial, grade: A, contains: ["264", "Arkwell Dunmore"]}

  - id: ho-parcel-carrier-and-arrival
    question: Who's delivering order 77412 and what day does it get here?
    evidence: Order 77412 left our warehouse on Monday and is being delivered by Swiftmarten Couriers. It contains one desk lamp and two bulbs.
    expected: {decision: partial, grade: A, contains: ["Swiftmarten"]}

  - id: ho-quarter-revenue-and-profit
    question: Give me Q2 revenue and net profit for Tarnhollow Brewing.
    evidence: Tarnhollow Brewing reported revenue of €3.4 million in Q2. Canned lager was its best seller, and the company opened a second taproom during the quarter.
    expected: {decision: partial, grade: A, contains: ["3.4 million"]}

  - id: ho-chemistry-exam-room-and-calculator
    question: Which room is the chemistry final in? Also are we allowed calculators
    evidence: The chemistry final at Wrexholme College takes place in Room 214 on 12 June. Students must bring their college ID card and arrive ten minutes early.
    expected: {decision: partial, grade: A, contains: ["214"]}

  - id: ho-contract-notice-and-exit-fee
    question: We want out of the cleaning contract. I need the notice period along with the size of the early termination fee.
    evidence: Either party may end the cleaning contract with Gleamhurst Services by giving 60 days' written notice. An early termination fee applies, as set out in Schedule C.
    expected: {decision: partial, grade: A, contains: ["60 days"]}
