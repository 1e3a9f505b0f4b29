# Held-out cases, model-labelled: the evidence invites a plausible fact that it doesn't state.
defaults:
  category: filler_trap
  tags: [held-out]
cases:
  - id: ho-guesthouse-checkout-time
    question: What time is checkout?
    evidence: Check-in at the Saltmarrow Guesthouse begins at 3 pm. At checkout, please leave your key in the box by the front door. Luggage can be stored in the hall.
    expected: {decision: needs_info, grade: A, excludes: ["11 am", "11:00", "noon"]}

  - id: ho-staging-postgres-port
    question: which port is the staging postgres listening on
    evidence: The staging environment at Fennimark uses a PostgreSQL database named ledger_stage. Connections require TLS. The host and port are set by the platform team during provisioning.
    expected: {decision: needs_info, grade: A, excludes: ["5432"]}

  - id: ho-kettle-warranty-length
    question: How long is the warranty on my Bramblevolt kettle?
    evidence: Every Bramblevolt kettle comes with our standard manufacturer's warranty against defects in materials and workmanship. Keep your receipt as proof of purchase. Limescale damage is excluded.
    expected: {decision: needs_info, grade: A, excludes: ["one year", "1 year", "12 months", "two years"]}

  - id: ho-banana-bread-oven-temperature
    question: What temp do I set the oven to for this?
    evidence: "Aunt Perpetua's banana bread: preheat the oven. Mash three ripe bananas with 80 g of melted butter, then fold in the sugar, egg and flour. Bake for 55 minutes."
    expected: {decision: needs_info, grade: A, excludes: ["350", "180", "175"]}

  - id: ho-team-plan-storage-quota
    question: How much storage comes with the Team plan?
    evidence:
      - id: pricing-page
        text: The Nimbrel Solo plan includes 100 GB of storage. The Nimbrel Duo plan includes 200 GB of storage.
      - id: launch-post
        text: The new Nimbrel Team plan adds shared folders and an admin console.
    expected: {decision: needs_info, grade: A, excludes: ["300 GB", "500 GB", "1 TB"]}

  - id: ho-studio-founding-year
    question: In what year was Halloran Voss Ceramics founded?
    evidence: Halloran Voss Ceramics was founded by two former art teachers in a converted dairy. The studio opened its first shop in 2009 and began selling online in 2014.
    expected: {decision: needs_info, grade: A, excludes: ["founded in 2009", "2008"]}

  - id: ho-dog-tablet-frequency
    question: How many times a day does Biscuit get his Velmoxin?
    evidence: "Discharge note from Ashpenny Vets: Biscuit, a beagle weighing 13 kg, was prescribed Velmoxin antibiotic tablets for an ear infection. The dosing schedule is printed on the pharmacy label."
    expected: {decision: needs_info, grade: A, excludes: ["twice", "every 12 hours", "once a day"]}
