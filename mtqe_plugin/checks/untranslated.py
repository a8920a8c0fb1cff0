"""A phrase that was copied, not translated."""

from collections.abc import Iterator

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.text.copies import is_copy, needs_translating


class UntranslatedCheck:
    def check(self, segment: Segment) -> Iterator[Finding]:
        if is_copy(segment) and needs_translating(segment.source):
            yield Finding("untranslated", Severity.WARNING, "The translation is a copy of the source; translate it.")
