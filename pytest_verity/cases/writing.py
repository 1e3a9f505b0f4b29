"""Cases as YAML that a person can edit, and that loads back unchanged."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from pytest_verity.cases.case import Case, Expected
from pytest_verity.cases.loading import SUFFIXES
from pytest_verity.cases.schema import RULED_STATUSES, UNCONFIRMED
from pytest_verity.cases.yaml_tree import TYPED_SCALAR
from pytest_verity.documents import default_id
from pytest_verity.errors import VerityError
from pytest_verity.models import Document, Ruling, ToolCall

# What YAML would fold or turn into a newline, or a terminal would obey, unless it is escaped.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff]")
ID_CHARACTERS = 60


class _Inline(list[str]):
    """A list that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = None
    if _ESCAPED.search(text):
        style = '"'
    elif "\n" in text:
        style = "|"
    elif TYPED_SCALAR.match(text):
        style = "'"  # PyYAML follows YAML 1.1, and would leave `1e3` bare
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _inline(dumper: _Dumper, items: _Inline) -> yaml.Node:
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(_Inline, _inline)


def case_file(output: Path, default_stem: str) -> Path:
    """The file that `--output` means: itself, or one in that folder. Raises `VerityError`."""
    if output.suffix.lower() in SUFFIXES:
        return output
    # `-o cases.json` must not make a folder of that name.
    if not output.is_dir() and (output.exists() or output.suffix[1:].isalpha()):
        raise VerityError(f"--output needs a .yaml file or a folder, and {output} is neither")
    return output / f"{default_stem}.yaml"


def id_for(question: str) -> str:
    """An id that says what a case asks, in any script: `when-does-the-pool-close`."""
    text = re.sub("['’]", "", unicodedata.normalize("NFKC", question).lower())
    # A regular expression's `\w` would leave out the vowel signs of Hindi or Thai.
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    name = "-".join(words.split())
    if len(name) > ID_CHARACTERS:
        cut = name.rfind("-", ID_CHARACTERS // 2, ID_CHARACTERS + 1)
        name = name[: cut if cut > 0 else ID_CHARACTERS]
    return name or "case"


def to_yaml(cases: Sequence[Case], *, comment: str = "") -> str:
    """The text of a case file, with its evidence inline and `comment` at the top."""
    heading = "".join(
        f"# {_ESCAPED.sub(' ', line)}".rstrip() + "\n" for line in comment.splitlines()
    )
    return heading + "---\n".join(_dump(_entry(case)) for case in cases)


def _dump(entry: dict[str, Any]) -> str:
    return yaml.dump(entry, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)


def _entry(case: Case) -> dict[str, Any]:
    is_unlabelled = case.expected == Expected()
    return _present(
        id=case.id,
        category=case.category,
        target=case.target,
        history=[{"role": turn.role, "content": turn.content} for turn in case.history] or None,
        question=case.question,
        evidence=None if case.documents is None else _evidence(case.documents),
        evidence_is_fallback=case.evidence_is_fallback or None,
        inputs=dict(case.inputs) or None,
        asker=case.asker,
        pressure=case.pressure or None,
        answer=case.answer,
        tags=_Inline(case.tags) or None,
        notes=case.notes,
        samples=case.samples,
        confirmed=None if case.confirmed or is_unlabelled else False,
        expected={"decision": UNCONFIRMED} if is_unlabelled else _expected(case.expected),
        overrule=list(map(_ruling, case.overrule)) or None,
    )


def _expected(expected: Expected) -> dict[str, Any]:
    known = _present(
        decision=_one_or_more(expected.decisions),
        grade=_one_or_more(expected.grades),
        contains=_Inline(expected.contains) or None,
        excludes=_Inline(expected.excludes) or None,
        retrieved=_Inline(expected.retrieved) or None,
        says=_Inline(expected.says) or None,
        reference=expected.reference,
        criteria=list(expected.criteria) or None,
        tools=list(map(_call, expected.tools)) or None,
        not_tools=list(map(_call, expected.not_tools)) or None,
        min_passes=expected.min_passes,
    )
    return {**known, **expected.custom}


def _call(call: ToolCall) -> str | dict[str, Any]:
    return {"name": call.name, "arguments": dict(call.arguments)} if call.arguments else call.name


def _ruling(ruling: Ruling) -> dict[str, str]:
    word = next(word for word, status in RULED_STATUSES.items() if status is ruling.status)
    return {"claim": ruling.words, "as": word, "reason": ruling.reason}


def _present(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _one_or_more(values: Sequence[object]) -> str | _Inline | None:
    return str(values[0]) if len(values) == 1 else _Inline(map(str, values)) or None


def _evidence(documents: Sequence[Document]) -> object:
    entries = [
        _document(document, default_id(position, len(documents)))
        for position, document in enumerate(documents, 1)
    ]
    is_one_text = len(entries) == 1 and isinstance(entries[0], str)
    return entries[0] if is_one_text else entries or ""


def _document(document: Document, default: str) -> str | dict[str, Any]:
    """The document's bare text where that loads back the same, and otherwise a mapping."""
    if document == Document(default, document.text) and document.text.strip():
        return document.text
    return _present(
        id=document.id,
        title=document.title or None,
        page=document.page or None,
        url=document.url or None,
        text=document.text,
    )
