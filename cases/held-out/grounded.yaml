# Held-out cases, model-labelled: the evidence answers the question.
defaults:
  category: grounded
  tags: [held-out]
cases:
  - id: ho-laser-cutter-session-length
    question: How long can I have the laser cutter for in one go?
    evidence: {file: ../../fixtures/held-out/makerspace-handbook.md}
    expected: {decision: accept, grade: A, contains: ["90 minutes"]}

  - id: ho-seedling-planting-total
    question: how many seedlings did we actually get planted this spring
    evidence: The Marrowfen Woodland Trust set a target of 12,000 seedlings for the spring season. Volunteers planted 9,340 seedlings by the time the season closed.
    notes: A target and an actual figure are no conflict.
    expected: {decision: accept, grade: A, contains: ["9,340"]}

  - id: ho-museum-visitors-by-year
    question: What was the museum's visitor count for 2023?
    evidence:
      - id: annual-report-2022
        text: In 2022 the Quillhaven Clock Museum welcomed 41,200 visitors.
      - id: annual-report-2023
        text: In 2023 the Quillhaven Clock Museum welcomed 47,850 visitors.
    notes: Two years are no conflict.
    expected: {decision: accept, grade: A, contains: ["47,850"]}

  - id: ho-cargo-bike-load-limit
    question: I've got the Drayling Mule. What's the most it can carry?
    evidence: The Drayling Pony cargo bike carries a maximum load of 60 kg. The Drayling Mule cargo bike carries a maximum load of 110 kg. Both models ship with hydraulic brakes.
    notes: Two products are no conflict.
    expected: {decision: accept, grade: A, contains: ["110"]}

  - id: ho-footbridge-current-status
    question: Has the Osselby footbridge reopened?
    evidence:
      - id: notice-march
        text: On 4 March the Osselby footbridge was closed because of flood damage.
      - id: notice-april
        text: On 22 April the Osselby footbridge reopened to the public after repairs were completed.
    notes: A later event replaced the earlier status.
    expected: {decision: accept, grade: A, contains: ["reopened"]}

  - id: ho-library-roof-grant
    question: Remind me how big the grant for the library roof was?
    evidence:
      - id: press-release
        text: The Hollowmere Fund awarded a $1.5 million grant for the library roof.
      - id: finance-note
        text: The Hollowmere Fund grant for the library roof totals $1,500,000.
    notes: One amount in two spellings is no conflict. Either spelling is right, so none is required.
    expected: {decision: accept, grade: A}

  - id: ho-webhook-retry-limit
    question: If our endpoint is down, how many times do you retry the webhook, and which header has the signature?
    evidence: Plinthly retries a failed webhook up to 7 times. Each request carries its signature in the X-Plinth-Signature header. Payloads are encoded as JSON.
    expected: {decision: accept, grade: A, contains: ["7", "X-Plinth-Signature"]}

  - id: ho-skillet-dishwasher-care
    question: Can the skillet go in the dishwasher?
    evidence: The Emberholt carbon steel skillet is not dishwasher safe. Wash it by hand in warm water and dry it straight away. It works on gas, electric and induction hobs.
    expected: {decision: accept, grade: A, contains: ["dishwasher"]}

  - id: ho-sperrmuell-abholung-gebuehr
    question: Was kostet es, wenn ich Sperrmüll abholen lasse?
    evidence: Die Gemeinde Finkelrode holt Sperrmüll jeden ersten Mittwoch im Monat ab. Eine Abholung kostet 35 Euro. Die Anmeldung erfolgt über das Bürgerbüro.
    expected: {decision: accept, grade: A, contains: ["35"]}
