"""Runs a predictor: once for each distinct segment, and only where the cache has no answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from mtqe_plugin.data import Estimate, Segment, Span, WordRisk
from mtqe_plugin.engine.cache import EstimateCache, cache_key
from mtqe_plugin.hooks import Predictor, PredictorSetup
from mtqe_plugin.registry import Registered
from mtqe_plugin.text.copies import is_copy, is_forgotten
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.words import split_words
from mtqe_plugin.version import VERSION

Progress = Callable[[int, int], None]  # segments scored so far, and segments to score
Elsewhere = Callable[[Sequence[Sequence[Segment]]], Iterator[list[Estimate]]]  # estimates each batch, in order

# Results are saved after each chunk, so an interrupted run keeps nearly all its work.
# The first is short, so that progress shows early.
_FIRST_CHUNK, _CHUNK = 256, 1024
_CHUNK_FOR_A_WORKER = 250


def is_obvious(segment: Segment) -> bool:
    """No predictor is asked about these, and the rules have the word on them."""
    return is_blank(segment.target) or is_blank(segment.source) or is_copy(segment)


def _obvious_estimate(segment: Segment) -> Estimate:
    score: float | None = 0.0
    if is_blank(segment.source):
        score, reason = None if is_blank(segment.target) else 0.0, "the source is blank"
    elif is_blank(segment.target):
        reason = "the translation is blank"
    elif is_forgotten(segment):
        reason = "the translation is a copy of the source"
    else:
        score, reason = None, "the same as the source, which may be right for a name, a term or code"
    return Estimate(score, uniform_risks(segment.target, 0.0 if score is None else 1.0), (reason,))


def length_of(segment: Segment) -> int:
    return len(segment.source) + len(segment.target)


def as_shown(segment: Segment) -> Segment:
    """A predictor never sees references, nor anything that the cache's key leaves out."""
    decoding = segment.decoding if segment.decoding and segment.decoding.text == segment.target else None
    return Segment(segment.source, segment.target, segment.source_lang, segment.target_lang, decoding=decoding)


def uniform_risks(target: str, risk: float) -> tuple[WordRisk, ...]:
    return tuple(WordRisk(*word, risk) for word in split_words(target))


class Scored(NamedTuple):
    estimate: Estimate
    threshold: float | None  # the predictor's own; None where it was not asked


class Scorer:
    def __init__(self, registered: Registered, setup: PredictorSetup, cache: EstimateCache | None) -> None:
        self._registered, self._cache = registered, cache
        self._predictor: Predictor = registered.create(setup)
        with registered.blamed():
            self.signature = f"{registered.component.name}|{self._predictor.signature}|mtqe:{VERSION}"
            self.threshold = float(self._predictor.threshold)

    def score(
        self, segments: Sequence[Segment], progress: Progress | None, elsewhere: Elsewhere | None = None
    ) -> list[Scored]:
        known = self.recall(segments)
        shown = [None if found else as_shown(segment) for segment, found in zip(segments, known, strict=True)]
        # By length, because models run batches of like length fastest.
        todo = sorted(dict.fromkeys(filter(None, shown)), key=length_of)
        fresh: dict[Segment | None, Scored] = {}
        first, size = (_CHUNK_FOR_A_WORKER,) * 2 if elsewhere else (_FIRST_CHUNK, _CHUNK)
        chunks = [todo[start:stop] for start, stop in pairwise([0, *range(first, len(todo), size), len(todo)]) if todo]
        for chunk, estimates in zip(
            chunks, elsewhere(chunks) if elsewhere else map(self.estimate, chunks), strict=True
        ):
            fresh.update(zip(chunk, self._scored(chunk, estimates, keep=True), strict=True))
            if progress:
                progress(len(fresh), len(todo))
        return [found or fresh[segment] for segment, found in zip(shown, known, strict=True)]

    def recall(self, segments: Sequence[Segment]) -> list[Scored | None]:
        """What is known without the predictor."""
        keys = [None if is_obvious(segment) else cache_key(self.signature, as_shown(segment)) for segment in segments]
        wanted = set(filter(None, keys))
        cached = self._cache.get(wanted, self.signature) if self._cache and wanted else {}
        known = {key: Scored(estimate, self.threshold) for key, estimate in cached.items()}
        return [
            known.get(key) if key else Scored(replace(_obvious_estimate(segment), signature=self.signature), None)
            for key, segment in zip(keys, segments, strict=True)
        ]

    def predict(self, segments: Sequence[Segment], *, keep: bool = True) -> list[Scored]:
        shown = [as_shown(segment) for segment in segments]
        return self._scored(shown, self.estimate(shown), keep=keep)

    def estimate(self, shown: Sequence[Segment]) -> list[Estimate]:
        """The predictor's answers, checked."""
        with self._registered.blamed():
            given = list(self._predictor.predict(shown))
            if len(given) != len(shown):
                raise ValueError(f"it gave {len(given)} estimates for {len(shown)} segments")
            return list(map(self._validated, given, shown))

    def _scored(self, shown: Sequence[Segment], estimates: list[Estimate], *, keep: bool) -> list[Scored]:
        if self._cache and keep:
            keys = (cache_key(self.signature, segment) for segment in shown)
            self._cache.put(dict(zip(keys, estimates, strict=True)))
        return [Scored(estimate, self.threshold) for estimate in estimates]

    def _validated(self, estimate: Estimate, segment: Segment) -> Estimate:
        score = None if estimate.score is None else round(float(estimate.score), 2)
        if score is not None and not 0 <= score <= 100:
            raise ValueError(f"it gave the score {score}, which is not from 0 to 100")
        words = tuple(WordRisk(int(start), int(end), round(float(risk), 3)) for start, end, risk in estimate.words)
        if not all(0 <= start < end <= len(segment.target) and 0 <= risk <= 1 for start, end, risk in words):
            raise ValueError("it gave a word outside the translation, or a risk that is not from 0 to 1")
        omitted = tuple(Span(int(start), int(end)) for start, end in estimate.omitted)
        if not all(0 <= start < end <= len(segment.source) for start, end in omitted):
            raise ValueError("it gave an omission outside the source")
        reasons = tuple(map(str, estimate.reasons)) or (("the predictor abstains",) if score is None else ())
        return Estimate(score, words or uniform_risks(segment.target, 0.0), reasons, self.signature, omitted)
