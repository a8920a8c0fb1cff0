"""Good translations: news from NTREX, and interface strings from the catalogues in wheels."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

from mtqe_plugin.text.prose import to_prose

# The rest of NTREX is kept for reporting.
NTREX_LINES = {"train": slice(0, 900), "dev": slice(900, 1000)}
# One whole project is held out, so that development figures are about unseen software.
DEV_PROJECT = "django_oscar"
_SMALLEST_CATALOGUE = 10


@dataclass(frozen=True)
class Corpus:
    """Source and target pairs of one language, in their original order."""

    language: str
    pairs: list[tuple[str, str]]


def read_ntrex(folder: Path, split: str) -> list[Corpus]:
    def lines(path: Path) -> list[str]:
        return path.read_text(encoding="utf-8").split("\n")[NTREX_LINES[split]]

    english = lines(folder / "newstest2019-src.eng.txt")
    return [
        Corpus(path.name.split(".")[1], list(zip(english, lines(path), strict=True)))
        for path in sorted(folder.glob("newstest2019-ref.*.txt"))
    ]


def read_catalogues(wheels: Path, split: str, excluded_sources: frozenset[str]) -> list[Corpus]:
    corpora = []
    for wheel in sorted(wheels.glob("*.whl")):
        if wheel.name.startswith(DEV_PROJECT) == (split == "dev"):
            for corpus in _read_wheel(wheel):
                pairs = [pair for pair in corpus.pairs if pair[0] not in excluded_sources]
                if len(pairs) >= _SMALLEST_CATALOGUE:
                    corpora.append(Corpus(corpus.language, pairs))
    return corpora


def sources_in(folder: Path) -> frozenset[str]:
    """The source strings of the PO files under a folder, to keep evaluation data out."""
    return frozenset(source for path in folder.rglob("*.po") for source, _ in _pairs(path.name, path.read_bytes()))


def _read_wheel(wheel: Path) -> Iterator[Corpus]:
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if "/LC_MESSAGES/" in name]
        # PO files keep related strings together, which makes harder swaps than sorted MO files.
        chosen = [name for name in names if name.endswith(".po")] or [n for n in names if n.endswith(".mo")]
        for name in chosen:
            language = name.split("/")[-3]
            if not language.startswith("en"):
                yield Corpus(language.split("_")[0], list(_pairs(name, archive.read(name))))


def _pairs(name: str, content: bytes) -> Iterator[tuple[str, str]]:
    try:
        catalogue = (read_po if name.endswith(".po") else read_mo)(io.BytesIO(content))
    except ValueError:  # Babel refuses the dates in some headers.
        return
    for message in catalogue:
        if isinstance(message.id, str) and isinstance(message.string, str) and not message.fuzzy:
            source, target = (to_prose(text).text.strip() for text in (message.id, message.string))
            if source and target and source != target and len(source) < 600:
                yield source, target
