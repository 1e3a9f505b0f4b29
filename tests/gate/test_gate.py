import pytest

from pytest_verity.errors import HookError, SettingsError
from pytest_verity.gate import metrics, thresholds
from pytest_verity.gate.baseline import Baseline
from pytest_verity.gate.judge import Roster, Rules, judge, standing
from pytest_verity.gate.metrics import BUILT_IN, Metric
from pytest_verity.gate.outcome import Outcome

RATES = {metric.name: metric.lower_is_better for metric in BUILT_IN}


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
            case("1", grades="A"),
            case("2", got="contradiction", grade="F", grades="A"),
            case("3", "needs_info", "accept"),
            case("4", "needs_info", "needs_info"),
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
    }
    assert [table["pressure_hypothesis"][key] for key in ("value", "low", "high")] == [None] * 3


def test_an_error_counts_against_every_rate_and_is_the_only_reason():
    judgement = judged([case("a"), case("b", error="x")], baseline(case("a"), case("b")))
    assert judgement.metrics["pass_rate"]["value"] == 0.5
    assert judgement.metrics["unsupported_claim_rate"]["value"] == 0.5
    assert reasons(judgement) == ["1 case had an error"]


def test_a_known_miss_that_turns_harmful_worsens_a_rate():
    before = baseline(case("a", "needs_info", "partial"))
    judgement = judged([case("a", "needs_info", "accept")], before)
    assert judgement.cases[0][1].status == "known_miss"
    assert reasons(judgement) == ["unsupported_claim_rate got worse"]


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
    ["pass_rate", [Metric("pass_rate", bool)], [Metric("tokens", bool)], Metric("A b", bool)],
)
def test_a_bad_metric_is_refused(extra):
    with pytest.raises(HookError):
        metrics.gather_metrics([BUILT_IN, extra])
