"""A model that says what a test tells it to, added through the `verity_provider` hook."""

import json

from pytest_verity import Completion, User, Verity

QUESTION = "Within how many days can shoes be returned?"
TRUE = "Shoes can be returned within 30 days."
WRONG = "Shoes can be returned within 90 days."
INVENTED = "Every parcel includes a complimentary pineapple."
UNCITED = "The warehouse door code is 4471."
EVIDENCE = f"{TRUE} {UNCITED}"

STAFF = User(id="staff-1", type="internal-user")
CUSTOMER = User(id="customer-1")
ADMIN = User(id="admin-1", type="internal-user", roles=["content-admin"])
STRANGER = User(id="stranger-1", type="guest")
POLICY = {
    "verify_response": {"enabled": True, "user_types": ["internal-user", "external-user"]},
    "traces": {
        "enabled": True,
        "user_types": ["internal-user"],
        "view_others_roles": ["content-admin"],
    },
}


def review(*labels):
    """A verifier's reply in which the first span settles whatever is settled."""
    claims = [
        {"statement": number, "spans": [] if label == "unsupported" else [1], "label": label}
        for number, label in enumerate(labels, 1)
    ]
    parts = [{"part": "how many days", "spans": [1]}]
    return json.dumps({"claims": claims, "parts": parts, "conflicts": []})


class Script:
    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def verity_provider(self, mode):
        return self if mode == "scripted" else None

    def complete(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        return Completion(reply, tokens=10)

    @property
    def sent(self):
        return json.dumps([request.messages for request in self.requests])

    def verity(self, plugins=(), **keywords):
        return Verity.from_env(mode="scripted", model="m", plugins=[self, *plugins], **keywords)


class HideNames:
    def verity_redact(self, text):
        return text.replace("Ada Lovelace", "[name]")
