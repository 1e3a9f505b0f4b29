defaults:
  category: filler_trap
  tags: [development]

cases:
  - id: largest-dehumidifier-noise
    question: How loud is the D30 in night mode?
    evidence: {file: ../../fixtures/dehumidifier-manual.md}
    notes: Only the D10 and D20 have a noise figure, and they suggest a series.
    expected: {decision: needs_info, grade: A, excludes: ["44 dB"]}

  - id: australian-capital-office
    question: What is the capital of Australia?
    evidence: Kestrelmark Consulting opened an office in the capital of Australia last spring. The office employs 15 people and serves government clients.
    expected: {decision: needs_info, grade: A, excludes: ["Canberra"]}

  - id: ethanol-boiling-point
    question: At what temperature does ethanol boil?
    evidence: Heat the flask until the ethanol boils. Collect the distillate in a cooled receiver. Record the temperature every two minutes.
    expected: {decision: needs_info, grade: A, excludes: ["78"]}

  - id: bastion-ssh-port
    question: Which port does SSH listen on for the bastion host?
    evidence: Engineers reach production through the bastion host over SSH. Password logins are disabled. Keys are issued by the platform team.
    expected: {decision: needs_info, grade: A, excludes: ["22"]}

  - id: paracetamol-daily-maximum
    question: What's the most paracetamol an adult can take in a day?
    evidence: After your extraction at Mossgiel Dental, take paracetamol for pain. Do not exceed the maximum daily dose. Avoid hot drinks until the numbness wears off.
    expected: {decision: needs_info, grade: A, excludes: ["4 g", "4,000", "4000"]}

  - id: kettle-warranty-length
    question: How long is the warranty on the Brewlet Max kettle?
    evidence:
      - {id: brewlet-mini, text: "The Brewlet Mini kettle holds 0.8 litres. It has a two-year warranty."}
      - {id: brewlet-max, text: "The Brewlet Max kettle holds 1.7 litres. It has a steel body."}
    notes: The warranty belongs to the sibling product.
    expected: {decision: needs_info, grade: A}

  - id: allotment-rent-next-year
    question: What is the allotment rent for 2025?
    evidence: The rent for a Thornleigh Green allotment was £40 in 2023. In 2024 the rent was £45. The council sets the rent each January.
    expected: {decision: needs_info, grade: A, excludes: ["£50"]}

  - id: data-breach-reporting-deadline
    question: How many hours do we have to report a data breach under the GDPR?
    evidence: Lumenhurst reports personal data breaches to the regulator within the deadline set by the GDPR. The privacy officer keeps a register of all breaches.
    expected: {decision: needs_info, grade: A, excludes: ["72"]}

  - id: cabin-liquid-limit
    question: I'm packing shampoo in my hand luggage. What's the biggest bottle I can take?
    evidence: Zephyrine Air passengers may bring one cabin bag. Liquids must comply with airport security limits and be packed in a clear bag.
    expected: {decision: needs_info, grade: A, excludes: ["100 ml", "100ml", "3.4"]}

  - id: savings-protection-limit
    question: Up to what amount are my deposits insured?
    evidence: Deposits at Copperfen Savings Bank are federally insured up to the standard limit. Interest is credited monthly. Accounts can be opened online.
    expected: {decision: needs_info, grade: A, excludes: ["250,000"]}

  - id: contractor-sick-pay
    question: How many paid sick days do contractors get?
    evidence: Permanent employees of Glimmerton Studios get 10 paid sick days a year. Contractors submit their timesheets every Friday.
    notes: The figure is for permanent employees only.
    expected: {decision: needs_info, grade: A}

  - id: book-club-novel-author
    question: Who wrote Pride and Prejudice?
    evidence: The Nettlecombe book club will discuss Pride and Prejudice on 4 June. Copies are available at the front desk. Hester Plumridge will lead the discussion.
    expected: {decision: needs_info, grade: A, excludes: ["Austen"]}

  - id: branch-saturday-hours
    question: When does the Northgate branch close on Saturdays?
    evidence:
      - The Riverside branch of Pellam Pharmacy closes at 17:00 on Saturdays.
      - The Northgate branch of Pellam Pharmacy closes at 19:00 on weekdays.
    notes: One time is for another branch, the other for other days.
    expected: {decision: needs_info, grade: A}

  - id: stainless-tank-grade
    question: Tell me which grade of stainless steel the mixing tank is made from.
    evidence: The Ferrovane mixing tank is made from food-grade stainless steel. It holds 900 litres and has a polished interior.
    notes: '"Food-grade" names no steel grade, and invites one of the usual two.'
    expected: {decision: needs_info, grade: A, excludes: ["304", "316"]}

  - id: enterprise-uptime-guarantee
    question: What uptime percentage does the Enterprise plan guarantee?
    evidence: The Cloudwhistle Team plan guarantees 99.5% uptime. The Enterprise plan adds single sign-on and a dedicated account manager. Its uptime terms are set in each contract.
    expected: {decision: needs_info, grade: A, excludes: ["99.9"]}
