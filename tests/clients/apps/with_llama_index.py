"""LlamaIndex: a query engine, whose response is returned as it is."""

import os

from llama_index.core import Settings, SummaryIndex
from llama_index.core.schema import TextNode
from llama_index.llms.openai_like import OpenAILike

Settings.tokenizer = str.split  # the default may have to be downloaded
model = OpenAILike(model="theirs", api_base=os.environ["APP_URL"], is_chat_model=True)
page = TextNode(id_="returns.md", text="Shoes can be returned within 30 days.")
engine = SummaryIndex([page]).as_query_engine(llm=model)


def answer(question):
    return engine.query(question)
