"""A blank translation, or a translation of a blank source."""

from collections.abc import Iterator

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.text.prose import is_blank


class EmptyCheck:
    def check(self, segment: Segment) -> Iterator[Finding]:
        source_is_blank, target_is_blank = is_blank(segment.source), is_blank(segment.target)
        if target_is_blank and not source_is_blank:
            yield Finding("empty", Severity.WARNING, "The translation is blank; translate the source.")
        elif not segment.source.strip() and not target_is_blank:
            message = "The source is blank but the translation is not; check that the two line up."
            yield Finding("empty-source", Severity.WARNING, message)
