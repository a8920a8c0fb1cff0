"""What the metrics of words share: their options, and the counts of BLEU."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mtqe_plugin.metrics.base import Columns, References, SummedMetric, Systems
from mtqe_plugin.metrics.tokenizers import Tokenizer

if TYPE_CHECKING:
    from mtqe_plugin.metrics.vocabulary import Vocabulary


class WordMetric(SummedMetric):
    def __init__(self, *, tokenize: str | None = None, lowercase: bool = False, language: str | None = None) -> None:
        self.tokenizer = Tokenizer.choose(tokenize, language, lowercase=lowercase)

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.tokenizer.settings

    def words(self, text: str) -> list[str]:
        return self.tokenizer.words(text)

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        from mtqe_plugin.metrics.vocabulary import Vocabulary

        return Vocabulary(self.tokenizer.cut, self.tokenizer.split)

    def _count_as_bleu(self, systems: Systems, references: References, order: int) -> list[Columns]:
        """The length, the closest reference's length, the clipped matches by order, and the n-grams by order."""
        import numpy as np

        index = self._vocabulary.index(references, order)
        # Sorted, so that the shorter of two equally close ones is taken.
        lengths = np.sort([reference.lengths for reference in index.references], axis=0)
        statistics = []
        for tokens in map(self._vocabulary.number, systems):
            closest = np.take_along_axis(lengths, abs(lengths - tokens.lengths).argmin(0)[None], 0)
            columns = [tokens.lengths, closest, index.clipped_matches(tokens), tokens.ngram_counts(order)]
            statistics.append(np.vstack(columns).tolist())
        return statistics
