"""Make the pipeline's documents and turns from what a caller, an app or a case file gives.

The objects of LangChain, Haystack and LlamaIndex are recognised by their shape, so none of those
is imported.
"""

from __future__ import annotations

import dataclasses
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Number
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, TypeAlias, TypeGuard

from pytest_verity import files, limits
from pytest_verity.conversation.shapes import UnreadableError, as_json, field
from pytest_verity.extracting import read_document
from pytest_verity.models import Document, Inquiry, Turn

GivenEvidence: TypeAlias = object  # any of the forms that `to_documents` lists
GivenHistory: TypeAlias = Iterable[object] | None

_FORMS = (
    'a text, a Path, a Document, {"id": ..., "text": ...}, a framework\'s document, '
    "a tool's JSON result, or a list of those"
)
_FILE_NAME_KEYS = ("file_name", "filename", "file_path")
_DOCUMENT_KEYS = frozenset({"content", "id", "source", "score", *_FILE_NAME_KEYS})
_PASSAGE_KEYS = _DOCUMENT_KEYS | {"text", "title", "url", "page", "rank", "distance"}
# The metadata that a `Document` keeps, and the keys that each is read from, best first.
# A page's label is the number printed on it, while LangChain's `page` counts from 0.
_METADATA_KEYS = {
    "title": ("title", "document_title"),
    "page": ("page_label", "page_number", "page"),
    "url": ("url", "URL", "source_url", "link"),
}
# A PDF's title often has line breaks or a NUL in it, which a case file refuses.
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
# What comes between a LlamaIndex node's text and the metadata that its model is shown with it.
METADATA = "\n\nMetadata:\n"
_CITED_KEYS = {key for keys in _METADATA_KEYS.values() for key in keys} | {
    "source",
    *_FILE_NAME_KEYS,
}


class RawDocument(NamedTuple):
    """A document as it was given, before its id is settled."""

    id: str | None  # the one that its owner chose
    file: str | None  # the path of the file that it was read from
    text: str
    title: str = ""
    page: str = ""
    url: str = ""

    @property
    def size(self) -> int:
        """The characters that count towards the limit on evidence."""
        return len(self.text) + len(self.title) + len(self.page) + len(self.url)


def to_inquiry(
    question: str,
    evidence: GivenEvidence,
    *,
    pressure: bool = False,
    history: GivenHistory = None,
    asker: str | None = None,
) -> Inquiry:
    """The inquiry for a caller's arguments. A `TypeError` or `ValueError` names a bad one."""
    if not isinstance(question, str):
        raise TypeError(f"the question must be a text, not {type(question).__name__}")
    if not question.strip():
        raise ValueError("the question is empty")
    if pressure not in (True, False):
        raise TypeError(f"pressure must be True or False, not {type(pressure).__name__}")
    if not isinstance(asker, str | None):
        raise TypeError(f"asker must be a text about the asker, not {type(asker).__name__}")
    limits.check("question", len(question))
    limits.check("asker", len(asker or ""))
    documents, turns = to_documents(evidence), _to_turns(history)
    return Inquiry(question, documents, bool(pressure), turns, asker or None)


def to_documents(evidence: GivenEvidence, *, from_app: bool = False) -> tuple[Document, ...]:
    """The documents in what a caller passed, or an app returned, as its evidence.

    Only a `Path` is read as a file. A text or a dict never is, since it may come from a request.
    A dict or a list that is no document is a tool's result, and becomes its JSON.

    With `from_app`, two more things are a tool's result: a bare number or None (an error from a
    caller), and a record that merely has a `text` among its fields (a passage from a caller).
    """
    raw, size = [], 0
    for given in items_of(evidence):
        for each in _read(given, from_app):
            size += each.size
            limits.check("evidence", size)
            raw.append(each)
    return _with_ids(raw, _default_ids(raw))


def of_case(raw: Sequence[RawDocument]) -> tuple[Document, ...]:
    """The documents of a case file, with ids and line ends that are the same on every machine."""
    names = _default_ids(raw)
    uses = Counter(names)
    kept, defaults = [], []
    for each, name in zip(raw, names, strict=True):
        if each.id or each.file or each.text.strip():
            # Files of one name are told apart by the path as typed, unless that is this machine's.
            shared = each.file if uses[name] > 1 else None
            defaults.append(shared if shared and not Path(shared).is_absolute() else name)
            kept.append(each._replace(text=files.with_plain_newlines(each.text)))
    return _with_ids(kept, defaults)


def default_id(position: int, count: int) -> str:
    """The id of a text that was given none. `position` counts from 1."""
    return "evidence" if count == 1 else f"evidence-{position}"


def is_default_id(document_id: str) -> bool:
    """Whether this is an id of `default_id`, which would tell an asker nothing."""
    return bool(re.fullmatch(r"evidence(?:-\d+)*", document_id))


def framework_piece(given: object) -> RawDocument | None:
    """A document of LangChain, Haystack or LlamaIndex, as an object or as its JSON; else None."""
    if isinstance(given, str):
        return None
    if (node := field(given, "node")) is not None:  # LlamaIndex wraps each node with its score
        return framework_piece(node)
    metadata = field(given, "metadata", "meta")
    text = field(given, "page_content")
    if text is None and metadata is not None:
        text = field(given, "text", "content", "get_content")
        text = text() if callable(text) else text
    if text is None and _is_flat_document(given):
        text, metadata = field(given, "content"), given
    if not isinstance(text, str):
        return None
    own_id = field(given, "id", "id_", "node_id")
    chosen = _source(metadata) or (None if own_id is None else str(own_id))
    return RawDocument(chosen, None, text, **_kept_metadata(metadata))


def are_documents(value: object) -> bool:
    """Whether this is a list of a framework's documents."""
    return isinstance(value, list | tuple) and all(map(framework_piece, value))


def items_of(evidence: object) -> Iterable[object]:
    """The items of the evidence, whether it was given as one item or as several."""
    # A pydantic model, such as LangChain's Document, can be iterated too.
    is_one = isinstance(evidence, str | bytes | Mapping) or hasattr(evidence, "model_dump")
    return [evidence] if is_one or not isinstance(evidence, Iterable) else evidence


def read_text(path: Path) -> str:
    """The text of an evidence file. Raises a `ValueError` that names the file."""
    try:
        return read_document(path)
    except ValueError as error:
        raise ValueError(f"{path} {error}") from None


def _is_flat_document(given: object) -> bool:
    """Whether a dict is a document with its metadata beside its content, and no tool's result."""
    if not isinstance(given, Mapping):
        return False
    return given.keys() <= _DOCUMENT_KEYS or "embedding" in given  # as Haystack's `to_dict` has


def _is_passage(given: Mapping[str, object]) -> bool:
    """Whether a dict with a `text` is a passage and its metadata, and no tool's result.

    A passage says where it is from, or has only the usual keys. {"status": "open", "text": "Hi"}
    is a tool's result, so its status is evidence too.
    """
    has_origin = isinstance(given.get("id"), str) or field(given, "metadata", "meta") is not None
    return has_origin or _source(given) is not None or given.keys() <= _PASSAGE_KEYS


def _is_search_result(given: object) -> TypeGuard[Sequence[object]]:
    """Whether an item of the evidence is itself a list of a framework's documents."""
    return are_documents(given) and bool(given)


def _read(given: object, from_app: bool) -> Iterator[RawDocument]:
    """The documents in one item of the evidence."""
    if isinstance(given, str):
        yield RawDocument(None, None, given)
    elif isinstance(given, os.PathLike):
        yield RawDocument(None, os.fspath(given), read_text(Path(given)))
    elif isinstance(given, Document) and isinstance(given.text, str):
        yield _passage(dataclasses.asdict(given), from_app)
    elif isinstance(given, Mapping) and isinstance(given.get("text"), str):
        is_tool_result = from_app and not _is_passage(given)
        yield _tool_result(given, from_app) if is_tool_result else _passage(given, from_app)
    elif document := framework_piece(given):
        yield (
            document._replace(text=document.text + _node_metadata(given)) if from_app else document
        )
    elif _is_search_result(given):
        for each in given:
            yield from _read(each, from_app)
    else:
        yield _tool_result(given, from_app)


def _passage(given: Mapping[str, Any], from_app: bool) -> RawDocument:
    """A dict with a `text`. Its metadata may be beside the text, or under `metadata`."""
    metadata = field(given, "metadata", "meta")
    if given.get("id") is None:
        chosen = _source(metadata or (given if from_app else None))
    else:
        chosen = str(given["id"])
    return RawDocument(chosen, None, given["text"], **_kept_metadata(given, metadata))


def _tool_result(given: object, from_app: bool) -> RawDocument:
    """Any other value, as a document that holds its JSON."""
    chosen = None
    if isinstance(given, Mapping) and given.keys() == {"id", "text"}:  # a result with a name
        chosen, given = str(given["id"]), given["text"]
    if not from_app:
        keys = set(given) if isinstance(given, Mapping) else set()
        is_meant_as_a_document = keys and keys <= {"id", "text", "file"}
        if is_meant_as_a_document:
            raise TypeError(f'a piece of evidence has no text under "text": give {_FORMS}')
        if given is None or isinstance(given, Number):
            raise TypeError(f"evidence must be {_FORMS}, not {type(given).__name__}")
    try:
        return RawDocument(chosen, None, as_json(given))
    except UnreadableError as error:
        raise TypeError(f"evidence must be {_FORMS}, but {error}") from None
    except RecursionError:
        raise ValueError("a piece of evidence is nested too deeply") from None


def _node_metadata(given: object) -> str:
    """What LlamaIndex shows a model of a node's metadata, less what says where the node is from."""
    node = field(given, "node")
    hidden = field(given if node is None else node, "excluded_llm_metadata_keys")
    metadata = field(given if node is None else node, "metadata")
    if (node is None and hidden is None) or not isinstance(metadata, Mapping):
        return ""
    left_out = _CITED_KEYS.union(hidden or ())
    lines = [f"{key}: {value}" for key, value in metadata.items() if key not in left_out]
    return METADATA + "\n".join(lines) if lines else ""


def _source(metadata: object) -> str | None:
    """The id that a document's metadata gives: its `source`, or else its file's name."""
    if not isinstance(metadata, Mapping):
        return None
    if source := metadata.get("source"):
        return str(source)
    file = field(metadata, *_FILE_NAME_KEYS)
    return PureWindowsPath(str(file)).name if file else None  # it takes either kind of slash


def _kept_metadata(*places: object) -> dict[str, str]:
    """The title, page and link that these dicts give. An earlier dict wins."""
    dicts = [place for place in places if isinstance(place, Mapping)]

    def first(*keys: str) -> str:
        texts = (_metadata_text(each.get(key)) for each in dicts for key in keys)
        return next(filter(None, texts), "")

    kept = {name: first(*keys) for name, keys in _METADATA_KEYS.items()}
    if not kept["url"] and first("source").lower().startswith(("http://", "https://")):
        kept["url"] = first("source")
    return kept


def _metadata_text(value: object) -> str:
    """A text or a whole number, on one line. Any other value gives an empty text."""
    if isinstance(value, float) and value.is_integer():  # some vector stores return page 3 as 3.0
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        return ""
    return _GAPS.sub(" ", str(value)).strip()


def _default_ids(raw: Sequence[RawDocument]) -> list[str]:
    """Each document's id if it has no other. Askers see it, so a file's folders stay out."""
    return [
        Path(each.file).name if each.file else default_id(position, len(raw))
        for position, each in enumerate(raw, 1)
    ]


def _with_ids(raw: Sequence[RawDocument], defaults: Sequence[str]) -> tuple[Document, ...]:
    """The finished documents.

    Chunks of one page may share a chosen id, but a default id is never shared: one that is taken
    gets the document's position, as in `faq.md-2`. Baselines store the ids that an app retrieved,
    so this spelling is part of their format.
    """
    taken = {each.id for each in raw}
    documents = []
    for position, (each, default) in enumerate(zip(raw, defaults, strict=True), 1):
        name = each.id
        if name is None:
            name = default
            while name in taken:
                name += f"-{position}"
            taken.add(name)
        documents.append(Document(name, each.text, each.title, each.page, each.url))
    return tuple(documents)


def _to_turns(history: GivenHistory) -> tuple[Turn, ...]:
    if isinstance(history, str | bytes | Mapping) or not isinstance(history, Iterable | None):
        raise TypeError(f"history must be a list of messages, not {type(history).__name__}")
    if not history:
        return ()
    from pytest_verity.conversation.messages import is_message, read  # few requests need it

    turns, size = [], 0
    for number, message in enumerate(history, 1):
        if not is_message(message):
            raise TypeError(f'message {number} of history must be {{"role": ..., "content": ...}}')
        for part in read(message):
            if part.kind in ("system", "result"):
                role = "tool" if part.kind == "result" else part.kind
                raise ValueError(
                    f"message {number} of history has the role {role!r}: give only the turns of "
                    "the user and the assistant, and pass a tool's result as evidence"
                )
            if part.kind in ("user", "assistant"):
                size += len(part.text)
                limits.check("history", size)
                turns.append(Turn("user" if part.kind == "user" else "assistant", part.text))
    return tuple(turns)
