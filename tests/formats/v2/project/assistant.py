"""A bike-share help desk in LangChain. It answers from Markdown pages and the rider's account."""

import json
import os
import re
from datetime import date
from pathlib import Path

from langchain_core.documents import Document
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

INSTRUCTIONS = """\
You are the help desk of a bike-share scheme. Today is {today}.
Answer in one sentence, using only the context.
If the context does not give the answer, reply: I don't know."""

ACCOUNTS = {4417: {"plan": "week pass", "credit": "$12.50"}}


def stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower())} - {"the", "and", "for"}


class PageRetriever(BaseRetriever):
    """Finds the page that shares most words with a query. Put your vector store in its place."""

    pages: list[Document]

    def _get_relevant_documents(self, query: str) -> list[Document]:
        return [max(self.pages, key=lambda page: len(stems(page.page_content) & stems(query)))]


@tool
def get_account(rider: int) -> dict:
    """Look up a rider's plan and credit."""
    return ACCOUNTS[rider]


retriever = PageRetriever(
    pages=[
        Document(path.read_text("utf-8"), metadata={"source": path.name})
        for path in sorted(Path(__file__).with_name("pages").glob("*.md"))
    ]
)
prompt = ChatPromptTemplate(
    [
        ("system", INSTRUCTIONS),
        ("placeholder", "{history}"),
        ("human", "Context:\n{context}\n\nQuestion: {question}"),
    ]
)
model = ChatOpenAI(
    model=os.environ.get("MODEL_NAME", "smollm2-1.7b"),
    base_url=os.environ.get("LLM_BASE_URL", "http://127.0.0.1:11434/v1"),
    api_key=os.environ.get("OPENAI_API_KEY") or "none",
    temperature=0,
    timeout=900,
)
chain = prompt | model | StrOutputParser()


def answer(question: str, history: list[dict] | None = None, rider: int | None = None) -> dict:
    """The answer, and what it should rest on: the retrieved pages and the tool's result."""
    history = history or []
    # A follow-up such as "And for a week?" says too little to search by.
    asked_before = [turn["content"] for turn in history if turn["role"] == "user"]
    pages = retriever.invoke(" ".join([*asked_before[-1:], question]))
    results = [] if rider is None else [get_account.invoke({"rider": rider})]
    context = [page.page_content for page in pages]
    context += [f"The rider's account: {json.dumps(result)}" for result in results]
    reply = chain.invoke(
        {
            "today": date.today(),
            "history": history,
            "context": "\n".join(context),
            "question": question,
        }
    )
    return {"answer": reply, "context": [*pages, *results]}
