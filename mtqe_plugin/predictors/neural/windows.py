"""Divides a long pair into windows whose two sides translate each other."""

import math
import re
from itertools import accumulate, pairwise

from mtqe_plugin.predictors.neural.inputs import MAX_WINDOW_TOKENS
from mtqe_plugin.predictors.neural.wordpiece import Token

_PREFERRED_TOKENS = 200
_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)]*\s+(?![a-z\d])|[。！？؟।።။។]\s*|\n\s*\n""")
# How many sentences of the target and of the source may go together, and the cost of that.
_GROUPINGS = {(1, 1): 0.0, (1, 2): 3.0, (2, 1): 3.0, (1, 3): 6.0, (3, 1): 6.0, (1, 0): 7.0, (0, 1): 7.0}
_BAND = 12
_SHORTEST_REPEAT = 4

Cut = tuple[int, int]  # token indices in the target and the source


def divide(
    target: str, target_tokens: list[Token], source: str, source_tokens: list[Token]
) -> list[tuple[slice, slice]]:
    """Slices of the two token lists. Every token is in a window, and no side of one is empty."""
    end = len(target_tokens), len(source_tokens)
    source_lengths = _sentence_lengths(source, source_tokens)
    ids = [token.id for token in source_tokens]
    sentences = {tuple(ids[start:stop]) for start, stop in pairwise([0, *accumulate(source_lengths)])}
    if sum(end) <= MAX_WINDOW_TOKENS and len(sentences) == len(source_lengths):
        return [(slice(0, end[0]), slice(0, end[1]))]
    cuts = [(0, 0)]
    in_window: set[tuple[int, ...]] = set()
    for previous, cut in pairwise(_align(_sentence_lengths(target, target_tokens), source_lengths)):
        sentence = tuple(ids[previous[1] : cut[1]])
        # The model takes a repeat for a decoder's loop, even where the source has it too.
        is_repeat = len(sentence) >= _SHORTEST_REPEAT and sentence in in_window
        splits_both_sides = all(cuts[-1][side] < previous[side] < end[side] for side in (0, 1))
        if (is_repeat or sum(cut) - sum(cuts[-1]) > _PREFERRED_TOKENS) and splits_both_sides:
            cuts.append(previous)
            in_window.clear()
        in_window.add(sentence)
    return [window for start, stop in pairwise([*cuts, end]) for window in _even_windows(start, stop)]


def _even_windows(start: Cut, stop: Cut) -> list[tuple[slice, slice]]:
    """Cuts by proportion, where no sentence ends in time."""
    size = sum(stop) - sum(start)
    count = 1 if size <= MAX_WINDOW_TOKENS else math.ceil(size / (MAX_WINDOW_TOKENS - 2))

    def part(side: int, number: int) -> slice:
        first, last = (start[side] + (stop[side] - start[side]) * n // count for n in (number, number + 1))
        return slice(first, max(last, first + 1))

    return [(part(0, number), part(1, number)) for number in range(count)]


def _sentence_lengths(text: str, tokens: list[Token]) -> list[int]:
    starts = {match.end() for match in _SENTENCE_END.finditer(text)}
    edges = [index for index, token in enumerate(tokens) if token.start in starts and index]
    return [stop - start for start, stop in pairwise([0, *edges, len(tokens)])]


def _align(target: list[int], source: list[int]) -> list[Cut]:
    """Gale and Church's alignment by sentence length, near the diagonal."""
    target_edges, source_edges = [0, *accumulate(target)], [0, *accumulate(source)]
    ratio = target_edges[-1] / source_edges[-1]
    reach = _BAND + math.ceil(len(source) / len(target))
    best: dict[Cut, tuple[float, Cut]] = {(0, 0): (0.0, (0, 0))}
    for i in range(len(target) + 1):
        diagonal = i * len(source) // len(target)
        for j in range(max(0, diagonal - reach), min(len(source), diagonal + reach) + 1):
            options = []
            for (back_i, back_j), cost in _GROUPINGS.items():
                if (before := (i - back_i, j - back_j)) in best:
                    ours = target_edges[i] - target_edges[before[0]]
                    theirs = (source_edges[j] - source_edges[before[1]]) * ratio
                    mismatch = (ours - theirs) ** 2 / (ours + theirs) if back_i and back_j else 0
                    options.append((best[before][0] + cost + mismatch, before))
            if options:
                best[i, j] = min(options)
    path = [(len(target), len(source))]
    while path[-1] != (0, 0):
        path.append(best[path[-1]][1])
    return [(target_edges[i], source_edges[j]) for i, j in reversed(path)]
