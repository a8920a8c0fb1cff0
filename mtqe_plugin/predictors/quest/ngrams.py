"""An index of n-grams, and the corpus frequencies that are kept in one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.model_folder import Arrays
from mtqe_plugin.predictors.quest.sentences import END, START, Integers, Sentences, Vocabulary, pack, unpack

ORDER = 3
ABSENT = -1
_LEAST_COUNT = 3  # as in QuEst, which drops the n-grams seen at most twice


def padded(ids: Integers, sentences: Sentences) -> Integers:
    """Each sentence between a start and an end marker."""
    result = np.full(len(ids) + 2 * len(sentences.lengths), END)
    result[sentences.starts + 2 * np.arange(len(sentences.lengths))] = START
    result[np.arange(len(ids)) + 2 * sentences.rows + 1] = ids
    return result


def position(keys: Integers, wanted: Integers) -> Integers:
    """Of each wanted key among the sorted `keys`, or ABSENT."""
    if not len(keys):
        return np.full(len(wanted), ABSENT)
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[found] == wanted, found, ABSENT)


@dataclass(frozen=True)
class Ngrams:
    """A unigram's number is its word's. A longer n-gram's is the position of its key."""

    vocabulary: Vocabulary
    keys: list[Integers]  # from bigrams up, sorted: the number of the prefix * the vocabulary's size + the last word

    @classmethod
    def collect(cls, vocabulary: Vocabulary, ids: Integers, starts: Integers, least_count: int = 1) -> "Ngrams":
        ngrams = cls(vocabulary, [])

        def add(_: int, wanted: Integers) -> Integers:
            keys, counts = np.unique(wanted[wanted >= 0], return_counts=True)
            ngrams.keys.append(keys[counts >= least_count])
            return ngrams.keys[-1]

        ngrams._walk(ids, starts, ORDER, add)
        return ngrams

    def find(self, ids: Integers, starts: Integers) -> list[Integers]:
        """For each order, the number of the n-gram that ends at each token."""
        return self._walk(ids, starts, len(self.keys) + 1, lambda level, _: self.keys[level])

    def _walk(
        self, ids: Integers, starts: Integers, order: int, keys_of: Callable[[int, Integers], Integers]
    ) -> list[Integers]:
        found = [ids]
        for level in range(order - 1):
            wanted = np.roll(found[-1], 1) * len(self.vocabulary) + ids
            wanted[starts] = ABSENT
            found.append(position(keys_of(level, wanted), wanted))
        return found

    def tally(self, found: list[Integers]) -> list[Integers]:
        sizes = [len(self.vocabulary), *map(len, self.keys)]
        return [np.bincount(numbers[numbers >= 0], minlength=size) for numbers, size in zip(found, sizes, strict=True)]

    def arrays(self) -> Arrays:
        return {"words": pack(self.vocabulary.ids)} | numbered("keys", self.keys)

    @classmethod
    def load(cls, arrays: Arrays) -> "Ngrams":
        return cls(Vocabulary(unpack(arrays["words"])), series("keys", arrays))


def numbered(name: str, arrays: list[NDArray[Any]]) -> Arrays:
    return {f"{name}.{number}": array for number, array in enumerate(arrays)}


def series(name: str, arrays: Arrays) -> list[NDArray[Any]]:
    return [arrays[f"{name}.{number}"] for number in range(sum(key.startswith(f"{name}.") for key in arrays))]


class Frequencies:
    """How often the source corpus has each word and n-gram, and in which quartile that puts it."""

    def __init__(self, ngrams: Ngrams, counts: list[Integers]) -> None:
        self.ngrams, self.counts = ngrams, counts
        # From 1 (rare) to 4, and 0 for no quartile. The last item answers for ABSENT.
        self.quartiles = [np.append(_quartiles(of_order), 0) for of_order in counts]

    @classmethod
    def build(cls, sentences: Sentences) -> "Frequencies":
        vocabulary = Vocabulary.of(sentences)
        ids, starts = vocabulary.encode(sentences), sentences.starts[sentences.lengths > 0]
        ngrams = Ngrams.collect(vocabulary, ids, starts, _LEAST_COUNT)
        return cls(ngrams, ngrams.tally(ngrams.find(ids, starts)))

    def find(self, sentences: Sentences) -> list[Integers]:
        return self.ngrams.find(self.ngrams.vocabulary.encode(sentences), sentences.starts[sentences.lengths > 0])

    def arrays(self) -> Arrays:
        return self.ngrams.arrays() | numbered("counts", self.counts)

    @classmethod
    def load(cls, arrays: Arrays) -> "Frequencies":
        return cls(Ngrams.load(arrays), series("counts", arrays))


def _quartiles(counts: Integers) -> Integers:
    if not len(kept := np.sort(counts[counts >= _LEAST_COUNT])):
        return np.zeros_like(counts)
    cut_offs = kept[np.arange(1, 5) * (len(kept) - 1) // 4]
    return np.where(counts >= _LEAST_COUNT, np.searchsorted(cut_offs, counts) + 1, 0)
