"""Opens a corpus in the way that suits its name."""

import os
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.lines import LinesCorpus
from mtqe_plugin.corpus.memory import MemoryCorpus
from mtqe_plugin.corpus.table import TableCorpus
from mtqe_plugin.corpus.units import Corpus, unpacked
from mtqe_plugin.errors import InputError

_BILINGUAL = {".tmx": MemoryCorpus, ".tsv": TableCorpus, ".csv": TableCorpus}


def open_corpus(path: Path, source: Path | None, settings: Settings) -> Corpus:
    for file in filter(None, (source, path)):
        if os.path.exists(file) and not os.path.isfile(file):
            raise InputError("is a folder or a pipe; a corpus is read more than once, so name a file", file)
    if source:
        return LinesCorpus(source, path, settings)
    if kind := _BILINGUAL.get(unpacked(path).suffix.lower()):
        corpus: Corpus = kind(path, settings)
        return corpus
    raise InputError("is not TMX, TSV or CSV; for plain text, name its source with --source", path)
