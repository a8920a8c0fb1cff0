"""One training example, whether people labelled it or it was made from a good translation."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.predictors.neural.adapter import FAULTS

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}\p{Lao}\p{Myanmar}"
WORD = regex.compile(rf"(?:(?=[{_UNSPACED}])\X){{1,2}}|[^\W{_UNSPACED}]+")

Labels = dict[str, tuple[float, float]]  # bounds on each sentence output that is known: no loss between them


class TaggedWord(NamedTuple):
    start: int
    end: int
    bad: bool


@dataclass(frozen=True)
class Example:
    group: str
    source: str
    target: str
    labels: Labels
    target_words: list[TaggedWord] = field(default_factory=list)
    source_words: list[TaggedWord] = field(default_factory=list)
    word_weight: float = 1.0


def exactly(**values: float) -> Labels:
    return {name: (value, value) for name, value in values.items()}


def at_least(rating: float, z: float) -> Labels:
    return {"rating": (rating, math.inf), "z": (z, math.inf)}


def at_most(rating: float, z: float) -> Labels:
    return {"rating": (-math.inf, rating), "z": (-math.inf, z)}


NO_FAULT = exactly(critical=0, **dict.fromkeys(FAULTS, 0))


def tag(text: str, bad: Iterable[Span] = ()) -> list[TaggedWord]:
    """Every word, and whether it touches one of the spans."""
    bad = list(bad)
    return [
        TaggedWord(*word.span(), any(span.start < word.end() and word.start() < span.end for span in bad))
        for word in WORD.finditer(text)
    ]
