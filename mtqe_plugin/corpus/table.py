"""A corpus in a TSV or CSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.units import Corpus, Unit, unpacked
from mtqe_plugin.data import Segment
from mtqe_plugin.documents import Document, MappedText, TextFile
from mtqe_plugin.engine.reading import MAX_SEGMENT_CHARACTERS, implied_languages, with_known_languages
from mtqe_plugin.errors import InputError
from mtqe_plugin.formats.escapes import verbatim
from mtqe_plugin.formats.table import TableFormat
from mtqe_plugin.formats.table_syntax import marked_encoding
from mtqe_plugin.metrics.streams import open_lines, read_top

_WHOLLY_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_ENDS_INSIDE_QUOTES = r'(?:(?: *"(?:[^"]|"")*" *|(?! *")[^{0}]*){0})* *"(?:[^"]|"")*'


class TableCorpus(Corpus):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path)
        self.encoding = marked_encoding(data := read_top(path))
        top = TextFile(unpacked(path), data.decode(self.encoding, "ignore").removeprefix("\ufeff"))
        self._languages = implied_languages(Document(top, []), settings)
        self._separator, self._columns, self._header_lines = TableFormat(*self._languages).layout(top)
        self._is_open = re.compile(_ENDS_INSIDE_QUOTES.format(re.escape(self._separator))).fullmatch
        self.head = "".join(f"{line}\n" for _, line in top.lines()[: self._header_lines])

    def units(self) -> Iterator[Unit]:
        """In TSV a row is a line, because corpora are full of quotes that close nothing."""
        with open_lines(self.path, self.encoding) as file:
            record, start = "", 0
            for number, line in enumerate(file, 1):
                record, start = f"{record}{line}\n", start if record else number
                if self._separator != "\t" and '"' in record and self._is_open(record):
                    if len(record) <= MAX_SEGMENT_CHARACTERS:
                        continue
                    break
                if start > self._header_lines and record.replace(self._separator, "").strip():
                    yield Unit(start, (record,))
                record = ""
        if record:
            raise InputError('a quote in this row is never closed; write a quote inside a cell as ""', self.path, start)

    def segments(self, units: Sequence[Unit]) -> list[list[Segment]]:
        rows = (self._columns.entries(partial(_cell, self._cells(unit)), blank_is_output=True) for unit in units)
        return [[with_known_languages(entry.segment, *self._languages) for entry in entries] for entries in rows]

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
