"""The rows in a tool's JSON or YAML, and each row as cells with no object around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pytest_verity.cases import layouts
from pytest_verity.cases.cells import answer_text, unpacked
from pytest_verity.conversation.messages import is_message
from pytest_verity.conversation.shapes import field, listed

_QUESTION_KEYS = frozenset(layouts.COLUMNS["question"].split())
# Any other object with one of these keys is a document, and stays in one cell.
_DOCUMENT_KEYS = frozenset({"text", "file", "page_content", "content", "node"})
# promptfoo's CSV has an assertion in each of these columns, as in "contains: 7 am".
_ASSERTION_COLUMN = re.compile(r"__expected\d*")
_WRITTEN_ASSERTION = re.compile(r"([a-z-]+)(?:\([\d.]+\))?:\s*(.*)|((?:not-)?is-[a-z]+)", re.DOTALL)
_VARIABLE = re.compile(r"\{\{\s*(\w+)\s*\}\}")


def rows_in(value: Any) -> list[Any]:
    """The rows under a key such as `tests`, or else the value itself as one row."""
    if not isinstance(value, dict):
        return [] if value is None else [value]
    if isinstance(value.get("tests"), str):
        return [value["tests"]]
    if turns := _objects(value.get("conversationTurns")):
        return list(_bedrock_rows(turns))
    cases = _objects(value.get("cases"))
    if cases and all("inputs" in case and "question" not in case for case in cases):
        return [_pydantic_row(case, listed(value.get("evaluators"))) for case in cases]
    if rows := _spans_in(value) or _rows_of_columns(value):
        return rows
    # A row can have a list too, such as `examples`, but it has its question beside it.
    is_a_row = "tests" not in value and value.keys() & _QUESTION_KEYS
    key = next((key for key in layouts.ROW_LISTS if isinstance(value.get(key), list)), None)
    if key is None or is_a_row:
        return [value]
    return [_with_default_test(row, value.get("defaultTest")) for row in value[key]]


def is_span(row: dict[str, Any]) -> bool:
    """Whether a row is a step of a traced request, or a line of our audit log."""
    names = set(map(layouts.name_of, row))
    fields = {found[0] for found in map(layouts.field_of, row) if found}
    is_a_case = "question" in names or "reference" in fields
    return not is_a_case and any(marks <= names for marks in layouts.SPAN_MARKS)


def flat(row: dict[str, Any]) -> dict[str, Any]:
    """The row's cells. Those of an inner object get names such as `expected.decision`."""
    cells: dict[str, Any] = {}
    assertions = _objects(row.get("assert"))
    for key, value in row.items():
        is_wrapper = layouts.name_of(key) in layouts.WRAPPERS
        inner = unpacked(value) if is_wrapper else value
        if _ASSERTION_COLUMN.fullmatch(key):
            assertions += [_written_assertion(value.strip())] if isinstance(value, str) else []
        elif not isinstance(inner, dict) or is_message(inner):
            cells[key] = value
        elif key == "vars":
            cells |= {name: _promptfoo_variable(each) for name, each in inner.items()}
        elif is_wrapper or _DOCUMENT_KEYS.isdisjoint(inner):
            cells |= {f"{key}.{name}": item for name, item in inner.items()}
        else:
            cells[key] = value
    if assertions := [each for each in assertions if any(each.values())]:
        cells["assert"] = assertions
    for assertion in assertions:
        if column := layouts.ASSERTIONS.get(str(assertion.get("type"))):
            cells[column] = [*listed(cells.get(column) or None), *_asserted_texts(assertion, cells)]
    return cells


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in listed(value) if isinstance(each, dict)]


def _spans_in(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The spans in a value that nests them, with the value itself if it is one."""
    inner = [each for key in layouts.SPAN_LISTS for each in _objects(value.get(key))]
    spans = [span for each in inner for span in _spans_in(each)]
    return [value, *spans] if is_span(value) else spans


def _rows_of_columns(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of a table that is saved column by column, or none if it isn't one.

    Ragas has `{"question": ["A?", "B?"]}`, and pandas `{"question": {"0": "A?", "1": "B?"}}`.
    """
    columns = {}
    for name, cells in table.items():
        if isinstance(cells, list):
            columns[name] = {str(number): cell for number, cell in enumerate(cells)}
        elif isinstance(cells, dict) and all(map(str.isdecimal, cells)):
            columns[name] = cells
        else:
            return []
    questions = next((cells for name, cells in columns.items() if name in _QUESTION_KEYS), {})
    is_a_chat = any(isinstance(cell, dict) for cell in questions.values())
    if is_a_chat or any(cells.keys() != questions.keys() for cells in columns.values()):
        return []
    return [{name: cells[number] for name, cells in columns.items()} for number in questions]


def _bedrock_rows(turns: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A row for each turn. The earlier turns, with their right answers, are its history."""
    history: list[dict[str, str]] = []
    for turn in turns:
        question = answer_text(turn.get("prompt"))
        references = list(map(answer_text, listed(turn.get("referenceResponses"))))
        contexts = list(map(answer_text, listed(turn.get("referenceContexts"))))
        row = {"prompt": question, "referenceResponses": references, "referenceContexts": contexts}
        yield turn | {key: value for key, value in (row | {"history": history}).items() if value}
        replies = [{"role": "assistant", "content": text} for text in references[:1]]
        history = [*history, {"role": "user", "content": question}, *replies]


def _pydantic_row(case: dict[str, Any], shared: list[Any]) -> dict[str, Any]:
    """A case of pydantic-evals, with its evaluators and the data set's as assertions."""
    evaluators = _objects([*shared, *listed(case.pop("evaluators", None))])
    case["assert"] = [
        {"type": name, "value": field(given, "rubric", "value") or given}
        for each in evaluators
        for name, given in each.items()
    ]
    case["notes"] = case.pop("name", None)
    return case


def _with_default_test(row: Any, defaults: Any) -> Any:
    """A promptfoo test, with the variables and assertions that all tests share."""
    if isinstance(defaults, dict) and isinstance(row, dict):
        variables = _objects([defaults.get("vars"), row.get("vars")])
        row["vars"] = {name: value for each in variables for name, value in each.items()}
        row["assert"] = _objects(defaults.get("assert")) + _objects(row.get("assert"))
    return row


def _promptfoo_variable(value: Any) -> Any:
    is_a_file = isinstance(value, str) and value.startswith("file://")
    return {"file": value.removeprefix("file://")} if is_a_file else value


def _written_assertion(text: str) -> dict[str, Any]:
    if found := _WRITTEN_ASSERTION.fullmatch(text):
        return {"type": found[1] or found[3], "value": found[2]}
    return {"type": "equals", "value": text} if text else {}


def _asserted_texts(assertion: dict[str, Any], variables: dict[str, Any]) -> list[str]:
    """Its texts, with each `{{variable}}` filled in. What only promptfoo can fill is left out."""
    value = assertion.get("value")
    if isinstance(value, str) and assertion["type"].endswith("-all"):
        value = [text.strip() for text in value.split(",")]
    texts = [
        _VARIABLE.sub(lambda found: str(variables.get(found[1], found[0])), text)
        for text in listed(value)
        if isinstance(text, str)
    ]
    return [text for text in texts if "{{" not in text and not text.startswith("file://")]
