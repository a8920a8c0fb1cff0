"""Divides a string into the words that get a risk."""

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.text.prose import NOT_PROSE

_BY_SYLLABLE = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_SCRIPTS = rf"\p{{Han}}\p{{Hiragana}}\p{{Katakana}}ー{_BY_SYLLABLE}"
_LETTERS = rf"[^\W{UNSPACED_SCRIPTS}]+"
_WORD = regex.compile(rf"{_LETTERS}(?:['’\u00ad-]{_LETTERS})*|[\p{{Katakana}}ー]+|\p{{Hiragana}}+|(?=\S)\X")


def split_words(text: str) -> list[Span]:
    """Covers all but white space. A placeholder, a tag or a punctuation mark is a word of its own.

    Scripts without spaces are divided by character, and kana by run.
    """
    words: list[Span] = []
    done = 0
    for code in NOT_PROSE.finditer(text):
        words += (Span(*word.span()) for word in _WORD.finditer(text, done, code.start()))
        words.append(Span(*code.span()))
        done = code.end()
    words += (Span(*word.span()) for word in _WORD.finditer(text, done))
    return words
