"""A string as a reader sees it: tags dropped, each placeholder one neutral word."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from mtqe_plugin.data import Span
from mtqe_plugin.text.placeholders import TAG, UNDECLARED

STAND_IN = "X"

# These tags may sit inside a word. Any other tag separates words.
_INLINE_TAGS = frozenset(
    {"a", "b", "i", "u", "s", "em", "strong", "span", "sub", "sup", "small", "code", "font"}
    | {"g", "pc", "bpt", "ept", "bx", "ex", "sc", "ec"}
)
_PLACEHOLDER = "|".join(syntax.pattern for syntax in UNDECLARED.syntaxes)
# The look-ahead spares the alternatives at nearly every position. A lone "#" is ICU's number.
NOT_PROSE = regex.compile(
    rf"(?=[<&%{{$#])(?:{TAG}|(?P<entity>&#?\w{{1,10}};)|(?P<percent>%%)|{_PLACEHOLDER}|(?<![\w#])\#(?![\w#]))"
)
_INVISIBLE = re.compile(r'[\s\u200b-\u200f\u2060\ufeff]+|<(?:g|pc) id="[^"]*">|</(?:g|pc)>')


@dataclass(frozen=True)
class Prose:
    """`origins[i]` is where `text[i]` stands in the original string, or -1 if it was put in."""

    text: str
    origins: Sequence[int]


def to_prose(original: str, parts: Sequence[Span] | None = None) -> Prose:
    """The prose of the whole string, or of some `parts` of it."""
    pieces: list[str] = []
    origins: list[int] = []
    for done, end in [Span(0, len(original))] if parts is None else parts:
        for match in NOT_PROSE.finditer(original, done, end):
            replacement = _replacement(match)
            pieces += original[done : match.start()], replacement
            origins += range(done, match.start())
            origins += [-1] * len(replacement)
            done = match.end()
        pieces.append(original[done:end])
        origins += range(done, end)
    return Prose("".join(pieces), origins)


def _replacement(match: regex.Match[str]) -> str:
    if match["tag"]:
        return "" if match["tag"].lower() in _INLINE_TAGS else " "
    if match["entity"]:
        return html.unescape(match["entity"])
    return "%" if match["percent"] else f" {STAND_IN} "


def is_blank(text: str) -> bool:
    """Nothing shows but space. A tag that stands alone, like an image, does show."""
    return not text[:1].isalnum() and not _INVISIBLE.sub("", text)
