"""Read a policy file into plain data."""

from __future__ import annotations

import json
import os
import tomllib
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import yaml

from pytest_verity.documents import read_text
from pytest_verity.errors import SettingsError


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which YAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        _unique([(key.value, None) for key, _ in node.value if isinstance(key, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"the key {key!r} is given twice")
        values[key] = value
    return values


_PARSERS: dict[str, Callable[[str], object]] = {
    ".toml": tomllib.loads,
    ".yaml": lambda text: yaml.load(text, _Loader),
    ".yml": lambda text: yaml.load(text, _Loader),
    ".json": lambda text: json.loads(text, object_pairs_hook=_unique),
}


def read(path: str | os.PathLike[str]) -> object:
    """The file's content, parsed by its suffix. An empty file is a policy that admits nobody."""
    path = Path(path)
    if not (parse := _PARSERS.get(path.suffix.lower())):
        raise SettingsError(f"{path}: a policy file's name ends in one of {', '.join(_PARSERS)}")
    try:
        text = read_text(path)
    except ValueError as error:
        raise SettingsError(str(error)) from None
    try:
        content = parse(text)
    except (ValueError, yaml.YAMLError) as error:
        raise SettingsError(f"{path}: {error}") from None
    return {} if content is None else content
