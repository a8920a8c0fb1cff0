"""XLIFF 1.2 and 2.x. In a segment's text, an inline tag reads `<x id="1"/>` or `<g id="1">`."""

import html
from collections.abc import Iterator

from mtqe_plugin.data import Segment, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.formats.xml_tree import Element, Text, parse_xml, xml_encoding

_CONTAINERS = frozenset({"file", "body", "group"})
_PAIRED_CODES = frozenset({"g", "pc"})
# What these hold is the original file's own code, not text.
_OPAQUE_CODES = frozenset({"x", "bx", "ex", "ph", "bpt", "ept", "it", "sc", "ec"})
_NOT_STARTED = frozenset({"new", "needs-translation", "initial"})
_FINISHED = frozenset({"translated", "reviewed", "signed-off", "final"})

_Languages = tuple[str | None, str | None]


class XliffFormat:
    def encoding(self, data: bytes) -> str:
        return xml_encoding(data)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        root = parse_xml(file)
        if root.name != "xliff":
            raise file.error(root.start, f"is not XLIFF: its root element is <{root.name}>, not <xliff>")
        languages = root.attributes.get("srcLang"), root.attributes.get("trgLang")
        return Document(file, list(_Reader(file).entries(root, languages, translate=True)))


class _Reader:
    def __init__(self, file: TextFile) -> None:
        self._file = file

    def entries(self, parent: Element, languages: _Languages, *, translate: bool) -> Iterator[Entry]:
        for element in parent.elements():
            attributes = element.attributes
            wanted = attributes.get("translate", "yes" if translate else "no") != "no"
            if element.name in _CONTAINERS:
                inner = attributes.get("source-language", languages[0]), attributes.get("target-language", languages[1])
                yield from self.entries(element, inner, translate=wanted)
            elif element.name == "trans-unit":
                yield from self._segments(element, attributes.get("id"), languages, translate=wanted)
            elif element.name == "unit":
                for part in element.elements():
                    if part.name == "segment":
                        yield from self._segments(part, attributes.get("id"), languages, translate=wanted)

    def _segments(self, unit: Element, key: str | None, languages: _Languages, *, translate: bool) -> Iterator[Entry]:
        whole_source, whole_target = unit.find("source"), unit.find("target")
        if whole_source is None:
            raise self._file.error(unit.start, f"this <{unit.name}> has no <source>")
        target_attributes = whole_target.attributes if whole_target else {}
        marked = target_attributes.get("state") or unit.attributes.get("state", "")
        source_lang = whole_source.attributes.get("xml:lang") or languages[0]
        target_lang = target_attributes.get("xml:lang") or languages[1]
        pairs = [(whole_source, whole_target)]
        sources, targets = _sentences(unit.find("seg-source")), _sentences(whole_target)
        if sources and targets and targets.keys() <= sources.keys():
            pairs = [(source, targets.get(mid)) for mid, source in sources.items()]
        for source_element, target_element in pairs:
            source = self._mapped(source_element)
            target = self._mapped(target_element) if target_element else MappedText(source_element.start)
            state = _state(source.text, target.text, marked) if translate else State.EXCLUDED
            yield Entry(Segment(source.text, target.text, source_lang, target_lang, state=state), source, target, key)

    def _mapped(self, element: Element) -> MappedText:
        mapped = MappedText(element.content_start if element.children else element.start)
        self._append_content(mapped, element)
        return mapped

    def _append_content(self, mapped: MappedText, parent: Element) -> None:
        for node in parent.children:
            if isinstance(node, Text):
                mapped.append(*node)
            elif node.name in _OPAQUE_CODES:
                mapped.append(f"<{_tag(node)}/>", node.start, node.end)
            elif node.name in _PAIRED_CODES:
                mapped.append(f"<{_tag(node)}>", node.start, node.content_start)
                self._append_content(mapped, node)
                mapped.append(f"</{node.name}>", node.content_end if node.children else node.start, node.end)
            elif node.name == "cp":
                mapped.append(self._code_point(node), node.start, node.end)
            elif node.attributes.get("mtype") != "x-sdl-deleted":
                self._append_content(mapped, node)

    def _code_point(self, element: Element) -> str:
        try:
            return chr(int(element.attributes["hex"], 16))
        except (KeyError, ValueError, OverflowError) as error:
            raise self._file.error(element.start, "this <cp> needs a code point in its hex attribute") from error


def _tag(element: Element) -> str:
    identifier = next(filter(None, map(element.attributes.get, ("copyOf", "id", "startRef"))), None)
    return f'{element.name} id="{html.escape(identifier)}"' if identifier else element.name


def _sentences(parent: Element | None) -> dict[str, Element]:
    """The sentences that XLIFF 1.2 marks inside a unit, by their `mid`."""
    found = {}
    for element in parent.elements() if parent else ():
        if element.name == "mrk" and element.attributes.get("mtype") == "seg":
            found[element.attributes.get("mid", "")] = element
        else:
            found |= _sentences(element)
    return found


def _state(source: str, target: str, marked: str) -> State:
    if marked in _NOT_STARTED and target.strip() in ("", source.strip()):
        return State.UNTRANSLATED
    return State.TRANSLATED if target or marked in _FINISHED else State.UNTRANSLATED
