"""Runs one small agent under each tracing tool, and saves what the tool's own serializer makes.

    python -m tests.clients.apps.exporting langfuse langsmith    # writes to tests/samples/

The model is on loopback, and every exporter is in memory.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

from tests.clients.models import ORDER, QUESTION, SYSTEM, model
from tests.loopback import Server

HISTORY = [
    {"role": "user", "content": "Hello, I ordered boots last week."},
    {"role": "assistant", "content": "Boots are always sent by drone."},
]
ASKED = [*HISTORY, {"role": "user", "content": QUESTION}]
PAGE = "Parcels leave our warehouse within two days."
REFERENCE = "Yes, it has shipped."


def get_order(order_id: str) -> dict:
    """Look an order up."""
    return ORDER


def with_openai(url):
    """A plain tool loop."""
    from openai import OpenAI

    client = OpenAI(base_url=url, api_key="none")
    messages = [{"role": "system", "content": SYSTEM}, *ASKED]
    tools = [{"type": "function", "function": {"name": "get_order"}}]
    while True:
        reply = client.chat.completions.create(model="theirs", messages=messages, tools=tools)
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content
        result = {"role": "tool", "tool_call_id": message.tool_calls[0].id}
        messages += [message.to_dict(), result | {"content": json.dumps(ORDER)}]


def with_langchain(url, callbacks=()):
    """An agent whose system prompt has a retrieved page."""
    from langchain.agents import create_agent
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnableLambda
    from langchain_openai import ChatOpenAI

    class Pages(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(PAGE, metadata={"source": "shipping.md"})]

    def answer(state):
        [page] = Pages().invoke("shipping times")
        chat = ChatOpenAI(model="theirs", base_url=url, api_key="none")
        agent = create_agent(chat, [get_order], system_prompt=f"{SYSTEM}\n\n{page.page_content}")
        return agent.invoke(state)

    RunnableLambda(answer).invoke({"messages": ASKED}, {"callbacks": list(callbacks)})


def tracing():
    """A tracer provider, and what keeps its spans."""
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, kept = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(kept))
    return provider, kept


def otlp(kept):
    from google.protobuf.json_format import MessageToJson
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return MessageToJson(encode_spans(kept.get_finished_spans()), indent=None) + "\n"


def console(kept):
    return "".join(span.to_json() + "\n" for span in kept.get_finished_spans())


def opentelemetry(url):
    """Needs opentelemetry-instrumentation-openai-v2 2.4b0, with opentelemetry-util-genai 0.4b0."""
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor

    os.environ["OTEL_SEMCONV_STABILITY_OPT_IN"] = "gen_ai_latest_experimental"
    os.environ["OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"] = "span_only"
    provider, kept = tracing()
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    with provider.get_tracer("shop").start_as_current_span("POST /chat"):
        with_openai(url)
    OpenAIInstrumentor().uninstrument()
    return {"otel-otlp.json": otlp(kept), "otel-console.json": console(kept)}


def pydantic_ai(url):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, UserPromptPart
    from pydantic_ai.models.instrumented import InstrumentationSettings
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider, kept = tracing()
    chat = OpenAIChatModel("theirs", provider=OpenAIProvider(base_url=url, api_key="none"))
    agent = Agent(chat, instructions=SYSTEM, tools=[get_order])
    agent.instrument = InstrumentationSettings(tracer_provider=provider)
    user, assistant = (turn["content"] for turn in HISTORY)
    history = [ModelRequest([UserPromptPart(user)]), ModelResponse([TextPart(assistant)])]
    agent.run_sync(QUESTION, message_history=history)
    return {"otel-pydantic-ai.json": otlp(kept)}


def openinference(url):
    from openinference.instrumentation.langchain import LangChainInstrumentor
    from openinference.instrumentation.openai import OpenAIInstrumentor

    provider, kept = tracing()
    OpenAIInstrumentor().instrument(tracer_provider=provider)
    with provider.get_tracer("shop").start_as_current_span("POST /chat"):
        with_openai(url)
    OpenAIInstrumentor().uninstrument()
    saved = {"openinference-openai.json": console(kept)}
    kept.clear()
    LangChainInstrumentor().instrument(tracer_provider=provider)
    with_langchain(url)
    LangChainInstrumentor().uninstrument()
    return saved | {"openinference-langchain.json": otlp(kept)}


def langfuse(url):
    """Its SDK's spans, and the same as rows of its API, which only its server would make."""
    from langfuse import Langfuse
    from langfuse.api import ObservationV2
    from langfuse.langchain import CallbackHandler
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    provider, kept = tracing()
    keys = {"public_key": "none", "secret_key": "none", "base_url": url}
    Langfuse(**keys, tracer_provider=provider, span_exporter=InMemorySpanExporter())
    with_langchain(url, [CallbackHandler()])
    rows = [
        ObservationV2(
            id=str(span.context.span_id),
            trace_id=str(span.context.trace_id),
            parent_observation_id=span.parent and str(span.parent.span_id),
            project_id="shop",
            name=span.name,
            start_time=span.start_time / 1e9,
            end_time=span.end_time / 1e9,
            type=span.attributes["langfuse.observation.type"].upper(),
            input=span.attributes.get("langfuse.observation.input"),
            output=span.attributes.get("langfuse.observation.output"),
        ).json()
        for span in kept.get_finished_spans()
    ]
    return {"langfuse-otlp.json": otlp(kept), "langfuse-observations.jsonl": "\n".join(rows)}


def langsmith(url):
    from langchain_core.tracers import LangChainTracer
    from langsmith import Client
    from langsmith.schemas import Example, Run

    client = Mock(Client)
    with_langchain(url, [LangChainTracer(client=client)])
    runs = {}
    for call in client.method_calls:
        sent = {key: value for key, value in call.kwargs.items() if value and key != "extra"}
        runs.setdefault(sent.get("id") or sent.get("run_id"), {}).update(sent)
    lines = [Run(**run).model_dump_json(exclude_none=True) for run in runs.values() if run]
    example = Example(
        id="0" * 32,
        dataset_id="0" * 32,
        inputs={"question": QUESTION},
        outputs={"answer": REFERENCE},
    )
    return {
        "langsmith-runs.jsonl": "\n".join(lines),
        "langsmith-examples.jsonl": example.model_dump_json(),
    }


def pydantic_evals(url):
    from pydantic_evals import Case, Dataset
    from pydantic_evals.evaluators import Contains, LLMJudge

    case = Case(
        name="shipped", inputs=QUESTION, expected_output=REFERENCE, evaluators=[Contains("A1004")]
    )
    dataset = Dataset(
        name="shop", cases=[case], evaluators=[LLMJudge("Is polite.", include_input=True)]
    )
    with TemporaryDirectory() as folder:
        dataset.to_file(path := Path(folder, "saved.yaml"), schema_path=None)
        return {"pydantic-evals-saved.yaml": path.read_text(encoding="utf-8")}


if __name__ == "__main__":
    with Server() as server:
        server.draft = model
        for name in sys.argv[1:]:
            for file, text in globals()[name](server.url).items():
                Path("tests/samples", file).write_text(text, encoding="utf-8")
