"""Punctuation that changes the meaning or the program: brackets, questions and access keys."""

import re

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.languages import base_language
from mtqe_plugin.text.masking import MASK, masked
from mtqe_plugin.text.prose import is_blank
from mtqe_plugin.text.tags import MARKDOWN_LINK

_BRACKETS = (("(（", ")）"), ("[［【", "]］】"), ("《", "》"))
_SPECIAL = re.compile(r"[?？؟()（）\[\]［］【】《》&]")
# List markers, smileys and brackets that are themselves quoted.
_NO_BRACKET = re.compile(r"""[:;]-?[()](?!\w)|["'`«„“‘「]\s?[()\[\]]\s?["'»”“’‟」]""")
_LIST_MARKER = re.compile(r"(?:^|\s)(?:\w|\d\d)\.?\Z")

_CLOSERS = rf"""[\s"'”“’»«)）」』*\u200e\u200f{MASK}]{{0,40}}\Z"""
_ASKS = re.compile(rf"[?？؟][!！]?{_CLOSERS}")
_ASKS_FIRST = re.compile(r"""[^"“.:]{8,200}\?\s+[A-Z][^.]{0,300}\.""")
_STATES = re.compile(rf"(?<![.\s])[.。]{_CLOSERS}")
# "Perhaps it was deleted?" asks nothing.
_GUESS = re.compile(r"(?:perhaps|maybe|possibly|probably|why not|did you forget)[^.?]{0,200}\?|\A\W*\Z", re.I)
_TELLS_OF_ASKING = re.compile(r"\b(?:question|ask|wonder|wh(?:at|y|ether)\b|how\b|are you|do you)", re.I)
_QUESTION_MARK = re.compile("[?？؟¿\u037e՞፧⁇⁈⁉‽﹖]")
# Languages that ask by a particle or a mark of their own. An empty pattern: they need no sign at all.
_QUESTION_SIGNS = {
    "el": ";",
    "ja": r"(?:か|かね|かな|の|でしょう|だろう|場合|かい|ね)\s*(?:[。．.！!」』）)(（\n]|\Z)",
    "zh": "[吗嗎呢]|是否",
    "yue": "[吗嗎呢咩]",
    "ko": r"(?:까|까요|나요|가요|는가|은가|인가|냐)(?!\w)",
    **dict.fromkeys(("th", "lo", "km", "my", "bo", "dz", "jbo"), ""),
}
_ACCESS_KEY = re.compile(r"(?<!&)&(?!#?\w+;)[^\W_]")
_LONGEST_LABEL = 60


class PunctuationCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if not _SPECIAL.search(segment.source) and not _SPECIAL.search(segment.target):
            return []
        source, target = masked(segment.source), masked(segment.target)
        faults = _bracket(segment, source, target), _question(segment, source, target), _access_key(source, target)
        return [fault for fault in faults if fault and not is_blank(segment.target)]


def _bracket(segment: Segment, source: str, target: str) -> Finding | None:
    # Half of a broken placeholder or link is another rule's finding.
    if (loose := _loose_bracket(target)) is None or _loose_bracket(source) is not None:
        return None
    if _loose_bracket(segment.target) is None or MARKDOWN_LINK.search(segment.source) or "%(" in target:
        return None
    message = f"This '{target[loose]}' has no partner; add the other bracket, or remove this one."
    return Finding("punctuation-bracket", Severity.WARNING, message, (Span(loose, loose + 1),))


def _loose_bracket(text: str) -> int | None:
    """Only their number counts, since right-to-left text is often typed with them mirrored."""
    brackets = _SPECIAL.findall(text)
    for opening, closing in _BRACKETS if brackets else ():
        if sum(map(brackets.count, opening)) == sum(map(brackets.count, closing)):
            continue
        plain = _NO_BRACKET.sub(lambda match: " " * len(match[0]), text)
        opened, stray = [], []
        for match in _SPECIAL.finditer(plain):
            if match[0] in opening:
                opened.append(match.start())
            elif match[0] in closing and opened:
                opened.pop()
            elif match[0] in closing and not _LIST_MARKER.search(plain, max(match.start() - 4, 0), match.start()):
                stray.append(match.start())
        if len(opened) != len(stray):
            return (opened or stray)[0]
    return None


def _question(segment: Segment, source: str, target: str) -> Finding | None:
    end = len(target.rstrip())
    last = (Span(max(end - 1, 0), end),)
    if (
        (_ASKS.search(source[-50:]) or _ASKS_FIRST.match(source))
        and not _may_ask(target, segment.target_lang)
        and not _GUESS.search(source)
    ):
        message = "The source asks a question and the translation does not; make it a question."
        return Finding("punctuation-question", Severity.WARNING, message, last)
    if (
        _ASKS.search(target[-50:])
        and _STATES.search(source[-50:])
        and not _may_ask(source, segment.source_lang)
        and not _TELLS_OF_ASKING.search(source)
    ):
        message = "The translation asks a question and the source does not; make it a statement."
        return Finding("punctuation-question", Severity.WARNING, message, last)
    return None


def _may_ask(text: str, language: str | None) -> bool:
    if _QUESTION_MARK.search(text):
        return True
    signs = [_QUESTION_SIGNS.get(base_language(language))] if language else filter(None, _QUESTION_SIGNS.values())
    return any(sign is not None and re.search(sign, text) for sign in signs)


def _access_key(source: str, target: str) -> Finding | None:
    if "&" not in source or "&" in target or len(source) > _LONGEST_LABEL or len(_ACCESS_KEY.findall(source)) != 1:
        return None
    if re.search(r"[A-Z]&[A-Z]|=", source):  # "R&D", or a query
        return None
    message = "The source marks an access key with '&' and the translation does not; put '&' before one of its letters."
    return Finding("punctuation-access-key", Severity.INFO, message)
