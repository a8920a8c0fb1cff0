"""TER's greedy search for blocks to move, with the limits and the ranking that sacrebleu takes from tercom."""

import heapq
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from mtqe_plugin.metrics.edit_distance import Beam, Table, distance, spell

_MAX_BLOCK, _MAX_DISTANCE, _MAX_CANDIDATES = 10, 50, 1000

_Shift = tuple[int, int, int]  # minus the block's length, its start and its target: the least ranks first


class Alignment(NamedTuple):
    """Words are given by their index in the texts as they were passed."""

    edits: int
    moves: list[list[int]]  # the hypothesis words of each moved block
    pairs: list[tuple[int | None, int | None]]  # hypothesis and reference word, after the moves; None: it has none


def count_edits(hypothesis: Sequence[str], reference: Sequence[str]) -> int:
    if hypothesis == reference:
        return 0
    _, table, shifts = _search(hypothesis, reference)
    return len(shifts) + table.distance


def align(hypothesis: Sequence[str], reference: Sequence[str]) -> Alignment:
    """TER's word alignment. A pair of unequal words is a substitution; case counts."""
    beam, table, shifts = _search(hypothesis, reference)
    order, moves = "".join(map(chr, range(len(hypothesis)))), []
    for shift in shifts:
        moves.append([ord(word) for word in order[shift[1] : shift[1] - shift[0]]])
        order = _moved(order, shift)
    pairs: list[tuple[int | None, int | None]] = []
    done = 0
    for place, consumed in enumerate(beam.trace(table)[0][1:]):
        pairs += [(ord(word), None) for word in order[done : max(done, consumed - 1)]]
        pairs.append((ord(order[consumed - 1]) if consumed > done else None, place))
        done = consumed
    pairs += [(ord(word), None) for word in order[done:]]
    return Alignment(len(shifts) + table.distance, moves, pairs)


def _search(hypothesis_words: Sequence[str], reference_words: Sequence[str]) -> tuple[Beam, Table, list[_Shift]]:
    hypothesis, reference = spell(hypothesis_words, reference_words)
    beam = Beam(reference, len(hypothesis))
    table = beam.fill(hypothesis)
    shifts: list[_Shift] = []
    budget = _MAX_CANDIDATES
    while True:
        candidates = _candidates(beam, table, reference, budget)
        budget -= len(candidates)
        # The round that exhausts the budget moves nothing.
        if budget <= 0 or not candidates or not (best := _best(beam, table, reference, candidates)):
            return beam, table, shifts
        shifts.append(best[0])
        table = best[1]


def _candidates(beam: Beam, table: Table, reference: str, budget: int) -> list[_Shift]:
    """Blocks with a wrong word that the reference has nearby, where it is missed. Repeats count for the budget."""
    consumed, wrong, missed = beam.trace(table)
    # Each text ends in a character that matches nothing.
    hypothesis, reference = table.hypothesis + "\0", reference + "\U0010ffff"
    places = beam.places
    found: list[_Shift] = []
    for start, word in enumerate(table.hypothesis):
        nearby = places[word]
        if len(nearby) > _MAX_DISTANCE:
            nearby = nearby[bisect_left(nearby, start - _MAX_DISTANCE) : bisect_left(nearby, start + _MAX_DISTANCE + 1)]
        for place in nearby:
            ahead = consumed[place + 1] - 1 - start
            if not ahead or not -_MAX_DISTANCE <= place - start <= _MAX_DISTANCE:
                continue
            # A block is not moved into itself.
            most = ahead if 0 < ahead < _MAX_BLOCK else _MAX_BLOCK
            length, any_wrong, any_missed = 0, False, False
            while length < most and hypothesis[start + length] == reference[place + length]:
                any_wrong = any_wrong or wrong[start + length]
                any_missed = any_missed or missed[place + length]
                length += 1
                if any_wrong and any_missed:
                    for target in set(consumed[place : place + length + 1]):
                        found.append((-length, start, target))
                    if len(found) >= budget:
                        return found
    return found


def _best(beam: Beam, table: Table, reference: str, candidates: list[_Shift]) -> tuple[_Shift, Table] | None:
    """Each candidate waits under a lower bound of its distance, which is tightened only when it comes first.

    Moving n words saves at most 2n edits; and the distance without a beam is at most that within it.
    """
    free = distance(table.hypothesis, reference)
    queue = [(free + 2 * shift[0], shift, False) for shift in set(candidates)]
    heapq.heapify(queue)
    tables: dict[_Shift, Table] = {}
    while queue[0][0] < table.distance:
        _, shift, is_measured = queue[0]
        if shift in tables:
            return shift, tables[shift]
        moved = _moved(table.hypothesis, shift)
        if is_measured:
            tables[shift] = beam.fill(moved, table, min(shift[1:]))
            bound = tables[shift].distance
        else:
            bound = distance(moved, reference)
        heapq.heapreplace(queue, (bound, shift, True))
    return None


def _moved(text: str, shift: _Shift) -> str:
    minus_length, start, target = shift
    end = start - minus_length
    rest = text[:start] + text[end:]
    at = target + minus_length if target > end else target
    return rest[:at] + text[start:end] + rest[at:]
