"""A request's OpenTelemetry span, read back through the real SDK."""

import asyncio
import subprocess
import sys

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from pytest_verity import ProviderError
from tests.runtime.scripted import CUSTOMER, EVIDENCE, QUESTION, TRUE, WRONG, Script, review


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)  # it can be set only once
    return exporter.get_finished_spans


def test_a_span_has_the_verdict_and_no_text(spans):
    verity = Script(review("contradicted")).verity()
    result = verity.verify(QUESTION, EVIDENCE, WRONG, user=CUSTOMER, app="help")
    [span] = spans()
    assert (span.name, span.events, span.status.is_ok) == ("invoke_workflow verity", (), True)
    assert dict(span.attributes) == {
        "gen_ai.operation.name": "invoke_workflow",
        "gen_ai.workflow.name": "verity",
        "gen_ai.request.model": "m",
        "gen_ai.evaluation.name": "groundedness",
        "gen_ai.evaluation.score.label": "F",
        "gen_ai.evaluation.score.value": result.confidence,
        "verity.id": result.id,
        "verity.app": "help",
        "verity.checked": True,
        "verity.decision": "contradiction",
        "verity.grade": "F",
        "verity.reprompted": False,
        "verity.calls": 1,
        "verity.tokens": 10,
    }


def test_a_failure_gives_its_type_alone(spans):
    with pytest.raises(ProviderError):
        Script(ProviderError(f"it refused {TRUE}")).verity().verify(QUESTION, EVIDENCE, TRUE)
    [span] = spans()
    assert (span.status.is_ok, span.attributes["error.type"]) == (False, "ProviderError")
    assert "Shoes" not in span.to_json()


def test_it_lies_between_the_callers_span_and_the_functions(spans):
    tracer = trace.get_tracer("shop")

    async def answer(question):
        with tracer.start_as_current_span("chat"):
            return TRUE

    with tracer.start_as_current_span("POST"):
        asyncio.run(Script(review("supported")).verity().wrap(answer)(QUESTION, EVIDENCE))
    chat, ours, post = spans()
    assert (chat.parent, ours.parent) == (ours.context, post.context)


def test_a_stream_has_one_span_that_is_never_the_readers(spans):
    guarded = Script(review("supported")).verity().wrap(lambda question: iter(TRUE), stream=True)
    assert not any(trace.get_current_span().is_recording() for _ in guarded(QUESTION, EVIDENCE))
    next(guarded(QUESTION, EVIDENCE))
    assert [span.attributes.get("error.type") for span in spans()] == [None, "GeneratorExit"]


def test_opentelemetry_is_not_needed():
    script = (
        "import sys; sys.modules['opentelemetry'] = None; from pytest_verity import Verity;"
        "assert Verity.from_env(mode='mock').ask('Who runs it?', 'Mira runs it.').verified"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
