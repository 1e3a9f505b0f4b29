"""Reference answers and criteria, judged through a strong model's stored replies to both calls."""

import json
from pathlib import Path

from benchmarks.accuracy import common, strong
from pytest_verity.cases.case import Case, Expected
from pytest_verity.gate.outcome import assess
from pytest_verity.hooks import Hooks
from pytest_verity.models import Run
from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.pipeline.rubric import Rubric, marked

NAME = "references"


def marking(row, verdict):
    """The flow that marks a row's answer, once it has this verdict."""
    run = Run(common.inquiry(row), verdict, (verdict,))
    return marked(run, Rubric(row["reference"], row.get("criteria", ())), common.TRUSTED)


def outcomes():
    """Each row, and its outcome as a case that expects only the row's reference and criteria."""
    kept = strong.stored(NAME)
    for row in strong.rows(NAME):
        verdict, _ = strong.replay(row, kept[row["id"]])
        reply = Reply(json.dumps(kept[row["id"]]["marks"]))
        run = drive(marking(row, verdict), lambda call, reply=reply: reply)
        expected = Expected(reference=row["reference"], criteria=tuple(row.get("criteria", ())))
        case = Case(row["id"], Path(), 1, row["question"], run.inquiry.documents, expected)
        yield row, assess(case, "", run, Hooks(), own_app=True)[0]


def table():
    """The shares of good answers that pass, and of bad ones that are stopped."""
    found = list(outcomes())
    good, bad = ([got for row, got in found if row["label"] == each] for each in ("good", "bad"))
    yield "good answers passed", common.share(got.passed for got in good)
    yield "bad answers stopped", common.share(not got.passed for got in bad)
    yield "the same, by the rubric alone", common.share(set(got.misses) - {"grade"} for got in bad)
