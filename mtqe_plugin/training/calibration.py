"""Puts a model's outputs on people's scale, and finds its threshold and word cut, on development data."""

import logging
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from mtqe_plugin.correlation import pearson
from mtqe_plugin.predictors.neural.adapter import SENTENCE_OUTPUTS, blended_score, evidence
from mtqe_plugin.predictors.neural.runtime import WindowResult
from mtqe_plugin.training.batches import Row
from mtqe_plugin.training.mlqe import PAIRS

log = logging.getLogger(__name__)

# What each output counts for, chosen on development data. People's ratings then set the blend's level and spread.
_SHARES = {"rating": 1, "z": 1, "hter": -2.5, "reversed": -1.2}
# The threshold flags this share of the good translations.
_FALSE_ALARMS = 0.016
_WORD_CUTS = np.arange(-1.5, 0.55, 0.05)

_Group = list[tuple[Row, WindowResult]]


class Calibration(NamedTuple):
    blend: list[float]
    threshold: int
    word_cut: float


def calibrate(rows: list[Row], results: list[WindowResult]) -> Calibration:
    groups: dict[str, _Group] = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        groups[row.example.group].append((row, result))
    blend = _fit_blend([found for pair in PAIRS for found in groups[pair]])
    scores = {name: np.array([blended_score(r.outputs, blend) for _, r in group]) for name, group in groups.items()}
    good = np.concatenate([found for name, found in scores.items() if name.endswith(" good")])
    threshold = round(float(np.quantile(good, _FALSE_ALARMS)))
    words = [_word_logits(groups[pair]) for pair in PAIRS]
    mcc, cut = max((np.mean([pearson(logits >= cut, bad) or 0.0 for logits, bad in words]), cut) for cut in _WORD_CUTS)
    pearsons = [pearson(scores[pair].tolist(), _labels(groups[pair], "z")) or 0.0 for pair in PAIRS]
    log.info("development: mean Pearson %.3f %s, word MCC %.3f", np.mean(pearsons), np.round(pearsons, 3), mcc)
    for name, found in sorted(scores.items()):
        log.info("below the threshold of %d: %.1f%% of %s", threshold, 100 * np.mean(found < threshold), name)
    return Calibration(blend, threshold, float(cut))


def _fit_blend(rated: _Group) -> list[float]:
    shares = np.array([0.0, *(_SHARES.get(name, 0.0) for name in SENTENCE_OUTPUTS)])
    mixed = np.array([evidence(result.outputs) for _, result in rated]) @ shares
    slope, level = np.polyfit(mixed, _labels(rated, "rating"), 1)
    return [float(level), *(slope * shares[1:]).tolist()]


def _labels(group: _Group, name: str) -> list[float]:
    return [row.example.labels[name][0] for row, _ in group]


def _word_logits(group: _Group) -> tuple[np.ndarray, list[float]]:
    """Those of the target's words, and whether each is bad."""
    words = [
        (np.mean([result.target_logits[position - 1] for position in positions]), bad)
        for row, result in group
        for positions, bad, _ in row.words
        if row.window.sides[positions[0]]
    ]
    return np.array([logit for logit, _ in words]), [bad for _, bad in words]
