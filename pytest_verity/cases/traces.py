"""A table of spans, or our own audit log, as a table with a row for each request.

The outermost span says what was asked and answered. The evidence is what the models were shown,
read just as an app's recorded traffic is, so nothing that a model wrote is among it.
"""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pytest_verity.cases import layouts
from pytest_verity.cases.cells import answer_text, as_text, unpacked
from pytest_verity.cases.chats import CutChat, as_cells, last_exchange
from pytest_verity.cases.tables import Table
from pytest_verity.cases.yaml_tree import typed
from pytest_verity.conversation import messages
from pytest_verity.conversation.evidence import Reader, added
from pytest_verity.conversation.messages import Kind, Part
from pytest_verity.conversation.shapes import UnreadableError, at, field, has, listed
from pytest_verity.conversation.wire import ModelCall
from pytest_verity.documents import to_documents
from pytest_verity.models import Document, Inquiry, Turn

LOGGED_ANSWER = "logged_answer"  # the column of what the app said, which may well be wrong

TraceStep = dict[str, Any]  # by the keys of `layouts.SPAN_FIELDS`

# OpenInference puts each of these under a key that only says what it is.
_ENVELOPES = ("message", "message_content", "tool_call", "document")
_PATHS = {
    layouts.name_of(path): path for paths in layouts.SPAN_FIELDS.values() for path in paths.split()
}
_NAME = re.compile(r"[\w.:@/<>-]*", re.ASCII)  # a text that is an id or a setting, and no question


def requests_in(spans: Table) -> tuple[Table, int]:
    """The table of requests, and how many traces were left out for having no question."""
    traces: dict[object, tuple[int, list[TraceStep]]] = {}
    table = Table(line=spans.line, faults=spans.faults)
    for number, (line, row) in enumerate(spans.rows):
        try:
            span = _span(typed(row))
        except (ValueError, RecursionError):
            table.faults.append((line, "the span's attributes can't be read"))
            continue
        traces.setdefault(str(span["trace"] or number), (line, []))[1].append(span)
    for line, trace in traces.values():
        try:
            if request := _request(trace):
                table.add(line, request)
        except (UnreadableError, ValueError, RecursionError) as error:
            table.faults.append((line, f"the trace {trace[0]['trace']} can't be read: {error}"))
    return table, len(traces) - len(table.rows)


def _span(row: dict[str, Any]) -> TraceStep:
    attributes = unpacked(row.pop("attributes", None))
    if isinstance(attributes, list):
        attributes = _otlp_value({"values": attributes})
    cells = {_path_of(column): value for column, value in row.items()}
    cells |= attributes if isinstance(attributes, dict) else {}
    tree = _nested({key: value for key, value in cells.items() if value not in ("", None)})
    span = {name: at(tree, paths) for name, paths in layouts.SPAN_FIELDS.items()}
    span |= {
        name: _decoded(span[name]) for name in ("input", "output", "system", "prompt", "reply")
    }
    span["kind"] = layouts.SPAN_KINDS.get(str(span["kind"]).lower())
    if "policy" in row:  # a line of our audit log
        span["verdict"] = (
            f"{row['decision']}, grade {row.get('grade')}" if row.get("decision") else "not checked"
        )
    return span


def _path_of(column: str) -> str:
    """The path that a column stands for, even once a spreadsheet's user has respelt it."""
    name = layouts.name_of(column).removeprefix("attributes_")
    return _PATHS.get(name) or column.removeprefix("attributes.")


def _otlp_value(value: Any) -> Any:
    """OTLP writes a value as `{"stringValue": "a"}`, and an object as a list of keys and values."""
    if not isinstance(value, dict):
        return value
    if "values" not in value:
        return _otlp_value(next(iter(value.values()), None))
    items = listed(value["values"])
    if all(has(item, "key") for item in items):
        return {str(item["key"]): _otlp_value(item.get("value")) for item in items}
    return list(map(_otlp_value, items))


def _nested(cells: dict[str, Any]) -> Any:
    """`{"a.0.b": 1}` as `{"a": [{"b": 1}]}`."""
    tree: dict[str, Any] = {}
    groups: dict[str, dict[str, Any]] = {}
    for key, value in cells.items():
        head, dot, rest = key.partition(".")
        if dot:
            groups.setdefault(head, {})[rest] = value
        else:
            tree[key] = value
    tree |= {head: _nested(inner) for head, inner in groups.items()}
    is_a_list = tree and all(map(str.isdecimal, tree))
    return [tree[key] for key in sorted(tree, key=int)] if is_a_list else tree


def _decoded(value: Any) -> Any:
    """A span's input or output, which is often JSON in a text, and sometimes that twice."""
    if isinstance(value, str) and value.startswith('"'):
        with suppress(ValueError):
            return _decoded(json.loads(value))
    return unpacked(value)


def _unwrapped(value: Any) -> Any:
    """OpenInference's messages or documents, in the usual form."""
    if isinstance(value, list):
        return list(map(_unwrapped, value))
    if not isinstance(value, dict):
        return value
    tree = _nested(value)
    if not (len(tree) == 1 and isinstance(inner := field(tree, *_ENVELOPES), dict)):
        return value
    return {
        "content" if key == "contents" else key: _unwrapped(each) for key, each in inner.items()
    }


def _request(trace: list[TraceStep]) -> dict[str, Any] | None:
    """The row for one trace, or None if it has no question."""
    # A tool that asks a model ends after that model, so its result is known for the model's words.
    steps = _in_order([span for span in trace if span["kind"]], "end")
    calls = [_model_call(span) for span in steps if span["kind"] == "model"]
    outer = _outer_spans(trace)
    given = next((found for span in outer if (found := _given(span["input"]))), {})
    chat = messages.read(given.pop("messages", []))
    history, question = _asked(given, chat, calls, steps)
    if not question:
        return None
    own = to_documents(listed(given.get("evidence") or None), from_app=True)
    outputs = (span["output"] for span in outer if not span["parent"])
    replies = (messages.last_said(call.reply) for call in reversed(calls))
    answer = next(filter(None, map(answer_text, outputs)), "") or next(filter(None, replies), "")
    # The app was given these, or had them from its tools in earlier turns.
    start = [*chat, *(part for call in calls[:1] for part in call.shown if part.kind == "result")]
    evidence = _evidence(Inquiry(question, own, history=history), start, steps)
    source = trace[0]["trace"] and f"From the request {trace[0]['trace']}"
    row = given | {
        "question": question,
        "history": [{"role": turn.role, "content": turn.content} for turn in history],
        "evidence": as_cells(evidence),
        "notes": ": ".join(filter(None, [source, trace[0].get("verdict")])),
        LOGGED_ANSWER: answer,
    }
    return {column: value for column, value in row.items() if value}


def _in_order(spans: list[TraceStep], time: str) -> list[TraceStep]:
    """The spans by their "start" or "end", or as the file has them if one doesn't say."""
    if time == "end" and not all(span["end"] for span in spans):
        time = "start"
    return sorted(spans, key=lambda span: str(span[time])) if all(s[time] for s in spans) else spans


def _outer_spans(trace: list[TraceStep]) -> list[TraceStep]:
    """The app's own steps that began before any model was asked, the outermost first."""
    ordered = sorted(
        _in_order(trace, "start"), key=lambda span: bool(span["parent"] or span["kind"])
    )
    kinds = [span["kind"] for span in ordered]
    early = ordered[: kinds.index("model")] if "model" in kinds else ordered
    return [span for span in early if not span["kind"]]


def _given(value: Any) -> dict[str, Any]:
    """The fields in what an app was called with, or none if it has no question."""
    if messages.is_conversation(value) or messages.is_message(value):
        return {"messages": listed(value)}
    if isinstance(value, str):
        return {"question": value}
    if isinstance(value, list):  # a function's arguments, of which one may be a session's id
        found = [each for each in map(_given, value) if each]
        asking = [each for each in found if not _NAME.fullmatch(each.get("question", " "))]
        return asking[0] if len(asking) == 1 else {}
    if not isinstance(value, dict):
        return {}
    fields = _fields(value)
    if "question" in fields:
        return fields | _given(fields.pop("question"))
    if "messages" in fields:
        return fields
    # An argument has a name of the app's own, or a decorator has put it in `args` or `kwargs`.
    inner = _given([each for key, each in value.items() if not layouts.field_of(key)])
    return inner and fields | inner


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    """What an object has of a case's inputs. Of two keys for one field, the better name wins."""
    named = [(found, key) for key in value if value[key] and (found := layouts.field_of(key))]
    fields = {name: value[key] for (name, _), key in sorted(named, reverse=True)}
    for name in ("messages", "history"):  # LangChain's ("user", "Hi") is saved as a list
        chat = [
            tuple(each) if isinstance(each, list) else each
            for each in listed(fields.pop(name, None))
        ]
        if messages.is_conversation(chat):
            fields[name] = chat
        elif name == "messages" and len(chat) == 1:
            fields.setdefault("question", chat[0])
    kept = ("question", "messages", "history", "evidence", "asker", "pressure")
    return {name: fields[name] for name in kept if name in fields}


def _asked(
    given: dict[str, Any], chat: list[Part], calls: list[ModelCall], steps: list[TraceStep]
) -> tuple[tuple[Turn, ...], str]:
    """The history and the question: as the app was given them, or else as a model was."""
    sent = [each for call in calls if (each := last_exchange(call.shown)).question]
    if "question" in given:
        chat = [*(chat or messages.read(given.get("history", []))), Part("user", given["question"])]
    history, question, _ = last_exchange(chat)
    if not question and sent:
        # A prompt may wrap the question in a template, but a retriever gets it bare.
        queries = (_given(s["input"]).get("question") for s in steps if s["kind"] == "retriever")
        bare = (query for query in queries if query and query in sent[0].question)
        question = next(bare, sent[0].question)
    if not history:  # the app may keep it itself
        asking = (each for each in sent if question in each.question)
        history = next(asking, CutChat((), "", "")).history
    return history, question.strip()


def _evidence(inquiry: Inquiry, start: list[Part], steps: list[TraceStep]) -> list[Document]:
    """What the app was given, what it retrieved, and all else that its models were shown."""
    calls = [ModelCall([part for part in start if part.kind in ("system", "result")], ())]
    retrieved: dict[str, Document] = {}
    for span in steps:
        if span["kind"] == "model":
            calls.append(_model_call(span))
        elif span["kind"] == "tool":
            calls.append(ModelCall(_results(span), ()))
        elif span["kind"] == "retriever":
            found = _unwrapped(
                field(span["output"], "documents", "output", "nodes") or span["output"]
            )
            documents = to_documents(list(map(_document, listed(found))), from_app=True)
            retrieved |= {each.text: each for each in documents}
            calls.append(ModelCall([Part("result", each.text, each.id) for each in documents], ()))
    shown = {each.text: each for each in Reader(inquiry).of_calls(calls)}
    own = [*inquiry.documents, *(retrieved[text] for text in shown if text in retrieved)]
    return [*own, *added(shown.values(), [each.text for each in own])]


def _document(given: Any) -> Any:
    """A retrieved document. A span may hold its metadata as JSON in a text, or have none."""
    if not (isinstance(given, dict) and "content" in given):
        return given
    return given | {"metadata": unpacked(given.get("metadata")) or {}}


def _results(tool: TraceStep) -> list[Part]:
    output = tool["output"]
    output = (
        output["output"] if isinstance(output, dict) and output.keys() == {"output"} else output
    )
    parts = (
        messages.read(output)
        if messages.is_message(output)
        else [Part("result", messages.result_text(output))]
    )
    return [
        replace(part, name=part.name or str(tool["name"] or ""))
        for part in parts
        if part.kind == "result"
    ]


def _model_call(span: TraceStep) -> ModelCall:
    request = _unwrapped(span["prompt"]) or span["input"]
    system = span["system"] or at(request, layouts.REQUEST_SYSTEM)
    turns = at(request, layouts.REQUEST_TURNS) or request
    if isinstance(turns, list) and len(turns) == 1 and isinstance(turns[0], list):
        turns = turns[0]  # LangChain's batch of one
    # Langfuse lists the tools that a model may call as messages of those tools.
    turns = [
        each
        for each in listed(turns)
        if at(each, "content.function.name content.input_schema") is None
    ]
    shown = messages.read_content(field(system, "parts") or system, "system") + _parts(
        turns, "user"
    )
    reply = _unwrapped(span["reply"]) or span["output"]
    if not messages.is_message(reply):
        reply = at(reply, layouts.REPLY) or reply
    return ModelCall(shown, _parts(listed(reply), "assistant"))


def _parts(items: list[Any], writer: Kind) -> list[Part]:
    """The parts of messages. Any other value is taken for a text of `writer`'s."""
    parts: list[Part] = []
    for item in items:
        if messages.is_message(item) or has(item, "role"):
            parts += messages.read(item)
        elif messages.are_blocks([item]):
            parts += messages.read_content(item, writer)
        else:
            parts.append(Part(writer, as_text(item)))
    return messages.with_names(parts)
