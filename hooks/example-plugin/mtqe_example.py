"""An example plugin for mtqe: the metric `exact-match` and the predictor `length-ratio`."""

from collections.abc import Sequence

from mtqe_plugin import Component, Estimate, PredictorSetup, Segment, hookimpl


class ExactMatch:
    signature = "version:1"

    def score(self, segments: Sequence[Segment]) -> float:
        matches = sum(segment.target in segment.references for segment in segments)
        return 100 * matches / len(segments) if segments else 0.0


class LengthRatio:
    # Scores are cached under the signature: change it whenever they change.
    signature = "version:1"
    threshold = 50.0

    def __init__(self, setup: PredictorSetup) -> None:
        """A predictor with a model would find it in `setup.model_dir`."""

    def predict(self, segments: Sequence[Segment]) -> list[Estimate]:
        return [self._estimate(segment) for segment in segments]

    def _estimate(self, segment: Segment) -> Estimate:
        shorter, longer = sorted([len(segment.source), len(segment.target)])
        score = 100 * shorter / longer
        return Estimate(score, reasons=("the lengths differ widely",) if score < self.threshold else ())


@hookimpl
def mtqe_metrics() -> list[Component]:
    return [Component("exact-match", "the percentage of translations that equal a reference", ExactMatch)]


@hookimpl
def mtqe_predictors() -> list[Component]:
    return [Component("length-ratio", "the shorter side's length as a percentage of the longer", LengthRatio)]
