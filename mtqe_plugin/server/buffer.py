"""An editor's text, and its positions in the encoding that the editor counts in."""

import re
from bisect import bisect_right
from typing import NamedTuple

from lsprotocol.types import Position, Range
from rapidfuzz.distance import Postfix, Prefix

from mtqe_plugin.data import Span

# The protocol's line ends. pygls would also end a line at U+2028, and split the whole text at each edit.
_LINE_END = re.compile(r"\r\n?|\n")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Edit(NamedTuple):
    """The text from `start` to `old_end` now runs to `new_end`."""

    start: int
    old_end: int
    new_end: int


class Buffer:
    def __init__(self, text: str, encoding: str) -> None:
        self._codec, self._unit = _CODECS[encoding]
        self.text, self._line_starts = "", [0]
        self._counted = (0, 0)  # an offset and its character, so that a long line is measured only once
        self.replace(None, text)

    def replace(self, where: Range | None, new: str) -> Edit:
        """Without a range, the whole text. The edit leaves out what stayed the same at either end."""
        start, end = sorted(map(self.offset, (where.start, where.end))) if where else (0, len(self.text))
        old, new = self.text[start:end], _LONE_SURROGATE.sub("\ufffd", new)
        same_start = Prefix.similarity(old, new)
        same_end = Postfix.similarity(old[same_start:], new[same_start:])
        edit = Edit(start + same_start, end - same_end, start + len(new) - same_end)
        self.text = self.text[:start] + new + self.text[end:]
        self._index_lines(edit)
        return edit

    def _index_lines(self, edit: Edit) -> None:
        # From a character earlier to one later, because an edit may join or part a CR and an LF.
        before = self._line_starts[: bisect_right(self._line_starts, max(edit.start - 1, 0))]
        after = self._line_starts[bisect_right(self._line_starts, edit.old_end + 1) :]
        ends = _LINE_END.finditer(self.text, max(edit.start - 1, 0), edit.new_end + 2)
        growth = edit.new_end - edit.old_end
        between = [match.end() for match in ends if match.end() <= edit.new_end + 1]
        self._line_starts = [*before, *between, *(start + growth for start in after)]
        self._counted = (0, 0)

    def line(self, number: int) -> Span:
        """From 0, without its line end."""
        if number >= len(self._line_starts) - 1:
            return Span(self._line_starts[-1] if number < len(self._line_starts) else len(self.text), len(self.text))
        start, end = self._line_starts[number : number + 2]
        return Span(start, end - (2 if self.text.endswith("\r\n", start, end) else 1))

    def line_at(self, offset: int) -> Span:
        return self.line(bisect_right(self._line_starts, offset) - 1)

    def offset(self, position: Position) -> int:
        line = self.line(position.line)
        units = line.of(self.text).encode(self._codec)[: position.character * self._unit]
        return line.start + len(units.decode(self._codec, "ignore"))

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset) - 1
        start, character = self._counted
        if bisect_right(self._line_starts, start) - 1 != line:
            start, character = self._line_starts[line], 0
        units = len(self.text[min(start, offset) : max(start, offset)].encode(self._codec)) // self._unit
        self._counted = offset, character + (units if offset >= start else -units)
        return Position(line, self._counted[1])

    def range(self, span: Span) -> Range:
        return Range(self.position(span.start), self.position(span.end))
