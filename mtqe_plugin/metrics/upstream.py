"""sacrebleu, whose tokenisers, formulas and signatures the metrics use."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

from mtqe_plugin.metrics.base import SummedMetric

__all__ = ["SacrebleuMetric", "sacrebleu"]


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


@contextmanager
def _deferring(*names: str) -> Iterator[None]:
    """Within it, an import of these modules is put off until one of their names is used."""
    stand_ins = {name: _Deferred(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]


# Only its downloads and colours need these, and they take longer to load than a small file takes to score.
with _deferring("portalocker", "colorama"):
    sacrebleu: Any = import_module("sacrebleu")


class SacrebleuMetric(SummedMetric):
    """Counts by its own means, and leaves the rest to one of sacrebleu's metrics."""

    def __init__(self, original: Any) -> None:
        self._original = original
        original.num_refs = 1

    @property
    def settings(self) -> Mapping[str, Any]:
        fields = (field.split(":", 1) for field in self._original.get_signature().format().split("|"))
        return {name: value for name, value in fields if name != "nrefs"}

    @property
    def abbreviations(self) -> Mapping[str, str]:
        return dict(self._original.get_signature()._abbr)

    def from_totals(self, totals: Sequence[float]) -> float:
        return float(self._original._compute_score_from_stats(totals).score)

    def details(self, totals: Sequence[float]) -> str:
        return str(self._original._compute_score_from_stats(totals)._verbose)
