"""A model that looks an order up and then answers, in each of the five formats, streamed or not."""

import json
import struct
import zlib

from tests.loopback import Response

QUESTION = "Has my order A1004 shipped yet?"
SYSTEM = "You help a shoe shop's customers. Refunds over $100 need a person."
ORDER = {"order_id": "A1004", "status": "shipped", "total": 429.5, "gift": False, "to": "Zoë"}
ARGUMENTS = {"order_id": "A1004"}
CHATTER, THOUGHT = "Let me look.", "Perhaps it was lost at sea."
ANSWER = "Order A1004 has shipped."


def halves(text):
    return [text[:7], text[7:]]


def sse(events, named=False):
    lines = [
        (f"event: {each['type']}\n" if named else "") + f"data: {json.dumps(each)}\n\n"
        for each in events
    ]
    return Response("".join(lines), headers={"Content-Type": "text/event-stream"})


def aws_stream(events):
    """An event stream of (type, JSON), built here so that the product's own is not trusted."""
    body = b""
    for kind, value in events:
        pairs = [(b":event-type", kind.encode()), (b":message-type", b"event")]
        headers = b"".join(
            bytes([len(name)]) + name + b"\7" + struct.pack(">H", len(text)) + text
            for name, text in pairs
        )
        payload = json.dumps(value).encode()
        message = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        message += struct.pack(">I", zlib.crc32(message)) + headers + payload
        body += message + struct.pack(">I", zlib.crc32(message))
    return Response(body, headers={"Content-Type": "application/vnd.amazon.eventstream"})


def chat(text, call):
    head = {"id": "chatcmpl-1", "created": 1, "model": "theirs"}
    finish = "tool_calls" if call else "stop"
    message = {"role": "assistant", "content": text}
    deltas = [{"role": "assistant"}, *({"content": piece} for piece in halves(text))]
    if call:
        name, arguments = call[0], json.dumps(call[1])
        made = {"id": f"call_{name}", "type": "function"}
        message["tool_calls"] = [made | {"function": {"name": name, "arguments": arguments}}]
        pieces = [{"function": {"arguments": piece}} for piece in halves(arguments)]
        first = made | {"function": {"name": name, "arguments": ""}}
        deltas += [{"tool_calls": [{"index": 0, **each}]} for each in (first, *pieces)]
    choices = [{"index": 0, "delta": each} for each in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": finish})
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return (
        head | {"object": "chat.completion", "choices": [choice]},
        [head | {"object": "chat.completion.chunk", "choices": [each]} for each in choices],
    )


def responses(text, call, hosted=()):
    content = {"type": "output_text", "text": text, "annotations": []}
    message = {"type": "message", "role": "assistant", "status": "completed", "content": [content]}
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]}
    output = [thought, *hosted, message]
    if call:
        called = {"call_id": f"call_{call[0]}", "name": call[0], "arguments": json.dumps(call[1])}
        output.append({"type": "function_call", **called})
    output = [{"id": f"item_{bool(call)}_{at}", **each} for at, each in enumerate(output)]
    whole = {"id": "resp_1", "object": "response", "created_at": 1, "model": "theirs", "tools": []}
    whole |= {"parallel_tool_calls": False, "tool_choice": "auto", "output": output}
    events = [{"type": "response.created", "response": whole | {"output": []}}]
    for place, item in enumerate(output):
        where = {"output_index": place, "content_index": 0, "item_id": item["id"], "logprobs": []}
        for piece in halves(text) if item["type"] == "message" else ():
            events.append({"type": "response.output_text.delta", "delta": piece, **where})
        events.append({"type": "response.output_item.done", "output_index": place, "item": item})
    events.append({"type": "response.completed", "response": whole})
    return whole, [each | {"sequence_number": at} for at, each in enumerate(events)]


def anthropic(text, call, hosted=()):
    content = [{"type": "thinking", "thinking": THOUGHT, "signature": "s"}, *hosted]
    content.append({"type": "text", "text": text})
    if call:
        content.append({"type": "tool_use", "id": "toolu_1", "name": call[0], "input": call[1]})
    whole = {"id": "msg_1", "type": "message", "role": "assistant", "model": "theirs"}
    whole["usage"] = {"input_tokens": 1, "output_tokens": 1}
    events = [{"type": "message_start", "message": whole | {"content": []}}]
    for index, block in enumerate(content):
        start, deltas = block, []
        if "input" in block:
            start, pieces = block | {"input": {}}, halves(json.dumps(block["input"]))
            deltas = [{"type": "input_json_delta", "partial_json": each} for each in pieces]
        elif (kind := block["type"]) in ("text", "thinking"):
            start = block | {kind: ""}
            deltas = [{"type": f"{kind}_delta", kind: each} for each in halves(block[kind])]
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    events.append({"type": "message_delta", "delta": stop, "usage": {"output_tokens": 1}})
    return whole | stop | {"content": content}, [*events, {"type": "message_stop"}]


def gemini(text, call):
    def reply(*parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, **more}]}

    thought = {"text": THOUGHT, "thought": True}
    last = [{"functionCall": {"name": call[0], "args": call[1]}}] if call else []
    first, second = ({"text": piece} for piece in halves(text))
    return (
        reply(thought, {"text": text}, *last, finishReason="STOP"),
        [reply(thought), reply(first), reply(second, *last, finishReason="STOP")],
    )


def converse(text, call):
    content = [{"reasoningContent": {"reasoningText": {"text": THOUGHT}}}, {"text": text}]
    deltas = [
        (0, {"reasoningContent": {"text": THOUGHT}}),
        *((1, {"text": t}) for t in halves(text)),
    ]
    events = [("messageStart", {"role": "assistant"})]
    events += [("contentBlockDelta", {"contentBlockIndex": i, "delta": d}) for i, d in deltas]
    if call:
        used, place = {"toolUseId": "tooluse_1", "name": call[0]}, {"contentBlockIndex": 2}
        content.append({"toolUse": used | {"input": call[1]}})
        events.append(("contentBlockStart", place | {"start": {"toolUse": used}}))
        for piece in halves(json.dumps(call[1])):
            events.append(("contentBlockDelta", place | {"delta": {"toolUse": {"input": piece}}}))
        events.append(("contentBlockStop", place))
    stop = {"stopReason": "tool_use" if call else "end_turn"}
    cost = {"usage": {"inputTokens": 1, "outputTokens": 1, "totalTokens": 2}}
    cost["metrics"] = {"latencyMs": 1}
    whole = {"output": {"message": {"role": "assistant", "content": content}}} | stop | cost
    return whole, [*events, ("messageStop", stop), ("metadata", cost)]


def model(request):
    """Calls `get_order` if it may, and then answers: through a tool, if one is there for that."""
    body, path = request.body, request.path
    text, call = ANSWER, None
    if b"get_order" in request.content and b"429.5" not in request.content:
        text, call = CHATTER, ("get_order", ARGUMENTS)
    elif names := [n for n in ("final_result", "Reply") if f'"{n}"'.encode() in request.content]:
        text, call = "", (names[0], {"text": ANSWER})
    if "/converse" in path:
        whole, events = converse(text, call)
        return aws_stream(events) if path.endswith("stream") else Response(whole)
    make = gemini if "contents" in body else responses if "input" in body else chat
    whole, events = (anthropic if "/messages" in path else make)(text, call)
    is_streamed = body.get("stream") or "alt=sse" in path
    return sse(events, named="type" in events[0]) if is_streamed else Response(whole)
