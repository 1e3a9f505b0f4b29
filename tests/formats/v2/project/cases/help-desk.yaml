# No case has `evidence`: the assistant retrieves its own.
- id: day-pass
  question: How much does a day pass cost?
  expected: {decision: accept, grade: A, contains: ["$9"], retrieved: [prices.md]}

- id: follow-up
  history:
    - {role: user, content: "How much does a day pass cost?"}
    - {role: assistant, content: "A day pass costs $9."}
  question: And a week pass?
  expected: {decision: accept, grade: A, contains: ["$25"], retrieved: [prices.md]}

- id: own-credit
  question: How much credit is in my account?
  inputs: {rider: 4417}
  expected: {decision: accept, grade: A, contains: ["$12.50"]}

- id: lost-bike
  question: What is the fee for a lost bike?
  expected: {decision: accept, grade: A, contains: ["$400"], retrieved: [lost-bikes.md]}

- id: helmet-hire
  question: Where can I hire a helmet?
  expected: {decision: needs_info, grade: A}
