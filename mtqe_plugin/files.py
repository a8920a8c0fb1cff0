"""Reads and writes files, and says where they fail to be text."""

import codecs
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mtqe_plugin.documents import TextFile
from mtqe_plugin.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
_GZIP = b"\x1f\x8b"


class Files:
    """Where the engine reads. This is the disk; hosts put an editor's buffers or a git revision in its place."""

    def read(self, path: Path, encoding_of: Callable[[bytes], str] = lambda _: "UTF-8") -> TextFile:
        data = self.read_bytes(path)
        return decode(path, data, encoding_of(data))

    def read_bytes(self, path: Path) -> bytes:
        return read_bytes(path)

    def exists(self, path: Path) -> bool:
        return os.path.isfile(path)


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` only once it is whole."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        to_disk(partial)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def to_disk(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # Pipes report no size, so the read is bounded too.
            data = b"" if (size := path.stat().st_size) > MAX_FILE_BYTES else file.read(size or MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from error
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise too_large(path)
    return data


def too_large(path: Path) -> InputError:
    return InputError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB; split it", path)


def read_text(path: Path) -> TextFile:
    return decode(path, read_bytes(path), "UTF-8")


def decode(path: Path, data: bytes, encoding: str) -> TextFile:
    if data.startswith(_GZIP):
        raise InputError("is packed with gzip; unpack it first", path)
    try:
        file = TextFile(path, data.decode(encoding).removeprefix("\ufeff"))
    except UnicodeDecodeError as error:
        before = TextFile(path, data[: error.start].decode(encoding, "replace").removeprefix("\ufeff"))
        cause = f"byte 0x{data[error.start]:02X} is not valid {encoding}"
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not error.start:
            cause = f"the encoding is UTF-16, not {encoding}"
        raise before.error(len(before.text), f"{cause}; save the file as {encoding}") from error
    except (LookupError, ValueError) as error:
        raise InputError(f"declares the unknown encoding '{encoding}'; declare and use UTF-8", path, 1) from error
    if (nul := file.text.find("\0")) >= 0:
        raise file.error(nul, f"has a NUL character, so it is binary or UTF-16; save the file as {encoding}")
    _refuse_mislabelled_utf8(file, data, encoding)
    return file


def _refuse_mislabelled_utf8(file: TextFile, data: bytes, encoding: str) -> None:
    """A one-byte charset accepts any bytes, and would turn UTF-8 into nonsense without a word."""
    if codecs.lookup(encoding).name.startswith("utf") or data.isascii():
        return
    if data.decode("utf-8", "ignore").encode() == data:
        offset = next(index for index, character in enumerate(file.text) if not character.isascii())
        raise file.error(offset, f"declares the encoding {encoding} but is saved as UTF-8; declare UTF-8")
