"""Numbers the words of texts for the n-gram counter."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, count, islice

import numpy as np

from mtqe_plugin.metrics.base import References, reference_sets
from mtqe_plugin.metrics.ngrams import Array, NgramIndex, Tokens

_MOST_PIECES = 300_000


class Vocabulary:
    """A text is cut into pieces, and each piece is split into words only the first time that it is seen."""

    def __init__(
        self, cut: Callable[[str], Sequence[str]], split: Callable[[Sequence[str]], Sequence[Sequence[str]]]
    ) -> None:
        self._cut, self._split = cut, split
        self._forget()

    def _forget(self) -> None:
        self._pieces: dict[str, int] = defaultdict(count().__next__)
        self.word_numbers: dict[str, int] = defaultdict(count().__next__)
        self._words: Array = np.zeros(0, np.int64)  # of all the pieces, one after another
        self._bounds: Array = np.zeros(1, np.int64)

    def index(self, references: References, order: int) -> NgramIndex:
        """It matches the texts that are numbered before the next index is made."""
        if len(self._pieces) > _MOST_PIECES:
            self._forget()
        return NgramIndex([self.number(texts) for texts in reference_sets(references)], order)

    def number(self, texts: Sequence[str]) -> Tokens:
        known = len(self._pieces)
        pieces, piece_counts = _look_up(self._pieces, list(map(self._cut, texts)))
        if fresh := list(islice(reversed(self._pieces), len(self._pieces) - known))[::-1]:
            words, word_counts = _look_up(self.word_numbers, self._split(fresh))
            self._words = np.concatenate([self._words, words])
            self._bounds = np.concatenate([self._bounds, self._bounds[-1] + np.cumsum(word_counts)])
        starts = self._bounds[pieces]
        sizes = self._bounds[pieces + 1] - starts
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        ids = self._words[np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])]
        return Tokens(ids, np.diff(offsets[np.cumsum(piece_counts)], prepend=0))


def _look_up(numbers: dict[str, int], rows: Sequence[Sequence[str]]) -> Tokens:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    return Tokens(np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int64, lengths.sum()), lengths)
