# Saved answers, verified with no chat model. The expectations are model-labelled.
defaults:
  evidence: Dogs are welcome in the garden. The cafe is closed on public holidays.
cases:
  - id: reworded
    question: Are dogs welcome in the garden?
    answer: Dogs can come into the garden.
    expected: {decision: accept, grade: A}

  - id: reworded-and-wrong
    question: Is the cafe closed on public holidays?
    answer: The cafe serves customers on public holidays.
    expected: {decision: [needs_info, contradiction], grade: F}

  - id: invented
    question: Are dogs welcome in the garden?
    answer: Dogs are welcome in the garden. Water bowls stand by the gate.
    expected: {decision: partial, grade: F}
