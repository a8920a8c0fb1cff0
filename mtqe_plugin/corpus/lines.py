"""A corpus of line-parallel files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.units import Corpus, Unit, unpacked
from mtqe_plugin.data import Segment
from mtqe_plugin.documents import Document, TextFile
from mtqe_plugin.engine.reading import implied_languages
from mtqe_plugin.formats.lines import unequal_lines
from mtqe_plugin.streams import open_lines


class LinesCorpus(Corpus):
    def __init__(self, source: Path, target: Path, settings: Settings) -> None:
        super().__init__(source, target)
        names = Document(TextFile(unpacked(target), ""), [], TextFile(unpacked(source), ""))
        self.languages = implied_languages(names, settings)

    def units(self) -> Iterator[Unit]:
        for number, (source, target) in enumerate(read_rows(self.paths), 1):
            yield Unit(number, (source + "\n", target + "\n"))

    def segments(self, units: Sequence[Unit]) -> list[list[Segment]]:
        return [[Segment(source[:-1], target[:-1], *self.languages)] for _, (source, target) in units]


def read_rows(paths: Sequence[Path]) -> Iterator[tuple[str, ...]]:
    """Each line of the first file with its partners. Blank lines that only some have at their end shift nothing."""
    with ExitStack() as stack:
        source, *targets = files = [stack.enter_context(open_lines(path)) for path in paths]
        has_lone_text = False
        for row in zip_longest(*files):
            if None not in row:
                yield row
            else:
                has_lone_text |= any(line and line.strip() for line in row)
        if has_lone_text:
            odd = max(targets, key=lambda file: abs(file.count - source.count))
            raise unequal_lines(odd.path, odd.count, source.path, source.count)
