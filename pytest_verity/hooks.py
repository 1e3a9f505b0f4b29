"""The hooks that extend the pipeline: what each one is, and how they are found and called."""

from __future__ import annotations

import importlib.metadata
import inspect
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pluggy

from pytest_verity.errors import HookError, VerityError, closest
from pytest_verity.models import Finding, Span
from pytest_verity.settings import Settings

ENTRY_POINT_GROUP = "pytest_verity"

hookspec = pluggy.HookspecMarker("verity")
hookimpl = pluggy.HookimplMarker("verity")

_MISSPELT = 0.75  # how alike two names must be, from 0 to 1, for one to be a slip for the other


class Specs:
    """Implement a hook as a plain function of the same name, with the arguments that you need."""

    @hookspec
    def verity_check(self, claim: str, evidence: Sequence[Span], question: str) -> Finding | None:
        """Give an opinion of one claim, or None for no opinion. Any objection stands."""

    @hookspec(firstresult=True)
    def verity_provider(self, mode: str, settings: Settings) -> object:
        """Return the provider for `mode`, or None if the mode isn't yours."""

    @hookspec(firstresult=True)
    def verity_redact(self, text: str) -> object:
        """Return `text` as a provider or a cassette may see it."""

    @hookspec
    def verity_metrics(self) -> object:
        """Return further metrics for the gate."""

    @hookspec(firstresult=True)
    def verity_expect(self, name: str, value: object, outcome: object) -> object:
        """Judge an `x-` key under `expected`: a miss's message, True for met, None if not yours."""


_ARGUMENTS = {
    name: tuple(inspect.signature(spec).parameters)[1:]
    for name, spec in vars(Specs).items()
    if name.startswith("verity_")
}


class Hooks:
    """The hooks of installed entry points and of `plugins`. Each fault in one is a `HookError`."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self._manager = pluggy.PluginManager("verity")
        self._manager.add_hookspecs(Specs)
        self._hook = self._manager.hook
        self._registered: list[tuple[str, object]] = []
        points = importlib.metadata.entry_points(group=ENTRY_POINT_GROUP)
        for point in sorted(points, key=lambda point: (point.name, point.value)):
            try:
                plugin = point.load()
            except Exception as error:
                raise HookError(
                    f"the entry point {point.name} = {point.value} can't be loaded: "
                    f"{type(error).__name__}: {error}"
                ) from error
            self.register(plugin, required=True)
        for plugin in plugins:
            self.register(plugin)

    def register(self, plugin: object, *, required: bool = False) -> None:
        """Add a module's or an object's hooks. With `required`, it must have one."""
        found = [(name, getattr(plugin, name)) for name in dir(plugin) if _is_hook(plugin, name)]
        if required and not found:
            raise HookError(
                f"the plugin {getattr(plugin, '__name__', type(plugin).__name__)} has no hook: "
                f"give a module or an object that has one of {', '.join(_ARGUMENTS)}"
            )
        for name, function in found:
            # A conftest.py may import a hook that an entry point has too.
            if (name, function) not in self._registered:
                self._manager.register(_ADAPTERS[name](name, function))
                self._registered.append((name, function))

    @property
    def has_checks(self) -> bool:
        """Whether there is any `verity_check` hook."""
        return bool(self._hook.verity_check.get_hookimpls())

    def check(self, claim: str, evidence: Sequence[Span], question: str) -> list[Finding]:
        """Each hook's opinion of the claim. The built-in checks are not among them."""
        return list(self._hook.verity_check(claim=claim, evidence=evidence, question=question))

    def redact(self, text: str) -> str:
        """The text after each redaction hook in turn."""
        redacted: str | None = self._hook.verity_redact(text=text)
        return text if redacted is None else redacted

    def provider(self, settings: Settings) -> object:
        """The provider that a hook has for the settings' mode, or None."""
        return self._hook.verity_provider(mode=settings.mode, settings=settings)

    def metrics(self) -> list[object]:
        """What each `verity_metrics` hook returns."""
        return list(self._hook.verity_metrics())

    def expect(self, name: str, value: object, outcome: object) -> str | bool | None:
        """Judge an `x-` key: a miss's message, True for met, or None if no hook takes the key."""
        result: str | bool | None = self._hook.verity_expect(
            name=name, value=value, outcome=outcome
        )
        return result


class _Adapter:
    """Stands between pluggy and a user's function, so that every error names that function."""

    def __init__(self, hook: str, function: Callable[..., object]) -> None:
        self._hook, self._function = hook, function
        self._author = f"the {hook} hook{_place(function)}"
        if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
            raise self._error("is async: write it as a plain function")
        if not _is_plain(function):
            raise self._error(f"is a {type(function).__name__}: write a plain function to call it")
        self._wanted = self._wanted_arguments()

    def _wanted_arguments(self) -> Sequence[str]:
        # Not left to pluggy, which overlooks keyword-only arguments and those with a default.
        offered = _ARGUMENTS[self._hook]
        wanted = []
        for name, parameter in inspect.signature(self._function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                return offered
            by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
            meant = closest(name, offered, cutoff=_MISSPELT)
            if by_name and name in offered:
                wanted.append(name)
            elif meant or parameter.default is parameter.empty:
                hint = f"did you mean {meant!r}? " if meant and by_name else ""
                raise self._error(
                    f"can't be given the argument {name!r}: {hint}"
                    f"It may take, by name: {', '.join(offered) or 'nothing'}"
                )
        return wanted

    def _call(self, **arguments: object) -> Any:
        try:
            returned = self._function(**{name: arguments[name] for name in self._wanted})
        except KeyboardInterrupt:
            raise
        # `pytest.skip` and `sys.exit` raise no Exception, and would end a case without failing it.
        except BaseException as error:
            if isinstance(error, VerityError) and self._hook == "verity_provider":
                raise
            # A redaction hook's message may quote the very text that it was to hide.
            detail = "" if self._hook == "verity_redact" else f": {error}"
            raise self._error(f"raised {type(error).__name__}{detail}") from error
        if inspect.iscoroutine(returned):
            returned.close()
            raise self._error("is async: write it as a plain function")
        return returned

    def _error(self, problem: str) -> HookError:
        return HookError(f"{self._author} {problem}")


# pluggy calls the newest hook first. With `trylast`, results come in the order of registration.
class _Check(_Adapter):
    @hookimpl(trylast=True)
    def verity_check(self, claim: str, evidence: Sequence[Span], question: str) -> Finding | None:
        finding: Finding | None = self._call(claim=claim, evidence=evidence, question=question)
        if finding is None:
            return None
        if problem := _unsound(finding, evidence):
            raise self._error(f"returned {problem}")
        return replace(finding, spans=tuple(finding.spans))


class _Metrics(_Adapter):
    @hookimpl(trylast=True)
    def verity_metrics(self) -> object:
        return self._call()


class _Provider(_Adapter):
    @hookimpl
    def verity_provider(self, mode: str, settings: Settings) -> object:
        return self._call(mode=mode, settings=settings)


class _Redact(_Adapter):
    # As a wrapper, it gets the text that the earlier redactions have left.
    @hookimpl(wrapper=True)
    def verity_redact(self, text: str) -> Generator[None, str | None, str]:
        earlier = yield
        redacted = self._call(text=text if earlier is None else earlier)
        if not isinstance(redacted, str):
            raise self._error(
                f"returned {type(redacted).__name__}: it must return the text, "
                "even where it changes nothing"
            )
        return redacted


class _Expect(_Adapter):
    @hookimpl
    def verity_expect(self, name: str, value: object, outcome: object) -> object:
        result = self._call(name=name, value=value, outcome=outcome)
        is_message = isinstance(result, str) and result.strip()
        if is_message or result is True or result is None:
            return result
        raise self._error(
            f"returned {result!r:.80} for {name}: return a message for a miss, True if it is met, "
            "or None if the key isn't yours"
        )


_ADAPTERS = {
    "verity_check": _Check,
    "verity_provider": _Provider,
    "verity_redact": _Redact,
    "verity_metrics": _Metrics,
    "verity_expect": _Expect,
}


def _unsound(finding: object, evidence: Sequence[Span]) -> str | None:
    """What is wrong with a check's result, if anything."""
    if not isinstance(finding, Finding):
        return f"{type(finding).__name__}, not a Finding or None"
    if finding.opinion not in ("confirms", "objects", "refutes"):
        return f"the opinion {finding.opinion!r}, not 'confirms', 'objects' or 'refutes'"
    if not isinstance(finding.reason, str) or not finding.reason.strip():
        return "a Finding with no reason"
    if not isinstance(finding.spans, tuple | list):
        return f"a Finding whose spans are a {type(finding.spans).__name__}, not a tuple"
    if not all(isinstance(span, Span) and span in evidence for span in finding.spans):
        return "a Finding that cites something other than the spans in `evidence`"
    if finding.opinion != "objects" and not finding.spans:
        return f"a Finding that {finding.opinion} but cites no span of `evidence`"
    return None


def _is_hook(plugin: object, name: str) -> bool:
    """Whether the attribute is a hook. Like pytest, we know one by its name alone.

    A misspelt one is an error, since a check or a redaction that never runs would go unnoticed.
    """
    if not name.startswith(("verity", "verify_")):
        return False
    if isinstance(inspect.getattr_static(plugin, name, None), property):
        return False
    function = getattr(plugin, name, None)
    if not callable(function) or _is_fixture(function):
        return False
    if name not in _ARGUMENTS and _is_plain(function) and (meant := _meant(name, function)):
        raise HookError(
            f"{name}{_place(function)} is no hook: did you mean {meant}? "
            "If it is a function of your own, give it another name"
        )
    return name in _ARGUMENTS


def _meant(name: str, function: Callable[..., object]) -> str | None:
    """The hook that a function resembles, in its name or its arguments."""
    parameters = set(inspect.signature(function).parameters)
    fitting = [hook for hook, given in _ARGUMENTS.items() if parameters and parameters <= {*given}]
    if name.startswith("verify_"):  # a common slip, but a common name for a helper too
        meant = name.replace("verify_", "verity_", 1)
        return meant if meant in fitting else None
    stems = [hook.removeprefix("verity_") for hook in _ARGUMENTS]
    stem = closest(name.removeprefix("verity").strip("_"), stems, cutoff=_MISSPELT)
    resembled = [f"verity_{stem}", *fitting] if stem else fitting
    # Helpers are often called "expected", or take a `name`, so this hook needs both likenesses.
    if resembled.count("verity_expect") == 1:
        resembled.remove("verity_expect")
    return resembled[0] if resembled else None


def _is_plain(function: object) -> bool:
    return inspect.isfunction(function) or inspect.ismethod(function)


def _is_fixture(function: object) -> bool:
    # Asked by name, since the library doesn't import pytest.
    return type(function).__module__.startswith("_pytest.") or hasattr(
        function, "_pytestfixturefunction"
    )


def _place(function: Callable[..., object]) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return f" ({code.co_filename}:{code.co_firstlineno})" if code else ""
