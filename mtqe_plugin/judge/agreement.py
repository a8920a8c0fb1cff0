"""How far raters agree beyond chance. A figure that is undefined is None."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.errors import InputError

_Floats = NDArray[np.float64]

MOST_VALUES = 2000


def measure_agreement(rows: Sequence[Sequence[float | None]]) -> dict[str, float | None]:
    """A row for each item and a column for each rater. Items with fewer than two ratings are passed over."""
    ratings = np.array(rows, float).reshape(len(rows), -1)
    ratings = ratings[np.isfinite(ratings).sum(axis=1) > 1]
    given = np.isfinite(ratings)
    values, numbers = np.unique(ratings[given], return_inverse=True)
    if len(values) > MOST_VALUES:
        raise InputError(f"the ratings have more than {MOST_VALUES} different values; round them")
    codes = np.full(ratings.shape, -1)
    codes[given] = numbers
    gaps = np.abs(values[:, None] - values)
    costs = {"cohen": (gaps > 0).astype(float), "cohen_linear": gaps, "cohen_quadratic": gaps**2}
    kappas: dict[str, list[float | None]] = {name: [] for name in costs}
    # Krippendorff's coincidences, and the same with each item counting once, as in Fleiss's kappa.
    coincidences, per_item, raters = np.zeros_like(gaps), np.zeros_like(gaps), given.sum(axis=1)
    for first, second in combinations(range(ratings.shape[1]), 2):
        if (both := given[:, first] & given[:, second]).any():
            cells, others = (codes[both, first], codes[both, second]), raters[both] - 1
            np.add.at(table := np.zeros_like(gaps), cells, 1)
            np.add.at(coincidences, cells, 1 / others)
            np.add.at(per_item, cells, 1 / (others * raters[both]))
            for name, cost in costs.items():
                kappas[name].append(_beyond_chance(table, cost))
    coincidences, per_item = coincidences + coincidences.T, per_item + per_item.T
    totals = coincidences.sum(axis=0)
    ranks = np.cumsum(totals) - totals / 2
    levels = {"nominal": costs["cohen"], "ordinal": (ranks[:, None] - ranks) ** 2, "interval": gaps**2}
    return {
        "items": len(ratings),
        "raters": int(given.any(axis=0).sum()),
        "exact": float(np.trace(per_item) / len(ratings)) if len(ratings) else None,
        **{name: _mean(found) for name, found in kappas.items()},
        "fleiss": _beyond_chance(per_item, costs["cohen"]),
        **{f"alpha_{name}": _beyond_chance(coincidences, cost, drawn=1) for name, cost in levels.items()},
    }


def _beyond_chance(table: _Floats, cost: _Floats, drawn: int = 0) -> float | None:
    """1 - the observed / the expected disagreement. Krippendorff's chance draws without replacement."""
    expected = table.sum(axis=1) @ cost @ table.sum(axis=0)
    return float(1 - (table * cost).sum() * (table.sum() - drawn) / expected) if expected > 0 else None


def _mean(figures: list[float | None]) -> float | None:
    defined = [figure for figure in figures if figure is not None]
    return fmean(defined) if defined else None
