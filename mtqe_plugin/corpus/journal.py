"""The outcomes of a filter so far, so that it can go on after a kill, or split again at another threshold."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mtqe_plugin.corpus.sifting import Outcome

FORMAT_VERSION = 1


def part_key(texts: Iterable[str]) -> str:
    return hashlib.blake2b(json.dumps([FORMAT_VERSION, *texts]).encode(), digest_size=16).hexdigest()


class Journal:
    """A line for each part of the corpus: the hash of its text and settings, then its outcomes.

    What follows a line that is torn, or was made from something else, is done again.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sound_bytes = 0
        self._is_replaying = True
        path.touch()

    def has_next(self, key: str) -> bool:
        """Steps over the next part, if it is recorded."""
        if self._is_replaying:
            with self._path.open("rb+") as file:
                file.seek(self._sound_bytes)
                line = file.readline()
                outcomes = line.rstrip(b"\n").partition(b" ")[2]
                self._is_replaying = line == _line(key, outcomes)
                self._sound_bytes += len(line) * self._is_replaying
        return self._is_replaying

    def add(self, key: str, outcomes: Sequence[Outcome]) -> None:
        with self._path.open("rb+") as file:
            file.truncate(self._sound_bytes)
            file.seek(self._sound_bytes)
            self._sound_bytes += file.write(_line(key, json.dumps(outcomes, separators=(",", ":")).encode()))
            file.flush()
            os.fsync(file.fileno())

    def outcomes(self) -> Iterator[Outcome]:
        with self._path.open("rb") as file:
            while file.tell() < self._sound_bytes:
                yield from map(Outcome._make, json.loads(file.readline().partition(b" ")[2]))


def _line(key: str, outcomes: bytes) -> bytes:
    """The hash covers the outcomes too, so that a damaged line is never believed."""
    return hashlib.blake2b(key.encode() + outcomes, digest_size=16).hexdigest().encode() + b" " + outcomes + b"\n"
