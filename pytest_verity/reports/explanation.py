"""Why one case failed, on one screen."""

from __future__ import annotations

from pytest_verity.display import counted, one_line, printable, wrapped
from pytest_verity.gate.judge import Standing
from pytest_verity.gate.outcome import Outcome
from pytest_verity.models import Run, Span

_MOST_CLAIMS = 4
_MOST_SPANS = 2


def faults(outcome: Outcome, stands: Standing) -> list[str]:
    """What is wrong with a case that didn't pass, a line for each thing."""
    if outcome.error is not None:
        return ["error: " + outcome.error.strip().partition("\n")[0]]
    if stands.change == "fixed":
        return ["a known miss now passes (strict xfail): add --verity-update-baseline"]
    return [*outcome.misses.values(), *["the grade fell to F"] * stands.fell_to_f]


def explain(
    outcome: Outcome, stands: Standing, run: Run | None, width: int, *, in_full: bool
) -> str:
    """Expected and got, the draft, each claim with its span and reason, and the deciding rule."""
    lines = [f"{outcome.path}:{outcome.line}"]
    if outcome.error is not None or run is None:
        return printable(f"{lines[0]}\nerror: {outcome.error}")
    cut = False

    def add(label: str, text: str, rows: int = 2) -> None:
        nonlocal cut
        shown = one_line(text, None if in_full else rows * (width - 16))
        cut = cut or shown != one_line(text)
        lines.extend(wrapped(f"{label:<10}", shown, width))

    def cite(span: Span) -> None:
        add("", f'{span.document} {span.start}-{span.end}: "{span.text}"')

    verdict = run.verdict
    for fault in faults(outcome, stands):
        add("Fault", fault)
    if stands.entry is not None:
        add("Baseline", str(stands.entry))
    elif stands.change == "new":
        add("Baseline", "none: the case is new, or its content changed")
    add("Question", run.inquiry.question)
    add("Draft", verdict.draft, rows=4)
    if run.reprompt_reason:
        add("Reprompt", run.reprompt_reason)

    # What wasn't verified is the likelier cause, so it is the last to be cut.
    claims = sorted(enumerate(verdict.claims, 1), key=lambda numbered: numbered[1].verified)
    shown = sorted(claims if in_full else claims[:_MOST_CLAIMS])
    for number, claim in shown:
        add(f"Claim {number}", claim.text)
        add("", f"{claim.status.replace('_', ' ')} ({claim.settled_by}): {claim.reason}")
        cut = cut or (len(claim.spans) > _MOST_SPANS and not in_full)
        for span in claim.spans if in_full else claim.spans[:_MOST_SPANS]:
            cite(span)
    if len(shown) < len(claims):
        cut = True
        add("", f"and {counted(len(claims) - len(shown), 'more claim')}")
    elif not claims:
        add("Claims", "none")
    for conflict in verdict.conflicts:
        add("Conflict", conflict.reason)
        cite(conflict.first)
        cite(conflict.second)
    for part in verdict.parts:
        if not part.answered:
            add("Open part", f"{part.text}: {part.reason}")
    add("Decision", f"{verdict.decision}: {verdict.rule}")
    add("Grade", f"{verdict.grade or 'none'}: {verdict.grade_reason}")
    if cut:
        lines.append("(cut short: -v shows all of it)")
    return printable("\n".join(lines))
