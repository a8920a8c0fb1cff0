import pytest
from samples import problem, read

from mtqe_plugin import Severity, Span, State


def qt(*messages, language="cs_CZ"):
    body = "\n".join(messages)
    return f'<!DOCTYPE TS>\n<TS version="2.1" language="{language}"><context><name>Menu</name>\n{body}</context></TS>'


def message(source, translation, kind="", numerus="no"):
    translation = f'<translation type="{kind}">{translation}</translation>'
    return f'<message numerus="{numerus}"><source>{source}</source>{translation}</message>'


def numerus(*forms, kind=""):
    return message("%n day(s)", "".join(f"\n <numerusform>{form}</numerusform>" for form in forms), kind, "yes")


def test_qt_messages_and_their_states(write):
    text = qt(
        message("&amp;Tea", '&amp;Čaj<byte value="x9"/>'),
        message("Milk", "Mléko", "unfinished"),
        message("Later", "", "unfinished"),
        message("A copy", "A copy", "unfinished"),
        message("Old", "Starý", "vanished"),
        message("Settings", "<lengthvariant>Nastavení</lengthvariant><lengthvariant>Nast.</lengthvariant>"),
    )
    document = read(write("app.ts", text))
    assert [(e.segment.source, e.segment.target, e.segment.state) for e in document.entries] == [
        ("&Tea", "&Čaj\t", State.TRANSLATED),
        ("Milk", "Mléko", State.TRANSLATED),
        ("Later", "", State.UNTRANSLATED),
        ("A copy", "A copy", State.UNTRANSLATED),
        ("Settings", "Nastavení", State.TRANSLATED),
        ("Settings", "Nast.", State.TRANSLATED),
    ]
    first = document.entries[0]
    assert (first.key, first.segment.source_lang, first.segment.target_lang) == ("Menu", "en", "cs-CZ")
    assert first.target.raw_span(Span(0, 2)).of(text) == "&amp;Č"


def test_each_numerus_form_knows_its_numbers(write):
    entries = read(write("app.ts", qt(numerus("den", "%n dny", "%n dní")))).entries
    assert [entry.segment.plural.only_for for entry in entries] == [(1,), (2, 3, 4), None]


@pytest.mark.parametrize(
    ("language", "forms", "severities"),
    [
        ("cs", "abc", []),
        ("cs", "ab", [Severity.ERROR]),
        ("hu", "a", []),
        ("hu", "ab", [Severity.INFO]),
        ("tlh", "a", []),
    ],
)
def test_the_number_of_forms_is_qt_s(write, language, forms, severities):
    entries = read(write("app.ts", qt(numerus(*forms), numerus("", kind="unfinished"), language=language))).entries
    assert [fault.severity for entry in entries for fault in entry.faults] == severities


def tmx(source_lang, *units):
    variants = (
        "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in unit.items()) for unit in units
    )
    return (
        f'<tmx><header srclang="{source_lang}"/><body>{"".join(f"<tu>{each}</tu>" for each in variants)}</body></tmx>'
    )


def test_each_other_language_of_a_unit_is_a_translation(write):
    text = tmx("EN-US", {"de": "Tee", "en-us": "Tea", "cs": "Čaj"}, {"de": "Milch"})
    entries = read(write("a.tmx", text.encode("utf-16"))).entries
    assert [(s.source, s.target, s.target_lang, s.state) for s in (entry.segment for entry in entries)] == [
        ("Tea", "Tee", "de", State.TRANSLATED),
        ("Tea", "Čaj", "cs", State.TRANSLATED),
        ("", "Milch", "de", State.EXCLUDED),
    ]


def test_the_user_chooses_the_source_where_the_memory_does_not(write):
    path = write("a.tmx", tmx("*all*", {"de": "Tee", "cs": "Čaj"}))
    assert read(path).entries[0].segment.source == "Tee"
    assert read(path, source_lang="cs").entries[0].segment.source == "Čaj"


def test_inline_codes_are_matched_across_languages(write):
    source = '<bpt i="1" x="7"/>a<ept i="1"/> <bpt i="2">&lt;b></bpt>b<ept i="2">&lt;/b></ept> <ph>{0}</ph>'
    target = '<bpt i="5" x="7"/>a<ept i="5"/> <bpt i="6">&lt;b></bpt><hi>b</hi><ept i="6">&lt;/b></ept> <ph>{0}</ph>'
    segment = read(write("a.tmx", tmx("en", {"en": source, "de": target + "<ut>&amp;uuml;</ut>"}))).entries[0].segment
    assert segment.source == '<bpt id="7"/>a<ept id="7"/> <bpt id="b"/>b<ept id="b"/> <ph id="{0}"/>'
    assert segment.target == segment.source + "ü"


@pytest.mark.parametrize(("name", "root"), [("a.tmx", "tmx"), ("a.ts", "TS"), ("values-de/strings.xml", "resources")])
def test_no_entity_is_expanded_and_nothing_external_is_loaded(write, name, root):
    write("other.dtd", '<!ENTITY a "loaded">')
    for doctype in (
        '[<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]',
        'SYSTEM "other.dtd"',
        '[<!ENTITY a SYSTEM "other.dtd">]',
    ):
        write(name, f"<!DOCTYPE {root} {doctype}><{root}>&a;</{root}>")
        assert "custom entity 'a'" in problem(".")
