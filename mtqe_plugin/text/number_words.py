"""Whether a string says a number without its digits: in words, as a month, or in another unit."""

import re
from decimal import Decimal
from functools import lru_cache

from mtqe_plugin.languages import base_language
from mtqe_plugin.text.cldr import month_names, spellings
from mtqe_plugin.text.numerals import scales

# Words that hold a number which another language may write in digits. CLDR has the numerals themselves.
_IMPLIED: dict[str, dict[str, tuple[float, ...]]] = {
    "en": {
        "twice|double|dual|both|pair|couple|twin|bi|binary|half|square|fortnight|monday|tuesday|duo|multi.factor": (2,),
        "thrice|triple|tri|trio|cub(?:e|ic)|tuesday|wednesday|quarter|hat.trick|treble": (3,),
        "quad|quarter|wednesday|thursday": (4,),
        "thursday|friday": (5,),
        "friday|saturday|half": (6,),
        "saturday|week": (7,),
        "sept": (9,),
        "octal|octet|quarter.?final": (8,),
        "decade|decimal|dozen|teen|tens|percent": (10,),
        "dozen|noon|midday|midnight": (12,),
        "fortnight|two weeks": (14, 15),
        "quarter": (15, 25, 45, 75),
        "hex": (16,),
        "midnight|da(?:y|ily)|the.clock": (24,),
        "half": (30, 50, 0.5, 1.5, 2.5),
        "centur|percent|hundred": (100,),
        "millenni": (1000, 2000),
        "two decades": (20,),
        "three decades": (30,),
        "four decades": (40,),
        "five decades": (50,),
    },
    "zh": {"两|兩|双|雙|俩": (2,), "半": (30, 50, 0.5), "全天": (24, 7)},
    "ja": {"半": (30, 50, 0.5), "両|ふた": (2,)},
    "ko": {"반": (30, 50, 0.5), "이틀": (2,), "사흘": (3,), "하루": (24,)},
    "ar": {r"\w+(?:ان|ين)\b": (2,)},  # the dual
    "he": {r"\w+יים\b|שתי|שני": (2,)},
    "ru": {"сут|круглосут": (24, 7), "полгода": (6,), "полчаса": (30,), "полтор": (1.5, 18, 90)},
    "uk": {"доб|цілодоб": (24, 7), "пів": (6, 30, 1.5)},
    "pl": {"dob|całodob": (24, 7), "pół": (6, 30, 1.5)},
    "cs": {"tř": (3,), "půl": (6, 30, 1.5)},
    "de": {"rund um die uhr": (24, 7), r"(?:\w*ein|andert)?halb": (6, 30, 50, 0.5, 1.5), "beide|doppel": (2,)},
}
# What follows a number in English, and the factors that lead to other units.
_CONVERSIONS = {
    "miles?|mph|mi": (1.609, 0.447),
    "f(?:ee|oo)?t": (0.3048, 30.48),
    "inch(?:es)?|in": (2.54, 25.4),
    "yards?|yds?": (0.9144,),
    "pounds?|lbs?": (0.4536, 453.6),
    "ounces?|oz": (28.35,),
    "stone": (6.35,),
    "gallons?": (3.785, 4.546),
    "acres?": (0.4047, 4047),
    "square f(?:ee|oo)t|sq ft": (0.0929,),
}
_EXACT_CONVERSIONS = {
    "seconds?|minutes?|mins?": (1 / 60, 60),
    "hours?": (1 / 24, 60),
    "days?": (1 / 7, 24),
    "weeks?": (7,),
    "months?": (1 / 12,),
    "years?": (12,),
    "decades?": (10,),
    "cents?|pence|p": (0.01,),
    "km|kg": (1000,),
}
_FAHRENHEIT = re.compile(r"[\s-]?(?:°\s?F|F\b|℉|degrees?(?! C))")
# Their numerals take no endings that CLDR lacks, so "seven" is not in "several".
_UNINFLECTED = frozenset({"en", "fr", "es", "pt", "it", "id", "vi"})
_ROMAN = re.compile(r"(?<![A-Za-z])[IVXLХІ]{1,7}(?![A-Z])")
_ROMAN_VALUES = {"I": 1, "І": 1, "V": 5, "X": 10, "Х": 10, "L": 50}
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75, "²": 2, "³": 3}
_BUDDHIST_ERA = 543
_SAME_LETTER = str.maketrans("两兩萬億إأ", "二二万亿اا")
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")
# Arabic and Hebrew join articles and prepositions to the word.
_WORD_START = r"(?<![^\W\u0590-\u06ff])"


def says(text: str, language: str | None, value: Decimal, *, loosely: bool) -> bool:
    """`loosely` also takes inflected words that only begin like the number's."""
    loosely &= base_language(language or "") not in _UNINFLECTED
    lowered = text.lower().translate(_SAME_LETTER)
    if any(
        float(value) in values and re.search(rf"(?<![a-z])(?:{words})", text, re.I)
        for words, values in _IMPLIED.get(base_language(language or ""), {}).items()
    ) or any(
        sign in text and value % 1 in (0, meaning) and meaning in (value, value % 1)
        for sign, meaning in _FRACTIONS.items()
    ):
        return True
    if value % 1:
        return False
    number = int(value)
    if _is_spelt(lowered, language, number, loosely) or number in map(_roman_value, _ROMAN.findall(text)):
        return True
    if 1 <= number <= 12 and any(_word(name, loosely).search(lowered) for name in month_names(language, number)):
        return True
    return any(
        not 2 * number % scale
        and len(word) > 2
        and _word(word, True).search(lowered)
        and (number < 2 * scale or _is_spelt(lowered, language, number // scale, loosely))
        for word, scale in scales(language)[0].items()
        if number
    )


def has_imperial_measure(text: str) -> bool:
    return bool(re.search(r"\b(?:miles?|f(?:ee|oo)t|inch(?:es)?|yards?|pounds?|gallons?|acres?)\b", text))


def can_spell(language: str | None) -> bool:
    return bool(spellings(language, 2))


def converts(value: Decimal, following: str, other: Decimal) -> bool:
    """Whether `other` is the value in another unit or calendar. `following` is the text after the value."""
    ours, theirs = float(value), float(other)
    following = re.sub(r"^(?: (?:to|or|and) |[-–])[\d.,]+", "", following)  # The first of a range has the last's unit.
    if 1800 < ours < 2200 and theirs == ours + _BUDDHIST_ERA:
        return True
    if _FAHRENHEIT.match(following):
        return min(abs((ours - zero) / 1.8 - theirs) for zero in (32, 0)) <= max(1.5, theirs / 30)
    if re.match(r"\s?(?:%|percent) (?:off|discount)", following):  # Chinese counts what is left to pay.
        return 100 - ours in (theirs, theirs * 10)
    return any(
        abs(ours * factor - theirs) <= tolerance * theirs
        for table, tolerance in ((_CONVERSIONS, 0.2), (_EXACT_CONVERSIONS, 1e-9))
        for units, factors in table.items()
        if re.match(rf"[\s-]?(?:{units})\b", following)
        for factor in factors
    )


def _is_spelt(text: str, language: str | None, number: int, loosely: bool) -> bool:
    joined = re.sub(r"[\s-]", "", text)
    for spelling in spellings(language, number):
        words = re.split(r"[\s-]+", spelling.translate(_SAME_LETTER))
        if all(_word(word, loosely).search(text) for word in words) or (len(words) > 1 and "".join(words) in joined):
            return True
    return False


@lru_cache(maxsize=4096)
def _word(word: str, loosely: bool) -> re.Pattern[str]:
    if _UNSPACED.match(word):
        # 三 is not in 十三 or 三十.
        return re.compile(
            f"(?<![二三四五六七八九十百千])一?{re.escape(word.removeprefix('一') or word)}(?![十百千万萬億亿])"
        )
    if loosely:
        stem = word[: max(2, len(word) - (2 if len(word) > 4 else 1))]
        return re.compile(_WORD_START + re.escape(stem))
    return re.compile(rf"{_WORD_START}{re.escape(word)}(?![a-zа-я]{{{3 if len(word) > 3 else 1}}})")


def _roman_value(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
