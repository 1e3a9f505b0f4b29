"""Two runs side by side, over the cases that they share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pytest_verity.errors import VerityError
from pytest_verity.gate.metrics import amounts
from pytest_verity.gate.report import Report, ReportedCase
from pytest_verity.gate.statistics import SIGNIFICANCE, mcnemar

_TASK = ("question", "pressure", "history", "asker", "documents")  # what a case puts to a model
_LOST_BY_AN_F = ("pass_rate", "correct_abstention")


@dataclass(frozen=True, slots=True)
class PairedRate:
    """One yes-or-no measure of the same `n` cases, in run A and in run B."""

    n: int
    in_a: int
    in_b: int
    worse: int  # cases that were right in A alone
    better: int
    lower_is_better: bool

    @classmethod
    def of(cls, pairs: Iterable[tuple[bool, bool]], *, lower_is_better: bool = False) -> PairedRate:
        """The difference, given each case's value in A and in B."""
        values = list(pairs)
        lost, gained = values.count((True, False)), values.count((False, True))
        worse, better = (gained, lost) if lower_is_better else (lost, gained)
        both = values.count((True, True))
        return cls(len(values), both + lost, both + gained, worse, better, lower_is_better)

    @property
    def p(self) -> float:
        """The two-sided exact McNemar test: neither run is presumed the better."""
        return mcnemar(self.worse, self.better, two_sided=True)

    @property
    def shown_p(self) -> str:
        """`p` as text, which is never rounded to zero."""
        return "<0.001" if self.p < 0.001 else f"{self.p:.3f}"

    @property
    def verdict(self) -> str:
        """How B compares with A: "better", "worse", "unclear" or "same"."""
        if self.p < SIGNIFICANCE:
            return "better" if self.better > self.worse else "worse"
        return "unclear" if self.worse or self.better else "same"


@dataclass(frozen=True, slots=True)
class RunComparison:
    """What differs between runs A and B."""

    pairs: list[tuple[ReportedCase, ReportedCase]]
    rates: dict[str, PairedRate]
    amounts: dict[str, tuple[int | None, int | None]]
    left_out: dict[str, list[str]]  # the ids of the cases that have no pair, by the reason


def compare(a: Report, b: Report, names: tuple[str, str] = ("A", "B")) -> RunComparison:
    """Pair the cases of two `--verity-json` reports by id. `names` are the runs', for messages."""
    first, second = ({case["id"]: case for case in report["cases"]} for report in (a, b))
    shared = [name for name in first if name in second]
    edited = {name for name in shared if not _same_task(first[name], second[name])}
    pairs = [_judged_alike(first[name], second[name]) for name in shared if name not in edited]
    if not pairs:
        why = ", once those that were edited between them are left out" if edited else ""
        raise VerityError(f"the two runs share no case{why}; run both on the same suite")

    scores = [(one["scores"], other["scores"]) for one, other in pairs]
    rates = {}
    for name in a["metrics"]:
        if values := [(x[name], y[name]) for x, y in scores if name in x and name in y]:
            lower = a["metrics"][name]["lower_is_better"]
            rates[name] = PairedRate.of(values, lower_is_better=lower)
    costs = [_amounts(run) for run in zip(*pairs, strict=True)]
    left_out = {
        f"only in {names[0]}": [name for name in first if name not in second],
        f"only in {names[1]}": [name for name in second if name not in first],
        "edited between the runs": sorted(edited),
    }
    return RunComparison(
        pairs,
        rates,
        {name: (costs[0].get(name), costs[1].get(name)) for name in costs[0] | costs[1]},
        {why: ids for why, ids in left_out.items() if ids},
    )


def passed(case: ReportedCase) -> bool:
    """Whether the case met its expectation. A known miss did not, whatever a baseline says."""
    return case["scores"]["pass_rate"]


def _judged_alike(one: ReportedCase, other: ReportedCase) -> tuple[ReportedCase, ReportedCase]:
    """Two results of a case, where an F that is a miss in either is a miss in both.

    A stored report may have let an F pass. That the same F fails now is no change in the answer.
    """
    if not (one["grade"] == other["grade"] == "F" and "grade" in one["missed"] | other["missed"]):
        return one, other

    def missed(case: ReportedCase) -> ReportedCase:
        lost = {name: False for name in _LOST_BY_AN_F if name in case["scores"]}
        return {**case, "scores": case["scores"] | lost}

    return missed(one), missed(other)


def _same_task(one: ReportedCase, other: ReportedCase) -> bool:
    """Whether a case asked and expected the same in both runs, so that its results compare."""
    if one["fingerprint"] == other["fingerprint"]:
        return True
    # A given `answer` may differ: that is how two systems' saved answers are compared.
    # A case with an error may have no text in its report, and must count rather than drop out.
    if one["expected"] != other["expected"]:
        return False
    if "error" in (one["outcome"], other["outcome"]):
        return True
    return all(one.get(key) == other.get(key) for key in _TASK)


def _amounts(cases: Sequence[ReportedCase]) -> dict[str, int | None]:
    return amounts([(case["latency_ms"], case["tokens"]) for case in cases if case["calls"]])
