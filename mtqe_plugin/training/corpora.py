"""Good translations: news from NTREX, and interface strings from Chromium and the catalogues in wheels."""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Literal

from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

from mtqe_plugin.engine import Engine, Options
from mtqe_plugin.languages import base_language, normalize
from mtqe_plugin.text.prose import to_prose

# The rest of NTREX is kept for reporting. A document ends at line 895.
NTREX_LINES = {"train": slice(0, 895), "dev": slice(895, 1000)}
# Whole projects are held out, so that development figures are about unseen software.
DEV_PROJECTS = ("django_oscar", "Trac")
_SMALLEST_CATALOGUE = 10
_LONGEST_STRING = 600

Pair = tuple[str, str]
Kind = Literal["interface", "news", "post-edit"]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Pairs in their original order. English, if it is one of the languages, comes first."""

    languages: Pair
    pairs: list[Pair]
    kind: Kind
    share_reversed: float = 0.05  # of the examples made from it, those that translate the second language


def read_ntrex(folder: Path, split: str) -> list[Corpus]:
    """English with each language, and each language with the next."""
    paths = [folder / "newstest2019-src.eng.txt", *sorted(folder.glob("newstest2019-ref.*.txt"))]
    english, *others = [
        (_language(path.name.split(".")[1]), path.read_text(encoding="utf-8").split("\n")[NTREX_LINES[split]])
        for path in paths
    ]
    couples = [(english, other) for other in others] + list(pairwise(others))[::6]
    return [Corpus((a, b), list(zip(ours, theirs, strict=True)), "news", 0.25) for (a, ours), (b, theirs) in couples]


def read_chromium(locales: Path, excluded_sources: frozenset[str]) -> list[Corpus]:
    english = _read_pak(locales / "en-US.pak")
    corpora = []
    for path in sorted(locales.glob("*.pak")):
        if not path.name.startswith("en") and "_" not in path.name:  # "cs_FEMININE" has only a few strings
            # A brace begins an ICU choice, whose branches would be read as one sentence.
            pairs = [(english[key], text) for key, text in _read_pak(path).items() if "{" not in english.get(key, "{")]
            corpora += _interface(path.stem, pairs, excluded_sources)
    return corpora


def read_catalogues(wheels: Path, split: str, excluded_sources: frozenset[str]) -> list[Corpus]:
    corpora = []
    for wheel in sorted(wheels.glob("*.whl")):
        if wheel.name.startswith(DEV_PROJECTS) == (split == "dev"):
            with zipfile.ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if "/LC_MESSAGES/" in name]
                # PO files keep related strings together, which makes harder swaps than sorted MO files.
                for name in [n for n in names if n.endswith(".po")] or [n for n in names if n.endswith(".mo")]:
                    if not (language := name.split("/")[-3]).startswith("en"):
                        corpora += _interface(language, _messages(name, archive.read(name)), excluded_sources)
    return corpora


def sources_in(folder: Path) -> frozenset[str]:
    """The source strings of the translation files under a folder, to keep evaluation data out."""
    files = Engine(Options(predictor="none")).check([folder]).files
    return frozenset(_plain(verdict.segment.source) for file in files for verdict in file.verdicts)


def _interface(language: str, strings: Iterable[Pair], excluded_sources: frozenset[str]) -> list[Corpus]:
    pairs = [
        (source, target)
        for source, target in ((_plain(source), _plain(target)) for source, target in strings)
        if source and target and source != target and len(source) < _LONGEST_STRING and source not in excluded_sources
    ]
    return [Corpus(("en", _language(language)), pairs, "interface")] if len(pairs) >= _SMALLEST_CATALOGUE else []


def _language(name: str) -> str:
    return base_language(normalize(name) or name)


def _plain(text: str) -> str:
    return " ".join(to_prose(text).text.split())


def _read_pak(path: Path) -> dict[int, str]:
    """Version 5: a header of 12 bytes, then each resource's number and offset, and one more offset for the end."""
    content = path.read_bytes()
    (count,) = struct.unpack_from("<H", content, 8)
    table = struct.iter_unpack("<HI", content[12 : 12 + 6 * (count + 1)])
    texts = {key: content[start:end].decode(errors="replace") for (key, start), (_, end) in pairwise(table)}
    # A few are compressed pages.
    return {key: re.sub(r"\$\d", "%s", text) for key, text in texts.items() if "\ufffd" not in text}


def _messages(name: str, content: bytes) -> Iterator[Pair]:
    try:
        with redirect_stdout(None):  # Babel prints each line that it cannot read.
            catalogue = (read_po if name.endswith(".po") else read_mo)(io.BytesIO(content))
    except ValueError:  # Babel refuses the dates in some headers.
        return
    for message in catalogue:
        if isinstance(message.id, str) and isinstance(message.string, str) and not message.fuzzy:
            yield message.id, message.string
