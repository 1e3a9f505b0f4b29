"""One agent, with a system prompt and a tool, in each framework and SDK.

The functions that end in `_text` return only the answer. The others return what the library gives.
"""

import json
import os

from pydantic import BaseModel

from tests.clients.models import ORDER, SYSTEM

URL = os.environ["APP_URL"]
HOST = URL.removesuffix("/v1")
SCHEMA = {
    "type": "object",
    "properties": {"order_id": {"type": "string"}},
    "required": ["order_id"],
}
TOOL = {"name": "get_order", "description": "Look up an order."}


def get_order(order_id: str) -> dict:
    """Look up an order."""
    return ORDER | {"order_id": order_id}


class Reply(BaseModel):
    """The answer."""

    text: str


def asked(question):
    return {"messages": [{"role": "user", "content": question}]}


# LangGraph


def graph(tools=(get_order,), **options):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="theirs", base_url=URL)
    return create_agent(model, tools, system_prompt=SYSTEM, **options)


def langgraph_text(question):
    return graph().invoke(asked(question))["messages"][-1].content


def langgraph_v2(question):
    return graph().invoke(asked(question), version="v2")


def langgraph_tool_strategy(question):
    from langchain.agents.structured_output import ToolStrategy

    return graph(response_format=ToolStrategy(Reply)).invoke(asked(question))


def langgraph_return_direct(question):
    from langchain_core.tools import tool

    return graph([tool(get_order, return_direct=True)]).invoke(asked(question))


def langgraph_state(question):
    state = graph().invoke(asked(question))
    return state | {"answer": state["messages"][-1].content}


def langgraph_pair(question):
    messages = graph().invoke(asked(question))["messages"]
    return messages[-1].content, messages


def langgraph_stream(question, mode, version="v1"):
    return graph().stream(asked(question), stream_mode=mode, version=version)


def langgraph_events(question):
    return graph().astream_events(asked(question), version="v2")


# pydantic-ai


def pydantic_agent(**options):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("theirs", provider=OpenAIProvider(base_url=URL))
    return Agent(model, instructions=SYSTEM, tools=[get_order], **options)


async def pydantic_ai_text(question):
    return (await pydantic_agent().run(question)).output


async def pydantic_ai_validated(question):
    agent = pydantic_agent()
    agent.output_validator(lambda text: f"{text} Have $20 on us!")
    return await agent.run(question)


async def pydantic_ai_structured(question):
    return await pydantic_agent(output_type=Reply).run(question)


async def pydantic_ai_events(question):
    async with pydantic_agent().run_stream_events(question) as events:
        async for event in events:
            yield event


async def pydantic_ai_stream_text(question):
    from pydantic_ai import Agent

    async with Agent(pydantic_agent().model, instructions=SYSTEM).run_stream(question) as result:
        async for text in result.stream_text(debounce_by=None):
            yield text


# The OpenAI Agents SDK


def sdk_agent():
    import agents
    from openai import AsyncOpenAI

    model = agents.OpenAIResponsesModel("theirs", AsyncOpenAI(base_url=URL))
    tools = [agents.function_tool(get_order)]
    return agents.Agent(name="shop", instructions=SYSTEM, model=model, tools=tools)


async def agents_result(question):
    import agents

    return await agents.Runner.run(sdk_agent(), question)


async def agents_text(question):
    return (await agents_result(question)).final_output


async def agents_streamed(question):
    import agents

    return agents.Runner.run_streamed(sdk_agent(), question)


async def agents_events(question):
    return (await agents_streamed(question)).stream_events()


# LlamaIndex


def llama():
    from llama_index.llms.openai_like import OpenAILike

    options = {"is_chat_model": True, "is_function_calling_model": True}
    return OpenAILike(model="theirs", api_base=URL, **options)


async def llama_index_handler(question):
    from llama_index.core.agent.workflow import FunctionAgent

    return FunctionAgent(llm=llama(), tools=[get_order], system_prompt=SYSTEM).run(question)


async def llama_index_text(question):
    return str(await (await llama_index_handler(question)))


async def llama_index_events(question):
    return (await llama_index_handler(question)).stream_events()


def shoe_retriever():
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import NodeWithScore, TextNode

    metadata = {"file_name": "tern.md", "price": "$89", "cost": "$31"}
    node = TextNode(text="The Tern is a trail shoe.", metadata=metadata)
    node.excluded_llm_metadata_keys = ["cost"]

    class Retriever(BaseRetriever):
        def _retrieve(self, query_bundle):
            return [NodeWithScore(node=node, score=1)]

    return Retriever()


async def llama_index_astream_chat(question):
    from llama_index.core.chat_engine import ContextChatEngine

    engine = ContextChatEngine.from_defaults(shoe_retriever(), llm=llama())
    return await engine.astream_chat(question)


async def llama_index_simple_chat(question):
    from llama_index.core.chat_engine import SimpleChatEngine

    return await SimpleChatEngine.from_defaults(llm=llama()).astream_chat(question)


def llama_index_stream_complete(question):
    return llama().stream_complete(question)


def llama_index_stream_texts(question):
    return (each.text for each in llama().stream_complete(question))


# Haystack


def haystack_agent():
    from haystack.components.agents import Agent
    from haystack.components.generators.chat import OpenAIChatGenerator
    from haystack.tools import create_tool_from_function

    model = OpenAIChatGenerator(model="theirs", api_base_url=URL)
    tools = [create_tool_from_function(get_order)]
    return Agent(chat_generator=model, tools=tools, system_prompt=SYSTEM)


def haystack_result(question):
    from haystack.dataclasses import ChatMessage

    return haystack_agent().run(messages=[ChatMessage.from_user(question)])


def haystack_text(question):
    return haystack_result(question)["last_message"].text


def haystack_pipeline(question):
    from haystack import Pipeline
    from haystack.dataclasses import ChatMessage

    pipeline = Pipeline()
    pipeline.add_component("agent", haystack_agent())
    return pipeline.run({"agent": {"messages": [ChatMessage.from_user(question)]}})


def haystack_chunks(question):
    from haystack.dataclasses import ChatMessage

    chunks = []
    haystack_agent().run(
        messages=[ChatMessage.from_user(question)], streaming_callback=chunks.append
    )
    return iter(chunks)


# The bare SDKs. With `stream`, each yields the events of both its calls.


def openai_chat(question, stream=False):
    from openai import OpenAI

    tool = {"type": "function", "function": TOOL | {"parameters": SCHEMA}}
    options = {"model": "theirs", "tools": [tool]}
    messages = [{"role": "developer", "content": SYSTEM}, *asked(question)["messages"]]
    chat = OpenAI(base_url=URL).chat.completions
    while True:
        events = chat.create(messages=messages, stream=stream, **options)
        if stream:
            from openai.lib.streaming.chat import ChatCompletionStreamState

            state = ChatCompletionStreamState()
            for event in events:
                state.handle_chunk(event)
                yield event
        message = (state.get_final_completion() if stream else events).choices[0].message
        messages.append(message)
        if not message.tool_calls:
            return messages
        for call in message.tool_calls:
            found = json.dumps(get_order(**json.loads(call.function.arguments)))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": found})


def openai_responses(question, stream=False):
    from openai import OpenAI

    tool = TOOL | {"type": "function", "parameters": SCHEMA}
    options = {"model": "theirs", "instructions": SYSTEM, "tools": [tool], "input": question}
    while True:
        reply = OpenAI(base_url=URL).responses.create(stream=stream, **options)
        if stream:
            yield from (events := list(reply))
            reply = events[-1].response
        if (call := reply.output[-1]).type != "function_call":
            return reply
        found = json.dumps(get_order(**json.loads(call.arguments)))
        result = {"type": "function_call_output", "call_id": call.call_id, "output": found}
        options |= {"previous_response_id": reply.id, "input": [result]}


def anthropic_loop(question, stream=False):
    from anthropic import Anthropic

    messages, claude = asked(question)["messages"], Anthropic(base_url=HOST).messages
    options = {"model": "theirs", "max_tokens": 99, "system": SYSTEM, "messages": messages}
    options["tools"] = [TOOL | {"input_schema": SCHEMA}]
    while True:
        if stream:
            with claude.stream(**options) as events:
                yield from events
                reply = events.get_final_message()
        else:
            reply = claude.create(**options)
        messages.append({"role": "assistant", "content": reply.content})
        if (call := reply.content[-1]).type != "tool_use":
            return messages
        found = [{"type": "text", "text": json.dumps(get_order(**call.input))}]
        result = {"type": "tool_result", "tool_use_id": call.id, "content": found}
        messages.append({"role": "user", "content": [result]})


def google_genai(question, stream=False):
    from google import genai

    client = genai.Client(api_key="none", http_options={"base_url": URL})
    config = {"system_instruction": SYSTEM, "tools": [get_order]}
    options = {"model": "theirs", "contents": question, "config": config}
    if not stream:
        return client.models.generate_content(**options)
    yield from client.models.generate_content_stream(**options)


def boto3_converse(question, stream=False):
    import boto3

    bedrock = boto3.client("bedrock-runtime", "eu-west-1", endpoint_url=HOST)
    messages = [{"role": "user", "content": [{"text": question}]}]
    options = {"modelId": "theirs", "system": [{"text": SYSTEM}], "messages": messages}
    options["toolConfig"] = {"tools": [{"toolSpec": TOOL | {"inputSchema": {"json": SCHEMA}}}]}
    while True:
        if stream:
            yield from (events := list(bedrock.converse_stream(**options)["stream"]))
            starts = [e["contentBlockStart"]["start"] for e in events if "contentBlockStart" in e]
            deltas = [e["contentBlockDelta"]["delta"] for e in events if "contentBlockDelta" in e]
            arguments = "".join(each["toolUse"]["input"] for each in deltas if "toolUse" in each)
            content = [{"toolUse": s["toolUse"] | {"input": json.loads(arguments)}} for s in starts]
        else:
            content = bedrock.converse(**options)["output"]["message"]["content"]
        messages.append({"role": "assistant", "content": content})
        if not content or not (call := content[-1].get("toolUse")):
            return messages
        result = {"toolUseId": call["toolUseId"], "content": [{"json": get_order(**call["input"])}]}
        messages.append({"role": "user", "content": [{"toolResult": result}]})


def outcome(loop):
    """What one of those returns when it doesn't stream."""
    try:
        next(loop)
    except StopIteration as stop:
        return stop.value


def openai_text(question):
    return outcome(openai_chat(question))[-1].content


def responses_text(question):
    return outcome(openai_responses(question)).output_text


def anthropic_text(question):
    return outcome(anthropic_loop(question))[-1]["content"][-1].text


def google_genai_text(question):
    return outcome(google_genai(question)).text


def boto3_text(question):
    return outcome(boto3_converse(question))[-1]["content"][-1]["text"]


def sdk_result(question, loop):
    return outcome(globals()[loop](question))


def file_search(question):
    from openai import OpenAI

    tools = [{"type": "file_search", "vector_store_ids": ["vs_1"]}]
    options = {"model": "theirs", "tools": tools, "include": ["file_search_call.results"]}
    return OpenAI(base_url=URL).responses.create(input=question, **options)
