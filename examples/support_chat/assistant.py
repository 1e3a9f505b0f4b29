"""The assistant that is guarded: a model where one is set, and otherwise a scripted stand-in.

It knows nothing of the guard. It returns its answer, streamed or not, with the articles it used.
"""

import asyncio
import datetime
import os
import re
from collections.abc import AsyncIterator
from functools import cache
from pathlib import Path

import openai

from pytest_verity import Document

ARTICLES = [
    Document(path.name, path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("articles/*.md"))
]
WORD_DELAY = 0.06  # seconds, so that the stand-in can be seen to type


def has_model() -> bool:
    return os.environ.get("LLM_MODE", "mock") == "api"


def system_prompt() -> str:
    return (
        "You are the support assistant of Fernway Shoes. Answer briefly, in plain text, and only "
        "from the articles. Say so if they have no answer. For a refund, ask for the order number. "
        f"Today is {datetime.date.today():%A, %d %B %Y}."
    )


async def answer(question, history=(), feedback=None, stream=False):
    """Answer from the articles. `feedback` says what was wrong with a first answer."""
    earlier = [turn["content"] for turn in history if turn["role"] == "user"]
    articles = search(question) or search(" ".join(earlier[-1:]))
    if not has_model():
        text = stand_in(question, feedback)
        return typed(text) if stream else text, articles
    prompt = [system_prompt(), *(article.text for article in articles)]
    if feedback:
        prompt.append(f"Your last answer was rejected for these faults:\n{feedback}")
    system = {"role": "system", "content": "\n\n".join(prompt)}
    reply = await client().chat.completions.create(
        model=os.environ["MODEL_NAME"],
        messages=[system, *history, {"role": "user", "content": question}],
        stream=stream,
    )
    return reply, articles


@cache
def client() -> openai.AsyncOpenAI:
    url = os.environ.get("LLM_BASE_URL")
    key = os.environ.get("LLM_API_KEY", "none") if url else None  # OpenAI's key stays with OpenAI
    return openai.AsyncOpenAI(base_url=url, api_key=key, timeout=60)


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{5,}", text.lower())}


def search(question: str) -> list[Document]:
    """The articles that share a longer word with the question."""
    return [article for article in ARTICLES if stems(question) & stems(article.text)]


def stand_in(question: str, feedback: str | None) -> str:
    """What a careless model might say. Its two inventions are there for the guard to catch."""
    if re.match(r"(?i)(hi|hello|hey)\W*(there\W*)?$", question):
        return "Hi! How can I help you today?"
    if re.search(r"(?i)\b(want|like|need|get) a refund", question):
        return "What's your order number?"
    sentences = [each for a in ARTICLES for each in re.findall(r"[A-Z][^.\n]+\.", a.text)]
    best = max(sentences, key=lambda sentence: len(stems(sentence) & stems(question)))
    if not stems(best) & stems(question):
        return "Sorry, I couldn't find that."
    if "late payment" in best and not feedback:  # it mends this one when it is told
        return "A late payment costs $5."
    return f"{best} You also get a $20 voucher." if "free" in best else best


async def typed(text: str) -> AsyncIterator[str]:
    for word in re.findall(r"\S+\s*", text):
        await asyncio.sleep(WORD_DELAY)
        yield word
