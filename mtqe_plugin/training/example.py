"""One training example, whether people labelled it or it was made from a good translation."""

from dataclasses import dataclass, field
from typing import NamedTuple


class TaggedWord(NamedTuple):
    start: int
    end: int
    bad: bool


@dataclass(frozen=True)
class Example:
    """`labels` bound each sentence output that is known: no loss from `low` to `high`."""

    group: str
    source: str
    target: str
    labels: dict[str, tuple[float, float]]
    target_words: list[TaggedWord] = field(default_factory=list)
    source_words: list[TaggedWord] = field(default_factory=list)
    word_weight: float = 1.0
