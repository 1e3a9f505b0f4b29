name: shop
cases:
- name: shipped
  inputs: Has my order A1004 shipped yet?
  metadata: null
  expected_output: Yes, it has shipped.
  evaluators:
  - Contains: A1004
evaluators:
- LLMJudge:
    rubric: Is polite.
    include_input: true
report_evaluators: []
