"""The user's own application, as `verity_target` names it."""

from __future__ import annotations

import importlib
import inspect
import re
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pytest_verity.documents import to_documents
from pytest_verity.errors import SettingsError, VerityError
from pytest_verity.models import Document
from pytest_verity.runtime import own_app
from pytest_verity.runtime.own_app import Answered, awaited, call_app, unpack

_NAME = re.compile(r"(\w+(?:\.\w+)*):(\w+(?:\.\w+)*)")
_OUR_FRAMES = (__file__, own_app.__file__, importlib.__file__, "<frozen importlib")


class TargetError(VerityError):
    """The application raised, or returned no answer. The message holds its own traceback."""


class Target:
    """A function of `question` and `evidence`, sync or async. Call it from one thread at a time."""

    def __init__(self, name: str, root: Path | None = None) -> None:
        found = _NAME.fullmatch(name.strip())
        if found is None:
            raise SettingsError(f"verity_target must be package.module:function, not {name!r}")
        self._name, self.module, self._attribute = found[0], found[1], found[2]
        self._root = root
        self._function: Callable[..., object] | None = None
        self._loop: Any = None

    @property
    def loaded(self) -> bool:
        """Whether the function has been imported."""
        return self._function is not None

    def load(self) -> Callable[..., object]:
        """Import the function. It is a `SettingsError` if there is none of that name."""
        if self._function is None:
            if self._root is not None and str(self._root) not in sys.path:
                sys.path.append(str(self._root))
            try:
                found: Any = importlib.import_module(self.module)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                absent = error.name if isinstance(error, ModuleNotFoundError) else None
                if absent and f"{self.module}.".startswith(f"{absent}."):
                    raise SettingsError(
                        f"verity_target {self._name}: there is no module {absent}. "
                        "Install it, or add its folder to pytest's pythonpath option"
                    ) from None
                raise self._failure("could not be imported", error) from None
            for attribute in self._attribute.split("."):
                found = getattr(found, attribute, None)
            if not callable(found):
                raise SettingsError(
                    f"verity_target {self._name}: {self.module} has no function {self._attribute}"
                )
            self._function = found
        return self._function

    def ask(self, question: str, documents: tuple[Document, ...] | None) -> Answered:
        """The application's answer, and the evidence that it retrieved, if it did."""
        function = self.load()
        evidence = [document.text for document in documents or ()]
        try:
            answer, retrieved = unpack(self._settle(call_app(function, question, evidence)))
            answer = self._settle(answer)
            if isinstance(retrieved, Iterable) and not isinstance(retrieved, str | Mapping):
                retrieved = list(retrieved)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # `sys.exit` and `pytest.skip` too: neither is an answer
            raise self._failure("raised an exception", error) from None
        if not isinstance(answer, str):
            raise TargetError(
                f"{self._name} must return a text, or a pair of the text and its evidence, "
                f"but its answer is a {type(answer).__name__}"
            )
        if retrieved is not None:
            return answer, self._documents(retrieved)
        if documents is None:
            raise TargetError(
                f"the case has no evidence, and {self._name} returned none: "
                "return (answer, evidence), or give the case its evidence"
            )
        return answer, None

    def close(self) -> None:
        """Close the event loop of an async application."""
        if self._loop is not None:
            self._loop.close()
            self._loop = None

    def _settle(self, value: object) -> object:
        """The value once it has been awaited, and joined if it is a stream of texts."""
        if inspect.isawaitable(value) or isinstance(value, AsyncIterator):
            import asyncio

            # One loop for all cases: a client that the app keeps is tied to the loop it first used.
            self._loop = self._loop or asyncio.Runner(loop_factory=asyncio.new_event_loop)
            value = self._loop.run(awaited(value))
        return "".join(value) if isinstance(value, Iterator) else value

    def _documents(self, retrieved: object) -> tuple[Document, ...]:
        try:
            return to_documents(retrieved)  # type: ignore[arg-type]
        except (TypeError, ValueError, OSError) as error:
            raise TargetError(f"{self._name} returned unusable evidence: {error}") from None

    def _failure(self, what: str, error: BaseException) -> TargetError:
        report = traceback.TracebackException.from_exception(error)
        ours = [i for i, frame in enumerate(report.stack) if frame.filename.startswith(_OUR_FRAMES)]
        del report.stack[: max(ours, default=-1) + 1]
        return TargetError(f"{self._name} {what}:\n{''.join(report.format()).rstrip()}")
