"""Confidence intervals and paired tests. They draw sacrebleu's samples, and so give its figures."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sacrebleu.significance import estimate_ci

from mtqe_plugin.metrics.corpus import Tally
from mtqe_plugin.metrics.ngrams import Array

_CELLS = 2**21  # of samples by segments, drawn at a time


class Interval(NamedTuple):
    mean: float
    margin: float  # half of the width that holds 95% of the samples' scores


def bootstrap(tallies: list[Tally], samples: int, seed: int) -> list[Array]:
    """For each system, its scores on the same samples of segments, drawn with replacement."""
    generator, size = np.random.default_rng(seed), _size(tallies[0])
    tables = list(map(_table, tallies))
    scores: list[list[float]] = [[] for _ in tallies]
    for count in _portions(samples, size, step=1):
        drawn = generator.choice(size, size=(count, size))
        times = np.array([np.bincount(sample, minlength=size) for sample in drawn], float)
        for tally, table, found in zip(tallies, tables, scores, strict=True):
            if summed := tally.meter.summed:
                # Single precision, as in sacrebleu, whose last digits would differ otherwise.
                found += map(summed.from_totals, (times @ table).astype(np.float32))
            else:
                found += (tally.meter.score([tally.segments[n] for n in sample]) for sample in drawn.tolist())
    return list(map(np.array, scores))


def interval(scores: Array) -> Interval:
    return Interval(*map(float, estimate_ci(scores)))


def bootstrap_p_value(difference: float, scores: Array, baseline_scores: Array) -> float:
    differences = abs(scores - baseline_scores)
    return _p_value(differences - differences.mean(), difference)


def randomization_p_value(tally: Tally, baseline: Tally, trials: int, seed: int) -> float:
    """Each trial swaps the two systems' translations of a random half of the segments."""
    generator, size, meter = np.random.default_rng(seed), _size(tally), tally.meter
    ours, theirs = _table(tally), _table(baseline)
    pairs = list(zip(tally.segments, baseline.segments, strict=True))
    differences: list[float] = []
    # NumPy draws 32 of these bits at a time and drops what is left, so a portion must use them all.
    for count in _portions(trials, size, step=32):
        swaps = generator.integers(2, size=(count, size), dtype=bool)
        if meter.summed:
            moved = swaps.astype(float) @ (theirs - ours)
            sides = (ours.sum(0) + moved, theirs.sum(0) - moved)
            first, second = (list(map(meter.summed.from_totals, side.tolist())) for side in sides)
        else:
            first, second = (
                [meter.score([pair[swap] for pair, swap in zip(pairs, row, strict=True)]) for row in side.tolist()]
                for side in (swaps, ~swaps)
            )
        differences += abs(np.subtract(first, second)).tolist()
    return _p_value(np.array(differences), tally.score - baseline.score)


def _p_value(by_chance: Array, difference: float) -> float:
    # sacrebleu counts only larger differences, and so calls a system significantly different from itself.
    if not difference:
        return 1.0
    return (int(np.sum(by_chance > abs(difference))) + 1) / (len(by_chance) + 1)


def _size(tally: Tally) -> int:
    return len(tally.segments or tally.columns[0])


def _table(tally: Tally) -> Array:
    return np.array(tally.columns).T


def _portions(total: int, size: int, step: int) -> Iterator[int]:
    most = max(_CELLS // size // step, 1) * step
    return (min(most, total - done) for done in range(0, total, most))
