"""Citations where some of the evidence is from an app's conversation."""

import pytest

from pytest_verity.models import Document, Inquiry
from pytest_verity.pipeline import flow
from pytest_verity.pipeline.calls import Reply, drive
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings
from tests.pipeline.running import HOOKS, full_review

SYSTEM = Document("system", "Cite each page like [1].", origin="system")


@pytest.mark.parametrize(
    ("origin", "marker", "holds"),
    [("given", "[1]", True), ("given", "[2]", False), ("tool", "[7]", None)],
)
def test_numbers_count_only_the_documents_that_were_given(origin, marker, holds):
    documents = (SYSTEM, Document("returns", "You have 30 days.", origin=origin))
    options = Options.of(Settings(mode="api", model="scripted", trust="full"), HOOKS)
    steps = flow.answer(Inquiry("How long?", documents), options, f"You have 30 days {marker}.")
    run = drive(steps, lambda call: Reply(full_review(("supported", [2]))))
    assert run.verdict.citations_hold is holds
