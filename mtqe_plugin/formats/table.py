"""CSV and TSV: a source column, and one or more of translations."""

import re
from collections import Counter
from dataclasses import dataclass

from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.formats.columns import Columns, find_columns, is_prose
from mtqe_plugin.formats.conventions import places
from mtqe_plugin.formats.keyed import is_key
from mtqe_plugin.formats.table_syntax import (
    SEPARATORS,
    Cell,
    find_header,
    fitted,
    marked_encoding,
    read_rows,
    read_table,
    top_rows,
)

_WORD = re.compile(r"[^\W\d_]")
_NO_COLUMNS = (
    "has no columns of translations; name them 'source' and 'target', or by their languages. "
    "Two columns need no names if the target language is given"
)


@dataclass(frozen=True)
class TableFormat:
    source_lang: str | None = None
    target_lang: str | None = None

    def with_languages(self, source_lang: str | None, target_lang: str | None) -> "TableFormat":
        return TableFormat(source_lang, target_lang)

    def encoding(self, data: bytes) -> str:
        return marked_encoding(data)

    def recognize(self, top: TextFile) -> None:
        if not find_header(top, self._is_header) and not self._unnamed_columns(top):
            raise NotTranslationError(_NO_COLUMNS, top.path)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        if (table := read_table(file, self._is_header)) and (columns := self._columns(table.header)):
            rows = table.rows
        elif unnamed := self._unnamed_columns(file):
            separator, width, columns = unnamed
            rows = read_rows(file, separator)
            first = next((index for index, row in enumerate(rows) if sum(bool(c.raw) for c in row) > 1), 0)
            rows = [fitted(row, width, file, separator) for row in rows[first:]]
        else:
            raise NotTranslationError(_NO_COLUMNS, file.path)
        entries = [entry for row in rows for entry in _entries(columns, row)]
        return bilingual_document(file, entries, columns, is_expected=bool(table and self.target_lang))

    def layout(self, top: TextFile) -> tuple[str, int, Columns, int]:
        """The separator, the width, the columns, and the number of lines down to the header."""
        unnamed = self._unnamed_columns(top)
        if found := find_header(top, self._is_header):
            separator, header = found
            # A corpus without a header may well have a row such as "English, French".
            above = [row for row in top_rows(top, separator) if row[0].start < header[0].start]
            is_data = unnamed and any(len(row) == len(header) and all(cell.raw for cell in row) for row in above)
            if not is_data and (columns := self._columns([cell.text.strip() for cell in header])):
                return separator, len(header), columns, top.position(header[-1].start).line
        if not unnamed:
            raise NotTranslationError(_NO_COLUMNS, top.path)
        return *unnamed, 0

    def _columns(self, names: list[str]) -> Columns | None:
        return find_columns(tuple(names), self.source_lang, self.target_lang)

    def _is_header(self, names: list[str]) -> bool:
        return self._columns(names) is not None

    def _unnamed_columns(self, file: TextFile) -> tuple[str, int, Columns] | None:
        """The separator, the width, and the two columns of text that a table without a header has."""
        in_locale_folder = any(place.is_certain for place in places(file.path))
        if not (self.target_lang or in_locale_folder):
            return None
        for separator in "\t" if file.path.suffix.lower() != ".csv" else SEPARATORS:
            rows = top_rows(file, separator)
            for width, count in Counter(len(row) for row in rows if len(row) > 1).most_common(1):
                cells = zip(*(row for row in rows if len(row) == width), strict=True)
                texts = [index for index, column in enumerate(cells) if _holds_text(column)]
                if len(texts) == 2 and 2 * count > len(rows):
                    return separator, width, Columns((texts[0], None), ((texts[1], None),), {})
        return None


def _entries(columns: Columns, row: list[Cell]) -> list[Entry]:
    return list(columns.entries(lambda index: row[index].mapped()))


def _holds_text(column: tuple[Cell, ...]) -> bool:
    filled = [cell.raw.strip() for cell in column if cell.raw.strip()]
    return 2 * sum(bool(_WORD.search(text)) and not is_key(text) for text in filled) > len(filled)


def bilingual_document(file: TextFile, entries: list[Entry], columns: Columns, *, is_expected: bool) -> Document:
    """`is_expected` says that the user gave a language for this file."""
    has_words = columns.names_languages and any(_WORD.search(entry.segment.source) for entry in entries[:1000])
    if entries and not (is_expected or has_words or is_prose(entries)):
        message = "seems to hold names or numbers, not translations; give its languages to have it checked"
        raise NotTranslationError(message, file.path)
    return Document(file, entries, notes=columns.notes)
