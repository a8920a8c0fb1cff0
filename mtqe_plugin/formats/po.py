"""gettext catalogues: what their messages mean as segments."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from mtqe_plugin.data import Finding, Plural, Segment, Severity, Span, State
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.formats.plural_rules import PluralRule, has_too_few_forms, plural_rule
from mtqe_plugin.formats.po_syntax import Message, parse_messages
from mtqe_plugin.languages import normalize

_CHARSET = re.compile(rb'(?:"|\\n)Content-Type:[^\r\n]{0,80}?charset=\s*([\w.:-]+)', re.IGNORECASE)
_WRAP = re.compile(rb'"\s+"')
# Where GNOME and KDE ask translators for their own names.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")
_BETWEEN_ENTRIES = re.compile(r'\nmsgstr[^\n]*\n(?:[ \t\r]*(?:"[^\n]*)?\n)*(?=#|msgctxt\b|msgid\b)')
_HEADER_BYTES = 2**16
_COUNT = re.compile(r"nplurals\s*=\s*(\d{1,3})\b")
_EXPRESSION = re.compile(r"plural\s*=([^;]*)")
_DUPLICATE = Finding(
    "syntax-duplicate", Severity.ERROR, "This msgid is defined twice; remove one, or tell them apart with msgctxt."
)


class _Plurals(NamedTuple):
    rule: PluralRule
    form_count: int | None
    faults: tuple[Finding, ...]


class PoFormat:
    def encoding(self, data: bytes) -> str:
        header = _WRAP.sub(b"", data[:_HEADER_BYTES]).partition(b'msgid ""')[2].partition(b'msgid "')[0]
        declared = _CHARSET.search(header)
        # "CHARSET" is the blank that templates leave.
        return declared[1].decode() if declared and declared[1] != b"CHARSET" else "UTF-8"

    def cuts(self, text: str) -> list[int]:
        return [match.end() for match in _BETWEEN_ENTRIES.finditer(text)]

    def parse(self, file: TextFile, source_file: TextFile | None) -> Document:
        header: dict[str, str] = {}
        messages = []
        for message in parse_messages(file, self.encoding(file.text[:_HEADER_BYTES].encode())):
            if message.strings["msgid"].text or "msgctxt" in message.strings:
                messages.append(message)
            elif "msgstr" in message.strings:
                fields = (line.partition(":") for line in message.strings["msgstr"].text.split("\n"))
                header |= {name.strip().lower(): value.strip() for name, _, value in fields}
        language = header.get("language") or header.get("x-language")
        plurals = _plurals(header.get("plural-forms", ""), normalize(language or ""))
        languages = header.get("x-source-language"), language
        entries: list[Entry] = []
        seen: set[tuple[str | None, str]] = set()
        for message in messages:
            context = message.strings["msgctxt"].text if "msgctxt" in message.strings else None
            identity = context, message.strings["msgid"].text
            entries += _entries(message, context, languages, plurals, (_DUPLICATE,) if identity in seen else ())
            seen.add(identity)
        return Document(file, entries, usual_source_lang="en")


@lru_cache(maxsize=256)
def _plurals(header_field: str, language: str | None) -> _Plurals:
    """msgfmt -c rejects a faulty `Plural-Forms` only where a plural is translated, so those entries get the fault."""
    count, expression = _COUNT.search(header_field), _EXPRESSION.search(header_field)
    rule = plural_rule(expression[1]) if expression else None
    severity = Severity.ERROR
    if not header_field:
        fault = "The header has no Plural-Forms, so gettext would choose among these forms as for English; add it."
    elif not count or not rule:
        fault = "The header's Plural-Forms is malformed; write it like 'nplurals=2; plural=(n != 1);'."
    elif not all(0 <= form < int(count[1]) for form in rule.numbers_of_form):
        fault = f"The header's Plural-Forms chooses forms beyond its nplurals={count[1]}; make the two agree."
    elif language and has_too_few_forms(rule, language):
        fault = f"The header's Plural-Forms has too few forms for the language {language}; use its usual rule."
        severity = Severity.WARNING
    else:
        return _Plurals(rule, int(count[1]), ())
    default = plural_rule("n != 1")
    assert default
    # A rule that is merely unusual still sets the count.
    forms = int(count[1]) if count and severity is Severity.WARNING else None
    return _Plurals(rule or default, forms, (Finding("plural-header", severity, fault),))


def _entries(
    message: Message,
    context: str | None,
    languages: tuple[str | None, str | None],
    plurals: _Plurals,
    faults: tuple[Finding, ...],
) -> Iterator[Entry]:
    strings, rule = message.strings, plurals.rule
    flags = frozenset(message.flags if context is None else {*message.flags, "has-context"})
    targets = [target for keyword, target in strings.items() if keyword.startswith("msgstr")]
    is_fuzzy = "fuzzy" in flags
    # Once the first form is filled in, gettext shows users the blank ones as they are.
    is_loaded = not is_fuzzy and bool(targets[0].text)
    if is_loaded and "msgid_plural" in strings:
        faults += plurals.faults
        if plurals.form_count not in (None, len(targets)):
            advice = f"This entry has {len(targets)} plural forms, but the header's nplurals is {plurals.form_count}"
            faults += (Finding("plural-count", Severity.ERROR, f"{advice}; make the two agree."),)
    for form, target in enumerate(targets):
        source, plural, text = strings["msgid"], None, target.text
        if "msgid_plural" in strings:
            plural = Plural(source.text, strings["msgid_plural"].text, rule.only_for(form))
            if form != rule.singular_form or len(targets) == 1:
                source = strings["msgid_plural"]
        if text or is_loaded:
            faults += _newline_faults(strings["msgid"].text, text)
        is_shown = text or (is_loaded and form in rule.numbers_of_form)
        state = (State.DRAFT if is_fuzzy else State.TRANSLATED) if is_shown else State.UNTRANSLATED
        if source.text in _CREDITS:
            state = State.EXCLUDED
        yield Entry(Segment(source.text, text, *languages, flags, state, plural), source, target, context, faults)
        faults = ()


def _newline_faults(source: str, target: str) -> tuple[Finding, ...]:
    faults: tuple[Finding, ...] = ()
    for verb, index in (("begin", 0), ("end", -1)) if source and ("\n" in source or "\n" in target) else ():
        if (is_lost := source[index] == "\n") != (bool(target) and target[index] == "\n"):
            advice = "the source does; add it" if is_lost else "the source does not; remove it"
            said = f"does not {verb}" if is_lost else f"{verb}s"
            start = index % len(target) if target else 0
            message = f"The translation {said} with a line break (\\n), and {advice}."
            spans = (Span(start, start + 1),) if target else ()
            faults += (Finding("syntax-newline", Severity.ERROR, message, spans, (), None if is_lost else ""),)
    return faults
