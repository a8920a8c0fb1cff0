"""Shows users' text on a terminal: harmless, wrapped, and marked underneath."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TextIO

from mtqe_plugin.data import Span

# Controls could drive the terminal, and direction overrides could reorder the rest of the line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_LINES = 6


def printable(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def excerpt(text: str, spans: Sequence[Span], width: int) -> Iterator[tuple[str, str]]:
    """Lines of the text, each with the carets to go under it. Of a long text, the marked lines."""
    marked = {offset for span in spans for offset in range(*span)}
    lines = list(_wrapped(text, width))
    wanted = [line for line in lines if not marked.isdisjoint(line)] if len(lines) > _MOST_LINES else lines
    shown_to = 0
    for line in (wanted or lines)[:_MOST_LINES]:
        if line.start > shown_to:
            yield "…", ""
        carets = "".join(("^" if offset in marked else " ") * _width(text[offset]) for offset in line)
        yield printable(text[line.start : line.stop]), carets.rstrip()
        shown_to = line.stop
    if shown_to < len(text):
        yield "…", ""


def _wrapped(text: str, width: int) -> Iterator[range]:
    start = used = after_space = 0
    for offset, character in enumerate(text):
        used += _width(character)
        if used > width and character != " ":
            end = after_space if after_space > start else offset
            yield range(start, end)
            start, used = end, sum(map(_width, text[end : offset + 1]))
        if character in " \n":
            after_space = offset + 1
    yield range(start, len(text))


def _width(character: str) -> int:
    if _UNSAFE.match(character):
        return len(printable(character))
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
