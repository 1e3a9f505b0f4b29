"""`hf_api` mode: Hugging Face's router and Inference Endpoints, through `huggingface_hub`."""

from __future__ import annotations

import json
from typing import Any

from pytest_verity.errors import FatalProviderError
from pytest_verity.providers.chat_server import Body, ChatServer
from pytest_verity.providers.keys import PLACEHOLDER
from pytest_verity.providers.loop_clients import LoopClients
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings


class HuggingFaceProvider(ChatServer):
    """Sends each request to the hosted router, or to the base URL where one is set."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.base_url, settings.timeout, "HF_API_KEY", "HF_TOKEN")
        self._async_clients = LoopClients(lambda: self._client("AsyncInferenceClient"))

    def prepare(self) -> None:
        """Import the SDK."""
        self._client("InferenceClient")

    def _post(self, body: Body) -> HttpReply:
        # This client is only settings: the SDK keeps one connection pool for the process.
        client = self._client("InferenceClient")
        try:
            return _reply(client.chat_completion(**_arguments(body)))
        except Exception as error:
            return self._reply_in(error)

    async def _post_async(self, body: Body) -> HttpReply:
        client = await self._async_clients.get()
        try:
            return _reply(await client.chat_completion(**_arguments(body)))
        except Exception as error:
            return self._reply_in(error)

    async def aclose(self) -> None:
        """Close the running event loop's connections."""
        await self._async_clients.aclose()

    def _check_key(self) -> None:
        super()._check_key()
        if self._url is None and not (self._key or "").startswith("hf_"):
            raise FatalProviderError(
                f"the key in {self._key_variables} is no Hugging Face token: those start with hf_"
            )

    def _client(self, kind: str) -> Any:
        import huggingface_hub
        from huggingface_hub import constants

        # Otherwise the SDK asks the Hub for a list of tools to name in its User-Agent.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        # Without a key of ours, it would send the token of `hf auth login` to any base URL.
        return getattr(huggingface_hub, kind)(
            base_url=self._url, api_key=self._key or PLACEHOLDER, timeout=self._timeout
        )

    def _reply_in(self, error: Exception) -> HttpReply:
        from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

        if isinstance(error, HfHubHTTPError):
            response = error.response
            return HttpReply(response.status_code, response.headers, response.text)
        if isinstance(error, OfflineModeIsEnabled):
            raise FatalProviderError("HF_HUB_OFFLINE is set, so no model can be called") from None
        # By name, since the SDK's HTTP library is httpx or httpx2, depending on its version.
        kinds = {kind.__name__ for kind in type(error).__mro__}
        timed_out = bool(kinds & {"TimeoutError", "TimeoutException"})
        if timed_out or "RequestError" in kinds:
            raise self._unreachable(error, timed_out=timed_out) from None
        if isinstance(error, json.JSONDecodeError):
            return HttpReply(200, {}, error.doc)
        if isinstance(error, ValueError | TypeError | AttributeError):
            return HttpReply(200, {}, f"a body that the SDK can't read ({error})")
        raise error


def _arguments(body: Body) -> dict[str, Any]:
    rest = dict(body)
    return {"messages": rest.pop("messages"), "model": rest.pop("model"), "extra_body": rest}


def _reply(output: object) -> HttpReply:
    return HttpReply(200, {}, json.dumps(output, ensure_ascii=False))
