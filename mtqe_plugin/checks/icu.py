"""ICU choices that a translation breaks."""

import re
from collections.abc import Iterator

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.text.choices import Choice

_KINDS = ("plural", "select", "selectordinal")
_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=\d+(?:\.\d+)?")


def broken_choices(segment: Segment, source: list[Choice], target: list[Choice]) -> Iterator[Finding]:
    if not source or source[0].is_fluent or not _is_balanced(segment.source) or not all(map(_is_valid, source)):
        return
    if not _is_balanced(segment.target):
        yield Finding("placeholder-malformed", Severity.ERROR, "The braces do not pair up; close each one that opens.")
        return
    if any(choice.is_fluent for choice in target):
        return
    selectors = {choice.argument: choice.branches.keys() for choice in source if choice.kind == "select"}
    for choice in target:
        # A language may add a branch or drop one. Doing both is translating its name.
        theirs, ours = selectors.get(choice.argument, choice.branches.keys()), choice.branches.keys()
        if not _is_valid(choice) or (theirs - ours and ours - theirs):
            message = "This choice needs its keywords as in the source, and a branch named 'other'."
            yield Finding("placeholder-malformed", Severity.ERROR, message, (choice.span,))


def _is_balanced(text: str) -> bool:
    return text.count("{") == text.count("}")


def _is_valid(choice: Choice) -> bool:
    if choice.kind not in _KINDS or "other" not in choice.branches:
        return False
    return choice.kind == "select" or all(map(_PLURAL_SELECTOR.fullmatch, choice.branches))
