"""How well metrics and predictors follow people's scores, by segment and by system."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kendalltau

from mtqe_plugin.correlation import pearson, spearman
from mtqe_plugin.data import Segment
from mtqe_plugin.errors import InputError
from mtqe_plugin.judge.systems import System
from mtqe_plugin.plotting import figure

_Floats = NDArray[np.float64]

LENGTH = "length only"
LEAST_SYSTEMS = 3
_NORMAL_95 = 1.959964
_MOST_DRAWS = 2_000_000


def kendall(first: _Floats, second: _Floats) -> float | None:
    """Tau-b, which allows for ties."""
    return None if pearson(first, second) is None else float(kendalltau(first, second, method="asymptotic")[0])


# Each with the variance of its Fisher transform, a / (n - b), from Fieller, Hartley and Pearson (1957).
STATISTICS = {"pearson": (pearson, 1.0, 3), "spearman": (spearman, 1.06, 3), "kendall": (kendall, 0.437, 4)}


class Figure(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None


class Measure(NamedTuple):
    """A metric or a predictor. Its scores are negated where lower is better."""

    name: str
    each: Callable[[Sequence[Segment]], Sequence[float | None]]
    together: Callable[[Sequence[Segment]], float] | None = None  # by default, the mean
    sign: int = 1


@dataclass(frozen=True)
class Level:
    human: _Floats
    scores: dict[str, _Floats]
    figures: dict[str, dict[str, Figure]]
    names: Sequence[str] = ()  # of the points, where they are systems


def correlate(systems: Sequence[System], measures: Sequence[Measure]) -> dict[str, Level]:
    """Every measure is judged on the same segments: those with a label and with all the scores."""
    measures = [*measures, Measure(LENGTH, lambda segments: [len(s.target) for s in segments], sign=-1)]
    human = np.array([system.labels for system in systems], float)
    scores = np.full((len(measures), *human.shape), np.nan)
    for number, system in enumerate(systems):
        labelled = np.flatnonzero(np.isfinite(human[number]))
        for table, measure in zip(scores, measures, strict=True) if len(labelled) else ():
            table[number, labelled] = measure.sign * np.array(
                measure.each([system.segments[i] for i in labelled]), float
            )
    usable = np.isfinite(scores).all(axis=0)
    if usable.sum() < 3:
        raise InputError(f"correlating needs 3 translations with a label and every score, and has {usable.sum()}")
    by_segment = {measure.name: table[usable] for measure, table in zip(measures, scores, strict=True)}
    figures = {name: _resampled(found, human[usable], np.nonzero(usable)[1]) for name, found in by_segment.items()}
    levels = {"segment": Level(human[usable], by_segment, figures)}
    # Systems are compared only on what was judged for all of them.
    if len(systems) >= LEAST_SYSTEMS and len(shared := np.flatnonzero(usable.all(axis=0))):
        means, by_system = human[:, shared].mean(axis=1), {}
        for measure, table in zip(measures, scores, strict=True):
            by_system[measure.name] = table[:, shared].mean(axis=1)
            if measure.together:
                whole = [measure.together([system.segments[i] for i in shared]) for system in systems]
                by_system[measure.name] = measure.sign * np.array(whole)
        figures = {name: _fisher(found, means) for name, found in by_system.items()}
        levels["system"] = Level(means, by_system, figures, [system.name for system in systems])
    return levels


def _resampled(scores: _Floats, human: _Floats, sources: NDArray[np.intp]) -> dict[str, Figure]:
    """A bootstrap over sources, because the translations of one source are not independent."""
    _, sources = np.unique(sources, return_inverse=True)
    random, count = np.random.default_rng(0), sources.max() + 1
    draws: dict[str, list[float | None]] = {name: [] for name in STATISTICS}
    for _ in range(min(1000, max(200, _MOST_DRAWS // len(human)))):
        times = np.bincount(random.integers(count, size=count), minlength=count)[sources]
        for name, (statistic, *_) in STATISTICS.items():
            draws[name].append(statistic(np.repeat(scores, times), np.repeat(human, times)))
    figures = {}
    for name, (statistic, *_) in STATISTICS.items():
        defined = [draw for draw in draws[name] if draw is not None]
        figures[name] = Figure(
            statistic(scores, human), *(np.quantile(defined, [0.025, 0.975]).tolist() if defined else ())
        )
    return figures


def _fisher(scores: _Floats, human: _Floats) -> dict[str, Figure]:
    figures = {}
    for name, (statistic, variance, lost) in STATISTICS.items():
        figures[name] = Figure(value := statistic(scores, human))
        # A few systems often rank alike by chance, and the formula would call that certain.
        if value is not None and abs(value) < 1 - 1e-9 and len(human) > lost:
            margin = _NORMAL_95 * math.sqrt(variance / (len(human) - lost))
            figures[name] = Figure(value, math.tanh(math.atanh(value) - margin), math.tanh(math.atanh(value) + margin))
    return figures


def plot_levels(levels: dict[str, Level], path: Path) -> None:
    """A row for each level: the correlations with their intervals, then each measure against people."""
    names = list(levels["segment"].scores)
    with figure(path, 4.5 + 2.6 * len(names), max(3.2, 0.5 * len(names)) * len(levels)) as drawing:
        grid = drawing.subplots(len(levels), len(names) + 1, squeeze=False, width_ratios=[1.4] + [1] * len(names))
        for (summary, *panels), (title, level) in zip(grid, levels.items(), strict=True):
            for number, statistic in enumerate(STATISTICS):
                values, lows, highs = np.array([level.figures[name][statistic] for name in names], float).T
                heights = np.arange(len(names)) + 0.2 * (number - 1)
                summary.hlines(heights, lows, highs, color=f"C{number}")
                summary.plot(values, heights, "o", color=f"C{number}", label=statistic.title())
            summary.axvline(0, color="grey", linewidth=0.7)
            summary.set_yticks(range(len(names)), names)
            summary.set(title=f"By {title}", xlabel="correlation, with 95% interval", ylim=(len(names) - 0.5, -0.5))
            summary.legend(fontsize="x-small", loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=len(STATISTICS))
            for panel, name in zip(panels, names, strict=True):
                opacity = min(1, max(0.05, 8 / len(level.human) ** 0.5))
                panel.scatter(level.scores[name], level.human, s=12, alpha=opacity, linewidths=0, rasterized=True)
                panel.set(xlabel=name, ylabel="human score")
                for system, *point in zip(level.names, level.scores[name], level.human, strict=False):
                    panel.annotate(system, point, fontsize="xx-small")
