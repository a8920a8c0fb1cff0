"""An XML tree whose tags and text know their offsets in the file."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.formats.ignores import NO_FLAGS, ignore_flags

MAX_DEPTH = 100

_DECLARED_ENCODING = re.compile(rb"""(?:\xef\xbb\xbf)?<\?xml[^>]{0,80}?encoding\s*=\s*["']([\w.:-]+)""")
_TAG = re.compile(r"""<[^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>""")
_LINE_END = re.compile(r"[ \t]*[\r\n]")
# Where formats keep remarks on an entry.
_NOTES = frozenset({"note", "notes", "comment", "extracomment", "translatorcomment", "prop", "Comment"})
_PLAINER = {
    expat.errors.XML_ERROR_NO_ELEMENTS: ("the file ends too early", ""),
    expat.errors.XML_ERROR_INVALID_TOKEN: ("a stray character", "; write a bare & as &amp; and < as &lt;"),
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: (
        "undefined entity",
        "; write the character itself, or its number: &#160;",
    ),
}


class Text(NamedTuple):
    value: str
    start: int
    end: int


@dataclass(slots=True)
class Element:
    """`start` to `content_start` is the opening tag, `content_end` to `end` the closing one."""

    name: str  # without its prefix
    attributes: dict[str, str]
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    children: list["Element | Text"] = field(default_factory=list)
    ignored: frozenset[str] = NO_FLAGS  # by `mtqe: ignore` in its comments and notes

    def elements(self) -> Iterator["Element"]:
        return iter([child for child in self.children if isinstance(child, Element)])

    @property
    def all_ignored(self) -> frozenset[str]:
        """With what is said of its children: a comment inside an entry is about the entry."""
        return self.ignored.union(*(child.ignored for child in self.children if isinstance(child, Element)))

    def find(self, name: str) -> "Element | None":
        for child in self.children:
            if isinstance(child, Element) and child.name == name:
                return child
        return None


def mapped_content(element: Element, spelt: Callable[[Element], str | None]) -> MappedText:
    """Its text. An inner element reads as `spelt` says, or where that is None as its own content."""
    mapped = MappedText(element.content_start if element.children else element.start)
    waiting = element.children[::-1]
    while waiting:
        if isinstance(node := waiting.pop(), Text):
            mapped.append(*node)
        elif (text := spelt(node)) is None:
            waiting += node.children[::-1]
        else:
            mapped.append(text, node.start, node.end)
    return mapped


def xml_encoding(data: bytes) -> str:
    """As the XML specification lays down: the byte-order mark, the declaration, or UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "UTF-16"
    declared = _DECLARED_ENCODING.match(data)
    # A declaration that can be read as ASCII is not UTF-16, though .NET often writes so.
    return declared[1].decode() if declared and declared[1].lower() != b"utf-16" else "UTF-8"


def parse_xml(file: TextFile) -> Element:
    return _TreeBuilder(file).build()


class _TreeBuilder:
    def __init__(self, file: TextFile) -> None:
        self._file, self._text = file, file.text
        # Blank lines before the declaration harm nothing, but expat refuses them.
        self._offset = len(file.text) - len(file.text.lstrip())
        self._data, self._byte_offset = file.text[self._offset :].encode(), 0
        self._open = [Element("", {}, 0, 0)]
        self._in_cdata = False
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.specified_attributes = True  # A DTD's default, copied to every element, would be a bomb.
        self._has_directives, self._ignored = bool(ignore_flags(file.text)), NO_FLAGS
        if self._has_directives:
            parser.CommentHandler = self._comment
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def build(self) -> Element:
        try:
            self._parser.Parse(self._data, True)
        except expat.ExpatError as error:
            offset = self._offset_at(max(self._parser.ErrorByteIndex, self._byte_offset))
            inside = f" inside <{self._open[-1].name}>" if len(self._open) > 1 else ""
            cause = expat.ErrorString(error.code)
            cause, advice = _PLAINER.get(cause, (cause, ""))
            raise self._file.error(offset, f"is not valid XML: {cause}{inside}{advice}") from error
        return next(self._open[0].elements())

    def _offset_at(self, byte_offset: int) -> int:
        """Expat counts bytes. Events come in order, so each byte is decoded once."""
        self._offset += len(self._data[self._byte_offset : byte_offset].decode(errors="ignore"))
        self._byte_offset = byte_offset
        return self._offset

    def _tag_end(self, start: int) -> int:
        tag = _TAG.match(self._text, start)
        return tag.end() if tag else start

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        start = self._offset_at(self._parser.CurrentByteIndex)
        if len(self._open) > MAX_DEPTH:
            raise self._file.error(start, f"elements are nested deeper than the limit of {MAX_DEPTH}")
        element = Element(name.rpartition(":")[2], attributes, start, self._tag_end(start))
        self._open[-1].children.append(element)
        self._open.append(element)
        if self._ignored:
            element.ignored, self._ignored = self._ignored, NO_FLAGS

    def _end(self, name: str) -> None:
        element = self._open.pop()
        if self._text[element.content_start - 2] == "/":
            element.content_end = element.end = element.content_start
        else:
            element.content_end = self._offset_at(self._parser.CurrentByteIndex)
            element.end = self._tag_end(element.content_end)
        if self._has_directives:
            element.ignored, self._ignored = element.ignored | self._ignored, NO_FLAGS
            if element.name in _NOTES:
                self._open[-1].ignored |= element.ignored | ignore_flags(mapped_content(element, lambda _: "").text)

    def _comment(self, text: str) -> None:
        """It is about the element that it follows at the end of a line, or else the next, or else the one around it."""
        start = self._offset_at(self._parser.CurrentByteIndex)
        before = next((node for node in self._open[-1].children[:-3:-1] if isinstance(node, Element)), None)
        ends_line = _LINE_END.match(self._text, self._text.index("-->", start + 4) + 3)
        if before and ends_line and start - before.end < 200 and not self._text[before.end : start].strip(" \t"):
            before.ignored |= ignore_flags(text)
        else:
            self._ignored |= ignore_flags(text)

    def _characters(self, value: str) -> None:
        # Expat reports each entity and each line end on its own.
        start = self._offset_at(self._parser.CurrentByteIndex)
        if self._text[start] == "&" and not self._in_cdata:
            end = self._text.index(";", start) + 1
        else:
            end = start + len(value) + self._text.startswith("\r\n", start)
        self._open[-1].children.append(Text(value, start, end))

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        offset = self._offset_at(self._parser.CurrentByteIndex)
        raise self._file.error(offset, f"uses the custom entity '{name}'; mtqe expands none, so write its text out")
