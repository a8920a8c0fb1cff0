"""METEOR (Banerjee and Lavie 2005): words match by form, then by stem, then as synonyms."""

import heapq
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import snowballstemmer
from babel import localedata

from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.languages import normalize
from mtqe_plugin.metrics.base import Columns, References, Systems, as_columns
from mtqe_plugin.metrics.synonyms import load_synonyms
from mtqe_plugin.metrics.tokenizers import first_subtag
from mtqe_plugin.metrics.words import WordMetric

_MAX_LINKS = 1_000_000
_remembered = lru_cache(maxsize=2**17)
_Keys = Callable[[str], Collection[Hashable]]  # two words match if they have one in common


class Meteor(WordMetric):
    """Its statistics: the matches, their chunks, the length and the reference's length."""

    label = "METEOR"

    def __init__(
        self,
        *,
        tokenize: str | None = None,
        language: str | None = None,
        synonyms: str | Path | None = None,
        alpha: float = 0.9,
        beta: float = 3.0,
        gamma: float = 0.5,
    ) -> None:
        if not (0 <= alpha <= 1 and beta >= 0 and 0 <= gamma <= 1):
            raise ConfigError("METEOR's alpha and gamma must be from 0 to 1, and its beta at least 0")
        super().__init__(tokenize=tokenize, lowercase=True, language=language)
        self._alpha, self._beta, self._gamma = alpha, beta, gamma
        algorithm = _stemmer_for(first_subtag(language) or "en")
        stem = _remembered(snowballstemmer.stemmer(algorithm).stemWord if algorithm else str)
        self._stages: list[_Keys] = [lambda word: (word,), lambda word: (stem(word),)]
        self._names = {"stem": f"{algorithm}-{version('snowballstemmer')}" if algorithm else "no", "syn": "no"}
        if synonyms:
            self._names["syn"], senses = load_synonyms(synonyms, stem)
            self._stages.append(_remembered(senses))

    @property
    def settings(self) -> Mapping[str, Any]:
        return {**super().settings, **self._names, "params": f"{self._alpha:g},{self._beta:g},{self._gamma:g}"}

    def _count(self, systems: Systems, references: References) -> list[Columns]:
        wanted = [list(map(self.words, texts)) for texts in references]
        return [as_columns(map(self._closest, map(self.words, texts), wanted)) for texts in systems]

    def from_totals(self, totals: Sequence[float]) -> float:
        matches, chunks, length, reference_length = totals
        if not matches:
            return 0.0
        mean = matches / (self._alpha * reference_length + (1 - self._alpha) * length)
        return 100 * mean * (1 - self._gamma * math.pow(chunks / matches, self._beta))

    def _closest(self, words: list[str], references: list[list[str]]) -> tuple[int, ...]:
        return max((self._compare(words, reference) for reference in references), key=self.from_totals)

    def _compare(self, words: list[str], reference: list[str]) -> tuple[int, ...]:
        partners: dict[int, int] = {}
        for keys in self._stages:
            _link(_possible_links(words, reference, keys, partners), partners)
        chunks = sum(partners.get(index - 1) != place - 1 for index, place in partners.items())
        return len(partners), chunks, len(words), len(reference)


def _stemmer_for(language: str) -> str | None:
    name = localedata.load("en")["languages"].get(first_subtag(normalize(language)), "").lower()
    if name == "english":
        return "porter"
    if not (algorithm := next((known for known in snowballstemmer.algorithms() if known in name.split()), None)):
        logging.getLogger(__name__).info(f"there is no stemmer for '{language}', so METEOR matches whole words")
    return algorithm


def _possible_links(
    words: list[str], reference: list[str], keys: _Keys, partners: dict[int, int]
) -> set[tuple[int, int]]:
    taken = set(partners.values())
    places = defaultdict(list)
    for place, word in enumerate(reference):
        if place not in taken:
            for key in keys(word):
                places[key].append(place)
    free = [
        (index, key) for index, word in enumerate(words) if index not in partners for key in keys(word) if key in places
    ]
    if sum(len(places[key]) for _, key in free) > _MAX_LINKS:
        raise InputError(f"a segment has more pairs of matching words than METEOR's limit of {_MAX_LINKS}; split it")
    return {(index, place) for index, key in free for place in places[key]}


def _link(links: set[tuple[int, int]], partners: dict[int, int]) -> None:
    """Adds links to `partners` greedily, since finding the fewest chunks is NP-hard.

    First come the runs that save the most chunks; of those, the ones that stand in the way of the fewest others.
    """
    taken = set(partners.values())
    continued = [(index, place) for index, place in links if (index + 1, place + 1) in links]
    rivals_here = Counter(index + step for index, _ in continued for step in (0, 1))
    rivals_there = Counter(place + step for _, place in continued for step in (0, 1))

    def rank(index: int, place: int, length: int) -> tuple[int, ...]:
        joins = (partners.get(index - 1) == place - 1) + (partners.get(index + length) == place + length)
        rivals = sum(rivals_here[index + step] + rivals_there[place + step] for step in range(length))
        return -length - joins, rivals, abs(index - place), index, place, length

    queue = []
    for index, place in links:
        if (index - 1, place - 1) not in links:
            length = 1
            while (index + length, place + length) in links:
                length += 1
            queue.append(rank(index, place, length))
    heapq.heapify(queue)
    while queue:
        *_, index, place, length = heapq.heappop(queue)
        used = [step for step in range(length) if index + step in partners or place + step in taken]
        if not used:
            partners.update((index + step, place + step) for step in range(length))
            taken.update(range(place, place + length))
            continue
        for start, end in zip([0, *(step + 1 for step in used)], [*used, length], strict=True):
            if start < end:
                heapq.heappush(queue, rank(index + start, place + start, end - start))
