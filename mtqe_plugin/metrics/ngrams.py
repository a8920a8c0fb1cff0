"""The n-gram counter of all the metrics, for words and for characters.

An n-gram is packed into one integer behind the number of its segment. Sorted, such keys bring equal n-grams of
every lower order together as well, so one sort serves all the orders that fit into 63 bits.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# An n-gram that runs past its segment's end holds one of these, and so matches nothing on the other side.
_HYPOTHESIS_END = _UNKNOWN = 0
_REFERENCE_END = 1
_IS_SPACE = np.char.isspace(np.arange(0x3002, dtype=np.uint32).view("U1"))  # U+3000 is the last space


class Tokens(NamedTuple):
    ids: Array  # of all the segments, one after another
    lengths: Array

    def ngram_counts(self, order: int) -> Array:
        """How many n-grams each segment has, by order."""
        return np.maximum(self.lengths - np.arange(order)[:, None], 0)

    def without_spaces(self) -> "Tokens":
        """For characters."""
        spaces = _IS_SPACE.take(self.ids, mode="clip")
        before_ends = np.searchsorted(np.flatnonzero(spaces), np.cumsum(self.lengths))
        return Tokens(self.ids[~spaces], self.lengths - np.diff(before_ends, prepend=0))


def characters(texts: Sequence[str]) -> Tokens:
    ids = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
    return Tokens(ids, np.fromiter(map(len, texts), np.int64, len(texts)))


class Level(NamedTuple):
    """One order. A type is a distinct n-gram of a segment; type 0 stands for all that the references lack."""

    types: Array  # of each sorted key
    positions: Array  # of each sorted key, in the references with one end mark after each segment
    counts: Array  # of each type in each reference
    first_types: Array  # of each segment

    def per_segment(self, values: Array) -> Array:
        """Sums values that are given for each type."""
        sums: Array = np.add.reduceat(values, self.first_types, axis=-1)
        return sums


class NgramIndex:
    """The n-grams of one or more sets of references, ready to be matched by any number of systems."""

    def __init__(self, references: Sequence[Tokens], order: int, *, by_segment: bool = True) -> None:
        """Without `by_segment` a type is a distinct n-gram of the whole text, and nothing can be matched."""
        self.references, self.order = references, order
        joined = Tokens(*map(np.concatenate, zip(*references, strict=True)))
        present = np.zeros(int(joined.ids.max(initial=0)) + 2, bool)
        present[joined.ids] = True
        self._ranks = np.where(present, np.cumsum(present) + _REFERENCE_END, _UNKNOWN)
        self._bits = max(int(self._ranks.max()).bit_length(), 1)

        stream, lines = self._stream(joined, _REFERENCE_END)
        owners, prefixes = np.divmod(lines, len(references[0].lengths)) if len(references) > 1 else (None, lines)
        sizes = sum(reference.lengths + 1 for reference in references)
        firsts = np.cumsum(sizes) - sizes
        prefixes, positions = prefixes * by_segment, np.arange(len(lines))
        self.levels: list[Level] = []
        self._stages: list[tuple[Array, int]] = []
        while (done := len(self.levels)) < order:
            width = min(order - done, (63 - int(prefixes.max()).bit_length()) // self._bits)
            keys = self._pack(prefixes, stream[done:], positions if done else slice(len(lines)), width)
            ranking = np.argsort(keys)
            keys, positions = keys[ranking], positions[ranking]
            self._stages.append((keys, width))
            changes = np.concatenate([[2**63 - 1], keys[1:] ^ keys[:-1]])
            for least_change in self._least_changes(width):
                prefixes = types = np.cumsum(changes >= least_change)
                size = int(types[-1]) + 1
                cells = types if owners is None else types + size * owners[positions]
                counts = np.bincount(cells, minlength=size * len(references)).reshape(-1, size)
                self.levels.append(Level(types, positions, counts, types[firsts]))

    def find(self, hypotheses: Tokens) -> Iterator[tuple[Level, Array]]:
        """For each order, how often the hypotheses have each type."""
        stream, prefixes = self._stream(hypotheses, _HYPOTHESIS_END)
        positions = np.arange(len(prefixes))
        done = 0
        for known, width in self._stages:
            keys = self._pack(prefixes, stream[done:], positions if done else slice(len(prefixes)), width)
            if goes_on := done + width < self.order:
                ranking = np.argsort(keys)
                keys, positions = keys[ranking], positions[ranking]
            else:
                keys.sort()
            # The known key with the longest start in common is next to where this one would stand.
            nearest = np.searchsorted(known[:-1], keys)
            before, after = keys ^ known.take(nearest - 1, mode="clip"), keys ^ known[nearest]
            nearest -= (before < after) & (nearest > 0)
            changes = np.minimum(before, after)
            for level, least_change in zip(self.levels[done:], self._least_changes(width), strict=False):
                types = level.types[nearest]
                types *= changes < least_change
                yield level, np.bincount(types, minlength=level.counts.shape[1])
            if goes_on:
                matched = np.flatnonzero(types)
                prefixes, positions = types[matched], positions[matched]
            done += width

    def clipped_matches(self, hypotheses: Tokens) -> Array:
        """By order and segment. An n-gram counts at most as often as in the reference richest in it."""
        found = self.find(hypotheses)
        return np.array([level.per_segment(np.minimum(counts, level.counts.max(0))) for level, counts in found])

    def matches(self, hypotheses: Tokens) -> Array:
        """By order, reference and segment."""
        return np.array(
            [level.per_segment(np.minimum(counts, level.counts)) for level, counts in self.find(hypotheses)]
        )

    def _stream(self, tokens: Tokens, end: int) -> tuple[Array, Array]:
        """The tokens with an end mark after each segment, and the segment of each."""
        segments = np.repeat(np.arange(len(tokens.lengths)), tokens.lengths + 1)
        is_token = np.arange(len(segments) + self.order) < len(segments)
        is_token[np.cumsum(tokens.lengths + 1) - 1] = False
        stream = np.full(len(is_token), end)
        stream[is_token] = self._ranks.take(tokens.ids, mode="clip")
        return stream, segments

    def _pack(self, prefixes: Array, stream: Array, positions: Array | slice, width: int) -> Array:
        keys = prefixes.astype(np.int64)
        for offset in range(width):
            keys <<= self._bits
            keys |= stream[offset:][positions]
        return keys

    def _least_changes(self, width: int) -> list[int]:
        """For each order in a key, the least XOR of two keys that differ in it."""
        return [1 << self._bits * later for later in reversed(range(width))]
