"""The report as SARIF 2.1.0."""

import json
import os
import re
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from mtqe_plugin.baseline import fingerprint
from mtqe_plugin.data import Severity, Span
from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.report import PlacedFinding, Report
from mtqe_plugin.version import VERSION

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


class SarifReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        results = [_result(placed) for placed in report.findings()]
        rules = [{"id": code} for code in sorted({result["ruleId"] for result in results})]
        notifications = [
            *map(_problem, report.problems),
            *({"level": "note", "message": _message(note)} for note in report.notes),
        ]
        run = {
            "tool": {"driver": {"name": "mtqe", "version": VERSION, "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": not report.problems, "toolExecutionNotifications": notifications}],
            "results": results,
            "properties": {"signatures": report.signatures},
        }
        stream.write(json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, ensure_ascii=False) + "\n")


def _result(placed: PlacedFinding) -> dict[str, Any]:
    finding, segment, document = placed.finding, placed.verdict.segment, placed.document
    sources = (placed.entry.source.raw_span(span) for span in finding.source_spans)
    return {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(document.file, placed.entry.target.raw_span(placed.span))],
        "relatedLocations": [
            {
                "id": number,
                "message": {"text": "In the source"},
                **_location(document.source_file or document.file, span),
            }
            for number, span in enumerate(sources)
        ],
        "partialFingerprints": {"mtqeSegment/v1": fingerprint(segment)},
        "properties": {"source": segment.source, "target": segment.target, "score": placed.verdict.score},
    }


def _problem(error: MtqeError) -> dict[str, Any]:
    region = {"region": {"startLine": error.line, "startColumn": error.column or 1}} if error.line else {}
    places = [{"physicalLocation": {"artifactLocation": _artifact(error.path), **region}}] if error.path else []
    return {"level": "error", "message": _message(error.message), "locations": places}


def _message(text: str) -> dict[str, str]:
    """In SARIF, braces mark arguments and brackets mark links."""
    return {"text": re.sub(r"[\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", text))}


def _location(file: TextFile, span: Span) -> dict[str, Any]:
    start, end = map(file.position, span)
    region = {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}
    return {"physicalLocation": {"artifactLocation": _artifact(file.path), "region": region}}


def _artifact(path: Path) -> dict[str, str]:
    whole = Path(os.path.abspath(path))
    is_below = whole.is_relative_to(Path.cwd())
    return {"uri": quote(os.fsencode(whole.relative_to(Path.cwd()).as_posix())) if is_below else whole.as_uri()}
