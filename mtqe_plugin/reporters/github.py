"""The report as workflow commands, which GitHub Actions shows on the lines concerned."""

import os
from pathlib import Path
from typing import TextIO

from mtqe_plugin.data import Severity
from mtqe_plugin.report import Report
from mtqe_plugin.reporters.terminal import printable
from mtqe_plugin.reporters.wording import summary_line

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


class GithubReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        for error in report.problems:
            stream.write(
                _command("error", [error.message], error.path, line=error.line, col=error.column, title="mtqe")
            )
        # GitHub shows only the first ten of each level.
        for placed in sorted(report.findings(), key=lambda placed: placed.verdict.rank):
            finding, (start, end) = placed.finding, placed.range()
            # It refuses columns in a range of several lines.
            columns = {"col": start.column, "endColumn": end.column} if start.line == end.line else {}
            place = {"line": start.line, "endLine": end.line, **columns, "title": f"mtqe {finding.code}"}
            lines = [finding.message, f"Source: {placed.verdict.segment.source}"]
            stream.write(_command(_LEVELS[finding.severity], lines, placed.path, **place))
        stream.write(summary_line(report) + "\n")


def _command(level: str, lines: list[str], path: Path | None, **properties: object) -> str:
    file = path and Path(os.path.relpath(path, os.environ.get("GITHUB_WORKSPACE") or ".")).as_posix()
    given = {name: printable(str(value)) for name, value in {"file": file, **properties}.items() if value}
    place = ",".join(f"{name}={value.translate(str.maketrans(_IN_PROPERTY))}" for name, value in given.items())
    message = "\n".join(map(printable, lines)).translate(str.maketrans(_IN_MESSAGE))
    return f"::{level} {place}::{message}\n"
