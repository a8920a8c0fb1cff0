"""The report as one JSON object."""

import json
from dataclasses import asdict
from typing import Any, TextIO

from mtqe_plugin.data import Span
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.report import PlacedFinding, Report


class JsonReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        summary = asdict(report.summary) | {
            "paths": [str(file.document.file.path) for file in report.files],
            "skipped": list(map(_error, report.skipped)),
            "problems": list(map(_error, report.problems)),
            "notes": report.notes,
            "signatures": report.signatures,
        }
        findings = [_finding(placed) for placed in report.findings()]
        stream.write(json.dumps({"findings": findings, "summary": summary}, ensure_ascii=False) + "\n")


def _error(error: MtqeError) -> dict[str, Any]:
    path = error.path and str(error.path)
    return {"path": path, "line": error.line, "column": error.column, "message": error.message}


def _finding(placed: PlacedFinding) -> dict[str, Any]:
    finding, segment = placed.finding, placed.verdict.segment
    return {
        "path": str(placed.path),
        **_range(placed, placed.span),
        "code": finding.code,
        "severity": str(finding.severity),
        "message": finding.message,
        "key": placed.entry.key,
        "source": segment.source,
        "target": segment.target,
        "score": placed.verdict.score,
        "marked": [{"text": span.of(segment.target), **_range(placed, span)} for span in finding.spans],
        "replacement": finding.replacement,
    }


def _range(placed: PlacedFinding, span: Span) -> dict[str, int]:
    start, end = placed.range(span)
    return {"line": start.line, "column": start.column, "end_line": end.line, "end_column": end.column}
