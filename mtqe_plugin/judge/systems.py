"""Several systems' translations of one source, side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from mtqe_plugin.data import Segment
from mtqe_plugin.documents import Document
from mtqe_plugin.engine import Engine
from mtqe_plugin.errors import ConfigError, InputError


@dataclass(frozen=True)
class System:
    name: str
    segments: list[Segment]  # with their references
    labels: Sequence[float | None] = ()


def read_systems(
    engine: Engine, paths: Sequence[Path], source: Path | None, references: Sequence[Path]
) -> list[System]:
    documents = [engine.read(path, source) for path in (*paths, *references)]
    for document in documents[1:]:
        _require_same_sources(documents[0], document)
    columns = [[entry.segment for entry in document.entries] for document in documents]
    count = min(map(len, columns))
    wanted = [tuple(column[row].target for column in columns[len(paths) :]) for row in range(count)]
    return [
        System(name, [replace(segment, references=texts) for segment, texts in zip(column, wanted, strict=False)])
        for name, column in zip(_names(paths), columns, strict=False)
    ]


def _require_same_sources(first: Document, other: Document) -> None:
    ours, theirs = ([entry.segment.source for entry in document.entries] for document in (first, other))
    for number, (our, their) in enumerate(zip_longest(ours, theirs, fillvalue=""), 1):
        if our.strip() != their.strip():
            message = f"does not translate the same sources as {first.file.path}: they differ at segment {number}"
            raise InputError(message, other.file.path)


def _names(paths: Sequence[Path]) -> list[str]:
    if twice := [path for path, count in Counter(paths).items() if count > 1]:
        raise ConfigError("is named twice", twice[0])
    names = [path.name for path in paths]
    return names if len(set(names)) == len(names) else [path.as_posix() for path in paths]
