"""A support chat whose answers are verified, badged and audited. Run this file to serve it."""

import json
import logging
import os
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import assistant
import chat_hooks
import openai
import uvicorn
from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field, StringConstraints

from pytest_verity import Result, User, Verity, VerityError

HERE = Path(__file__).parent
KEPT_RESULTS = 1000
FAILED = "Sorry, something went wrong. Please try again."

# Stands in for your sign-in. A user's type and roles must come from the server, not the request.
DEMO_USERS = {
    "customer": User(id="customer-1"),
    "agent": User(id="agent-1", type="internal-user", roles=["support"]),
    "admin": User(id="admin-1", type="internal-user", roles=["content-admin"]),
}

log = logging.getLogger(__name__)


class Turn(BaseModel):
    role: Literal["user", "assistant"]
    content: Annotated[str, StringConstraints(max_length=20_000)]


class Message(BaseModel):
    question: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)
    ]
    history: list[Turn] = Field(default=[], max_length=20)
    app: Literal["help", "billing", "playground"] = "help"


async def signed_in(authorization: Annotated[str, Header()] = "") -> User:
    if user := DEMO_USERS.get(authorization.removeprefix("Bearer ")):
        return user
    raise HTTPException(401, "Sign in first.")


SignedIn = Annotated[User, Depends(signed_in)]


def create_app() -> FastAPI:
    verity = Verity.from_env(
        mode=os.environ.get("LLM_MODE", "mock"),  # a real service would have no such default
        policy=HERE / "policy.toml",
        audit=os.environ.get("CHAT_AUDIT_FILE", HERE / "audit.jsonl"),
        plugins=[chat_hooks],
        deadline=60,
        on_error="withhold",
    )
    answer = verity.wrap(assistant.answer, standing_evidence=assistant.system_prompt)
    stream = verity.wrap(assistant.answer, standing_evidence=assistant.system_prompt, stream=True)
    results: OrderedDict[str, Result] = OrderedDict()

    def kept(result: Result) -> dict[str, Any]:
        """Keep the result for `/traces`, and give what its asker may be sent."""
        results[result.id] = result
        if len(results) > KEPT_RESULTS:
            results.popitem(last=False)
        return result.to_dict()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with verity:
            yield

    service = FastAPI(title="Support chat", lifespan=lifespan)

    @service.post("/chat")
    async def chat(message: Message, user: SignedIn) -> dict[str, Any]:
        try:
            return kept(await answer(**message.model_dump(), user=user))
        except (VerityError, openai.OpenAIError):
            log.exception("no answer")
            raise HTTPException(503, FAILED) from None

    @service.post("/chat/stream")
    async def chat_stream(message: Message, user: SignedIn) -> StreamingResponse:
        """Lines of JSON: each piece of the draft as `text`, and then the `result`."""

        async def lines() -> AsyncIterator[str]:
            try:
                async with aclosing(
                    stream(**message.model_dump(), user=user, stream=True)
                ) as items:
                    async for item in items:
                        line = {"text": item} if isinstance(item, str) else {"result": kept(item)}
                        yield json.dumps(line) + "\n"
            except (VerityError, openai.OpenAIError):
                log.exception("no answer")  # the page takes back a draft that has no result

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    @service.get("/traces/{answer_id}")
    async def trace(answer_id: str, user: SignedIn) -> PlainTextResponse:
        if answer_id in results and (found := results[answer_id].trace_for(user)):
            return PlainTextResponse(found.to_markdown(), media_type="text/markdown")
        raise HTTPException(404, "There is no such trace, or you may not see it.")

    @service.get("/about")
    async def about() -> dict[str, bool]:
        return {"has_model": assistant.has_model()}

    service.mount("/", StaticFiles(directory=HERE / "page", html=True))
    return service


if __name__ == "__main__":
    uvicorn.run(create_app(), port=int(os.environ.get("PORT", "8000")))
