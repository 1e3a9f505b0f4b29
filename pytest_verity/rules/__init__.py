"""The word rules, which review a draft where no model is trusted to.

Only `mock` mode and `verity_trust = confirmed` load them, and they use nothing but `Reviewer`.
"""

from pytest_verity.rules.reviewer import Reviewer

__all__ = ["Reviewer"]
