"""`verity import` reads what today's release of each tool writes."""

import pytest

from tests.cli.test_import import folder, imported  # noqa: F401 (a fixture)
from tests.cli.test_import_traces import check_export
from tests.clients.apps import exporting
from tests.clients.models import model


@pytest.mark.parametrize(
    "tool", ["pydantic_ai", "pydantic_evals", "openinference", "langfuse", "langsmith"]
)
def test_a_fresh_export(server, monkeypatch, tool):
    monkeypatch.delenv("OTEL_SDK_DISABLED")  # the spans stay in memory
    server.draft = model
    for name, text in getattr(exporting, tool)(server.url).items():
        check_export(name, imported(text, "--force", name="gold." + name.partition(".")[2]))
