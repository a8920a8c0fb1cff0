"""Letters that were lost or garbled when the text was read in the wrong encoding."""

import re

from mtqe_plugin.data import Finding, Segment, Severity, Span
from mtqe_plugin.text.masking import masked

# The replacement character, and UTF-8's accents, Cyrillic and punctuation read as Windows-1252.
_GARBLED = re.compile("\ufffd+|Ã[\x80-\x9f¡-ª¬-®°-º¼-¿Ÿœ‰]|(?:[ÐÑ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ]){2,}|â€[™œž“”¦˜\x9d]")
# What a narrower charset leaves of the letters that it lacks.
_LOST = re.compile(r"(?<![^\s])\?{3,}(?= \?\?|\W*\Z)(?<!\w \?\?\?)|(?<=[A-Za-z])\?+(?=[a-z]+(?![\w=]))")


class GarbledCheck:
    def check(self, segment: Segment) -> list[Finding]:
        found = None if segment.target.isascii() else _GARBLED.search(segment.target)
        if not found and "?" in segment.target[:-1] and not _LOST.search(segment.source):
            found = _LOST.search(masked(segment.target))
        if not found or found[0] in segment.source:
            return []
        message = "These characters were garbled by a wrong encoding; type them again."
        return [Finding("syntax-garbled", Severity.WARNING, message, (Span(*found.span()),))]
