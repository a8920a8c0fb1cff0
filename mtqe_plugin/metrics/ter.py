"""TER, and HTER: the same against a post-edit."""

from collections.abc import Mapping, Sequence
from typing import Any

from mtqe_plugin.metrics.base import Columns, References, Systems
from mtqe_plugin.metrics.shifts import count_edits
from mtqe_plugin.metrics.tokenizers import first_subtag
from mtqe_plugin.metrics.upstream import SacrebleuMetric, sacrebleu


class Ter(SacrebleuMetric):
    label = "TER"
    higher_is_better = False
    _ASIAN: tuple[str, ...] = ("zh", "ja", "yue")

    def __init__(
        self,
        *,
        normalized: bool = False,
        no_punct: bool = False,
        asian_support: bool = False,
        case_sensitive: bool = False,
        language: str | None = None,
    ) -> None:
        if first_subtag(language) in self._ASIAN:
            normalized = asian_support = True
        super().__init__(sacrebleu.TER(normalized, no_punct, asian_support, case_sensitive))

    def words(self, text: str) -> list[str]:
        words: list[str] = self._original._preprocess_segment(text).split()
        return words

    def reference_words(self, text: str) -> list[str]:
        # sacrebleu prepares a reference twice, and its normalisation splits "it's." further the second time.
        return self.words(self._original._preprocess_segment(text))

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        edits: list[list[float]] = [[] for _ in systems]
        lengths = []
        for texts, *hypotheses in zip(references, *systems, strict=True):
            wanted = [self.reference_words(text) for text in texts]
            lengths.append(sum(map(len, wanted)) / len(wanted))
            # Systems often agree.
            fewest = {text: min(count_edits(self.words(text), words) for words in wanted) for text in set(hypotheses)}
            for column, text in zip(edits, hypotheses, strict=True):
                column.append(fewest[text])
        return [[column, lengths] for column in edits]


class Hter(Ter):
    """The first reference is the post-edit. In scripts without spaces a character is a word. At most 100."""

    label = "HTER"
    _ASIAN = ()

    @property
    def settings(self) -> Mapping[str, Any]:
        return {"nrefs": 1, **super().settings, "tok": "tercom+unspaced"}

    def words(self, text: str) -> list[str]:
        words = super().words(text)
        if text.isascii():
            return words

        from mtqe_plugin.metrics.unspaced import split_unspaced

        return split_unspaced(" ".join(words))

    def reference_words(self, text: str) -> list[str]:
        return self.words(text)

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        return super()._count(systems, [texts[:1] for texts in references])

    def from_totals(self, totals: Sequence[float]) -> float:
        return min(100.0, super().from_totals(totals))
