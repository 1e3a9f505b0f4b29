"""Tells a completion from each kind of failure, in a chat server's HTTP reply."""

from __future__ import annotations

import json
import math
import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from pytest_verity.errors import ProviderError
from pytest_verity.providers.protocol import ChatRequest, Completion

_SPENT_QUOTA = r"insufficient_quota|billing_hard_limit|credit balance is too low"
_TOO_LONG = (
    r"context[ _-](?:length|window|size)|maximum (?:model|prompt|sequence) length"
    r"|(?:prompt|input|request) (?:is )?too (?:long|large)|too many (?:input )?tokens"
    r"|tokens \+ `max_new_tokens`|must have less than \d+ tokens|input token count"
)
_TOO_LONG_ADVICE = (
    "Shorten the evidence, lower verity_max_tokens, or give the model a larger context window"
)

# No model has a smaller window. A lower count is a server that leaves cached tokens out.
_SMALLEST_WINDOW = 500


class HttpReply(NamedTuple):
    """A server's reply, whichever SDK fetched it. Header names are in lower case."""

    status: int
    headers: Mapping[str, str]
    text: str

    def mentions(self, pattern: str) -> bool:
        """Whether the body matches the pattern, in any letter case."""
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    @property
    def quota_is_spent(self) -> bool:
        """Whether the account has to be paid for before any call can succeed."""
        return self.status == 402 or (self.status >= 400 and self.mentions(_SPENT_QUOTA))

    @property
    def prompt_is_too_long(self) -> bool:
        """Whether the server refused the prompt for its length."""
        refused = self.status >= 400 and self.status != 429
        return self.status == 413 or (refused and self.mentions(_TOO_LONG))

    @property
    def may_pass(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (408, 409, 429) or self.status >= 500

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait, if it says."""
        if (milliseconds := _number(self.headers.get("retry-after-ms", ""))) is not None:
            return milliseconds / 1000
        value = self.headers.get("retry-after", "")
        if (seconds := _number(value)) is not None:
            return seconds
        from email.utils import mktime_tz, parsedate_tz

        date = parsedate_tz(value)
        return max(0.0, mktime_tz(date) - time.time()) if date else None

    @property
    def explanation(self) -> str:
        """What the server said, on one short line."""
        try:
            said = json.loads(self.text)
        except ValueError:
            said = self.text
        for key in ("error", "detail", "message"):
            if isinstance(said, dict) and said.get(key):
                said = said[key]
        line = " ".join("".join(c if c.isprintable() else " " for c in str(said)[:2000]).split())
        return (line[:300] + "…" if len(line) > 300 else line) or "an empty body"


def too_long(model: str, detail: str) -> ProviderError:
    """The error for a prompt that doesn't fit the model."""
    return ProviderError(f"the evidence is too long for {model} ({detail}). {_TOO_LONG_ADVICE}")


def read_completion(reply: HttpReply, request: ChatRequest) -> Completion:
    """The completion in a 200 reply. The SDKs let anything through."""
    try:
        body = json.loads(reply.text)
        choice = body["choices"][0]
        text = _text(choice["message"]["content"])
        finish = choice.get("finish_reason")
    except (ValueError, LookupError, TypeError):
        text = None
    if text is None or body.get("error") or finish in ("content_filter", "error"):
        if reply.mentions(r'"finish_reason":\s*"length"'):
            raise ProviderError(
                f"{request.model} used up its {request.max_tokens} tokens before it answered. "
                "Raise verity_max_tokens"
            )
        raise ProviderError(f"the reply of {request.model} is no completion: {reply.explanation}")
    prompt_tokens = _count(body, "prompt_tokens")
    if _was_cut(request, prompt_tokens, ollama=body.get("system_fingerprint") == "fp_ollama"):
        raise too_long(request.model, f"the server read only {prompt_tokens} tokens of the prompt")
    tokens = _count(body, "total_tokens") or prompt_tokens + _count(body, "completion_tokens")
    return Completion(text, truncated=finish == "length", tokens=tokens)


def _text(content: object) -> str | None:
    if isinstance(content, list):
        parts = [part["text"] for part in content if part["type"] == "text"]
        return "".join(parts) if parts else None
    return content if isinstance(content, str) else None


def _count(body: dict[str, Any], name: str) -> int:
    usage = body.get("usage")
    count = usage.get(name) if isinstance(usage, dict) else None
    return count if isinstance(count, int) else 0


def _was_cut(request: ChatRequest, prompt_tokens: int, *, ollama: bool) -> bool:
    """Whether the server dropped some of the prompt, and answered all the same."""
    if prompt_tokens < _SMALLEST_WINDOW:
        return False
    # Ollama cuts a prompt to its window, or to one token less. Windows are powers of two.
    fills_a_window = any(
        n >= 2048 and n.bit_count() == 1 for n in (prompt_tokens, prompt_tokens + 1)
    )
    if ollama and fills_a_window:
        return True
    # A word takes a token at least, and so do three characters of a script without spaces.
    text = " ".join(message["content"] for message in request.messages)
    fewest = len(re.findall(r"[\u0e00-\u0eff\u3040-\u9fff]{1,3}|[^\s\u3040-\u9fff]+", text))
    return prompt_tokens < 0.9 * fewest


def _number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return max(0.0, value) if math.isfinite(value) else None
