defaults:
  category: grounded
  tags: [development]

cases:
  - id: jacket-return-window
    question: I bought a jacket last week and it doesn't fit. How long have I got to send it back?
    evidence: Fennick & Loom accepts returns of unworn clothing within 28 days of delivery. Swimwear and earrings cannot be returned. Refunds go to the original payment method.
    expected: {decision: accept, grade: A, contains: ["28 days"]}

  - id: leave-by-length-of-service
    question: How much annual leave does someone with 2 to 5 years of service get?
    evidence: {file: ../../fixtures/staff-handbook.md}
    expected: {decision: accept, grade: A, contains: ["26"]}

  - id: checkout-outage-cause
    question: Why did checkout go down on 12 March?
    evidence: {file: ../../fixtures/incident-review.md}
    notes: The review gives two counts of failed orders, but the question doesn't ask about them.
    expected: {decision: accept, grade: A, contains: ["certificate"]}

  - id: quarterly-sales-against-target
    question: What were Halbrook Tiles' actual sales in Q2?
    evidence: Halbrook Tiles set a Q2 sales target of $4.5 million. Actual Q2 sales were $3.9 million. The board meets again in September.
    notes: A target and an actual figure are no conflict.
    expected: {decision: accept, grade: A, contains: ["3.9 million"]}

  - id: college-enrolment-by-year
    question: How many students enrolled at Wexmoor College in 2024?
    evidence:
      - {id: report-2023, text: "In 2023, Wexmoor College enrolled 2,140 students."}
      - {id: report-2024, text: "In 2024, Wexmoor College enrolled 2,385 students. A new science wing opened that autumn."}
    notes: Two years are no conflict.
    expected: {decision: accept, grade: A, contains: ["2,385"]}

  - id: headphone-battery-life
    question: how long does the battery last on the Sonavo Pro
    evidence: The Sonavo Lite headphones play for 18 hours on one charge. The Sonavo Pro headphones play for 32 hours on one charge. Both charge over USB-C.
    notes: Two products are no conflict.
    expected: {decision: accept, grade: A, contains: ["32 hours"]}

  - id: footbridge-reopening
    question: Is the Alderwick footbridge open now?
    evidence:
      - "3 May: The Alderwick footbridge is closed for repairs to its deck."
      - "21 June: Repairs are complete, and the Alderwick footbridge has reopened to the public."
    notes: The later event replaces the earlier status.
    expected: {decision: accept, grade: A, contains: ["open"]}

  - id: wetland-grant-amount
    question: How big is the grant that the Ossery Trust received?
    evidence:
      - {id: press-release, text: "The Ossery Trust received a grant of $1.2 million to restore wetlands."}
      - {id: accounts, text: "The Ossery Trust received a grant of $1,200,000, paid in a single instalment."}
    notes: One amount in two spellings; either is right, so neither is required.
    expected: {decision: accept, grade: A}

  - id: fasting-before-blood-test
    question: Can I drink water before my cholesterol test?
    evidence: Patients of Larkhollow Clinic must not eat for 10 hours before a cholesterol test. Plain water is allowed during the fast. Tea and coffee are not allowed.
    expected: {decision: accept, grade: A, contains: ["water"]}

  - id: backup-retention-period
    question: Tell me how long we keep nightly database backups.
    evidence: Database backups run nightly at 02:00 UTC. Nightly backups are retained for 35 days. Application logs are retained for 90 days.
    expected: {decision: accept, grade: A, contains: ["35 days"]}

  - id: contract-governing-law
    question: Which country's law applies to the supply agreement?
    evidence: This supply agreement is between Corvane Metals and Pellucid Glassworks. It is governed by the law of Ireland. Notices must be given in writing.
    expected: {decision: accept, grade: A, contains: ["Ireland"]}

  - id: library-loan-limits
    question: How many items can I borrow at once, and how long can I keep a DVD?
    evidence: {file: ../../fixtures/library-rules.md}
    expected: {decision: accept, grade: A, contains: ["12", "one week"]}

  - id: hostel-dog-policy
    question: We're travelling with our spaniel. Are dogs allowed in the dormitories?
    evidence: Dogs are not allowed in the dormitories at Gannet Rock Hostel. Dogs are allowed in the private cabins. Reception is staffed until 22:00.
    notes: The opposite rules are about different rooms.
    expected: {decision: accept, grade: A, contains: ["dormitories"]}

  - id: enzyme-storage-temperature
    question: At what temperature do the enzyme samples need to be stored?
    evidence: Enzyme samples should be stored at -80 °C. Buffer solutions should be stored at 4 °C. Label every tube with the date and your initials.
    notes: The evidence itself says "should", so repeating it is no inference.
    expected: {decision: accept, grade: A, contains: ["-80"]}

  - id: flange-bolt-torque
    question: What torque do I use on the flange bolts of the KP-7 pump?
    evidence: |
      KP-7 pump assembly:
      - Tighten the flange bolts to 85 Nm.
      - Tighten the cover screws to 12 Nm.
      - Replace the gasket at every service.
    expected: {decision: accept, grade: A, contains: ["85 Nm"]}

  - id: large-invoice-approver
    question: Who has to sign off on invoices over €10,000?
    evidence:
      - Invoices over €10,000 must be approved by the finance director, Ysolde Marchbanks.
      - Team leads approve invoices of €10,000 or less. Suppliers are paid on Thursdays.
    expected: {decision: accept, grade: A}

  - id: museo-dia-de-cierre
    question: ¿Qué día cierra el Museo de Valdeluna?
    evidence: El Museo de Valdeluna cierra los martes. El resto de la semana abre de 10:00 a 18:00. La entrada general cuesta 7 euros.
    expected: {decision: accept, grade: A, contains: ["martes"]}
