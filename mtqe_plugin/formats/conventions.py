"""Where a path names its language, and so where its source should be."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.formats.protocols import Pairing
from mtqe_plugin.languages import base_language, language_named, language_of_country, likely_region

_MOST_FOLDERS_UP = 6
_SEPARATOR = re.compile("[._-]")
# These may lie in a language's folder, and are no translations there either.
_TOOL_FILE = re.compile(
    r"(?:package(?:-lock)?|composer|project|deno|[jt]sconfig.*|.*\.schema)\.json|(?:pubspec|mkdocs|docker-compose.*)\.ya?ml"
)
_LOCALE_FOLDER = re.compile(
    r"(?:.*[_.-])?(?:locales?|i18n|l10n|intl|nls|langs?|languages?|translations?|locali[sz]ations?|messages)",
    re.IGNORECASE,
)


class Place(NamedTuple):
    """A language in a path: `before + spelling + after` is the absolute path."""

    before: str
    spelling: str
    after: str
    language: str

    @property
    def is_folder(self) -> bool:
        return os.sep in self.after

    @property
    def is_in_locale_folder(self) -> bool:
        return any(map(_LOCALE_FOLDER.fullmatch, self.before.split(os.sep)[-3:-1]))

    @property
    def is_certain(self) -> bool:
        """Under "languages", "py" and "ts" are for programming."""
        return self.is_in_locale_folder and self.spelling != "ts" and bool(language_named(self.spelling))

    def pairing(self, spelling: str, source_lang: str | None) -> Pairing:
        """With the path that has `spelling` here. With none, the separator goes too."""
        before = self.before if spelling else self.before[:-1]
        return Pairing(Path(before + spelling + self.after), source_lang, self.language)


def places(path: Path) -> Iterator[Place]:
    """Whatever may be a language, from the name outwards: `app_de.arb`, `de.common.json`, `de/app.json`."""
    if _TOOL_FILE.fullmatch(path.name):
        return
    whole = os.path.abspath(path)
    end = whole.rfind(os.sep)
    spans = [(end + 1 + start, end + 1 + stop) for start, stop in _spans_in_name(path.stem)]
    for _ in range(_MOST_FOLDERS_UP):
        if (start := whole.rfind(os.sep, 0, end)) < 0:
            break
        spans.append((start + 1, end - len(".lproj") * whole.endswith(".lproj", 0, end)))
        end = start
    for start, end in spans:
        spelling = whole[start:end]
        if language := language_named(spelling) or language_of_country(spelling):
            yield Place(whole[:start], spelling, whole[end:], language)


def _spans_in_name(stem: str) -> list[tuple[int, int]]:
    """A language ends at a dot, or starts the name. The longer reading comes first: `pt_BR`, then `BR`."""
    cuts = [separator.start() for separator in _SEPARATOR.finditer(stem)]
    starts, ends = [0, *(cut + 1 for cut in cuts)], [*cuts, len(stem)]
    last_first = list(enumerate(ends))[::-1]
    dotted = [
        (start, end)
        for index, end in last_first
        if stem[end : end + 1] in "."
        for start in starts[max(index - 2, 0) : index + 1]
    ]
    return dotted + [(0, end) for end in ends[2::-1] if (0, end) not in dotted]


def spellings(source_lang: str | None) -> Iterator[tuple[str, str]]:
    """How a path may write the source language, by default English; each with its tag."""
    tag = source_lang or "en"
    base = base_language(tag)
    tags = [tag, base, f"{base}-{likely_region(base)}", *(["en-GB"] if base == "en" else [])]
    for tag in dict.fromkeys(tags):
        underscored = tag.replace("-", "_")
        for spelling in dict.fromkeys((tag, underscored, tag.lower(), underscored.lower())):
            yield spelling, tag
    yield base.upper(), base
    if base == "en":
        yield from ((name, base) for name in ("English", "english", "eng"))


def in_source_language(found: Iterable[Place], source_lang: str | None) -> Iterator[Pairing]:
    for place in found:
        for spelling, tag in spellings(source_lang):
            yield place.pairing(spelling, tag)
        # en-AU is the source where no plainer English is there.
        if base_language(place.language) == base_language(source_lang or "en"):
            yield place.pairing(place.spelling, place.language)


def filled_in(template: Path, path: Path) -> Path:
    """The configured `source`, with its placeholders filled in for one translation."""
    if "{" not in (text := str(template)):
        return template
    folder = os.path.dirname(os.path.abspath(path))
    found = list(places(path))
    in_name = next((place for place in found if not place.is_folder), None)
    in_folder = next((place for place in found if place.is_folder), None)
    without_language = os.path.basename(in_name.before)[:-1] + in_name.after if in_name else path.name
    values = {
        "{name}": path.name,
        "{domain}": without_language.removesuffix(path.suffix).lstrip("._-"),
        "{subpath}": in_folder.after.partition(os.sep)[2] if in_folder else path.name,
    }
    _, has_folder, text = text.rpartition("{folder}")
    text = re.sub(r"\{\w+\}", lambda name: values.get(name[0], name[0]), text)
    return Path(os.path.normpath(folder + text if has_folder else text))
