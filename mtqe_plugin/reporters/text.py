"""The report as a compiler would print it."""

import shutil
from collections.abc import Iterator, Sequence
from typing import TextIO

from mtqe_plugin.data import Severity, Span
from mtqe_plugin.report import PlacedFinding, Report
from mtqe_plugin.reporters.terminal import excerpt, printable, wants_colour
from mtqe_plugin.reporters.wording import summary_line

_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.INFO: "1;36"}
_INDENT = len("  source | ")


class TextReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        self._colour = wants_colour(stream)
        self._width = max(40, (shutil.get_terminal_size().columns if stream.isatty() else 120) - _INDENT - 1)
        for placed in report.findings():
            stream.write("\n".join(self._finding(placed)) + "\n\n")
        stream.write(summary_line(report) + "\n")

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
