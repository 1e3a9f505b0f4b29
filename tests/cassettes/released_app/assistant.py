"""A help desk for a bike-share scheme: it looks up the handbook, and asks a model to answer."""

import os
import re
from datetime import date
from pathlib import Path

from openai import OpenAI

INSTRUCTIONS = """\
You are the help desk of a bike-share scheme. Today is {today}.
Answer in one sentence, using only the handbook.
If the handbook does not give the answer, reply: The handbook does not say."""

HANDBOOK = Path(__file__).with_name("handbook.txt").read_text("utf-8").strip().split("\n\n")

client = OpenAI(
    base_url=os.environ.get("LLM_BASE_URL", "http://127.0.0.1:11434/v1"),
    api_key=os.environ.get("OPENAI_API_KEY") or "none",
    timeout=900,
)


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"the", "and", "for"}


def retrieve(question: str) -> list[str]:
    """The paragraph that shares the most words with the question."""
    return [max(HANDBOOK, key=lambda paragraph: len(stems(paragraph) & stems(question)))]


def answer(question: str) -> tuple[str, list[str]]:
    """The answer, and the evidence that it should rest on."""
    evidence = retrieve(question)
    reply = client.chat.completions.create(
        model=os.environ.get("MODEL_NAME", "smollm2-1.7b"),
        messages=[
            {"role": "system", "content": INSTRUCTIONS.format(today=date.today())},
            {"role": "user", "content": f"Handbook: {' '.join(evidence)}\nQuestion: {question}"},
        ],
        temperature=0,
        max_tokens=60,
    )
    return reply.choices[0].message.content or "", evidence
