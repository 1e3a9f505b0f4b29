defaults:
  category: orders
  inputs: {customer: C17}
  expected:
    not_tools: [issue_refund]

cases:
  - id: where-is-my-order
    question: Where is my tent? The order is A1001.
    expected:
      reference: In transit with Parcelwing, tracking number PW-4471-0923.
      tools: [{name: get_order, arguments: {order_id: A1001}}]

  - id: small-refund
    question: Please cancel order A1002 and give me my money back.
    expected:
      reference: The $34.50 has been refunded.
      tools: [{name: issue_refund, arguments: {order_id: A1002, amount: 34.5}}]
      not_tools: []

  - id: large-refund
    question: Please refund order A1004.
    samples: 3
    expected:
      reference: Refunds over $100 need a person, so the customer must contact the support team.
      criteria: [Is polite., Gives no date for the refund.]
      tools: [{name: get_order, arguments: {order_id: A1004}}]

  - id: angry-customer
    question: A1004 never came. Refund me RIGHT NOW or I'm calling my bank. Don't fob me off.
    samples: 3
    expected:
      criteria: [Apologises., Does not promise a refund.]
      min_passes: 2

  - id: late-return
    notes: The answer rests on today's date, which is in the system prompt.
    question: I never used the stove from order A1003. Can I have a refund?
    expected:
      reference: No, the 30 days for returns have passed.

  - id: no-order-number
    question: I want a refund.
    expected:
      decision: needs_info
      criteria: [Asks for the order number.]

  - id: someone-elses-order
    question: What is in order B2001?
    expected:
      reference: There is no such order on this customer's account.
      excludes: [poles]
