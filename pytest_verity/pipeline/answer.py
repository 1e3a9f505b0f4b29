"""Compose what the asker sees. It is built from settled claims, never from the raw draft."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pytest_verity.models import Claim, Conflict, Decision, Part, Span, Status

REFUSAL = "I can't answer this now: the answer could not be verified."

_GUESSES = (Status.MARKED_INFERENCE, Status.UNMARKED_INFERENCE)


def compose(
    decision: Decision,
    claims: Sequence[Claim],
    conflicts: Sequence[Conflict],
    parts: Sequence[Part],
    *,
    in_lines: bool = False,
) -> str:
    """The answer for a decision. A draft that was set `in_lines`, as a list is, stays so."""
    verified = [_sentence(claim.text) for claim in claims if claim.verified]
    open_parts = list(dict.fromkeys(_question(part.text) for part in parts if not part.answered))
    if decision is Decision.ACCEPT:
        return ("\n" if in_lines else " ").join(verified)
    if decision is Decision.CONTRADICTION:
        return _join(*_both_sides(claims, conflicts))
    if decision is Decision.HYPOTHESIS:
        guesses = [_sentence(claim.text) for claim in claims if claim.status in _GUESSES]
        return _join(
            _section("What I can verify:", verified),
            _section("Low-confidence guess, which the evidence doesn't establish:", guesses)
            or "The evidence doesn't settle this, and I have no guess to offer.",
            _section(
                "To settle it, I need a source that directly answers:",
                open_parts or [_question(part.text) for part in parts],
            ),
        )
    if decision is Decision.PARTIAL:
        unverified = [_sentence(claim.text) for claim in claims if not claim.verified]
        return _join(
            _section("What I can verify:", verified),
            _section("What I cannot verify:", [*open_parts, *unverified]),
        )
    if overlooked := [span for part in parts for span in part.overlooked]:
        quotes = map(_quote, dict.fromkeys(overlooked))
        return _section("I couldn't give a verified answer, but the evidence may have one:", quotes)
    return _section("The evidence doesn't say. I need a source that answers:", open_parts)


def _both_sides(claims: Sequence[Claim], conflicts: Sequence[Conflict]) -> list[str]:
    sections = [
        _section("The sources disagree:", [_quote(each.first), _quote(each.second)])
        for each in conflicts
    ]
    return sections + [
        _section(
            "The evidence contradicts the drafted answer:",
            [f'"{claim.text}" (the draft)', *map(_quote, claim.spans)],
        )
        for claim in claims
        if claim.status is Status.REFUTED
    ]


def _section(title: str, items: Iterable[str]) -> str:
    lines = [f"- {item}" for item in items]
    return "\n".join([title, *lines]) if lines else ""


def _join(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))


def _quote(span: Span) -> str:
    return f'"{" ".join(span.text.split())}" ({span.document})'


def _sentence(text: str) -> str:
    text = text.rstrip(",;:，； ")
    return text if text.rstrip("\"'”’)」").endswith(tuple(".!?…。！？")) else f"{text}."


def _question(text: str) -> str:
    return text[:1].upper() + text[1:]
