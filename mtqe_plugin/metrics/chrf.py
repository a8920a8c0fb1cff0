"""chrF and chrF++."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.base import Columns, References, Systems, best_reference, reference_sets
from mtqe_plugin.metrics.upstream import SacrebleuMetric, sacrebleu

if TYPE_CHECKING:
    from mtqe_plugin.metrics.ngrams import Array, NgramIndex, Tokens
    from mtqe_plugin.metrics.vocabulary import Vocabulary


class Chrf(SacrebleuMetric):
    worth_loading_numpy = 30_000

    def __init__(
        self,
        *,
        char_order: int = 6,
        word_order: int = 0,
        beta: int = 2,
        lowercase: bool = False,
        whitespace: bool = False,
        eps_smoothing: bool = False,
    ) -> None:
        if min(char_order, word_order) < 0 or not char_order + word_order:
            raise ConfigError("chrF's orders cannot be negative, and one must be above 0")
        super().__init__(sacrebleu.CHRF(char_order, word_order, beta, lowercase, whitespace, eps_smoothing))
        self.label = f"chrF{beta}{'+' * word_order}"

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        import numpy as np

        from mtqe_plugin.metrics.ngrams import NgramIndex

        counters = []
        if order := self._original.char_order:
            index = NgramIndex([self._characters(texts) for texts in reference_sets(references)], order)
            counters.append((index, self._characters))
        if order := self._original.word_order:
            counters.append((self._vocabulary.index(references, order), self._vocabulary.number))
        return [
            best_reference(
                np.hstack([_overlap(index, number(texts)) for index, number in counters]).tolist(),
                self._original._compute_f_score,
            )
            for texts in systems
        ]

    def _characters(self, texts: Sequence[str]) -> "Tokens":
        from mtqe_plugin.metrics.ngrams import characters

        if self._original.lowercase:
            texts = [text.lower() for text in texts]
        return characters(texts) if self._original.whitespace else characters(texts).without_spaces()

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        from mtqe_plugin.metrics.vocabulary import Vocabulary

        prepare, split = self._original._preprocess_segment, self._original._remove_punctuation
        return Vocabulary(
            lambda texts: [prepare(text).split() for text in texts],
            lambda pieces: {piece: split(piece) for piece in pieces if not piece.isalnum()},
        )


ChrfPlusPlus = partial(Chrf, word_order=2)


def _overlap(index: "NgramIndex", tokens: "Tokens") -> "Array":
    """By reference: for each order the hypothesis's n-grams, the reference's, and the matches."""
    import numpy as np

    wanted = np.array([reference.ngram_counts(index.order) for reference in index.references])
    # An order that the reference is too short for is not held against the hypothesis.
    given = tokens.ngram_counts(index.order) * (wanted > 0)
    counts = np.stack([given, wanted, index.matches(tokens).swapaxes(0, 1)], axis=2)
    return counts.reshape(len(wanted), 3 * index.order, -1)
