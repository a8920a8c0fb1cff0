"""The one engine behind every host. It never prints and never exits."""

from mtqe_plugin.engine.core import Engine, Options

__all__ = ["Engine", "Options"]
