"""Fixtures for the tests of metrics and toolkits."""

import io
import sys

import pytest

from mtqe_plugin import Component, builtin


@pytest.fixture
def add_metric(monkeypatch):
    return lambda name, factory: monkeypatch.setattr(
        builtin, "METRICS", [*builtin.METRICS, Component(name, "", factory)]
    )


@pytest.fixture
def pipe(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
