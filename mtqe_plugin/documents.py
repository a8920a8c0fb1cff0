"""Files as text, and the maps from a segment's text back to its place in the file."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.data import Finding, Segment, Span
from mtqe_plugin.errors import InputError


class Position(NamedTuple):
    """From 1, in code points."""

    line: int
    column: int


@dataclass(frozen=True)
class TextFile:
    """A decoded file, without its byte-order mark and with its line ends as they were."""

    path: Path
    text: str

    @cached_property
    def line_starts(self) -> list[int]:
        # Like `wc -l`, a stray CR or U+2028 ends no line, unless the file knows only CR.
        line_end = "\n" if "\n" in self.text else "\r"
        return [0, *(match.end() for match in re.finditer(line_end, self.text))]

    def lines(self) -> list[tuple[int, str]]:
        """Each line's offset and text."""
        bounds = zip(self.line_starts, [*self.line_starts[1:], len(self.text)], strict=True)
        return [(start, self.text[start:end].rstrip("\r\n")) for start, end in bounds if start < end]

    def position(self, offset: int) -> Position:
        line = bisect_right(self.line_starts, offset)
        return Position(line, offset - self.line_starts[line - 1] + 1)

    def error(self, offset: int, message: str) -> InputError:
        return InputError(message, self.path, *self.position(offset))


class MappedText:
    """A string that is put together from pieces of a file, and remembers where they stood."""

    __slots__ = ("_anchor", "_pieces", "_raw", "_starts")

    def __init__(self, anchor: int) -> None:
        """`anchor` is the place in the file to point at while the string is empty."""
        self._anchor = anchor
        self._pieces: list[str] = []
        self._raw: list[tuple[int, int]] = []
        self._starts = [0]

    def append(self, piece: str, raw_start: int, raw_end: int | None = None) -> None:
        """Give `raw_end` where the file spells the piece differently: an escape, entity or tag."""
        if piece:
            self._pieces.append(piece)
            self._raw.append((raw_start, raw_start + len(piece) if raw_end is None else raw_end))
            self._starts.append(self._starts[-1] + len(piece))

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def raw_span(self, span: Span) -> Span:
        """The part of the file that spells `span` of the string."""
        if not self._pieces:
            return Span(self._anchor, self._anchor)
        first = min(bisect_right(self._starts, span.start), len(self._pieces)) - 1
        start = self._raw_offset(first, span.start)
        if span.end <= span.start:
            return Span(start, start)
        return Span(start, self._raw_offset(bisect_left(self._starts, span.end) - 1, span.end, is_end=True))

    def _raw_offset(self, index: int, offset: int, *, is_end: bool = False) -> int:
        raw_start, raw_end = self._raw[index]
        if raw_end - raw_start == len(self._pieces[index]):
            return raw_start + offset - self._starts[index]
        return raw_end if is_end or offset == self._starts[-1] else raw_start


@dataclass(frozen=True)
class Entry:
    """A segment in its file. `source` maps into the document's source file."""

    segment: Segment
    source: MappedText
    target: MappedText
    key: str | None = None  # the PO context, the XLIFF unit's id, or the message's key
    faults: tuple[Finding, ...] = ()  # what only its format can see


@dataclass(frozen=True)
class Document:
    file: TextFile
    entries: list[Entry]
    source_file: TextFile | None = None  # where the sources are in a file of their own
    usual_source_lang: str | None = None  # the format's convention, if nothing else says
    notes: tuple[str, ...] = ()
    is_partial: bool = False  # entries in other languages were left out
