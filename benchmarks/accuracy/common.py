"""What the measures share: rows of data, their verdicts, and shares with their intervals."""

import hashlib
import json
from pathlib import Path

from pytest_verity.documents import to_inquiry
from pytest_verity.gate.statistics import wilson
from pytest_verity.hooks import Hooks
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

ROOT = Path(__file__).parents[2]
NO_MODEL = Options.of(Settings(), Hooks())
TRUSTED = Options.of(Settings(mode="api", model="scripted", trust="full"), Hooks())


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
    return to_inquiry(row.get("question", "Is this true?"), row["evidence"])


def verdict(row, verifier=None):
    """The verdict on a row's answer: with this trusted verifier, or by the rules alone."""
    steps = flow.answer(inquiry(row), TRUSTED if verifier else NO_MODEL, row.get("answer"))
    return drive(steps, verifier).verdict


def source(row):
    """What several rows may answer: a question or, where that is only a task, its text."""
    is_task = row.get("question", "").startswith(("Provide a", "Write a"))
    return row["evidence"][0] if is_task else row.get("question", row["id"])


def fold(row, folds):
    """A row's fold. Rows with the same source always share one."""
    return int(hashlib.sha256(source(row).encode()).hexdigest(), 16) % folds


def unseen(row):
    """The half of each data set whose errors were not read while the rules were written."""
    return fold(row, 2) == 1
