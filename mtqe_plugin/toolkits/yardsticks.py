"""Scores segments by name: with a metric, a predictor or a model folder."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from statistics import fmean
from typing import Any, Protocol

from mtqe_plugin.data import Estimate, Segment
from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.engine.scoring import Progress
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.files import Files
from mtqe_plugin.metrics.corpus import Meter
from mtqe_plugin.registry import Registry
from mtqe_plugin.suggestions import suggest

logger = logging.getLogger(__name__)


class Yardstick(Protocol):
    name: str
    label: str
    higher_is_better: bool

    @property
    def signature(self) -> str: ...

    def score(self, segments: Sequence[Segment]) -> float: ...

    def score_each(self, segments: Sequence[Segment]) -> Sequence[float | None]:
        """None where a predictor abstains."""


class Estimator:
    """A predictor. Its score of a corpus is the mean of the segments that it does not abstain from."""

    higher_is_better = True
    # A host may put its progress bar here.
    watched: Callable[[], AbstractContextManager[Progress | None]] = nullcontext

    def __init__(self, name: str, registry: Registry, languages: Sequence[str | None], use_cache: bool) -> None:
        self.name = self.label = os.path.basename(os.path.abspath(name))
        # A toolkit's names for its two sides need not be languages, and the decoder does not ask.
        source_lang, target_lang = (None, None) if name == "decoder" else languages
        engine = Engine(Options(source_lang, target_lang, name, use_cache=use_cache and name != "decoder"), registry)
        project = engine.project(Files())
        self._languages = (settings := project.settings(None)).source_lang, settings.target_lang
        if name != "decoder" and None in self._languages:
            raise ConfigError(f"the predictor '{self.name}' needs --source-lang and --target-lang")
        settings = project.settings(None, settings.target_lang)
        self._scorer = engine.create_scorer((settings.predictor, settings.encoder), may_download=True)
        self.signature = self._scorer.signature.partition("|")[2]

    def estimate(self, segments: Sequence[Segment]) -> list[Estimate]:
        source_lang, target_lang = self._languages
        named = [replace(segment, source_lang=source_lang, target_lang=target_lang) for segment in segments]
        with self.watched() as progress:
            estimates = [scored.estimate for scored in self._scorer.score(named, progress)]
        # A blank or copied translation scores 0 without the predictor's being asked.
        if not any(found.score for found in estimates):
            reasons = Counter(found.reasons[0] for found in estimates if found.score is None)
            if 2 * reasons.total() > len(estimates):
                raise InputError(f"the predictor '{self.name}' abstains: {reasons.most_common(1)[0][0]}")
        return estimates

    def score(self, segments: Sequence[Segment]) -> float:
        scores = [score for score in self.score_each(segments) if score is not None]
        if left_out := len(segments) - len(scores):
            logger.info(
                f"'{self.name}' abstains from {left_out} of {len(segments)} segments, which its mean leaves out"
            )
        return fmean(scores)

    def score_each(self, segments: Sequence[Segment]) -> list[float | None]:
        return [found.score for found in self.estimate(segments)]


def find_yardstick(
    name: str,
    registry: Registry,
    languages: Sequence[str | None],
    options: Mapping[str, Any],
    *,
    use_cache: bool = True,
    **offered: Any,
) -> Yardstick:
    """`languages` are the source's and the target's. `options` and `offered` are for a metric, as in `Meter`."""
    metrics, predictors = ([found.component.name for found in registry.all(kind)] for kind in ("metric", "predictor"))
    if name not in metrics + predictors and not os.path.isdir(name):
        if name.lower() not in metrics + predictors:
            raise ConfigError(
                f"'{name}' is no metric, predictor or model folder; {suggest(name, metrics + predictors)}"
            )
        name = name.lower()
    if name in metrics:
        return Meter(registry.get("metric", name), options, language=languages[1], **offered)
    return Estimator(name, registry, languages, use_cache)


def require_inputs(yardsticks: Sequence[Yardstick], *, has_source: bool, has_references: bool) -> None:
    for yardstick in yardsticks:
        if isinstance(yardstick, Estimator) and not has_source:
            raise ConfigError(f"the predictor '{yardstick.name}' needs the source; give --source")
        if isinstance(yardstick, Meter) and not has_references:
            raise ConfigError(f"the metric '{yardstick.name}' needs references")


def result_line(yardstick: Yardstick, score: float, width: int = 2) -> str:
    return f"{yardstick.label}|{yardstick.signature} = {score:.{width}f}"
