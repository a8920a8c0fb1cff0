"""What a check gives back: each segment's verdict, placed in its file."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mtqe_plugin.data import Estimate, Finding, Segment, Severity, Span, State
from mtqe_plugin.documents import Document, Entry, Position
from mtqe_plugin.errors import MtqeError


@dataclass(frozen=True)
class Verdict:
    """`estimate` is None where no predictor ran."""

    segment: Segment
    findings: tuple[Finding, ...] = ()
    estimate: Estimate | None = None
    accepted: tuple[Finding, ...] = ()  # what the baseline hides
    is_unchanged: bool = False  # and so not judged, where only changes are asked for

    @property
    def score(self) -> float | None:
        return self.estimate.score if self.estimate else None

    @property
    def flagged(self) -> bool:
        return any(finding.severity >= Severity.WARNING for finding in self.findings)

    @property
    def rank(self) -> tuple[int, float]:
        """Sorts the worst first: by severity, then by score. Hints count for nothing."""
        severity = max((finding.severity for finding in self.findings), default=Severity.INFO)
        return -severity, 100.0 if self.score is None else self.score


@dataclass(frozen=True)
class PlacedFinding:
    finding: Finding
    verdict: Verdict
    entry: Entry
    document: Document

    @property
    def path(self) -> Path:
        return self.document.file.path

    @property
    def span(self) -> Span:
        """In the target: from the first marked word to the last, or all of it."""
        spans = self.finding.spans or (Span(0, len(self.verdict.segment.target)),)
        return Span(min(span.start for span in spans), max(span.end for span in spans))

    def range(self, span: Span | None = None) -> tuple[Position, Position]:
        """Where a span of the target, by default the finding's, stands in the file."""
        start, end = self.entry.target.raw_span(span or self.span)
        return self.document.file.position(start), self.document.file.position(end)


@dataclass(frozen=True)
class FileReport:
    document: Document
    verdicts: list[Verdict]  # one for each entry
    fail_on: Severity | None


@dataclass(frozen=True)
class Summary:
    files: int
    checked: int
    scored: int
    flagged: int
    untranslated: int
    excluded: int
    errors: int
    warnings: int
    hints: int
    accepted: int
    unchanged: int


@dataclass
class Report:
    """`problems` are what could not be checked; `notes` are worth knowing, and fail nothing."""

    files: list[FileReport] = field(default_factory=list)
    problems: list[MtqeError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[MtqeError] = field(default_factory=list)  # files that hold no translations

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for file in self.files for verdict in file.verdicts]

    def findings(self) -> Iterator[PlacedFinding]:
        for file in self.files:
            for entry, verdict in zip(file.document.entries, file.verdicts, strict=True):
                for finding in verdict.findings:
                    yield PlacedFinding(finding, verdict, entry, file.document)

    @property
    def signatures(self) -> list[str]:
        return sorted({verdict.estimate.signature for verdict in self.verdicts if verdict.estimate})

    @property
    def summary(self) -> Summary:
        everything = self.verdicts
        verdicts = [verdict for verdict in everything if not verdict.is_unchanged]
        states = Counter(verdict.segment.state for verdict in verdicts)
        severities = Counter(finding.severity for verdict in verdicts for finding in verdict.findings)
        return Summary(
            files=len(self.files),
            checked=states[State.TRANSLATED] + states[State.DRAFT],
            scored=sum(verdict.score is not None for verdict in verdicts),
            flagged=sum(verdict.flagged for verdict in verdicts),
            untranslated=states[State.UNTRANSLATED],
            excluded=states[State.EXCLUDED],
            errors=severities[Severity.ERROR],
            warnings=severities[Severity.WARNING],
            hints=severities[Severity.INFO],
            accepted=sum(len(verdict.accepted) for verdict in verdicts),
            unchanged=len(everything) - len(verdicts),
        )

    @property
    def exit_status(self) -> int:
        if self.problems:
            return 2
        return int(
            any(
                file.fail_on is not None and finding.severity >= file.fail_on
                for file in self.files
                for verdict in file.verdicts
                for finding in verdict.findings
            )
        )
