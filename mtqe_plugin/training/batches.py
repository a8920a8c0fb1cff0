"""Examples as padded tensors, sorted by length so that little is padding."""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from mtqe_plugin.predictors.neural.adapter import SENTENCE_OUTPUTS
from mtqe_plugin.predictors.neural.inputs import MAX_WINDOW_TOKENS, Window, lay_out
from mtqe_plugin.predictors.neural.wordpiece import Token, WordPiece
from mtqe_plugin.training.example import Example, TaggedWord

_BATCH_TOKENS = 1400
_BATCH_ROWS = 64
_SOURCE_WORD_WEIGHT = 0.3


@dataclass(frozen=True)
class Row:
    example: Example
    window: Window
    words: list[tuple[list[int], bool, float]]  # token positions, is bad, weight


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    sides: Tensor  # 0 source, 1 target, -1 padding
    low: Tensor
    high: Tensor
    word_pooling: Tensor  # (rows, words, tokens): the mean over each word's tokens
    word_is_bad: Tensor
    word_weights: Tensor

    def pooled(self, token_logits: Tensor) -> Tensor:
        return (self.word_pooling @ token_logits[..., None])[..., 0]


def encode(examples: Iterable[Example], tokenizer: WordPiece) -> list[Row]:
    rows = []
    for example in examples:
        target, source = tokenizer.tokenize(example.target), tokenizer.tokenize(example.source)
        if target and source and len(target) + len(source) <= MAX_WINDOW_TOKENS:
            window = lay_out([t.id for t in target], [t.id for t in source], tokenizer)
            words = _word_positions(example.target_words, target, 1, example.word_weight)
            words += _word_positions(example.source_words, source, len(target) + 2, _SOURCE_WORD_WEIGHT)
            rows.append(Row(example, window, words))
    return rows


def _word_positions(
    words: list[TaggedWord], tokens: list[Token], first: int, weight: float
) -> list[tuple[list[int], bool, float]]:
    covered = (
        ([first + i for i, token in enumerate(tokens) if token.start < word.end and word.start < token.end], word.bad)
        for word in words
    )
    return [(positions, bad, weight) for positions, bad in covered if positions]


def _padded_length(row: Row) -> int:
    """Each new shape of batch costs a compilation of the products' kernels, so long rows share lengths."""
    step = 2 if len(row.window.ids) <= 80 else 8
    return step * math.ceil(len(row.window.ids) / step)


def group_by_length(rows: list[Row], rng: random.Random) -> list[list[Row]]:
    groups: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: (len(row.window.ids), rng.random())):
        if len(groups[-1]) == _BATCH_ROWS or (len(groups[-1]) + 1) * _padded_length(row) > _BATCH_TOKENS:
            groups.append([])
        groups[-1].append(row)
    rng.shuffle(groups)
    return [group for group in groups if len(group) > 1]


def collate(rows: list[Row]) -> Batch:
    length = max(map(_padded_length, rows))
    most_words = max(1, *(len(row.words) for row in rows))

    def padded(lists: Iterable[list[int] | list[float]], width: int, fill: float) -> Tensor:
        return torch.tensor([[*values, *[fill] * (width - len(values))] for values in lists])

    cells = [
        (r, w, position)
        for r, row in enumerate(rows)
        for w, (positions, _, _) in enumerate(row.words)
        for position in positions
    ]
    pooling = torch.zeros(len(rows), most_words, length)
    pooling[tuple(torch.tensor(cells, dtype=torch.long).reshape(-1, 3).T)] = 1
    bounds = torch.tensor(
        [[row.example.labels.get(name, (-math.inf, math.inf)) for name in SENTENCE_OUTPUTS] for row in rows]
    )
    return Batch(
        ids=padded((row.window.ids for row in rows), length, 0),
        sides=padded((row.window.sides for row in rows), length, -1),
        low=bounds[..., 0],
        high=bounds[..., 1],
        word_pooling=pooling / pooling.sum(-1, keepdim=True).clamp(min=1),
        word_is_bad=padded(([float(bad) for _, bad, _ in row.words] for row in rows), most_words, 0.0),
        word_weights=padded(([weight for *_, weight in row.words] for row in rows), most_words, 0.0),
    )
