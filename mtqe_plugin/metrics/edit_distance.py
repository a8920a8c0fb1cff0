"""Word edit distance, on texts that have one character for each word."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance.Levenshtein import distance

from mtqe_plugin.errors import InputError

__all__ = ["Beam", "Table", "distance", "spell"]

MAX_WORDS = 20_000
_BEAM_WIDTH = 25


def spell(hypothesis: Sequence[str], reference: Sequence[str]) -> tuple[str, str]:
    """Words that the reference lacks share a character, since they are compared with nothing else."""
    if (longest := max(len(hypothesis), len(reference))) > MAX_WORDS:
        raise InputError(f"a segment has {longest} words, and the edit distance's limit is {MAX_WORDS}; split it")
    letters = {word: chr(number) for number, word in enumerate(dict.fromkeys(reference), 1)}
    return "".join([letters.get(word, "\0") for word in hypothesis]), "".join([letters[word] for word in reference])


class Table(NamedTuple):
    """The edit table of a hypothesis, as bit vectors (Myers 1999): a row for each word, and one before them.

    A row marks the cells that cost more than their left neighbour, less than it, the same as the cell
    diagonally before, and more than the cell above.
    """

    hypothesis: str
    distance: int
    rows: list[tuple[int, int, int, int]]


class Beam:
    """Edit distance as sacrebleu's TER has it: only paths near the table's diagonal count.

    A path gains nothing by leaving the beam unless it finds a match there, so hiding those matches is enough.
    """

    def __init__(self, reference: str, length: int) -> None:
        self._reference = reference
        self._all = (1 << len(reference)) - 1
        self.places: dict[str, list[int]] = {"\0": []}
        self._matches = {"\0": 0}
        for place, word in enumerate(reference):
            self.places.setdefault(word, []).append(place)
            self._matches[word] = self._matches.get(word, 0) | 1 << place

        end = len(reference) + 1
        self._starts, self._ends = [0] * (length + 1), [end] * (length + 1)
        self._visible = [self._all] * length
        if len(reference) >= _BEAM_WIDTH and length:
            slope = len(reference) / length
            width = math.ceil(slope / 2 + _BEAM_WIDTH) if slope / 2 > _BEAM_WIDTH else _BEAM_WIDTH
            middles = [int(row * slope) for row in range(1, length + 1)]
            self._starts[1:] = [middle - width if middle > width else 0 for middle in middles]
            self._ends[1:-1] = [middle + width for middle in middles[:-1]]
            self._visible = [
                (1 << (above_end if above_end < stop else stop - 1)) - (1 << (start - 1 if start > above else start))
                for above, above_end, start, stop in zip(
                    self._starts, self._ends, self._starts[1:], self._ends[1:], strict=False
                )
            ]

    def fill(self, hypothesis: str, earlier: Table | None = None, shared: int = 0) -> Table:
        """`earlier` is the table of a hypothesis that starts with the same `shared` words."""
        everything, matches = self._all, self._matches
        rows = earlier.rows[: shared + 1] if earlier else [(everything, 0, 0, 0)]
        rises, falls, _, _ = rows[-1]
        for word, visible in zip(hypothesis[shared:], self._visible[shared:], strict=True):
            match = matches[word] & visible
            level = (((match & rises) + rises) ^ rises) | match | falls
            deeper = falls | (everything ^ (level | rises))
            carried = deeper + deeper + 1
            rises = ((level & rises) << 1 | (everything ^ (level | carried))) & everything
            falls = carried & level & everything
            rows.append((rises, falls, level, deeper))
        return Table(hypothesis, len(hypothesis) + rises.bit_count() - falls.bit_count(), rows)

    def trace(self, table: Table) -> tuple[list[int], list[bool], list[bool]]:
        """The cheapest path, with tercom's preferences among equals.

        Gives the hypothesis words consumed by the time that 0, 1, 2... reference words are, and which
        words of the hypothesis and of the reference are not matched.
        """
        hypothesis, reference, rows = table.hypothesis, self._reference, table.rows
        starts, ends = self._starts, self._ends
        row, column = len(hypothesis), len(reference)
        consumed, wrong, missed = [0] * (column + 1), [True] * row, [True] * column
        while row and column:
            above, left = row - 1, column - 1
            if starts[above] <= left < ends[above]:
                if hypothesis[above] == reference[left]:
                    wrong[above] = missed[left] = False
                    consumed[column], row, column = row, above, left
                    continue
                if not rows[row][2] >> left & 1:
                    consumed[column], row, column = row, above, left
                    continue
            if column < ends[above] and rows[row][3] >> left & 1:
                row = above
            else:
                consumed[column], column = row, left
        return consumed, wrong, missed
