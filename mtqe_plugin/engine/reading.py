"""Reads a file with the format that suits it, beside its source, and settles its languages."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from mtqe_plugin.config import Settings
from mtqe_plugin.data import Segment, Span
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.errors import InputError, MtqeError, NotTranslationError, SourceFileError
from mtqe_plugin.files import Files
from mtqe_plugin.formats import rekeying
from mtqe_plugin.formats.conventions import filled_in, in_source_language, places
from mtqe_plugin.formats.keyed import KeyedFormat, source_catalogue
from mtqe_plugin.formats.lines import LinesFormat
from mtqe_plugin.formats.protocols import MultilingualFormat, PairedFormat, Pairing, SharedSuffixFormat
from mtqe_plugin.hooks import Format
from mtqe_plugin.languages import language_of_path, language_pair_of_path, normalize, same_language
from mtqe_plugin.registry import Registered, Registry

MAX_SEGMENT_CHARACTERS = 100_000
MAX_REPETITION = 20
TOO_LONG = f"this segment is longer than the limit of {MAX_SEGMENT_CHARACTERS:,} characters; split it"

_TOP = 2**16
_IS_SOURCE = "is the source of other files, not a translation"
_NO_LANGUAGE = "has no language in its path; if it is a translation, name its source with --source"
_NO_SOURCE = "has no source file beside it; if it is a translation, name its source with --source"


def format_of(path: Path, registry: Registry) -> Registered:
    # A plugin's format outranks a built-in one.
    formats = sorted(registry.all("format"), key=lambda found: found.plugin == "mtqe-plugin")
    name = path.name.lower()
    suiting = (found for found in formats if name.endswith(tuple(found.component.suffixes)))
    return next(suiting, None) or registry.get("format", "text")


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Reading makes many objects and keeps them. Searching those for cycles would double the time of a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read_document(path: Path, settings: Settings, registry: Registry, files: Files) -> Document:
    """Raises `NotTranslationError` for a file that is none of mtqe's business."""
    registered = format_of(path, registry)
    reader: Format = registered.create()
    source = settings.source and (settings.source if settings.source_is_named else filled_in(settings.source, path))
    # One setting serves a whole project, whose files may be in several formats.
    if source and not settings.source_is_named and format_of(source, registry) is not registered:
        source = None
    try:
        with registered.blamed():
            document, pairing = _Reading(path, reader, source, settings, files).document()
            _refuse_long_segments(document)
    except MtqeError as error:
        if isinstance(error, NotTranslationError) and not os.path.exists(path) and not files.exists(path):
            files.read_bytes(path)  # A mistyped name is said to be missing, whatever it looks like.
        error.path = error.path or path
        raise
    return _with_languages(document, settings, pairing)


class _Reading:
    def __init__(self, path: Path, reader: Format, source: Path | None, settings: Settings, files: Files) -> None:
        if _offers(type(reader), MultilingualFormat) and isinstance(reader, MultilingualFormat):
            implied = language_pair_of_path(path) or (None, None)
            reader = reader.with_languages(settings.source_lang or implied[0], settings.target_lang or implied[1])
        self._path, self._reader, self._source, self._settings, self._files = path, reader, source, settings, files

    def document(self) -> tuple[Document, Pairing | None]:
        path, reader, source, is_named = self._path, self._reader, self._source, self._settings.source_is_named
        if any(_is_same(path, glossary) for glossary in self._settings.glossary):
            raise SourceFileError("is a glossary", path)
        if _offers(type(reader), PairedFormat) and isinstance(reader, PairedFormat):
            try:
                return self._paired(reader)
            except SourceFileError:
                # No translation of a malformed source can be checked, so a hook must not let one through.
                if isinstance(reader, KeyedFormat) and reader.is_translation(path):
                    source_catalogue(reader, self._read())
                raise
        if isinstance(reader, LinesFormat):
            if source and not is_named:
                self._refuse_source_itself(source)
                source = source if self._settings.target_lang or language_of_path(path) else None
            return self._parse(reader, self._files.read(path), source), None
        try:
            file = self._read()
        except NotTranslationError:
            if not (source and is_named):
                raise
            return self._parse(LinesFormat(), self._files.read(path), source), None
        document = reader.parse(file, self._files.read(source, reader.encoding) if source and is_named else None)
        return (document, None) if document.source_file else self._bilingual(document)

    def _parse(self, reader: Format, file: TextFile, source: Path | None) -> Document:
        return reader.parse(file, self._files.read(source, reader.encoding) if source else None)

    def _read(self) -> TextFile:
        """Whether a file is a translation is settled before its faults count."""
        path, reader = self._path, self._reader
        if not (_offers(type(reader), SharedSuffixFormat) and isinstance(reader, SharedSuffixFormat)):
            return self._files.read(path, reader.encoding)
        try:
            file = self._files.read(path, reader.encoding)
        except InputError as error:
            try:
                top = self._files.read_bytes(path)[:_TOP]
            except InputError:
                if language_of_path(path) or self._settings.target_lang or not self._files.exists(path):
                    raise error from None
                raise NotTranslationError(error.message, path) from error
            # Without its NULs, UTF-16 is ASCII enough to be recognised.
            reader.recognize(TextFile(path, top.replace(b"\0", b"").decode("utf-8-sig", "ignore")))
            raise
        reader.recognize(TextFile(path, file.text[:_TOP]))
        return file

    def _paired(self, reader: PairedFormat) -> tuple[Document, Pairing | None]:
        path, source, settings = self._path, self._source, self._settings
        if source:
            self._refuse_source_itself(source)
        if source and settings.source_is_named:
            pairing: Pairing | None = Pairing(source)
        elif source and self._fits_configured(source, reader):
            pairing = Pairing(source)
            if not self._files.exists(source):
                raise InputError(f"its source {source}, which .mtqe.yaml names, does not exist", path)
        else:
            pairing = self._first_found(reader.sources(path, settings.source_lang, self._files))
        if not pairing and not reader.is_translation(path):
            language = language_of_path(path)
            if not same_language(language, settings.target_lang):
                raise NotTranslationError(_NO_SOURCE if language else _NO_LANGUAGE, path)
        return self._parse(self._reader, self._read(), pairing.source if pairing else None), pairing

    def _fits_configured(self, source: Path, reader: PairedFormat) -> bool:
        """The config's `source` also covers package.json, and bundles that have a source of their own."""
        path = self._path
        try:
            own = self._first_found(reader.sources(path, self._settings.source_lang, self._files))
        except SourceFileError:
            own = None
        if not self._files.exists(source):
            return not own and reader.is_translation(path)
        is_near = source.name == path.name or _is_same(source.parent, path.parent)
        is_expected = self._settings.target_lang or any(places(path))
        try:
            entries = self._parse(self._reader, self._read(), source).entries
        except MtqeError:
            return not own and (reader.is_translation(path) or bool(is_near and is_expected))
        has_source = [bool(entry.segment.source) for entry in entries if entry.segment.target]
        return 2 * sum(has_source) > len(has_source) or (not own and bool(is_near and any(places(path))))

    def _bilingual(self, document: Document) -> tuple[Document, Pairing | None]:
        path, source, is_named = self._path, self._source, self._settings.source_is_named
        if not is_named and not rekeying.has_keys(document):
            return document, None
        declared = normalize(document.entries[0].segment.source_lang or "") if document.entries else None
        candidates = [Pairing(source)] if source else []
        candidates += () if is_named else in_source_language(places(path), declared or self._settings.source_lang)
        pairing = next((each for each in candidates if self._files.exists(each.source)), None)
        is_keyed = rekeying.is_keyed(document)
        if pairing and _is_same(pairing.source, path):
            if is_keyed:
                raise SourceFileError(_IS_SOURCE, path)
        elif pairing and pairing.source.suffix == path.suffix:
            try:
                file = self._files.read(self._shown(pairing.source), self._reader.encoding)
                if paired := _originals(type(self._reader), file).applied_to(document):
                    return paired, pairing
            except InputError:
                if is_keyed or is_named:
                    raise
        if is_named:
            raise InputError("holds its own source text; leave out --source", path)
        return rekeying.without_keys(document) if is_keyed else document, None

    def _first_found(self, candidates: Iterable[Pairing]) -> Pairing | None:
        if found := next((each for each in candidates if self._files.exists(each.source)), None):
            self._refuse_source_itself(found.source)
        return found and found._replace(source=self._shown(found.source))

    def _refuse_source_itself(self, source: Path) -> None:
        if _is_same(source, self._path):
            raise SourceFileError(_IS_SOURCE, self._path)

    def _shown(self, source: Path) -> Path:
        return source if self._path.is_absolute() else Path(os.path.relpath(source))


@lru_cache(maxsize=256)
def _offers(kind: type, protocol: type) -> bool:
    """`isinstance` with a protocol is slow to say no."""
    return issubclass(kind, protocol)


@lru_cache(maxsize=8)
def _originals(kind: type[Format], file: TextFile) -> rekeying.Originals:
    return rekeying.Originals(kind().parse(file, None))


def _is_same(first: Path, second: Path) -> bool:
    """A file system that ignores case has en-us.json wherever it has en-US.json."""
    return os.path.abspath(first).lower() == os.path.abspath(second).lower()


def _refuse_long_segments(document: Document) -> None:
    size = len(document.file.text) + len(document.source_file.text if document.source_file else "")
    # Many short translations of one long source would multiply the work.
    if sum(len(e.segment.source) for e in document.entries if e.segment.target) > MAX_REPETITION * size + 10**7:
        raise InputError(f"its entries repeat their sources past the limit of {MAX_REPETITION} times its size")
    for entry in document.entries:
        if is_too_long(entry.segment):
            raise document.file.error(entry.target.raw_span(Span(0, 0)).start, TOO_LONG)


def is_too_long(segment: Segment) -> bool:
    return len(segment.source) > MAX_SEGMENT_CHARACTERS or len(segment.target) > MAX_SEGMENT_CHARACTERS


def implied_languages(document: Document, settings: Settings) -> tuple[str | None, str | None]:
    """The source's and the target's, for a file that does not say."""
    target_lang = settings.target_lang or _implied_target_lang(document.file.path)
    return settings.source_lang or _implied_source_lang(document, target_lang), target_lang


def with_known_languages(segment: Segment, source_lang: str | None, target_lang: str | None) -> Segment:
    """Its own as standard tags, or else these."""
    source_lang, target_lang = (
        normalize(segment.source_lang or "") or source_lang,
        normalize(segment.target_lang or "") or target_lang,
    )
    return Segment(**{**vars(segment), "source_lang": source_lang, "target_lang": target_lang})


def _with_languages(document: Document, settings: Settings, pairing: Pairing | None) -> Document:
    """What the file says comes first, then the settings, then the path."""
    declared = {(entry.segment.source_lang, entry.segment.target_lang) for entry in document.entries}
    tags = {pair: (normalize(pair[0] or ""), normalize(pair[1] or "")) for pair in declared}
    source_lang, target_lang = settings.source_lang, settings.target_lang
    if not all(target for _, target in tags.values()):
        target_lang = target_lang or (pairing and pairing.target_lang) or _implied_target_lang(document.file.path)
    if not all(source for source, _ in tags.values()):
        source_lang = source_lang or (pairing and pairing.source_lang) or _implied_source_lang(document, target_lang)
    settled = {pair: (source or source_lang, target or target_lang) for pair, (source, target) in tags.items()}
    notes = set()
    # Of a file in several languages, a given one chooses its own.
    chosen = {pair: both for pair, both in settled.items() if same_language(both[1], settings.target_lang)}
    if chosen and len(chosen) < len(settled):
        settled = chosen
        notes.add(f"only its translations into {settings.target_lang} were checked")
    notes |= {
        f"the file says that its {side} language is {own}, so {given} is not used"
        for both in settled.values()
        for side, own, given in zip(
            ("source", "target"), both, (settings.source_lang, settings.target_lang), strict=True
        )
        if given and own != given and not same_language(own, given)
    }
    entries = []
    for entry in document.entries:
        if both := settled.get((entry.segment.source_lang, entry.segment.target_lang)):
            segment = Segment(**{**vars(entry.segment), "source_lang": both[0], "target_lang": both[1]})
            entries.append(Entry(segment, entry.source, entry.target, entry.key, entry.faults))
    is_partial = len(entries) < len(document.entries)
    return replace(document, entries=entries, notes=(*document.notes, *sorted(notes)), is_partial=is_partial)


def _implied_target_lang(path: Path) -> str | None:
    if language := language_of_path(path):
        return language
    if pair := language_pair_of_path(path):
        return pair[1]
    return next((place.language for place in places(path) if place.is_certain), None)


def _implied_source_lang(document: Document, target_lang: str | None) -> str | None:
    if not document.source_file:
        pair = None if document.usual_source_lang else language_pair_of_path(document.file.path)
        return pair[0] if pair else document.usual_source_lang
    language = language_of_path(document.source_file.path, is_source=True)
    # A source that lies in its translation's folder does not share its language.
    return language if language and language != target_lang else document.usual_source_lang
