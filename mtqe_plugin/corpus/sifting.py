"""Judges the units of a corpus for a filter: the rules first, and the predictor only on what they let through."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mtqe_plugin.config import NO_PREDICTOR
from mtqe_plugin.data import Finding, Segment, Severity, State
from mtqe_plugin.engine import Engine, policy
from mtqe_plugin.engine.core import predictor_of
from mtqe_plugin.engine.jobs import Job, require_languages
from mtqe_plugin.engine.reading import is_too_long
from mtqe_plugin.engine.scoring import Progress, Scored, is_obvious
from mtqe_plugin.files import Files
from mtqe_plugin.languages import same_language
from mtqe_plugin.version import VERSION


class Outcome(NamedTuple):
    """What is known of a unit whatever the threshold. In one with several languages, the worst decides."""

    codes: Sequence[str] = ()  # of the rules that reject it
    score: float | None = None
    language: str | None = None
    reason: str = ""
    doubt: str | None = None  # its code if it scores too low; None where that is switched off

    @property
    def rank(self) -> float:
        return 101 if self.score is None else self.score


# Good prose often converts a measure, spells a number out or rewords a question. The model tells that from a loss.
_LEFT_TO_THE_MODEL = frozenset({"number-missing", "number-extra", "punctuation-question"})
_NOT_TRANSLATED = Outcome(("empty",), reason="It holds no translation into the target language.")
_MALFORMED = Outcome(("syntax-row",), reason="It has more cells than the table.")
_TOO_LONG = Outcome(("too-long",), reason="It is past the limit of a segment's length.")


class Sifter:
    def __init__(self, engine: Engine, path: Path | None) -> None:
        """`path` decides which config applies."""
        self._engine, self._path = engine, path
        self._project = engine.project(Files())
        self.settings = self._project.settings(path)
        self.threshold = cache(self._threshold)

    def fingerprint(self, language: str | None) -> str:
        """Changes whenever the outcomes in that language might."""
        settings = replace(self._project.settings(self._path, language), threshold=None, sensitivity="normal")
        signature = "" if settings.predictor == NO_PREDICTOR else self._engine.scorer(predictor_of(settings)).signature
        checks = [(check.plugin, check.component.name) for check in self._engine.registry.all("check")]
        return repr((VERSION, signature, checks, settings, list(map(Files().read_bytes, settings.glossary))))

    def _threshold(self, language: str | None) -> float:
        settings = self._project.settings(self._path, language)
        if settings.predictor == NO_PREDICTOR:
            return 0
        return policy.threshold(self._engine.scorer(predictor_of(settings)).threshold, settings)

    def is_doubted(self, outcome: Outcome) -> bool:
        return bool(outcome.doubt) and (outcome.score or 0) < self.threshold(outcome.language)

    def sift(self, units: Sequence[Sequence[Segment] | None], progress: Progress | None = None) -> list[Outcome]:
        jobs = [[self._job(segment) for segment in self._chosen(segments or ())] for segments in units]
        require_languages((job for unit in jobs for job in unit), self._path)
        ruled = [_MALFORMED if found is None else self._by_rules(unit) for unit, found in zip(jobs, units, strict=True)]
        left = [job for unit, outcome in zip(jobs, ruled, strict=True) if not outcome for job in unit]
        problems = [*self._engine.registry.failures, *self._project.rules.failures.values()]
        scored = iter(() if problems else self._engine.score(left, problems, progress))
        if problems:
            raise problems[0]
        return [
            outcome or min([_by_score(job, next(scored)) for job in unit], key=lambda o: o.rank)
            for unit, outcome in zip(jobs, ruled, strict=True)
        ]

    def _chosen(self, segments: Sequence[Segment]) -> Sequence[Segment]:
        """Of a file's unit in several languages, a given one chooses its own."""
        wanted = self.settings.target_lang if self._path else None
        return [segment for segment in segments if not wanted or same_language(segment.target_lang or wanted, wanted)]

    def _job(self, segment: Segment) -> Job:
        if segment.state is not State.TRANSLATED:  # A blank side is a fault in a corpus.
            segment = replace(segment, state=State.TRANSLATED)
        return Job(segment, self._project.settings(self._path, segment.target_lang))

    def _by_rules(self, unit: list[Job]) -> Outcome | None:
        if not unit:
            return _NOT_TRANSLATED
        for job in unit:
            if is_too_long(job.segment):
                return _TOO_LONG
            if not (job.segment.source.strip() or job.segment.target.strip()):
                return _NOT_TRANSLATED
            verdict = job.verdict(self._project.rules.check(job), None)
            if faults := [finding for finding in verdict.findings if _rejects(finding, job)]:
                return Outcome(list(dict.fromkeys(fault.code for fault in faults)), reason=faults[0].message)
        return None


def _rejects(finding: Finding, job: Job) -> bool:
    is_left = job.wants_score and finding.code in _LEFT_TO_THE_MODEL
    return finding.severity >= (Severity.ERROR if is_left else Severity.WARNING)


def _by_score(job: Job, scored: Scored | None) -> Outcome:
    if not scored or is_obvious(job.segment):
        return Outcome()
    estimate = scored.estimate
    findings = policy.doubt(job.segment, replace(estimate, words=()), math.inf, job.settings.word_threshold)
    doubts = [
        f.code for f in policy.apply_severities(findings, job.segment, job.settings) if f.severity > Severity.INFO
    ]
    return Outcome((), estimate.score, job.segment.target_lang, "; ".join(estimate.reasons), *doubts)
