"""gettext catalogues: what their messages mean as segments."""

import gettext
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from mtqe_plugin.data import Plural, Segment, State
from mtqe_plugin.documents import Document, Entry, TextFile
from mtqe_plugin.formats.po_syntax import Message, parse_messages

_CHARSET = re.compile(rb'(?:"|\\n)Content-Type:[^\r\n]{0,80}?charset=\s*([\w.:-]+)', re.IGNORECASE)
_WRAP = re.compile(rb'"\s+"')
# Where GNOME and KDE ask translators for their own names.
_CREDITS = ("translator-credits", "translator_credits", "Your names", "Your emails")
_BETWEEN_ENTRIES = re.compile(r'\n\r?\n(?=#|msgctxt\b|msgid\b)(?:(?<="\n\n)|(?<="\r\n\r\n))')
_HEADER_BYTES = 2**16
# As in msgfmt: a form for at most this many of the numbers to 1000 need not show the number.
_FEW_NUMBERS = 4


@dataclass(frozen=True)
class _PluralRule:
    singular_form: int | None
    numbers_of_form: dict[int, list[int]]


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
        rule = _plural_rule(header.get("plural-forms", ""))
        languages = header.get("x-source-language"), header.get("language") or header.get("x-language")
        entries = [entry for message in messages for entry in _entries(message, languages, rule)]
        return Document(file, entries, usual_source_lang="en")


def _plural_rule(header_field: str) -> _PluralRule:
    numbers_of_form = defaultdict(list)
    try:
        form_of = gettext.c2py(header_field.replace(" ", "").partition("plural=")[2].partition(";")[0])
        for number in range(1001):
            numbers_of_form[int(form_of(number))].append(number)
    except (ValueError, ArithmeticError, SyntaxError):
        return _plural_rule("plural=n != 1")  # gettext's default
    return _PluralRule(int(form_of(1)) if len(numbers_of_form) > 1 else None, numbers_of_form)


def _entries(message: Message, languages: tuple[str | None, str | None], rule: _PluralRule) -> Iterator[Entry]:
    strings = message.strings
    targets = [target for keyword, target in strings.items() if keyword.startswith("msgstr")]
    is_fuzzy = "fuzzy" in message.flags
    context = strings["msgctxt"].text if "msgctxt" in strings else None
    for form, target in enumerate(targets):
        source, plural, numbers = strings["msgid"], None, rule.numbers_of_form.get(form, [])
        if "msgid_plural" in strings:
            only_for = tuple(numbers) if len(numbers) <= _FEW_NUMBERS else None
            plural = Plural(source.text, strings["msgid_plural"].text, only_for)
            if form != rule.singular_form or len(targets) == 1:
                source = strings["msgid_plural"]
        # Once the first form is filled in, gettext shows users the blank ones as they are.
        is_shown = not is_fuzzy and targets[0].text and numbers
        state = (State.DRAFT if is_fuzzy else State.TRANSLATED) if target.text or is_shown else State.UNTRANSLATED
        if source.text in _CREDITS:
            state = State.EXCLUDED
        segment = Segment(source.text, target.text, *languages, frozenset(message.flags), state, plural)
        yield Entry(segment, source, target, context)
