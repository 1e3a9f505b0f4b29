"""What the reports say about a run and its cases, whatever their format."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from pytest_verity.display import counted, one_line
from pytest_verity.explaining import Explanation, document_name
from pytest_verity.gate.report import Graded, Report, ReportedCase
from pytest_verity.models import Status
from pytest_verity.runtime.trace import claim_from_data
from pytest_verity.text import sentences, words

_LONGEST_SAMPLE = 200  # characters of a failing sample's draft, in a list of them


def breakdown(report: Report) -> str:
    """How many cases ran, and how they did: "12 cases: 10 passed, 1 known miss, 1 failed"."""
    outcomes = Counter(case["outcome"] for case in report["cases"])
    parts = [f"{outcomes['passed']:,} passed"]
    if known := outcomes["known_miss"]:
        parts.append("1 known miss" if known == 1 else f"{known:,} known misses")
    if outcomes["failed"]:
        parts.append(f"{outcomes['failed']:,} failed")
    if outcomes["error"]:
        parts.append(counted(outcomes["error"], "error"))
    return f"{counted(len(report['cases']), 'case')}: {', '.join(parts)}"


def meaning(report: Report) -> str:
    """A sentence on why the gate passed, for a reader who sees that beside a low pass rate."""
    cases = report["cases"]
    known = [case for case in cases if case["outcome"] == "known_miss"]
    if tolerated := report["gate"]["tolerated"]:
        return (
            f"{counted(len(tolerated), 'case')} did worse than in the baseline (the results that "
            "were last accepted), but this project allows a drop that chance could explain."
        )
    if not known:
        return "Every case that ran got the result that it expects."
    share = f"{len(known):,} of {counted(len(cases), 'case')}"
    misses = f"{share} is a known miss" if len(known) == 1 else f"{share} are known misses"
    # Only a run that updates the baseline can call a new or a worse result a known miss.
    if any(case["change"] in ("new", "regressed") or not case["baseline"] for case in known):
        return (
            "The gate passed because this run's results were accepted as the baseline for later "
            f"runs, not because every answer is right: {misses}."
        )
    return (
        "The gate passed because no case did worse than in the baseline (the results that were "
        f"last accepted), not because every answer is right: {misses}."
    )


def result(entry: Graded) -> str:
    """A decision with its grade, such as "accept (A)". `entry` is a case, or its baseline."""
    if entry["decision"] is None:
        return "error" if entry.get("error") else "not verified"
    return f"{entry['decision']} ({entry['grade'] or 'no grade'})"


def change(case: ReportedCase) -> str:
    """How a case regressed or was fixed, such as "accept (A) -> partial (C)"."""
    entry = case["baseline"]
    assert entry is not None
    before, now = result(entry), result(case)
    # A result that is the same says nothing of a wrong call or a missing fact, nor does a new one.
    others = [line for name, line in case["missed"].items() if name not in ("decision", "grade")]
    if before != now:
        return "; ".join([f"{before} -> {now}", *others])
    return "; ".join(case["misses"]) or f"no longer misses {', '.join(entry['misses'])}"


def problems(case: ReportedCase) -> list[str]:
    """Why a case failed, a line for each thing."""
    if case["error"]:
        return [case["error"]]
    return list(case["misses"]) or [change(case)]


def unverified(case: ReportedCase, *, limit: int, most: int) -> list[Explanation]:
    """A case's unverified claims, the false and the unsupported ones first.

    `limit` and `most` cut each one short, as for `Explanation.of`.
    """
    ids = [document["id"] for document in case["documents"]]
    claims = [claim_from_data(claim) for claim in case["claims"] if not claim["verified"]]
    claims.sort(key=lambda claim: claim.status not in (Status.REFUTED, Status.UNSUPPORTED))
    return [Explanation.of(claim, ids, limit=limit, most=most) for claim in claims]


def sampled(report: Report) -> list[tuple[str, str, str]]:
    """Each case with several samples, the worst first: its id, its count, and a failing sample."""
    found = [(case["id"], case["samples"]) for case in report["cases"] if case["samples"]]
    rows = []
    for name, samples in sorted(found, key=lambda each: each[1]["passes"] - each[1]["count"]):
        example = ""
        if failing := samples["failing"]:
            draft = one_line(failing["draft"], _LONGEST_SAMPLE)
            example = (
                f'Sample {failing["number"]}: {"; ".join(failing["misses"])}. It said: "{draft}"'
            )
        rows.append((name, f"{samples['passes']} of {samples['count']} passed", example))
    return rows


def document_names(ids: list[str]) -> list[str]:
    """The name of each document, in order."""
    seen: Counter[str] = Counter()
    names = []
    for document in ids:
        names.append(document_name(document, seen[document], ids))
        seen[document] += 1
    return names


def excerpt(document: str, question: str, limit: int) -> str:
    """At most `limit` characters of a document, from the sentence nearest to the question."""
    whole = one_line(document)
    if len(whole) <= limit:
        return whole
    asked = words.stems(question)
    nearest = max(_passages(document), key=lambda each: len(asked & each.stems), default=None)
    if nearest is None or nearest.end <= limit - len("..."):
        return one_line(whole, limit)
    return one_line("..." + document[nearest.start :], limit)


class _Passage(NamedTuple):
    start: int
    end: int
    stems: frozenset[str]


@lru_cache(maxsize=16)  # many failing cases may share one long handbook
def _passages(document: str) -> list[_Passage]:
    return [
        _Passage(piece.start, piece.end, words.stems(document[piece.start : piece.end]))
        for piece in sentences.split(document)
    ]
