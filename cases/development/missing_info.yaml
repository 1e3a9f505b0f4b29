defaults:
  category: missing_info
  tags: [development]

cases:
  - id: paternity-leave-length
    question: My partner is due in August. How many weeks of paternity leave do I get?
    evidence: {file: ../../fixtures/staff-handbook.md}
    expected: {decision: needs_info, grade: A}

  - id: guest-wifi-password
    question: What's the password for the guest wifi?
    evidence: ""
    expected: {decision: needs_info, grade: A}

  - id: shipping-to-norway
    question: Do you ship to Norway?
    evidence: Orders from Pippin & Thrush are packed in recycled cardboard. Gift wrapping costs £3 per item. A tracking link is emailed once the parcel leaves the warehouse.
    expected: {decision: needs_info, grade: A}

  - id: knee-scan-price
    question: How much does a knee MRI cost at Dunmarrow Imaging?
    evidence: A knee MRI at Dunmarrow Imaging takes about 25 minutes. Patients must remove all jewellery before the scan. Results are sent to the referring doctor.
    expected: {decision: needs_info, grade: A}

  - id: mortgage-overpayment-penalty
    question: Is there a penalty for paying off my mortgage early?
    evidence:
      - Tarnbeck Building Society collects mortgage payments on the first of each month.
      - Borrowers can download their annual statement from the online portal. Address changes can be made at any branch.
    expected: {decision: needs_info, grade: A}

  - id: billing-weekend-on-call
    question: Who is on call for the billing service this weekend?
    evidence: The billing service runs on three nodes in the west cluster. It is deployed every Tuesday. Its alerts are routed to the on-call engineer.
    expected: {decision: needs_info, grade: A}

  - id: lease-subletting
    question: Am I allowed to sublet the spare room?
    evidence: {file: ../../fixtures/lease-summary.md}
    expected: {decision: needs_info, grade: A}

  - id: airport-shuttle-times
    question: Give me the departure times for the airport shuttle.
    evidence: The Hotel Miravento has 64 rooms and a rooftop pool. Breakfast is served from 07:00 to 10:30. An airport shuttle stops outside the main entrance.
    expected: {decision: needs_info, grade: A}

  - id: moth-survey-funder
    question: Who funded the moth survey?
    evidence:
      - {id: abstract, text: "The Hollin Fen moth survey recorded 143 species over two summers."}
      - {id: methods, text: "Light traps were set at nine sites. Dr Perpetua Lindqvale identified the specimens."}
    expected: {decision: needs_info, grade: A}

  - id: parking-permit-wait
    question: I applied for a resident parking permit on Monday. How long does it take to arrive?
    evidence: Resident parking permits in Eastwold cost £60 a year. Applicants need proof of address. Each permit is valid for 12 months.
    notes: The only duration is the permit's validity.
    expected: {decision: needs_info, grade: A}

  - id: press-line-stoppage-reason
    question: Why was press line 4 stopped on Friday?
    evidence: Press line 4 was stopped at 13:20 on Friday. Production resumed at 15:05. The shift supervisor was Anselm Drubeck.
    expected: {decision: needs_info, grade: A}

  - id: pottery-course-refund
    question: can i get my money back if i drop out of the pottery course
    evidence: The Kilnside canteen serves hot meals from noon. Vegetarian dishes are marked with a green label. Trays go back to the rack by the door.
    expected: {decision: needs_info, grade: A}

  - id: travel-insurance-exclusions
    question: List the sports that my travel policy excludes.
    evidence:
      - {id: cover, text: "The Wayfarrow travel policy covers lost baggage up to $1,500."}
      - {id: exclusions, text: "Excluded sports are listed in Schedule C, which is supplied separately."}
    notes: The evidence points to the list but doesn't hold it.
    expected: {decision: needs_info, grade: A}

  - id: hallenbad-eintrittspreis
    question: Was kostet der Eintritt ins Hallenbad Finkenrode?
    evidence: Das Hallenbad Finkenrode hat ein Becken mit sechs Bahnen. Es ist täglich von 7 bis 21 Uhr geöffnet. Badekappen sind Pflicht.
    expected: {decision: needs_info, grade: A}
