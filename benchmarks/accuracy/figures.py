"""Shares with their intervals, and the rows of the public data."""

import hashlib
import json

from pytest_verity.gate.statistics import wilson
from pytest_verity.models import Document, Inquiry


def share(flags):
    """ "0.910 (91/100; 0.84 to 0.95)", with a 95% Wilson interval."""
    flags = list(flags)
    if not flags:
        return "none"
    count = sum(map(bool, flags))
    low, high = wilson(count, len(flags))
    return f"{count / len(flags):.3f} ({count}/{len(flags)}; {low:.3f} to {high:.3f})"


def rows(folder, name):
    with (folder / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def inquiry(row):
    documents = tuple(Document(str(n), text) for n, text in enumerate(row["evidence"], 1))
    return Inquiry(row.get("question", "Is this true?"), documents)


def fold(row, folds):
    """A row's fold. Rows with the same question always share one."""
    key = row.get("question", row["id"])
    return int(hashlib.sha256(key.encode()).hexdigest(), 16) % folds


def unseen(row):
    """The half of each data set whose errors were not read while the rules were written."""
    return fold(row, 2) == 1
