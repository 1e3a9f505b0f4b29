"""The extension points, and the one place that calls them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import pluggy

from pytest_verity.errors import HookError, VerityError
from pytest_verity.models import Finding, Grade, Span
from pytest_verity.pipeline import checks
from pytest_verity.pipeline.options import Options
from pytest_verity.settings import Settings

ENTRY_POINT_GROUP = "pytest_verity"

hookspec = pluggy.HookspecMarker("verity")


class Specs:
    """Implement a hook as a plain function of the same name, with the arguments that you need."""

    @hookspec
    def verity_check(self, claim: str, evidence: Sequence[Span], question: str) -> Finding | None:
        """Give an opinion of one claim, or None for no opinion. Any objection stands."""

    @hookspec(firstresult=True)
    def verity_provider(self, mode: str, settings: Settings) -> Any:
        """Return the provider for `mode`, or None if the mode isn't yours."""

    @hookspec
    def verity_redact(self, text: str) -> str | None:
        """Return `text` as a provider or a cassette may see it."""

    @hookspec
    def verity_metrics(self) -> Any:
        """Return further metrics for the gate."""


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        # Like pytest, know a hook by its name, so that a conftest.py needs no decorator.
        if name.startswith("verity_") and hasattr(Specs, name):
            return {}
        return None


class Hooks:
    """The built-in hooks, those of installed entry points, and those of `plugins`."""

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self._manager = _Manager("verity")
        self._manager.add_hookspecs(Specs)
        self.register(checks)
        self._manager.load_setuptools_entrypoints(ENTRY_POINT_GROUP)
        for plugin in plugins:
            self.register(plugin)

    def register(self, plugin: object) -> None:
        """Add a module's or an object's hooks, once."""
        if not self._manager.is_registered(plugin):
            self._manager.register(plugin, name=str(id(plugin)))

    def call(self, name: str, **arguments: object) -> Any:
        """Call a hook. Whatever an implementation raises becomes a `HookError`."""
        try:
            return getattr(self._manager.hook, name)(**arguments)
        except VerityError:
            raise
        except Exception as error:
            raise HookError(f"the {name} hook raised {type(error).__name__}: {error}") from error

    def check(self, claim: str, evidence: Sequence[Span], question: str) -> list[Finding]:
        """Every check's opinion of the claim."""
        findings: list[Finding] = self.call(
            "verity_check", claim=claim, evidence=evidence, question=question
        )
        return findings

    def redact(self, text: str) -> str:
        """The text after each redaction hook in turn."""
        for hook in self._manager.hook.verity_redact.get_hookimpls():
            text = str(hook.function(text))
        return text

    def options(self, settings: Settings) -> Options:
        """The pipeline's options under these settings."""
        return Options(
            check=self.check,
            redact=self.redact,
            mock=settings.mode == "mock",
            trusted=settings.trust == "full",
            entailment=settings.nli_model is not None,
            reprompt=Grade(settings.reprompt) if settings.reprompt else None,
        )
