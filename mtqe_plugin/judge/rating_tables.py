"""Reads ratings from a table with a column for each rater, or with a row for each rating."""

import re
from collections import defaultdict
from pathlib import Path

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.evaluation import parse_rating
from mtqe_plugin.files import Files
from mtqe_plugin.formats.table_syntax import Cell, Table, find_header, marked_encoding, read_rows, read_table

Ratings = list[list[float | None]]

_ABOUT_THE_ITEM = re.compile(
    r"#|no\.?|(?:item|segment|seg|sentence|unit|line|row|source|target|translation|reference|systems?|rival)?"
    r"[ _-]?(?:id)?"
)
_ABOUT_THE_RATING = ("seconds", "given_at", "time", "date", "comment", "comments", "note", "notes")
_RATER = ("rater", "annotator", "judge")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}\s*$)")


def read_rating_table(path: Path) -> dict[str, Ratings]:
    """For each scale, a row for each item and a column for each rater."""
    file = Files().read(path, marked_encoding)
    table = _headless(file) or read_table(file, lambda cells: sum(map(bool, cells)) > 1)
    if not table or not table.rows:
        raise InputError("is not a table with a column for each rater; or name a file for each rater", path)
    names = [name.lower() for name in table.header]
    keys = [index for index, name in enumerate(names) if _ABOUT_THE_ITEM.fullmatch(name)]
    columns = [index for index, name in enumerate(names) if index not in keys and name not in _ABOUT_THE_RATING]
    if not (rater := next((name for name in _RATER if name in names), None)):
        ratings = [[_rating(row[index], file) for index in columns] for row in table.rows]
        if len(ratings) > 5 and [row[:1] for row in ratings] == [[number + 1] for number in range(len(ratings))]:
            raise InputError("its first column seems to number the rows; head it 'id', or remove it", path)
        return {"ratings": ratings}
    if not keys:
        raise InputError("has a row for each rating, so it needs a column headed 'item' or 'id'", path)
    return _by_rater(file, table, names.index(rater), keys, columns)


def _headless(file: TextFile) -> Table | None:
    found = find_header(file, lambda cells: sum(map(bool, cells)) > 1)
    if not found or not all(re.fullmatch(r"[-+\d.,\s]*|na|n/a", cell.text, re.IGNORECASE) for cell in found[1]):
        return None
    rows = read_rows(file, found[0])
    width = max(map(len, rows))
    return Table([f"r{index}" for index in range(width)], [row + [Cell("", 0)] * (width - len(row)) for row in rows])


def _by_rater(file: TextFile, table: Table, rater: int, keys: list[int], columns: list[int]) -> dict[str, Ratings]:
    names = [name.lower() for name in table.header]
    given: dict[str, dict[tuple[str, ...], dict[str, float | None]]] = defaultdict(lambda: defaultdict(dict))
    for row in table.rows:
        who, item = row[rater].text.strip().lower(), tuple(row[index].text.strip() for index in keys)
        for index in (index for index in columns if index != rater and names[index] != "scale"):
            scale = row[names.index("scale")].text.strip().lower() if "scale" in names else names[index]
            if who in given[scale][item]:
                raise file.error(row[index].start, f"'{who}' has rated this item before; keep one rating")
            given[scale][item][who] = _rating(row[index], file)
    raters = sorted({who for items in given.values() for item in items.values() for who in item})
    return {scale: [list(map(item.get, raters)) for item in items.values()] for scale, items in given.items()}


def _rating(cell: Cell, file: TextFile) -> float | None:
    return parse_rating(_DECIMAL_COMMA.sub(".", cell.text), file, cell.start)
