"""A corpus in a TSV or CSV file."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import regex

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.units import Corpus, Unit, unpacked
from mtqe_plugin.data import Segment
from mtqe_plugin.documents import Document, MappedText, TextFile
from mtqe_plugin.engine.reading import MAX_SEGMENT_CHARACTERS, implied_languages, with_known_languages
from mtqe_plugin.errors import InputError
from mtqe_plugin.formats.escapes import verbatim
from mtqe_plugin.formats.table import TableFormat
from mtqe_plugin.formats.table_syntax import marked_encoding
from mtqe_plugin.streams import open_lines, read_top

_WHOLLY_QUOTED = regex.compile(r'"((?:[^"]|"")*)"')
_OPEN_CSV = r'(?:(?: *"(?:[^"]|"")*" *|(?! *")[^{0}]*){0})* *"(?:[^"]|"")*'
# Corpora are full of quotes that close nothing, so in TSV no quoted cell may hold a tab.
_TSV_CELL = r'(?>"(?:[^"\t]|"")*+"(?=\t|\Z)|[^\t\n]*)'
_OPEN_TSV = regex.compile(rf'(?:{_TSV_CELL}\t)*+"(?:[^"\t]|"")*+')
_MOST_LINES_IN_A_ROW = 100


class TableCorpus(Corpus):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path)
        self.encoding = marked_encoding(data := read_top(path))
        top = TextFile(unpacked(path), data.decode(self.encoding, "ignore").removeprefix("\ufeff"))
        self._languages = implied_languages(Document(top, []), settings)
        self._separator, self._width, self._columns, self._header_lines = TableFormat(*self._languages).layout(top)
        self.head = "".join(f"{line}\n" for _, line in top.lines()[: self._header_lines])

    def units(self) -> Iterator[Unit]:
        with open_lines(self.path, self.encoding) as file:
            rows = self._tsv_rows if self._separator == "\t" else self._csv_rows
            for line, row in rows(islice(enumerate(file, 1), self._header_lines, None)):
                if row.replace(self._separator, "").strip():
                    yield Unit(line, (row + "\n",))

    def segments(self, units: Sequence[Unit]) -> list[list[Segment] | None]:
        return [self._segments(self._cells(unit)) for unit in units]

    def _segments(self, cells: list[str]) -> list[Segment] | None:
        if any(map(str.strip, cells[self._width :])):
            return None
        entries = self._columns.entries(partial(_cell, cells))
        return [with_known_languages(entry.segment, *self._languages) for entry in entries]

    def _csv_rows(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        is_open = regex.compile(_OPEN_CSV.format(regex.escape(self._separator))).fullmatch
        for start, row in lines:
            while '"' in row and is_open(row):
                if len(row) > MAX_SEGMENT_CHARACTERS or not (following := next(lines, None)):
                    raise InputError(
                        'a quote in this row is never closed; write one inside a cell as ""', self.path, start
                    )
                row += "\n" + following[1]
            yield start, row

    def _tsv_rows(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
        """Lines are joined only where that makes a whole row, quoted as a spreadsheet would."""
        is_whole = regex.compile(rf"(?:{_TSV_CELL}\t){{{self._width - 1}}}{_TSV_CELL}").fullmatch
        ahead: deque[tuple[int, str]] = deque()
        while first := ahead.popleft() if ahead else next(lines, None):
            row, joined = first[1], 0
            while '"' in row and joined < _MOST_LINES_IN_A_ROW and _OPEN_TSV.fullmatch(row):
                ahead.extend(islice(lines, joined == len(ahead)))
                if joined == len(ahead):
                    break
                row, joined = f"{row}\n{ahead[joined][1]}", joined + 1
            if joined and is_whole(row):
                first = first[0], row
                ahead = deque(islice(ahead, joined, None))
            yield first

    def _cells(self, unit: Unit) -> list[str]:
        record = unit.texts[0][:-1]
        if self._separator == "\t":
            cells = ((cell, _WHOLLY_QUOTED.fullmatch(cell)) for cell in record.split("\t"))
            return [quoted[1].replace('""', '"') if quoted else cell for cell, quoted in cells]
        try:
            return next(csv.reader([record], delimiter=self._separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"this row is not valid CSV: {error}", self.path, unit.line) from error


def _cell(cells: list[str], index: int) -> MappedText:
    return verbatim(cells[index] if index < len(cells) else "", 0)
