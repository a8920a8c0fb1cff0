"""Strings that a file spells with escapes."""

import re
from collections.abc import Callable

from mtqe_plugin.documents import MappedText

UTF16_ESCAPE = r"\\[uU][dD][89abAB][0-9a-fA-F]{2}\\[uU][dD][c-fC-F][0-9a-fA-F]{2}|\\[uU][0-9a-fA-F]{4}"


def verbatim(text: str, offset: int) -> MappedText:
    mapped = MappedText(offset)
    mapped.append(text, offset)
    return mapped


def unplaced(text: str, offset: int = 0) -> MappedText:
    """A text that the file does not spell. All of it points at one offset."""
    mapped = MappedText(offset)
    mapped.append(text, offset, offset)
    return mapped


def unescaped(raw: str, offset: int, escape: re.Pattern[str], value_of: Callable[[re.Match[str]], str]) -> MappedText:
    mapped, done = MappedText(offset), 0
    for match in escape.finditer(raw):
        start, end = match.span()
        mapped.append(raw[done:start], offset + done)
        mapped.append(value_of(match), offset + start, offset + end)
        done = end
    mapped.append(raw[done:], offset + done)
    return mapped


def utf16_character(escape: str) -> str:
    """Of a match of `UTF16_ESCAPE`. Half a surrogate pair, which nothing could print, becomes U+FFFD."""
    return bytes.fromhex(escape[2:6] + escape[8:]).decode("utf-16-be", "replace")
