"""Reads a file with the format that suits it, and settles its languages."""

import re
from dataclasses import replace
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.data import Span, State
from mtqe_plugin.documents import Document, Entry
from mtqe_plugin.errors import InputError, MtqeError
from mtqe_plugin.files import Files
from mtqe_plugin.hooks import Format
from mtqe_plugin.languages import language_of_path, normalize, same_language
from mtqe_plugin.registry import Registered, Registry

MAX_SEGMENT_CHARACTERS = 100_000

_KEY = re.compile(r"[a-z0-9]+[._][\w.-]+")


def format_of(path: Path, registry: Registry) -> Registered:
    # A plugin's format outranks a built-in one.
    formats = sorted(registry.all("format"), key=lambda found: found.plugin == "mtqe-plugin")
    suiting = (found for found in formats if path.name.lower().endswith(tuple(found.component.suffixes)))
    return next(suiting, None) or registry.get("format", "text")


def read_document(path: Path, settings: Settings, registry: Registry, files: Files) -> Document:
    """Raises `NotTranslationError` for a file that is none of mtqe's business."""
    return _with_languages(_parse(path, settings.source, registry, files), settings)


def _parse(path: Path, source: Path | None, registry: Registry, files: Files) -> Document:
    registered = format_of(path, registry)
    reader: Format = registered.create()
    try:
        with registered.blamed():
            document = reader.parse(files.read(path, reader.encoding), files.read(source) if source else None)
            _refuse_long_segments(document)
    except MtqeError as error:
        error.path = error.path or path
        raise
    if source and not document.source_file:
        raise InputError("holds its own source text; leave out --source", path)
    return document if document.source_file else _without_keys(document)


def _refuse_long_segments(document: Document) -> None:
    for entry in document.entries:
        if max(len(entry.segment.source), len(entry.segment.target)) > MAX_SEGMENT_CHARACTERS:
            message = f"this segment is longer than the limit of {MAX_SEGMENT_CHARACTERS:,} characters; split it"
            raise document.file.error(entry.target.raw_span(Span(0, 0)).start, message)


def _without_keys(document: Document) -> Document:
    """Comparing a translation with a key such as "menu.save" would only cry wolf."""
    if 2 * sum(bool(_KEY.fullmatch(entry.segment.source)) for entry in document.entries) <= len(document.entries):
        return document
    entries = [
        entry if " " in entry.segment.source else replace(entry, segment=replace(entry.segment, state=State.EXCLUDED))
        for entry in document.entries
    ]
    count = sum(entry.segment.state is State.EXCLUDED for entry in entries)
    return replace(
        document, entries=entries, notes=(*document.notes, f"{count} not checked: the source is a key, not text")
    )


def _with_languages(document: Document, settings: Settings) -> Document:
    """What the file says comes first, then the settings, then the path."""
    target_lang = settings.target_lang or language_of_path(document.file.path)
    source_lang = settings.source_lang or _implied_source_lang(document, target_lang)
    entries = []
    for entry in document.entries:
        segment = replace(
            entry.segment,
            source_lang=normalize(entry.segment.source_lang or "") or source_lang,
            target_lang=normalize(entry.segment.target_lang or "") or target_lang,
        )
        entries.append(Entry(segment, entry.source, entry.target, entry.key, entry.faults))
    overruled = {
        f"the file says that its {side} language is {own}, so {given} is not used"
        for entry in entries
        for side, own, given in (
            ("source", entry.segment.source_lang, settings.source_lang),
            ("target", entry.segment.target_lang, settings.target_lang),
        )
        if given and own != given and not same_language(own, given)
    }
    return replace(document, entries=entries, notes=(*document.notes, *sorted(overruled)))


def _implied_source_lang(document: Document, target_lang: str | None) -> str | None:
    if not document.source_file:
        return document.usual_source_lang
    language = language_of_path(document.source_file.path, is_source=True)
    # A source that lies in its translation's folder does not share its language.
    return None if language == target_lang else language
