"""`hf_api` mode: Hugging Face's router and Inference Endpoints, through `huggingface_hub`."""

from __future__ import annotations

import json
from typing import Any

from pytest_verity.errors import FatalProviderError, SettingsError
from pytest_verity.providers.chat_server import ChatServer, RequestBody
from pytest_verity.providers.connections import limit_replies, take_response
from pytest_verity.providers.keys import PLACEHOLDER
from pytest_verity.providers.replies import HttpReply
from pytest_verity.settings import Settings

# What the SDK raises for a body of an unexpected shape.
_UNPARSED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class HuggingFaceProvider(ChatServer):
    """Sends each request to the hosted router, or to the base URL where one is set."""

    hosted = "https://router.huggingface.co"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.base_url or self.hosted, settings)
        self._base_url = settings.base_url
        # The SDK would take such a name for the address, and send the router's token there.
        names = (settings.model, settings.verifier_model or "")
        if not self._base_url and any("://" in name for name in names):
            raise SettingsError(
                "a model's name can't be an address: set verity_base_url or LLM_BASE_URL to it"
            )

    def prepare(self) -> None:
        """Import the SDK, and set up the one connection pool that it keeps for the process."""
        import huggingface_hub

        self._client("InferenceClient")
        with self._lock:
            limit_replies(huggingface_hub.get_session())

    def _make_async_client(self) -> Any:
        return self._client("AsyncInferenceClient")

    def _post(self, body: RequestBody) -> HttpReply:
        try:
            return _reply(self._client("InferenceClient").chat_completion(**_arguments(body)))
        except Exception as error:
            return self._reply_in(error)

    async def _post_async(self, client: Any, body: RequestBody) -> HttpReply:
        # The SDK has no public way to its async connection pool. Should this one go, a large
        # reply is still refused, but only after it has been read.
        if hasattr(client, "_get_async_client"):
            limit_replies(await client._get_async_client())
        try:
            return _reply(await client.chat_completion(**_arguments(body)))
        except Exception as error:
            return self._reply_in(error)

    def _check_key(self) -> None:
        super()._check_key()
        if self._base_url is None and not (self._key or "").startswith("hf_"):
            raise FatalProviderError(
                f"the key in {self._key_places} is no Hugging Face token: those start with hf_"
            )

    def _client(self, kind: str) -> Any:
        import huggingface_hub
        from huggingface_hub import constants

        # Otherwise the SDK asks the Hub for a list of tools to name in its User-Agent.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        # Without a key of ours, it would send the token of `hf auth login` to any base URL.
        return getattr(huggingface_hub, kind)(
            base_url=self._base_url,
            api_key=self._key or PLACEHOLDER,
            timeout=self._timeout,
            # In lower case, as the SDK's own are, so that one of these takes the place of its own.
            headers={name.lower(): value for name, value in self._headers.items()},
        )

    def _reply_in(self, error: Exception) -> HttpReply:
        from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

        response = take_response()
        if isinstance(error, HfHubHTTPError):
            return HttpReply.of(error.response)
        if isinstance(error, OfflineModeIsEnabled):
            raise FatalProviderError("HF_HUB_OFFLINE is set, so no model can be called") from None
        if response is None or not isinstance(error, _UNPARSED):
            with self._as_our_failures():
                raise error
        return HttpReply.of(response)  # it came whole, but the SDK couldn't parse it


def _arguments(body: RequestBody) -> dict[str, Any]:
    rest = dict(body)
    return {"messages": rest.pop("messages"), "model": rest.pop("model"), "extra_body": rest}


def _reply(output: object) -> HttpReply:
    # The SDK's output leaves out the fields that it doesn't know, such as a refusal or an error.
    if (response := take_response()) is not None:
        return HttpReply.of(response)
    return HttpReply(200, {}, json.dumps(output, ensure_ascii=False))
