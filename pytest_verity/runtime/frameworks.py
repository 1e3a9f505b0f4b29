"""Where each framework's result keeps its answer and its messages. No framework is imported."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pytest_verity.conversation.messages import is_conversation
from pytest_verity.conversation.shapes import at, field, has


class Row(NamedTuple):
    """One kind of result. But for `marks`, each field is a list of paths, as `at` takes them."""

    marks: str  # the keys or attributes that it is known by
    answer: str = ""  # the first that isn't empty. With none, the last message is the answer
    messages: str = "messages"
    system: str = ""  # its system prompt, where the messages lack it
    stream: str = ""  # what must be read to its end before the answer is there
    is_structured: bool = False  # an answer that is no text is the model's JSON


# The first row that fits is taken.
_ROWS = (
    Row("answer", "answer"),
    # pydantic-ai
    Row("all_messages get_output", "get_output()", "all_messages()", is_structured=True),
    Row("all_messages output", "output", "all_messages()", is_structured=True),
    # The OpenAI Agents SDK
    Row(
        "to_input_list",
        "final_output",
        "to_input_list()",
        "last_agent.instructions",
        "stream_events()",
        is_structured=True,
    ),
    # LlamaIndex: an agent, a chat engine that streams, and the others
    Row("current_agent_name", "structured_response response", "tool_calls", is_structured=True),
    Row("achat_stream", "response async_response_gen()"),
    Row("response", "response response_gen"),
    Row("response_gen", "response_gen"),
    # Google's SDK, where it has called the tools itself, and OpenAI's Responses
    Row("automatic_function_calling_history", "text", "automatic_function_calling_history"),
    Row("output_text output", "output_text", "output"),
    # LangChain: RetrievalQA, a document chain, an agent's executor, and LangGraph's states
    Row("result", "result"),
    Row("output_text", "output_text"),
    Row("output", "output", "messages intermediate_steps"),
    Row("generation", "generation"),
    Row("structured_response messages", "structured_response", is_structured=True),
    Row("messages"),  # Haystack's agent too
    # Haystack: an answer, and a generator's output
    Row("data documents", "data"),
    Row("replies", "replies.0"),
)
# Keys under which a graph's state may hold anything, so that only a text is its answer.
_VAGUE = ("response", "result", "output", "generation")


def row_of(result: object) -> Row | None:
    """The row that says how to read the result, if one does."""
    is_state = is_conversation(field(result, "messages"))
    for row in _ROWS:
        if all(field(result, mark) is not None for mark in row.marks.split()):
            is_vague = row.marks in _VAGUE and not isinstance(field(result, row.marks), str)
            if not (is_state and is_vague) and (row.answer or is_state):
                return row
    return None


def inner_result(outer: object) -> object:
    """The result inside LangGraph's `GraphOutput`, or a Haystack pipeline's dict of dicts."""
    if not isinstance(outer, Mapping):
        return field(outer, "value") if has(outer, "interrupts") else None
    merged = dict(outer)
    for component in outer.values():
        if isinstance(component, Mapping):
            merged |= component
    if (answer := at(merged, "answers.0")) is not None:
        return answer
    return merged if merged != outer and field(merged, "replies", "last_message") else None
