"""A translation in another language than its file's."""

import re
from functools import lru_cache
from typing import NamedTuple

import regex

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.cldr import language_names, name_of, script_of
from mtqe_plugin.text.identification import guess, known_as, other_language
from mtqe_plugin.text.masking import masked

_SCRIPTS = {"Jpan": "Hani Hira Kana", "Kore": "Hang", "Hans": "Hani", "Hant": "Hani", "Aran": "Arab"}
# Written in several scripts, which a tag such as "sr@latin" does not tell.
_MANY_SCRIPTS = frozenset("sr bs be uz az kk tt tk ky crh ku ug mn pa sd ks ms shi zgh tzm kok mni sat".split())
_CHARSETS = {"Hans": ("gb2312", "big5"), "Hant": ("big5", "gb2312")}
_QUOTED = re.compile(r"""["“„«「『(（][^"“”„«»「」『』()（）]{1,200}["”“»」』)）]""")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_FEWEST_CHARACTERS = 20
_FEWEST_HAN = 6


class _Expected(NamedTuple):
    code: str | None
    own_letter: regex.Pattern[str]
    is_latin: bool
    shortest: int
    charsets: tuple[str, str] | None


class LanguageCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not segment.target_lang or not (expected := _expected(segment.target_lang)):
            return []
        text = masked(segment.target)
        if expected.charsets and _has_other_han(text, *expected.charsets):
            own, other = ("Simplified", "Traditional")[:: 1 if expected.charsets[0] == "gb2312" else -1]
            return [_finding(f"{other} Chinese", f"{own} Chinese")]
        has_own_script = (expected.is_latin and text.isascii()) or expected.own_letter.search(text)
        if has_own_script and (not expected.code or len(text) < expected.shortest or guess(text) == expected.code):
            return []
        found = _other_language(segment, text, expected)
        return [_finding(found, name_of(segment.target_lang))] if found else []


def _finding(found: str, expected: str) -> Finding:
    message = f"This reads as {found}, not {expected}; translate it, or correct the file's language."
    return Finding("wrong-language", Severity.WARNING, message)


def _has_other_han(text: str, own: str, other: str) -> bool:
    """Whether many characters are only in the charset of the other way to write Chinese."""
    if text.encode(own, "replace").count(b"?") < 3 or _HIRAGANA.search(text):
        return False
    han = re.findall("[\u4e00-\u9fff]", _QUOTED.sub("", text))
    foreign = sum(bool(each.encode(other, "ignore")) and not each.encode(own, "ignore") for each in han)
    return foreign >= 3 and 5 * foreign >= len(han) >= _FEWEST_HAN


@lru_cache(maxsize=256)
def _expected(language: str) -> _Expected | None:
    base, script = base_language(language), script_of(language)
    if not script:
        return None
    scripts = _SCRIPTS.get(script, script).split() + ["Latn", "Cyrl", "Arab", "Deva"] * (base in _MANY_SCRIPTS)
    try:
        own_letter = regex.compile("[" + "".join(rf"\p{{Script={name}}}" for name in scripts) + "]")
    except regex.error:  # A private or mistyped script.
        return None
    code = known_as(base) if base == "zh" or (script == script_of(base) and base not in _MANY_SCRIPTS) else None
    shortest = _FEWEST_HAN if "Hani" in scripts else _FEWEST_CHARACTERS
    return _Expected(code, own_letter, "Latn" in scripts, shortest, _CHARSETS.get(script) if "-" in language else None)


def _other_language(segment: Segment, text: str, expected: _Expected) -> str | None:
    # What the source has too is a name or code, or else a fault for the untranslated rule.
    copied = set(_WORD.findall(segment.source.lower()))
    all_words = _WORD.findall(_QUOTED.sub(" ", text))
    words = [word for word in all_words if word.lower() not in copied]
    prose = " ".join(words)
    if not words or (len(copied) < 4 and _may_name_a_language(segment.source)):
        return None
    if not expected.own_letter.search(text if not expected.is_latin else prose):
        is_phrase = sum(word.islower() and len(word) > 2 for word in words) > 1 and len(all_words) > 2
        is_foreign = is_phrase if prose < "\u0250" else len(prose) > (1 if prose > "\u3000" else 3)
        return (name_of(code) if (code := guess(prose)) else "another language") if is_foreign else None
    if expected.code == "zh":
        return "Japanese" if 5 * len(_HIRAGANA.findall(prose)) > len(prose) else None
    if expected.code == "ja":
        # Headings can be all kanji, but not with characters that Japanese charsets lack.
        is_chinese = not re.search("[ぁ-ヿ]", text) and b"?" in prose.encode("cp932", "replace")
        return "Chinese" if is_chinese and len(prose) >= _FEWEST_HAN else None
    if not expected.code or (expected.is_latin and 2 * len(words) < len(all_words)):
        return None
    code = other_language(words, expected.code)
    return name_of(code) if code else None


def _may_name_a_language(source: str) -> bool:
    """A menu of languages shows each in its own script."""
    return any(word.title() in language_names() for word in _WORD.findall(source)) or not _WORD.search(source)
