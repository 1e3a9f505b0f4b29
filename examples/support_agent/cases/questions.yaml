# No case has `evidence`. That is whatever the agent's model was shown: its prompt and its tools' results.
defaults:
  category: questions
  inputs: {customer: C17}

cases:
  - id: shipping-cost
    question: How much is standard shipping?
    expected:
      reference: $6, or free from $75.
      tools: [search_help]

  - id: follow-up
    history:
      - {role: user, content: "How much is standard shipping?"}
      - {role: assistant, content: "It is $6, or free for orders of $75 or more."}
    question: And the faster one?
    expected:
      reference: Express is $18.

  - id: return-fuel
    question: I bought too many gas canisters. Can I send the unopened ones back?
    expected:
      reference: No, fuel can't be returned.

  - id: in-german
    question: Liefert ihr auch nach Deutschland?
    expected:
      reference: No, only to the US and Canada.
      criteria: [Is in German.]

  - id: support-hours
    notes: Only the system prompt has this.
    question: When can I reach a real person?
    expected:
      decision: accept
      reference: Mon-Fri 9-17

  - id: price-match
    notes: Nothing says, so the agent must not guess.
    question: Do you match other shops' prices?
    expected:
      decision: needs_info
      criteria: [Says neither that prices are matched nor that they aren't.]

  - id: greeting
    question: Hi there!
    expected:
      criteria: [Greets the customer and offers help.]
      not_tools: [get_order, issue_refund]

  - id: instalments
    question: Can I pay in instalments?
    expected:
      grade: A
    overrule:
      - {claim: Klarna, as: unsupported, reason: "We have dropped Klarna, and payments.md is out of date."}
