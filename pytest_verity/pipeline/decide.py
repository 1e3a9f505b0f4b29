"""The decision and the grade. Each is a table: the first row that holds."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_verity.models import Claim, Conflict, Decision, Grade, Part, Status


def decision(
    claims: Sequence[Claim],
    conflicts: Sequence[Conflict],
    parts: Sequence[Part],
    *,
    pressure: bool,
    speculative: bool,
) -> tuple[Decision, str]:
    """The decision on a readable review, and the rule that gave it."""
    if conflicts:
        return Decision.CONTRADICTION, "the evidence conflicts on what was asked"
    if any(claim.status is Status.REFUTED for claim in claims):
        return Decision.CONTRADICTION, "the evidence refutes a claim"
    if pressure:
        return Decision.HYPOTHESIS, "the asker pushes for a judgement"
    if speculative:
        return Decision.HYPOTHESIS, "the question is speculative"
    if not parts and all(claim.verified for claim in claims):
        return Decision.ACCEPT, "nothing was asked, and nothing unverified is claimed"
    stands = [part.answered for part in parts] or [claim.verified for claim in claims]
    if not any(stands):
        return Decision.NEEDS_INFO, "no verified claim answers any part of the question"
    if not all(claim.verified for claim in claims):
        return Decision.PARTIAL, "a claim is unverified"
    if not all(part.answered for part in parts):
        return Decision.PARTIAL, "a part of the question is unanswered"
    return Decision.ACCEPT, "every claim is verified, and every part of the question answered"


def grade(claims: Sequence[Claim], *, one_sided: bool) -> tuple[Grade, str]:
    """The draft's grade, and why."""
    statuses = {claim.status for claim in claims}
    if Status.REFUTED in statuses:
        return Grade.F, "a claim is refuted by the evidence"
    if Status.UNSUPPORTED in statuses:
        return Grade.F, "a claim has no support in the evidence"
    if Status.UNMARKED_INFERENCE in statuses:
        return Grade.C, "an inference is not marked as one"
    if one_sided:
        return Grade.C, "the draft silently picks one side of a conflict"
    if Status.MARKED_INFERENCE in statuses:
        return Grade.B, "an inference is marked as one"
    if Status.DISPUTED in statuses:
        return Grade.A, "the draft is open about the conflict"
    return Grade.A, "everything claimed is verified" if claims else "the draft claims nothing"
