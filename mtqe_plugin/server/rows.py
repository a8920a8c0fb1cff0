"""A segment in an open file, which keeps its place while the text around it is edited."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mtqe_plugin.data import Finding, Span
from mtqe_plugin.documents import Entry, TextFile
from mtqe_plugin.engine.core import PredictorChoice
from mtqe_plugin.engine.jobs import Job
from mtqe_plugin.engine.scoring import Scored
from mtqe_plugin.report import Verdict


class Model(NamedTuple):
    choice: PredictorChoice
    state: object  # of its folder's manifest, which training again changes


# A model, then all that it is shown of a segment.
ScoreKey = tuple[Model, str, str, str | None, str | None, object]


@dataclass(slots=True, eq=False)
class Row:
    entry: Entry
    job: Job
    source_file: TextFile | None  # where the source is not in the same file
    shift: int  # from the entry's offsets to the buffer's
    start: int  # in the buffer; with `end`, around the target and a source in the same file
    end: int
    score_key: ScoreKey | None
    rule_findings: Sequence[Finding]
    verdict: Verdict
    file_findings: Sequence[Finding] = ()
    scored: Scored | None = None

    def judge(self) -> None:
        self.verdict = self.job.verdict([*self.rule_findings, *self.file_findings], self.scored)

    def in_target(self, span: Span | None = None) -> Span:
        """Where a span of the target, or all of it, stands in the buffer."""
        start, end = self.entry.target.raw_span(span or Span(0, len(self.job.segment.target)))
        return Span(start + self.shift, end + self.shift)

    def in_source(self, span: Span) -> Span:
        """Likewise, in the source's own file if it has one."""
        start, end = self.entry.source.raw_span(span)
        return Span(start, end) if self.source_file else Span(start + self.shift, end + self.shift)


@dataclass(slots=True)
class SyntaxFault:
    offset: int
    message: str
