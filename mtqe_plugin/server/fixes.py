"""Spells a finding's replacement as its file needs it, and proves that by reading the result."""

from collections.abc import Iterator
from itertools import product
from xml.sax.saxutils import escape

from mtqe_plugin.data import Finding, Span
from mtqe_plugin.server.reader import Reader
from mtqe_plugin.server.rows import Row

_BACKSLASHES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_QUOTINGS = [
    str.maketrans(table) for table in ({}, _BACKSLASHES, _BACKSLASHES | {"'": "\\'"}, {'"': '""'}, {"'": "''"})
]


def safe_fix(reader: Reader, text: str, row: Row, finding: Finding) -> tuple[Span, str] | None:
    """The part of the file to replace, and with what."""
    if finding.replacement is None or len(finding.spans) != 1:
        return None
    (span,), target = finding.spans, row.job.segment.target
    meant = target[: span.start] + finding.replacement + target[span.end :]
    raw = row.in_target(span)
    for spelling in dict.fromkeys(_spellings(finding.replacement)):
        entry = reader.entry_at(text[: raw.start] + spelling + text[raw.end :], row.in_target().start)
        if entry and entry.segment.target == meant and len(entry.faults) <= len(row.entry.faults):
            return raw, spelling
    return None


def _spellings(replacement: str) -> Iterator[str]:
    for text, quoting in product((replacement, escape(replacement)), _QUOTINGS):
        yield text.translate(quoting)
