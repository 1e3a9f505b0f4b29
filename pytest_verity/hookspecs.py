"""What each hook is, and how a plugin's function is known for one."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pluggy

from pytest_verity.errors import HookError

if TYPE_CHECKING:
    from pytest_verity.models import Finding, Span
    from pytest_verity.settings import Settings

hookspec = pluggy.HookspecMarker("verity")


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


ARGUMENTS = {
    name: tuple(inspect.signature(spec).parameters)[1:]
    for name, spec in vars(Specs).items()
    if name.startswith("verity_")
}


def is_hook(plugin: object, name: str) -> bool:
    """Whether the attribute is a hook. One that was meant as a hook, but can't run, is an error."""
    if not name.startswith(("verity", "verify_")):
        return False
    if isinstance(inspect.getattr_static(plugin, name, None), property):
        return False
    function = getattr(plugin, name, None)
    if not callable(function) or _is_fixture(function):
        return False
    plain = inspect.isfunction(function) or inspect.ismethod(function)
    if name not in ARGUMENTS:
        if plain and (meant := _meant(name, function)):
            raise HookError(
                f"{name}{_place(function)} is no hook: did you mean {meant}? "
                "If it is a function of your own, give it another name"
            )
        return False
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise HookError(f"{describe(name, function)} is async: write it as a plain function")
    if not plain:
        raise HookError(
            f"the {name} hook is a {type(function).__name__}: write a plain function that calls it"
        )
    wanted_arguments(name, function)
    return True


def _is_fixture(function: object) -> bool:
    # Asked by name, since the library doesn't import pytest.
    return type(function).__module__.startswith("_pytest.") or hasattr(
        function, "_pytestfixturefunction"
    )


def _meant(name: str, function: Callable[..., object]) -> str | None:
    """The hook that a function resembles, in its name or its arguments."""
    parameters = set(inspect.signature(function).parameters)
    fitting = [hook for hook, given in ARGUMENTS.items() if parameters and parameters <= {*given}]
    if name.startswith("verify_"):  # a common slip, but a common name for a helper too
        meant = name.replace("verify_", "verity_", 1)
        return meant if meant in fitting else None
    ending = name.removeprefix("verity").strip("_").lower()
    for hook in ARGUMENTS:
        stem = hook.removeprefix("verity_")
        if difflib.SequenceMatcher(None, ending, stem).ratio() >= 0.75:
            return hook
    return fitting[0] if fitting else None


def wanted_arguments(hook: str, function: Callable[..., object]) -> tuple[str, ...]:
    """The hook's arguments that the function takes."""
    offered = ARGUMENTS[hook]
    wanted: list[str] = []
    for name, parameter in inspect.signature(function).parameters.items():
        by_name = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        near = difflib.get_close_matches(name, offered, n=1, cutoff=0.75)
        if parameter.kind is parameter.VAR_KEYWORD:
            return offered
        if by_name and name in offered:
            wanted.append(name)
        elif near or parameter.default is parameter.empty:
            hint = f"did you mean {near[0]!r}? " if near and by_name else ""
            raise HookError(
                f"{describe(hook, function)} can't be given the argument {name!r}: {hint}"
                f"It may take, by name: {', '.join(offered) or 'nothing'}"
            )
    return tuple(wanted)


def describe(hook: str, function: Callable[..., object]) -> str:
    """The hook's name, with its file and line."""
    return f"the {hook} hook{_place(function)}"


def _place(function: Callable[..., object]) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return f" ({code.co_filename}:{code.co_firstlineno})" if code else ""
