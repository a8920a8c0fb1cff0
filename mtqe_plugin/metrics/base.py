"""What the built-in metrics share: a score is a formula over statistics that add up across segments."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mtqe_plugin.data import Segment
from mtqe_plugin.errors import InputError
from mtqe_plugin.version import VERSION

References = Sequence[Sequence[str]]  # for each segment, its references
Systems = Sequence[Sequence[str]]  # for each system, its translations
Columns = Sequence[Sequence[float]]  # for each statistic, its value in each segment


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
        return self._count(systems, references)

    def score(self, segments: Sequence[Segment]) -> float:
        (columns,) = self.statistics([[s.target for s in segments]], [s.references for s in segments])
        return self.from_totals([sum(column) for column in columns])


def as_columns(rows: Iterable[Sequence[float]]) -> Columns:
    return list(zip(*rows, strict=True))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
