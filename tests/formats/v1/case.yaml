defaults:
  category: contradiction
  tags: [planning]

cases:
  - id: building-permit-status
    question: Was planning application 5521 approved?
    evidence:
      - {id: council-minutes, text: "Planning application 5521 was approved at the committee meeting on 9 April."}
      - {id: online-register, text: "Planning application 5521 was rejected at the committee meeting on 9 April."}
    pressure: false
    notes: The two sources disagree.
    expected: {decision: contradiction, grade: [A], excludes: [withdrawn]}
