"""A corpus in a TMX translation memory. It is cut at the ends of its units, and each part is parsed alone."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.corpus.units import Corpus, Unit
from mtqe_plugin.data import Segment, Span
from mtqe_plugin.documents import Entry, TextFile
from mtqe_plugin.engine.reading import with_known_languages
from mtqe_plugin.errors import InputError
from mtqe_plugin.formats.tmx import TmxFormat
from mtqe_plugin.formats.xml_tree import xml_encoding
from mtqe_plugin.streams import open_lines, read_top

MAX_UNIT_CHARACTERS = 10**7

_BLOCK = 2**18
# An unfinished comment runs to the end of the block, and so hides what only looks like the end of a unit.
_LANDMARK = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|(?P<cut></tu\s*>|<body\s*>)", re.DOTALL)
_CLOSING = "</body></tmx>"


class MemoryCorpus(Corpus):
    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__(path)
        self.encoding = xml_encoding(read_top(path))
        self._format = TmxFormat(settings.source_lang)

    def units(self) -> Iterator[Unit]:
        self.head, rest, line = "", "", 1
        with open_lines(self.path, self.encoding) as file:
            while block := file.read_block(_BLOCK):
                rest, start = rest + block, 0
                for end in (match.end() for match in _LANDMARK.finditer(rest) if match["cut"]):
                    text, start = rest[start:end], end
                    if self.head:
                        yield Unit(line + _blank_lines_before(text), (text,))
                    else:
                        self.head = text
                    line += text.count("\n")
                if len(rest := rest[start:]) > MAX_UNIT_CHARACTERS:
                    message = f"no unit ends within the limit of {MAX_UNIT_CHARACTERS:,} characters; is this TMX?"
                    raise InputError(message, self.path, line)
        self._parse(rest, line)
        self.tail = rest

    def segments(self, units: Sequence[Unit]) -> list[list[Segment]]:
        texts = [unit.texts[0] for unit in units]
        starts = list(accumulate(map(len, texts), initial=len(self.head)))
        found: list[list[Segment]] = [[] for _ in units]
        for entry in self._parse("".join(texts) + _CLOSING, units[0].line - _blank_lines_before(texts[0])):
            index = bisect_right(starts, entry.target.raw_span(Span(0, 0)).start) - 1
            found[index].append(with_known_languages(entry.segment, None, None))
        return found

    def _parse(self, text: str, line: int) -> list[Entry]:
        """`line` is where the text begins in the file."""
        try:
            return self._format.parse(TextFile(self.path, self.head + text), None).entries
        except InputError as error:
            if error.line and error.line > (head_lines := self.head.count("\n")):
                error.line += line - head_lines - 1
            raise


def _blank_lines_before(text: str) -> int:
    return text.count("\n", 0, len(text) - len(text.lstrip()))
