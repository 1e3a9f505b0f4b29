"""A quality gate for assistants that answer from documents."""

# pytest imports this module in every run, so each name is loaded at its first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pytest_verity.errors import (
        EmptyDraftError,
        HookError,
        ProviderError,
        SettingsError,
        VerityError,
    )
    from pytest_verity.gate.metrics import Metric
    from pytest_verity.gate.outcome import Outcome
    from pytest_verity.limits import TooLargeError
    from pytest_verity.models import Claim, Decision, Document, Finding, Grade, Span
    from pytest_verity.providers import ChatRequest, Completion, Provider, TransientProviderError
    from pytest_verity.runtime.audit import AuditError
    from pytest_verity.runtime.policy import Access, Policy, User
    from pytest_verity.runtime.result import Result
    from pytest_verity.runtime.trace import Trace
    from pytest_verity.runtime.verity import Verity

__all__ = [
    "Access",
    "AuditError",
    "ChatRequest",
    "Claim",
    "Completion",
    "Decision",
    "Document",
    "EmptyDraftError",
    "Finding",
    "Grade",
    "HookError",
    "Metric",
    "Outcome",
    "Policy",
    "Provider",
    "ProviderError",
    "Result",
    "SettingsError",
    "Span",
    "TooLargeError",
    "Trace",
    "TransientProviderError",
    "User",
    "Verity",
    "VerityError",
]

_HOMES = {
    "errors": ("EmptyDraftError", "HookError", "ProviderError", "SettingsError", "VerityError"),
    "limits": ("TooLargeError",),
    "models": ("Claim", "Decision", "Document", "Finding", "Grade", "Span"),
    "providers": ("ChatRequest", "Completion", "Provider", "TransientProviderError"),
    "runtime.audit": ("AuditError",),
    "runtime.policy": ("Access", "Policy", "User"),
    "runtime.result": ("Result",),
    "runtime.trace": ("Trace",),
    "runtime.verity": ("Verity",),
    "gate.metrics": ("Metric",),
    "gate.outcome": ("Outcome",),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
