"""A segment with its settings: what it needs, its verdict, and what was left undone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mtqe_plugin.baseline import WHOLE_SEGMENT
from mtqe_plugin.config import NO_PREDICTOR, Settings
from mtqe_plugin.data import Finding, Segment
from mtqe_plugin.engine import policy
from mtqe_plugin.engine.scoring import Scored, is_obvious
from mtqe_plugin.errors import InputError
from mtqe_plugin.report import FileReport, Report, Verdict


@dataclass(slots=True)
class Job:
    segment: Segment
    settings: Settings
    faults: tuple[Finding, ...] = ()
    accepted: frozenset[str] = frozenset()  # the codes that the baseline hides
    is_unchanged: bool = False

    @property
    def is_checked(self) -> bool:
        return self.segment.is_checked and not self.is_unchanged

    @property
    def wants_score(self) -> bool:
        return self.is_checked and self.settings.predictor != NO_PREDICTOR

    @property
    def unknown_sides(self) -> list[str]:
        sides = (("source", self.segment.source_lang), ("target", self.segment.target_lang))
        return [side for side, language in sides if not language]

    def verdict(self, rule_findings: Iterable[Finding], scored: Scored | None) -> Verdict:
        segment, settings = self.segment, self.settings
        if self.is_unchanged:
            return Verdict(segment, is_unchanged=True)
        findings = [*self.faults, *rule_findings]
        if scored and scored.threshold is not None:
            threshold = policy.threshold(scored.threshold, settings)
            findings += policy.doubt(segment, scored.estimate, threshold, settings.word_threshold)
        estimate = scored.estimate if scored else None
        if not findings:
            return Verdict(segment, (), estimate)
        findings.sort(key=lambda finding: min(finding.spans, default=(0, 0)))
        shown: list[Finding] = []
        hidden: list[Finding] = []
        # A fault of the file can appear while the segment's text stays the same.
        faults = {fault.code for fault in self.faults}
        for finding in policy.apply_severities(findings, segment, settings):
            is_accepted = finding.code in self.accepted or (
                WHOLE_SEGMENT in self.accepted and finding.code not in faults
            )
            (hidden if is_accepted else shown).append(finding)
        return Verdict(segment, tuple(shown), estimate, tuple(hidden))


def explain_gaps(file: FileReport, jobs: list[Job], report: Report) -> None:
    """Says what of a file was not scored, so that silence never passes for approval."""
    path = file.document.file.path
    report.notes += [f"{path}: {note}" for note in file.document.notes]
    if not jobs:
        report.notes.append(f"{path}: holds no segments")
    if job := next((job for job in jobs if job.is_checked and job.unknown_sides), None):
        unknown, remedy = _unknown_languages(job)
        if job.wants_score:
            report.problems.append(InputError(f"{unknown}, so only the rules ran; {remedy}", path))
        else:
            report.notes.append(f"{path}: {unknown}; {remedy}")
    report.notes += [f"{path}: {count} not scored: {reason}" for reason, count in abstentions(file.verdicts).items()]


def require_languages(jobs: Iterable[Job], path: Path | None) -> None:
    if job := next((job for job in jobs if job.wants_score and job.unknown_sides), None):
        raise InputError("; ".join(_unknown_languages(job)), path)


def abstentions(verdicts: Iterable[Verdict]) -> Counter[str]:
    """How often the predictor gave each reason for having no score."""
    return Counter(
        verdict.estimate.reasons[0]
        for verdict in verdicts
        if verdict.estimate and verdict.score is None and not is_obvious(verdict.segment)
    )


def _unknown_languages(job: Job) -> tuple[str, str]:
    sides = job.unknown_sides
    unknown = f"the {' and '.join(sides)} {'language is' if len(sides) == 1 else 'languages are'} unknown"
    return unknown, f"give {' and '.join(f'--{side}-lang' for side in sides)}"
