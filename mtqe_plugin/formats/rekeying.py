"""Bilingual files whose "sources" are keys such as `menu.save`. The texts are in the source language's own file."""

from dataclasses import replace

from mtqe_plugin.data import Plural, State
from mtqe_plugin.documents import Document, Entry
from mtqe_plugin.formats.escapes import unplaced
from mtqe_plugin.formats.keyed import is_key


def has_keys(document: Document) -> bool:
    return any(is_key(entry.segment.source) for entry in document.entries)


def is_keyed(document: Document) -> bool:
    return 2 * sum(is_key(entry.segment.source) for entry in document.entries) > len(document.entries)


class Originals:
    """What the source language's file gives for each key."""

    def __init__(self, document: Document) -> None:
        self._file = document.file
        worded = [entry for entry in document.entries if entry.segment.target not in ("", entry.segment.source)]
        # Where few texts differ from their keys, the others are corrections, and the keys that are texts stand.
        if 2 * len(worded) <= len(document.entries):
            worded = [entry for entry in worded if is_key(entry.segment.source)]
        self._by_source = {entry.segment.source: entry for entry in worded}
        self._by_key = {(entry.key, entry.segment.source): entry for entry in worded}

    def applied_to(self, document: Document) -> Document | None:
        """None if it has the text of no key in the document."""
        originals = [self._find(entry.key, entry.segment.source) for entry in document.entries]
        if not any(originals):
            return None
        entries = [self._applied(*pair) for pair in zip(document.entries, originals, strict=True)]
        return replace(document, entries=entries, source_file=self._file)

    def _find(self, key: str | None, source: str) -> Entry | None:
        return self._by_key.get((key, source)) or self._by_source.get(source)

    def _text(self, key: str | None, source: str) -> str:
        return found.segment.target if (found := self._find(key, source)) else source

    def _applied(self, entry: Entry, original: Entry | None) -> Entry:
        segment = entry.segment
        if not original:
            state = State.EXCLUDED if is_key(segment.source) else segment.state
            return replace(entry, segment=replace(segment, state=state), source=unplaced(segment.source))
        plural: Plural | None = segment.plural and replace(
            segment.plural,
            singular=self._text(entry.key, segment.plural.singular),
            plural=self._text(entry.key, segment.plural.plural),
        )
        # Symfony's extractor fills a new target with its key, behind two underscores.
        is_blank = is_key(segment.source) and segment.target.removeprefix("__") == segment.source
        state = State.UNTRANSLATED if is_blank else segment.state
        flags = segment.flags | {flag for flag in original.segment.flags if flag.startswith("ignore-")}
        segment = replace(segment, source=original.segment.target, plural=plural, state=state, flags=flags)
        faults = tuple(fault for fault in entry.faults if fault.code != "syntax-newline")
        return Entry(segment, original.target, entry.target, entry.key, faults)


def without_keys(document: Document) -> Document:
    """Comparing a translation with a key would only cry wolf."""
    entries = [
        entry if " " in entry.segment.source else replace(entry, segment=replace(entry.segment, state=State.EXCLUDED))
        for entry in document.entries
    ]
    count = sum(" " not in entry.segment.source for entry in entries)
    note = f"{count} not checked: the source is a key, not text; name the file that has the texts with --source"
    return replace(document, entries=entries, notes=(*document.notes, note))
