"""Make a `Case` from a mapping in a file, or say what is wrong with it and on which line."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pytest_verity.cases.case import CASE_KEYS, EXPECTED_KEYS, Case
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.schema import (
    CUSTOM_PREFIX,
    WrittenCall,
    WrittenDocument,
    WrittenTurn,
    is_unconfirmed,
)
from pytest_verity.cases.yaml_tree import Map, line_of
from pytest_verity.errors import closest

# The keys that each mapping may have, by the key that it stands under.
_KEYS: dict[str | None, Collection[str]] = {
    None: CASE_KEYS,
    "expected": EXPECTED_KEYS,
    "evidence": WrittenDocument.model_fields,
    "history": WrittenTurn.model_fields,
    "tools": WrittenCall.model_fields,
    "not_tools": WrittenCall.model_fields,
    "overrule": ("claim", "as", "reason"),
}
_SHAPES = {
    "expected": "'expected' must be a mapping, such as {decision: accept}",
    "evidence": "'evidence' must be a text, {file: PATH}, or a list of these and {id, text}",
    "history": "'history' must be a list of turns, such as {role: user, content: Hello}",
    "inputs": "'inputs' must be a mapping, such as {tier: plus}",
    "tools": "'tools' must be a list of names, or of {name, arguments}",
    "not_tools": "'not_tools' must be a list of names, or of {name, arguments}",
    "arguments": "'arguments' must be a mapping, such as {order_id: A1004}",
    "overrule": "'overrule' must be a list of {claim, as, reason}",
}


@cache
def adapter() -> TypeAdapter[Case]:
    """pydantic's validator of a `Case`. It takes time to build, so it is built when first used."""
    return TypeAdapter(Case)


def to_case(entry: Map, name: str | None, path: Path, read: Callable[[str], str]) -> Case:
    """The case that `entry` describes. Raises `ValidationError`, which `explain` puts in words.

    Args:
        entry: Its mapping, with the file's defaults filled in.
        name: Its id, if the loader could settle one.
        path: Its file.
        read: Gives the text of an evidence file.
    """
    given = {
        **entry,
        "id": name or entry.get("id"),
        "evidence": (entry["evidence"] or []) if "evidence" in entry else None,
        "(path)": path,
        "(line)": entry.line,
    }
    case = adapter().validate_python(given, context=read)
    is_labelled = not is_unconfirmed(entry["expected"].get("decision"))
    return case if is_labelled else replace(case, confirmed=False)


def unknown_key(key: str, known: Collection[str]) -> str:
    """The message for an unknown key, with the nearest known one."""
    if nearest := closest(key, known):
        return f"unknown key {quoted(key)}; did you mean '{nearest}'?"
    advice = f"the keys here are {', '.join(known)}"
    if known is EXPECTED_KEYS:
        advice += f", and your own, which start with {CUSTOM_PREFIX}"
    if " " in key or not key.islower():  # it reads like prose
        advice += ", and text that holds ': ' needs quotes"
    return f"unknown key {quoted(key)}; {advice}"


def explain(error: ValidationError, case: Map) -> Iterator[tuple[int, str]]:
    """The line and the message of each fault that pydantic found in a case."""
    details = error.errors(include_url=False, include_input=False)
    misspelt = set()  # a misspelt key is told once, and not as a missing one too
    for detail in sorted(details, key=lambda detail: detail["type"] == "missing"):
        kind, location = detail["type"], detail["loc"]
        *outer, key = (step for step in location if isinstance(step, str))
        parent = outer[-1] if outer else None
        if kind in ("unexpected_keyword_argument", "extra_forbidden"):
            message = _misplaced(key, parent) or unknown_key(key, _KEYS[parent])
            misspelt.add((parent, closest(key, _KEYS[parent])))
        elif kind == "missing":
            if (parent, key) in misspelt:
                continue
            message = f"{repr(parent) if parent else 'the case'} needs '{key}'"
        elif kind == "value_error":
            message = str(detail["ctx"]["error"])
        elif key == "question" and case[key] is None:
            message = f"'{key}' can't be empty"
        elif key in _SHAPES:
            message = _SHAPES[key]
        else:
            message = f"'{key}' must be text; put quotes around text with ': ', [ or {{ in it"
        yield line_of(case, location, case.line), message


def _misplaced(key: str, parent: str | None) -> str | None:
    """The message for a known key at the wrong level, or None for any other key."""
    if parent is None and (key in EXPECTED_KEYS or key.startswith(CUSTOM_PREFIX)):
        return f"unknown key '{key}' here; it belongs under 'expected'"
    if parent is not None and key in CASE_KEYS:
        return f"unknown key '{key}' under '{parent}'; it belongs beside it, indented less"
    return None
