"""The heads that `mtqe train` fits to a team's labels, on top of an adapter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.data import Estimate
from mtqe_plugin.model_folder import TrainedModel
from mtqe_plugin.predictors.neural.adapter import sigmoid
from mtqe_plugin.predictors.regression import Floats, Regression

SCORE, HTER = range(2)  # the first of a reading's features


@dataclass(frozen=True)
class Reading:
    """The adapter's estimate of a segment, and what it saw. Stored heads depend on this layout."""

    estimate: Estimate
    features: Floats | None = None  # its score, its HTER, the log of the length, and the sentence head's units
    words: Mapping[int, NDArray[np.float16]] = field(default_factory=dict)  # by word: its logit, then its mean state


@dataclass(frozen=True)
class Heads:
    sentence: Regression
    word_weights: Floats | None  # for a reading's words, then the bias; None keeps the adapter's risks

    @classmethod
    def load(cls, model: TrainedModel) -> "Heads":
        with model.understood():
            words = model.part(name)["weights"] if (name := model.manifest["word_head"]) else None
            return cls(Regression(**model.part(model.manifest["regression"])), words)

    def estimate(self, readings: Sequence[Reading]) -> list[Estimate]:
        seen = [reading.features for reading in readings if reading.features is not None]
        scores = iter(self.sentence.predict(np.array(seen)).tolist() if seen else ())
        return [
            reading.estimate if reading.features is None else self._with_risks(reading, next(scores))
            for reading in readings
        ]

    def _with_risks(self, reading: Reading, score: float) -> Estimate:
        words = list(reading.estimate.words)
        if (weights := self.word_weights) is not None:
            for index, row in reading.words.items():
                words[index] = words[index]._replace(risk=sigmoid(float(row @ weights[:-1] + weights[-1])))
        return replace(reading.estimate, score=score, words=tuple(words))
