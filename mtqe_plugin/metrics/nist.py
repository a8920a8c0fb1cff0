"""NIST, as mteval-v13a computes it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mtqe_plugin.metrics.base import Columns, References, Systems, ratio, reference_sets
from mtqe_plugin.metrics.ngrams import Array, NgramIndex
from mtqe_plugin.metrics.tokenizers import Tokenizer
from mtqe_plugin.metrics.words import WordMetric

# A translation of two thirds of the reference's length loses half its score.
_BETA = math.log(0.5) / math.log(1.5) ** 2


class Nist(WordMetric):
    """Its statistics: the length, the references' mean length, the matches' information by order, the n-grams."""

    label = "NIST"
    needs_whole_corpus = True

    def __init__(
        self,
        *,
        tokenize: str | None = None,
        language: str | None = None,
        case_sensitive: bool = False,
        max_ngram_order: int = 5,
    ) -> None:
        self.tokenizer = Tokenizer.choose(tokenize, language, lowercase_ascii=not case_sensitive)
        self._order = max_ngram_order

    @property
    def settings(self) -> Mapping[str, Any]:
        return {**super().settings, "n": self._order}

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        sets = [self._vocabulary.number(texts) for texts in reference_sets(references, filler="")]
        index = NgramIndex(sets, self._order)
        weights = self._information(index)
        mean_lengths = sum(tokens.lengths for tokens in sets) / np.array(list(map(len, references)))
        statistics = []
        for tokens in map(self._vocabulary.number, systems):
            information = [
                level.per_segment(np.minimum(counts, level.counts.max(0)) * weight)
                for (level, counts), weight in zip(index.find(tokens), weights, strict=True)
            ]
            statistics.append(np.vstack([tokens.lengths, mean_lengths, *information, tokens.ngram_counts(self._order)]))
        return [columns.tolist() for columns in statistics]

    def _information(self, index: NgramIndex) -> list[Array]:
        """For each type: how surprising its last word is after the others, in all the references."""
        words = np.concatenate([tokens.ids for tokens in index.references])
        ends = np.cumsum(np.concatenate([tokens.lengths for tokens in index.references]))
        # To Perl the word "0" is false, so mteval weighs a bigram that starts with it like a unigram.
        is_zero = np.insert(words == self._vocabulary.numbers.get("0", -1), ends, False)
        total = max(len(words), 1)
        contexts = np.full(len(is_zero), total)
        weights: list[Array] = []
        everywhere = NgramIndex(index.references, self._order, by_segment=False)
        for level, whole in zip(index.levels, everywhere.levels, strict=True):
            occurrences = np.empty_like(contexts)
            occurrences[whole.positions] = whole.counts.sum(0)[whole.types]
            weight = np.zeros(level.counts.shape[1])
            weight[level.types] = np.log2(contexts / occurrences)[level.positions]
            contexts = occurrences if weights else np.where(is_zero, total, occurrences)
            weights.append(weight)
        return weights

    def by_order(self, totals: Sequence[float]) -> list[float]:
        """What each order adds to the score."""
        length, reference_length, *counts = totals
        share = min(ratio(length, reference_length), 1)
        penalty = math.exp(_BETA * math.log(share) ** 2) if share else 0.0
        pairs = zip(counts[: self._order], counts[self._order :], strict=True)
        return [penalty * information / max(ngrams, 1) for information, ngrams in pairs]

    def from_totals(self, totals: Sequence[float]) -> float:
        return sum(self.by_order(totals))
