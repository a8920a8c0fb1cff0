"""Runs a metric."""

from collections.abc import Mapping, Sequence
from typing import Any

from mtqe_plugin.data import MetricScore, Segment
from mtqe_plugin.metrics.corpus import Meter
from mtqe_plugin.registry import Registered


def measure(registered: Registered, segments: Sequence[Segment], options: Mapping[str, Any]) -> MetricScore:
    meter = _meter(registered, segments, options)
    return MetricScore(meter.score(segments), f"{meter.name}|{meter.signature}")


def measure_each(registered: Registered, segments: Sequence[Segment], options: Mapping[str, Any]) -> list[float]:
    return _meter(registered, segments, options).score_each(segments)


def _meter(registered: Registered, segments: Sequence[Segment], options: Mapping[str, Any]) -> Meter:
    """The segments' language, if they share one, chooses the tokeniser and the stemmer."""
    languages = {segment.target_lang for segment in segments}
    return Meter(registered, options, language=languages.pop() if len(languages) == 1 else None)
