"""Adapts the `neural` predictor: new heads on the shipped adapter."""

import logging
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from mtqe_plugin.data import Segment
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.languages import base_language
from mtqe_plugin.learning.examples import Example, Labelling, find_scale, require_enough
from mtqe_plugin.learning.fitted import TRAINED, Fitted, Progress
from mtqe_plugin.learning.folds import FOLDS, Mask, assign_folds
from mtqe_plugin.learning.svr import fit_svr, fit_trend
from mtqe_plugin.learning.word_head import fit_word_head
from mtqe_plugin.predictors.neural.adapter import WEIGHTS_NAME
from mtqe_plugin.predictors.neural.heads import HTER, SCORE, Reading
from mtqe_plugin.predictors.neural.labse import LANGUAGES
from mtqe_plugin.predictors.neural.predictor import NeuralPredictor
from mtqe_plugin.predictors.regression import Floats

log = logging.getLogger(__name__)

SHIPPED, RESCALED = "shipped", "shipped, rescaled"

_SEGMENTS_AT_ONCE = 256


def adapt(
    examples: Sequence[Example],
    labelling: Labelling,
    setup: PredictorSetup,
    progress: Progress,
    *,
    threshold: float | None = None,
) -> Fitted:
    shipped = NeuralPredictor(setup)
    examples, readings = _read(shipped, examples, progress)
    features = np.array([reading.features for reading in readings])
    scale = find_scale(np.array([example.label for example in examples]), labelling, features[:, SCORE])
    result = Fitted(examples, scale, assign_folds([example.segment.source.lower() for example in examples]))
    scores, folds = result.scores, result.folds

    def adapted(fitted: Mask, tested: Mask) -> Floats:
        progress("fitting", int(folds[tested][0]), FOLDS)
        # The straight line keeps what the adapter knows of faults that the team's examples lack.
        return fit_svr(features[fitted], scores[fitted], folds[fitted], (SCORE, HTER))[0].predict(features[tested])

    result.held_out[SHIPPED] = features[:, SCORE]
    result.cross_validate(RESCALED, lambda a, b: fit_trend(features[a], scores[a], [SCORE]).predict(features[b]))
    result.cross_validate(TRAINED, adapted)
    progress("fitting", FOLDS, FOLDS)
    saved = TRAINED if result.beats(RESCALED) else RESCALED
    if saved == TRAINED:
        regression, parameters = fit_svr(features, scores, folds, (SCORE, HTER))
        result.figures["svr"] = parameters._asdict()
    else:
        regression = fit_trend(features, scores, [SCORE])
    word_weights, result.figures["words"] = fit_word_head(examples, readings, folds)
    result.manifest["predictor"] = "neural"
    result.conclude(RESCALED, saved, threshold)
    result.files[WEIGHTS_NAME] = shipped.adapter.weights.read_bytes()
    result.manifest |= {
        "encoder_revision": shipped.adapter.encoder_revision,
        "adapter": shipped.adapter.digest,
        "regression": result.add_part("regression", asdict(regression)),
        "word_head": None if word_weights is None else result.add_part("word_head", {"weights": word_weights}),
    }
    return result


def _read(
    predictor: NeuralPredictor, examples: Sequence[Example], progress: Progress
) -> tuple[list[Example], list[Reading]]:
    """The examples that the encoder has something to say about, with what it saw."""
    languages = {language or "" for e in examples for language in (e.segment.source_lang, e.segment.target_lang)}
    for language in sorted(language for language in languages if base_language(language) not in LANGUAGES):
        log.info("the encoder was not trained on '%s'; the figures will show whether it is of use", language)
    # By length, because batches of like length run fastest.
    segments = sorted({example.segment: None for example in examples}, key=lambda s: len(s.source) + len(s.target))
    with_words = any(example.tags for example in examples)
    readings: dict[Segment, Reading] = {}
    for start in range(0, len(segments), _SEGMENTS_AT_ONCE):
        some = segments[start : start + _SEGMENTS_AT_ONCE]
        readings.update(zip(some, predictor.estimator.read(some, with_words=with_words), strict=True))
        progress("reading", len(readings), len(segments))
    kept = [example for example in examples if readings[example.segment].features is not None]
    if len(kept) < len(examples):
        log.info("%d not used: no words to judge", len(examples) - len(kept))
    require_enough(kept)
    return kept, [readings[example.segment] for example in kept]
