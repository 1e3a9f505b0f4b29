"""Finds the credentials in one case's traffic, and decides what takes their place.

What is surely a credential becomes `REDACTED` wherever it occurs, and matches anything in replay.
A *suspect* only looks like one, as a webhook's path and a parcel's number both do. It becomes a
digest in the request that has it and in the reply to that. So a change still shows, the app gets
the real value back in replay, and no answer is altered.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from pytest_verity.providers import credentials
from pytest_verity.providers.credentials import is_id_name, is_plain, is_random, is_secret_name
from pytest_verity.providers.keys import HIDDEN, PLACEHOLDER, Secrets, digest_of

# In a request, these may name a credential or plain data.
_BARE_NAMES = ("key", "token", "auth", "appid", "pass", "code")
# In a query these sign a link. In JSON they are more likely a letter's, or a conversation's.
_ONLY_IN_A_QUERY = re.compile(r"(?i)(?:sig|signature|session_?id)$")
# Not every `-key`: a cache's key is a page's name, which must not be cut out of the page.
_HANDS_OUT_A_SECRET = ("cookie", "token", "authorization", "api-key", "secret")
_JSON_WEB_TOKEN = re.compile(r"eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+")
# In JSON, a longer name such as `forgot_password` or `credentials` may be that of plain data.
_SURE_IN_JSON = re.compile(
    r"(?i)(?:api|private|secret|secret_?access)[-_]?key|(?:client[-_]?)?secret|authorization"
    r"|(?:access|auth|api|bearer|id|refresh|session)[-_]?token|pass(?:word|wd|phrase)"
)
_NO_KEY = re.compile(r"\s|/|20\d\d\W\d\d")  # prose, a path or a date
# What is hidden or masked already, or would need escaping to be put back into a reply.
_NO_SUSPECT = re.compile(rf'{HIDDEN}|[<"\\]')
_SHORTEST_PASSWORD = 6
_SHORTEST_KEY = 8
_SHORTEST_IN_A_PATH = 16
_SHORTEST_TOKEN = 24  # in a reply, a shorter "token" is more likely a word that a tokenizer gave


class AppSecrets:
    """What one case's traffic has shown to be secret.

    `case_text` is all that the case itself says. That is committed already, and a right answer may
    repeat it, so nothing in it is hidden.
    """

    def __init__(self, inherited: Iterable[str], case_text: str = "") -> None:
        self.sure = Secrets(inherited)
        self.suspects: dict[str, str] = {}  # by digest
        self._case_text = case_text
        self._from_models = ""
        self._environment = credentials.InEnvironment(frozenset(), frozenset(), frozenset())
        self._echoes: dict[str, str] = {}
        self._stand_ins: dict[str, str] = {}  # by the password that a reply gave

    def learn_from_environment(self) -> None:
        """Note the credentials in the variables, to which the app may have added."""
        if (environment := credentials.in_environment()) is not self._environment:
            self._environment = environment
            self.sure.add(*environment.secrets)

    def learn_from_request(self, url: str, headers: Mapping[str, str]) -> None:
        """Note the credentials that a request signs in with."""
        self.learn_from_environment()
        self.sure.add(*credentials.in_url(url), *credentials.in_headers(headers))
        for name, value in headers.items():
            if is_random(value) and not is_id_name(name) and self.hide(value) == value:
                self._suspect(value)

    def learn_from_reply(self, headers: Mapping[str, list[str]], suspects: list[str]) -> None:
        """Note the credentials that a reply hands out, and its request's `suspects`."""
        self._echoes = {value: self._suspect(value) for value in suspects}
        for name, values in headers.items():
            for value in values if name.endswith(_HANDS_OUT_A_SECRET) else ():
                # A cookie's attributes, after the first semicolon, are no secret.
                self.sure.add(*credentials.in_headers({name: value.partition(";")[0]}))

    def learn_from_model(self, reply: str) -> None:
        """Note what a model wrote. Where the app passes that on, it is no key of the app's own."""
        self._from_models += reply

    def suspects_in(self, scrubbed: str, headers: Mapping[str, str]) -> list[str]:
        """The suspects of a request, given its text once it is scrubbed."""
        sent = set(headers.values())
        return [
            value for digest, value in self.suspects.items() if digest in scrubbed or value in sent
        ]

    def hide(self, text: str) -> str:
        """The text without what is surely a credential."""
        for password in sorted(self._stand_ins, key=len, reverse=True):
            if password in self.sure:  # a plain word is hidden only where it was given
                text = text.replace(password, self._stand_ins[password])
        return self.sure.hide(text, but_for=self._case_text).replace(PLACEHOLDER, HIDDEN)

    def hide_all(self, text: str) -> str:
        """The text without the suspects either, for a message."""
        return Secrets(self.suspects.values()).hide(self.hide(text), but_for=self._case_text)

    def in_request(self, text: str) -> str:
        """Any text of a request, without credentials or known suspects."""
        # A prompt may quote a manual, whose example password a right answer repeats.
        self.sure.add(*filter(is_random, credentials.in_text(text)))
        text = self._without_embedded(self.hide(text))
        for value in (*self._environment.suspects, *self.suspects.values()):
            if value in text and is_random(value):
                text = text.replace(value, self._suspect(value))
        return text

    def in_path(self, path: str) -> str:
        """A URL's path, in which a long part that isn't words is a suspect."""

        def part(found: re.Match[str]) -> str:
            is_odd = len(found[0]) >= _SHORTEST_IN_A_PATH and not is_plain(found[0])
            return self._suspect(found[0]) if is_odd else found[0]

        return re.sub(r"[^/:]+", part, path)

    def in_field(self, name: str, value: str, *, in_json: bool) -> str:
        """A value of a request's query, form or JSON."""
        if not value or HIDDEN in value:
            return value
        if _is_credential_field(name, value, in_json=in_json):
            self.sure.add(value)
            return HIDDEN
        if len(value) >= _SHORTEST_PASSWORD and value in self._environment.secrets:
            return self._unless_given(value, HIDDEN)  # a plain word is hidden only as a whole value
        if name.lower() in _BARE_NAMES:
            return self._under_a_bare_name(name.lower(), value, in_json=in_json)
        is_vague = credentials.is_vague_name(name) and not is_plain(value)
        is_suspect = is_random(value) or is_vague or name.lower().endswith("password")
        if is_suspect and len(value.split()) == 1 and not is_id_name(name):
            return self._suspect(value)
        return value

    def in_link(self, name: str, value: str) -> str:
        """A parameter of a link in a reply's header."""
        is_secret = is_secret_name(name) or (name.lower() in _BARE_NAMES and not is_plain(value))
        return HIDDEN if is_secret else self.hide(value)

    def in_reply(self, name: str, value: str, *, of_a_model: bool = False) -> str:
        """A text of a reply."""
        is_token = name == "token" and len(value) >= _SHORTEST_TOKEN and " " not in value
        is_credential = is_token or _is_credential_field(name, value, in_json=True)
        if is_credential and value not in self._case_text:
            self.sure.add(value)
            return self._stand_in_for(value) if "pass" in name.lower() else HIDDEN
        if not of_a_model:  # which knows no password but those that it was sent
            self.sure.add(*credentials.in_text(value))
            value = self._without_embedded(value)
        value = self.hide(value)
        for suspect, digest in self._echoes.items():
            value = value.replace(suspect, digest)
        return value

    def _stand_in_for(self, password: str) -> str:
        """Each password has its own, or an answer that gives the wrong one would look right."""
        if HIDDEN in password:
            return password
        number = f"_{len(self._stand_ins) + 1}" if self._stand_ins else ""
        return self._stand_ins.setdefault(password, HIDDEN + number)

    def _under_a_bare_name(self, name: str, value: str, *, in_json: bool) -> str:
        # A voucher's code and a record's key are as random as a credential.
        may_be_data = name == "code" or (name == "key" and in_json)
        if is_random(value) and not may_be_data and not self._is_given(value):
            self.sure.add(value)
            return HIDDEN
        # CI may have another value in that variable. A short one may be in any, by chance.
        if len(value) >= _SHORTEST_PASSWORD and value in self._environment.values:
            return self._unless_given(value, HIDDEN)
        may_be_a_key = is_random(value) or not _NO_KEY.search(value)
        return self._suspect(value) if may_be_a_key and len(value) >= _SHORTEST_KEY else value

    def _without_embedded(self, text: str) -> str:
        end = len(text)
        for found in sorted(credentials.embedded(text), key=lambda found: -found.start(1)):
            if found[1] not in self._case_text and found.end(1) <= end:  # two may overlap
                text, end = text[: found.start(1)] + HIDDEN + text[found.end(1) :], found.start(1)
        return text

    def _suspect(self, value: str) -> str:
        if _NO_SUSPECT.search(value) or self._is_given(value):
            return value
        self.suspects[digest := digest_of(value)] = value
        return digest

    def _unless_given(self, value: str, replacement: str) -> str:
        return value if self._is_given(value) else replacement

    def _is_given(self, value: str) -> bool:
        return value in self._case_text or value in self._from_models


def _is_credential_field(name: str, value: str, *, in_json: bool) -> bool:
    if _JSON_WEB_TOKEN.fullmatch(value):
        return True
    if not in_json:
        return is_secret_name(name)
    if _SURE_IN_JSON.fullmatch(name):
        return True
    if not is_secret_name(name) or _ONLY_IN_A_QUERY.search(name):
        return False
    return not (is_plain(value) or re.search(r"\s|://", value))
