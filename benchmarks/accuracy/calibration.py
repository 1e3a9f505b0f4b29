"""`confidence` on RAGTruth: fitted and scored by cross-validation over questions."""

import dataclasses
from unittest import mock

import numpy as np
from tabulate import tabulate

from benchmarks.accuracy import figures, public
from pytest_verity.pipeline import confidence, flow
from pytest_verity.pipeline.calls import drive

FOLDS = 10
BINS = 5
_SHRINKAGE = 0.1


def samples(rows, entailer=None):
    """Each answer's signs (None where it claims nothing), and whether a claim was refuted."""
    options = dataclasses.replace(public.OPTIONS, entailment=entailer is not None)
    real, found, refuted = confidence.signs, [], []

    def watch(*arguments):
        found[-1] = real(*arguments)
        return found[-1]

    with mock.patch.object(confidence, "signs", watch):
        for row in rows:
            found.append(None)
            steps = flow.answer(figures.inquiry(row), options, row["answer"])
            claims = drive(steps, entailer and entailer.reply).verdict.claims
            refuted.append(any(claim.status == "refuted" for claim in claims))
    return found, np.array(refuted)


def fit(signs, faithful):
    """Logistic regression by Newton's method. The constant comes first."""
    x = np.c_[np.ones(len(signs)), signs]
    penalty = _SHRINKAGE * np.diag([0] + [1] * (x.shape[1] - 1))
    weights = np.zeros(x.shape[1])
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = x.T @ (x * (p * (1 - p))[:, None]) + penalty
        weights += np.linalg.solve(curvature, x.T @ (faithful - p) - penalty @ weights)
    return weights


def balanced_accuracy(chances, faithful):
    said = chances >= 0.5
    return (said[faithful].mean() + (~said[~faithful]).mean()) / 2


def _bins(chances):
    return np.minimum((chances * BINS).astype(int), BINS - 1)


def calibration_error(chances, faithful):
    bins = _bins(chances)
    return sum(abs((chances - faithful)[bins == each].sum()) for each in range(BINS)) / len(chances)


def _interval(measure, chances, faithful, questions):
    """A 95% bootstrap interval that draws whole questions."""
    groups = [np.flatnonzero(questions == each) for each in np.unique(questions)]
    chance = np.random.default_rng(0)
    draws = (
        np.concatenate([groups[n] for n in chance.integers(len(groups), size=len(groups))])
        for _ in range(2000)
    )
    low, high = np.percentile([measure(chances[at], faithful[at]) for at in draws], [2.5, 97.5])
    return f"{measure(chances, faithful):.3f} ({low:.3f} to {high:.3f})"


def report(rows, entailer=None):
    found, refuted = samples(rows, entailer)
    claims = np.array([each is not None for each in found])
    signs = np.array([each for each in found if each is not None])
    faithful = np.array([row["label"] == "faithful" for row in rows])
    folds = np.array([figures.fold(row, FOLDS) for row in rows])
    questions = np.array([row["question"] for row in rows])
    chances = np.ones(len(rows))
    for fold in range(FOLDS):
        held = folds[claims] == fold
        weights = fit(signs[~held], faithful[claims][~held])
        chances[claims & (folds == fold)] = 1 / (
            1 + np.exp(-weights[0] - signs[held] @ weights[1:])
        )
    chances[refuted] = np.minimum(chances[refuted], confidence.REFUTED)

    print("balanced accuracy:", _interval(balanced_accuracy, chances, faithful, questions))
    print("calibration error:", _interval(calibration_error, chances, faithful, questions))
    lengths = np.array([len(row["answer"]) for row in rows])
    thirds = np.array_split(np.argsort(lengths, kind="stable"), 3)
    within = ", ".join(f"{_ranked(chances[at], faithful[at]):.2f}" for at in thirds)
    by_length = ", ".join(f"{_ranked(-lengths[at], faithful[at]):.2f}" for at in thirds)
    print(f"AUC among short, middling and long answers: {within} (length itself: {by_length})")
    table = [
        (
            f"{each / BINS:.1f} to {(each + 1) / BINS:.1f}",
            chances[at].mean(),
            figures.share(faithful[at]),
        )
        for each in range(BINS)
        if (at := _bins(chances) == each).any()
    ]
    print(tabulate(table, ("confidence", "mean", "faithful"), floatfmt=".2f"))
    print("weights, fitted on all rows:", tuple(fit(signs, faithful[claims]).round(2).tolist()))


def _ranked(scores, faithful):
    """The chance that a faithful answer scores above a hallucinated one."""
    gaps = scores[faithful][:, None] - scores[~faithful][None, :]
    return ((gaps > 0) + 0.5 * (gaps == 0)).mean()
