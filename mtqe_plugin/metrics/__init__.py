"""Metrics that compare translations with references."""

from mtqe_plugin.hooks import Component

METRICS: list[Component] = []
