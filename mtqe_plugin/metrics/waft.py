"""WAFT: word accuracy, by edit distance without moves."""

from collections.abc import Sequence

from mtqe_plugin.metrics.base import Columns, References, Systems, as_columns, ratio
from mtqe_plugin.metrics.edit_distance import distance, spell
from mtqe_plugin.metrics.words import WordMetric


class Waft(WordMetric):
    label = "WAFT"

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        wanted = [list(map(self.words, texts)) for texts in references]
        return [as_columns(map(self._closest, map(self.words, texts), wanted)) for texts in systems]

    def _closest(self, words: list[str], references: list[list[str]]) -> tuple[int, int]:
        options = ((distance(*spell(words, other)), max(len(words), len(other))) for other in references)
        return max(options, key=self.from_totals)

    def from_totals(self, totals: Sequence[float]) -> float:
        return 100 * (1 - ratio(*totals))
