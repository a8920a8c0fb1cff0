"""Runs the checks on segments. One that crashes is named once, and stops no other."""

from mtqe_plugin.data import Finding, Segment, Severity
from mtqe_plugin.engine.jobs import Job
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import Check, FileCheck, GlossaryCheck
from mtqe_plugin.registry import Registered


class Rules:
    def __init__(self, announced: list[Registered]) -> None:
        self._checks: list[tuple[Registered, Check]] = []
        self._failures_to_start: dict[str, MtqeError] = {}
        self._opt_in = {code for registered in announced for code in registered.component.opt_in}
        for registered in announced:
            try:
                self._checks.append((registered, registered.create()))
            except MtqeError as error:
                self._failures_to_start[registered.component.name] = error

    def check(self, files: list[list[Job]]) -> tuple[list[list[Finding]], list[MtqeError]]:
        """Each segment's findings, and each check's first failure."""
        everything = []
        failures = dict(self._failures_to_start)
        for jobs in files:
            findings = [list(job.faults) for job in jobs]
            for registered, check in self._checks:
                try:
                    if isinstance(check, FileCheck):
                        for index, finding in check.check_file([job.segment for job in jobs]):
                            findings[index].append(_validated(finding, jobs[index].segment))
                        continue
                    if isinstance(check, GlossaryCheck) and jobs:
                        check = check.with_glossaries(jobs[0].settings.glossary, Files())
                    for found, job in zip(findings, jobs, strict=True):
                        if job.segment.is_checked:
                            found += [
                                _validated(finding, job.segment)
                                for finding in check.check(job.segment)
                                if finding.code not in self._opt_in or job.settings.severity_of(finding.code, None)
                            ]
                except MtqeError as error:
                    failures.setdefault(registered.component.name, error)
                except (Exception, SystemExit) as error:
                    failures.setdefault(registered.component.name, registered.failure(error))
            everything += findings
        return everything, list(failures.values())


def _validated(finding: Finding, segment: Segment) -> Finding:
    if not (
        isinstance(finding.severity, Severity) and isinstance(finding.code, str) and isinstance(finding.message, str)
    ):
        raise TypeError("a finding needs a code, a Severity and a message")
    for spans, text in ((finding.spans, segment.target), (finding.source_spans, segment.source)):
        if not all(0 <= span.start <= span.end <= len(text) for span in spans):
            raise ValueError("it marked a span outside the text")
    return finding
