"""A good translation on its way to becoming an example."""

import random
from collections.abc import Iterable

from mtqe_plugin.data import Span
from mtqe_plugin.training.concordance import Concordance
from mtqe_plugin.training.corpora import Corpus, Pair
from mtqe_plugin.training.example import WORD, Example, Labels, tag

SIDES = (0, 1)
_WORD_WEIGHT = 0.4


class Draft:
    """Its two texts are in the corpus's order, whichever is the target.

    A fault may be planted in either, so that a text that reads badly is not all that the model learns to see.
    """

    def __init__(self, corpus: Corpus, index: int, concordance: Concordance, rng: random.Random) -> None:
        self.corpus, self.index, self.concordance, self.rng = corpus, index, concordance, rng
        self.target_side = int(rng.random() >= corpus.share_reversed)
        self.sentences = rng.randint(2, 4) if rng.random() < (0.1 if corpus.kind == "news" else 0.03) else 1
        self.texts = list(self.pair_at(index))
        self.words = [tag(text) for text in self.texts]

    def pair_at(self, index: int) -> Pair:
        run = [self.corpus.pairs[(index + offset) % len(self.corpus.pairs)] for offset in range(self.sentences)]
        first, second = (" ".join(side) for side in zip(*run, strict=True))
        return first, second

    def any_pair(self) -> Pair:
        return self.rng.choice(self.corpus.pairs)

    def pick_side(self, share_in_target: float) -> int:
        return self.target_side if self.rng.random() < share_in_target else 1 - self.target_side

    def spans(self, side: int) -> list[Span]:
        return [Span(*word.span()) for word in WORD.finditer(self.texts[side])]

    def content_words(self, side: int) -> list[Span]:
        return [span for span in self.spans(side) if self.concordance.has_content(side, span.of(self.texts[side]))]

    def links(self, side: int, word: Span) -> list[Span]:
        return self.concordance.links(side, word.of(self.texts[side]), self.texts[1 - side])

    def mark(self, side: int, bad: Iterable[Span] | None) -> None:
        """None leaves the side's words unlabelled."""
        self.words[side] = [] if bad is None else tag(self.texts[side], bad)

    def replace(self, side: int, span: Span, new: str) -> Span:
        """Keeps a capital letter, and marks what now stands there."""
        old = self.texts[side]
        rest = new + old[span.end :]
        self.texts[side] = old[: span.start] + (rest[:1].upper() + rest[1:] if span.of(old)[:1].isupper() else rest)
        changed = Span(span.start, span.start + max(1, len(new)))
        self.mark(side, [changed])
        return changed

    def replace_word(self, side: int, word: Span, new: str) -> None:
        """Marks the other side's word for it too."""
        self.mark(1 - side, self.links(side, word) or None)
        self.replace(side, word, new)

    def example(self, group: str, labels: Labels) -> Example:
        source, target = 1 - self.target_side, self.target_side
        texts, words = (self.texts[source], self.texts[target]), (self.words[target], self.words[source])
        return Example(f"{self.corpus.kind} {group}", *texts, labels, *words, _WORD_WEIGHT)
