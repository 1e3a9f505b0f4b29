"""A support chat whose answers are verified, badged and audited."""

import logging
import os
import re
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import chat_hooks
from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, StringConstraints

from pytest_verity import Document, Result, User, Verity, VerityError

HERE = Path(__file__).parent
ARTICLES = [
    Document(path.name, path.read_text(encoding="utf-8"))
    for path in sorted(HERE.glob("articles/*.md"))
]
KEPT_RESULTS = 1000

# Stands in for your sign-in. A user's type and roles must come from the server, not the request.
DEMO_USERS = {
    "customer": User(id="customer-1"),
    "agent": User(id="agent-1", type="internal-user", roles=["support"]),
    "admin": User(id="admin-1", type="internal-user", roles=["content-admin"]),
}


class Message(BaseModel):
    question: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)
    ]
    app: Literal["help", "billing", "playground"] = "help"


async def signed_in(authorization: Annotated[str, Header()] = "") -> User:
    if user := DEMO_USERS.get(authorization.removeprefix("Bearer ")):
        return user
    raise HTTPException(401, "Sign in first.")


def search(question: str) -> list[Document]:
    """The articles that share a longer word with the question."""
    stems = {word[:5] for word in re.findall(r"\w{4,}", question.lower())}
    return [article for article in ARTICLES if any(stem in article.text.lower() for stem in stems)]


def create_app() -> FastAPI:
    verity = Verity.from_env(
        policy=HERE / "policy.toml",
        audit=os.environ.get("CHAT_AUDIT_FILE", "audit.jsonl"),
        plugins=[chat_hooks],
    )
    results: OrderedDict[str, Result] = OrderedDict()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with verity:
            yield

    service = FastAPI(title="Support chat", lifespan=lifespan)

    @service.post("/chat")
    async def chat(message: Message, user: Annotated[User, Depends(signed_in)]) -> dict[str, Any]:
        evidence = search(message.question)
        try:
            result = await verity.ask_async(message.question, evidence, user=user, app=message.app)
        except VerityError:
            logging.getLogger(__name__).exception("no answer")
            raise HTTPException(503, "No answer could be checked. Please try again.") from None
        results[result.id] = result
        if len(results) > KEPT_RESULTS:
            results.popitem(last=False)
        return result.to_dict()

    @service.get("/traces/{answer_id}")
    async def trace(answer_id: str, user: Annotated[User, Depends(signed_in)]) -> PlainTextResponse:
        if answer_id in results and (found := results[answer_id].trace_for(user)):
            return PlainTextResponse(found.to_markdown(), media_type="text/markdown")
        raise HTTPException(404, "There is no such trace, or you may not see it.")

    return service
