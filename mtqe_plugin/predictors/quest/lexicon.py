"""The translations of each source word, by IBM Model 1."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.model_folder import Arrays
from mtqe_plugin.predictors.quest.ngrams import position
from mtqe_plugin.predictors.quest.sentences import START, Integers, Sentences, Vocabulary, pack, unpack
from mtqe_plugin.predictors.regression import Floats

THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.5)

Entries = tuple[Integers, Integers, Floats]  # source words, target words and p(target | source)

_LIKELIEST = 8
_ITERATIONS = 5
_LONGEST = 100  # tokens, as in GIZA++: the work grows with the product of the two lengths
_PAIRS_AT_ONCE = 4000


@dataclass(frozen=True)
class Lexicon:
    source_words: Vocabulary
    target_words: Vocabulary
    translations: NDArray[np.int32]  # for each source word, how many are likelier than each threshold
    likeliest: NDArray[np.int32]  # for each source word, its likeliest translations
    probs: NDArray[np.float32]  # theirs; 0 fills the row

    @classmethod
    def of(cls, source_words: Vocabulary, target_words: Vocabulary, entries: Entries) -> "Lexicon":
        likely = entries[2] > THRESHOLDS[0]
        sources, targets, probs = entries[0][likely], entries[1][likely], entries[2][likely]
        counts = [np.bincount(sources[probs > threshold], minlength=len(source_words)) for threshold in THRESHOLDS]
        order = np.lexsort((-probs, sources))
        ranks = np.arange(len(order)) - np.searchsorted(sources[order], sources[order])
        kept, shape = order[ranks < _LIKELIEST], (len(source_words), _LIKELIEST)
        likeliest, their_probs = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
        places = sources[kept], ranks[ranks < _LIKELIEST]
        likeliest[places], their_probs[places] = targets[kept], probs[kept]
        return cls(source_words, target_words, np.stack(counts, axis=1).astype(np.int32), likeliest, their_probs)

    @classmethod
    def build(cls, sources: Sentences, targets: Sentences) -> "Lexicon":
        vocabularies = Vocabulary.of(sources), Vocabulary.of(targets)
        return cls.of(*vocabularies, model_one(sources, targets, *vocabularies))

    def look_up(self, sentences: Sentences) -> NDArray[np.int32]:
        return self.translations[self.source_words.encode(sentences)]

    def best_links(self, sources: Sentences, targets: Sentences) -> tuple[Floats, Floats]:
        """For each source token and each target token, the probability of its likeliest partner in its pair."""
        ids, size = self.source_words.encode(sources), len(self.target_words)
        present, of_token = np.unique(targets.rows * size + self.target_words.encode(targets), return_inverse=True)
        found = position(present, (sources.rows[:, None] * size + self.likeliest[ids]).ravel())
        probs, of_present = np.where(found >= 0, self.probs[ids].ravel(), 0).astype(float), np.zeros(len(present))
        np.maximum.at(of_present, found[found >= 0], probs[found >= 0])
        return probs.reshape(-1, _LIKELIEST).max(axis=1), of_present[of_token]

    def arrays(self) -> Arrays:
        words = {"source_words": pack(self.source_words.ids), "target_words": pack(self.target_words.ids)}
        return vars(self) | words

    @classmethod
    def load(cls, arrays: Arrays) -> "Lexicon":
        source_words, target_words = (Vocabulary(unpack(arrays[f"{side}_words"])) for side in ("source", "target"))
        return cls(source_words, target_words, arrays["translations"], arrays["likeliest"], arrays["probs"])


class _Links(NamedTuple):
    """For some sentence pairs, every target token with every source token that may have made it."""

    pairs: Integers  # the distinct word pairs
    pair_of_link: NDArray[np.int32]
    widths: Integers  # for each target token, the length of its run of links


def model_one(sources: Sentences, targets: Sentences, source_words: Vocabulary, target_words: Vocabulary) -> Entries:
    """The start marker stands for the empty word."""
    source_ids = np.insert(source_words.encode(sources), sources.starts, START)
    source_starts = sources.starts + np.arange(len(sources.starts))
    target_ids = target_words.encode(targets)
    usable = np.flatnonzero((np.maximum(sources.lengths, targets.lengths) <= _LONGEST)[targets.rows])
    chunks = []
    for tokens in np.array_split(usable, len(sources.lengths) // _PAIRS_AT_ONCE + 1):
        widths = sources.lengths[targets.rows[tokens]] + 1
        shifts = np.repeat(source_starts[targets.rows[tokens]] - (np.cumsum(widths) - widths), widths)
        keys = source_ids[shifts + np.arange(len(shifts))] * len(target_words) + np.repeat(target_ids[tokens], widths)
        pairs, inverse = np.unique(keys, return_inverse=True)
        chunks.append(_Links(pairs, inverse.astype(np.int32), widths))
    pairs = np.sort(np.concatenate([chunk.pairs for chunk in chunks]))
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    chunks = [chunk._replace(pairs=np.searchsorted(pairs, chunk.pairs)) for chunk in chunks if len(chunk.pairs)]
    source_of_pair, target_of_pair = np.divmod(pairs, len(target_words))
    probs = np.ones(len(pairs))
    for _ in range(_ITERATIONS):
        expected = np.zeros(len(pairs))
        for numbers, pair_of_link, widths in chunks:
            shares = probs[numbers][pair_of_link]
            shares /= np.repeat(np.add.reduceat(shares, np.cumsum(widths) - widths), widths)
            expected[numbers] += np.bincount(pair_of_link, shares)
        probs = expected / np.bincount(source_of_pair, expected)[source_of_pair]
    return source_of_pair, target_of_pair, probs
