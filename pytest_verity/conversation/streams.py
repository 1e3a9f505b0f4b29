"""Puts a stream together: a model's events, on the wire or from an SDK, or a framework's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import field as made_by
from typing import Any

from pytest_verity.conversation import messages
from pytest_verity.conversation.messages import Kind, Part
from pytest_verity.conversation.shapes import UnreadableError, at, field, has, listed, word

_ANTHROPIC = ("message_", "content_block_")
# Events with nothing new in them: what Anthropic's SDK derives from the others, and bookkeeping.
_SILENT_TYPES = frozenset({
    "text", "input_json", "citation", "thinking", "signature", "ping", "error", "keepalive",
    "agent_updated_stream_event", "custom", "debug", "tasks", "checkpoints",
})  # fmt: skip
_SILENT_KEYS = (
    "role", "stopReason", "usage", "usageMetadata", "usage_metadata", "promptFeedback", "error",
    "contentBlockIndex", "messageStart", "messageStop", "contentBlockStop", "metadata",
    "current_agent_name", "event_kind", "__interrupt__",
)  # fmt: skip
# Where a framework's event has a model's event, a chunk or a message inside it.
_INSIDE = {
    "raw_response_event": "data",  # the OpenAI Agents SDK
    "messages": "data",  # LangGraph's modes
    "updates": "data",
    "values": "data",
    "on_chat_model_stream": "data.chunk",  # LangChain's `astream_events`
    "on_llm_stream": "data.chunk",
}


@dataclass(slots=True)
class _Open:
    """A part whose text comes in pieces."""

    kind: Kind
    name: str = ""
    id: str = ""
    pieces: list[str] = made_by(default_factory=list)
    initial: str = ""  # a call's arguments, unless pieces bring them

    def part(self) -> Part:
        return Part(self.kind, "".join(self.pieces) or self.initial, self.name, self.id)


class Stream:
    """The conversation that the events so far amount to."""

    def __init__(self) -> None:
        self.result: object = None  # a framework's whole result, if the stream gave one
        self._parts: list[Part | _Open] = []
        self._text: _Open | None = None
        self._calls: dict[object, _Open] = {}  # by their place in the message
        self._start = 0  # of the reply that is coming in
        self._writer: object = None  # the run of a model, where a framework says
        self._is_in_a_tool = False  # that run began while a tool's result was awaited
        self._has_chunks = False  # OpenAI's helper gives each chunk, then events that repeat it
        self._texts: list[str] = []  # events that were bare texts
        self._size = self._texts_size = 0
        self._repeats = True  # each bare text has begun with the one before
        self._unseen: list[str] = []  # the assistant's pieces that `new_text` has yet to give
        self._has_said = False
        self._seen_texts = 0

    @property
    def size(self) -> int:
        """About how many characters it holds."""
        if self._is_cumulative:
            return self._size + len(self._texts[-1]) + len(self._texts)
        return self._size + self._texts_size

    def parts(self) -> list[Part]:
        """The parts so far. A call that came twice, as pieces and whole, is there once."""
        found: dict[object, Part] = {}
        for number, each in enumerate(self._parts):
            part = each.part() if isinstance(each, _Open) else each
            found[(part.id, part.name) if part.kind == "call" and part.id else number] = part
        parts = [part for part in found.values() if part.text or part.kind != "assistant"]
        if self._texts:
            text = self._texts[-1] if self._is_cumulative else "".join(self._texts)
            parts.append(Part("assistant", text))
        return messages.with_names(parts)

    def new_text(self) -> str:
        """What the assistant has said since this was last called, without its thoughts."""
        new, self._unseen = "".join(self._unseen), []
        texts, seen = self._texts, self._seen_texts
        if not self._repeats or len(texts) == 1:
            new += "".join(texts[seen:])
        elif len(texts) > 2 and self._is_cumulative:  # two, such as "1" and "10", may be pieces
            new += texts[-1][len(texts[seen - 1]) :]
        else:
            return new
        self._seen_texts = len(texts)
        return new

    def add(self, event: Any) -> None:
        """Take the next event. Raises `UnreadableError` for one of no known kind."""
        if isinstance(event, str):
            self._bare_text(event)
            return
        kind = word(event, "type", "event")
        if event is None or (self._has_chunks and "." in kind):  # None is a chunk with no text
            return
        if isinstance(event, tuple):
            self._of_a_graph(event)
        elif kind == "chunk" and at(event, "chunk.choices") is not None:
            self._has_chunks = True
            self.add(field(event, "chunk"))
        elif kind in _INSIDE:
            self._now_writing(field(event, "run_id"))
            self.add(at(event, _INSIDE[kind]))
        elif kind.startswith("response."):
            self._of_responses(kind, event)
        elif kind.startswith(_ANTHROPIC):
            self._of_anthropic(kind, event)
        elif kind.startswith(("on_", "run_item_")):
            self._of_a_run(kind, event)
        elif kind not in _SILENT_TYPES:
            self._by_its_fields(event)

    @property
    def _is_cumulative(self) -> bool:
        """Whether each text is the whole answer so far. In "ha", "ha" nothing has grown."""
        return self._repeats and bool(self._texts) and self._texts[-1] != self._texts[0]

    def _bare_text(self, text: str) -> None:
        if text:
            self._repeats &= not self._texts or text.startswith(self._texts[-1])
            self._texts.append(text)
            self._texts_size += len(text)

    def _by_its_fields(self, event: Any) -> None:
        converse = field(event, "contentBlockDelta", "contentBlockStart") or event
        if isinstance(choices := field(event, "choices"), list):
            for choice in choices:
                self._chunk(field(choice, "delta", "message"), is_first=not field(choice, "index"))
        elif field(event, "candidates") is not None:
            self._take(messages.reply_parts(event))
        elif has(converse, "contentBlockIndex") and field(converse, "delta", "start"):
            self._of_converse(converse)
        elif hasattr(event, "result"):  # the last event of pydantic-ai or LlamaIndex
            self.result = event.result
        elif has(event, "event_kind"):
            self._of_pydantic_ai(event)
        elif has(event, "tool_kwargs"):  # LlamaIndex's agents
            self._whole(messages.read(event) if has(event, "tool_output") else [])
        elif isinstance(delta := field(event, "delta"), str):  # its `text` is all so far
            self._piece("assistant", delta)
        elif has(event, "delta") and not has(event, "current_agent_name"):
            self._bare_text(word(event, "text") or messages.last_said(messages.read(event)))
        elif any(has(event, name) for name in ("content", "text")):
            self._chunk(event)
        elif not self._of_a_state(event) and not any(has(event, key) for key in _SILENT_KEYS):
            raise UnreadableError.of("an event of the stream", event)

    def _chunk(self, chunk: Any, *, is_first: bool = True) -> None:
        """A piece of a message, in the manner of OpenAI's chat, or a whole one of a tool."""
        if field(chunk, "tool_call_result"):
            self._whole(
                messages.read({"role": "tool", "tool_call_results": [chunk.tool_call_result]})
            )
            return
        is_whole = messages.is_message(chunk)
        parts = messages.read(chunk) if is_whole else []
        if any(part.kind in ("result", "user", "system") for part in parts):
            self._whole(parts)
            return
        self._piece("thought", word(chunk, "reasoning_content", "reasoning"))
        writer: Kind = "assistant" if is_first else "thought"
        for part in messages.read_content(field(chunk, "content", "text", "refusal"), writer):
            if part.kind != "call":  # its arguments come in pieces, below
                self._take([part])
        calls = field(chunk, "tool_call_chunks", "tool_calls", "function_call") if is_first else ()
        for call in listed(calls):
            name = at(call, "function.name custom.name name tool_name")
            piece = at(call, "function.arguments custom.input arguments args")
            if isinstance(piece, Mapping):
                self._whole(messages.read({"role": "assistant", "tool_calls": [call]}))
            else:
                self._call(field(call, "index"), name, field(call, "id"), piece)

    def _of_responses(self, kind: str, event: Any) -> None:
        if kind == "response.created":
            self._new_reply()
        elif kind in ("response.output_text.delta", "response.refusal.delta"):
            self._piece("assistant", word(event, "delta"))
        elif kind == "response.output_item.done" and at(event, "item.type") != "message":
            self._whole(messages.read(field(event, "item")))
        elif kind in ("response.completed", "response.incomplete"):
            if at(event, "response.output"):
                self._parts[self._start :] = messages.reply_parts(field(event, "response"))
            self._new_reply()

    def _of_anthropic(self, kind: str, event: Any) -> None:
        place, delta = field(event, "index"), field(event, "delta")
        if kind == "message_start":
            self._new_reply()
        elif kind == "content_block_start":
            for part in messages.read_content(field(event, "content_block"), "assistant"):
                if part.kind == "call":
                    self._call(place, part.name, part.id, "").initial = part.text
                else:
                    self._take([part])
        elif has(delta, "partial_json"):
            self._call(place, None, None, word(delta, "partial_json"))
        elif citation := field(delta, "citation"):
            cited = messages.read_content({"type": "text", "citations": [citation]}, "assistant")
            self._parts[self._start : self._start] = cited  # the text that cites it goes on
        elif kind == "content_block_delta":
            self._piece("thought", word(delta, "thinking"))
            self._piece("assistant", word(delta, "text"))

    def _of_converse(self, event: Any) -> None:
        place = field(event, "contentBlockIndex")
        if call := at(event, "start.toolUse delta.toolUse"):
            self._call(place, field(call, "name"), field(call, "toolUseId"), field(call, "input"))
        elif result := at(event, "delta.toolResult"):
            last = next(reversed(self._calls.values()), _Open("call"))
            self._whole([Part("result", messages.result_text(result), last.name, last.id)])
        self._piece("thought", at(event, "delta.reasoningContent.text") or "")
        self._piece("assistant", at(event, "delta.text") or "")

    def _of_pydantic_ai(self, event: Any) -> None:
        if at(event, "delta.part_delta_kind") == "text":
            self._piece("assistant", event.delta.content_delta)
        elif event.event_kind == "part_start" and at(event, "part.part_kind") == "text":
            self._piece("assistant", event.part.content)
        elif event.event_kind.startswith("function_tool_"):
            self._whole(messages.read_content(event.part, "assistant"))

    def _of_a_run(self, kind: str, event: Any) -> None:
        """An event of LangChain's or the Agents SDK's. Only tools' results are new in them."""
        if kind == "on_chain_end" and not field(event, "parent_ids"):
            output = at(event, "data.output")
            self.result = output if messages.is_conversation(field(output, "messages")) else None
        elif kind == "on_tool_end" and messages.is_message(output := at(event, "data.output")):
            self._whole(messages.read(output))
        elif word(event, "name") == "tool_output":
            self._whole(messages.read(at(event, "item.to_input_item()")))

    def _of_a_graph(self, event: tuple[Any, ...]) -> None:
        """LangGraph's (chunk, metadata), or its (mode, data), either after a subgraph's path."""
        first, *rest = event
        if isinstance(first, tuple) and rest:
            self.add(tuple(rest) if len(rest) > 1 else rest[0])
        elif isinstance(first, str) and rest and first in (*_INSIDE, *_SILENT_TYPES):
            self.add({"type": first, "data": rest[0]})
        elif messages.is_message(first):
            self._now_writing(at(rest, "0.langgraph_checkpoint_ns"))
            self._chunk(first)
        else:
            raise UnreadableError.of("an event of the stream", event)

    def _of_a_state(self, event: object) -> bool:
        """Take a graph's whole state, or what its nodes added. Returns whether it was either."""
        if not isinstance(event, Mapping):
            return False
        if isinstance(event.get("messages"), list):
            self.result = event
            return True
        if not all(isinstance(update, Mapping | None) for update in event.values()):
            return False
        added = [field(update, "messages") for update in event.values()]
        for each in filter(None, added):
            self._whole(messages.read(each))
        return not any(key in event for key in _SILENT_KEYS) or any(added)

    def _take(self, parts: list[Part]) -> None:
        for part in parts:
            if part.kind in ("assistant", "thought"):
                self._piece(part.kind, part.text)
            elif part.kind == "result" and part.title:  # the sources of a text that goes on
                self._parts.insert(self._start, part)
            else:
                self._whole([part])

    def _piece(self, kind: Kind, text: str) -> None:
        if not text:
            return
        last = self._parts[-1] if self._parts else None
        is_thinking = isinstance(last, _Open) and last.kind == "thought"
        target = self._text if kind == "assistant" else last if is_thinking else None
        if not isinstance(target, _Open):
            self._parts.append(target := _Open(kind))
        if kind == "assistant":
            starts_another = self._has_said and target is not self._text  # as after a tool's call
            if not self._is_in_a_tool:  # a model that a tool calls writes that tool's result
                self._has_said = True
                self._unseen.append(f"\n\n{text}" if starts_another else text)
            self._text = target
        target.pieces.append(text)
        self._size += len(text) if kind == "assistant" else 0

    def _call(self, place: object, name: str | None, call_id: str | None, piece: Any) -> _Open:
        call = self._calls.get(place)
        is_another = call and name and call.name and (call_id or name) not in (call.id, call.name)
        if call is None or is_another:
            self._parts.append(call := _Open("call"))
            self._calls[place], self._text = call, None
        call.name, call.id = call.name or name or "", call.id or call_id or ""
        call.pieces.append(piece or "")
        return call

    def _whole(self, parts: list[Part]) -> None:
        self._parts += parts
        self._text = None

    def _new_reply(self) -> None:
        self._start, self._text, self._calls = len(self._parts), None, {}

    def _now_writing(self, writer: object) -> None:
        if writer is not None and writer != self._writer:
            parts = self.parts()
            answered = {part.id for part in parts if part.kind == "result"}
            self._is_in_a_tool = any(p.kind == "call" and p.id not in answered for p in parts)
            self._writer = writer
            self._new_reply()
