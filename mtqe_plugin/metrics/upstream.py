"""sacrebleu, whose tokenisers, formulas and signatures the metrics use."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import accumulate, chain
from types import ModuleType
from typing import Any

from mtqe_plugin.metrics.base import Columns, References, SummedMetric, Systems, as_columns

__all__ = ["SacrebleuMetric", "sacrebleu"]

_WORTH_CALLING_NUMPY = 500  # characters


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


@contextmanager
def _deferring(*names: str) -> Iterator[Mapping[str, ModuleType]]:
    """Within it, an import of these modules is put off until one of their names is used."""
    stand_ins = {name: _Deferred(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield stand_ins
    finally:
        for name, stand_in in stand_ins.items():
            if sys.modules.get(name) is stand_in:
                del sys.modules[name]


def _tabulate(*arguments: Any, **options: Any) -> Any:
    return import_module("tabulate").tabulate(*arguments, **options)


# Only its test sets, tables and intervals need these, and they take longer to load than a small file to score.
with _deferring("colorama", "hashlib", "lxml.etree", "portalocker", "statistics", "tabulate") as _stand_ins:
    if "tabulate" in _stand_ins:
        vars(_stand_ins["tabulate"])["tabulate"] = _tabulate
    sacrebleu: Any = import_module("sacrebleu")


class SacrebleuMetric(SummedMetric):
    """Counts by its own means, and leaves the rest to one of sacrebleu's metrics."""

    # sacrebleu counts this many characters in the time that NumPy takes to load, so it is left to.
    worth_loading_numpy = 0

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

    def _count_in_blocks(self, systems: Systems, references: References) -> list[Columns]:
        least = (
            min(self.worth_loading_numpy, _WORTH_CALLING_NUMPY) if "numpy" in sys.modules else self.worth_loading_numpy
        )
        if any(
            size >= least for size in accumulate(map(len, chain(*systems, chain.from_iterable(references))), initial=0)
        ):
            return super()._count_in_blocks(systems, references)
        prepare, count = self._original._preprocess_segment, self._original._compute_segment_statistics
        prepared = [self._original._extract_reference_info(list(map(prepare, texts))) for texts in references]
        return [as_columns(map(count, map(prepare, texts), prepared)) for texts in systems]
