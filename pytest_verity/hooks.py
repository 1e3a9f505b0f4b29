"""The hooks that extend the pipeline: what each one is, and how they are found and called."""

from __future__ import annotations

import difflib
import importlib
import importlib.metadata
import inspect
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import pluggy

from pytest_verity.errors import HookError, VerityError
from pytest_verity.models import Finding, Span
from pytest_verity.settings import Settings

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

    @hookspec(firstresult=True)
    def verity_expect(self, name: str, value: object, outcome: object) -> object:
        """Judge an `x-` key under `expected`: a miss's message, True for met, None if not yours."""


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


ENTRY_POINT_GROUP = "pytest_verity"

# Each is imported at the first call of its hook: a replay needs no provider, a service no metrics.
_BUILT_IN = {
    "verity_metrics": "pytest_verity.gate.metrics",
}


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        # Like pytest, know a hook by its name, so that a conftest.py needs no decorator.
        return {} if is_hook(plugin, name) else None


class _Implementation(NamedTuple):
    hook: str
    function: Callable[..., object]
    arguments: tuple[str, ...]
    built_in: bool

    def __str__(self) -> str:
        return describe(self.hook, self.function)

    def call(self, arguments: Mapping[str, object]) -> Any:
        try:
            returned = self.function(**{name: arguments[name] for name in self.arguments})
        except KeyboardInterrupt:
            raise
        # `pytest.skip` and `sys.exit` raise no Exception, and would end a case without failing it.
        except BaseException as error:
            if isinstance(error, VerityError) and self.hook == "verity_provider":
                raise
            # A redaction hook's message may quote the very text that it was to hide.
            detail = "" if self.hook == "verity_redact" else f": {error}"
            raise HookError(f"{self} raised {type(error).__name__}{detail}") from error
        if inspect.iscoroutine(returned):
            returned.close()
            raise HookError(f"{self} is async: write it as a plain function")
        return returned


class Hooks:
    """The built-in hooks, those of installed entry points, and those of `plugins`."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self._manager = _Manager("verity")
        self._manager.add_hookspecs(Specs)
        self._lock = threading.RLock()
        self._ordered: dict[str, list[_Implementation]] = {}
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
        """Add a module's or an object's hooks, once. With `required`, it must have one."""
        if not [name for name in dir(plugin) if is_hook(plugin, name)]:
            if required:
                raise HookError(
                    f"the plugin {getattr(plugin, '__name__', type(plugin).__name__)} has no hook: "
                    f"give a module or an object that has one of {', '.join(ARGUMENTS)}"
                )
            return
        with self._lock:
            if not self._manager.is_registered(plugin):
                self._manager.register(plugin, name=str(id(plugin)))
                self._ordered = {}

    def call(self, name: str, /, **arguments: object) -> Any:
        """Call a hook. Whatever an implementation raises becomes a `HookError`.

        The result lists what each returned, None left out, from the built-in to the last one
        registered. Providers are asked in the opposite order, and the first is the result.
        """
        implementations = self._implementations(name)
        if getattr(self._manager.hook, name).spec.opts["firstresult"]:
            results = (each.call(arguments) for each in reversed(implementations))
            return next((result for result in results if result is not None), None)
        return [result for each in implementations if (result := each.call(arguments)) is not None]

    @property
    def has_checks(self) -> bool:
        """Whether any extension has a `verity_check` hook."""
        return any(not each.built_in for each in self._implementations("verity_check"))

    def provider(self, settings: Settings) -> object:
        """The provider that an extension has for the settings' mode, or None."""
        return self.call("verity_provider", mode=settings.mode, settings=settings)

    def metrics(self) -> list[object]:
        """What each extension's `verity_metrics` hook returns."""
        found = (each for each in self._implementations("verity_metrics") if not each.built_in)
        return [result for each in found if (result := each.call({})) is not None]

    def expect(self, name: str, value: object, outcome: object) -> str | bool | None:
        """Judge an `x-` key: a miss's message, True for met, or None if no hook takes the key."""
        result = self.call("verity_expect", name=name, value=value, outcome=outcome)
        if result is None or result is True or (isinstance(result, str) and result.strip()):
            return result
        raise HookError(f"the verity_expect hook returned {result!r}, not a message, True or None")

    def check(self, claim: str, evidence: Sequence[Span], question: str) -> list[Finding]:
        """Every check's opinion of the claim."""
        arguments = {"claim": claim, "evidence": evidence, "question": question}
        return [
            finding if each.built_in else _sound_finding(finding, evidence, each)
            for each in self._implementations("verity_check")
            if (finding := each.call(arguments)) is not None
        ]

    def redact(self, text: str) -> str:
        """The text after each redaction hook in turn."""
        for each in self._implementations("verity_redact"):
            text = each.call({"text": text})
            if not isinstance(text, str):
                raise HookError(
                    f"{each} returned {type(text).__name__}: it must return the text, "
                    "even where it changes nothing"
                )
        return text

    def _implementations(self, hook: str) -> list[_Implementation]:
        """The built-in one, then the others as they were registered.

        They are called one by one, so that an error names its author and redactions chain.
        """
        if (known := self._ordered.get(hook)) is not None:
            return known
        with self._lock:
            built_in = importlib.import_module(_BUILT_IN[hook]) if hook in _BUILT_IN else None
            self.register(built_in)
            registered = getattr(self._manager.hook, hook).get_hookimpls()
            ordered: list[_Implementation] = []
            for found in sorted(registered, key=lambda found: found.plugin is not built_in):
                # A conftest.py may import a hook that an entry point has too.
                if all(found.function != each.function for each in ordered):
                    arguments = wanted_arguments(hook, found.function)
                    ordered.append(
                        _Implementation(hook, found.function, arguments, found.plugin is built_in)
                    )
            self._ordered[hook] = ordered
        return ordered


def _sound_finding(finding: object, evidence: Sequence[Span], author: _Implementation) -> Finding:
    if not isinstance(finding, Finding):
        problem = f"{type(finding).__name__}, not a Finding or None"
    elif finding.opinion not in ("confirms", "objects", "refutes"):
        problem = f"the opinion {finding.opinion!r}, not 'confirms', 'objects' or 'refutes'"
    elif not isinstance(finding.reason, str) or not finding.reason.strip():
        problem = "a Finding with no reason"
    elif not isinstance(finding.spans, tuple | list):
        problem = f"a Finding whose spans are a {type(finding.spans).__name__}, not a tuple"
    elif not all(isinstance(span, Span) and span in evidence for span in finding.spans):
        problem = "a Finding that cites something other than the spans in `evidence`"
    elif finding.opinion != "objects" and not finding.spans:
        problem = f"a Finding that {finding.opinion} but cites no span of `evidence`"
    else:
        return replace(finding, spans=tuple(finding.spans))
    raise HookError(f"{author} returned {problem}")
