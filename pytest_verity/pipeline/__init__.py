"""Draft, check every claim against the evidence, decide, grade. Does no I/O.

Read it in this order:

    flow                          get a draft, verify it, and perhaps ask for a second
    verify, subject               get a review, have it audited, and put the verdict together
    prompts, replies, model_json  what the models are sent, and how their replies are read
    judge                         turn a review, its audit and the hooks' findings into claims
    decide                        the decision and the grade, each as a table
    answer, messages, confidence  what the asker sees, and the estimate beside it
    rubric                        in the gate, mark the draft against its reference and criteria
"""
