"""Android's string resources. A text is what aapt2 makes of it: escapes resolved, white space collapsed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.data import Finding, Severity, Span
from mtqe_plugin.documents import Document, MappedText, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.escapes import UTF16_ESCAPE, utf16_character
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat, Message
from mtqe_plugin.formats.protocols import Pairing
from mtqe_plugin.formats.xml_tree import Element, Text, parse_xml, xml_encoding
from mtqe_plugin.languages import language_of_android_folder, normalize

_REFERENCE = re.compile(r"\s*[@?](?:\*?[\w.]+:)?(?:[a-z]+/[\w.]+|null|empty)\s*")
_TOKEN = re.compile(
    rf"""(?=\\u)(?P<code>{UTF16_ESCAPE})|\\(?P<letter>.?)|(?P<blank>[ \t\r\n]+)|["']"""
    r"""|[^\\"' \t\r\n]+(?:[ ][^\\"' \t\r\n]+)*""",
    re.DOTALL,
)
_ESCAPED = {"n": "\n", "t": "\t"}
_APOSTROPHE = "Android's build rejects this apostrophe; write it as \\' or put the whole text in double quotes."
_BAD_ESCAPE = "Android's build rejects this escape; \\u needs four hexadecimal digits."


class AndroidFormat(KeyedFormat):
    def encoding(self, data: bytes) -> str:
        return xml_encoding(data)

    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterator[Pairing]:
        folder = Path(os.path.abspath(path)).parent
        if folder.name == "values":
            yield Pairing(path)
        elif language := language_of_android_folder(folder.name):
            # The build joins the files of a folder, so their names need not match.
            for name in (path.name, "strings.xml"):
                yield Pairing(folder.with_name("values") / name, None, language)

    def is_translation(self, path: Path) -> bool:
        folder = Path(os.path.abspath(path)).parent.name
        return bool(language_of_android_folder(folder)) or (folder, path.name) == ("values", "strings.xml")

    def catalogue(self, file: TextFile) -> Catalogue:
        root = parse_xml(file)
        if root.name != "resources":
            raise NotTranslationError("holds no Android resources", file.path)
        # Compose Multiplatform borrows the layout, but not aapt2's quoting.
        is_aapt = "composeResources" not in file.path.absolute().parts
        is_default = file.path.absolute().parent.name == "values"
        catalogue = Catalogue(language=normalize(root.attributes.get("tools:locale", "")) if is_default else None)
        for resource in root.elements():
            attributes = resource.attributes
            name = attributes.get("name", "") + (f" ({product})" if (product := attributes.get("product")) else "")
            is_excluded = attributes.get("translatable") == "false" or file.path.name.startswith("donottranslate")
            dialect = "no-android-format" if attributes.get("formatted") == "false" else "android-format"
            for key, element in _texts(resource, name):
                message = _TextBuilder(file, is_aapt=is_aapt).message(element)
                message.flags = resource.ignored | element.ignored | {dialect}
                message.is_excluded |= is_excluded
                if resource.name == "plurals":
                    message.group, message.form = f"{name}\0plurals", element.attributes.get("quantity", "")
                    catalogue.declared_plurals.add(message.group)
                catalogue.add(key, message, must_be_unique=True)
        return catalogue

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        document = super().parse(file, source_file)
        if file.path.name != "strings.xml" and not any(entry.segment.target for entry in document.entries):
            raise NotTranslationError("holds no texts", file.path)
        return document


def _texts(resource: Element, name: str) -> list[tuple[str, Element]]:
    kind = resource.attributes.get("type") if resource.name == "item" else resource.name
    if kind == "string":
        return [(name, resource)]
    items = list(resource.elements())
    if kind == "plurals":
        return [(f"{name}[{item.attributes.get('quantity', '')}]", item) for item in items]
    # Items of arrays that differ in length are no pairs.
    return [(f"{name}[{n}]\0{len(items)}", item) for n, item in enumerate(items)] if kind == "string-array" else []


class _TextBuilder:
    def __init__(self, file: TextFile, *, is_aapt: bool) -> None:
        self._file, self._is_aapt = file, is_aapt
        self._length, self._is_quoted = 0, False
        self._blank: Span | None = None  # white space that counts once more text follows it
        self._faults: dict[str, Finding] = {}

    def message(self, element: Element) -> Message:
        self._mapped = MappedText(element.content_start if element.children else element.start)
        self._add_content(element)
        is_reference = _REFERENCE.fullmatch(self._file.text, element.content_start, element.content_end)
        return Message(self._mapped, faults=tuple(self._faults.values()), is_excluded=bool(is_reference))

    def _add_content(self, parent: Element) -> None:
        run = MappedText(0)
        for node in parent.children:
            if isinstance(node, Text):
                run.append(*node)
                continue
            self._add_text(run)
            run = MappedText(0)
            if node.name == "g":  # <xliff:g> only advises translators.
                self._add_content(node)
                continue
            self._add_tag(node.start, node.content_start)
            self._add_content(node)
            self._add_tag(node.content_end, node.end)
        self._add_text(run)

    def _add_tag(self, start: int, end: int) -> None:
        self._add(self._file.text[start:end], Span(start, end))
        self._is_quoted = False

    def _add_text(self, run: MappedText) -> None:
        for token in _TOKEN.finditer(run.text):
            spelt, place = token[0], run.raw_span(Span(*token.span()))
            if token["code"]:
                self._add(utf16_character(spelt), place)
            elif (letter := token["letter"]) is not None:
                self._add(_ESCAPED.get(letter, letter), place)
                if letter == "u":
                    self._fault("syntax-escape", _BAD_ESCAPE)
            elif spelt == '"' and self._is_aapt:
                self._is_quoted = not self._is_quoted
            elif token["blank"] and not self._is_quoted:
                self._blank = self._blank or (place if self._length else None)
            elif place.end - place.start == len(spelt):
                self._add(spelt, place)
            else:  # It holds entities.
                for index, character in enumerate(spelt, token.start()):
                    self._add(character, run.raw_span(Span(index, index + 1)))
            if spelt == "'" and self._is_aapt and not self._is_quoted:
                self._fault("syntax-apostrophe", _APOSTROPHE, "\\'")

    def _add(self, text: str, place: Span) -> None:
        if blank := self._blank:
            self._blank = None
            self._add(" ", blank)
        self._mapped.append(text, *place)
        self._length += len(text)

    def _fault(self, code: str, message: str, replacement: str | None = None) -> None:
        """On the last character; the first of each kind is enough to point at."""
        span = Span(self._length - 1, self._length)
        self._faults.setdefault(code, Finding(code, Severity.ERROR, message, (span,), (), replacement))
