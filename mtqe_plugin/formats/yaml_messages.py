"""Messages in YAML: Rails' under a language at the top, or Symfony's and others' without one."""

import re

import yaml

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.formats.escapes import verbatim
from mtqe_plugin.formats.ignores import LineComments
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat
from mtqe_plugin.formats.nested import Node, nested_catalogue
from mtqe_plugin.yaml_tree import compose

_NULLS = ("", "~", "null", "Null", "NULL")
_NO_TEXT = re.compile(r"true|false|-?[\d_.]+|:[\w.]+")
# These say how Rails writes numbers, dates and lists.
_RAILS_SETTINGS = re.compile(
    r"number\.(?!.*\bunits\.)|(?:date|time|datetime)\.(?:formats|order)\b|support\.array\.|i18n\."
)
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_BLOCK_HEADER = re.compile(r"[^\r\n]*")
_PIECES = {
    '"': re.compile(r"\\(?:x\w\w|u\w{4}|U\w{8}|.)|[^\s\\]+", re.DOTALL),
    "'": re.compile(r"''|[^\s']+"),
}
_WORDS = re.compile(r"\S+")


class YamlFormat(KeyedFormat):
    is_suffix_its_own = False
    zero_is_exact = True

    def catalogue(self, file: TextFile) -> Catalogue:
        if not (root := compose(file)):
            return Catalogue()
        comments = LineComments(file, "#", may_trail=True)
        catalogue = nested_catalogue(file, _node("", 0, root, file.text), comments.flags_at)
        if catalogue.language:
            catalogue.flags = frozenset({"rails-format"})
            for key, message in catalogue.messages.items():
                message.is_excluded |= bool(_RAILS_SETTINGS.match(key))
        return catalogue


def _node(key: str, start: int, node: yaml.Node, text: str) -> Node:
    if isinstance(node, yaml.SequenceNode):
        return Node(key, start, None, [_node("", item.start_mark.index, item, text) for item in node.value], True)
    if isinstance(node, yaml.MappingNode):
        return Node(key, start, None, _members(node, text))
    assert isinstance(node, yaml.ScalarNode)
    if not node.style and node.value in _NULLS:
        return Node(key, start, MappedText(node.start_mark.index))
    return Node(key, start, None if not node.style and _NO_TEXT.fullmatch(node.value) else _mapped(node, text))


def _members(mapping: yaml.MappingNode, text: str) -> list[Node]:
    members, merged = [], dict[str, Node]()
    for key, value in mapping.value:
        if not isinstance(key, yaml.ScalarNode):
            continue
        member = _node(key.value if key.style else key.value.removeprefix(":"), key.start_mark.index, value, text)
        if member.key != "<<":
            members.append(member)
            continue
        for other in reversed(member.children or [] if member.is_list else [member]):
            merged |= {child.key: child for child in other.children or ()}
    for member in members:
        merged.pop(member.key, None)
    return [*merged.values(), *members]


def _mapped(node: yaml.ScalarNode, text: str) -> MappedText:
    """PyYAML has the value and its bounds. Folding changes only white space, so the rest is found in order."""
    value, start, end = node.value, _after(_PROPERTIES, text, node.start_mark.index), node.end_mark.index
    if node.style in _PIECES:
        start, end = start + 1, end - 1
    elif node.style:
        start = _after(_BLOCK_HEADER, text, start)
    if text[start:end] == value:
        return verbatim(value, start)
    mapped, done = MappedText(start), 0
    for piece in _PIECES.get(node.style or "", _WORDS).finditer(text, start, end):
        if spelt := _unescaped(piece[0], node.style):
            found = value.index(spelt, done)
            mapped.append(value[done:found], start, piece.start())
            mapped.append(spelt, *piece.span())
            done, start = found + len(spelt), piece.end()
    mapped.append(value[done:], start, min(start + len(value) - done, end))
    return mapped


def _after(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _unescaped(piece: str, style: str | None) -> str:
    if style == "'" and piece == "''":
        return "'"
    if style != '"' or piece[0] != "\\":
        return piece
    return chr(int(piece[2:], 16)) if len(piece) > 2 else yaml.scanner.Scanner.ESCAPE_REPLACEMENTS.get(piece[1], "")
