"""What a format may do besides `encoding` and `parse`."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from mtqe_plugin.documents import TextFile
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import Format


class Pairing(NamedTuple):
    """A file that may hold the source texts, and the languages that the two paths then name."""

    source: Path
    source_lang: str | None = None
    target_lang: str | None = None


@runtime_checkable
class PairedFormat(Protocol):
    """Its source texts are in a file of their own."""

    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterable[Pairing]:
        """The likeliest first. The first that exists is used; if that is `path`, it is no translation."""

    def is_translation(self, path: Path) -> bool:
        """Whether a file that has no source is a translation all the same, and not ordinary data."""


@runtime_checkable
class SharedSuffixFormat(Protocol):
    """Files that hold no translations have its suffix too."""

    def recognize(self, top: TextFile) -> None:
        """Raises `NotTranslationError` for those. `top` is the file's start, however badly it decodes."""


@runtime_checkable
class MultilingualFormat(Protocol):
    """Its files may leave open which of their languages is the source."""

    def with_languages(self, source_lang: str | None, target_lang: str | None) -> Format:
        """The reader for the languages that the user gave."""
