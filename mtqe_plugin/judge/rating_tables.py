"""Reads ratings from a table with a column for each rater, or with a row for each rating."""

import logging
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.evaluation import parse_rating
from mtqe_plugin.files import Files
from mtqe_plugin.formats.table_syntax import Cell, Table, find_header, marked_encoding, read_rows, read_table

Ratings = list[list[float | None]]

_ABOUT_THE_ITEM = re.compile(
    r"#|no\.?|index|idx|key|.*[ _-]id|"
    r"(?:item|segment|seg|sentence|sent|unit|line|row|source|target|translation|reference|systems?|rival)?(?:id)?"
)
_NO_RATING = re.compile(r"seconds|given_at|time|date|comments?|notes?|mean|average|avg|median|sum|total|std|sd")
_RATER = re.compile(r"(?:rater|annotator|judge|worker|user|evaluator|reviewer|coder)[ _-]?(?:id|name)?")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}\s*$)")


def read_rating_table(path: Path) -> dict[str, Ratings]:
    """For each scale, a row for each item and a column for each rater."""
    file = Files().read(path, marked_encoding)
    table = _headless(file) or read_table(file, lambda cells: sum(map(bool, cells)) > 1)
    if not table or not table.rows:
        raise InputError("is not a table with a column for each rater; or name a file for each rater", path)
    names = [name.lower() for name in table.header]
    rater = next((index for index, name in enumerate(names) if _RATER.fullmatch(name)), None)
    keys = [index for index, name in enumerate(names) if index != rater and _ABOUT_THE_ITEM.fullmatch(name)]
    columns = [
        index
        for index, name in enumerate(names)
        if index not in (*keys, rater)
        and not _NO_RATING.fullmatch(name)
        and any(re.search(r"\d", row[index].text) for row in table.rows)
    ]
    if not columns:
        raise InputError("has no column of numbers to take as ratings", path)
    if rater is not None:
        if not keys:
            raise InputError("has a row for each rating, so it needs a column headed 'item' or 'id'", path)
        return _by_rater(file, table, rater, keys, columns)
    ids = [index for index in keys if names[index] not in ("source", "target", "translation", "reference", "system")]
    if ids and 2 * len({tuple(row[index].text for index in keys) for row in table.rows}) <= len(table.rows):
        raise InputError("has several rows for each item; head the column that says who rated 'rater'", path)
    ratings = [[_rating(row[index], file) for index in columns] for row in table.rows]
    firsts = [row[0] for row in ratings]
    if len(firsts) > 5 and firsts == [(firsts[0] or 0) + number for number in range(len(firsts))]:
        raise InputError("its first column seems to number the rows; head it 'id', or remove it", path)
    logging.getLogger(__name__).info("the raters' columns: %s", ", ".join(table.header[index] for index in columns))
    return {"ratings": ratings}


def _headless(file: TextFile) -> Table | None:
    found = find_header(file, lambda cells: sum(map(bool, cells)) > 1)
    if not found or not all(re.fullmatch(r"[-+\d.,\s]*|na|n/a", cell.text, re.IGNORECASE) for cell in found[1]):
        return None
    rows = read_rows(file, found[0])
    width = max(map(len, rows))
    return Table([str(index + 1) for index in range(width)], [row + [Cell("", 0)] * (width - len(row)) for row in rows])


def _by_rater(file: TextFile, table: Table, rater: int, keys: list[int], columns: list[int]) -> dict[str, Ratings]:
    names = [name.lower() for name in table.header]
    given: dict[str, dict[tuple[str, ...], dict[str, float | None]]] = defaultdict(lambda: defaultdict(dict))
    for row in table.rows:
        who, item = _plain(row[rater]).casefold(), tuple(_plain(row[index]) for index in keys)
        if not who or not any(item):
            raise file.error(row[rater].start, f"this row names no {'item' if who else 'rater'}")
        for index in (index for index in columns if names[index] != "scale"):
            scale = row[names.index("scale")].text.strip().lower() if "scale" in names else names[index]
            if who in given[scale][item]:
                raise file.error(row[index].start, f"'{who}' has rated this item before; keep one rating")
            given[scale][item][who] = _rating(row[index], file)
    raters = sorted({who for items in given.values() for item in items.values() for who in item})
    return {scale: [list(map(item.get, raters)) for item in items.values()] for scale, items in given.items()}


def _plain(cell: Cell) -> str:
    return unicodedata.normalize("NFKC", cell.text).strip()


def _rating(cell: Cell, file: TextFile) -> float | None:
    return parse_rating(_DECIMAL_COMMA.sub(".", cell.text), file, cell.start)
