"""Cases for the agent in `agent_app.py`, and what its model and the verifier would reply.

The system prompt has 8 kB, and names the customer, so no two cases send the same one. The model
calls a tool, gets a real-size case's evidence as the result, and gives that case's answer.
"""

import json
import random
import re
import shutil
from dataclasses import replace
from pathlib import Path

from benchmarks import real_size_suite
from benchmarks.speed_suite import SHOP, Scripted
from tests.loopback import Request, Response, completion

_OPENING = """\
You are the support assistant of a marketplace of small shops. Be brief and warm, and answer in \
the customer's language. The customer who has signed in is {customer}.

Look facts up with search_help, and orders with get_order. If you can't find something, say so. \
Never guess. For anything else, send the customer to help@market.example."""
_SECTIONS = ["Returns", "Delivery", "Discounts", "Depots", "Inspections", "Reviews", "Plans"]
_RULES_OF_SECTION = 10


def generate(count: int) -> list[Scripted]:
    """Cases with no evidence. Each expects the tool's call, and has a reference answer."""
    cases = []
    for number, each in enumerate(real_size_suite.generate(count)):
        reference = each.draft.splitlines()[-1].partition(". ")[0]
        case = {
            "id": each.case["id"],
            "question": each.case["question"],
            "inputs": {"customer": f"C{number}"},
            "expected": {"reference": reference, "tools": ["search_help"]},
        }
        cases.append(replace(each, case=case))
    return cases


def write_app(folder: Path, count: int, url: str) -> None:
    """Save the agent, with its prompt and the pages that its tool finds."""
    chance = random.Random(17)
    sections = [_OPENING]
    for title in _SECTIONS:
        rules = (real_size_suite.fact(chance)[0] for _ in range(_RULES_OF_SECTION))
        sections.append("\n- ".join([f"## {title}", *rules]))
    pages = {e.shop: "\n\n".join(e.case["evidence"]) for e in real_size_suite.generate(count)}
    setup = {"url": url, "prompt": "\n\n".join(sections), "pages": pages}
    folder.mkdir()
    (folder / "agent.json").write_text(json.dumps(setup))
    shutil.copy(Path(__file__).with_name("agent_app.py"), folder)


def reply(request: Request, by_shop: dict[str, Scripted]) -> Response | str | dict:
    """The reply to either of the agent's requests, or to the one that marks its answer."""
    asked = request.messages[1]["content"]
    if "tools" not in request.body:
        fact = json.loads(re.search(r"^Reference: (.*)", asked, re.MULTILINE)[1])
        return {"facts": [{"fact": fact, "quote": fact, "verdict": "given"}], "criteria": []}
    case = by_shop[SHOP.search(asked)[0]]
    if request.messages[-1]["role"] == "tool":
        return case.draft
    arguments = json.dumps({"shop": case.shop, "query": "terms of sale and returns"})
    call = {
        "id": f"call_{random.Random(case.shop).randbytes(12).hex()}",
        "type": "function",
        "function": {"name": "search_help", "arguments": arguments},
    }
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    return completion("", choices=[{"index": 0, "message": message, "finish_reason": "tool_calls"}])
