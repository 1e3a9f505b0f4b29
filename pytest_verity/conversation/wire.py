"""The five formats in which a chat model is asked, and what one such call holds."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pytest_verity.conversation import messages
from pytest_verity.conversation.messages import Part
from pytest_verity.conversation.shapes import UnreadableError, as_json, at, field, has, listed
from pytest_verity.conversation.streams import Stream


class Format(NamedTuple):
    """How a request is recognised, and which of its fields hold what."""

    path: str  # how the path ends
    turns: str
    system: str = ""
    needs: tuple[str, ...] = ()  # other fields that it must have


_FORMATS = (
    Format(r"/chat/completions", "messages"),  # OpenAI's chat
    Format(r"/responses", "input", "instructions"),  # OpenAI's Responses
    Format(r"/messages", "messages", "system", ("max_tokens",)),  # Anthropic's Messages
    Format(r"", "messages", "system", ("anthropic_version",)),  # through Bedrock or Vertex
    Format(r":(?:streamG|g)enerateContent", "contents", "systemInstruction system_instruction"),
    Format(r"/converse(?:-stream)?", "messages", "system"),  # Bedrock's Converse
)
_TOOL_CHOICE = (
    "tool_choice toolConfig.toolChoice toolConfig.functionCallingConfig.mode "
    "tool_config.function_calling_config.mode"
)
_FREE_CHOICE = re.compile(r'"(?:auto|none|validated)"', re.IGNORECASE)
# A reply that has only these is a refusal or a failure, in which the model said nothing.
_OF_AN_EMPTY_REPLY = ("choices", "candidates", "promptFeedback", "error")


class ModelCall(NamedTuple):
    """What a model was shown, and what it replied."""

    shown: Sequence[Part]
    reply: Sequence[Part]
    must_call: bool = False  # the model could reply only by calling a tool


def format_of(path: str, body: object) -> Format | None:
    """The format of a request with this path and JSON, if it asks a chat model."""
    fields = body.keys() if isinstance(body, dict) else set()
    fitting = (each for each in _FORMATS if {each.turns, *each.needs} <= fields)
    return next((each for each in fitting if re.search(f"{each.path}/?$", path)), None)


def read_call(format: Format, request: Mapping[str, Any], reply: object) -> ModelCall:
    """One call, from its JSON. A streamed reply is a list of events. Raises `UnreadableError`."""
    system = at(request, format.system)
    system = field(system, "parts") or system
    is_chat = messages.is_conversation(system)
    shown = messages.read(system) if is_chat else messages.read_content(system, "system")
    for turn in listed(request.get(format.turns)):
        if isinstance(turn, str):
            shown.append(Part("user", turn))
        else:  # Gemini lets the user's role go without saying
            shown += messages.read({"role": "user", **turn} if has(turn, "parts") else turn)
    choice = at(request, _TOOL_CHOICE) or "auto"
    return ModelCall(shown, _reply(reply), not _FREE_CHOICE.search(as_json(choice)))


def _reply(reply: object) -> list[Part]:
    if isinstance(reply, list):
        stream = Stream()
        for event in reply:
            stream.add(event)
        return stream.parts()
    if messages.is_message(reply) or isinstance(field(reply, "output"), list):
        return messages.reply_parts(reply)
    if isinstance(content := field(reply, "content"), list):
        return messages.read_content(content, "assistant")
    if any(has(reply, name) for name in _OF_AN_EMPTY_REPLY):
        return []
    raise UnreadableError.of("the reply", reply)
