"""The cassette file: vcrpy's YAML, with `verity` keys that vcrpy ignores.

Evidence is stored once: where a call has the same as an earlier one, its notes give that
interaction's number in place of the texts.
"""

from __future__ import annotations

import base64
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pytest_verity import migrate
from pytest_verity.errors import VerityError
from pytest_verity.files import LFS_POINTER, git_fault, shown, write_atomically

VERSION = 3

ExchangePlace = tuple[Path, int]  # a cassette, and an exchange's place in it

_SAME_AS = "same_as_interaction"

# What YAML forbids in a file, or reads as a line break.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
# What a block would lose, or an editor would trim.
_UNFIT_FOR_A_BLOCK = re.compile(r"[\x00-\x08\x0b-\x1f]|\A\s|[ \t](?:\n|\Z)|\A\Z")

_TO_JSON = json.JSONEncoder(ensure_ascii=False).encode

# Just what `dump` writes for bodies that are text. Reading that as YAML takes three times as long.
_HEAD = re.compile(rf"verity: ([1-{VERSION}])\n(?:reprompt: ([A-Z])\n)?interactions:\n")
_INTERACTION = re.compile(
    r"""- verity: \|-
(?P<notes>(?:    .++\n)++)  request:
    method: "(?P<method>\w+)"
    uri: "(?P<uri>[^"\\\n]+)"
    headers: \{\}
    body: (?P<request>""\n|\|[-+]?\n      \S.*+\n(?:      .++\n|\n)*+)  response:
    status: \{code: (?P<status>\d+), message: "(?P<reason>[^"\\\n]*)"\}
    headers: (?P<headers>\{.*\})
    body:
      string: (?P<response>""\n|\|[-+]?\n        \S.*+\n(?:        .++\n|\n)*+)"""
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
    origin: ExchangePlace | None = None  # None unless it was read from a file

    @property
    def is_apps(self) -> bool:
        """Whether it is a request of the user's app, and none of the pipeline's calls."""
        return bool(self.notes["kind"] == "app")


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
    for exchange, notes in zip(cassette.exchanges, _sharing_evidence(cassette), strict=True):
        lines += [
            f"- verity: {_scalar(spread(notes, 3), ' ' * 4)}",
            "  request:",
            f"    method: {one_line(exchange.method)}",
            f"    uri: {one_line(exchange.uri)}",
            "    headers: {}",
            f"    body: {_scalar(exchange.request, ' ' * 6)}",
            "  response:",
            f"    status: {{code: {exchange.status}, message: {one_line(exchange.reason)}}}",
            f"    headers: {one_line(exchange.headers)}",
            "    body:",
            f"      string: {_scalar(exchange.response, ' ' * 8)}",
        ]
    # vcrpy's own version comes last, so that a file which was cut short can be told.
    return "\n".join([*lines, "version: 1", ""])


def _sharing_evidence(cassette: Cassette) -> list[dict[str, Any]]:
    """Each exchange's notes, with evidence that was given before replaced by its number."""
    evidence = [each.notes.get("inputs", {}).get("evidence") for each in cassette.exchanges]
    shared = []
    for index, exchange in enumerate(cassette.exchanges):
        notes = exchange.notes
        if evidence[index] and (first := evidence.index(evidence[index])) < index:
            notes = notes | {"inputs": notes["inputs"] | {"evidence": {_SAME_AS: first + 1}}}
        shared.append(notes)
    return shared


# We write the YAML ourselves. PyYAML's C emitter escapes emoji, and its Python emitter takes
# longer than a fast model's reply.


def one_line(value: object) -> str:
    """JSON on one line, which is YAML as well."""
    text = _TO_JSON(value)
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def spread(value: object, depth: int, indent: str = "") -> str:
    """JSON with a line for each item, `depth` levels down. Lists of numbers keep to one line."""
    inner = indent + "  "
    if depth and value and isinstance(value, dict):
        lines = [
            f"{one_line(key)}: {spread(item, depth - 1, inner)}" for key, item in value.items()
        ]
        opening, closing = "{}"
    elif depth and isinstance(value, list) and any(isinstance(i, str | dict) for i in value):
        lines = [spread(item, depth - 1, inner) for item in value]
        opening, closing = "[]"
    else:
        return one_line(value)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _scalar(value: str | bytes, indent: str) -> str:
    """A YAML scalar: a literal block wherever one keeps the text."""
    if isinstance(value, bytes):
        return "!!binary " + _scalar(base64.encodebytes(value).decode(), indent)
    if _UNFIT_FOR_A_BLOCK.search(value) or _UNPRINTABLE.search(value):
        return one_line(value)
    chomping = "+" if value.endswith("\n\n") else "" if value.endswith("\n") else "-"
    lines = value.removesuffix("\n").split("\n")
    return f"|{chomping}\n" + "\n".join(line and indent + line for line in lines)


def load(path: Path) -> Cassette | None:
    """The cassette at `path`, or None if there is no file. Raises `CassetteError`."""
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise CassetteError(f"the cassette {shown(path)} can't be read: {error.strerror}") from None
    try:
        version, cassette = _as_dumped(content) or _as_yaml(content)
        for place, each in enumerate(cassette.exchanges):
            each.origin = path, place
            each.notes = migrate.exchange_notes(version, each.notes)
            each.headers = migrate.response_headers(version, each.headers, each.response)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _diagnosis(content, shown(path)) from None
    return cassette


def save(path: Path, cassette: Cassette) -> None:
    """Write the cassette in one step. Raises `CassetteError`."""
    try:
        write_atomically(path, dump(cassette))
    except OSError as error:
        problem = f"the cassette {shown(path)} can't be written: {error.strerror}"
        raise CassetteError(problem) from None


def _as_dumped(content: bytes) -> tuple[int, Cassette] | None:
    """The fast way to a file's format and cassette. None unless it is just as `dump` wrote it.

    A body in base64 or in quotation marks leaves the whole file to `_as_yaml`.
    """
    with suppress(ValueError):
        text = content.decode()
        if (head := _HEAD.match(text)) is None:
            return None
        exchanges: list[Exchange] = []
        position = head.end()
        while found := _INTERACTION.match(text, position):
            notes = _notes(found["notes"], exchanges)
            request = found["method"], found["uri"], _block(found["request"], 6)
            response = _block(found["response"], 8), int(found["status"]), found["reason"]
            exchanges.append(Exchange(notes, *request, *response, json.loads(found["headers"])))
            position = found.end()
        if exchanges and text[position:] == "version: 1\n":
            return int(head[1]), Cassette(exchanges, head[2])
    return None


def _block(scalar: str, indent: int) -> str:
    """The text of one of `_scalar`'s blocks, or of its empty text."""
    style, _, text = scalar.replace("\n" + " " * indent, "\n").partition("\n")
    return text if style == "|+" else text.rstrip("\n") + "\n" * (style == "|")


def _notes(text: str, earlier: list[Exchange]) -> dict[str, Any]:
    notes: dict[str, Any] = json.loads(text)
    if not isinstance(notes["kind"], str):
        raise ValueError
    evidence = notes.get("inputs", {}).get("evidence")
    if isinstance(evidence, dict) and _SAME_AS in evidence:
        notes["inputs"]["evidence"] = earlier[evidence[_SAME_AS] - 1].notes["inputs"]["evidence"]
    return notes


@cache
def _yaml_and_loader() -> tuple[Any, type]:
    """PyYAML, and its fastest loader that reads every scalar as text, or as `!!binary`."""
    import yaml

    # pytester imports yaml afresh for each run, while the C parser keeps the first one's classes.
    first: Any = getattr(getattr(yaml, "_yaml", None), "yaml", yaml)
    loader: Any = type("Loader", (getattr(first, "CBaseLoader", first.BaseLoader),), {})
    loader.add_constructor("tag:yaml.org,2002:binary", lambda _, node: base64.b64decode(node.value))
    return first, loader


def _as_yaml(content: bytes) -> tuple[int, Cassette]:
    """The format and the cassette of any file that is sound."""
    yaml, loader = _yaml_and_loader()
    try:
        document = yaml.load(content, loader)
    except yaml.YAMLError as error:
        raise ValueError from error
    version, is_cut_short = int(document["verity"]), "version" not in document
    if is_cut_short or not 1 <= version <= VERSION:
        raise ValueError
    exchanges: list[Exchange] = []
    for interaction in document["interactions"]:
        request, response = interaction["request"], interaction["response"]
        notes = _notes(interaction["verity"], exchanges)
        bodies = request["body"], response["body"]["string"]
        if not all(isinstance(body, str | bytes) for body in bodies):
            raise ValueError
        status = int(response["status"]["code"]), response["status"]["message"]
        exchanges.append(
            Exchange(
                notes, request["method"], request["uri"], *bodies, *status, response["headers"]
            )
        )
    return version, Cassette(exchanges, document.get("reprompt"))


def _diagnosis(content: bytes, name: str) -> CassetteError:
    """The error for an unreadable file. Only a `DamagedCassetteError` may be recorded over."""
    left_by_git = git_fault(content)
    if left_by_git == LFS_POINTER:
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
    elif left_by_git:
        problem = f"it {left_by_git}"
    elif version is None:
        problem = "it was not written by pytest-verity"
    else:
        problem = "it is cut short, or was edited"
    return DamagedCassetteError(f"the cassette {name} is damaged: {problem}")
