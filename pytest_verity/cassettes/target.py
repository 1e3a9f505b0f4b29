"""The user's own application, as `verity_target` or a case's `target` names it."""

from __future__ import annotations

import asyncio
import copy
import importlib
import inspect
import os
import re
import sys
import threading
import traceback
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path

from pytest_verity import conversation, documents, limits
from pytest_verity.cases.case import Case
from pytest_verity.cassettes.ownership import for_nobody
from pytest_verity.errors import EmptyDraftError, SettingsError, TargetError, did_you_mean
from pytest_verity.models import Document, Inquiry
from pytest_verity.runtime import app_results, frameworks, own_app
from pytest_verity.runtime.app_results import AppResult, awaited, needs_awaiting
from pytest_verity.runtime.own_app import OwnApp

_NAME = re.compile(r"(\w+(?:\.\w+)*):(\w+(?:\.\w+)*)")
_OUR_FRAMES = (
    __file__,
    own_app.__file__,
    app_results.__file__,
    frameworks.__file__,
    f"{Path(conversation.__file__).parent}{os.sep}",
    documents.__file__,
    limits.__file__,
    importlib.__file__,
    "<frozen importlib",
)
_FROM_THE_CASE = ("question", "evidence")
_SECONDS_TO_STOP = 2


class AppLoop:
    """One event loop for all async targets: a client is tied to the loop that it first used.

    It runs on the main thread while only that one calls the app, and otherwise on its own.
    """

    def __init__(self) -> None:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._thread: threading.Thread | None = None
        self._lock = threading.Lock()

    def wait(self, value: object) -> object:
        """The value once it has been awaited, and joined if it is an async stream."""
        if not needs_awaiting(value):
            return value
        context = copy_context()  # it says which case the requests belong to
        with self._lock:
            loop = self._runner.get_loop()
            if self._thread is None and threading.current_thread() is not threading.main_thread():
                self._thread = threading.Thread(target=loop.run_forever, name="verity", daemon=True)
                with for_nobody():
                    self._thread.start()
        if self._thread is None:
            return self._runner.run(awaited(value), context=context)
        result: Future[object] = Future()

        async def run() -> None:
            try:
                result.set_result(await awaited(value))
            except BaseException as error:  # `sys.exit` would stop the loop under all other cases
                result.set_exception(error)

        loop.call_soon_threadsafe(lambda: loop.create_task(run(), context=context))
        return result.result()

    def close(self) -> None:
        """Close the loop, if one was needed."""
        if self._thread is not None:
            loop = self._runner.get_loop()
            loop.call_soon_threadsafe(loop.stop)
            self._thread.join(_SECONDS_TO_STOP)
        if not (self._thread and self._thread.is_alive()):  # an interrupted app may be blocking it
            self._runner.close()
            self._thread = None


class Target:
    """An answer function, sync or async, by its name.

    A bad `verity_target` is a `SettingsError`, which stops the run. With `of_a_case`, a bad name
    is a `TargetError`, which fails only the cases that have it.
    """

    def __init__(
        self, name: str, root: Path | None, loop: AppLoop, *, of_a_case: bool = False
    ) -> None:
        self._label = "the case's target" if of_a_case else "verity_target"
        self._bad_name = TargetError if of_a_case else SettingsError
        found = _NAME.fullmatch(name.strip())
        if found is None:
            raise self._bad_name(f"{self._label} must be package.module:function, not {name!r}")
        self.name, self.module, self._attribute = found[0], found[1], found[2]
        self._root = root
        self._loop = loop
        self._loaded: object = None
        self._app: OwnApp | None = None

    def load(self) -> object:
        """Import the object that the name refers to, which may start the app. None if absent."""
        if self._root is not None and str(self._root) not in sys.path:
            sys.path.append(str(self._root))
        try:
            found: object = importlib.import_module(self.module)
            for attribute in self._attribute.split("."):  # a property may build the app lazily
                found = getattr(found, attribute, None)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            absent = error.name if isinstance(error, ModuleNotFoundError) else None
            if absent and f"{self.module}.".startswith(f"{absent}."):
                raise self._bad_name(
                    f"{self._label} {self.name}: there is no module {absent}. "
                    "Install it, or add its folder to pytest's pythonpath option"
                ) from None
            raise self._failure("could not be imported", error) from None
        self._loaded = found
        return found

    def app_for(self, case: Case) -> OwnApp:
        """The function, bound to this case's inputs. An input that it can't take is an error."""
        app = self._app = self._app or self._find()
        for name in case.inputs:
            if name in _FROM_THE_CASE:
                raise TargetError(f"{name!r} can't be an input: it is a key of the case itself")
            if not app.takes(name):
                others = [each for each in app.signature.parameters if each not in _FROM_THE_CASE]
                hint = did_you_mean(name, others) if others else f"add a parameter {name} to it"
                raise TargetError(f"{self.name} can't take the input {name!r}: {hint}")
        return replace(app, keywords=case.inputs, has_evidence=case.documents is not None)

    def ask(self, app: OwnApp, inquiry: Inquiry, feedback: str | None) -> AppResult:
        """What the application returned."""
        app = replace(app, keywords=copy.deepcopy(dict(app.keywords)))  # it may change an input
        try:
            result = app.ask(inquiry, feedback, self._loop.wait)
        except (KeyboardInterrupt, EmptyDraftError):
            raise
        except BaseException as error:  # `sys.exit` and `pytest.skip` too: neither is an answer
            raise self._failure("raised an exception", error) from None
        found = result.documents and tuple(map(self._from_root, result.documents))
        return replace(result, documents=found)

    def _find(self) -> OwnApp:
        found = self.load() if self._loaded is None else self._loaded
        if not callable(found):
            raise self._bad_name(
                f"{self._label} {self.name}: {self.module} has no function {self._attribute}"
            )
        try:
            return OwnApp(found, inspect.signature(found))
        except ValueError as error:  # some functions that are written in C have no signature
            raise self._bad_name(f"{self._label} {self.name}: {error}") from None

    def _from_root(self, document: Document) -> Document:
        """The document with an id relative to the root, since a full path differs by machine."""
        folder = f"{self._root}{os.sep}"
        if self._root is None or not document.id.startswith(folder):
            return document
        return replace(document, id=document.id.removeprefix(folder).replace(os.sep, "/"))

    def _failure(self, what: str, error: BaseException) -> TargetError:
        report = traceback.TracebackException.from_exception(error)
        ours = [i for i, frame in enumerate(report.stack) if frame.filename.startswith(_OUR_FRAMES)]
        del report.stack[: max(ours, default=-1) + 1]
        if not report.stack and isinstance(error, TypeError | ValueError):
            # The app's own code didn't fail: its arguments or its result didn't fit.
            problem = f"{self.name} can't be used: {type(error).__name__}: {error}"
            if isinstance(error, TypeError) and "required" in str(error):
                problem += ". Give it a default, or a value under the case's `inputs`"
            return TargetError(problem)
        message = f"{self.name} {what}:\n{''.join(report.format()).rstrip()}"
        if threading.current_thread() is not threading.main_thread():
            message += "\nIf your app isn't safe for threads, set verity_concurrency = 1."
        return TargetError(message)
