"""NIST's source, reference and test sets, in SGML or, where the name ends in .xml, in XML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.xml_tree import Element, Text, parse_xml, xml_encoding

_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg)\b([^<>]*)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'/]+))""")

Key = tuple[str, str]  # a document's and a segment's id


class _Segment(NamedTuple):
    offset: int
    attributes: dict[str, str]  # with those of the tags around it
    text: str


@dataclass
class Sets:
    path: Path
    attributes: dict[str, str] = field(default_factory=dict)
    texts: dict[str, dict[Key, str]] = field(default_factory=dict)  # by system or reference


def read_sets(path: Path, kind: str) -> Sets:
    """`kind` is srcset, refset or tstset."""
    is_xml = path.suffix.lower() == ".xml"
    file = Files().read(path, xml_encoding) if is_xml else Files().read(path)
    owner = "setid" if kind == "srcset" else "refid" if is_xml and kind == "refset" else "sysid"
    sets = Sets(path)
    for offset, attributes, text in _in_xml(parse_xml(file), kind, None) if is_xml else _in_sgml(file, kind):
        for name in ("setid", "srclang", *(["trglang"] if kind != "srcset" else []), owner, "docid", "id"):
            if not attributes.get(name):
                raise file.error(offset, f"neither this segment nor a tag around it has the attribute '{name}'")
        texts, key = sets.texts.setdefault(attributes[owner], {}), (attributes["docid"], attributes["id"])
        if key in texts:
            raise file.error(offset, f"'{attributes[owner]}' has segment {key[1]} of document '{key[0]}' twice")
        texts[key], sets.attributes = text, attributes
    if not sets.texts:
        raise InputError(f"has no <seg> inside a <{kind}>; for plain text use 'mtqe score -m nist bleu'", path)
    return sets


def _in_sgml(file: TextFile, kind: str) -> Iterator[_Segment]:
    opened: dict[str, dict[str, str]] = {}
    start = 0
    for tag in _TAG.finditer(file.text):
        is_end, name = bool(tag[1]), tag[2].lower()
        if "seg" in opened and not (is_end and name == "seg"):
            break
        if not is_end:
            opened[name] = {key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(tag[3])}
            start = tag.end()
        if is_end or tag[3].endswith("/"):
            if name == "seg" and {kind, "seg"} <= opened.keys():
                attributes = opened[kind] | opened.get("doc", {}) | opened["seg"]
                yield _Segment(start, attributes, " ".join(file.text[start : tag.start()].split()))
            opened.pop(name, None)
    if "seg" in opened:
        raise file.error(start, "this <seg> is not closed")


def _in_xml(element: Element, kind: str, around: dict[str, str] | None) -> Iterator[_Segment]:
    if around is not None or element.name == kind:
        around = (around or {}) | element.attributes
    if around is not None and element.name == "seg":
        yield _Segment(element.start, around, _text(element))
    for child in element.elements():
        yield from _in_xml(child, kind, around)


def _text(node: Element | Text) -> str:
    return node.value if isinstance(node, Text) else "".join(map(_text, node.children))
