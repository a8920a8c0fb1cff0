"""The `quest` predictor as the engine sees it. Nothing heavy loads until a segment needs it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mtqe_plugin.data import Estimate, Segment
from mtqe_plugin.errors import ModelError
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.model_folder import TrainedModel

if TYPE_CHECKING:
    from mtqe_plugin.predictors.quest.extractor import Extractor
    from mtqe_plugin.predictors.quest.letters import Letters
    from mtqe_plugin.predictors.regression import Regression

_NO_DECODING = Estimate(None, reasons=("the model needs the decoder's log probabilities for this very text",))


class QuestPredictor:
    def __init__(self, setup: PredictorSetup) -> None:
        if not setup.model_dir:
            raise ModelError(
                "quest learns from your own labels: run 'mtqe train --predictor quest', "
                "then name the folder that it wrote as the predictor"
            )
        self._model = TrainedModel(setup.model_dir)
        self.threshold, self.signature = self._model.threshold, f"model:{self._model.digest}"

    def predict(self, segments: Sequence[Segment]) -> list[Estimate]:
        from mtqe_plugin.predictors.quest.batch import Pairs
        from mtqe_plugin.predictors.quest.extractor import compressed

        extractor, regression, letters = self._parts
        undecoded = _NO_DECODING if extractor.needs_decoder else None
        abstentions = [
            self._model.abstention(segment) or (None if segment.decoding and segment.decoding.log_probs else undecoded)
            for segment in segments
        ]
        covered = [segment for segment, abstention in zip(segments, abstentions, strict=True) if not abstention]
        pairs = Pairs.of(covered)
        predictions = regression.predict(compressed(extractor.table(pairs))) + (letters.score(pairs) if letters else 0)
        scores = iter(predictions.clip(0, 100).tolist())
        return [abstention or Estimate(next(scores)) for abstention in abstentions]

    @cached_property
    def _parts(self) -> tuple["Extractor", "Regression", "Letters | None"]:
        from mtqe_plugin.predictors.quest.extractor import Extractor
        from mtqe_plugin.predictors.quest.letters import Letters
        from mtqe_plugin.predictors.regression import Regression

        model = self._model
        with model.understood():
            letters = Letters(**model.part(name)) if (name := model.manifest["letters"]) else None
            return Extractor.load(model), Regression(**model.part(model.manifest["regression"])), letters
