"""A weight for each run of two to four characters: the words and endings that a system gets wrong."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.predictors.quest.batch import Pairs
from mtqe_plugin.predictors.quest.sentences import Integers, ratio
from mtqe_plugin.predictors.regression import Floats

BITS = 18

_LONGEST_RUN = 4
_MULTIPLIER = np.uint32(2654435761)
_PAIRS_AT_ONCE = 1024


def count_runs(pairs: Pairs) -> tuple[Integers, Integers, Floats]:
    """A sparse matrix: the row of each pair, the hash of each run in it, and 1 + the log of its count."""
    both = zip(pairs.sources.tokens, pairs.targets.tokens, strict=True)
    texts = [f" {' '.join(source)} \n {' '.join(target)} ".lower() for source, target in both]
    rows, hashes, counts = map(np.concatenate, zip(*_counted(texts), strict=True))
    return rows, hashes, 1 + np.log(counts)


def _counted(texts: list[str]) -> Iterator[tuple[Integers, Integers, Integers]]:
    for start in range(0, max(1, len(texts)), _PAIRS_AT_ONCE):
        some = texts[start : start + _PAIRS_AT_ONCE]
        codes = np.frombuffer("".join(some).encode("utf-32-le", "replace"), "<u4")
        rows = np.repeat(np.arange(len(some), dtype=np.uint32), list(map(len, some)))
        hashes, keys = codes * _MULTIPLIER, []
        for reach in range(1, _LONGEST_RUN):
            hashes = (hashes[:-1] ^ codes[reach:]) * _MULTIPLIER
            keys.append((rows[reach:] << BITS | hashes >> (32 - BITS))[rows[reach:] == rows[:-reach]])
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        yield (distinct >> BITS).astype(np.int64) + start, (distinct % 2**BITS).astype(np.int64), counts


@dataclass(frozen=True)
class Letters:
    rarity: NDArray[np.float32]  # inverse document frequencies; 0 for a run too rare to learn from
    weights: NDArray[np.float32]

    def score(self, pairs: Pairs) -> Floats:
        rows, hashes, counts = count_runs(pairs)
        values, size = counts * self.rarity[hashes], len(pairs.log_probs)
        return ratio(np.bincount(rows, values * self.weights[hashes], size), np.bincount(rows, values**2, size) ** 0.5)
