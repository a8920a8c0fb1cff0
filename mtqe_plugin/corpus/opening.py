"""Opens a corpus in the way that suits its name."""

import os
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.lines import LinesCorpus
from mtqe_plugin.corpus.memory import MemoryCorpus
from mtqe_plugin.corpus.table import TableCorpus
from mtqe_plugin.corpus.units import Corpus, is_plain_text, unpacked
from mtqe_plugin.errors import InputError
from mtqe_plugin.registry import Registry
from mtqe_plugin.streams import STDIN

_BILINGUAL = {".tmx": MemoryCorpus, ".tsv": TableCorpus, ".csv": TableCorpus}


def open_corpus(path: Path, source: Path | None, settings: Settings, registry: Registry) -> Corpus:
    for file in filter(None, (source, path)):
        if file == STDIN or (os.path.exists(file) and not os.path.isfile(file)):
            raise InputError("is a folder or a pipe; a corpus is read more than once, so name a file", file)
    if kind := _BILINGUAL.get(unpacked(path).suffix.lower()):
        if source:
            raise InputError("holds its own source text; leave out --source", path)
        corpus: Corpus = kind(path, settings)
        return corpus
    if not is_plain_text(path, registry):
        raise InputError("is not TMX, TSV, CSV or plain text, which are what can be split; use 'mtqe check'", path)
    if not source:
        raise InputError("is not TMX, TSV or CSV; for plain text, name its source with --source", path)
    return LinesCorpus(source, path, settings)
