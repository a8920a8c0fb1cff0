"""JSON whose strings know their places. The standard library judges the syntax."""

import json
import re
from typing import Any

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.formats.escapes import UTF16_ESCAPE, unescaped, utf16_character, verbatim
from mtqe_plugin.formats.nested import Node

MAX_DEPTH = 100

_STRING = r'[^"\\]*(?:\\.[^"\\]*)*'
_VALUE = re.compile(rf'(?:"(?P<key>{_STRING})"\s*:\s*)?(?:"(?P<text>{_STRING})"|(?P<other>[\[\]{{}}]|[\w.+-]+))')
_ESCAPE = re.compile(rf"{UTF16_ESCAPE}|\\.")
_ESCAPED = dict(zip("bfnrt", "\b\f\n\r\t", strict=True))
_DECODER = json.JSONDecoder(parse_int=float)
_PLAINER = {
    "Expecting ',' delimiter": 'expected a comma or a closing bracket; write a quote inside a string as \\"',
    "Expecting property name": "expected a key in double quotes; JSON has no comments and no comma before a }",
    "Invalid control character": "a string must end on its line; write a line break as \\n and a tab as \\t",
    "Invalid \\escape": "this is no valid escape; write a backslash as \\\\",
    "Extra data": "there is more after the end of the value",
}


def parse_json(file: TextFile, start: int = 0, end: int | None = None) -> tuple[Node, Any]:
    """The tree of the file, or of a part of it, and its plain value. A null is an empty text."""
    end = len(file.text) if end is None else end
    try:
        value = _DECODER.decode(file.text[start:end])
    except json.JSONDecodeError as error:
        cause = next((plain for sign, plain in _PLAINER.items() if error.msg.startswith(sign)), error.msg.lower())
        if file.text.startswith(("<<<<<<<", "=======", ">>>>>>>"), start + error.pos):
            cause = "this is a merge conflict marker; resolve the conflict"
        raise file.error(start + error.pos, f"is not valid JSON: {cause.removesuffix(' starting at')}") from error
    except RecursionError:
        value = None  # The tree stops at its own limit, and knows the place.
    return _tree(file, start, end), value


def _tree(file: TextFile, start: int, end: int) -> Node:
    siblings: list[Node] = []
    above: list[list[Node]] = []
    for match in _VALUE.finditer(file.text, start, end):
        key, text, other = match.groups()
        if other in ("}", "]"):
            siblings = above.pop()
            continue
        node = Node(_string(key, 0).text if key and "\\" in key else key or "", match.start())
        siblings.append(node)
        if text is not None:
            node.text = _string(text, match.start("text"))
        elif other == "null":
            node.text = MappedText(match.start("other"))
        elif other in "{[":
            if len(above) == MAX_DEPTH:
                raise file.error(match.start("other"), f"values are nested deeper than the limit of {MAX_DEPTH}")
            above.append(siblings)
            node.children, node.is_list = (siblings := []), other == "["
    return siblings[0]


def _string(raw: str, offset: int) -> MappedText:
    return unescaped(raw, offset, _ESCAPE, _character) if "\\" in raw else verbatim(raw, offset)


def _character(escape: re.Match[str]) -> str:
    return utf16_character(escape[0]) if len(escape[0]) > 2 else _ESCAPED.get(escape[0][1], escape[0][1])
