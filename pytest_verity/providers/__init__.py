"""Live models, and the small protocol that a provider of your own implements."""

from pytest_verity.providers.dispatch import Models
from pytest_verity.providers.protocol import (
    ChatRequest,
    Completion,
    Provider,
    TransientProviderError,
)

__all__ = ["ChatRequest", "Completion", "Models", "Provider", "TransientProviderError"]
