"""How the pipeline is to run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_verity.hooks import Hooks
from pytest_verity.models import Finding, Grade, Ruling, Span
from pytest_verity.pipeline.calls import NotRecorded
from pytest_verity.pipeline.messages import Messages
from pytest_verity.settings import Settings


@dataclass(frozen=True, slots=True)
class Options:
    """What the pipeline needs of the settings and the hooks."""

    check: Callable[[str, Sequence[Span], str], Sequence[Finding]]  # claim, evidence, question
    redact: Callable[[str], str]
    has_checks: bool = True  # without any `verity_check` hook, `check` need not be called
    mock: bool = False  # no chat model: the rules alone review
    trusted: bool = True  # `verity_trust` is `full`, or unset
    entailment: bool = False  # where the rules review, ask the local entailment model too
    reprompt: Grade | None = None
    rulings: Sequence[Ruling] = ()  # a case's `overrule`
    messages: Messages = field(default_factory=Messages)
    show_unverified: bool = False  # the answer lists the claims that were withheld
    # The errors of a second review or a second attempt, after which the first one is kept.
    forgiven: tuple[type[Exception], ...] = (NotRecorded,)
    # While recording: given a verify call's inputs, drop its recorded reply, and say whether there
    # was one. The flow calls it on a `verifier_error`, and then asks the verifier again.
    forget_review: Callable[[Mapping[str, Any]], bool] | None = None
    # Where no trust is set: given a verify call's inputs, the trust that it was recorded with.
    recorded_trust: Callable[[Mapping[str, Any]], str | None] | None = None

    def trusts_review(self, inputs: Mapping[str, Any]) -> bool:
        """Whether the review of the draft with these inputs is a model's alone."""
        if self.mock:
            return False
        recorded = self.recorded_trust(inputs) if self.recorded_trust else None
        return recorded == "full" if recorded else self.trusted

    @classmethod
    def of(cls, settings: Settings, hooks: Hooks) -> Options:
        """The pipeline's options under these settings.

        Unset trust counts as `full`, so a live run must first heed `Models.trust_refusal`.
        """
        return cls(
            check=hooks.check,
            redact=hooks.redact,
            has_checks=hooks.has_checks,
            mock=settings.mode == "mock",
            trusted=settings.trust != "confirmed",
            entailment=settings.nli_model is not None,
            reprompt=Grade(settings.reprompt) if settings.reprompt else None,
        )
