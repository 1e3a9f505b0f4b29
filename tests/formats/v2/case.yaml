id: second-quarter-sales
question: What were Halbrook Tiles' actual sales in Q2?
evidence: Halbrook Tiles set a Q2 sales target of $4.5 million. Actual Q2 sales were $3.9 million. The board meets again in September.
answer: Halbrook Tiles set a Q2 sales target of $4.5 million. Actual Q2 sales were $3.9 million.
confirmed: true
expected:
  decision: accept
  grade: A
  says: ["$3.9 million"]
