"""sacrebleu's tokenisers, called once for each distinct piece of text and not for each line."""

import re
import string
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.metrics.upstream import sacrebleu
from mtqe_plugin.suggestions import suggest

ASCII_LOWERCASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)

# These never look past white space, nor split a piece that has only letters and digits.
_PIECEWISE = ("13a", "intl", "zh")
_HAN_AND_OTHERS = r"[\u4e00-\u9fbb]|[^\s\u4e00-\u9fbb]+"
_EDGE = "\n"  # marks a piece at the start or end of its line, where intl and zh keep "5." whole
_BETWEEN = "\0"
_FOR_LANGUAGE = {"zh": "zh"} | dict.fromkeys(("ja", "yue", "th", "lo", "km", "my"), "char")


def first_subtag(language: str | None) -> str:
    """Of a code as users type it. Normalising it would make every run load Babel."""
    return re.split("[-_]", language or "")[0].lower()


def tokenizer_for(language: str | None) -> str:
    return _FOR_LANGUAGE.get(first_subtag(language), "13a")


def load_bleu(tokenize: str, **options: Any) -> Any:
    """sacrebleu's BLEU, which knows how to load a tokeniser."""
    if tokenize not in sacrebleu.BLEU.TOKENIZERS:
        raise ConfigError(f"no tokeniser is named '{tokenize}'; {suggest(tokenize, sacrebleu.BLEU.TOKENIZERS)}")
    try:
        return sacrebleu.BLEU(tokenize=tokenize, force=True, **options)
    except (ImportError, RuntimeError) as error:
        raise ConfigError(f"{' '.join(str(error).split())}; or choose the tokeniser 'char'") from error


class Tokenizer:
    def __init__(self, original: Any, *, lowercase: bool = False, lowercase_ascii: bool = False) -> None:
        self._original, self._lowercase, self._lowercase_ascii = original, lowercase, lowercase_ascii
        self.name: str = original.signature()
        self.settings = {"case": "lc" if lowercase else "lc-ascii" if lowercase_ascii else "mixed", "tok": self.name}

    @classmethod
    def choose(cls, name: str | None, language: str | None, **case: bool) -> "Tokenizer":
        return cls(load_bleu(name or tokenizer_for(language)).tokenizer, **case)

    def words(self, text: str) -> list[str]:
        return self._split(self._original((text.lower() if self._lowercase else text).rstrip()))

    def cut(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text in pieces, which `split` turns into its words."""
        if self.name not in _PIECEWISE:
            return list(map(self.words, texts))
        if self._lowercase:
            texts = list(map(str.lower, texts))
        if self.name != "13a":
            return list(map(self._cut_marking_edges, texts))
        # 13a always parts these from the word before, and that leaves it few pieces to look at.
        lines = " \n".join([*texts, ""]).replace(", ", " , ").replace(". ", " . ").split("\n")[:-1]
        if len(lines) == len(texts):
            return list(map(str.split, lines))
        # It joins a word that is hyphenated across lines.
        return [[text.rstrip()] if "\n" in text else text.split() for text in texts]

    def split(self, pieces: Sequence[str]) -> dict[str, list[str]]:
        """The words of those pieces that may not be a word as they stand."""
        if self.name not in _PIECEWISE:
            return {}
        mixed = list(filterfalse(str.isalnum, pieces))
        spaced = {piece: piece for piece in pieces} if self._lowercase_ascii else {}
        alone = {piece: self._alone(piece) for piece in mixed if _EDGE in piece or _BETWEEN in piece}
        together = list(filterfalse(alone.__contains__, mixed))
        # Tabs, because the tokenisers take time over each space.
        text = self._original(f"\t{_BETWEEN}\t".join(["", *together, ""]))
        spaced.update(zip(together, text.split(_BETWEEN)[1:-1], strict=True), **alone)
        # Their caches would keep each such text.
        for tokenizer in (self._original, getattr(self._original, "_post_tokenizer", self._original)):
            tokenizer.__call__.cache_clear()
        return {piece: self._split(text) for piece, text in spaced.items()}

    def _cut_marking_edges(self, text: str) -> list[str]:
        pieces = re.findall(_HAN_AND_OTHERS, text) if self.name == "zh" else text.split()
        if pieces and not pieces[-1].isalnum():
            pieces[-1] += _EDGE
        if pieces and not pieces[0].isalnum() and (self.name == "zh" or not text[0].isspace()):
            pieces[0] = _EDGE + pieces[0]
        return pieces

    def _alone(self, piece: str) -> str:
        if self.name == "13a":
            return str(self._original(piece))
        before, after = "x " * (not piece.startswith(_EDGE)), " x" * (not piece.endswith(_EDGE))
        return str(self._original(before + piece.strip() + after)).removeprefix(before).removesuffix(after)

    def _split(self, text: str) -> list[str]:
        return (text.translate(ASCII_LOWERCASE) if self._lowercase_ascii else text).split()
