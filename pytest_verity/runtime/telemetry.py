"""An OpenTelemetry span for each request, where `opentelemetry-api` is installed.

Its names are those of the GenAI conventions, and under `verity.` where they have none.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

try:
    from opentelemetry import trace
except ImportError:
    trace = None  # type: ignore[assignment]

_FIXED = {
    "gen_ai.operation.name": "invoke_workflow",
    "gen_ai.workflow.name": "verity",
    "gen_ai.evaluation.name": "groundedness",
}
# Each attribute, and the key of the audit line that has its value. None of these holds any text.
_FROM_LINE = {
    "gen_ai.request.model": "verifier_model",
    "gen_ai.evaluation.score.label": "grade",
    "gen_ai.evaluation.score.value": "confidence",
    "error.type": "error",
    **{
        f"verity.{key}": key
        for key in ("id", "app", "checked", "decision", "grade", "reprompted", "calls", "tokens")
    },
}


class RequestSpan:
    """One request's span, from its making until `end`."""

    def __init__(self) -> None:
        self._span: Any = None
        if trace is not None:
            tracer = trace.get_tracer("pytest_verity")
            self._span = tracer.start_span("invoke_workflow verity", attributes=_FIXED)

    def current(self) -> AbstractContextManager[object]:
        """A block in which other spans, such as an instrumented SDK's, become its children."""
        if self._span is None:
            return nullcontext()
        # An exception's message may quote the text.
        return trace.use_span(self._span, record_exception=False, set_status_on_exception=False)

    def end(self, line: Mapping[str, Any]) -> None:
        """End it, with what the request's audit line says."""
        if self._span is None:
            return
        for name, key in _FROM_LINE.items():
            if (value := line[key]) is not None:
                self._span.set_attribute(name, str(value) if isinstance(value, str) else value)
        if line["error"]:
            self._span.set_status(trace.StatusCode.ERROR)
        self._span.end()
