"""Keeps the open files read as they, and the files around them, change."""

import asyncio
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol.types import Range

from mtqe_plugin.baseline import BASELINE_NAME
from mtqe_plugin.engine import Engine
from mtqe_plugin.errors import DownloadNeededError, MtqeError
from mtqe_plugin.server.buffer import Buffer
from mtqe_plugin.server.editor import Editor
from mtqe_plugin.server.live import LiveFile
from mtqe_plugin.server.publisher import Publisher
from mtqe_plugin.server.reader import Reading
from mtqe_plugin.server.scheduler import Scheduler

_DEBOUNCE_SECONDS = 0.05
_SETTLING_SECONDS = 1.5  # without an edit, before what needs the whole file is brought up to date
_POLLING_SECONDS = 0.5

_Result = TypeVar("_Result")


class Workspace:
    def __init__(self, engine: Engine, editor: Editor) -> None:
        self.files: dict[str, LiveFile] = {}  # by URI, the last used last
        self._engine, self._editor = engine, editor
        self._publisher = Publisher(editor, self.files, self.status)
        self.scheduler = Scheduler(engine, editor, self.files.values(), self._on_scores)
        self._buffers: dict[str, Buffer] = {}
        self._last_good: dict[Path, Any] = {}
        self._thread = ThreadPoolExecutor(1, "reading")
        self._updates: dict[str, asyncio.Task[None]] = {}
        self._has_read = asyncio.Event()
        self._polling: asyncio.Task[None] | None = None

    def open(self, uri: str, path: Path, text: str, version: int) -> None:
        self.close(uri)
        file = LiveFile(uri, path, Buffer(text, self._editor.encoding), self._engine, self._buffers, self._last_good)
        file.version = version
        self.files[uri] = file
        # The server writes the baseline itself, and an editor may not load it again.
        if path.name != BASELINE_NAME:
            self._buffers[file.real_path] = file.buffer
        self._polling = self._polling or asyncio.create_task(self._poll())
        self._update(file, 0)
        self.notice_changes(file.real_path)

    def edit(self, uri: str, version: int, changes: Iterable[tuple[Range | None, str]]) -> None:
        if file := self.use(uri):
            for where, text in changes:
                file.edit(where, text)
            file.version = version
            self._update(file, _DEBOUNCE_SECONDS)
            self.notice_changes(file.real_path)

    def close(self, uri: str) -> None:
        if file := self.files.pop(uri, None):
            self._buffers.pop(file.real_path, None)
            self._updates.pop(uri).cancel()
            self.notice_changes(file.real_path)
            self._publisher.closed(uri)
            self._announce_reading()

    def use(self, uri: str) -> LiveFile | None:
        if file := self.files.pop(uri, None):
            self.files[uri] = file
        return file

    async def current(self, uri: str) -> LiveFile | None:
        """The file, once its latest text has been read."""
        while (file := self.files.get(uri)) and not file.is_current:
            await self._has_read.wait()
        return file

    async def in_reading_thread(self, work: Callable[..., _Result], *arguments: Any) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def notice_changes(self, real_path: str | None = None) -> None:
        for file in self.files.values():
            if real_path and not file.files.depends_on(real_path):
                continue
            if changed := file.files.changed() - {file.real_path}:
                file.outdate(changed)
                self._update(file, _DEBOUNCE_SECONDS)

    def status(self, file: LiveFile) -> dict[str, Any]:
        stopped = self.scheduler.models.stopped
        error = next((stopped[key[0]] for key in file.waiting if key[0] in stopped), None) if stopped else None
        return {
            "uri": file.uri,
            "isTranslation": file.is_translation,
            **file.review.counts(file.rows),
            "waiting": self.scheduler.backlog(file),
            "hter": file.review.hter,
            "isBroken": bool(file.faults),
            "modelProblem": error and str(error),
            "needsDownload": isinstance(error, DownloadNeededError),
        }

    async def measure_effort(self, file: LiveFile) -> None:
        segments = file.review.post_edits(file.rows)
        if all(segment.references == (segment.target,) for segment in segments):
            file.review.hter = 0.0
            return
        try:
            measure = partial(self._engine.measure, "hter", case_sensitive=True, normalized=True)
            file.review.hter = (await self.in_reading_thread(measure, segments)).score
        except MtqeError as error:
            self._editor.say_once(error)

    async def _poll(self) -> None:
        for failure in self._engine.registry.failures:
            self._editor.say_once(failure)
        while True:
            await asyncio.sleep(_POLLING_SECONDS)
            self.notice_changes()

    def _update(self, file: LiveFile, delay: float) -> None:
        # This also drops a reading that has not started, and the result of one that has.
        if outdated := self._updates.get(file.uri):
            outdated.cancel()
        self._updates[file.uri] = asyncio.create_task(self._bring_up_to_date(file, delay))

    async def _bring_up_to_date(self, file: LiveFile, delay: float) -> None:
        await asyncio.sleep(delay)
        await self._read(file)
        await asyncio.sleep(_SETTLING_SECONDS)
        # Some faults, such as a repeated key, show only in the whole file.
        if file.is_patched:
            await self._read(file)
        await self.measure_effort(file)
        self._publisher.soon(file)

    async def _read(self, file: LiveFile) -> None:
        changed, arguments = set(file.changed_files), (file.buffer.text, file.edited, file.rows, file.faults)

        def read() -> Reading:
            if changed:
                file.reader.reload(rules_changed=any(os.path.basename(path) != BASELINE_NAME for path in changed))
            return file.reader.read(*arguments)

        reading = await self.in_reading_thread(read)
        file.changed_files.clear()
        had_problems = bool(file.problems)
        file.take(reading)
        self._announce_reading()
        self._publisher.now(file)
        if had_problems or file.problems:
            self._publisher.problems()
        if reading.is_whole:
            self._publisher.unknown_languages(file)

    def _announce_reading(self) -> None:
        self._has_read.set()
        self._has_read = asyncio.Event()
        self.scheduler.wake()

    def _on_scores(self, file: LiveFile, is_awaited: bool) -> None:
        (self._publisher.now if is_awaited else self._publisher.soon)(file)
