"""Apple's `.strings` files."""

import re
from collections.abc import Iterator
from pathlib import Path

from mtqe_plugin.documents import MappedText, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.conventions import in_source_language, places
from mtqe_plugin.formats.escapes import UTF16_ESCAPE, unescaped, utf16_character
from mtqe_plugin.formats.ignores import NO_FLAGS, ignore_flags
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat, Message
from mtqe_plugin.formats.protocols import Pairing

_STRING = r'[^"\\]*(?:\\.[^"\\]*)*'
_TOKEN = re.compile(
    rf'(?P<comment>/\*.*?\*/|//[^\r\n]*)|"(?P<quoted>{_STRING})"|(?!/\*)(?P<word>[\w$/:.-]+)|(?P<sign>\S)', re.DOTALL
)
_ESCAPE = re.compile(rf"{UTF16_ESCAPE}|\\[0-1]?[0-7]{{1,2}}|\\.|\r\n", re.DOTALL)
_ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
# Xcode copies the text of a storyboard's control into the comment.
_CONTROL = re.compile(rf'/\* Class = "\w+"; [\w.\[\]]+ = "({_STRING})"; ObjectID', re.DOTALL)
_STRAYS = {'"': "this string has no closing quote", "/": "this comment has no closing */"}


class StringsFormat(KeyedFormat):
    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterator[Pairing]:
        found = sorted(places(path), key=lambda place: not place.after.startswith(".lproj"))
        if path.absolute().parent.name == "Base.lproj":
            yield Pairing(path)
        for place in found:
            yield from in_source_language([place], source_lang)
            yield place.pairing("Base", None)

    def is_translation(self, path: Path) -> bool:
        """The source of InfoPlist.strings is often Info.plist itself, with nothing to pair by."""
        return path.name != "InfoPlist.strings" and any(places(path))

    def recognize(self, top: TextFile) -> None:
        if top.text.startswith("bplist"):
            raise NotTranslationError("is compiled, not a file that people edit", top.path)
        if "<plist" in top.text and top.text.startswith("<"):
            raise top.error(0, 'is an XML property list; mtqe reads only lines of the form "key" = "text";')

    def catalogue(self, file: TextFile) -> Catalogue:
        catalogue = Catalogue(flags=frozenset({"apple-format"}))
        statement: list[re.Match[str]] = []
        message, ended, flags, control = Message(MappedText(0)), None, NO_FLAGS, None
        for token in _TOKEN.finditer(file.text):
            if comment := token["comment"]:
                control = _CONTROL.match(comment) or control
                is_trailing = ended is not None and not file.text[ended : token.start()].strip(" \t")
                if is_trailing and file.text[token.end() : token.end() + 1] in "\r\n":
                    message.flags |= ignore_flags(comment)
                else:
                    flags |= ignore_flags(comment)
            elif token["sign"] == ";" and len(statement) in (1, 3):
                key = _string(statement[0]).text
                own_source = unescaped(control[1], 0, _ESCAPE, _character).text if control else key
                message = Message(_string(statement[-1]), flags, own_source=own_source)
                catalogue.add(key, message)
                statement, ended, flags, control = [], token.end(), NO_FLAGS, None
            elif token["sign"] == ("=" if len(statement) == 1 else None) and len(statement) < 3:
                statement.append(token)
                ended = None
            elif statement or token["sign"] != ";":
                raise file.error(*_describe(statement, token))
        if statement:
            raise file.error(*_describe(statement, None))
        return catalogue


def _describe(statement: list[re.Match[str]], found: re.Match[str] | None) -> tuple[int, str]:
    if found and found["sign"] in _STRAYS:
        return found.start(), _STRAYS[found["sign"]]
    if len(statement) == 3:
        return statement[-1].end(), 'expected a semicolon here; write a quote inside a string as \\"'
    return found.start() if found else statement[-1].end(), 'expected a line of the form "key" = "text";'


def _string(token: re.Match[str]) -> MappedText:
    part = "word" if token["word"] else "quoted"
    return unescaped(token[part], token.start(part), _ESCAPE, _character)


def _character(escape: re.Match[str]) -> str:
    if (spelt := escape[0][1:]).isascii() and spelt.isdigit() and spelt not in "89":
        return chr(int(spelt, 8))
    return utf16_character(escape[0]) if len(spelt) > 1 else _ESCAPED.get(spelt, spelt)
