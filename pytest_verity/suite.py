"""Lets an `Outcome` or a `Metric` that version 0.1 pickled be opened: they lived under `suite`."""

import sys

from pytest_verity.gate import metrics, outcome

sys.modules[f"{__name__}.metrics"] = metrics
sys.modules[f"{__name__}.outcome"] = outcome
