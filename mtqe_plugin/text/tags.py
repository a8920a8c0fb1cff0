"""The tags of a string, told apart from prose in angle brackets such as `<file>`."""

import re
from typing import NamedTuple

from mtqe_plugin.data import Span

MARKDOWN_LINK = re.compile(
    r"""(?<![\x00-\x7f](?<=\w))\[(?:[^\[\]\n]|\[[^\[\]\n]{0,200}\]){0,300}\]"""
    r"""\((?P<address>(?=[^\s()]{0,500}[/.#:%{$])(?:[^\s()]|\([^\s()]{0,100}\)){1,500})(?: "[^"]{0,200}")?\)"""
)

_VALUE = r""""[^"<]*"|'[^'<]*'|[^\s"'<>]+"""
_ATTRIBUTE = re.compile(rf"([\w:.-]+)\s*=\s*({_VALUE})")
# After one attribute with a value, anything goes: templates put placeholders among them.
_TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>[A-Za-z\u00c0-\uffff][\w.-]{0,40}(?::\w{1,40})?|\d{1,3})"
    r"""(?P<attributes>(?:\s+[\w-]{1,20}){0,2}\s+(?:[\w:.-]{1,40}\s*=|[%{])(?:"[^"<]{0,1000}"|[^<>]){0,1000}?)?"""
    r"\s*(?P<empty>/?)>"
)
_VOID = frozenset({"br", "hr", "img", "wbr", "input"})
_END_OPTIONAL = frozenset({"p", "li"})
_XLIFF_CODES = frozenset({"g", "pc", "bpt", "ept", "bx", "ex", "sc", "ec", "it"})
XLIFF_ENDS = {"ept": "bpt", "ex": "bx", "ec": "sc"}
# The first two are placeholders, and Android's note to translators never reaches the program.
_NOT_MARKUP = frozenset({"x", "ph", "xliff:g"})


class Tag(NamedTuple):
    name: str
    text: str
    span: Span
    attributes: dict[str, str]
    is_closing: bool
    is_empty: bool

    @property
    def key(self) -> str:
        """XLIFF's codes differ by their id."""
        return (
            f"{self.name} {self.attributes['id']}"
            if self.name in _XLIFF_CODES and "id" in self.attributes
            else self.name
        )


def codes_of_the_unit(flags: frozenset[str]) -> set[str]:
    """The ids of XLIFF codes that may move between the segments of this one's unit."""
    return {flag.partition(":")[2] for flag in flags if flag.startswith("unit-code:")}


def read_tags(source: str, target: str) -> tuple[list[Tag], list[Tag]]:
    """A bare `<name>` is a tag only if one of the two strings closes it or gives it attributes."""
    sides = [[_tag(match) for match in _TAG.finditer(text)] for text in (source, target)]
    real = {tag.name for tags in sides for tag in tags if tag.is_closing or tag.is_empty or tag.attributes}
    real -= _NOT_MARKUP
    return [tag for tag in sides[0] if tag.name in real], [tag for tag in sides[1] if tag.name in real]


def _tag(match: re.Match[str]) -> Tag:
    name = match["name"].lower()
    attributes = {key.lower(): _unquoted(value) for key, value in _ATTRIBUTE.findall(match["attributes"] or "")}
    is_void = name in _VOID and (name != "input" or bool(attributes))
    return Tag(
        name,
        match[0],
        Span(*match.span()),
        attributes,
        bool(match["closing"]) and not is_void,
        bool(match["empty"]) or is_void,
    )


def _unquoted(value: str) -> str:
    return value[1:-1] if value[0] in "\"'" else value


def unpaired(tags: list[Tag]) -> list[Tag]:
    """The first tag that closes what is not open, or else those that stay open."""
    opened: list[Tag] = []
    ended: dict[tuple[str, str | None], Tag] = {}
    started = set()
    for tag in tags:
        code = XLIFF_ENDS.get(tag.name, tag.name), tag.attributes.get("id")
        if tag.name in XLIFF_ENDS:
            ended.setdefault(code, tag._replace(is_closing=True))
        elif tag.name in XLIFF_ENDS.values():
            if code in ended and code not in started:
                return [ended[code]]
            started.add(code)
        elif tag.is_closing:
            while opened and opened[-1].name != tag.name and opened[-1].name in _END_OPTIONAL:
                opened.pop()
            if not opened or opened.pop().name != tag.name:
                return [tag]
        elif not tag.is_empty:
            opened.append(tag)
    closed = {tag.name for tag in tags if tag.is_closing}
    return [tag for tag in opened if tag.name not in _END_OPTIONAL or tag.name in closed]
