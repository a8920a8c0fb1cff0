"""Files of keyed messages in one language, and how a translation's messages meet their sources."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from mtqe_plugin.data import Finding, Plural, Segment, Severity, Span, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.errors import InputError, NotTranslationError
from mtqe_plugin.files import Files
from mtqe_plugin.formats.conventions import in_source_language, places
from mtqe_plugin.formats.escapes import unplaced
from mtqe_plugin.formats.ignores import NO_FLAGS
from mtqe_plugin.formats.protocols import Pairing
from mtqe_plugin.formats.table_syntax import marked_encoding
from mtqe_plugin.languages import same_language
from mtqe_plugin.text.cldr import CATEGORIES

_KEY = re.compile(r"[A-Za-z0-9]+[._][\w.-]*\w|[a-z]+[A-Z][a-z]\w*", re.ASCII)
_NO_SOURCE = (
    "is a translation, but its source file was not found; name that with --source or 'source' in .mtqe.yaml, "
    "or give the source language if it is not English"
)


def is_key(text: str) -> bool:
    """Whether it is a name such as "menu.save", and no text for people."""
    return " " not in text and bool(_KEY.fullmatch(text))


@dataclass(slots=True)
class Message:
    mapped: MappedText
    flags: frozenset[str] = NO_FLAGS
    faults: tuple[Finding, ...] = ()
    is_excluded: bool = False
    # Where it may be a plural form: the key that all the forms share, and this one's name.
    group: str | None = None
    form: str = ""
    own_source: str | None = None  # a source text that its key or comment may give


@dataclass
class Catalogue:
    messages: dict[str, Message] = field(default_factory=dict)
    language: str | None = None
    flags: frozenset[str] = NO_FLAGS  # of all its messages
    declared_plurals: set[str] = field(default_factory=set)

    def add(self, key: str, message: Message, *, must_be_unique: bool = False) -> None:
        if earlier := self.messages.pop(key, None):
            is_harmless = earlier.mapped.text == message.mapped.text
            severity = Severity.ERROR if must_be_unique else Severity.INFO if is_harmless else Severity.WARNING
            message.faults += (duplicate(key, severity),)
        self.messages[key] = message

    @cached_property
    def groups(self) -> dict[str, dict[str, Message]]:
        groups = defaultdict[str, dict[str, Message]](dict)
        for message in self.messages.values():
            if message.group is not None:
                groups[message.group][message.form] = message
        return dict(groups)

    @cached_property
    def plurals(self) -> set[str]:
        """A lone key "other" or "step_one" is no plural form."""
        return self.declared_plurals | {
            group
            for group, forms in self.groups.items()
            if ("plural" in forms and group in self.messages)
            or ("other" in forms and (len(forms.keys() & CATEGORIES) > 1 or "count}" in forms["other"].mapped.text))
        }


def duplicate(key: str, severity: Severity) -> Finding:
    return Finding("syntax-duplicate", severity, f"The key '{key[:80]}' is defined twice; keep one definition.")


@dataclass(frozen=True)
class KeyedFormat:
    """A subclass reads one file; this class pairs it with its source."""

    is_suffix_its_own = True  # only translations have such a name
    zero_is_exact = False  # the form "zero" is for 0, in any language

    def catalogue(self, file: TextFile) -> Catalogue:
        raise NotImplementedError

    def encoding(self, data: bytes) -> str:
        return marked_encoding(data)

    def sources(self, path: Path, source_lang: str | None, files: Files) -> Iterable[Pairing]:
        return in_source_language(places(path), source_lang)

    def is_translation(self, path: Path) -> bool:
        return self.is_suffix_its_own or any(place.is_certain for place in places(path))

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        target = self.catalogue(file)
        source = source_catalogue(self, source_file) if source_file else Catalogue()
        if not (target.messages or source.messages):
            raise NotTranslationError("holds no texts", file.path)
        pairs = _Pairs(source, target, has_source_file=source_file is not None, zero_is_exact=self.zero_is_exact)
        entries = [*pairs.translated(), *pairs.missing()]
        if 2 * pairs.sourceless > len(target.messages):
            if not source_file:
                raise InputError(_NO_SOURCE, file.path)
            note = f"{pairs.sourceless} of its {len(target.messages)} keys are not in {source_file.path}"
            return Document(file, entries, source_file, "en", (f"{note}, so they were not checked",))
        return Document(file, entries, source_file, "en")


@lru_cache(maxsize=8)
def source_catalogue(reader: KeyedFormat, file: TextFile) -> Catalogue:
    """Many translations share one source, and an editor asks for it after each edit."""
    return reader.catalogue(file)


class _Pairs:
    def __init__(self, source: Catalogue, target: Catalogue, *, has_source_file: bool, zero_is_exact: bool) -> None:
        self._source, self._target = source, target
        self._has_source_file, self._zero_is_exact = has_source_file, zero_is_exact
        self._plurals = source.plurals | target.plurals
        self._flags = source.flags | target.flags
        self.sourceless = 0
        # Where both have one name at the top, it is a section such as "id", or left over from copying the source.
        self._languages = (None, None) if source.language == target.language else (source.language, target.language)
        self._faults: tuple[Finding, ...] = ()
        if source.language == target.language and same_language(source.language, "en"):
            message = f"This file declares its source's language, '{source.language}'; declare its own instead."
            self._faults = (Finding("syntax-locale", Severity.ERROR, message),)

    def translated(self) -> Iterator[Entry]:
        for key, message in self._target.messages.items():
            original, plural = self._source.messages.get(key), None
            if message.group is not None and message.group in self._plurals:
                original, plural = self._for_form(message.group, message)
            elif not original and key in self._plurals:  # One text for every number.
                original = self._source.groups.get(key, {}).get("other")
            if not (original and original.mapped.text) and (own := self._own_source(message)):
                original = own
            self.sourceless += not original and not message.is_excluded
            original = original or Message(MappedText(0))
            if original.mapped.text or message.mapped.text:
                faults, self._faults = (*self._faults, *message.faults), ()
                yield self._entry(key, original, message, plural, faults)

    def missing(self) -> Iterator[Entry]:
        present, blank = self._target.messages, Message(MappedText(0))
        for key, original in self._source.messages.items():
            if key in present or (key in self._plurals and key in self._target.groups) or not original.mapped.text:
                continue
            group = original.group
            # Which forms a plural needs is up to the language, so it counts once.
            if group not in self._plurals or not (
                original.form != "other" or group in self._target.groups or group in present
            ):
                yield self._entry(key, original, blank, None, ())

    def _own_source(self, message: Message) -> Message | None:
        if not (text := message.own_source) or (" " not in text and (is_key(text) or not text[0].isupper())):
            return None
        return Message(unplaced(text, 0 if self._has_source_file else message.mapped.raw_span(Span(0, 0)).start))

    def _for_form(self, group: str, message: Message) -> tuple[Message | None, Plural | None]:
        forms, plain = self._source.groups.get(group, {}), self._source.messages.get(group)
        if not (many := forms.get("other") or forms.get("plural") or plain or self._own_source(message)):
            return forms.get(message.form), None
        one = forms.get("one") or plain or many
        texts = one.mapped.text, many.mapped.text
        original = forms.get(message.form) or (one if message.form == "one" else many)
        if message.form not in CATEGORIES or group.endswith("_ordinal"):
            # Numbered and ordinal forms do not say which numbers they are for. The early ones may be for just one.
            return original, Plural(*texts, None if message.form in ("plural", "other") else (1,))
        categories = tuple(form for form in self._target.groups[group] if form in CATEGORIES)
        only_for = (0,) if message.form == "zero" and self._zero_is_exact else None
        return original, Plural(*texts, only_for, message.form, categories)

    def _entry(
        self, key: str, original: Message, message: Message, plural: Plural | None, faults: tuple[Finding, ...]
    ) -> Entry:
        source, target = original.mapped.text, message.mapped.text
        state = State.TRANSLATED if target else State.UNTRANSLATED
        if original.is_excluded or message.is_excluded or not source:
            state = State.EXCLUDED
        flags = self._flags | original.flags | message.flags if original.flags or message.flags else self._flags
        segment = Segment(source, target, *self._languages, flags, state, plural)
        return Entry(segment, original.mapped, message.mapped, key.partition("\0")[0], faults)
