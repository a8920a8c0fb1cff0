"""What an editor shows of a file: underlines, hovers and hints."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from lsprotocol import types as lsp

from mtqe_plugin.data import Finding, Severity, Span
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.server.buffer import Buffer
from mtqe_plugin.server.live import LiveFile
from mtqe_plugin.server.rows import Row

SOURCE = "mtqe"

_SEVERITIES = {
    Severity.ERROR: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.INFO: lsp.DiagnosticSeverity.Information,
}
# A dot or colon inside a word could make a link.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>&!#|~$@]|[.:](?=\S)")
_ONLY_CLOSES = re.compile(r"\W*(?:</[\w:-]+>\s*)*")
_LONGEST_CLOSING = 80


def diagnostics(file: LiveFile, encoding: str) -> list[lsp.Diagnostic]:
    found = [
        diagnostic
        for row in file.rows
        for finding in row.verdict.findings
        for diagnostic in underlines(file, row, finding, encoding)
    ]
    # Later faults are often the first one's echoes.
    for fault in file.faults[:1]:
        line = file.buffer.line_at(fault.offset)
        where = file.buffer.range(Span(fault.offset, line.end) if fault.offset < line.end else line)
        found.append(lsp.Diagnostic(where, fault.message, lsp.DiagnosticSeverity.Error, "syntax", source=SOURCE))
    return found


def underlines(file: LiveFile, row: Row, finding: Finding, encoding: str) -> Iterator[lsp.Diagnostic]:
    """One for each marked phrase, so that the words between them stay clean."""
    uri, sources = file.uri, file.buffer
    if finding.source_spans and row.source_file:
        uri, sources = row.source_file.path.absolute().as_uri(), _buffer_of(row.source_file.text, encoding)
    related = [
        lsp.DiagnosticRelatedInformation(
            lsp.Location(uri, sources.range(row.in_source(span))), f"In the source: {span.of(row.job.segment.source)}"
        )
        for span in finding.source_spans
    ]
    for span in finding.spans or (None,):
        yield lsp.Diagnostic(
            file.buffer.range(row.in_target(span)),
            finding.message,
            _SEVERITIES[finding.severity],
            finding.code,
            source=SOURCE,
            related_information=related or None,
        )


_buffer_of = lru_cache(maxsize=4)(Buffer)


def problem_diagnostic(error: MtqeError) -> lsp.Diagnostic:
    """On its whole line, because that file need not be open."""
    line = (error.line or 1) - 1
    where = lsp.Range(lsp.Position(line, 0), lsp.Position(line + 1, 0))
    return lsp.Diagnostic(where, error.message, lsp.DiagnosticSeverity.Error, "syntax", source=SOURCE)


def hover(file: LiveFile, row: Row, kind: lsp.MarkupKind) -> lsp.Hover:
    verdict, source = row.verdict, row.job.segment.source
    headline = _headline(file, row)
    reasons = [_sentence(finding.message.removeprefix(f"{headline}: ")) for finding in verdict.findings]
    reasons += [f"Accepted: {finding.message}" for finding in verdict.accepted]
    if verdict.estimate and verdict.score is not None:
        said = " ".join(reasons).lower()
        reasons += [_sentence(reason) for reason in verdict.estimate.reasons if reason.lower() not in said]
    if kind is lsp.MarkupKind.Markdown:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", source)), default=0))
        items = "\n".join(f"- {_escaped(reason)}" for reason in reasons)
        parts = [f"**{_escaped(headline)}**", items, f"Source:\n{fence}text\n{source}\n{fence}"]
    else:
        parts = [headline, "\n".join(reasons), f"Source: {source}"]
    return lsp.Hover(lsp.MarkupContent(kind, "\n\n".join(filter(None, parts))), file.buffer.range(row.in_target()))


def _headline(file: LiveFile, row: Row) -> str:
    if row.verdict.score is not None:
        return f"Score {math.floor(row.verdict.score)} of 100"
    if row.verdict.estimate:
        return f"No score: {row.verdict.estimate.reasons[0]}"
    if not row.job.is_checked:
        return f"Not checked: {row.job.segment.state.value}"
    if row.job.wants_score and (sides := row.job.unknown_sides):
        return f"No score: the {sides[0]} language is unknown"
    return "Not scored yet" if row.score_key in file.waiting else "No score: only the rules ran"


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].removesuffix('.')}."


def _escaped(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))


def score_hint(file: LiveFile, row: Row, score: float) -> lsp.InlayHint:
    end = row.in_target().end
    line_end = file.buffer.line_at(end).end
    # After the closing quote or tag, where it is out of the way of typing.
    if line_end - end <= _LONGEST_CLOSING and _ONLY_CLOSES.fullmatch(file.buffer.text, end, line_end):
        end = line_end
    label = str(math.floor(score))
    return lsp.InlayHint(file.buffer.position(end), label, tooltip=f"mtqe: score {label} of 100", padding_left=True)


def queue_item(file: LiveFile, row: Row) -> dict[str, Any]:
    worst = max(row.verdict.findings, key=lambda finding: finding.severity)
    return {
        "range": file.buffer.range(row.in_target(worst.spans[0] if worst.spans else None)),
        "score": row.verdict.score,
        "severity": str(worst.severity),
        "code": worst.code,
        "message": worst.message,
        "source": row.job.segment.source,
        "target": row.job.segment.target,
    }
