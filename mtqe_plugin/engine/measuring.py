"""Runs a metric."""

from collections.abc import Mapping, Sequence
from typing import Any

from mtqe_plugin.data import MetricScore, Segment
from mtqe_plugin.hooks import Metric
from mtqe_plugin.registry import Registered


def measure(registered: Registered, segments: Sequence[Segment], options: Mapping[str, Any]) -> MetricScore:
    metric: Metric = registered.create(**options)
    with registered.blamed():
        return MetricScore(float(metric.score(segments)), f"{registered.component.name}|{metric.signature}")


def measure_each(registered: Registered, segments: Sequence[Segment], options: Mapping[str, Any]) -> list[float]:
    metric: Metric = registered.create(**options)
    with registered.blamed():
        return [float(metric.score([segment])) for segment in segments]
