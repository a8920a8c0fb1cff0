"""Runs the checks on segments. One that crashes is named once, and stops no other."""

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.hooks import Check
from mtqe_plugin.registry import Registered


class Rules:
    def __init__(self, announced: list[Registered]) -> None:
        self._checks: list[tuple[Registered, Check]] = []
        self._failures_to_start: dict[str, MtqeError] = {}
        for registered in announced:
            try:
                self._checks.append((registered, registered.create()))
            except MtqeError as error:
                self._failures_to_start[registered.component.name] = error

    def check(self, segments: list[Segment]) -> tuple[list[list[Finding]], list[MtqeError]]:
        """Each segment's findings, and each check's first failure."""
        findings: list[list[Finding]] = [[] for _ in segments]
        failures = dict(self._failures_to_start)
        for registered, check in self._checks:
            for found, segment in zip(findings, segments, strict=True):
                try:
                    if segment.is_checked:
                        found += [_validated(finding, segment) for finding in check.check(segment)]
                except (Exception, SystemExit) as error:
                    failures.setdefault(registered.component.name, registered.failure(error))
        return findings, list(failures.values())


def _validated(finding: Finding, segment: Segment) -> Finding:
    if not (
        isinstance(finding.severity, Severity) and isinstance(finding.code, str) and isinstance(finding.message, str)
    ):
        raise TypeError("a finding needs a code, a Severity and a message")
    for spans, text in ((finding.spans, segment.target), (finding.source_spans, segment.source)):
        if not all(0 <= span.start <= span.end <= len(text) for span in spans):
            raise ValueError("it marked a span outside the text")
    return finding
