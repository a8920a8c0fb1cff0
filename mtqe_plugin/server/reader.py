"""Reads an open file and runs the rules on it, doing again only what an edit has outdated."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mtqe_plugin.data import Finding, Segment, Span
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.engine import Engine
from mtqe_plugin.engine.core import predictor_of
from mtqe_plugin.engine.jobs import Job
from mtqe_plugin.engine.reading import format_of
from mtqe_plugin.errors import InputError, MtqeError, NotTranslationError
from mtqe_plugin.hooks import DivisibleFormat
from mtqe_plugin.model_folder import MANIFEST_NAME
from mtqe_plugin.server.rows import Model, Row, SyntaxFault
from mtqe_plugin.server.watching import BOM, WatchedFiles, WithText

_SPARE_RESULTS = 200  # kept beyond those in use, for undoing


@dataclass
class Reading:
    rows: list[Row] | None  # None where the file cannot be read, and the earlier rows stand
    faults: list[SyntaxFault] = field(default_factory=list)
    problems: list[MtqeError] = field(default_factory=list)  # with other files, or with plugins
    file_findings: dict[int, list[Finding]] = field(default_factory=dict)
    is_whole: bool = True
    is_translation: bool = True


class Reader:
    def __init__(self, engine: Engine, path: Path, files: WatchedFiles, last_good: dict[Path, Any]) -> None:
        """`last_good` holds the workspace's configs and baselines, for while they are half typed."""
        self._engine, self._path, self._files = engine, path, files
        self._project = engine.project(files)
        self._project.last_good = last_good
        self._good_source: TextFile | None = None
        self._source_problems: list[MtqeError] = []
        self._rule_findings: dict[Segment, list[Finding]] = {}
        self._models: dict[int, Model] = {}

    def reload(self, *, rules_changed: bool) -> None:
        project = self._engine.project(self._files)
        project.last_good = self._project.last_good
        self._models.clear()
        if rules_changed:
            self._rule_findings.clear()
        else:
            project.rules = self._project.rules
        self._project = project

    @property
    def _setup_problems(self) -> list[MtqeError]:
        return [*self._project.problems, *self._source_problems]

    def read(self, text: str, edited: Span | None, rows: list[Row], faults: list[SyntaxFault]) -> Reading:
        """All of the text, unless `edited` is the only part that `rows` and `faults` do not account for."""
        try:
            if self._project.config(self._path.parent).excludes(self._path):
                return Reading([], problems=self._setup_problems, is_translation=False)
            reading = (edited and self._read_edited(text, edited, rows, faults)) or self._read_whole(text)
        except NotTranslationError:
            return Reading([], problems=self._setup_problems, is_translation=False)
        except MtqeError as error:
            if self._is_own(error):
                return Reading(None, [_fault(error, text, 0)], self._setup_problems)
            return Reading(None, problems=[*self._setup_problems, error])
        reading.file_findings = self._project.rules.compare([row.job for row in reading.rows or ()])
        reading.problems = [*self._setup_problems, *self._project.rules.failures.values()]
        if len(self._rule_findings) > len(reading.rows or ()) + _SPARE_RESULTS:
            self._rule_findings = {row.job.segment: list(row.rule_findings) for row in reading.rows or ()}
        return reading

    def entry_at(self, text: str, offset: int) -> Entry | None:
        """In a text that might be: the entry whose target holds the offset."""
        try:
            cuts = self._cuts(text)
            if len(cuts) > 1 and cuts[0] <= offset < cuts[-1]:
                piece = bisect_right(cuts, offset) - 1
                text, offset = text[: cuts[0]] + text[cuts[piece] : cuts[piece + 1]], offset - cuts[piece] + cuts[0]
            entries = self._parse(text).entries
        except MtqeError:
            return None
        offset -= text.startswith(BOM)
        return next(
            (entry for entry in entries if offset <= (span := _target(entry)).end and offset >= span.start), None
        )

    def _read_whole(self, text: str) -> Reading:
        try:
            return Reading(self._rows(self._parse(text), text.startswith(BOM)))
        except InputError as error:
            if isinstance(error, NotTranslationError) or not self._is_own(error) or len(cuts := self._cuts(text)) < 2:
                raise
            self._parse(text[: cuts[0]])  # No piece can be read after a broken header.
            rows, faults = self._read_pieces(text, cuts, 0, len(cuts) - 1)
            return Reading(rows, faults or [_fault(error, text, 0)])

    def _read_edited(self, text: str, edited: Span, rows: list[Row], faults: list[SyntaxFault]) -> Reading | None:
        if len(cuts := self._cuts(text)) < 2 or edited.start < cuts[0]:
            return None
        # A piece more on either side, because the edit may have moved a cut.
        first = max(bisect_right(cuts, edited.start) - 2, 0)
        last = min(bisect_left(cuts, edited.end) + 1, len(cuts) - 1)
        new_rows, new_faults = self._read_pieces(text, cuts, first, last)
        start, end = cuts[first] if first else 0, cuts[last] if last < len(cuts) - 1 else len(text) + 1
        return Reading(
            [*(row for row in rows if row.start < start), *new_rows, *(row for row in rows if row.start >= end)],
            [*(f for f in faults if f.offset < start), *new_faults, *(f for f in faults if f.offset >= end)],
            is_whole=False,
        )

    def _read_pieces(self, text: str, cuts: list[int], first: int, last: int) -> tuple[list[Row], list[SyntaxFault]]:
        """Halves what cannot be read, down to the broken pieces."""
        piece, shift = text[: cuts[0]] + text[cuts[first] : cuts[last]], cuts[first] - cuts[0]
        try:
            rows = self._rows(self._parse(piece), shift + text.startswith(BOM))
        except InputError as error:
            if not self._is_own(error):
                raise
            if last - first == 1:
                fault = _fault(error, piece, shift)
                return [], [SyntaxFault(min(fault.offset, cuts[last] - 1), fault.message)]
            middle = (first + last) // 2
            (rows, faults), later = (self._read_pieces(text, cuts, *half) for half in ((first, middle), (middle, last)))
            return rows + later[0], faults + later[1]
        return [row for row in rows if not first or row.start >= cuts[first]], []

    def _cuts(self, text: str) -> list[int]:
        registered = format_of(self._path, self._engine.registry)
        with registered.blamed():
            cuts = reader.cuts(text) if isinstance(reader := registered.create(), DivisibleFormat) else ()
        return [*cuts, len(text)]

    def _parse(self, text: str) -> Document:
        """While the source file is half typed, its last good text holds."""
        files, source = WithText(self._files, self._path, text), self._good_source
        self._source_problems = []
        try:
            document = self._project.read(self._path, files)
        except InputError as error:
            if not source or error.path != source.path or not error.line:
                raise
            self._source_problems = [error]
            return self._project.read(self._path, WithText(files, source.path, source.text))
        self._good_source = document.source_file
        return document

    def _is_own(self, error: MtqeError) -> bool:
        return isinstance(error, InputError) and error.path == self._path

    def _rows(self, document: Document, shift: int) -> list[Row]:
        jobs = self._project.jobs(self._path, document.entries)
        return [self._row(*pair, document.source_file, shift) for pair in zip(document.entries, jobs, strict=True)]

    def _row(self, entry: Entry, job: Job, source_file: TextFile | None, shift: int) -> Row:
        segment, key = job.segment, None
        start, end = _target(entry)
        if not source_file:
            source = entry.source.raw_span(Span(0, len(segment.source)))
            start, end = min(start, source.start), max(end, source.end)
        if job.wants_score and segment.source_lang and segment.target_lang:
            languages = segment.source_lang, segment.target_lang
            key = self._model(job), segment.source, segment.target, *languages, segment.decoding
        if (findings := self._rule_findings.get(segment)) is None:
            findings = self._rule_findings[segment] = self._project.rules.check(job)
        return Row(
            entry, job, source_file, shift, start + shift, end + shift, key, findings, job.verdict(findings, None)
        )

    def _model(self, job: Job) -> Model:
        if id(job.settings) not in self._models:
            folder = job.settings.predictor
            state = self._files.state_of(folder / MANIFEST_NAME) if isinstance(folder, Path) else None
            self._models[id(job.settings)] = Model(predictor_of(job.settings), state)
        return self._models[id(job.settings)]


def _target(entry: Entry) -> Span:
    return entry.target.raw_span(Span(0, len(entry.segment.target)))


def _fault(error: MtqeError, text: str, shift: int) -> SyntaxFault:
    starts = TextFile(Path(), text).line_starts
    line = min(error.line or 1, len(starts))
    column = (error.column or 1) + (line == 1 and text.startswith(BOM))
    message = f"The file {error.message}" if error.message.startswith(("is ", "has ", "holds ")) else error.message
    return SyntaxFault(min(starts[line - 1] + column - 1, len(text)) + shift, f"{message[0].upper()}{message[1:]}.")
