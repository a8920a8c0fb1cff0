"""XLIFF 1.2 and 2.x, and SDLXLIFF. In a segment's text, an inline tag reads `<x id="1"/>` or `<g id="1">`."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from mtqe_plugin.data import Segment, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.formats.ignores import NO_FLAGS
from mtqe_plugin.formats.xml_tree import Element, Text, parse_xml, xml_encoding

_CONTAINERS = frozenset({"file", "body", "group"})
_PAIRED_CODES = frozenset({"g", "pc"})
# What these hold is the original file's own code, not text.
_OPAQUE_CODES = frozenset({"x", "bx", "ex", "ph", "bpt", "ept", "it", "sc", "ec"})
_NOT_STARTED = frozenset({"new", "needs-translation", "initial"})
_FINISHED = frozenset({"translated", "reviewed", "signed-off", "final"})
_CODE_ID = re.compile(r'<\w+ id="([^"]*)"/?>')


class _Scope(NamedTuple):
    """What an element passes on to those inside it."""

    source_lang: str | None
    target_lang: str | None
    translate: bool = True
    flags: frozenset[str] = NO_FLAGS


class XliffFormat:
    def encoding(self, data: bytes) -> str:
        return xml_encoding(data)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        root = parse_xml(file)
        if root.name != "xliff":
            raise file.error(root.start, f"is not XLIFF: its root element is <{root.name}>, not <xliff>")
        scope = _Scope(
            root.attributes.get("srcLang"),
            root.attributes.get("trgLang"),
            flags=frozenset({"icu"}) if "+intl-icu." in file.path.name else NO_FLAGS,
        )
        return Document(file, list(_Reader(file, root).entries(root, scope)))


class _Reader:
    def __init__(self, file: TextFile, root: Element) -> None:
        self._file = file
        # Trados keeps its comments at the top, and marks the text with their ids.
        lists = (info.find("cmt-defs") for info in root.elements() if info.name == "doc-info")
        self._comments = {
            comment.attributes.get("id"): comment.all_ignored
            for comments in filter(None, lists)
            for comment in comments.elements()
        }

    def entries(self, parent: Element, outer: _Scope) -> Iterator[Entry]:
        for element in parent.elements():
            attributes = element.attributes
            scope = _Scope(
                attributes.get("source-language", outer.source_lang),
                attributes.get("target-language", outer.target_lang),
                attributes.get("translate", "yes" if outer.translate else "no") != "no",
                outer.flags | (element.ignored if element.name in _CONTAINERS else element.all_ignored),
            )
            if element.name in _CONTAINERS:
                yield from self.entries(element, scope)
            elif element.name == "trans-unit":
                yield from _sharing_codes(list(self._segments(element, attributes.get("id"), scope)))
            elif element.name == "unit":
                parts = (part for part in element.elements() if part.name == "segment")
                yield from _sharing_codes(
                    [entry for part in parts for entry in self._segments(part, attributes.get("id"), scope)]
                )

    def _segments(self, unit: Element, key: str | None, scope: _Scope) -> Iterator[Entry]:
        whole_source, whole_target = unit.find("source"), unit.find("target")
        if whole_source is None:
            raise self._file.error(unit.start, f"this <{unit.name}> has no <source>")
        target_attributes = whole_target.attributes if whole_target else {}
        marked = target_attributes.get("state") or unit.attributes.get("state", "")
        source_lang = whole_source.attributes.get("xml:lang") or scope.source_lang
        target_lang = target_attributes.get("xml:lang") or scope.target_lang
        pairs = [("", whole_source, whole_target)]
        if sources := _sentences(unit.find("seg-source")):
            targets = _sentences(whole_target)
            if (targets or not whole_target) and targets.keys() <= sources.keys():
                pairs = [(mid, source, targets.get(mid)) for mid, source in sources.items()]
        definitions = unit.find("seg-defs")
        trados = {each.attributes.get("id"): each.attributes for each in definitions.elements()} if definitions else {}
        for mid, source_element, target_element in pairs:
            source = self._mapped(source_element)
            target = self._mapped(target_element) if target_element else MappedText(source_element.start)
            own = trados.get(mid.replace("_x0020_", " "), {})
            # Trados fills in a copy of the source, and confirms it only if it is meant.
            is_unconfirmed_copy = own.get("origin") == "source" and own.get("conf", "Draft") == "Draft"
            state = _state(source.text, target.text, "new" if is_unconfirmed_copy else marked)
            if not scope.translate or own.get("locked") == "true":
                state = State.EXCLUDED
            flags = scope.flags | self._commented(target_element) if self._comments and target_element else scope.flags
            yield Entry(Segment(source.text, target.text, source_lang, target_lang, flags, state), source, target, key)

    def _commented(self, element: Element) -> frozenset[str]:
        own = self._comments.get(element.attributes.get("sdl:cid"), NO_FLAGS)
        return own.union(*map(self._commented, element.elements()))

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


def _sharing_codes(entries: list[Entry]) -> list[Entry]:
    """An inline code may move to another segment of its unit. Both segments get a flag that says so."""
    if len(entries) < 2:
        return entries
    ids = [[set(_CODE_ID.findall(text)) for text in (each.segment.source, each.segment.target)] for each in entries]
    kept = set().union(*(source for source, _ in ids)) & set().union(*(target for _, target in ids))
    moved = ({f"unit-code:{code}" for code in (source ^ target) & kept} for source, target in ids)
    return [
        replace(entry, segment=replace(entry.segment, flags=entry.segment.flags | flags)) if flags else entry
        for entry, flags in zip(entries, moved, strict=True)
    ]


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
