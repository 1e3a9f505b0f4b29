"""Replacing a library's methods, and running code around a module's import."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Method = Callable[..., Any]

_replacements: dict[tuple[type, str], Method] = {}


def patch(owner: type, name: str, replace: Callable[[Method], Method]) -> None:
    """Replace a method with what `replace` makes of it, unless that is in place already.

    It is never put back, since a thread that an app started may make a request after its case has
    ended. A mocking library may put it back, so each case asks again.
    """
    method = getattr(owner, name)
    if method is not _replacements.get((owner, name)):
        _replacements[owner, name] = wraps(method)(replace(method))
        setattr(owner, name, _replacements[owner, name])


class ImportWatcher:
    """Runs each module that it `wants` inside the context that `around` gives for its name."""

    def __init__(
        self,
        wants: Callable[[ModuleSpec], bool],
        around: Callable[[str], AbstractContextManager[object]],
    ) -> None:
        self._wants = wants
        self._around = around

    def start(self) -> None:
        """Watch from now on."""
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def stop(self) -> None:
        """Watch no more."""
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """What the later finders find, with a loader of ours if the module is wanted."""
        finders = list(sys.meta_path)
        for finder in finders[finders.index(self) + 1 :] if self in finders else ():
            if spec := hasattr(finder, "find_spec") and finder.find_spec(name, path, target):
                if hasattr(spec.loader, "exec_module") and self._wants(spec):
                    spec.loader = _Loader(spec.loader, self._around)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, real: Any, around: Callable[[str], AbstractContextManager[object]]) -> None:
        self._real = real
        self._around = around

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._real
        with self._around(module.__spec__.name):
            self._real.exec_module(module)
