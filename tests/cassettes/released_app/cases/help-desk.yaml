# No case has `evidence`: the assistant retrieves its own.
- id: day-pass
  question: How much does a day pass cost?
  expected: {decision: accept, grade: A, contains: ["$9"]}

- id: lost-bike
  question: What is the fee for a lost bike?
  expected: {decision: accept, grade: A, contains: ["$400"]}

- id: membership-price
  question: How much does a monthly membership cost?
  expected: {decision: needs_info, grade: A}

- id: helmet-hire
  question: Where can I hire a helmet?
  expected: {decision: needs_info, grade: A}
