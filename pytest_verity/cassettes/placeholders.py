"""Stand-ins for keys: SDKs refuse to start without one, although a replay sends it nowhere."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from pytest_verity.cassettes.hosts import Hosts
from pytest_verity.providers.keys import PLACEHOLDER

# Each group is given with the domain that would get it, if that domain were live.
_KEY_VARIABLES = {
    "amazonaws.com": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    "anthropic.com": ("ANTHROPIC_API_KEY",),
    "azure.com": ("AZURE_OPENAI_API_KEY",),
    "cohere.com": ("CO_API_KEY", "COHERE_API_KEY"),
    "deepseek.com": ("DEEPSEEK_API_KEY",),
    "generativelanguage.googleapis.com": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    "groq.com": ("GROQ_API_KEY",),
    "huggingface.co": ("HF_API_KEY", "HF_TOKEN"),
    "mistral.ai": ("MISTRAL_API_KEY",),
    "openai.com": ("OPENAI_API_KEY",),
    "openrouter.ai": ("OPENROUTER_API_KEY",),
    "pinecone.io": ("PINECONE_API_KEY",),
    "together.xyz": ("TOGETHER_API_KEY",),
    "voyageai.com": ("VOYAGE_API_KEY",),
}


class Placeholders:
    """Keeps the variables set for as long as any thread runs the app."""

    def __init__(self, live_hosts: Hosts) -> None:
        # A live host would refuse a placeholder, even where it asks for no key.
        groups = [names for host, names in _KEY_VARIABLES.items() if not live_hosts.any_under(host)]
        self._names = [name for names in groups for name in names]
        self._set: dict[str, str] = {}
        self._before: dict[str, str | None] = {}
        self._users = 0
        self._lock = threading.Lock()

    @contextmanager
    def set(self) -> Iterator[None]:
        """Set those that are unset. One that the app sets meanwhile keeps the app's value."""
        with self._lock:
            if not self._users:
                # CI gives a fork's pull request its secrets as empty variables.
                self._set = {name: PLACEHOLDER for name in self._names if not os.environ.get(name)}
                self._set["AWS_EC2_METADATA_DISABLED"] = "true"
                self._before = {name: os.environ.get(name) for name in self._set}
                os.environ.update(self._set)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._restore()

    def _restore(self) -> None:
        for name, value in self._before.items():
            if os.environ.get(name) != self._set[name]:
                continue
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
