"""Sentence pairs with the resources that describe them. Each measure is made once, when a feature asks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from mtqe_plugin.data import Segment
from mtqe_plugin.predictors.quest.language_model import LanguageModel
from mtqe_plugin.predictors.quest.lexicon import Lexicon
from mtqe_plugin.predictors.quest.ngrams import Frequencies
from mtqe_plugin.predictors.quest.sentences import Integers, Sentences, ratio, tokenize
from mtqe_plugin.predictors.quest.tagging import LexiconTagger
from mtqe_plugin.predictors.regression import Floats

_FUNCTION_WORDS = 60
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")

Resources = Mapping[str, Any]  # by these names; only those that the chosen features need
RESOURCE_TYPES: dict[str, type[LanguageModel | Frequencies | Lexicon | LexiconTagger]] = {
    "source_lm": LanguageModel,
    "target_lm": LanguageModel,
    "source_ending_lm": LanguageModel,
    "target_ending_lm": LanguageModel,
    "tag_lm": LanguageModel,
    "frequencies": Frequencies,
    "lexicon": Lexicon,
    "source_tagger": LexiconTagger,
    "target_tagger": LexiconTagger,
}


@dataclass(frozen=True)
class Pairs:
    sources: Sentences
    targets: Sentences
    log_probs: Sequence[Sequence[float]]  # the decoder's; empty where it gave none

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> "Pairs":
        return cls(
            Sentences([tokenize(segment.source) for segment in segments]),
            Sentences([tokenize(segment.target) for segment in segments]),
            [segment.decoding.log_probs if segment.decoding else () for segment in segments],
        )

    def where(self, chosen: NDArray[np.bool_]) -> "Pairs":
        log_probs = [self.log_probs[row] for row in np.flatnonzero(chosen).tolist()]
        return Pairs(self.sources.where(chosen), self.targets.where(chosen), log_probs)


class Side:
    def __init__(self, name: str, sentences: Sentences, resources: Resources) -> None:
        self._name, self._resources, self.sentences = name, resources, sentences
        self.length = sentences.lengths.astype(float)
        self._marks: dict[str, Floats] = {}

    def mean(self, totals: Floats) -> Floats:
        return ratio(totals, self.length)

    def marks(self, characters: str) -> Floats:
        if characters not in self._marks:
            self._marks[characters] = self.sentences.count(
                lambda word: 0 if word.isalnum() else sum(map(word.count, characters))
            )
        return self._marks[characters]

    def distinct(self, order: int) -> Floats:
        """The number of distinct n-grams."""
        return np.array(
            [len(set(zip(*(words[start:] for start in range(order)), strict=False))) for words in self._lowercased],
            float,
        )

    def tag_share(self, tags: Sequence[str]) -> Floats:
        return self.mean(self.tags.count(tags.__contains__))

    @cached_property
    def _lowercased(self) -> list[list[str]]:
        return [[word.lower() for word in sentence] for sentence in self.sentences.tokens]

    @cached_property
    def numbers(self) -> Floats:
        return self.sentences.count(str.isdigit)

    @cached_property
    def non_letter_share(self) -> Floats:
        return self.mean(self.sentences.count(lambda word: not _is_letters(word)))

    @cached_property
    def log_prob(self) -> Floats:
        return np.asarray(self._resources[f"{self._name}_lm"].score(self.sentences))

    @cached_property
    def ending_log_prob(self) -> Floats:
        return np.asarray(self._resources[f"{self._name}_ending_lm"].score(self.sentences.endings))

    @cached_property
    def characters(self) -> Floats:
        return self.sentences.count(len)

    @cached_property
    def tags(self) -> Sentences:
        return Sentences(self._resources[f"{self._name}_tagger"].tag(self.sentences.tokens))


def _is_letters(word: str) -> bool:
    # The vowel signs of Indic scripts are marks to Unicode, and letters to their readers.
    return word.isalpha() or bool(_LETTERS.fullmatch(word))


class Batch:
    def __init__(self, pairs: Pairs, resources: Resources) -> None:
        self.source, self.target = Side("source", pairs.sources, resources), Side("target", pairs.targets, resources)
        self.log_probs, self._resources = pairs.log_probs, resources

    def translations(self, threshold: int, weights: Floats | float = 1.0) -> Floats:
        """The mean number of translations of a source token. `threshold` is an index."""
        return self.source.mean(self.source.sentences.total(self._translations[:, threshold] * weights))

    def quartile_share(self, order: int, quartile: int) -> Floats:
        inside = self._quartiles(order) == quartile
        return ratio(self.source.sentences.total(inside), (self.source.length - order + 1).clip(min=0))

    def seen_share(self, order: int) -> Floats:
        seen, size = self._quartiles(order) > 0, len(self._frequencies.quartiles[order - 1])
        distinct = np.unique(self.source.sentences.rows[seen] * size + self._ngrams[order - 1][seen])
        return ratio(np.bincount(distinct // size, minlength=len(self.source.length)), self.source.distinct(order))

    def _quartiles(self, order: int) -> Integers:
        return self._frequencies.quartiles[order - 1][self._ngrams[order - 1]]

    @cached_property
    def word_counts(self) -> Floats:
        """For each source token, its count in the corpus."""
        return self._frequencies.counts[0][self._ngrams[0]].astype(float)

    @cached_property
    def content_streaks(self) -> Integers:
        """For each source token, how many words in a row end there that are not among the corpus's commonest."""
        sentences, common = self.source.sentences, np.sort(self._frequencies.counts[0])[-_FUNCTION_WORDS:][0]
        return sentences.streaks((self.word_counts <= common) & (sentences.each(str.isalnum) > 0))

    @cached_property
    def best_links(self) -> tuple[Floats, Floats]:
        of_source, of_target = self._resources["lexicon"].best_links(self.source.sentences, self.target.sentences)
        return of_source, of_target

    @cached_property
    def copied_words(self) -> Floats:
        """Lower-case words of the source in the target, which are seldom names."""
        pairs = zip(self.source.sentences.tokens, self.target.sentences.tokens, strict=True)
        shared = (set(source).intersection(target) for source, target in pairs)
        return np.array([sum(len(word) > 2 and word.islower() for word in words) for words in shared], float)

    @cached_property
    def tag_log_prob(self) -> Floats:
        return np.asarray(self._resources["tag_lm"].score(self.target.tags))

    @cached_property
    def _frequencies(self) -> Frequencies:
        frequencies: Frequencies = self._resources["frequencies"]
        return frequencies

    @cached_property
    def _ngrams(self) -> list[Integers]:
        return self._frequencies.find(self.source.sentences)

    @cached_property
    def _translations(self) -> NDArray[np.int32]:
        return np.asarray(self._resources["lexicon"].look_up(self.source.sentences))
