"""Feature selection by repeated shuffled forward passes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from mtqe_plugin.learning.folds import Folds
from mtqe_plugin.plotting import figure
from mtqe_plugin.predictors.regression import Floats

PASSES, LEAST_VOTES = 15, 3

_MOST_ROWS = 3000
_LANDMARKS = 80
_GAMMA, _RIDGE = 0.1, 1.0


@dataclass(frozen=True)
class Round:
    offered: list[int]
    kept: list[int]
    errors: list[list[float]]  # for each pass: the MAE with no feature, then after each that it tried


class _QuickLearner:
    """Stands in for the SVR, which is too slow for thousands of trials: RBF ridge regression on a few landmarks."""

    def __init__(self, features: Floats, labels: Floats, folds: Folds, random: np.random.Generator) -> None:
        rows = random.permutation(len(labels))[:_MOST_ROWS]
        rows = rows[np.argsort(folds[rows], kind="stable")]
        self._columns = ((features[rows] - features.mean(axis=0)) / features.std(axis=0).clip(min=1e-9)).T
        self._labels = labels[rows] - labels.mean()
        self._edges = np.flatnonzero(np.diff(folds[rows])) + 1
        self._landmarks = random.permutation(len(rows))[:_LANDMARKS]
        self.mean_error = float(np.abs(self._labels).mean())

    def distances(self, column: int) -> NDArray[np.float64]:
        values: Floats = self._columns[column]
        return np.square(values[:, None] - values[self._landmarks])

    def error(self, mean_distances: Floats) -> float:
        """The cross-validated MAE."""
        kernel = np.exp(-_GAMMA * mean_distances)
        penalty = _RIDGE * kernel[self._landmarks] + 1e-6 * np.eye(len(self._landmarks))
        parts = list(zip(np.split(kernel, self._edges), np.split(self._labels, self._edges), strict=True))
        grams, sums = np.array([part.T @ part for part, _ in parts]), np.array([y @ part for part, y in parts])
        weights = np.linalg.solve(grams.sum(axis=0) - grams + penalty, (sums.sum(axis=0) - sums)[..., None])[..., 0]
        errors = (np.abs(part @ weight - y).sum() for (part, y), weight in zip(parts, weights, strict=True))
        return float(sum(errors)) / len(self._labels)


def select(features: Floats, labels: Floats, folds: Folds, on_pass: Callable[[int, int], None]) -> list[Round]:
    """The last round's `kept` are the columns to use. `on_pass` is told the round and the pass, from 1."""
    random = np.random.default_rng(0)
    offered = np.flatnonzero(np.ptp(features, axis=0)).tolist() or [0]
    rounds: list[Round] = []
    # On matrices this small, more threads only wait for each other.
    with threadpool_limits(1):
        while not rounds or rounds[-1].kept != rounds[-1].offered:
            votes: Counter[int] = Counter()
            errors = []
            for number in range(1, PASSES + 1):
                learner = _QuickLearner(features, labels, folds, random)
                helped, curve = _forward_pass(learner, random.permutation(offered).tolist())
                votes.update(helped)
                errors.append(curve)
                on_pass(len(rounds) + 1, number)
            # Where nothing helps, there is nothing to choose by.
            kept = [column for column in offered if votes[column] >= LEAST_VOTES] or offered
            rounds.append(Round(offered, kept, errors))
            offered = kept
    return rounds


def _forward_pass(learner: _QuickLearner, columns: list[int]) -> tuple[list[int], list[float]]:
    kept: list[int] = []
    errors, distances = [learner.mean_error], np.zeros(1)
    for column in columns:
        trial = learner.distances(column) + distances
        if (error := learner.error(trial / (len(kept) + 1))) < errors[-1]:
            kept.append(column)
            distances = trial
        errors.append(min(error, errors[-1]))
    return kept, errors


def plot_selection(rounds: list[Round], path: Path) -> None:
    with figure(path, 7, 4.5) as drawing:
        axes = drawing.subplots()
        for number, done in enumerate(rounds):
            errors, colour = np.array(done.errors), f"C{number}"
            axes.plot(errors.T, color=colour, alpha=0.15, linewidth=0.7)
            label = f"round {number + 1}: keeps {len(done.kept)} of {len(done.offered)}"
            axes.plot(errors.mean(axis=0), color=colour, linewidth=2, label=label)
        axes.set(xlabel="features tried", ylabel="MAE in the training folds")
        axes.set_title(f"Feature selection: each round's {PASSES} passes, and their mean")
        axes.legend()
