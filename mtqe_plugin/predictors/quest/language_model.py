"""A back-off language model, as an ARPA file holds one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mtqe_plugin.model_folder import Arrays
from mtqe_plugin.predictors.quest.ngrams import Ngrams, numbered, padded, series
from mtqe_plugin.predictors.quest.sentences import START, Sentences, Vocabulary
from mtqe_plugin.predictors.regression import Floats

_DISCOUNT = 0.75


@dataclass(frozen=True)
class LanguageModel:
    ngrams: Ngrams
    log_probs: list[NDArray[np.float32]]  # to the base 10, for each order
    backoffs: list[NDArray[np.float32]]  # for each order but the highest

    @classmethod
    def build(cls, sentences: Sentences) -> "LanguageModel":
        """Interpolated Kneser-Ney trigrams. An unknown word gets its share of what the unigrams give up."""
        vocabulary = Vocabulary.of(sentences)
        ids = padded(vocabulary.encode(sentences), sentences)
        starts = np.flatnonzero(ids == START)
        ngrams = Ngrams.collect(vocabulary, ids, starts)
        found = ngrams.find(ids, starts)
        counts = ngrams.tally(found)
        counts[0][START] = 0
        # Each n-gram without its last word, and without its first. The unigrams share the empty context.
        prefixes = [np.zeros(len(vocabulary), np.int64), *(keys // len(vocabulary) for keys in ngrams.keys)]
        suffixes = [np.zeros_like(of_order) for of_order in prefixes]
        for level in range(1, len(found)):
            present = found[level] >= 0
            suffixes[level][found[level][present]] = found[level - 1][present]
            # A lower order counts the distinct words before it, unless it starts a sentence and has none.
            contexts = np.bincount(suffixes[level], minlength=len(counts[level - 1]))
            counts[level - 1] = np.where(contexts > 0, contexts, counts[level - 1])
        probs, backoffs = [np.array([1 / (len(vocabulary) - 1)])], []
        for count, prefix, suffix in zip(counts, prefixes, suffixes, strict=True):
            totals = np.bincount(prefix, count, len(probs[-1]))
            followers = np.bincount(prefix, count > 0, len(probs[-1]))
            backoffs.append(np.where(totals > 0, _DISCOUNT * followers / totals.clip(min=1), 1))
            own = (count - _DISCOUNT).clip(min=0) / totals[prefix].clip(min=1)
            probs.append(own + backoffs[-1][prefix] * probs[-1][suffix])
        return cls(ngrams, *([np.log10(row).astype(np.float32) for row in rows[1:]] for rows in (probs, backoffs)))

    def score(self, sentences: Sentences) -> Floats:
        """Each sentence's log10 probability, with its end marker."""
        ids = padded(self.ngrams.vocabulary.encode(sentences), sentences)
        starts = np.flatnonzero(ids == START)
        found = self.ngrams.find(ids, starts)
        scores = self.log_probs[0][ids].astype(float)
        for level in range(1, len(found)):
            contexts, present = np.roll(found[level - 1], 1), found[level] >= 0
            scores[contexts >= 0] += self.backoffs[level - 1][contexts[contexts >= 0]]
            scores[present] = self.log_probs[level][found[level][present]]
        scores[starts] = 0
        return np.add.reduceat(scores, starts)

    def arrays(self) -> Arrays:
        return self.ngrams.arrays() | numbered("log_probs", self.log_probs) | numbered("backoffs", self.backoffs)

    @classmethod
    def load(cls, arrays: Arrays) -> "LanguageModel":
        return cls(Ngrams.load(arrays), series("log_probs", arrays), series("backoffs", arrays))
