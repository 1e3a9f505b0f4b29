"""`confidence` on RAGTruth: fitted and scored by cross-validation over the sources."""

import dataclasses
from unittest import mock

import numpy as np
from tabulate import tabulate

from benchmarks.accuracy import common, strong
from pytest_verity.pipeline import confidence, flow
from pytest_verity.pipeline.calls import drive

TASKS = ("qa", "summary", "data2txt")
FOLDS = 10
BINS = 5
_SHRINKAGE = 0.1


def samples(rows, entailer=None):
    """Each answer's signs (None where it claims nothing), and whether a claim was refuted."""
    options = dataclasses.replace(common.NO_MODEL, entailment=entailer is not None)
    real, found, refuted = confidence.signs, [], []

    def watch(*arguments):
        found[-1] = real(*arguments)
        return found[-1]

    with mock.patch.object(confidence, "signs", watch):
        for row in rows:
            found.append(None)
            steps = flow.answer(common.inquiry(row), options, row["answer"])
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


def _interval(measure, chances, faithful, sources):
    """A 95% bootstrap interval that draws whole sources."""
    groups = [np.flatnonzero(sources == each) for each in np.unique(sources)]
    chance = np.random.default_rng(0)
    draws = (
        np.concatenate([groups[n] for n in chance.integers(len(groups), size=len(groups))])
        for _ in range(2000)
    )
    low, high = np.percentile([measure(chances[at], faithful[at]) for at in draws], [2.5, 97.5])
    return f"{measure(chances, faithful):.3f} ({low:.3f} to {high:.3f})"


def report(folder, tasks=TASKS, entailer=None):
    """Fit one set of weights on all the tasks, and score it on each."""
    rows = [
        {**row, "task": task} for task in tasks for row in common.rows(folder, f"ragtruth_{task}")
    ]
    found, refuted = samples(rows, entailer)
    claims = np.array([each is not None for each in found])
    signs = np.array([each for each in found if each is not None])
    faithful = np.array([row["label"] == "faithful" for row in rows])
    folds = np.array([common.fold(row, FOLDS) for row in rows])
    chances = np.ones(len(rows))
    for fold in range(FOLDS):
        held = folds[claims] == fold
        weights = fit(signs[~held], faithful[claims][~held])
        odds = weights[0] + signs[held] @ weights[1:]
        chances[claims & (folds == fold)] = 1 / (1 + np.exp(-odds))
    chances[refuted] = np.minimum(chances[refuted], confidence.REFUTED)

    sources = np.array([common.source(row) for row in rows])
    lengths = np.array([len(row["answer"]) for row in rows])
    table = []
    for task in tasks:
        at = np.array([row["task"] == task for row in rows])
        scored = chances[at], faithful[at]
        table.append(
            (
                task,
                _interval(calibration_error, *scored, sources[at]),
                _interval(balanced_accuracy, *scored, sources[at]),
                _ranked(*scored),
                _ranked(-lengths[at], faithful[at]),
            )
        )
    heading = ("task", "calibration error", "balanced accuracy", "AUC", "AUC of length alone")
    print(tabulate(table, heading, floatfmt=".2f"))
    print("weights, fitted on all rows:", tuple(fit(signs, faithful[claims]).round(2).tolist()))


def report_under_full_trust(folder):
    """Fit and score the weights on a strong model's verdicts about RAGTruth's questions."""
    judged = list(strong.judged("ragtruth", folder))
    claims = [each.verdict.claims for each in judged]
    signs = np.array([confidence.verifier_signs(each) for each in claims])
    faithful = np.array([each.row["label"] == "faithful" for each in judged])
    folds = np.array([common.fold(each.row, FOLDS) for each in judged])
    chances = np.ones(len(judged))
    for fold in range(FOLDS):
        weights = fit(signs[folds != fold], faithful[folds != fold])
        chances[folds == fold] = 1 / (1 + np.exp(-weights[0] - signs[folds == fold] @ weights[1:]))
    chances[[not each for each in claims]] = 1
    sources = np.array([common.source(each.row) for each in judged])
    shipped = np.array([each.verdict.confidence for each in judged])
    table = [
        (name, _interval(calibration_error, scores, faithful, sources), _ranked(scores, faithful))
        for name, scores in (("cross-validated", chances), ("as shipped", shipped))
    ]
    print(tabulate(table, ("weights", "calibration error", "AUC"), floatfmt=".2f"))
    print("weights, fitted on all rows:", tuple(fit(signs, faithful).round(2).tolist()))


def _ranked(scores, faithful):
    """The chance that a faithful answer scores above a hallucinated one."""
    gaps = scores[faithful][:, None] - scores[~faithful][None, :]
    return ((gaps > 0) + 0.5 * (gaps == 0)).mean()
