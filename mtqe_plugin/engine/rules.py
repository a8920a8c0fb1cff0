"""Runs the checks on segments. One that crashes is named once, and stops nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mtqe_plugin.config import Settings
from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.engine.jobs import Job
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import Check, FileCheck, GlossaryCheck
from mtqe_plugin.registry import Registered


class Checks:
    """The installed checks, each made once, when it is first wanted."""

    def __init__(self, announced: list[Registered]) -> None:
        self.announced = announced
        self._made: dict[str, Any] = {}

    def get(self, registered: Registered) -> Any:
        if (name := registered.component.name) not in self._made:
            self._made[name] = registered.create()
        return self._made[name]


class Rules:
    """The checks under the glossaries as they are now."""

    def __init__(self, checks: Checks, files: Files) -> None:
        self.failures: dict[str, MtqeError] = {}  # each check's first
        self._checks, self._files = checks, files
        # Settings cannot be hashed; each is kept here, so that its id stays its own.
        self._by_settings: dict[int, tuple[Settings, list[tuple[Registered, Check]]]] = {}
        self._with_glossaries: dict[tuple[str, tuple[Path, ...]], Check] = {}

    def check(self, job: Job) -> list[Finding]:
        findings = []
        for registered, check in self._segment_checks(job.settings) if job.is_checked else ():
            try:
                for finding in check.check(job.segment):
                    if _is_on(_validated(finding, job.segment).code, registered, job.settings):
                        findings.append(finding)
            except (Exception, SystemExit) as error:
                self._fail(registered, error)
        return findings

    def compare(self, jobs: Sequence[Job]) -> dict[int, list[Finding]]:
        """What the checks of a whole file find, by the segment's index."""
        findings = defaultdict(list)
        segments = [job.segment for job in jobs]
        all_settings = {id(job.settings): job.settings for job in jobs}.values()
        for registered in self._checks.announced:
            try:
                is_wanted = any(_is_wanted(registered, settings) for settings in all_settings)
                if is_wanted and isinstance(check := self._checks.get(registered), FileCheck):
                    for index, finding in check.check_file(segments):
                        if _is_on(_validated(finding, segments[index]).code, registered, jobs[index].settings):
                            findings[index].append(finding)
            except (Exception, SystemExit) as error:
                self._fail(registered, error)
        return findings

    def _segment_checks(self, settings: Settings) -> list[tuple[Registered, Check]]:
        if id(settings) not in self._by_settings:
            checks = []
            for registered in self._checks.announced:
                try:
                    if _is_wanted(registered, settings) and (check := self._segment_check(registered, settings)):
                        checks.append((registered, check))
                except (Exception, SystemExit) as error:
                    self._fail(registered, error)
            self._by_settings[id(settings)] = settings, checks
        return self._by_settings[id(settings)][1]

    def _segment_check(self, registered: Registered, settings: Settings) -> Check | None:
        check: Check = self._checks.get(registered)
        if isinstance(check, GlossaryCheck):
            if (key := (registered.component.name, settings.glossary)) not in self._with_glossaries:
                self._with_glossaries[key] = check.with_glossaries(settings.glossary, self._files)
            return self._with_glossaries[key]
        return None if isinstance(check, FileCheck) and not hasattr(check, "check") else check

    def _fail(self, registered: Registered, error: BaseException) -> None:
        failure = error if isinstance(error, MtqeError) else registered.failure(error)
        self.failures.setdefault(registered.component.name, failure)


def _is_wanted(registered: Registered, settings: Settings) -> bool:
    return any(_is_on(code, registered, settings) for code in registered.component.codes or [registered.component.name])


def _is_on(code: str, registered: Registered, settings: Settings) -> bool:
    return settings.severity_of(code, None if code in registered.component.opt_in else Severity.INFO) is not None


def _validated(finding: Finding, segment: Segment) -> Finding:
    if not (
        isinstance(finding.severity, Severity) and isinstance(finding.code, str) and isinstance(finding.message, str)
    ):
        raise TypeError("a finding needs a code, a Severity and a message")
    for spans, text in ((finding.spans, segment.target), (finding.source_spans, segment.source)):
        if not all(0 <= span.start <= span.end <= len(text) for span in spans):
            raise ValueError("it marked a span outside the text")
    return finding
