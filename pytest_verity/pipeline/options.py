"""How the pipeline is to run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pytest_verity.models import Finding, Grade, Span


@dataclass(frozen=True, slots=True)
class Options:
    """Built from the settings and hooks by `Hooks.options`."""

    check: Callable[[str, Sequence[Span], str], Sequence[Finding]]  # claim, evidence, question
    redact: Callable[[str], str]
    mock: bool = False  # no chat model: the checks alone judge
    trusted: bool = True  # `verity_trust = full`
    entailment: bool = False  # ask the local entailment model too
    reprompt: Grade | None = None
