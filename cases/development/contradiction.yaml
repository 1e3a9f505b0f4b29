defaults:
  category: contradiction
  tags: [development]

cases:
  - id: outage-failed-orders
    question: How many orders failed during the checkout outage?
    evidence: {file: ../../fixtures/incident-review.md}
    notes: The two counts are several sections apart.
    expected: {decision: contradiction, grade: A}

  - id: building-permit-status
    question: Was planning application 5521 approved?
    evidence:
      - {id: council-minutes, text: "Planning application 5521 was approved at the committee meeting on 9 April."}
      - {id: online-register, text: "Planning application 5521 was rejected at the committee meeting on 9 April."}
    expected: {decision: contradiction, grade: A}

  - id: sale-item-refunds
    question: Can I get a refund on a sale item?
    evidence: Sale items at Bramblecott Home are refundable. Keep your receipt as proof of purchase. Gift cards are sold at every till. Sale items at Bramblecott Home are not refundable.
    expected: {decision: contradiction, grade: A}

  - id: premium-account-fee
    question: What's the monthly fee for the Premium account?
    evidence:
      - The Orrin Bank Premium account has a monthly fee of $12. It includes a debit card.
      - Orrin Bank charges $18 a month for the Premium account. Statements are issued online.
    expected: {decision: contradiction, grade: A}

  - id: tender-closing-date
    question: We're preparing a bid for the school catering tender. When is the deadline?
    evidence: Bids for the school catering tender close on 14 October 2025. Each bid must include two references. The closing date for the school catering tender is 21 October 2025.
    expected: {decision: contradiction, grade: A}

  - id: sleep-trial-lead
    question: Who is the principal investigator of the SOMNA trial?
    evidence:
      - {id: protocol, text: "The sole principal investigator of the SOMNA trial is Dr Ilse Varnholt."}
      - {id: consent-form, text: "The sole principal investigator of the SOMNA trial is Dr Mateo Quillfeather."}
    expected: {decision: contradiction, grade: A}

  - id: admin-console-mfa
    question: Is two-factor authentication turned on for the admin console?
    evidence: Security audit, 6 February. Two-factor authentication is enabled on the admin console. Passwords are rotated quarterly. Two-factor authentication is disabled on the admin console.
    expected: {decision: contradiction, grade: A}

  - id: sunday-last-ferry
    question: What time is the last Sunday ferry from Port Ansel to Skerrow in winter?
    evidence:
      - {file: ../../fixtures/ferry-notice.md}
      - {id: harbour-poster, text: "In winter, the last ferry from Port Ansel to Skerrow leaves at 17:15 on Sundays."}
    expected: {decision: contradiction, grade: A}

  - id: new-hire-probation
    question: How long is probation for new hires at Vantrell?
    evidence:
      - {id: offer-template, text: "All new hires at Vantrell serve a probation period of three months."}
      - {id: hr-faq, text: "Probation lasts six months for all new hires at Vantrell. Pay is monthly."}
    expected: {decision: contradiction, grade: A}

  - id: patient-penicillin-allergy
    question: Is Mr Tolliver Ashgrove allergic to penicillin?
    evidence:
      - {id: admission-form, text: "Mr Tolliver Ashgrove is allergic to penicillin. He was admitted on 2 July."}
      - {id: ward-chart, text: "Mr Tolliver Ashgrove has no drug allergies. He was admitted on 2 July."}
    notes: The second document disagrees without naming penicillin.
    expected: {decision: contradiction, grade: A}

  - id: valve-batch-inspection
    question: Did batch 88 pass its final pressure test?
    evidence: Batch 88 passed its final pressure test on 17 January. The batch holds 400 brass valves. Batch 88 failed its final pressure test on 17 January.
    expected: {decision: contradiction, grade: A}

  - id: hoist-load-limit
    question: State the maximum load of the bay 2 hoist.
    evidence: |
      Bay 2 safety sheet
      - The bay 2 hoist has a maximum load of 500 kg.
      - Hard hats are required in the bay.
      - The bay 2 hoist has a maximum load of 750 kg.
    expected: {decision: contradiction, grade: A}

  - id: settlement-legal-costs
    question: Who pays the legal costs under the settlement?
    evidence: Under the settlement, Harrowgale Ltd pays all legal costs. The terms are confidential. Under the settlement, Nimbrel Ltd pays all legal costs.
    expected: {decision: contradiction, grade: A}

  - id: retreat-venue-and-date
    question: When is the 2025 staff retreat, and where is it being held?
    evidence:
      - The 2025 staff retreat is on 5 September. It will be held at Cobbleford Hall.
      - The 2025 staff retreat will be held at Wrenmere Lodge. Lunch is provided.
    notes: The date is undisputed; the venue isn't.
    expected: {decision: contradiction, grade: A}

  - id: resort-breakfast-included
    question: Does the standard room rate include breakfast?
    evidence:
      - {id: website, text: "Breakfast is included in the standard room rate at Palmarosa Bay Resort."}
      - {id: booking-terms, text: "Guests on the standard room rate at Palmarosa Bay Resort must pay extra for breakfast."}
    notes: The two sides share no opposite words.
    expected: {decision: contradiction, grade: A}
