"""The `neural` predictor as the engine sees it. Nothing heavy loads until a segment needs it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mtqe_plugin.data import Estimate, Segment
from mtqe_plugin.errors import ModelError
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.languages import base_language
from mtqe_plugin.model_folder import TrainedModel
from mtqe_plugin.predictors.neural.adapter import SHIPPED_MODEL, open_adapter
from mtqe_plugin.predictors.neural.labse import LABSE, LANGUAGES
from mtqe_plugin.predictors.neural.store import CONVERSION_VERSION, GRAPH_VERSION, Store

if TYPE_CHECKING:
    from mtqe_plugin.predictors.neural.estimation import Estimator
    from mtqe_plugin.predictors.neural.heads import Heads


class NeuralPredictor:
    def __init__(self, setup: PredictorSetup) -> None:
        self.adapter = open_adapter(setup.model_dir or SHIPPED_MODEL)
        if self.adapter.encoder_revision != LABSE.revision:
            raise ModelError("was trained on another encoder than this mtqe uses", self.adapter.folder)
        self.store = Store(LABSE, self.adapter, setup)
        self.threshold = self.adapter.threshold
        runtime = f"int8:{CONVERSION_VERSION}.{GRAPH_VERSION}"
        self.signature = f"encoder:LaBSE@{LABSE.revision[:8]}|adapter:{self.adapter.digest}|{runtime}"
        # An adapted model's folder has its own copy of the adapter, so that it outlives the shipped one.
        self._adapted = TrainedModel.find(self.adapter.folder)
        if self._adapted:
            if self._adapted.manifest.get("adapter") != self.adapter.digest:
                raise ModelError("is not the adapter that the model was trained on; restore it", self.adapter.weights)
            self.signature += f"|model:{self._adapted.digest}"

    def predict(self, segments: Sequence[Segment]) -> list[Estimate]:
        abstentions = list(map(self._adapted.abstention if self._adapted else _abstention, segments))
        covered = [segment for segment, abstention in zip(segments, abstentions, strict=True) if not abstention]
        estimates = iter(self._estimate(covered) if covered else ())
        return [abstention or next(estimates) for abstention in abstentions]

    def _estimate(self, segments: Sequence[Segment]) -> list[Estimate]:
        if not self._heads:
            return self.estimator.estimate(segments)
        return self._heads.estimate(self.estimator.read(segments, with_words=self._heads.word_weights is not None))

    @cached_property
    def _heads(self) -> "Heads | None":
        from mtqe_plugin.predictors.neural.heads import Heads

        return Heads.load(self._adapted) if self._adapted else None

    @cached_property
    def estimator(self) -> "Estimator":
        files = self.store.ready_files()

        from mtqe_plugin.predictors.neural.estimation import Estimator
        from mtqe_plugin.predictors.neural.runtime import Runtime
        from mtqe_plugin.predictors.neural.wordpiece import WordPiece

        return Estimator(WordPiece(files.vocabulary), Runtime(files, self.adapter))


def _abstention(segment: Segment) -> Estimate | None:
    for language in (segment.source_lang, segment.target_lang):
        if base_language(language or "") not in LANGUAGES:
            return Estimate(None, reasons=(f"the model does not cover the language '{language}'",))
    return None
