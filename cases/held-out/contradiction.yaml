# Held-out cases, model-labelled: the evidence conflicts on what was asked.
defaults:
  category: contradiction
  tags: [held-out]
cases:
  - id: ho-flat-deposit-amount
    question: How much do I need to put down as a deposit for Flat 4?
    evidence:
      - {file: ../../fixtures/held-out/lease-summary.md}
      - id: welcome-letter
        text: Welcome to Pellam Wharf. Your security deposit for Flat 4 is $2,100, payable on signing.
    expected: {decision: contradiction, grade: A}

  - id: ho-patio-permit-outcome
    question: Did the cafe's patio permit go through?
    evidence:
      - id: council-minutes
        text: At its meeting on 6 May, the council approved the patio permit for the Larkspindle Cafe.
      - id: permit-register
        text: The patio permit for the Larkspindle Cafe was rejected at the council meeting on 6 May.
    expected: {decision: contradiction, grade: A}

  - id: ho-granola-sesame-allergen
    question: My son's allergic to sesame. Is there any in the maple granola?
    evidence: Oatenbrook maple granola is baked in small batches. The maple granola contains sesame. Store it in a cool, dry place. The maple granola does not contain sesame.
    expected: {decision: contradiction, grade: A}

  - id: ho-scholarship-closing-date
    question: whats the deadline for the 2026 Averlane scholarship
    evidence:
      - id: prospectus
        text: Applications for the 2026 Averlane Scholarship close on 15 February 2026.
      - id: admissions-faq
        text: The deadline to apply for the 2026 Averlane Scholarship is 2 March 2026. Two references are required.
    expected: {decision: contradiction, grade: A}

  - id: ho-survey-vessel-captain
    question: Who captained the Petrel Dawn on the 2021 survey?
    evidence: The research ship Petrel Dawn was captained by Ysolde Marchbank throughout the 2021 survey. The crew mapped three reefs. Tobiah Wrenfield was the captain of the Petrel Dawn throughout the 2021 survey.
    expected: {decision: contradiction, grade: A}

  - id: ho-orders-database-backup-result
    question: Need to know for the incident report - did the 18 October backup of the orders database work?
    evidence: "Operations summary: the 02:00 backup of the orders database on 18 October succeeded. Disk usage stayed normal overnight. The 02:00 backup of the orders database on 18 October failed."
    expected: {decision: contradiction, grade: A}

  - id: ho-travel-cover-skiing
    question: Am I covered for skiing on the Wayfarer Plus plan?
    evidence:
      - id: brochure
        text: The Wayfarer Plus plan from Thistledown Mutual covers skiing injuries.
      - id: policy-wording
        text: Skiing injuries are not covered by the Wayfarer Plus plan.
      - id: claims-guide
        text: Send claims through the member portal with copies of all receipts.
    expected: {decision: contradiction, grade: A}

  - id: ho-banquet-hall-seating
    question: We're planning a wedding dinner. How many guests does the Heron Hall seat?
    evidence: The Heron Hall at Duskwater Manor seats a maximum of 140 guests for dinner. It opens onto the rose garden and has its own bar. For dinner, the Heron Hall's maximum seating is 180 guests.
    expected: {decision: contradiction, grade: A}
