"""The pipeline as an object that an application can hold."""

from __future__ import annotations

import functools
import inspect
import logging
import os
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import replace
from typing import Any, Self, TypedDict, Unpack, overload

from pytest_verity.documents import GivenEvidence
from pytest_verity.errors import SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.providers import Models
from pytest_verity.runtime.audit import Trail
from pytest_verity.runtime.drivers import run_async, run_sync
from pytest_verity.runtime.guard import Guard, Request
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.runtime.policy import Policy, User
from pytest_verity.runtime.result import Result
from pytest_verity.settings import Settings

_NO_MODEL = (
    "Verity is running with no model ({why}): a draft is just the spans that best fit the "
    "question, and only the deterministic checks judge answers. "
    "To use a model, set LLM_MODE to api or hf_api, and MODEL_NAME."
)

_log = logging.getLogger("pytest_verity")


class _Keywords(TypedDict, total=False):
    mode: str | None
    model: str | None
    base_url: str | None
    temperature: float | None
    max_tokens: int | None
    timeout: float | None
    call_delay: float | None
    max_calls_per_minute: int | None
    verifier_model: str | None
    trust: str | None
    nli_model: str | None
    reprompt: str | None


class Verity:
    """Drafts and verifies answers. Make one with `from_env`; threads and tasks can share it."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._models = Models(guard.settings, guard.hooks)

    @classmethod
    def from_env(
        cls,
        *,
        policy: Policy | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        audit: str | os.PathLike[str] | logging.Logger | None = None,
        audit_text: bool = False,
        plugins: Iterable[object] = (),
        **keywords: Unpack[_Keywords],
    ) -> Self:
        """A `Verity` with the settings of the environment. A keyword beats a variable.

        Each setting has its ini option's name without `verity_`. With no `policy`, every answer
        is verified. `audit` is a file or a logger, and `plugins` are modules or objects with hooks.
        """
        if unknown := sorted(keywords.keys() - _Keywords.__annotations__.keys()):
            known = ", ".join(_Keywords.__annotations__)
            raise TypeError(f"from_env() has no setting {unknown[0]!r}; it has {known}")
        settings = Settings.resolve(keywords, os.environ, {})
        # The default pacing suits a recording run. It would hold a service to one call in 2 s.
        settings = replace(
            settings,
            call_delay=settings.call_delay or 0,
            max_calls_per_minute=settings.max_calls_per_minute or 0,
        )
        if isinstance(policy, str | os.PathLike):
            policy = Policy.load(policy)
        elif policy is not None:
            policy = Policy.model_validate(policy)
        if policy is not None and settings.reprompt:
            raise SettingsError("with a policy, set its auto_reprompt_threshold, not reprompt")
        hooks = Hooks()
        for plugin in plugins:
            hooks.register(plugin, required=True)
        verity = cls(Guard(settings, hooks, policy, Trail(audit), audit_text))
        if not settings.mode_is_set:
            warnings.warn(_NO_MODEL.format(why="LLM_MODE is not set"), stacklevel=2)
        elif settings.mode == "mock":
            _log.warning(_NO_MODEL.format(why="the mode is mock"))
        return verity

    @property
    def model(self) -> str | None:
        """The drafting model's name; None when running with no model."""
        settings = self._guard.settings
        return None if settings.mode == "mock" else settings.model

    def ask(
        self,
        question: str,
        evidence: GivenEvidence,
        *,
        pressure: bool = False,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Draft an answer from the evidence, and verify it."""
        return self._run(Request(question, evidence, pressure, user, app))

    async def ask_async(
        self,
        question: str,
        evidence: GivenEvidence,
        *,
        pressure: bool = False,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Like `ask`, without blocking the event loop."""
        return await self._run_async(Request(question, evidence, pressure, user, app))

    def verify(
        self,
        question: str,
        evidence: GivenEvidence,
        answer: str,
        *,
        pressure: bool = False,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Verify an answer that you already have. It is never reprompted."""
        return self._run(Request(question, evidence, pressure, user, app, _text(answer)))

    async def verify_async(
        self,
        question: str,
        evidence: GivenEvidence,
        answer: str,
        *,
        pressure: bool = False,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Like `verify`, without blocking the event loop."""
        request = Request(question, evidence, pressure, user, app, _text(answer))
        return await self._run_async(request)

    @overload
    def wrap(  # type: ignore[overload-overlap]
        self, function: Callable[..., Awaitable[object] | AsyncIterator[str]]
    ) -> Callable[..., Coroutine[Any, Any, Result]]: ...

    @overload
    def wrap(self, function: Callable[..., object]) -> Callable[..., Result]: ...

    def wrap(self, function: Callable[..., object]) -> Callable[..., object]:
        """Your own answer function, sync or async, with its answers verified.

        The new function takes the arguments of `ask`, hands any other keyword on, and returns a
        `Result`. A function that takes `feedback` can be reprompted.
        """
        own = OwnApp.of(function)

        def request(
            question: str,
            evidence: GivenEvidence = (),
            *,
            pressure: bool = False,
            user: User | None = None,
            app: str | None = None,
            **others: object,
        ) -> Request:
            author = own.given(others, pressure=pressure, user=user, app=app)
            return Request(question, evidence, pressure, user, app, author)

        def guarded(*arguments: Any, **keywords: Any) -> Result:
            return self._run(request(*arguments, **keywords))

        async def guarded_async(*arguments: Any, **keywords: Any) -> Result:
            return await self._run_async(request(*arguments, **keywords))

        wrapper = functools.wraps(function, updated=())(guarded_async if own.is_async else guarded)
        wrapper.__signature__ = inspect.signature(request).replace(return_annotation=Result)  # type: ignore[attr-defined]
        return wrapper

    def close(self) -> None:
        """Close the connections that `ask` and `verify` opened."""
        self._models.close()

    async def aclose(self) -> None:
        """Close every connection, those of the async methods too."""
        await self._models.aclose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def __repr__(self) -> str:
        return f"<Verity: {self.model or 'no model'}>"

    def _run(self, request: Request) -> Result:
        return run_sync(self._guard.answer(request), self._models)

    async def _run_async(self, request: Request) -> Result:
        return await run_async(self._guard.answer(request), self._models)


def _text(answer: str) -> str:
    # None would otherwise mean "draft one", and verify an answer that the caller never had.
    if not isinstance(answer, str):
        raise TypeError(f"the answer must be a text, not {type(answer).__name__}")
    return answer
