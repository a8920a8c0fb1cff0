"""Mozilla's Fluent. A message's text is its pattern as written, placeables and all, without the indentation."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fluent.syntax import FluentParser, ast

from mtqe_plugin.data import Finding, Severity, Span
from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.formats.conventions import places
from mtqe_plugin.formats.escapes import unescaped, verbatim
from mtqe_plugin.formats.ignores import LineComments
from mtqe_plugin.formats.keyed import Catalogue, KeyedFormat, Message

MAX_MESSAGE_CHARACTERS = 100_000

_HEAD = re.compile(r"^(-?[a-zA-Z][a-zA-Z0-9_-]*) *= *", re.MULTILINE)
# One line with nothing to go wrong, then only comments: most messages, and far quicker than the parser.
_PLAIN = re.compile(
    r"(?=\S)((?:[^{}\r\n]|\{ *(?:[$-]?[a-zA-Z][a-zA-Z0-9_-]*|[0-9]+) *\})+)(?:\r?\n(?:#{1,3}(?: [^\r\n]*)?| *))*"
)
_FREEMARKER = re.compile(r"^[ \t]*</?[#@]\w|<#--", re.MULTILINE)
_HEAD_OR_NOTHING = re.compile(r"(?:\A|[\r\n])(?:-?[a-zA-Z][\w-]* *=|#)|\A\s*\Z")
_LINE_BREAK = re.compile(r"\r?\n *")
_NOT_FOR_READING = re.compile(r"\.(?:\w*accesskey|(?:command)?key(?:code)?|style)$", re.IGNORECASE)


class _Part(NamedTuple):
    key: str
    start: int
    end: int
    fault: Finding | None = None


class FluentFormat(KeyedFormat):
    def is_translation(self, path: Path) -> bool:
        return any(places(path))

    def recognize(self, top: TextFile) -> None:
        if _FREEMARKER.search(top.text) or not _HEAD_OR_NOTHING.search(top.text):
            raise NotTranslationError("is not Fluent; FreeMarker's templates have the same suffix", top.path)

    def catalogue(self, file: TextFile) -> Catalogue:
        catalogue, comments = Catalogue(flags=frozenset({"fluent-format"})), LineComments(file, "#")
        text = file.text if "\n" in file.text else file.text.replace("\r", "\n")
        starts = [0, *(head.start() for head in _HEAD.finditer(text))]
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            if end - start > MAX_MESSAGE_CHARACTERS:
                message = f"this message is longer than the limit of {MAX_MESSAGE_CHARACTERS:,} characters; split it"
                raise file.error(start, message)
            try:
                parts = _parts(text[start:end])
            except RecursionError:
                raise file.error(start, "this message's placeables are nested past the parser's limit") from None
            for part in parts:
                raw, offset = text[start + part.start : start + part.end], start + part.start
                if part.fault:
                    broken = Message(verbatim(raw, offset), comments.flags_at(start), (part.fault,), is_excluded=True)
                    catalogue.add(part.key or f"line {file.position(offset).line}", broken)
                    continue
                # A term's attributes and parameters are each language's own grammar.
                is_grammar = part.key[0] == "-" and ("." in part.key or "$" in raw)
                is_excluded = is_grammar or bool(_NOT_FOR_READING.search(part.key))
                mapped = unescaped(raw, offset, _LINE_BREAK, lambda _: "\n")
                catalogue.add(part.key, Message(mapped, comments.flags_at(start), is_excluded=is_excluded))
        return catalogue


def _parts(chunk: str) -> list[_Part]:
    """Of one message and what follows it up to the next."""
    if (head := _HEAD.match(chunk)) and (plain := _PLAIN.fullmatch(chunk, head.end())):
        return [_Part(head[1], head.end(), head.end() + len(plain[1].rstrip(" ")))]
    return _parsed_parts(chunk)


@lru_cache(maxsize=2**14)
def _parsed_parts(chunk: str) -> list[_Part]:
    parts = []
    chunk += "\n"  # The parser takes a bare "#" at the very end for junk.
    for entry in FluentParser().parse(chunk).body:
        if isinstance(entry, ast.Junk):
            parts.append(_broken(entry, chunk))
        elif isinstance(entry, ast.Message | ast.Term):
            key = "-" * isinstance(entry, ast.Term) + entry.id.name
            patterns = [(key, entry.value), *((f"{key}.{each.id.name}", each.value) for each in entry.attributes)]
            parts += [_Part(name, *_bounds(pattern, chunk)) for name, pattern in patterns if pattern]
    return parts


def _bounds(node: ast.SyntaxNode, chunk: str) -> Span:
    assert node.span
    raw = chunk[node.span.start : node.span.end]
    return Span(node.span.end - len(raw.lstrip(" \r\n")), node.span.start + len(raw.rstrip(" \r\n")))


def _broken(junk: ast.Junk, chunk: str) -> _Part:
    """Fluent drops a malformed message and loads the others."""
    (start, end), cause = _bounds(junk, chunk), junk.annotations[0]
    place = max(min(cause.span.start if cause.span else start, end - 1) - start, 0)
    message = f"Fluent drops this message: {(cause.message or '').rstrip('.')}; mend its syntax."
    head = _HEAD.match(chunk, start)
    return _Part(
        head[1] if head else "",
        start,
        end,
        Finding("syntax-fluent", Severity.ERROR, message, (Span(place, place + 1),)),
    )
