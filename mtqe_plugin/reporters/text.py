"""The report as a compiler would print it."""

import shutil
from collections.abc import Iterator, Sequence
from typing import TextIO

from mtqe_plugin.data import Severity, Span
from mtqe_plugin.report import PlacedFinding, Report
from mtqe_plugin.reporters.terminal import excerpt, printable, wants_colour

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.INFO: "1;36"}
_INDENT = len("  source | ")


class TextReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        self._colour = wants_colour(stream)
        self._width = max(40, (shutil.get_terminal_size().columns if stream.isatty() else 120) - _INDENT - 1)
        for placed in report.findings():
            stream.write("\n".join(self._finding(placed)) + "\n\n")
        stream.write(_summary(report) + "\n")

    def _finding(self, placed: PlacedFinding) -> Iterator[str]:
        finding, segment = placed.finding, placed.verdict.segment
        start, _ = placed.range()
        colour = _COLOURS[finding.severity]
        place = self._paint(printable(f"{placed.path}:{start.line}:{start.column}:"), "1")
        severity = self._paint(f"{finding.severity}:", colour)
        yield f"{place} {severity} {printable(finding.message)} [{finding.code}]"
        yield from self._side("source", segment.source, finding.source_spans, colour)
        yield from self._side("target", segment.target, finding.spans, colour)

    def _side(self, label: str, text: str, spans: Sequence[Span], colour: str) -> Iterator[str]:
        blank = " " * len(label)
        for number, (line, carets) in enumerate(excerpt(text, spans, self._width)):
            yield f"  {blank if number else label} | {line}".rstrip(" ")
            if carets:
                yield f"  {blank} | {self._paint(carets, colour)}"

    def _paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self._colour else text


def _summary(report: Report) -> str:
    summary = report.summary
    counts = (summary.errors, "error"), (summary.warnings, "warning"), (summary.hints, "hint")
    found = ", ".join(_counted(count, noun) for count, noun in counts if count) or "no findings"
    scored = f"{summary.scored} scored" if report.signatures else "rules only"
    sentences = [
        f"Checked {_counted(summary.checked, 'segment')} in {_counted(summary.files, 'file')} ({scored}): {found}."
    ]
    if not summary.checked:
        sentences = ["Nothing was checked."]
    skipped = (summary.untranslated, "not yet translated"), (summary.excluded, "excluded")
    if passed_over := ", ".join(f"{count} {why}" for count, why in skipped if count):
        sentences.append(f"Skipped {passed_over}.")
    if report.problems:
        sentences.append(f"{_counted(len(report.problems), 'problem')} left the check incomplete.")
    return " ".join(sentences)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
