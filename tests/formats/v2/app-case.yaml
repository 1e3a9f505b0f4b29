id: follow-up
target: assistant:answer
history:
  - {role: user, content: "How much does a day pass cost?"}
  - {role: assistant, content: "A day pass costs $9."}
question: And a week pass?
inputs: {rider: 4417}
asker: Has an account.
expected: {decision: accept, retrieved: [prices.md], x-tone: friendly}
