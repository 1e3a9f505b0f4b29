"""The values that tools write into one cell: JSON, Python's printed form, documents and answers."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections import Counter
from typing import Any

from pytest_verity.cases import layouts
from pytest_verity.cases.schema import WrittenDocument
from pytest_verity.cases.yaml_tree import typed
from pytest_verity.conversation import messages
from pytest_verity.conversation.shapes import field, listed
from pytest_verity.documents import framework_piece

_PYTHON_TEXT = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_PYTHON_NAMES = {"nan": None, "object": None}  # as in `array([...], dtype=object)`


def unpacked(cell: Any) -> Any:
    """The list or the object that a text holds, as JSON or as Python prints it. Else the cell."""
    text = cell.strip() if isinstance(cell, str) else ""
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return cell
    for parse in (json.loads, _python_value):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = parse(text)
            json.dumps(value, ensure_ascii=False).encode()
        except (ValueError, SyntaxError, TypeError, KeyError, RecursionError, MemoryError):
            continue
        return value
    return cell


def _python_value(text: str) -> Any:
    """NumPy prints no commas between a list's items: `['One.' 'Two.']`."""
    tokens = re.sub(
        rf"({_PYTHON_TEXT.pattern}|\}})(\s+(?=['\"{{]))?",
        lambda found: found[1] + ("," if found[2] else ""),
        text,
    )
    return _evaluated(ast.parse(tokens, mode="eval").body)


def _evaluated(node: Any) -> Any:
    """Nothing is run: `Document(page_content='...')` is read as a dict of its keywords."""
    if isinstance(node, ast.List):
        return list(map(_evaluated, node.elts))
    if isinstance(node, ast.Dict):
        return dict(zip(map(_evaluated, node.keys), map(_evaluated, node.values), strict=True))
    if isinstance(node, ast.Call):
        keywords = {each.arg: _evaluated(each.value) for each in node.keywords}
        return _evaluated(node.args[0]) if node.args else keywords
    return _PYTHON_NAMES[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def as_text(value: Any) -> str:
    """A text without the space around it, or any other value as JSON."""
    return value.strip() if isinstance(value, str) else json.dumps(typed(value), ensure_ascii=False)


def answer_text(value: Any) -> str:
    """The text of an answer that may be a message, a chat, or an object around one."""
    if messages.is_message(value) or messages.is_conversation(value):
        return messages.last_said(messages.read(value)).strip()
    if isinstance(value, list) and all(field(block, "text") for block in value):
        return "\n".join(as_text(block["text"]) for block in value)
    if isinstance(value, dict):
        inner = field(value, *layouts.ANSWER_KEYS, "messages")
        if inner is not None or len(value) == 1:
            return answer_text(next(iter(value.values())) if inner is None else inner)
    return "" if value is None else as_text(value)


def as_documents(evidence: Any) -> list[Any]:
    """Evidence as a case file has it. Chunks of one page are numbered, since ids must differ."""
    documents = []
    uses: Counter[str] = Counter()
    for given in listed(evidence):
        document = given
        if isinstance(given, dict) and not given.keys() <= WrittenDocument.model_fields.keys():
            piece = framework_piece(given)
            document = piece._asdict() if piece else as_text(given)
        if isinstance(document, dict) and isinstance(name := document.get("id"), str):
            uses[name] += 1
            document = {**document, "id": f"{name} ({uses[name]})" if uses[name] > 1 else name}
        documents.append(document)
    return documents
