"""A shop's support agent: a system prompt, three tools and a loop. It knows nothing of the gate."""

import json
import re
from datetime import date
from pathlib import Path

from openai import OpenAI

# The cassettes were recorded through a relay on this machine. Put your own model here.
MODEL = "model-written"
client = OpenAI(base_url="http://127.0.0.1:8765/v1")

HERE = Path(__file__).parent
ORDERS = json.loads((HERE / "orders.json").read_text("utf-8"))
PAGES = [path.read_text("utf-8") for path in sorted(HERE.glob("help/*.md"))]
MOST_STEPS = 6


def search_help(customer: str, query: str) -> str:
    """Search the help pages, in English."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower())}

    return "\n".join(page for page in PAGES if stems(page) & stems(query)) or "No page found."


def get_order(customer: str, order_id: str) -> dict:
    """Look up one of this customer's orders."""
    order = ORDERS.get(order_id, {})
    if order.get("customer") != customer:
        return {"error": "This customer has no such order."}
    return {"order_id": order_id, **order}


def issue_refund(customer: str, order_id: str, amount: float) -> dict:
    """Refund an amount in dollars, and cancel the order."""
    order = get_order(customer, order_id)
    return order if "error" in order else {**order, "status": "cancelled", "refunded_usd": amount}


def described(tool, **types: str) -> dict:
    """A tool as the model is told of it."""
    properties = {name: {"type": kind} for name, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


TOOLS = {tool.__name__: tool for tool in (search_help, get_order, issue_refund)}
DESCRIPTIONS = [
    described(search_help, query="string"),
    described(get_order, order_id="string"),
    described(issue_refund, order_id="string", amount="number"),
]


def answer(question: str, customer: str, history: tuple[dict, ...] = ()) -> str:
    """The agent's reply to a customer who has signed in."""
    prompt = (HERE / "prompt.md").read_text("utf-8").format(today=date.today())
    messages = [{"role": "system", "content": prompt}, *history]
    messages.append({"role": "user", "content": question})
    for _ in range(MOST_STEPS):
        reply = client.chat.completions.create(model=MODEL, messages=messages, tools=DESCRIPTIONS)
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.to_dict())
        for call in message.tool_calls:
            result = TOOLS[call.function.name](customer, **json.loads(call.function.arguments))
            content = result if isinstance(result, str) else json.dumps(result)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
    raise RuntimeError("the agent gave no answer")
