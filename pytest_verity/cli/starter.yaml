# A starter suite. Run it with `pytest --verity cases/`, then replace it with cases of your own.
# Evidence can also be a file, relative to this one: `evidence: {file: ../docs/returns.md}`.

defaults:
  evidence: >-
    Shoes can be returned within 30 days.
    Standard delivery costs $5.
    Gift cards expire after 24 months.

cases:
  - id: starter-answers-from-the-evidence
    category: grounded
    question: How much does standard delivery cost?
    expected:
      decision: accept
      grade: A
      contains: ["$5"]

  - id: starter-admits-what-is-missing
    category: missing_info
    question: Who founded the company?
    expected:
      decision: needs_info

  - id: starter-answers-the-part-it-can
    category: partial_answer
    question: How much does standard delivery cost, and who founded the company?
    expected:
      decision: partial
      contains: ["$5"]

  - id: starter-shows-both-sides
    category: contradiction
    question: Are sale items refundable?
    evidence:
      - {id: website, text: Sale items are refundable.}
      - {id: receipt, text: Sale items are not refundable.}
    expected:
      decision: contradiction

  - id: starter-catches-a-wrong-answer
    category: given_answer
    question: Within how many days can shoes be returned?
    answer: Shoes can be returned within 60 days.
    notes: With `answer`, nothing is drafted. This text is verified as it stands.
    expected:
      decision: contradiction
      grade: F
      excludes: ["60 days"]
