"""Finds the recorded exchange that answers an app's request, or says how the nearest differs.

A request matches on its host, method, path, query and whole body, after scrubbing, but for what
is volatile.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlencode

from pytest_verity.cassettes.app_request import AppRequest
from pytest_verity.cassettes.bodies import FORM
from pytest_verity.cassettes.format import CassetteError, Exchange, one_line
from pytest_verity.cassettes.scrubbing import Scrubber
from pytest_verity.cassettes.tape import Tape
from pytest_verity.cassettes.volatile import Comparison, Difference, Learning
from pytest_verity.providers.keys import HIDDEN, digest_of

_MOST_LINES_COMPARED = 40
_HIDDEN_PARAMETER = re.compile(rf"(?<=[?&])[^=&]+={HIDDEN}(?:&|$)")


class Match(NamedTuple):
    """A recorded exchange that matches a request, and the comparison that says which ids differ."""

    exchange: Exchange
    comparison: Comparison


class ExchangeFinder:
    """Matches one case's requests with recorded exchanges. `question` is the case's question."""

    def __init__(self, scrubber: Scrubber, question: str = "") -> None:
        self._scrubber = scrubber
        self._question = one_line(question)[1:-1]

    def matches(
        self,
        request: AppRequest,
        exchanges: Iterable[Exchange],
        learning: Learning = Learning.NOTHING,
        *,
        ignores_quotes: bool = False,
        ids: Mapping[str, str] = {},
    ) -> Iterator[Match]:
        """The exchanges that match, the surest first. `ids` are those that have changed so far."""
        candidates = [old for old in exchanges if old.method == request.method]
        unsure = []
        # What was recorded at import, before the redaction hook was loaded, has its own digest.
        for old in candidates:
            if "unredacted" in old.notes and old.notes["unredacted"] == digest_of(request.text):
                yield Match(old, Comparison(old.notes))
        # Scrubbing a recorded request again takes time, and is needed only after a new mask.
        for read in (self._as_recorded, self._as_today):
            for old in candidates:
                comparison = Comparison(old.notes, learning, ignores_quotes, dict(ids))
                if _is_alike(read(old, request), request, comparison):
                    if comparison.new_ids:
                        unsure.append(Match(old, comparison))
                    else:
                        yield Match(old, comparison)
        # Two orders' numbers look like one fresh id, so the fewest differences decide.
        yield from sorted(unsure, key=lambda found: len(found.comparison.new_ids))

    def shareable(self, request: AppRequest, lendable: Iterable[Exchange]) -> Iterator[Exchange]:
        """Other cases' exchanges that might match. A quick filter, as there may be thousands."""
        has_question = bool(self._question) and self._question in str(request.body)
        for old in lendable:
            is_near = (
                len(request.body) // 2 - 200 <= len(old.request) <= len(request.body) * 2 + 200
            )
            if is_near and (not has_question or self._question in str(old.request)):
                yield old

    def miss(self, request: AppRequest, tape: Tape) -> CassetteError:
        """The error for a request that wasn't recorded, with a diff if one resembles it."""
        recorded = {old: self._as_today(old, request) for old in tape.unplayed_traffic()}
        others = {old: each for old, each in recorded.items() if each.resembles(request)}
        if not others:
            advice = (
                f"If the app should reach {request.host} for real in replay too, as for your own "
                "service or a download that it caches, add that to verity_live_hosts."
            )
            return tape.miss(f"{request.title} to {request.host}", [], [], advice)
        now = request.lines()
        old = min(others, key=lambda each: len(set(others[each].lines()) ^ set(now)))
        then = others[old].lines()
        if old.notes.get("any_host"):
            then[0] = now[0]
        if now == then:  # such as 1 against "1"
            now, then = str(request.body).splitlines(), str(others[old].body).splitlines()
        learning = Learning.ANY_ID if tape.mode.learns else Learning.NOTHING
        comparison = Comparison(old.notes, learning)
        _is_alike(others[old], request, comparison)
        advice = _advice(old, comparison.difference, tape)
        now = _without_volatile(now, then, Comparison(old.notes, learning))
        return tape.miss(request.title, now, [then], advice)

    def _as_recorded(self, old: Exchange, like: AppRequest) -> AppRequest:
        return AppRequest.of(old, FORM if FORM in like.content_type else "")

    def _as_today(self, old: Exchange, like: AppRequest) -> AppRequest:
        """A recorded request under today's masks, so that a new mask needs no new recording."""
        body, content_type = old.request, FORM if FORM in like.content_type else ""
        if content_type and old.notes.get("form_may_be_json"):
            with suppress(ValueError, TypeError):
                body = urlencode(json.loads(body), doseq=True)
        uri = self._scrubber.uri(old.uri)
        return AppRequest(old.method, uri, self._scrubber.request(body, content_type), content_type)


def _is_alike(old: AppRequest, new: AppRequest, comparison: Comparison) -> bool:
    if old.server != new.server and not comparison.notes.get("any_host"):
        return False
    is_same = (old.target, old.body) == (new.target, new.body)
    if is_same or comparison.alike(old.parts, new.parts):
        return True
    # Where a key is unset, a client may leave its parameter out.
    bare = _HIDDEN_PARAMETER.sub("", old.parts[0]).rstrip("?&")
    return bare != old.parts[0] and comparison.alike([bare, old.content], new.parts)


def _advice(old: Exchange, difference: Difference | None, tape: Tape) -> str:
    """Advice for a changed request that recording again may not mend, such as a mask to add."""
    mask = difference and difference.mask()
    if mask and "unconfirmed" in old.notes and not tape.mode.learns:
        return "Its recording was cut off before it had found out which ids the app makes up."
    if difference and difference.is_in_a_digest:
        return (
            "A value that looks like a key differs. If it is one, give it to the app in a variable "
            "that is named like a secret, such as ACME_TOKEN, and record again."
        )
    return f"If that changes by itself, add this line to verity_masks: {mask}" if mask else ""


def _without_volatile(now: list[str], then: list[str], comparison: Comparison) -> list[str]:
    """Today's lines for a diff. One that differs only in what is volatile is shown as recorded."""
    gone, come = (
        list(set(a) - set(b))[:_MOST_LINES_COMPARED] for a, b in ((then, now), (now, then))
    )
    alike = {new: old for new in come for old in gone if comparison.alike(old, new)}
    lines = [alike.get(line, line) for line in now]
    return now if lines == then else lines
