"""TMX translation memories. Inline codes read as they do in XLIFF: `<bpt id="1"/>`."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from mtqe_plugin.data import Segment, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.formats.xml_tree import Element, mapped_content, parse_xml, xml_encoding
from mtqe_plugin.languages import closest_language, normalize

_CODES = frozenset({"bpt", "ept", "it", "ph", "ut"})
_TAG_NAME = re.compile(r"<(/?[\w:]+)")
# Old memories wrap HTML's entities and RTF's changes of font as codes.
_NO_CODE = re.compile(r"&#?\w+;|\{?\\[a-z].*|\}", re.DOTALL)


@dataclass(frozen=True)
class TmxFormat:
    source_lang: str | None = None

    def with_languages(self, source_lang: str | None, target_lang: str | None) -> "TmxFormat":
        return TmxFormat(source_lang)

    def encoding(self, data: bytes) -> str:
        return xml_encoding(data)

    def recognize(self, top: TextFile) -> None:
        if "<map " in top.text and "<tmx" not in top.text:
            raise NotTranslationError("is a tile map, not a translation memory", top.path)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        root = parse_xml(file)
        if root.name != "tmx":
            raise file.error(root.start, f"is not TMX: its root element is <{root.name}>, not <tmx>")
        header, body = root.find("header"), root.find("body")
        declared = header.attributes.get("srclang", "") if header else ""
        units = [unit for unit in body.elements() if unit.name == "tu"] if body else []
        return Document(file, [entry for unit in units for entry in self._entries(file, unit, declared)])

    def _entries(self, file: TextFile, unit: Element, declared: str) -> Iterator[Entry]:
        variants = [variant for variant in unit.elements() if variant.name == "tuv"]
        if not variants:
            return
        languages = [normalize(each.attributes.get("xml:lang") or each.attributes.get("lang", "")) for each in variants]
        # "*all*" leaves the choice open.
        source_lang = normalize(unit.attributes.get("srclang", declared)) or self.source_lang
        first = closest_language(source_lang, languages) if source_lang else 0
        source = MappedText(unit.start) if first is None else _text(file, variants[first])
        source_lang = source_lang if first is None else languages[first]
        targets = [(languages[n], _text(file, variant)) for n, variant in enumerate(variants) if n != first]
        flags, source_text = unit.all_ignored | {"translation-memory"}, source.text
        for language, target in targets or [(None, MappedText(unit.start))]:
            state = State.EXCLUDED if first is None else State.TRANSLATED if target.text else State.UNTRANSLATED
            segment = Segment(source_text, target.text, source_lang, language, flags, state)
            yield Entry(segment, source, target, unit.attributes.get("tuid"))


def _text(file: TextFile, variant: Element) -> MappedText:
    if not (segment := variant.find("seg")):
        raise file.error(variant.start, "this <tuv> has no <seg>")
    opened: dict[str, str] = {}

    def spelt(code: Element) -> str | None:
        if code.name not in _CODES:
            return None
        # Only `x` matches codes across languages; `i` pairs them within one. Failing `x`, the native code does.
        pair, native = code.attributes.get("i", ""), mapped_content(code, lambda _: "").text.strip()
        if code.name in ("ph", "ut") and not code.attributes.get("x") and _NO_CODE.fullmatch(native):
            return html.unescape(native) if native[0] == "&" else ""
        name = tag[1] if (tag := _TAG_NAME.match(native)) else native[:40]
        own = code.attributes.get("x") or name or code.attributes.get("type") or pair
        if code.name == "bpt":
            opened[pair] = own
        identifier = opened.get(pair, own) if code.name == "ept" else own
        return f'<{"ph" if code.name == "ut" else code.name} id="{html.escape(identifier)}"/>'

    return mapped_content(segment, spelt)
