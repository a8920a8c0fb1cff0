"""Turns good translations into training examples, whole or with a planted fault.

Nobody rated these, so their labels are bounds: a good translation scores at least so much,
a broken one at most so much. The order within the bounds is learnt from people's ratings.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

import regex

from mtqe_plugin.text.prose import STAND_IN
from mtqe_plugin.training.corpora import Corpus
from mtqe_plugin.training.example import Example, TaggedWord

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}"
_WORD = regex.compile(rf"(?:(?=[{_UNSPACED}])\X){{1,2}}|[^\W{_UNSPACED}]+")
_NO, _YES = (0.0, 0.0), (1.0, 1.0)
_WORD_WEIGHT = 0.3


def _at_most(rating: float, z: float) -> dict[str, tuple[float, float]]:
    return {"rating": (-math.inf, rating), "z": (-math.inf, z)}


def _is_number(word: str) -> bool:
    return word.isdigit() or word.lower() in ("a", "an", "one", "two", "three")


def _tag(text: str, bad: range = range(0)) -> list[TaggedWord]:
    return [TaggedWord(*word.span(), word.start() in bad) for word in _WORD.finditer(text)]


class FaultMaker:
    """Makes examples from the pair at `index` of a corpus. A method gives None if it cannot."""

    def __init__(self, corpus: Corpus, index: int, rng: random.Random, *, prose: bool) -> None:
        self._pairs, self._index, self._rng = corpus.pairs, index, rng
        self._reversed = rng.random() < (0.25 if prose else 0.05)
        self._sentences = rng.randint(2, 5) if prose and rng.random() < 0.1 else 1
        self._source, self._target = self._pair(index)

    def good(self) -> Example | None:
        labels = {"rating": (88.0, math.inf), "z": (0.5, math.inf), "unrelated": _NO, "incomplete": _NO}
        words = list(_WORD.finditer(self._source))
        if len(words) > 3 and self._rng.random() < 0.1:
            # A placeholder may be spelt out, as "%d file" is in "jeden soubor".
            word = self._rng.choice([word for word in words if _is_number(word[0])] or words)
            self._source = f"{self._source[: word.start()]}{STAND_IN}{self._source[word.end() :]}"
        return self._example("good", self._target, labels)

    def unrelated(self) -> Example | None:
        near = self._rng.random() < 0.5
        step = self._rng.choice((-2, -1, 1, 2)) * self._sentences if near else self._rng.randrange(len(self._pairs))
        source, target = self._pair(self._index + step)
        for ours, theirs in ((self._source, source), (self._target, target)):
            if SequenceMatcher(None, ours.lower(), theirs.lower()).ratio() > 0.7:
                return None
        shared = {word.lower() for word in _WORD.findall(self._target)}
        words = [
            word for word in _tag(target, range(len(target))) if target[word.start : word.end].lower() not in shared
        ]
        labels = _at_most(10, -2.3) | {"unrelated": _YES}
        return Example("unrelated", self._source, target, labels, words, [], _WORD_WEIGHT)

    def omission(self) -> Example | None:
        if not (cut := self._cut(self._target)):
            return None
        target = self._target[: cut.start] + self._target[cut.stop :]
        return self._example("omission", target, _at_most(35, -1.5) | {"unrelated": _NO, "incomplete": _YES}, None)

    def addition(self) -> Example | None:
        extra = self._pair(self._rng.randrange(len(self._pairs)))[1]
        if not 0.4 < len(extra) / len(self._target) < 2 or self._sentences > 1:
            return None
        start = self._rng.choice((0, len(self._target) + 1))
        target = f"{self._target} {extra}" if start else f"{extra} {self._target}"
        labels = _at_most(45, -1.0) | {"unrelated": _NO, "incomplete": _NO}
        return self._example("addition", target, labels, range(start, start + len(extra)))

    def wrong_word(self) -> Example | None:
        ours = _WORD.findall(self._target)
        other = self._pair(self._rng.randrange(len(self._pairs)))[1]
        old_words = [word for word in _WORD.finditer(self._target) if self._has_content(word[0])]
        new_words = [word for word in _WORD.findall(other) if self._has_content(word) and word not in ours]
        if len(ours) < 3 or not old_words or not new_words or self._sentences > 1:
            return None
        old, new = self._rng.choice(old_words), self._rng.choice(new_words)
        new = new.capitalize() if old[0].istitle() else new.lower()
        target = self._target[: old.start()] + new + self._target[old.end() :]
        labels = _at_most(min(70, 30 + 2.5 * len(ours)), -0.3) | {"unrelated": _NO}
        return self._example("wrong-word", target, labels, range(old.start(), old.start() + len(new)))

    def partly_copied(self) -> Example | None:
        """The source with a word or two of the translation, or with its first part translated."""
        source_words, target_words = list(_WORD.finditer(self._source)), list(_WORD.finditer(self._target))
        if min(len(source_words), len(target_words)) < 6:
            return None
        share = self._rng.choice((0.0, self._rng.uniform(0.1, 0.5)))
        translated = self._target[: target_words[int(share * len(target_words))].start()]
        copied = self._source[source_words[max(1, int(share * len(source_words)))].start() :]
        labels = _at_most(15 + 40 * share, -1.5) | {"unrelated": _NO, "incomplete": _NO}
        return self._example("copied", translated + copied, labels, range(len(translated), len(translated + copied)))

    def _example(
        self, group: str, target: str, labels: dict[str, tuple[float, float]], bad: range | None = range(0)
    ) -> Example:
        words = [] if bad is None else _tag(target, bad)
        return Example(group, self._source, target, labels, words, [], _WORD_WEIGHT)

    def _pair(self, index: int) -> tuple[str, str]:
        run = [self._pairs[(index + offset) % len(self._pairs)] for offset in range(self._sentences)]
        source, target = (" ".join(side) for side in zip(*run, strict=True))
        return (target, source) if self._reversed else (source, target)

    def _cut(self, text: str) -> range | None:
        words = list(_WORD.finditer(text))
        if len(words) < 4:
            return None
        count = max(2, round(len(words) * self._rng.uniform(0.35, 0.65)))
        last_start = len(words) - count
        first = self._rng.choice((last_start, self._rng.randint(0, last_start)))
        keep_final_stop = first < last_start or self._rng.random() < 0.5
        return range(words[first].start(), words[first + count - 1].end() if keep_final_stop else len(text))

    @staticmethod
    def _has_content(word: str) -> bool:
        return len(word) >= 5 or bool(regex.match(r"\p{Han}{2}", word))


_MIX: dict[Callable[[FaultMaker], Example | None], float] = {
    FaultMaker.good: 0.48,
    FaultMaker.unrelated: 0.22,
    FaultMaker.omission: 0.13,
    FaultMaker.addition: 0.05,
    FaultMaker.wrong_word: 0.08,
    FaultMaker.partly_copied: 0.04,
}


def make_examples(corpora: list[Corpus], count: int, rng: random.Random, *, prose: bool) -> Iterator[Example]:
    sizes: Counter[str] = Counter()
    for corpus in corpora:
        sizes[corpus.language] += len(corpus.pairs)
    # Square-root sampling, so that small languages are heard.
    weights = [len(corpus.pairs) / math.sqrt(sizes[corpus.language]) for corpus in corpora]
    for corpus in rng.choices(corpora, weights, k=count):
        (make,) = rng.choices(list(_MIX), list(_MIX.values()))
        # Often the longer of two, because catalogues are mostly labels of a word or two.
        draws = [rng.randrange(len(corpus.pairs)) for _ in range(1 if prose else rng.randint(1, 2))]
        index = max(draws, key=lambda drawn: len(corpus.pairs[drawn][0]))
        if example := make(FaultMaker(corpus, index, rng, prose=prose)):
            yield example
