"""The pipeline as an object that an application can hold."""

from __future__ import annotations

import functools
import inspect
import logging
import os
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Coroutine,
    Generator,
    Iterable,
    Mapping,
)
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Protocol, Self, TypedDict, Unpack, overload

from pytest_verity.documents import GivenEvidence, GivenHistory, to_documents
from pytest_verity.errors import SettingsError
from pytest_verity.hooks import Hooks
from pytest_verity.pipeline.messages import Messages, Replacements
from pytest_verity.pipeline.options import Options
from pytest_verity.providers import Models
from pytest_verity.runtime.audit import Trail
from pytest_verity.runtime.configuration import service_settings
from pytest_verity.runtime.guard import Guard, OnError, Outages, Request
from pytest_verity.runtime.own_app import OwnApp
from pytest_verity.runtime.policy import Policy, User, usable_policy
from pytest_verity.runtime.result import Result
from pytest_verity.settings import Keywords, Settings

__tracebackhide__ = True  # these methods only hand a request on, so pytest needn't show them

_NO_MODEL = (
    "Verity is running with no model (the mode is mock): a draft is just the spans that best fit "
    "the question, and only the deterministic checks judge answers. "
    "To use a model, set LLM_MODE to api or hf_api, and MODEL_NAME."
)

_log = logging.getLogger("pytest_verity")

_Function = Callable[..., object]
_AsyncFunction = Callable[..., Awaitable[object] | AsyncIterator[object]]
_Awaited = Callable[..., Coroutine[Any, Any, Result]]
_Stream = Callable[..., Generator[str | Result, None, None]]
_AsyncStream = Callable[..., AsyncGenerator[str | Result, None]]


class _Wrapping(TypedDict, total=False):
    """The keywords of `wrap` that don't change what it returns."""

    conversation: bool
    standing_evidence: GivenEvidence


class _Guards(Protocol):
    """The decorator that `wrap` gives, for type checkers."""

    @overload
    def __call__(self, function: _AsyncFunction, /) -> _Awaited: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, function: _Function, /) -> Callable[..., Result]: ...


class _Streams(Protocol):
    """The same, with `stream=True`."""

    @overload
    def __call__(self, function: _AsyncFunction, /) -> _AsyncStream: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, function: _Function, /) -> _Stream: ...


class Backend(Protocol):
    """What answers a `Verity`'s requests: live models, or under the fixture a test's cassette."""

    @property
    def settings(self) -> Settings:
        """How its models are called and trusted."""

    def run(self, request: Request) -> Result:
        """The request's result."""

    async def run_async(self, request: Request) -> Result:
        """Like `run`, without blocking the event loop."""

    def stream(self, request: Request) -> Generator[str | Result, None, None]:
        """The text of a wrapped function's draft, and then the result."""

    def stream_async(self, request: Request) -> AsyncGenerator[str | Result, None]:
        """Like `stream`, for an async function."""

    def close(self) -> None:
        """Close the connections of synchronous calls."""

    async def aclose(self) -> None:
        """Close all connections."""


class Verity:
    """Drafts answers from evidence, and verifies them before anyone sees them.

    Make one with `from_env`, and share it between threads and tasks. In a test, the `verity`
    fixture is one whose model calls are recorded.

    Example:
        >>> evidence = "Shoes can be returned within 30 days."
        >>> with Verity.from_env(mode="mock") as verity:
        ...     print(verity.ask("Within how many days can shoes be returned?", evidence))
        Shoes can be returned within 30 days.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    @classmethod
    def from_env(
        cls,
        *,
        policy: Policy | Mapping[str, Any] | str | os.PathLike[str] | None = None,
        audit: str | os.PathLike[str] | logging.Logger | None = None,
        audit_text: bool = False,
        plugins: Iterable[object] = (),
        deadline: float | None = None,
        on_error: OnError = "raise",
        messages: Replacements | None = None,
        show_unverified: bool = False,
        **keywords: Unpack[Keywords],
    ) -> Self:
        """Make a `Verity` with the settings in the environment, such as `LLM_MODE`.

        If no keyword or variable names a mode, a model or an address, they are the gate's, from
        the working folder's pytest configuration. The gate's model brings its verifier and trust.

        Args:
            policy: Whose answers are verified, and who may see traces: a `Policy`, a dict, or the
                path of a file. With none, every answer is verified.
            audit: The file or logger that gets one JSON line for each request. By default that is
                the logger `pytest_verity.audit`.
            audit_text: Put the redacted question, evidence and answer in those lines too.
            plugins: Modules or objects with hooks, such as `verity_redact`.
            deadline: The seconds that a request may wait for models, in all and with its retries.
                A miss is a `ProviderError`. A wrapped function's own time isn't counted.
            on_error: What to do about a `ProviderError`: "raise" it, "withhold" the draft and
                apologise, or "pass" the draft unverified. Then the result's `checked` is false.
            messages: Your sentences in the place of ours, such as `{"no_answer": "Call us!"}`, or
                for one language `{"de": {"no_answer": "Rufen Sie uns an!"}}`.
            show_unverified: List the withheld claims in the answer, as for your own staff.
            **keywords: Settings that beat the environment's. Each has the name of its ini option
                without `verity_`, such as `model` or `trust`.

        Raises:
            SettingsError: No mode is set, the verifier needs its trust set, a setting or the
                policy can't be used, or the audit file can't be opened.
            HookError: A plugin has no hook, or a misspelt one.
            TypeError: There is no setting of a keyword's name.

        Example:
            >>> Verity.from_env(mode="mock", reprompt="F")
            <Verity: no model>
        """
        if unknown := sorted(keywords.keys() - Keywords.__annotations__.keys()):
            known = ", ".join(Keywords.__annotations__)
            raise TypeError(f"from_env() has no setting {unknown[0]!r}; it has {known}")
        outages = Outages(deadline, on_error)
        settings = service_settings(keywords, os.environ, Path())
        # The default pacing suits a recording run. It would hold a service to one call in 2 s.
        settings = replace(
            settings,
            call_delay=settings.call_delay or 0,
            max_calls_per_minute=settings.max_calls_per_minute or 0,
            timeout=min(settings.timeout, deadline or settings.timeout),  # hang up on what is late
        )
        if policy is not None and settings.reprompt:
            raise SettingsError("with a policy, set its auto_reprompt_threshold, not reprompt")
        if isinstance(policy, str | os.PathLike):
            policy = Policy.load(policy)
        elif policy is not None:
            policy = usable_policy(Policy, policy, "the policy")
        hooks = Hooks()
        for plugin in plugins:
            hooks.register(plugin, required=True)
        options = replace(
            Options.of(settings, hooks),
            messages=Messages(messages),
            show_unverified=_flag("show_unverified", show_unverified),
        )
        models = Models(settings, hooks)
        if refusal := models.trust_refusal():
            raise refusal
        verity = cls(Guard(settings, options, models, policy, outages, Trail(audit), audit_text))
        if settings.mode == "mock":
            _log.warning(_NO_MODEL)
        return verity

    @property
    def model(self) -> str | None:
        """The drafting model's name; None when running with no model."""
        settings = self._backend.settings
        return None if settings.mode == "mock" else settings.model

    def ask(
        self,
        question: str,
        evidence: GivenEvidence,
        *,
        pressure: bool = False,
        history: GivenHistory = None,
        asker: str | None = None,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Draft an answer from the evidence, and verify it.

        Args:
            question: What was asked, or an instruction such as "Summarise this ticket."
            evidence: What the answer must rest on: a text, a `Path`, a `Document`,
                `{"id": ..., "text": ...}`, a document of LangChain, Haystack or LlamaIndex, a
                tool's JSON result, or a list of those. Only a `Path` is read as a file.
            pressure: The asker pushes for a judgement or a guess.
            history: The earlier turns, each `{"role": "user" or "assistant", "content": ...}` or
                a framework's message. They show what the question means, and are no evidence.
            asker: What you know of the asker, such as "Is on the Plus plan." It counts as given.
            user: Who asks, for the policy and the audit trail. No model is told.
            app: The name of your application in the policy.

        Returns:
            The result. Show people its `answer`, which leaves out what could not be verified.

        Raises:
            ProviderError: A model could not be called in time, and `on_error` is "raise".
            EmptyDraftError: The draft has no text.
            TooLargeError: A text is far longer than any model could read.
            HookError: One of your hooks failed.
            AuditError: The audit line could not be written.
            TypeError, ValueError: An argument can't be used.

        Example:
            >>> verity = Verity.from_env(mode="mock")
            >>> verity.ask("Who runs the shop?", "Mira runs the shop.").verified
            True
        """
        request = Request(question, evidence, None, pressure, history, asker, user, app)
        return self._backend.run(request)

    async def ask_async(
        self,
        question: str,
        evidence: GivenEvidence,
        *,
        pressure: bool = False,
        history: GivenHistory = None,
        asker: str | None = None,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Like `ask`, with the same arguments and errors, without blocking the event loop.

        Model calls are awaited. Checks, hooks and files are handled in worker threads. A request
        that is cancelled still gets its audit line.
        """
        request = Request(question, evidence, None, pressure, history, asker, user, app)
        return await self._backend.run_async(request)

    def verify(
        self,
        question: str,
        evidence: GivenEvidence,
        answer: str,
        *,
        pressure: bool = False,
        history: GivenHistory = None,
        asker: str | None = None,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Verify an answer that you already have. This makes one model call, and never reprompts.

        Args:
            answer: The text to verify. The other arguments, and the errors, are those of `ask`.

        Example:
            >>> verity = Verity.from_env(mode="mock")
            >>> result = verity.verify("How much is it?", "It costs $5.", "It costs $9.")
            >>> result.verified
            False
        """
        request = Request(question, evidence, _text(answer), pressure, history, asker, user, app)
        return self._backend.run(request)

    async def verify_async(
        self,
        question: str,
        evidence: GivenEvidence,
        answer: str,
        *,
        pressure: bool = False,
        history: GivenHistory = None,
        asker: str | None = None,
        user: User | None = None,
        app: str | None = None,
    ) -> Result:
        """Like `verify`, without blocking the event loop. See `ask_async`."""
        request = Request(question, evidence, _text(answer), pressure, history, asker, user, app)
        return await self._backend.run_async(request)

    @overload
    def wrap(  # type: ignore[overload-overlap]
        self, function: _AsyncFunction, *, stream: Literal[False] = False, **how: Unpack[_Wrapping]
    ) -> _Awaited: ...

    @overload
    def wrap(
        self, function: _Function, *, stream: Literal[False] = False, **how: Unpack[_Wrapping]
    ) -> Callable[..., Result]: ...

    @overload
    def wrap(  # type: ignore[overload-overlap]
        self, function: _AsyncFunction, *, stream: Literal[True], **how: Unpack[_Wrapping]
    ) -> _AsyncStream: ...

    @overload
    def wrap(
        self, function: _Function, *, stream: Literal[True], **how: Unpack[_Wrapping]
    ) -> _Stream: ...

    @overload
    def wrap(self, *, stream: Literal[False] = False, **how: Unpack[_Wrapping]) -> _Guards: ...

    @overload
    def wrap(self, *, stream: Literal[True], **how: Unpack[_Wrapping]) -> _Streams: ...

    @overload
    def wrap(
        self, *, stream: bool, **how: Unpack[_Wrapping]
    ) -> Callable[[_Function], Callable[..., Any]]: ...

    def wrap(
        self,
        function: _Function | None = None,
        *,
        stream: bool = False,
        conversation: bool = True,
        standing_evidence: GivenEvidence = None,
    ) -> Callable[..., object]:
        """Make a version of your own answer function whose answers are verified.

        Args:
            function: Sync or async. It gets the redacted `question` and `evidence` (a list of
                texts), and `pressure`, `user`, `app` and `feedback` if it names them. It returns
                the answer, a pair of the answer and the evidence that it retrieved, or its
                framework's result. Only a function that names `feedback` is reprompted.
            stream: Yield the draft's text as it comes, before it is verified, and then the
                `Result`. Replace what you have shown with its `answer`.
            standing_evidence: Evidence that adds to every request's, such as your system prompt,
                or a function that gives it for each request. Only traces quote it.
            conversation: Show each call's `history` and `asker` to the verifier, and give them to
                the function redacted. With False they go to the function alone, as they are.

        Returns:
            A function that takes the arguments of `ask`, hands any other keyword on, and returns
            a `Result` or the stream. It raises what `ask` does, and whatever your function raises.

        Example:
            >>> @Verity.from_env(mode="mock").wrap
            ... def answer(question):
            ...     return "Mira runs the shop.", ["Mira runs the shop."]
            >>> answer("Who runs the shop?").verified
            True
        """
        if function is None:  # used as `@verity.wrap(stream=True)`
            how = {"conversation": conversation, "standing_evidence": standing_evidence}
            return functools.partial(self.wrap, stream=stream, **how)
        own = OwnApp(
            function,
            inspect.signature(function),
            forwards_conversation=conversation,
            standing=_giver_of(standing_evidence),
        )

        def request(
            question: str,
            evidence: GivenEvidence = (),
            *,
            pressure: bool = False,
            user: User | None = None,
            app: str | None = None,
            **others: Any,
        ) -> Request:
            history = others.pop("history", None) if conversation else None
            asker = others.pop("asker", None) if conversation else None
            offered = {"pressure": pressure, "user": user, "app": app, "feedback": None}
            named = {name: value for name, value in offered.items() if own.names(name)}
            author = replace(own, keywords=others | named)
            return Request(question, evidence, author, pressure, history, asker, user, app)

        backend = self._backend
        start = (
            (backend.stream_async if own.is_async else backend.stream) if stream else backend.run
        )

        def guarded(*arguments: Any, **keywords: Any) -> object:
            return start(request(*arguments, **keywords))

        async def guarded_async(*arguments: Any, **keywords: Any) -> Result:
            return await backend.run_async(request(*arguments, **keywords))

        is_awaited = own.is_async and not stream
        wrapper = functools.wraps(function, updated=())(guarded_async if is_awaited else guarded)
        *named, others = inspect.signature(request).parameters.values()
        if conversation:  # frameworks, and the gate, pass what a signature names
            of_ask = inspect.signature(self.ask).parameters
            named += [of_ask["history"], of_ask["asker"]]
        returns = inspect.Signature.empty if stream else Result
        wrapper.__signature__ = inspect.Signature([*named, others], return_annotation=returns)  # type: ignore[attr-defined]
        return wrapper

    def close(self) -> None:
        """Close the connections that `ask` and `verify` opened. Leaving `with` does it too."""
        self._backend.close()

    async def aclose(self) -> None:
        """Close every connection, those of the async methods too. So does `async with`."""
        await self._backend.aclose()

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


def _giver_of(evidence: GivenEvidence) -> Callable[[], GivenEvidence]:
    """A function that gives the standing evidence. What is fixed is read and checked now."""
    if callable(evidence):
        return evidence
    documents = to_documents(() if evidence is None else evidence)
    return lambda: documents


def _flag(name: str, value: bool) -> bool:
    # The text "false", as from a variable, would otherwise show customers what was withheld.
    if not isinstance(value, bool):
        raise SettingsError(f"{name} must be True or False, not {value!r}")
    return value


def _text(answer: str) -> str:
    # None would otherwise mean "draft one", and verify an answer that the caller never had.
    if not isinstance(answer, str):
        raise TypeError(f"the answer must be a text, not {type(answer).__name__}")
    return answer
