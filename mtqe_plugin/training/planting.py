"""Draws good translations from corpora, and plants faults in about half of them."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from mtqe_plugin.training import faults, word_faults
from mtqe_plugin.training.concordance import Concordance
from mtqe_plugin.training.corpora import Corpus, Pair
from mtqe_plugin.training.draft import Draft
from mtqe_plugin.training.example import Example

_MIX: dict[Callable[[Draft], Example | None], float] = {
    faults.good: 31,
    word_faults.good_with_negation: 11,
    word_faults.good_with_opposite: 6,
    faults.unrelated: 9,
    faults.similar: 4,
    faults.cut: 9,
    faults.cut_clause: 3,
    faults.joined: 2,
    faults.partly_copied: 1,
    word_faults.negation_removed: 6.5,
    word_faults.negation_added: 2,
    word_faults.confused: 6,
    word_faults.wrong_name: 2.5,
    word_faults.wrong_number: 1,
    word_faults.wrong_word: 4.5,
    word_faults.broken_agreement: 3.5,
}
# Most pairs have no negation or name to spoil, so a maker is shown several.
_TRIES = 30


class Planter:
    def __init__(self, corpora: Sequence[Corpus]) -> None:
        pairs: dict[Pair, list[Pair]] = defaultdict(list)
        for corpus in corpora:
            pairs[corpus.languages] += corpus.pairs
        self._concordances = {languages: Concordance(found) for languages, found in pairs.items()}

    def draw(self, corpora: Sequence[Corpus], count: int, rng: random.Random) -> Iterator[Example]:
        sizes: Counter[Pair] = Counter()
        for corpus in corpora:
            sizes[corpus.languages] += len(corpus.pairs)
        # Square-root sampling, so that small languages are heard.
        weights = list(accumulate(len(corpus.pairs) / math.sqrt(sizes[corpus.languages]) for corpus in corpora))
        for corpus in rng.choices(corpora, cum_weights=weights, k=count) if corpora else ():
            (make,) = rng.choices(list(_MIX), list(_MIX.values()))
            tries = (make(self._draft(corpus, rng)) for _ in range(_TRIES))
            if example := next(filter(None, tries), None):
                yield example

    def _draft(self, corpus: Corpus, rng: random.Random) -> Draft:
        # Often the longer of two, because catalogues are mostly labels of a word or two.
        draws = rng.choices(range(len(corpus.pairs)), k=rng.randint(1, 2) if corpus.kind == "interface" else 1)
        index = max(draws, key=lambda drawn: len(corpus.pairs[drawn][0]))
        return Draft(corpus, index, self._concordances[corpus.languages], rng)
