"""Patterns for text that differs from run to run, such as today's date."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_verity.errors import SettingsError

MASKED = "<masked>"


class Masks:
    """The regular expressions of `verity_masks`."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = []
        for pattern in patterns:
            try:
                compiled = re.compile(pattern)
            except re.error as error:
                raise SettingsError(
                    f"verity_masks {pattern!r} is no regular expression: {error}"
                ) from None
            if compiled.fullmatch(""):
                raise SettingsError(f"verity_masks {pattern!r} matches the empty text")
            self._patterns.append(compiled)

    def apply(self, text: str) -> str:
        """The text with each match masked. What is masked already stays as it is."""
        for pattern in self._patterns:
            text = MASKED.join(pattern.sub(MASKED, piece) for piece in text.split(MASKED))
        return text
