import pytest
from scipy.stats import binomtest

from pytest_verity.gate.statistics import mcnemar, percentile, wilson

FLIPS = [(worse, better) for worse in (0, 1, 4, 5, 9, 60, 700) for better in (0, 1, 5, 40, 650)]


@pytest.mark.parametrize("n", [1, 2, 18, 150, 10_000])
def test_wilson_agrees_with_scipy(n):
    for count in {0, 1, n // 3, n - 1, n}:
        interval = binomtest(count, n).proportion_ci(method="wilson")
        assert wilson(count, n) == pytest.approx((interval.low, interval.high), abs=1e-12)


def test_mcnemar_agrees_with_scipy():
    for worse, better in FLIPS[1:]:
        one = binomtest(worse, worse + better, alternative="greater").pvalue
        two = binomtest(worse, worse + better).pvalue
        assert mcnemar(worse, better) == pytest.approx(one)
        assert mcnemar(worse, better, two_sided=True) == pytest.approx(two)


def test_no_flips_show_nothing():
    assert mcnemar(0, 0) == mcnemar(0, 0, two_sided=True) == 1


def test_percentile_is_the_nearest_rank():
    assert [percentile(range(100, 0, -1), percent) for percent in (50, 95)] == [50, 95]
    assert percentile([7], 95) == 7
