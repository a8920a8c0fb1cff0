"""How a pair is laid out for the encoder, in training and in use."""

from dataclasses import dataclass

from mtqe_plugin.predictors.neural.wordpiece import WordPiece

# The longest pair that training shows the model.
MAX_WINDOW_TOKENS = 320


@dataclass(frozen=True)
class Window:
    """`[CLS] target [SEP] source [SEP]`. Side 1 is the target with its two markers."""

    ids: list[int]
    sides: list[int]


def lay_out(target: list[int], source: list[int], tokenizer: WordPiece) -> Window:
    first, second = [tokenizer.cls, *target, tokenizer.sep], [*source, tokenizer.sep]
    return Window(first + second, [1] * len(first) + [0] * len(second))
