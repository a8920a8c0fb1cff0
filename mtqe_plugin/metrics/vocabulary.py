"""Numbers the words of texts for the n-gram counter."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, count, islice

import numpy as np

from mtqe_plugin.metrics.base import References, reference_sets
from mtqe_plugin.metrics.ngrams import Array, NgramIndex, Tokens

_MOST_NUMBERS = 300_000


class Vocabulary:
    """Texts are cut into pieces, and each piece is split into words only the first time that it is seen.

    `split` leaves out the pieces that are a word as they stand.
    """

    def __init__(
        self,
        cut: Callable[[Sequence[str]], list[list[str]]],
        split: Callable[[Sequence[str]], Mapping[str, Sequence[str]]],
    ) -> None:
        self._cut, self._split = cut, split
        self._forget()

    def _forget(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count().__next__)  # of pieces and of words
        self._words: Array = np.zeros(0, np.int32)
        # Where each piece has its words in that array.
        self._starts: Array = np.zeros(0, np.int32)
        self._sizes: Array = np.zeros(0, np.int32)

    def index(self, references: References, order: int) -> NgramIndex:
        """It matches the texts that are numbered before the next index is made."""
        if len(self.numbers) > _MOST_NUMBERS:
            self._forget()
        return NgramIndex([self.number(texts) for texts in reference_sets(references)], order)

    def number(self, texts: Sequence[str]) -> Tokens:
        pieces, piece_counts = self._look_up(self._cut(texts))
        self._learn_new_pieces()
        sizes = self._sizes[pieces]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        ids = self._words[np.repeat(self._starts[pieces] - offsets[:-1], sizes) + np.arange(offsets[-1])]
        return Tokens(ids, np.diff(offsets[np.cumsum(piece_counts)], prepend=0))

    def _learn_new_pieces(self) -> None:
        known = len(self._sizes)
        whole = np.arange(known, len(self.numbers), dtype=np.int32)
        split = self._split(list(islice(reversed(self.numbers), len(whole))))
        (changed, _), (words, sizes) = self._look_up([split]), self._look_up(split.values())
        used = len(self._words)
        self._words = np.concatenate([self._words, whole, words])
        self._starts = np.concatenate([self._starts, whole + (used - known)])
        self._sizes = np.concatenate([self._sizes, np.ones_like(whole)])
        self._starts[changed], self._sizes[changed] = used + len(whole) + np.cumsum(sizes) - sizes, sizes

    def _look_up(self, rows: Collection[Collection[str]]) -> Tokens:
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        numbers = map(self.numbers.__getitem__, chain.from_iterable(rows))
        return Tokens(np.fromiter(numbers, np.int32, lengths.sum()), lengths)
