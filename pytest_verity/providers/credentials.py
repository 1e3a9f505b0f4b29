"""Tells a credential from ordinary data, by what it is called and what it looks like.

A name alone is not enough: `SORT_KEY=created_at` is no secret, and a key may be called anything.
"""

from __future__ import annotations

import base64
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

# Names are compared in snake case, without a number at the end.
_SECRET_NAME = re.compile(
    r"(?:password|passwd|passphrase|secret|authorization|credentials?"
    r"|(?:api|access|private|secret|signing|subscription)_?key"
    r"|(?:access|api|auth|bearer|bot|refresh|security|session|\bid)_?token"
    r"|(?:\b|_)(?:pwd|jwt|sig|signature|session_?id))$"
)
_VAGUE_NAME = re.compile(
    r"(?:\b|_)(?:keys?|tokens?|pass|password|secret|auth|cookie|appid|pat|dsn|(?:web)?hook)(?:\b|_)"
)
# In a variable's or a header's name, these last words leave no doubt either.
_SIGNS_IN = re.compile(r"(?:\b|_)(?:token|pass)$")
_MAY_BE_WORDS = re.compile(r"(?:password|passphrase|secret|authorization)$")
_NEVER_SECRET = ("PWD", "OLDPWD", "PYTEST_CURRENT_TEST")
_ID_NAME = re.compile(r"(?:\b|_)(?:ids?|uuid|guid)$")

# A word, a short code, a number, or words in camel case.
_PLAIN_PART = re.compile(r".{1,5}|\d{1,12}|(?:[A-Z]{1,20}|(?:[A-Z]?[a-z]{2,20}+)++)\d{0,2}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TOKEN = re.compile(r"[\w+/=.:~-]{16,512}", re.ASCII)
_URL = re.compile(r"[a-z][\w+.:-]*://\S+", re.IGNORECASE)

# Inside a longer text: a URL's password, a connection string's, and a private key.
_EMBEDDED = (
    re.compile(r"://[^\s:/@\"'<>]{0,128}+:([^\s/@\"'<>\\]{1,256}+)@"),
    re.compile(r"(?i)[;?&] ?(?:password|pwd|\w{0,20}(?:account|access)key)=([^\s;&\"'<>\\]++)"),
    re.compile(r"PRIVATE KEY-----\s++([\w+/=\s]{40,}?)\s*-----END"),
)
# A key that says what it is by its prefix, and the last part of a webhook's address.
_PREFIX = re.compile(r"sk[-_]|rk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|ASIA|AIza")
_PREFIXED = re.compile(rf"\b((?:{_PREFIX.pattern})(?=[\w-]*\d)[\w-]{{16,}}+)")
_WEBHOOK = re.compile(r"https://[\w./-]{0,64}?hooks?[./][\w./-]{0,128}/([\w-]{20,}+)(?![\w/])")
# A name and its value, as a link's query, code, escaped JSON, XML or a multipart form gives them.
_NAMED = re.compile(
    r"(?:pass(?:word|wd)|secret|key|token|sig(?:nature)?)(?:"
    r"""=(?=[^"'\\])|\\*["']?\s?[:=]\s?\\*["']|>|"\r?\n\r?\n"""
    r""")([^\s"'&<>\\]{6,}+)""",
    re.IGNORECASE,
)
_NAMED_IN_LOWER_CASE = re.compile(_NAMED.pattern)
_CODE = re.compile(r"[(\[{]|REDACTED|^[A-Z_]+$|^[a-z_.]+[,;)]*$")  # names a secret, and is none
_NAME_BEFORE = re.compile(r"[\w-]*$")
# What documentation puts in a password's place.
_STAND_IN = re.compile(
    r"(?:my|your|the|db|user|pass|word|pwd|secret|example|changeme|postgres|redacted|here|[x_.*-])++"
    r"|[${\[%].*",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def _snake_case(name: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", "_", name).lower()
    return words.rstrip("0123456789").strip("_")


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether the name alone marks a secret, as with `password` or `OPENAI_API_KEY_2`."""
    return _SECRET_NAME.search(_snake_case(name)) is not None


@lru_cache(maxsize=1024)
def is_vague_name(name: str) -> bool:
    """Whether the name may mark a secret (`STRIPE_KEY`) or plain data (`SORT_KEY`)."""
    return _VAGUE_NAME.search(_snake_case(name)) is not None


def is_id_name(name: str) -> bool:
    """Whether the name says that its value is an id, which looks like a key and is none."""
    return _ID_NAME.search(_snake_case(name)) is not None


def is_plain(value: str) -> bool:
    """Whether the value reads as words and numbers, such as `created_at` or `PROJ-1234`."""
    parts = re.findall(r"[A-Za-z0-9]+", value)
    return "secret" not in value.lower() and all(map(_PLAIN_PART.fullmatch, parts))


def is_random(value: str) -> bool:
    """Whether the value is one token that a machine made up, as keys and ids are."""
    if not _TOKEN.fullmatch(value) or "://" in value:
        return False
    if _UUID.search(value):
        return True
    odd = "".join(p for p in re.findall(r"[A-Za-z0-9]+", value) if not _PLAIN_PART.fullmatch(p))
    runs = groupby(odd, key=lambda character: (character.isdigit(), character.isupper()))
    return len(odd) >= 12 and len(list(runs)) >= 4


def is_credential(name: str, value: str) -> bool:
    """Whether a variable or a header with this name and value holds a credential."""
    if value.startswith(("/", "./", "~")) and is_plain(value):
        return False  # the path of a file that holds one
    if " " in value and is_plain(value) and not _MAY_BE_WORDS.search(_snake_case(name)):
        return False  # prose, such as a letter's signature
    if is_secret_name(name) or _SIGNS_IN.search(_snake_case(name)):
        return True
    return is_vague_name(name) and not is_plain(value)


class InEnvironment(NamedTuple):
    """The values of the environment's variables, sorted by whether they are secret."""

    secrets: frozenset[str]
    suspects: frozenset[str]  # they look like keys, under names that don't say
    values: frozenset[str]  # all of them


def in_environment() -> InEnvironment:
    """The secrets in the environment now, since an app may set more variables as it starts."""
    # Another thread may unset a variable meanwhile, and then `os.environ.items()` would raise.
    names = (name for name in os.environ if name not in _NEVER_SECRET)
    return _in_variables(tuple((name, os.environ.get(name, "")) for name in names))


@lru_cache(maxsize=4)
def _in_variables(variables: tuple[tuple[str, str], ...]) -> InEnvironment:
    values = {name: value.strip() for name, value in variables}
    secrets = {each for pair in values.items() for each in _in_variable(*pair)} - {""}
    suspects = {v for name, v in values.items() if is_random(v) and not is_id_name(name)}
    paths = {value for value in suspects if value.startswith("/")}
    return InEnvironment(*map(frozenset, (secrets, suspects - secrets - paths, values.values())))


def _in_variable(name: str, value: str) -> Iterator[str]:
    yield from in_text(value)
    if _URL.fullmatch(value):
        yield from in_url(value, configured=True)
        with suppress(ValueError):
            if is_credential(name, path := urlsplit(value).path.strip("/")) and not is_plain(path):
                yield path  # a webhook's address is all that it takes to use it
    elif is_credential(name, value):
        yield value


def in_url(url: str, *, configured: bool = False) -> Iterator[str]:
    """A URL's password and secret parameters. A `configured` one holds no asker's data."""
    with suppress(ValueError):
        parts = urlsplit(url)
        user = unquote(parts.username or "")
        yield unquote(parts.password or "") or ("" if is_plain(user) else user)
        for name, value in parse_qsl(parts.query):
            looks_like_one = is_credential(name, value) or (
                is_random(value) and not is_id_name(name)
            )
            if is_secret_name(name) or (configured and looks_like_one):
                yield value


def in_headers(headers: Mapping[str, str]) -> Iterator[str]:
    """The credentials that a request signs in with, or that a response hands out."""
    for name, value in headers.items():
        if name.lower().endswith("cookie"):
            values = (pair.partition("=")[2].strip() for pair in value.split(";"))
            yield from (each for each in values if not is_plain(each))
        elif is_credential(name, value):
            yield from without_scheme(value)


def without_scheme(header: str) -> list[str]:
    """A header's value without a scheme such as `Bearer`. Of `Basic`, also the password in it."""
    scheme, _, secret = header.rpartition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(secret).decode().partition(":")
            return [secret, password or user]  # some services take their key as the user
    return [secret]


def in_text(text: str) -> Iterator[str]:
    """The credentials inside a longer text."""
    return (found[1] for found in embedded(text))


@lru_cache(maxsize=128)  # each request of an agent repeats its prompt and its tools' descriptions
def embedded(text: str) -> tuple[re.Match[str], ...]:
    """A match for each credential inside the text. The credential is its first group."""
    matches = [found for pattern in _EMBEDDED for found in pattern.finditer(text)]
    # Two of the searches are slow on a long prompt, so a quicker one says whether each is needed.
    prefixed = _PREFIXED.finditer(text) if _PREFIX.search(text) else ()
    matches += [found for found in (*prefixed, *_WEBHOOK.finditer(text)) if is_random(found[1])]
    for found in _NAMED.finditer(text) if _NAMED_IN_LOWER_CASE.search(text.casefold()) else ():
        start = _NAME_BEFORE.findall(text, max(0, found.start() - 32), found.start())[0]
        name = start + re.split(r"\W", found[0])[0]
        is_words_or_code = is_plain(found[1]) or _CODE.search(found[1])
        if is_secret_name(name) and not is_words_or_code:
            matches.append(found)
    return tuple(found for found in matches if not _STAND_IN.fullmatch(found[1]))
