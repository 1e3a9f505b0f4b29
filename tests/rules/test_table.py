"""Score the rules on the table in data/rules.yaml, one kind of input at a time."""

from pathlib import Path

import pytest
import yaml

from pytest_verity.rules import builtin
from pytest_verity.rules.index import Index
from pytest_verity.text.evidence import Evidence
from tests.pipeline.running import checked, inquiry

TABLE = yaml.safe_load((Path(__file__).parents[1] / "data/rules.yaml").read_text("utf-8"))
INPUTS = {"evidence", "question", "claim", "draft", "also_joined_by", "known_miss"}


def results(row, evidence):
    question = row.get("question", "What do you know?")
    if "claim" in row:
        index = Index(Evidence(inquiry(question, evidence).documents))
        finding = builtin.check(row["claim"], index, question)
        return {
            "opinion": finding.opinion if finding else "none",
            "fault": finding.fault if finding else "",
        }
    verdict = checked(question, evidence, row.get("draft"))
    return {
        "decision": verdict.decision,
        "grade": verdict.grade,
        "conflicts": len(verdict.conflicts),
        "claims": len(verdict.claims),
        "verified": sum(claim.verified for claim in verdict.claims),
    }


def mistakes(row):
    """The results that aren't the right ones, by name."""
    right = {name: row[name] for name in row.keys() - INPUTS}
    assert right, f"no right result is given for {row}"
    layouts = [row.get("evidence") or row["draft"]]
    if "also_joined_by" in row:
        layouts.append(row["also_joined_by"].join(row["evidence"]))
    return {
        name: got[name]
        for got in (results(row, evidence) for evidence in layouts)
        for name, allowed in right.items()
        if got[name] not in (allowed if isinstance(allowed, list) else [allowed])
    }


@pytest.mark.parametrize("kind", TABLE)
def test_the_score_does_not_fall(kind):
    rows = TABLE[kind]["rows"]
    wrong = [(row, got) for row in rows if (got := mistakes(TABLE[kind]["all"] | row))]
    known_misses = sum("known_miss" in row for row in rows)
    new = "".join(f"\n{row} gave {got}" for row, got in wrong if "known_miss" not in row)
    assert len(wrong) <= known_misses, f"These rows newly fail:{new}"
