"""The word rules, which review a draft where no model is trusted to.

Only `mock` mode and `verity_trust = confirmed` load them, and they use nothing but `Reviewer`.
They cut each sentence into clauses, and find subjects and verbs by word lists and position, so a
long sentence can tie a value to the wrong subject.

    support    confirms a claim if one clause of the evidence has all its words and values, unless
               the claim drops an "if" or a "may", or swaps who did what
    values     objects to an amount, date or time that the evidence lacks or gives to another
               subject, and refutes it only if a span gives another value for the very same thing
    names      objects to one that neither the evidence nor the question has
    negation   objects to a dropped or added "not", and to an opposite such as "rejected"
    inference  takes a claim for a guess if it hedges, leaps or advises where the evidence doesn't
    conflicts  finds two spans that answer in nearly the same words, but with another value
    coverage   takes a claim to answer a part of the question if it has that part's subject and
               the right kind of answer
"""

from pytest_verity.rules.reviewer import Reviewer

__all__ = ["Reviewer"]
