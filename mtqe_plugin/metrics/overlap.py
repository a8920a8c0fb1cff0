"""Metrics of the share of words, or of character trigrams, that a translation has in common with a reference."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mtqe_plugin.metrics.base import Columns, References, SummedMetric, Systems, best_reference, ratio, reference_sets
from mtqe_plugin.metrics.ngrams import NgramIndex, Tokens, characters
from mtqe_plugin.metrics.words import WordMetric

_TRIGRAM = 3


def _overlap(index: NgramIndex, tokens: Tokens) -> Columns:
    """The matches, the hypothesis's n-grams and the best reference's, all of the index's highest order."""
    given = tokens.ngram_counts(index.order)[-1]
    options = [
        np.array([matches, given, reference.ngram_counts(index.order)[-1]]).tolist()
        for matches, reference in zip(index.matches(tokens)[-1], index.references, strict=True)
    ]
    return best_reference(options, _dice)


def _dice(totals: Sequence[float]) -> float:
    matches, given, wanted = totals
    return 100 * ratio(2 * matches, given + wanted)


class WordF(WordMetric):
    label = "F1"

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        index = self._vocabulary.index(references, 1)
        return [_overlap(index, self._vocabulary.number(texts)) for texts in systems]

    def from_totals(self, totals: Sequence[float]) -> float:
        return _dice(totals)


class WordPrecision(WordF):
    label = "Precision"

    def from_totals(self, totals: Sequence[float]) -> float:
        return 100 * ratio(totals[0], totals[1])


class WordRecall(WordF):
    label = "Recall"

    def from_totals(self, totals: Sequence[float]) -> float:
        return 100 * ratio(totals[0], totals[2])


class OrthoBleu(SummedMetric):
    label = "OrthoBLEU"

    def __init__(self, *, lowercase: bool = False) -> None:
        self._lowercase = lowercase

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"case": "lc" if self._lowercase else "mixed"}

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        index = NgramIndex([self._characters(texts) for texts in reference_sets(references)], _TRIGRAM)
        return [_overlap(index, self._characters(texts)) for texts in systems]

    def from_totals(self, totals: Sequence[float]) -> float:
        return _dice(totals)

    def _characters(self, texts: Sequence[str]) -> Tokens:
        spaced = (" ".join((text.lower() if self._lowercase else text).split()) for text in texts)
        # Padded, or "OK" would have no trigram to share with "OK".
        return characters([text and text.ljust(_TRIGRAM) for text in spaced])
