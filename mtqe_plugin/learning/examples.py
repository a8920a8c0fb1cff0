"""What a predictor learns from, and the scale of its labels."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mtqe_plugin.correlation import pearson
from mtqe_plugin.data import Segment, Span
from mtqe_plugin.engine.scoring import is_obvious
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.model_folder import Scale
from mtqe_plugin.predictors.regression import Floats

log = logging.getLogger(__name__)

LEAST_SOURCES = 10

# The first that holds all the labels is taken for theirs.
_USUAL_SCALES = ((0, 1), (1, 5), (0, 5), (1, 10), (0, 10), (0, 100))
_NAME_OF_AN_ERROR_RATE = re.compile(r"(?<![a-z])(h?ter|wer)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    segment: Segment
    label: float
    tags: dict[Span, bool] | None = None  # whether each piece of the translation is bad
    post_edit: str | None = None


@dataclass(frozen=True)
class Labelling:
    """What is known of the labels. The rest is worked out from them."""

    scale: Scale | None = None
    lower_is_better: bool = False
    path: Path | None = None


def learnable(examples: Sequence[Example]) -> list[Example]:
    """Those that a predictor would be asked about."""
    kept = [example for example in examples if example.segment.is_checked and not is_obvious(example.segment)]
    if len(kept) < len(examples):
        log.info("%d not used: blank, untranslated or a copy of the source", len(examples) - len(kept))
    for side in ("source", "target"):
        if not all(getattr(example.segment, f"{side}_lang") for example in kept):
            raise ConfigError(f"the {side} language is unknown; give --{side}-lang")
    require_enough(kept)
    return kept


def require_enough(examples: Sequence[Example]) -> None:
    if (sources := len({example.segment.source.lower() for example in examples})) < LEAST_SOURCES:
        raise InputError(f"training needs translations of {LEAST_SOURCES} different sources or more, and has {sources}")
    if len({example.label for example in examples}) == 1:
        raise InputError(f"every label is {examples[0].label:g}, so there is nothing to learn")


def find_scale(labels: Floats, labelling: Labelling, scores: Floats | None = None) -> Scale:
    """`scores` are another predictor's, which show whether higher labels are better."""
    low, high = float(labels.min()), float(labels.max())
    if scale := labelling.scale:
        if not min(scale.worst, scale.best) <= low <= high <= max(scale.worst, scale.best):
            raise InputError(f"has labels from {low:g} to {high:g}, beyond the scale {scale}", labelling.path)
        return scale
    is_a_rate = low >= 0 and np.quantile(labels, 0.9) <= 1 and low < 1
    # An error rate passes 1 now and then.
    ends = (0, high) if is_a_rate and high > 1 else None
    low, high = ends or next(((a, b) for a, b in _USUAL_SCALES if a <= low and high <= b), (low, high))
    agreement = (pearson(scores, labels) or 0) * len(labels) ** 0.5 if scores is not None else 0
    if labelling.lower_is_better:
        return Scale(high, low)
    if labelling.path and _NAME_OF_AN_ERROR_RATE.search(labelling.path.name):
        cause = "by the file's name"
    elif agreement < -3:
        cause = "because they fall as the shipped model's scores rise"
    elif agreement < 3 and is_a_rate and np.median(labels) < 0.5 and len(set(labels)) > 2:
        cause = "because they look like HTER"
    else:
        return Scale(low, high)
    log.info("lower labels are taken to be better, %s; if they are not, give --scale %g %g", cause, low, high)
    return Scale(high, low)


def poor_score(scale: Scale, scores: Floats) -> float:
    """The middle of a scale that has fixed ends. Others, like z-scores, have no middle to speak of."""
    if (min(scale.worst, scale.best), max(scale.worst, scale.best)) in _USUAL_SCALES:
        return 50.0
    return round(max(0.0, float(scores.mean() - scores.std())), 1)
