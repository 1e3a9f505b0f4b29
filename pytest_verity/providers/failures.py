"""What each failure of a server means, and what to do about it."""

from __future__ import annotations

from pytest_verity.providers.replies import HttpReply

__all__ = ["HttpReply", "is_temporary"]


def is_temporary(reply: HttpReply) -> bool:
    """Whether the reply would differ later, or with a working key. It must not be recorded."""
    bad_key = reply.status in (401, 403) or (
        reply.status == 400 and reply.mentions("API_KEY_INVALID")
    )
    return bad_key or reply.may_pass or reply.quota_is_spent
