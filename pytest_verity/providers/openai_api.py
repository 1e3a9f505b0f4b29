"""`api` mode: OpenAI, Azure OpenAI and compatible servers, with the `openai` SDK's HTTP client.

The SDK's own request layer is left out. We do our own retries and read our own replies, and in a
burst that layer would keep the event loop busy half as long again.
"""

from __future__ import annotations

import copy
import os
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from pytest_verity.providers import vendors
from pytest_verity.providers.chat_server import ChatServer, RequestBody
from pytest_verity.providers.connections import limit_replies
from pytest_verity.providers.keys import PLACEHOLDER, read_key
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings

_IDLE_CONNECTIONS = 16  # the pool polls each of them at every request, on the event loop


class OpenAIProvider(ChatServer):
    """Sends each request to the base URL's `chat/completions`."""

    hosted = "https://api.openai.com/v1"

    def __init__(self, settings: Settings) -> None:
        url = settings.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or self.hosted
        super().__init__(url, settings)
        self.is_trusted = vendors.is_trusted(url)
        self._azure = _is_azure(url)
        self._uses_entra = self._azure and self._key is not None and _is_entra_token(self._key)
        self._client: Any = None

    def prepare(self) -> None:
        """Import the SDK and make its client, once."""
        import openai

        with self._lock:
            if self._client is None:
                self._client = self._configured(openai.DefaultHttpxClient)

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        with self._lock:
            client, self._client = self._client, None
        if client is not None:
            client.close()

    def _make_async_client(self) -> Any:
        import openai

        return self._configured(openai.DefaultAsyncHttpxClient)

    def _configured(self, kind: Any) -> Any:
        """A new HTTP client of this class."""
        import openai

        limits = copy.copy(openai.DEFAULT_CONNECTION_LIMITS)
        limits.max_keepalive_connections = _IDLE_CONNECTIONS
        client = kind(trust_env=not self.local, limits=limits, timeout=self._timeout)
        client.headers["Accept"] = "application/json"
        if vendors.serves(vendors.OPENAI, self._url):
            # The SDK fills these from `OPENAI_` variables, which no other server may be sent.
            with openai.OpenAI(api_key=PLACEHOLDER) as sdk:
                own = {name: v for name, v in sdk.default_headers.items() if isinstance(v, str)}
            client.headers.update(own)
            client.headers.pop("Authorization", None)
        return limit_replies(client)

    def _post(self, body: RequestBody) -> HttpReply:
        self.prepare()
        with self._as_our_failures():
            return HttpReply.of(self._client.post(**self._request(body)))

    async def _post_async(self, client: Any, body: RequestBody) -> HttpReply:
        with self._as_our_failures():
            return HttpReply.of(await client.post(**self._request(body)))

    def _check_key(self) -> None:
        # An Entra token lasts about an hour, so a service renews the variable as it runs.
        if self._uses_entra and (token := read_key(*self._key_variables)):
            self._secrets.add(token)
            self._key = token
        super()._check_key()

    def _request(self, body: RequestBody) -> dict[str, Any]:
        url = urlsplit(self._url)
        # Vendors' portals give the address of one API, where we need their common root.
        path = url.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        query = dict(parse_qsl(url.query))
        if self._azure:
            version = query.get("api-version") or os.environ.get("OPENAI_API_VERSION")
            if path in ("", "/openai"):
                deployment = quote(body["model"], safe="")
                path = f"/openai/deployments/{deployment}" if version else "/openai/v1"
            if version and "/deployments/" in path:
                query["api-version"] = version
        address = url._replace(path=f"{path}/chat/completions", query=urlencode(query), fragment="")
        # In one letter case, so that one of the user's takes the place of ours.
        headers = {name.title(): v for name, v in (self._key_header() | self._headers).items()}
        return {"url": address.geturl(), "json": body, "headers": headers}

    def _key_header(self) -> dict[str, str]:
        if self._key is None:
            return {}
        if self._azure and not self._uses_entra:
            return {"api-key": self._key}
        return {"Authorization": f"Bearer {self._key}"}


def _is_azure(url: str) -> bool:
    # A gateway in front of Azure has a host of its own, but Azure's path or query.
    has_azures_form = "/openai/deployments/" in url or "api-version=" in url
    return has_azures_form or vendors.serves(vendors.AZURE, url)


def _is_entra_token(key: str) -> bool:
    """Whether it came from Entra's variable, or is a JSON Web Token given as a key."""
    is_jwt = key.startswith("eyJ") and key.count(".") == 2
    return is_jwt or key == read_key(vendors.ENTRA_TOKEN)
