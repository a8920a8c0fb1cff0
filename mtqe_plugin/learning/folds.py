"""Divides examples for cross-validation."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

FOLDS = 5
_RUNS_PER_FOLD = 6

Folds = NDArray[np.int64]
Mask = NDArray[np.bool_]


def assign_folds(sources: Sequence[Hashable]) -> Folds:
    """Translations of one source share a fold, and so do neighbours, which mostly come from one document.

    The runs are dealt out in turn, so that a file sorted by label still gives like folds.
    """
    ranks = {source: rank for rank, source in enumerate(dict.fromkeys(sources))}
    runs = min(len(ranks), FOLDS * _RUNS_PER_FOLD)
    return np.array([ranks[source] * runs // len(ranks) % FOLDS for source in sources], np.int64)


def splits(folds: Folds) -> Iterator[tuple[Mask, Mask]]:
    """The rows to fit on and the rows to test on."""
    return ((folds != fold, folds == fold) for fold in np.unique(folds))
