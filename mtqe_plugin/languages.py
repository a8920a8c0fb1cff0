"""Language codes: their standard form, and what a path says about them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from babel import localedata
from babel.core import get_global

_CODE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{1,8})*)(?:\.[\w-]+)?(?:@\w+)?")
_CODE_ENDING_A_NAME = re.compile(r"(?<=[_-])[a-z]{2}(?:[-_](?:[A-Z][a-z]{3}|[A-Z]{2}|\d{3})){0,2}$")
# In a path these mean machine translation, source and tokenised, not Maltese, Sardinian and Toki Pona.
_JARGON = frozenset({"mt", "src", "tok"})
_FILE_TYPES = (".arb", ".ts")  # not Arabic and Tsonga
_TAG_IN_A_NAME = re.compile(
    r"(?P<base>[a-z]{2,3}|[A-Z]{2})(?:[-_](?P<script>[A-Za-z]{4}))?(?:[-_](?P<region>[A-Za-z]{2}|\d{3}))?"
    r"(?:@\w+|[-_](?:valencia|(?:in)?formal))?"
)
_ANDROID_FOLDER = re.compile(
    r"values(?:-mcc\d+)?(?:-mnc\d+)?-(?:b\+([\w+]+)|(?!car\b)([a-z]{2,3})(?:-r(\w{2,3}))?)(?:-.*)?"
)
_QUALIFIED = re.compile(r"(\w{4,30})\W{1,3}(\w[\w &]{1,40})\)?")
_PAIR = re.compile(r"(.*[-_])??([a-z]{2,3})(?:[-_2]|[-_]to[-_])([a-z]{2,3})")


@lru_cache(maxsize=1024)
def normalize(language: str) -> str | None:
    """`cs_CZ`, `ces` or `Czech` as a BCP 47 tag; None for what is neither a code nor a name."""
    if not (language := language.strip()) or language_of_country(language):
        return None
    if not (match := _CODE.fullmatch(language)):
        code = _codes_by_name().get(language.lower())
        return normalize(code) if code else None
    code = match[1].lower()
    base = get_global("language_aliases").get(code, code).partition("_")[0]
    subtags = [tag.title() if len(tag) == 4 else tag.upper() for tag in re.findall("[A-Za-z0-9]+", match[2])]
    return None if base == "und" else "-".join([base, *subtags])


@lru_cache(maxsize=1)
def _codes_by_name() -> dict[str, str]:
    return {name.lower(): code for code, name in localedata.load("en")["languages"].items()}


@lru_cache(maxsize=4096)
def language_named(name: str) -> str | None:
    """Stricter than `normalize`, for names that may be anything: only a code or an English name that CLDR knows."""
    if not (match := _TAG_IN_A_NAME.fullmatch(name)):
        spaced = name.replace("-", " ").lower()
        return normalize(spaced) if len(name) > 3 and spaced in _codes_by_name() else None
    if not (tag := normalize("-".join(filter(None, match.groups())))):
        return None
    english = localedata.load("en")
    is_known = base_language(tag) in english["languages"] and name not in ("src", "mul", "zxx")
    return tag if is_known and (not match["script"] or match["script"].title() in english["scripts"]) else None


def language_described(name: str) -> str | None:
    """Of `English (United States)`, `French - Canada` or `Chinese (Simplified)`."""
    if not (match := _QUALIFIED.fullmatch(name)) or not (language := language_named(match[1])):
        return None
    english = localedata.load("en")
    kinds = (*english["territories"].items(), *english["scripts"].items())
    return next((normalize(f"{language}-{code}") for code, own in kinds if own.lower() == match[2].lower()), None)


def language_of_android_folder(name: str) -> str | None:
    """Of `values-de`, `values-pt-rBR` or `values-b+sr+Latn`; None for `values-night`."""
    match = _ANDROID_FOLDER.fullmatch(name)
    return language_named("-".join(filter(None, match.groups())).replace("+", "-")) if match else None


def likely_region(language: str) -> str:
    return str(get_global("likely_subtags").get(language, "")).rpartition("_")[2]


def closest_language(wanted: str, tags: Sequence[str | None]) -> int | None:
    """The index of that very tag, or else of its first variant."""
    if wanted in tags:
        return tags.index(wanted)
    return next((index for index, tag in enumerate(tags) if same_language(tag, wanted)), None)


@lru_cache(maxsize=1024)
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
    names = [
        (path.suffix[1:] if path.suffix not in _FILE_TYPES else "", True),
        (last_part, bool(first_parts)),
        (folders[-1], False),
    ]
    names += [(ending, False) for ending in _CODE_ENDING_A_NAME.findall(last_part)]
    names = [(name, any_code) for name, any_code in names if name not in _JARGON or path.name == "mt.po"]
    if "LC_MESSAGES" in folders:
        names.insert(0, (folders[folders.index("LC_MESSAGES") - 1], True))
    return next(filter(None, (_named_language(name, any_code, is_source) for name, any_code in names)), None)


def language_pair_of_path(path: Path) -> tuple[str, str] | None:
    """The languages in `news.en-de.tsv`, `en_de.tsv` or `eng-deu/test.tsv`; but `pt-br` and `de-ch` are no pairs."""
    names = [*path.stem.split("."), path.absolute().parent.name]
    for words, first, second in (match.groups() for match in map(_PAIR.fullmatch, names) if match):
        # After other words, as in "what_it_is", only English is evidence enough.
        if words and "en" not in (first, second):
            continue
        source, target = language_named(first), language_named(second)
        is_region = first != "en" and localedata.exists(f"{first}_{second.upper()}")
        is_mixed = len(first) != len(second) or bool(_JARGON & {first, second})
        if source and target and source != target and not (is_region or is_mixed):
            return source, target
    return None


def _named_language(name: str, any_code: bool, is_source: bool) -> str | None:
    name = name.removesuffix(".lproj")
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
