"""Tokens, and many sentences of them as one array."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import regex
from numpy.typing import NDArray

from mtqe_plugin.predictors.regression import Floats
from mtqe_plugin.text.prose import to_prose
from mtqe_plugin.text.words import UNSPACED_SCRIPTS

Integers = NDArray[np.int64]

START, END, UNKNOWN = range(3)
_MARKERS = ["<s>", "</s>", "<unk>"]

_LETTERS = rf"[^\W{UNSPACED_SCRIPTS}]+"
_TOKEN = regex.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:-{_LETTERS})*|(?<=\w)'{_LETTERS}|(?=\S)\X")


def tokenize(text: str) -> list[str]:
    """Much as Moses does for English. Tags are dropped, and a placeholder is one word."""
    return _TOKEN.findall(unicodedata.normalize("NFC", to_prose(text).text).replace("’", "'"))


def fingerprint(tokens: Sequence[str]) -> int:
    """The same for sentences that add the same counts."""
    text = " ".join(tokens).lower().encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "big", signed=True)


class Sentences:
    def __init__(self, tokens: Sequence[Sequence[str]]) -> None:
        self.tokens = tokens
        numbers: dict[str, int] = {}
        self.ids = np.array([numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(tokens)], np.int64)
        self.words = list(numbers)
        self.lengths = np.array([len(sentence) for sentence in tokens], np.int64)
        self.rows = np.repeat(np.arange(len(tokens)), self.lengths)
        self.starts = np.cumsum(self.lengths) - self.lengths

    @cached_property
    def fingerprints(self) -> Integers:
        return np.array([fingerprint(sentence) for sentence in self.tokens], np.int64)

    @cached_property
    def endings(self) -> "Sentences":
        """Short words, and the endings of the others. They show the grammar, even to a small corpus."""
        ending = {word: word if len(word) <= 3 else f"-{word[-2:]}" for word in self.words}
        return Sentences([[ending[word] for word in sentence] for sentence in self.tokens])

    def where(self, chosen: NDArray[np.bool_]) -> "Sentences":
        return self if chosen.all() else Sentences([self.tokens[row] for row in np.flatnonzero(chosen).tolist()])

    def total(self, values: NDArray[np.generic]) -> Floats:
        """For each sentence, the sum of a value for each token."""
        return np.bincount(self.rows, values.astype(float), len(self.lengths)).astype(float)

    def each(self, value_of: Callable[[str], float]) -> Floats:
        return np.array([value_of(word) for word in self.words], float)[self.ids]

    def count(self, value_of: Callable[[str], float]) -> Floats:
        return self.total(self.each(value_of))

    def streaks(self, chosen: NDArray[np.bool_]) -> Integers:
        """For each token, how many chosen ones in a row end there."""
        places = np.arange(len(chosen))
        last_break = np.maximum.accumulate(np.where(chosen, self.starts[self.rows] - 1, places))
        return np.asarray(places - last_break)

    def most(self, values: Integers) -> Floats:
        greatest = np.zeros(len(self.lengths))
        np.maximum.at(greatest, self.rows, values.astype(float))
        return greatest


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.ids = {word: number for number, word in enumerate(dict.fromkeys(chain(_MARKERS, words)))}

    @classmethod
    def of(cls, sentences: Sentences) -> "Vocabulary":
        return cls(word.lower() for word in sentences.words)

    def __len__(self) -> int:
        return len(self.ids)

    def encode(self, sentences: Sentences) -> Integers:
        """A brought resource may be truecased, so a word is looked up as written, except at a sentence's start."""
        lower = np.array([self.ids.get(word.lower(), UNKNOWN) for word in sentences.words], np.int64)
        written = np.array([self.ids.get(word, UNKNOWN) for word in sentences.words], np.int64)
        ids = np.where(written == UNKNOWN, lower, written)[sentences.ids]
        starts = sentences.starts[sentences.lengths > 0]
        ids[starts] = np.where(lower == UNKNOWN, written, lower)[sentences.ids[starts]]
        return ids


def pack(words: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(words).encode(errors="replace"), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def ratio(numerator: NDArray[np.generic], denominator: NDArray[np.generic]) -> Floats:
    """Zero where the denominator is."""
    return np.asarray(np.divide(numerator, denominator, out=np.zeros(numerator.shape), where=denominator != 0))
