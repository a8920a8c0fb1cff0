"""What CLDR knows of a language: its plural categories, scripts, separators and words for numbers."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from babel import Locale, localedata
from babel.core import get_global

from mtqe_plugin.languages import base_language

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
# As in msgfmt: a form for at most this many of the numbers to 1000 need not show the number.
FEW_NUMBERS = 4


@lru_cache(maxsize=256)
def locale_of(language: str | None) -> Locale | None:
    names = (language.replace("-", "_"), base_language(language)) if language else ()
    return next((Locale.parse(name) for name in names if localedata.exists(name)), None)


@lru_cache(maxsize=256)
def plural_numbers(language: str | None) -> dict[str, tuple[int, ...]]:
    """The numbers to 1000 in each category. Categories for fractions or millions alone are left out."""
    numbers = defaultdict(list)
    if locale := locale_of(language):
        for number in range(1001):
            numbers[locale.plural_form(number)].append(number)
    return {category: tuple(members) for category, members in numbers.items()}


def script_of(language: str) -> str | None:
    """The ISO 15924 code of the script that the tag names or implies."""
    likely = get_global("likely_subtags")
    tags = language, likely.get(language.replace("-", "_"), ""), likely.get(base_language(language), "")
    return next((part for tag in tags for part in re.split("[-_]", tag) if len(part) == 4 and part.istitle()), None)


@lru_cache(maxsize=1)
def language_names() -> frozenset[str]:
    return frozenset(localedata.load("en")["languages"].values())


def name_of(language: str) -> str:
    return str(localedata.load("en")["languages"].get(base_language(language), language))


@lru_cache(maxsize=256)
def decimal_symbol(language: str | None) -> str | None:
    locale = locale_of(language)
    return str(locale.number_symbols["latn"]["decimal"]) if locale else None


@lru_cache(maxsize=256)
def scale_words(language: str | None) -> dict[str, int]:
    """`{"millionen": 1000000, "mrd": 1000000000, ...}`"""
    words = {}
    formats = locale.compact_decimal_formats if (locale := locale_of(language)) else {}
    for patterns in (patterns for width in ("short", "long") for patterns in formats.get(width, {}).values()):
        for magnitude, pattern in patterns.items():
            form = pattern.pattern.partition(";")[0]
            if word := " ".join(re.sub("[0'.\u200e\u200f]", "", form).lower().split()):
                words[word] = int(magnitude) // 10 ** max(form.count("0") - 1, 0)
    return words


@lru_cache(maxsize=1024)
def month_names(language: str | None, month: int) -> frozenset[str]:
    contexts = locale.months.values() if (locale := locale_of(language)) else ()
    names = (context[width][month] for context in contexts for width in ("wide", "abbreviated"))
    return frozenset(name.lower().rstrip(".") for name in names if not any(map(str.isdigit, name)))


@lru_cache(maxsize=4096)
def spellings(language: str | None, number: int) -> frozenset[str]:
    """The number in words, as a cardinal and an ordinal, in each gender and case that CLDR has."""
    words: set[str] = set()
    if abs(number) < 10**15 and (engine := _speller(base_language(language or ""))):
        for name, ruleset in engine.rulesets.items():
            if name.startswith("spellout") and not ruleset.is_private:
                with suppress(Exception):  # The library's errors for a number that a ruleset lacks share no base.
                    words.add(engine.format_number(number, ruleset_names=[name]).text)
    return frozenset(word.lower().replace("\u200b", "") for word in words if word and not re.search(r"\d", word))


@lru_cache(maxsize=256)
def _speller(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    language = {"nb": "no"}.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
