"""Chooses, for each line, the best of several systems' translations, without references."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.data import Severity
from mtqe_plugin.metrics.chrf import Chrf
from mtqe_plugin.report import Verdict

Floats = NDArray[np.float64]

_LINES_AT_ONCE = 2000


@dataclass(frozen=True)
class Weights:
    """In points of chrF agreement. Chosen on the TED talks: see docs/corpora.md."""

    score: float = 0.3  # for each point of the estimator's score
    level: float = 2.0  # for each point of the system's mean
    warning: float = 3.0
    error: float = 30.0


@dataclass(frozen=True)
class Selection:
    """By system and line."""

    winners: NDArray[np.intp]
    scores: Floats  # NaN where the predictor gave none
    agreement: Floats
    levels: Floats


def chrf_between(systems: Sequence[Sequence[str]]) -> Floats:
    """By the system in the place of a reference, the system judged, and the line."""
    metric = Chrf()
    metric.for_single_segments()
    table = np.empty((len(systems), len(systems), len(systems[0])))
    for start in range(0, len(systems[0]), _LINES_AT_ONCE):
        lines = slice(start, start + _LINES_AT_ONCE)
        some = [texts[lines] for texts in systems]
        for voter, texts in enumerate(some):
            for judged, columns in enumerate(metric.statistics(some, [(text,) for text in texts])):
                table[voter, judged, lines] = list(map(metric.from_totals, zip(*columns, strict=True)))
    return table


def select(verdicts: Sequence[Sequence[Verdict]], between: Floats, weights: Weights) -> Selection:
    scores = np.array([[np.nan if v.score is None else v.score for v in system] for system in verdicts])
    severities = np.array([[max((f.severity for f in v.findings), default=0) for v in system] for system in verdicts])
    is_void = np.array([[v.score == 0 or not v.segment.target.strip() for v in system] for system in verdicts])
    # Where a candidate has no score, the line's scores say nothing.
    merit = weights.score * np.where(np.isnan(scores).any(axis=0), 0, scores)
    merit -= weights.warning * (severities == Severity.WARNING) + weights.error * (severities == Severity.ERROR)

    # Systems that are nearly the same share a vote, or they would elect one another.
    likeness = np.clip(between.mean(axis=2) / 100, 0, 1) ** 8
    np.fill_diagonal(likeness, 1)
    votes = (1 - np.eye(len(verdicts))) * (1 - likeness) / likeness.sum(axis=1, keepdims=True)
    agreement = np.einsum("vj,vjl->jl", votes, between) / np.maximum(votes.sum(axis=0), 1e-9)[:, None]
    levels = (agreement + merit).mean(axis=1)
    utility = agreement + merit + weights.level * levels[:, None] - 1000 * is_void
    return Selection(utility.argmax(axis=0), scores, agreement, levels)
