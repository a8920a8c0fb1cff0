"""Which language a string is in. CLD2 errs on short strings, so common words and letters must agree with it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pycld2

_CODES = {"iw": "he", "nb": "no", "nn": "no", "bs": "hr", "ms": "id"}
# Too close to tell apart in a sentence.
_TWINS = ({"da", "no"}, {"af", "nl"})
_FEWEST_WORDS = 3
_WORDS_WITHOUT_SIGNS = 8
_FAMILIES = ("sv da no is", "cs sk sl hr pl", "es pt ca it fr ro en", "ru uk bg sr mk", "de nl af", "fi et", "ar fa ur")


class _Signs(NamedTuple):
    letters: frozenset[str]
    words: frozenset[str]


@cache
def _signs() -> dict[str, _Signs]:
    lines = Path(__file__).with_name("language_signs.txt").read_text(encoding="utf-8").splitlines()[1:]
    return {code: _Signs(frozenset(letters), frozenset(words)) for code, letters, *words in map(str.split, lines)}


@cache
def _languages_of_words() -> dict[str, list[str]]:
    languages = defaultdict(list)
    for code, signs in _signs().items():
        for word in signs.words:
            languages[word].append(code)
    return languages


@cache
def _told_by_letters() -> list[str]:
    return [code for code, signs in _signs().items() if not signs.letters.isdisjoint("ыії")]


def known_as(language: str) -> str | None:
    """The code under which a base language is identified, if it is."""
    code = _CODES.get(language, language)
    return code if code in _signs() or code in ("ja", "zh") else None


def guess(text: str) -> str | None:
    """CLD2's answer, where it is sure."""
    try:
        is_reliable, _, ((_, code, percent, _), *_) = pycld2.detect(text, isPlainText=True)
    except (pycld2.error, ValueError):  # It takes no control characters.
        return None
    code = code.partition("-")[0]
    return _CODES.get(code, code) if is_reliable and percent > 80 and code != "un" else None


def other_language(words: Sequence[str], expected: str) -> str | None:
    """The language of the words, if it is clearly not the expected one."""
    if len(words) < _FEWEST_WORDS or expected not in _signs() or (guessed := guess(" ".join(words))) == expected:
        return None
    # A name keeps its letters in any language.
    plain = {
        word.lower() for index, word in enumerate(words) if not word[0].isupper() or (not index and word.istitle())
    }
    ours, best, most = _signs()[expected], None, 0
    found = Counter(code for word in plain for code in _languages_of_words().get(word, ()))
    suspects = {guessed, *_told_by_letters(), *(code for code, count in found.items() if count > 1)} - {expected}
    for code in filter(suspects.__contains__, _signs()):
        if {code, expected} in _TWINS:
            continue
        theirs = _signs()[code]
        votes = _votes(plain, theirs, ours)
        if code == guessed:
            is_kin = any(code in family and expected in family for family in _FAMILIES)
            votes += 2 if is_kin or len(words) < _WORDS_WITHOUT_SIGNS else 3
            votes -= code == "en"  # CLD2 takes much technical French and Spanish for English.
        if votes > most and votes >= 3 and not _votes({word.lower() for word in words}, ours, theirs):
            best, most = code, votes
    return best


def _votes(words: set[str], signs: _Signs, rival: _Signs) -> int:
    letters = signs.letters - rival.letters
    return sum(
        (word in signs.words and word not in rival.words and len(word) + (not word.isascii()) > 1)
        or not letters.isdisjoint(word)
        for word in words
    )
