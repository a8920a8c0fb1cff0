"""What differs in a translation memory."""

from dataclasses import replace

from mtqe_plugin.data import Finding, Segment, Severity


def softened(finding: Finding, segment: Segment) -> Finding:
    """A memory's inline codes record how two old documents were formatted. Their differences break nothing."""
    is_about_a_code = "translation-memory" in segment.flags and ' id="' in finding.message
    return replace(finding, severity=Severity.WARNING) if is_about_a_code else finding
