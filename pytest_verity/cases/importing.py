"""Cases from the rows of a table: which column is which, and what its cells mean."""

from __future__ import annotations

import ast
import hashlib
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_verity.cases.case import CATEGORY_DECISIONS, EXPECTED_KEYS, Case
from pytest_verity.cases.loading import load_values
from pytest_verity.cases.problems import CaseError, Problem, quoted
from pytest_verity.cases.schema import UNCONFIRMED, keyword
from pytest_verity.cases.tables import Table, read_table
from pytest_verity.cases.yaml_tree import Map, typed
from pytest_verity.conversation import messages
from pytest_verity.conversation.shapes import UnreadableError
from pytest_verity.documents import framework_piece
from pytest_verity.errors import closest
from pytest_verity.files import Unreadable
from pytest_verity.models import Decision

# For each field, the columns that it is read from. The first with a value is used.
# `target` is not among them, and must never be: it names code to run, and a table is only data.
COLUMNS = {
    "id": ("id", "case_id", "test_id", "custom_id"),
    "category": ("category",),
    "question": ("question", "input", "user_input", "query", "prompt"),
    "evidence": (
        *("evidence", "evidence_text", "retrieval_context", "retrieved_contexts", "context"),
        *("contexts", "reference_contexts", "documents", "source_documents", "source_nodes"),
    ),
    # A whole chat, as its log has it.
    "messages": ("messages", "conversation", "conversations", "turns"),
    "history": ("history", "chat_history"),
    "asker": ("asker",),
    "pressure": ("pressure", "pressure_level"),
    "answer": ("answer", "actual_output", "response", "sample_output_text"),
    "tags": ("tags",),
    "notes": ("notes", "description"),
    **{
        name: (name, f"expected_{name}")
        for name in ("decision", "grade", "contains", "excludes", "says")
    },
    # A plain "retrieved" is what an app did, not what is right.
    "retrieved": ("expected_retrieved",),
}
# What other tools expect of an answer. We compare no texts, so it goes into the notes, for people.
_REFERENCE_COLUMNS = (
    *("reference", "reference_answer", "expected", "expected_output", "expected_answer", "ideal"),
    *("ground_truth", "ground_truths", "gold_answer", "correct_answer", "target", "assert"),
    "expected_outcome",
)
# LangSmith, Langfuse and OpenAI wrap their columns: `inputs.question`, `item.context`. What is
# under `outputs` is the reference answer, as are promptfoo's `__expected1`, `__expected2`...
_WRAPPED_INPUT = re.compile(r"(?:inputs?|item|body)_(.+)")
_WRAPPED_REFERENCE = re.compile(
    r"(?:expected_|reference_)?outputs?_(?:answer|output|response|result|message)|expected_?\d+"
)
_MAY_BE_WRAPPED = frozenset(_REFERENCE_COLUMNS).union(
    *(COLUMNS[name] for name in ("question", "evidence", "messages", "history"))
)

# What parts a list in one cell. A comma may belong to a phrase or a number, as in "34,500".
_SEPARATORS = {
    "tags": r"[,;|\n]",
    "decision": r"[,;|/\n]|\sor\s",
    "grade": r"[,;|/\n]|\sor\s",
    **dict.fromkeys(("contains", "excludes", "retrieved", "says"), r"[;|\n]"),
}
_PRESSURE_LEVELS = {"none": "false", "medium": "true", "high": "true"}
_DECISIONS = {**CATEGORY_DECISIONS, **{str(decision): decision for decision in Decision}}

# DeepEval joins a row's contexts with a bare `|`. One with spaces around it is a text's own.
_DEEPEVAL_CONTEXTS = ("retrieval_context", "context")
_JOINING_BAR = re.compile(r"(?<! )\||\|(?! )")
_MARKDOWN_TABLE = re.compile(r"^\s*\||\|\s*:?--|--:?\s*\|", re.MULTILINE)
_PYTHON_TEXT = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")


@dataclass(slots=True)
class Imported:
    """The cases of a table, and what became of each column."""

    cases: list[Case] = field(default_factory=list)
    used: dict[str, list[str]] = field(default_factory=dict)  # field: its columns
    in_notes: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)  # rows in which another column won
    duplicates: int = 0


def import_cases(
    path: Path,
    root: Path,
    mapping: Mapping[str, str],
    decision: str | None = None,
    *,
    dedupe: bool = False,
) -> Imported:
    """Read a table as cases. A row with no decision becomes an unconfirmed one.

    Args:
        path: A CSV, JSON, JSON Lines or YAML file.
        root: The project's folder, under which any evidence file must lie.
        mapping: The column of a field, in place of its usual ones. An empty name means none.
        decision: For rows with no decision, and no category that implies one.
        dedupe: Leave out a row that repeats an earlier one.

    Raises:
        CaseError: With every fault of every row.
    """
    usual = {column for columns in (*COLUMNS.values(), _REFERENCE_COLUMNS) for column in columns}
    known = usual | {_usual_name(column) for column in mapping.values() if column}
    try:
        table = read_table(path, lambda cell: _usual_name(cell[:200]) in known)
    except Unreadable as error:
        raise CaseError([Problem(path, error.line, f"the file {error}")]) from None
    imported = _assign_columns(table, mapping)
    _check_columns(path, table, imported.used, mapping)
    entries, seen = [], set()
    for number, (line, row) in enumerate(table.rows, 1):
        try:
            values = _values(row, imported, wants_answer="answer" not in mapping)
        except ValueError as error:
            table.faults.append((line, str(error)))
            continue
        implied = _DECISIONS.get(keyword(str(values.get("category", ""))))
        values.setdefault("decision", str(implied or decision or UNCONFIRMED))
        if dedupe:
            if (essence := _essence(values)) in seen:
                imported.duplicates += 1
                continue
            seen.add(essence)
        values.setdefault("id", f"{path.stem}-{number}")
        entries.append((line, _entry(values, line)))
    loaded = load_values(entries, table.faults, path, root)
    if loaded.faults:
        raise CaseError(loaded.faults)
    order = {str(entry["id"]).strip(): number for number, (_, entry) in enumerate(entries)}
    imported.cases = sorted(loaded.cases + loaded.unconfirmed, key=lambda case: order[case.id])
    return imported


def sample(cases: list[Case], count: int) -> list[Case]:
    """`count` of the cases, in their order: chosen as if at random, but the same on every run."""

    def lot(case: Case) -> bytes:
        return hashlib.sha256(f"{case.question}\n{case.line}".encode()).digest()

    chosen = {case.id for case in sorted(cases, key=lot)[:count]}
    return [case for case in cases if case.id in chosen]


def _name(column: str) -> str:
    """`Evidence Text`, `evidenceText` and `evidence.text` as `evidence_text`."""
    return keyword(re.sub(r"(?<=[a-z])(?=[A-Z])|[._]", " ", column))


def _usual_name(column: str) -> str:
    """The name without its wrapper: `inputs.question` as `question`."""
    name = _name(column)
    if _WRAPPED_REFERENCE.fullmatch(name):
        return "reference"
    wrapped = _WRAPPED_INPUT.fullmatch(name)
    return wrapped[1] if wrapped and wrapped[1] in _MAY_BE_WRAPPED else name


def _assign_columns(table: Table, mapping: Mapping[str, str]) -> Imported:
    columns = table.columns
    mapped = {_name(column) for column in mapping.values()}
    usual_names = {column: _usual_name(column) for column in columns if _name(column) not in mapped}

    def named(names: Iterable[str]) -> list[str]:
        return [column for name in names for column, usual in usual_names.items() if usual == name]

    used = {name: named(usual) for name, usual in COLUMNS.items()}
    for name in ("messages", "history"):  # a column of that name may hold a count or a remark
        used[name] = [
            column
            for column in used[name]
            if any(isinstance(_cell(name, row.get(column)), list) for _, row in table.rows)
        ]
    for name, wanted in mapping.items():
        used[name] = [column for column in columns if _name(column) == _name(wanted)]
    in_notes = named(_REFERENCE_COLUMNS)
    taken = {column for found in (*used.values(), in_notes) for column in found}
    return Imported(
        used={name: found for name, found in used.items() if found},
        in_notes=in_notes,
        unused=[column for column in columns if column not in taken],
    )


def _check_columns(
    path: Path, table: Table, used: Mapping[str, list[str]], mapping: Mapping[str, str]
) -> None:
    listed = f"the columns are {', '.join(map(quoted, table.columns[:30]))}"
    faults = []
    for name, column in mapping.items():
        if column and name not in used:
            nearest = closest(column, table.columns)
            advice = f"did you mean {quoted(nearest)}?" if nearest else listed
            faults.append(f"there is no column {quoted(column)}; {advice}")
    if not used.keys() & {"question", "messages"} and not mapping.get("question"):
        faults.append(f"name the question's column with --map question=COLUMN; {listed}")
    if faults and table.rows:
        raise CaseError(Problem(path, table.line, message) for message in faults)


def _values(row: Mapping[str, Any], imported: Imported, *, wants_answer: bool) -> dict[str, Any]:
    """The fields of one row. Raises `ValueError` for a chat that can't be read."""
    values: dict[str, Any] = {"evidence": []} if "evidence" in imported.used else {}
    is_deepeval = "input" in map(_name, imported.used.get("question", ()))  # its name for it
    for name, columns in imported.used.items():
        filled = [(column, value) for column in columns if (value := _cell(name, row.get(column)))]
        if filled:
            column, value = filled[0]
            if is_deepeval and _name(column) in _DEEPEVAL_CONTEXTS:
                value = _split_at_bars(value)
            values[name] = value
            imported.passed_over.update(column for column, other in filled[1:] if other != value)
    if isinstance(values.get("question"), list):  # Ragas and OpenAI's evals put a chat there
        if all(isinstance(each, str) for each in values["question"]):
            raise ValueError("the question is a list of texts; give each a row of its own")
        values["messages"] = values.pop("question")
    _read_chat(values, wants_answer=wants_answer)
    if "evidence" in values:
        values["evidence"] = _documents(values["evidence"])
    notes = [f"{name}: {_as_text(row[name])}" for name in imported.in_notes if row.get(name)]
    if notes:
        values["notes"] = "\n".join(filter(None, [_as_text(values.get("notes", "")), *notes]))
    return values


def _cell(name: str, cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).lower()
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if name == "pressure":
        is_level = re.fullmatch(r"[1-9]\d*([.,]0+)?", text)
        return "true" if is_level else _PRESSURE_LEVELS.get(text.lower(), text)
    may_be_a_list = name in ("evidence", "messages", "history", *_SEPARATORS)
    if may_be_a_list and (items := _written_list(text)) is not None:
        return items
    if name in _SEPARATORS:
        text = text.strip("[]") if name in ("tags", "decision", "grade") else text
        return [item.strip() for item in re.split(_SEPARATORS[name], text) if item.strip()]
    return text


def _split_at_bars(value: Any) -> Any:
    if not isinstance(value, str) or _MARKDOWN_TABLE.search(value):
        return value
    return [text.strip() for text in _JOINING_BAR.split(value) if text.strip()]


def _written_list(text: str) -> list[Any] | None:
    """A list of texts, documents or messages in one cell, as JSON or as Python prints it."""
    if text[:1] + text[-1:] != "[]":
        return None
    for parse in (json.loads, _python_list):
        try:
            with warnings.catch_warnings(action="ignore"):
                items = parse(text)
            json.dumps(items, ensure_ascii=False).encode()
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(items, list) and all(isinstance(item, str | dict) for item in items):
            return items
    return None


def _python_list(text: str) -> Any:
    """Nothing in it is run: `Document(page_content='...')` is read as a dict of its keywords."""
    if not _PYTHON_TEXT.sub("", text[1:-1]).strip():  # NumPy prints no commas: ['One.' 'Two.']
        return [ast.literal_eval(item) for item in _PYTHON_TEXT.findall(text)]
    written = ast.parse(text, mode="eval").body
    if not isinstance(written, ast.List):
        return None
    return [
        {each.arg: ast.literal_eval(each.value) for each in item.keywords}
        if isinstance(item, ast.Call) and item.keywords
        else ast.literal_eval(item)
        for item in written.elts
    ]


def _read_chat(values: dict[str, Any], *, wants_answer: bool) -> None:
    """Turn `messages` into the last question, the turns before it, and the answer after it.

    What the system and the tools said is all that the assistant had to go on, so it is evidence.
    """
    whole_chat = values.pop("messages", [])
    turns, evidence = _turns(whole_chat or values.pop("history", []))
    if whole_chat:
        asked = [number for number, turn in enumerate(turns) if turn["role"] == "user"]
        if not asked:
            raise ValueError("the chat has no message from the user, and so no question")
        turns, question, replies = turns[: asked[-1]], turns[asked[-1]], turns[asked[-1] + 1 :]
        last_asked = question["content"].strip()
        if values.setdefault("question", last_asked) != last_asked:
            # Another column has the question, and the whole chat led up to it.
            turns, replies = [*turns, question, *replies], []
        if replies and wants_answer:
            values.setdefault("answer", replies[-1]["content"])
    if turns:
        values["history"] = turns
    if evidence:
        values["evidence"] = [*evidence, *_as_list(values.get("evidence", []))]


def _turns(chat: Any) -> tuple[list[dict[str, str]], list[Any]]:
    """The turns of the user and the assistant, and the other messages as documents."""
    parts, documents = [], []
    for message in _as_list(chat):
        try:
            parts += messages.read(_typed(message))
        except UnreadableError as error:
            wanted = 'a chat must be a list of {"role": ..., "content": ...}'
            raise ValueError(f"{wanted}, but {error}") from None
        documents += _as_list(message.get("retrieval_context") or [])  # DeepEval's, of one turn
    turns = []
    # An answer may come as two messages in a row.
    for part in messages.joined(messages.with_names(parts), "assistant", "\n\n"):
        if part.kind in ("thought", "call") or not part.text.strip():
            continue
        if part.kind in ("user", "assistant"):
            turns.append({"role": part.kind, "content": part.text})
        else:
            name = part.name or ("tool" if part.kind == "result" else part.kind)
            documents.append({"id": name, "text": part.text})
    return turns, documents


def _typed(message: Any) -> Any:
    """A message whose tool's result or arguments have their numbers. Its own text stays a text."""
    if not isinstance(message, dict):
        raise UnreadableError.of("a message", message)
    return {
        key: value if isinstance(value, str) else typed(value) for key, value in message.items()
    }


def _documents(evidence: Any) -> list[Any]:
    """Evidence as a case file has it. Chunks of one page are numbered, since ids must differ."""
    documents = []
    uses: Counter[str] = Counter()
    for given in _as_list(evidence):
        document = given
        if isinstance(given, dict) and not given.keys() <= {"id", "text", "file"}:
            piece = framework_piece(given)
            document = piece._asdict() if piece else _as_text(given)
        if isinstance(document, dict) and isinstance(name := document.get("id"), str):
            uses[name] += 1
            document = {**document, "id": f"{name} ({uses[name]})" if uses[name] > 1 else name}
        documents.append(document)
    return documents


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(typed(value), ensure_ascii=False)


def _essence(values: Mapping[str, Any]) -> str:
    """What two rows share if they are one case, whatever their ids, letter case and spacing."""
    kept = {key: values[key] for key in values.keys() - {"id", "category", "tags", "notes"}}
    kept["question"] = str(kept.get("question")).strip(" ?!.")
    text = json.dumps(kept, sort_keys=True, ensure_ascii=False)
    return " ".join(text.replace("\\n", " ").casefold().split())


def _entry(values: dict[str, Any], line: int) -> Map:
    expected = {name: values.pop(name) for name in EXPECTED_KEYS if name in values}
    entry = Map(values, expected=expected)
    entry.line, entry.lines = line, dict.fromkeys(entry, line)
    return entry
