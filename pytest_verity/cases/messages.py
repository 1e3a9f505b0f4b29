"""pydantic's errors, in the words of someone who writes cases."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from pydantic import ValidationError

from pytest_verity.cases.problems import quoted, suggestion
from pytest_verity.cases.schema import CaseSchema, DocumentSchema, ExpectedSchema
from pytest_verity.cases.tree import Map, line_of

_KEYS: dict[str | None, Collection[str]] = {
    None: CaseSchema.model_fields,
    "expected": ExpectedSchema.model_fields,
    "evidence": DocumentSchema.model_fields,
}
_SHAPES = {
    "expected": "'expected' must be a mapping, such as {decision: accept}",
    "evidence": "'evidence' must be a text, {file: PATH}, or a list of these and {id, text}",
}


def unknown_key(key: str, known: Collection[str]) -> str:
    """Name the key, and the nearest one that exists."""
    if nearest := suggestion(key, known):
        return f"unknown key {quoted(key)}; did you mean '{nearest}'?"
    advice = f"the keys here are {', '.join(known)}"
    if " " in key or not key.islower():  # it reads like prose
        advice += ", and text that holds ': ' needs quotes"
    return f"unknown key {quoted(key)}; {advice}"


def explain(error: ValidationError, case: Map) -> Iterator[tuple[int, str]]:
    """Each fault of the case, with its line."""
    details = error.errors(include_url=False, include_input=False)
    misspelt = set()
    for detail in sorted(details, key=lambda detail: detail["type"] == "missing"):
        kind, location = detail["type"], detail["loc"]
        *outer, key = (step for step in location if isinstance(step, str))
        parent = outer[-1] if outer else None
        if kind == "extra_forbidden":
            message = _misplaced(key, parent) or unknown_key(key, _KEYS[parent])
            misspelt.add((parent, suggestion(key, _KEYS[parent])))
        elif kind == "missing":
            if (parent, key) in misspelt:
                continue
            message = f"{repr(parent) if parent else 'the case'} needs '{key}'"
        elif kind == "value_error":
            message = str(detail["ctx"]["error"])
        elif kind == "too_short" or (key == "question" and case[key] is None):
            message = f"'{key}' can't be empty"
        elif key in _SHAPES:
            message = _SHAPES[key]
        else:
            message = f"'{key}' must be text; put quotes around text with ': ', [ or {{ in it"
        yield line_of(case, location, case.line), message


def _misplaced(key: str, parent: str | None) -> str | None:
    if parent is None and key in _KEYS["expected"]:
        return f"unknown key '{key}' here; it belongs under 'expected'"
    if parent is not None and key in _KEYS[None]:
        return f"unknown key '{key}' under '{parent}'; it belongs beside it, indented less"
    return None
