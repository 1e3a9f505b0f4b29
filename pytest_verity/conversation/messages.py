"""Reads messages of any vendor or framework as one flat list of parts.

No library is imported: a message and each block in it are known by their fields.
"""

from __future__ import annotations

import ast
import base64
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from pytest_verity.conversation.shapes import (
    UnreadableError,
    as_json,
    at,
    field,
    has,
    listed,
    parsed,
    word,
)

Kind = Literal["system", "user", "assistant", "thought", "call", "result", "document"]


@dataclass(frozen=True, slots=True)
class Part:
    """One thing in a conversation: someone's text, a call of a tool, its result, or a document."""

    kind: Kind
    text: str = ""  # of a call, its arguments as JSON
    name: str = ""  # the tool's, or the document's
    id: str = ""  # ties a result to its call
    title: str = ""
    url: str = ""
    artifact: object = None  # what a framework keeps beside a result, such as its documents

    @property
    def arguments(self) -> dict[str, Any]:
        """A call's arguments. Any that are no JSON object are kept under "input"."""
        value = parsed(self.text)
        return value if isinstance(value, dict) else {"input": self.text} if self.text else {}


class _Block(NamedTuple):
    """Where one kind of block keeps each thing. Each is a list of paths, as `at` takes them."""

    kind: Kind | None  # None: text, which is of whoever wrote the message
    content: str
    name: str = "name tool_name"
    id: str = "call_id tool_call_id tool_use_id toolUseId tool_id origin.id id"


_ROLES: dict[str, Kind] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gpt", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "observation", "ipython"), "result"),
}
# The field that says who wrote a message, the one that such a message has too, and its values.
_WRITERS: tuple[tuple[str, str, Mapping[str, Kind]], ...] = (
    ("name", "role", {"example_user": "user", "example_assistant": "assistant"}),
    ("role", "role", _ROLES),
    ("from", "value", _ROLES),  # ShareGPT
    ("kind", "parts", {"request": "user", "response": "assistant"}),  # pydantic-ai
    # LangChain, and OpenAI's Responses
    ("type", "content", _ROLES | {"AIMessageChunk": "assistant", "ToolMessageChunk": "result"}),
)
_CONTENT = ("blocks", "content", "parts", "value", "texts", "text")
_CALLS = ("tool_calls", "function_call", "additional_kwargs.tool_calls")

_TEXT = _Block(None, "text content refusal")
_THOUGHT = _Block("thought", "thinking text content reasoning summary reasoningText.text")
_CALL = _Block(
    "call",
    "function.arguments custom.input arguments args input tool_kwargs tool_input action",
    "function.name custom.name name tool_name tool",
)
_RESULT = _Block(
    "result",
    "model_response_str() content output outputs results response result tool_output.content",
    "name tool_name origin.tool_name",
)
_DOCUMENT = _Block("document", "content source.content source.text source.data source.bytes")

# Blocks by the end of their type's name. Any other, such as an image, is passed over.
_BY_TYPE = {
    "text": _TEXT,
    "refusal": _TEXT,
    "system-prompt": _Block("system", "content"),
    "user-prompt": _TEXT,
    "thinking": _THOUGHT,
    "reasoning": _THOUGHT,
    "function": _CALL,
    "custom": _CALL,
    "tool_use": _CALL,
    "_call": _CALL,
    "tool-call": _CALL,
    "tool_result": _RESULT,
    "tool_call_response": _RESULT,
    "_call_output": _RESULT,
    "tool-return": _RESULT,
    "document": _DOCUMENT,
    "search_result": _DOCUMENT,
}
# Gemini and Bedrock name no type. They put a block under a key that says what it is.
_BY_KEY = {
    "text": _TEXT,
    "guardContent": _Block(None, "text.text"),
    "citationsContent": _Block(None, "content"),
    "reasoningContent": _THOUGHT,
    **dict.fromkeys(("functionCall", "function_call", "toolUse", "tool_call"), _CALL),
    **dict.fromkeys(("functionResponse", "function_response", "toolResult"), _RESULT),
    "tool_call_result": _RESULT,
    **dict.fromkeys(("executableCode", "executable_code"), _CALL),
    **dict.fromkeys(("codeExecutionResult", "code_execution_result"), _RESULT),
    **dict.fromkeys(("document", "searchResult"), _DOCUMENT),
}
_TYPE = ("part_kind", "block_type", "type")
# Where a model's reply keeps its messages: OpenAI's chat, Gemini, Converse and LlamaIndex.
_IN_A_REPLY = "choices.0.message choices.0.delta candidates.0.content output.message message"
# A format or a framework puts a tool's result under one of these, if it must be an object.
_ENVELOPES = ("result", "output", "return_value", "response", "content", "json")
# The items of OpenAI's Responses that have neither a role nor a `call_id`.
_HOSTED = frozenset({
    "reasoning", "file_search_call", "web_search_call", "code_interpreter_call", "mcp_call",
    "mcp_list_tools", "image_generation_call", "item_reference", "compaction",
})  # fmt: skip
_UNTYPED_BLOCKS = ("TextContent", "ImageContent", "FileContent", "Part")  # Haystack's and Gemini's
_MEDIA = ("image", "image_url", "audio", "file", "document", "search_result", "computer_screenshot")
_SOURCES = ("source", "image_url", "url", "data", "base64", "file_id", "file_data", "file")
_TEXT_FORMATS = ("txt", "md", "csv", "html")
_LONGEST_LITERAL = 1_000_000


def read(messages: object) -> list[Part]:
    """The parts of a message, a model's reply or a list of those. Raises `UnreadableError`."""
    return with_names(part for each in _as_messages(messages) for part in _message(each))


def read_content(content: object, kind: Kind) -> list[Part]:
    """The parts of a text or a list of blocks, whose writer is known."""
    blocks = (part for block in listed(content) for part in _block(block, kind))
    # A model's text is cut into blocks at each citation, even in the middle of a sentence.
    return joined(blocks, kind, "" if kind == "assistant" else "\n")


def is_message(value: object) -> bool:
    """Whether this is a message or a model's reply, and no document or record."""
    if isinstance(value, str):
        return False
    value = _unwrapped(value)
    if _role(value):
        return any(has(value, name) for name in (*_CONTENT, "tool_calls"))
    kind = word(value, "type")
    is_item = kind in _HOSTED or (kind.endswith(("_call", "_output")) and has(value, "call_id"))
    return is_item or _is_reply(value)


def is_conversation(value: object) -> bool:
    """Whether this is a list of messages."""
    return isinstance(value, list) and bool(value) and all(map(is_message, value))


def are_blocks(value: object) -> bool:
    """Whether this is a message's content as a list, such as [{"type": "text", "text": ...}]."""
    return isinstance(value, list) and all(word(block, *_TYPE) for block in value)


def last_said(parts: Sequence[Part]) -> str:
    """The assistant's last text."""
    return next((part.text for part in reversed(parts) if part.kind == "assistant"), "")


def joined(parts: Iterable[Part], kind: Kind, between: str = "") -> list[Part]:
    """The parts, with each run of this kind made one. A thought doesn't end a run."""
    found: list[Part] = []
    run = None
    for part in parts:
        if part.kind == kind and run is not None:
            found[run] = replace(found[run], text=found[run].text + between + part.text)
            continue
        if part.kind != "thought":
            run = len(found) if part.kind == kind else None
        found.append(part)
    return found


def with_names(parts: Iterable[Part], names: dict[str, str] | None = None) -> list[Part]:
    """The parts, with each result named after its call. `names` has earlier calls, by their id."""
    names, found = {} if names is None else names, []
    for part in parts:
        if part.kind == "call":
            names[part.id] = part.name
        is_unnamed = part.kind == "result" and not part.name and part.id in names
        found.append(replace(part, name=names[part.id]) if is_unnamed else part)
    return found


def result_text(value: object) -> str:
    """A tool's result as one text, the same however a framework has packed it. "" for nothing."""
    if isinstance(value, str):
        inner = parsed(value) or _literal(value)
        if inner is None:
            return "" if value.strip() in ("null", "None") else value
        value = inner
    if isinstance(value, Mapping) and len(value) == 1 and next(iter(value)) in _ENVELOPES:
        return result_text(*value.values())
    if word(value, "type") and _is_block(value):
        value = [value]
    if isinstance(value, list) and value and all(map(_is_block, value)):
        contents = (field(block, "text", "json", "logs") for block in value)
        return "\n".join(filter(None, map(result_text, contents)))
    return "" if value is None else as_json(value)


def _as_messages(value: object) -> list[Any]:
    return [value] if _is_pair(value) else listed(value)


def _is_pair(value: object) -> bool:
    """Whether this is LangChain's short form of a message: ("user", "Hi")."""
    is_two = isinstance(value, tuple) and len(value) == 2
    return is_two and isinstance(value[0], str) and value[0] in _ROLES  # type: ignore[index]


def _unwrapped(message: Any) -> Any:
    """A message that was saved inside another object, as LangChain does in two ways."""
    if _is_pair(message):
        return {"role": message[0], "content": message[1]}
    inner = field(message, "data", "kwargs") if isinstance(message, dict) else None
    return {**message, **inner} if isinstance(inner, dict) else message


def _role(message: object) -> Kind | None:
    for name, other, roles in _WRITERS:
        if (role := roles.get(word(message, name))) and has(message, other):
            return role
    return None


def _is_reply(value: object) -> bool:
    if word(value, "object").startswith(("chat.completion", "response")):
        return True
    inner = at(value, _IN_A_REPLY)
    is_listed = isinstance(field(value, "choices", "candidates"), list)
    return _role(inner) == "assistant" or (is_listed and field(inner, *_CONTENT) is not None)


def _message(message: Any) -> Iterator[Part]:
    message = _unwrapped(message)
    if role := _role(message):
        yield from _spoken(message, role)
    elif _is_reply(message):
        yield from reply_parts(message)
    elif word(message, "type") == "message":
        yield from _spoken(message, "assistant")
    elif has(message, "tool_kwargs"):  # LlamaIndex keeps a call and its result together
        for layout in (_CALL, _RESULT) if has(message, "tool_output") else (_CALL,):
            yield from _parts(message, layout, "assistant")
    elif word(message, "type") and not has(message, "role"):  # an item of OpenAI's Responses
        yield from _block(message, "assistant")
    elif role_name := word(message, "role", "from"):
        raise UnreadableError(f"a message has the role {role_name[:40]!r}, which is not known")
    else:
        raise UnreadableError.of("a message", message)


def reply_parts(reply: object) -> list[Part]:
    """The parts of a model's whole reply, in any format."""
    if _role(reply):
        return read(reply)
    if isinstance(items := field(reply, "output"), list):
        return joined(read(items), "assistant")
    first, *others = listed(field(reply, "choices", "candidates")) or [None]
    grounds = at(first, "groundingMetadata.groundingChunks grounding_metadata.grounding_chunks")
    found = [field(each, "retrievedContext", "retrieved_context") for each in listed(grounds)]
    parts = [_passage(each, "file_search") for each in found if word(each, "text")]
    parts += _spoken(at(reply, _IN_A_REPLY), "assistant")
    for other in others:  # only the first choice is the answer, but a model wrote them all
        written = _spoken(field(other, "message", "delta", "content"), "assistant")
        parts += [Part("thought", part.text) for part in written]
    return parts


def _spoken(message: object, role: Kind) -> Iterator[Part]:
    """The parts of a message whose writer is known."""
    if role == "result":
        yield from _of_a_tool(message)
        return
    if instructions := word(message, "instructions"):  # pydantic-ai's
        yield Part("system", instructions)
    if thought := word(message, "reasoning_content", "reasoning"):
        yield Part("thought", thought)
    content = field(message, *_CONTENT, "refusal")
    if not isinstance(content, str | list | tuple | Mapping | None):
        raise UnreadableError.of("a message's content", content)
    if isinstance(content, Mapping) and not _is_block(content):
        content = as_json(content)
    parts = read_content(content, role)
    yield from parts
    if not any(part.kind == "call" for part in parts):  # some keep each call in both places
        for call in next(filter(None, (listed(at(message, path)) for path in _CALLS)), ()):
            yield from _parts(call, _CALL, role)


def _of_a_tool(message: object) -> Iterator[Part]:
    content = field(message, "tool_call_results", "content", "parts", "value")
    if has(message, "tool_call_results"):  # Haystack's
        for each in content:
            yield from _parts(each, _RESULT, "user")
    elif results := [
        part for part in read_content(_only_blocks(content), "user") if part.kind == "result"
    ]:
        yield from results
    else:
        call_id = at(message, "tool_call_id additional_kwargs.tool_call_id") or ""
        name, artifact = word(message, "name"), field(message, "artifact")
        yield Part("result", result_text(content), name, str(call_id), artifact=artifact)


def _only_blocks(content: object) -> list[object]:
    return [block for block in listed(content) if _is_block(block)]


def _is_block(value: object) -> bool:
    """Whether an item is a block of content. A record of a tool's own may have a `type` too."""
    if isinstance(value, Mapping) and len(value) == 1:
        return next(iter(value)) in (*_BY_KEY, "json", "image", "video")
    kind = word(value, *_TYPE).removeprefix("input_").removeprefix("output_")
    if kind in ("text", "logs"):
        return has(value, kind)
    if kind == "tool_call_response":  # OpenTelemetry's
        return True
    is_media = kind in _MEDIA and any(has(value, name) for name in _SOURCES)
    is_record = has(value, "name") or has(value, "status")
    return (is_media and not is_record) or type(value).__name__ in _UNTYPED_BLOCKS


def _block(block: object, writer: Kind) -> Iterator[Part]:
    if isinstance(block, str):
        yield Part(writer, block)
    elif kind := word(block, *_TYPE):
        if layout := next((row for end, row in _BY_TYPE.items() if kind.endswith(end)), None):
            yield from _parts(block, layout, writer, kind)
    else:
        for key, layout in _BY_KEY.items():
            if (inner := field(block, key)) is not None:
                is_text = layout is _TEXT
                layout = _THOUGHT if is_text and field(block, "thought") else layout
                unnamed = "code_execution" if "code" in key.lower() else ""
                yield from _parts(block if is_text else inner, layout, writer, unnamed)


def _parts(block: object, layout: _Block, writer: Kind, type_name: str = "") -> Iterator[Part]:
    content = at(block, layout.content)
    if layout.kind == "document":
        yield from _document(block, content)
    elif layout.kind == "call":
        yield from _call(block, content, type_name)
    elif layout.kind == "result":
        yield from _results(content, at(block, layout.name) or "", at(block, layout.id) or "")
    else:
        # Anthropic's web search shows a page's words only where the answer cites them.
        for cited in listed(field(block, "citations")):
            if word(cited, "url") and word(cited, "cited_text"):
                yield _passage(cited, "web_search")
        texts = (each if isinstance(each, str) else word(each, "text") for each in listed(content))
        if text := "".join(texts):
            yield Part(layout.kind or writer, text)


def _call(block: object, arguments: object, type_name: str) -> Iterator[Part]:
    """A call. A tool that the vendor hosts is named by its type, and has its result with it."""
    name = str(at(block, _CALL.name) or type_name.removesuffix("_call"))
    call_id = str(at(block, _CALL.id) or "")
    if arguments is None:
        arguments = {key: field(block, key) for key in ("queries", "code") if field(block, key)}
    yield Part(
        "call", arguments if isinstance(arguments, str) else as_json(arguments), name, call_id
    )
    if (found := field(block, "results", "outputs", "output")) is not None:
        yield from _results(found, name, call_id)


def _results(content: object, name: str, call_id: str) -> Iterator[Part]:
    """A tool's result. Each passage that a search has found is a part of its own."""
    if word(content, "type") == "web_fetch_result":
        content = [field(content, "content")]
    others = []
    for item in content if isinstance(content, list) else ():
        is_of_file_search = word(item, "file_id") and has(item, "filename") and word(item, "text")
        if is_of_file_search:
            yield replace(_passage(item, name), id=call_id)
        elif word(item, "encrypted_content"):
            yield replace(_passage(item, name), id=call_id, text=word(item, "title"))
        elif passages := [
            part for part in read_content(_only_blocks(item), "user") if part.kind == "document"
        ]:
            yield from (replace(part, kind="result", name=name, id=call_id) for part in passages)
        else:
            others.append(item)
    if not (isinstance(content, list) and content):
        yield Part("result", result_text(content), name, call_id)
    elif others:
        yield Part("result", result_text(others), name, call_id)


def _passage(found: object, tool: str) -> Part:
    text, title = word(found, "text", "cited_text"), word(found, "title", "filename")
    return Part("result", text, tool, title=title, url=word(found, "url", "uri"))


def _document(block: object, content: Any) -> Iterator[Part]:
    """A document that is sent as text. A PDF's bytes are passed over."""
    if at(block, "source.bytes") is not None:
        if word(block, "format") not in _TEXT_FORMATS:
            return
        try:
            raw = base64.b64decode(content) if isinstance(content, str) else bytes(content)
        except ValueError:
            raise UnreadableError("a document's bytes are no base64") from None
        content = raw.decode(errors="replace")
    elif at(block, "source.type") == "base64":
        return
    texts = [part.text for part in read_content(content, "user")]
    source, title = word(block, "source"), word(block, "title", "name")
    if text := "\n".join(filter(None, [*texts, word(block, "context")])):
        url = source if "://" in source else ""
        yield Part("document", text, source or title, title=title, url=url)


def _literal(text: str) -> object:
    """A dict or a list as Python prints it, which is how several frameworks send a result."""
    if not text.startswith(("{", "[")) or len(text) > _LONGEST_LITERAL:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return json.loads(as_json(ast.literal_eval(text)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
