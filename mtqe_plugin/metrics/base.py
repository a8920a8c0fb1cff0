"""What the built-in metrics share: a score is a formula over statistics that add up across segments."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import InputError
from mtqe_plugin.version import VERSION

References = Sequence[Sequence[str]]  # for each segment, its references
Systems = Sequence[Sequence[str]]  # for each system, its translations
Columns = Sequence[Sequence[float]]  # for each statistic, its value in each segment

# Segments are counted in blocks of about this many reference characters, which fit the processor's cache.
_BLOCK = 60_000


class SummedMetric(ABC):
    label: str
    higher_is_better = True
    needs_whole_corpus = False  # whether a segment's statistics depend on the other segments
    reference_counts: frozenset[int] = frozenset()  # of the segments counted so far

    @property
    @abstractmethod
    def settings(self) -> Mapping[str, Any]:
        """What the signature says, besides the number of references."""

    @abstractmethod
    def _count(self, systems: Systems, references: References) -> list[Columns]: ...

    @abstractmethod
    def from_totals(self, totals: Sequence[float]) -> float: ...

    def details(self, totals: Sequence[float]) -> str:
        return ""

    def for_single_segments(self) -> None:  # noqa: B027
        """Switches to the formula that suits one segment, where there is another."""

    @property
    def signature(self) -> str:
        count = "var" if len(self.reference_counts) > 1 else min(self.reference_counts, default=1)
        fields = {"nrefs": count, **self.settings}
        fields.setdefault("version", f"mtqe-{VERSION}")
        return "|".join(f"{name}:{value}" for name, value in fields.items())

    def statistics(self, systems: Systems, references: References) -> list[Columns]:
        """For each system. The references are prepared once for all of them."""
        counts = frozenset(map(len, references))
        if not counts or 0 in counts:
            raise InputError(f"{self.label} needs a reference for each segment" if counts else "got no segments")
        self.reference_counts |= counts
        return self._count_in_blocks(systems, references)

    def score(self, segments: Sequence[Segment]) -> float:
        (columns,) = self.statistics([[s.target for s in segments]], [s.references for s in segments])
        return self.from_totals([sum(column) for column in columns])

    def _count_in_blocks(self, systems: Systems, references: References) -> list[Columns]:
        cuts = [slice(None)] if self.needs_whole_corpus else _blocks(references)
        parts = [self._count([texts[cut] for texts in systems], references[cut]) for cut in cuts]
        return [
            [list(chain.from_iterable(column)) for column in zip(*system, strict=True)]
            for system in zip(*parts, strict=True)
        ]


def _blocks(references: References) -> Iterator[slice]:
    start = size = 0
    for end, texts in enumerate(references, 1):
        size += len(texts[0]) + 1
        if size >= _BLOCK or end == len(references):
            yield slice(start, end)
            start, size = end, 0


def reference_sets(references: References, filler: str | None = None) -> list[Sequence[str]]:
    """The first references, the second... A segment that has fewer gets the filler, or else its first again."""
    if len(set(map(len, references))) == 1:
        return list(zip(*references, strict=True))
    return [
        [texts[n] if n < len(texts) else texts[0] if filler is None else filler for texts in references]
        for n in range(max(map(len, references)))
    ]


def as_columns(rows: Iterable[Sequence[float]]) -> Columns:
    return list(zip(*rows, strict=True))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def best_reference(options: Sequence[Columns], score: Callable[[Sequence[float]], float]) -> Columns:
    """Given the statistics against each set of references, takes each segment's best; of equals, the first."""
    if len(options) == 1:
        return options[0]
    rows = (zip(*columns, strict=True) for columns in options)
    return as_columns(max(choices, key=score) for choices in zip(*rows, strict=True))
