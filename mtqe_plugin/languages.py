"""Language codes: their standard form, and what a path says about them."""

import re
from functools import lru_cache
from pathlib import Path

from babel import localedata
from babel.core import get_global

_CODE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{1,8})*)(?:\.[\w-]+)?(?:@\w+)?")
_CODE_ENDING_A_NAME = re.compile(r"(?<=[_-])[a-z]{2}(?:[-_](?:[A-Z][a-z]{3}|[A-Z]{2}|\d{3})){0,2}$")
# In a path these mean machine translation, source and tokenised, not Maltese, Sardinian and Toki Pona.
_JARGON = frozenset({"mt", "src", "tok"})


@lru_cache(maxsize=1024)
def normalize(language: str) -> str | None:
    """`cs_CZ`, `ces` or `Czech` as a BCP 47 tag; None for what is neither a code nor a name."""
    if not (language := language.strip()) or language_of_country(language):
        return None
    if not (match := _CODE.fullmatch(language)):
        names = localedata.load("en")["languages"]
        return next((normalize(code) for code, name in names.items() if name.lower() == language.lower()), None)
    code = match[1].lower()
    base = get_global("language_aliases").get(code, code).partition("_")[0]
    subtags = [tag.title() if len(tag) == 4 else tag.upper() for tag in re.findall("[A-Za-z0-9]+", match[2])]
    return None if base == "und" else "-".join([base, *subtags])


def language_of_country(code: str) -> str | None:
    """`cs` for `cz`, which is a country's code and no language's."""
    if len(code) != 2 or localedata.exists(code) or code.lower() in localedata.load("en")["languages"]:
        return None
    likely = get_global("likely_subtags").get(f"und_{code.upper()}")
    return likely.partition("_")[0] if likely and code.lower() not in get_global("language_aliases") else None


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def same_language(first: str | None, second: str | None) -> bool:
    return first is not None and second is not None and base_language(first) == base_language(second)


def language_of_path(path: Path, *, is_source: bool = False) -> str | None:
    """The language in `cs/LC_MESSAGES/app.po`, `news.cs`, `app.cs.xlf`, `cs.po`, `cs/app.po` or `app_cs.po`."""
    folders = path.absolute().parent.parts
    *first_parts, last_part = path.stem.split(".")
    # Each name, and whether it may be a three-letter code: folders called "run" or "mac" are no languages.
    names = [(path.suffix[1:], True), (last_part, bool(first_parts)), (folders[-1], False)]
    names += [(ending, False) for ending in _CODE_ENDING_A_NAME.findall(last_part)]
    names = [(name, any_code) for name, any_code in names if name not in _JARGON or path.name == "mt.po"]
    if "LC_MESSAGES" in folders:
        names.insert(0, (folders[folders.index("LC_MESSAGES") - 1], True))
    return next(filter(None, (_named_language(name, any_code, is_source) for name, any_code in names)), None)


def _named_language(name: str, any_code: bool, is_source: bool) -> str | None:
    if "." in name or not (match := _CODE.fullmatch(name)) or not (tag := normalize(name)):
        return None
    first, *subtags = tag.split("-")
    if not localedata.exists(first if any_code else match[1]):
        return None
    is_locale = localedata.exists(tag.replace("-", "_"))
    # "en-de" and "de-en" name a pair, where "pt-br" and "de-CH" name a region.
    if name.islower() and len(subtags) == 1 and localedata.exists(subtags[0]) and (first == "en" or not is_locale):
        return first if is_source else normalize(subtags[0])
    return tag if is_locale or all(len(subtag) == 2 for subtag in subtags) else None
