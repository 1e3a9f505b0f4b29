"""Agent frameworks, each with a tool. They put ids of their own making into their requests."""

import os
import uuid

URL = os.environ["APP_URL"]
PROMPT = "Be brief."
PAGE = "Shoes can be returned within 30 days."


def policy() -> str:
    """Look up the returns policy."""
    return PAGE


async def openai_agents(question):
    import agents
    from agents.models import openai_responses
    from openai import AsyncOpenAI

    # The SDK sends its random prompt_cache_key only to OpenAI, which our server stands in for.
    openai_responses.is_official_openai_client = lambda client: True
    model = agents.OpenAIResponsesModel("theirs", AsyncOpenAI(base_url=URL))
    tools = [agents.function_tool(policy)]
    agent = agents.Agent(name="shop", instructions=PROMPT, model=model, tools=tools)
    return (await agents.Runner.run(agent, question)).final_output


def pydantic_ai_openai(question):
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("theirs", provider=OpenAIProvider(base_url=URL))
    return Agent(model, instructions=PROMPT, tools=[policy]).run_sync(question).output


async def pydantic_ai_gemini(question):
    from pydantic_ai import Agent
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    model = GoogleModel("theirs", provider=GoogleProvider(base_url=URL))
    return (await Agent(model, instructions=PROMPT, tools=[policy]).run(question)).output


def _gemini():
    from google import genai

    client = genai.Client(http_options={"base_url": URL})
    return client, {"model": "theirs", "config": {"system_instruction": PROMPT, "tools": [policy]}}


def google_genai(question):
    client, options = _gemini()
    return client.models.generate_content(contents=question, **options).text


async def google_genai_stream(question):
    client, options = _gemini()
    async for chunk in await client.aio.models.generate_content_stream(
        contents=question, **options
    ):
        yield chunk.text or ""
    await client.aio.aclose()


async def langchain_documents(question):
    from langchain.agents import create_agent
    from langchain_core.documents import Document
    from langchain_openai import ChatOpenAI

    def policy() -> list:
        """Look up the returns policy."""
        return [Document(PAGE, id=str(uuid.uuid4()))]  # as a vector store gives it

    agent = create_agent(ChatOpenAI(model="theirs", base_url=URL), [policy], system_prompt=PROMPT)
    return await agent.ainvoke({"messages": [("user", question)]})
