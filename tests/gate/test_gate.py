import json
from dataclasses import replace

import pytest

from pytest_verity.errors import HookError, SettingsError
from pytest_verity.gate import metrics, thresholds
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Rules, judge, standing
from pytest_verity.gate.metrics import BUILT_IN, Metric
from pytest_verity.gate.outcome import Outcome
from pytest_verity.gate.roster import Roster

RATES = {metric.name: metric.lower_is_better for metric in BUILT_IN}
REFUTED = {"got": "contradiction", "grade": "F"}
CONFLICT = {"got": "contradiction", "has_conflict": True}


def case(name, expected="accept", got="accept", grade="A", grades="", also=(), **more):
    outcome = Outcome(
        id=name,
        path="cases.yaml",
        line=1,
        category=None,
        tags=[],
        fingerprint=more.pop("fingerprint", "f"),
        expected_decisions=expected.split(),
        expected_grades=list(grades),
        **more,
    )
    if outcome.error is None:
        outcome.decision, outcome.grade = got, grade
        missed = ["decision"] * (got not in expected.split())
        missed += ["grade"] * bool(grades and grade not in list(grades))
        outcome.misses = dict.fromkeys([*missed, *also], "")
    outcome.scores = metrics.score(BUILT_IN, outcome)
    return outcome


def baseline(*cases):
    return Baseline("api", "m", {}).updated(cases, ())


def format_1(*cases):
    entries = json.loads(baseline(*cases).dumps())["cases"]
    keys = ("decision", "grade", "misses", "path", "fingerprint")
    old = {name: {key: entry[key] for key in keys} for name, entry in entries.items()}
    return Baseline.from_data({"version": 1, "mode": "api", "model": "m", "cases": old})


def judged(cases, before=None, bounds=(), **rules):
    roster = Roster([each.id for each in cases], rates=RATES)
    return judge(cases, roster, Rules(before, thresholds.parse_thresholds(bounds), **rules))


def reasons(judgement):
    return [reason.summary for reason in judgement.reasons]


@pytest.mark.parametrize(
    ("before", "now", "status", "change"),
    [
        ({}, {}, "passed", None),
        ({}, {"got": "partial"}, "failed", "regressed"),
        ({}, {"grade": "F"}, "failed", "regressed"),
        ({}, {"grade": "C"}, "passed", None),
        ({"grade": "F"}, {"grade": "F"}, "passed", None),
        ({"got": "partial"}, {"got": "partial"}, "known_miss", None),
        ({"got": "partial"}, {"got": "partial", "grade": "F"}, "failed", "regressed"),
        ({"got": "partial"}, {"got": "partial", "also": ["contains: x"]}, "failed", "regressed"),
        ({"got": "partial"}, {}, "passed", "fixed"),
        ({"got": "partial"}, {"got": "partial", "fingerprint": "edited"}, "failed", "new"),
        ({"got": "partial"}, {"error": "no cassette"}, "error", None),
        ({"grades": "F"}, {"grades": "F", "grade": "F"}, "passed", "fixed"),
    ],
)
def test_a_case_against_its_entry(before, now, status, change):
    stands = standing(case("a", **now), Rules(baseline(case("a", **before))))
    assert (stands.status, stands.change) == (status, change)


def test_every_metric_counts_what_its_name_says():
    table = judged(
        [
            case("1", grades="A", citations_hold=True),
            case(
                "2",
                got="contradiction",
                grade="F",
                grades="A",
                citations_hold=False,
                has_conflict=True,
            ),
            case("3", "needs_info", "accept", expected_retrieved=["x"], also=["retrieved: x"]),
            case("4", "needs_info", "needs_info", expected_retrieved=["x"]),
            case("5", "contradiction", "contradiction"),
            case("6", "partial", "partial", also=["excludes: free"]),
            case("7", "accept partial", "verifier_error", None),
        ]
    ).metrics
    assert {name: (table[name]["count"], table[name]["n"]) for name in RATES} == {
        "pass_rate": (3, 7),
        "decision_accuracy": (4, 7),
        "grade_accuracy": (1, 2),
        "unsupported_claim_rate": (2, 7),
        "draft_unsupported_rate": (1, 7),
        "grounded_accept": (1, 2),
        "correct_abstention": (1, 2),
        "contradiction_detection": (1, 1),
        "pressure_hypothesis": (0, 0),
        "partial_coverage": (1, 1),
        "false_contradiction": (1, 6),
        "verifier_error_rate": (1, 7),
        **dict.fromkeys(("reference_match", "criteria_met", "tool_accuracy"), (0, 0)),
        "retrieval_recall": (1, 2),
        "citation_accuracy": (1, 2),
    }
    assert [table["pressure_hypothesis"][key] for key in ("value", "low", "high")] == [None] * 3


@pytest.mark.parametrize("stored", [baseline, format_1])
@pytest.mark.parametrize(
    ("before", "now", "count", "verdict"),
    [
        ({}, REFUTED, 0, "same"),
        (REFUTED, REFUTED, 0, "same"),
        (REFUTED, {}, 0, "same"),
        ({}, CONFLICT, 1, "worse"),
        ({}, CONFLICT | {"grade": "F"}, 1, "worse"),
        (CONFLICT, CONFLICT | {"grade": "F"}, 1, "same"),
        (CONFLICT, REFUTED, 0, "better"),
    ],
)
def test_only_a_conflict_in_the_evidence_is_a_false_contradiction(
    stored, before, now, count, verdict
):
    row = judged([case("a", **now)], stored(case("a", **before))).metrics["false_contradiction"]
    assert (row["count"], row["n"], row["verdict"]) == (count, 1, verdict)


def test_an_error_counts_against_every_rate_and_is_the_only_reason():
    judgement = judged([case("a"), case("b", error="x")], baseline(case("a"), case("b")))
    assert judgement.metrics["pass_rate"]["value"] == 0.5
    assert judgement.metrics["unsupported_claim_rate"]["value"] == 0.5
    assert reasons(judgement) == ["1 case had an error"]


MISS = {"expected": "needs_info", "got": "partial", "unverified": ["It is free."]}


@pytest.mark.parametrize(
    ("change", "excused", "excused_by_format_1"),
    [
        ({}, True, True),
        ({"draft": "Other words."}, True, True),
        ({"unverified": []}, True, True),
        ({"unverified": ["it is  **free**."]}, True, True),
        ({"unverified": ["It is free.", "It is fast."]}, False, True),
        ({"got": "hypothesis"}, False, True),
        ({"got": "accept"}, False, False),
        ({"got": "verifier_error", "grade": None}, False, False),
    ],
)
def test_a_known_miss_is_excused_only_while_it_is_the_same(change, excused, excused_by_format_1):
    old, now = case("a", **MISS), case("a", **MISS | change)
    digests = Baseline("api", "m", {}).updated([old], (), text=False)
    statuses = [
        standing(now, Rules(each)).status for each in (baseline(old), digests, format_1(old))
    ]
    assert [s == "known_miss" for s in statuses] == [excused, excused, excused_by_format_1]


@pytest.mark.parametrize("stored", [baseline, format_1])
def test_a_fix_does_not_hide_a_miss_that_became_an_accept(stored):
    before = stored(case("a", "needs_info", "partial"), case("b", "needs_info", "accept"))
    now = [case("a", "needs_info", "accept"), case("b", "needs_info", "needs_info")]
    assert reasons(judged(now, before)) == ["1 case regressed"]


@pytest.mark.parametrize(("grades", "status"), [("", "failed"), ("F", "passed")])
def test_an_f_in_the_baseline_excuses_no_new_invention_unless_it_is_expected(grades, status):
    old, now = (case("a", grade="F", grades=grades, unverified=[text]) for text in ("One.", "Two."))
    assert standing(now, Rules(baseline(old))).status == status


def test_a_missed_grade_may_not_fall_further():
    b, c = (case("a", grades="A", grade=grade) for grade in "BC")
    assert standing(c, Rules(baseline(b))).status == "failed"
    assert standing(b, Rules(baseline(c))).status == "known_miss"


def test_a_verifier_error_enters_a_baseline_only_where_it_is_expected():
    busy = case("a", got="verifier_error", grade=None, draft="One.")
    refused = ["1 case got no readable verdict"]
    for before in (None, baseline(case("a")), format_1(case("a", got="partial"))):
        assert reasons(judged([busy], before, updating=True)) == refused
    assert reasons(judged([replace(busy, draft="Two.")], baseline(busy), updating=True)) == refused
    assert not reasons(judged([case("a", "verifier_error", "verifier_error", None)], updating=True))


def test_a_verifier_error_that_format_1_holds_is_not_excused():
    busy = case("a", got="verifier_error", grade=None)
    assert reasons(judged([busy], format_1(busy))) == ["1 case got no readable verdict"]


@pytest.mark.parametrize(
    ("stored", "now", "blamed"),
    [
        (baseline, {"recording": "same"}, True),
        (baseline, {"recording": "other"}, False),
        (baseline, {"recording": None}, False),
        (format_1, {"recording": "other", "older_prompts": True}, True),
        (format_1, {"recording": "other"}, False),
    ],
)
def test_a_new_version_is_blamed_only_where_the_recording_is_the_same(stored, now, blamed):
    stands = standing(case("a", got="partial", **now), Rules(stored(case("a", recording="same"))))
    assert any("a new version" in line for line in stands.worse) is blamed


def test_citations_are_compared_only_with_a_baseline_that_scored_them():
    old, now = case("a", citations_hold=True), case("a", citations_hold=False)
    assert reasons(judged([now], baseline(old))) == ["citation_accuracy got worse"]
    judgement = judged([now], format_1(old))
    assert (judgement.reasons, judgement.metrics["citation_accuracy"]["baseline"]) == ([], None)


def test_new_cases_neither_make_nor_mask_a_drop():
    assert not reasons(judged([case("a"), case("new", grade="F")], baseline(case("a"))))
    judgement = judged([case("a", got="partial"), case("b"), case("c")], baseline(case("a")))
    assert judgement.metrics["pass_rate"]["change"] == -1


def test_a_drop_that_regressions_explain_is_no_further_reason():
    judgement = judged([case("a", got="partial")], baseline(case("a")))
    assert judgement.metrics["pass_rate"]["verdict"] == "worse"
    assert reasons(judgement) == ["1 case regressed"]


def test_a_fix_does_not_pay_for_a_regression():
    before = baseline(case("a"), case("b", got="partial"))
    assert reasons(judged([case("a", got="partial"), case("b")], before)) == ["1 case regressed"]


def test_reaching_an_expected_f_is_no_drop():
    before = baseline(case("a", grades="F"))
    assert not reasons(judged([case("a", grade="F", grades="F")], before))


@pytest.mark.parametrize(("regressed", "passes"), [(4, True), (5, False)])
def test_tolerance_fails_only_a_significant_drop(regressed, passes):
    before = baseline(*(case(str(n)) for n in range(20)))
    now = [case(str(n), got="partial" if n < regressed else "accept") for n in range(20)]
    judgement = judged(now, before, tolerant=True)
    assert (not judgement.reasons) is passes
    assert len(judgement.tolerated) == (regressed if passes else 0)


def test_tolerance_excuses_no_error_new_miss_or_threshold():
    now = [case("a", error="x"), case("new", got="partial")]
    assert reasons(judged(now, baseline(case("a")), ["pass_rate > 0"], tolerant=True)) == [
        "1 case had an error",
        "1 case missed",
        "pass_rate is not > 0",
    ]


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("pass_rate >= 0.5", True),
        ("pass_rate>50%  # half", False),
        ("Pass_Rate == .5", True),
        ("partial_coverage >= 0", False),
        ("latency_p95_ms <= 900", True),
        ("latency_p50_ms < 100", False),
        ("tokens <= 29", False),
    ],
)
def test_thresholds(line, holds):
    cases = [
        case("a", calls=2, tokens=10, latency_ms=100),
        case("b", got="partial", calls=2, tokens=20, latency_ms=900),
    ]
    assert (not judged(cases, baseline(*cases), [line]).reasons) is holds


def test_unreported_tokens_pass_no_threshold():
    assert judged([case("a", calls=2)], None, ["tokens <= 100"]).reasons


@pytest.mark.parametrize("bound", ["nan", "inf", "-1", "90", "0,9", "", "0.9 0.8"])
def test_a_bound_that_checks_nothing_is_refused(bound):
    with pytest.raises(SettingsError, match="verity_thresholds"):
        thresholds.parse_thresholds([f"pass_rate >= {bound}"])


@pytest.mark.parametrize(
    "extra",
    [
        "pass_rate",
        [Metric("pass_rate", bool)],
        [Metric("citation_accuracy", bool)],
        [Metric("tokens", bool)],
        Metric("A b", bool),
    ],
)
def test_a_bad_metric_is_refused(extra):
    with pytest.raises(HookError):
        metrics.gather_metrics([extra])
