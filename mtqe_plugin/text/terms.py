"""Finds a term in a string, though it is inflected, compounded or split by an access key."""

import re
import unicodedata
from functools import lru_cache

from mtqe_plugin.data import Span

UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"

_IS_UNSPACED = re.compile(f"[{UNSPACED}\uac00-\ud7af]")
_LETTER = rf"[^\W\d_{UNSPACED}\uac00-\ud7af]"
_INCIDENTAL = re.compile("[&_\u00ad\u200b-\u200d\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
# Their endings also change the stem's last consonant, or put a vowel before it: "složka", "složce", "složek".
_ALTERNATING = frozenset("cs sk pl sl hr bs sr ru uk be bg mk lt lv fi et hu tr az kk ro el is ga hy ka".split())
_ENDING = re.compile("(?:[aeiouyаеиоуыэюяьіїєαεηιουως]{1,2}|[ةهה\u093e-\u094c]|[ぁ-ゖー]{1,3}|하다|다)$")
# Endings of the dictionary form that other forms lack.
_DICTIONARY_ENDINGS = {
    "de": "e?n|um|us",
    "nl": "en|[fs]",
    "fr": "[ei]r|re|al|if|eux|s",
    "es": "[aei]r(?:se)?|z|s",
    "pt": "[aei]r|ao|[lms]",
    "it": "[aei]re",
    "ca": "[aei]r",
    "sv": "e[lr]",
    "da": "e[lr]",
    "nb": "e[lr]",
    "ru": "[аеияоу]?ть(?:ся)?|[иыо]и",
    "uk": "(?:ува|[аияі])?ти|ии",
    "pl": "(?:owa|[aeiy])c",
    "cs": "(?:ova|[aei])t",
    "fi": "nen|s",
    "lt": "[aiuy]s",
    "lv": "i?s",
    "tr": "m[ae]k",
}
# "anmelden", "melden Sie sich an"
_SEPARABLE = re.compile("^(?:a[nb]|auf|aus|ein|hoch|herunter|hinzu|zuruck|vor|weiter|aan|af|op|uit|toe)(?=.{4})")
_SHORTEST_STEM = 3


@lru_cache(maxsize=4096)
def _plain_character(character: str) -> str:
    plain = (
        unicodedata.normalize("NFKD", character)[0]
        if character < "\u0900" or "\u1e00" <= character < "\u2000" or character > "\uff00"
        else character
    )
    return {"’": "'", "ı": "i", "ς": "σ", "ם": "מ", "ן": "נ", "ץ": "צ", "ף": "פ", "ך": "כ"}.get(plain, plain.lower()[0])


def plain(text: str) -> str:
    """In lower case and without accents, at the same offsets."""
    return text.lower() if text.isascii() else "".join(map(_plain_character, text))


@lru_cache(maxsize=4096)
def _whole(term: str, language: str, exact_case: bool) -> re.Pattern[str]:
    words = []
    for word in re.split(r"[\s-]+", term):
        if _IS_UNSPACED.match(word[-1:]) or not word[-1:].isalpha():
            stem, ending = word, ""
        elif language == "en":
            stem, ending = (word[:-1], "(?:y|ies)") if word[-1] == "y" and len(word) > 1 else (word, "(?:e?s)?")
        elif len(word) <= _SHORTEST_STEM:
            stem, ending = word, "s?"
        else:
            stem, ending = re.sub("[aeioyаеиояьіы]$", "", word), f"{_LETTER}{{0,3}}"
        words.append("[&_\u00ad]?".join(map(re.escape, stem)) + ending)
    start = "" if _IS_UNSPACED.match(term) else rf"(?<!{_LETTER})"
    end = "" if _IS_UNSPACED.match(term[-1]) else rf"(?!{_LETTER})"
    return re.compile(start + r"[\s-]+".join(words) + end, 0 if exact_case else re.I)


def match_term(term: str, text: str, start: int, language: str, *, exact_case: bool = False) -> Span | None:
    """The term itself at `start`, or a close form of it. This is strict: a match leads to a finding."""
    found = _whole(term, language, exact_case).match(text, start)
    return Span(*found.span()) if found else None


def find_term(term: str, text: str, language: str) -> list[Span]:
    return [Span(*found.span()) for found in _whole(term, language, False).finditer(text)]


def may_hold(term: str, text: str, language: str) -> bool:
    """Whether each word of the term is there in some form. This is lenient: a match prevents a finding."""
    text = plain(_INCIDENTAL.sub("", text))
    return all(stem.search(text) for stem in _stems(term, language))


def holds_name(name: str, text: str, language: str) -> bool:
    """A name keeps its spelling, but may take an ending: "Mozilla", "Mozilly"."""
    words = [
        word[:-1] if language in _ALTERNATING and len(word) > 3 and word[-1] in "aeoy" else word
        for word in name.split()
    ]
    return bool(
        re.search(r"\w{0,3}[\s-]*".join(map(re.escape, words)), text.replace("&", "") if "&" not in name else text)
    )


@lru_cache(maxsize=4096)
def _stems(term: str, language: str) -> list[re.Pattern[str]]:
    words = re.split(r"[\s'-]+", plain(_INCIDENTAL.sub("", term)))
    # Articles and prepositions inside a term merge and change.
    words = [word for word in words if len(word) > 2 or not word.isascii()] or words
    patterns = []
    for word in words:
        shortest = 1 if _IS_UNSPACED.match(word) else _SHORTEST_STEM
        stem = _shortened(word, f"(?:{_DICTIONARY_ENDINGS.get(language, '')})$", shortest)
        stem = _shortened(stem, _ENDING.pattern, shortest) if stem == word else stem
        if language in ("de", "nl") and term.islower():
            stem = _SEPARABLE.sub("", stem)
        if language in ("ar", "fa"):
            stem = _shortened(stem, "^ال", shortest)
        pattern = re.escape(stem)
        if language in _ALTERNATING and len(stem) > _SHORTEST_STEM:
            pattern = re.escape(stem[: -2 if len(stem) > 5 and stem[-2] in "eoео" else -1])
        elif language in _ALTERNATING and len(stem) == _SHORTEST_STEM and stem != word:  # "окно", "окон"
            pattern = f"(?<!{_LETTER}){re.escape(stem[:-1])}[eoео]?{re.escape(stem[-1])}"
        elif language == "de" and not term.islower() and word.endswith(("a", "i", "o")):
            # "Konto" and "Konten", but not "Kontakt"; "Datei", but not "Daten".
            pattern = re.escape(word) + ("" if word.endswith("ei") else f"|{pattern}en")
        elif language == "nl":  # "scherm", but "map", "mappen" and "naam", "namen"
            pattern = re.sub(r"([aeou])\1", r"\1\1?", pattern)
        is_short = len(pattern) <= _SHORTEST_STEM and stem < "\u0590" and language not in ("de", "nl", "sv", "da", "nb")
        patterns.append(re.compile(rf"(?<!{_LETTER})" * is_short + pattern))
    return patterns


def _shortened(word: str, affix: str, shortest: int) -> str:
    stem = re.sub(affix, "", word)
    return stem if len(stem) >= shortest else word
