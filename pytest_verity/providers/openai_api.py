"""`api` mode: OpenAI, Azure OpenAI and compatible servers, through the `openai` SDK."""

from __future__ import annotations

import os
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from pytest_verity.errors import ProviderError
from pytest_verity.providers import vendors
from pytest_verity.providers.chat_server import Body, ChatServer
from pytest_verity.providers.connections import limit_replies
from pytest_verity.providers.keys import PLACEHOLDER, read_key
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings

_PLAIN_HEADERS = ("Accept", "Content-Type", "User-Agent")


class OpenAIProvider(ChatServer):
    """Sends each request to the base URL's `chat/completions`."""

    hosted = "https://api.openai.com/v1"

    def __init__(self, settings: Settings) -> None:
        url = settings.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or self.hosted
        super().__init__(url, settings)
        self.is_trusted = vendors.is_trusted(url)
        self._is_openais = vendors.serves(vendors.OPENAI, url)
        self._azure = _is_azure(url)
        self._uses_entra = self._azure and self._key is not None and _is_entra_token(self._key)
        self._client: Any = None

    def prepare(self) -> None:
        """Import the SDK and make its client, once."""
        import openai

        with self._lock:
            if self._client is None:
                http = limit_replies(openai.DefaultHttpxClient(trust_env=not self.local))
                self._client = openai.OpenAI(http_client=http, **self._client_options())

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        with self._lock:
            client, self._client = self._client, None
        if client is not None:
            client.close()

    def _make_async_client(self) -> Any:
        import openai

        http = limit_replies(openai.DefaultAsyncHttpxClient(trust_env=not self.local))
        return openai.AsyncOpenAI(http_client=http, **self._client_options())

    def _post(self, body: Body) -> HttpReply:
        import openai

        self.prepare()
        try:
            return HttpReply(200, {}, self._client.post(**self._request(self._client, body)))
        except openai.APIError as error:
            return self._reply_in(error)

    async def _post_async(self, client: Any, body: Body) -> HttpReply:
        import openai

        try:
            return HttpReply(200, {}, await client.post(**self._request(client, body)))
        except openai.APIError as error:
            return self._reply_in(error)

    def _check_key(self) -> None:
        # An Entra token lasts about an hour, so a service renews the variable as it runs.
        if self._uses_entra and (token := read_key(*self._key_variables)):
            self._secrets.add(token)
            self._key = token
        super()._check_key()

    def _client_options(self) -> dict[str, Any]:
        root = urlsplit(self._url)._replace(path="", query="", fragment="")
        return {
            "base_url": root.geturl(),
            "api_key": self._key or PLACEHOLDER,
            "timeout": self._timeout,
            "max_retries": 0,  # ours are paced, and know a spent quota
        }

    def _request(self, client: Any, body: Body) -> dict[str, Any]:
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
        # In the SDK's letter case, so that one of the user's takes the place of its own.
        chosen = self._key_headers() | self._headers
        headers = self._omissions(client) | {name.title(): chosen[name] for name in chosen}
        options = {"headers": headers, "params": query}
        return {
            "path": f"{path}/chat/completions",
            "body": body,
            "options": options,
            "cast_to": str,
        }

    def _omissions(self, client: Any) -> dict[str, object]:
        """The SDK's headers that are for OpenAI alone. It fills them from `OPENAI_` variables."""
        from openai import Omit

        names = () if self._is_openais else client.default_headers
        return {name: Omit() for name in names if name not in _PLAIN_HEADERS}

    def _key_headers(self) -> dict[str, object]:
        """What to change in the headers of the SDK, which sends its key as a bearer token."""
        from openai import Omit

        if self._key is None:
            return {"Authorization": Omit()}
        if self._azure and not self._uses_entra:
            return {"Authorization": Omit(), "api-key": self._key}
        return {"Authorization": f"Bearer {self._key}"}

    def _reply_in(self, error: Exception) -> HttpReply:
        import openai

        if isinstance(error, openai.APIStatusError):
            response = error.response
            return HttpReply(response.status_code, response.headers, response.text)
        if isinstance(error, openai.APITimeoutError):
            raise TimeoutError from None
        if isinstance(error.__cause__, ProviderError | TimeoutError):  # from `limit_replies`
            raise error.__cause__ from None
        raise self._unreachable(error.__cause__ or error) from None


def _is_azure(url: str) -> bool:
    # A gateway in front of Azure has a host of its own, but Azure's path or query.
    has_azures_form = "/openai/deployments/" in url or "api-version=" in url
    return has_azures_form or vendors.serves(vendors.AZURE, url)


def _is_entra_token(key: str) -> bool:
    """Whether it came from Entra's variable, or is a JSON Web Token given as a key."""
    is_jwt = key.startswith("eyJ") and key.count(".") == 2
    return is_jwt or key == read_key(vendors.ENTRA_TOKEN)
