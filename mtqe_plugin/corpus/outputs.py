"""The folder that a filter writes."""

import glob
import gzip
import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from filelock import FileLock, Timeout

from mtqe_plugin.corpus.units import Corpus, unpacked
from mtqe_plugin.errors import ConfigError, MtqeError
from mtqe_plugin.files import atomically, to_disk

_JOURNAL, _LOCK, _CLAIMS = ".mtqe-journal", ".mtqe-lock", ".mtqe-outputs"


class Writers(NamedTuple):
    kept: list[TextIO]
    rejected: list[TextIO]
    reasons: TextIO


class Outputs:
    def __init__(self, folder: Path, corpus: Corpus) -> None:
        self.folder, self._corpus = folder, corpus
        names = [path.name for path in corpus.paths]
        if len({name.lower() for name in names}) < len(names):
            names = [f"source.{names[0]}", f"target.{names[1]}"]
        self.kept, self.rejected = ([folder / fate / name for name in names] for fate in ("kept", "rejected"))
        self.reasons, self.journal = folder / "reasons.tsv", folder / _JOURNAL

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Makes sure that nothing of the user's is replaced, and that no other run writes here."""
        if self.folder.exists() and not self.folder.is_dir():
            raise ConfigError("is a file; --output takes a folder", self.folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / _LOCK, timeout=0):
                self._claim([*self.kept, *self.rejected, self.reasons])
                yield
        except Timeout as error:
            raise ConfigError(
                "another mtqe filter is writing here; wait, or choose another folder", self.folder
            ) from error
        except OSError as error:
            advice = "mend that, and the same command goes on"
            raise MtqeError(f"cannot be written: {error.strerror or error}; {advice}", self.folder) from error

    def _claim(self, paths: list[Path]) -> None:
        record = self.folder / _CLAIMS
        earlier = (
            [self.folder / name for name in os.fsdecode(record.read_bytes()).split("\0")] if record.exists() else []
        )
        for path in filter(os.path.isfile, dict.fromkeys(paths + earlier)):
            if path not in paths:
                raise ConfigError("is the result of another corpus; choose another --output folder", path)
            if any(os.path.samefile(path, given) for given in self._corpus.paths):
                raise ConfigError("is the input, and would be replaced; choose another --output folder", path)
            if path not in earlier:
                raise ConfigError("is not from a filter, and would be replaced; choose another --output folder", path)
        with atomically(record) as partial:
            partial.write_bytes(b"\0".join(bytes(path.relative_to(self.folder)) for path in paths))
        for path in paths:
            for left_by_a_killed_run in path.parent.glob(f".{glob.escape(path.name)}.[0-9]*.partial"):
                left_by_a_killed_run.unlink()

    @contextmanager
    def writing(self) -> Iterator[Writers]:
        """No file takes its name before all are whole."""
        with ExitStack() as renames, ExitStack() as files:

            def writer(path: Path, encoding: str) -> TextIO:
                path.parent.mkdir(exist_ok=True)
                partial = renames.enter_context(atomically(path))
                partial.touch()
                files.callback(to_disk, partial)
                if unpacked(path) == path:
                    return files.enter_context(partial.open("w", encoding=encoding, newline=""))
                # Without a name or a time in its header, the same text gives the same bytes.
                packed = gzip.GzipFile("", "wb", 5, files.enter_context(partial.open("wb")), mtime=0)
                return files.enter_context(io.TextIOWrapper(packed, encoding, newline=""))

            kept, rejected = ([writer(p, self._corpus.encoding) for p in paths] for paths in (self.kept, self.rejected))
            for file in (*kept, *rejected):
                file.write(self._corpus.head)
            yield Writers(kept, rejected, writer(self.reasons, "utf-8"))
            for file in (*kept, *rejected):
                file.write(self._corpus.tail)
