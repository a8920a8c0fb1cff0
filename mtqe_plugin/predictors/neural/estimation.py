"""From a segment to its windows, and from their results to one estimate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mtqe_plugin.data import Estimate, Segment, Span, WordRisk
from mtqe_plugin.predictors.neural.adapter import sigmoid
from mtqe_plugin.predictors.neural.heads import Reading
from mtqe_plugin.predictors.neural.inputs import Window, lay_out
from mtqe_plugin.predictors.neural.runtime import Runtime, WindowResult
from mtqe_plugin.predictors.neural.windows import divide
from mtqe_plugin.predictors.neural.wordpiece import WordPiece
from mtqe_plugin.text.choices import wordings
from mtqe_plugin.text.prose import STAND_IN, to_prose
from mtqe_plugin.text.words import split_words

_REASONS = {
    "unrelated": "it may translate something else",
    "incomplete": "part of the source may be missing",
    "added": "it may add something that the source does not say",
    "reversed": "it may say the opposite of the source",
}
_MOST_WORDINGS = 100

_Origins = list[Sequence[int]]  # for each token, where its characters are in the segment


@dataclass(frozen=True)
class _Piece:
    window: Window
    wording: int
    target_origins: _Origins
    source_origins: _Origins


class Estimator:
    def __init__(self, tokenizer: WordPiece, runtime: Runtime) -> None:
        self._tokenizer, self._runtime = tokenizer, runtime

    def estimate(self, segments: Sequence[Segment]) -> list[Estimate]:
        return [reading.estimate for reading in self.read(segments)]

    def read(self, segments: Sequence[Segment], *, with_words: bool = False) -> list[Reading]:
        plans = [self._plan(segment) for segment in segments]
        windows = [piece.window for plan in plans if isinstance(plan, list) for piece in plan]
        results = iter(self._runtime.run(windows, keep_states=with_words))
        return [
            _combine(segment, plan, list(islice(results, len(plan)))) if isinstance(plan, list) else Reading(plan)
            for segment, plan in zip(segments, plans, strict=True)
        ]

    def _plan(self, segment: Segment) -> list[_Piece] | Estimate:
        """The windows to run, or the estimate where the model has nothing to say."""
        pieces = []
        readings = list(islice(wordings(segment.source, segment.target), _MOST_WORDINGS + 1))
        if len(readings) > _MOST_WORDINGS:
            return Estimate(None, reasons=(f"more than {_MOST_WORDINGS} plural or select branches",))
        for number, (source_parts, target_parts) in enumerate(readings):
            source, target = to_prose(segment.source, source_parts), to_prose(segment.target, target_parts)
            if not any(map(str.isalnum, source.text.replace(f" {STAND_IN} ", ""))):
                continue
            source_tokens, target_tokens = self._tokenizer.tokenize(source.text), self._tokenizer.tokenize(target.text)
            if not target_tokens:
                return Estimate(0.0, reasons=("the translation has no words",))
            for target_slice, source_slice in divide(target.text, target_tokens, source.text, source_tokens):
                ours, theirs = target_tokens[target_slice], source_tokens[source_slice]
                window = lay_out([t.id for t in ours], [t.id for t in theirs], self._tokenizer)
                target_origins = [target.origins[t.start : t.end] for t in ours]
                pieces.append(_Piece(window, number, target_origins, [source.origins[t.start : t.end] for t in theirs]))
        return pieces or Estimate(None, reasons=("the source has no words to translate",))


def _combine(segment: Segment, pieces: list[_Piece], results: list[WindowResult]) -> Reading:
    scores = [result.score for result in results]
    worst = scores.index(min(scores))
    # The worst wording decides. Halfway to its worst window, because a mean would hide one bad passage.
    same_wording = [index for index, piece in enumerate(pieces) if piece.wording == pieces[worst].wording]
    lengths = {index: len(pieces[index].window.ids) for index in same_wording}
    mean = sum(scores[index] * length for index, length in lengths.items()) / sum(lengths.values())
    suspicions = {fault: logit for fault, logit in results[worst].outputs.items() if fault in _REASONS and logit > 0}
    fault = "unrelated" if "unrelated" in suspicions else max(suspicions, key=suspicions.__getitem__, default=None)
    tokens = _tokens_of_words(segment.target, [origins for piece in pieces for origins in piece.target_origins])
    logits = [logit for result in results for logit in result.target_logits]
    omitted: tuple[Span, ...] = ()
    if fault == "incomplete":
        source_tokens = _tokens_of_words(segment.source, pieces[worst].source_origins)
        source_words = _word_risks(source_tokens, results[worst].source_logits)
        omitted = riskiest_stretch([w for w in source_words if any(map(str.isalnum, segment.source[w.start : w.end]))])
    score = (mean + scores[worst]) / 2
    estimate = Estimate(score, _word_risks(tokens, logits), (_REASONS[fault],) if fault else (), omitted=omitted)
    inner = np.array([np.append(results[index].outputs["hter"], results[index].hidden) for index in lengths])
    hter, *hidden = np.average(inner, axis=0, weights=list(lengths.values())).tolist()
    features = np.array([score, hter, math.log(sum(lengths.values())), *hidden])
    if not (states := [result.target_states for result in results if result.target_states is not None]):
        return Reading(estimate, features)
    rows = np.column_stack([logits, np.concatenate(states)])
    words = {index: rows[found].mean(axis=0).astype(np.float16) for index, found in enumerate(tokens.values()) if found}
    return Reading(estimate, features, words)


def riskiest_stretch(words: Sequence[WordRisk]) -> tuple[Span, ...]:
    """The run of words that stands out most. Against their mean, because a loss raises every word's risk."""
    usual = max(0.5, sum(word.risk for word in words) / max(1, len(words)))
    best: tuple[Span, ...] = ()
    most = excess = 0.0
    for word in words:
        if excess <= 0:
            start, excess = word.start, 0.0
        excess += word.risk - usual
        if excess > most:
            most, best = excess, (Span(start, word.end),)
    return best


def _tokens_of_words(text: str, tokens: _Origins) -> dict[Span, list[int]]:
    found: dict[Span, list[int]] = {word: [] for word in split_words(text)}
    word_at = {offset: word for word in found for offset in range(*word)}
    for index, origins in enumerate(tokens):
        for word in {word_at[offset] for offset in origins if offset in word_at}:
            found[word].append(index)
    return found


def _word_risks(tokens: dict[Span, list[int]], logits: list[float]) -> tuple[WordRisk, ...]:
    """Tags and placeholders, which the model never saw, have no risk."""
    return tuple(
        WordRisk(*word, sigmoid(sum(logits[index] for index in found) / len(found)) if found else 0.0)
        for word, found in tokens.items()
    )
