"""Which words of two languages occur together, and so probably translate each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from mtqe_plugin.data import Span
from mtqe_plugin.training.corpora import Pair
from mtqe_plugin.training.example import WORD

_STEM = 6
_LEAST_DICE = 0.3
_COMMON_SHARE = 0.04
_MOST_PAIRS_READ = 60


def stem(word: str) -> str:
    return word[:_STEM].lower()


class Concordance:
    """A side is 0 or 1, as in the pairs."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._places: list[dict[str, set[int]]] = [defaultdict(set), defaultdict(set)]
        self._words: list[set[str]] = [set(), set()]
        self._translations: dict[str, str | None] = {}
        for index, pair in enumerate(pairs):
            for text, places, seen in zip(pair, self._places, self._words, strict=True):
                seen.update(words := WORD.findall(text))
                for word in words:
                    places[stem(word)].add(index)

    def has_content(self, side: int, word: str) -> bool:
        is_long = len(word) >= 4 or (len(word) >= 2 and word[0] >= "\u3400")  # Han and Hangul are dense
        return is_long and word.isprintable() and not word.isdigit() and not self._is_common(side, word)

    def links(self, side: int, word: str, other_text: str) -> list[Span]:
        """The words of the other side's text that may translate a word; none if it is unclear."""
        scored = [(self._dice(side, word, other[0]), Span(*other.span())) for other in WORD.finditer(other_text)]
        best = max((dice for dice, _ in scored), default=0)
        return [span for dice, span in scored if dice >= max(_LEAST_DICE, 0.8 * best)]

    def translation(self, word: str) -> str | None:
        """The second side's usual word for one of the first."""
        if word not in self._translations:
            seen = Counter(found for _, text in self._pairs_with(word) for found in WORD.findall(text))
            scored = [(count * self._dice(0, word, found), found) for found, count in seen.most_common(12)]
            best = max(scored, default=(0, ""))[1]
            self._translations[word] = best if self._dice(0, word, best) >= _LEAST_DICE else None
        return self._translations[word]

    def most_like(self, text: str) -> list[Pair]:
        """The pairs whose first side has most in common with a text, best first."""
        ours = set(map(stem, WORD.findall(text)))
        rarest = sorted(ours, key=lambda found: (len(self._places[0][found]), found))[:4]

        def likeness(pair: Pair) -> float:
            theirs = set(map(stem, WORD.findall(pair[0])))
            return len(ours & theirs) / len(ours | theirs)

        candidates = dict.fromkeys(pair for found in rarest for pair in self._pairs_with(found))
        return sorted(candidates, key=likeness, reverse=True)[:6]

    def other_forms(self, side: int, word: str) -> list[str]:
        """Words that differ from it only in a short ending."""
        return [
            form
            for form in self._forms[side].get(word[:4], ())
            if form != word and form.startswith(word[:-2]) and word.startswith(form[:-2])
        ]

    @cached_property
    def _forms(self) -> list[dict[str, list[str]]]:
        forms: list[dict[str, list[str]]] = [defaultdict(list), defaultdict(list)]
        for side, words in enumerate(self._words):
            for word in sorted(words):
                forms[side][word[:4]].append(word)
        return forms

    def _pairs_with(self, word: str) -> list[Pair]:
        places = sorted(self._places[0][stem(word)])
        return [self._pairs[index] for index in places[:: 1 + len(places) // _MOST_PAIRS_READ]]

    def _is_common(self, side: int, word: str) -> bool:
        return len(self._places[side][stem(word)]) > max(20, _COMMON_SHARE * len(self._pairs))

    def _dice(self, side: int, word: str, other: str) -> float:
        if word == other and len(word) > 2:
            return 1.0
        ours, theirs = self._places[side][stem(word)], self._places[1 - side][stem(other)]
        if min(len(ours), len(theirs)) < _LEAST_DICE / 2 * max(len(ours), len(theirs)):
            return 0.0
        # Less one, because any two words of the sentence at hand occur together once.
        return 2 * (len(ours & theirs) - 1) / max(1, len(ours) + len(theirs) - 1)
