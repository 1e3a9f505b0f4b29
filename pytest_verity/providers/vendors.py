"""Whose server an address is, which decides the keys that it gets and whether it is trusted."""

from __future__ import annotations

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from pytest_verity.errors import SettingsError

ANY_SERVERS_KEY = "LLM_API_KEY"
ENTRA_TOKEN = "AZURE_OPENAI_AD_TOKEN"

_LABEL = r"[a-z0-9-]+"
_AWS_REGION = r"[a-z]+(?:-[a-z]+)+-\d"


class Vendor(NamedTuple):
    """A service whose keys have variables of their own."""

    hosts: str  # a regular expression for the whole host name
    keys: tuple[str, ...]  # its variables, best first
    is_trusted: bool = False  # its models get `verity_trust = full` where that is unset
    address_variable: str = ""  # where its SDK's users name a gateway that takes these keys


OPENAI = Vendor(rf"(?:{_LABEL}\.)?api\.openai\.com", ("OPENAI_API_KEY",), True, "OPENAI_BASE_URL")
AZURE = Vendor(
    rf"(?:{_LABEL}\.)+(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)"
    rf"|{_LABEL}\.api\.cognitive\.microsoft\.com",
    ("AZURE_OPENAI_API_KEY", ENTRA_TOKEN),
    True,
    "AZURE_OPENAI_ENDPOINT",
)
HUGGING_FACE = Vendor(
    rf"(?:{_LABEL}\.)+(?:huggingface\.co|endpoints\.huggingface\.cloud)", ("HF_API_KEY", "HF_TOKEN")
)
_VENDORS = (
    AZURE,
    HUGGING_FACE,
    Vendor(r"api\.anthropic\.com", ("ANTHROPIC_API_KEY",), True),
    Vendor(r"generativelanguage\.googleapis\.com", ("GEMINI_API_KEY",), True),
    Vendor(
        rf"bedrock-runtime\.{_AWS_REGION}\.amazonaws\.com|bedrock-mantle\.{_AWS_REGION}\.api\.aws",
        ("AWS_BEARER_TOKEN_BEDROCK",),
        True,
    ),
    Vendor(r"api\.groq\.com", ("GROQ_API_KEY",)),
    Vendor(r"openrouter\.ai", ("OPENROUTER_API_KEY",)),
    OPENAI,  # last, since OPENAI_BASE_URL may name another vendor, whose own key then comes first
)


class Origin(NamedTuple):
    """What makes two addresses one server."""

    scheme: str
    host: str
    port: int


def origin_of(url: str) -> Origin | None:
    """The address's server, or None if it has no usable host and port."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    return Origin(parts.scheme, parts.hostname.removesuffix("."), port) if parts.hostname else None


def require_https(url: str) -> None:
    """Raise `SettingsError` for a vendor's host name over plain http."""
    origin = origin_of(url)
    if origin and origin.scheme != "https" and _vendor_named(origin.host):
        raise SettingsError(
            f"{origin.host} must be called over https, or anyone on the way could read the key: "
            "start the base URL with https://"
        )


def is_trusted(url: str) -> bool:
    """Whether the models at this address get `full` trust where none is set."""
    vendor = _owner(url)
    return vendor is not None and vendor.is_trusted


def serves(vendor: Vendor, url: str) -> bool:
    """Whether the address is the vendor's own, or the gateway that its variable names."""
    gateway = origin_of(os.environ.get(vendor.address_variable, ""))
    return _owner(url) is vendor or (gateway is not None and gateway == origin_of(url))


def key_variables(url: str) -> list[str]:
    """The environment variables whose key may be sent to this address, best first."""
    own = [variable for vendor in _VENDORS if serves(vendor, url) for variable in vendor.keys]
    return [*own, ANY_SERVERS_KEY]


def _owner(url: str) -> Vendor | None:
    origin = origin_of(url)  # only https shows that the server is who its name says
    return _vendor_named(origin.host) if origin and origin.scheme == "https" else None


def _vendor_named(host: str) -> Vendor | None:
    return next((each for each in _VENDORS if re.fullmatch(each.hosts, host)), None)
