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

# What each is worth, in points of agreement. docs/corpora.md says how they were chosen.
_SCORE, _MEAN_SCORE, _MEAN_AGREEMENT = 0.15, 4.0, 0.5
_PENALTIES = {Severity.WARNING: 3.0, Severity.ERROR: 30.0}
_VOID = 1e6
_LIKENESS_POWER = 8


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


def select(verdicts: Sequence[Sequence[Verdict]], between: Floats) -> Selection:
    scores = np.array([[np.nan if v.score is None else v.score for v in system] for system in verdicts])
    penalties = np.array([list(map(_penalty, system)) for system in verdicts])
    # Systems that are nearly the same share one vote, or they would elect one another.
    likeness = (between.mean(axis=2) / 100) ** _LIKENESS_POWER
    np.fill_diagonal(likeness, 1)
    is_there = penalties < _VOID
    votes = (is_there + 1e-9) / likeness.sum(axis=1, keepdims=True)
    agreement = np.einsum("vl,vjl->jl", votes / votes.sum(axis=0), between)
    # A line's scores are of use only if every candidate has one.
    comparable = np.where((np.isnan(scores) & is_there).any(axis=0), 0, np.nan_to_num(scores))
    # Against the line's mean, so that a system is judged only on the lines that it has.
    merits = np.ma.masked_array(_MEAN_SCORE * comparable + _MEAN_AGREEMENT * agreement, ~is_there)
    levels = (merits - merits.mean(axis=0)).mean(axis=1).filled(-_VOID)
    utility = agreement + _SCORE * comparable + levels[:, None] - penalties
    return Selection(utility.argmax(axis=0), scores, agreement, levels)


def _penalty(verdict: Verdict) -> float:
    if verdict.score == 0 or not verdict.segment.target.strip():
        return _VOID
    return max((_PENALTIES.get(finding.severity, 0) for finding in verdict.findings), default=0)
