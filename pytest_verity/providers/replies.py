"""Reads a chat server's HTTP reply: the completion in it, or what it says went wrong."""

from __future__ import annotations

import json
import math
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pytest_verity.errors import ProviderError
from pytest_verity.providers.protocol import ChatRequest, Completion, prompt_text

TOO_LONG_ADVICE = (
    "Shorten the evidence, lower verity_max_tokens, or give the model a larger context window"
)

_EXPLANATION_LENGTH = 400
_DEEPEST_FIELD = 8

# Under these keys a server quotes the prompt or the model's output, which may say anything.
_QUOTED_TEXT = frozenset({"input", "body", "messages", "failed_generation", "flagged_input"})

# Gemini gives `retryDelay: 17s`, and others write "Please try again in 250ms".
_WAIT_IN_BODY = re.compile(
    r"(?:retryDelay:|(?:retry|try again) (?:in|after)) (\d{1,9}(?:\.\d+)?) ?(ms|s|seconds?)\b"
)


@dataclass(frozen=True)
class HttpReply:
    """A server's reply, whichever SDK fetched it. Header names are in lower case."""

    status: int
    headers: Mapping[str, str]
    text: str

    @classmethod
    def of(cls, response: Any) -> HttpReply:
        """The reply in a response of httpx."""
        return cls(response.status_code, response.headers, response.text)

    @cached_property
    def body(self) -> Any:
        """The decoded JSON, or the text where it is no JSON."""
        return _decoded(self.text)

    @cached_property
    def error_status(self) -> int:
        """The status, or that of an error inside a 200, which is how OpenRouter sends some."""
        if self.status != 200 or '"error"' not in self.text:
            return self.status
        code = str(_field(_error_in(self.body), "code"))
        return int(code) if re.fullmatch(r"[45]\d\d", code) else self.status

    def mentions(self, pattern: str) -> bool:
        """Whether the server's own words match the pattern, in any letter case."""
        return re.search(pattern, self._own_words, re.IGNORECASE) is not None

    @cached_property
    def _own_words(self) -> str:
        return " ".join(_fields(_error_in(self.body) if self.status == 200 else self.body))

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait, if it says."""
        from email.utils import mktime_tz, parsedate_tz

        if (milliseconds := _number(self.headers.get("retry-after-ms", ""))) is not None:
            return milliseconds / 1000
        header = self.headers.get("retry-after", "")
        if (seconds := _number(header)) is not None:
            return seconds
        if date := parsedate_tz(header):
            return max(0.0, mktime_tz(date) - time.time())
        waits = _WAIT_IN_BODY.findall(self._own_words)
        return max((float(n) / (1000 if unit == "ms" else 1) for n, unit in waits), default=None)

    @property
    def explanation(self) -> str:
        """What the server said, on one short line."""
        error = _error_in(self.body)
        said = _message(error or self.body)
        # OpenRouter's message is often just "Provider returned error", with the reason beside it.
        if raw := _field(error, "metadata", "raw"):
            said += f": {_message(_decoded(raw) if isinstance(raw, str) else raw)}"
        if reasons := _field(error, "metadata", "reasons"):
            said += f" ({', '.join(_fields(reasons))})"
        return _one_line(said + _filtered_categories(_field(error, "innererror")))


def read_completion(reply: HttpReply, request: ChatRequest) -> Completion:
    """The completion in a 200 reply, or a `ProviderError`. The SDKs let anything through."""
    body, model = reply.body, request.model
    choice = _field(body, "choices", 0)
    finish = str(_field(choice, "finish_reason"))
    if refusal := _field(choice, "message", "refusal"):
        raise ProviderError(f"{model} declined to answer: {_one_line(str(refusal))}")
    if finish.startswith(("content_filter", "refusal")):
        reason = _one_line(finish + _filtered_categories(choice))
        raise ProviderError(f"a content filter stopped the reply of {model}: {reason}")
    text = _text(_field(choice, "message", "content"))
    if text is None and finish == "length":
        text = ""
    reports_an_error = _error_in(body) or finish == "error"
    if text is None or reports_an_error:
        raise ProviderError(f"the reply of {model} is no completion: {reply.explanation}")
    prompt_tokens = _count(body, "prompt_tokens")
    is_ollama = body.get("system_fingerprint") == "fp_ollama"
    # A gateway may leave cached tokens out of its count. Ollama never does.
    cached = 0 if is_ollama else _cached_tokens(_field(body, "usage"))
    if _was_cut(request, prompt_tokens, cached, ollama=is_ollama):
        raise ProviderError(
            f"the evidence is too long for {model} (the server read only {prompt_tokens} tokens "
            f"of the prompt). {TOO_LONG_ADVICE}"
        )
    tokens = _count(body, "total_tokens") or prompt_tokens + _count(body, "completion_tokens")
    return Completion(text, truncated=finish == "length", tokens=tokens)


def _text(content: object) -> str | None:
    """A message's text. Some servers send it in parts, with the model's thinking among them."""
    if isinstance(content, list):
        parts = [_field(part, "text") for part in content if _field(part, "type") == "text"]
        return "".join(parts) if parts and all(isinstance(part, str) for part in parts) else None
    return content if isinstance(content, str) else None


def _count(body: object, name: str) -> int:
    count = _field(body, "usage", name)
    return count if isinstance(count, int) else 0


def _cached_tokens(usage: object, name: str = "") -> int:
    """The sum of all that a reply's usage counts under a name with "cache" in it."""
    if isinstance(usage, dict):
        return sum(_cached_tokens(inner, key) for key, inner in usage.items())
    return usage if isinstance(usage, int) and "cache" in name.lower() else 0


# No model has a smaller window. A lower count is a server that leaves cached tokens out.
_SMALLEST_WINDOW = 500
_SMALLEST_OLLAMA_WINDOW = 2048

# Each of these takes a token at least: a word, or three characters of a script without spaces.
_WORDS = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,3}|[^\s\u3040-\u9fff]+")
# The models that Ollama serves also start a new token at punctuation, and every third digit.
_OLLAMA_PIECES = re.compile(r"\d{1,3}|[\u0e00-\u0eff\u3040-\u9fff]{1,3}|[^\W\d_\u3040-\u9fff]+")
_ESTIMATE_MARGIN = 0.9


def _was_cut(request: ChatRequest, prompt_tokens: int, cached: int, *, ollama: bool) -> bool:
    """Whether the server dropped some of the prompt, and answered all the same."""
    if prompt_tokens < _SMALLEST_WINDOW:
        return False
    text = prompt_text(request)
    fewest_tokens = len(_WORDS.findall(text))
    if ollama:
        if _is_ollamas_cut(prompt_tokens):
            return True
        fewest_tokens = max(fewest_tokens, len(_OLLAMA_PIECES.findall(text)))
    return prompt_tokens + cached < _ESTIMATE_MARGIN * fewest_tokens


def _is_ollamas_cut(tokens: int) -> bool:
    """Whether this is a length that Ollama cuts prompts to, for a window that is a power of two.

    Of 4,096 tokens, older versions keep 4,096 or 4,095. From 0.31 on, it keeps 2,050 or 2,051.
    """
    windows = (tokens, tokens + 1, 2 * (tokens - 2), 2 * (tokens - 3))
    return any(size >= _SMALLEST_OLLAMA_WINDOW and size.bit_count() == 1 for size in windows)


def _decoded(text: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    # Gemini puts its error in a list.
    return value[0] if _field(value, 0, "error") else value


def _field(value: Any, *path: str | int) -> Any:
    """What lies at the path in decoded JSON, or None."""
    for step in path:
        if not isinstance(value, dict | list):
            return None
        try:
            value = value[step]  # type: ignore[index]
        except (LookupError, TypeError):
            return None
    return value


def _error_in(body: object) -> Any:
    return _field(body, "error") or _field(body, "choices", 0, "error")


def _fields(value: object, depth: int = 0) -> Iterator[str]:
    """Decoded JSON as `key:` and `value` words, without what it quotes of the request."""
    if depth > _DEEPEST_FIELD or value is None:
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            if inner is not None:
                yield f"{key}:"
            if key not in _QUOTED_TEXT:
                yield from _fields(inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, depth + 1)
    else:
        yield str(value)


def _message(error: object) -> str:
    for key in ("error", "detail", "message"):
        error = _field(error, key) or error
    return " ".join(_fields(error))


def _filtered_categories(holder: object) -> str:
    """What Azure's content filter objected to, such as " (violence)"."""
    results = _field(holder, "content_filter_results") or _field(holder, "content_filter_result")
    if not isinstance(results, dict):
        return ""
    names = [name for name, result in results.items() if _field(result, "filtered")]
    return f" ({', '.join(names)})" if names else ""


def _one_line(text: str) -> str:
    start = text[: 5 * _EXPLANATION_LENGTH]
    line = " ".join("".join(c if c.isprintable() else " " for c in start).split())
    if len(line) > _EXPLANATION_LENGTH:
        return line[:_EXPLANATION_LENGTH] + "…"
    return line or "an empty body"


def _number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return max(0.0, value) if math.isfinite(value) else None
