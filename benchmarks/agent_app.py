"""The agent that `agent_suite.py` measures: a system prompt, three tools and a loop."""

import json
from pathlib import Path

from openai import OpenAI

SETUP = json.loads(Path(__file__).with_name("agent.json").read_text("utf-8"))
client = OpenAI(base_url=SETUP["url"], api_key="sk-bench-7Qm2Xw9Lr4Tz8Vb1Nc6Hd3Kf")


def described(name: str, description: str, **types: str) -> dict:
    properties = {field: {"type": kind} for field, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


TOOLS = [
    described("search_help", "Search one shop's help pages.", shop="string", query="string"),
    described("get_order", "Look up one of this customer's orders.", order_id="string"),
    described("issue_refund", "Refund an order, in dollars.", order_id="string", amount="number"),
]


def answer(question: str, customer: str) -> str:
    prompt = SETUP["prompt"].format(customer=customer)
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
    while True:
        reply = client.chat.completions.create(model="agent", messages=messages, tools=TOOLS)
        message = reply.choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.to_dict())
        for call in message.tool_calls:
            found = SETUP["pages"][json.loads(call.function.arguments)["shop"]]
            messages.append({"role": "tool", "tool_call_id": call.id, "content": found})
