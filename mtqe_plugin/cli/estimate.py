"""`mtqe estimate`"""

import json
from argparse import Namespace
from typing import Any

from mtqe_plugin.cli.console import say
from mtqe_plugin.cli.running import score_one_file
from mtqe_plugin.data import Estimate, Span
from mtqe_plugin.engine.scoring import uniform_risks
from mtqe_plugin.report import Verdict
from mtqe_plugin.reporters.terminal import printable

_TSV_COLUMNS = ("line", "score", "flagged", "source", "target", "reason")
_FORMULA_STARTS = ("=", "+", "-", "@")


def run(arguments: Namespace) -> int:
    if not (report := score_one_file(arguments)):
        return 2
    if arguments.format == "tsv":
        print(*_TSV_COLUMNS, sep="\t")
    write = {"text": _text, "tsv": _tsv, "jsonl": _jsonl}[arguments.format]
    (file,) = report.files
    for entry, verdict in zip(file.document.entries, file.verdicts, strict=True):
        line = file.document.file.position(entry.target.raw_span(Span(0, 0)).start).line
        print(write(_record(line, verdict)))
    if arguments.format != "jsonl":
        for signature in report.signatures:
            say(f"signature: {signature}")
    return 2 if report.problems else 0


def _record(line: int, verdict: Verdict) -> dict[str, Any]:
    segment = verdict.segment
    estimate = verdict.estimate or Estimate(None, uniform_risks(segment.target, 0.0), (segment.state.value,))
    return {
        "line": line,
        "score": estimate.score,
        "flagged": verdict.flagged,
        "reason": "; ".join(estimate.reasons) or None,
        "codes": [finding.code for finding in verdict.findings],
        "source": segment.source,
        "target": segment.target,
        "words": [word._asdict() for word in estimate.words],
        "signature": estimate.signature or None,
    }


def _jsonl(record: dict[str, Any]) -> str:
    # Some readers end a line at these three, so they are written as escapes.
    escapes = {ord(character): f"\\u{ord(character):04x}" for character in "\x85\u2028\u2029"}
    return json.dumps(record, ensure_ascii=False).translate(escapes)


def _text(record: dict[str, Any]) -> str:
    score = "-" if record["score"] is None else f"{record['score']:.1f}"
    remarks = record["codes"] or ([record["reason"]] if record["score"] is None else [])
    return printable(f"{score:>5}  {record['target']}" + (f"  [{', '.join(remarks)}]" if remarks else ""))


def _tsv(record: dict[str, Any]) -> str:
    return "\t".join(_cell(record[column]) for column in _TSV_COLUMNS)


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value)
    # The apostrophe keeps a spreadsheet from running the text as a formula.
    text = f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return '"' + printable(text).replace('"', '""') + '"' if '"' in text else printable(text)
