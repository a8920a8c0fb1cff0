import subprocess
from pathlib import Path

import pytest
from conftest import require_program
from hypothesis import given
from hypothesis import strategies as st
from samples import po, problem, read

from mtqe_plugin import MtqeError, Span, State, TextFile
from mtqe_plugin.formats.po import PoFormat

CATALOGUE = r"""msgid ""
msgstr ""
"Language: cs_CZ\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n==1) ? 0 : (n>=2 && n<=4) ? 1 : 2;\n"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Starý"

msgctxt "menu"
msgid "Say \"hi\""
msgstr ""
"Řekni "
"\"čau\"\n"

#, fuzzy, c-format
#| msgid "Close"
msgid "Open"
msgstr "Zavřít"

msgid "a day"
msgid_plural "days"
msgstr[0] "den"
msgstr[1] "dny"
msgstr[2] ""

msgid "Later"
msgstr ""
"""
SEGMENTS = [
    ('Say "hi"', 'Řekni "čau"\n', State.TRANSLATED),
    ("Open", "Zavřít", State.DRAFT),
    ("a day", "den", State.TRANSLATED),
    ("days", "dny", State.TRANSLATED),
    ("days", "", State.TRANSLATED),
    ("Later", "", State.UNTRANSLATED),
]


@pytest.mark.parametrize(
    "content",
    [
        CATALOGUE.encode(),
        CATALOGUE.encode("utf-8-sig"),
        CATALOGUE.replace("\n", "\r\n").encode(),
        CATALOGUE.replace("\n", "\r").encode(),
        CATALOGUE.replace("\n\n", "\n").rstrip().encode(),
        CATALOGUE.replace("UTF-8", "ISO-8859-2").encode("iso-8859-2"),
        CATALOGUE.replace("UTF-8", "CHARSET").encode(),
        CATALOGUE.replace("charset=UTF-8", '"\n"charset=cp1250').encode("cp1250"),
    ],
    ids=["plain", "bom", "crlf", "cr", "dense", "latin-2", "template-charset", "wrapped-charset"],
)
def test_reads_a_catalogue_however_it_was_saved(write, content):
    entries = read(write("app.po", content)).entries
    assert [(e.segment.source, e.segment.target, e.segment.state) for e in entries] == SEGMENTS
    assert (entries[0].key, entries[0].segment.source_lang, entries[0].segment.target_lang) == ("menu", "en", "cs-CZ")
    assert entries[1].segment.flags == {"fuzzy", "c-format"}


def test_a_word_on_a_wrapped_line_is_found_behind_its_escape(write):
    document = read(write("app.po", CATALOGUE))
    start, end = document.entries[0].target.raw_span(Span(7, 10))
    assert (document.file.position(start), document.file.position(end)) == ((15, 4), (15, 7))


@pytest.mark.parametrize(
    ("rule", "sources"),
    [("0", ["days"]), ("n==0 ? 0 : n==1 ? 1 : 2", ["days", "a day", "days"]), ("n/0", ["a day", "days"])],
)
def test_each_plural_form_is_paired_with_the_source_that_it_translates(write, rule, sources):
    forms = "".join(f'msgstr[{index}] "x"\n' for index in range(len(sources)))
    text = f'msgid ""\nmsgstr "Plural-Forms: nplurals=9; plural={rule};"\nmsgid "a day"\nmsgid_plural "days"\n{forms}'
    assert [entry.segment.source for entry in read(write("cs.po", text)).entries] == sources


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        ('msgid "a"\nmsgstr "b\n', "2:8", "no closing quote"),
        ('msgid "a"\nmsgstr "say "hi" now"\n', "2:14", "write a quote inside a string"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""\n', "3:1", "expected msgstr"),
        ('msgid "a"\n', "1:1", "the end of the file"),
        ('msgid "a"\nmsgstr\n', "2:1", "needs a string"),
        ('msgid "a"\nmsgstr "C:\\dir"\n', "2:11", "no valid escape"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\nmsgstr[2] ""\n', "4:1", "expected msgstr[1]"),
        ('msgid "a"\n<<<<<<< HEAD\n', "2:1", "merge conflict"),
        ('# note\n"stray"\n', "2:1", "belongs to no msgid"),
        (po(("a", "čaj")).encode("cp1250"), "5:9", "not valid UTF-8"),
        (po(("a", "b")).encode("utf-16"), "1:1", "UTF-16"),
        (po(("a", "b")).encode("utf-16-le"), "1:2", "UTF-16"),
        (CATALOGUE.replace("UTF-8", "ISO-8859-2"), "9:16", "saved as UTF-8"),
        (CATALOGUE.replace("UTF-8", "klingon"), "1", "unknown encoding 'klingon'"),
    ],
)
def test_a_malformed_catalogue_gets_its_place_and_cause(write, content, place, cause):
    message = problem(write("cs.po", content))
    assert message.startswith(f"cs.po:{place}: ")
    assert cause in message


SPELLINGS = [
    *((character, character) for character in "az č😀\u2028#%"),
    *[("\n", r"\n"), ("\t", r"\t"), ('"', r"\""), ("\\", "\\\\")],
]


@given(
    st.lists(st.tuples(st.sampled_from(SPELLINGS), st.booleans()), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
    st.data(),
)
def test_every_span_maps_to_the_text_that_spells_it(characters, line_end, data):
    text, places = f'msgid "x"{line_end}msgstr "', []
    for (_, spelling), wrap in characters:
        text += f'"{line_end}  "' * wrap
        places.append((len(text), len(text) + len(spelling)))
        text += spelling
    (entry,) = PoFormat().parse(TextFile(Path("x.po"), text + '"'), None).entries
    assert entry.segment.target == "".join(value for (value, _), _ in characters)
    first = data.draw(st.integers(0, len(places) - 1))
    last = data.draw(st.integers(first, len(places) - 1))
    assert entry.target.raw_span(Span(first, last + 1)) == (places[first][0], places[last][1])


def test_octal_escapes_are_bytes_of_the_charset(write):
    assert read(write("cs.po", po(("tea", r"\304\215aj")))).entries[0].segment.target == "čaj"


@given(st.integers(0, len(CATALOGUE)), st.integers(0, 20), st.text('"\\\n#[]0 msgidtr', max_size=5))
def test_a_damaged_catalogue_reads_or_is_refused_with_a_place(start, length, inserted):
    text = CATALOGUE[:start] + inserted + CATALOGUE[start + length :]
    try:
        lines = [1 + text.count("\n", 0, e.target.raw_span(Span(0, 0)).start) for e in _parse(text)]
    except MtqeError as error:
        lines = [error.line]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


def _parse(text):
    return PoFormat().parse(TextFile(Path("x.po"), text), None).entries


RULE = "Plural-Forms: nplurals=2; plural=n != 1;"
DAYS = 'msgid "a day"\nmsgid_plural "days"\nmsgstr[0] "den"\nmsgstr[1] "dny"\n'


@pytest.mark.parametrize(
    ("rule", "body", "code"),
    [
        (RULE, DAYS, None),
        (RULE, DAYS + 'msgstr[2] "dní"\n', "plural-count"),
        (RULE.replace("2", "3"), DAYS, "plural-count"),
        (RULE.replace("2", "3"), "#, fuzzy\n" + DAYS, None),
        (RULE.replace("2", "3"), DAYS.replace("den", "").replace("dny", ""), None),
        ("X-Other: 1", DAYS, "plural-header"),
        (RULE.replace("n != 1", "n"), DAYS, "plural-header"),
        (RULE.replace("n != 1", "n !="), DAYS, "plural-header"),
        (RULE.replace("n != 1", "1/n"), DAYS, "plural-header"),
        (RULE, 'msgid "a\\n"\nmsgstr "b"\n', "syntax-newline"),
        (RULE, 'msgid "a"\nmsgstr "\\nb"\n', "syntax-newline"),
        (RULE, 'msgid "\\na\\n"\nmsgstr "\\nb\\n"\n', None),
        (RULE, 'msgid "a\\n"\nmsgstr ""\n', None),
        (RULE, DAYS.replace("dny", "dny\\n"), "syntax-newline"),
        (RULE, 'msgid "a"\nmsgstr "b"\nmsgid "a"\nmsgstr ""\n', "syntax-duplicate"),
        (RULE, 'msgid "a"\nmsgstr "b"\nmsgctxt ""\nmsgid "a"\nmsgstr "c"\n', None),
    ],
)
def test_what_msgfmt_rejects_is_a_fault(write, rule, body, code):
    path = write("de.po", f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n{rule}\\n"\n{body}')
    assert [fault.code for entry in read(path).entries for fault in entry.faults] == ([code] if code else [])
    msgfmt = subprocess.run([require_program("msgfmt"), "-c", "-o", "de.mo", path], capture_output=True)
    assert bool(msgfmt.returncode) == bool(code)


@pytest.mark.parametrize(("language", "codes"), [("cs", ["plural-header"]), ("de", []), ("mk", [])])
def test_a_rule_with_too_few_forms_for_its_language(write, language, codes):
    path = write("app.po", f'msgid ""\nmsgstr "Language: {language}\\n{RULE}\\n"\n{DAYS}')
    assert [fault.code for entry in read(path).entries for fault in entry.faults] == codes
