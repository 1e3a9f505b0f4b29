"""Mock mode from end to end, on questions worded as people word them."""

from pathlib import Path

import pytest
import yaml

from tests.pipeline.running import checked

TABLE = yaml.safe_load((Path(__file__).parents[1] / "data/checks_alone.yaml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("decision", "question", "evidence"),
    [(name, row["question"], row["evidence"]) for name, rows in TABLE.items() for row in rows],
)
def test_the_checks_alone_decide(decision, question, evidence):
    verdict = checked(question, evidence)
    assert (verdict.decision, verdict.grade) == (decision, "A")
