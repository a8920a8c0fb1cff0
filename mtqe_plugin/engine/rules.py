"""Runs the checks on a segment. One that crashes is named once and left out from then on."""

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.hooks import Check
from mtqe_plugin.registry import Registered


class Rules:
    def __init__(self, announced: list[Registered]) -> None:
        self.failures: list[MtqeError] = []
        self._checks: list[tuple[Registered, Check]] = []
        for registered in announced:
            try:
                self._checks.append((registered, registered.create()))
            except MtqeError as error:
                self.failures.append(error)

    def check(self, segment: Segment) -> list[Finding]:
        findings: list[Finding] = []
        for registered, check in self._checks:
            try:
                findings += [_validated(finding, segment) for finding in check.check(segment)]
            except Exception as error:
                self.failures.append(registered.failure(error))
                self._checks = [pair for pair in self._checks if pair[1] is not check]
        return findings


def _validated(finding: Finding, segment: Segment) -> Finding:
    if not isinstance(finding.severity, Severity):
        raise TypeError(f"{finding.severity!r} is no Severity")
    for spans, text in ((finding.spans, segment.target), (finding.source_spans, segment.source)):
        if not all(0 <= span.start <= span.end <= len(text) for span in spans):
            raise ValueError("it marked a span outside the text")
    return finding
