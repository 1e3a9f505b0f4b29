"""`api` mode: OpenAI, Azure OpenAI and compatible servers, through the `openai` SDK."""

from __future__ import annotations

import os
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from pytest_verity.providers.chat_server import Body, ChatServer
from pytest_verity.providers.keys import PLACEHOLDER
from pytest_verity.providers.loop_clients import LoopClients
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings

_HOSTED = "https://api.openai.com/v1"
_AZURE_HOSTS = (".openai.azure.com", ".openai.azure.us", ".cognitiveservices.azure.com")


class OpenAIProvider(ChatServer):
    """Sends each request to the base URL's `chat/completions`."""

    def __init__(self, settings: Settings) -> None:
        url = settings.base_url or os.environ.get("OPENAI_BASE_URL", "").strip() or None
        self._azure = _is_azure(url or "")
        keys = ["AZURE_OPENAI_API_KEY"] if self._azure else []
        super().__init__(url, settings.timeout, *keys, "OPENAI_API_KEY")
        self._client: Any = None
        self._async_clients = LoopClients(self._make_async_client)

    def prepare(self) -> None:
        """Import the SDK and make its client, once."""
        import openai

        with self._lock:
            if self._client is None:
                http = openai.DefaultHttpxClient(trust_env=not self.local)
                self._client = openai.OpenAI(http_client=http, **self._client_options())

    def _post(self, body: Body) -> HttpReply:
        import openai

        self.prepare()
        try:
            return HttpReply(200, {}, self._client.post(**self._request(body), cast_to=str))
        except openai.APIError as error:
            return self._reply_in(error)

    async def _post_async(self, body: Body) -> HttpReply:
        client = await self._async_clients.get()
        import openai

        try:
            return HttpReply(200, {}, await client.post(**self._request(body), cast_to=str))
        except openai.APIError as error:
            return self._reply_in(error)

    def close(self) -> None:
        """Close the connections of synchronous calls."""
        with self._lock:
            client, self._client = self._client, None
        if client is not None:
            client.close()

    async def aclose(self) -> None:
        """Close the running event loop's connections."""
        await self._async_clients.aclose()

    def _make_async_client(self) -> Any:
        import openai

        http = openai.DefaultAsyncHttpxClient(trust_env=not self.local)
        return openai.AsyncOpenAI(http_client=http, **self._client_options())

    def _client_options(self) -> dict[str, Any]:
        root = urlsplit(self._url or _HOSTED)._replace(path="", query="", fragment="")
        return {
            "base_url": root.geturl(),
            "api_key": self._key or PLACEHOLDER,
            "timeout": self._timeout,
            "max_retries": 0,  # ours are paced, and know a spent quota
        }

    def _request(self, body: Body) -> dict[str, Any]:
        from openai import Omit

        url = urlsplit(self._url or _HOSTED)
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        query = dict(parse_qsl(url.query))
        headers: dict[str, object] = {}
        if self._azure or self._key is None:
            headers["Authorization"] = Omit()
        if self._azure:
            headers["api-key"] = self._key or Omit()
            version = query.get("api-version") or os.environ.get("OPENAI_API_VERSION")
            if path in ("", "/openai"):
                deployment = quote(body["model"], safe="")
                path = f"/openai/deployments/{deployment}" if version else "/openai/v1"
            if version and "/deployments/" in path:
                query["api-version"] = version
        options = {"headers": headers, "params": query}
        return {"path": f"{path}/chat/completions", "body": body, "options": options}

    def _reply_in(self, error: Exception) -> HttpReply:
        import openai

        if isinstance(error, openai.APIStatusError):
            response = error.response
            return HttpReply(response.status_code, response.headers, response.text)
        timed_out = isinstance(error, openai.APITimeoutError)
        raise self._unreachable(error.__cause__ or error, timed_out=timed_out) from None


def _is_azure(url: str) -> bool:
    host = url.partition("//")[2].partition("/")[0].partition("?")[0].lower()
    return host.endswith(_AZURE_HOSTS) or "/openai/deployments/" in url or "api-version=" in url
