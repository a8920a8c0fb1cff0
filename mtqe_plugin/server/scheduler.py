"""Chooses what is scored next: what was typed, what is cached, what is in view, then the rest."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import NamedTuple

from mtqe_plugin.engine import Engine
from mtqe_plugin.server.editor import Editor, ProgressBar
from mtqe_plugin.server.live import LiveFile
from mtqe_plugin.server.models import Models
from mtqe_plugin.server.rows import ScoreKey

# A batch cannot be interrupted, so it should be over by the time that an edit has been read.
_BATCH_SECONDS = 0.07
_FEWEST_CHARACTERS = 200
_MOST_LOOKUPS = 1000


class _Batch(NamedTuple):
    file: LiveFile
    keys: list[ScoreKey]  # of one model
    is_typed: bool = False
    is_lookup: bool = False


class Scheduler:
    def __init__(
        self, engine: Engine, editor: Editor, files: Collection[LiveFile], on_scores: Callable[[LiveFile, bool], None]
    ) -> None:
        """`files` is a live view, the last used last. `on_scores` is told whether the user waits for them."""
        self.models = Models(engine, editor, self.wake)
        self._editor, self._files, self._on_scores = editor, files, on_scores
        self._task: asyncio.Task[None] | None = None
        self._characters = float(_FEWEST_CHARACTERS)
        self._bar: ProgressBar | None = None
        self._done = 0

    def wake(self) -> None:
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._work())

    def backlog(self, file: LiveFile) -> int:
        stopped = self.models.stopped
        return sum(key[0] not in stopped for key in file.waiting) if stopped else len(file.waiting)

    async def _work(self) -> None:
        while batch := self._next_batch():
            if not batch.is_typed:
                self._show_progress()
            await self._run(batch)
        if self._bar and not any(map(self.backlog, self._files)):
            self._bar.end()
            self._bar, self._done = None, 0

    def _next_batch(self) -> _Batch | None:
        files = list(self._files)[::-1]
        for file in files:
            if file.is_current and (keys := self._of_one_model(file, file.typed)):
                return _Batch(file, keys, is_typed=True)
        # An edit is being read, and its segment is to find the predictor idle.
        if files and not files[0].is_current and files[0].is_translation:
            return None
        for file in files:
            if keys := self._of_one_model(file, file.not_looked_up, _MOST_LOOKUPS):
                taken = set(keys)
                file.not_looked_up = [key for key in file.not_looked_up if key not in taken]
                return _Batch(file, keys, is_lookup=True)
            if keys := self._of_one_model(file, file.in_view) or self._of_one_model(file, reversed(file.waiting)):
                return _Batch(file, keys)
        return None

    def _of_one_model(self, file: LiveFile, keys: Iterable[ScoreKey], count: int | None = None) -> list[ScoreKey]:
        """`count` of them, or else as many as there is time for."""
        batch: list[ScoreKey] = []
        characters = 0
        for key in islice((key for key in keys if key in file.waiting and key[0] not in self.models.stopped), count):
            characters += len(key[1]) + len(key[2])
            if batch and (key[0] != batch[0][0] or (not count and characters > self._characters)):
                break
            batch.append(key)
        return batch

    async def _run(self, batch: _Batch) -> None:
        file, keys = batch.file, batch.keys
        segments = [file.waiting[key][0].job.segment for key in keys]
        started = time.monotonic()
        # Half-typed sentences are not worth caching.
        results = await self.models.score(keys[0][0], segments, predict=not batch.is_lookup, keep=not batch.is_typed)
        if not batch.is_lookup and not batch.is_typed:
            pace = min(2.0, _BATCH_SECONDS / max(time.monotonic() - started, 1e-6))
            self._characters = max(_FEWEST_CHARACTERS, pace * sum(len(key[1]) + len(key[2]) for key in keys))
        for key, scored in zip(keys, results or (), strict=False):
            if scored or not batch.is_lookup:
                file.give(key, scored)
                self._done += bool(self._bar)
        self._on_scores(file, batch.is_typed or not self.backlog(file))

    def _show_progress(self) -> None:
        self._bar = self._bar or ProgressBar(self._editor, "mtqe: scoring")
        self._bar.show(self._done, self._done + sum(map(self.backlog, self._files)), "segments")
