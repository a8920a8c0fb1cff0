"""The translation system's own confidence, from the log-probabilities of its tokens."""

import html
import math
import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from mtqe_plugin.data import Decoding, Estimate, Segment, Span, WordRisk
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.text.words import split_words

# What subword-nmt, SentencePiece, WordPiece, GPT-2 and Moses's tokeniser add to a token.
_MARKS = re.compile(r"@@$|▁|^##(?=.)|^Ġ|^@(?=.@$)|(?<=^@.)@$")


class DecoderPredictor:
    """The score is the geometric mean of the tokens' probabilities; a word's risk is that of its least likely token."""

    signature = "version:1"
    threshold = 45.0  # flags 2% of the translations that people rated 70 or more in the development sets of MLQE-PE

    def __init__(self, setup: PredictorSetup) -> None:
        pass

    def predict(self, segments: Sequence[Segment]) -> list[Estimate]:
        return [self._estimate(segment.target, segment.decoding) for segment in segments]

    def _estimate(self, target: str, decoding: Decoding | None) -> Estimate:
        if not decoding or not decoding.log_probs:
            return Estimate(None, reasons=("the system's probabilities are not given, or the text was edited since",))
        # Rounding can leave a log-probability just above 0.
        if not all(value <= 0.001 for value in decoding.log_probs):
            return Estimate(None, reasons=("the system's scores are not log-probabilities",))
        log_probs = [min(value, 0.0) for value in decoding.log_probs]
        confidence = math.exp(sum(log_probs) / len(log_probs))
        reasons: tuple[str, ...] = ("the translation system was unsure",) if 100 * confidence < self.threshold else ()
        words = split_words(target)
        if decoding.tokens and len(log_probs) - len(decoding.tokens) in (0, 1):
            risks = [1 - math.exp(value) for value in _least_of_each(words, target, decoding.tokens, log_probs)]
        else:
            risks = [1 - confidence] * len(words)
            reasons += ("the subwords are not given, so all words share one risk",)
        return Estimate(100 * confidence, tuple(map(WordRisk, *zip(*words, strict=True), risks)), reasons)


def _least_of_each(words: Sequence[Span], target: str, tokens: Sequence[str], log_probs: list[float]) -> list[float]:
    """Tokens are matched to words by their letters, since detokenising and recasing change the rest."""
    spelt = [
        (letter.lower(), value)
        for token, value in zip(tokens, log_probs, strict=False)
        for letter in html.unescape(_MARKS.sub("", token))
    ]
    written = [(letter.lower(), number) for number, word in enumerate(words) for letter in word.of(target)]
    found: list[list[float]] = [[] for _ in words]
    for step in Levenshtein.opcodes([letter for letter, _ in spelt], [letter for letter, _ in written]):
        pairs = zip(spelt[step.src_start : step.src_end], written[step.dest_start : step.dest_end], strict=False)
        for (_, value), (_, number) in pairs:
            found[number].append(value)
    return [min(values, default=sum(log_probs) / len(log_probs)) for values in found]
