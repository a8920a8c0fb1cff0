"""How well predictions agree with labels. A figure that is undefined is None."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def pearson(first: ArrayLike, second: ArrayLike) -> float | None:
    """For two sequences of booleans this is Matthews' correlation coefficient."""
    values = np.array([first, second], dtype=float)
    if values.shape[1] < 2 or not np.ptp(values, axis=1).all():
        return None
    return float(np.corrcoef(values)[0, 1])


def spearman(first: ArrayLike, second: ArrayLike) -> float | None:
    return pearson(_ranks(first), _ranks(second))


def _ranks(values: ArrayLike) -> NDArray[np.float64]:
    """Ties share the mean of their ranks."""
    _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[groups], np.float64)


def agreement(predictions: ArrayLike, labels: ArrayLike) -> dict[str, float | None]:
    errors = np.subtract(predictions, labels)
    return {
        "mae": float(np.abs(errors).mean()),
        "rmse": float(np.sqrt(np.square(errors).mean())),
        "pearson": pearson(predictions, labels),
        "spearman": spearman(predictions, labels),
    }
