"""The `api` and `hf_api` modes, as a plugin with a `verity_provider` hook."""

from __future__ import annotations

from pytest_verity.providers.hf_api import HuggingFaceProvider
from pytest_verity.providers.openai_api import OpenAIProvider
from pytest_verity.providers.protocol import Provider
from pytest_verity.settings import Settings


def verity_provider(mode: str, settings: Settings) -> Provider | None:
    """The provider for a built-in mode. Neither imports its SDK before its first call."""
    if mode == "api":
        return OpenAIProvider(settings)
    if mode == "hf_api":
        return HuggingFaceProvider(settings)
    return None
