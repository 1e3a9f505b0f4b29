"""The sentence that every report opens with: how often the assistant's answers were wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pytest_verity.display import counted
from pytest_verity.gate.judge import NEW_TOOL
from pytest_verity.gate.mistakes import INVENTION, mistakes_in
from pytest_verity.gate.report import Report, ReportedCase

# For each kind of mistake that an answer was checked for: did it make one?
Mistakes = dict[str, bool]

# What an answer did, for each kind of mistake.
DEEDS = {
    INVENTION: "made something up",
    "reference": "missed the reference answer",
    "tools": "misused a tool",
    "criteria": "broke a criterion",
}
# The rate that measures each kind. A case that can't make that mistake is not in it.
RATES = {
    INVENTION: "draft_unsupported_rate",
    "reference": "reference_match",
    "tools": "tool_accuracy",
    "criteria": "criteria_met",
}
_NOTHING_CHECKED = "No answer was checked for made-up claims"


class Headline(NamedTuple):
    """The sentence, and any further ones that qualify its counts."""

    sentence: str
    caveats: str

    def __str__(self) -> str:
        return f"{self.sentence} {self.caveats}".rstrip()


def headline(
    report: Report, before: Mapping[str, Mistakes] | None = None, against: str = "the baseline"
) -> Headline:
    """Such as "10 of 50 answers made something up (up from 3 in the baseline)."

    Each count is out of the answers that were checked for that mistake, and is compared only over
    the cases that both sides have. In place of the baseline's, `before` may have the mistakes of
    another run, by case id, which is then named `against`.
    """
    cases = report["cases"]
    if before is None:
        before = {case["id"]: _mistakes_in_baseline(case) for case in cases}
    pairs = [(mistakes(case), before.get(case["id"], {})) for case in cases]
    clauses = list(_clauses(pairs, against))
    # No case forbids such a call, so it is no misuse. It fails the gate all the same.
    if new := sum(_calls_a_new_tool(case) and not mistakes(case).get("tools") for case in cases):
        clauses.append(f"{new:,} called a tool that the baseline doesn't have for that case")
    sentence = _setting(report) + _joined(clauses) if clauses else _NOTHING_CHECKED
    return Headline(f"{sentence}.", " ".join(_caveats(report)))


def mistakes(case: ReportedCase) -> Mistakes:
    """What a case's answer was checked for, and what was found. Any of its samples counts."""
    if case["error"] is not None or is_wrong_on_purpose(case):
        return {}
    of_samples = case["samples"]["mistakes"] if case["samples"] else ()
    made = mistakes_in(case["grade"], case["missed"]).union(of_samples)
    return {kind: kind in made for kind in _checked(case, case["grade"])}


def is_wrong_on_purpose(case: ReportedCase) -> bool:
    """Whether the case has a fixed answer that it expects the checks to catch."""
    if case["author"] != "case":
        return False
    decisions, grades = case["expected"]["decision"], case["expected"]["grade"]
    may_get_f = "F" in grades if grades else bool(decisions) and "accept" not in decisions
    has_slipped_through = "decision" in case["missed"] or "grade" in case["missed"]
    # An honest "I don't know" expects `needs_info` too, and gets it with no F.
    return may_get_f and (case["grade"] == "F" or has_slipped_through)


def _mistakes_in_baseline(case: ReportedCase) -> Mistakes:
    old = case["baseline"]
    if old is None:
        return {}
    made = mistakes_in(old["grade"], old["misses"]).union(old["sample_mistakes"])
    return {kind: kind in made for kind in _checked(case, old["grade"])}


def _checked(case: ReportedCase, grade: str | None) -> list[str]:
    """The kinds of mistake that were looked for. With no grade, no claim was judged."""
    kinds = [kind for kind, rate in RATES.items() if rate in case["scores"]]
    return kinds if grade else [kind for kind in kinds if kind != INVENTION]


def _calls_a_new_tool(case: ReportedCase) -> bool:
    return any(line.startswith(NEW_TOOL) for line in case["misses"])


def _clauses(pairs: Sequence[tuple[Mistakes, Mistakes]], against: str) -> Iterator[str]:
    """A clause for each kind of mistake, given each case's mistakes now and before."""
    is_first = True
    for kind, deed in DEEDS.items():
        checked = [(now[kind], old.get(kind)) for now, old in pairs if kind in now]
        if not checked:
            continue
        count = sum(now for now, _ in checked)
        total = counted(len(checked), "answer") if is_first else f"{len(checked):,}"
        yield f"{count:,} of {total} {deed}{_trend(checked, against, is_first=is_first)}"
        is_first = False


def _trend(checked: Sequence[tuple[bool, bool | None]], against: str, *, is_first: bool) -> str:
    """How a count compares, such as " (up from 3)". Only the first count says with what."""
    shared = [(now, old) for now, old in checked if old is not None]
    now, before = sum(now for now, _ in shared), sum(old for _, old in shared)
    if not shared or not (is_first or now or before):
        return ""
    trend = "unchanged"
    if now != before:
        trend = f"{'up' if now > before else 'down'} from {before:,}"
    if len(shared) < len(checked):
        return f" ({now:,} of the {len(shared):,} that can be compared with {against}, {trend})"
    if is_first:
        return f" (as in {against})" if now == before else f" ({trend} in {against})"
    return f" ({trend})"


def _setting(report: Report) -> str:
    """The sentence's opening words, where its counts are of only some cases, or of no verifier."""
    is_partial = not report["run"]["complete"] or bool(report["run"]["mishaps"])
    if report["mode"] == "mock":
        return f"By mock mode's rough checks{', in a partial run' if is_partial else ''}, "
    return "In a partial run, " if is_partial else ""


def _caveats(report: Report) -> Iterator[str]:
    cases = report["cases"]
    left_out = Counter(filter(None, map(_why_left_out, cases)))
    left_out["case", "that didn't run"] = len(report["run"]["not_run"])
    left_out["case", "that only the baseline has"] = len(report["vanished"])
    if parts := [f"{counted(n, noun)} {why}" for (noun, why), n in left_out.items() if n]:
        yield f"Not counted: {_joined(parts)}."
    answers = [case for case in cases if not _why_left_out(case)]
    if unjudged := sum(case["grade"] is None for case in answers):
        yield f"The claims of {counted(unjudged, 'answer')} could not be checked."
    if any(case["samples"] for case in answers):
        yield "A case with several samples counts once, at its worst."
    if report["mode"] == "mock" and (ours := sum(c["author"] == "pipeline" for c in answers)):
        yield f"Mock mode itself wrote {counted(ours, 'answer')}, in place of an assistant."


def _why_left_out(case: ReportedCase) -> tuple[str, str] | None:
    if case["error"] is not None:
        return "case", "with an error"
    return ("fixed answer", "meant to be wrong") if is_wrong_on_purpose(case) else None


def _joined(parts: Sequence[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
