"""The hooks that extend the pipeline: what each one is, and how they are found and called."""

from __future__ import annotations

import functools
import importlib.metadata
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import pluggy

from pytest_verity.errors import HookError, VerityError, closest
from pytest_verity.models import Finding, Span
from pytest_verity.settings import Settings

ENTRY_POINT_GROUP = "pytest_verity"

hookspec = pluggy.HookspecMarker("verity")
hookimpl = pluggy.HookimplMarker("verity")

_MISSPELT = 0.75  # how alike two names must be, from 0 to 1, for one to be a slip for the other
_IS_ASYNC = "is async: write it as a plain function"


class Specs:
    """Implement a hook as a plain function of the same name, with the arguments that you need."""

    @hookspec
    def verity_check(self, claim: str, evidence: Sequence[Span], question: str) -> Finding | None:
        """Give an opinion of one claim, or None for no opinion. Any objection stands."""

    @hookspec(firstresult=True)
    def verity_provider(self, mode: str, settings: Settings) -> object:
        """Return the provider for `mode`, or None if the mode isn't yours."""

    @hookspec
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
    """The hooks of installed entry points and of `plugins`. Each fault in one is a `HookError`.

    Where only one hook's answer counts, the one that was registered last is asked first.
    """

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

    def register(self, plugin: object, *, required: bool = False, trylast: bool = False) -> None:
        """Add a module's or an object's hooks.

        With `required`, it must have one. With `trylast`, they are asked after all others.
        """
        found = [(name, getattr(plugin, name)) for name in dir(plugin) if _is_hook(plugin, name)]
        if required and not found:
            raise HookError(
                f"the plugin {getattr(plugin, '__name__', type(plugin).__name__)} has no hook: "
                f"give a module or an object that has one of {', '.join(_ARGUMENTS)}"
            )
        for name, function in found:
            # A conftest.py may import a hook that an entry point has too.
            if (name, function) not in self._registered:
                guarded = hookimpl(trylast=trylast)(_guarded(name, function))
                self._manager.register(SimpleNamespace(**{name: guarded}))
                self._registered.append((name, function))

    @property
    def has_checks(self) -> bool:
        """Whether there is any `verity_check` hook."""
        return bool(self._hook.verity_check.get_hookimpls())

    def check(self, claim: str, evidence: Sequence[Span], question: str) -> list[Finding]:
        """Each hook's opinion of the claim, in the order of registration."""
        findings = self._hook.verity_check(claim=claim, evidence=evidence, question=question)
        return [replace(finding, spans=tuple(finding.spans)) for finding in reversed(findings)]

    def redact(self, text: str) -> str:
        """The text after each redaction hook in turn, in the order of registration."""
        for redaction in self._hook.verity_redact.get_hookimpls():
            text = str(redaction.function(text))
        return text

    def provider(self, settings: Settings) -> object:
        """The provider that a hook has for the settings' mode, or None."""
        return self._hook.verity_provider(mode=settings.mode, settings=settings)

    def metrics(self) -> list[object]:
        """What each `verity_metrics` hook returns, in the order of registration."""
        return list(reversed(self._hook.verity_metrics()))

    def expect(self, name: str, value: object, outcome: object) -> str | bool | None:
        """Judge an `x-` key: a miss's message, True for met, or None if no hook takes the key."""
        result: str | bool | None = self._hook.verity_expect(
            name=name, value=value, outcome=outcome
        )
        return result


def _guarded(hook: str, function: Callable[..., object]) -> Callable[..., object]:
    """A user's function, wrapped so that each of its faults is a `HookError` that names it."""
    author = f"the {hook} hook{_place(function)}"
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise HookError(f"{author} {_IS_ASYNC}")
    if not _is_plain(function):
        kind = type(function).__name__
        raise HookError(f"{author} is a {kind}: write a plain function to call it")
    wanted = _wanted_arguments(function, _ARGUMENTS[hook], author)

    @functools.wraps(getattr(Specs, hook))  # so pluggy passes all of the hook's arguments
    def guarded(*values: object) -> object:
        arguments = dict(zip(_ARGUMENTS[hook], values, strict=True))
        try:
            returned = function(**{name: arguments[name] for name in wanted})
        except KeyboardInterrupt:
            raise
        # `pytest.skip` and `sys.exit` raise no Exception, and would end a case without failing it.
        except BaseException as error:
            if isinstance(error, VerityError) and hook == "verity_provider":
                raise
            # A redaction hook's message may quote the very text that it was to hide.
            detail = "" if hook == "verity_redact" else f": {error}"
            raise HookError(f"{author} raised {type(error).__name__}{detail}") from error
        if inspect.iscoroutine(returned):
            returned.close()
            raise HookError(f"{author} {_IS_ASYNC}")
        if problem := _result_problem(hook, returned, arguments):
            raise HookError(f"{author} returned {problem}")
        return returned

    return guarded


def _wanted_arguments(
    function: Callable[..., object], offered: Sequence[str], author: str
) -> Sequence[str]:
    """The arguments to pass. pluggy would overlook keyword-only ones and those with a default."""
    wanted = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            return offered
        by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        meant = closest(name, offered, cutoff=_MISSPELT)
        if by_name and name in offered:
            wanted.append(name)
        elif meant or parameter.default is parameter.empty:
            hint = f"did you mean {meant!r}? " if meant and by_name else ""
            raise HookError(
                f"{author} can't be given the argument {name!r}: {hint}"
                f"It may take, by name: {', '.join(offered) or 'nothing'}"
            )
    return wanted


def _result_problem(hook: str, returned: object, arguments: dict[str, Any]) -> str | None:
    """What is wrong with a hook's result, worded to follow "returned". None if nothing is."""
    kind = type(returned).__name__
    if hook == "verity_redact" and not isinstance(returned, str):
        return f"{kind}: it must return the text, even where it changes nothing"
    if returned is None:
        return None
    if hook == "verity_check":
        return _finding_problem(returned, arguments["evidence"])
    if hook == "verity_provider" and not callable(getattr(returned, "complete", None)):
        return f"a {kind}, which has no complete(request) method"
    is_message = isinstance(returned, str) and returned.strip()
    if hook == "verity_expect" and not (is_message or returned is True):
        return (
            f"{returned!r:.80} for {arguments['name']}: return a message for a miss, "
            "True if it is met, or None if the key isn't yours"
        )
    return None


def _finding_problem(finding: object, evidence: Sequence[Span]) -> str | None:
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
    if name not in _ARGUMENTS and _is_plain(function) and (meant := _hook_meant_by(name)):
        raise HookError(
            f"{name}{_place(function)} is no hook: did you mean {meant}? "
            "If it is a function of your own, give it another name"
        )
    return name in _ARGUMENTS


def _hook_meant_by(name: str) -> str | None:
    """The hook whose name this is a slip for, as `verity_chek` and `verify_check` are."""
    # Helpers are often called "expected", and a key that no hook takes is an error anyway.
    stems = [hook.removeprefix("verity_") for hook in _ARGUMENTS if hook != "verity_expect"]
    cutoff = 1 if name.startswith("verify_") else _MISSPELT  # many helpers are called verify_...
    stem = closest(name[len("verity") :].strip("_"), stems, cutoff=cutoff)
    return f"verity_{stem}" if stem else None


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
