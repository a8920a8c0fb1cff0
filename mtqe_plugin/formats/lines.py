"""Line-parallel text: line n of one file translates line n of another."""

from pathlib import Path

from mtqe_plugin.data import Segment
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.errors import InputError, NotTranslationError
from mtqe_plugin.formats.escapes import verbatim


class LinesFormat:
    def encoding(self, data: bytes) -> str:
        return "UTF-8"

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        if source_file is None:
            raise NotTranslationError(
                "is in no format that mtqe knows; for plain text, name its source with --source", file.path
            )
        sources, targets = source_file.lines(), file.lines()
        count = min(len(sources), len(targets))
        # Blank lines that only one file has at its end shift nothing.
        if any(line.strip() for _, line in sources[count:] + targets[count:]):
            raise unequal_lines(file.path, len(targets), source_file.path, len(sources))
        entries = [
            Entry(Segment(source[1], target[1]), verbatim(source[1], source[0]), verbatim(target[1], target[0]))
            for source, target in zip(sources, targets, strict=False)
        ]
        return Document(file, entries, source_file)


def unequal_lines(path: Path, count: int, source: Path, source_count: int) -> InputError:
    message = f"has {count} lines, but its source {source} has {source_count}; each line must have its partner"
    return InputError(message, path, min(count, source_count) + 1)
