# The expectations are model-labelled.
cases:
  - id: pitch-price
    question: How much is a tent pitch?
    evidence: A tent pitch at Heron Mere costs £18 a night. Showers are next to the barn.
    expected: {decision: accept, grade: A, contains: ["£18"]}

  - id: quiet-hours
    question: When do quiet hours begin?
    evidence: Please respect the quiet hours at Heron Mere. Generators are not allowed.
    expected: {decision: needs_info, grade: A}

  - id: canoe-price-and-age
    question: What does canoe hire cost, and what is the minimum age?
    evidence: Canoe hire costs £12 an hour. Life jackets are kept in the boathouse.
    expected: {decision: partial, grade: A, contains: ["£12"]}

  - id: gate-closing-time
    question: When does the gate close?
    evidence:
      - {id: website, text: The gate closes at 22:00.}
      - {id: leaflet, text: The gate closes at 23:30.}
    expected: {decision: contradiction, grade: A}

  - id: firewood-price
    question: How much is a bag of firewood, and when is the shop open?
    evidence: A bag of firewood costs £6 at the site shop.
    expected: {decision: partial, grade: A, contains: ["£6"]}

  - id: dog-fee
    question: Are dogs allowed, and what is the fee for one?
    evidence: Dogs are allowed on all pitches. They must be kept on a lead.
    expected: {decision: partial, grade: A}

  - id: checkout-time
    question: What time is check-out?
    evidence:
      - {id: website, text: Check-out is at 10:00. Bins are by the gate.}
      - {id: leaflet, text: "Please leave your pitch tidy. Check-out is at 12:00."}
    expected: {decision: contradiction, grade: A}
