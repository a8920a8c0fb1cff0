"""mtqe's corpus filter as an OpusFilter filter. See docs/corpora.md."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from opusfilter import CLEAN_HIGH, ConfigurationError, FilterABC

from mtqe_plugin import Engine, MtqeError, Options, Registry, Segment
from mtqe_plugin.config import NO_PREDICTOR, parse_language, parse_threshold
from mtqe_plugin.corpus.filtering import PART
from mtqe_plugin.corpus.sifting import Sifter
from mtqe_plugin.corpus.units import batched

_REJECTED, _UNSCORED = -1.0, 100.0


class MtqeFilter(FilterABC):  # type: ignore[misc]
    """A score for each translation of the first input: -1 if a rule rejects it, 100 if no predictor judges it."""

    score_direction = CLEAN_HIGH
    accept_threshold = _REJECTED
    reject_threshold = _UNSCORED + 1e-6

    def __init__(
        self,
        languages: Sequence[str] = (),
        threshold: float | None = None,
        predictor: str | None = None,
        sensitivity: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if isinstance(languages, str) or len(languages) < 2:
            raise ConfigurationError("MtqeFilter needs 'languages': one for each input, the source's first")
        is_name = predictor in (NO_PREDICTOR, *(registry := Registry()).names("predictor"))
        if predictor and not is_name and os.path.isdir(folder := os.path.join(self.workdir, predictor)):
            predictor = folder
        try:
            self._source_lang, *self._target_langs = (parse_language(str(language)) for language in languages)
            engine = Engine(Options(predictor=predictor, sensitivity=sensitivity, use_cache=False), registry)
            self._sifter = Sifter(engine, None)
            self._thresholds = [self._sifter.threshold(language) for language in self._target_langs]
        except MtqeError as error:
            raise ConfigurationError(f"MtqeFilter: {error}") from error
        if threshold is not None:
            self._thresholds = [parse_threshold(threshold) if 0 < threshold < 1 else threshold] * len(self._thresholds)

    def score(self, pairs: Iterable[Sequence[str]]) -> Iterator[list[float]]:
        for part in batched(pairs, PART):
            if any(len(pair) != 1 + len(self._target_langs) for pair in part):
                raise ConfigurationError("MtqeFilter needs as many 'languages' as there are inputs")
            segments = [
                [Segment(source, target, self._source_lang, language)]
                for source, *targets in part
                for target, language in zip(targets, self._target_langs, strict=True)
            ]
            scores = (
                _REJECTED if outcome.codes else _UNSCORED if outcome.score is None else outcome.score
                for outcome in self._sifter.sift(segments)
            )
            yield from batched(scores, len(self._target_langs))

    def accept(self, score: Sequence[float]) -> bool:
        return all(value >= threshold for value, threshold in zip(score, self._thresholds, strict=True))

    def filter(self, pairs: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
        return self._having(pairs, accepted=True)

    def filterfalse(self, pairs: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
        return self._having(pairs, accepted=False)

    def _having(self, pairs: Iterable[Sequence[str]], *, accepted: bool) -> Iterator[Sequence[str]]:
        """In batches, where OpusFilter's own methods would score one pair at a time."""
        decided = (zip(part, self.decisions(part), strict=True) for part in batched(pairs, PART))
        return (pair for pair, decision in chain.from_iterable(decided) if decision == accepted)
