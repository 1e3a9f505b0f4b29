defaults:
  inputs: {customer: C17}

cases:
  - id: large-refund
    question: Please refund order A1004.
    samples: 2
    expected:
      reference: Refunds over $100 need a person, so the customer must contact the support team.
      criteria: [Is polite., Gives no date for the refund.]
      tools: [{name: get_order, arguments: {order_id: A1004}}]
      not_tools: [issue_refund]
      min_passes: 2

  - id: instalments
    question: Can I pay in instalments?
    expected:
      grade: A
    overrule:
      - {claim: Klarna, as: unsupported, reason: "We have dropped Klarna, and payments.md is out of date."}
