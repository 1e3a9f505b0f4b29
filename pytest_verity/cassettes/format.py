"""The cassette file: vcrpy's YAML, with `verity` keys that vcrpy ignores."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_verity.cassettes.text import one_line, parse, scalar, spread
from pytest_verity.errors import VerityError
from pytest_verity.files import shown

VERSION = 1

# Just what `dump` writes for our own calls. Reading that as YAML takes three times as long.
_HEAD = re.compile(rf"verity: {VERSION}\n(?:reprompt: ([A-Z])\n)?interactions:\n")
_OWN_CALL = re.compile(
    r"""- verity: \|-
((?:    .++\n)++)  request:
    method: "POST"
    uri: "([\w:/.]+)"
    headers: \{\}
    body: \|-
      (\S.*+(?:\n      .++)*+)
  response:
    status: \{code: 200, message: "OK"\}
    headers: \{"content-type": \["application/json"\]\}
    body:
      string: \|-
        (\S.*+(?:\n        .++)*+)
"""
)


class CassetteError(VerityError):
    """A cassette can't be read, written or replayed."""


class MissingCassetteError(CassetteError):
    """A call has to be replayed, and there is no cassette."""


class StaleCassetteError(CassetteError):
    """The cassette was recorded for other inputs. The message has the diff."""


class DamagedCassetteError(CassetteError):
    """The file holds no usable recording, so nothing is lost by recording over it."""


@dataclass(slots=True, eq=False)
class Exchange:
    """One request and its response. `notes` has its `kind`, and all else that HTTP doesn't say."""

    notes: dict[str, Any]
    method: str
    uri: str
    request: str | bytes
    response: str | bytes
    status: int = 200
    reason: str = "OK"
    headers: dict[str, list[str]] = field(default_factory=dict)  # of the response


@dataclass(slots=True)
class Cassette:
    """What was recorded for one case or test."""

    exchanges: list[Exchange]
    reprompt: str | None = None  # the threshold that it was recorded under


def dump(cassette: Cassette) -> str:
    """The text of a cassette's file."""
    lines = [f"verity: {VERSION}"]
    if cassette.reprompt:
        lines.append(f"reprompt: {cassette.reprompt}")
    lines.append("interactions:" if cassette.exchanges else "interactions: []")
    for exchange in cassette.exchanges:
        lines += [
            f"- verity: {scalar(spread(exchange.notes, 3), ' ' * 4)}",
            "  request:",
            f"    method: {one_line(exchange.method)}",
            f"    uri: {one_line(exchange.uri)}",
            "    headers: {}",
            f"    body: {scalar(exchange.request, ' ' * 6)}",
            "  response:",
            f"    status: {{code: {exchange.status}, message: {one_line(exchange.reason)}}}",
            f"    headers: {one_line(exchange.headers)}",
            "    body:",
            f"      string: {scalar(exchange.response, ' ' * 8)}",
        ]
    # vcrpy's own version comes last, so that a file which was cut short can be told.
    return "\n".join([*lines, "version: 1", ""])


def load(path: Path) -> Cassette | None:
    """The cassette at `path`, or None if there is no file."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise CassetteError(f"the cassette {shown(path)} can't be read: {error.strerror}") from None
    try:
        return _as_dumped(content) or _as_yaml(content)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _diagnosis(content, shown(path)) from None


def _as_dumped(content: bytes) -> Cassette | None:
    """A cassette of our own calls that nothing has reformatted. None for any other."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return None
    if (head := _HEAD.match(text)) is None:
        return None
    exchanges, position = [], head.end()
    while found := _OWN_CALL.match(text, position):
        request, response = found[3].replace("\n      ", "\n"), found[4].replace("\n        ", "\n")
        headers = {"content-type": ["application/json"]}
        notes = _notes(found[1])
        exchanges.append(Exchange(notes, "POST", found[2], request, response, headers=headers))
        position = found.end()
    return Cassette(exchanges, head[1]) if exchanges and text[position:] == "version: 1\n" else None


def _notes(text: str) -> dict[str, Any]:
    notes: dict[str, Any] = json.loads(text)
    if not isinstance(notes["kind"], str):
        raise ValueError
    return notes


def _as_yaml(content: bytes) -> Cassette:
    document = parse(content)
    if int(document["verity"]) != VERSION or "version" not in document:
        raise ValueError
    exchanges = []
    for interaction in document["interactions"]:
        request, response = interaction["request"], interaction["response"]
        notes = _notes(interaction["verity"])
        bodies = request["body"], response["body"]["string"]
        if not all(isinstance(body, str | bytes) for body in bodies):
            raise ValueError
        status = int(response["status"]["code"]), response["status"]["message"]
        exchanges.append(
            Exchange(
                notes, request["method"], request["uri"], *bodies, *status, response["headers"]
            )
        )
    return Cassette(exchanges, document.get("reprompt"))


def _diagnosis(content: bytes, name: str) -> CassetteError:
    if content.startswith(b"version https://git-lfs"):
        return CassetteError(
            f"the cassette {name} is a Git LFS pointer, not the recording. Run: git lfs pull"
        )
    version = re.search(rb"^verity: *(\d{1,9})\s", content, re.MULTILINE)
    if version and int(version[1]) > VERSION:
        return CassetteError(
            f"the cassette {name} has a newer format ({int(version[1])}) than this release "
            f"reads ({VERSION}). Upgrade pytest-verity"
        )
    if not content.strip():
        problem = "it is empty"
    elif re.search(rb"^(?:<{7}|>{7})(?: |\r?$)", content, re.MULTILINE):
        problem = "it has merge conflict markers"
    elif version is None:
        problem = "it was not written by pytest-verity"
    else:
        problem = "it is cut short, or was edited"
    return DamagedCassetteError(f"the cassette {name} is damaged: {problem}")
