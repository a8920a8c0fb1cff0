"""An open file: its text, and all that is known of its segments."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lsprotocol.types import Range

from mtqe_plugin.data import Span
from mtqe_plugin.engine import Engine
from mtqe_plugin.engine.scoring import Scored
from mtqe_plugin.errors import MtqeError
from mtqe_plugin.server.buffer import Buffer, Edit
from mtqe_plugin.server.reader import Reader, Reading
from mtqe_plugin.server.review import Review
from mtqe_plugin.server.rows import Row, ScoreKey, SyntaxFault
from mtqe_plugin.server.watching import WatchedFiles

_SPARE_SCORES = 200  # kept beyond those in use, for undoing
_MOST_TYPED = 8  # An edit that changes more segments is a paste or a reload, and waits its turn.
_FIRST_SCREEN = 30


class LiveFile:
    def __init__(
        self,
        uri: str,
        path: Path,
        buffer: Buffer,
        engine: Engine,
        buffers: Mapping[str, Buffer],
        last_good: dict[Path, Any],
    ) -> None:
        self.uri, self.path, self.real_path, self.buffer = uri, path, os.path.realpath(path), buffer
        self.version: int | None = None
        self.files = WatchedFiles(buffers)
        self.reader = Reader(engine, path, self.files, last_good)
        self.review = Review()
        self.rows: list[Row] = []  # only those that no edit has touched since they were read
        self.faults: list[SyntaxFault] = []
        self.problems: list[MtqeError] = []
        self.is_translation = False

        self.changes = 1  # of its text and of what it depends on
        self.changes_read = 0
        self.changed_files: set[str] = set()
        self.edited: Span | None = None  # what the rows do not account for; None: read it all
        self.is_patched = False  # since it was last read as a whole
        self._is_read = False
        self._last_edit: int | None = None

        self._scores: dict[ScoreKey, Scored | None] = {}  # None where the predictor crashed
        self.waiting: dict[ScoreKey, list[Row]] = {}  # the shortest last
        self.typed: list[ScoreKey] = []
        self.not_looked_up: list[ScoreKey] = []
        self.in_view: list[ScoreKey] = []

    @property
    def is_current(self) -> bool:
        return self.changes == self.changes_read

    def edit(self, where: Range | None, text: str) -> None:
        edit = self.buffer.replace(where, text)
        growth = edit.new_end - edit.old_end
        if any(row.verdict.flagged for row in self.rows_in(Span(edit.start, edit.old_end))):
            self.review.remember_doubts(self.rows)
        self.rows = [row for row in self.rows if row.end < edit.start or row.start > edit.old_end]
        for row in self.rows:
            if row.start > edit.old_end:
                row.shift, row.start, row.end = row.shift + growth, row.start + growth, row.end + growth
        self.faults = [SyntaxFault(_moved(fault.offset, edit), fault.message) for fault in self.faults]
        if self._is_read:
            start, end = (_moved(offset, edit) for offset in self.edited or (edit.start, edit.start))
            self.edited = Span(min(start, edit.start), max(end, edit.new_end))
        self._last_edit = edit.new_end
        self.changes += 1

    def outdate(self, changed_files: Iterable[str]) -> None:
        self.changed_files.update(changed_files)
        self.edited, self._is_read = None, False
        self.changes += 1

    def take(self, reading: Reading) -> None:
        self.changes_read, self.edited = self.changes, None
        self.faults, self.problems = reading.faults, reading.problems
        self._is_read, self.is_patched = reading.rows is not None, not reading.is_whole
        if reading.rows is not None:
            self.rows, self.is_translation = reading.rows, reading.is_translation
            self.review.remember_opening(self.rows, is_complete=reading.is_whole and not reading.faults)
            for index, row in enumerate(self.rows):
                if (findings := reading.file_findings.get(index, ())) != row.file_findings:
                    row.file_findings = findings
                    row.judge()
        self._queue_scores()

    def _queue_scores(self) -> None:
        if len(self._scores) > len(self.rows) + _SPARE_SCORES and not self.faults:
            self._scores = {
                key: self._scores[key] for row in self.rows if (key := row.score_key) in self._scores and key
            }
        waiting = defaultdict(list)
        for row in self.rows:
            if row.scored or not row.score_key:
                continue
            if row.score_key not in self._scores:
                waiting[row.score_key].append(row)
            elif scored := self._scores[row.score_key]:
                row.scored = scored
                row.judge()
        new = [key for key in waiting if key not in self.waiting]
        self.waiting = dict(sorted(waiting.items(), key=lambda item: -len(item[0][1]) - len(item[0][2])))
        self.typed = new if len(new) <= _MOST_TYPED and self._last_edit is not None else []
        if self._last_edit is not None and (edited := self.row_at(self._last_edit)) and edited.score_key:
            self.typed = list(dict.fromkeys([edited.score_key, *self.typed]))
        self.not_looked_up = [key for key in (*self.not_looked_up, *new) if key in waiting]
        if len(new) > _MOST_TYPED and not any(key in waiting for key in self.in_view):
            self.look_at(self.rows[:_FIRST_SCREEN])
        self._last_edit = None

    def look_at(self, rows: Iterable[Row]) -> None:
        self.in_view = list(dict.fromkeys(row.score_key for row in rows if row.score_key and not row.scored))

    def give(self, key: ScoreKey, scored: Scored | None) -> None:
        self._scores[key] = scored
        for row in self.waiting.pop(key, ()):
            row.scored = scored
            row.judge()

    def rows_in(self, span: Span) -> list[Row]:
        return [row for row in self.rows if row.start <= span.end and row.end >= span.start]

    def row_at(self, offset: int) -> Row | None:
        """Of the segments on that line, the one whose translation is nearest."""

        def distance(row: Row) -> tuple[int, int]:
            start, end = row.in_target()
            return max(row.start - offset, offset - row.end, 0), max(start - offset, offset - end, 0)

        return min(self.rows_in(self.buffer.line_at(offset)), key=distance, default=None)


def _moved(offset: int, edit: Edit) -> int:
    return offset + edit.new_end - edit.old_end if offset > edit.old_end else min(offset, edit.start)
