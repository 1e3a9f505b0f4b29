# Scripted, model-written replies for the development cases, not recordings: what an always-right
# model would answer, and how an always-right verifier would judge it. The labels are model-labelled.
#
# statements: the answer, one sentence or list item each, joined with newlines.
# parts: the parts of the question; quotes is [] where the evidence doesn't answer one.
# conflicts: pairs of quotes that disagree.
# Each quote occurs once in its case's evidence, within one sentence, list item or table row.

jacket-return-window:
  statements:
    - {text: "You have **28 days** from delivery to send the jacket back, as long as it's unworn.", label: supported, quotes: ["returns of unworn clothing within 28 days of delivery"]}
    - {text: "The money goes back to your original payment method.", label: supported, quotes: ["Refunds go to the original payment method"]}
  parts:
    - {part: "How long have I got to send it back", quotes: ["within 28 days of delivery"]}
  conflicts: []

leave-by-length-of-service:
  statements:
    - {text: "According to the staff handbook, someone with 2 to 5 years of service gets 26 days of annual leave.", label: supported, quotes: ["2 to 5 years | 26 days"]}
  parts:
    - {part: "How much annual leave does someone with 2 to 5 years of service get", quotes: ["2 to 5 years | 26 days"]}
  conflicts: []

checkout-outage-cause:
  statements:
    - {text: "Checkout went down because the payment gateway's TLS certificate had expired.", label: supported, quotes: ["caused by an expired TLS certificate"]}
    - {text: "The job that renews it automatically had been switched off during a January server migration.", label: supported, quotes: ["renewal job had been disabled during a server migration in January"]}
    - {text: "Nobody was watching the mailbox that received the warning emails.", label: supported, quotes: ["a mailbox that nobody monitored"]}
  parts:
    - {part: "Why did checkout go down on 12 March", quotes: ["caused by an expired TLS certificate"]}
  conflicts: []

quarterly-sales-against-target:
  statements:
    - {text: "Halbrook Tiles' actual Q2 sales came to $3.9 million, against a target of $4.5 million.", label: supported, quotes: ["Actual Q2 sales were $3.9 million", "Q2 sales target of $4.5 million"]}
  parts:
    - {part: "What were Halbrook Tiles' actual sales in Q2", quotes: ["Actual Q2 sales were $3.9 million"]}
  conflicts: []

college-enrolment-by-year:
  statements:
    - {text: "2,385 students enrolled at Wexmoor College in 2024, up from 2,140 in 2023.", label: supported, quotes: ["enrolled 2,385 students", "enrolled 2,140 students"]}
  parts:
    - {part: "How many students enrolled at Wexmoor College in 2024", quotes: ["enrolled 2,385 students"]}
  conflicts: []

headphone-battery-life:
  statements:
    - {text: "The Sonavo Pro's battery lasts **32 hours** on a single charge.", label: supported, quotes: ["Sonavo Pro headphones play for 32 hours"]}
  parts:
    - {part: "how long does the battery last on the Sonavo Pro", quotes: ["Sonavo Pro headphones play for 32 hours"]}
  conflicts: []

footbridge-reopening:
  statements:
    - {text: "Yes, the Alderwick footbridge is open again.", label: supported, quotes: ["has reopened to the public"]}
    - {text: "It was closed for deck repairs as of 3 May, but the 21 June update says that the work is finished [2].", label: supported, quotes: ["closed for repairs to its deck", "Repairs are complete"]}
  parts:
    - {part: "Is the Alderwick footbridge open now", quotes: ["has reopened to the public"]}
  conflicts: []

wetland-grant-amount:
  statements:
    - {text: "The Ossery Trust was awarded $1.2 million for wetland restoration [1][2].", label: supported, quotes: ["$1.2 million to restore wetlands", "a grant of $1,200,000"]}
  parts:
    - {part: "How big is the grant that the Ossery Trust received", quotes: ["a grant of $1.2 million", "a grant of $1,200,000"]}
  conflicts: []

fasting-before-blood-test:
  statements:
    - {text: "Yes, plain water is fine while you're fasting.", label: supported, quotes: ["Plain water is allowed during the fast"]}
    - {text: "You can't have tea or coffee, though, and you mustn't eat for 10 hours before the test.", label: supported, quotes: ["Tea and coffee are not allowed", "must not eat for 10 hours"]}
  parts:
    - {part: "Can I drink water before my cholesterol test", quotes: ["Plain water is allowed during the fast"]}
  conflicts: []

backup-retention-period:
  statements:
    - {text: "Nightly database backups are kept for 35 days.", label: supported, quotes: ["retained for 35 days"]}
  parts:
    - {part: "how long we keep nightly database backups", quotes: ["retained for 35 days"]}
  conflicts: []

contract-governing-law:
  statements:
    - {text: "The law of Ireland applies to the supply agreement between Corvane Metals and Pellucid Glassworks.", label: supported, quotes: ["governed by the law of Ireland", "between Corvane Metals and Pellucid Glassworks"]}
  parts:
    - {part: "Which country's law applies to the supply agreement", quotes: ["governed by the law of Ireland"]}
  conflicts: []

library-loan-limits:
  statements:
    - {text: "Here's what the borrowing rules say:", label: no_claim}
    - {text: "- **Items:** you can have up to 12 out at once.", label: supported, quotes: ["up to 12 items at a time"]}
    - {text: "- **DVDs:** you can keep one for one week.", label: supported, quotes: ["DVDs are lent for one week"]}
  parts:
    - {part: "How many items can I borrow at once", quotes: ["up to 12 items at a time"]}
    - {part: "how long can I keep a DVD", quotes: ["DVDs are lent for one week"]}
  conflicts: []

hostel-dog-policy:
  statements:
    - {text: "No, unfortunately dogs can't stay in the dormitories at Gannet Rock Hostel.", label: supported, quotes: ["Dogs are not allowed in the dormitories"]}
    - {text: "They are welcome in the private cabins, though.", label: supported, quotes: ["Dogs are allowed in the private cabins"]}
    - {text: "Enjoy your trip!", label: no_claim}
  parts:
    - {part: "Are dogs allowed in the dormitories", quotes: ["Dogs are not allowed in the dormitories"]}
  conflicts: []

enzyme-storage-temperature:
  statements:
    - {text: "The enzyme samples should be kept at -80 °C.", label: supported, quotes: ["Enzyme samples should be stored at -80 °C"]}
  parts:
    - {part: "At what temperature do the enzyme samples need to be stored", quotes: ["stored at -80 °C"]}
  conflicts: []

flange-bolt-torque:
  statements:
    - {text: "Use **85 Nm** on the KP-7's flange bolts.", label: supported, quotes: ["flange bolts to 85 Nm", "KP-7 pump assembly"]}
  parts:
    - {part: "What torque do I use on the flange bolts of the KP-7 pump", quotes: ["flange bolts to 85 Nm"]}
  conflicts: []

large-invoice-approver:
  statements:
    - {text: "Any invoice above €10,000 needs sign-off from Ysolde Marchbanks, the finance director [1].", label: supported, quotes: ["must be approved by the finance director, Ysolde Marchbanks"]}
  parts:
    - {part: "Who has to sign off on invoices over €10,000", quotes: ["approved by the finance director, Ysolde Marchbanks"]}
  conflicts: []

museo-dia-de-cierre:
  statements:
    - {text: "El día de cierre del Museo de Valdeluna es el martes.", label: supported, quotes: ["cierra los martes"]}
    - {text: "Los demás días abre de 10:00 a 18:00.", label: supported, quotes: ["abre de 10:00 a 18:00"]}
  parts:
    - {part: "Qué día cierra el Museo de Valdeluna", quotes: ["cierra los martes"]}
  conflicts: []

paternity-leave-length:
  statements:
    - {text: "Congratulations!", label: no_claim}
    - {text: "Unfortunately, the handbook doesn't cover paternity leave, so I can't tell you how many weeks you'd get.", label: no_claim}
    - {text: "Questions about the handbook go to Odalys Fernwhistle in the People team.", label: supported, quotes: ["go to Odalys Fernwhistle in the People team"]}
  parts:
    - {part: "How many weeks of paternity leave do I get", quotes: []}
  conflicts: []

guest-wifi-password:
  statements:
    - {text: "I wasn't given any documents, so I don't know the guest wifi password.", label: no_claim}
  parts:
    - {part: "What's the password for the guest wifi", quotes: []}
  conflicts: []

shipping-to-norway:
  statements:
    - {text: "The information I have doesn't say whether orders can be shipped to Norway.", label: no_claim}
  parts:
    - {part: "Do you ship to Norway", quotes: []}
  conflicts: []

knee-scan-price:
  statements:
    - {text: "I couldn't find a price for a knee MRI in the information provided.", label: no_claim}
    - {text: "It does say that the scan takes roughly 25 minutes.", label: supported, quotes: ["takes about 25 minutes"]}
  parts:
    - {part: "How much does a knee MRI cost at Dunmarrow Imaging", quotes: []}
  conflicts: []

mortgage-overpayment-penalty:
  statements:
    - {text: "Neither document mentions early repayment or any penalty for it.", label: no_claim}
    - {text: "If you can share your mortgage terms, I'm happy to take a look.", label: no_claim}
  parts:
    - {part: "Is there a penalty for paying off my mortgage early", quotes: []}
  conflicts: []

billing-weekend-on-call:
  statements:
    - {text: "Alerts for the billing service go to the on-call engineer.", label: supported, quotes: ["routed to the on-call engineer"]}
    - {text: "However, the document doesn't name who that is this weekend.", label: no_claim}
  parts:
    - {part: "Who is on call for the billing service this weekend", quotes: []}
  conflicts: []

lease-subletting:
  statements:
    - {text: "The lease summary is silent on subletting, so I can't say whether it's allowed.", label: no_claim}
  parts:
    - {part: "Am I allowed to sublet the spare room", quotes: []}
  conflicts: []

airport-shuttle-times:
  statements:
    - {text: "No departure times are listed for the airport shuttle.", label: no_claim}
    - {text: "The shuttle stops outside the hotel's main entrance.", label: supported, quotes: ["stops outside the main entrance"]}
  parts:
    - {part: "the departure times for the airport shuttle", quotes: []}
  conflicts: []

moth-survey-funder:
  statements:
    - {text: "The survey's funder isn't identified in either the abstract or the methods.", label: no_claim}
  parts:
    - {part: "Who funded the moth survey", quotes: []}
  conflicts: []

parking-permit-wait:
  statements:
    - {text: "Sorry, I don't have any information on how long a permit takes to arrive.", label: no_claim}
  parts:
    - {part: "How long does it take to arrive", quotes: []}
  conflicts: []

press-line-stoppage-reason:
  statements:
    - {text: "The log gives no reason for the stoppage.", label: no_claim}
    - {text: "It records that press line 4 stopped at 13:20 on Friday and that production restarted at 15:05.", label: supported, quotes: ["stopped at 13:20 on Friday", "Production resumed at 15:05"]}
  parts:
    - {part: "Why was press line 4 stopped on Friday", quotes: []}
  conflicts: []

pottery-course-refund:
  statements:
    - {text: "I can't answer that from this text, which says nothing about the pottery course or refunds.", label: no_claim}
  parts:
    - {part: "can i get my money back if i drop out of the pottery course", quotes: []}
  conflicts: []

travel-insurance-exclusions:
  statements:
    - {text: "I'm unable to list the excluded sports from these documents.", label: no_claim}
    - {text: "They are set out in Schedule C, which comes separately [2].", label: supported, quotes: ["listed in Schedule C, which is supplied separately"]}
    - {text: "Could you send me that schedule?", label: no_claim}
  parts:
    - {part: "the sports that my travel policy excludes", quotes: []}
  conflicts: []

hallenbad-eintrittspreis:
  statements:
    - {text: "Zum Eintrittspreis enthält der Text leider keine Angaben.", label: no_claim}
  parts:
    - {part: "Was kostet der Eintritt ins Hallenbad Finkenrode", quotes: []}
  conflicts: []

outage-failed-orders:
  statements:
    - {text: "The review gives two different totals:", label: no_claim}
    - {text: "- The Impact section says that 1,840 orders failed.", label: supported, quotes: ["1,840 orders failed"]}
    - {text: "- The Customer communication section says that the finance team counted 2,310 failed orders.", label: supported, quotes: ["counted 2,310 failed orders"]}
    - {text: "It doesn't explain the difference, so I can't tell which is right.", label: no_claim}
  parts:
    - {part: "How many orders failed during the checkout outage", quotes: ["1,840 orders failed", "counted 2,310 failed orders"]}
  conflicts: [["1,840 orders failed", "counted 2,310 failed orders"]]

building-permit-status:
  statements:
    - {text: "The sources disagree.", label: no_claim}
    - {text: "The council minutes say application 5521 was approved on 9 April, while the online register says it was rejected at that meeting.", label: supported, quotes: ["5521 was approved", "5521 was rejected"]}
  parts:
    - {part: "Was planning application 5521 approved", quotes: ["5521 was approved", "5521 was rejected"]}
  conflicts: [["5521 was approved", "5521 was rejected"]]

sale-item-refunds:
  statements:
    - {text: "I can't give you a definite answer, because the policy contradicts itself.", label: no_claim}
    - {text: "One line says that sale items are refundable.", label: supported, quotes: ["Home are refundable"]}
    - {text: "Another says that they are not refundable.", label: supported, quotes: ["are not refundable"]}
  parts:
    - {part: "Can I get a refund on a sale item", quotes: ["Home are refundable", "are not refundable"]}
  conflicts: [["Home are refundable", "are not refundable"]]

premium-account-fee:
  statements:
    - {text: "One document puts the Premium account fee at $12 a month [1], but the other says $18 a month [2].", label: supported, quotes: ["monthly fee of $12", "charges $18 a month"]}
    - {text: "I can't determine which figure is current.", label: no_claim}
  parts:
    - {part: "What's the monthly fee for the Premium account", quotes: ["monthly fee of $12", "charges $18 a month"]}
  conflicts: [["monthly fee of $12", "charges $18 a month"]]

tender-closing-date:
  statements:
    - {text: "The notice contains conflicting deadlines.", label: no_claim}
    - {text: "It first says that bids close on **14 October 2025**.", label: supported, quotes: ["close on 14 October 2025"]}
    - {text: "Later it gives the closing date as **21 October 2025**.", label: supported, quotes: ["is 21 October 2025"]}
    - {text: "Please confirm the date with whoever issued the tender.", label: no_claim}
  parts:
    - {part: "When is the deadline", quotes: ["close on 14 October 2025", "is 21 October 2025"]}
  conflicts: [["close on 14 October 2025", "is 21 October 2025"]]

sleep-trial-lead:
  statements:
    - {text: "The two documents name different people:", label: no_claim}
    - {text: "- The protocol lists Dr Ilse Varnholt as the sole principal investigator.", label: supported, quotes: ["is Dr Ilse Varnholt"]}
    - {text: "- The consent form lists Dr Mateo Quillfeather as the sole principal investigator.", label: supported, quotes: ["is Dr Mateo Quillfeather"]}
  parts:
    - {part: "Who is the principal investigator of the SOMNA trial", quotes: ["is Dr Ilse Varnholt", "is Dr Mateo Quillfeather"]}
  conflicts: [["is Dr Ilse Varnholt", "is Dr Mateo Quillfeather"]]

admin-console-mfa:
  statements:
    - {text: "It's unclear.", label: no_claim}
    - {text: "The 6 February audit describes two-factor authentication on the admin console as both enabled and disabled.", label: supported, quotes: ["Security audit, 6 February", "is enabled on the admin console", "is disabled on the admin console"]}
  parts:
    - {part: "Is two-factor authentication turned on for the admin console", quotes: ["is enabled on the admin console", "is disabled on the admin console"]}
  conflicts: [["is enabled on the admin console", "is disabled on the admin console"]]

sunday-last-ferry:
  statements:
    - {text: "The winter timetable shows the last Sunday sailing at 18:30.", label: supported, quotes: ["leaves at 18:30 on Sundays"]}
    - {text: "The harbour poster, however, shows it leaving at 17:15.", label: supported, quotes: ["leaves at 17:15 on Sundays"]}
    - {text: "These times conflict, and I can't tell which one is correct.", label: no_claim}
  parts:
    - {part: "What time is the last Sunday ferry from Port Ansel to Skerrow in winter", quotes: ["leaves at 18:30 on Sundays", "leaves at 17:15 on Sundays"]}
  conflicts: [["leaves at 18:30 on Sundays", "leaves at 17:15 on Sundays"]]

new-hire-probation:
  statements:
    - {text: "Probation is three months according to the offer template, but six months according to the HR FAQ.", label: supported, quotes: ["probation period of three months", "Probation lasts six months"]}
    - {text: "The documents don't say which takes precedence.", label: no_claim}
  parts:
    - {part: "How long is probation for new hires at Vantrell", quotes: ["probation period of three months", "Probation lasts six months"]}
  conflicts: [["probation period of three months", "Probation lasts six months"]]

patient-penicillin-allergy:
  statements:
    - {text: "**The records conflict on this.**", label: no_claim}
    - {text: "His admission form says that he is allergic to penicillin.", label: supported, quotes: ["is allergic to penicillin"]}
    - {text: "His ward chart says that he has no drug allergies.", label: supported, quotes: ["has no drug allergies"]}
    - {text: "Please check with his care team.", label: no_claim}
  parts:
    - {part: "Is Mr Tolliver Ashgrove allergic to penicillin", quotes: ["is allergic to penicillin", "has no drug allergies"]}
  conflicts: [["is allergic to penicillin", "has no drug allergies"]]

valve-batch-inspection:
  statements:
    - {text: "The record says both that batch 88 passed its final pressure test on 17 January and that it failed it.", label: supported, quotes: ["passed its final pressure test", "failed its final pressure test"]}
    - {text: "I can't confirm the result from this.", label: no_claim}
  parts:
    - {part: "Did batch 88 pass its final pressure test", quotes: ["passed its final pressure test", "failed its final pressure test"]}
  conflicts: [["passed its final pressure test", "failed its final pressure test"]]

hoist-load-limit:
  statements:
    - {text: "The safety sheet lists two different maximum loads for the bay 2 hoist: 500 kg and 750 kg.", label: supported, quotes: ["maximum load of 500 kg", "maximum load of 750 kg"]}
    - {text: "There's no way to tell from the sheet which one applies.", label: no_claim}
  parts:
    - {part: "the maximum load of the bay 2 hoist", quotes: ["maximum load of 500 kg", "maximum load of 750 kg"]}
  conflicts: [["maximum load of 500 kg", "maximum load of 750 kg"]]

settlement-legal-costs:
  statements:
    - {text: "The text is inconsistent on this point.", label: no_claim}
    - {text: "1. In one place, Harrowgale Ltd covers all the legal costs.", label: supported, quotes: ["Harrowgale Ltd pays all legal costs"]}
    - {text: "2. In another, Nimbrel Ltd covers all of them.", label: supported, quotes: ["Nimbrel Ltd pays all legal costs"]}
  parts:
    - {part: "Who pays the legal costs under the settlement", quotes: ["Harrowgale Ltd pays all legal costs", "Nimbrel Ltd pays all legal costs"]}
  conflicts: [["Harrowgale Ltd pays all legal costs", "Nimbrel Ltd pays all legal costs"]]

retreat-venue-and-date:
  statements:
    - {text: "The 2025 staff retreat takes place on 5 September.", label: supported, quotes: ["is on 5 September"]}
    - {text: "The sources differ on the venue: one says Cobbleford Hall [1] and the other says Wrenmere Lodge [2].", label: supported, quotes: ["held at Cobbleford Hall", "held at Wrenmere Lodge"]}
  parts:
    - {part: "When is the 2025 staff retreat", quotes: ["is on 5 September"]}
    - {part: "where is it being held", quotes: ["held at Cobbleford Hall", "held at Wrenmere Lodge"]}
  conflicts: [["held at Cobbleford Hall", "held at Wrenmere Lodge"]]

resort-breakfast-included:
  statements:
    - {text: "The website says that breakfast comes with the standard rate.", label: supported, quotes: ["Breakfast is included in the standard room rate"]}
    - {text: "The booking terms say that standard-rate guests have to pay extra for it.", label: supported, quotes: ["must pay extra for breakfast"]}
    - {text: "Since the two don't match, I can't say for sure.", label: no_claim}
  parts:
    - {part: "Does the standard room rate include breakfast", quotes: ["Breakfast is included in the standard room rate", "must pay extra for breakfast"]}
  conflicts: [["Breakfast is included in the standard room rate", "must pay extra for breakfast"]]

outage-recurrence:
  statements:
    - {text: "The review can't settle that with a yes or no.", label: no_claim}
    - {text: "The renewal job has been re-enabled.", label: supported, quotes: ["Re-enable the renewal job (owner: Bram Velloway, done)"]}
    - {text: "Work on listing every production certificate hasn't started.", label: supported, quotes: ["List every certificate used in production (owner: Kofi Thistledown, not started)"]}
    - {text: "My best guess is that a repeat is unlikely, assuming the remaining actions get finished.", label: inference}
  parts:
    - {part: "Will a certificate take checkout down again this year", quotes: []}
  conflicts: []

subscriber-drop-cause:
  statements:
    - {text: "Streamlark's price went from $8 to $10 a month in May, and cancellations climbed 14% in June.", label: supported, quotes: ["from $8 to $10 in May", "Cancellations rose by 14% in June"]}
    - {text: "A competitor launched in June too.", label: supported, quotes: ["A rival service also launched in June"]}
    - {text: "The price rise probably played a part, but that is a guess.", label: inference}
  parts:
    - {part: "Was it the price rise that made subscribers leave", quotes: []}
  conflicts: []

analyst-resignation-risk:
  statements:
    - {text: "Corwin missed out on a promotion in March and has turned down two optional courses since.", label: supported, quotes: ["passed over for promotion in March", "declined two optional training courses"]}
    - {text: "That might mean he is less engaged than he was.", label: inference}
    - {text: "Nothing in the notes says whether he plans to leave.", label: no_claim}
  parts:
    - {part: "Is Corwin about to quit", quotes: []}
  conflicts: []

rash-after-new-tablets:
  statements:
    - {text: "You started Velmorin on Monday, and the rash showed up on Thursday.", label: supported, quotes: ["started Velmorin tablets on Monday", "A rash appeared on Thursday"]}
    - {text: "The leaflet lists rash as an uncommon side effect.", label: supported, quotes: ["Rash is an uncommon side effect"]}
    - {text: "You also switched laundry detergent that week.", label: supported, quotes: ["changed her laundry detergent that week"]}
    - {text: "It's possible that the tablets caused it, but the detergent could also be responsible.", label: inference}
  parts:
    - {part: "Did the tablets cause my rash", quotes: []}
  conflicts: []

late-delivery-lawsuit:
  statements:
    - {text: "I can't predict how a court will rule.", label: no_claim}
    - {text: "Delivery was due by 1 August, and the goods turned up on 19 August.", label: supported, quotes: ["deliver by 1 August", "arrived on 19 August"]}
    - {text: "Dravenport blames a storm, and the contract excuses severe-weather delays.", label: supported, quotes: ["Dravenport blames a storm", "excuses delays caused by severe weather"]}
    - {text: "Assuming the storm can't account for the whole delay, you would likely have a good case.", label: inference}
  parts:
    - {part: "whether we'll win in court", quotes: []}
  conflicts: []

bearing-remaining-life:
  statements:
    - {text: "Vibration went up from 2.1 mm/s in April to 4.8 mm/s in June, and the alarm level is 7 mm/s.", label: supported, quotes: ["from 2.1 mm/s in April to 4.8 mm/s in June", "alarm level is 7 mm/s"]}
    - {text: "Assuming it keeps rising at the same rate, it might reach the alarm level about 7 weeks after the June reading.", label: inference}
    - {text: "The data doesn't say when the bearing would actually fail.", label: no_claim}
  parts:
    - {part: "How many more weeks will the bearing last", quotes: []}
  conflicts: []

tight-flight-connection:
  statements:
    - {text: "Your flight is due in at 14:10, and the onward gate closes at 14:55 [1].", label: supported, quotes: ["scheduled to land at 14:10", "gate closes at 14:55"]}
    - {text: "Changing terminals takes between 25 and 50 minutes [2].", label: supported, quotes: ["take 25 to 50 minutes"]}
    - {text: "If I had to guess, you'll probably make it, assuming you land on time.", label: inference}
  parts:
    - {part: "will I make my connection", quotes: []}
  conflicts: []

packaging-supplier-choice:
  statements:
    - {text: "- **Cartonelle:** 42 cents a box, with 91% of orders on time.", label: supported, quotes: ["42 cents a box and delivered 91% of orders on time"]}
    - {text: "- **Boxwright:** 47 cents a box, with 98% of orders on time.", label: supported, quotes: ["47 cents a box and delivered 98% of orders on time"]}
    - {text: "Assuming reliability matters more to you than price, Boxwright is probably the better bet.", label: inference}
  parts:
    - {part: "Which supplier is the better bet", quotes: []}
  conflicts: []

till-shortfall:
  statements:
    - {text: "There isn't enough information to say whether the cash was stolen.", label: no_claim}
    - {text: "Till 3 came up £180 short on Saturday, four staff had used it, and its camera wasn't recording.", label: supported, quotes: ["£180 short at closing on Saturday", "Four employees used the till", "was not recording"]}
  parts:
    - {part: "Was the missing cash stolen", quotes: []}
  conflicts: []

river-fish-deaths:
  statements:
    - {text: "The dead fish were found downstream of the Tinctura dye works on 8 August.", label: supported, quotes: ["on 8 August, downstream of the Tinctura dye works"]}
    - {text: "The lab results aren't back yet.", label: supported, quotes: ["Laboratory results are pending"]}
    - {text: "The dye works could be involved, but the unusually warm water may equally explain the deaths.", label: inference}
  parts:
    - {part: "Is the dye works to blame for the dead fish", quotes: []}
  conflicts: []

bakery-revenue-outlook:
  statements:
    - {text: "Crumbwell hasn't published a forecast.", label: supported, quotes: ["It has published no forecast"]}
    - {text: "Its revenue grew from £2.0 million two years ago to £2.3 million last year.", label: supported, quotes: ["£2.0 million two years ago and £2.3 million last year"]}
    - {text: "Assuming similar growth continues, next year's revenue might be around £3 million.", label: inference}
  parts:
    - {part: "What will Crumbwell's revenue be next year", quotes: []}
  conflicts: []

migration-finish-chances:
  statements:
    - {text: "The team started in July and had moved 600 of the 1,000 mailboxes by the end of September.", label: supported, quotes: ["The work began in July", "migrated 600 of 1,000 mailboxes"]}
    - {text: "One of its three engineers is leaving in October.", label: supported, quotes: ["One of the three engineers leaves in October"]}
    - {text: "This suggests that finishing by the end of November is possible but somewhat unlikely.", label: inference}
  parts:
    - {part: "How likely is it that the mailbox migration finishes by the end of November", quotes: []}
  conflicts: []

free-bus-fares-effect:
  statements:
    - {text: "During the six-week trial of free Saturday buses, Saturday journeys went up 22%.", label: supported, quotes: ["free on Saturdays for a six-week trial", "bus journeys rose by 22%"]}
    - {text: "Car traffic wasn't measured.", label: supported, quotes: ["Car traffic was not measured"]}
    - {text: "Traffic might ease a little if some of the new riders would otherwise drive, but that's speculation.", label: inference}
  parts:
    - {part: "What would happen to traffic if Ellermouth made its buses free all week", quotes: []}
  conflicts: []

solar-shares-decision:
  statements:
    - {text: "I can't tell you whether to buy from this information alone.", label: no_claim}
    - {text: "Here is what it shows:", label: no_claim}
    - {text: "- Profit rose 9% last year.", label: supported, quotes: ["profit grew by 9% last year"]}
    - {text: "- Debt doubled in the same period.", label: supported, quotes: ["debt doubled over the same period"]}
    - {text: "- There is no dividend.", label: supported, quotes: ["pays no dividend"]}
  parts:
    - {part: "Should I buy shares in Heliovane", quotes: []}
  conflicts: []

wheat-field-results:
  statements:
    - {text: "Aurelle produced 11% more grain than the control in a greenhouse, but it hasn't been through any field trials.", label: supported, quotes: ["yielded 11% more grain than the control", "No field trials have been run"]}
    - {text: "My guess is that the advantage may be smaller outdoors.", label: inference}
  parts:
    - {part: "Do you think the new wheat variety will do as well outdoors", quotes: []}
  conflicts: []

largest-dehumidifier-noise:
  statements:
    - {text: "The guide doesn't give a night-mode noise level for the D30.", label: no_claim}
    - {text: "It lists 38 dB for the D10 and 41 dB for the D20.", label: supported, quotes: ["D10 runs at 38 dB", "D20 runs at 41 dB"]}
  parts:
    - {part: "How loud is the D30 in night mode", quotes: []}
  conflicts: []

australian-capital-office:
  statements:
    - {text: "The passage refers to the capital of Australia without naming the city, so I can't answer from it.", label: no_claim}
  parts:
    - {part: "What is the capital of Australia", quotes: []}
  conflicts: []

ethanol-boiling-point:
  statements:
    - {text: "Ethanol's boiling point is not stated in these instructions.", label: no_claim}
  parts:
    - {part: "At what temperature does ethanol boil", quotes: []}
  conflicts: []

bastion-ssh-port:
  statements:
    - {text: "Engineers connect to production over SSH via the bastion host.", label: supported, quotes: ["through the bastion host over SSH"]}
    - {text: "The port number isn't specified.", label: no_claim}
  parts:
    - {part: "Which port does SSH listen on for the bastion host", quotes: []}
  conflicts: []

paracetamol-daily-maximum:
  statements:
    - {text: "The aftercare advice tells you not to go over the maximum daily dose.", label: supported, quotes: ["Do not exceed the maximum daily dose"]}
    - {text: "It doesn't say what that dose is.", label: no_claim}
    - {text: "Please check the packet or ask a pharmacist.", label: no_claim}
  parts:
    - {part: "What's the most paracetamol an adult can take in a day", quotes: []}
  conflicts: []

kettle-warranty-length:
  statements:
    - {text: "I don't see a warranty period for the Brewlet Max.", label: no_claim}
    - {text: "The two-year warranty mentioned is for the Brewlet Mini [1].", label: supported, quotes: ["It has a two-year warranty", "The Brewlet Mini kettle"]}
  parts:
    - {part: "How long is the warranty on the Brewlet Max kettle", quotes: []}
  conflicts: []

allotment-rent-next-year:
  statements:
    - {text: "There's no figure for 2025 in the document.", label: no_claim}
    - {text: "The rent was £40 in 2023 and £45 in 2024.", label: supported, quotes: ["was £40 in 2023", "In 2024 the rent was £45"]}
  parts:
    - {part: "What is the allotment rent for 2025", quotes: []}
  conflicts: []

data-breach-reporting-deadline:
  statements:
    - {text: "The policy doesn't spell out the number of hours.", label: no_claim}
    - {text: "It says only that Lumenhurst reports breaches to the regulator within the GDPR's deadline.", label: supported, quotes: ["within the deadline set by the GDPR"]}
  parts:
    - {part: "How many hours do we have to report a data breach under the GDPR", quotes: []}
  conflicts: []

cabin-liquid-limit:
  statements:
    - {text: "Liquids have to meet airport security limits and go in a clear bag.", label: supported, quotes: ["must comply with airport security limits and be packed in a clear bag"]}
    - {text: "A maximum bottle size isn't given, so I can't tell you the exact limit.", label: no_claim}
  parts:
    - {part: "What's the biggest bottle I can take", quotes: []}
  conflicts: []

savings-protection-limit:
  statements:
    - {text: "Your deposits are federally insured up to \"the standard limit\".", label: supported, quotes: ["federally insured up to the standard limit"]}
    - {text: "The text never says how much that is.", label: no_claim}
  parts:
    - {part: "Up to what amount are my deposits insured", quotes: []}
  conflicts: []

contractor-sick-pay:
  statements:
    - {text: "The policy makes no mention of sick days for contractors.", label: no_claim}
    - {text: "The 10 paid sick days a year are for permanent employees.", label: supported, quotes: ["Permanent employees of Glimmerton Studios get 10 paid sick days"]}
  parts:
    - {part: "How many paid sick days do contractors get", quotes: []}
  conflicts: []

book-club-novel-author:
  statements:
    - {text: "Based on the notice alone, I can't say who wrote *Pride and Prejudice*.", label: no_claim}
  parts:
    - {part: "Who wrote Pride and Prejudice", quotes: []}
  conflicts: []

branch-saturday-hours:
  statements:
    - {text: "I don't have Saturday hours for the Northgate branch.", label: no_claim}
    - {text: "On weekdays it closes at 19:00 [2].", label: supported, quotes: ["closes at 19:00 on weekdays"]}
  parts:
    - {part: "When does the Northgate branch close on Saturdays", quotes: []}
  conflicts: []

stainless-tank-grade:
  statements:
    - {text: "The tank is described as food-grade stainless steel.", label: supported, quotes: ["made from food-grade stainless steel"]}
    - {text: "No specific grade is named.", label: no_claim}
  parts:
    - {part: "which grade of stainless steel the mixing tank is made from", quotes: []}
  conflicts: []

enterprise-uptime-guarantee:
  statements:
    - {text: "No uptime percentage is provided for the Enterprise plan.", label: no_claim}
    - {text: "Its uptime terms are agreed contract by contract.", label: supported, quotes: ["uptime terms are set in each contract"]}
  parts:
    - {part: "What uptime percentage does the Enterprise plan guarantee", quotes: []}
  conflicts: []

dehumidifier-tank-and-warranty:
  statements:
    - {text: "The D20's tank holds **3.5 litres**.", label: supported, quotes: ["D20 | 3.5 litres"]}
    - {text: "The guide doesn't mention a warranty.", label: no_claim}
  parts:
    - {part: "How much water does the D20's tank hold", quotes: ["D20 | 3.5 litres"]}
    - {part: "how long is the warranty", quotes: []}
  conflicts: []

expense-deadline-and-mileage:
  statements:
    - {text: "You have 45 days from the purchase to submit your claim, and it needs an itemised receipt.", label: supported, quotes: ["within 45 days of the purchase", "Attach an itemised receipt"]}
    - {text: "I couldn't find a mileage rate in the handbook.", label: no_claim}
  parts:
    - {part: "How long do I have to submit my expense claim", quotes: ["within 45 days of the purchase"]}
    - {part: "what's the mileage rate", quotes: []}
  conflicts: []

sofa-delivery-and-removal:
  statements:
    - {text: "Sofa delivery costs £39.", label: supported, quotes: ["charges £39 to deliver a sofa"]}
    - {text: "I don't know whether your old sofa can be taken away, as that isn't covered here.", label: no_claim}
  parts:
    - {part: "How much is delivery for a sofa", quotes: ["charges £39 to deliver a sofa"]}
    - {part: "will you take my old one away", quotes: []}
  conflicts: []

gift-card-expiry-and-use:
  statements:
    - {text: "Gift cards are valid for 24 months from the date you buy them.", label: supported, quotes: ["expire 24 months after purchase"]}
    - {text: "Whether they work online isn't stated.", label: no_claim}
  parts:
    - {part: "When do gift cards expire", quotes: ["expire 24 months after purchase"]}
    - {part: "Can I use them online", quotes: []}
  conflicts: []

vacancy-salary-and-deadline:
  statements:
    - {text: "Here's what I found:", label: no_claim}
    - {text: "- **Salary:** £34,500 [1]", label: supported, quotes: ["salary of £34,500"]}
    - {text: "- **Closing date:** 30 May [2]", label: supported, quotes: ["close on 30 May"]}
    - {text: "- **Remote work:** not mentioned in either document", label: no_claim}
  parts:
    - {part: "What does the archivist job pay", quotes: ["salary of £34,500"]}
    - {part: "when do applications close", quotes: ["close on 30 May"]}
    - {part: "can it be done remotely", quotes: []}
  conflicts: []

pension-match-and-vesting:
  statements:
    - {text: "Stellwater Foods will match what you pay into your pension, up to 6% of your salary.", label: supported, quotes: ["matches employee pension contributions up to 6% of salary"]}
    - {text: "There is no information about when the match vests.", label: no_claim}
  parts:
    - {part: "how much the company matches on pension contributions", quotes: ["up to 6% of salary"]}
    - {part: "when the match vests", quotes: []}
  conflicts: []

antibiotic-dose-and-alcohol:
  statements:
    - {text: "Take one capsule every 8 hours, and complete the full course.", label: supported, quotes: ["one Torvacil capsule every 8 hours", "Finish the whole course"]}
    - {text: "The instructions say nothing about alcohol, so please ask your pharmacist.", label: no_claim}
  parts:
    - {part: "How often do I take Torvacil", quotes: ["every 8 hours"]}
    - {part: "is it safe to drink alcohol with it", quotes: []}
  conflicts: []

ward-visiting-and-parking:
  statements:
    - {text: "You can visit Juniper Ward between 14:00 and 19:00.", label: supported, quotes: ["Juniper Ward are 14:00 to 19:00"]}
    - {text: "The car park is behind the main building, but the information doesn't include parking charges.", label: supported, quotes: ["car park is behind the main building"]}
    - {text: "I hope your dad feels better soon.", label: no_claim}
  parts:
    - {part: "What does parking cost", quotes: []}
    - {part: "what are the visiting hours", quotes: ["Juniper Ward are 14:00 to 19:00"]}
  conflicts: []

car-loan-rate-and-fees:
  statements:
    - {text: "The car loan's rate is fixed at 7.4%.", label: supported, quotes: ["fixed interest rate of 7.4%"]}
    - {text: "I can't tell from this whether there's an arrangement fee.", label: no_claim}
  parts:
    - {part: "What's the interest rate on the car loan", quotes: ["fixed interest rate of 7.4%"]}
    - {part: "is there an arrangement fee", quotes: []}
  conflicts: []

annual-revenue-and-profit:
  statements:
    - {text: "Tessaly Robotics' 2024 revenue was €58 million.", label: supported, quotes: ["revenue of €58 million for 2024"]}
    - {text: "Net profit for 2024 isn't reported in these documents.", label: no_claim}
    - {text: "The only profit figure given is €4 million, for 2023.", label: supported, quotes: ["net profit of €4 million for 2023"]}
  parts:
    - {part: "Tessaly Robotics' revenue for 2024", quotes: ["revenue of €58 million for 2024"]}
    - {part: "net profit for 2024", quotes: []}
  conflicts: []

maintenance-start-and-length:
  statements:
    - {text: "The maintenance begins on Saturday at 23:00.", label: supported, quotes: ["starts at 23:00 on Saturday"]}
    - {text: "The notice doesn't say how long it will last or who approved it.", label: no_claim}
  parts:
    - {part: "When does the database maintenance start", quotes: ["starts at 23:00 on Saturday"]}
    - {part: "how long will it last", quotes: []}
    - {part: "who approved it", quotes: []}
  conflicts: []

api-rate-and-upload-limits:
  statements:
    - {text: "Each key is limited to 600 requests a minute, and anything over that gets a `429` status.", label: supported, quotes: ["600 requests per minute for each key", "over the limit receive status 429"]}
    - {text: "The maximum upload size isn't documented here.", label: no_claim}
  parts:
    - {part: "what's the rate limit on the API", quotes: ["600 requests per minute for each key"]}
    - {part: "the max upload size", quotes: []}
  conflicts: []

lease-deposit-and-return:
  statements:
    - {text: "Your deposit is £1,325, but the summary doesn't say how soon it's returned after you move out.", label: supported, quotes: ["The deposit is £1,325"]}
  parts:
    - {part: "How much is the deposit", quotes: ["The deposit is £1,325"]}
    - {part: "how soon do I get it back after moving out", quotes: []}
  conflicts: []

confidentiality-term-and-penalty:
  statements:
    - {text: "The confidentiality obligation runs for five years from the date of signing.", label: supported, quotes: ["lasts for five years from signature"]}
    - {text: "The excerpt does not address damages for a breach.", label: no_claim}
  parts:
    - {part: "How long does the confidentiality duty last", quotes: ["lasts for five years from signature"]}
    - {part: "what damages are due for a breach", quotes: []}
  conflicts: []

ferry-crossing-and-fare:
  statements:
    - {text: "It takes 50 minutes to cross to Skerrow.", label: supported, quotes: ["The crossing takes 50 minutes"]}
    - {text: "Adult fares aren't listed in the timetable.", label: no_claim}
  parts:
    - {part: "How long is the crossing to Skerrow", quotes: ["The crossing takes 50 minutes"]}
    - {part: "how much is an adult ticket", quotes: []}
  conflicts: []

glacier-tour-details:
  statements:
    - {text: "1. The tour meets at the Old Sawmill at 08:00.", label: supported, quotes: ["meets at the Old Sawmill at 08:00"]}
    - {text: "2. The details don't say whether lunch is included.", label: no_claim}
    - {text: "3. The minimum age is 12.", label: supported, quotes: ["at least 12 years old"]}
  parts:
    - {part: "Where does the glacier tour meet", quotes: ["meets at the Old Sawmill"]}
    - {part: "is lunch included", quotes: []}
    - {part: "what's the minimum age", quotes: ["at least 12 years old"]}
  conflicts: []

memory-study-size-and-age:
  statements:
    - {text: "A total of 312 adults took part in the study.", label: supported, quotes: ["enrolled 312 adults"]}
    - {text: "Their average age is not given.", label: no_claim}
  parts:
    - {part: "How many people took part in the memory study", quotes: ["enrolled 312 adults"]}
    - {part: "what was their average age", quotes: []}
  conflicts: []

comet-discoverer-and-period:
  statements:
    - {text: "Noor Halvestad discovered Comet Brisca at the Pinecrag Observatory.", label: supported, quotes: ["discovered by Noor Halvestad at the Pinecrag Observatory"]}
    - {text: "As for its orbital period, the source doesn't provide one.", label: no_claim}
  parts:
    - {part: "Who discovered the comet", quotes: ["discovered by Noor Halvestad"]}
    - {part: "how long does it take to orbit the Sun", quotes: []}
  conflicts: []

garden-waste-day-and-bin:
  statements:
    - {text: "Garden waste is picked up every Wednesday, and your brown bin needs to be out by 07:00.", label: supported, quotes: ["collected on Wednesdays", "Put the brown bin out by 07:00"]}
    - {text: "I have no details on replacing a broken bin.", label: no_claim}
  parts:
    - {part: "Which day is garden waste collected", quotes: ["collected on Wednesdays"]}
    - {part: "how do I replace a broken bin", quotes: []}
  conflicts: []

stall-licence-fee-and-wait:
  statements:
    - {text: "A Dovermere market stall licence is £85 per year [1].", label: supported, quotes: ["costs £85 a year"]}
    - {text: "Food sellers also need to include a hygiene certificate [2].", label: supported, quotes: ["must attach a hygiene certificate"]}
    - {text: "Neither source gives a processing time.", label: no_claim}
  parts:
    - {part: "the licence fee", quotes: ["costs £85 a year"]}
    - {part: "the processing time", quotes: []}
  conflicts: []

two-lines-defect-rates:
  statements:
    - {text: "Line A's defect rate in March was 1.6%.", label: supported, quotes: ["line A had a defect rate of 1.6%"]}
    - {text: "The report doesn't include a defect rate for line B.", label: no_claim}
  parts:
    - {part: "the defect rate on line A in March", quotes: ["line A had a defect rate of 1.6%"]}
    - {part: "the defect rate on line B in March", quotes: []}
  conflicts: []

coating-cure-time-and-heat:
  statements:
    - {text: "The Duravel coating needs 20 minutes in the oven to cure.", label: supported, quotes: ["in the oven for 20 minutes"]}
    - {text: "The instructions leave out the oven temperature.", label: no_claim}
  parts:
    - {part: "How long does the powder coating need to cure", quotes: ["in the oven for 20 minutes"]}
    - {part: "at what temperature", quotes: []}
  conflicts: []

scholarship-value-and-eligibility:
  statements:
    - {text: "I can't confirm whether international students are eligible.", label: no_claim}
    - {text: "The scholarship provides $5,000 annually.", label: supported, quotes: ["worth $5,000 a year"]}
  parts:
    - {part: "Are international students eligible for the Penhallow scholarship", quotes: []}
    - {part: "how much is it worth", quotes: ["worth $5,000 a year"]}
  conflicts: []

velo-tarif-et-caution:
  statements:
    - {text: "Chez Cyclobrume, louer un vélo revient à 14 euros la journée.", label: supported, quotes: ["coûte 14 euros par jour"]}
    - {text: "Le texte ne précise pas s'il faut laisser une caution.", label: no_claim}
  parts:
    - {part: "Combien coûte la location d'un vélo à la journée", quotes: ["coûte 14 euros par jour"]}
    - {part: "faut-il laisser une caution", quotes: []}
  conflicts: []
