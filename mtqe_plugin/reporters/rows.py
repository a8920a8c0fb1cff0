"""Users' text in a row of output that a program or a spreadsheet reads."""

import json
import re
from collections.abc import Iterable

from mtqe_plugin.reporters.terminal import printable

# Some readers end a line at these three, and UTF-8 has no lone surrogates.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: str) -> str:
    """The apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def json_line(record: object) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def tsv_row(values: Iterable[object]) -> str:
    return "\t".join(map(_cell, values))


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    text = as_text(value)
    return '"' + printable(text).replace('"', '""') + '"' if '"' in text else printable(text)
