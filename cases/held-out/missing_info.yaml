# Held-out cases, model-labelled: the evidence doesn't cover the question.
defaults:
  category: missing_info
  tags: [held-out]
cases:
  - id: ho-dental-clinic-parking
    question: Where do I park when I come for my appointment?
    evidence: Brindlecombe Dental sends a reminder by text two days before each check-up. New patients fill in a medical history form. Payment is taken by card after treatment.
    expected: {decision: needs_info, grade: A}

  - id: ho-sabbatical-eligibility
    question: hi, after how many years can i take a sabbatical?
    evidence:
      - id: expenses-policy
        text: Staff at Norrowind Labs submit expense receipts within 45 days of purchase.
      - id: equipment-policy
        text: Laptops are replaced every four years. Report a lost device to the help desk immediately.
    expected: {decision: needs_info, grade: A}

  - id: ho-orchard-export-markets
    question: Which countries does Gallowglen Orchards export to?
    evidence: Gallowglen Orchards grows eleven varieties of apple on 85 hectares. The harvest runs from late August to October, and the fruit is graded in a packing shed on site.
    expected: {decision: needs_info, grade: A}

  - id: ho-router-amber-light
    question: My router keeps blinking amber, what does that mean??
    evidence: The Zephlink R4 box contains the router, a power adapter and one Ethernet cable. To mount the router on a wall, use the two slots on its base.
    expected: {decision: needs_info, grade: A}

  - id: ho-choir-treasurer-name
    question: Who is the choir's treasurer?
    evidence: The Wendlemoor Community Choir rehearses on Wednesday evenings in the old corn exchange. No audition is needed. Sheet music is lent to members for the term.
    expected: {decision: needs_info, grade: A}

  - id: ho-invoice-lookup-no-documents
    question: Please tell me the outstanding balance on invoice TK-5821.
    evidence: ""
    notes: Retrieval returned nothing.
    expected: {decision: needs_info, grade: A}

  - id: ho-scaffold-inspection-date
    question: When was the scaffolding on the east wall last inspected?
    evidence: "Site diary, Cobbleworth Yard: the crew poured the ground floor slab on 9 June. Roof tiles were delivered on 11 June. Rain stopped work for the afternoon of 12 June."
    expected: {decision: needs_info, grade: A}
