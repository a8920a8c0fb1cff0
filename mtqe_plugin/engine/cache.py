"""Estimates on disk, under a hash of their segment and signature. No text is stored."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mtqe_plugin.data import Estimate, Segment, Span, WordRisk

log = logging.getLogger(__name__)

# A new layout takes a new name, so that two releases can share a cache folder.
_FILE_NAME = "estimates-1.sqlite"
_MOST_ROWS = 500_000  # beyond them, the oldest go


def cache_key(signature: str, segment: Segment) -> bytes:
    """Covers all that a predictor is shown."""
    content = signature, segment.source, segment.target, segment.source_lang, segment.target_lang, segment.decoding
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=20).digest()


class EstimateCache:
    """A cache that fails only costs time, so its faults are logged and never raised."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE_NAME
        self._has_warned = False

    def get(self, keys: Iterable[bytes], signature: str) -> dict[bytes, Estimate]:
        found = {}
        with self._surviving_faults(), closing(self._connect()) as database:
            for key in keys:
                if row := database.execute("SELECT estimate FROM estimates WHERE key = ?", (key,)).fetchone():
                    score, words, reasons, omitted = json.loads(row[0])
                    risks, spans = tuple(map(WordRisk._make, words)), tuple(map(Span._make, omitted))
                    found[key] = Estimate(score, risks, tuple(reasons), signature, spans)
        return found

    def put(self, estimates: Mapping[bytes, Estimate]) -> None:
        rows = [
            (key, json.dumps([found.score, found.words, found.reasons, found.omitted], separators=(",", ":")))
            for key, found in estimates.items()
        ]
        with self._surviving_faults(), closing(self._connect()) as database, database:
            database.executemany("INSERT OR REPLACE INTO estimates VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM estimates WHERE rowid <= (SELECT max(rowid) FROM estimates) - ?", (_MOST_ROWS,)
            )

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, timeout=30)
        try:
            database.execute("CREATE TABLE IF NOT EXISTS estimates (key BLOB PRIMARY KEY, estimate TEXT NOT NULL)")
        except sqlite3.Error:
            database.close()
            raise
        return database

    @contextmanager
    def _surviving_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            if not self._has_warned:
                log.warning("results are not cached, because %s cannot be used: %s", self._path, error)
            self._has_warned = True
        except (sqlite3.DatabaseError, ValueError, TypeError):
            log.warning("the result cache %s was damaged, and starts afresh", self._path)
            with suppress(OSError):
                self._path.unlink()
