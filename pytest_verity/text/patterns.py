"""Regular expressions that are compiled at first use."""

from __future__ import annotations

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        # Kept as an attribute, so that a second use doesn't come through here.
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. A replay uses few of our patterns, and compiling all is slow."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
