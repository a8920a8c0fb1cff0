"""A fitted support vector regression. It runs on NumPy alone; fitting is in `learning`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Regression:
    """A linear trend, plus a sum of RBF kernels over standardised features. Its fields are its stored form."""

    trend: Floats  # a weight for each feature, then the intercept
    bounds: Floats  # each feature's least and greatest value in training
    centre: Floats
    factor: Floats  # holds both the standard deviation and the kernel's gamma
    support: NDArray[np.float32]
    weights: Floats

    def predict(self, features: Floats) -> Floats:
        """Scores from 0 to 100."""
        scores = features @ self.trend[:-1] + self.trend[-1]
        # Far outside its training data a kernel forgets all that it knows, so it is held to the edge.
        points = (np.clip(features, *self.bounds) - self.centre) * self.factor
        support = self.support.astype(float)
        for start in range(0, len(points), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            scores[rows] += np.exp(-squared_distances(points[rows], support)) @ self.weights
        return np.asarray(scores.clip(0, 100))


def squared_distances(first: Floats, second: Floats) -> Floats:
    distances = first @ (-2 * second.T)
    distances += np.square(first).sum(axis=1)[:, None]
    distances += np.square(second).sum(axis=1)
    return distances
