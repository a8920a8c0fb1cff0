"""Qt Linguist's `.ts` files."""

import re
from collections.abc import Iterator

from mtqe_plugin.data import Finding, Plural, Segment, Severity, State
from mtqe_plugin.documents import Document, Entry, MappedText, TextFile
from mtqe_plugin.errors import NotTranslationError
from mtqe_plugin.formats.plural_rules import PluralRule, qt_rule
from mtqe_plugin.formats.xml_tree import Element, mapped_content, parse_xml, xml_encoding
from mtqe_plugin.languages import language_of_path, normalize

_ROOT = re.compile(r"<!DOCTYPE TS\b|<TS[\s>]")
_BYTE = re.compile(r"x([0-9a-fA-F]{1,2})|([0-9]{1,3})")
_FLAGS = frozenset({"qt-format"})


class QtFormat:
    def encoding(self, data: bytes) -> str:
        return xml_encoding(data)

    def recognize(self, top: TextFile) -> None:
        if not (top.text.lstrip().startswith("<") and _ROOT.search(top.text)):
            raise NotTranslationError("is not a Qt Linguist file", top.path)

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        root = parse_xml(file)
        languages = root.attributes.get("sourcelanguage"), normalize(root.attributes.get("language", ""))
        rule = qt_rule(languages[1] or language_of_path(file.path))
        entries: list[Entry] = []
        for context in root.elements():
            name = mapped_content(heading, _byte).text if (heading := context.find("name")) else None
            for message in context.elements():
                if message.name == "message":
                    entries += _entries(message, message.attributes.get("id") or name, languages, rule)
        return Document(file, entries, usual_source_lang="en")


def _entries(
    message: Element, key: str | None, languages: tuple[str | None, str | None], rule: PluralRule | None
) -> Iterator[Entry]:
    original, translation = message.find("source"), message.find("translation")
    kind = translation.attributes.get("type") if translation else "unfinished"
    if kind in ("vanished", "obsolete"):
        return
    source = mapped_content(original, _byte) if original else MappedText(message.start)
    text = source.text
    is_plural = message.attributes.get("numerus") == "yes"
    forms = (_named(translation, "numerusform") or [translation]) if translation else []
    targets = [
        (index, mapped_content(variant, _byte))
        for index, form in enumerate(forms)
        for variant in _named(form, "lengthvariant") or [form]
    ] or [(0, MappedText(message.start))]
    # lrelease ships unfinished translations too, so they are no drafts.
    blanks = ("", text) if kind == "unfinished" else ("",)
    is_started = any(target.text not in blanks for _, target in targets)
    state = (State.TRANSLATED if is_started else State.UNTRANSLATED) if text else State.EXCLUDED
    faults = _count_faults(len(forms), rule) if is_plural and is_started and rule else ()
    flags = _FLAGS | message.all_ignored | ({"has-context"} if message.find("comment") else set())
    for index, target in targets:
        plural = Plural(text, text, rule.only_for(index) if rule else (1,)) if is_plural else None
        is_unused = is_plural and rule and index not in rule.numbers_of_form
        is_pending = not target.text and (kind == "unfinished" or is_unused)
        shown = State.UNTRANSLATED if is_pending and state is State.TRANSLATED else state
        segment = Segment(text, target.text, *languages, flags, shown, plural)
        yield Entry(segment, source, target, key, faults)
        faults = ()


def _count_faults(count: int, rule: PluralRule) -> tuple[Finding, ...]:
    if count == (needed := len(rule.numbers_of_form)):
        return ()
    if count < needed:
        message = f"Qt needs {needed} plural forms for this language, and there are {count}; add the missing ones."
        return (Finding("plural-count", Severity.ERROR, message),)
    message = f"Qt uses only the first {needed} of these {count} plural forms for this language; remove the others."
    return (Finding("plural-count", Severity.INFO, message),)


def _named(parent: Element, name: str) -> list[Element]:
    return [child for child in parent.elements() if child.name == name]


def _byte(element: Element) -> str | None:
    """A control character, which XML cannot hold."""
    value = _BYTE.fullmatch(element.attributes.get("value", "")) if element.name == "byte" else None
    return chr(int(value[1], 16) if value[1] else int(value[2])) if value else None
