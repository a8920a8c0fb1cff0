"""Reads files of one segment a line in step, a batch at a time, so that their size does not matter."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TextIO, cast

from mtqe_plugin.errors import ConfigError, InputError

STDIN = Path("-")
_BATCH = 2**20  # characters of the first file
_TOP = 2**16


class LineFile:
    def __init__(self, path: Path, stream: TextIO, encoding: str) -> None:
        self.path = Path("<stdin>") if path == STDIN else path
        self.count = 0  # of the lines read
        self._stream, self._encoding = stream, encoding
        self._is_at_start = True

    def read(self, count: int | None = None) -> list[str]:
        """The next lines without their ends: that many, or a batch. Only a line feed ends a line."""
        with _reading(self.path):
            lines = self._stream.readlines(_BATCH) if count is None else list(islice(self._stream, count))
        text = self._checked("".join(lines))
        if not self.count and "\r" in text.rstrip() and "\n" not in text.rstrip():
            raise InputError("ends its lines with carriage returns; save it with line feeds", self.path)
        self.count += len(lines)
        return (text.replace("\r\n", "\n") if "\r" in text else text).split("\n")[: len(lines)]

    def read_block(self, characters: int) -> str:
        """For a format whose lines may be of any length."""
        with _reading(self.path):
            text = self._stream.read(characters)
        text = self._checked(text)
        self.count += text.count("\n")
        return text

    def _checked(self, text: str) -> str:
        if self._is_at_start:
            text, self._is_at_start = text.removeprefix("\ufeff"), False
        try:
            text.encode()
        except UnicodeEncodeError as error:
            cause = f"byte 0x{ord(text[error.start]) & 0xFF:02X} is not valid {self._encoding}"
            raise self._error(text, error.start, f"{cause}; save the file as {self._encoding}") from error
        if (nul := text.find("\0")) >= 0:
            raise self._error(text, nul, f"has a NUL character, so it is binary or UTF-16; save it as {self._encoding}")
        return text

    def __iter__(self) -> Iterator[str]:
        while lines := self.read():
            yield from lines

    def _error(self, text: str, offset: int, message: str) -> InputError:
        line = self.count + text.count("\n", 0, offset) + 1
        return InputError(message, self.path, line, offset - text.rfind("\n", 0, offset))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # gzip alone has three kinds
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from error


def _open_bytes(path: Path, stack: ExitStack) -> IO[bytes]:
    if path == STDIN and sys.stdin.isatty():
        raise ConfigError("expected a file, or text piped into standard input")
    with _reading(path):
        data = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
    if path.suffix.lower() != ".gz":
        return data
    import gzip

    return cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=data)))


def read_top(path: Path) -> bytes:
    """Enough to tell a file's encoding and columns."""
    with ExitStack() as stack:
        data = _open_bytes(path, stack)
        with _reading(path):
            return data.read(_TOP)


@contextmanager
def open_lines(path: Path, encoding: str = "UTF-8") -> Iterator[LineFile]:
    """`-` is standard input, and a name that ends in .gz is unpacked."""
    with ExitStack() as stack:
        data = _open_bytes(path, stack)
        try:
            stream = io.TextIOWrapper(data, encoding, "surrogateescape", newline="\n")
        except LookupError as error:
            raise ConfigError(f"'{encoding}' is no text encoding") from error
        stack.callback(stream.detach)
        yield LineFile(path, stream, encoding)


def read_in_step(paths: Sequence[Path], encoding: str = "UTF-8") -> Iterator[list[list[str]]]:
    """Batches with the same lines of each file. Files of unequal length, or without lines, are refused."""
    if paths.count(STDIN) > 1:
        raise ConfigError("standard input can be read only once")
    with ExitStack() as stack:
        first, *others = files = [stack.enter_context(open_lines(path, encoding)) for path in paths]
        while True:
            lines = first.read()
            batch = [lines, *(other.read(len(lines) or 1) for other in others)]
            if odd := next((n for n, file in enumerate(files) if file.count != first.count), None):
                raise _unequal(files[odd], batch[odd], first, lines)
            if not lines:
                break
            yield batch
        if not first.count:
            raise InputError("is empty", first.path)


def read_lines(path: Path) -> list[str]:
    with open_lines(path) as file:
        return list(file)


def _unequal(file: LineFile, lines: list[str], other: LineFile, other_lines: list[str]) -> InputError:
    common = min(len(lines), len(other_lines))
    has_text = any(map(str.strip, lines[common:] + other_lines[common:]))
    has_text |= sum(bool(line.strip()) for rest in (file, other) for line in rest) > 0
    advice = "each line must have its partner" if has_text else "the extra lines at the end are blank"
    return InputError(f"has {file.count} lines, but {other.path} has {other.count}; {advice}", file.path)
