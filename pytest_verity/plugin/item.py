"""A case as a pytest item."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from pytest_verity.cases.case import Case


class CaseFailed(Exception):
    """A case failed, or had an error. Its text is the whole explanation."""

    def __init__(self, headline: str, explanation: str) -> None:
        super().__init__(explanation)
        self.headline = headline


class CaseItem(pytest.Item):
    """One case, placed at its YAML file and line."""

    def __init__(
        self, *, case: Case, shown_path: str, check: Callable[[CaseItem], None], **node: Any
    ) -> None:
        super().__init__(**node)
        self.case = case
        self.shown_path = shown_path
        self._check = check
        self.extra_keyword_matches.update(case.tags)
        if case.category:
            self.extra_keyword_matches.add(case.category)

    def runtest(self) -> None:
        self._check(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.line - 1, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, CaseFailed):
            return super().repr_failure(excinfo, style)
        failure = excinfo.getrepr(style="value", chain=False)
        if crash := failure.reprcrash:  # what the short summary, `--tb=line` and JUnit show
            crash.path, crash.lineno = self.shown_path, self.case.line
            crash.message = excinfo.value.headline
        return failure
