"""The report as one page that loads nothing. Its script builds the rows from data, so text stays text."""

import base64
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from string import Template
from typing import Any, TextIO

from babel import Locale, UnknownLocaleError

from mtqe_plugin.data import Span, WordRisk
from mtqe_plugin.documents import Document, Entry
from mtqe_plugin.report import Report, Verdict
from mtqe_plugin.reporters.wording import summary_line

_LEAST_RISK_SHADED = 0.3


class HtmlReporter:
    def write(self, report: Report, stream: TextIO) -> None:
        judged = [
            (verdict, entry, file.document)
            for file in report.files
            for entry, verdict in zip(file.document.entries, file.verdicts, strict=True)
            if verdict.findings or (verdict.segment.is_checked and not verdict.is_unchanged)
        ]
        judged.sort(key=lambda item: (*item[0].rank, not item[0].findings))
        data = {
            "summary": summary_line(report),
            "problems": list(map(str, report.problems)),
            "notes": report.notes,
            "signatures": report.signatures,
            "segments": [_segment(*item) for item in judged],
        }
        page, style, script = (
            (files(__package__) / "page" / name).read_text(encoding="utf-8")
            for name in ("report.html", "report.css", "report.js")
        )
        # "<" could end the element that holds the data.
        embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        hashes = {"style_hash": _hash(style), "script_hash": _hash(script)}
        stream.write(Template(page).substitute(hashes, style=style, script=script, data=embedded))


@cache
def _direction(language: str | None) -> str:
    """By the language, because a right-to-left text may well begin with a Latin name."""
    try:
        return Locale.parse(language, sep="-").text_direction
    except (UnknownLocaleError, ValueError, TypeError):
        return "auto"


def _hash(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _segment(verdict: Verdict, entry: Entry, document: Document) -> dict[str, Any]:
    segment, findings = verdict.segment, verdict.findings
    words = verdict.estimate.words if verdict.estimate else ()
    return {
        "path": str(document.file.path),
        "line": document.file.position(entry.target.raw_span(Span(0, 0)).start).line,
        "key": entry.key,
        "score": verdict.score,
        "flagged": verdict.flagged,
        "source": _side(segment.source, segment.source_lang, [s for f in findings for s in f.source_spans], ()),
        "target": _side(segment.target, segment.target_lang, [s for f in findings for s in f.spans], words),
        "findings": [{"code": f.code, "severity": str(f.severity), "message": f.message} for f in findings],
    }


def _side(text: str, language: str | None, marked: Sequence[Span], words: Sequence[WordRisk]) -> dict[str, Any]:
    """The text in runs: each with its risk, and whether a finding marks it."""
    risks = {at: risk for start, end, risk in words if risk >= _LEAST_RISK_SHADED for at in range(start, end)}
    inside = {at for span in marked for at in range(*span)}
    looks = [(risks.get(at, 0), at in inside) for at in range(len(text))] if risks or inside else [(0, False)]
    edges = [0, *(at for at in range(1, len(looks)) if looks[at] != looks[at - 1]), len(text)]
    return {
        "lang": language,
        "dir": _direction(language),
        "runs": [[text[start:end], *looks[start]] for start, end in pairwise(edges)],
    }
