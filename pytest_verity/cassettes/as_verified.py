"""Gives a replayed app the very draft and evidence that its recorded verdict is about.

That verdict refers to places in those texts. Today's may differ in what is volatile, or because
calls came in another order, or because a cache spared the app one of them. So the notes of a
review say, under `shown`, which of its last documents were read from the traffic.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_verity.cassettes import volatile
from pytest_verity.cassettes.format import Exchange
from pytest_verity.cassettes.kept_evidence import KEPT, kept_evidence
from pytest_verity.cassettes.network import AppNetwork
from pytest_verity.cassettes.traffic import Traffic
from pytest_verity.models import Document, Inquiry
from pytest_verity.runtime.app_evidence import Gathered
from pytest_verity.runtime.app_results import AppResult

Verified = tuple[str, tuple[Document, ...]]  # a draft, and its whole evidence

_LABELS = ("id", "origin", "title", "url")


@dataclass(frozen=True, slots=True)
class Today:
    """What an app gave in this run. `adds` says that its traffic counts as evidence."""

    inquiry: Inquiry
    result: AppResult
    evidence: Gathered
    adds: bool
    is_second_attempt: bool
    traffic: Traffic
    network: AppNetwork

    def as_verified(self) -> Verified:
        """The draft and the evidence of a recorded review that is about them, or else today's."""
        tape, (own, shown) = self.traffic.tape, self.evidence
        reviews = [old for old in tape.offered() if _is_a_review(old)]
        now = self._texts(own + shown)

        def distance(old: Exchange) -> tuple[bool, bool]:
            return _texts_of(old) != now, ("feedback" in old.notes) != self.is_second_attempt

        for old in sorted(reviews, key=distance):
            if verified := self._from(old):
                return verified
        tape.draft_notes = volatile.notes_for("\n".join(now)) if tape.mode.writes else {}
        is_kept = tape.offered() and all(KEPT in each.notes for each in tape.offered())
        if is_kept and not reviews and self._is_unchanged:  # the word rules judged it
            shown = tuple(each for each in shown if self._has_tools and each.origin == "tool")
        self._note(shown)
        return self.result.text, own + shown

    @property
    def _is_unchanged(self) -> bool:
        """Whether the traffic is the cassette's own, so that its evidence stands."""
        tape = self.traffic.tape
        if not tape.mode.writes:
            return True
        is_own = all(e.origin and e.origin[0] == tape.path for e in self.traffic.exchanges)
        return is_own and not tape.mode.reverifies and not tape.passed_over()

    @property
    def _has_tools(self) -> bool:
        return any(part.kind == "result" for part in self.result.parts)

    def _from(self, old: Exchange) -> Verified | None:
        (own, shown), (text, *evidence) = self.evidence, _texts_of(old)
        if self._agrees(old, [text, *evidence], own + shown):
            self._note(shown)
            return text, _with_texts(own + shown, evidence)
        if not self._is_unchanged:
            return None
        if KEPT in old.notes:
            kept = self._kept(old)
            return (text, kept) if kept is not None and self._agrees(old, [text], ()) else None
        labels = old.notes.get("shown", []) if self.adds else []
        given = evidence[: len(evidence) - len(labels)]
        if not self._agrees(old, [text, *given], own):
            return None
        shown = tuple(Document(text="", **each) for each in labels)
        self._note(shown)
        return text, _with_texts(own + shown, evidence)

    def _agrees(self, old: Exchange, then: list[str], documents: Sequence[Document]) -> bool:
        """Whether recorded texts are today's draft and documents, but for what is volatile."""
        tape, now, comparison = self.traffic.tape, self._texts(documents), self._comparison(old)
        if then != now and not comparison.alike(list(map(self.network.path.mark, then)), now):
            return False
        tape.note_ids(old, comparison.new_ids)
        tape.draft_notes = {name: old.notes[name] for name in volatile.NOTES if name in old.notes}
        return True

    def _kept(self, old: Exchange) -> tuple[Document, ...] | None:
        comparison, mark = self._comparison(old), self.network.path.mark
        return kept_evidence(
            old.notes["inputs"]["evidence"],
            self.evidence.own + self.evidence.shown,
            self.result,
            self.inquiry,
            self.network.redact,
            lambda then, now: comparison.alike(mark(then), mark(now)),
        )

    def _comparison(self, old: Exchange) -> volatile.Comparison:
        traffic = self.traffic
        learning = volatile.learning_in(traffic.tape.mode)
        return volatile.Comparison(old.notes, learning, traffic.ignores_quotes, dict(traffic.ids))

    def _texts(self, documents: Sequence[Document]) -> list[str]:
        redact = self.network.redact
        return [redact(self.result.text).strip(), *(redact(each.text) for each in documents)]

    def _note(self, shown: Sequence[Document]) -> None:
        if shown:
            redact = self.network.redact
            self.traffic.tape.draft_notes["shown"] = [
                {name: redact(value) for name in _LABELS if (value := getattr(each, name))}
                for each in shown
            ]


def _is_a_review(exchange: Exchange) -> bool:
    inputs: dict[str, Any] = exchange.notes.get("inputs", {})
    return exchange.notes["kind"] in ("verify", "entail") and {"draft", "evidence"} <= inputs.keys()


def _texts_of(review: Exchange) -> list[str]:
    return [review.notes["inputs"]["draft"], *review.notes["inputs"]["evidence"]]


def _with_texts(documents: Sequence[Document], texts: Sequence[str]) -> tuple[Document, ...]:
    return tuple(replace(each, text=text) for each, text in zip(documents, texts, strict=True))
