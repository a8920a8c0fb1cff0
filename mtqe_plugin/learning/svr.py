"""Fits an RBF support vector regression, with a grid search."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.svm import SVR

from mtqe_plugin.learning.folds import Folds, splits
from mtqe_plugin.predictors.regression import Floats, Regression, squared_distances

# The search keeps whole kernels in memory, and its time grows with the square of its rows.
_MOST_SEARCH_ROWS = 2000
_MOST_KERNEL_ROWS = 8000


class Parameters(NamedTuple):
    """For standardised labels. Gamma is relative to 1 / the number of features."""

    gamma: float
    c: float
    epsilon: float


_GAMMAS, _COSTS, _EPSILONS = (0.03, 0.1, 0.3), (0.1, 0.5, 2.5), (0.2, 0.5)


def fit_trend(features: Floats, scores: Floats, columns: Sequence[int]) -> Regression:
    """A straight line through some columns; through none, the mean."""
    trend = np.zeros(features.shape[1] + 1)
    inputs = np.column_stack([features[:, columns], np.ones(len(scores))])
    trend[[*columns, -1]] = np.linalg.lstsq(inputs, scores, rcond=None)[0]
    bounds = np.array([features.min(axis=0), features.max(axis=0)])
    # Rounding gives a constant column a deviation, but no range.
    factor = np.divide(1, features.std(axis=0), out=np.zeros(features.shape[1]), where=bounds[0] < bounds[1])
    return Regression(trend, bounds, features.mean(axis=0), factor, np.zeros((0, len(factor)), np.float32), np.zeros(0))


def fit_svr(
    features: Floats, scores: Floats, folds: Folds, trend_columns: Sequence[int] = ()
) -> tuple[Regression, Parameters]:
    """The SVR learns what a straight line through `trend_columns` leaves over."""
    line = fit_trend(features, scores, trend_columns)
    rest = scores - features @ line.trend[:-1] - line.trend[-1]
    spread = rest.std() or 1.0
    factor = line.factor / max(1, int(np.count_nonzero(line.factor))) ** 0.5
    sample = np.random.default_rng(0).permutation(len(rest))[:_MOST_SEARCH_ROWS]
    best = _search((features[sample] - line.centre) * factor, rest[sample] / spread, folds[sample])
    factor = factor * np.sqrt(best.gamma)
    points = (features - line.centre) * factor
    if len(points) <= _MOST_KERNEL_ROWS:
        svr = _fit(np.exp(-squared_distances(points, points)), rest / spread, best)
    else:
        svr = SVR(gamma=1, C=best.c, epsilon=best.epsilon, cache_size=1000).fit(points, rest / spread)
    line.trend[-1] += svr.intercept_[0] * spread
    support, weights = points[svr.support_].astype(np.float32), svr.dual_coef_[0] * spread
    return Regression(line.trend, line.bounds, line.centre, factor, support, weights), best


def _fit(kernel: Floats, labels: Floats, parameters: Parameters) -> SVR:
    return SVR(kernel="precomputed", C=parameters.c, epsilon=parameters.epsilon).fit(kernel, labels)


def _search(points: Floats, labels: Floats, folds: Folds) -> Parameters:
    distances = squared_distances(points, points)
    errors: dict[Parameters, float] = {}

    def measure(gamma: float) -> None:
        kernel = np.exp(-gamma * distances)
        for fitted, tested in splits(folds):
            inside, across = kernel[np.ix_(fitted, fitted)], kernel[np.ix_(tested, fitted)]
            for parameters in (Parameters(gamma, *rest) for rest in product(_COSTS, _EPSILONS)):
                svr = _fit(inside, labels[fitted], parameters)
                predictions = across[:, svr.support_] @ svr.dual_coef_[0] + svr.intercept_[0]
                errors[parameters] = errors.get(parameters, 0) + np.abs(predictions - labels[tested]).sum()

    with ThreadPoolExecutor() as pool:
        list(pool.map(measure, _GAMMAS))
    return min(sorted(errors), key=errors.__getitem__)
