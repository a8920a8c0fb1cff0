"""What every kind of corpus offers: units that are kept or rejected whole, read as a stream."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from mtqe_plugin.data import Segment
from mtqe_plugin.engine.reading import format_of
from mtqe_plugin.registry import Registry

_Item = TypeVar("_Item")


class Unit(NamedTuple):
    line: int
    texts: tuple[str, ...]  # as it stands in each of the corpus's files, with its line end


class Corpus:
    """`head` and `tail` surround the units in a file. The tail is known once the units have been read."""

    encoding = "utf-8"
    head = tail = ""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths
        self.path = paths[-1]  # the one that holds the translations

    def units(self) -> Iterator[Unit]:
        raise NotImplementedError

    def segments(self, units: Sequence[Unit]) -> Sequence[Sequence[Segment] | None]:
        """Those of each unit, which may hold several languages; None for a unit that is malformed."""
        raise NotImplementedError


def unpacked(path: Path) -> Path:
    """The name that tells a file's format and languages."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def is_plain_text(path: Path, registry: Registry) -> bool:
    return format_of(unpacked(path), registry).component.name == "text"


def batched(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
