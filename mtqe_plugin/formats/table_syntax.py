"""CSV and TSV as spreadsheets save them and people type them: the header, and cells that know their places."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.errors import InputError

MAX_ROWS_ABOVE_HEADER = 20
MAX_COLUMNS = 500
SEPARATORS = "\t,;|"

_HEADER_CHARACTERS = 2**16
_QUOTED = r'[ ]*"(?P<quoted>[^"]*(?:""[^"]*)*)"[ ]*'
_RESPELT = re.compile(r'""|\r\n?')


class Cell(NamedTuple):
    raw: str  # without its quotes
    start: int
    is_quoted: bool = False

    @property
    def text(self) -> str:
        return self.mapped().text if self.is_quoted else self.raw

    def mapped(self) -> MappedText:
        mapped, done = MappedText(self.start), 0
        for respelt in _RESPELT.finditer(self.raw) if self.is_quoted else ():
            mapped.append(self.raw[done : respelt.start()], self.start + done)
            done = respelt.end()
            mapped.append('"' if respelt[0] == '""' else "\n", self.start + respelt.start(), self.start + done)
        mapped.append(self.raw[done:], self.start + done)
        return mapped


class Table(NamedTuple):
    header: list[str]  # stripped
    rows: list[list[Cell]]  # those below the header that are not blank, each as wide as the header


def marked_encoding(data: bytes) -> str:
    """UTF-16 where a byte-order mark says so, as in Excel's "Unicode Text"; otherwise UTF-8."""
    return "UTF-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "UTF-8"


def read_table(file: TextFile, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts, with whichever separator makes it so."""
    if not (found := find_header(file, is_header)):
        return None
    separator, header = found
    while len(header) > MAX_COLUMNS and not header[-1].raw:  # A spreadsheet may save thousands of empty columns.
        header.pop()
    rows = [row for row in read_rows(file, separator) if row[0].start > header[-1].start]
    names = [cell.text.strip() for cell in header]
    is_padded = any(cell.raw.startswith(" ") for cell in header[1:])
    return Table(
        names,
        [
            fitted([_unpadded(cell) for cell in row] if is_padded else row, len(names), file, separator)
            for row in rows
            if [cell.raw.strip() for cell in row] != names
        ],
    )


def find_header(file: TextFile, is_header: Callable[[list[str]], bool]) -> tuple[str, list[Cell]] | None:
    """The separator, and the header's cells. It reads only the top of the file."""
    tops = [(separator, top_rows(file, separator)) for separator in SEPARATORS]
    candidates = [(separator, row) for separator, rows in tops for row in rows]
    # The highest row first; of its readings, the one with the most cells.
    for separator, row in sorted(
        candidates, key=lambda found: (found[1][0].start - found[1][0].is_quoted, -len(found[1]))
    ):
        if is_header([cell.text.strip() for cell in row]):
            return separator, row
    return None


def top_rows(file: TextFile, separator: str) -> list[list[Cell]]:
    """The first rows that are not blank, whatever their quotes."""
    top = TextFile(file.path, file.text[:_HEADER_CHARACTERS])
    return list(islice(_rows(top, separator, _QUOTED, lenient=True), MAX_ROWS_ABOVE_HEADER + 1))


def read_rows(file: TextFile, separator: str) -> list[list[Cell]]:
    """Every row that is not blank."""
    if separator != "\t":
        return list(_rows(file, separator, _QUOTED))
    # Most programs write TSV with no quoting. A spreadsheet quotes every cell that holds a quote.
    with suppress(InputError):
        rows = list(_rows(file, separator, _QUOTED))
        width = max(map(len, rows), default=0)
        if not any(
            "\t" in cell.raw and len(row) != width if cell.is_quoted else '"' in cell.raw
            for row in rows
            for cell in row
        ):
            return rows
    return list(_rows(file, separator, "(?P<quoted>(?!))", lenient=True))


def _rows(file: TextFile, separator: str, quoted: str, *, lenient: bool = False) -> Iterator[list[Cell]]:
    ends = re.escape(separator) + ("\n" if "\n" in file.text else "\r")
    cells = re.compile(rf"(?:{quoted}|(?P<plain>[^{ends}]*))(?P<end>\r*[{ends}]|\r*\Z)")
    row: list[Cell] = []
    for match in cells.finditer(file.text):
        if (raw := match["plain"]) is None:
            row.append(Cell(match["quoted"], match.start("quoted"), is_quoted=True))
        elif lenient or not raw.lstrip(" ").startswith('"'):
            row.append(Cell(raw.rstrip("\r"), match.start()))
        else:
            message = 'this cell\'s opening quote has no closing one at its end; write a quote inside it as ""'
            raise file.error(match.start(), message)
        if match["end"] != separator:
            if any(cell.raw.strip() for cell in row):
                yield row
            row = []


def _unpadded(cell: Cell) -> Cell:
    return cell if cell.is_quoted else Cell(cell.raw.strip(), cell.start + len(cell.raw) - len(cell.raw.lstrip()))


def fitted(row: list[Cell], width: int, file: TextFile, separator: str) -> list[Cell]:
    if width > MAX_COLUMNS:
        raise file.error(row[0].start, f"the table is wider than the limit of {MAX_COLUMNS} columns")
    if extra := next((cell for cell in row[width:] if cell.raw.strip()), None):
        name = "a tab" if separator == "\t" else f"'{separator}'"
        message = f"this row has more cells than the table's {width}; put a cell that holds {name} in double quotes"
        raise file.error(extra.start, message)
    return row[:width] + [Cell("", row[-1].start + len(row[-1].raw))] * (width - len(row))
