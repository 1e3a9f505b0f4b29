"""The one table of what a server's failure means, and what to do about it."""

from __future__ import annotations

from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from pytest_verity.providers.replies import TOO_LONG_ADVICE, HttpReply


class Action(Enum):
    """What is done about a failure."""

    RETRY = "retry after a wait"
    CHANGE = "change the request"
    FAIL = "fail this case"
    STOP = "stop the run"


class Change(Enum):
    """A way to change a request that was refused. Its value tells the user what was done."""

    TOKEN_LIMIT = "max_tokens, so it was sent max_completion_tokens instead"
    TEMPERATURE = "the temperature, so it ran at its own default and its replies may vary"
    ARRAY_LIMITS = "minItems and maxItems, so it was sent the reply's schema without them"
    SCHEMA = "the reply's schema, so only the prompt told it what form to reply in"


class Failure(NamedTuple):
    """A row of the table: a reply with one of these statuses, whose body has these words."""

    action: Action
    statuses: Collection[int]
    words: str = ""  # a regular expression; the empty one fits every body
    cause: str = ""  # for the message; this and the advice may name {model} and {key_variables}
    advice: str = ""
    change: Change | None = None
    is_guess: bool = False  # the server didn't say what it objects to


_ANY = range(400, 600)
_ANY_BUT_RATE_LIMIT = frozenset(_ANY) - {429}
_BUSY = frozenset({408, 409, 429, *range(500, 600)})
_INVALID = (400, 422, 500, 501)  # llama.cpp and some gateways refuse a parameter with a 5xx

_SPENT_QUOTA = "|".join(
    [
        r"insufficient_quota|billing_hard_limit",  # OpenAI
        r"credit balance is too low|specified (?:workspace )?API usage limits",  # Anthropic
        r"spend_limit_(?:reached|exceeded)",  # both
        r"exceeded_current_quota_error",  # Kimi
        r"key limit exceeded",  # OpenRouter
    ]
)
# Gemini's `...RequestsPerDay...`, Groq's "tokens per day", OpenRouter's "free-models-per-day".
_DAILY_QUOTA = r"per[ _-]?day|limit: 0\b"
_BAD_KEY = r"API_KEY_INVALID|pass a valid API key|API key expired"  # Gemini
_UNKNOWN_MODEL = r"model_not_supported|model_not_found|not a valid model ID"
_FILTERED = (
    r"content_filter\b|content_policy_violation|requires moderation|was flagged|flagged_input"
)
_TOO_LONG = "|".join(
    [
        r"context[ _-](?:length|window|size)|maximum (?:model|prompt|sequence) length",
        r"(?:prompt|input|request) (?:is )?too (?:long|large)|too many (?:input )?tokens",
        r"tokens \+ `max_new_tokens`|must have less than \d+ tokens",  # TGI
        r"input token count|exceeded model token limit",  # Gemini, Kimi
    ]
)
_FIXED_TEMPERATURE = r"temperature.{0,80}(?:support|deprecated|only)|unsupported.{0,40}temperature"
_SCHEMA = r"response.format|json.schema|json.object|structured.output|grammar|m(?:in|ax)Items"

_NO_QUOTA = Failure(Action.STOP, _ANY, _SPENT_QUOTA, "the quota is spent")
_TOO_MUCH_EVIDENCE = Failure(
    Action.FAIL,
    _ANY_BUT_RATE_LIMIT,
    _TOO_LONG,
    "the evidence is too long for {model}",
    TOO_LONG_ADVICE,
)
_KEY_ADVICE = "Set {key_variables} to a key that may use {model}"
_MODEL_ADVICE = "Check the base URL, and the model name {model}"

KEY_REFUSED = "the key was refused"

# The first row that fits decides.
TABLE = (
    _NO_QUOTA,
    _NO_QUOTA._replace(statuses=[402], words=""),
    # One request is over the account's limit for a whole minute, so no wait would help.
    Failure(
        Action.FAIL,
        [413, 429],
        r"request too large for",
        "the request is larger than your rate limit for {model}",
        "Shorten the evidence, lower verity_max_tokens, or raise the account's limit",
    ),
    Failure(Action.STOP, [429], _DAILY_QUOTA, "the daily quota is spent"),
    Failure(Action.FAIL, [400, 403], _FILTERED, "a content filter refused the request"),
    Failure(Action.STOP, [401, 403], "", KEY_REFUSED, _KEY_ADVICE),
    Failure(Action.STOP, [400], _BAD_KEY, KEY_REFUSED, _KEY_ADVICE),
    Failure(Action.STOP, [404], advice=_MODEL_ADVICE),
    Failure(Action.STOP, [400], _UNKNOWN_MODEL, advice=_MODEL_ADVICE),
    # Groq: this one generation didn't fit the schema. The schema itself was taken.
    Failure(Action.RETRY, [400], r"json_validate_failed"),
    # OpenAI, where a reasoning model thinks until its tokens run out. The request was sound.
    Failure(
        Action.FAIL,
        [400],
        r"could not finish the message because max_(?:completion_)?tokens",
        "{model} used up its tokens before it answered",
        "Raise verity_max_tokens",
    ),
    _TOO_MUCH_EVIDENCE,
    _TOO_MUCH_EVIDENCE._replace(statuses=[413], words=""),
    Failure(Action.CHANGE, _INVALID, r"max_completion_tokens", change=Change.TOKEN_LIMIT),
    Failure(Action.CHANGE, _INVALID, _FIXED_TEMPERATURE, change=Change.TEMPERATURE),
    # Give up as little of the schema as will do.
    Failure(Action.CHANGE, _INVALID, _SCHEMA, change=Change.ARRAY_LIMITS),
    Failure(Action.CHANGE, _INVALID, _SCHEMA, change=Change.SCHEMA),
    Failure(Action.CHANGE, [400, 422], change=Change.ARRAY_LIMITS, is_guess=True),
    Failure(Action.CHANGE, [400, 422], change=Change.SCHEMA, is_guess=True),
    Failure(Action.RETRY, _BUSY),
)
_OTHERWISE = Failure(Action.FAIL, ())


def classify(reply: HttpReply, possible: Collection[Change] = (), *, guess: bool = True) -> Failure:
    """The row of the table for a failed reply.

    A row that changes the request fits only if its change is one of those that are `possible`.
    """
    for row in TABLE:
        is_allowed = (guess or not row.is_guess) and (row.change is None or row.change in possible)
        if is_allowed and reply.error_status in row.statuses and reply.mentions(row.words):
            return row
    return _OTHERWISE


def is_temporary(reply: HttpReply) -> bool:
    """Whether a reply to an app's own request would differ later, or with a working key.

    Such a reply must not be recorded. A 404 may be: to an app, it is often just "no such page".
    """
    if reply.error_status in _BUSY:
        return True
    return reply.error_status != 404 and classify(reply).action in (Action.RETRY, Action.STOP)


def fatal_reason(reply: HttpReply) -> str | None:
    """Why every later request of an app would fail too, such as "the quota is spent", or None.

    To an app, a 403 or a 404 may be about one page only.
    """
    failure = classify(reply)
    if failure.action is not Action.STOP:
        return None
    if failure.cause == KEY_REFUSED and reply.error_status == 403:
        return None
    return failure.cause or None
