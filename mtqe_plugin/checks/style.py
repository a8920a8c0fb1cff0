"""Case, spacing, quotation marks and final punctuation: matters of house style, off by default."""

import re
from collections.abc import Iterator

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.masking import masked

_DOUBLE_SPACE = re.compile(r"(?<=\S) {2,}(?=\S)")
_SPACE_BEFORE = re.compile(r"(?<=\w) +(?=[,.](?:\s|\Z))")
_SPACE_BEFORE_TALL = re.compile(r"(?<=\w) +(?=[:;!?](?:\s|\Z))")
# Canada sets the space only before a colon.
_FRENCH = {"fr-CA": re.compile(r"(?<=\w) ?(?=:(?:\s|\Z))"), "fr": re.compile(r"(?<=\w) ?(?=[:;!?](?:\s|\Z))")}
_STRAIGHT_QUOTES = re.compile(r'"[^"]{1,300}"')
_ENDINGS = {"a full stop": ".。．।۔።։။។", "an exclamation mark": "!！", "a colon": ":：", "an ellipsis": "…"}
_NO_FULL_STOP = ("th", "lo")


class StyleCheck:
    def check(self, segment: Segment) -> Iterator[Finding]:
        source, target, language = masked(segment.source), masked(segment.target), segment.target_lang or ""
        if source.strip() and target.strip():
            yield from _case(source, target, language)
            yield from _spacing(source, target, language)
            yield from _ending(source, target, language)
            for quoted in _STRAIGHT_QUOTES.finditer(target):
                message = "These quotation marks are straight; use the language's own."
                yield Finding("punctuation-quotes", Severity.INFO, message, (Span(*quoted.span()),))


def _case(source: str, target: str, language: str) -> Iterator[Finding]:
    if source[0].isupper() and target[0].islower() and base_language(language) != "ka":
        message = "The source begins with a capital; begin the translation with one."
        yield Finding("punctuation-case", Severity.INFO, message, (Span(0, 1),))
    elif source[0].islower() and target[:2].istitle() and base_language(language) not in ("de", "lb"):
        message = "The source begins in lower case; begin the translation so too."
        yield Finding("punctuation-case", Severity.INFO, message, (Span(0, 1),))


def _spacing(source: str, target: str, language: str) -> Iterator[Finding]:
    french = _FRENCH.get(language) or _FRENCH.get(base_language(language))
    rules = [(_DOUBLE_SPACE, " ", "Use one space here."), (_SPACE_BEFORE, "", "Remove the space before this mark.")]
    if french:
        rules.append((french, "\u00a0", "French has a no-break space before this mark; put one in."))
    else:
        rules.append((_SPACE_BEFORE_TALL, "", "Remove the space before this mark."))
    for pattern, replacement, message in rules:
        if pattern is french or not pattern.search(source):
            for found in pattern.finditer(target):
                yield Finding("punctuation-spacing", Severity.INFO, message, (Span(*found.span()),), (), replacement)
    for verb, index in (("begin", 0), ("end", -1)):
        if source[index].isspace() != target[index].isspace() and target[index] not in "：。":
            message = f"Only one of source and translation {verb}s with a space; {verb} it as the source does."
            yield Finding("punctuation-spacing", Severity.INFO, message)


def _ending(source: str, target: str, language: str) -> Iterator[Finding]:
    ours, theirs = (
        next((name for name, marks in _ENDINGS.items() if text.replace("...", "…").rstrip()[-1] in marks), None)
        for text in (source, target)
    )
    if ours != theirs and base_language(language) not in _NO_FULL_STOP:
        end = len(target.rstrip())
        message = (
            f"The source ends with {ours}; end the translation so too."
            if ours
            else f"The source does not end with {theirs}; remove it."
        )
        yield Finding("punctuation-end", Severity.INFO, message, (Span(end - 1, end),))
