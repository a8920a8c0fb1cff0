"""Language codes: their standard form, and what a path says about them."""

import re
from functools import lru_cache
from pathlib import Path

from babel import localedata
from babel.core import get_global

_CODE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{1,8})*)(?:\.[\w-]+)?(?:@\w+)?")
_CODE_ENDING_A_NAME = re.compile(r"(?:^|[._-])([a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|[A-Za-z]{2}|\d{3})){0,2})(?:@\w+)?$")
# In MT work "out.mt" is machine translation, not Maltese; the others are file types.
_NOT_LANGUAGES_AS_SUFFIX = frozenset({".mt", ".tok", ".ts"})


@lru_cache(maxsize=1024)
def normalize(language: str) -> str | None:
    """`cs_CZ`, `ces` or `Czech` as a BCP 47 tag; None for what is neither a code nor a name."""
    language = language.strip()
    if not (match := _CODE.fullmatch(language)):
        names = localedata.load("en")["languages"]
        return next((normalize(code) for code, name in names.items() if name.lower() == language.lower()), None)
    code = match[1].lower()
    base = get_global("language_aliases").get(code, code).partition("_")[0]
    subtags = [tag.title() if len(tag) == 4 else tag.upper() for tag in re.findall("[A-Za-z0-9]+", match[2])]
    return None if base == "und" else "-".join([base, *subtags])


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def same_language(first: str | None, second: str | None) -> bool:
    return first is not None and second is not None and base_language(first) == base_language(second)


def language_of_path(path: Path) -> str | None:
    """The language in `cs/LC_MESSAGES/app.po`, `cs.po`, `app.cs.xlf`, `news.cs`, `cs/app.po` or `app_cs.po`."""
    folders = path.absolute().parent.parts
    names = [folders[folders.index("LC_MESSAGES") - 1]] if "LC_MESSAGES" in folders else []
    if path.suffix not in _NOT_LANGUAGES_AS_SUFFIX:
        names.append(path.suffix[1:])
    last_part = Path(path.stem).suffix or path.stem
    if last_part not in _NOT_LANGUAGES_AS_SUFFIX and (last_part != "mt" or path.suffix != ".txt"):
        names.append(last_part.lstrip("."))
    names.append(folders[-1])
    if ending := _CODE_ENDING_A_NAME.search(path.stem.replace(".", "/")):
        names += [ending[1]] if ending[1] != "mt" else []
    return next(filter(None, map(_named_language, names)), None)


def _named_language(name: str) -> str | None:
    if "." in name or not _CODE.fullmatch(name) or not (tag := normalize(name)):
        return None
    first, _, rest = tag.partition("-")
    if not localedata.exists(first) or any(len(subtag) not in (2, 3, 4) for subtag in rest.split("-") if rest):
        return None
    # "en-de" and "de-en" name a pair, where "pt-br" and "de-CH" name a region.
    is_pair = name.islower() and rest and (first == "en" or not localedata.exists(tag.replace("-", "_")))
    return normalize(rest) if is_pair and len(rest) == 2 and localedata.exists(rest.lower()) else tag
