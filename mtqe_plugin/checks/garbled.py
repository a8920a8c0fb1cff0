"""Letters that were lost or garbled when the text was read in the wrong encoding."""

import re

from mtqe_plugin.data import Finding, Segment, Severity, Span

# The replacement character, and UTF-8's accents, Cyrillic and punctuation read as Windows-1252.
_GARBLED = re.compile("\ufffd+|Ã[\x80-\x9f¡-ª¬-®°-º¼-¿Ÿœ‰]|(?:[ÐÑ][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ]){2,}|â€[™œž“”¦˜\x9d]")


class GarbledCheck:
    def check(self, segment: Segment) -> list[Finding]:
        if segment.target.isascii() or not (found := _GARBLED.search(segment.target)) or found[0] in segment.source:
            return []
        message = "These characters were garbled by a wrong encoding; type them again."
        return [Finding("syntax-garbled", Severity.WARNING, message, (Span(*found.span()),))]
