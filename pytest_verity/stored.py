"""Open a versioned JSON file of ours, or say what is wrong with it."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pytest_verity.errors import VerityError


def read_json(path: Path, kind: str, version: int, remedy: str) -> dict[str, Any]:
    """The object in the file, whose format is at most `version`. `kind` names it in errors."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise VerityError(f"the {kind} {path} can't be read: {error.strerror}") from None
    try:
        data = json.loads(content, object_pairs_hook=_unique)
        if not isinstance(data, dict) or type(data.get("version")) is not int:
            raise ValueError("it has no format version")
    except (ValueError, RecursionError) as error:
        fault = _diagnose(content, error)
        raise VerityError(f"the {kind} {path} is damaged: {fault}. {remedy}") from None
    if data["version"] > version:
        raise VerityError(
            f"the {kind} {path} has a newer format (version {data['version']}) than this "
            "release reads. Upgrade pytest-verity"
        )
    return data


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"it has {key!r} twice")
            seen.add(key)
    return data


def _diagnose(content: bytes, error: Exception) -> str:
    if not content.strip():
        return "it is empty"
    if content.startswith(b"<<<<<<<") or b"\n<<<<<<<" in content:
        return "it has merge conflict markers"
    if content.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer"
    if isinstance(error, json.JSONDecodeError):
        return f"line {error.lineno} is not JSON"
    return str(error)
