"""Java's `.properties` resource bundles."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.errors import SourceFileError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.conventions import in_source_language, places
from mtqe_plugin.formats.escapes import UTF16_ESCAPE, unescaped, utf16_character
from mtqe_plugin.formats.ignores import LineComments
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat, Message
from mtqe_plugin.formats.protocols import Pairing

_WRAP = r"\\(?:\r\n?|\n)[ \t\f]*"
_BLANKS = rf"[ \t\f]*(?:{_WRAP})*"
_LINE = re.compile(
    rf"""[#!][^\r\n]* | {_WRAP}
      | (?=[^ \t\f\r\n])
        (?P<key>[^\\=: \t\f\r\n]*(?:(?:{_WRAP}|\\.)[^\\=: \t\f\r\n]*)*) {_BLANKS} [=:]? {_BLANKS}
        (?P<value>[^\\\r\n]*(?:\\(?:\r\n|[\s\S]|\Z)[^\\\r\n]*)*)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(rf"(?P<wrap>{_WRAP})|(?=\\u)(?P<code>{UTF16_ESCAPE})|\\(?P<letter>.?)")
_ESCAPED = dict(zip("fnrt", "\f\n\r\t", strict=True))
# Spring's settings for a profile, such as "it" for integration tests.
_SETTINGS = ("application", "bootstrap")


class PropertiesFormat(KeyedFormat):
    is_suffix_its_own = False

    def encoding(self, data: bytes) -> str:
        """As `PropertyResourceBundle` lays down: UTF-8, or Latin-1 for a file that is not valid UTF-8."""
        marked = super().encoding(data)
        return marked if marked != "UTF-8" or data.decode(errors="ignore").encode() == data else "ISO-8859-1"

    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterator[Pairing]:
        found = list(places(path))
        for place in found:
            if place.before.endswith("_") and not path.name.startswith(_SETTINGS):
                yield place.pairing("", None)
            yield from in_source_language([place], source_lang)
        if not self.is_translation(path):
            raise SourceFileError("is a bundle's source, or holds settings", path)

    def is_translation(self, path: Path) -> bool:
        return any(
            place.is_certain or place.before.lower().endswith(("messages_", "bundle_", "strings_"))
            for place in places(path)
        )

    def catalogue(self, file: TextFile) -> Catalogue:
        catalogue, comments = Catalogue(flags=frozenset({"properties-format"})), LineComments(file, "#!")
        for line in _LINE.finditer(file.text):
            if (key := line["key"]) is None:
                continue
            if key == "<<<<<<<":
                raise file.error(line.start(), "this is a merge conflict marker; resolve the conflict")
            message = Message(_string(file, line, "value"), comments.flags_at(line.start()))
            catalogue.add(_string(file, line, "key").text if "\\" in key else key, message)
        return catalogue


def _string(file: TextFile, line: re.Match[str], part: str) -> MappedText:
    def character(escape: re.Match[str]) -> str:
        if (letter := escape["letter"]) == "u":
            message = "\\u needs four hexadecimal digits, or Java loads none of the file; write a backslash as \\\\"
            raise file.error(line.start(part) + escape.start(), message)
        return utf16_character(escape[0]) if escape["code"] else _ESCAPED.get(letter, letter or "")

    return unescaped(line[part], line.start(part), _ESCAPE, character)
