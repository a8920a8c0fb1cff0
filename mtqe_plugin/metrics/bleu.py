"""BLEU, and NEVA, which averages the same precisions in another way."""

import math
from collections.abc import Sequence

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.base import Columns, References, Systems, ratio
from mtqe_plugin.metrics.tokenizers import Tokenizer, load_bleu, tokenizer_for
from mtqe_plugin.metrics.upstream import SacrebleuMetric, sacrebleu
from mtqe_plugin.metrics.words import WordMetric
from mtqe_plugin.suggestions import suggest

_NEVA_ORDER = 4


class Bleu(SacrebleuMetric, WordMetric):
    label = "BLEU"
    worth_loading_numpy = 80_000

    def __init__(
        self,
        *,
        tokenize: str | None = None,
        lowercase: bool = False,
        language: str | None = None,
        smooth_method: str = "exp",
        smooth_value: float | None = None,
        max_ngram_order: int = 4,
        effective_order: bool = False,
    ) -> None:
        if smooth_method not in (methods := sacrebleu.BLEU.SMOOTH_DEFAULTS):
            raise ConfigError(f"no smoothing is named '{smooth_method}'; {suggest(smooth_method, methods)}")
        original = load_bleu(
            tokenize or tokenizer_for(language),
            lowercase=lowercase,
            smooth_method=smooth_method,
            smooth_value=smooth_value,
            max_ngram_order=max_ngram_order,
            effective_order=effective_order,
        )
        super().__init__(original)
        self.tokenizer = Tokenizer(original.tokenizer, lowercase=lowercase)

    def for_single_segments(self) -> None:
        self._original.effective_order = True

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        return self._count_as_bleu(systems, references, self._original.max_ngram_order)


class Neva(WordMetric):
    label = "NEVA"

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        return self._count_as_bleu(systems, references, _NEVA_ORDER)

    def from_totals(self, totals: Sequence[float]) -> float:
        length, reference_length, *counts = totals
        pairs = zip(counts[:_NEVA_ORDER], counts[_NEVA_ORDER:], strict=True)
        precisions = [matches / ngrams for matches, ngrams in pairs if ngrams]
        return 100 * brevity_penalty(length, reference_length) * ratio(sum(precisions), len(precisions))


def brevity_penalty(length: float, reference_length: float) -> float:
    return math.exp(min(0, 1 - reference_length / length)) if length else 0.0
