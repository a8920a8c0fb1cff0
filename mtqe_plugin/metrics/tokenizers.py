"""sacrebleu's tokenisers, called once for each distinct piece of text and not for each line."""

import re
import string
from collections.abc import Sequence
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


def base_language(language: str | None) -> str:
    return re.split("[-_]", language or "")[0].lower()


def tokenizer_for(language: str | None) -> str:
    return _FOR_LANGUAGE.get(base_language(language), "13a")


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

    def pieces(self, text: str) -> list[str]:
        """Parts of the text that `split_pieces` turns into the text's words."""
        if self.name not in _PIECEWISE:
            return self.words(text)
        if self._lowercase:
            text = text.lower()
        if self.name == "13a":
            # It joins a word that is hyphenated across lines.
            return [text.rstrip()] if "\n" in text else text.split()
        pieces = re.findall(_HAN_AND_OTHERS, text) if self.name == "zh" else text.split()
        if pieces:
            pieces[-1] += _EDGE
            if self.name == "zh" or not text[0].isspace():
                pieces[0] = _EDGE + pieces[0]
        return pieces

    def split_pieces(self, pieces: Sequence[str]) -> list[list[str]]:
        if self.name not in _PIECEWISE:
            return [[piece] for piece in pieces]
        mixed = [piece for piece in pieces if not piece.isalnum()]
        split = {piece: self._alone(piece) for piece in mixed if _EDGE in piece or _BETWEEN in piece}
        together = [piece for piece in mixed if piece not in split]
        # Tabs, because the tokenisers take time over each space.
        text = self._original(f"\t{_BETWEEN}\t".join(["", *together, ""]))
        split.update(zip(together, text.split(_BETWEEN)[1:-1], strict=True))
        # Their caches would keep each such text.
        for tokenizer in (self._original, getattr(self._original, "_post_tokenizer", self._original)):
            tokenizer.__call__.cache_clear()
        return list(map(self._split if self._lowercase_ascii else str.split, map(split.get, pieces, pieces)))

    def _alone(self, piece: str) -> str:
        if self.name == "13a":
            return str(self._original(piece))
        before, after = "x " * (not piece.startswith(_EDGE)), " x" * (not piece.endswith(_EDGE))
        return str(self._original(before + piece.strip() + after)).removeprefix(before).removesuffix(after)

    def _split(self, text: str) -> list[str]:
        return (text.translate(ASCII_LOWERCASE) if self._lowercase_ascii else text).split()
