"""Regular expressions that are compiled at first use, and that skip a text which can't match.

A search is ten times as fast if its pattern opens with one set of characters, or if each of its
choices opens with a fixed character. That is why some patterns look behind only after their first.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        # Kept as an attribute, so that a second use doesn't come through here.
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


class _Hinted(_Lazy):
    def __init__(self, source: str, flags: int, hint: str) -> None:
        super().__init__(source, flags)
        self._whole, self._hint = _Lazy(source, flags), _Lazy(hint, 0)

    def search(self, text: str, *limits: int) -> Any:
        return self._hint.search(text, *limits) and self._whole.search(text, *limits)

    def finditer(self, text: str, *limits: int) -> Iterator[re.Match[str]]:
        return self._whole.finditer(text, *limits) if self._hint.search(text, *limits) else iter(())

    def sub(self, replacement: Any, text: str, count: int = 0) -> Any:
        return self._whole.sub(replacement, text, count) if self._hint.search(text) else text


def pattern(source: str, flags: int = 0, *, hint: str = "") -> re.Pattern[str]:
    r"""Like `re.compile`. A replay uses few of our patterns, and compiling all is slow.

    A `hint` is a quicker pattern, of which every match has a match inside it.

    Example:
        >>> pattern(r"\w+@\w+", hint="@").sub("them", "Write to ann@shop.")
        'Write to them.'
    """
    return cast("re.Pattern[str]", _Hinted(source, flags, hint) if hint else _Lazy(source, flags))
