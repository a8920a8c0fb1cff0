"""Machine-translation quality without a reference. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mtqe_plugin.version import VERSION as __version__  # noqa: N811

if TYPE_CHECKING:
    from mtqe_plugin.api import check, estimate, score, score_each, score_systems
    from mtqe_plugin.data import Decoding, Estimate, Finding, Segment, Severity, Span, State, WordRisk
    from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
    from mtqe_plugin.engine import Engine, Options
    from mtqe_plugin.errors import MtqeError
    from mtqe_plugin.hooks import Component, PredictorSetup, hookimpl
    from mtqe_plugin.registry import Registry
    from mtqe_plugin.report import Report, Verdict

__all__ = [
    "Component", "Decoding", "Document", "Engine", "Entry", "Estimate", "Finding", "MappedText", "MtqeError", "Options",
    "PredictorSetup", "Registry", "Report", "Segment", "Severity", "Span", "State", "TextFile", "Verdict",
    "WordRisk", "__version__", "check", "estimate", "hookimpl", "score", "score_each", "score_systems",
]  # fmt: skip

# Lightest first. Names load on first use, so that `mtqe --help` imports none of them.
_MODULES = ("errors", "data", "documents", "report", "hooks", "registry", "engine", "api")


def __getattr__(name: str) -> Any:
    for module_name in _MODULES if name in __all__ else ():
        if hasattr(module := import_module(f"{__name__}.{module_name}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
