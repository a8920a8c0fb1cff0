"""Files as the user sees them: unsaved buffers before the disk."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path

from mtqe_plugin.documents import TextFile
from mtqe_plugin.files import MAX_FILE_BYTES, Files, too_large
from mtqe_plugin.server.buffer import Buffer

BOM = "\ufeff"


class _TextsFirst(Files, ABC):
    def __init__(self, otherwise: Files) -> None:
        self._otherwise = otherwise

    @abstractmethod
    def _text(self, path: Path) -> str | None: ...

    def read(self, path: Path, encoding_of: Callable[[bytes], str] = lambda _: "UTF-8") -> TextFile:
        if (text := self._text(path)) is None:
            return self._otherwise.read(path, encoding_of)
        if len(text) > MAX_FILE_BYTES:
            raise too_large(path)
        return TextFile(path, text.removeprefix(BOM))

    def read_bytes(self, path: Path) -> bytes:
        return self._otherwise.read_bytes(path) if (text := self._text(path)) is None else text.encode()

    def exists(self, path: Path) -> bool:
        return self._text(path) is not None or self._otherwise.exists(path)


class WithText(_TextsFirst):
    """Other files as they are, and one with a given text."""

    def __init__(self, otherwise: Files, path: Path, text: str) -> None:
        super().__init__(otherwise)
        self._given = {path: text}

    def _text(self, path: Path) -> str | None:
        return self._given.get(path)


class WatchedFiles(_TextsFirst):
    """Remembers each file that was read or looked for. It is polled, as not every editor can watch files."""

    def __init__(self, buffers: Mapping[str, Buffer]) -> None:
        """`buffers` are by real path."""
        super().__init__(Files())
        self._buffers = buffers
        self._real_paths: dict[Path, str] = {}
        self._seen: dict[str, object] = {}

    def depends_on(self, real_path: str) -> bool:
        return real_path in self._seen

    def changed(self) -> set[str]:
        """The real paths that changed since they were read, or since the last call."""
        now = {path: self._state(path) for path in list(self._seen)}
        changed = {path for path, state in now.items() if state != self._seen[path]}
        self._seen |= now
        return changed

    def state_of(self, path: Path) -> object:
        """Starts to watch a file. The value differs once the file does."""
        if path not in self._real_paths:
            self._real_paths[path] = os.path.realpath(path)
        state = self._state(self._real_paths[path])
        self._seen.setdefault(self._real_paths[path], state)
        return state

    def _text(self, path: Path) -> str | None:
        return state if isinstance(state := self.state_of(path), str) else None

    def _state(self, real_path: str) -> object:
        if buffer := self._buffers.get(real_path):
            return buffer.text
        try:
            status = os.stat(real_path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
