"""LangChain: a retrieval chain over embeddings made at import, and an agent with a tool."""

import os

from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

URL = os.environ["APP_URL"]
PAGE = "Shoes can be returned within 30 days."

model = ChatOpenAI(model="theirs", base_url=URL)
# Checking the length would download a tokenizer.
embeddings = OpenAIEmbeddings(base_url=URL, check_embedding_ctx_length=False)
store = InMemoryVectorStore.from_documents(
    [Document(PAGE, metadata={"source": "returns.md"})], embeddings
)
prompt = ChatPromptTemplate.from_template("{pages}\n{question}")


def chain(question):
    # LangChain runs the branches of a dict in threads.
    found = {"context": store.as_retriever(), "question": RunnablePassthrough()}
    pages = RunnablePassthrough.assign(pages=lambda step: step["context"][0].page_content)
    return (found | pages).assign(answer=prompt | model | StrOutputParser()).invoke(question)


def policy() -> dict:
    """Look up the returns policy."""
    return {"policy": PAGE}


async def agent(question):
    return await create_agent(model, [policy]).ainvoke({"messages": [("user", question)]})
