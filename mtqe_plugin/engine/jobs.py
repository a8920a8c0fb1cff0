"""A segment with its settings: what it needs, its verdict, and what was left undone."""

from collections import Counter
from dataclasses import dataclass

from mtqe_plugin.config import NO_PREDICTOR, Settings
from mtqe_plugin.data import Estimate, Finding, Segment
from mtqe_plugin.engine import policy
from mtqe_plugin.engine.scoring import is_obvious
from mtqe_plugin.errors import InputError
from mtqe_plugin.report import FileReport, Report, Verdict


@dataclass(frozen=True)
class Job:
    segment: Segment
    settings: Settings
    faults: tuple[Finding, ...] = ()

    @property
    def wants_score(self) -> bool:
        return self.segment.is_checked and self.settings.predictor != NO_PREDICTOR

    @property
    def unknown_sides(self) -> list[str]:
        sides = (("source", self.segment.source_lang), ("target", self.segment.target_lang))
        return [side for side, language in sides if not language]

    def verdict(self, findings: list[Finding], scored: tuple[Estimate, float] | None) -> Verdict:
        """`scored` is the estimate, with its predictor's own threshold."""
        segment, settings = self.segment, self.settings
        estimate = None
        if scored:
            estimate, threshold = scored
            threshold = threshold if settings.threshold is None else settings.threshold
            if not is_obvious(segment):
                findings = [
                    *findings,
                    *policy.low_confidence(segment.target, estimate, threshold, settings.word_threshold),
                ]
        in_order = sorted(findings, key=lambda finding: min(finding.spans, default=(0, 0)))
        return Verdict(segment, tuple(policy.apply_severities(in_order, segment, settings)), estimate)


def explain_gaps(file: FileReport, jobs: list[Job], report: Report) -> None:
    """Says what of a file was not scored, so that silence never passes for approval."""
    path = file.document.file.path
    report.notes += [f"{path}: {note}" for note in file.document.notes]
    if not jobs:
        report.notes.append(f"{path}: holds no segments")
    if job := next((job for job in jobs if job.segment.is_checked and job.unknown_sides), None):
        sides = job.unknown_sides
        unknown = f"the {' and '.join(sides)} {'language is' if len(sides) == 1 else 'languages are'} unknown"
        remedy = f"give {' and '.join(f'--{side}-lang' for side in sides)}"
        if job.wants_score:
            report.problems.append(InputError(f"{unknown}, so only the rules ran; {remedy}", path))
        else:
            report.notes.append(f"{path}: {unknown}; {remedy}")
    abstentions = Counter(
        verdict.estimate.reasons[0]
        for verdict in file.verdicts
        if verdict.estimate and verdict.score is None and not is_obvious(verdict.segment)
    )
    report.notes += [f"{path}: {count} not scored: {reason}" for reason, count in abstentions.items()]
