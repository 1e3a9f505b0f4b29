"""The `api` and `hf_api` modes. Neither imports its SDK before its first call."""

from __future__ import annotations

from pytest_verity.providers.protocol import Provider
from pytest_verity.settings import Settings


def verity_provider(mode: str, settings: Settings) -> Provider | None:
    """The built-in provider for `mode`, if there is one."""
    if mode == "api":
        from pytest_verity.providers.openai_api import OpenAIProvider

        return OpenAIProvider(settings)
    if mode == "hf_api":
        from pytest_verity.providers.hf_api import HuggingFaceProvider

        return HuggingFaceProvider(settings)
    return None
